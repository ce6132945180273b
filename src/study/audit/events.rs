//! Events that never happen, and those that only another rule brings about.

use super::auditor::Auditor;
use super::evidence::SilentEvents;
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FindingStatus, Topic};
use super::result::CheckResult;
use crate::catalogue::Change;
use crate::engine::Measure;
use crate::error::{Kind, Result};
use crate::game::{self, OptionSpec, Value};
use crate::measure::Metric;
use crate::measure::data::Datum;
use crate::measure::figures::part;

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let declared = &auditor.entry.spec.events;
    let levels = auditor.levels()?;
    if declared.is_empty() {
        result.skip(Topic::Events, SkipReason::NoEvents);
        return Ok(());
    }
    let is_silent =
        |&event: &usize| levels.iter().all(|level| part(level.figures.events[event].1) == 0.0);
    let mut silent: Vec<usize> = (0..declared.len()).filter(is_silent).collect();
    if silent.is_empty() {
        let evidence = Evidence::AllEventsHappen;
        result.findings.push(Finding::new(Topic::Events, FindingStatus::Sound, evidence));
        return Ok(());
    }
    let switched_off = switched_off(auditor, &mut silent)?;
    let counts = levels.iter().filter_map(|level| level.figures.counts.as_ref());
    let simple = auditor.simple_level()?;
    let evidence = Evidence::SilentEvents(SilentEvents {
        names: silent.iter().map(|&event| declared[event].name.clone()).collect(),
        switched_off,
        games: counts.map(|counts| counts.games).sum(),
        variant: simple.variant.clone(),
    });
    let Some(&first) = silent.first() else {
        result.findings.push(Finding::new(Topic::Events, FindingStatus::Sound, evidence));
        return Ok(());
    };
    let figure = Datum {
        at: simple.place(),
        metric: Metric::Event(declared[first].name.clone()),
        estimate: simple.figures.events[first].1,
    };
    // A count of none cannot tell a dead rule from a safeguard that was never needed, so it is no flaw.
    let finding = Finding::new(Topic::Events, FindingStatus::Noted, evidence);
    result.findings.push(Finding { figure: Some(figure), ..finding });
    Ok(())
}

/// Takes from `silent` each event that happens once one rule is switched, and names it with that change.
fn switched_off(auditor: &Auditor, silent: &mut Vec<usize>) -> Result<Vec<(String, Change)>> {
    let spec = &auditor.entry.spec;
    let changes = Vec::from_iter(spec.options.iter().flat_map(|option| {
        let values = switches(option, auditor.audit.rules.get(&option.name));
        values.into_iter().map(|value| Change { key: option.name.clone(), value })
    }));
    let mut players = vec![auditor.ordinary, &auditor.random];
    players.dedup();
    let sampling = auditor.sampling(auditor.part_of_budget(changes.len().max(20) as u64), 1);
    let mut found = Vec::new();
    for (player, change) in players.iter().flat_map(|one| changes.iter().map(move |to| (one, to))) {
        if silent.is_empty() {
            break;
        }
        let usual = auditor.matchup(player, player);
        let variant = auditor.entry.changed(&usual, std::slice::from_ref(change))?;
        let sample = match auditor.sample(&variant, sampling) {
            Ok(sample) => sample,
            Err(error) if matches!(error.kind, Kind::Interrupted | Kind::Elsewhere) => {
                return Err(error);
            }
            // These are not the rules under audit, so their failing is no reason to stop.
            Err(_) => continue,
        };
        let happened = silent.extract_if(.., |&mut event| sample.count(Measure::Event(event)) > 0);
        found.extend(happened.map(|event| (spec.events[event].name.clone(), change.clone())));
    }
    Ok(found)
}

/// The values that could switch a rule on: each other one of a flag or a choice, and some amount of
/// what is now none. A number in a sheet is a card's or a faction's, and no rule.
fn switches(option: &OptionSpec, now: &Value) -> Vec<Value> {
    let mut values = match (&option.kind, now) {
        (game::Kind::Flag, _) => vec![Value::Flag(false), Value::Flag(true)],
        (game::Kind::Choice { choices }, _) => choices.iter().cloned().map(Value::Word).collect(),
        _ if option.name.contains('.') => Vec::new(),
        (&game::Kind::Limit { min, max }, Value::Unlimited) => {
            vec![Value::Whole(min.max(1).min(max))]
        }
        _ if now.number() != Some(0.0) => Vec::new(),
        _ if option.default != *now => vec![option.default.clone()],
        (&game::Kind::Whole { max, .. } | &game::Kind::Limit { max, .. }, _) => {
            vec![Value::Whole(max.min(1))]
        }
        (&game::Kind::Decimal { max, .. }, _) => vec![Value::Decimal(max.min(1.0) / 2.0)],
    };
    values.retain(|value| value != now);
    values
}
