//! Finds the simple player that suits a set of rules.

use crate::catalogue::{Entry, Player, Variant};
use crate::error::Result;
use crate::executor::Executor;
use crate::game::{Settings, Sides};
use crate::lab::{Sampling, Stream};
use crate::script::is_script;
use crate::stats::Estimate;

/// A player takes over the table at most this often.
const TAKEOVERS: u64 = 2;
/// Each round plays one part in this many of the usual games, and keeps the best third.
const ROUNDS: [u64; 3] = [1000, 250, 60];
/// The games of a first round, which later ones double. Fewer tell no players apart.
const FEWEST_GAMES: u64 = 30;
/// Where a strategy names no trials, each of its numbers is moved by these parts of itself.
const MOVES: [f64; 5] = [-0.5, -0.25, 0.25, 0.5, 1.0];

/// The game's own strategies, with some other values of their parameters. The default is first.
pub fn own_players(entry: &Entry) -> Result<Vec<Player>> {
    let mut players = entry.simple_players()?;
    for strategy in entry.strategies.iter().filter(|strategy| strategy.trials.is_empty()) {
        for parameter in &strategy.parameters {
            for value in
                MOVES.into_iter().filter_map(|part| parameter.moved(&parameter.default, part))
            {
                let player =
                    entry.player(&format!("{}:{}={value}", strategy.name, parameter.name))?;
                players.extend((!players.contains(&player)).then_some(player));
            }
        }
    }
    Ok(players)
}

/// The games of one player in each round.
pub type Rounds = [u64; ROUNDS.len()];

/// All the rounds together take no more than `spare` games, except that a compiled game, being
/// quick, always gets its part of the usual games. `None` if they are too few to tell players apart.
pub fn rounds(entry: &Entry, players: &[Player], spare: u64) -> Option<Rounds> {
    let usual = entry.usual_games(players);
    let rivals = players.len() as u64 - 1;
    let played = |round: u32| (1 + rivals.div_ceil(3u64.pow(round))) << round;
    let parts = TAKEOVERS * (0..ROUNDS.len() as u32).map(played).sum::<u64>();
    let affordable = spare / parts;
    let rounds: Rounds = std::array::from_fn(|round| {
        let quick = if is_script(&entry.spec.name) { 0 } else { usual / ROUNDS[round] };
        let wanted = (usual / ROUNDS[round]).max(FEWEST_GAMES << round);
        wanted.min(affordable << round).max(quick).max(1)
    });
    (rounds[ROUNDS.len() - 1] >= FEWEST_GAMES).then_some(rounds)
}

/// Starts from a table of the first player. Whoever beats that table beyond noise takes it over.
/// In a co-operative game, that is whoever does better with a whole table.
pub fn adapted<'a>(
    executor: &Executor,
    entry: &Entry,
    rules: &Settings,
    players: &'a [Player],
    sampling: Sampling,
    rounds: Rounds,
) -> Result<&'a Player> {
    let mut holder = &players[0];
    let is_cooperative = entry.spec.game_type.sides == Sides::Cooperative;
    for takeover in (0..TAKEOVERS).filter(|_| players.len() > 1 && !entry.spec.has_no_decisions) {
        let share = |player: &Player, round: usize| {
            let others = if is_cooperative { player } else { holder };
            let variant =
                Variant::one_against(&entry.spec.name, rules, entry.seats(rules), [player, others]);
            let stream = Stream::TAKEOVERS.nth(takeover as usize * ROUNDS.len() + round);
            sampling.for_search(stream, rounds[round]).trial(executor, &variant)
        };
        let mut field: Vec<(&Player, Estimate)> = players
            .iter()
            .filter(|&player| player != holder)
            .map(|player| (player, Estimate::exact(0.0)))
            .collect();
        let mut held = Estimate::exact(0.0);
        for round in 0..ROUNDS.len() {
            held = share(holder, round)?;
            for (player, its_share) in &mut field {
                *its_share = share(player, round)?;
            }
            field.retain(|(_, share)| share.high > held.low);
            field.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
            field.truncate(field.len().div_ceil(3));
        }
        match field.first().filter(|(_, share)| share.low > held.high) {
            Some((player, _)) => holder = player,
            None => break,
        }
    }
    Ok(holder)
}
