//! Worth under simple play: the best of the game's own strategies on each side.
//!
//! The buyer is the player whose worst matchup is best, and the opponent is that matchup. Both
//! are found on seeds of their own, and then measured on the study's.

use super::curve::{CurveMethod, PricePoint, WorthCurve};
use super::{Pricing, Worth};
use crate::catalogue::{Entry, Player, Variant};
use crate::engine::Measure;
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::lab::Level;
use crate::lab::Sampling;
use crate::lab::objective::Advantage;
use crate::stats::{Confidence, Estimate};

/// Each round of the search gives the pairings still in it this part of the game's usual games.
const ROUNDS: [u64; 3] = [1000, 100, 20];

/// The most buyers, and opponents for each, that go on to each round after the first.
const SURVIVORS: [usize; 2] = [6, 3];

/// The players that simple play chooses from.
pub(super) fn players(worth: &Worth, entry: &Entry) -> Result<Vec<Player>> {
    let given = &worth.players;
    if let Some(player) = given.iter().find(|player| !player.config.may_buy(worth.item)) {
        return Err(Error::input(format!("`{}` may not buy the item in question", player.name))
            .fix("leave the ban out: `worth` puts it on the opponents by itself."));
    }
    if !given.is_empty() {
        return Ok(given.clone());
    }
    entry.simple_players()
}

pub fn curve(pricing: &Pricing, players: &[Player], executor: &Executor) -> Result<WorthCurve> {
    let mut points = Vec::new();
    for (done, &price) in pricing.prices.iter().enumerate() {
        let stage = format!("Simple play, price {} of {}", done + 1, pricing.prices.len());
        match point(pricing, players, price, &stage, executor) {
            Ok(point) => points.push(point),
            Err(error) if error.kind == Kind::Interrupted && !points.is_empty() => break,
            Err(error) => return Err(error),
        }
    }
    Ok(WorthCurve::new(
        pricing,
        Level::Simple,
        points,
        CurveMethod::Sampled { players: players.len() },
    ))
}

fn point(
    pricing: &Pricing,
    players: &[Player],
    price: u32,
    stage: &str,
    executor: &Executor,
) -> Result<PricePoint> {
    executor.progress.stage(stage, None);
    let (buyer, opponent) = search(pricing, players, price, executor)?;
    measure(pricing, price, [buyer, opponent], stage, executor)
}

/// On the study's own seed.
pub(super) fn measure(
    pricing: &Pricing,
    price: u32,
    [buyer, opponent]: [&Player; 2],
    stage: &str,
    executor: &Executor,
) -> Result<PricePoint> {
    let tables = pricing.tables(price, buyer, opponent)?;
    let sampling = pricing.worth.sampling;
    let played = if pricing.objective.has_shares() { 1 } else { 2 };
    executor.progress.stage(stage, Some(played * sampling.games(executor, &tables[0])?));
    let advantage = sample(pricing, &tables, sampling.shared_by(pricing.prices.len()), executor)?;
    Ok(PricePoint::new(pricing, price, tables, advantage))
}

fn sample(
    pricing: &Pricing,
    tables: &[Variant; 2],
    sampling: Sampling,
    executor: &Executor,
) -> Result<Advantage> {
    pricing.objective.sample(
        &pricing.entry.spec,
        tables.each_ref(),
        sampling,
        |variant, sampling| sampling.sample(executor, variant, &[Measure::PlayerPoints(0)]),
    )
}

/// A buyer, and their share or gain against each opponent who may still be their worst.
struct Contender<'a> {
    buyer: &'a Player,
    /// The worst matchup comes first.
    matchups: Vec<(&'a Player, Estimate)>,
}

/// Plays every pairing briefly, then gives more games to those that might still be the answer.
fn search<'a>(
    pricing: &Pricing,
    players: &'a [Player],
    price: u32,
    executor: &Executor,
) -> Result<(&'a Player, &'a Player)> {
    let even = Estimate::exact(pricing.scale.even());
    let mut field: Vec<Contender> = (players.iter())
        .map(|buyer| Contender {
            buyer,
            matchups: players.iter().map(|opponent| (opponent, even)).collect(),
        })
        .collect();
    for (round, part) in ROUNDS.into_iter().enumerate() {
        if field.len() == 1 && field[0].matchups.len() == 1 {
            break;
        }

        let games = (pricing.entry.usual_games(players) / part)
            .max(200 << round)
            .min(pricing.entry.usual_games(players));
        let sampling = Sampling {
            confidence: Confidence::USUAL.shared_by(players.len()),
            ..pricing.worth.sampling.for_search(round as u64, games)
        };
        let survivors = SURVIVORS.get(round).copied().unwrap_or(1);
        for contender in &mut field {
            for (opponent, share) in &mut contender.matchups {
                let tables = pricing.tables(price, contender.buyer, opponent)?;
                *share = match pricing.objective.has_shares() {
                    true => sampling.trial(executor, &tables[0])?,
                    false => sample(pricing, &tables, sampling, executor)?.size.unwrap_or(even),
                };
                executor.go_on()?;
            }
            contender.matchups.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
            // Players with identical scores on the same dice play alike, so one of them is enough.
            contender.matchups.dedup_by_key(|(_, share)| *share);
            let worst = contender.matchups[0].1;
            contender.matchups.retain(|(_, share)| share.low <= worst.high);
            contender.matchups.truncate(survivors);
        }
        field.sort_by(|a, b| b.matchups[0].1.value.total_cmp(&a.matchups[0].1.value));
        field.dedup_by(|a, b| {
            a.matchups
                .iter()
                .map(|matchup| matchup.1)
                .eq(b.matchups.iter().map(|matchup| matchup.1))
        });
        let best = field[0].matchups[0].1;
        field.retain(|contender| contender.matchups[0].1.high >= best.low);
        field.truncate(survivors);
    }
    Ok((field[0].buyer, field[0].matchups[0].0))
}
