//! Which numbers in the rules matter most: each is lowered and raised, on the same dice.

use super::auditor::Auditor;
use super::evidence::Nudge;
use super::evidence::NudgedOption;
use super::evidence::OptionRanking;
use super::evidence::Sensitivity;
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FindingStatus, Topic};
use super::result::CheckResult;
use crate::catalogue::{Change, Variant};
use crate::error::Result;
use crate::game::{GameSpec, Role, Sides};
use crate::measure::data::Place;
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;
use crate::study::compare::Comparison;

/// Each number moves by this part of itself.
const NUDGE: f64 = 0.25;
/// All values together get this many budgets of games.
const BUDGETS: u64 = 4;
/// With fewer games for each value, no difference would show.
const FEWEST_GAMES: u64 = 200;

impl Nudge {
    /// Only the [`balance`] and the mean turns are measured.
    pub fn difference(&self, metric: PairedMetric) -> Option<Estimate> {
        self.differences.iter().find(|(measured, _)| *measured == metric)?.1
    }
}

impl NudgedOption {
    /// The size of the larger of its two differences.
    fn effect(&self, metric: PairedMetric) -> Option<Estimate> {
        let differences = self.nudges.iter().flatten().filter_map(|nudge| nudge.difference(metric));
        differences.map(Estimate::size).max_by(|a, b| a.value.total_cmp(&b.value))
    }
}

impl OptionRanking {
    /// Options with equal effects keep their order.
    fn new(metric: PairedMetric, mut options: Vec<NudgedOption>) -> Self {
        let size = |option: &NudgedOption| option.effect(metric).map_or(0.0, |size| size.value);
        options.sort_by(|a, b| size(b).total_cmp(&size(a)));
        Self { metric, options }
    }

    /// The first option and the size of its effect, if that is shown to be above 0.
    pub fn leader(&self) -> Option<(&NudgedOption, Estimate)> {
        let first = &self.options[0];
        Some((first, first.effect(self.metric).filter(|size| size.low > 0.0)?))
    }
}

/// The values to try, as far as the budget goes.
struct NudgePlan {
    /// The change of each variant. The first variant has none.
    grid: Vec<Vec<Change>>,
    /// Each option, with the indices in `grid` of its lower and its higher value.
    options: Vec<(String, [Option<usize>; 2])>,
    left_out: Vec<String>,
}

/// The figure that says who wins, in this kind of game.
pub fn balance(spec: &GameSpec) -> PairedMetric {
    match spec.game_type.sides {
        _ if spec.game_type.payoffs.is_some() => PairedMetric::FirstSeatPayoff,
        Sides::Cooperative => PairedMetric::WinRate,
        Sides::Teams(_) | Sides::DealtTeams => PairedMetric::TeamWinRate(0),
        Sides::Competitive => PairedMetric::FirstSeatEdge,
    }
}

fn plan(auditor: &Auditor, base: &Variant) -> NudgePlan {
    let mut plan = NudgePlan { grid: vec![Vec::new()], options: Vec::new(), left_out: Vec::new() };
    let declared = auditor.entry.spec.options.iter();
    for option in declared.filter(|option| option.role == Role::Rule && option.name != "max_turns")
    {
        let values = [-NUDGE, NUDGE].map(|part| option.moved(base.rules.get(&option.name), part));
        if values == [None, None] {
            continue;
        } else if (plan.grid.len() as u64 + 2) * FEWEST_GAMES > BUDGETS * auditor.budget {
            plan.left_out.push(option.name.clone());
            continue;
        }
        let indices = values.map(|value| {
            plan.grid.push(vec![Change { key: option.name.clone(), value: value? }]);
            Some(plan.grid.len() - 1)
        });
        plan.options.push((option.name.clone(), indices));
    }
    plan
}

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let entry = auditor.entry;
    let base = auditor.varied_matchup()?;
    let NudgePlan { grid, options, left_out } = plan(auditor, &base);
    if options.is_empty() {
        let reason = match left_out.is_empty() {
            true => SkipReason::NoNumericRule,
            false => SkipReason::OptionsOverBudget,
        };
        result.skip(Topic::Options, reason);
        return Ok(());
    }

    let variants =
        grid.iter().map(|changes| entry.changed(&base, changes)).collect::<Result<Vec<_>>>()?;
    let games = auditor.part_of_budget((grid.len() as u64).div_ceil(BUDGETS));
    let sampling = auditor.sampling(games, 2 * grid.len());
    let comparison =
        Comparison::play(auditor.executor, &variants, &grid, sampling, "Nudging the options")?;
    auditor.executor.go_on()?;

    let metrics = [PairedMetric::Turns, balance(&entry.spec)];
    for metric in metrics {
        for (index, changes) in grid.iter().enumerate().skip(1) {
            let Change { key, value } = &changes[0];
            let at = Place::default().with("option", key).with("value", value);
            result.record(
                &at,
                metric.difference_metric(&entry.spec),
                comparison.difference(index, metric),
            );
        }
    }
    let nudge = |index: usize| Nudge {
        value: grid[index][0].value.clone(),
        differences: metrics.map(|metric| (metric, comparison.difference(index, metric))),
    };
    let options = options.into_iter().map(|(name, indices)| NudgedOption {
        name,
        nudges: indices.map(|index| index.map(nudge)),
    });
    let by_turns = OptionRanking::new(PairedMetric::Turns, options.collect());
    let by_balance = OptionRanking::new(metrics[1], by_turns.options.clone());
    let sensitivity = Sensitivity { base, left_out, by_balance, by_turns };
    let evidence = Evidence::Options(Box::new(sensitivity));
    result.findings.push(Finding::new(Topic::Options, FindingStatus::Noted, evidence));
    Ok(())
}
