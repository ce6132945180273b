//! A matchup: a variant made ready to play: its rules and players, built for each seating.

use std::ops::Range;
use std::sync::OnceLock;

use super::Seating;
use super::ending::EndingReader;
use super::referee::{Remarks, referee};
use crate::engine::inspection::{Appraiser, Inspection, Lens, SeatTable, TrialTable};
use crate::engine::{
    self, GameRecords, GameResults, GameSession, Played, Rotation, SeatRecord, Seed,
    TransitionTable, TypedSession,
};
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::game::{GameSpec, MAX_SEATS, Seat};
use crate::players::filter::Takes;
use crate::players::{Playbook, Random, Seated, Strategy};
use crate::solve::{self, Cap, Detail, Forecast, Limits, Policy};

/// The one place where a game's type is hidden: a call covers many games, never a move.
pub trait Matchup: Send + Sync {
    /// Takes any trouble that pays off over this many rotations, for as long as it `is_wanted`.
    /// Other threads may play meanwhile, as the games stay the same. True if it has built a table.
    fn prepare(&self, rotations: u64, is_wanted: &dyn Fn() -> bool) -> bool;

    fn play(&self, seed: Seed, rotations: Range<u64>, results: &mut GameResults);

    /// As [`Self::play`], through a lens. The seats do not rotate.
    fn inspect(
        &self,
        seed: Seed,
        games: Range<u64>,
        lens: &Lens,
        results: &mut GameResults,
        seen: &mut Inspection,
    );

    /// Which moves take the game's cards, and which are its named answers.
    fn takes(&self, spec: &GameSpec) -> Takes;

    fn hides_information(&self) -> bool;

    /// Whether a solved player mixes its moves, and so has no next best.
    fn mixes(&self) -> bool;

    /// A line for each of the games with these numbers in a run.
    fn records(&self, seed: Seed, games: Range<u64>) -> GameRecords;

    /// The start of the game with this number in a run.
    fn start_game(&self, seed: Seed, game: u64) -> Box<dyn GameSession + '_>;

    /// The exact figures of each game of a rotation.
    fn forecasts(&self, detail: Detail, limits: &Limits) -> Result<Vec<Forecast>>;

    /// False if every rotation is the same.
    fn uses_chance(&self) -> bool;

    /// How the solved players, if any, stand to `max_turns`.
    fn cap(&self) -> Cap;

    /// The first player's share, if every player is `optimal` and was solved by keys. It costs nothing further.
    fn solved_value(&self) -> f64;

    /// One game with every step checked, or what is wrong with it.
    fn referee(
        &self,
        seed: Seed,
        game: u64,
        remarks: Option<&mut Remarks>,
    ) -> Result<Played, String>;
}

/// What a matchup needs to know beside its rules and players.
pub struct MatchupSetup {
    pub rotation: Rotation,
    pub max_turns: u32,
    pub events: usize,
    /// An item whose purchase by the first player is noted.
    pub watch: Option<usize>,
    /// See [`super::needs_endings`].
    pub needs_endings: bool,
}

pub struct TypedMatchup<G: Playbook> {
    /// One for each game of a rotation.
    seatings: Vec<Seating<G>>,
    tables: OnceLock<Vec<TransitionTable>>,
    why_not_exact: Option<Error>,
    rotation: Rotation,
    max_turns: u32,
    events: usize,
    reader: EndingReader,
    watch: Option<usize>,
}

impl<G: Playbook> TypedMatchup<G> {
    /// `why_not_exact` is why the players' choices cannot be told from the solver's keys, if they cannot.
    pub fn new(
        seatings: Vec<Seating<G>>,
        why_not_exact: Option<Error>,
        setup: MatchupSetup,
    ) -> Self {
        let MatchupSetup { rotation, max_turns, events, watch, needs_endings } = setup;
        let reader = EndingReader::new(seatings[0].game.game_type(), rotation.seats, needs_endings);
        Self {
            seatings,
            tables: OnceLock::new(),
            why_not_exact,
            rotation,
            max_turns,
            events,
            reader,
            watch,
        }
    }

    /// Compiled for each type of `players`, so that a table of one kind does no choosing among kinds.
    #[inline(never)]
    fn play_with(
        &self,
        players: &[impl Strategy<G>],
        (seed, shift): (Seed, usize),
        numbers: impl Iterator<Item = u64>,
        results: &mut GameResults,
    ) {
        let (game, mut move_buffer) = (&self.seatings[shift].game, Vec::new());
        for number in numbers {
            let (played, last) = results.write(number, shift, self.watched(shift), |counter| {
                let streams = seed.streams(number);
                engine::play(game, players, self.max_turns, streams, &mut move_buffer, counter)
            });
            self.reader.read(game, (number, played, &last), results);
        }
    }

    /// Leaves the loop to the game.
    fn play_whole(
        &self,
        players: &[Seated<G::Strategy>],
        (seed, shift): (Seed, usize),
        numbers: impl Iterator<Item = u64>,
        results: &mut GameResults,
    ) {
        let game = &self.seatings[shift].game;
        for number in numbers {
            let (played, last) = results.write(number, shift, self.watched(shift), |counter| {
                let mut streams = seed.streams(number);
                let chance = (streams.dice, &mut streams.rng[..]);
                let (outcome, turns, last) =
                    game.play_whole(players, self.max_turns, chance, counter);
                (Played { outcome, turns }, last)
            });
            self.reader.read(game, (number, played, &last), results);
        }
    }

    fn watched(&self, shift: usize) -> Option<(Seat, usize)> {
        self.watch.map(|item| (self.rotation.seat_of(0, shift), item))
    }
}

impl<G: Playbook> Matchup for TypedMatchup<G> {
    fn prepare(&self, rotations: u64, is_wanted: &dyn Fn() -> bool) -> bool {
        // These keep the loss small when a matchup turns out too large. An edge costs about as much
        // as a compiled game, and far less than an interpreted one.
        let most_edges = if self.seatings[0].game.plays_whole_games() && rotations > 200_000 {
            rotations * 2
        } else {
            rotations / 4
        };
        let table = |(shift, seating): (usize, &Seating<G>)| {
            let goes_by_keys =
                !seating.watches_the_clock() && seating.mixed_policies().next().is_none();
            let Seating { game, players } = goes_by_keys.then_some(seating)?;
            TransitionTable::build(game, players, self.events, self.watched(shift), |edges| {
                edges <= most_edges && is_wanted()
            })
        };
        // A script that fails here fails again in play, where the game has a number.
        if self.why_not_exact.is_none()
            && !self.reader.reads_every_game
            && let Ok(Some(tables)) =
                caught(|| self.seatings.iter().enumerate().map(table).collect())
        {
            self.tables.get_or_init(|| tables);
        }
        self.tables.get().is_some()
    }

    fn play(&self, seed: Seed, rotations: Range<u64>, results: &mut GameResults) {
        results.clear(self.rotation, rotations.clone(), self.events);
        results.fixed_teams = self.reader.fixed_teams();
        // A table has no last positions, so the games that are scored are played by the rules.
        let unscored = self.reader.scored_rotations(results).clamp(rotations.start, rotations.end);
        let looked_up = |tables: &Vec<TransitionTable>| {
            TransitionTable::play(tables, seed, unscored..rotations.end, self.max_turns, results)
        };
        let strays = self.tables.get().map(looked_up);
        for (shift, seating) in self.seatings.iter().enumerate() {
            let (all, strays) = match &strays {
                Some(strays) => (rotations.start..unscored, &strays[shift][..]),
                None => (rotations.clone(), &[][..]),
            };
            let (games, numbers) = ((seed, shift), all.chain(strays.iter().copied()));
            if let Some(players) = seating.for_whole_games() {
                self.play_whole(&players, games, numbers, results);
                continue;
            }
            match seating.plain_players() {
                Some(players) if players.iter().all(Option::is_none) => {
                    self.play_with(&[Random; MAX_SEATS], games, numbers, results)
                }
                Some(players) if players.iter().all(Option::is_some) => self.play_with(
                    &Vec::from_iter(players.into_iter().flatten()),
                    games,
                    numbers,
                    results,
                ),
                _ => self.play_with(&seating.players, games, numbers, results),
            }
        }
    }

    fn inspect(
        &self,
        seed: Seed,
        games: Range<u64>,
        lens: &Lens,
        results: &mut GameResults,
        seen: &mut Inspection,
    ) {
        let seating @ Seating { game, players } = &self.seatings[0];
        let matchup = (game, &players[..], self.max_turns);
        let policy = seating.policies().next();
        let value = |state: &G::State, turn| {
            policy.map_or(0.5, |policy| policy.appraise(game, state, turn))
        };
        results.clear(self.rotation, games.clone(), self.events);
        let (mut trial_table, mut seat_table) = (None, None);
        for number in games {
            results.write(number, 0, None, |counter| match *lens {
                Lens::Cards(ref trials) => {
                    let table = trial_table.get_or_insert_with(|| {
                        TrialTable::new(game, players, self.max_turns, trials)
                    });
                    (table.watch(seed, number, &mut seen.cards), ())
                }
                Lens::Seats => {
                    let table =
                        seat_table.get_or_insert_with(|| SeatTable::new(seating, self.max_turns));
                    (table.watch(seed, number, &mut seen.seats), ())
                }
                Lens::Decks { seat, by_rival } => {
                    let streams = seed.streams(number);
                    (seen.decks.watch(seating, self.max_turns, streams, Seat(seat), by_rival), ())
                }
                Lens::Choices => {
                    (seen.choices.watch(matchup, (number, seed.streams(number)), counter), ())
                }
                Lens::Habits => (seen.habits.watch(matchup, seed.streams(number), counter), ()),
                Lens::Course { playouts } => {
                    let played = engine::play(
                        game,
                        players,
                        self.max_turns,
                        seed.streams(number),
                        &mut Vec::new(),
                        counter,
                    )
                    .0;
                    let appraiser = if policy.is_some() {
                        Appraiser::Solver(&value)
                    } else {
                        Appraiser::Playouts(playouts)
                    };
                    seen.courses.follow(matchup, seed, number, played, &appraiser);
                    (played, ())
                }
            });
        }
    }

    fn takes(&self, spec: &GameSpec) -> Takes {
        Takes::find(&self.seatings[0].game, spec, self.rotation.seats, self.max_turns)
    }

    fn hides_information(&self) -> bool {
        self.seatings[0].game.game_type().hides_information
    }

    fn mixes(&self) -> bool {
        self.seatings[0].mixed_policies().next().is_some()
    }

    fn records(&self, seed: Seed, games: Range<u64>) -> GameRecords {
        let counts = vec![0; self.events * (games.end - games.start) as usize];
        let mut record = GameRecords { first: games.start, counts, ..GameRecords::default() };
        for (line, (number, shift)) in games.map(|game| self.rotation.place_of(game)).enumerate() {
            let (Seating { game, players }, mut counts) =
                (&self.seatings[shift], &mut record.counts[line * self.events..]);
            let (played, state) =
                engine::play_at(game, players, self.max_turns, seed.streams(number), &mut counts);
            record.games.push((played, game.scores(&state)));
            if self.reader.reads_every_game || self.reader.fixed_teams().is_some() {
                let seats = Seat::all(self.rotation.seats).filter(|_| played.outcome.is_some());
                let seat = |seat| SeatRecord {
                    team: game.side(&state, seat),
                    faction: game.faction(&state, seat),
                    payoff: game.game_type().payoffs.map(|_| game.payoff(&state, seat)),
                };
                record.seats.push(seats.map(seat).collect());
            }
        }
        record
    }

    fn start_game(&self, seed: Seed, game: u64) -> Box<dyn GameSession + '_> {
        let (number, shift) = self.rotation.place_of(game);
        let Seating { game, players } = &self.seatings[shift];
        Box::new(TypedSession::new(game, players, self.max_turns, seed.streams(number)))
    }

    fn forecasts(&self, detail: Detail, limits: &Limits) -> Result<Vec<Forecast>> {
        self.why_not_exact.clone().map_or(Ok(()), Err)?;
        let forecast = |(shift, seating): (usize, &Seating<G>)| {
            let (Seating { game, players }, watch) = (seating, self.watched(shift));
            let cap = (self.max_turns, seating.watches_the_clock());
            let by_keys = || match seating.mixed_policies().next() {
                Some(policy) => Err(policy.why.clone()),
                None => solve::forecast(game, players, self.events, watch, cap, detail, limits),
            };
            solve::by_keys_or_histories(limits, by_keys, |why| {
                let players =
                    Vec::from_iter(players.iter().map(|each| (each, each.mixed_policy())));
                let counted = (self.events, watch);
                solve::forecast_histories(game, &players, counted, self.max_turns, why, limits)
            })
        };
        self.seatings.iter().enumerate().map(forecast).collect()
    }

    fn uses_chance(&self) -> bool {
        let uses_chance = |seating: &Seating<G>| {
            engine::uses_chance(&seating.game, &seating.players, self.max_turns)
        };
        caught(|| self.seatings.iter().any(uses_chance)).unwrap_or(true)
    }

    fn cap(&self) -> Cap {
        self.seatings
            .iter()
            .flat_map(Seating::policies)
            .map(|policy| policy.cap)
            .chain(self.seatings.iter().flat_map(Seating::mixed_policies).map(|policy| policy.cap))
            .max()
            .unwrap_or(Cap::Irrelevant)
    }

    fn solved_value(&self) -> f64 {
        let policies: Vec<&Policy> =
            self.seatings.iter().filter_map(|seating| seating.policies().next()).collect();
        match policies[..] {
            // Where keys follow the players, one policy is for both seatings, and has their mean.
            [first, second] if !self.seatings[0].game.keys_follow_players() => {
                (first.value + 1.0 - second.value) / 2.0
            }
            _ => policies[0].value,
        }
    }

    fn referee(
        &self,
        seed: Seed,
        game: u64,
        remarks: Option<&mut Remarks>,
    ) -> Result<Played, String> {
        let (number, shift) = self.rotation.place_of(game);
        referee(
            &self.seatings[shift].game,
            &self.seatings[shift].players,
            self.max_turns,
            seed,
            number,
            remarks,
        )
    }
}
