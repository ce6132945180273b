//! A comparison, put into sentences.

use super::name;
use crate::explain::{summary, words};
use crate::input::numbers::grouped;
use crate::measure::paired::{Effect, PairedMetric};
use crate::stats::Estimate;
use crate::study::compare::verdict::{
    Contribution, FairnessGap, FairnessVerdict, FigureRange, JudgedComparison, UnfinishedGames,
};
use crate::study::compare::{Compare, Comparison};

/// A sentence names this many events or variants at most.
const MAX_NAMED: usize = 5;

pub fn quoted(comparison: &Comparison, variant: usize) -> String {
    format!("`{}`", name(comparison, variant))
}

fn some_quoted(comparison: &Comparison, variants: &[usize]) -> String {
    words::some_of(variants.iter().map(|&variant| quoted(comparison, variant)).collect(), MAX_NAMED)
}

/// Which variant is fairest, in a few words.
pub fn headline(judged: &JudgedComparison) -> Option<String> {
    Some(match judged.fairness.as_ref()? {
        FairnessVerdict::Ranked { fairest, .. } => match fairest[..] {
            [only] => format!("{} is the fairest", quoted(&judged.comparison, only)),
            _ => format!("{} tie for fairest", some_quoted(&judged.comparison, fairest)),
        },
        FairnessVerdict::Tied { .. } => "No variant is shown to be fairer than another".into(),
    })
}

pub fn fairness(judged: &JudgedComparison) -> Option<String> {
    let comparison = &judged.comparison;
    let headline = headline(judged)?;
    let standing = |variant: usize| {
        let figures = &comparison.rows[variant].figures;
        let drawn = figures
            .draw_rate
            .filter(|rate| rate.value > 0.0)
            .map_or(String::new(), |rate| format!(" and {} of games are drawn", rate.percent()));
        let share = match &figures.seats[..] {
            [first, _] => format!("the first seat has {}", words::percent(first.share)),
            _ => format!(
                "no seat is more than {} from even",
                PairedMetric::Unfairness
                    .level_in_words(comparison.level(variant, PairedMetric::Unfairness))
            ),
        };
        format!("{} {share}{drawn}", quoted(comparison, variant))
    };
    Some(match judged.fairness.as_ref()? {
        FairnessVerdict::Ranked { fairest, least_fair } => {
            format!("{headline}. Under {}; under {}.", standing(fairest[0]), standing(*least_fair))
        }
        FairnessVerdict::Tied { fairest, gap } => {
            let bound = match *gap {
                FairnessGap::Zero => "they are exactly as fair".into(),
                FairnessGap::Negligible(reach) => {
                    format!("any difference is at most {}", words::points_at_most(reach))
                }
                FairnessGap::Inconclusive(reach) => format!(
                    "that is inconclusive, as a difference of up to {} is still possible",
                    words::points_at_most(reach)
                ),
            };
            format!("{headline}: {bound}. Under {}.", standing(*fairest))
        }
    })
}

/// `up by 1.2 points (±0.3)`.
fn movement(metric: PairedMetric, difference: Estimate) -> String {
    let size = if difference.value < 0.0 { difference.negated() } else { difference };
    format!(
        "{} by {}",
        if difference.value < 0.0 { "down" } else { "up" },
        if metric.is_proportion() { size.points() } else { size.number() }
    )
}

/// What changed and what did not, from the first variant to this one.
pub fn effects(comparison: &Comparison, variant: usize) -> String {
    let spec = &comparison.spec;
    let name = quoted(comparison, variant);
    let first = quoted(comparison, 0);
    let Some(contrast) =
        comparison.rows[variant].against_first.as_ref().filter(|contrast| !contrast.is_identical)
    else {
        let games = words::counted(comparison.rows[variant].sample.tally.games(), "game");
        return format!(
            "{name} never came into play: in {games}, not one differed from its twin under {first}."
        );
    };
    let main = comparison
        .metrics()
        .into_iter()
        .filter(|metric| !matches!(metric, PairedMetric::Unfairness | PairedMetric::Event(_)));
    let mut moved = Vec::new();
    let mut still = Vec::new();
    let mut open = Vec::new();
    for metric in main {
        match (comparison.effect(variant, metric), comparison.difference(variant, metric)) {
            (Effect::Rises | Effect::Falls, Some(difference)) => {
                moved.push(format!("{} {}", metric.title(spec), movement(metric, difference)))
            }
            (Effect::Negligible, Some(difference)) => still.push(format!(
                "{} (within {})",
                metric.title(spec),
                bound(metric, difference.reach())
            )),
            _ => open.push(metric.title(spec)),
        }
    }
    let mut sentence = format!("{name}, against {first}, ");
    sentence += match comparison.effect(variant, PairedMetric::Unfairness) {
        Effect::Falls => "is fairer, and ",
        Effect::Rises => "is less fair, and ",
        _ => "",
    };
    sentence += &if moved.is_empty() {
        "moves no main figure beyond noise.".into()
    } else {
        format!("moves {}.", words::listed(&moved))
    };
    if let Some((games, rate)) = contrast.changed {
        sentence += &format!(
            " The result changes in {} of games ({} of them).",
            rate.percent(),
            grouped(games)
        );
    }
    let events = comparison.changed_events(variant).into_iter().filter_map(|event| {
        Some(format!(
            "{} {}",
            event.title(spec),
            if comparison.difference(variant, event)?.value > 0.0 { "up" } else { "down" }
        ))
    });
    for (lead, parts) in [
        ("Events:", events.collect::<Vec<_>>()),
        ("No difference in", still),
        ("Inconclusive:", open),
    ] {
        if !parts.is_empty() {
            sentence += &format!(" {lead} {}.", words::some_of(parts, MAX_NAMED));
        }
    }
    sentence
}

/// A bound on a difference, rounded up.
pub fn bound(metric: PairedMetric, reach: f64) -> String {
    match reach {
        0.0 => "0".into(),
        _ if metric.is_proportion() => words::points_at_most(reach),
        _ => words::at_most(reach).to_string(),
    }
}

pub fn range(comparison: &Comparison, metric: PairedMetric, range: &FigureRange) -> String {
    let title = metric.title(&comparison.spec);
    match *range {
        FigureRange::Between(ends) => {
            let [least, most] = ends.map(|(variant, value)| {
                format!("{} at {}", metric.level_in_words(Some(value)), quoted(comparison, variant))
            });
            format!("{}: from {least} to {most}.", words::capitalised(&title))
        }
        FigureRange::Negligible(reach) => format!(
            "No variant moves {title} from the first by more than {}.",
            bound(metric, reach)
        ),
        FigureRange::Inconclusive => format!("Whether any variant moves {title} is inconclusive."),
    }
}

/// Which of the changes that one variant combines does the most.
pub fn attribution(judged: &JudgedComparison) -> Option<String> {
    let comparison = &judged.comparison;
    let attribution = judged.attribution.as_ref()?;
    let verdict = attribution.leader.map_or("it is inconclusive which does more".into(), |part| {
        format!("{} does the most", quoted(comparison, part))
    });
    let alone = |(part, contribution): &(usize, Contribution)| {
        let name = quoted(comparison, *part);
        match *contribution {
            Contribution::EdgeShift(shift) => format!(
                "{name} moves the first seat's edge {}",
                movement(PairedMetric::FirstSeatEdge, shift)
            ),
            Contribution::ChangedResults(rate) => {
                format!("{name} changes {} of results", rate.percent())
            }
        }
    };
    let each: Vec<String> = attribution.parts.iter().map(alone).collect();
    Some(format!(
        "Of the changes in {}, {verdict}: alone, {}.",
        quoted(comparison, attribution.whole),
        words::listed(&each)
    ))
}

pub fn unfinished(comparison: &Comparison, unfinished: &UnfinishedGames) -> Vec<String> {
    let mut sentences = Vec::new();
    if !unfinished.never_finished.is_empty() {
        let names = some_quoted(comparison, &unfinished.never_finished);
        sentences
            .push(format!("Under {names} no game finished, so there is no share and no rank."));
    }
    if let Some(most) = &unfinished.most
        && let Some(range) = summary::had_they_ended(most.first_seat_share, most.rate)
    {
        let name = quoted(comparison, most.variant);
        let doubt = if most.could_overturn { " That could overturn the ranking." } else { "" };
        sentences.push(format!(
            "Shares and ranks leave out unfinished games. Under {name} those are {}, and the first seat's share could be {range} had they ended.{doubt}",
            most.rate.percent()
        ));
    }
    sentences
}

pub fn method(compare: &Compare, comparison: &Comparison) -> String {
    let units = "Shares and rates differ in points; a seat's edge is its share less the even share, and unfairness is the largest such gap.";
    if comparison.rows.iter().all(|row| row.sample.exact) {
        return format!(
            "Nobody uses chance, so each variant has one distinct game for each seating, which says nothing of fairness between other players. {units}"
        );
    }
    let games = words::counted(comparison.rows[0].sample.tally.games(), "game");
    format!(
        "From {games} of each variant, all on the same dice, with seed {}. With 95% confidence, all the intervals hold at once. {units}",
        compare.sampling.seed.0
    )
}
