//! A verdict for each thing that chance deals to a seat. That is a randomised trial already, so the usual games show it.

use super::experiment::{Experiment, LEAST_GAMES};
use crate::catalogue::Variant;
use crate::engine::inspection::{Close, Deal, Lens, MOST_NAMES, SeatGames};
use crate::error::Result;
use crate::executor::Batch;
use crate::game::Sides;
use crate::lab::Sampling;
use crate::lab::objective::Yardstick;
use crate::lab::verdict::Verdict;
use crate::measure::figures::part;
use crate::stats::{self, Estimate, Signed};

/// The part of a ranking's budget for the usual games.
pub const PART: f64 = 0.15;
/// Games go on until each share is known to this part of the leeway.
const PRECISION: f64 = 0.4;

#[derive(Debug, Clone)]
pub struct Dealt {
    pub name: String,
    pub verdict: Verdict,
    /// The share of the seats that have it, or else their win rate or payoff.
    pub figure: Option<Estimate>,
    /// The part of the games in which some seat has it.
    pub in_games: f64,
}

#[derive(Debug, Clone)]
pub struct RankedDeal {
    pub kind: String,
    /// Choices change who has what, so its figures are no trial, and it has no verdicts.
    pub is_chosen: bool,
    /// The mean figure of all seats.
    pub even: f64,
    /// Strongest first.
    pub names: Vec<Dealt>,
}

/// What the usual games show of the seats.
#[derive(Debug, Clone)]
pub struct Seats {
    pub deals: Vec<RankedDeal>,
    /// The seats themselves, in the order of play.
    pub in_order: Vec<Dealt>,
    pub games: SeatGames,
    pub unfinished: Option<Estimate>,
}

/// The kinds that are worth a table. Of those that no tag names, that leaves out what is always the same, and what is
/// judged elsewhere: cards that moves take, factions, roles in a team, and the same names under another kind.
fn kinds<'a>(lab: &Experiment, games: &'a SeatGames) -> Vec<(&'a String, &'a Deal)> {
    let spec = &lab.entry.spec;
    let is_judged = |name: &String| {
        let card = lab.cards.iter().position(|card| card.name == *name);
        spec.factions.contains(name) || card.is_some_and(|card| lab.stock(card).is_some())
    };
    let (mut kinds, others): (Vec<_>, Vec<_>) =
        games.deals.iter().partition(|(_, deal)| deal.is_tagged);
    for (kind, deal) in others {
        let is_new = kinds.iter().all(|(_, known)| !known.results.keys().eq(deal.results.keys()));
        if is_new
            && deal.varies
            && deal.results.len() < MOST_NAMES
            && spec.game_type.sides != Sides::DealtTeams
            && !deal.results.keys().any(is_judged)
        {
            kinds.push((kind, deal));
        }
    }
    kinds
}

fn judge(lab: &Experiment, trainings: &[SeatGames]) -> Seats {
    let mut all = SeatGames::default();
    trainings.iter().for_each(|games| all.merge(games));
    let even = all.seats.iter().filter_map(Signed::value).sum::<f64>() / all.seats.len() as f64;
    let leeway = lab.scale.leeway();
    let dealt = |name: String, names: usize, of: &dyn Fn(&SeatGames) -> Option<Signed>| {
        let sums = of(&all).unwrap_or_default();
        let figure = sums
            .mean(lab.scale.top() / 2.0, lab.sampling.confidence.shared_by(names))
            .map(|mean| {
                let mean = mean.widened_by(trainings.iter().filter_map(|games| of(games)?.value()));
                if lab.objective.yardstick == Yardstick::Payoff {
                    mean
                } else {
                    mean.clamped(0.0, 1.0)
                }
            });
        let verdict =
            Verdict::of_a_deal(figure, None, lab.panel.doubt(), even - leeway, even + leeway);
        Dealt { name, verdict, figure, in_games: sums.count as f64 / all.games() as f64 }
    };
    let ranked = |(kind, deal): (&String, &Deal)| {
        let of_name = |name: &String| {
            let one = dealt(name.clone(), deal.results.len(), &|games| {
                games.deals.get(kind)?.results.get(name).copied()
            });
            Dealt { verdict: if deal.is_chosen { Verdict::Untested } else { one.verdict }, ..one }
        };
        let mut names = Vec::from_iter(deal.results.keys().map(of_name));
        names.sort_by(|one, other| part(other.figure).total_cmp(&part(one.figure)));
        RankedDeal { kind: kind.clone(), is_chosen: deal.is_chosen, even, names }
    };
    let seat = |seat: usize| {
        dealt((seat + 1).to_string(), all.seats.len(), &|games| games.seats.get(seat).copied())
    };
    let unfinished =
        all.endings.values().map(|turns| turns[Close::Unfinished as usize].count).sum();
    Seats {
        deals: kinds(lab, &all).into_iter().map(ranked).collect(),
        in_order: (0..all.seats.len()).map(seat).collect(),
        unfinished: stats::rate(unfinished, all.games(), lab.sampling.confidence),
        games: all,
    }
}

/// From at most about this many games at a table of one kind of player.
pub fn watch(lab: &Experiment, table: &Variant, sampling: Sampling, budget: u64) -> Result<Seats> {
    let mut trainings = Vec::new();
    let mut games = 0..budget.clamp(LEAST_GAMES, 1000);
    loop {
        let batch = Batch::new(vec![lab.entry.playable(table).0], sampling.seed, games.clone());
        let played = sampling.play(lab.executor, Batch { lens: Some(Lens::Seats), ..batch })?.0;
        lab.executor.go_on()?;
        trainings.resize_with(played.len(), SeatGames::default);
        trainings
            .iter_mut()
            .zip(played)
            .for_each(|(seen, joint)| seen.merge(&joint.inspection.seats));
        let seats = judge(lab, &trainings);
        let is_open = |one: &Dealt| {
            one.verdict == Verdict::Undecided
                || one.figure.is_some_and(|figure| {
                    figure.margin() > lab.within(PRECISION * lab.scale.leeway() / lab.scale.top())
                })
        };
        let is_open =
            seats.deals.iter().flat_map(|deal| &deal.names).chain(&seats.in_order).any(is_open);
        let more = games.end.min(budget.saturating_sub(games.end));
        if !is_open || 4 * more < games.end {
            return Ok(seats);
        }
        games = games.end..games.end + more;
    }
}

pub fn rank(lab: &Experiment) -> Result<Seats> {
    lab.stage("Playing the usual games", PART);
    let table = lab.table(&lab.panel.player, &lab.panel.player);
    let seats = watch(lab, &table, lab.fresh_sampling(), lab.games_for(PART))?;
    lab.played.set(lab.played.get() + seats.games.games());
    Ok(seats)
}
