//! Cards that win because they are needed, and not because they are too cheap.

use super::experiment::Experiment;
use super::result::{CardRanking, RankedCard};
use super::rows::{columns, number};
use super::trial::{Conditions, EVERY_GAME, Measured, ban};
use crate::engine::inspection::{Intervention, InterventionKind};
use crate::error::{Kind, Result};
use crate::game::{Subject, Value};
use crate::lab::verdict::{Reason, Verdict};
use crate::measure::figures::part;

/// Words in the headings of points and of money, and in those that count copies.
const INCOME: [&str; 12] = [
    "point", "vp", "victory", "score", "prestige", "coin", "money", "gold", "cash", "income",
    "treasure", "credit",
];
const COUNTS: [&str; 8] =
    ["start", "starting", "supply", "copie", "count", "qty", "quantity", "amount"];
/// A main source brings in this part of all that the cards do.
const MAIN: f64 = 0.15;
/// But not if it gives this many times as much for its price as every card like it.
const BARGAIN: f64 = 1.5;
/// Without the only source of points, scores fall to this part or less.
const NO_SCORE: f64 = 0.1;

/// The part of the budget for each of these trials.
const PART: f64 = 0.003;

fn words(column: &str) -> impl Iterator<Item = &str> {
    column.split('_').map(|word| word.trim_end_matches('s'))
}

/// A card that players mostly prefer to dearer ones is too cheap, however much they need it.
fn beats_dearer(one: &RankedCard) -> bool {
    2 * one.uptake.over_dearer > one.uptake.beside_dearer
}

/// The column of points or money of which it is a main source. It must be in every game, do nothing
/// else, and have a price in line with those of other such cards.
fn main_income<'a>(
    lab: &'a Experiment,
    ranking: &CardRanking,
    one: &RankedCard,
) -> Option<&'a str> {
    let own = &lab.cards[one.card];
    let is_the_currency = |word: &str| {
        own.currency
            .as_ref()
            .is_some_and(|(name, _)| name.trim_end_matches('s').eq_ignore_ascii_case(word))
    };
    let is_income =
        |column: &&str| words(column).any(|word| INCOME.contains(&word) || is_the_currency(word));
    let is_main = |&column: &&str| {
        let amount = |card: &Subject| number(lab, card, column).unwrap_or(0.0).max(0.0);
        let brought = |one: &RankedCard| {
            amount(&lab.cards[one.card]) * one.uptake.copies as f64 * one.stocked
                / one.uptake.games.max(1) as f64
        };
        let rate = |card: &Subject| {
            let is_idle = |other| {
                other == column
                    || number(lab, card, other) == Some(0.0)
                    || words(other).any(|word| COUNTS.contains(&word))
            };
            let price =
                card.price(lab.rules).filter(|&price| price > 0 && columns(card).all(is_idle))?;
            Some(amount(card) / f64::from(price))
        };
        let Some(own_rate) = rate(own) else { return false };
        // Twins cannot vouch for each other.
        let others = lab
            .cards
            .iter()
            .filter(|other| (amount(other), rate(other)) != (amount(own), Some(own_rate)));
        let best = |rates: &mut dyn Iterator<Item = f64>| rates.fold(0.0, f64::max);
        // With no other such card, those that give it among other things set the going rate.
        let of_any = |card: &Subject| {
            Some(amount(card) / f64::from(card.price(lab.rules).filter(|&price| price > 0)?))
        };
        let best_rate = match best(&mut others.clone().filter_map(rate)) {
            0.0 => best(&mut others.filter_map(of_any)),
            best_rate => best_rate,
        };
        let is_in_line =
            own_rate <= best_rate || (own_rate < BARGAIN * best_rate && !beats_dearer(one));
        is_in_line && brought(one) > MAIN * ranking.ranked.iter().map(brought).sum::<f64>()
    };
    columns(own).filter(is_income).find(is_main).filter(|_| one.stocked >= EVERY_GAME)
}

/// Whether it is no must-buy with none of that income. A script may give it more than its row shows.
fn owes_its_worth_to(
    lab: &Experiment,
    one: &RankedCard,
    column: &str,
    conditions: &Conditions,
) -> Result<bool> {
    let mut rules = conditions.rules.clone();
    for option in one.group.iter().filter_map(|&card| lab.cards[card].row.as_ref()?.option(column))
    {
        let is_whole = matches!(rules.get(option), Value::Whole(_));
        rules.set(option, if is_whole { Value::Whole(0) } else { Value::Decimal(0.0) });
    }
    let is_open =
        |_, measured: &Measured| measured.size.is_some_and(|size| size.high >= lab.must_buy());
    match lab.measure(
        &Conditions { rules, ..conditions.clone() },
        &[ban(&one.group)],
        PART,
        &is_open,
    ) {
        Err(error) if error.kind == Kind::Failure || error.is_inexact() => Ok(true),
        survey => Ok(part(survey?.trials[0].size) < lab.must_buy()),
    }
}

/// Whether games drag on without it, have no winner, or have no points.
fn is_the_game(lab: &Experiment, one: &RankedCard, conditions: &Conditions) -> Result<bool> {
    let removal = Intervention { kind: InterventionKind::Remove, cards: one.group.clone() };
    if lab.measure(conditions, &[removal], PART, &|_, _| false)?.trials[0].breaks_the_game {
        return Ok(true);
    }
    let score = |conditions: &Conditions| -> Result<f64> {
        let mut survey = lab.measure(conditions, &[], PART, &|_, _| false)?;
        Ok(lab.usual_games(conditions, &mut survey)?.scores.value().unwrap_or(0.0))
    };
    let usual = if lab.entry.spec.has_no_scores { 0.0 } else { score(conditions)? };
    let removed = [&conditions.removed[..], &one.group].concat();
    Ok(usual > 0.0
        && score(&Conditions { removed, ..conditions.clone() })?.abs() <= NO_SCORE * usual)
}

/// Tests each of these cards that may be a must-buy for whether it is a staple.
pub fn excuse(lab: &Experiment, ranking: &mut CardRanking, cards: &[usize]) -> Result<()> {
    let conditions = ranking.repaired(lab);
    for place in 0..ranking.ranked.len() {
        let one = &ranking.ranked[place];
        let is_needed = one.judged.worth.is_some_and(|worth| worth.high >= lab.must_buy());
        if !cards.contains(&one.card)
            || !is_needed
            || !matches!(one.judged.reason, None | Some(Reason::Substitute))
        {
            continue;
        }
        let may_be_the_game = one.judged.verdict == Verdict::TooStrong
            && one.stocked >= EVERY_GAME
            && !beats_dearer(one);
        let reason = match main_income(lab, ranking, one) {
            Some(column) if owes_its_worth_to(lab, one, column, &conditions)? => Reason::MainSource,
            _ => match may_be_the_game.then(|| is_the_game(lab, one, &conditions)) {
                Some(Ok(true)) => Reason::NoGameWithoutIt,
                Some(Err(error)) if !error.is_inexact() => return Err(error),
                _ => continue,
            },
        };
        let group = one.group.clone();
        for one in ranking.ranked.iter_mut().filter(|one| group.contains(&one.card)) {
            one.add(lab, |evidence| evidence.staple = Some(reason));
        }
    }
    Ok(())
}
