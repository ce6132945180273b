//! What goes unused: turns with no choice, moves that are never made, events that never happen.

use super::auditor::Auditor;
use super::finding::{Evidence, Finding, Limit, Status};
use crate::catalogue::Variant;
use crate::error::Result;
use crate::explain::{summary, words};
use crate::input::names::{for_shell, quote};
use crate::measure::data::{Datum, Place};
use crate::measure::figures::part;
use crate::measure::sample::moments;
use crate::sim::inspection::{Lens, Usage};
use crate::sim::{Measure, Sums};
use crate::stats::{self, Confidence, Estimate, Ratio};

/// Naming every move on offer is slow, so this is the most games watched.
const MOST_GAMES: u64 = 10_000;
/// A move is judged once `random` would have made it this often.
const OFTEN: u64 = 100;
const MAX_NAMED: usize = 6;

/// A part of a whole, where both were summed over this many games.
fn rate(part: Sums, whole: Sums, games: u64, confidence: Confidence) -> Option<Estimate> {
    let ratio =
        Ratio { part: moments(part), whole: moments(whole), cross: part.by_whole, scale: 1 };
    stats::proportion(&ratio, (whole.sum as u64).div_ceil(games), confidence)
}

pub fn forced_turns(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    if auditor.entry.spec.has_no_decisions {
        evidence.figure(&Place::default(), "no_choice_rate", Some(Estimate::exact(1.0)));
        evidence.skip("no_choice", Status::NotApplicable, "There are no decisions.");
        return Ok(());
    }
    let (variant, games) = (auditor.varied()?, auditor.part_of_budget(20).min(MOST_GAMES));
    let (tally, seen) = auditor.inspect(&variant, games, Lens::Choices)?;
    let forced = rate(
        seen.choices.forced_turns,
        tally.sums(Measure::Turns),
        games,
        auditor.sampling(games, 1).confidence,
    );
    let says = format!(
        "{}, {} of turns offer no choice of move.",
        words::capitalised(&summary::level(&variant)),
        words::percent(forced)
    );
    let figure = evidence.figure(&Place::default(), "no_choice_rate", forced);
    let finding = Finding::judged(
        "no_choice",
        says,
        figure,
        Limit::at_most(auditor.threshold("no_choice"), 1.0),
        0.5,
    );
    let replay = finding.is_flaw().then(|| auditor.replay(&variant, 0));
    evidence.findings.push(Finding {
        replay,
        ..finding.matters("The game mostly plays itself.").deeper(auditor.command("play"))
    });
    Ok(())
}

/// A table that weighs every move, and its games. A fixed strategy may just not know of one.
fn good_players(auditor: &Auditor) -> Result<Option<(Variant, u64)>> {
    if let Some(best) = auditor.best_player()? {
        let variant = auditor.table(best, best);
        if auditor.executor.seat(&auditor.entry.playable(&variant).0)?.uses_chance() {
            return Ok(Some((variant, auditor.part_of_budget(20).min(MOST_GAMES))));
        }
    }
    Ok(auditor
        .table_of_searches()?
        .map(|(search, games)| (auditor.table(&search, &search), games / 2)))
}

pub fn moves(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    if auditor.entry.spec.has_no_decisions {
        evidence.skip("rare_move", Status::NotApplicable, "There are no decisions.");
        return Ok(());
    }
    let Some((variant, games)) = good_players(auditor)? else {
        evidence.skip(
            "rare_move",
            Status::OverBudget,
            "Neither best play nor a table of `mcts` players fits the budget.",
        );
        return Ok(());
    };
    let moves = auditor.inspect(&variant, games, Lens::Choices)?.1.choices.moves;
    let (confidence, under) = (
        auditor.sampling(games, moves.len()).confidence,
        words::capitalised(&summary::level(&variant)),
    );
    let mut judged: Vec<(&String, &Usage, Datum, Limit)> = Vec::new();
    for (name, usage) in &moves {
        let figure = evidence.figure(
            &Place::default().with("move", name),
            "move_rate",
            rate(usage.made, usage.offered, games, confidence),
        );
        let by_chance = usage.by_chance as f64 / Usage::WHOLE as f64 / usage.offered.sum as f64;
        if usage.by_chance >= OFTEN * Usage::WHOLE {
            judged.push((
                name,
                usage,
                figure,
                Limit::at_least(auditor.threshold("rare_move") * by_chance, 0.0),
            ));
        }
    }
    let rank = |(_, _, figure, limit): &(_, _, Datum, Limit)| {
        (limit.judge(figure.estimate), part(figure.estimate) / limit.at.max(1e-12))
    };
    judged.sort_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
    let Some((name, usage, figure, limit)) = judged.first().cloned() else {
        evidence.skip(
            "rare_move",
            Status::Undecided,
            format!("{under}, no move was on offer often enough to judge."),
        );
        return Ok(());
    };
    let dead = judged[1..].iter().filter(|other| rank(other).0 == Status::Flaw);
    let dead: Vec<String> = dead.map(|(name, ..)| quote(name)).collect();
    let mut says = format!(
        "{under}, the rarest of {} is {}, made {} of the times that it is on offer.",
        words::counted(judged.len() as u64, "common move"),
        quote(name),
        words::percent(figure.estimate)
    );
    if !dead.is_empty() {
        says += &format!(" Hardly made either: {}.", words::some_of(dead, MAX_NAMED));
    }
    let finding = Finding::judged("rare_move", says, figure, limit, 0.35)
        .matters("A move that good players never need is one more rule to learn, and a trap for beginners.")
        .deeper(format!("{} --adviser {}", auditor.command("play"), for_shell(&variant.players[0].name)));
    evidence.findings.push(Finding {
        replay: finding.is_flaw().then(|| auditor.replay(&variant, usage.first_game)),
        ..finding
    });
    Ok(())
}

pub fn events(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let (declared, levels) = (&auditor.entry.spec.events, auditor.levels()?);
    if declared.is_empty() {
        evidence.skip("events", Status::NotApplicable, "The game declares no events.");
        return Ok(());
    }
    let is_silent =
        |&event: &usize| levels.iter().all(|level| part(level.figures.events[event].1) == 0.0);
    let silent: Vec<usize> = (0..declared.len()).filter(is_silent).collect();
    let Some(&first) = silent.first() else {
        evidence.skip("events", Status::Sound, "Every declared event happens.");
        return Ok(());
    };
    let games = levels
        .iter()
        .filter_map(|level| level.figures.counts.as_ref())
        .map(|counts| counts.games)
        .sum();
    let names = silent.iter().map(|&event| quote(&declared[event].name)).collect();
    let says = format!(
        "{} never happened, in {} at any level of play.",
        words::some_of(names, MAX_NAMED),
        words::counted(games, "game")
    );
    let simple = auditor.simple()?;
    let figure = Datum {
        at: simple.place(),
        metric: format!("events.{}", declared[first].name),
        estimate: simple.figures.events[first].1,
    };
    let finding = Finding::new("events", Status::Flaw, says)
        .matters(
            "The rule behind such an event is switched off, out of reach, or never worth using.",
        )
        .deeper(auditor.in_full(simple));
    evidence.findings.push(Finding { figure: Some(figure), severity: 0.15, ..finding });
    Ok(())
}
