//! The dealer's part in working out afterstates. `runtime/afterstates.luau` plays the moves.
//!
//! While a seat looks ahead, the dealer has put the true dice aside, and refuses every pile that the seat cannot
//! see. So what it finds follows from what it knows.

use super::counts::Counts;
use super::features::{Position, add_moves, key_of};
use super::game::Scripted;
use super::history::Detail;
use super::memory::Memory;
use super::piles::{Dealer, Done, Piles, Tabletop};
use super::raw::{Call, Data};
use super::state::State;
use crate::game::{Features, Key, Next, Outlook, Sampler, Seat, Seats, scores_of};

/// What a game that is played again for a try costs beside its steps, in steps.
const STEPS_FOR_A_TRY: u32 = 60;

pub struct Lookahead {
    pub seat: Seat,
    /// Whether the present try has come past the seat's choice, so that a roll would be one of the future.
    pub is_past_the_choice: bool,
    /// The seat's own dice follow from this, which stands for all that it observes.
    seed: Key,
    true_table: Tabletop,
    true_dice: Sampler,
    true_counts: Counts,
    memories: Vec<Memory>,
}

const LOOKING: &str = "the runtime has begun to look ahead";

impl Dealer {
    /// Each try starts from the piles as they are now.
    pub(super) fn mark_piles(&mut self, _: &Call) -> Done {
        self.marked_piles.clone_from(&self.table.piles);
        Ok(())
    }

    /// For the choice that [`Self::features`] has.
    pub(super) fn begin_lookahead(&mut self, _: &Call) -> Done {
        let counts = Counts::for_events(self.counts.events.len());
        self.lookahead = Some(Lookahead {
            seat: self.features.seat.expect("a choice has been read"),
            is_past_the_choice: false,
            seed: self.features.digest(),
            true_table: std::mem::take(&mut self.table),
            true_dice: self.dice.clone(),
            true_counts: std::mem::replace(&mut self.counts, counts),
            memories: std::mem::take(&mut self.memories),
        });
        Ok(())
    }

    /// Takes the number of a guess. The same number gives the same dice.
    pub(super) fn begin_try(&mut self, call: &Call) -> Done {
        let lookahead = self.lookahead.as_mut().expect(LOOKING);
        lookahead.is_past_the_choice = false;
        self.dice = Sampler::new(lookahead.seed.with(key_of(call.argument(0))).0);
        self.table.piles.clone_from(&self.marked_piles);
        self.features.steps += STEPS_FOR_A_TRY;
        Ok(())
    }

    /// Gives whether the try has drawn from its dice, and so may have gone another way than the game.
    pub(super) fn has_guessed(&mut self, call: &Call) -> Done {
        call.give(Data::Flag(self.dice.is_used()));
        Ok(())
    }

    /// Takes the true position and moves, and the moves of the try. Gives whether the seat observes the same in both.
    pub(super) fn looks_alike(&mut self, call: &Call) -> Done {
        let lookahead = self.lookahead.as_ref().expect(LOOKING);
        let observed = |position: Data, piles: &Piles, moves: Data| {
            let mut features = Features::default();
            features.start(lookahead.seat, self.run.seats as usize);
            Position { position, piles, memory: None }.read(&self.run.words, &mut features);
            moves.table().into_iter().for_each(|moves| add_moves(&mut features, moves));
            features.digest()
        };
        let truth = observed(call.argument(0), &lookahead.true_table.piles, call.argument(1));
        let guess = observed(self.run.position(), &self.table.piles, call.argument(2));
        call.give(Data::Flag(truth == guess));
        Ok(())
    }

    pub(super) fn pass_the_choice(&mut self, _: &Call) -> Done {
        self.lookahead.as_mut().expect(LOOKING).is_past_the_choice = true;
        Ok(())
    }

    /// Takes whether the try was cut short, any scores, and any seat and question at which it has stopped.
    pub(super) fn note_afterstate(&mut self, call: &Call) -> Done {
        let (run, seat) = (&self.run, self.lookahead.as_ref().expect(LOOKING).seat);
        let payoffs = run.at(&run.words.payoffs).table();
        let outlook = Outlook {
            winners: run.at(&run.words.winners).number().map(|bits| Seats::of_bits(bits as u16)),
            payoff: payoffs.and_then(|all| all.at(seat.index() + 1).number()).unwrap_or(0.0),
            scores: (call.argument(1).table())
                .map(|scores| scores_of(scores.list().filter_map(Data::number))),
            is_cut_short: call.argument(0).is_true(),
        };
        self.features.add_afterstate(&outlook, |features| {
            let position =
                Position { position: run.position(), piles: &self.table.piles, memory: None };
            position.read(&run.words, features);
            if let Ok(asked) = run.seat(call.argument(2)) {
                features.flag(key_of(call.argument(3)), features.relative(asked.index()));
            }
        });
        Ok(())
    }

    /// Puts back all that was put aside.
    pub(super) fn end_lookahead(&mut self, _: &Call) -> Done {
        let lookahead = self.lookahead.take().expect(LOOKING);
        (self.table, self.dice) = (lookahead.true_table, lookahead.true_dice);
        (self.counts, self.memories) = (lookahead.true_counts, lookahead.memories);
        if self.features.afterstates.len() < self.features.ends.len() {
            self.features.afterstates.clear();
            self.features.after_views.clear();
        }
        Ok(())
    }
}

impl Scripted {
    /// For a game that is stepped. The runtime keeps the start of a `turn` only when it is told to, so
    /// the turn so far is played once more.
    pub(super) fn look_ahead(&self, state: &State, features: &mut Features) {
        let (Next::Choice(_), machine) = (state.next, state.machine()) else { return };
        let again = self.script.has_turn.then(|| {
            let turn = state.turn.as_ref().expect("a player that looks ahead has no playouts");
            machine.ask::<()>("keep_turns", true);
            self.replayed(&turn.start, &turn.steps, Detail::Nothing)
        });
        let slot = again.as_ref().unwrap_or(state).laid_out().expect("the game has been set up");
        let dealer = &machine.sandbox.dealer;
        std::mem::swap(&mut dealer.borrow_mut().features, features);
        machine.ask::<()>("look_ahead", slot.number);
        std::mem::swap(&mut dealer.borrow_mut().features, features);
    }
}
