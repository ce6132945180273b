//! A verdict for each faction.

use super::cards::Scope;
use super::experiment::Experiment;
use super::result::{Factions, RankedFaction};
use crate::catalogue::{Entry, Player};
use crate::error::Result;
use crate::game::{Settings, even_share};
use crate::lab::objective::Yardstick;
use crate::lab::strength::LearnerStrength;
use crate::lab::verdict::Verdict;
use crate::lab::{Sampling, exact};
use crate::measure::figures::{Figures, WinShare, part};
use crate::stats::Estimate;

/// The part of a ranking's budget for the factions, and that where there are no cards.
const PART: f64 = 0.1;
const PART_ALONE: f64 = 0.25;

pub fn figures(
    lab: &Experiment,
    player: &Player,
    rules: &Settings,
    sampling: Sampling,
) -> Result<Figures> {
    let under = lab.under(rules).with(sampling.shared_by(lab.entry.spec.factions.len().max(1)));
    if !lab.is_sampled() {
        let solver = lab.executor.solver().weighing_at_most(lab.outcomes);
        return Ok(exact::solve(
            lab.entry,
            &under.table(player, player),
            Entry::LEAST_LEVEL,
            &solver,
        )?
        .figures);
    }
    let figures = under.figures(&under.table(player, player))?;
    lab.played.set(lab.played.get() + figures.counts.as_ref().map_or(0, |counts| counts.games));
    Ok(figures)
}

/// The figure that says how well a faction or a seat does.
pub fn merit(lab: &Experiment, of: &WinShare) -> Option<Estimate> {
    match lab.objective.yardstick {
        Yardstick::Share if lab.objective.members() == 1 => of.share,
        Yardstick::Payoff => of.payoff,
        _ => of.win_rate,
    }
}

pub fn judge(lab: &Experiment, figures: Figures, weaker: Option<Figures>) -> Factions {
    let has_shares = lab.objective.has_shares() && lab.objective.members() == 1;
    let figure = |of: &WinShare| merit(lab, of);
    let values =
        Vec::from_iter(figures.factions.iter().filter_map(figure).map(|figure| figure.value));
    let even = match has_shares {
        true => even_share(lab.objective.seats),
        false => values.iter().sum::<f64>() / values.len().max(1) as f64,
    };
    let leeway = lab.scale.leeway();
    let rank = |(faction, of)| {
        let (figure, weaker) = (
            figure(of),
            weaker.as_ref().and_then(|weaker: &Figures| figure(weaker.factions.get(faction)?)),
        );
        let verdict =
            Verdict::of_a_deal(figure, weaker, lab.panel.doubt(), even - leeway, even + leeway);
        RankedFaction { faction, verdict, figure }
    };
    let mut ranked = Vec::from_iter(figures.factions.iter().enumerate().map(rank));
    ranked.sort_by(|one, other| part(other.figure).total_cmp(&part(one.figure)));
    Factions { ranked, figures, weaker, even }
}

pub fn rank(lab: &Experiment, scope: Scope) -> Result<Factions> {
    lab.stage("Playing the factions", part_of_a_ranking(lab));
    let games = (lab.budget as f64 * if lab.cards.is_empty() { PART_ALONE } else { PART }) as u64;
    let play =
        |player, games: u64| figures(lab, player, lab.rules, lab.playing(games.max(100)).sampling);
    let own = play(&lab.panel.player, games)?;
    let weaker = lab
        .panel
        .weaker()
        .filter(|_| scope.rechecks)
        .map(|weaker| play(weaker, games / LearnerStrength::RECHECK));
    Ok(judge(lab, own, weaker.transpose()?))
}

/// With the games of the weaker player.
pub fn part_of_a_ranking(lab: &Experiment) -> f64 {
    match (lab.entry.spec.factions.is_empty(), lab.cards.is_empty()) {
        (true, _) => 0.0,
        (false, true) => PART_ALONE * (1.0 + 1.0 / LearnerStrength::RECHECK as f64),
        (false, false) => PART,
    }
}
