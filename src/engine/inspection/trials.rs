//! Plays each game as usual, and again under each trial of its cards.
//!
//! Where a ban comes as a surprise, a game in which the banned seats never took the card is the usual
//! one, and is not played twice. The cost thus follows the cards that are taken, not those in the sheet.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::cards::{CardGames, Intervention, InterventionKind, Replays, Trials, Uptake};
use crate::engine::{Agent, Played, Seed, Streams, ask, play_with_reader};
use crate::failure::caught;
use crate::game::{
    Chance, Features, Key, MAX_SEATS, Sampler, Scores, Seat, Seats, Turn, Unobserved, take_step,
};
use crate::players::filter::{Allowed, Among, Ban, Fate, Filter, Record, Restrictions, Steered};
use crate::players::{Playbook, Reader, Seated, results_of};

/// In one game, at most this many moves are closed as leading only to forbidden ones.
const MOST_CLOSED: usize = 16;

/// One game that has been played.
#[derive(Clone)]
struct Game {
    played: Played,
    /// By seat: a part of a win, or a payoff.
    results: Scores,
    /// The mean of the seats.
    score: Option<f64>,
    record: Rc<Record>,
    dead_end: Option<(u32, usize)>,
    instead: Option<usize>,
}

impl Game {
    /// Whether it is so of any of these seats, and any of these cards.
    fn has(&self, seats: Seats, cards: &[usize], of: fn(&Fate) -> Seats) -> bool {
        cards.iter().any(|&card| of(&self.record.fates[card]).bits() & seats.bits() != 0)
    }

    fn sum(&self, seats: Seats, cards: &[usize], of: fn(&Fate) -> &[u16; MAX_SEATS]) -> u64 {
        let of_card = |&card: &usize| {
            seats.iter().map(move |seat| of(&self.record.fates[card])[seat.index()])
        };
        cards.iter().flat_map(of_card).map(u64::from).sum()
    }

    fn result(&self, side: Seats) -> f64 {
        side.iter().map(|seat| self.results[seat.index()]).sum::<f64>() / side.iter().count() as f64
    }

    fn is_undecided(&self) -> bool {
        self.played.outcome.is_none_or(|outcome| outcome.is_shared() || outcome.has_no_winner())
    }

    fn add_to(&self, uptake: &mut Uptake, fate: &Fate) {
        let count = |seats: Seats| seats.iter().count() as u64;
        if fate.offered_to.is_empty() {
            return;
        }
        uptake.games += 1;
        uptake.seats += count(fate.offered_to);
        uptake.picks += fate.picks.iter().map(|&picks| u64::from(picks)).sum::<u64>();
        uptake.copies += fate.copies.iter().map(|&copies| u64::from(copies)).sum::<u64>();
        uptake.offers += u64::from(fate.offers);
        uptake.by_chance.add(fate.by_chance.into());
        uptake.over_dearer += u64::from(fate.over_dearer);
        fate.taken_by.iter().for_each(|seat| uptake.takers.add(self.results[seat.index()]));
        if !fate.taken_by.is_empty() {
            let before = f64::from(fate.choices_before) / count(fate.taken_by) as f64;
            uptake.when.add(before / f64::from(self.record.choices));
        }
    }
}

pub struct TrialTable<'a, G: Playbook> {
    game: &'a G,
    players: &'a [Agent<G>],
    max_turns: u32,
    trials: &'a Trials,
    player: Filtered,
}

/// A learner is asked from within a game that plays itself. Other players are asked a step at a time.
enum Filtered {
    Learner(Rc<RefCell<Steered>>),
    Other(Box<RefCell<Filter>>),
}

/// Trained players, who need to hear nothing but their own choices.
struct BySeat(Vec<Rc<RefCell<dyn Reader>>>);

impl Reader for BySeat {
    fn looks_ahead(&self, seat: Seat) -> bool {
        self.0[seat.index()].borrow().looks_ahead(seat)
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        self.0[seat.index()].borrow_mut().choose(seat, features, luck)
    }
}

/// A side has one of the `seats` in every so many.
fn seats_of(side: usize, sides: usize, seats: usize) -> Seats {
    Seat::all(seats).filter(|seat| seat.index() % sides == side).collect()
}

impl<'a, G: Playbook> TrialTable<'a, G> {
    pub fn new(game: &'a G, players: &'a [Agent<G>], max_turns: u32, trials: &'a Trials) -> Self {
        let mut filter = Filter::new(Arc::new(trials.takes.clone()));
        let mut prices = trials.prices.clone();
        trials.occasional.iter().for_each(|&card| prices[card] = None);
        let mut record = Record::new(&prices);
        record.watched = trials.watched.map(|side| seats_of(side, trials.sides, players.len()));
        filter.record = Some(record);
        filter.dearer.clone_from(&trials.dearer);
        let reader = |player: &Agent<G>| match player.seated()? {
            Seated::Reader(reader) => Some(reader),
            _ => None,
        };
        let player = match players.iter().map(reader).collect() {
            Some(readers) => {
                let learner = Rc::new(RefCell::new(BySeat(readers)));
                Filtered::Learner(Rc::new(RefCell::new(Steered { filter, learner })))
            }
            None => Filtered::Other(Box::new(RefCell::new(filter))),
        };
        Self { game, players, max_turns, trials, player }
    }

    fn ended(&self, played: Played, last: G::State, filter: &Filter) -> Game {
        let seats = self.players.len();
        // Faulty scores do not stop a trial, as they do not stop a run.
        let scores = caught(|| self.game.scores(&last)).ok().flatten();
        Game {
            played,
            results: results_of(self.game, &last, seats),
            score: scores
                .map(|scores| scores[..seats].iter().sum::<f64>() / seats as f64)
                .filter(|score| score.abs() < 1e6),
            record: filter.record.clone().expect("one is kept").into(),
            dead_end: filter.dead_end,
            instead: filter.instead,
        }
    }

    /// A move that leads only to forbidden ones is closed, and the game is played again. Adds the games to `played`.
    fn play(
        &self,
        (seed, number): (Seed, u64),
        restrictions: Restrictions,
        played: &mut u64,
    ) -> Game {
        let mut restrictions =
            Restrictions { removed: self.trials.removed.clone(), copies: 1, ..restrictions };
        let is_for_good =
            matches!(restrictions.ban, Ban::FromTheStart | Ban::Surprise | Ban::TurningBack);
        loop {
            let game = self.play_once(seed.streams(number), restrictions.clone());
            *played += 1;
            let is_new = |end: &(u32, usize)| !restrictions.closed.contains(end);
            match game.dead_end.filter(is_new) {
                Some(end) if is_for_good && restrictions.closed.len() < MOST_CLOSED => {
                    restrictions.closed.push(end)
                }
                _ => return game,
            }
        }
    }

    fn play_once(&self, streams: Streams, restrictions: Restrictions) -> Game {
        match &self.player {
            Filtered::Learner(steered) => {
                steered.borrow_mut().filter.restrictions = restrictions;
                let reader: Rc<RefCell<dyn Reader>> = steered.clone();
                let table = (self.game, &[None; MAX_SEATS][..self.players.len()], self.max_turns);
                let (played, last) = play_with_reader(table, streams, &reader);
                self.ended(played, last, &steered.borrow().filter)
            }
            Filtered::Other(filter) => {
                filter.borrow_mut().restrictions = restrictions;
                self.play_in_steps(streams, &mut filter.borrow_mut())
            }
        }
    }

    fn play_in_steps(&self, Streams { mut dice, mut rng }: Streams, filter: &mut Filter) -> Game {
        let (game, mut features) = (self.game, Features::default());
        let (mut state, mut turns, mut moves, mut buffer) =
            (game.start(), 0, Vec::new(), Vec::new());
        let is_plain = |player: &Agent<G>| matches!(player, Agent::Own(_) | Agent::Random);
        if self.players.iter().all(is_plain) {
            game.start_playout(&mut state);
        }
        filter.start_game();
        loop {
            if let Some(played) = Played::at(game.next(&state), turns, self.max_turns) {
                return self.ended(played, state, filter);
            }
            let turn = take_step(game, &mut state, &mut dice, &mut Unobserved, |state, seat, _| {
                moves.clear();
                game.moves(state, seat, &mut moves);
                features.start(seat, self.players.len());
                game.features(state, seat, &moves, &mut features);
                let mut choose =
                    |allowed: Allowed, _: &mut Features, luck: &mut Sampler| match allowed {
                        Allowed::Forced { made, .. } => made,
                        Allowed::Any(places) => {
                            let player = Among { player: &self.players[seat.index()], places };
                            let chosen = ask(game, &player, state, seat, turns, &mut buffer, luck);
                            moves.iter().position(|&each| each == chosen).expect("it is legal")
                        }
                    };
                moves[filter.choose(seat, &mut features, &mut rng[seat.index()], &mut choose)]
            });
            turns += u32::from(turn == Turn::Ends);
        }
    }

    /// Plays the game with this number, and gives its usual course.
    pub fn watch(&self, seed: Seed, number: u64, seen: &mut CardGames) -> Played {
        let usual = self.play((seed, number), Restrictions::default(), &mut seen.played);
        seen.games += 1;
        seen.turns += u64::from(usual.played.turns);
        seen.undecided += u64::from(usual.is_undecided());
        let watched = usual.record.watched.unwrap_or(Seat::all(self.players.len()).collect());
        seen.results.add(usual.result(watched));
        usual.score.iter().for_each(|&score| seen.scores.add(score));
        seen.cards.resize_with(usual.record.fates.len(), Uptake::default);
        seen.effects.resize_with(self.trials.trials.len(), Replays::default);
        for (uptake, fate) in seen.cards.iter_mut().zip(&usual.record.fates) {
            usual.add_to(uptake, fate);
        }
        for (trial, effect) in self.trials.trials.iter().zip(&mut seen.effects) {
            let offered =
                trial.cards.iter().filter(|&&card| !usual.record.fates[card].offered_to.is_empty());
            let needed = if trial.needs_all { trial.cards.len() } else { 1 };
            if offered.count() >= needed {
                seen.played += self.try_out((seed, number), trial, &usual, effect);
            }
        }
        usual.played
    }

    /// Gives the number of games that it took.
    fn try_out(
        &self,
        game: (Seed, u64),
        trial: &Intervention,
        usual: &Game,
        effect: &mut Replays,
    ) -> u64 {
        let (Intervention { kind, cards, .. }, sides, mut replays) = (trial, self.trials.sides, 0);
        let (nobody, all) = (Seats::default(), Seat::all(self.players.len()));
        let side = |side: usize| seats_of(side, sides, self.players.len());
        let mut under = |banned: Seats, ban: Ban, forced: Seats| {
            let is_felt = (ban == Ban::FromTheStart && !banned.is_empty())
                || usual.has(banned, cards, |fate| fate.taken_by)
                || usual.has(forced, cards, |fate| fate.offered_to);
            // Of cards that stand in for each other, one is enough.
            let cards = if banned.is_empty() && !forced.is_empty() { &cards[..1] } else { cards };
            let restrictions = Restrictions {
                cards: cards.into(),
                banned,
                ban,
                forced,
                ..Restrictions::default()
            };
            let game =
                if is_felt { self.play(game, restrictions, &mut replays) } else { usual.clone() };
            game.instead.iter().for_each(|&answer| *effect.instead.entry(answer).or_default() += 1);
            effect.copies[0] += usual.sum(banned, cards, |fate| &fate.copies);
            effect.copies[1] += game.sum(banned, cards, |fate| &fate.copies);
            game
        };
        let ban = match kind {
            InterventionKind::BanEveryCopy => Ban::FromTheStart,
            InterventionKind::BanEarlier => Ban::TurningBack,
            _ if cards.iter().all(|&card| self.trials.prices[card].is_none()) => Ban::OneCopy,
            _ => Ban::Surprise,
        };
        let one = side((game.1 % sides as u64) as usize);
        let gain = match kind {
            InterventionKind::ForceAlone => under(nobody, ban, one).result(one) - usual.result(one),
            InterventionKind::DenyOnce => match usual.sum(one, cards, |fate| &fate.picks) {
                0 => 0.0,
                uses => {
                    let granted =
                        Sampler::new(Key(game.0.0).with(Key(game.1)).0).below(uses as u32);
                    uses as f64
                        * (usual.result(one) - under(one, Ban::OneUse(granted), nobody).result(one))
                }
            },
            InterventionKind::Ban
            | InterventionKind::BanEveryCopy
            | InterventionKind::BanEarlier
            | InterventionKind::Force => {
                let without =
                    (!self.trials.has_shares).then(|| under(all.clone().collect(), ban, nobody));
                let gain_of = |own: Seats| {
                    let forced = if *kind == InterventionKind::Force { own } else { nobody };
                    let with = under(
                        all.clone().filter(|&seat| !own.contains(seat)).collect(),
                        ban,
                        forced,
                    );
                    with.result(own) - without.as_ref().unwrap_or(usual).result(own)
                };
                (0..sides).map(side).map(gain_of).sum::<f64>() / sides as f64
            }
        };
        effect.gain.add(gain);
        effect.played += replays;
        replays
    }
}
