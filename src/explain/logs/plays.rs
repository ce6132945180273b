//! What the plays show by themselves, in sentences.

use super::Words;
use crate::explain::findings::Check;
use crate::explain::{Findings, rounded, words};
use crate::logs::Figure;
use crate::measure::bounds::RangeVerdict;
use crate::study::logs::summary::{GroupDifference, Measured};
use crate::study::logs::{Logs, LogsResult};

fn of_plays(measured: &Measured) -> String {
    words::counted(measured.plays as u64, "play")
}

fn edge(words: &Words, measured: &Measured) -> String {
    let holder = words.holder(&measured.figure);
    let even = measured.even.map_or(String::new(), rounded::percent);
    let wins = format!(
        "wins {} of {}, where {even} is even",
        rounded::rate(measured.estimate),
        of_plays(measured)
    );
    match measured.edge() {
        Some(edge) if measured.has_an_edge() => {
            let verdict = if edge.value > 0.0 { "has an edge" } else { "is behind" };
            format!("{} {verdict} beyond chance: it {wins}.", words::capitalised(&holder))
        }
        _ => format!("No edge shows yet: the nearest is {holder}, which {wins}."),
    }
}

/// The length, and the scores.
fn usual_play(result: &LogsResult) -> Option<String> {
    let mean = |figure: Figure| {
        let measured = result.measured.iter().find(|measured| measured.figure == figure)?;
        Some(format!("about {}", rounded::amount(measured.value)))
    };
    let lengths = [(Figure::Minutes, "minute"), (Figure::Turns, "turn"), (Figure::Rounds, "round")];
    let length = lengths.into_iter().find_map(|(figure, noun)| {
        Some(format!("a play lasts {}", rounded::with_noun(&mean(figure)?, noun)))
    });
    let score = (mean(Figure::WinningScore).map(|score| format!("the winner scores {score}")))
        .or_else(|| Some(format!("the mean score is {}", mean(Figure::MeanScore)?)));
    let parts = Vec::from_iter(length.into_iter().chain(score));
    (!parts.is_empty()).then(|| format!("{}.", words::capitalised(&parts.join(", and "))))
}

fn difference(
    words: &Words,
    by: &str,
    result: &LogsResult,
    GroupDifference { figure, groups, .. }: &GroupDifference,
) -> String {
    let [earlier, later] = groups.map(|(group, _)| &result.groups[group].0);
    let [old, new] = Words::pair(figure, groups.map(|(_, value)| value));
    let title = words::capitalised(&words.title(figure));
    format!(
        "{title} differs by {by} beyond chance: it is {old} with “{earlier}”, and {new} with “{later}”."
    )
}

pub fn add(findings: &mut Findings, words: &Words, logs: &Logs, result: &LogsResult) {
    if let Some(by) = &logs.by {
        for one in &result.differences {
            findings.say(difference(words, &words::uncapitalised(by), result, one));
        }
        if result.differences.is_empty() {
            findings.say(format!("No figure is shown to differ by {}, though groups this small could hide a large difference.", words::uncapitalised(by)));
        }
        let without =
            logs.log.plays.len() - result.groups.iter().map(|(_, plays, _)| plays).sum::<usize>();
        findings.notes.extend((without > 0).then(|| {
            format!("The groups leave out {} with no {by}.", rounded::counted(without, "play"))
        }));
    }
    let mut sides = Vec::from_iter(
        result.measured.iter().enumerate().filter(|(_, measured)| measured.even.is_some()),
    );
    sides.sort_by(|a, b| b.1.evidence().total_cmp(&a.1.evidence()));
    let mut told = Vec::new();
    for (_, measured) in
        sides.iter().filter(|(place, measured)| measured.has_an_edge() || *place == sides[0].0)
    {
        let kind = std::mem::discriminant(&measured.figure);
        if !told.contains(&kind) {
            findings.say(edge(words, measured));
            told.push(kind);
        }
    }
    if let Some(table) = result.measured.iter().find(|measured| measured.figure == Figure::WinRate)
    {
        findings.say(format!(
            "The table wins {} of {}.",
            rounded::rate(table.estimate),
            of_plays(table)
        ));
    }
    usual_play(result).into_iter().for_each(|sentence| findings.say(sentence));

    let lead = sides.first();
    let mut is_confounded = false;
    for (place, regular) in &result.regulars {
        let measured = &result.measured[*place];
        let who = if logs.shows_names { &regular.name } else { "One person" };
        let warning = format!(
            "{who} had {} in {} of its {}, so their skill could explain how it does.",
            words.holder(&measured.figure),
            regular.plays,
            of_plays(measured)
        );
        let is_the_answer = measured.has_an_edge() || (logs.by.is_none() && logs.model.is_none());
        if is_the_answer && lead.is_some_and(|(lead, _)| lead == place) {
            findings.opening.caveats.insert(0, warning.clone());
            is_confounded = true;
        }
        findings.details.push(warning);
    }
    let to_settle = |measured: &Measured| {
        let (edge, plays) = measured.plays_to_settle(logs.sampling.confidence)?;
        Some(format!(
            "About {plays} more plays would probably show an edge of {} for {}, if it has one.",
            rounded::points(edge),
            words.holder(&measured.figure)
        ))
    };
    let open = sides.iter().find_map(|(_, measured)| to_settle(measured));
    findings.details.extend(open.clone());
    let advice = match lead.map(|(_, measured)| measured) {
        _ if is_confounded => {
            "Swap the seats and factions around before you change anything.".into()
        }
        Some(measured) if measured.has_an_edge() => {
            let is_ahead = measured.edge().is_some_and(|edge| edge.value > 0.0);
            format!(
                "{} {}, and log the next plays as a new version.",
                if is_ahead { "Take something from" } else { "Give something to" },
                words.holder(&measured.figure)
            )
        }
        Some(_) => open.unwrap_or(
            "No edge of over 10 points is possible, so nothing here calls for a change.".into(),
        ),
        None if logs.log.is_cooperative => "Add `--game` to set that beside the simulation.".into(),
        None => {
            "Note who had which seat or faction, and who won, to learn whether the game is fair."
                .into()
        }
    };
    findings.opening.advice.get_or_insert(advice);
    findings.checks.extend(sides.iter().map(|(_, measured)| {
        let outcome = match measured.plays_to_settle(logs.sampling.confidence) {
            _ if measured.has_an_edge() => RangeVerdict::Fail,
            Some(_) => RangeVerdict::Undecided,
            None => RangeVerdict::Pass,
        };
        Check::new(
            format!("{} is near even", words::capitalised(&words.holder(&measured.figure))),
            outcome,
        )
    }));
}
