//! Plays each game as usual, and again under each trial of its cards.
//!
//! A ban comes as a surprise, so a game in which the banned seats never took the card is the usual
//! one, and is not played twice. The cost thus follows the cards that are taken, not those in the sheet.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::cards::{CardGames, Intervention, InterventionKind, Replays, Trials, Uptake};
use crate::engine::{Agent, Played, Seed, Streams, ask, play_with_reader};
use crate::failure::caught;
use crate::game::{
    Features, MAX_SEATS, Sampler, Scores, Seat, Seats, Turn, Unobserved, scores_of, take_step,
};
use crate::players::filter::{Allowed, Among, Fate, Filter, Record, Restrictions, Steered};
use crate::players::{Playbook, Reader, worth_to};

/// One game that has been played.
#[derive(Clone)]
struct Game {
    played: Played,
    /// By seat: a part of a win, or a payoff.
    results: Scores,
    /// The mean of the seats.
    score: Option<f64>,
    record: Rc<Record>,
    instead: Option<usize>,
}

impl Game {
    /// Whether it is so of any of these seats, and any of these cards.
    fn has(&self, seats: Seats, cards: &[usize], of: fn(&Fate) -> Seats) -> bool {
        cards.iter().any(|&card| of(&self.record.fates[card]).bits() & seats.bits() != 0)
    }

    fn copies(&self, seats: Seats, cards: &[usize]) -> u64 {
        let of_card = |&card: &usize| {
            seats.iter().map(move |seat| self.record.fates[card].copies[seat.index()])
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
        uptake.games += u64::from(!fate.offered_to.is_empty());
        uptake.seats += count(fate.offered_to);
        uptake.choosers += count(fate.chosen_by);
        uptake.copies += fate.copies.iter().map(|&copies| u64::from(copies)).sum::<u64>();
        uptake.beside_dearer += u64::from(fate.beside_dearer);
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

impl<'a, G: Playbook> TrialTable<'a, G> {
    pub fn new(game: &'a G, players: &'a [Agent<G>], max_turns: u32, trials: &'a Trials) -> Self {
        let mut filter = Filter::new(Arc::new(trials.takes.clone()));
        filter.record = Some(Record::new(&trials.prices));
        filter.dearer.clone_from(&trials.dearer);
        let player = match &players[0] {
            Agent::Learned(learned) => {
                let learner = Rc::new(RefCell::new(*learned.clone()));
                Filtered::Learner(Rc::new(RefCell::new(Steered { filter, learner })))
            }
            _ => Filtered::Other(Box::new(RefCell::new(filter))),
        };
        Self { game, players, max_turns, trials, player }
    }

    fn ended(&self, played: Played, last: G::State, filter: &Filter) -> Game {
        let seats = self.players.len();
        let result = |seat| match worth_to(self.game, &last, seat, seats) {
            payoff if self.game.game_type().payoffs.is_some() => payoff,
            worth => (worth + 1.0) / 2.0,
        };
        // Faulty scores do not stop a trial, as they do not stop a run.
        let scores = caught(|| self.game.scores(&last)).ok().flatten();
        Game {
            played,
            results: scores_of(Seat::all(seats).map(result)),
            score: scores
                .map(|scores| scores[..seats].iter().sum::<f64>() / seats as f64)
                .filter(|score| score.abs() < 1e6),
            record: filter.record.clone().expect("one is kept").into(),
            instead: filter.instead,
        }
    }

    fn play(&self, streams: Streams, restrictions: Restrictions) -> Game {
        let removed = self.trials.removed.clone();
        let restrictions = Restrictions { removed, is_a_surprise: true, copies: 1, ..restrictions };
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
        let usual = self.play(seed.streams(number), Restrictions::default());
        seen.games += 1;
        seen.results.add(usual.result(Seat::all(self.players.len()).collect()));
        usual.score.iter().for_each(|&score| seen.scores.add(score));
        seen.played += 1;
        seen.cards.resize_with(usual.record.fates.len(), Uptake::default);
        seen.effects.resize_with(self.trials.trials.len(), Replays::default);
        for (uptake, fate) in seen.cards.iter_mut().zip(&usual.record.fates) {
            usual.add_to(uptake, fate);
        }
        for (trial, effect) in self.trials.trials.iter().zip(&mut seen.effects) {
            if trial
                .cards
                .iter()
                .all(|&card| usual.has(Seats::ANY, &[card], |fate| fate.offered_to))
            {
                seen.played += self.try_out(seed, number, trial, &usual, effect);
            }
        }
        usual.played
    }

    /// Gives the number of games that it took.
    fn try_out(
        &self,
        seed: Seed,
        number: u64,
        trial: &Intervention,
        usual: &Game,
        effect: &mut Replays,
    ) -> u64 {
        let (cards, sides, mut replays) = (&trial.cards, self.trials.sides, 0);
        let is_of_one_copy = matches!(trial.kind, InterventionKind::Ban | InterventionKind::Force)
            && cards.iter().all(|&card| self.trials.prices[card].is_none());
        let mut under = |banned: Seats, forced: Seats| {
            let is_felt = usual.has(banned, cards, |fate| fate.chosen_by)
                || usual.has(forced, cards, |fate| fate.offered_to);
            replays += u64::from(is_felt);
            let restrictions = Restrictions {
                cards: cards.clone(),
                banned,
                forced,
                is_of_one_copy,
                ..Restrictions::default()
            };
            let game =
                if is_felt { self.play(seed.streams(number), restrictions) } else { usual.clone() };
            effect.copies[0] += usual.copies(banned, cards);
            effect.copies[1] += game.copies(banned, cards);
            game.instead.iter().for_each(|&card| *effect.instead.entry(card).or_default() += 1);
            game
        };
        let all = Seat::all(self.players.len());
        let is_removed = trial.kind == InterventionKind::Remove;
        let without = (is_removed || !self.trials.has_shares)
            .then(|| under(all.clone().collect(), Seats::default()));
        let gain_of = |side: usize| {
            let is_own = |seat: &Seat| seat.index() % sides == side;
            let own: Seats = all.clone().filter(is_own).collect();
            let forced = if trial.kind == InterventionKind::Force { own } else { Seats::default() };
            let with = under(all.clone().filter(|seat| !is_own(seat)).collect(), forced);
            with.result(own) - without.as_ref().unwrap_or(usual).result(own)
        };
        let gain = (0..sides).filter(|_| !is_removed).map(gain_of).sum::<f64>() / sides as f64;
        effect.gain.add(gain);
        for (place, game) in without.iter().flat_map(|without| [usual, without]).enumerate() {
            effect.turns[place] += u64::from(game.played.turns);
            effect.undecided[place] += u64::from(game.is_undecided());
        }
        replays
    }
}
