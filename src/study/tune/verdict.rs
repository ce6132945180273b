//! Tuned rules, put into sentences, a table, a chart and a block to paste.

use serde_json::{Value, json};

use super::goal::SKILL;
use super::search::Found;
use super::space::Space;
use super::tuner::{Candidate, Tuner};
use crate::catalogue::Change;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::exact;
use crate::explain::findings::Table;
use crate::explain::{Findings, summary, words};
use crate::input::names;
use crate::input::numbers::grouped;
use crate::measure::bounds::Outcome;
use crate::measure::data::{self, Place};
use crate::stats::Estimate;
use crate::study::worth::Level;

/// A side effect is warned of from this many points of a rate, or this part of a length or of skill.
const MANY_POINTS: f64 = 0.05;
const LARGE_PART: f64 = 0.25;

/// How much of the space the search covered.
pub fn coverage(space: &Space, found: &Found) -> String {
    let size = if space.size() == u64::MAX { "countless".into() } else { grouped(space.size()) };
    let rest = match found.is_exhaustive {
        true if (found.tried as u64) < space.size() => " The rest are larger changes.",
        true => "",
        false => " It may have missed better ones: `--candidates` lets it try more.",
    };
    format!(
        "The search tried {} of {size} candidates, and dropped {} of them at the first look.{rest}",
        found.tried, found.dropped_early
    )
}

fn named(candidate: &Candidate) -> String {
    if candidate.changes.is_empty() {
        "today's rules".into()
    } else {
        Change::listed(&candidate.changes)
    }
}

/// `found` is `None` if today's rules needed no search. `finalists` has the best first.
pub fn of_rules(
    tuner: &Tuner,
    today: &Candidate,
    finalists: &[Candidate],
    found: Option<&Found>,
) -> Findings {
    let (tune, best) = (tuner.tune, finalists.first().unwrap_or(today));
    let candidate = |candidate: &Candidate| {
        json!({
            "changes": Change::json(&candidate.changes), "distance": libm::round(candidate.distance * 1e6) / 1e6, "outcome": candidate.outcome,
            "targets": candidate.estimates, "skill": candidate.skill, "result": candidate.figures,
        })
    };
    let json = json!({
        "game": tune.game, "rules": tune.rules, "seed": tune.sampling.seed, "level": tuner.level,
        "targets": tune.goals.iter().map(|goal| json!({ "metric": goal.metric, "min": goal.range.min, "max": goal.range.max })).collect::<Value>(),
        "met": best.outcome == Outcome::Pass, "tried": found.map_or(0, |found| found.tried), "exhaustive": found.is_none_or(|found| found.is_exhaustive),
        "today": candidate(today), "candidates": finalists.iter().map(candidate).collect::<Value>(),
    });
    let mut findings = Findings::new(
        "tune",
        format!("Which rules for {} meet the targets?", words::capitalised(&tune.game)),
        &json,
    );
    findings.partial = tuner.is_interrupted();
    findings.answer.extend(
        findings.partial.then(|| {
            "Partial result: interrupted before the best candidates were confirmed.".into()
        }),
    );
    findings.answer.push(opening(tuner, best, found.filter(|_| !findings.partial)));
    findings.answer.push(figures(tuner, today, best));
    findings.headline = Some(findings.answer.join(" "));
    findings.answer.extend((!best.changes.is_empty()).then(|| side_effects(today, best)));
    if tuner.level == Level::Simple && best.figures.exact {
        findings.answer.push("No chance comes into play between these players, so this is one distinct game. It says how they fare, not whether the game is fair.".into());
    }
    findings.answer.extend((!best.assumed.is_empty()).then(|| {
        format!("Best play assumes {}, which may matter.", exact::bounds_listed(&best.assumed))
    }));

    let rows: Vec<(String, &Candidate)> = [("today".to_string(), today)]
        .into_iter()
        .chain((1..).map(|rank: u32| rank.to_string()).zip(finalists))
        .collect();
    findings.data.usual = Place::default().with("candidate", &rows[usize::from(rows.len() > 1)].0);
    for (name, candidate) in &rows {
        let at = Place::default().with("candidate", name);
        findings.data.add_table(&at, &candidate.figures);
        findings.data.add(&at, SKILL, candidate.skill);
        let of_items = tune
            .goals
            .iter()
            .zip(&candidate.estimates)
            .filter(|(goal, _)| goal.item(&tuner.entry.spec).is_some());
        of_items.for_each(|(goal, &estimate)| findings.data.add(&at, &goal.metric, estimate));
    }
    findings.tables.push(table(tuner, &rows));
    findings.charts = charts(tuner, &rows);

    findings.notes.extend(found.map(|found| coverage(&tune.space, found)));
    findings.notes.push(match (tuner.level, tuner.players.len()) {
        (Level::Best, _) => "Best play is solved anew for each candidate.".into(),
        _ if tuner.entry.spec.has_no_decisions => words::no_decisions(tuner.entry),
        (_, 1) => format!("`{}` plays every candidate, with no other strategy or parameters to turn to. Give more with `-p`.", tuner.players[0].name),
        (_, players) => format!("Each candidate is played by whichever of {players} players suits it, found by simulation."),
    });
    findings.notes.extend(tuner.notes.clone());
    findings.notes.push(format!(
        "Skill is the part of `random`'s losses that the player turns into wins: a coin toss has 0%. Sampled figures are from fresh games with seed {}, and brackets give ranges that all hold the true figures, with 95% confidence.",
        tune.sampling.seed.0
    ));
    words::rest_on(&mut findings, tuner.entry, &tune.rules);
    let changed = tuner.rules(&best.changes).changes_from(&tuner.entry.spec.defaults());
    let undone = best
        .changes
        .iter()
        .filter(|change| changed.iter().all(|(key, _)| key != change.key))
        .map(|change| (change.key.as_str(), &change.value));
    let lines = changed
        .iter()
        .chain(undone)
        .map(|(key, value)| format!("{} = {}\n", names::for_toml(key), value.for_toml()));
    let warning = if best.outcome == Outcome::Pass {
        ""
    } else {
        "# The nearest found. It is not shown to meet every target.\n"
    };
    findings.to_paste = (!best.changes.is_empty())
        .then(|| format!("{warning}[rules]\n{}", lines.collect::<String>()));
    findings
}

fn opening(tuner: &Tuner, best: &Candidate, found: Option<&Found>) -> String {
    let under = if tuner.entry.spec.has_no_decisions {
        String::new()
    } else {
        format!(" under {}", tuner.level.name())
    };
    let (name, is_exhaustive) = (named(best), found.is_some_and(|found| found.is_exhaustive));
    match best.outcome {
        Outcome::Pass if best.changes.is_empty() => {
            format!("Today's rules already meet every target{under}.")
        }
        Outcome::Pass => {
            format!("Set {name}. That is the smallest change found that meets every target{under}.")
        }
        Outcome::Undecided => format!(
            "Undecided: nothing is shown to meet every target{under}, but {name} may. More `--games` would tell."
        ),
        Outcome::Fail if is_exhaustive => {
            format!("Nothing in these ranges meets every target{under}. The nearest is {name}.")
        }
        Outcome::Fail => {
            format!("Nothing that was tried meets every target{under}. The nearest is {name}.")
        }
    }
}

fn figures(tuner: &Tuner, today: &Candidate, best: &Candidate) -> String {
    let goal = |(place, goal): (usize, &super::Goal)| {
        let [before, after] =
            [today, best].map(|candidate| data::in_words(&goal.metric, candidate.estimates[place]));
        let moves = if best.changes.is_empty() {
            format!("is {after}")
        } else {
            format!("goes from {before} to {after}")
        };
        match goal.range.outcome(best.estimates[place]) {
            Outcome::Pass => format!("`{}` {moves}", goal.metric),
            _ => format!(
                "`{}` {moves} but must be {}",
                goal.metric,
                goal.range.in_words(&goal.metric)
            ),
        }
    };
    format!(
        "{}.",
        words::listed(&tuner.tune.goals.iter().enumerate().map(goal).collect::<Vec<_>>())
    )
}

/// What a candidate is watched for beside its targets.
fn watched(candidate: &Candidate) -> [(&'static str, &'static str, Option<Estimate>); 4] {
    let figures = &candidate.figures;
    [
        ("turns.mean", "mean turns", figures.turns.mean),
        ("draw_rate", "draws", figures.draw_rate),
        ("unfinished_rate", "unfinished games", figures.unfinished_rate),
        (SKILL, "the reward for skill", candidate.skill),
    ]
}

fn side_effects(today: &Candidate, best: &Candidate) -> String {
    let mut large = Vec::new();
    for ((metric, title, before), (.., after)) in watched(today).into_iter().zip(watched(best)) {
        let is_large = |(before, after): (Estimate, Estimate)| match metric {
            "turns.mean" => (after.value - before.value).abs() > LARGE_PART * before.value,
            SKILL => after.value < (1.0 - LARGE_PART) * before.value && after.high < before.low,
            _ => after.value > before.value + MANY_POINTS,
        };
        if before.zip(after).map_or(before.is_some(), is_large) {
            large.push(format!(
                "{title} from {} to {}",
                data::in_words(metric, before),
                data::in_words(metric, after)
            ));
        }
    }
    match large.is_empty() {
        true => "It has no large side effect on length, draws or the reward for skill.".into(),
        false => format!("Beware the side effects: it takes {}.", words::listed(&large)),
    }
}

/// A column for each candidate.
fn table(tuner: &Tuner, candidates: &[(String, &Candidate)]) -> Table {
    let row = |name: String, cell: &dyn Fn(&Candidate) -> String| {
        [name].into_iter().chain(candidates.iter().map(|(_, candidate)| cell(candidate))).collect()
    };
    let (mut rows, goals): (Vec<Vec<String>>, _) = (Vec::new(), &tuner.tune.goals);
    rows.extend(tuner.tune.space.axes.iter().map(|axis| {
        row(axis.key.clone(), &|candidate| candidate.variant.rules.get(&axis.key).to_string())
    }));
    rows.push(row("targets".into(), &|candidate| {
        ["met", "undecided", "missed"][candidate.outcome as usize].into()
    }));
    for (place, goal) in goals.iter().enumerate() {
        rows.push(row(
            format!("{}, {}", goal.metric, goal.range.in_words(&goal.metric)),
            &|candidate| data::in_words(&goal.metric, candidate.estimates[place]),
        ));
    }
    for (place, (metric, title, _)) in watched(candidates[0].1)
        .into_iter()
        .enumerate()
        .filter(|(_, (metric, ..))| goals.iter().all(|goal| goal.metric != *metric))
    {
        rows.push(row(title.trim_start_matches("the ").into(), &|candidate| {
            data::in_words(metric, watched(candidate)[place].2)
        }));
    }
    if tuner.players.len() > 1 && !tuner.entry.spec.has_no_decisions {
        rows.push(row("player".into(), &|candidate| candidate.variant.players[0].name.clone()));
    }
    Table::new(
        &["candidate".into()]
            .into_iter()
            .chain(candidates.iter().map(|(name, _)| format!(">{name}")))
            .collect::<Vec<String>>(),
        rows,
    )
}

fn charts(tuner: &Tuner, candidates: &[(String, &Candidate)]) -> Vec<Chart> {
    let chart = |(place, goal): (usize, &super::Goal)| {
        let (scale, unit) =
            if data::is_proportion(&goal.metric) { (100.0, " (%)") } else { (1.0, "") };
        let row = |(_, candidate): &(String, &Candidate)| {
            Some((named(candidate), candidate.estimates[place]?.scaled(scale)))
        };
        let met = candidates
            .iter()
            .filter(|(_, candidate)| {
                goal.range.outcome(candidate.estimates[place]) == Outcome::Pass
            })
            .count();
        let markers = [("at least", goal.range.min), ("at most", goal.range.max)]
            .into_iter()
            .filter_map(|(name, end)| Some(Mark { name: name.into(), at: scale * end? }));
        Chart {
            name: format!("target-{}", place + 1),
            title: format!(
                "`{}` is {} under {met} of these {} sets of rules",
                goal.metric,
                goal.range.in_words(&goal.metric),
                candidates.len()
            ),
            caption: format!(
                "{} {}. Sampled figures have 95% intervals.",
                words::capitalised(&tuner.tune.game),
                match tuner.level {
                    Level::Best => summary::level(&candidates[0].1.variant),
                    Level::Simple => "under simple play".into(),
                }
            ),
            x_label: format!("{}{unit}", goal.metric),
            y_label: "Rules".into(),
            plot: Plot::Intervals {
                rows: candidates.iter().filter_map(row).collect(),
                markers: markers.collect(),
            },
        }
    };
    tuner.tune.goals.iter().enumerate().map(chart).collect()
}
