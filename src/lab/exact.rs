//! Exact figures for a variant, with the bounds and doubts that come with them.

use crate::catalogue::{Entry, PlayerKind, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Solver;
use crate::measure::figures::{Figures, part};
use crate::solve::{Cap, Detail, Forecast, Mix, NEGLIGIBLE, Replies};
use crate::stats::Estimate;

pub struct Solved {
    pub figures: Figures,
    pub cap: Cap,
    /// If the game was solved over its histories.
    pub mixed: Option<MixedPlay>,
}

/// What is known of the players' strategies, in a game with secrets, simultaneous moves or payoffs.
pub struct MixedPlay {
    /// The mean gain of a best reply to each seat.
    pub exploitability: Option<f64>,
    /// Why there is none, between players for whom it is defined.
    pub why_no_replies: Option<String>,
    /// The first seat's under best play, with proven bounds. An unfinished game counts as a draw.
    pub value: Option<Estimate>,
    /// How the solved players mix their moves, where the game is small and the seats do not rotate.
    pub mixes: Vec<Mix>,
    /// What to change, if a secret turned up that the designer may not have meant.
    pub advice: Option<String>,
}

impl MixedPlay {
    /// Under best play, it also puts the proven bounds on those `figures` that are the game's value.
    fn of(variant: &Variant, forecasts: &[Forecast], figures: &mut Figures) -> Option<Self> {
        let each = || forecasts.iter().filter_map(|forecast| forecast.strategies.as_ref());
        let first = each().next()?;
        let replies: Option<Vec<Replies>> =
            forecasts.iter().map(|forecast| forecast.strategies.as_ref()?.replies).collect();
        let is_best = variant.players.iter().all(|player| player.kind == PlayerKind::Optimal);
        let value = replies.as_ref().filter(|_| is_best).map(|replies| {
            // Figures are of finished games, and a share counts no winner as a loss for both.
            let undecided = [figures.unfinished_rate, figures.no_winner_rate].map(part);
            let rotation = variant.rotation();
            for place in 0..2 {
                let of_seat = proven_value(replies, |_| place);
                let of_player =
                    proven_value(replies, |shift| rotation.seat_of(place, shift).index());
                let standings = [&mut figures.seats[place], &mut figures.players[place]];
                for (standing, value) in standings.into_iter().zip([of_seat, of_player]) {
                    match (&mut standing.payoff, undecided) {
                        (Some(payoff), [0.0, _]) => *payoff = value,
                        (None, [0.0, 0.0]) => standing.share = Some(value),
                        _ => {}
                    }
                }
            }
            proven_value(replies, |_| 0)
        });
        let mean = |replies: Vec<Replies>| {
            replies.iter().map(Replies::exploitability).sum::<f64>() / replies.len() as f64
        };
        Some(Self {
            exploitability: replies.map(mean),
            why_no_replies: each().find_map(|each| each.why_no_replies.clone()),
            value,
            mixes: if forecasts.len() == 1 { first.mixes.clone() } else { Vec::new() },
            advice: first.advice.clone(),
        })
    }
}

/// The mean over the seatings, for the seat that is named for each. The bounds are rounded outward.
fn proven_value(replies: &[Replies], seat: impl Fn(usize) -> usize) -> Estimate {
    let mean = |figure: fn(&Replies, usize) -> f64| {
        let each = replies.iter().enumerate().map(|(shift, replies)| figure(replies, seat(shift)));
        each.sum::<f64>() / replies.len() as f64
    };
    let value = Estimate::exact(mean(|replies, seat| replies.values[seat]));
    let (low, high) = (mean(|of, seat| of.bounds(seat).0), mean(|of, seat| of.bounds(seat).1));
    // Closer than this, only floating point parts them.
    if high - low < 1e-14 && (value.value - low).abs() < 1e-14 {
        return value;
    }
    Estimate {
        low: (libm::floor(low * 1e12) / 1e12).min(value.value) + 0.0,
        high: (libm::ceil(high * 1e12) / 1e12).max(value.value) + 0.0,
        ..value
    }
}

/// Solves the variant with its unlimited options bounded at `level`.
pub fn solve(entry: &Entry, variant: &Variant, level: u32, solver: &Solver) -> Result<Solved> {
    solve_in_detail(entry, variant, level, Detail::Whole, solver)
}

pub fn solve_in_detail(
    entry: &Entry,
    variant: &Variant,
    level: u32,
    detail: Detail,
    solver: &Solver,
) -> Result<Solved> {
    let (bounded, bounds) = entry.bounded(variant, level);
    let (forecasts, cap) = solver.forecasts(entry, &bounded, detail)?;
    let shown = if bounds.is_empty() { variant } else { &bounded };
    let mut figures = Figures::exact(&entry.spec, shown, bounds, &forecasts);
    if cap == Cap::Unchecked && part(figures.unfinished_rate) > NEGLIGIBLE {
        let cap = variant.rules.max_turns();
        return Err(Error::unsolvable(format!(
            "max_turns={cap} cuts games short, and it is too large to solve with the turn counted"
        ))
        .fix("Raise `max_turns` with `--set`, or the solver's limit with `--memory`."));
    }
    let mixed = MixedPlay::of(variant, &forecasts, &mut figures);
    Ok(Solved { figures, cap, mixed })
}

/// Completes the solver's refusal, and names the command that answers by simulation.
pub fn refusal(entry: &Entry, variant: &Variant, mut error: Error) -> Error {
    if error.kind != Kind::Unsolvable {
        return error;
    }
    let mut sampled = variant.clone();
    for player in sampled.players.iter_mut().filter(|player| player.kind.is_solved()) {
        let (_, traits) = player.name.split_at(player.name.find(':').unwrap_or(player.name.len()));
        if let Ok(default) = entry.player(&format!("{}{traits}", entry.default_player())) {
            *player = default;
        }
    }
    error.cause = format!("{} has no exact answer here, as {}", variant.game, error.cause);
    error.fix(format!("`{}` gives an estimate.", entry.command("run", &sampled)))
}
