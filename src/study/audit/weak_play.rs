//! Play that is too weak to show a flaw, or to show that there is none.

use super::auditor::Auditor;
use super::finding::{ExampleGame, Finding, FindingStatus};
use super::level::MeasuredLevel;
use super::result::CheckResult;
use crate::catalogue::{PlayerKind, Variant};
use crate::error::Result;
use crate::lab::{Doubt, Level};
use crate::measure::data::Place;
use crate::measure::{Metric, Unit};

impl Auditor<'_> {
    /// Whether these players move at random, where they could do better.
    pub fn is_random(&self, variant: &Variant) -> bool {
        !self.entry.spec.has_no_decisions && variant.players[0].kind == PlayerKind::Random
    }

    pub fn weakness(&self, level: &MeasuredLevel) -> Option<Doubt> {
        if self.is_random(&level.variant) {
            return Some(Doubt::Random);
        }
        self.doubt_of_the_learner().filter(|_| level.is_learned())
    }

    /// As [`Self::weakness`], for a status that is about who wins or how often nobody does.
    pub fn weakness_on_results(
        &self,
        level: &MeasuredLevel,
        status: FindingStatus,
    ) -> Result<Option<Doubt>> {
        // A short search sees only the end of such a game, so any edge that it shows may be its own.
        let needs_a_solver = status == FindingStatus::Sound || level.level == Level::Search;
        let is_unsolved = needs_a_solver && self.is_unsolved_and_deterministic()?;
        Ok(is_unsolved.then_some(Doubt::Unsolved).or(self.weakness(level)))
    }

    fn is_unsolved_and_deterministic(&self) -> Result<bool> {
        if self.entry.spec.has_no_decisions || self.why_no_rival().is_some() {
            return Ok(false);
        }
        let games = &self.first_look()?.all;
        let is_deterministic = games.inspection.choices.deterministic_games == games.games();
        Ok(is_deterministic && self.best_player()?.is_none())
    }

    /// Which of the [`Self::informative_levels`] to report, given the status at each and any reason to
    /// withhold it: the first flaw, or else the first that is sound, or else the first. Weaker play cannot
    /// vouch for learned play.
    pub fn most_decisive(
        levels: &[&MeasuredLevel],
        statuses: &[(FindingStatus, Option<Doubt>)],
    ) -> usize {
        let first = |wanted| statuses.iter().position(|&status| status == (wanted, None));
        let sound = first(FindingStatus::Sound).filter(|_| !levels[0].is_learned());
        first(FindingStatus::Flaw).or(sound).unwrap_or(0)
    }

    /// Adds a finding on the games of one matchup, which are all that its check rests on.
    pub fn add_watched(&self, result: &mut CheckResult, finding: Finding, game: ExampleGame) {
        let is_random = self.is_random(&game.variant);
        let finding = finding.withheld(is_random.then_some(Doubt::Random));
        result.data.doubt(|_| is_random);
        result.findings.push(Finding { example: finding.is_flaw().then_some(game), ..finding });
    }

    /// Keeps the figures of weak levels of play from deciding a target.
    pub fn weigh_levels(&self, result: &mut CheckResult) -> Result<()> {
        let Some(levels) = self.measured_levels() else { return Ok(()) };
        let is_all_random = self.is_random(&self.informative_levels()?[0].variant);
        for level in levels.iter().filter(|level| self.is_random(&level.variant)) {
            if level.level == Level::Random || !is_all_random {
                result.data.on_request.push(level.place());
            }
        }
        let is_unsolved = self.is_unsolved_and_deterministic()?;
        let on_request = result.data.on_request.clone();
        let is_weighed = |at: &Place| at.get("level").is_some() && !on_request.contains(at);
        result.data.doubt(|figure| {
            is_weighed(&figure.at)
                && (is_all_random || (is_unsolved && is_of_results(&figure.metric)))
        });
        Ok(())
    }
}

/// Whether it says who wins, or how often nobody does.
fn is_of_results(metric: &Metric) -> bool {
    match metric.unit() {
        Unit::Share | Unit::Proportion => true,
        Unit::Rate => !metric.counts_unfinished_games(),
        Unit::Amount => !metric.is_of_scores(),
        Unit::Mean | Unit::Number => false,
    }
}
