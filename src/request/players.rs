//! The players that a request names.

use super::Request;
use super::kind::Lineup;
use super::setting::STRATEGY;
use super::setting::{FIXED_SEATS, GAMES, LEVEL, PLAYERS, TRAINING};
use crate::catalogue::{Catalogue, Entry, Player, PlayerKind, Variant};
use crate::error::{Error, Result};
use crate::explain::{Answer, Explain};
use crate::game::Settings;
use crate::input::typed::Typed;
use crate::input::{names, numbers};
use crate::lab::Level;
use crate::lab::Sampling;
use crate::players::learned::SKILLS;
use crate::study::learning::WithLearners;

const MOST_TRAINING: u64 = 1_000_000_000;

impl Request {
    pub(super) fn players(&self, entry: &Entry) -> Result<Vec<Player>> {
        if self.kind.lineup == Lineup::Field {
            return field_of(entry, self.all(&PLAYERS));
        }
        self.read_all(&PLAYERS, |typed| entry.player(typed))
    }

    pub(super) fn variant(&self, entry: &Entry, rules: Settings) -> Result<Variant> {
        self.players(entry)?;
        let default = match self.kind.lineup {
            Lineup::Table { default: Some(player) } => player,
            _ => entry.default_player(),
        };
        let players = self.all(&PLAYERS);
        let variant = players
            .last()
            .unwrap_or(self.game())
            .read(|_| entry.variant(rules, players, default))?;
        Ok(Variant { rotate: variant.rotate && !self.has(&FIXED_SEATS), ..variant })
    }

    /// The same request with this many games, and as many for each training that has no number of its own.
    pub fn with_budget(&self, catalogue: &Catalogue, games: u64) -> Result<Self> {
        let (entry, _) = self.rules(catalogue)?;
        let budget = Some(Typed::argument(&games.to_string()));
        let mut sized = self.clone().with(&GAMES, budget.clone());
        if self.kind.takes(&TRAINING)
            && !self.has(&TRAINING)
            && !self.has(&STRATEGY)
            && self.learner(entry)?.is_some()
        {
            sized = sized.with(&TRAINING, budget);
        }
        let mut players = self.all(&PLAYERS).to_vec();
        for typed in &mut players {
            if let Ok(player) = entry.player(&typed.text)
                && matches!(player.kind, PlayerKind::Learned(_))
                && !player.names("games")
                && !player.names("file")
            {
                typed.text = player.retyped([format!("games={games}")]);
            }
        }
        Ok(sized.with(&PLAYERS, players))
    }

    /// `None` for the strongest that there is.
    pub(super) fn level(&self) -> Result<Option<Level>> {
        Ok(self.read(&LEVEL, level_and_skill)?.and_then(|(level, _)| level))
    }

    /// The player of learned play, if the study may turn to that.
    pub(super) fn learner(&self, entry: &Entry) -> Result<Option<Player>> {
        let level = self.level()?;
        let is_off = self.one(&TRAINING).is_some_and(|typed| names::same(&typed.text, "off"));
        let games = match is_off {
            true => None,
            false => self.read(&TRAINING, |typed| {
                numbers::count(typed, 1, MOST_TRAINING).map_err(|error| error.fix("Or give `off`."))
            })?,
        };
        let refusal = match level {
            Some(Level::Learned) if is_off => {
                Error::input("learned play is asked for, and training is off")
                    .fix("leave out one of the two.")
            }
            Some(Level::Learned) if entry.spec.has_no_decisions => {
                Error::input(format!("{} has no decisions to learn", entry.spec.name))
                    .fix("leave out the level.")
            }
            Some(level @ (Level::Best | Level::Simple)) if games.is_some() => {
                Error::input(format!("{} play takes no training", level.key()))
                    .fix("leave out one of the two.")
            }
            Some(Level::Best | Level::Simple) => return Ok(None),
            _ => {
                let learns = !is_off && !entry.spec.has_no_decisions;
                let skill = self.read(&LEVEL, level_and_skill)?.and_then(|(_, skill)| skill);
                let graded = |player: Player| match skill {
                    Some(skill) => entry.player(&player.retyped([format!("skill={skill}")])),
                    None => Ok(player),
                };
                return learns.then(|| entry.learned_player(games).and_then(graded)).transpose();
            }
        };
        self.one(&LEVEL).expect("a level is named").read(|_| Err(refusal))
    }

    /// The study, with a judgement of any learned player among those at `variant`.
    pub(super) fn with_learners<S: Explain + 'static>(
        study: S,
        variant: Variant,
        tables: usize,
        sampling: Sampling,
    ) -> Box<dyn Answer> {
        let Variant { game, rules, players, .. } = variant;
        Box::new(WithLearners { study, game, rules, players, tables, sampling })
    }

    /// The players, none of whom is the solver's or learned.
    pub(super) fn simple_players(&self, entry: &Entry, fix: &str) -> Result<Vec<Player>> {
        let players = self.players(entry)?;
        let is_learned = |player: &Player| matches!(player.kind, PlayerKind::Learned(_));
        match players.iter().find(|player| player.kind.is_solved() || is_learned(player)) {
            Some(player) => Err(Error::input(format!(
                "`-p` names the players of simple play, and `{}` is not one",
                player.name
            ))
            .fix(match is_learned(player) {
                true => "use `--level learned`, with `--training N` for its games.",
                false => fix,
            })),
            None => Ok(players),
        }
    }
}

/// A skill is learned play with players of that skill.
fn level_and_skill(typed: &str) -> Result<(Option<Level>, Option<&'static str>)> {
    let levels = [None, Some(Level::Best), Some(Level::Learned), Some(Level::Simple)];
    let skills = SKILLS.map(|skill| (Some(Level::Learned), Some(skill)));
    let all = Vec::from_iter(levels.map(|level| (level, None)).into_iter().chain(skills));
    let keys =
        all.iter().map(|(level, skill)| skill.unwrap_or(level.map_or("strongest", Level::key)));
    Ok(all[names::find(typed, keys, "there is no level")?])
}

/// The typed players with their ranges spelled out or, with none, the game's own and `random`.
pub fn field_of(entry: &Entry, typed: &[Typed]) -> Result<Vec<Player>> {
    let own = entry
        .strategies
        .iter()
        .map(|strategy| strategy.name.as_str())
        .chain(["random"])
        .filter(|_| typed.is_empty());
    let mut players: Vec<Player> = Vec::new();
    for typed in typed.iter().cloned().chain(own.map(Typed::argument)) {
        for player in typed.read(|typed| {
            Player::spell_out(typed)?
                .iter()
                .map(|name| entry.player(name))
                .collect::<Result<Vec<_>>>()
        })? {
            if !players.contains(&player) {
                players.push(player);
            }
        }
    }
    Ok(players)
}
