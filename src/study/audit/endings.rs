//! Draws, unfinished games, and the long tail of game length.

use super::auditor::{Auditor, Level};
use super::finding::{Evidence, Finding, Limit, Status};
use crate::error::Result;
use crate::explain::{summary, words};
use crate::game::Outcome;
use crate::measure::data::Datum;
use crate::stats::Estimate;

/// The finding of the first level with a flaw, or else of the first that is decided.
fn worst<'a>(levels: &[&'a Level], finding: impl Fn(&Level) -> Finding) -> (&'a Level, Finding) {
    let rank = |status| {
        [Status::Flaw, Status::Sound].iter().position(|&first| first == status).unwrap_or(2)
    };
    let findings = levels.iter().map(|&level| (level, finding(level)));
    findings.min_by_key(|(_, finding)| rank(finding.status)).expect("there is a level")
}

/// How many times the median the longest 1% of games last, at least.
fn tail(level: &Level) -> Option<Estimate> {
    let (median, p99) = level.figures.turns.median.zip(level.figures.turns.p99)?;
    let over = |long: f64, usual: f64| long / usual.max(1.0);
    Some(Estimate {
        value: over(p99.value, median.value),
        low: over(p99.low, median.high),
        high: over(p99.high, median.low),
    })
}

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let levels = auditor.telling_levels()?;
    for level in auditor.levels()? {
        evidence.figure(&level.place(), "turns.tail", tail(level));
    }
    let judged = |level: &Level,
                  (topic, metric): (&'static str, &str),
                  estimate,
                  says: String,
                  (worst, weight)| {
        let figure = Datum { at: level.place(), metric: metric.into(), estimate };
        let says = format!("{}, {says}.", words::capitalised(&auditor.under(level)));
        Finding::judged(
            topic,
            says,
            figure,
            Limit::at_most(auditor.threshold(topic), worst),
            weight,
        )
        .deeper(auditor.in_full(level))
    };

    if auditor.seats == 1 {
        evidence.skip("draws", Status::NotApplicable, "There is one seat.");
    } else {
        let (level, mut finding) = worst(&levels, |level| {
            let rate = level.figures.draw_rate;
            let says = match rate {
                Some(rate) if rate.low == 1.0 => "every game is drawn".into(),
                _ => format!("{} of games are drawn", words::percent(rate)),
            };
            judged(level, ("draws", "draw_rate"), rate, says, (1.0, 0.9))
                .matters("Players want a winner.")
        });
        if finding.is_flaw() {
            finding.replay = auditor.example(&level.variant, |_, played| {
                played.outcome.is_none_or(Outcome::is_shared)
            })?;
        }
        evidence.findings.push(finding);
    }

    let cap = words::counted(auditor.audit.rules.max_turns().into(), "turn");
    let (level, mut finding) = worst(&levels, |level| {
        let figures = &level.figures;
        let (metric, rate) = match figures.endless_rate.filter(|endless| endless.value > 0.0) {
            Some(endless) => ("endless_rate", Some(endless)),
            None => ("unfinished_rate", figures.unfinished_rate),
        };
        let says = format!("{} of games are unfinished after {cap}", words::percent(rate));
        judged(level, ("unfinished", metric), rate, says, (0.2, 1.0))
            .matters("Nothing in the rules brings these overlong games to an end.")
    });
    if finding.is_flaw() {
        finding.replay = match level.figures.notable.as_ref().and_then(|notable| notable.unfinished)
        {
            Some(game) => Some(auditor.replay(&level.variant, game.number)),
            None => auditor.example(&level.variant, |_, played| played.outcome.is_none())?,
        };
    }
    evidence.findings.push(finding);

    let (level, mut finding) = worst(&levels, |level| {
        let turns = &level.figures.turns;
        let says = match turns.median.zip(turns.p99) {
            Some((median, p99)) => format!(
                "half of all games are over by turn {}, and one in a hundred lasts {} or more: {} times as long",
                median.value,
                p99.value,
                words::number(tail(level))
            ),
            None => "too many games go on for ever to tell how long the rest run".into(),
        };
        judged(level, ("tail", "turns.tail"), tail(level), says, (20.0, 0.7))
            .matters("Players cannot tell how long a game will take.")
    });
    if finding.is_flaw() {
        let long = level.figures.turns.p99.map_or(0.0, |p99| p99.low);
        finding.replay = match level.figures.notable.as_ref().and_then(|notable| notable.longest) {
            Some(game) => Some(auditor.replay(&level.variant, game.number)),
            None => auditor.example(&level.variant, |_, played| f64::from(played.turns) >= long)?,
        };
    }
    evidence.findings.push(finding);
    let shown = if level.is_one_game { &auditor.levels()?[0] } else { level };
    evidence.charts.extend(
        summary::charts(&shown.variant, &shown.figures, "")
            .into_iter()
            .filter(|chart| chart.name == "length"),
    );
    Ok(())
}
