//! Worth by simulation: between a panel's players, or between the best of the game's own strategies.
//!
//! Among strategies, the buyer is the one whose worst matchup is best, and the opponent is that matchup.
//! Both are found on seeds of their own, and then measured on the study's.

use super::curve::{CurveMethod, PricePoint, WorthCurve};
use super::pricing::{Pricing, Worth};
use crate::catalogue::{Entry, Player};
use crate::engine::Measure;
use crate::error::{Error, Kind, Result};
use crate::executor::Cost;
use crate::game::Value;
use crate::lab::panel::ADAPTING;
use crate::lab::sampling::TRAININGS;
use crate::lab::search::cull;
use crate::lab::strength::LearnerStrength;
use crate::lab::verdict::{Evidence, Reason};
use crate::lab::{Level, Panel, Sampling, Stream};
use crate::stats::{Confidence, Estimate};

/// Each round of the race gives the pairings still in it this part of the game's usual games.
const ROUNDS: [u64; 3] = [1000, 100, 20];

/// The most buyers, and opponents for each, that go on from each round.
const SURVIVORS: [usize; 3] = [6, 3, 1];

/// The players that simple play chooses from.
pub fn simple_players(worth: &Worth, entry: &Entry) -> Result<Vec<Player>> {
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

fn games_in_round(entry: &Entry, players: &[Player], round: usize) -> u64 {
    let usual = entry.usual_games(players);
    (usual / ROUNDS[round]).max(200 << round).min(usual)
}

pub fn cost_of_simple_play(pricing: &Pricing) -> Result<Cost> {
    let players = simple_players(pricing.worth, pricing.lab.entry)?;
    let [table, _] = pricing.tables(pricing.today, &players[0], &players[0])?;
    let raced = |round: usize| {
        let field =
            round.checked_sub(1).map_or(players.len(), |last| SURVIVORS[last].min(players.len()));
        (field * field) as u64 * games_in_round(pricing.lab.entry, &players, round)
    };
    let race = (0..ROUNDS.len()).filter(|_| players.len() > 1).map(raced).sum::<u64>();
    Ok((pricing.lab.cost_of_advantage(&table)? + Cost::of_a_game(&table) * race as f64)
        * pricing.prices.len() as f64)
}

/// Each training trains on for each price and for the ban, and so does the weaker one.
pub fn cost_of_learned_play(pricing: &Pricing, learner: &Player) -> Result<Cost> {
    let [table, _] = pricing.tables(pricing.today, learner, learner)?;
    let tables = if pricing.lab.objective.has_shares() { 1.0 } else { 2.0 };
    let adapting =
        Cost::trainings(tables * ADAPTING * (TRAININGS as f64 + LearnerStrength::WEAKER));
    let playing =
        pricing.lab.cost_of_advantage(&table)? * (1.0 + 1.0 / LearnerStrength::RECHECK as f64);
    Ok((adapting + playing) * pricing.prices.len() as f64)
}

/// A point for each price, or for those before an interrupt. All prices together cost `cost`.
fn points(
    pricing: &Pricing,
    level: Level,
    cost: Cost,
    point: impl Fn(u32) -> Result<PricePoint>,
) -> Result<Vec<PricePoint>> {
    let (mut points, count) = (Vec::new(), pricing.prices.len());
    for (done, &price) in pricing.prices.iter().enumerate() {
        let doing = format!("Price {} of {count}, under {} play", done + 1, level.key());
        pricing.lab.executor.budget.stage(&doing, cost * (1.0 / count as f64));
        match point(price) {
            Ok(point) => points.push(point),
            Err(error) if error.kind == Kind::Interrupted && !points.is_empty() => break,
            Err(error) => return Err(error),
        }
    }
    Ok(points)
}

/// On the study's own seed. After an interrupt, it has the games so far.
fn measure(pricing: &Pricing, price: u32, buyer: &Player, opponent: &Player) -> Result<PricePoint> {
    let (lab, tables) = (pricing.lab, pricing.tables(price, buyer, opponent)?);
    let play = |table: &_, sampling: Sampling| {
        sampling.sample(lab.executor, table, &[Measure::PlayerPoints(0)])
    };
    let sampling = lab.sampling.shared_by(pricing.prices.len());
    let advantage = lab.objective.sample(&lab.entry.spec, tables.each_ref(), sampling, play)?;
    Ok(PricePoint::new(pricing, price, tables, advantage))
}

pub fn simple(pricing: &Pricing) -> Result<WorthCurve> {
    let players = simple_players(pricing.worth, pricing.lab.entry)?;
    let points = points(pricing, Level::Simple, cost_of_simple_play(pricing)?, |price| {
        let (buyer, opponent) = race(pricing, &players, price)?;
        measure(pricing, price, buyer, opponent)
    })?;
    Ok(WorthCurve::new(
        pricing,
        Level::Simple,
        points,
        CurveMethod::Sampled { players: players.len() },
    ))
}

pub fn of_panel(pricing: &Pricing, panel: &Panel) -> Result<WorthCurve> {
    let (Worth { thresholds, .. }, player) = (pricing.worth, &panel.player);
    let cost = match panel.learner() {
        Some(_) => cost_of_learned_play(pricing, player)?,
        None => {
            pricing.lab.cost_of_advantage(&pricing.lab.table(player, player))?
                * pricing.prices.len() as f64
        }
    };
    let mut points = points(pricing, panel.level, cost, |price| {
        let point = measure(pricing, price, player, player)?;
        let games = point.games.unwrap_or(0).div_ceil(LearnerStrength::RECHECK);
        let recheck = |weaker| {
            pricing.lab.playing(games).advantage_at(&pricing.tables(price, weaker, weaker)?)
        };
        Ok(PricePoint {
            weaker: panel.weaker().map(recheck).transpose()?.and_then(|found| found.size),
            ..point
        })
    })?;

    // A learner can overlook a good item. Every training starts from the one for the game's own price, so
    // only if that profits by the item does declining it at a higher price say anything.
    let usual = &pricing.lab.entry.spec.option(&pricing.item.price)?.default;
    let pays = |point: &PricePoint| {
        point.size.is_some_and(|size| size.low >= thresholds.real_choice(pricing.scale))
    };
    let known_at = points
        .iter()
        .find(|point| Value::Whole(point.price) == *usual && pays(point))
        .map(|point| point.price);
    for point in &mut points {
        let evidence = Evidence {
            worth: point.size,
            weaker: point.weaker,
            unpractised: known_at
                .is_none_or(|known| known >= point.price)
                .then_some(Reason::NotTaught),
            doubt: panel.doubt(),
            ..Evidence::default()
        };
        let judged = evidence.judge(thresholds, pricing.scale);
        (point.band, point.withheld) = (judged.verdict.band(), judged.reason);
    }
    let method =
        if panel.learner().is_some() { CurveMethod::Learned } else { CurveMethod::Searched };
    Ok(WorthCurve::new(pricing, panel.level, points, method))
}

/// A buyer, and their share or gain against each opponent who may still be their worst.
struct Contender<'a> {
    buyer: &'a Player,
    /// The worst matchup comes first.
    matchups: Vec<(&'a Player, Estimate)>,
}

/// Plays every pairing briefly, then gives more games to those that might still be the answer.
fn race<'a>(
    pricing: &Pricing,
    players: &'a [Player],
    price: u32,
) -> Result<(&'a Player, &'a Player)> {
    let (lab, even) = (pricing.lab, Estimate::exact(pricing.scale.even()));
    let matchups = Vec::from_iter(players.iter().map(|opponent| (opponent, even)));
    let mut field =
        Vec::from_iter(players.iter().map(|buyer| Contender { buyer, matchups: matchups.clone() }));
    for (round, survivors) in SURVIVORS.into_iter().enumerate() {
        if field.len() == 1 && field[0].matchups.len() == 1 {
            break;
        }
        let sampling = Sampling {
            confidence: Confidence::USUAL.shared_by(players.len()),
            ..lab
                .sampling
                .for_search(Stream::ROUNDS.nth(round), games_in_round(lab.entry, players, round))
        };
        for Contender { buyer, matchups } in &mut field {
            for (opponent, share) in matchups.iter_mut() {
                let tables = pricing.tables(price, buyer, opponent)?;
                *share = match lab.objective.has_shares() {
                    true => sampling.trial(lab.executor, &tables[0])?,
                    false => lab.with(sampling).advantage_at(&tables)?.size.unwrap_or(even),
                };
                lab.executor.go_on()?;
            }
            cull(matchups, survivors, |(_, share)| share.negated(), |a, b| a.1 == b.1);
        }
        let shares = |one: &Contender| Vec::from_iter(one.matchups.iter().map(|(_, share)| *share));
        cull(&mut field, survivors, |one| one.matchups[0].1, |a, b| shares(a) == shares(b));
    }
    Ok((field[0].buyer, field[0].matchups[0].0))
}
