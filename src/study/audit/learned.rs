//! Learned play in an audit: when it is used, and what its findings may claim.

use super::auditor::{Auditor, once};
use super::finding::{FindingStatus, Topic};
use super::items;
use super::level::{MeasuredLevel, Strength};
use super::result::CheckResult;
use crate::catalogue::{Player, Variant};
use crate::error::Result;
use crate::measure::data::Place;
use crate::study::learning;

impl Auditor<'_> {
    /// The learned player, if there may be one. It is trained and judged when it is first asked for.
    pub fn learner(&self) -> Result<Option<&Player>> {
        let Some(learner) = self.audit.learner.as_ref().filter(|_| self.executor.may_learn())
        else {
            return Ok(None);
        };
        once(&self.strength, || {
            learning::announce(self.executor, learner, items::tables_to_train(self));
            let players = (learner, &self.audit.players[..]);
            learning::judge(
                self.executor,
                self.entry,
                &self.audit.rules,
                players,
                self.audit.sampling,
            )
        })?;
        Ok(Some(learner))
    }

    /// The learned player, where there is no best play.
    pub fn learner_for_best(&self) -> Result<Option<&Player>> {
        if self.audit.learner.is_none() || self.best_player()?.is_some() {
            return Ok(None);
        }
        self.learner()
    }

    /// A table of them, for a check that then rests on it throughout.
    pub fn learned_matchup(&self, result: &mut CheckResult) -> Result<Option<Variant>> {
        let learner = self.learner_for_best()?;
        result.is_learned = learner.is_some();
        Ok(learner.map(|learner| self.matchup(learner, learner)))
    }

    pub fn has_sound_learner(&self, level: &MeasuredLevel) -> bool {
        level.is_learned() && self.upheld(FindingStatus::Sound) == FindingStatus::Sound
    }

    /// What stands of a status under learned play.
    pub fn upheld(&self, status: FindingStatus) -> FindingStatus {
        let strength = self.strength.get().expect("the learner has been judged");
        match status {
            FindingStatus::Flaw if !strength.can_show_a_flaw() => FindingStatus::Undecided,
            FindingStatus::Sound if !strength.is_sound() => FindingStatus::Undecided,
            status => status,
        }
    }

    /// Which of the [`Self::informative_levels`] to report, given the status at each: the first flaw, or
    /// else the first that is sound, or else the first. Weaker play cannot vouch for learned play.
    pub fn most_decisive(&self, levels: &[&MeasuredLevel], statuses: &[FindingStatus]) -> usize {
        let first = |wanted| {
            levels.iter().zip(statuses).position(|(level, &status)| {
                wanted == if level.is_learned() { self.upheld(status) } else { status }
            })
        };
        let sound = first(FindingStatus::Sound).filter(|_| !levels[0].is_learned());
        first(FindingStatus::Flaw).or(sound).unwrap_or(0)
    }

    /// Takes back what the learned players are too weak to show.
    pub fn weigh_learned_play(&self, result: &mut CheckResult) {
        let Some(strength) = self.strength.get() else { return };
        let is_at_its_level = |at: &Place| at.get("level") == Some(Strength::Learned.key());
        for finding in &mut result.findings {
            finding.is_learned |= result.is_learned
                || finding.figure.as_ref().is_some_and(|figure| is_at_its_level(&figure.at));
            if !finding.is_learned {
                continue;
            }
            finding.status = match self.upheld(finding.status) {
                // A learner settles on its favourite moves, and may overlook a good one.
                FindingStatus::Flaw if finding.topic == Topic::RareMove => FindingStatus::Undecided,
                status => status,
            };
            if !finding.is_flaw() {
                finding.example = None;
            }
        }
        if !strength.is_sound() {
            let name = Some(strength.progress.player.name.as_str());
            result.data.doubt(|figure| {
                result.is_learned || is_at_its_level(&figure.at) || figure.at.get("player") == name
            });
        }
    }
}
