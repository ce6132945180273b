//! What the answer of `worth` rests on.

use super::band_starts;
use crate::engine::Seed;
use crate::explain::{exact, words};
use crate::input::numbers::grouped;
use crate::lab::objective::Yardstick;
use crate::lab::settling::TOLERANCE;
use crate::study::worth::{CurveMethod, PricePoint, Worth, WorthCurve, WorthResult};

pub fn all(worth: &Worth, result: &WorthResult) -> Vec<String> {
    let mut notes = vec![what_is_measured(result)];
    for error in &result.unsolvable {
        let fix = error.fix.as_deref().unwrap_or_default();
        notes.push(format!("{}. {fix}", error.cause).trim().into());
    }
    for curve in &result.curves {
        match curve.method {
            CurveMethod::Solved { cap } => {
                notes.push(best_play(curve));
                notes.extend(exact::cap_note(cap, worth.rules.max_turns()));
            }
            CurveMethod::Learned => notes.push(format!(
                "Under learned play both sides train on for each price, and are measured on {} fresh games with seed {}. A learner can overlook a good item, so a price is called not worth it only above the game's own, and only if the item is shown to pay at that.",
                grouped(curve.today().games.unwrap_or(0)),
                worth.sampling.seed.0
            )),
            CurveMethod::Searched => notes.push(format!(
                "Under search both sides are `{}`, measured on {} games with seed {}.",
                curve.today().buyer,
                grouped(curve.today().games.unwrap_or(0)),
                worth.sampling.seed.0
            )),
            CurveMethod::Sampled { players } => {
                notes.push(simple_play(curve.today(), players, worth.sampling.seed))
            }
        }
    }
    notes
}

fn what_is_measured(result: &WorthResult) -> String {
    let WorthResult { objective, scale, thresholds, .. } = *result;
    let (buyer, who) = (objective.who(), objective.pronoun());
    let buys = if objective.members() == 1 { "they buy" } else { "its first player buys" };
    let bought = format!("\"Bought\" is the part of games in which {buys} one.");
    if objective.has_shares() {
        let [real_choice, must_buy] = band_starts(result).map(words::plain_percent);
        let turns =
            if objective.members() == 1 { "who takes each seat" } else { "which takes each side" };
        return format!(
            "Shares are those of the {buyer} {who} may buy it, {turns} in turn. It is a must-buy from {must_buy}, and a real choice from {real_choice}. {bought}"
        );
    }
    let [real_choice, must_buy] = [thresholds.real_choice, thresholds.must_buy]
        .map(|times| objective.threshold(scale, times));
    let spread = match objective.yardstick {
        Yardstick::Payoff => {
            format!(", as payoffs have a standard deviation of about {}", scale.top())
        }
        _ => String::new(),
    };
    format!(
        "The figures are what a {buyer} gains in {} by being allowed to buy it. It is a must-buy from {must_buy}, and a real choice from {real_choice}{spread}. {bought}",
        objective.noun()
    )
}

fn best_play(curve: &WorthCurve) -> String {
    let today = curve.today();
    let unsettled: Vec<String> = (curve.points.iter())
        .filter(|point| point.settled == Some(false))
        .map(|point| point.price.to_string())
        .collect();
    let solved = "Best play is solved exactly at each price";
    let bounds = exact::bounds_listed(&today.bounds);
    let raised = format!(
        "{solved}, with its limits raised until the answer moved by less than {}: at today's price, to {bounds}.",
        words::points_at_most(TOLERANCE)
    );
    if today.bounds.is_empty() {
        format!("{solved}.")
    } else if unsettled.is_empty() {
        raised
    } else if unsettled.len() == curve.points.len() {
        format!("{solved}. {}", exact::bounds_note(&today.bounds).unwrap_or_default())
    } else {
        format!(
            "{raised} At {} it had not settled when the game grew too large, so the limits may matter there.",
            words::listed(&unsettled)
        )
    }
}

fn simple_play(today: &PricePoint, players: usize, seed: Seed) -> String {
    let among = match players {
        1 => "one player on both sides".into(),
        _ => {
            format!("the best of {players} players on each side, found by simulation at each price")
        }
    };
    format!(
        "Simple play is {among}: today, `{}` against `{}`, measured on {} fresh games with seed {}. Brackets give ranges that all hold the true figures, with 95% confidence.",
        today.buyer,
        today.opponent,
        grouped(today.games.unwrap_or(0)),
        seed.0,
    )
}
