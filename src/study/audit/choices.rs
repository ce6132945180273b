//! What goes unused: turns with no choice, and moves that are never made.

use super::auditor::Auditor;
use super::evidence::ForcedTurns;
use super::evidence::RarestMove;
use super::evidence::{Evidence, SkipReason};
use super::finding::{ExampleGame, Finding, FindingStatus, FlawThreshold, Topic};
use super::result::CheckResult;
use crate::catalogue::{PlayerKind, Variant};
use crate::engine::Measure;
use crate::engine::inspection::{Lens, Usage};
use crate::error::Result;
use crate::measure::Metric;
use crate::measure::data::{Datum, Place};
use crate::measure::figures::part;
use crate::measure::sample::rate_over_games;
use crate::stats::Estimate;
use crate::study::ties;

/// Naming every move on offer is slow, so this is the most games watched.
const MOST_GAMES: u64 = 10_000;
/// A move is common, and so is judged, once `random` would have made it this often.
const COMMON: u64 = 100;

struct CommonMove<'a> {
    name: &'a str,
    first_game: u64,
    figure: Datum,
    threshold: FlawThreshold,
}

impl CommonMove<'_> {
    fn status(&self) -> FindingStatus {
        self.threshold.judge(self.figure.estimate)
    }

    /// Its rate, as a multiple of its threshold.
    fn relative_rate(&self) -> f64 {
        part(self.figure.estimate) / self.threshold.at.max(1e-12)
    }
}

pub fn forced_turns(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    if auditor.entry.spec.has_no_decisions {
        result.record(&Place::default(), Metric::NoChoiceRate, Some(Estimate::exact(1.0)));
        result.skip(Topic::NoChoice, SkipReason::NoDecisions);
        return Ok(());
    }
    let usual = auditor.learned_matchup(result)?.map_or_else(|| auditor.varied_matchup(), Ok)?;
    let better = if auditor.is_random(&usual) { good_players(auditor, result)? } else { None };
    let (variant, games) = better.unwrap_or((usual, auditor.part_of_budget(20).min(MOST_GAMES)));
    let inspected = auditor.inspect(&variant, games, Lens::Choices)?;
    let confidence = auditor.sampling(games, 1).confidence;
    let rate = inspected.figure(|tally, seen| {
        rate_over_games(
            seen.choices.forced_turns,
            tally.sums(Measure::Turns),
            tally.games(),
            confidence,
        )
    });
    let figure = result.record(&Place::default(), Metric::NoChoiceRate, rate);
    let threshold = FlawThreshold::at_most(auditor.threshold("no_choice"), 1.0);
    let example = ExampleGame::new(&variant, 0);
    let decisions_per_turn = inspected.decisions_per_turn();
    let evidence = Evidence::ForcedTurns(ForcedTurns { variant, rate, decisions_per_turn });
    let finding = Finding::judged(Topic::NoChoice, evidence, figure, threshold, 0.5);
    auditor.add_watched(result, finding, example);
    Ok(())
}

/// A matchup of players who weigh every move, and its number of games. A fixed strategy will not
/// do, as its author may have left a move out.
fn good_players(auditor: &Auditor, result: &mut CheckResult) -> Result<Option<(Variant, u64)>> {
    if let Some(variant) = auditor.learned_matchup(result)? {
        return Ok(Some((variant, auditor.part_of_budget(20).min(MOST_GAMES))));
    }
    if let Some(best) = auditor.best_player()? {
        let variant = auditor.matchup(best, best);
        if auditor.uses_chance(&variant)? {
            return Ok(Some((variant, auditor.part_of_budget(20).min(MOST_GAMES))));
        }
    }
    let search = auditor.search_at_every_seat()?;
    Ok(search.map(|(search, games)| (auditor.matchup(&search, &search), games / 2)))
}

pub fn moves(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    if auditor.entry.spec.has_no_decisions {
        result.skip(Topic::RareMove, SkipReason::NoDecisions);
        return Ok(());
    }
    let Some((variant, games)) = good_players(auditor, result)? else {
        result.skip(Topic::RareMove, SkipReason::GoodPlayOverBudget);
        return Ok(());
    };
    judge_moves(auditor, result, variant.clone(), games)?;
    // Best play takes the first of equally good moves, which is no fault of the others.
    if variant.players[0].kind == PlayerKind::Optimal
        && result.findings[0].status != FindingStatus::Sound
    {
        *result = CheckResult::default();
        judge_moves(auditor, result, ties::at_random(auditor.entry, &variant)?, games)?;
    }
    Ok(())
}

fn judge_moves(
    auditor: &Auditor,
    result: &mut CheckResult,
    variant: Variant,
    games: u64,
) -> Result<()> {
    let inspected = auditor.inspect(&variant, games, Lens::Choices)?;
    let moves = &inspected.all.inspection.choices.moves;
    let confidence = auditor.sampling(games, moves.len()).confidence;
    let mut common = Vec::new();
    for (name, usage) in moves {
        let rate = inspected.figure(|tally, seen| {
            let usage = seen.choices.moves.get(name)?;
            rate_over_games(usage.made, usage.offered, tally.games(), confidence)
        });
        let figure = result.record(&Place::default().with("move", name), Metric::MoveRate, rate);
        if usage.by_chance >= COMMON * Usage::WHOLE {
            let by_chance = usage.by_chance as f64 / Usage::WHOLE as f64 / usage.offered.sum as f64;
            let threshold =
                FlawThreshold::at_least(auditor.threshold("rare_move") * by_chance, 0.0);
            common.push(CommonMove { name, first_game: usage.first_game, figure, threshold });
        }
    }
    common.sort_by(|a, b| {
        a.status().cmp(&b.status()).then(a.relative_rate().total_cmp(&b.relative_rate()))
    });
    let Some((rarest, others)) = common.split_first() else {
        result.skip(Topic::RareMove, SkipReason::NoCommonMove(variant));
        return Ok(());
    };
    if result.is_learned {
        let is_overlooked = |figure: &Datum| {
            common.iter().any(|one| one.figure == *figure && one.status() != FindingStatus::Sound)
        };
        result.data.doubt(is_overlooked);
    }
    let also_rare = others.iter().filter(|other| other.status() == FindingStatus::Flaw);
    let example = ExampleGame::new(&variant, rarest.first_game);
    let evidence = Evidence::RarestMove(Box::new(RarestMove {
        variant,
        name: rarest.name.into(),
        rate: rarest.figure.estimate,
        common_moves: common.len(),
        also_rare: also_rare.map(|other| other.name.into()).collect(),
    }));
    let finding =
        Finding::judged(Topic::RareMove, evidence, rarest.figure.clone(), rarest.threshold, 0.35);
    result.findings.push(Finding { example: finding.is_flaw().then_some(example), ..finding });
    Ok(())
}
