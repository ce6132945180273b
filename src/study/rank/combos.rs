//! Combos: cards that are too strong together, and worth far less apart. They are judged as one.

use super::experiment::Experiment;
use super::result::{CardRanking, Group, RankedCard};
use super::trial::{Conditions, Measured};
use crate::engine::inspection::{Intervention, InterventionKind};
use crate::error::Result;
use crate::lab::Level;
use crate::lab::verdict::{Verdict, reaches};
use crate::measure::figures::part;
use crate::stats::Estimate;

/// A combo is first sought among this many of the strongest cards. Whoever has one needs all of its cards.
const CONTENDERS: usize = 5;
/// The part of the budget for each trial.
const PART: f64 = 0.01;

/// The worth of every copy of these cards, in the games that have them all. There is none if best play cannot solve it.
fn worth(
    lab: &Experiment,
    conditions: &Conditions,
    cards: &[usize],
    is_open: &dyn Fn(Estimate) -> bool,
) -> Result<Option<Estimate>> {
    let trial = Intervention { needs_all: true, ..InterventionKind::BanEveryCopy.of(cards) };
    let is_open = |_, measured: &Measured| measured.size.is_none_or(is_open);
    match lab.measure(conditions, &[trial], PART, &is_open) {
        Err(error) if error.is_inexact() => Ok(None),
        survey => Ok(survey?.trials[0].size),
    }
}

/// Two cards are a combo if they are a must-buy, and gain over twice what each does with the other out of the game.
fn pair(lab: &Experiment, conditions: &Conditions, pair: [usize; 2]) -> Result<Option<Group>> {
    let (even, must_buy) = (lab.scale.even(), lab.must_buy());
    let both = worth(lab, conditions, &pair, &|size| reaches(Some(size), must_buy).is_none())?;
    let Some(both) = both.filter(|both| both.low >= must_buy) else { return Ok(None) };
    let (half, mut alone, mut gains) = ((even + both.low) / 2.0, Vec::new(), 0.0);
    for [card, other] in [pair, [pair[1], pair[0]]] {
        let is_open = |size: Estimate| size.low < half && size.high > (even + half) / 2.0;
        let Some(size) = worth(lab, &conditions.without(&[other]), &[card], &is_open)? else {
            return Ok(None);
        };
        gains += ((size.value + size.high) / 2.0 - even).max(0.0);
        if even + gains >= half {
            return Ok(None);
        }
        alone.push(size);
    }
    Ok(Some(Group { cards: pair.into(), worth: both, alone }))
}

/// A ban of either card undoes a combo, so one that is missed far less than the other is no part of it.
fn are_missed_alike(lab: &Experiment, pair: [&RankedCard; 2]) -> bool {
    // A card's worth counts the games that lack the other too.
    let gain = |of: usize, figure: fn(Estimate) -> f64| {
        (pair[of].judged.worth.map_or(0.0, figure) - lab.scale.even()) * pair[of].stocked
    };
    [[0, 1], [1, 0]]
        .into_iter()
        .all(|[one, other]| gain(one, |worth| worth.high) >= gain(other, |worth| worth.value) / 2.0)
}

/// Among these `cards`. Each combo has one with a worth of at `least` this. It takes in every other card that is a combo with its first.
pub fn find(
    lab: &Experiment,
    ranking: &mut CardRanking,
    cards: &[usize],
    least: f64,
) -> Result<()> {
    // A fixed strategy is lost without any card of its one plan, which says nothing of the others.
    if matches!(lab.panel.level, Level::Simple | Level::Random) {
        return Ok(());
    }
    let conditions = ranking.repaired(lab);
    let is_a_part = |one: &&RankedCard| {
        cards.contains(&one.card)
            && one.group.len() == 1
            && one.evidence.dealt.is_none()
            && !matches!(one.judged.verdict, Verdict::Untested | Verdict::Staple)
            && part(one.judged.worth) >= lab.real_choice()
    };
    // All the copies of any two free cards are worth much, so one copy must be too.
    let may_lead = |one: &RankedCard| {
        one.judged.worth.is_some_and(|worth| worth.low > lab.scale.even())
            && part(one.judged.worth)
                >= if one.evidence.is_free { least.max(lab.must_buy()) } else { least }
    };
    let mut parts = Vec::from_iter(
        ranking.ranked.iter().filter(is_a_part).map(|one| (one.card, may_lead(one))),
    );
    for led in 1..CONTENDERS {
        let Some(&(first, true)) = parts.first() else { break };
        parts.remove(0);
        let mut combo: Option<Group> = None;
        for (place, &(other, _)) in parts.iter().enumerate() {
            if combo.is_none() && led + place >= CONTENDERS {
                break;
            } else if !are_missed_alike(lab, [first, other].map(|card| ranking.card(card))) {
                continue;
            }
            match (&mut combo, pair(lab, &conditions, [first, other])?) {
                (Some(combo), Some(more)) => {
                    combo.cards.push(other);
                    combo.alone.push(more.alone[1]);
                }
                (Some(_), None) => {}
                (None, found) => combo = found,
            }
        }
        let Some(combo) = combo else { continue };
        parts.retain(|(card, _)| !combo.cards.contains(card));
        let mut each = Vec::from_iter(combo.cards.into_iter().zip(combo.alone));
        each.sort_by_key(|&(card, _)| card);
        let (cards, alone): (Vec<_>, _) = each.into_iter().unzip();
        ranking.add(lab, &cards, |one| {
            (one.group, one.ban) = (cards.clone(), InterventionKind::BanEveryCopy);
            (one.evidence.together, one.evidence.is_in_a_combo) = (Some(combo.worth), true);
        });
        ranking.combos.push(Group { cards, worth: combo.worth, alone });
    }
    Ok(())
}
