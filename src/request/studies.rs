//! From a typed question to the study that answers it.

use crate::catalogue::{Catalogue, Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::Settings;
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
use crate::study::worth::{self, PlayLevel, Thresholds};
use crate::study::{MAX_GAMES, Sampling, claims, compare, replay, run, solve, tournament};
use crate::study::{audit, tune};

use super::{Kind, Request};

impl Request {
    pub fn study(&self, catalogue: &Catalogue, sampling: Sampling) -> Result<Box<dyn Answer>> {
        let (entry, rules) = self.rules(catalogue)?;
        let (game, readings) = (entry.spec.name.clone(), self.readings);
        Ok(match self.kind {
            Kind::Run => {
                Box::new(run::Run { variant: self.variant(entry, rules)?, sampling, readings })
            }
            Kind::Solve => Box::new(solve::Solve { variant: self.variant(entry, rules)? }),
            Kind::Worth => Box::new(self.worth(entry, rules, sampling)?),
            Kind::Compare => {
                let variant = self.variant(entry, rules)?;
                let drafts = self.drafts(catalogue, &variant)?;
                let named = (!drafts.is_empty()).then(|| Ok(compare::Axis::of_drafts(&drafts)));
                let axes = self
                    .vary
                    .iter()
                    .map(|axis| axis.read(|typed| compare::Axis::parse(entry, &variant, typed)));
                Box::new(compare::Compare {
                    axes: named.into_iter().chain(axes).collect::<Result<_>>()?,
                    drafts,
                    variant,
                    sampling,
                    readings,
                })
            }
            Kind::Claims => {
                let about = given(&self.subject, |rule| super::claims::about(entry, Some(rule)))?;
                Box::new(claims::Claims {
                    game,
                    rules,
                    claims: about.map_or_else(
                        || self.game.read(|_| super::claims::about(entry, None)),
                        Ok,
                    )?,
                    sampling,
                })
            }
            Kind::Tournament => Box::new(tournament::Tournament {
                game,
                rules,
                players: self.players(entry)?,
                sampling,
            }),
            Kind::Audit => Box::new(self.audit(entry, rules, sampling)?),
            Kind::Tune => self.tune(entry, rules, sampling)?,
            Kind::Replay => {
                let number =
                    given(&self.number, |typed| numbers::count(typed, 0, MAX_GAMES))?.unwrap_or(0);
                Box::new(replay::Replay {
                    variant: self.variant(entry, rules)?,
                    seed: sampling.seed,
                    number,
                })
            }
        })
    }

    /// A single one is set against the game as it is, which is then called `today`.
    fn drafts(&self, catalogue: &Catalogue, today: &Variant) -> Result<Vec<(String, Variant)>> {
        let mut drafts = Vec::from_iter(
            (self.variants.len() == 1).then(|| ("today".to_string(), today.clone())),
        );
        for typed in &self.variants {
            let draft = typed.read(|text| {
                let (name, changes) = text.split_once(':').unwrap_or((text, ""));
                if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter)) || drafts.iter().any(|(earlier, _)| names::same(earlier, name)) {
                    return Err(Error::input(format!("{} cannot name this variant", names::quote(name))).fix("give each a name of its own, in letters and digits: `cheap:red_cost=4`, or `new:game=new.luau`."));
                }
                let mut own = self.clone();
                for change in changes.split(',').filter(|change| !change.trim().is_empty()) {
                    let (key, value) = names::assignment(change)?;
                    if names::same(key, "game") {
                        own.game.text = value.into();
                        continue;
                    }
                    own.set.retain(|shared| !names::assignment(&shared.text).is_ok_and(|(other, _)| names::same(key, other)));
                    own.set.push(Typed { text: change.into(), ..typed.clone() });
                }
                own.game.origin = typed.origin.clone();
                let (entry, rules) = own.rules(catalogue)?;
                Ok((name.to_string(), own.variant(entry, rules)?))
            })?;
            drafts.push(draft);
        }
        Ok(drafts)
    }

    fn worth(&self, entry: &Entry, rules: Settings, sampling: Sampling) -> Result<worth::Worth> {
        let item = self
            .subject
            .as_ref()
            .expect("`worth` has its item")
            .read(|item| entry.spec.item(item))?;
        let prices =
            given(&self.prices, |typed| super::worth::parse_prices(entry, &rules, item, typed))?;
        Ok(worth::Worth {
            game: entry.spec.name.clone(),
            prices: prices.map_or_else(|| worth::usual_prices(entry, &rules, item), Ok)?,
            rules,
            item,
            thresholds: Thresholds {
                must_buy: given(&self.must_buy, numbers::decimal)?
                    .unwrap_or(Thresholds::USUAL.must_buy),
                real_choice: given(&self.real_choice, numbers::decimal)?
                    .unwrap_or(Thresholds::USUAL.real_choice),
            },
            only: self.level()?,
            players: self
                .simple_players(entry, "leave it out: `worth` solves best play by itself.")?,
            sampling,
            readings: self.readings,
        })
    }

    fn level(&self) -> Result<Option<PlayLevel>> {
        given(&self.level, |typed| {
            Ok([PlayLevel::Best, PlayLevel::Simple]
                [names::find(typed, ["best", "simple"], "there is no level")?])
        })
    }

    /// The players, none of whom is the solver's.
    fn simple_players(&self, entry: &Entry, fix: &str) -> Result<Vec<Player>> {
        let players = self.players(entry)?;
        match players.iter().find(|player| player.kind.is_solved()) {
            Some(player) => Err(Error::input(format!(
                "`-p` names the players of simple play, and `{}` is not one",
                player.name
            ))
            .fix(fix)),
            None => Ok(players),
        }
    }

    fn audit(&self, entry: &Entry, rules: Settings, sampling: Sampling) -> Result<audit::Audit> {
        let mut players =
            self.simple_players(entry, "leave it out: `audit` solves best play by itself.")?;
        if self.players.is_empty() && players.len() > 1 {
            players.retain(|player| player.name != "random");
        }
        for (done, threshold) in self.thresholds.iter().enumerate() {
            threshold.read(|_| super::audit::thresholds(&self.thresholds[..=done]))?;
        }
        let only = given(&self.only, |list| {
            let check = |typed: &str| {
                names::find(typed, audit::CHECKS.map(|check| check.name), "there is no check")
            };
            list.split(',').map(check).collect::<Result<Vec<usize>>>()
        })?;
        Ok(audit::Audit {
            game: entry.spec.name.clone(),
            rules,
            players,
            sampling,
            thresholds: super::audit::thresholds(&self.thresholds)?,
            checks: (0..audit::CHECKS.len())
                .filter(|check| only.as_ref().is_none_or(|only| only.contains(check)))
                .collect(),
        })
    }

    fn tune(&self, entry: &Entry, rules: Settings, sampling: Sampling) -> Result<Box<dyn Answer>> {
        let (game, usual) = (entry.spec.name.clone(), entry.player(entry.default_player())?);
        let candidates = given(&self.candidates, |typed| {
            Ok(numbers::count(typed, 1, numbers::MAX_VARIANTS as u64)? as usize)
        })?;
        let axes = |axis: &dyn Fn(&str) -> Result<compare::Axis>| {
            self.vary.iter().map(|typed| typed.read(axis)).collect::<Result<Vec<_>>>()
        };
        if let Some(strategy) = given(&self.strategy, |typed| entry.player(typed))? {
            if let Some(idle) = self.targets.first().or(self.level.as_ref()) {
                return idle.read(|_| {
                    Err(Error::input(
                        "a strategy is tuned for the highest share, with no target or level",
                    )
                    .fix("leave those out, or leave out `--strategy` to tune the rules."))
                });
            }
            let space = tune::Space::new(
                axes(&|typed| super::tune::parse_parameter_axis(entry, &strategy, typed))?,
                |key| strategy.parameters().get(key).clone(),
            )?;
            let field = if self.players.is_empty() {
                vec![usual]
            } else {
                super::tournament::players(entry, &self.players)?
            };
            return Ok(Box::new(tune::TuneStrategy {
                game,
                rules,
                strategy,
                space,
                field,
                candidates,
                sampling,
            }));
        }

        let today = Variant::one_against(&game, &rules, entry.seats(&rules), [&usual; 2]);
        let axis = |typed: &str| {
            entry
                .spec
                .option(names::assignment(typed)?.0)
                .map_err(|error| error.fix("For a strategy's parameter, add `--strategy NAME`."))?;
            compare::Axis::parse(entry, &today, typed)
        };
        let space = tune::Space::new(axes(&axis)?, |key| rules.get(key).clone())?;
        let goals: Vec<_> = self
            .targets
            .iter()
            .map(|target| target.read(|typed| super::tune::parse_goal(&entry.spec, typed)))
            .collect::<Result<_>>()?;
        if goals.is_empty() {
            return Err(Error::input("`tune` needs a target").fix("give one such as `--target first_seat_share=48%..52%`, or name a `--strategy` to tune."));
        }
        let (level, players) = (self.level()?, self.simple_players(entry, "use `--level best`.")?);
        if level == Some(PlayLevel::Best) && !players.is_empty() {
            return Err(Error::input(
                "`-p` names the players of simple play, and best play is asked for",
            )
            .fix("leave out one of the two."));
        }
        Ok(Box::new(tune::TuneRules {
            game,
            rules,
            space,
            goals,
            level,
            players,
            candidates,
            sampling,
        }))
    }
}
