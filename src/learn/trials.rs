//! The short trainings that come before a full one. They show whether looking ahead is worth its time, and
//! whether a full training would gain anything.
//!
//! Each is whole. Unfinished networks would not tell, as their large steps hide what is still to gain.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arena::Arena;
use super::duel::{Duel, Gain};
use super::training::{Budget, Course, Training};
use crate::error::Result;
use crate::players::learned::Network;

/// A short trial and a longer one are one part in so many of the full training.
pub const TRIALS: [u64; 2] = [64, 16];

/// A quick training first has trials that are a part in so many of the usual ones, in rounds that are as much smaller. A
/// very small game levels off in those.
pub const QUICK: u64 = 4;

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
    /// Within the first trials of a quick training: its whole budget, and whether it was told to look ahead.
    whole: Option<(Budget, Option<bool>)>,
    /// The games and effort of those trials, once they have not levelled off.
    spent: (u64, u64),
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

    /// As [`Self::new`], with shorter trials first.
    pub fn quick(whole: Budget, looks_ahead: Option<bool>) -> (Self, Budget) {
        let Budget::Effort(_) = whole else { return Self::new(whole, looks_ahead) };
        let (trials, first) = Self::new(whole.over(QUICK), looks_ahead);
        (Self { whole: Some((whole, looks_ahead)), ..trials }, first)
    }

    /// The present training's rounds are one part in this many of the usual.
    pub fn part_of_a_round(&self) -> u64 {
        if self.whole.is_some() { QUICK } else { 1 }
    }

    /// The budget of the training that follows, unless the trials level off.
    pub fn ahead(&self) -> Option<Budget> {
        self.full.map(|full| self.whole.map_or(full, |whole| whole.0))
    }

    pub fn games(&self) -> u64 {
        self.spent.0 + self.past.iter().map(|trial| trial.games).sum::<u64>()
    }

    pub fn effort(&self) -> u64 {
        self.spent.1 + self.past.iter().map(|trial| trial.effort).sum::<u64>()
    }

    fn place(&self, is_longer: bool, looks_ahead: bool) -> usize {
        let is_it =
            |trial: &Trial| (trial.is_longer, trial.looks_ahead) == (is_longer, looks_ahead);
        self.past.iter().position(is_it).expect("it has been tried")
    }
}

/// What the trials so far call for.
enum Step {
    Train {
        budget: Budget,
        looks_ahead: bool,
    },
    /// The trial at this place has levelled off.
    Keep(usize),
}

/// Sets the networks of trials against each other.
struct Judge<'a> {
    duel: Duel<'a>,
    /// That of the payoffs.
    scale: f64,
}

impl Judge<'_> {
    /// The gain beyond the least that counts.
    fn excess(&self, gain: Gain) -> f64 {
        gain.mean - LEAST_GAIN * self.duel.at_stake(gain, self.scale)
    }

    fn gain(&self, pairs: u64, challenger: &Arc<Network>, holder: &Arc<Network>) -> Result<Gain> {
        let duel = Duel { pairs: pairs.clamp(PAIRS.0, PAIRS.1), ..self.duel };
        duel.gain(challenger, holder, |gain| self.excess(gain).abs() >= gain.margin)
    }
}

impl Trials {
    fn last(&self) -> Trial {
        *self.past.last().expect("a trial has ended")
    }

    /// After a trial that looked ahead. What learns faster at first may not end up better, so a short one only rules it out.
    fn weigh_looking_ahead(&mut self, judge: &Judge, networks: &[Arc<Network>]) -> Result<()> {
        let Trial { is_longer, games, .. } = self.last();
        let [with, without] =
            [true, false].map(|looks_ahead| &networks[self.place(is_longer, looks_ahead)]);
        let gain = judge.gain(games / 2, with, without)?;
        let is_better = judge.excess(gain) > gain.margin;
        self.looks_ahead = (is_longer || !(is_better || gain.has_not_begun)).then_some(is_better);
        Ok(())
    }

    fn next(&mut self, full: Budget, judge: &Judge, networks: &[Arc<Network>]) -> Result<Step> {
        let last = self.last();
        self.is_longer |= last.looks_ahead || self.looks_ahead.is_some();
        let looks_ahead = match self.looks_ahead {
            None if last.looks_ahead => {
                return Ok(Step::Train { budget: full.over(TRIALS[1]), looks_ahead: false });
            }
            None => {
                return Ok(Step::Train { budget: Budget::Effort(last.effort), looks_ahead: true });
            }
            Some(looks_ahead) => looks_ahead,
        };
        let short = self.place(false, looks_ahead);
        let may_level_off = self.past[short].can_stand_for_more;
        if may_level_off && last.is_longer {
            let longer = self.place(true, looks_ahead);
            let gain = judge.gain(PAIRS.1, &networks[longer], &networks[short])?;
            if !gain.has_not_begun && judge.excess(gain) < -gain.margin {
                return Ok(Step::Keep(longer));
            }
        }
        self.full = self.full.filter(|_| may_level_off && !last.is_longer);
        Ok(Step::Train { budget: self.full.map_or(full, |full| full.over(TRIALS[1])), looks_ahead })
    }
}

impl Training {
    /// The trial that has just ended. In a game that turns on how its moves are mixed, a better mix need not beat a
    /// worse one, so trials tell nothing.
    fn as_a_trial(&self, full: Budget) -> Trial {
        let Course { games, effort, choices, shape, ref trials, .. } = self.course;
        let Network { view, heads, links, .. } = &*self.network;
        let rows = (view.size() + heads.size() + links.size()) as u64;
        let can_stand_for_more = !shape.turns_on_mixing()
            && matches!(full, Budget::Effort(_))
            && choices * (TRIALS[0] / TRIALS[1]) >= CHOICES_FOR_A_ROW * rows;
        Trial {
            is_longer: trials.is_longer,
            looks_ahead: self.network.looks_ahead(),
            games,
            effort,
            can_stand_for_more,
        }
    }

    /// Ends the training, or starts the next afresh.
    pub(super) fn end_trial(&mut self, arena: &dyn Arena, full: Budget) -> Result<()> {
        let Course { seed, afterstates, shape, scale, .. } = self.course;
        let (mut trials, mut networks) = (self.course.trials.clone(), self.earlier.clone());
        trials.past.push(self.as_a_trial(full));
        networks.push(self.network.clone());
        let judge = Judge { duel: Duel { arena, seed: seed.for_search(0), pairs: PAIRS.1 }, scale };

        let has_looked = self.network.looks_ahead();
        if trials.looks_ahead.is_none()
            && (shape.turns_on_mixing() || has_looked && afterstates == 0)
        {
            trials.looks_ahead = Some(false);
        } else if trials.looks_ahead.is_none() && has_looked {
            trials.weigh_looking_ahead(&judge, &networks)?;
        }
        match trials.next(full, &judge, &networks)? {
            Step::Keep(place) => {
                let Trial { games, effort, .. } = trials.past.remove(place);
                self.network = networks.swap_remove(place);
                (trials.full, trials.has_levelled_off) = (None, true);
                (self.course.games, self.course.effort) = (games, effort);
                (self.course.budget, self.course.trials) = (Budget::Effort(effort), trials);
            }
            Step::Train { .. }
                if let Some((whole, given)) = trials.whole
                    && (trials.full.is_none() || !trials.past[0].can_stand_for_more) =>
            {
                let (usual, first) = Trials::new(whole, given);
                let usual = Trials { spent: (trials.games(), trials.effort()), ..usual };
                *self = Self::afresh(seed, first, given == Some(true), usual);
            }
            Step::Train { budget, looks_ahead } => {
                networks.retain(|_| trials.full.is_some());
                *self =
                    Self { earlier: networks, ..Self::afresh(seed, budget, looks_ahead, trials) };
            }
        }
        Ok(())
    }
}
