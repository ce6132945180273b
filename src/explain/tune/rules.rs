//! Tuned rules, put into sentences, a table, a chart and a block to paste.

use serde_json::{Value, json};

use super::{coverage, labelled};
use crate::catalogue::{Catalogue, Change, Entry};
use crate::error::Result;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::worth::level_name;
use crate::explain::{Explain, Findings, exact, summary, words};
use crate::input::names;
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::data::{Data, Place};
use crate::study::tune::{NoBestPlay, RulesCandidate, SideEffect, TuneGoal, TuneRules, TunedRules};
use crate::study::worth::PlayLevel;

impl Explain for TuneRules {
    fn explain(&self, tuned: TunedRules, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let best = tuned.best();
        let question =
            format!("Which rules for {} meet the targets?", words::capitalised(&self.game));
        let mut findings = Findings::new("tune", question, &json(self, &tuned));
        findings.partial = tuned.partial;
        findings.answer.extend(findings.partial.then(|| {
            "Partial result: interrupted before the best candidates were confirmed.".into()
        }));
        findings.answer.push(opening(&tuned, entry));
        findings.answer.push(figures(self, &tuned.today, best));
        findings.headline = Some(findings.answer.join(" "));
        findings.answer.extend((!best.changes.is_empty()).then(|| side_effects(&tuned)));
        if tuned.level == PlayLevel::Simple && best.figures.exact {
            findings.answer.push("No chance comes into play between these players, so this is one distinct game. It says how they fare, not whether the game is fair.".into());
        }
        findings.answer.extend((!best.assumed.is_empty()).then(|| {
            format!("Best play assumes {}, which may matter.", exact::bounds_listed(&best.assumed))
        }));

        let candidates = labelled(&tuned.today, &tuned.finalists);
        findings.data = flat_data(self, entry, &candidates);
        findings.tables.push(table(self, &tuned, entry, &candidates));
        findings.charts = charts(self, tuned.level, &candidates);
        findings.notes = notes(self, &tuned, entry);
        words::rest_on(&mut findings, entry, &self.rules);
        findings.to_paste = (!best.changes.is_empty()).then(|| rules_block(self, entry, best));
        Ok(findings)
    }
}

fn json(tune: &TuneRules, tuned: &TunedRules) -> Value {
    let candidate = |candidate: &RulesCandidate| {
        json!({
            "changes": Change::json(&candidate.changes),
            "distance": libm::round(candidate.distance * 1e6) / 1e6,
            "outcome": candidate.outcome,
            "targets": candidate.estimates,
            "skill": candidate.skill,
            "result": candidate.figures,
        })
    };
    let target = |goal: &TuneGoal| json!({ "metric": goal.metric, "min": goal.range.min, "max": goal.range.max });
    let search = tuned.search.as_ref();
    json!({
        "game": tune.game,
        "rules": tune.rules,
        "seed": tune.sampling.seed,
        "level": tuned.level,
        "targets": tune.goals.iter().map(target).collect::<Value>(),
        "met": tuned.best().outcome == RangeVerdict::Pass,
        "tried": search.map_or(0, |search| search.tried),
        "exhaustive": search.is_none_or(|search| search.is_exhaustive),
        "today": candidate(&tuned.today),
        "candidates": tuned.finalists.iter().map(candidate).collect::<Value>(),
    })
}

fn flat_data(tune: &TuneRules, entry: &Entry, candidates: &[(String, &RulesCandidate)]) -> Data {
    let (best, _) = candidates.get(1).unwrap_or(&candidates[0]);
    let mut data = Data { usual: Place::default().with("candidate", best), ..Data::default() };
    for (name, candidate) in candidates {
        let at = Place::default().with("candidate", name);
        data.add_table(&at, &candidate.figures);
        data.add(&at, Metric::Skill, candidate.skill);
        let of_items = tune
            .goals
            .iter()
            .zip(&candidate.estimates)
            .filter(|(goal, _)| goal.item(&entry.spec).is_some());
        of_items.for_each(|(goal, &estimate)| data.add(&at, goal.metric.clone(), estimate));
    }
    data
}

fn notes(tune: &TuneRules, tuned: &TunedRules, entry: &Entry) -> Vec<String> {
    let mut notes =
        Vec::from_iter(tuned.search.as_ref().map(|search| coverage(&tune.space, search)));
    notes.push(match (tuned.level, tuned.players.len()) {
        (PlayLevel::Best, _) => "Best play is solved anew for each candidate.".into(),
        _ if entry.spec.has_no_decisions => words::no_decisions(entry),
        (_, 1) => format!("`{}` plays every candidate, with no other strategy or parameters to turn to. Give more with `-p`.", tuned.players[0].name),
        (_, players) => format!("Each candidate is played by whichever of {players} players suits it, found by simulation."),
    });
    notes.extend(tuned.no_best_play.as_ref().map(|reason| match reason {
        NoBestPlay::TooSlow => {
            "Best play is slow to solve here. `--level best` does it all the same.".into()
        }
        NoBestPlay::Unsolvable(error) => format!("There is no best play here, as {}.", error.cause),
    }));
    notes.extend((tuned.unsolved > 0).then(|| {
        format!("{} of the candidates had no exact answer, and were left out.", tuned.unsolved)
    }));
    notes.push(format!(
        "Skill is the part of `random`'s losses that the player turns into wins: a coin toss has 0%. Sampled figures are from fresh games with seed {}, and brackets give ranges that all hold the true figures, with 95% confidence.",
        tune.sampling.seed.0
    ));
    notes
}

/// The `[rules]` of a scenario. It also lists an option that the tuning set back to its default.
fn rules_block(tune: &TuneRules, entry: &Entry, best: &RulesCandidate) -> String {
    let changed = tune.rules_with(&best.changes).changes_from(&entry.spec.defaults());
    let undone = best
        .changes
        .iter()
        .filter(|change| changed.iter().all(|(key, _)| key != change.key))
        .map(|change| (change.key.as_str(), &change.value));
    let lines = changed
        .iter()
        .chain(undone)
        .map(|(key, value)| format!("{} = {}\n", names::for_toml(key), value.for_toml()));
    let warning = if best.outcome == RangeVerdict::Pass {
        ""
    } else {
        "# The nearest found. It is not shown to meet every target.\n"
    };
    format!("{warning}[rules]\n{}", lines.collect::<String>())
}

fn named(candidate: &RulesCandidate) -> String {
    if candidate.changes.is_empty() {
        "today's rules".into()
    } else {
        Change::listed(&candidate.changes)
    }
}

fn opening(tuned: &TunedRules, entry: &Entry) -> String {
    let under = if entry.spec.has_no_decisions {
        String::new()
    } else {
        format!(" under {}", level_name(tuned.level))
    };
    let best = tuned.best();
    let name = named(best);
    match best.outcome {
        RangeVerdict::Pass if best.changes.is_empty() => {
            format!("Today's rules already meet every target{under}.")
        }
        RangeVerdict::Pass => {
            format!("Set {name}. That is the smallest change found that meets every target{under}.")
        }
        RangeVerdict::Undecided => format!(
            "Undecided: nothing is shown to meet every target{under}, but {name} may. More `--games` would tell."
        ),
        RangeVerdict::Fail if tuned.is_conclusive() => {
            format!("Nothing in these ranges meets every target{under}. The nearest is {name}.")
        }
        RangeVerdict::Fail => {
            format!("Nothing that was tried meets every target{under}. The nearest is {name}.")
        }
    }
}

fn figures(tune: &TuneRules, today: &RulesCandidate, best: &RulesCandidate) -> String {
    let goal = |(place, goal): (usize, &TuneGoal)| {
        let [before, after] =
            [today, best].map(|candidate| goal.metric.in_words(candidate.estimates[place]));
        let moves = if best.changes.is_empty() {
            format!("is {after}")
        } else {
            format!("goes from {before} to {after}")
        };
        match goal.range.outcome(best.estimates[place]) {
            RangeVerdict::Pass => format!("`{}` {moves}", goal.metric),
            _ => format!(
                "`{}` {moves} but must be {}",
                goal.metric,
                goal.range.in_words(&goal.metric)
            ),
        }
    };
    format!("{}.", words::listed(&tune.goals.iter().enumerate().map(goal).collect::<Vec<_>>()))
}

fn side_effect_name(effect: SideEffect) -> &'static str {
    match effect {
        SideEffect::Length => "mean turns",
        SideEffect::Draws => "draws",
        SideEffect::Unfinished => "unfinished games",
        SideEffect::Skill => "reward for skill",
    }
}

fn side_effects(tuned: &TunedRules) -> String {
    let phrase = |effect: SideEffect| {
        let [before, after] = [&tuned.today, tuned.best()]
            .map(|candidate| effect.metric().in_words(effect.figure(candidate)));
        let article = if matches!(effect, SideEffect::Skill) { "the " } else { "" };
        format!("{article}{} from {before} to {after}", side_effect_name(effect))
    };
    let large: Vec<String> = tuned.large_side_effects().map(phrase).collect();
    match large.is_empty() {
        true => "It has no large side effect on length, draws or the reward for skill.".into(),
        false => format!("Beware the side effects: it takes {}.", words::listed(&large)),
    }
}

/// The table has a column for each candidate.
fn table(
    tune: &TuneRules,
    tuned: &TunedRules,
    entry: &Entry,
    candidates: &[(String, &RulesCandidate)],
) -> TextTable {
    let row = |name: String, cell: &dyn Fn(&RulesCandidate) -> String| {
        [name].into_iter().chain(candidates.iter().map(|(_, candidate)| cell(candidate))).collect()
    };
    let goals = &tune.goals;
    let mut rows: Vec<Vec<String>> = Vec::new();
    rows.extend(tune.space.axes.iter().map(|axis| {
        row(axis.key.clone(), &|candidate| candidate.variant.rules.get(&axis.key).to_string())
    }));
    rows.push(row("targets".into(), &|candidate| {
        ["met", "undecided", "missed"][candidate.outcome as usize].into()
    }));
    for (place, goal) in goals.iter().enumerate() {
        rows.push(row(
            format!("{}, {}", goal.metric, goal.range.in_words(&goal.metric)),
            &|candidate| goal.metric.in_words(candidate.estimates[place]),
        ));
    }
    for effect in SideEffect::ALL {
        if goals.iter().all(|goal| goal.metric != effect.metric()) {
            rows.push(row(side_effect_name(effect).into(), &|candidate| {
                effect.metric().in_words(effect.figure(candidate))
            }));
        }
    }
    if tuned.players.len() > 1 && !entry.spec.has_no_decisions {
        rows.push(row("player".into(), &|candidate| candidate.variant.players[0].name.clone()));
    }
    TextTable::new(
        &["candidate".into()]
            .into_iter()
            .chain(candidates.iter().map(|(name, _)| format!(">{name}")))
            .collect::<Vec<String>>(),
        rows,
    )
}

fn charts(
    tune: &TuneRules,
    level: PlayLevel,
    candidates: &[(String, &RulesCandidate)],
) -> Vec<Chart> {
    let chart = |(place, goal): (usize, &TuneGoal)| {
        let (scale, unit) = if goal.metric.is_proportion() { (100.0, " (%)") } else { (1.0, "") };
        let row = |(_, candidate): &(String, &RulesCandidate)| {
            Some((named(candidate), candidate.estimates[place]?.scaled(scale)))
        };
        let met = candidates
            .iter()
            .filter(|(_, candidate)| {
                goal.range.outcome(candidate.estimates[place]) == RangeVerdict::Pass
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
                words::capitalised(&tune.game),
                match level {
                    PlayLevel::Best => summary::level(&candidates[0].1.variant),
                    PlayLevel::Simple => "under simple play".into(),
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
    tune.goals.iter().enumerate().map(chart).collect()
}
