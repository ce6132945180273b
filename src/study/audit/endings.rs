//! Draws, unfinished games, and the long tail of game length.

use super::auditor::Auditor;
use super::evidence::Draws;
use super::evidence::EndingRate;
use super::evidence::LengthTail;
use super::evidence::{Evidence, SkipReason};
use super::finding::{ExampleGame, Finding, FindingStatus, FlawThreshold, Topic};
use super::level::MeasuredLevel;
use super::result::CheckResult;
use crate::error::Result;
use crate::lab::Doubt;
use crate::measure::Metric;
use crate::measure::data::Datum;
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;
use crate::study::ties::{self};

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    for level in auditor.levels()? {
        result.record(&level.place(), Metric::TurnsTail, tail_ratio(level));
    }
    let for_payoffs = auditor.entry.spec.game_type.payoffs.map(|_| SkipReason::Payoffs);
    if let Some(reason) = auditor.why_no_rival().or(for_payoffs) {
        result.skip(Topic::Draws, reason);
    } else {
        result.findings.push(draws(auditor)?);
    }
    result.findings.push(unfinished(auditor)?);
    result.findings.push(tail(auditor)?);
    Ok(())
}

/// The level to report, its figure, and why it may be too weak. `measure` gives a level's metric and estimate.
fn decisive_level<'a>(
    auditor: &'a Auditor,
    threshold: FlawThreshold,
    measure: impl Fn(&MeasuredLevel) -> (Metric, Option<Estimate>),
) -> Result<(&'a MeasuredLevel, Datum, Option<Doubt>)> {
    let levels = auditor.informative_levels()?;
    let mut statuses = Vec::new();
    for level in &levels {
        let (metric, estimate) = measure(level);
        let status = threshold.judge(estimate);
        let weakness = match metric {
            Metric::DrawRate | Metric::FullDrawRate => {
                auditor.weakness_on_results(level, status)?
            }
            _ => auditor.weakness(level),
        };
        statuses.push((status, weakness));
    }
    let chosen = Auditor::most_decisive(&levels, &statuses);
    let level = levels[chosen];
    let (metric, estimate) = measure(level);
    Ok((level, Datum { at: level.place(), metric, estimate }, statuses[chosen].1))
}

fn draws(auditor: &Auditor) -> Result<Finding> {
    let threshold = FlawThreshold::at_most(auditor.threshold("draws"), 1.0);
    let (level, figure, weakness) =
        decisive_level(auditor, threshold, |level| match level.figures.partners.is_empty() {
            true => (Metric::DrawRate, level.figures.draw_rate),
            false => (Metric::FullDrawRate, level.figures.full_draw_rate),
        })?;
    let counts_shared_wins = figure.metric == Metric::DrawRate;
    let tie =
        ties::figures(auditor.executor, &level.variant, ties::OUTCOMES)?.into_iter().find(|tied| {
            let widened = figure.estimate.map(|rate| tied.widened(rate));
            tied.metric == PairedMetric::Draws
                && threshold.judge(widened) != threshold.judge(figure.estimate)
        });
    let draws = Draws {
        tie,
        all: EndingRate { variant: level.variant.clone(), rate: figure.estimate },
        shared_wins: level
            .figures
            .shared_win_rate
            .filter(|rate| counts_shared_wins && rate.value > 0.0),
    };
    let mut finding = Finding::judged(Topic::Draws, Evidence::Draws(draws), figure, threshold, 0.9)
        .withheld(weakness.or(tie.map(|_| Doubt::Tied)));
    if finding.is_flaw() {
        finding.example = auditor.find_example(&level.variant, |_, played| {
            played.outcome.is_none_or(|outcome| {
                outcome.is_shared() && (counts_shared_wins || outcome.is_draw(auditor.seats))
            })
        })?;
    }
    Ok(finding)
}

fn unfinished(auditor: &Auditor) -> Result<Finding> {
    let threshold = FlawThreshold::at_most(auditor.threshold("unfinished"), 0.2);
    let (level, mut figure, mut weakness) =
        decisive_level(auditor, threshold, |level| {
            match level.figures.endless_rate.filter(|endless| endless.value > 0.0) {
                Some(endless) => (Metric::EndlessRate, Some(endless)),
                None => (Metric::UnfinishedRate, level.figures.unfinished_rate),
            }
        })?;
    let is_flaw = |rate| threshold.judge(rate) == FindingStatus::Flaw;
    let spoilers =
        if is_flaw(figure.estimate) && weakness.is_none() { None } else { auditor.spoilers()? };
    let spoilers = spoilers.filter(|spoilers| is_flaw(spoilers.figures.unfinished_rate));
    if let Some(spoilers) = &spoilers {
        let (at, estimate) = (spoilers.place(), spoilers.figures.unfinished_rate);
        (figure, weakness) = (Datum { at, metric: Metric::UnfinishedRate, estimate }, None);
    }
    let level = spoilers.as_ref().unwrap_or(level);
    let evidence =
        Evidence::Unfinished(EndingRate { variant: level.variant.clone(), rate: figure.estimate });
    let mut finding =
        Finding::judged(Topic::Unfinished, evidence, figure, threshold, 1.0).withheld(weakness);
    if finding.is_flaw() {
        let notable = level.figures.notable.as_ref();
        finding.example = match notable.and_then(|notable| notable.unfinished) {
            Some(game) => Some(ExampleGame::new(&level.variant, game.number)),
            None => auditor.find_example(&level.variant, |_, played| played.outcome.is_none())?,
        };
    }
    Ok(finding)
}

fn tail(auditor: &Auditor) -> Result<Finding> {
    let threshold = FlawThreshold::at_most(auditor.threshold("tail"), 20.0);
    let (level, figure, weakness) =
        decisive_level(auditor, threshold, |level| (Metric::TurnsTail, tail_ratio(level)))?;
    let spread = if level.is_one_game { &auditor.levels()?[0] } else { level };
    let tail = LengthTail { level: level.clone(), ratio: figure.estimate, spread: spread.clone() };
    let evidence = Evidence::Tail(Box::new(tail));
    let mut finding =
        Finding::judged(Topic::Tail, evidence, figure, threshold, 0.7).withheld(weakness);
    if finding.is_flaw() {
        let long = level.figures.turns.p99.map_or(0.0, |p99| p99.low);
        let notable = level.figures.notable.as_ref();
        finding.example = match notable.and_then(|notable| notable.longest) {
            Some(game) => Some(ExampleGame::new(&level.variant, game.number)),
            None => {
                auditor.find_example(&level.variant, |_, played| f64::from(played.turns) >= long)?
            }
        };
    }
    Ok(finding)
}

fn tail_ratio(level: &MeasuredLevel) -> Option<Estimate> {
    let median = level.figures.turns.median?;
    let p99 = level.figures.turns.p99?;
    let ratio = |long: f64, usual: f64| long / usual.max(1.0);
    Some(Estimate {
        value: ratio(p99.value, median.value),
        low: ratio(p99.low, median.high),
        high: ratio(p99.high, median.low),
    })
}
