//! What a fixed matchup comes to, summed over every history, and what best replies would gain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::policy::{Mix, MixedPolicy};
use super::step::Listing;
use super::tree::{Replies, Tree, rivals};
use crate::error::{Error, Result};
use crate::game::{Next, Playable, Seat};
use crate::players::Strategy;
use crate::solve::{Ending, Forecast, Limits};

/// What a forecast over histories says of the players themselves.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Strategies {
    /// Between two rivals, neither of whom is `exploit`.
    pub replies: Option<Replies>,
    /// Why there are none even so. It completes "…, as".
    pub why_no_replies: Option<String>,
    /// Of the solved players, in a small game.
    pub mixes: Vec<Mix>,
    /// What to change, if a secret turned up that the designer may not have meant.
    pub advice: Option<String>,
}

/// `players` are by seat, each with its policy if it has been solved over histories. `why` is why keys
/// of positions will not do.
pub fn forecast_histories<G: Playable, S: Strategy<G>>(
    game: &G,
    players: &[(&S, Option<&MixedPolicy>)],
    (events, watch): (usize, Option<(Seat, usize)>),
    max_turns: u32,
    why: &Error,
    limits: &Limits,
) -> Result<Forecast> {
    let solved = || (0..).map(Seat).zip(players).filter_map(|(seat, each)| Some((seat, each.1?)));
    let mut strategies = Strategies {
        mixes: solved().flat_map(|(seat, policy)| policy.mixes(seat)).cloned().collect(),
        advice: why.fix.clone(),
        ..Strategies::default()
    };
    // An equilibrium has been through its best replies, and a best reply is for one opponent only.
    let has_reply = solved().any(|(_, policy)| policy.replies.is_none());
    if !has_reply && solved().count() == 2 {
        strategies.replies = solved().find_map(|(_, policy)| policy.replies);
    }
    let seeks_replies = !has_reply
        && strategies.replies.is_none()
        && rivals(game.game_type(), players.len()).is_ok();

    let players = Vec::from_iter(players.iter().map(|&(player, _)| Some(player)));
    let sum = |is_free| {
        let is_free = [is_free; 2];
        sum_up(&Listing { game, players: &players, is_free, max_turns, events, watch }, limits)
    };
    let (forecast, tree) = match sum(seeks_replies) {
        Err(error) if seeks_replies && error.is_inexact() => {
            strategies.why_no_replies = Some(error.cause);
            sum(false)?
        }
        summed => summed?,
    };
    if seeks_replies && strategies.why_no_replies.is_none() {
        strategies.replies = Some(tree.replies());
    }
    Ok(Forecast { strategies: Some(strategies), ..forecast })
}

fn sum_up<G: Playable, S: Strategy<G>>(
    listing: &Listing<G, S>,
    limits: &Limits,
) -> Result<(Forecast, Tree<G>)> {
    let Listing { game, players, max_turns, events, .. } = *listing;
    let mut forecast = Forecast { events: vec![0.0; events + 1], ..Forecast::default() };
    let mut endings = BTreeMap::new();
    let tree = Tree::walk(listing, limits, |node, counter| {
        let odds = node.way.probability();
        for &(event, times) in &counter.counts {
            forecast.events[event] += odds * f64::from(times);
        }
        if odds == 0.0 || !node.is_last(game, max_turns) {
            return;
        }
        forecast.longest = forecast.longest.max(node.way.turns);
        forecast.lengths.resize(forecast.longest as usize + 1, 0.0);
        forecast.lengths[node.way.turns as usize] += odds;
        let Next::Over(outcome) = game.next(&node.state) else {
            return forecast.unfinished += odds;
        };
        match forecast.outcomes.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, so_far)) => *so_far += odds,
            None => forecast.outcomes.push((outcome, odds)),
        }
        Ending::each(game, &node.state, outcome, players.len(), |ending, number| {
            *endings.entry(ending).or_default() += odds * number;
        });
    })?;
    forecast.bought = forecast.events.pop().expect("purchases have a counter");
    forecast.endings = endings.into_iter().collect();
    Ok((forecast, tree))
}
