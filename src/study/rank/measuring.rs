//! Makes trials under whichever play the panel has.

use super::experiment::Experiment;
use super::trial::{Conditions, Measured, PRECISION, Survey};
use super::{best, sampled};
use crate::engine::inspection::{CardGames, Intervention, InterventionKind};
use crate::error::{Kind, Result};
use crate::lab::verdict::{Evidence, OFTEN, Verdict, reaches};
use crate::stats::Estimate;

/// The part of the budget for a look at the usual games.
const LOOK: f64 = 0.05;

/// What other conditions do to the usual games.
#[derive(Clone, Copy)]
pub struct Effect {
    /// As multiples of the usual. A game with no scores has 1.
    turns: f64,
    scores: f64,
    /// The further part of the games that no side wins.
    undecided: f64,
}

impl Effect {
    /// Games drag on, have no winner or have no points.
    pub fn breaks_the_game(self) -> bool {
        self.turns >= 3.0 || self.undecided >= 0.25 || self.scores <= 0.1
    }

    /// Everybody gets on more slowly.
    pub fn slows_the_game(self) -> bool {
        self.turns >= 1.1 || self.scores <= 0.9
    }
}

impl Experiment<'_> {
    /// Bans of cards are solved under best play, and all else is sampled.
    pub(super) fn measure(
        &self,
        conditions: &Conditions,
        trials: &[Intervention],
        part: f64,
        is_open: &dyn Fn(usize, &Measured) -> bool,
    ) -> Result<Survey> {
        let is_of_answers = trials
            .iter()
            .flat_map(|trial| &trial.cards)
            .any(|&subject| subject >= self.cards.len());
        match self.is_sampled() || is_of_answers {
            true => self.sample_trials(conditions, trials, part, is_open),
            false => best::measure(self, conditions, trials),
        }
    }

    /// The trials go on while they are open, for at most about this part of the budget.
    pub(super) fn sample_trials(
        &self,
        conditions: &Conditions,
        trials: &[Intervention],
        part: f64,
        is_open: &dyn Fn(usize, &Measured) -> bool,
    ) -> Result<Survey> {
        let removed = if self.is_sampled() { &[][..] } else { &conditions.removed };
        // Only best play that weighs every move has a next best, and gives equally good answers their turns.
        let is_of_answers = trials
            .iter()
            .flat_map(|trial| &trial.cards)
            .chain(&conditions.removed)
            .any(|&subject| subject >= self.cards.len());
        let player = match is_of_answers && !self.is_sampled() {
            true => self.entry.player("optimal:ties=random")?,
            false => self.panel.player.clone(),
        };
        let player = best::banned(self, &player, removed);
        sampled::measure(self, &player, conditions, trials, part, is_open)
    }

    /// Whether more games of a ban could tell more.
    pub(super) fn is_open(&self, measured: &Measured) -> bool {
        let is_rough = measured.size.is_some_and(|size| size.margin() > self.within(PRECISION));
        match reaches(measured.size, self.must_buy()) {
            None => true,
            // Its worth is the answer's headline.
            Some(true) => is_rough,
            Some(false) => {
                let is_settled = reaches(measured.size, self.real_choice()).is_some()
                    || reaches(measured.appeal, OFTEN) == Some(true);
                !is_settled || (is_rough && measured.has_games_to_spare)
            }
        }
    }

    /// The share or gain of a side that is made to take each of these subjects, of which there is this `evidence` so far.
    pub(super) fn force_alone(
        &self,
        conditions: &Conditions,
        subjects: &[usize],
        evidence: &[Evidence],
        part: f64,
    ) -> Result<Vec<Option<Estimate>>> {
        if subjects.is_empty() {
            return Ok(Vec::new());
        }
        let trials = Vec::from_iter(
            subjects.iter().map(|&subject| InterventionKind::ForceAlone.of(&[subject])),
        );
        let is_open = |place: usize, measured: &Measured| {
            let (forced_alone, evidence) = (measured.size, evidence[place].clone());
            let edge = if evidence.is_free {
                self.thresholds.no_loss(self.scale)
            } else {
                self.scale.even()
            };
            let verdict =
                Evidence { forced_alone, ..evidence }.judge(&self.thresholds, self.scale).verdict;
            (matches!(verdict, Verdict::Weak | Verdict::Undecided)
                && reaches(forced_alone, edge).is_none())
                || (measured.has_games_to_spare
                    && forced_alone
                        .is_some_and(|size| size.margin() > 2.0 * self.within(PRECISION)))
        };
        let survey = self.sample_trials(conditions, &trials, part, &is_open)?;
        Ok(survey.trials.iter().map(|measured| measured.size).collect())
    }

    pub(super) fn usual_games(&self, conditions: &Conditions) -> Result<CardGames> {
        Ok(self.sample_trials(conditions, &[], LOOK, &|_, _| false)?.usual)
    }

    /// `None` if games cannot be played under the `changed` conditions.
    pub(super) fn effect(
        &self,
        usual: &Conditions,
        changed: &Conditions,
    ) -> Result<Option<Effect>> {
        let both = match self.usual_games(changed) {
            Err(error) if error.kind == Kind::Failure || error.is_inexact() => return Ok(None),
            changed => [self.usual_games(usual)?, changed?],
        };
        let means = |of: fn(&CardGames) -> u64| {
            both.each_ref().map(|seen| of(seen) as f64 / seen.games as f64)
        };
        let (turns, undecided) = (means(|seen| seen.turns), means(|seen| seen.undecided));
        let scores = both.each_ref().map(|seen| seen.scores.value().unwrap_or(0.0));
        Ok(Some(Effect {
            turns: turns[1] / turns[0],
            scores: if scores[0] > 0.0 { scores[1].abs() / scores[0] } else { 1.0 },
            undecided: if self.objective.sides > 1 { undecided[1] - undecided[0] } else { 0.0 },
        }))
    }
}
