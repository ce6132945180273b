//! A verdict for each faction, and the numbers that make them fair.

use super::experiment::Experiment;
use super::prices::{Column, stepped};
use super::result::{Factions, RankedFaction};
use crate::catalogue::{Entry, Player};
use crate::error::{Kind, Result};
use crate::executor::Cost;
use crate::game::{Settings, even_share};
use crate::lab::objective::{Scale, Yardstick};
use crate::lab::strength::LearnerStrength;
use crate::lab::verdict::Verdict;
use crate::lab::{Effort, Level, Sampling, exact};
use crate::measure::figures::{Figures, WinShare, part};

/// The furthest from even that a sound faction's share lies, as in an audit.
const LEEWAY: f64 = 0.05;
/// A repair aims this much closer, as players who have trained for it will differ.
const AIM: f64 = 0.5;
/// A repair takes at most this many steps for each faction.
const STEPS_OF_A_FACTION: usize = 8;
/// The part of a ranking's budget for the factions, and that where there are no cards.
const PART: f64 = 0.1;
const PART_ALONE: f64 = 0.25;

/// A learned `player` does not train on for `rules`.
fn figures(
    lab: &Experiment,
    player: &Player,
    rules: &Settings,
    sampling: Sampling,
) -> Result<Figures> {
    let under = lab.under(rules).with(sampling.shared_by(lab.entry.spec.factions.len()));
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
    let player = match lab.panel.learner().is_some() && rules != lab.rules {
        true => lab.entry.player(&player.retyped(["adapt=never".into()]))?,
        false => player.clone(),
    };
    let figures = under.figures(&under.table(&player, &player))?;
    lab.played.set(lab.played.get() + figures.counts.as_ref().map_or(0, |counts| counts.games));
    Ok(figures)
}

fn measure(lab: &Experiment, rules: &Settings, sampling: Sampling) -> Result<Factions> {
    Ok(judge(lab, figures(lab, &lab.panel.player, rules, sampling)?, None))
}

pub fn leeway(lab: &Experiment) -> f64 {
    if let Scale::Gain { deviation } = lab.scale { 2.0 * deviation * LEEWAY } else { LEEWAY }
}

fn judge(lab: &Experiment, figures: Figures, weaker: Option<Figures>) -> Factions {
    let has_shares = lab.objective.has_shares() && lab.objective.members() == 1;
    let figure = |of: &WinShare| match lab.objective.yardstick {
        _ if has_shares => of.share,
        Yardstick::Payoff => of.payoff,
        _ => of.win_rate,
    };
    let values =
        Vec::from_iter(figures.factions.iter().filter_map(figure).map(|figure| figure.value));
    let even = match has_shares {
        true => even_share(lab.objective.seats),
        false => values.iter().sum::<f64>() / values.len().max(1) as f64,
    };
    let leeway = leeway(lab);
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
    Factions { ranked, figures, weaker, even, leeway }
}

pub fn rank(lab: &Experiment) -> Result<Factions> {
    lab.stage("Playing the factions", part_of_a_ranking(lab));
    let games = (lab.budget as f64 * if lab.cards.is_empty() { PART_ALONE } else { PART }) as u64;
    let play =
        |player, games: u64| figures(lab, player, lab.rules, lab.playing(games.max(100)).sampling);
    let own = play(&lab.panel.player, games)?;
    let weaker = lab.panel.weaker().map(|weaker| play(weaker, games / LearnerStrength::RECHECK));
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

fn games_of_a_step(lab: &Experiment) -> u64 {
    (lab.budget / 100).max(500 * lab.entry.spec.factions.len() as u64)
}

/// What one [`repair`] may spend at this `level`: at each step, both ways for each number of one faction.
pub fn cost_of_a_repair(lab: &Experiment, level: Level) -> Cost {
    let rows = lab.entry.spec.faction_sheet.iter().flat_map(|sheet| &sheet.rows);
    let tables = STEPS_OF_A_FACTION * rows.map(|row| 1 + 2 * row.numbers.len()).sum::<usize>();
    let games = (tables as u64 * games_of_a_step(lab)) as f64;
    match level {
        Level::Best => Cost::solves(tables),
        Level::Learned => Cost { learned_games: games, ..Cost::NOTHING },
        _ => Cost::of_a_game(&lab.table(&lab.panel.player, &lab.panel.player)) * games,
    }
}

impl Factions {
    fn edges(&self) -> impl Iterator<Item = (usize, f64)> {
        self.ranked.iter().filter_map(|one| Some((one.faction, one.figure?.value - self.even)))
    }

    fn imbalance(&self) -> f64 {
        self.edges().map(|(_, edge)| edge * edge).sum()
    }
}

/// Moves one number at a time by a little: of the faction furthest from even for which that helps, the
/// number that helps most for the size of its change. With no `columns`, any may move.
pub fn repair(lab: &Experiment, columns: &[Column], rules: &Settings) -> Result<Settings> {
    let (spec, mut rules) = (&lab.entry.spec, rules.clone());
    let Some(sheet) = &spec.faction_sheet else { return Ok(rules) };
    let (games, budget) = (games_of_a_step(lab), &lab.executor.budget);
    budget.stage("Repairing the factions", cost_of_a_repair(lab, lab.panel.level));
    for step in
        (0..STEPS_OF_A_FACTION * spec.factions.len()).take_while(|_| budget.left() != Cost::NOTHING)
    {
        lab.executor.progress.doing(&format!("Repairing the factions, step {}", step + 1));
        let sampling = Sampling { effort: Effort::Games(games), ..lab.fresh_sampling() };
        let now = measure(lab, &rules, sampling)?;
        let mut edges =
            Vec::from_iter(now.edges().filter(|(_, edge)| edge.abs() > AIM * now.leeway));
        edges.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
        let mut best: Option<(f64, Settings)> = None;
        for (faction, _) in edges {
            let may_move = |column: &String| {
                columns.is_empty() || columns.contains(&Column::Named(column.clone()))
            };
            for cell in sheet.rows[faction].numbers.iter().filter(|cell| may_move(&cell.column)) {
                let size = rules.get(&cell.option).number().unwrap_or(0.0).abs().max(1.0);
                let steps = libm::ceil(size / 25.0) as i64;
                for changed in [steps, -steps]
                    .into_iter()
                    .filter_map(|steps| stepped(spec, &rules, &cell.option, steps))
                {
                    let after = match measure(lab, &changed, sampling) {
                        Err(error) if error.kind == Kind::Failure || error.is_inexact() => continue,
                        after => after?,
                    };
                    let stalls = part(after.figures.unfinished_rate)
                        > part(now.figures.unfinished_rate) + 0.01;
                    let gain = (now.imbalance() - after.imbalance()) * (size / steps as f64).sqrt();
                    if !stalls
                        && after.imbalance() < 0.97 * now.imbalance()
                        && best.as_ref().is_none_or(|best| gain > best.0)
                    {
                        best = Some((gain, changed));
                    }
                }
            }
            if best.is_some() {
                break;
            }
        }
        let Some((_, better)) = best else { break };
        rules = better;
    }
    Ok(rules)
}
