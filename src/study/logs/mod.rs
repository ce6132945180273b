//! `logs`: what do real plays show, and does the model agree with them?

pub mod fit;
pub mod model;
pub mod summary;
#[cfg(test)]
mod tests;

use super::{Study, readings};
use crate::catalogue::Axis;
use crate::catalogue::{Change, Entry, Player};
use crate::error::{Error, Result};
use crate::executor::{Cost, Executor};
use crate::game::{Role, Settings, Value};
use crate::lab::{Effort, Lab, Sampling};
use crate::logs::{Figure, Log, Play};
use crate::stats::{Estimate, few};
use fit::{Fit, Unknown};
use model::{Agreement, Beside, Tables};
use summary::{GroupDifference, Measured, Regular};

/// For each level of play or value that is tried.
const USUAL_GAMES: u64 = 4000;

pub struct Logs {
    pub files: Vec<String>,
    pub log: Log,
    /// The heading that groups the plays.
    pub by: Option<String>,
    pub shows_names: bool,
    pub model: Option<Model>,
    pub sampling: Sampling,
}

/// The game to set the plays beside.
pub struct Model {
    pub game: String,
    pub rules: Settings,
    /// Each fills a table. With none, the levels of play do.
    pub players: Vec<Player>,
    pub learner: Option<Player>,
    pub unknowns: Vec<Unknown>,
    /// The variants to give a length in minutes for.
    pub axis: Option<Axis>,
}

pub struct LogsResult {
    pub measured: Vec<Measured>,
    /// Each with the place of the figure that their skill could explain.
    pub regulars: Vec<(usize, Regular)>,
    /// Each with its name and its number of plays.
    pub groups: Vec<(String, usize, Vec<Measured>)>,
    pub differences: Vec<GroupDifference>,
    pub modelled: Option<Modelled>,
}

pub struct Modelled {
    /// The most like the table first. After a fit there is one, with the best values.
    pub levels: Vec<(Player, Agreement)>,
    /// The plays that were set beside the model, and the places of those that it cannot seat.
    pub plays: usize,
    pub unseated: Vec<String>,
    pub unknown_names: Vec<String>,
    pub fitted: Vec<fit::Fitted>,
    pub tried: usize,
    pub minutes: Vec<(Change, Option<Estimate>)>,
}

impl Modelled {
    /// The figures that every level of play misses on the same side, the clearest first.
    pub fn disagreements(&self) -> Vec<&Beside> {
        let misses_alike = |beside: &Beside, (_, other): &(Player, Agreement)| {
            let mut same = other.figures.iter().filter(|other| other.figure == beside.figure);
            same.all(|other| other.disagrees && (other.z > 0.0) == (beside.z > 0.0))
        };
        let mut all = Vec::from_iter(
            self.levels[0]
                .1
                .figures
                .iter()
                .filter(|beside| self.levels.iter().all(|level| misses_alike(beside, level))),
        );
        all.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
        all
    }
}

impl Study for Logs {
    type Result = LogsResult;

    fn run(&self, executor: &Executor) -> Result<LogsResult> {
        let (log, confidence) = (&self.log, self.sampling.confidence);
        let plays = Vec::from_iter(&log.plays);
        let measured = Measured::all(&plays, log.is_cooperative, confidence);
        let names = self.by.iter().flat_map(|by| log.values(by));
        let group = |name: &String| {
            let is_in = |play: &&Play| {
                self.by
                    .as_ref()
                    .and_then(|by| play.field(by))
                    .is_some_and(|own| own.to_lowercase() == name.to_lowercase())
            };
            Vec::from_iter(log.plays.iter().filter(is_in))
        };
        let (names, groups): (Vec<String>, Vec<Vec<&Play>>) =
            names.map(|name| (name.clone(), group(&name))).unzip();
        let figures = Vec::from_iter(measured.iter().map(|measured| measured.figure.clone()));
        Ok(LogsResult {
            regulars: measured
                .iter()
                .enumerate()
                .filter_map(|(place, one)| Some((place, one.regular(&plays)?)))
                .collect(),
            differences: summary::differences(&figures, &groups, confidence),
            groups: (names.into_iter().zip(&groups))
                .map(|(name, plays)| {
                    (name, plays.len(), Measured::all(plays, log.is_cooperative, confidence))
                })
                .collect(),
            modelled: self
                .model
                .as_ref()
                .map(|model| self.beside(model, &plays, executor))
                .transpose()?,
            measured,
        })
    }
}

impl Model {
    /// The rules and the player, with these values of the unknowns.
    fn with(&self, entry: &Entry, player: &Player, values: &[Value]) -> Result<(Settings, Player)> {
        let (mut rules, mut player) = (self.rules.clone(), player.clone());
        for (Unknown { option, is_a_rule, .. }, value) in self.unknowns.iter().zip(values) {
            match is_a_rule {
                true => rules.set(&option.name, value.clone()),
                false => {
                    player = entry.player(&player.retyped([format!("{}={value}", option.name)]))?
                }
            }
        }
        Ok((rules, player))
    }

    /// `random`, the game's first strategy at each of its levels, and best play or else learned play.
    fn levels(&self, tables: &Tables, lab: &Lab) -> Result<Vec<Player>> {
        let entry = tables.entry;
        let usual = entry.player(entry.default_player())?;
        if !self.players.is_empty() {
            return Ok(self.players.clone());
        } else if entry.spec.has_no_decisions {
            return Ok(vec![usual]);
        }
        let mut levels = vec![usual.clone()];
        for level in readings::alternatives(entry, &self.rules, &[], |option| {
            matches!(option.role, Role::Level(_))
        }) {
            levels.push(entry.player(&usual.retyped([level.to_string()]))?);
        }
        levels.extend(Some(entry.player("random")?).filter(|random| *random != usual));
        let best =
            lab.best_play(None, lab.limits(), |optimal| tables.variants(&self.rules, optimal))?;
        levels.extend(best.ok().or(self.learner.clone()));
        Ok(levels)
    }
}

impl Logs {
    fn beside(&self, model: &Model, plays: &[&Play], executor: &Executor) -> Result<Modelled> {
        let entry = executor.catalogue.game(&model.game)?;
        let tables = Tables::new(entry, &model.rules, plays, self.log.is_cooperative);
        if tables.plays == 0 {
            return Err(Error::input(format!("no play has a number of players that {} seats", entry.spec.title()))
                .fix("check that each play lists all its players, and that `--game` names the right game."));
        }
        let games =
            if let Effort::Games(games) = self.sampling.effort { games } else { USUAL_GAMES };
        let beside = |rules: &Settings, player: &Player| {
            tables.beside(executor, rules, player, games, self.sampling)
        };
        let cost = |player: &Player| {
            let table = &tables.variants(&model.rules, player)[0];
            Cost::of_a_game(table) * games as f64 + Cost::trainings(table.is_learned().into())
        };
        let (mut levels, mut fitted, mut tried, mut rules) =
            (Vec::new(), Vec::new(), 0, model.rules.clone());
        if model.unknowns.is_empty() {
            let players = model
                .levels(&tables, &Lab::new(executor, &model.game, &model.rules, self.sampling)?)?;
            players.iter().for_each(|player| executor.budget.plan(cost(player)));
            for player in players {
                executor.budget.stage(&format!("Playing `{}`", player.name), cost(&player));
                levels.push((player.clone(), beside(&rules, &player)?));
            }
            levels.sort_by(|a, b| {
                a.1.distance().partial_cmp(&b.1.distance()).unwrap_or(std::cmp::Ordering::Equal)
            });
        } else {
            let usual = model
                .players
                .first()
                .cloned()
                .map_or_else(|| entry.player(entry.default_player()), Ok)?;
            let fitting = cost(&usual) * fit::USUAL_TRIES[model.unknowns.len() - 1];
            executor.budget.plan(fitting);
            executor.budget.stage("Fitting", fitting);
            let fit = fit::fit(&model.unknowns, |values| {
                let (rules, player) = model.with(entry, &usual, values)?;
                beside(&rules, &player)
            })?;
            let Fit { agreement, .. } = fit;
            (fitted, tried) = (fit.fitted, fit.tried);
            let player;
            (rules, player) = model.with(
                entry,
                &usual,
                &Vec::from_iter(fitted.iter().map(|one| one.best.clone())),
            )?;
            levels.push((player, agreement));
        }
        let (player, closest) = &levels[0];
        let minutes = Vec::from_iter(plays.iter().filter_map(|play| Figure::Minutes.of(play)));
        let minutes = few::mean(&minutes, self.sampling.confidence)
            .map(|mean| mean.clamped(0.0, f64::INFINITY));
        let variants = model.axis.iter().flat_map(|Axis { key, values }| {
            values.iter().map(|value| Change { key: key.clone(), value: value.clone() })
        });
        let timed = |change: Change| {
            let turns = match change.key.as_str() {
                "players" => {
                    Tables::usual(entry, &rules.clone().with("players", change.value.clone()))
                        .beside(executor, &rules, player, games, self.sampling)?
                        .turns
                }
                _ if entry.is_trait(&change.key) => {
                    beside(&rules, &entry.player(&player.retyped([change.to_string()]))?)?.turns
                }
                _ => beside(&rules.clone().with(&change.key, change.value.clone()), player)?.turns,
            };
            Ok((
                change,
                minutes
                    .zip(turns.zip(closest.turns))
                    .map(|(minutes, (turns, today))| minutes.scaled(turns / today)),
            ))
        };
        Ok(Modelled {
            minutes: variants.map(timed).collect::<Result<_>>()?,
            plays: tables.plays,
            unseated: tables.unseated.iter().map(|play| play.place.clone()).collect(),
            unknown_names: tables.unknown,
            levels,
            fitted,
            tried,
        })
    }
}
