//! A comparison, put into sentences.

use super::shift::{Shift, main_figures};
use super::{title, title_beside};
use crate::explain::{rounded, summary, ties, words};
use crate::measure::paired::{Effect, PairedMetric};
use crate::measure::terms::Terms;
use crate::study::compare::verdict::{
    Contribution, FigureRange, JudgedComparison, UnfinishedGames,
};
use crate::study::compare::{Compare, Comparison};

/// A sentence names this many events or variants at most.
const MAX_NAMED: usize = 5;

fn some_titled(comparison: &Comparison, variants: &[usize]) -> String {
    words::any_of(variants.iter().map(|&variant| title(comparison, variant)).collect(), MAX_NAMED)
}

/// What changed and what did not, from the first variant to each of the others. What holds for all of them is said once.
pub fn effects(comparison: &Comparison) -> Vec<String> {
    let each =
        Vec::from_iter((1..comparison.rows.len()).map(|variant| effects_of(comparison, variant)));
    let is_common = |sentence: &String| {
        each.len() > 1 && each.iter().all(|sentences| sentences[1..].contains(sentence))
    };
    let own = each.iter().map(|sentences| {
        Vec::from_iter(sentences.iter().filter(|one| !is_common(one)).cloned()).join(" ")
    });
    let common = each.first().into_iter().flatten().filter(|one| is_common(one));
    let common = Vec::from_iter(common.cloned()).join(" ");
    let common =
        (!common.is_empty()).then(|| format!("The rest holds for each of these. {common}"));
    own.chain(common).collect()
}

/// Two titles, with an option that they share named once: `the goal at 80 in place of 100`, or `tower power off`.
fn in_place_of(new: &str, old: &str) -> String {
    fn switch(title: &str) -> &str {
        title.strip_suffix(" off").or(title.strip_suffix(" on")).unwrap_or(title)
    }
    if switch(new) == switch(old) {
        return new.into();
    }
    let value = [" at ", " set to "].into_iter().find_map(|link| {
        let ((option, _), (same, value)) = (new.rsplit_once(link)?, old.rsplit_once(link)?);
        (option == same).then_some(value)
    });
    format!("{new} in place of {}", value.unwrap_or(old))
}

/// The sentences on one variant. The first names it.
fn effects_of(comparison: &Comparison, variant: usize) -> Vec<String> {
    let spec = &comparison.spec;
    let name = title_beside(comparison, variant, 0);
    let first = title_beside(comparison, 0, variant);
    let Some(contrast) =
        comparison.rows[variant].against_first.as_ref().filter(|contrast| !contrast.is_identical)
    else {
        let games = words::counted(comparison.rows[variant].sample.tally.games(), "game");
        return vec![format!(
            "The change to {name} never came into play: in {games}, not one differed from its twin with {first}."
        )];
    };
    let moved = Vec::from_iter(Shift::all(comparison, [0, variant]).iter().map(Shift::clause));
    let mut sentence = format!("With {}, ", in_place_of(&name, &first));
    sentence += &if moved.is_empty() {
        let is_tied =
            comparison.metrics().iter().any(|&one| comparison.hangs_on_a_tie(variant, one));
        format!("no main figure moves beyond noise{}.", if is_tied { " and ties" } else { "" })
    } else {
        format!("{}.", moved.join("; "))
    };
    let mut sentences = vec![sentence];
    if let Some((_, rate)) = contrast.changed {
        sentences.push(format!("The result changes in {} of games.", rounded::rate(Some(rate))));
    }
    let events = |effect| {
        let moved = comparison
            .changed_events(variant)
            .into_iter()
            .filter(|&event| comparison.effect(variant, event) == effect);
        moved
            .filter_map(|metric| {
                if let PairedMetric::Event(event) = metric {
                    Some(spec.event_title(event))
                } else {
                    None
                }
            })
            .collect()
    };
    let with = |effect| {
        let figures = main_figures(comparison).into_iter();
        figures
            .filter(|&metric| comparison.effect(variant, metric) == effect)
            .map(|metric| metric.title(spec))
            .collect()
    };
    for (lead, parts) in [
        ("Counts that rise:", events(Effect::Rises)),
        ("Counts that fall:", events(Effect::Falls)),
        ("No difference that matters in", with(Effect::Negligible)),
        ("Inconclusive:", with(Effect::Inconclusive)),
    ] {
        if !Vec::is_empty(&parts) {
            sentences.push(format!("{lead} {}.", words::some_of(parts, MAX_NAMED)));
        }
    }
    sentences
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
        ties::either_way(&comparison.spec, tied, &format!(" with {}", title(comparison, row)))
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
    let figure = metric.title(&comparison.spec);
    match *range {
        FigureRange::Between(ends) => {
            let [least, most] = ends.map(|(variant, value)| {
                format!("{} with {}", metric.rounded(value), title(comparison, variant))
            });
            format!("{}: from {least} to {most}.", words::capitalised(&figure))
        }
        FigureRange::Negligible(reach) => format!(
            "No variant moves {figure} from the first by more than {}.",
            bound(metric, reach)
        ),
        FigureRange::Inconclusive => format!("Whether any variant moves {figure} is inconclusive."),
    }
}

/// Which of the changes that one variant combines does the most.
pub fn attribution(judged: &JudgedComparison) -> Option<String> {
    let comparison = &judged.comparison;
    let attribution = judged.attribution.as_ref()?;
    let verdict = attribution.leader.map_or("it is inconclusive which does more".into(), |part| {
        format!("{} does the most", title(comparison, part))
    });
    let alone = |(part, contribution): &(usize, Contribution)| {
        let name = title(comparison, *part);
        match *contribution {
            Contribution::EdgeShift(shift) => {
                format!("{name} moves the first seat's edge by {}", rounded::points(shift.value))
            }
            Contribution::ChangedResults(rate) => {
                format!("{name} changes {} of results", rounded::rate(Some(rate)))
            }
        }
    };
    let each: Vec<String> = attribution.parts.iter().map(alone).collect();
    Some(format!(
        "Of the changes in {}, {verdict}: by itself, {}.",
        title(comparison, attribution.whole),
        words::listed(&each)
    ))
}

pub fn unfinished(comparison: &Comparison, unfinished: &UnfinishedGames) -> Vec<String> {
    let mut sentences = Vec::new();
    if !unfinished.never_finished.is_empty() {
        let names = some_titled(comparison, &unfinished.never_finished);
        sentences.push(format!("With {names} no game finished, so there is no share and no rank."));
    }
    if let Some(most) = &unfinished.most
        && let Some(range) = summary::had_they_ended(most.first_seat_share, most.rate)
    {
        let name = title(comparison, most.variant);
        let doubt = if most.could_overturn { " That could overturn the ranking." } else { "" };
        let (figures, ending) = match comparison.terms() {
            Terms::Shares => {
                ("Shares", format!("the first seat's share could be {range} had they ended"))
            }
            Terms::Payoffs => ("Payoffs", "they could have ended any way".into()),
            Terms::Table | Terms::Teams => ("Win rates", "they could have ended any way".into()),
        };
        sentences.push(format!(
            "{figures} and ranks leave out unfinished games. With {name} those are {}, and {ending}.{doubt}",
            rounded::rate(Some(most.rate))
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
