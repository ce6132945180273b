//! Cards that stand in for each other, and pairs that are far stronger together.

use super::experiment::Experiment;
use super::result::{CardRanking, Group, RankedCard};
use super::trial::{Conditions, Measured, ban};
use crate::engine::inspection::{Intervention, InterventionKind};
use crate::error::Result;
use crate::lab::verdict::Band;
use crate::lab::verdict::{Reason, Verdict};
use crate::measure::figures::part;
use crate::stats::Estimate;

const MOST_IN_A_GROUP: usize = 5;
/// Combos are sought among this many of the strongest cards. Whoever has one needs both of its cards.
const CONTENDERS: usize = 5;

/// It has no size if best play cannot solve it.
fn together(
    lab: &Experiment,
    conditions: &Conditions,
    trial: Intervention,
    is_open: &dyn Fn(Estimate) -> bool,
) -> Result<Measured> {
    let is_open = |_, measured: &Measured| measured.size.is_none_or(is_open);
    match lab.measure(conditions, &[trial], 0.025, &is_open) {
        Err(error) if error.is_inexact() => Ok(Measured::default()),
        survey => Ok(survey?.trials.remove(0)),
    }
}

/// The least worth at which a whole is far more than these parts: twice their gains, and a real choice.
fn far_more_than(lab: &Experiment, parts: &[Estimate], of: fn(&Estimate) -> f64) -> f64 {
    let gains: f64 = parts.iter().map(|one| (of(one) - lab.scale.even()).max(0.0)).sum();
    lab.real_choice().max(lab.scale.even() + 2.0 * gains)
}

/// Each of such cards is worth little, as another can be had. So they are judged as one.
pub fn find_substitutes(lab: &Experiment, ranking: &mut CardRanking) -> Result<()> {
    let conditions = ranking.repaired(lab);
    let is_free = |one: &&RankedCard| {
        matches!(
            one.judged.verdict,
            Verdict::Sound | Verdict::Weak | Verdict::Dead | Verdict::Undecided
        ) && one.judged.reason.is_none()
            && one
                .judged
                .worth
                .is_some_and(|worth| worth.value < (lab.scale.even() + lab.must_buy()) / 2.0)
    };
    let mut free = Vec::from_iter(ranking.ranked.iter().filter(is_free).map(|one| one.card));
    let mut tried: Vec<Vec<usize>> = Vec::new();
    for card in free.clone() {
        let ranked = ranking.card(card);
        let is_taken = 5 * ranked.uptake.choosers >= ranked.uptake.seats.max(1);
        if !free.contains(&card) || !is_taken {
            continue;
        }
        let alone = |cards: &[usize]| {
            Vec::from_iter(cards.iter().filter_map(|&card| ranking.card(card).judged.worth))
        };
        let mut judge = |cards: &[usize]| -> Result<Option<(Measured, bool)>> {
            let mut sorted = cards.to_vec();
            sorted.sort_unstable();
            if tried.contains(&sorted) {
                return Ok(None);
            }
            tried.push(sorted);
            let least = far_more_than(lab, &alone(cards), |one| one.value);
            let is_open = |size: Estimate| {
                size.high > least && (size.low <= least || lab.band(Some(size)) == Band::Undecided)
            };
            let measured = together(lab, &conditions, ban(cards), &is_open)?;
            let is_more = measured.size.is_some_and(|size| size.low > least);
            Ok(Some((measured, is_more)))
        };
        let mut found = None;
        if lab.is_sampled() {
            // What a banned player takes in their place joins the group.
            let (mut cards, mut next) = (vec![card], ranked.measured.instead);
            while let Some(other) = next.filter(|other| {
                free.contains(other) && cards.len() < MOST_IN_A_GROUP && found.is_none()
            }) {
                cards.push(other);
                let Some((measured, is_more)) = judge(&cards)? else { break };
                (next, found) = (
                    measured.instead,
                    measured.size.filter(|_| is_more).map(|size| (cards.clone(), size)),
                );
            }
        } else if let Some((Measured { size: Some(size), .. }, true)) =
            if free.len() > 1 { judge(&free)? } else { None }
        {
            // Those without which the group is worth as much are no part of it.
            let (mut cards, mut size) = (free.clone(), size);
            for other in free.iter().filter(|&&other| other != card) {
                let fewer = Vec::from_iter(cards.iter().copied().filter(|card| card != other));
                if let Some((Measured { size: Some(less), .. }, true)) =
                    if fewer.len() > 1 { judge(&fewer)? } else { None }
                {
                    (cards, size) = (fewer, less);
                }
            }
            found = Some((cards, size));
        }
        let Some((cards, worth)) = found else { continue };
        free.retain(|card| !cards.contains(card));
        let group = Group { alone: alone(&cards), cards, worth };
        for one in ranking.ranked.iter_mut().filter(|one| group.cards.contains(&one.card)) {
            one.group.clone_from(&group.cards);
            one.add(lab, |evidence| evidence.together = Some(worth));
        }
        ranking.substitutes.push(group);
    }
    Ok(())
}

/// A pair is a combo if it is a must-buy, and worth far more than each is with the other out of the game.
pub fn find_combos(lab: &Experiment, ranking: &mut CardRanking) -> Result<()> {
    let pairs_of = |reason: Option<Reason>| {
        let is_contender = |one: &&RankedCard| {
            one.judged.reason == reason
                && one.judged.verdict != Verdict::Untested
                && part(one.judged.worth) >= lab.real_choice()
        };
        let contenders =
            Vec::from_iter(ranking.ranked.iter().filter(is_contender).take(CONTENDERS));
        let pairs = contenders.iter().enumerate().flat_map(|(place, &one)| {
            contenders[place + 1..].iter().map(move |&other| [one, other])
        });
        // All the copies of any two free cards are worth much, so one copy must be too.
        let is_suspect = |one: &&RankedCard| {
            !lab.cards[one.card].prices.is_empty() || part(one.judged.worth) >= lab.must_buy()
        };
        Vec::from_iter(
            pairs.filter(|pair| pair.iter().any(is_suspect)).map(|pair| pair.map(|one| one.card)),
        )
    };
    let every_copy = |cards: &[usize]| Intervention {
        kind: InterventionKind::BanEveryCopy,
        cards: cards.into(),
    };
    for pair in [pairs_of(None), pairs_of(Some(Reason::MainSource))].concat() {
        let conditions = ranking.conditions(
            lab,
            pair.iter().map(|&card| ranking.card(card).repairs).min().unwrap_or(0),
        );
        let straddles = |at: f64| move |size: Estimate| (size.low..=size.high).contains(&at);
        let both = together(lab, &conditions, every_copy(&pair), &straddles(lab.must_buy()))?.size;
        let Some(worth) = both.filter(|worth| worth.low >= lab.must_buy()) else { continue };
        let half = (lab.scale.even() + worth.low) / 2.0;
        let mut alone = Vec::new();
        for [card, other] in [pair, [pair[1], pair[0]]] {
            let removed = [&conditions.removed[..], &[other]].concat();
            let is_open =
                |size: Estimate| size.low < half && size.high > (lab.scale.even() + half) / 2.0;
            alone.extend(
                together(
                    lab,
                    &Conditions { removed, ..conditions.clone() },
                    every_copy(&[card]),
                    &is_open,
                )?
                .size,
            );
            if worth.low <= far_more_than(lab, &alone, |one| one.value) {
                break;
            }
        }
        if alone.len() == 2
            && worth.low > far_more_than(lab, &alone, |one| (one.value + one.high) / 2.0)
        {
            ranking.combos.push(Group { cards: pair.into(), worth, alone });
            for one in ranking.ranked.iter_mut().filter(|one| pair.contains(&one.card)) {
                one.add(lab, |evidence| evidence.is_in_a_combo = true);
            }
        }
    }
    Ok(())
}
