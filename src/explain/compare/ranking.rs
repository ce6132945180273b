//! Which variant is fairest or, where the table plays against the game, easiest.

use super::sentences::{bound, quoted, some_quoted};
use crate::explain::words;
use crate::measure::figures::{Figures, WinShare};
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::stats::Estimate;
use crate::study::compare::Comparison;
use crate::study::compare::verdict::{JudgedComparison, RankGap, RankVerdict};

/// The words for a variant that ranks higher, for the one that ranks highest, and for one that ranks lower.
pub fn adjectives(comparison: &Comparison) -> [&'static str; 3] {
    match comparison.terms() {
        Terms::Table => ["easier", "easiest", "harder"],
        _ => ["fairer", "fairest", "less fair"],
    }
}

/// In a few words.
pub fn headline(judged: &JudgedComparison) -> Option<String> {
    let comparison = &judged.comparison;
    let [better, best, worse] = adjectives(comparison);
    let is_one_change = comparison.terms() == Terms::Table && comparison.rows.len() == 2;
    Some(match judged.ranking.as_ref()? {
        RankVerdict::Ranked { last, .. } if is_one_change => {
            let how = if *last == 1 { worse } else { better };
            format!("{} makes the game {how}", quoted(comparison, 1))
        }
        RankVerdict::Ranked { first, .. } => match first[..] {
            [only] => format!("{} is the {best}", quoted(comparison, only)),
            _ => format!("{} tie for {best}", some_quoted(comparison, first)),
        },
        RankVerdict::Tied { .. } => format!("No variant is shown to be {better} than another"),
    })
}

pub fn sentence(judged: &JudgedComparison) -> Option<String> {
    let comparison = &judged.comparison;
    let headline = headline(judged)?;
    let standing =
        |variant| format!("{} {}", quoted(comparison, variant), standing(comparison, variant));
    Some(match judged.ranking.as_ref()? {
        RankVerdict::Ranked { first, last } => {
            format!("{headline}. Under {}; under {}.", standing(first[0]), standing(*last))
        }
        RankVerdict::Tied { first, gap } => {
            let at_most = |reach| bound(comparison.criterion(), reach);
            let bound = match *gap {
                RankGap::Zero if comparison.terms() == Terms::Table => {
                    "they are exactly as hard".into()
                }
                RankGap::Zero => "they are exactly as fair".into(),
                RankGap::Negligible(reach) => {
                    format!("any difference is at most {}", at_most(reach))
                }
                RankGap::Inconclusive(reach) if reach.is_infinite() => {
                    "that is inconclusive".into()
                }
                RankGap::Inconclusive(reach) => format!(
                    "that is inconclusive, as a difference of up to {} is still possible",
                    at_most(reach)
                ),
            };
            format!("{headline}: {bound}. Under {}.", standing(*first))
        }
    })
}

/// The figures that a variant's rank rests on.
fn standing(comparison: &Comparison, variant: usize) -> String {
    let figures = &comparison.rows[variant].figures;
    let drawn =
        figures.full_draw_rate.filter(|rate| rate.value > 0.0 && figures.factions.is_empty());
    let drawn = drawn.filter(|_| comparison.tie(variant, PairedMetric::Draws).is_none());
    let drawn = drawn.map(|rate| format!("{} of games are drawn", rate.percent()));
    let gap = || {
        let criterion = comparison.criterion();
        criterion.level_in_words(comparison.level(variant, criterion))
    };
    let paid = |seat: &WinShare| seat.payoff.map_or("–".into(), |paid| paid.signed());
    let seats = match (comparison.terms(), &figures.seats[..]) {
        (Terms::Table, [_]) => format!("the player wins {}", words::percent(figures.win_rate)),
        (Terms::Table, _) => format!("the table wins {}", words::percent(figures.win_rate)),
        (Terms::Teams, _) => {
            let rates = figures.teams.iter().map(|team| Some((&team.name, team.win_rate?)));
            extremes(rates.flatten(), |rate| format!("wins {}", rate.percent())).unwrap_or_default()
        }
        (Terms::Payoffs, [first, _]) => format!("the first seat is paid {}", paid(first)),
        (Terms::Payoffs, _) => format!("no payoff is more than {} from even", gap()),
        (Terms::Shares, [first, _]) => {
            format!("the first seat has {}", words::percent(first.share))
        }
        (Terms::Shares, _) if figures.factions.is_empty() => {
            format!("no seat is more than {} from even", gap())
        }
        (Terms::Shares, _) => format!("no seat or faction is more than {} from even", gap()),
    };
    let factions =
        factions(figures).filter(|_| matches!(figures.terms, Terms::Shares | Terms::Payoffs));
    words::listed(&factions.into_iter().chain([seats]).chain(drawn).collect::<Vec<_>>())
}

fn factions(figures: &Figures) -> Option<String> {
    let merits = figures.factions.iter().map(|one| one.name.as_ref().zip(figures.terms.merit(one)));
    extremes(merits.flatten(), |merit| match figures.terms {
        Terms::Payoffs => format!("is paid {}", merit.signed()),
        _ => format!("wins {}", merit.percent()),
    })
}

/// The first of two, or the highest and the lowest of more.
fn extremes<'a>(
    figures: impl Iterator<Item = (&'a String, Estimate)>,
    does: impl Fn(Estimate) -> String,
) -> Option<String> {
    let mut figures: Vec<_> = figures.collect();
    let says = |&(name, figure): &(&String, Estimate)| format!("`{name}` {}", does(figure));
    if figures.len() <= 2 {
        return figures.first().map(says);
    }
    figures.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    Some(format!("{}, {}", says(figures.first()?), says(figures.last()?)))
}

/// `is fairer`, where a variant ranks above or below the first beyond noise.
pub fn against_first(comparison: &Comparison, variant: usize) -> Option<String> {
    let [better, _, worse] = adjectives(comparison);
    let fall = comparison.fall(0, variant)?;
    let how = (fall.high < 0.0).then_some(better).or((fall.low > 0.0).then_some(worse))?;
    Some(format!("is {how}"))
}

/// The words for a rise and for a fall in a metric that variants are ranked by.
pub fn changes(comparison: &Comparison, metric: PairedMetric) -> Option<[String; 2]> {
    let [better, _, worse] = adjectives(comparison).map(|how| format!("is {how}"));
    let is_a_win_rate = comparison.terms() == Terms::Table;
    (metric == comparison.criterion()).then_some(if is_a_win_rate {
        [better, worse]
    } else {
        [worse, better]
    })
}
