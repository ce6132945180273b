//! Whether there is more than one way to win, as `rank` finds it.

use super::auditor::Auditor;
use super::evidence::Evidence;
use super::finding::{ExampleGame, Finding, FindingStatus, Topic};
use super::result::CheckResult;
use crate::error::Result;
use crate::failure::caught;
use crate::lab::Level;
use crate::script::is_script;
use crate::study::plans::{FINALISTS, PathsVerdict, PlanSearch};

/// The plans may play so many of the audit's budgets.
const BUDGETS: u64 = 6;

/// A game with one path may be meant so, and that is noted. It is a flaw only where the player was offered cards, and
/// one plan for them beats every other by the threshold of a dominant strategy.
pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let spec = &auditor.entry.spec;
    if spec.has_no_decisions || !(spec.has_cards() || is_script(&spec.name)) {
        return Ok(());
    }
    let table = auditor.executor.seat(&auditor.matchup(&auditor.random, &auditor.random))?;
    let takes = caught(|| table.takes(spec))?;
    if takes.keys.is_empty() {
        return Ok(());
    }
    let (level, player) = match (auditor.best_player()?, auditor.learner_for_best()?) {
        (Some(_), _) => (Level::Best, auditor.entry.player("optimal:ties=random")?),
        (_, Some(learner)) => (Level::Learned, learner.clone()),
        _ => return Ok(()),
    };
    let search = PlanSearch {
        lab: auditor.lab,
        takes: &takes,
        scale: auditor.scale()?,
        level,
        player: &player,
        strategies: PlanSearch::strategies_of(auditor.entry, &auditor.audit.players)?,
        favoured: PlanSearch::league_of(auditor.panel.get().and_then(|panel| panel.learner())),
        finalists: FINALISTS,
        games: BUDGETS * auditor.budget,
    };
    let Some(paths) = search.run()? else { return Ok(()) };
    let dominant = paths.scale.at(auditor.threshold("dominant"));
    let rules = paths.field.others(0).all(|other| paths.field.duels[0][other].low > dominant);
    let status = match paths.verdict {
        PathsVerdict::Dominant if rules && takes.cards() > 1 => FindingStatus::Flaw,
        PathsVerdict::Dominant | PathsVerdict::Blend | PathsVerdict::Undecided => {
            FindingStatus::Noted
        }
        PathsVerdict::Several | PathsVerdict::Ring(_) => FindingStatus::Sound,
    };
    let (table, game) = &paths.plans[0].example;
    result.findings.push(Finding {
        severity: 0.15,
        is_learned: level == Level::Learned,
        example: Some(ExampleGame::new(table, *game)),
        ..Finding::new(Topic::Paths, status, Evidence::Paths(paths.clone().into()))
    });
    Ok(())
}
