//! Runaway leaders and comebacks, from each side's chance to win as the game goes on.

use super::auditor::{Auditor, FEWEST_GAMES};
use super::evidence::Comebacks;
use super::evidence::{Evidence, SkipReason};
use super::finding::{ExampleGame, Finding, FlawThreshold, Topic};
use super::result::CheckResult;
use crate::catalogue::Variant;
use crate::engine::inspection::{Courses, Lens};
use crate::error::Result;
use crate::game::Sides;
use crate::input::numbers::round_down;
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::measure::sample::moments;
use crate::stats::{self, Confidence, Estimate, Moments, Ratio};

/// The playouts for each chance, in order of preference. Fewer than the last could not tell a
/// certain win from a likely one.
const PLAYOUTS: [u32; 3] = [200, 60, 20];
/// The playouts may cost this many budgets.
const BUDGETS: u64 = 5;
const MOST_GAMES: u64 = 5000;
/// Playouts are cut until this many games fit the budget.
const ENOUGH_GAMES: u64 = 300;

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let game_type = auditor.entry.spec.game_type;
    let dealt = (game_type.sides == Sides::DealtTeams).then_some(SkipReason::DealtTeams);
    let for_payoffs = game_type.payoffs.map(|_| SkipReason::Payoffs);
    if let Some(reason) = auditor.why_no_rival().or(for_payoffs).or(dealt) {
        result.skip(Topic::Runaway, reason);
        return Ok(());
    }
    let (variant, playouts, games) = plan(auditor, result)?;
    if games < FEWEST_GAMES {
        result.skip(Topic::Runaway, SkipReason::PlayoutsOverBudget);
        return Ok(());
    }
    let inspected = auditor.inspect(&variant, games, Lens::Course { playouts })?;
    let courses = &inspected.all.inspection.courses;
    let confidence = auditor.sampling(games, 3).confidence;
    let decided_at = inspected.figure(|_, seen| decided_at(&seen.courses, confidence));
    let comeback_rate = inspected.figure(|_, seen| comeback_rate(&seen.courses, confidence));
    let lead_changes = inspected.figure(|_, seen| {
        stats::mean(&moments(seen.courses.lead_changes), seen.courses.games, 1, None, confidence)
    });
    let mut kept = Vec::from_iter(inspected.trainings.0[0].inspection.courses.kept.clone());
    let judged = [
        (result.record(&Place::default(), Metric::DecidedAt, decided_at), "decided"),
        (result.record(&Place::default(), Metric::ComebackRate, comeback_rate), "comebacks"),
    ];
    result.record(&Place::default(), Metric::LeadChanges, lead_changes);
    if kept.is_empty() {
        result.skip(Topic::Runaway, SkipReason::NoSingleWinner(variant));
        return Ok(());
    }

    let (figure, threshold) = judged
        .into_iter()
        .filter(|(figure, _)| figure.estimate.is_some())
        .map(|(figure, name)| (figure, FlawThreshold::at_least(auditor.threshold(name), 0.0)))
        .min_by_key(|(figure, threshold)| threshold.judge(figure.estimate))
        .expect("a game was decided");
    kept.sort_by_key(|(_, course)| course.decided_at);
    let mut typical = [1, 3, 5, 7, 9].map(|tenth| kept[kept.len() * tenth / 10].clone()).to_vec();
    typical.dedup_by_key(|(number, _)| *number);
    let median_game = ExampleGame::new(&variant, kept[kept.len() / 2].0);
    let evidence = Evidence::Comebacks(Box::new(Comebacks {
        variant,
        playouts,
        games: courses.games,
        decided_at,
        comeback_rate,
        lead_changes,
        typical,
    }));
    let finding = Finding::judged(Topic::Runaway, evidence, figure, threshold, 0.7);
    auditor.add_watched(result, finding, median_game);
    Ok(())
}

/// The matchup to watch, the playouts for each chance, and the games that fit the budget.
fn plan(auditor: &Auditor, result: &mut CheckResult) -> Result<(Variant, u32, u64)> {
    if let Some(best) = auditor.best_player()? {
        let variant = auditor.matchup(best, best);
        if auditor.uses_chance(&variant)? {
            return Ok((variant, 0, auditor.part_of_budget(20).min(MOST_GAMES)));
        }
    }
    let moments = auditor.moments()?;
    // A playout plays half a game, on average.
    let games = |playouts: u32| {
        round_down(BUDGETS * auditor.budget / (moments * u64::from(playouts) / 2)).min(MOST_GAMES)
    };
    let playouts = PLAYOUTS
        .into_iter()
        .find(|&playouts| games(playouts) >= ENOUGH_GAMES)
        .unwrap_or(PLAYOUTS[2]);
    let variant = auditor.learned_matchup(result)?.map_or_else(|| auditor.varied_matchup(), Ok)?;
    Ok((variant, playouts, games(playouts)))
}

fn decided_at(courses: &Courses, confidence: Confidence) -> Option<Estimate> {
    let ratio = Ratio::of_fixed(moments(courses.decided_at), 1, courses.games);
    stats::proportion(&Ratio { scale: Courses::WHOLE, ..ratio }, 1, confidence)
}

fn comeback_rate(courses: &Courses, confidence: Confidence) -> Option<Estimate> {
    let comebacks = Moments { sum: courses.comebacks.into(), squares: courses.comebacks.into() };
    stats::proportion(&Ratio::of_fixed(comebacks, 1, courses.with_favourite), 1, confidence)
}
