//! The short trainings that come before a full one. They show whether looking ahead is worth its time, and
//! whether a full training would gain anything.
//!
//! Each is whole. Unfinished networks would not tell, as their large steps hide what is still to gain.

use serde::{Deserialize, Serialize};

use super::arena::Arena;
use super::duel::{Duel, Gain};
use super::training::{Budget, Course, Training};
use crate::error::Result;
use crate::players::learned::Network;

/// A short trial and a longer one are one part in so many of the full training.
pub const TRIALS: [u64; 2] = [64, 16];

/// A training of fewer games has no trials, and does not look ahead unless it is told to.
const LEAST_GAMES: u64 = 20_000;

/// A longer trial can stand for the full training only with this many choices for each row of the network. In a large
/// game each rare card adds little to a win, and still has to be learned.
const CHOICES_FOR_A_ROW: u64 = 100;

/// A smaller gain is no gain. It is a part of an even share, so 1 point with two seats, or of any lower rate of wins.
const LEAST_GAIN: f64 = 0.02;

/// The least and the most pairs of games in which two trials are compared.
const PAIRS: (u64, u64) = (64, 8000);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Trial {
    is_longer: bool,
    looks_ahead: bool,
    games: u64,
    effort: u64,
    can_stand_for_more: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trials {
    /// While the present training is a trial, the budget of the full one.
    pub full: Option<Budget>,
    /// Whether the present training is a trial that has made the full one needless.
    pub has_levelled_off: bool,
    /// `None` until it is settled.
    looks_ahead: Option<bool>,
    is_longer: bool,
    past: Vec<Trial>,
}

impl Budget {
    fn over(self, part: u64) -> Self {
        match self {
            Self::Games(games) => Self::Games(games / part),
            Self::Effort(effort) => Self::Effort(effort / part),
        }
    }
}

impl Trials {
    /// With the budget of the first training.
    pub fn new(full: Budget, looks_ahead: Option<bool>) -> (Self, Budget) {
        match full {
            Budget::Games(games) if games < LEAST_GAMES || looks_ahead.is_some() => {
                (Self::default(), full)
            }
            _ => (Self { full: Some(full), looks_ahead, ..Self::default() }, full.over(TRIALS[0])),
        }
    }

    pub fn games(&self) -> u64 {
        self.past.iter().map(|trial| trial.games).sum()
    }

    pub fn effort(&self) -> u64 {
        self.past.iter().map(|trial| trial.effort).sum()
    }

    fn place(&self, is_longer: bool, looks_ahead: bool) -> usize {
        let is_it =
            |trial: &Trial| (trial.is_longer, trial.looks_ahead) == (is_longer, looks_ahead);
        self.past.iter().position(is_it).expect("it has been tried")
    }
}

impl Training {
    /// Ends the training, or starts the next afresh. In a game that turns on how its moves are mixed, a better mix
    /// need not beat a worse one, so trials tell nothing.
    pub(super) fn end_trial(&mut self, arena: &dyn Arena, full: Budget) -> Result<()> {
        let Course { seed, games, effort, choices, afterstates, shape, scale, .. } = self.course;
        let (mut trials, mut networks) = (self.course.trials.clone(), self.earlier.clone());
        let (is_longer, has_looked) = (trials.is_longer, self.network.looks_ahead());
        let Network { view, heads, links, .. } = &*self.network;
        let rows = (view.size() + heads.size() + links.size()) as u64;
        let can_stand_for_more = !shape.turns_on_mixing()
            && matches!(full, Budget::Effort(_))
            && choices * (TRIALS[0] / TRIALS[1]) >= CHOICES_FOR_A_ROW * rows;
        trials.past.push(Trial {
            is_longer,
            looks_ahead: has_looked,
            games,
            effort,
            can_stand_for_more,
        });
        networks.push(self.network.clone());

        let even = 2.0 / arena.context(0).seats().max(2) as f64;
        let is_paid = arena.game_type().payoffs.is_some();
        let excess = |gain: Gain| {
            gain.mean
                - LEAST_GAIN * if is_paid { even * scale } else { even.min(gain.before + 1.0) }
        };
        let is_known = |gain: Gain| excess(gain).abs() >= gain.margin;
        let duel = |pairs: u64| Duel {
            arena,
            seed: seed.for_search(0),
            pairs: pairs.clamp(PAIRS.0, PAIRS.1),
        };
        if trials.looks_ahead.is_none()
            && (shape.turns_on_mixing() || has_looked && afterstates == 0)
        {
            trials.looks_ahead = Some(false);
        } else if trials.looks_ahead.is_none() && has_looked {
            let plain = &networks[trials.place(is_longer, false)];
            let gain = duel(games / 2).gain(&self.network, plain, is_known)?;
            let is_better = excess(gain) > gain.margin;
            // What learns faster at first may not end up better.
            trials.looks_ahead =
                (is_longer || !(is_better || gain.has_not_begun)).then_some(is_better);
        }

        let (budget, looks_ahead) = match trials.looks_ahead {
            None if !has_looked => (Budget::Effort(effort), true),
            None => (full.over(TRIALS[1]), false),
            Some(looks_ahead) => {
                let short = trials.place(false, looks_ahead);
                let may_level_off = trials.past[short].can_stand_for_more;
                if may_level_off && is_longer {
                    let longer = trials.place(true, looks_ahead);
                    let gain = duel(PAIRS.1).gain(&networks[longer], &networks[short], is_known)?;
                    if !gain.has_not_begun && excess(gain) < -gain.margin {
                        let Trial { games, effort, .. } = trials.past.remove(longer);
                        self.network = networks.swap_remove(longer);
                        (trials.full, trials.has_levelled_off) = (None, true);
                        (self.course.games, self.course.effort) = (games, effort);
                        (self.course.budget, self.course.trials) = (Budget::Effort(effort), trials);
                        return Ok(());
                    }
                }
                trials.full = trials.full.filter(|_| may_level_off && !is_longer);
                (trials.full.map_or(full, |full| full.over(TRIALS[1])), looks_ahead)
            }
        };
        trials.is_longer |= has_looked || trials.looks_ahead.is_some();
        networks.retain(|_| trials.full.is_some());
        *self = Self { earlier: networks, ..Self::afresh(seed, budget, looks_ahead, trials) };
        Ok(())
    }
}
