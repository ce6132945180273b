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
    Features, MAX_SEATS, Scores, Seat, Seats, Turn, Unobserved, scores_of, take_step,
};
use crate::players::filter::{Fate, Record, Restrictions, Steered};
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
    /// If the players are learned.
    steered: Option<Rc<RefCell<Steered>>>,
}

impl<'a, G: Playbook> TrialTable<'a, G> {
    pub fn new(
        (game, players, max_turns): (&'a G, &'a [Agent<G>], u32),
        trials: &'a Trials,
    ) -> Self {
        let steered = if let Agent::Learned(learned) = &players[0] {
            let learner = Rc::new(RefCell::new(*learned.clone()));
            let mut steered = Steered::new(learner, Arc::new(trials.takes.clone()));
            steered.record = Some(Record::new(&trials.prices));
            steered.dearer.clone_from(&trials.dearer);
            Some(Rc::new(RefCell::new(steered)))
        } else {
            None
        };
        Self { game, players, max_turns, trials, steered }
    }

    fn ended(
        &self,
        (played, last): (Played, G::State),
        record: Record,
        instead: Option<usize>,
    ) -> Game {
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
            record: record.into(),
            instead,
        }
    }

    fn play(&self, (seed, number): (Seed, u64), restrictions: Restrictions) -> Game {
        let Some(steered) = &self.steered else { return self.look_on(seed.streams(number)) };
        let removed = self.trials.removed.clone();
        steered.borrow_mut().restrictions =
            Restrictions { removed, is_a_surprise: true, copies: 1, ..restrictions };
        let reader: Rc<RefCell<dyn Reader>> = steered.clone();
        let table = (self.game, &[None; MAX_SEATS][..self.players.len()], self.max_turns);
        let ending = play_with_reader(table, seed.streams(number), &reader);
        let Steered { record, instead, .. } = &*steered.borrow();
        self.ended(ending, record.clone().expect("one is kept"), *instead)
    }

    /// A game between players who cannot be steered.
    fn look_on(&self, Streams { mut dice, mut rng }: Streams) -> Game {
        let (game, mut record) = (self.game, Record::new(&self.trials.prices));
        let (mut features, mut moves, mut taken) = (Features::default(), Vec::new(), Vec::new());
        let (mut state, mut turns) = (game.start(), 0);
        loop {
            if let Some(played) = Played::at(game.next(&state), turns, self.max_turns) {
                return self.ended((played, state), record, None);
            }
            let turn = take_step(game, &mut state, &mut dice, &mut Unobserved, |state, seat, _| {
                let (player, luck) = (&self.players[seat.index()], &mut rng[seat.index()]);
                let chosen = ask(game, player, state, (seat, turns), &mut moves, luck);
                moves.clear();
                game.moves(state, seat, &mut moves);
                features.start(seat, self.players.len());
                game.features(state, seat, &moves, &mut features);
                taken.clear();
                self.trials.takes.list(&features, &mut taken);
                let place = moves.iter().position(|&each| each == chosen).expect("it is legal");
                record.note(seat, (place, moves.len()), &taken);
                chosen
            });
            turns += u32::from(turn == Turn::Ends);
        }
    }

    /// Plays the game with this number, and gives its usual course.
    pub fn watch(&self, number: (Seed, u64), seen: &mut CardGames) -> Played {
        let usual = self.play(number, Restrictions::default());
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
                seen.played += self.try_out(number, trial, &usual, effect);
            }
        }
        usual.played
    }

    /// Gives the number of games that it took.
    fn try_out(
        &self,
        number: (Seed, u64),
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
            let game = if is_felt { self.play(number, restrictions) } else { usual.clone() };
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
