//! Rows of the sheet that outclass others.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::experiment::Experiment;
use super::result::{CardRanking, Dominance, RankedCard};
use super::trial::{Conditions, Measured};
use crate::engine::inspection::InterventionKind;
use crate::error::{Kind, Result};
use crate::game::{Subject, Value};
use crate::lab::verdict::Verdict;
use crate::measure::figures::part;

/// Play is asked about no more columns than this.
const MOST_COLUMNS: usize = 8;

pub fn number(lab: &Experiment, card: &Subject, column: &str) -> Option<f64> {
    lab.rules.get(card.row.as_ref()?.option(column)?).number()
}

/// The columns of its numbers, but for its price.
fn columns(card: &Subject) -> impl Iterator<Item = &str> {
    let cells = card.row.iter().flat_map(|row| &row.numbers);
    cells.filter(|cell| !card.prices.contains(&cell.option)).map(|cell| cell.column.as_str())
}

/// Whether two rows differ only in numbers, be they in their texts too.
fn are_alike(one: &Subject, other: &Subject) -> bool {
    let without_digits = |text: &String| text.replace(|letter: char| letter.is_ascii_digit(), "");
    one.row
        .as_ref()
        .zip(other.row.as_ref())
        .is_some_and(|(one, other)| one.is_worded_like(other, without_digits))
}

/// Whether a card is worth more, or less, with more of this column. Equal if play does not show which.
fn effect(lab: &Experiment, ranking: &CardRanking, column: &str) -> Result<Ordering> {
    let values = Vec::from_iter(
        lab.cards.iter().filter_map(|card| Some(lab.rules.get(card.row.as_ref()?.option(column)?))),
    );
    let by_size = |one: &&&Value, other: &&&Value| {
        one.number().partial_cmp(&other.number()).unwrap_or(Ordering::Equal)
    };
    let is_fit = |one: &&RankedCard| {
        one.judged.verdict != Verdict::Staple && number(lab, &lab.cards[one.card], column).is_some()
    };
    let most_taken = ranking
        .ranked
        .iter()
        .filter(is_fit)
        .max_by_key(|one| 1000 * one.uptake.takers.count / one.uptake.games.max(1));
    let Some(one) = most_taken else { return Ok(Ordering::Equal) };
    let option = lab.cards[one.card]
        .row
        .as_ref()
        .and_then(|row| row.option(column))
        .expect("it has the number");
    let mut sizes = Vec::new();
    for value in
        [values.iter().min_by(by_size), values.iter().max_by(by_size)].into_iter().flatten()
    {
        let today = ranking.conditions(lab, one.repairs);
        let conditions =
            Conditions { rules: today.rules.clone().with(option, (*value).clone()), ..today };
        let is_open = |_, measured: &Measured| measured.size.is_some();
        match lab.measure(&conditions, &[InterventionKind::Ban.of(&[one.card])], 0.005, &is_open) {
            Err(error) if error.kind == Kind::Failure || error.is_inexact() => {}
            survey => sizes.extend(survey?.trials[0].size),
        }
    }
    Ok(match sizes[..] {
        [less, more] if more.low > less.high => Ordering::Greater,
        [less, more] if more.high < less.low => Ordering::Less,
        _ => Ordering::Equal,
    })
}

/// Rows that are alike in words, of which one is no dearer, and no worse in any column that play shows
/// to count. Play must also prefer it, as a script may know a card by its name.
pub fn dominated(lab: &Experiment, ranking: &CardRanking) -> Result<Vec<Dominance>> {
    let mut effects: BTreeMap<&str, Ordering> = BTreeMap::new();
    let mut found = Vec::new();
    let taken = |one: &RankedCard| part(one.uptake.take_rate());
    for (place, better) in ranking.ranked.iter().enumerate() {
        for worse in ranking.ranked[place + 1..].iter().filter(|worse| {
            taken(worse) < taken(better) && part(worse.judged.worth) < part(better.judged.worth)
        }) {
            let (one, other) = (&lab.cards[better.card], &lab.cards[worse.card]);
            let prices = one
                .prices
                .iter()
                .zip(&other.prices)
                .map(|(own, its)| (own, lab.rules.whole(its).cmp(&lab.rules.whole(own))));
            let mut edges = Vec::from_iter(
                prices.map(|(option, edge)| (option.rsplit('.').next().unwrap_or(option), edge)),
            );
            if !are_alike(one, other)
                || worse.judged.verdict == Verdict::Untested
                || edges.iter().any(|edge| edge.1.is_lt())
            {
                continue;
            }
            let mut is_known = true;
            for column in columns(one) {
                let more = number(lab, one, column)
                    .partial_cmp(&number(lab, other, column))
                    .unwrap_or(Ordering::Equal);
                if more.is_ne() && !effects.contains_key(column) && effects.len() < MOST_COLUMNS {
                    effects.insert(column, effect(lab, ranking, column)?);
                }
                match effects.get(column) {
                    Some(Ordering::Greater) => edges.push((column, more)),
                    Some(Ordering::Less) => edges.push((column, more.reverse())),
                    // The other row's larger number may yet count, though play has not shown it.
                    _ => is_known &= more.is_ge() || !lab.is_sampled(),
                }
            }
            let columns = Vec::from_iter(
                edges.iter().filter(|edge| edge.1.is_gt()).map(|edge| edge.0.into()),
            );
            if is_known && !columns.is_empty() && edges.iter().all(|edge| edge.1.is_ge()) {
                found.push(Dominance { better: better.card, worse: worse.card, columns });
            }
        }
    }
    Ok(found)
}
