//! The figures of one matchup, sampled or exact, in the shape of their JSON.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::catalogue::{Bounds, Variant};
use crate::engine::{Measure, Seed};
use crate::game::{GameSpec, Outcome, Seat, Seats, Settings, Sides};
use crate::measure::matchups::FactionMatchup;
use crate::measure::sample::{SMALL_EDGE, Sample};
use crate::measure::scores::ScoreFigures;
use crate::measure::terms::{self, Terms};
use crate::solve::{Ending, Forecast};
use crate::stats::Estimate;

/// A histogram of lengths has at most this many bins.
const BINS: u32 = 60;

#[derive(Debug, Clone, Serialize)]
pub struct Figures {
    pub game: String,
    #[serde(skip)]
    pub title: String,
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
    /// Of a co-operative table, or of a solo player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_rate: Option<Estimate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teams: Vec<TeamWins>,
    /// Each over the games in which it took part.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub factions: Vec<WinShare>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matchups: Vec<FactionMatchup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<ScoreFigures>,
    /// The games whose win rivals share, be they all of the table or some of it.
    pub draw_rate: Option<Estimate>,
    /// Those of them in which they are the whole table, and the others.
    pub full_draw_rate: Option<Estimate>,
    pub shared_win_rate: Option<Estimate>,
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
    #[serde(skip)]
    pub terms: Terms,
    #[serde(skip)]
    pub sides: Sides,
    /// The largest difference in mean payoff that does not matter.
    #[serde(skip)]
    pub small_payoff: f64,
    /// See [`terms::partners`].
    #[serde(skip)]
    pub partners: Vec<Seats>,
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
    /// The finished games on the winning side. A draw of the whole table is no win.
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
        let terms = Terms::of(spec.game_type, tally.rotation.seats);
        let team = |(team, name): (usize, &String)| TeamWins {
            name: name.clone(),
            win_rate: sample.share(Measure::TeamWins(team)),
        };
        let faction = |(faction, name): (usize, &String)| WinShare {
            name: Some(name.clone()),
            wins: None,
            share: sample.share(Measure::FactionPoints(faction)),
            win_rate: sample.share(Measure::FactionWins(faction)),
            payoff: sample.amount(Measure::FactionPayoff(faction)),
        };
        let seat = |seat| WinShare {
            name: None,
            wins: Some(tally.seat_wins[seat]),
            share: sample.share(Measure::SeatPoints(seat)),
            win_rate: sample.seat_win_rate(seat),
            payoff: sample.amount(Measure::SeatPayoff(seat)),
        };
        let player = |player: usize| WinShare {
            name: Some(variant.players[player].name.clone()),
            wins: Some(tally.player_wins[player]),
            share: sample.share(Measure::PlayerPoints(player)),
            win_rate: sample.player_win_rate(player),
            payoff: sample.amount(Measure::PlayerPayoff(player)),
        };
        let alone = Seat::all(tally.rotation.seats)
            .map(|seat| (Outcome::win(seat).winners, tally.seat_wins[seat.index()]));
        let wins = alone.chain(tally.extra.shared_wins());
        let pairs = spec.faction_pairs().count();
        let [full_draw_rate, shared_win_rate] = sample.draws_and_shared_wins();
        let lengths: Vec<(u32, f64)> =
            tally.lengths().map(|(turns, games)| (turns, games as f64)).collect();
        Self {
            game: variant.game.clone(),
            title: spec.title(),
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
            win_rate: sample.seat_win_rate(0).filter(|_| terms == Terms::Table),
            factions: spec.factions.iter().enumerate().map(faction).collect(),
            matchups: FactionMatchup::all(spec, |one, other| {
                sample.share_among(Measure::MatchupPoints(one, other), pairs)
            }),
            scores: ScoreFigures::of(sample),
            full_draw_rate,
            shared_win_rate,
            terms,
            sides: spec.game_type.sides,
            small_payoff: sample.small_payoff(),
            partners: terms::partners(terms, wins.map(|(winners, games)| (winners, games as f64))),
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

    /// From the forecast of each game of a rotation. Endless play counts as a draw, or as a loss
    /// where there are no rivals.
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
        let seats = rotation.seats;
        let terms = Terms::of(spec.game_type, seats);
        let stalled = Outcome::stalled(if terms == Terms::Table { 1 } else { seats });
        let by_outcome = |figure: &dyn Fn(usize, Outcome) -> f64| {
            mean(&|shift, forecast| {
                let outcomes =
                    forecast.outcomes.iter().copied().chain([(stalled, forecast.endless)]);
                outcomes.map(|(outcome, odds)| odds * figure(shift, outcome)).sum()
            })
        };
        let rate = |is: &dyn Fn(Outcome) -> bool| {
            Some(Estimate::exact(by_outcome(&|_, outcome| f64::from(is(outcome)))))
        };
        let finished = by_outcome(&|_, _| 1.0);
        let among_finished = |is: &dyn Fn(usize, Outcome) -> bool| {
            let odds = by_outcome(&|shift, outcome| f64::from(is(shift, outcome)));
            (finished > 0.0).then(|| Estimate::exact(odds / finished))
        };
        // Endless play has no last position, so it leaves these unknown.
        let ends = forecasts.iter().all(|forecast| forecast.endless == 0.0);
        let over =
            |part: f64, whole: f64| (ends && whole > 0.0).then(|| Estimate::exact(part / whole));
        let among = |part, whole| over(mean(&|_, of| of.mean(part)), mean(&|_, of| of.mean(whole)));
        let faction = |(name, faction): (&String, u16)| {
            let of_its_games = |part| among(part, Ending::FactionPlays(faction));
            WinShare {
                name: Some(name.clone()),
                wins: None,
                share: of_its_games(Ending::FactionShare(faction)),
                win_rate: of_its_games(Ending::FactionWins(faction)),
                payoff: spec.game_type.payoffs.and(of_its_games(Ending::FactionPayoff(faction))),
            }
        };
        let team = |(team, name): (usize, &String)| {
            let sides = spec.game_type.sides;
            let members = Seat::all(seats).filter(|&seat| sides.side_of(seat) == team);
            let is_known = sides != Sides::DealtTeams && members.clone().next().is_some();
            let has_won =
                |_, outcome: Outcome| members.clone().any(|seat| outcome.is_won_by(seat, seats));
            TeamWins { name: name.clone(), win_rate: among_finished(&has_won).filter(|_| is_known) }
        };
        let deviation = |seat: Seat| {
            let [paid, squared] = [Ending::Payoff, Ending::SquaredPayoff]
                .map(|of| mean(&|_, forecast| forecast.mean(of(seat.0))));
            (squared - paid * paid).max(0.0).sqrt()
        };
        let wins = forecasts.iter().flat_map(|forecast| &forecast.outcomes);
        let wins = wins.filter(|(outcome, _)| !outcome.is_draw(seats));
        let standing = |name, seat: &dyn Fn(usize) -> Seat| {
            let points = by_outcome(&|shift, outcome| outcome.share(seat(shift)));
            let paid = mean(&|shift, forecast| forecast.mean(Ending::Payoff(seat(shift).0)));
            WinShare {
                name,
                wins: None,
                win_rate: among_finished(&|shift, outcome| outcome.is_won_by(seat(shift), seats)),
                payoff: spec.game_type.payoffs.and(over(paid, finished)),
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
            title: spec.title(),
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
            win_rate: standing(None, &|_| Seat::FIRST).win_rate.filter(|_| terms == Terms::Table),
            teams: spec.teams.iter().enumerate().map(team).collect(),
            factions: spec.factions.iter().zip(0..).map(faction).collect(),
            matchups: FactionMatchup::all(spec, |one, other| {
                among(Ending::MatchupShare(one, other), Ending::MatchupPlayed(one, other))
            }),
            scores: None,
            draw_rate: rate(&Outcome::is_shared),
            full_draw_rate: rate(&|outcome| outcome.is_draw(seats)),
            shared_win_rate: rate(&|outcome| outcome.is_shared() && !outcome.is_draw(seats)),
            terms,
            sides: spec.game_type.sides,
            small_payoff: 2.0
                * SMALL_EDGE
                * Seat::all(seats).map(deviation).fold(f64::INFINITY, f64::min),
            partners: terms::partners(terms, wins.map(|&(outcome, odds)| (outcome.winners, odds))),
            no_winner_rate: rate(&Outcome::has_no_winner),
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

impl Terms {
    /// The figure that says how well a seat, a player or a faction does.
    pub fn merit(self, result: &WinShare) -> Option<Estimate> {
        match self {
            Self::Shares => result.share,
            Self::Table | Self::Teams => result.win_rate,
            Self::Payoffs => result.payoff,
        }
    }
}
