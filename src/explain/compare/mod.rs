//! The findings of `compare`.

mod advice;
mod charts;
mod fairness;
mod figures;
mod levels;
mod opening;
mod ranking;
mod sentences;
mod shift;
mod sizes;
mod tables;

use crate::explain::phrases;
use serde_json::{Value, json};

use super::readings::{self, StatementWording};
use super::{Explain, Findings, exact, scores, words};
use crate::catalogue::{Catalogue, Change};
use crate::error::Result;
use crate::measure::data::Place;
use crate::measure::paired::PairedMetric;
use crate::study::compare::verdict::JudgedComparison;
use crate::study::compare::{Compare, CompareResult, CompareStatement, Comparison};

impl Explain for Compare {
    fn explain(&self, result: CompareResult, catalogue: &Catalogue) -> Result<Findings> {
        let main = &result.main.comparison;
        let mut findings = Findings::new("compare", question(self, main), &json(self, &result));
        let levels = levels::Levels::new(self, catalogue.game(&self.variant.game)?, &result);
        findings.opening = levels.opening();
        findings.details = details(self, &result);
        if result.is_partial {
            findings.interrupted("before every game was played");
        }

        let usual = result.usual_level.as_ref();
        let other_levels =
            result.by_level.iter().map(|(level, judged)| (level, &judged.comparison));
        findings.data.usual = Place::of(result.usual_level.as_slice());
        figures::add_data(&mut findings.data, main, usual);
        for (level, comparison) in other_levels.clone() {
            figures::add_data(&mut findings.data, comparison, Some(level));
        }
        findings.tables = tables::of(main);
        if let Some(usual) = usual {
            let levels = std::iter::once((usual, main)).chain(other_levels);
            findings.tables.insert(2, tables::by_level(levels));
        }
        findings.charts = charts::of(self, main, ranking::headline(&result.main));
        findings.notes.push(sentences::method(self, main));
        let faulty = main.rows.iter().find(|row| row.sample.tally.extra.score_fault.is_some());
        findings.notes.extend(scores::notes(&faulty.unwrap_or(&main.rows[0]).sample));
        if let Some(tested) = &result.readings {
            let lead = levels.lead().map(|(_, shift)| shift.metric);
            readings::add(&mut findings, &main.spec, tested, |&statement| {
                wording(main, statement, lead)
            });
        }
        add_assumptions(&mut findings, self, main, catalogue)?;
        Ok(findings)
    }
}

/// A variant as it is typed.
fn name(comparison: &Comparison, variant: usize) -> String {
    Change::listed(&comparison.rows[variant].changes)
}

/// It follows "with".
fn title(comparison: &Comparison, variant: usize) -> String {
    comparison.spec.changes_title(&comparison.rows[variant].changes)
}

/// As [`title`], with only what sets it apart from the `other`.
fn title_beside(comparison: &Comparison, variant: usize, other: usize) -> String {
    let mut changes = comparison.rows[variant].changes.clone();
    changes.retain(|change| !comparison.rows[other].changes.contains(change));
    comparison.spec.changes_title(&changes)
}

fn question(compare: &Compare, main: &Comparison) -> String {
    let keys: Vec<String> = compare
        .axes
        .iter()
        .map(|axis| match compare.drafts.is_empty() || main.spec.option(&axis.key).is_ok() {
            true => main.spec.option_title(&axis.key),
            false => "the rules".into(),
        })
        .collect();
    let among = if main.spec.has_no_decisions {
        String::new()
    } else {
        format!(", {}", phrases::level_by_side(&compare.variant, main.spec.game_type.sides))
    };
    format!("What does changing {} do to {}{among}?", words::listed(&keys), main.spec.title())
}

fn json(compare: &Compare, result: &CompareResult) -> Value {
    let variant = &compare.variant;
    let mut all =
        json!({ "game": variant.game, "rules": variant.rules, "seed": compare.sampling.seed });
    for (name, value) in figures::json(&result.main.comparison).as_object().into_iter().flatten() {
        all[name] = value.clone();
    }
    let level = |(level, judged): &(Change, JudgedComparison)| {
        let mut fields = figures::json(&judged.comparison);
        fields["changes"] = Change::json(std::slice::from_ref(level));
        fields
    };
    all["levels"] = result.by_level.iter().map(level).collect();
    all
}

/// The ranking at each level of play, and then what each variant does at the usual one.
fn details(compare: &Compare, result: &CompareResult) -> Vec<String> {
    let main = &result.main.comparison;
    let others = result.by_level.iter().map(|(level, judged)| (Some(level), judged));
    let levels = [(result.usual_level.as_ref(), &result.main)].into_iter().chain(others);
    let under = |level: Option<&Change>, sentence: String| match level {
        Some(level) => words::capitalised(&format!(
            "{}, {}",
            main.spec.among(&[level]),
            words::uncapitalised(&sentence)
        )),
        None => sentence,
    };
    let mut details = Vec::from_iter(levels.filter_map(|(level, judged)| {
        Some(under(level, ranking::sentence(judged, level.is_some() || result.ranges.is_some())?))
    }));
    details.extend(sentences::tied_figures(main));
    details.extend(sentences::unfinished(main, &result.unfinished));
    let usual = |sentence| under(result.usual_level.as_ref(), sentence);
    match &result.ranges {
        Some(ranges) => details
            .extend(ranges.iter().map(|(metric, range)| sentences::range(main, *metric, range))),
        None => details.extend(sentences::effects(main).into_iter().map(usual)),
    }
    details.extend(sentences::attribution(&result.main).map(usual));
    if !compare.variant.has_one_player() && !compare.variant.rotate {
        details.push("Seats are fixed, so a seat's edge mixes the strength of its player with that of the seat.".into());
    }
    details.extend(result.idle_axes.iter().map(|&axis| {
        let option = words::capitalised(&main.spec.option_title(&compare.axes[axis].key));
        format!("{option} never came into play: its values gave the very same results.")
    }));
    details
}

/// Adds the notes on the bounds, drafts and rules that were played.
fn add_assumptions(
    findings: &mut Findings,
    compare: &Compare,
    main: &Comparison,
    catalogue: &Catalogue,
) -> Result<()> {
    let entry = catalogue.game(&compare.variant.game)?;
    findings.notes.extend(exact::bounds_note(&main.rows[0].figures.bounds));
    findings.notes.extend(exact::cap_note(main.cap, compare.variant.rules.max_turns()));
    let set = compare.variant.rules.changes_from(&entry.spec.defaults());
    let overridden = set.iter().filter(|(key, value)| {
        compare.axes.iter().any(|axis| axis.key == *key && !axis.values.contains(value))
    });
    findings.notes.extend(overridden.map(|(key, value)| {
        format!("{key}={value} was set, but only its varied values were played.")
    }));
    for (name, draft) in &compare.drafts {
        let command = catalogue.game(&draft.game)?.command("run", draft);
        findings.notes.push(format!("`{name}` is `{command}`."));
    }
    if main.spec.events.len() < entry.spec.events.len() {
        findings.notes.push("The drafts count different events, so those are not compared. `--json` has each one's.".into());
    }
    if (main.spec.teams.len(), main.spec.factions.len())
        != (entry.spec.teams.len(), entry.spec.factions.len())
    {
        findings.notes.push("The drafts have different teams or factions, so those are not compared one by one. `--json` has each one's.".into());
    }
    let replaced = compare.axes.iter().filter(|axis| entry.spec.option(&axis.key).is_ok());
    let unvaried = replaced.fold(compare.variant.rules.clone(), |rules, axis| {
        rules.with(&axis.key, entry.spec.defaults().get(&axis.key).clone())
    });
    words::rest_on(findings, entry, &unvaried);
    Ok(())
}

/// `lead` is the figure that the opening leads with.
fn wording(
    comparison: &Comparison,
    statement: CompareStatement,
    lead: Option<PairedMetric>,
) -> StatementWording {
    let [_, best, _] = ranking::adjectives(comparison);
    match statement {
        CompareStatement::Fairest(variant) => StatementWording {
            key: "lead of the fairest".into(),
            heading: format!("lead of the {best}"),
            scale: comparison.criterion().scale(),
            is_main: true,
            says: Some(format!("the game is {best} with {}", title(comparison, variant))),
        },
        CompareStatement::Difference { variant, metric, effect } => {
            let name = title(comparison, variant);
            let title = metric.title(&comparison.spec);
            let [rises, falls] = ranking::changes(comparison, metric)
                .unwrap_or_else(|| [format!("{title} goes up"), format!("{title} goes down")]);
            let small = sentences::bound(metric, comparison.small(metric));
            let phrases = [rises, falls, format!("{title} moves by less than {small}")];
            let changes = comparison.rows[variant].changes.iter();
            let values =
                changes.map(|change| change.value.to_string()).collect::<Vec<_>>().join(", ");
            let key = match metric {
                PairedMetric::Share => "the first player's share".into(),
                PairedMetric::Turns => "mean turns".into(),
                _ => metric.name(&comparison.spec),
            };
            StatementWording {
                key: readings::without_remark(&format!("{key}: {values}")),
                heading: format!("{title}: {values}"),
                scale: metric.scale(),
                is_main: metric == comparison.criterion() || Some(metric) == lead,
                says: readings::phrase_for(effect, phrases)
                    .map(|phrase| format!("{phrase} with {name}")),
            }
        }
    }
}
