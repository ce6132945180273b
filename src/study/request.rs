//! A question as it was typed. Flags and scenario files both make one, and it builds the study.

use super::worth::{self, Level, Thresholds};
use super::{Effort, MAX_GAMES, Sampling, Study, claims, compare, replay, run, solve, tournament};
use crate::catalogue::{Catalogue, Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::game::Settings;
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
use crate::sim::Seed;
use crate::stats::Confidence;

/// About what the most games allowed can reach.
const FINEST_PRECISION: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Run,
    Solve,
    Worth,
    Compare,
    Claims,
    Tournament,
    Replay,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Run,
        Self::Solve,
        Self::Worth,
        Self::Compare,
        Self::Claims,
        Self::Tournament,
        Self::Replay,
    ];

    pub fn name(self) -> &'static str {
        ["run", "solve", "worth", "compare", "claims", "tournament", "replay"][self as usize]
    }

    /// Whether its players are those who sit at one table, and not a field to choose from.
    pub fn has_one_table(self) -> bool {
        matches!(self, Self::Run | Self::Solve | Self::Compare | Self::Replay)
    }
}

/// What does not apply to the kind is left empty.
#[derive(Debug, Clone)]
pub struct Request {
    pub kind: Kind,
    pub game: Typed,
    /// Each is `KEY=VALUE`.
    pub set: Vec<Typed>,
    pub players: Vec<Typed>,
    pub vary: Vec<Typed>,
    /// Each is `NAME[:KEY=VALUE,…]`, where the key `game` names a game of its own.
    pub variants: Vec<Typed>,
    pub fixed_seats: bool,
    pub readings: bool,
    pub games: Option<Typed>,
    pub precision: Option<Typed>,
    pub seed: Option<Typed>,
    /// The item of `worth`, or the rule of `claims`.
    pub subject: Option<Typed>,
    pub prices: Option<Typed>,
    pub level: Option<Typed>,
    pub must_buy: Option<Typed>,
    pub real_choice: Option<Typed>,
    pub number: Option<Typed>,
}

/// All that is needed to repeat a study.
#[derive(Debug, Clone)]
pub struct Setup {
    pub game: String,
    pub rules: Settings,
    /// The rules that are not the game's defaults, as `KEY=VALUE`.
    pub changes: Vec<String>,
    pub assumptions: Vec<String>,
    /// With none, the study picks its own.
    pub players: Vec<String>,
    pub seed: Option<Seed>,
    pub usual_games: u64,
    pub command: String,
}

impl Request {
    pub fn new(kind: Kind, game: Typed) -> Self {
        let (set, players, vary, variants, fixed_seats, readings) = Default::default();
        let (games, precision, seed, subject, prices, level, must_buy, real_choice, number) =
            Default::default();
        Self {
            kind,
            game,
            set,
            players,
            vary,
            variants,
            fixed_seats,
            readings,
            games,
            precision,
            seed,
            subject,
            prices,
            level,
            must_buy,
            real_choice,
            number,
        }
    }

    pub fn sampling(&self) -> Result<Sampling> {
        let games =
            given(&self.games, |typed| numbers::count(typed, 1, MAX_GAMES))?.map(Effort::Games);
        let effort = games.or(given(&self.precision, precision)?.map(Effort::Precision));
        let seed = given(&self.seed, |typed| numbers::count(typed, 0, u64::MAX))?
            .map_or(Seed::USUAL, Seed);
        Ok(Sampling {
            effort: effort.unwrap_or(Effort::Usual),
            seed,
            confidence: Confidence::USUAL,
        })
    }

    pub fn rules<'a>(&self, catalogue: &'a Catalogue) -> Result<(&'a Entry, Settings)> {
        let entry = self.game.read(|game| catalogue.game(game))?;
        for (done, assignment) in self.set.iter().enumerate() {
            assignment.read(|_| entry.spec.rules(&self.set[..=done]))?;
        }
        Ok((entry, entry.spec.rules(&self.set)?))
    }

    fn players(&self, entry: &Entry) -> Result<Vec<Player>> {
        if self.kind == Kind::Tournament {
            return tournament::players(entry, &self.players);
        }
        self.players.iter().map(|player| player.read(|typed| entry.player(typed))).collect()
    }

    fn variant(&self, entry: &Entry, rules: Settings) -> Result<Variant> {
        self.players(entry)?;
        let default = if self.kind == Kind::Solve { "optimal" } else { entry.default_player() };
        let variant = self
            .players
            .last()
            .unwrap_or(&self.game)
            .read(|_| entry.variant(rules, &self.players, default))?;
        Ok(Variant { rotate: !self.fixed_seats, ..variant })
    }

    pub fn study(&self, catalogue: &Catalogue, sampling: Sampling) -> Result<Box<dyn Study>> {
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
                let about = given(&self.subject, |rule| claims::about(entry, Some(rule)))?;
                Box::new(claims::Claims {
                    game,
                    rules,
                    claims: about
                        .map_or_else(|| self.game.read(|_| claims::about(entry, None)), Ok)?,
                    sampling,
                })
            }
            Kind::Tournament => Box::new(tournament::Tournament {
                game,
                rules,
                players: self.players(entry)?,
                sampling,
            }),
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
        let level = |typed: &str| {
            Ok([Level::Best, Level::Simple]
                [names::find(typed, ["best", "simple"], "there is no level")?])
        };
        let prices = given(&self.prices, |typed| worth::prices(entry, &rules, item, Some(typed)))?;
        Ok(worth::Worth {
            game: entry.spec.name.clone(),
            prices: prices.map_or_else(|| worth::prices(entry, &rules, item, None), Ok)?,
            rules,
            item,
            thresholds: Thresholds {
                must_buy: given(&self.must_buy, numbers::decimal)?
                    .unwrap_or(Thresholds::USUAL.must_buy),
                real_choice: given(&self.real_choice, numbers::decimal)?
                    .unwrap_or(Thresholds::USUAL.real_choice),
            },
            only: given(&self.level, level)?,
            players: self.players(entry)?,
            sampling,
            readings: self.readings,
        })
    }

    pub fn setup(&self, catalogue: &Catalogue) -> Result<Setup> {
        let (entry, rules) = self.rules(catalogue)?;
        let players = if self.kind.has_one_table() {
            self.variant(entry, rules.clone())?.players
        } else {
            self.players(entry)?
        };
        Ok(Setup {
            game: entry.spec.name.clone(),
            changes: rules.changes_from(&entry.spec.defaults()).assignments(),
            rules,
            assumptions: entry.spec.assumptions.iter().chain(&entry.spec.caveat).cloned().collect(),
            usual_games: entry.usual_games(&players),
            players: players.into_iter().map(|player| player.name).collect(),
            seed: (self.kind != Kind::Solve).then_some(self.sampling()?.seed),
            command: self.command(),
        })
    }

    /// The command line that asks the same.
    fn command(&self) -> String {
        let mut line: Vec<&str> = vec!["playtest", self.kind.name(), &self.game.text];
        line.extend(self.subject.iter().map(AsRef::as_ref));
        for (flag, values) in [
            ("-p", &self.players[..]),
            ("--set", &self.set),
            ("--variant", &self.variants),
            ("--vary", &self.vary),
            ("--prices", self.prices.as_slice()),
            ("--level", self.level.as_slice()),
            ("--must-buy", self.must_buy.as_slice()),
            ("--real-choice", self.real_choice.as_slice()),
            ("--games", self.games.as_slice()),
            ("--precision", self.precision.as_slice()),
            ("--seed", self.seed.as_slice()),
            ("--game", self.number.as_slice()),
        ] {
            line.extend(values.iter().flat_map(|value| [flag, &value.text]));
        }
        line.extend(
            [("--fixed-seats", self.fixed_seats), ("--readings", self.readings)]
                .iter()
                .filter(|flag| flag.1)
                .map(|flag| flag.0),
        );
        line.into_iter().map(names::for_shell).collect::<Vec<_>>().join(" ")
    }
}

fn precision(typed: &str) -> Result<f64> {
    let precision = numbers::decimal(typed)?;
    if (FINEST_PRECISION..0.5).contains(&precision) {
        return Ok(precision);
    }
    Err(Error::input(format!("{} is out of range", names::quote(typed)))
        .fix("give at least 0.0001% and less than 50%. One point of share is 0.01 or 1%."))
}
