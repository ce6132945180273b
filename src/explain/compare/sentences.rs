//! A comparison, put into sentences.

use super::{name, ranking};
use crate::explain::{summary, ties, words};
use crate::input::numbers::grouped;
use crate::measure::paired::{Effect, PairedMetric};
use crate::measure::terms::Terms;
use crate::stats::Estimate;
use crate::study::compare::verdict::{
    Contribution, FigureRange, JudgedComparison, UnfinishedGames,
};
use crate::study::compare::{Compare, Comparison};

/// A sentence names this many events or variants at most.
const MAX_NAMED: usize = 5;

pub fn quoted(comparison: &Comparison, variant: usize) -> String {
    format!("`{}`", name(comparison, variant))
}

pub fn some_quoted(comparison: &Comparison, variants: &[usize]) -> String {
    words::some_of(variants.iter().map(|&variant| quoted(comparison, variant)).collect(), MAX_NAMED)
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
    let main = comparison.metrics().into_iter().filter(|metric| {
        !metric.is_a_gap() && !matches!(metric, PairedMetric::Event(_) | PairedMetric::Score(_))
    });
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
    sentence.extend(ranking::against_first(comparison, variant).map(|is| format!("{is}, and ")));
    sentence += &if moved.is_empty() {
        let is_tied =
            comparison.metrics().iter().any(|&one| comparison.hangs_on_a_tie(variant, one));
        format!("moves no main figure beyond noise{}.", if is_tied { " and ties" } else { "" })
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
            event.label(spec),
            if comparison.difference(variant, event)?.value > 0.0 { "up" } else { "down" }
        ))
    });
    let scores = comparison.metrics().into_iter().filter_map(|metric| {
        let moves = matches!(metric, PairedMetric::Score(_))
            && comparison.effect(variant, metric).is_change();
        let difference = comparison.difference(variant, metric).filter(|_| moves)?;
        Some(format!("{} {}", metric.title(spec), movement(metric, difference)))
    });
    for (lead, parts) in [
        ("Scores:", scores.collect()),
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

/// The figures whose differences may be down to the order in which moves are listed.
pub fn tied_figures(comparison: &Comparison) -> Option<String> {
    let rows = 0..comparison.rows.len();
    let mut metrics = comparison.metrics();
    metrics.retain(|&metric| rows.clone().any(|row| comparison.hangs_on_a_tie(row, metric)));
    let first = *metrics.first()?;
    let (row, tied) = rows.into_iter().find_map(|row| Some((row, comparison.tie(row, first)?)))?;
    Some(format!(
        "{}, so a difference there need not come from the rule. {}",
        words::capitalised(&ties::hang(&comparison.spec, &metrics)),
        ties::either_way(&comparison.spec, tied, &format!(" under {}", quoted(comparison, row)))
    ))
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
        let (figures, ending) = match comparison.terms() {
            Terms::Shares => {
                ("Shares", format!("the first seat's share could be {range} had they ended"))
            }
            Terms::Payoffs => ("Payoffs", "they could have ended any way".into()),
            Terms::Table | Terms::Teams => ("Win rates", "they could have ended any way".into()),
        };
        sentences.push(format!(
            "{figures} and ranks leave out unfinished games. Under {name} those are {}, and {ending}.{doubt}",
            most.rate.percent()
        ));
    }
    sentences
}

pub fn method(compare: &Compare, comparison: &Comparison) -> String {
    let units = match comparison.terms() {
        Terms::Shares if comparison.spec.factions.is_empty() => {
            "Shares and rates differ in points; a seat's edge is its share less the even share, and unfairness is the largest such gap."
        }
        Terms::Shares => {
            "Shares and rates differ in points; an edge is a share less the even share, and unfairness is the largest such gap of a seat or a faction."
        }
        Terms::Teams => {
            "Rates differ in points; unfairness is the largest gap between a team's win rate and the mean of the teams."
        }
        Terms::Payoffs => {
            "The payoff gap is the largest distance of a seat's or a faction's mean payoff from the mean of them all."
        }
        Terms::Table => "Rates differ in points.",
    };
    if comparison.rows.iter().all(|row| row.sample.exact) {
        return format!(
            "Nobody uses chance, so each variant has one distinct game for each seating, which says nothing of fairness between other players. {units}"
        );
    }
    let games = words::counted(comparison.rows[0].sample.tally.games(), "game");
    let has_scores = comparison.rows.iter().any(|row| row.figures.scores.is_some());
    let apart = if has_scores { ", those of the scores taken by themselves" } else { "" };
    format!(
        "From {games} of each variant, all on the same dice, with seed {}. With 95% confidence, all the intervals hold at once{apart}. {units}",
        compare.sampling.seed.0
    )
}
