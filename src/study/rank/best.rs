//! Bans under best play, each solved as `worth` does. Every card must be an item.

use super::experiment::Experiment;
use super::trial::EVERY_GAME;
use super::trial::{Conditions, Measured, Survey};
use crate::catalogue::{Bounds, Entry, Player, Variant};
use crate::engine::inspection::{CardGames, Intervention};
use crate::error::Result;
use crate::executor::Solver;
use crate::lab::{exact, settling};
use crate::measure::figures::Figures;
use crate::stats::{self, Estimate};

pub fn banned(lab: &Experiment, player: &Player, cards: &[usize]) -> Player {
    let items = cards.iter().filter_map(|&card| lab.cards.get(card)?.item);
    items.fold(player.clone(), |player, item| player.banned(item, &lab.entry.spec))
}

/// With the solver's bounds, unless they were shown not to matter.
fn solve(
    entry: &Entry,
    table: &Variant,
    solver: &Solver,
    outcomes: u64,
) -> Result<(Figures, Bounds)> {
    let (solved, is_settled) =
        match settling::settle(entry, table, &solver.weighing_at_most(outcomes)) {
            Err(error) if error.is_inexact() => (
                exact::solve(entry, table, Entry::LEAST_LEVEL, &solver.weighing_at_most(outcomes))?,
                false,
            ),
            settled => settled?,
        };
    let bounds = if is_settled { Bounds::new() } else { solved.figures.bounds.clone() };
    Ok((solved.figures, bounds))
}

/// From a figure over all games to one over those that have the cards.
fn where_stocked(lab: &Experiment, cards: &[usize], size: Estimate) -> Estimate {
    let (offers, games) = lab.offers(cards);
    let stock = stats::rate(offers, games, lab.sampling.confidence);
    let Some(stock) = stock.filter(|stock| stock.low > 0.0 && stock.high < EVERY_GAME) else {
        return size;
    };
    let even = lab.scale.even();
    let most = if lab.objective.has_shares() { 1.0 } else { f64::MAX };
    let [value, one, other] = [stock.value, stock.high, stock.low]
        .map(|stock| (even + (size.value - even) / stock).min(most));
    Estimate { value, low: one.min(other), high: one.max(other) }
}

pub fn measure(
    lab: &Experiment,
    conditions: &Conditions,
    trials: &[Intervention],
) -> Result<Survey> {
    let (entry, objective) = (lab.entry, lab.objective);
    let (optimal, outcomes) = (&lab.panel.player, lab.outcomes);
    let free = banned(lab, optimal, &conditions.removed);
    let tables = Vec::from_iter(trials.iter().map(|Intervention { cards, .. }| {
        let others = banned(lab, &free, cards);
        let table = |players| Variant {
            watch: lab.cards[cards[0]].item,
            ..objective.variant(&entry.spec.name, &conditions.rules, players)
        };
        (table([&free, &others]), table([&others; 2]))
    }));
    let solved = lab.executor.solve_each(&tables, |(with, without), solver| {
        let within = solver.weighing_at_most(outcomes);
        let (figures, bounds) = solve(entry, with, solver, outcomes)?;
        let advantage = settling::solved_advantage(entry, objective, figures, without, &within)?;
        let (size, buy_rate, gain) = (advantage.size, advantage.figures.buy_rate, advantage.gain);
        Ok(Measured { size, bounds, buy_rate, gain, ..Measured::default() })
    });
    let complete = |(solved, trial): (Result<Measured>, &Intervention)| {
        let measured = solved?;
        let size = measured.size.map(|size| where_stocked(lab, &trial.cards, size));
        let in_stock =
            |rate: Estimate| Estimate::exact(rate.value / lab.stock(trial.cards[0]).unwrap_or(1.0));
        Ok(Measured { size, appeal: measured.buy_rate.map(in_stock), ..measured })
    };
    let trials = solved.into_iter().zip(trials).map(complete).collect::<Result<_>>()?;
    Ok(Survey { trials, usual: CardGames::default(), unfinished: None })
}
