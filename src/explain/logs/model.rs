//! The plays beside the simulation, and the values that fit them, in sentences.

use super::Words;
use crate::catalogue::{Change, Player, PlayerKind};
use crate::explain::findings::Check;
use crate::explain::{Findings, rounded, words};
use crate::game::Value;
use crate::logs::Figure;
use crate::measure::bounds::RangeVerdict;
use crate::study::logs::fit::{Fitted, Unknown};
use crate::study::logs::model::Beside;
use crate::study::logs::{Model, Modelled};

pub fn level(player: &Player) -> String {
    match player.kind {
        PlayerKind::Random => "random play".into(),
        PlayerKind::Optimal => "best play".into(),
        PlayerKind::Learned(_) => "learned play".into(),
        _ => player.title(),
    }
}

fn gap(words: &Words, beside: &Beside) -> String {
    let [table, model] = Words::pair(&beside.figure, [beside.table, beside.model]);
    format!("{} is {table} at your table and {model} in the model", words.title(&beside.figure))
}

fn agreement(findings: &mut Findings, words: &Words, modelled: &Modelled) {
    let (player, closest) = &modelled.levels[0];
    let mut misses = Vec::from_iter(closest.figures.iter().filter(|beside| beside.disagrees));
    misses.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
    let has_levels = modelled.levels.len() > 1;
    let like = format!("Your table plays most like {}", level(player));
    let outcome = match (&modelled.disagreements()[..], misses.first()) {
        _ if closest.figures.is_empty() => {
            findings.say("Undecided: the plays and the model have no figure in common.".into());
            findings.opening.advise("Note the seats, winners, scores or turns of your plays.");
            RangeVerdict::Undecided
        }
        ([worst, others @ ..], _) => {
            let levels = if has_levels { " at every level of play" } else { "" };
            findings
                .say(format!("No, they disagree beyond chance{levels}: {}.", gap(words, worst)));
            // One seat's or faction's lead is the others' lag.
            let is_implied = |other: &&&Beside| {
                other.figure.is_a_part()
                    && std::mem::discriminant(&other.figure)
                        == std::mem::discriminant(&worst.figure)
            };
            for other in others.iter().filter(|other| !is_implied(other)) {
                findings.say(format!("Likewise, {}.", gap(words, other)));
            }
            findings
                .details
                .extend(has_levels.then(|| format!("{like}, whose figures those are.")));
            findings.opening.advise("Read a `replay` against your rulebook, as a rule may be typed in wrongly, or played otherwise at the table.");
            RangeVerdict::Fail
        }
        ([], Some(miss)) => {
            findings.say(format!("Partly: each figure lies within what the levels of play give, but no one level gives them all. {like}, where {}.", gap(words, miss)));
            findings
                .opening
                .advise("Write a strategy that plays as your table does, or try `--fit` on one.");
            RangeVerdict::Undecided
        }
        ([], None) => {
            findings.say(format!(
                "Yes, as far as {} can tell: no figure differs beyond chance.",
                words::counted(modelled.plays as u64, "play")
            ));
            let others = Vec::from_iter(
                modelled.levels[1..]
                    .iter()
                    .filter(|(_, other)| other.holds())
                    .map(|(player, _)| level(player)),
            );
            match (has_levels, others.is_empty()) {
                (false, _) => {}
                (true, true) => findings.say(format!("{like}.")),
                (true, false) => findings
                    .say(format!("{like}, though it could also be {}.", words::any_of(others, 4))),
            }
            let players = if has_levels {
                format!(
                    ", with `-p {}` for a table like yours",
                    crate::input::names::for_shell(&player.name)
                )
            } else {
                String::new()
            };
            findings.opening.advise(format!("Go on using the model{players}."));
            RangeVerdict::Pass
        }
    };
    findings.checks.push(Check::new("The model agrees with the table", outcome));
}

fn title(words: &Words, unknown: &Unknown) -> String {
    match unknown.is_a_rule {
        true => words.spec.option_title(&unknown.option.name),
        false => unknown
            .option
            .title
            .clone()
            .unwrap_or_else(|| format!("the players' `{}`", unknown.option.name)),
    }
}

fn rough(value: &Value) -> String {
    if let Value::Decimal(number) = value { rounded::amount(*number) } else { value.to_string() }
}

fn range(words: &Words, unknown: &Unknown, Fitted { best, values, is_open }: &Fitted) -> String {
    let title = title(words, unknown);
    let titled =
        |value: &Value| match unknown.is_a_rule || words.spec.traits.contains(&unknown.option) {
            true => words
                .spec
                .change_title(&Change { key: unknown.option.name.clone(), value: value.clone() }),
            false => format!("{title} set to “{value}”"),
        };
    match (&values[..], is_open, unknown.is_a_number()) {
        ([least, most], [true, true], true) => format!(
            "The plays cannot tell {title}: anything from {} to {} agrees with them.",
            rough(least),
            rough(most)
        ),
        (_, [true, true], _) => {
            format!("The plays cannot tell {title}: every value agrees with them.")
        }
        ([least, most], _, true) => {
            let range = match is_open {
                _ if least == most => {
                    return format!(
                        "The plays put {title} at {}, and at no other value.",
                        rough(best)
                    );
                }
                [true, _] => format!("anything up to {}", rough(most)),
                [_, true] => format!("anything from {} up", rough(least)),
                _ => format!("anything from {} to {}", rough(least), rough(most)),
            };
            format!("The plays put {title} at about {}, and {range} agrees with them.", rough(best))
        }
        _ => format!(
            "The plays agree only with {}.",
            words::any_of(values.iter().map(titled).collect(), 5)
        ),
    }
}

fn fit(findings: &mut Findings, words: &Words, model: &Model, modelled: &Modelled) {
    let (player, closest) = &modelled.levels[0];
    let all = || model.unknowns.iter().zip(&modelled.fitted);
    let outcome = if closest.holds() { RangeVerdict::Pass } else { RangeVerdict::Fail };
    findings.checks.push(Check::new("Some value makes the model agree with the table", outcome));
    findings.notes.push(format!(
        "The fit tried {} combinations. It takes your table to play as {} does, and a range is only as true as that.",
        modelled.tried,
        player.title()
    ));
    if !closest.holds() {
        let titles = words::listed(&Vec::from_iter(
            model.unknowns.iter().map(|unknown| title(words, unknown)),
        ));
        findings.say(format!("No value of {titles} that was tried agrees with the plays."));
        let worst = modelled
            .disagreements()
            .first()
            .map(|worst| format!("At the nearest, {}.", gap(words, worst)));
        worst.into_iter().for_each(|sentence| findings.say(sentence));
        return findings.opening.advise("Give a wider range, fit something else or try another `-p`; or read a `replay` against your rulebook.");
    }
    all().for_each(|(unknown, fitted)| findings.say(range(words, unknown, fitted)));
    let rules = all()
        .filter(|(unknown, _)| unknown.is_a_rule)
        .map(|(unknown, fitted)| format!("--set {}={}", unknown.option.name, fitted.best));
    let players = all()
        .any(|(unknown, _)| !unknown.is_a_rule)
        .then(|| format!("-p {}", crate::input::names::for_shell(&player.name)));
    let flags = Vec::from_iter(rules.chain(players)).join(" ");
    let has_today = |(unknown, fitted): (&Unknown, &Fitted)| match &fitted.values[..] {
        [least, most] if unknown.is_a_number() => {
            (least.number()..=most.number()).contains(&unknown.today.number())
        }
        values => values.contains(&unknown.today),
    };
    findings.opening.advise(match all().all(|(_, fitted)| fitted.is_open == [true; 2]) {
        true => "Log more plays, or tally something that it changes.".into(),
        false if all().all(has_today) => format!("Today's values are within that, so keep them, or ask your questions again with `{flags}`."),
        false => format!("Ask your questions again with `{flags}`."),
    });
}

fn minutes(words: &Words, modelled: &Modelled) -> Option<String> {
    let each = modelled.minutes.iter().filter_map(|(change, minutes)| {
        Some(format!(
            "{} with {}",
            rounded::amount(minutes.as_ref()?.value),
            words.spec.change_title(change)
        ))
    });
    let each = Vec::from_iter(each);
    (!each.is_empty())
        .then(|| format!("In minutes, a play would last about {}.", words::some_of(each, 4)))
}

pub fn add(findings: &mut Findings, words: &Words, model: &Model, modelled: &Modelled) {
    if model.unknowns.is_empty() {
        agreement(findings, words, modelled)
    } else {
        fit(findings, words, model, modelled)
    }
    if let Some(minutes) = minutes(words, modelled) {
        findings.opening.consequence = Some(minutes.clone());
        findings.details.push(minutes);
        findings.notes.push(
            "Minutes are taken to grow in step with the model's turns, with none for setting up."
                .into(),
        );
    }
    if !modelled.unseated.is_empty() {
        let places = words::some_of(modelled.unseated.clone(), 10);
        findings.details.push(format!(
            "The model cannot seat the players of {places}, so it is not set beside those."
        ));
    }
    if !modelled.unknown_names.is_empty() {
        let names = modelled.unknown_names.iter().map(|name| words.spelled(name)).collect();
        let warning = format!(
            "The game has no faction or team called {}, so the model deals its own.",
            words::any_of(names, 6)
        );
        findings.opening.caveats.push(warning.clone());
        findings.details.push(warning);
    }
    let has = |figure: Figure| words.log.plays.iter().any(|play| figure.of(play).is_some());
    if has(Figure::Rounds) && !has(Figure::Turns) {
        findings.notes.push("Rounds are not set beside the model's turns. If a turn of the game is a round, add `--column turns=rounds`.".into());
    }
    findings.notes.push("Each play's table is simulated, with its players and factions. A true model is rejected for at most one log in 20.".into());
}
