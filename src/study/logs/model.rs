//! The simulation beside real plays: the same tables are played many times, and read as the plays are.

use std::collections::BTreeMap;

use crate::catalogue::{Catalogue, Entry, Player, Variant};
use crate::engine::{GameRecords, Seed};
use crate::error::Result;
use crate::executor::{Counted, Executor};
use crate::executor::{Plan, Silent};
use crate::game::Sides;
use crate::game::{Chance, GameSpec, Sampler, Seat, Settings, Value};
use crate::lab::{Sampling, Stream};
use crate::logs::{Figure, Participant, Play, key};
use crate::logs::{Scoring, WinnersByScore};
use crate::solve::Limits;
use crate::stats::Confidence;

/// Each real play is set against at least this many simulated ones.
pub const GAMES_A_PLAY: u64 = 60;
/// These show whether the highest or the lowest score wins.
const SCORING_GAMES: u64 = 100;
/// Logs that are drawn from the simulation, for each chance in the level of the test.
const DRAWS_A_CHANCE: f64 = 20.0;
/// With more plays than this, a mean is as good as normal.
const MANY_PLAYS: usize = 500;

/// Who sat at a table, as far as a play tells.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Lineup {
    /// By seat, if those are known. Each is a place in the game's factions.
    factions: Vec<Option<usize>>,
    has_seats: bool,
}

/// The plays that the game can seat, by their line-ups.
pub struct Tables<'a> {
    pub entry: &'a Entry,
    lineups: BTreeMap<Lineup, Vec<&'a Play>>,
    /// Those that the game can give too.
    pub figures: Vec<Figure>,
    /// Plays with a number of players that the game does not seat.
    pub unseated: Vec<&'a Play>,
    /// Factions and teams that the game does not have.
    pub unknown: Vec<String>,
    pub plays: usize,
}

/// One figure at the table and in the simulation.
pub struct Beside {
    pub figure: Figure,
    pub plays: usize,
    pub table: f64,
    pub model: f64,
    /// Their difference, in standard deviations of the mean of so many simulated plays.
    pub z: f64,
    pub disagrees: bool,
}

pub struct Agreement {
    pub figures: Vec<Beside>,
    /// The length of the simulated games, as a mean over the plays that have minutes or else over all.
    pub turns: Option<f64>,
}

impl Agreement {
    pub fn holds(&self) -> bool {
        !self.figures.is_empty() && self.figures.iter().all(|beside| !beside.disagrees)
    }

    /// Lower for a simulation that is more like the table. One that agrees comes before any that does not.
    pub fn distance(&self) -> (bool, f64) {
        (
            !self.holds(),
            self.figures.iter().map(|beside| beside.z * beside.z).sum::<f64>()
                / self.figures.len().max(1) as f64,
        )
    }
}

/// What decides the games of this table, going by a few of them. `None` if they cannot show it.
pub fn scoring(catalogue: &Catalogue, variant: Variant) -> Result<Option<Scoring>> {
    let spec = &catalogue.game(&variant.game)?.spec;
    if spec.game_type.sides == Sides::Cooperative {
        return Ok(Some(Scoring::Cooperative));
    }
    let (seats, mut plays) = (variant.players.len(), Vec::new());
    let plan = Plan::HERE;
    let executor = Executor::new(
        catalogue,
        &Silent,
        &plan,
        Some(1),
        Limits::new(Limits::DEFAULT_MEMORY, Default::default()),
    )?;
    executor.each_record(
        &Counted { variant, seed: Seed::USUAL, games: SCORING_GAMES },
        |records| {
            plays.extend(records.iter().flat_map(|records| as_plays(spec, seats, records)));
            Ok(())
        },
    )?;
    let winners = WinnersByScore::of(plays.iter());
    Ok((winners.plays > 0).then(|| winners.scoring()))
}

fn as_plays(spec: &GameSpec, seats: usize, records: &GameRecords) -> Vec<Play> {
    let play = |(line, (played, scores)): (
        usize,
        &(crate::engine::Played, Option<crate::game::Scores>),
    )| {
        let outcome = played.outcome?;
        let participant = |seat: Seat| {
            let record = records.seats.get(line).and_then(|seats| seats.get(seat.index()));
            Participant {
                name: None,
                seat: Some(seat.index()),
                faction: record.and_then(|record| spec.factions.get(record.faction?).cloned()),
                team: record.and_then(|record| spec.teams.get(record.team).cloned()),
                score: scores
                    .map(|scores| scores[seat.index()])
                    .or(record.and_then(|record| record.payoff)),
                has_won: outcome.winners.contains(seat),
            }
        };
        let events = spec.events.iter().zip(&records.counts[line * spec.events.len()..]);
        let events =
            events.map(|(event, &count)| (Figure::Event(event.name.clone()), count as f64));
        Some(Play {
            participants: Seat::all(seats).map(participant).collect(),
            has_result: true,
            counts: [(Figure::Turns, played.turns.into())].into_iter().chain(events).collect(),
            ..Play::default()
        })
    };
    records.games.iter().enumerate().filter_map(play).collect()
}

/// The figure in the plays of one line-up, and in its simulated games.
struct Values {
    real: Vec<f64>,
    simulated: Vec<f64>,
}

impl Beside {
    /// Were the model true, the real plays would be like any others of all those at their tables. So they
    /// are set against logs that are drawn from the two together.
    fn of(figure: &Figure, all: &[Values], confidence: Confidence, seed: Seed) -> Option<Self> {
        let plays: usize = all.iter().map(|values| values.real.len()).sum();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let pools = Vec::from_iter(
            all.iter()
                .map(|values| (values.real.len(), [&values.real[..], &values.simulated].concat())),
        );
        let total: f64 = all.iter().flat_map(|values| &values.real).sum();
        let expected: f64 =
            all.iter().map(|values| values.real.len() as f64 * mean(&values.simulated)).sum();
        let variance = |(plays, pool): &(usize, Vec<f64>)| {
            let centre = mean(pool);
            let spread =
                mean(&Vec::from_iter(pool.iter().map(|value| (value - centre) * (value - centre))));
            *plays as f64 * spread * pool.len() as f64 / (pool.len() - plays) as f64
        };
        let z = (total - expected) / pools.iter().map(variance).sum::<f64>().sqrt().max(1e-6);
        let draws = DRAWS_A_CHANCE / (confidence.miss() / 2.0);
        let is_rare = || {
            let mut luck = Sampler::new(seed.0);
            let mut drawn = || {
                pools
                    .iter()
                    .map(|(plays, pool)| {
                        (0..*plays)
                            .map(|_| pool[luck.below(pool.len() as u32) as usize])
                            .sum::<f64>()
                    })
                    .sum::<f64>()
            };
            let as_far = (0..draws as u64).filter(|_| (drawn() - total) * z.signum() >= -1e-9);
            as_far.take(DRAWS_A_CHANCE as usize).count() < DRAWS_A_CHANCE as usize
        };
        let disagrees = z.abs() > confidence.z() && (plays > MANY_PLAYS || is_rare());
        (plays > 0).then(|| Self {
            figure: figure.clone(),
            plays,
            table: total / plays as f64,
            model: expected / plays as f64,
            z,
            disagrees,
        })
    }
}

impl<'a> Tables<'a> {
    pub fn new(
        entry: &'a Entry,
        rules: &Settings,
        plays: &[&'a Play],
        is_cooperative: bool,
    ) -> Self {
        let spec = &entry.spec;
        let find =
            |names: &[String], name: &str| names.iter().position(|known| key(known) == key(name));
        let (mut lineups, mut unseated) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for &play in plays {
            let seats = play.players.unwrap_or_else(|| entry.seats(rules));
            let has_all = is_cooperative || [0, seats].contains(&play.participants.len());
            if !(spec.seats.0..=spec.seats.1).contains(&seats) || !has_all {
                unseated.push(play);
                continue;
            }
            let mut seated = Vec::from_iter(&play.participants);
            seated.sort_by_key(|one| one.seat.unwrap_or(usize::MAX));
            let mut factions = Vec::from_iter(
                seated.iter().map(|one| find(&spec.factions, one.faction.as_ref()?)),
            );
            factions.resize(seats, None);
            if (1..seats)
                .any(|seat| factions[seat].is_some() && factions[..seat].contains(&factions[seat]))
            {
                factions.fill(None);
            }
            let has_seats = seated.first().is_none_or(|one| one.seat == Some(0))
                || factions.iter().all(Option::is_none);
            lineups.entry(Lineup { factions, has_seats }).or_default().push(play);
        }
        let mut figures =
            Figure::all_in(&Vec::from_iter(lineups.values().flatten().copied()), is_cooperative);
        let unknown = |figure: &Figure| match figure {
            Figure::FactionShare(name) if find(&spec.factions, name).is_none() => {
                Some(name.clone())
            }
            Figure::TeamWinRate(name) if find(&spec.teams, name).is_none() => Some(name.clone()),
            _ => None,
        };
        let names = figures.iter().filter_map(unknown).collect();
        figures.retain(|figure| {
            unknown(figure).is_none() && !matches!(figure, Figure::Rounds | Figure::Minutes)
        });
        Self {
            entry,
            plays: plays.len() - unseated.len(),
            lineups,
            figures,
            unseated,
            unknown: names,
        }
    }

    /// One table under these rules, for the length of its games.
    pub fn usual(entry: &'a Entry, rules: &Settings) -> Self {
        static BLANK: std::sync::LazyLock<Play> = std::sync::LazyLock::new(Play::default);
        Self::new(entry, rules, &[&BLANK], false)
    }

    /// For each line-up, in their order.
    pub fn variants(&self, rules: &Settings, player: &Player) -> Vec<Variant> {
        let spec = &self.entry.spec;
        let variant = |Lineup { factions, has_seats }: &Lineup| {
            let mut rules = rules.clone();
            if spec.seats.0 < spec.seats.1 && spec.option("players").is_ok() {
                rules.set("players", Value::Whole(factions.len() as u32));
            }
            let seated = |faction: &Option<usize>| {
                faction
                    .iter()
                    .fold(player.clone(), |player, &faction| player.with_faction(faction, spec))
            };
            let players = factions.iter().map(seated).collect();
            self.entry
                .playable(&Variant {
                    game: spec.name.clone(),
                    rules,
                    players,
                    rotate: !has_seats,
                    watch: None,
                })
                .0
        };
        self.lineups.keys().map(variant).collect()
    }

    /// About this many `games` are divided among the plays.
    pub fn beside(
        &self,
        executor: &Executor,
        rules: &Settings,
        player: &Player,
        games: u64,
        Sampling { seed, confidence, .. }: Sampling,
    ) -> Result<Agreement> {
        let mut values = Vec::from_iter(self.figures.iter().map(|_| Vec::new()));
        let has_minutes = |play: &&&Play| Figure::Minutes.of(play).is_some();
        let any_minutes = self.lineups.values().flatten().any(|play| has_minutes(&play));
        let (mut turns, mut timed) = (0.0, 0);
        for (stage, (variant, real)) in
            (0..).zip(self.variants(rules, player).into_iter().zip(self.lineups.values()))
        {
            let seats = variant.players.len();
            let games =
                real.len() as u64 * games.div_ceil(self.plays as u64).max(GAMES_A_PLAY.min(games));
            let mut simulated = vec![Vec::new(); self.figures.len()];
            let (mut all_turns, mut finished) = (0.0, 0);
            executor.each_record(
                &Counted { variant, seed: Stream::ROUNDS.nth(stage).of(seed), games },
                |records| {
                    for play in records
                        .iter()
                        .flat_map(|records| as_plays(&self.entry.spec, seats, records))
                    {
                        self.figures
                            .iter()
                            .zip(&mut simulated)
                            .for_each(|(figure, values)| values.extend(figure.of(&play)));
                        (all_turns, finished) = (all_turns + play.counts[0].1, finished + 1);
                    }
                    Ok(())
                },
            )?;
            for ((figure, simulated), values) in self.figures.iter().zip(simulated).zip(&mut values)
            {
                let real = Vec::from_iter(real.iter().filter_map(|play| figure.of(play)));
                values.extend(
                    (!real.is_empty() && !simulated.is_empty())
                        .then_some(Values { real, simulated }),
                );
            }
            let weight = real
                .iter()
                .filter(|play| finished > 0 && (!any_minutes || has_minutes(play)))
                .count();
            (turns, timed) =
                (turns + weight as f64 * all_turns / f64::from(finished.max(1)), timed + weight);
        }
        let confidence = confidence.shared_by(self.figures.len());
        let figures = self
            .figures
            .iter()
            .zip(&values)
            .filter_map(|(figure, values)| Beside::of(figure, values, confidence, seed));
        Ok(Agreement {
            figures: figures.collect(),
            turns: (timed > 0).then(|| turns / timed as f64),
        })
    }
}
