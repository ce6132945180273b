//! Tuned rules, put into sentences, a table, a chart and a block to paste.

use super::candidates::at;
use super::candidates::named;
use super::candidates::side_effect_name;
use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{candidates, coverage, labelled};
use crate::catalogue::Axis;
use crate::catalogue::{Catalogue, Change, Entry};
use crate::error::Result;
use crate::explain::findings::Check;
use crate::explain::worth::level_name;
use crate::explain::{Explain, Findings, exact, learning, words};
use crate::game::GameSpec;
use crate::input::names;
use crate::lab::Level;
use crate::measure::bounds::RangeVerdict;
use crate::measure::data::{Data, Place};
use crate::measure::{MANY_UNFINISHED, Metric, Unit};
use crate::study::tune::{
    MeasuredTable, NoBestPlay, RulesCandidate, SideEffect, TuneGoal, TuneRules, TunedRules,
};

/// A sentence names this many side effects at most.
const MAX_NAMED: usize = 4;

impl Explain for TuneRules {
    fn explain(&self, tuned: TunedRules, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let best = tuned.best();
        let question = format!("Which rules for {} meet the targets?", entry.spec.title());
        let mut findings = Findings::new("tune", question, &json(self, &tuned));
        if tuned.partial {
            findings.interrupted("before the best candidates were confirmed");
        }
        let [verdict, advice] = verdict(self, &tuned, entry);
        findings.say(verdict);
        findings.say(figures(self, &entry.spec, &tuned.today, best));
        findings.opening.advise(advice);
        findings.checks = checks(self, &entry.spec, best);
        findings.details.extend(stalling(&tuned));
        findings.details.extend(best.doubted().and_then(learning::provisional));
        let untested = best.tables.iter().flat_map(|table| &table.untested).next();
        findings.details.extend(untested.map(|metric| {
            format!("`{metric}` is untested: these players are not shown to gain by the item, and may never have learned to use it.")
        }));
        if unasked_effects(self, &tuned).next().is_some() && !best.changes.is_empty() {
            findings.opening.caveats.push(side_effects(self, &tuned, entry));
        }
        findings
            .details
            .extend((!best.changes.is_empty()).then(|| side_effects(self, &tuned, entry)));
        if tuned.level == Level::Simple && best.tables.iter().all(|table| table.figures.exact) {
            findings.details.push("No chance comes into play between these players, so this is one distinct game. It says how they fare, not whether the game is fair.".into());
        }
        let assumed =
            best.tables.iter().map(|table| &table.assumed).find(|bounds| !bounds.is_empty());
        findings.details.extend(assumed.map(|bounds| {
            let bounds = words::listed(&exact::bound_titles(&entry.spec, bounds));
            format!("Best play was solved with {bounds}, which may matter.")
        }));
        findings.opening.caveats.extend(assumed.and(findings.details.last().cloned()));

        let candidates = labelled(&tuned.today, &tuned.finalists);
        findings.data = flat_data(self, entry, &candidates);
        findings.tables.push(candidates::table(self, &tuned, entry, &columns(&candidates)));
        findings.charts = candidates::charts(self, &entry.spec, tuned.level, &candidates);
        findings.notes = notes(self, &tuned, entry);
        if let Some(strength) =
            best.doubted().or(best.worst().strength.as_ref()).or(tuned.dropped.as_ref())
        {
            learning::rest_on(&mut findings, strength);
        }
        words::rest_on(&mut findings, entry, &self.rules);
        let defaults = entry.spec.defaults();
        let kept = best.changes.iter().fold(self.rules.clone(), |rules, change| {
            rules.with(&change.key, defaults.get(&change.key).clone())
        });
        findings.opening.rules = entry.spec.rule_titles(&kept);
        findings.to_paste = (!best.changes.is_empty()).then(|| rules_block(self, entry, best));
        Ok(findings)
    }
}

/// Where today's rules are among the finalists, their one column has their rank too.
fn columns<'a>(candidates: &[(String, &'a RulesCandidate)]) -> Vec<(String, &'a RulesCandidate)> {
    let mut columns = candidates.to_vec();
    if let Some(place) = (1..columns.len()).find(|&place| columns[place].1.changes.is_empty()) {
        let (rank, _) = columns.remove(place);
        columns[0].0 = format!("today ({rank})");
    }
    columns
}

fn json(tune: &TuneRules, tuned: &TunedRules) -> Value {
    let measured = |changes: &[Change], table: &MeasuredTable| {
        json!({
            "changes": Change::json(changes),
            "outcome": table.outcome(),
            "targets": table.estimates,
            "skill": table.skill,
            "result": table.figures,
        })
    };
    let candidate = |candidate: &RulesCandidate| {
        let mut fields = measured(&candidate.changes, candidate.worst());
        fields["distance"] = json!(libm::round(candidate.distance * 1e6) / 1e6);
        if tune.across.is_some() {
            let each = candidate.tables.iter().map(|table| measured(table.at.as_slice(), table));
            fields["across"] = each.collect();
        }
        fields
    };
    let target = |goal: &TuneGoal| json!({ "metric": goal.metric, "min": goal.range.min, "max": goal.range.max });
    let search = tuned.search.as_ref();
    let stalling = tuned.stalling.as_ref().map(candidate);
    json!({
        "game": tune.game,
        "rules": tune.rules,
        "seed": tune.sampling.seed,
        "level": tuned.level,
        "targets": tune.goals.iter().map(target).collect::<Value>(),
        "met": tuned.best().outcome == RangeVerdict::Pass,
        "tried": search.map_or(0, |search| search.tried),
        "exhaustive": search.is_none_or(|search| search.is_exhaustive),
        "stalling": stalling,
        "today": candidate(&tuned.today),
        "candidates": tuned.finalists.iter().map(candidate).collect::<Value>(),
    })
}

fn flat_data(tune: &TuneRules, entry: &Entry, candidates: &[(String, &RulesCandidate)]) -> Data {
    let (best, _) = candidates.get(1).unwrap_or(&candidates[0]);
    let mut data = Data { usual: Place::default().with("candidate", best), ..Data::default() };
    for (name, candidate) in candidates {
        for table in &candidate.tables {
            let at = Place::default().with("candidate", name);
            let at = table.at.iter().fold(at, |at, change| at.with(&change.key, &change.value));
            data.add_table(&at, &table.figures);
            data.add(&at, Metric::Skill, table.skill);
            // The table's own figures lack an item's worth, and under best play its scores.
            for (goal, &estimate) in tune.goals.iter().zip(&table.estimates) {
                let is_new =
                    data.figures.iter().all(|one| (&one.at, &one.metric) != (&at, &goal.metric));
                if is_new && goal.applies(&entry.spec, table.variant.players.len()) {
                    data.add(&at, goal.metric.clone(), estimate);
                }
            }
            let is_weak =
                table.strength.as_ref().is_some_and(|strength| strength.doubt().is_some());
            data.doubt(|figure| {
                figure.at == at
                    && (is_weak
                        || table.untested.contains(&figure.metric)
                        || table.moving.contains(&figure.metric))
            });
        }
    }
    data
}

fn notes(tune: &TuneRules, tuned: &TunedRules, entry: &Entry) -> Vec<String> {
    let mut notes =
        Vec::from_iter(tuned.search.as_ref().map(|search| coverage(&tune.space, search)));
    notes.push(match (tuned.level, tuned.players.len()) {
        (Level::Best, _) => "Best play is solved anew for each candidate.".into(),
        (Level::Learned, _) => "The search tries each candidate with players who adapt to it briefly, so it can miss one. Today's rules and each finalist get players trained for them.".into(),
        _ if entry.spec.has_no_decisions => words::no_decisions(entry),
        (_, 1) => format!("`{}` plays every candidate, with no other strategy or parameters to turn to. Give more with `-p`.", tuned.players[0].name),
        (_, players) if tuned.is_unadapted => format!("`{}` plays every candidate, as there are too few `--games` to find which of {players} players suits each.", tuned.players[0].name),
        (_, players) => format!("Each candidate is played by whichever of {players} players suits it, found by simulation."),
    });
    let moving = BTreeSet::from_iter(tuned.best().tables.iter().flat_map(|table| &table.moving));
    notes.extend(moving.into_iter().map(|metric| {
        format!("`{metric}` is undecided, as a weaker learner gives it another outcome.")
    }));
    notes.extend(tuned.no_best_play.as_ref().map(|reason| match reason {
        NoBestPlay::TooSlow => {
            "Best play is slow to solve here. `--level best` does it all the same.".into()
        }
        NoBestPlay::Unsolvable(error) => format!("There is no best play here, as {}.", error.cause),
    }));
    notes.extend((tuned.unsolved > 0).then(|| {
        format!("{} of the candidates had no exact answer, and were left out.", tuned.unsolved)
    }));
    notes.extend(players_note(tune, tuned, entry));
    let has_amounts = tune.goals.iter().any(|goal| goal.metric.unit() == Unit::Amount);
    notes.extend(has_amounts.then(|| {
        "A sampled payoff or score assumes that there is no far larger one too rare to have come up.".into()
    }));
    let skill = match entry.spec.game_type.payoffs {
        Some(_) => "",
        None => {
            "Skill is the part of `random`'s losses that the player turns into wins: a coin toss has 0%. "
        }
    };
    notes.push(format!(
        "{skill}Sampled figures are from fresh games with seed {}, and brackets give ranges that all hold the true figures, with 95% confidence.",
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

fn checks(tune: &TuneRules, spec: &GameSpec, best: &RulesCandidate) -> Vec<Check> {
    let check = |(place, goal): (usize, &TuneGoal)| {
        let outcome = best.tables.iter().filter_map(|table| table.outcomes[place]).max()?;
        let title = words::capitalised(&goal.metric.title(spec));
        Some(Check::new(format!("{title} is {}", goal.range.in_words(&goal.metric)), outcome))
    };
    tune.goals.iter().enumerate().filter_map(check).collect()
}

/// The verdict, and what to do.
fn verdict(tune: &TuneRules, tuned: &TunedRules, entry: &Entry) -> [String; 2] {
    let under = if entry.spec.has_no_decisions {
        String::new()
    } else {
        format!(" under {}", level_name(tuned.level))
    };
    let across = tune.across.as_ref().map(|Axis { key, values }| {
        format!(
            " with {} at {}",
            entry.spec.option_title(key),
            words::listed(&values.iter().map(ToString::to_string).collect::<Vec<_>>())
        )
    });
    let under = across.unwrap_or_default() + &under;
    let ending = if tuned.stalling.is_some() { " and lets games end" } else { "" };
    let under = format!("{ending}{under}");
    let best = tuned.best();
    let name = match best.changes.is_empty() {
        true => "today's rules".into(),
        false => entry.spec.changes_title(&best.changes),
    };
    let widen = "Widen `--vary`, vary something else, or loosen a target.";
    let (verdict, advice) = match best.outcome {
        RangeVerdict::Pass if best.changes.is_empty() => {
            (format!("Today's rules already meet every target{under}."), "Keep them.")
        }
        RangeVerdict::Pass => (
            format!("The game meets every target{under} with {name}."),
            "Change the game in that way, as no smaller change was found to meet the targets.",
        ),
        RangeVerdict::Undecided if best.doubted().is_some() => (
            format!(
                "Undecided: nothing is shown to meet every target{under}, and it is nearest with {name}."
            ),
            "Ask again with more `--training` before you change anything.",
        ),
        RangeVerdict::Undecided => (
            format!(
                "Undecided: nothing is shown to meet every target{under}, but the game may with {name}."
            ),
            "More `--games` would tell.",
        ),
        RangeVerdict::Fail if tuned.is_conclusive() => (
            format!(
                "Nothing in these ranges meets every target{under}, and it is nearest with {name}."
            ),
            widen,
        ),
        RangeVerdict::Fail => (
            format!(
                "Nothing that was tried meets every target{under}, and it is nearest with {name}."
            ),
            widen,
        ),
    };
    [verdict, advice.into()]
}

/// The rules that were left out as their games do not end, and a warning if many of the best's do not.
fn stalling(tuned: &TunedRules) -> impl Iterator<Item = String> {
    let left_out = tuned.stalling.as_ref().map(|candidate| {
        let rate = candidate.stall_rate();
        format!(
            "Rules that stop games from ending were left out, such as {}, under which {} do not end. Raise `max_turns`, or allow such games with `--target unfinished_rate=..{}%`.",
            named(candidate),
            rate.percent(),
            libm::ceil(100.0 * rate.high).min(100.0)
        )
    });
    let rate = tuned.best().stall_rate();
    let warning = (rate.value > MANY_UNFINISHED).then(|| {
        format!(
            "Under {}, {} of games do not end, so the other figures could be others had they ended.",
            named(tuned.best()),
            rate.percent()
        )
    });
    left_out.into_iter().chain(warning)
}

/// Each goal's figure. Among several settings, that is where the best candidate misses it most or,
/// if it misses nowhere, where today's rules do.
fn figures(
    tune: &TuneRules,
    spec: &GameSpec,
    today: &RulesCandidate,
    best: &RulesCandidate,
) -> String {
    let goal = |(place, goal): (usize, &TuneGoal)| {
        let trouble = |setting: usize| {
            [best, today].map(|candidate| {
                let table = &candidate.tables[setting];
                (table.outcomes[place], goal.miss(table.estimates[place]).value)
            })
        };
        let settings = 0..best.tables.len();
        let setting =
            settings.fold(0, |worst, one| if trouble(one) > trouble(worst) { one } else { worst });
        let [before, after] =
            [today, best].map(|candidate| candidate.tables[setting].estimates[place]);
        // A figure that may miss its target keeps the digits that show by how much.
        let after = match goal.range.outcome(after) {
            RangeVerdict::Pass => goal.metric.rounded(after),
            _ => goal.metric.in_words(after),
        };
        let before = goal.metric.rounded(before);
        let moves = if best.changes.is_empty() {
            format!("is {after}")
        } else {
            format!("goes from {before} to {after}")
        };
        let table = &best.tables[setting];
        let must = match table.outcomes[place] {
            _ if goal.range.outcome(table.estimates[place]) == RangeVerdict::Pass => String::new(),
            _ => format!(" but must be {}", goal.range.in_words(&goal.metric)),
        };
        let at = table.at.as_ref().map(|at| format!(" with {}", spec.change_title(at)));
        format!("{}{} {moves}{must}", goal.metric.title(spec), at.unwrap_or_default())
    };
    let goals = Vec::from_iter(tune.goals.iter().enumerate().map(goal));
    format!("{}.", words::capitalised(&words::listed(&goals)))
}

/// The large side effects on figures that no target is about.
fn unasked_effects(
    tune: &TuneRules,
    tuned: &TunedRules,
) -> impl Iterator<Item = (SideEffect, usize)> {
    tuned
        .large_side_effects()
        .filter(|(effect, _)| tune.goals.iter().all(|goal| goal.metric != effect.metric()))
}

fn side_effects(tune: &TuneRules, tuned: &TunedRules, entry: &Entry) -> String {
    let name = |effect: SideEffect, table| {
        let article = if matches!(effect, SideEffect::Skill) { "the " } else { "" };
        format!("{article}{}", side_effect_name(effect, table))
    };
    let phrase = |(effect, setting): (SideEffect, usize)| {
        let tables = [&tuned.today, tuned.best()].map(|candidate| &candidate.tables[setting]);
        let [before, after] = tables.map(|table| effect.metric().rounded(effect.figure(table)));
        format!("{}{} from {before} to {after}", name(effect, tables[0]), at(tables[0]))
    };
    let large: Vec<String> = unasked_effects(tune, tuned).map(phrase).collect();
    if !large.is_empty() {
        return format!("Beware the side effects: it takes {}.", words::some_of(large, MAX_NAMED));
    }
    let largest = tuned.today.tables.iter().max_by_key(|table| table.variant.players.len());
    let watched = SideEffect::watched(&entry.spec).filter_map(|effect| match effect {
        _ if tune.goals.iter().any(|goal| goal.metric == effect.metric()) => None,
        SideEffect::Length => Some("length".into()),
        SideEffect::Unfinished => None,
        _ => Some(name(effect, largest?)),
    });
    let watched = words::listed(&watched.collect::<Vec<_>>()).replace(" and ", " or ");
    if watched.is_empty() {
        "It has no large side effect.".into()
    } else {
        format!("It has no large side effect on {watched}.")
    }
}

/// What to know of the number of players, in a game where that varies.
fn players_note(tune: &TuneRules, tuned: &TunedRules, entry: &Entry) -> Option<String> {
    let seats = |table: &MeasuredTable| table.variant.players.len();
    let tables = &tuned.best().tables;
    let is_share = |goal: &TuneGoal| matches!(goal.metric, Metric::SeatShare(_));
    if tables.iter().any(|table| seats(table) != seats(&tables[0])) {
        return tune.goals.iter().any(is_share).then(|| {
            "An even share differs with the number of players. `first_seat_edge` and `unfairness` allow for that.".into()
        });
    }
    let (fewest, most) = entry.spec.seats;
    (fewest < most && tune.across.is_none() && entry.spec.option("players").is_ok()).then(|| {
        format!(
            "This is for {}. `--across players` holds the targets at every number from {fewest} to {most}.",
            words::counted(seats(&tables[0]) as u64, "player")
        )
    })
}
