//! Worth under simple play: the best of the game's own strategies on each side.
//!
//! The buyer is the player whose worst matchup is best, and the opponent is that matchup. Both
//! are found on seeds of their own, and then measured on the study's.

use super::Inquiry;
use super::curve::{Curve, Level, Point};
use crate::catalogue::{Bounds, Player};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::input::numbers::grouped;
use crate::measure::figures::Figures;
use crate::sim::Measure;
use crate::stats::{Confidence, Estimate};
use crate::study::Sampling;

/// Each round of the search gives the pairings still in it this part of the game's usual games.
const ROUNDS: [u64; 3] = [1000, 100, 20];

/// The most buyers, and opponents for each, that go on to each round after the first.
const SURVIVORS: [usize; 2] = [6, 3];

/// The players that simple play chooses from.
pub struct Candidates(Vec<Player>);

impl Candidates {
    pub(super) fn of(inquiry: &Inquiry) -> Result<Self> {
        let (entry, given) = (inquiry.entry, &inquiry.worth.players);
        if let Some(player) = given.iter().find(|player| !player.sitter.may_buy(inquiry.worth.item))
        {
            return Err(Error::input(format!(
                "`{}` may not buy the item in question",
                player.name
            ))
            .fix("leave the ban out: `worth` puts it on the opponents by itself."));
        }
        if !given.is_empty() {
            return Ok(Self(given.clone()));
        }
        entry.simple_players().map(Self)
    }
}

pub fn curve(inquiry: &Inquiry, candidates: &Candidates, executor: &Executor) -> Result<Curve> {
    let mut points = Vec::new();
    for (done, &price) in inquiry.prices.iter().enumerate() {
        let doing = format!("Simple play, price {} of {}", done + 1, inquiry.prices.len());
        match point(inquiry, candidates, price, &doing, executor) {
            Ok(point) => points.push(point),
            Err(error) if error.kind == Kind::Interrupted && !points.is_empty() => break,
            Err(error) => return Err(error),
        }
    }
    let (today, players) = (&points[0], candidates.0.len());
    let among = match players {
        1 => "one player on both sides".into(),
        _ => {
            format!("the best of {players} players on each side, found by simulation at each price")
        }
    };
    let note = format!(
        "Simple play is {among}: today, `{}` against `{}`, measured on {} fresh games with seed {}. Brackets give ranges that all hold the true figures, with 95% confidence.",
        today.buyer,
        today.opponent,
        grouped(today.games.unwrap_or(0)),
        inquiry.worth.sampling.seed.0,
    );
    Ok(Curve::new(inquiry, Level::Simple, points, vec![note]))
}

fn point(
    inquiry: &Inquiry,
    candidates: &Candidates,
    price: u32,
    doing: &str,
    executor: &Executor,
) -> Result<Point> {
    executor.progress.stage(doing, None);
    let (buyer, opponent) = search(inquiry, &candidates.0, price, executor)?;
    let (variant, sampling) = (inquiry.table(price, buyer, opponent)?, inquiry.worth.sampling);
    executor.progress.stage(doing, Some(sampling.games(executor, &variant)?));
    let sample = sampling.shared_by(inquiry.prices.len()).sample(
        executor,
        &variant,
        &[Measure::PlayerPoints(0)],
    )?;
    let figures =
        Figures::sampled(&inquiry.entry.spec, &variant, Bounds::new(), sampling.seed, &sample);
    Ok(Point::new(inquiry, price, variant, figures))
}

/// A buyer, and their share against each opponent who may still be their worst.
struct Contender<'a> {
    buyer: &'a Player,
    /// Worst first.
    matchups: Vec<(&'a Player, Estimate)>,
}

/// Plays every pairing briefly, then gives more games to those that might still be the answer.
fn search<'a>(
    inquiry: &Inquiry,
    players: &'a [Player],
    price: u32,
    executor: &Executor,
) -> Result<(&'a Player, &'a Player)> {
    let even = Estimate::exact(1.0 / inquiry.seats as f64);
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

        let games = (inquiry.entry.usual_games(players) / part)
            .max(200 << round)
            .min(inquiry.entry.usual_games(players));
        let sampling = Sampling {
            confidence: Confidence::USUAL.shared_by(players.len()),
            ..inquiry.worth.sampling.for_search(round as u64, games)
        };
        let survivors = SURVIVORS.get(round).copied().unwrap_or(1);
        for contender in &mut field {
            for (opponent, share) in &mut contender.matchups {
                *share =
                    sampling.trial(executor, &inquiry.table(price, contender.buyer, opponent)?)?;
            }
            contender.matchups.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
            // Players who scored the very same on the same dice are, here, the same player.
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
