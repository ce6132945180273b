//! Must-buy and dead items, each measured as `worth` does at today's price.

use super::auditor::{Auditor, SOLVER_SECONDS};
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FindingStatus, FlawThreshold, Topic};
use super::result::CheckResult;
use crate::catalogue::{Bounds, Entry, Player};
use crate::error::Result;
use crate::executor::Solver;
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::measure::figures::part;
use crate::stats::Estimate;
use crate::study::exact;
use crate::study::rivalry::{Advantage, Gain, Rivalry, Scale};
use crate::study::worth::{self, Band, Thresholds};

/// All items together get this many budgets of games.
const BUDGETS: u64 = 4;

pub struct ItemWorth {
    /// An index into the game's items.
    pub item: usize,
    pub play: ItemPlay,
    pub rivalry: Rivalry,
    /// The share of a player who may buy it, against players who may not; or else the gain.
    pub share: Option<Estimate>,
    pub gain: Option<Gain>,
    pub buy_rate: Option<Estimate>,
    pub band: Band,
    pub verdict: ItemVerdict,
}

/// The play that an item was measured under.
pub enum ItemPlay {
    /// Holds the solver's bounds, unless they were shown not to matter.
    Best(Bounds),
    Ordinary,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemVerdict {
    MustBuy,
    MayBeMustBuy,
    RealChoice,
    MayBeDead,
    Dead,
    /// The ordinary player never buys it, so its worth is not known.
    NeverBought,
    /// The ordinary player gains nothing by it, but may not know how to use it.
    Unhelpful,
}

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let declared = &auditor.entry.spec.items;
    let is_for_sale = |&item: &usize| declared[item].is_for_sale(&auditor.audit.rules);
    let items: Vec<usize> = (0..declared.len()).filter(is_for_sale).collect();
    let rivalry = auditor.rivalry()?;
    if items.is_empty() || (rivalry.has_shares() && rivalry.sides == 1) {
        let reason =
            if items.is_empty() { SkipReason::NothingForSale } else { SkipReason::OneSeat };
        result.skip(Topic::Items, reason);
        return Ok(());
    }

    let solved = auditor.best_player()?.map(|best| solve(auditor, rivalry, best, &items));
    let mut solved = solved.into_iter().flatten();
    for &item in &items {
        let (advantage, play) = match solved.next() {
            Some(Ok(measured)) => measured,
            Some(Err(error)) if !error.is_inexact() => return Err(error),
            _ => (sample(auditor, item, items.len())?, ItemPlay::Ordinary),
        };
        judge(auditor, result, (rivalry, auditor.scale()?), item, &advantage, play);
    }
    Ok(())
}

/// Measures each item under best play, with an equal part of the solver's budget.
fn solve(
    auditor: &Auditor,
    rivalry: Rivalry,
    best: &Player,
    items: &[usize],
) -> Vec<Result<(Advantage, ItemPlay)>> {
    let entry = auditor.entry;
    let rules = &auditor.audit.rules;
    let count = items.len() as u64;
    auditor.executor.progress.stage(&format!("{}, solving", auditor.label()), Some(count));
    let outcomes_weighed = auditor.limits(3 * SOLVER_SECONDS).outcomes_left() / count;
    auditor.executor.solve_each(items, |&item: &usize, solver: &Solver| {
        let [variant, baseline] = worth::tables(entry, rules, item, [best; 2]);
        let (solved, is_settled) =
            match worth::settle(entry, &variant, &solver.weighing_at_most(outcomes_weighed)) {
                Err(error) if error.is_inexact() => {
                    let solver = solver.weighing_at_most(outcomes_weighed);
                    (exact::solve(entry, &variant, Entry::LEAST_LEVEL, &solver)?, false)
                }
                settled => settled?,
            };
        let bounds = if is_settled { Bounds::new() } else { solved.figures.bounds.clone() };
        let solver = solver.weighing_at_most(outcomes_weighed);
        let advantage =
            worth::solved_advantage(entry, rivalry, solved.figures, &baseline, &solver)?;
        Ok((advantage, ItemPlay::Best(bounds)))
    })
}

/// Measures one of this many items between ordinary players.
fn sample(auditor: &Auditor, item: usize, items: usize) -> Result<Advantage> {
    let tables = worth::tables(auditor.entry, &auditor.audit.rules, item, [auditor.ordinary; 2]);
    let games = auditor.part_of_budget((items as u64).div_ceil(BUDGETS));
    auditor.advantage(tables.each_ref(), auditor.sampling(games, items))
}

fn judge(
    auditor: &Auditor,
    result: &mut CheckResult,
    (rivalry, scale): (Rivalry, Scale),
    item: usize,
    advantage: &Advantage,
    play: ItemPlay,
) {
    let share = advantage.size;
    let buy_rate = advantage.figures.buy_rate;
    let at = Place::default().with("item", &auditor.entry.spec.items[item].name);
    let metric = if rivalry.has_shares() {
        Metric::Worth
    } else {
        Metric::Difference(rivalry.metric().into())
    };
    let figure = result.record(&at, metric, share);
    result.record(&at, Metric::BuyRate, buy_rate);

    let bands = Thresholds {
        must_buy: auditor.threshold("must_buy"),
        real_choice: auditor.threshold("real_choice"),
    };
    let band = bands.band(share, scale);
    let even = scale.even();
    let must_buy = scale.at(bands.must_buy);
    let real_choice = scale.at(bands.real_choice);
    let is_nearer_dead = part(share) < (must_buy + real_choice) / 2.0;
    let (verdict, status) = match band {
        Band::MustBuy => (ItemVerdict::MustBuy, FindingStatus::Flaw),
        Band::RealChoice => (ItemVerdict::RealChoice, FindingStatus::Sound),
        Band::Undecided if is_nearer_dead => (ItemVerdict::MayBeDead, FindingStatus::Undecided),
        Band::Undecided => (ItemVerdict::MayBeMustBuy, FindingStatus::Undecided),
        // A fixed strategy may not know how to use an item, or may never try. The item is a flaw
        // only if it costs its buyer as much as a must-buy would gain.
        Band::NotWorthIt if matches!(play, ItemPlay::Ordinary) => {
            let is_a_trap = share.is_some_and(|share| share.high < 2.0 * even - must_buy);
            let verdict = if part(buy_rate) == 0.0 {
                ItemVerdict::NeverBought
            } else {
                ItemVerdict::Unhelpful
            };
            (verdict, if is_a_trap { FindingStatus::Flaw } else { FindingStatus::Undecided })
        }
        Band::NotWorthIt => (ItemVerdict::Dead, FindingStatus::Flaw),
    };
    let (topic, threshold, weight) = match is_nearer_dead {
        true => (Topic::DeadItem, FlawThreshold::at_least(real_choice, even), 0.4),
        false => (Topic::MustBuy, FlawThreshold::at_most(must_buy, scale.top()), 1.0),
    };
    let evidence = Evidence::Item(ItemWorth {
        item,
        play,
        rivalry,
        share,
        gain: advantage.gain,
        buy_rate,
        band,
        verdict,
    });
    let finding = Finding::judged(topic, evidence, figure, threshold, weight);
    result.findings.push(Finding { status, ..finding });
}
