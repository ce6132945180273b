//! Must-buy and dead items, as `rank` finds them at today's prices.

use super::auditor::{Auditor, SOLVER_SECONDS};
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FindingStatus, FlawThreshold, Topic};
use super::result::CheckResult;
use super::weak_play::WeakPlay;
use crate::catalogue::Bounds;
use crate::error::Result;
use crate::game::Subject;
use crate::lab::Thresholds;
use crate::lab::objective::{Gain, Objective};
use crate::lab::{Effort, Sampling};
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::measure::figures::part;
use crate::stats::Estimate;
use crate::study::rank::cards::{self, Scope};
use crate::study::rank::{CardRanking, Group, Lab, Play, RankedCard, Reason, Verdict};
use crate::study::worth::{self, Band};

/// All items together get this many budgets of games.
const BUDGETS: u64 = 4;

pub struct ItemWorth {
    /// A place in the game's cards.
    pub card: usize,
    pub play: ItemPlay,
    pub objective: Objective,
    /// The share of a player who may buy it, against players who may not; or else the gain.
    pub share: Option<Estimate>,
    pub gain: Option<Gain>,
    pub buy_rate: Option<Estimate>,
    pub band: Band,
    pub verdict: ItemVerdict,
    pub reason: Option<Reason>,
    /// The part of the games that have it.
    pub stocked: f64,
    /// If `share` is theirs together.
    pub substitutes: Option<Group>,
}

/// The play that an item was measured under.
pub enum ItemPlay {
    /// Holds the solver's bounds, unless they were shown not to matter.
    Best(Bounds),
    Learned,
    Ordinary,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemVerdict {
    MustBuy,
    MayBeMustBuy,
    RealChoice,
    MayBeRealChoice,
    MayBeDead,
    Weak,
    Dead,
    Staple,
    /// The ordinary player never buys it, so its worth is not known.
    NeverBought,
    /// The ordinary player gains nothing by it, but may not know how to use it.
    Unhelpful,
    /// Learned players may never have learned to use it.
    Untested,
}

fn thresholds(auditor: &Auditor) -> Thresholds {
    Thresholds {
        must_buy: auditor.threshold("must_buy"),
        real_choice: auditor.threshold("real_choice"),
    }
}

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let (spec, objective) = (&auditor.entry.spec, auditor.objective()?);
    let cards = spec.cards();
    let for_sale = Vec::from_iter(
        (0..cards.len()).filter(|&card| cards[card].is_for_sale(spec, &auditor.audit.rules)),
    );
    if !for_sale.is_empty() && objective.has_shares() && objective.sides == 1 {
        result.skip(Topic::Items, SkipReason::OneSeat);
        return Ok(());
    }
    if let Some((lab, ranking)) = if for_sale.is_empty() { None } else { rank(auditor, &cards)? } {
        for &card in &for_sale {
            add(
                auditor,
                result,
                &cards[card],
                ranked(auditor, &lab, &ranking, ranking.card(card)),
            )?;
        }
        for group in ranking.combos {
            let finding =
                Finding::new(Topic::Combo, FindingStatus::Flaw, Evidence::Combo(group, objective));
            result.findings.push(Finding {
                severity: 1.0,
                is_learned: lab.is_learned(),
                ..finding
            });
        }
        return Ok(());
    }
    // A fixed strategy can be kept from a card only by the script.
    let items =
        Vec::from_iter(for_sale.into_iter().filter_map(|card| Some((card, cards[card].item?))));
    if items.is_empty() {
        result.skip(Topic::Items, SkipReason::NothingForSale);
    }
    items.iter().try_for_each(|&item| {
        add(auditor, result, &cards[item.0], sampled(auditor, item, items.len())?)
    })
}

/// Under best play, or else learned play, if either can be had.
fn rank<'a>(auditor: &'a Auditor, cards: &[Subject]) -> Result<Option<(Lab<'a>, CardRanking)>> {
    let can_solve =
        cards.iter().all(|card| card.item.is_some()) && auditor.best_player()?.is_some();
    if !can_solve && auditor.learner()?.is_none() {
        return Ok(None);
    }
    let sampling = match auditor.audit.sampling.effort {
        Effort::Games(games) => {
            Sampling { effort: Effort::Games(2 * BUDGETS * games), ..auditor.audit.sampling }
        }
        _ => auditor.audit.sampling,
    };
    let outcomes = auditor.limits(3 * SOLVER_SECONDS).outcomes_left() / cards.len() as u64;
    let game = (auditor.entry, &auditor.audit.rules);
    let mut lab = Lab::new(auditor.executor, game, (thresholds(auditor), sampling), outcomes)?;
    // A solver is not misled by one broken item, so its figures stay those of today's rules.
    let attempt = |lab: &Lab| {
        let (scope, mut ranking) =
            (Scope { repairs: lab.is_learned(), prices: false }, CardRanking::default());
        cards::rank(lab, scope, &mut ranking).map(|()| ranking)
    };
    match can_solve.then(|| attempt(&lab)) {
        Some(Err(error)) if error.is_inexact() => {}
        Some(ranking) => return Ok(Some((lab, ranking?))),
        None => {}
    }
    let Some((learner, strength)) = auditor.learner()?.zip(auditor.strength.get()) else {
        return Ok(None);
    };
    lab.play = Play::Learned(learner.clone(), strength.trained_on);
    attempt(&lab).map(|ranking| Some((lab, ranking)))
}

fn is_nearer_dead(auditor: &Auditor, share: Option<Estimate>) -> Result<bool> {
    let Thresholds { must_buy, real_choice } = thresholds(auditor);
    Ok(part(share) < auditor.scale()?.at((must_buy + real_choice) / 2.0))
}

fn ranked(auditor: &Auditor, lab: &Lab, ranking: &CardRanking, one: &RankedCard) -> ItemWorth {
    let is_doubted = lab.is_learned()
        && one.reason != Some(Reason::Dealt)
        && !auditor.trusts_the_learner()
        && !(one.verdict == Verdict::TooStrong && auditor.can_show_a_must_buy());
    let verdict = match one.verdict {
        Verdict::Staple => ItemVerdict::Staple,
        Verdict::TooStrong if is_doubted => ItemVerdict::MayBeMustBuy,
        Verdict::TooStrong => ItemVerdict::MustBuy,
        Verdict::Sound if is_doubted => ItemVerdict::MayBeRealChoice,
        Verdict::Sound => ItemVerdict::RealChoice,
        Verdict::Weak | Verdict::Dead if is_doubted => ItemVerdict::Untested,
        Verdict::Weak if lab.is_learned() => ItemVerdict::Weak,
        Verdict::Weak | Verdict::Dead => ItemVerdict::Dead,
        Verdict::Untested => ItemVerdict::Untested,
        Verdict::Undecided if one.worth.is_some_and(|worth| worth.high >= lab.must_buy()) => {
            ItemVerdict::MayBeMustBuy
        }
        Verdict::Undecided => ItemVerdict::MayBeDead,
    };
    let is_open = is_doubted || matches!(one.verdict, Verdict::Untested | Verdict::Undecided);
    ItemWorth {
        card: one.card,
        play: if lab.is_learned() {
            ItemPlay::Learned
        } else {
            ItemPlay::Best(one.measured.bounds.clone())
        },
        objective: lab.objective,
        share: one.worth,
        gain: one.measured.gain.filter(|gain| gain.gain == one.worth),
        buy_rate: one.measured.buy_rate.or(one.take_rate()),
        band: if is_open { Band::Undecided } else { lab.band(one.worth) },
        verdict,
        reason: one.reason,
        stocked: one.stocked,
        substitutes: ranking
            .substitutes
            .iter()
            .find(|group| group.cards.contains(&one.card))
            .cloned(),
    }
}

/// Measures one of this many items between ordinary players.
fn sampled(auditor: &Auditor, (card, item): (usize, usize), items: usize) -> Result<ItemWorth> {
    let tables = worth::tables(auditor.entry, &auditor.audit.rules, item, [auditor.ordinary; 2]);
    let games = auditor.part_of_budget((items as u64).div_ceil(BUDGETS));
    let advantage = auditor.advantage(tables.each_ref(), auditor.sampling(games, items))?;
    let (share, buy_rate) = (advantage.size, advantage.figures.buy_rate);
    let band = thresholds(auditor).band(share, auditor.scale()?);
    let verdict = match band {
        Band::MustBuy => ItemVerdict::MustBuy,
        Band::RealChoice => ItemVerdict::RealChoice,
        Band::Undecided if is_nearer_dead(auditor, share)? => ItemVerdict::MayBeDead,
        Band::Undecided => ItemVerdict::MayBeMustBuy,
        Band::NotWorthIt if part(buy_rate) == 0.0 => ItemVerdict::NeverBought,
        Band::NotWorthIt => ItemVerdict::Unhelpful,
    };
    Ok(ItemWorth {
        card,
        play: ItemPlay::Ordinary,
        objective: auditor.objective()?,
        share,
        gain: advantage.gain,
        buy_rate,
        band,
        verdict,
        reason: None,
        stocked: 1.0,
        substitutes: None,
    })
}

fn add(
    auditor: &Auditor,
    result: &mut CheckResult,
    card: &Subject,
    worth: ItemWorth,
) -> Result<()> {
    let (scale, bands) = (auditor.scale()?, thresholds(auditor));
    let (even, must_buy) = (scale.even(), scale.at(bands.must_buy));
    let at = Place::default().with("item", &card.name);
    let metric = match worth.objective.has_shares() {
        true => Metric::Worth,
        false => Metric::Difference(worth.objective.metric().into()),
    };
    let figure = result.record(&at, metric, worth.share);
    result.record(&at, Metric::BuyRate, worth.buy_rate);
    let status = match worth.verdict {
        ItemVerdict::MustBuy | ItemVerdict::Weak | ItemVerdict::Dead => FindingStatus::Flaw,
        ItemVerdict::RealChoice | ItemVerdict::Staple => FindingStatus::Sound,
        // A fixed strategy may not know how to use an item, or may never try. The item is a flaw
        // only if it costs its buyer as much as a must-buy would gain.
        ItemVerdict::Unhelpful
            if worth.share.is_some_and(|share| share.high < 2.0 * even - must_buy) =>
        {
            FindingStatus::Flaw
        }
        _ => FindingStatus::Undecided,
    };
    let is_random = matches!(worth.play, ItemPlay::Ordinary)
        && auditor.is_random(&auditor.matchup(auditor.ordinary, auditor.ordinary));
    // Nobody chooses what they are dealt, so that figure does not rest on good play.
    let is_learned = matches!(worth.play, ItemPlay::Learned) && worth.reason != Some(Reason::Dealt);
    let is_weak = is_random || (is_learned && !auditor.trusts_the_learner());
    result
        .data
        .doubt(|figure| figure.at == at && (is_weak || worth.verdict == ItemVerdict::Untested));
    // One finding speaks for all the items that stand in for each other.
    let is_said = worth
        .substitutes
        .as_ref()
        .is_some_and(|group| group.cards.iter().any(|&other| other < worth.card));
    let (topic, threshold, weight) = match is_nearer_dead(auditor, worth.share)? {
        true => (Topic::DeadItem, FlawThreshold::at_least(scale.at(bands.real_choice), even), 0.4),
        false => (Topic::MustBuy, FlawThreshold::at_most(must_buy, scale.top()), 1.0),
    };
    let finding = Finding::judged(topic, Evidence::Item(worth.into()), figure, threshold, weight);
    let status = if is_said { FindingStatus::Noted } else { status };
    result.findings.push(
        Finding { status, is_learned, ..finding }.withheld(is_random.then_some(WeakPlay::Random)),
    );
    Ok(())
}
