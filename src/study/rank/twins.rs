//! Twins: cards that the sheet and play show to be the same. Either is worth little, as the other can be had, so
//! they are judged as one.

use super::experiment::Experiment;
use super::result::{CardRanking, Group, RankedCard};
use super::trial::Measured;
use crate::engine::inspection::InterventionKind;
use crate::error::Result;
use crate::game::Subject;
use crate::lab::verdict::Verdict;
use crate::stats::Estimate;

/// A script may know a card by its name, so its text, a ban or a forced pick must not tell the two apart either.
fn play_alike(lab: &Experiment, one: &RankedCard, other: &RankedCard) -> bool {
    let little = lab.scale.even() - lab.thresholds.harmless(lab.scale);
    let agree = |of: fn(&RankedCard) -> Option<Estimate>| {
        of(one).zip(of(other)).is_some_and(|(one, other)| one.minus(other).size().low < little)
    };
    let rows = lab.cards[one.card].row.as_ref().zip(lab.cards[other.card].row.as_ref());
    rows.is_none_or(|(one, other)| one.is_worded_like(other, String::clone))
        && agree(|card| card.measured.size)
        && agree(|card| card.evidence.forced_alone)
}

pub fn find(lab: &Experiment, ranking: &mut CardRanking, cards: &[usize], part: f64) -> Result<()> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for mut alike in Subject::alike(&lab.cards, lab.rules, cards) {
        alike.retain(|&card| {
            let one = ranking.card(card);
            one.judged.verdict != Verdict::Staple
                && one.evidence.dealt.is_none()
                && !one.evidence.was_never_offered
        });
        let first = groups.len();
        for card in alike {
            let fits = |group: &&mut Vec<usize>| {
                group.iter().all(|&twin| play_alike(lab, ranking.card(card), ranking.card(twin)))
            };
            match groups[first..].iter_mut().find(fits) {
                Some(group) => group.push(card),
                None => groups.push(vec![card]),
            }
        }
    }
    groups.retain(|group| group.len() > 1);
    if groups.is_empty() {
        return Ok(());
    }
    let trials = Vec::from_iter(groups.iter().map(|group| InterventionKind::Ban.of(group)));
    let is_open = |_, measured: &Measured| lab.is_open(measured);
    let survey = match lab.measure(&ranking.repaired(lab), &trials, part, &is_open) {
        Err(error) if error.is_inexact() => return Ok(()),
        survey => survey?,
    };
    for (cards, measured) in groups.into_iter().zip(survey.trials) {
        let Some(worth) = measured.size else { continue };
        let each = Vec::from_iter(cards.iter().map(|&card| ranking.card(card).evidence.clone()));
        // Cards that are each needed nearly as much as all of them do not stand in for each other, and may be a combo.
        let needed = lab.must_buy().max((lab.scale.even() + worth.value) / 2.0);
        if each.iter().all(|one| one.worth.is_some_and(|alone| alone.value >= needed)) {
            continue;
        }
        let appeal = match lab.is_sampled() {
            true => measured.appeal,
            false => each.iter().filter_map(|one| one.appeal).reduce(Estimate::larger),
        };
        let forced_alone = each.iter().filter_map(|one| one.forced_alone).reduce(Estimate::larger);
        ranking.add(lab, &cards, |one| {
            one.group.clone_from(&cards);
            (one.evidence.together, one.evidence.appeal) = (Some(worth), appeal);
            (one.evidence.forced_alone, one.evidence.leak) = (forced_alone, measured.leak);
            one.evidence.unpractised =
                each.iter().map(|one| one.unpractised).reduce(Option::and).flatten();
        });
        let alone = each.iter().filter_map(|one| one.worth).collect();
        ranking.substitutes.push(Group { cards, worth, alone });
    }
    Ok(())
}
