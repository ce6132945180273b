//! Learned play in an audit: when it is used, and what its findings may claim.

use super::auditor::{Auditor, FEWEST_GAMES, once};
use super::finding::{Finding, FindingStatus, Topic};
use super::level::MeasuredLevel;
use super::result::CheckResult;
use crate::catalogue::{Player, SPOILING, Variant};
use crate::error::Result;
use crate::executor::Cost;
use crate::lab::sampling::TRAININGS;
use crate::lab::strength::moves;
use crate::lab::{Doubt, Level, Panel};
use crate::measure::data::Place;
use crate::stats::Estimate;

/// A search takes the learner's place only if the audit can afford this many of its games.
const LEAST_GAMES: u64 = 20 * FEWEST_GAMES;

/// They are few, as each may run to the limit of turns.
const SPOILER_GAMES: u64 = 2000;

impl Auditor<'_> {
    /// The panel of learned play, if there may be one. It is trained and tested when it is first asked for.
    pub fn panel(&self) -> Result<Option<&Panel>> {
        let Some(learner) = &self.audit.learner else { return Ok(None) };
        let train = || {
            let (budget, of_the_check) = (&self.executor.budget, self.executor.budget.left());
            budget.plan(Panel::cost_of_a_learner() + of_the_check);
            let panel = self.lab.learned_play(
                learner,
                &self.audit.players,
                self.audit.level,
                LEAST_GAMES,
            )?;
            budget.stage("Checking", of_the_check);
            Ok(panel)
        };
        once(&self.panel, train).map(Some)
    }

    /// The learned player, where there is no best play and it has not been dropped.
    pub fn learner_for_best(&self) -> Result<Option<&Player>> {
        if self.audit.learner.is_none() || self.best_player()?.is_some() {
            return Ok(None);
        }
        Ok(self.panel()?.filter(|panel| panel.level == Level::Learned).map(|panel| &panel.player))
    }

    /// A table of them, for a check that then rests on it throughout.
    pub fn learned_matchup(&self, result: &mut CheckResult) -> Result<Option<Variant>> {
        let learner = self.learner_for_best()?;
        result.is_learned = learner.is_some();
        Ok(learner.map(|learner| self.matchup(learner, learner)))
    }

    /// A learner who seeks only to drag the game on, against others who seek to win. `None` where nobody has a rival.
    pub fn spoilers(&self) -> Result<Option<MeasuredLevel>> {
        let has_losers =
            self.why_no_rival().is_none() && self.entry.spec.game_type.payoffs.is_none();
        let Some(learner) = self.learner_for_best()?.filter(|_| has_losers) else {
            return Ok(None);
        };
        self.executor.budget.plan(Cost::trainings(TRAININGS as f64 / SPOILING as f64));
        let [spoiler, rival] = ["on", "against"]
            .map(|role| self.entry.player(&learner.retyped([format!("spoiler={role}")])));
        let games = SPOILER_GAMES.min(self.budget).max(FEWEST_GAMES);
        self.sample_table(Level::Learned, self.matchup(&spoiler?, &rival?), games).map(Some)
    }

    pub fn doubt_of_the_learner(&self) -> Option<Doubt> {
        self.panel.get()?.learner()?.doubt()
    }

    /// Marks the findings that rest on the learner, and withholds those that it cannot vouch for.
    pub fn weigh_learned_play(&self, result: &mut CheckResult) {
        let Some(panel) = self.panel.get().filter(|panel| panel.learner().is_some()) else {
            return;
        };
        // Whether anybody beats `random` is the very question of skill.
        let is_of_skill = result.findings.iter().any(|finding| finding.topic == Topic::Skill);
        let doubt = panel.doubt().filter(|&doubt| !is_of_skill || doubt == Doubt::Beaten);
        let is_at_its_level = |at: &Place| at.get("level") == Some(Level::Learned.key());
        let weigh = |mut finding: Finding| {
            if !result.is_learned
                && !finding.figure.as_ref().is_some_and(|figure| is_at_its_level(&figure.at))
            {
                return finding;
            }
            // A learner settles on its favourite moves, and may overlook a good one.
            if finding.is_flaw() && finding.topic == Topic::RareMove {
                (finding.status, finding.example) = (FindingStatus::Undecided, None);
            }
            Finding { is_learned: true, ..finding }.withheld(doubt)
        };
        result.findings = std::mem::take(&mut result.findings).into_iter().map(weigh).collect();
        if doubt.is_some() {
            let name = Some(panel.player.name.as_str());
            result.data.doubt(|figure| {
                result.is_learned || is_at_its_level(&figure.at) || figure.at.get("player") == name
            });
        }
    }
}

impl CheckResult {
    /// Withholds each finding that the same check, made with a `weaker` learner, puts on the other side of its threshold.
    pub fn weigh_against(&mut self, weaker: Self) {
        let weigh = |finding: Finding| {
            let again = weaker.findings.iter().find(|again| again.topic == finding.topic);
            let figures =
                finding.figure.as_ref().zip(again.and_then(|again| again.figure.as_ref()));
            let has_moved =
                figures.zip(finding.threshold).is_some_and(|((own, again), threshold)| {
                    (&own.at, &own.metric) == (&again.at, &again.metric)
                        && moves(own.estimate, again.estimate, |figure: Estimate| {
                            figure.value > threshold
                        })
                });
            let has_moved = has_moved && finding.is_learned;
            finding.withheld(has_moved.then_some(Doubt::Moves))
        };
        self.findings = std::mem::take(&mut self.findings).into_iter().map(weigh).collect();
        self.data.weaker = weaker.data.figures;
    }
}
