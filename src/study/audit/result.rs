//! What each check found, and what the audit found as a whole.

use super::CHECKS;
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FindingStatus, Topic};
use crate::lab::Doubt;
use crate::lab::strength::LearnerStrength;
use crate::measure::Metric;
use crate::measure::data::{Data, Datum, Place};
use crate::stats::Estimate;

#[derive(Default)]
pub struct CheckResult {
    pub findings: Vec<Finding>,
    /// Every figure that a target can name.
    pub data: Data,
    /// All its findings and figures rest on learned play.
    pub is_learned: bool,
}

impl CheckResult {
    /// Adds a figure to the data, and returns it for a finding to judge.
    pub fn record(&mut self, at: &Place, metric: Metric, estimate: Option<Estimate>) -> Datum {
        self.data.add(at, metric.clone(), estimate);
        Datum { at: at.clone(), metric, estimate }
    }

    pub fn skip(&mut self, topic: Topic, reason: SkipReason) {
        self.findings.push(Finding::new(topic, reason.status(), Evidence::Skipped(reason)));
    }
}

pub struct AuditResult {
    pub seats: usize,
    /// Counted in games between ordinary players.
    pub budget: u64,
    /// The checks that were finished, in the order in which they ran.
    pub checks: Vec<CheckResult>,
    /// An interrupt came before the last check was finished.
    pub is_partial: bool,
    /// The tests of the learned player, if a check needed one.
    pub strength: Option<LearnerStrength>,
}

impl AuditResult {
    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }

    pub fn worst_first(&self) -> Vec<&Finding> {
        let mut findings: Vec<&Finding> = self.findings().collect();
        findings.sort_by(|a, b| a.status.cmp(&b.status).then(b.severity.total_cmp(&a.severity)));
        findings
    }

    pub fn count(&self, status: FindingStatus) -> usize {
        self.findings().filter(|finding| finding.status == status).count()
    }

    /// The reason for each finding that is undecided whatever its figure.
    pub fn weak_play(&self) -> Vec<Doubt> {
        let mut reasons = Vec::from_iter(self.findings().filter_map(|finding| finding.weak_play));
        reasons.sort_unstable();
        reasons
    }

    /// The number of flaws, which is known only if every check was run. The upper end counts the
    /// findings that are still open.
    pub fn flaws(&self) -> Option<Estimate> {
        let found = self.count(FindingStatus::Flaw) as f64;
        let open = self.count(FindingStatus::Undecided) + self.count(FindingStatus::OverBudget);
        let flaws = Estimate { value: found, low: found, high: found + open as f64 };
        (self.checks.len() == CHECKS.len()).then_some(flaws)
    }
}
