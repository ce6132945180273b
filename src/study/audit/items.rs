//! Must-buy and dead items, each measured as `worth` does at today's price.

use super::CHECKS;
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
use crate::study::rivalry::{Advantage, Gain, Rivalry, Scale};
use crate::study::worth::{self, Band, Thresholds};
use crate::study::{Sampling, exact};

/// All items together get this many budgets of games.
const BUDGETS: u64 = 4;
/// Learned players train on for this many items at most: those that they gain most by.
const MOST_ADAPTED: usize = 5;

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
    /// Between learned players who trained on for the ban.
    Learned,
    /// Between learned players who did not, which settles nothing.
    Screened,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemVerdict {
    MustBuy,
    MayBeMustBuy,
    RealChoice,
    MayBeRealChoice,
    MayBeDead,
    Dead,
    /// The ordinary player never buys it, so its worth is not known.
    NeverBought,
    /// The ordinary player gains nothing by it, but may not know how to use it.
    Unhelpful,
    /// Learned players are not shown to gain by it, and may never have learned to use it.
    Untested,
    /// Learned players gain by it against opponents who have not adapted to doing without.
    Unconfirmed,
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
    let mut measured = Vec::new();
    for &item in &items {
        measured.push(match solved.next() {
            Some(Ok(measured)) => measured,
            Some(Err(error)) if !error.is_inexact() => return Err(error),
            _ => match auditor.learner()? {
                Some(learner) => {
                    let player = auditor.entry.player(&learner.retyped(["adapt=never".into()]))?;
                    (sample(auditor, &player, item, items.len())?, ItemPlay::Screened)
                }
                None => (sample(auditor, auditor.ordinary, item, items.len())?, ItemPlay::Ordinary),
            },
        });
    }
    adapt(auditor, &items, &mut measured)?;
    for (item, (advantage, play)) in items.into_iter().zip(measured) {
        judge(auditor, result, (rivalry, auditor.scale()?), item, &advantage, play);
    }
    Ok(())
}

/// The most tables that learned players train on for.
pub fn tables_to_train(auditor: &Auditor) -> usize {
    let is_run = auditor.audit.checks.iter().any(|&check| CHECKS[check].name == "items");
    let each = if Rivalry::of(&auditor.entry.spec, auditor.seats).has_shares() { 1 } else { 2 };
    if is_run { each * auditor.entry.spec.items.len().min(MOST_ADAPTED) } else { 0 }
}

/// Measures the best of the screened items again, on fresh games between players who train on for the ban.
fn adapt(auditor: &Auditor, items: &[usize], measured: &mut [(Advantage, ItemPlay)]) -> Result<()> {
    let real_choice = auditor.scale()?.at(auditor.threshold("real_choice"));
    let mut best: Vec<(usize, Estimate)> = (measured.iter().enumerate())
        .filter(|(_, (_, play))| matches!(play, ItemPlay::Screened))
        .filter_map(|(place, (advantage, _))| Some((place, advantage.size?)))
        .filter(|(_, size)| size.high >= real_choice)
        .collect();
    best.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    best.truncate(MOST_ADAPTED);
    for &(place, _) in &best {
        let learner = auditor.learner()?.expect("it screened the item");
        let tables = worth::tables(auditor.entry, &auditor.audit.rules, items[place], [learner; 2]);
        let games = auditor.part_of_budget((best.len() as u64).div_ceil(BUDGETS));
        let sampling = auditor.sampling(games, items.len());
        let fresh = Sampling { seed: sampling.seed.for_search(0), ..sampling };
        measured[place] = (auditor.advantage(tables.each_ref(), fresh)?, ItemPlay::Learned);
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

/// Measures one of this many items between such players.
fn sample(auditor: &Auditor, player: &Player, item: usize, items: usize) -> Result<Advantage> {
    let tables = worth::tables(auditor.entry, &auditor.audit.rules, item, [player; 2]);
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
    let is_learned = matches!(play, ItemPlay::Learned | ItemPlay::Screened);
    let is_used = share.is_some_and(|share| share.low >= real_choice);
    let (verdict, status) = match band {
        _ if is_learned && !is_used => (ItemVerdict::Untested, FindingStatus::Undecided),
        _ if matches!(play, ItemPlay::Screened) => {
            (ItemVerdict::Unconfirmed, FindingStatus::Undecided)
        }
        Band::Undecided if is_learned => (ItemVerdict::MayBeMustBuy, FindingStatus::Undecided),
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
    let is_open = matches!(verdict, ItemVerdict::Untested | ItemVerdict::Unconfirmed);
    let is_weak = is_learned && auditor.strength.get().is_some_and(|learner| !learner.is_sound());
    result.data.doubt(|figure| figure.at == at && (is_open || is_weak));
    let is_upheld = !is_learned || auditor.upheld(status) == status;
    let band = if is_open || !is_upheld { Band::Undecided } else { band };
    let verdict = match verdict {
        ItemVerdict::MustBuy if !is_upheld => ItemVerdict::MayBeMustBuy,
        ItemVerdict::RealChoice if !is_upheld => ItemVerdict::MayBeRealChoice,
        verdict => verdict,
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
    result.findings.push(Finding { status, is_learned, ..finding });
}
