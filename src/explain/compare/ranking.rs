//! Which variant is fairest or, where the table plays against the game, easiest.

use super::sentences::bound;
use super::shift::Shift;
use super::title;
use crate::explain::words;
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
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
    let [better, best, _] = adjectives(comparison);
    Some(match judged.ranking.as_ref()? {
        RankVerdict::Ranked { first, .. } => {
            let titles = first.iter().map(|&variant| title(comparison, variant)).collect();
            let has_both =
                comparison.terms() != Terms::Table && !comparison.spec.factions.is_empty();
            let game = if has_both { "Counting the factions too, the game" } else { "The game" };
            format!("{game} is {best} with {}", words::any_of(titles, 5))
        }
        RankVerdict::Tied { .. } => format!("No variant is shown to be {better} than another"),
    })
}

/// With `has_figures`, it sets the best variant beside the worst.
pub fn sentence(judged: &JudgedComparison, has_figures: bool) -> Option<String> {
    let comparison = &judged.comparison;
    let (headline, criterion) = (headline(judged)?, comparison.criterion());
    let bound = match judged.ranking.as_ref()? {
        RankVerdict::Ranked { first, last } => {
            let shift = Shift::of(comparison, [0, first[0]], criterion)
                .or(Shift::of(comparison, [*last, first[0]], criterion))
                .filter(|_| has_figures);
            let figures =
                shift.map(|shift| format!(" {}.", words::capitalised(&shift.named(None))));
            return Some(format!("{headline}.{}", figures.unwrap_or_default()));
        }
        RankVerdict::Tied { gap: RankGap::Zero } if comparison.terms() == Terms::Table => {
            "they are exactly as hard".into()
        }
        RankVerdict::Tied { gap: RankGap::Zero } => "they are exactly as fair".into(),
        RankVerdict::Tied { gap: RankGap::Negligible(reach) } => {
            format!("any difference is at most {}", bound(criterion, *reach))
        }
        RankVerdict::Tied { gap: RankGap::Inconclusive(f64::INFINITY) } => {
            "that is inconclusive".into()
        }
        RankVerdict::Tied { gap: RankGap::Inconclusive(reach) } => format!(
            "that is inconclusive, as a difference of up to {} is still possible",
            bound(criterion, *reach)
        ),
    };
    Some(format!("{headline}: {bound}."))
}

/// The words for a rise and for a fall in a metric that variants are ranked by.
pub fn changes(comparison: &Comparison, metric: PairedMetric) -> Option<[String; 2]> {
    let [better, _, worse] = adjectives(comparison).map(|how| format!("the game is {how}"));
    let is_a_win_rate = comparison.terms() == Terms::Table;
    (metric == comparison.criterion()).then_some(if is_a_win_rate {
        [better, worse]
    } else {
        [worse, better]
    })
}
