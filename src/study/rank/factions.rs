//! A verdict for each faction, and the numbers that make them fair.

use super::lab::{Lab, Play};
use super::prices::{Column, stepped};
use super::result::{Factions, RankedFaction, Verdict};
use crate::catalogue::Entry;
use crate::error::{Kind, Result};
use crate::game::{Settings, even_share};
use crate::lab::objective::{Scale, Yardstick};
use crate::lab::{Effort, Sampling, exact};
use crate::measure::figures::{Figures, WinShare, part};

/// The furthest from even that a sound faction's share lies, as in an audit.
const LEEWAY: f64 = 0.05;
/// A repair aims this much closer, as players who have trained for it will differ.
const AIM: f64 = 0.5;

/// Learned players do not train on for `rules`.
pub fn measure(lab: &Lab, rules: &Settings, sampling: Sampling) -> Result<Factions> {
    let spec = &lab.entry.spec;
    let figures = match &lab.play {
        Play::Best(optimal, outcomes) => {
            let solver = lab.executor.solver().weighing_at_most(*outcomes);
            exact::solve(lab.entry, &lab.table(optimal, rules), Entry::LEAST_LEVEL, &solver)?
                .figures
        }
        Play::Learned(learner, _) => {
            let is_as_trained = rules == lab.rules || spec.has_no_decisions;
            let player = if is_as_trained {
                learner.clone()
            } else {
                lab.entry.player(&learner.retyped(["adapt=never".into()]))?
            };
            let (table, sampling) =
                (lab.table(&player, rules), sampling.shared_by(spec.factions.len()));
            let sample = sampling.sample(lab.executor, &table, &[])?;
            lab.executor.go_on()?;
            lab.played.set(lab.played.get() + sample.tally.games());
            Figures::sampled(spec, &table, Vec::new(), sampling.seed, &sample)
        }
    };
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
    let leeway =
        if let Scale::Gain { deviation } = lab.scale { 2.0 * deviation * LEEWAY } else { LEEWAY };
    let rank = |(faction, of)| {
        let figure = figure(of);
        RankedFaction {
            faction,
            verdict: Verdict::within(figure, even - leeway, even + leeway),
            figure,
        }
    };
    let mut ranked = Vec::from_iter(figures.factions.iter().enumerate().map(rank));
    ranked.sort_by(|one, other| part(other.figure).total_cmp(&part(one.figure)));
    Ok(Factions { ranked, figures, even, leeway })
}

pub fn rank(lab: &Lab) -> Result<Factions> {
    lab.executor.progress.stage("Playing the factions", None);
    let games = lab.budget / if lab.cards.is_empty() { 4 } else { 10 };
    measure(lab, lab.rules, Sampling { effort: Effort::Games(games.max(100)), ..lab.sampling })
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
pub fn repair(lab: &Lab, columns: &[Column], rules: &Settings) -> Result<Settings> {
    let (spec, mut rules) = (&lab.entry.spec, rules.clone());
    let Some(sheet) = &spec.faction_sheet else { return Ok(rules) };
    let games = (lab.budget / 100).max(500 * spec.factions.len() as u64);
    for step in 0..8 * spec.factions.len() {
        lab.executor.progress.stage(&format!("Repairing the factions, step {}", step + 1), None);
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
