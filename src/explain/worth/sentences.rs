//! The answer of `worth`, in sentences.

use super::level_name;
use crate::explain::{exact, summary, words};
use crate::game::{GameSpec, ItemSpec};
use crate::input::numbers::grouped;
use crate::lab::Level;
use crate::lab::objective::{Objective, Yardstick};
use crate::lab::verdict::{Band, Reason};
use crate::measure::MANY_UNFINISHED;
use crate::measure::figures::part;
use crate::study::worth::{
    Agreement, LevelComparison, PlayerDoubt, PriceSpan, WorthCurve, WorthResult,
};

fn prices(PriceSpan { first, last }: PriceSpan) -> String {
    if first == last { first.to_string() } else { format!("{first} to {last}") }
}

/// The band as it follows "it is".
pub fn band_phrase(band: Band) -> &'static str {
    match band {
        Band::MustBuy => "a must-buy",
        Band::RealChoice => "a real choice",
        Band::NotWorthIt => "not worth it",
        Band::Undecided => "undecided",
    }
}

fn is_sound(result: &WorthResult) -> bool {
    result
        .strength
        .as_ref()
        .is_none_or(|strength| strength.is_dropped || strength.doubt().is_none())
}

pub fn idle_price([lowest, highest]: [u32; 2], item: &ItemSpec) -> String {
    // A cell of a sheet is read by its own path.
    let price = &item.price;
    let read = if price.contains('.') { price.clone() } else { format!("rules.{price}") };
    format!(
        "The price never came into play: the {} was bought, and the games were the very same with `{price}` at {lowest} and at {}. Check that the rules charge it: where the {0} is bought, a script must take `{read}` from the buyer, and not a fixed number. If it does, no price in that range is high enough to feel.",
        item.title,
        grouped(highest.into())
    )
}

pub fn verdict(result: &WorthResult) -> String {
    let today = result.today();
    let level = level_name(result.strongest().level);
    let Some(share) = today.size else {
        return format!("Undecided: under {level} no game finished. Raise `max_turns`.");
    };
    let opening = match today.band {
        _ if result.idle_price.is_some() => "As the rules stand, at any price",
        Band::MustBuy => "Yes, and it is too cheap",
        Band::RealChoice => "Yes, and it is a real choice at that price",
        Band::NotWorthIt => "No",
        Band::Undecided if today.withheld.is_some() => "Undecided",
        Band::Undecided if result.is_worth_it() && is_sound(result) => {
            "Yes, but it is undecided whether it is too cheap"
        }
        Band::Undecided => "Undecided",
    };
    let objective = result.objective;
    let evidence = today.gain.map_or_else(
        || {
            let others = if objective.sides == 2 { "one".into() } else { (objective.sides - 1).to_string() };
            let finished = if part(today.unfinished_rate) > 0.0 { "finished " } else { "" };
            let (buyer, who) = (objective.who(), objective.pronoun());
            format!("a {buyer} {who} may buy it wins {} of {finished}games against {others} {who} may not", objective.rounded(Some(share)))
        },
        |gain| objective.gain_from_buying(gain),
    );
    let mut verdict = format!("{opening}: under {level}, {evidence}.");
    verdict.push_str(match (today.band, today.withheld) {
        (_, Some(Reason::MovesWithStrength)) => " A weaker learner gives another verdict, so a stronger one might too.",
        (_, Some(Reason::NotTaught)) => {
            " These players gain nothing by it, but may never have learned to use it, so it is untested."
        }
        (Band::Undecided, None) if result.strength.is_some() => {
            " More `--games`, or more `--training`, may tell."
        }
        (Band::Undecided, None) => " More games, with `--games`, may tell.",
        _ => "",
    });
    verdict
}

/// The limits that best play needed, if they are not shown to be harmless.
pub fn assumption(result: &WorthResult, spec: &GameSpec) -> Option<String> {
    let today = result.today();
    let bounds = words::listed(&exact::bound_titles(spec, &today.bounds));
    (today.settled == Some(false)).then(|| format!("That is with {bounds}, which may matter."))
}

pub fn doubt(doubt: PlayerDoubt) -> String {
    let sign = match doubt {
        PlayerDoubt::BuyerLoses => "A good player would decline it and do no worse than even",
        PlayerDoubt::NeverBought => {
            "But no player who buys it did better than one who never does, and none may have tried"
        }
    };
    format!("{sign}, so this measures these players, and not the item.")
}

/// Each band with its prices: `a must-buy at 4 to 10 tokens, a real choice at 11, and …`.
pub fn bands(result: &WorthResult, item: &ItemSpec) -> String {
    let (singular, plural) = &item.currency;
    let phrase = |(index, (span, band)): (usize, (PriceSpan, Band))| {
        let unit = match (index, span.last) {
            (1.., _) => "",
            (0, 1) => singular,
            (0, _) => plural,
        };
        format!("{} at {} {unit}", band_phrase(band), prices(span)).trim_end().to_string()
    };
    words::listed(&result.bands().into_iter().enumerate().map(phrase).collect::<Vec<_>>())
}

/// The nearest price tried at which it is a real choice, or what to do for want of one.
pub fn advice(result: &WorthResult, item: &ItemSpec) -> Option<String> {
    let (today, points) = (result.today(), &result.strongest().points);
    let fair =
        points.iter().filter(|point| point.band == Band::RealChoice).map(|point| point.price);
    let has = |band| points.iter().any(|point| point.band == band);
    Some(match today.band {
        _ if result.idle_price.is_some() => return None,
        _ if result.doubt().is_some() => "Try other players with `-p` before you change it.".into(),
        Band::RealChoice => "Keep the price.".into(),
        Band::Undecided => return None,
        Band::MustBuy => match fair.filter(|&price| price > today.price).min() {
            Some(price) => format!("Raise its price to {}.", item.amount(price)),
            None if has(Band::NotWorthIt) => {
                "Raise its price, though no price tried is shown to make it a real choice.".into()
            }
            None => "Raise its price, or make it do less.".into(),
        },
        Band::NotWorthIt => match fair.filter(|&price| price < today.price).max() {
            Some(price) => format!("Lower its price to {}.", item.amount(price)),
            None => "Lower its price, or make it do more.".into(),
        },
    })
}

/// The verdict at each price, and then which others to try, if any.
pub fn prices_tried(result: &WorthResult, item: &ItemSpec) -> Option<[String; 2]> {
    let curve = result.strongest();
    let further = match (curve.lowest_not_worth_it(), curve.break_even) {
        (None, _) if curve.points.iter().any(|point| point.withheld.is_some()) => "",
        (None, _) => "Try higher `--prices` to find where it stops being worth it.",
        (Some(_), None) => {
            "Try the `--prices` just below those to find where it stops being worth it."
        }
        _ => "",
    };
    (curve.points.len() > 1 && result.idle_price.is_none())
        .then(|| [format!("Of the prices tried, it is {}.", bands(result, item)), further.into()])
}

pub fn agreement(weaker: Level, comparison: &LevelComparison) -> String {
    let level = words::capitalised(level_name(weaker));
    let open: Vec<String> = comparison.undecided.iter().copied().map(prices).collect();
    let undecided = if open.is_empty() {
        String::new()
    } else {
        format!(" It is undecided at {}.", words::listed(&open))
    };
    match comparison.agreement {
        Agreement::Everywhere => format!("{level} agrees at every price tried."),
        Agreement::WhereDecided => format!("{level} agrees wherever it is decided.{undecided}"),
        Agreement::Undecided => format!("{level} is undecided."),
        Agreement::Disagrees => {
            let difference = |&(span, strong, weak): &(PriceSpan, Band, Band)| {
                format!(
                    "at {} it is {} rather than {}",
                    prices(span),
                    band_phrase(weak),
                    band_phrase(strong)
                )
            };
            let differences: Vec<String> = comparison.differences.iter().map(difference).collect();
            format!("{level} disagrees: {}.{undecided}", words::listed(&differences))
        }
    }
}

/// Unfinished or endless games, at the price where they matter most.
pub fn odd_endings(curve: &WorthCurve, item: &ItemSpec, objective: Objective) -> Vec<String> {
    let level = level_name(curve.level);
    let mut sentences = Vec::new();
    if let Some(point) = curve.most_unfinished()
        && let Some((share, rate)) = point.share.zip(point.unfinished_rate)
        && let Some(range) = summary::had_they_ended(share, rate)
    {
        sentences.push(format!(
                "Under {level} at {}, {} of games are unfinished. The share could be {range} had they ended.",
                item.amount(point.price),
                rate.percent()
            ));
    }
    let are_lost = objective.sides == 1 && objective.yardstick == Yardstick::WinRate;
    if let Some(point) = curve.most_unfinished()
        && let Some(rate) = point.gain.and(point.unfinished_rate)
        && rate.value > MANY_UNFINISHED
    {
        let counted = if are_lost { "count as lost" } else { "are left out" };
        sentences.push(format!(
            "Under {level} at {}, {} of games are unfinished, and {counted}. Had they ended, the gain could be another.",
            item.amount(point.price),
            rate.percent()
        ));
    }
    if let Some(point) = curve.most_endless() {
        let counted = if are_lost { "lost" } else { "drawn" };
        let price = item.amount(point.price);
        let rate = words::percent(point.figures.endless_rate);
        sentences.push(format!(
            "Under {level} at {price}, {rate} of games go on for ever, and count as {counted}."
        ));
    }
    sentences
}
