//! The figures of one matchup, sampled or exact, in the shape of their JSON.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::catalogue::{Bounds, Variant};
use crate::engine::{Measure, Seed};
use crate::game::{GameSpec, GameType, Outcome, Seat, Settings, Sides};
use crate::measure::sample::Sample;
use crate::solve::Forecast;
use crate::stats::Estimate;

/// A histogram of lengths has at most this many bins.
const BINS: u32 = 60;

#[derive(Debug, Clone, Serialize)]
pub struct Figures {
    pub game: String,
    pub rules: Settings,
    /// The options in `rules` that an exact method limited.
    #[serde(serialize_with = "as_map")]
    pub bounds: Bounds,
    pub exact: bool,
    pub rotated: bool,
    #[serde(flatten)]
    pub counts: Option<Counts>,
    pub seats: Vec<WinShare>,
    pub players: Vec<WinShare>,
    /// Of a co-operative table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_rate: Option<Estimate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<TeamWins>,
    pub draw_rate: Option<Estimate>,
    pub no_winner_rate: Option<Estimate>,
    pub unfinished_rate: Option<Estimate>,
    /// Only the solver can tell endless play from long play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endless_rate: Option<Estimate>,
    pub turns: Turns,
    #[serde(serialize_with = "as_map")]
    pub events: Vec<(String, Option<Estimate>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notable: Option<NotableGames>,
    #[serde(skip)]
    pub buy_rate: Option<Estimate>,
    #[serde(skip)]
    pub histogram: Histogram,
}

#[derive(Debug, Clone, Serialize)]
pub struct Counts {
    pub seed: Seed,
    pub games: u64,
    pub draws: u64,
    pub unfinished: u64,
}

/// Games worth a look. The longest and the shortest are finished ones.
#[derive(Debug, Clone, Serialize)]
pub struct NotableGames {
    pub longest: Option<Numbered>,
    pub shortest: Option<Numbered>,
    pub unfinished: Option<Numbered>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Numbered {
    pub number: u64,
    pub turns: u32,
}

#[derive(Debug, Clone, Serialize)]
pub struct WinShare {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Games won alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wins: Option<u64>,
    pub share: Option<Estimate>,
    /// The finished games on the winning side, where seats play on sides or for payoffs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_rate: Option<Estimate>,
    /// The mean over finished games, in a game of payoffs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoff: Option<Estimate>,
}

#[derive(Debug, Clone, Serialize)]
pub struct TeamWins {
    pub name: String,
    pub win_rate: Option<Estimate>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Turns {
    pub mean: Option<Estimate>,
    pub median: Option<Estimate>,
    pub p99: Option<Estimate>,
    pub max: Option<u32>,
}

/// The part of all games in each bin of lengths, from the first turn of the bin.
#[derive(Debug, Clone, Default)]
pub struct Histogram {
    pub width: u32,
    pub bins: Vec<(u32, Estimate)>,
}

pub fn as_map<S: Serializer, K: Serialize, V: Serialize>(
    pairs: &[(K, V)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

pub fn bounds_json(bounds: &Bounds) -> Value {
    bounds.iter().copied().collect()
}

impl Histogram {
    /// Lengths too rare to see at either end are left out. `rate` turns a weight into a part.
    fn of(lengths: &[(u32, f64)], rate: impl Fn(f64) -> Option<Estimate>) -> Self {
        let total: f64 = lengths.iter().map(|(_, weight)| weight).sum();
        let (Some(first), Some(last)) =
            (reached(lengths, total * 1e-4), reached(lengths, total * 0.9995))
        else {
            return Self::default();
        };
        let width = (last - first) / BINS + 1;
        let bin = |start: u32| {
            let within = lengths.iter().filter(|(turns, _)| (start..start + width).contains(turns));
            Some((start, rate(within.fold(0.0, |sum, (_, weight)| sum + weight))?))
        };
        Self { width, bins: (first..=last).step_by(width as usize).filter_map(bin).collect() }
    }
}

/// The first length by which the weights have added up to `weight`.
fn reached(lengths: &[(u32, f64)], weight: f64) -> Option<u32> {
    let mut sum = 0.0;
    let enough = |(_, more): &&(u32, f64)| {
        sum += more;
        sum > 0.0 && sum >= weight - 1e-12
    };
    lengths.iter().find(enough).map(|&(turns, _)| turns)
}

impl Figures {
    /// The largest distance of a seat's share from the even share.
    pub fn unfairness(&self) -> Option<Estimate> {
        super::paired::PairedMetric::unfairness(self.seats.iter().map(|seat| seat.share))
    }

    pub fn sampled(
        spec: &GameSpec,
        variant: &Variant,
        bounds: Bounds,
        seed: Seed,
        sample: &Sample,
    ) -> Self {
        let tally = &sample.tally;
        let max_turns = variant.rules.max_turns();
        let numbered = |(turns, number)| Numbered { number, turns };
        let GameType { sides, payoffs, .. } = spec.game_type;
        let win_rate =
            |wins| spec.game_type.beyond_shares().and_then(|_| sample.rate_among_finished(wins));
        let payoff = |paid| sample.payoff(paid, payoffs?.range());
        let team = |(team, name): (usize, &String)| {
            let member = Seat::all(tally.rotation.seats).find(|&seat| sides.side_of(seat) == team);
            let win_rate = member.and_then(|seat| win_rate(Measure::SeatWins(seat.index())));
            TeamWins { name: name.clone(), win_rate }
        };
        let seat = |seat| WinShare {
            win_rate: win_rate(Measure::SeatWins(seat)),
            payoff: payoff(Measure::SeatPayoff(seat)),
            name: None,
            wins: Some(tally.seat_wins[seat]),
            share: sample.share(Measure::SeatPoints(seat)),
        };
        let player = |player: usize| WinShare {
            win_rate: win_rate(Measure::PlayerWins(player)),
            payoff: payoff(Measure::PlayerPayoff(player)),
            name: Some(variant.players[player].name.clone()),
            wins: Some(tally.player_wins[player]),
            share: sample.share(Measure::PlayerPoints(player)),
        };
        let lengths: Vec<(u32, f64)> =
            tally.lengths().map(|(turns, games)| (turns, games as f64)).collect();
        Self {
            game: variant.game.clone(),
            rules: variant.rules.clone(),
            bounds,
            exact: sample.exact,
            rotated: tally.rotation.games > 1,
            counts: Some(Counts {
                seed,
                games: tally.games(),
                draws: sample.count(Measure::Draws),
                unfinished: tally.games() - sample.count(Measure::Finished),
            }),
            seats: (0..tally.rotation.seats).map(seat).collect(),
            players: (0..tally.rotation.seats).map(player).collect(),
            win_rate: win_rate(Measure::SeatWins(0)).filter(|_| sides == Sides::Cooperative),
            teams: spec.teams.iter().enumerate().map(team).collect(),
            draw_rate: sample.rate(Measure::Draws),
            no_winner_rate: sample.rate(Measure::NoWinner),
            unfinished_rate: sample.unfinished_rate(),
            endless_rate: None,
            turns: Turns {
                mean: sample.mean(Measure::Turns, Some(f64::from(max_turns))),
                median: sample.length(0.5, max_turns),
                p99: sample.length(0.99, max_turns),
                max: lengths.last().map(|&(turns, _)| turns),
            },
            events: (spec.events.iter().enumerate())
                .map(|(event, spec)| (spec.name.clone(), sample.mean(Measure::Event(event), None)))
                .collect(),
            notable: Some(NotableGames {
                longest: tally.notable.longest.map(numbered),
                shortest: tally.notable.shortest.map(numbered),
                unfinished: tally.notable.unfinished.map(|number| numbered((max_turns, number))),
            }),
            buy_rate: sample.rate(Measure::Bought),
            histogram: Histogram::of(&lengths, |games| sample.rate_of_games(games as u64)),
        }
    }

    /// From the forecast of each game of a rotation. Endless play counts as a draw, or with one
    /// seat as a loss.
    pub fn exact(
        spec: &GameSpec,
        variant: &Variant,
        bounds: Bounds,
        forecasts: &[Forecast],
    ) -> Self {
        let rotation = variant.rotation();
        let mean = |figure: &dyn Fn(usize, &Forecast) -> f64| {
            let each =
                forecasts.iter().enumerate().map(|(shift, forecast)| figure(shift, forecast));
            each.sum::<f64>() / forecasts.len() as f64
        };
        let stalled = Outcome::stalled(rotation.seats);
        let by_outcome = |figure: &dyn Fn(usize, Outcome) -> f64| {
            mean(&|shift, forecast| {
                let outcomes =
                    forecast.outcomes.iter().copied().chain([(stalled, forecast.endless)]);
                outcomes.map(|(outcome, odds)| odds * figure(shift, outcome)).sum()
            })
        };
        let rate = |is: fn(Outcome) -> bool| {
            Some(Estimate::exact(by_outcome(&|_, outcome| f64::from(is(outcome)))))
        };
        let finished = by_outcome(&|_, _| 1.0);
        let standing = |name, seat: &dyn Fn(usize) -> Seat| {
            let points = by_outcome(&|shift, outcome| outcome.share(seat(shift)));
            WinShare {
                name,
                wins: None,
                win_rate: None,
                payoff: None,
                share: (finished > 0.0).then(|| Estimate::exact(points / finished)),
            }
        };
        let endless = Estimate::exact(mean(&|_, forecast| forecast.endless));
        let if_it_ends = |figure: f64| (endless.value == 0.0).then(|| Estimate::exact(figure));
        let known = forecasts.iter().map(|forecast| forecast.lengths.len()).max().unwrap_or(0);
        let lengths: Vec<(u32, f64)> = (0..known)
            .map(|turns| {
                (
                    turns as u32,
                    mean(&|_, forecast| forecast.lengths.get(turns).copied().unwrap_or(0.0)),
                )
            })
            .collect();
        let length = |part| reached(&lengths, part).map(|turns| Estimate::exact(f64::from(turns)));
        Self {
            game: variant.game.clone(),
            rules: variant.rules.clone(),
            bounds,
            exact: true,
            rotated: rotation.games > 1,
            counts: None,
            seats: Seat::all(rotation.seats).map(|seat| standing(None, &|_| seat)).collect(),
            players: (variant.players.iter().enumerate())
                .map(|(index, player)| {
                    standing(Some(player.name.clone()), &|shift| rotation.seat_of(index, shift))
                })
                .collect(),
            win_rate: None,
            teams: Vec::new(),
            draw_rate: rate(Outcome::is_shared),
            no_winner_rate: rate(Outcome::has_no_winner),
            unfinished_rate: Some(Estimate::exact(mean(&|_, forecast| forecast.unfinished))),
            endless_rate: Some(endless),
            turns: Turns {
                mean: if_it_ends(
                    lengths.iter().map(|&(turns, odds)| f64::from(turns) * odds).sum(),
                )
                .filter(|_| !lengths.is_empty()),
                median: length(0.5),
                p99: length(0.99),
                max: forecasts
                    .iter()
                    .map(|forecast| forecast.longest)
                    .max()
                    .filter(|_| endless.value == 0.0),
            },
            events: (spec.events.iter().enumerate())
                .map(|(event, spec)| {
                    (spec.name.clone(), if_it_ends(mean(&|_, forecast| forecast.events[event])))
                })
                .collect(),
            notable: None,
            buy_rate: Some(Estimate::exact(mean(&|_, forecast| forecast.bought))),
            histogram: Histogram::of(&lengths, |odds| Some(Estimate::exact(odds))),
        }
    }
}

/// The value of a rate, or 0 where there is none.
pub fn part(rate: Option<Estimate>) -> f64 {
    rate.map_or(0.0, |rate| rate.value)
}
