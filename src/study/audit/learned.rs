//! Learned play in an audit: when it is used, and what its findings may claim.

use super::auditor::{Auditor, once};
use super::finding::{Finding, FindingStatus, Topic};
use super::level::Strength;
use super::result::CheckResult;
use super::weak_play::WeakPlay;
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
            learning::announce(self.executor, learner, 0);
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

    /// Whether a finding may rest on the learner, who has been judged.
    pub fn trusts_the_learner(&self) -> bool {
        self.strength.get().is_some_and(|strength| strength.is_sound() && strength.beats_random())
    }

    /// A card that wins games between players who beat all others does so at their level, even if
    /// they could still improve.
    pub fn can_show_a_must_buy(&self) -> bool {
        self.strength
            .get()
            .is_some_and(|strength| strength.can_show_a_flaw() && strength.beats_random())
    }

    /// Takes back what the learned players are too weak to show.
    pub fn weigh_learned_play(&self, result: &mut CheckResult) {
        let Some(strength) = self.strength.get() else { return };
        // Whether anybody beats `random` is the very question of skill.
        let is_of_skill = result.findings.iter().any(|finding| finding.topic == Topic::Skill);
        let is_weak = if is_of_skill { !strength.is_sound() } else { !self.trusts_the_learner() };
        let is_at_its_level = |at: &Place| at.get("level") == Some(Strength::Learned.key());
        let weigh = |mut finding: Finding| {
            finding.is_learned |= result.is_learned
                || finding.figure.as_ref().is_some_and(|figure| is_at_its_level(&figure.at));
            if !finding.is_learned {
                return finding;
            }
            // A learner settles on its favourite moves, and may overlook a good one.
            if finding.is_flaw() && finding.topic == Topic::RareMove {
                finding.status = FindingStatus::Undecided;
                finding.example = None;
            }
            let stands = finding.is_flaw()
                && matches!(finding.topic, Topic::MustBuy | Topic::Combo)
                && self.can_show_a_must_buy();
            finding.withheld((is_weak && !stands).then_some(WeakPlay::Learner))
        };
        result.findings = std::mem::take(&mut result.findings).into_iter().map(weigh).collect();
        if is_weak {
            let name = Some(strength.progress.player.name.as_str());
            result.data.doubt(|figure| {
                result.is_learned || is_at_its_level(&figure.at) || figure.at.get("player") == name
            });
        }
    }
}
