//! What the matchups say of a learner.

use serde::Serialize;

use super::{BestPlay, TrainResult};
use crate::lab::objective::Scale;
use crate::stats::Estimate;

/// Multiples of an even share. With two seats, they are 51% and 56%; 60%; and 48% and 45%.
const AHEAD: f64 = 1.02;
const CLOSE: f64 = 1.12;
const BEATABLE: f64 = 1.2;
const NEAR_BEST: f64 = 0.96;
const FAR_FROM_BEST: f64 = 0.9;

/// The first that holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// To `random`, or to one of the game's strategies.
    Loses,
    NearBest,
    StillImproving,
    /// By best play, or by the reply.
    Beatable,
    /// It beats `random`, and is shown to be at least close to each strategy. Neither a longer
    /// training nor the reply is shown to gain much, and the games would have shown it.
    LevelledOff,
    Unproven,
}

/// How one player stands against another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Ahead,
    Behind,
    Close,
    Undecided,
}

impl Standing {
    pub fn of(size: Option<Estimate>, scale: Scale) -> Self {
        let Some(Estimate { low, high, .. }) = size else { return Self::Undecided };
        match () {
            () if low > scale.at(AHEAD) => Self::Ahead,
            () if high < scale.at(2.0 - AHEAD) => Self::Behind,
            () if low > scale.at(2.0 - CLOSE) && high < scale.at(CLOSE) => Self::Close,
            () => Self::Undecided,
        }
    }
}

impl TrainResult {
    fn is_above(&self, size: Option<Estimate>, times: f64) -> bool {
        size.is_some_and(|size| size.low > self.strength.scale.at(times))
    }

    fn is_below(&self, size: Option<Estimate>, times: f64) -> bool {
        size.is_some_and(|size| size.high < self.strength.scale.at(times))
    }

    pub fn standing(&self, size: Option<Estimate>) -> Standing {
        Standing::of(size, self.strength.scale)
    }

    pub fn against_best_play(&self) -> Option<Estimate> {
        if let BestPlay::Met(meeting) = &self.best_play { meeting.result.size } else { None }
    }

    /// Whether four times the games are shown to have gained little.
    pub fn has_levelled_off(&self) -> bool {
        !self.strength.is_still_improving() && self.is_below(self.strength.progress.size, CLOSE)
    }

    pub fn is_beaten_by_the_reply(&self) -> bool {
        self.reply.as_ref().is_some_and(|reply| self.is_above(reply.result.size, BEATABLE))
    }

    pub fn beats_random(&self) -> bool {
        self.meetings.last().is_some_and(|random| self.is_above(random.result.size, AHEAD))
    }

    pub fn verdict(&self) -> Verdict {
        let mut sizes = self.meetings.iter().map(|meeting| meeting.result.size);
        let is_behind = sizes.clone().any(|size| self.standing(size) == Standing::Behind);
        let withstands_the_reply =
            self.reply.as_ref().is_none_or(|reply| self.is_below(reply.result.size, BEATABLE));
        if is_behind || self.strength.loses_to().is_some() {
            Verdict::Loses
        } else if self.is_above(self.against_best_play(), NEAR_BEST) {
            Verdict::NearBest
        } else if self.strength.is_still_improving() {
            Verdict::StillImproving
        } else if self.is_beaten_by_the_reply()
            || self.is_below(self.against_best_play(), FAR_FROM_BEST)
        {
            Verdict::Beatable
        } else if self.beats_random()
            && self.has_levelled_off()
            && withstands_the_reply
            && sizes.all(|size| self.is_above(size, 2.0 - CLOSE))
        {
            Verdict::LevelledOff
        } else {
            Verdict::Unproven
        }
    }
}
