//! Polarity: lean magnetic discs on each other's fields, and capture what the opponent upsets.
//!
//! The table reports facts, the referee rules on them, and this file carries the rulings out.

mod claims;
mod facts;
mod offers;
mod referee;
mod spec;
mod story;
mod strategies;
mod table;
#[cfg(test)]
mod tests;
mod view;

use crate::game::{
    Chance, Determinize, Game, GameSpec, Narration, Next, Observer, Outcome, Picture, PlayerConfig,
    Rulebook, Scores, Seat, Settings, SolverHints, Turn, Viewer, scores_of,
};
use facts::{Act, Fate};
use offers::{Move, Offers};
use referee::{Call, Goes, Opening, Referee, Ruling, WinShare};
use spec::Count;
use table::{Hand, Model, Piece, Slot, Table, Throw, Thrown};

/// A player who has tried this often in one turn passes. It matters only for hopeless hands.
const MAX_TRIES: u8 = 10;

pub struct Polarity {
    referee: Referee,
    model: Model,
    hands: [Hand; 2],
    discs: u8,
    foundations: u8,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    /// The candidate moves are yet to be drawn.
    Looking,
    Capture,
    Action,
    /// The opponent decides about an action disc that lies alone `on` this `base`.
    Dropped {
        on: Slot,
        base: Piece,
    },
    Over(Outcome),
}

#[derive(Debug, Clone)]
pub struct State {
    table: Table,
    stacks: [u8; 2],
    /// Discs that the last player to fault must hand over, to be set down as one tower.
    handed: u8,
    mover: Seat,
    phase: Phase,
    offers: Offers,
    /// Tries with the action disc so far in this turn.
    tries: u8,
    closing: bool,
}

impl State {
    fn has_captures(&self) -> bool {
        self.handed > 0 || self.table.groups().count() > 0
    }

    /// Discs that were handed over come first, and then one group at a time.
    fn next_group(&self) -> Option<Slot> {
        self.table.groups().next().filter(|_| self.handed == 0)
    }

    fn scores(&self) -> [i32; 2] {
        [0, 1].map(|seat| {
            i32::from(self.table.discs_in_towers(Seat(seat)))
                - i32::from(self.stacks[usize::from(seat)])
        })
    }

    fn send(&mut self, discs: u8, to: Goes, observer: &mut impl Observer) {
        if to == Goes::ToOpponent {
            self.handed += discs;
            Count::HandedOver.add(observer, discs);
        } else {
            self.stacks[self.mover.index()] += discs;
        }
    }
}

impl Polarity {
    fn throw<'a, C: Chance>(&'a self, state: &'a mut State, chance: &'a mut C) -> Throw<'a, C> {
        Throw::new(
            &mut state.table,
            &self.model,
            (state.mover, self.hands[state.mover.index()]),
            chance,
        )
    }

    /// Part A: one group, or the discs handed over, becomes a tower at `aim`.
    fn capture(
        &self,
        state: &mut State,
        aim: table::Spot,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let group = state.next_group().map(|group| (group, state.table.spot(group)));
        let discs = group.map_or(std::mem::take(&mut state.handed), |(group, _)| {
            state.table.piece(group).discs()
        });
        let throw = self.throw(state, chance);
        let thrown = match group {
            Some((group, _)) => throw.capture(group, aim),
            None => throw.set_down(discs, aim),
        };
        let ruling = self.judge(state, &thrown, observer);
        match (ruling.call, thrown.rests.zip(group)) {
            (Call::Clean, _) => {
                Count::Capture.add(observer, group.is_some());
                spec::count_tower(discs, observer);
            }
            (Call::Again, Some((loose, (_, from)))) => {
                state.table.take(loose);
                state.table.put(from, Piece::Group { discs });
            }
            _ => {
                Count::FailedCapture.add(observer, group.is_some());
                return self.carry_out(state, thrown, ruling, chance, observer);
            }
        }
        if state.closing && !state.has_captures() {
            return self.end_turn(state, observer);
        }
        state.phase = Phase::Looking;
        Turn::Continues
    }

    /// Part B: the action disc has been taken from the stack and thrown.
    fn act(
        &self,
        state: &mut State,
        thrown: Thrown,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let ruling = self.judge(state, &thrown, observer);
        match (ruling.call, thrown.rests) {
            (Call::Retrieve, Some(rests)) => {
                let thrown = self.throw(state, chance).retrieve(rests, thrown.base_before);
                self.act(state, thrown, chance, observer)
            }
            (Call::Again, rests) => {
                rests.map(|disc| state.table.take(disc));
                state.stacks[state.mover.index()] += 1;
                (state.tries, state.phase) = (state.tries + 1, Phase::Looking);
                Turn::Continues
            }
            _ => self.carry_out(state, thrown, ruling, chance, observer),
        }
    }

    /// Has the referee rule on a throw, and counts and tells it.
    fn judge(&self, state: &State, thrown: &Thrown, observer: &mut impl Observer) -> Ruling {
        let ruling = self.referee.rule(&thrown.facts);
        spec::count_ruling(&self.referee, &thrown.facts, ruling, observer);
        story::tell_ruling(state, thrown, ruling, observer);
        ruling
    }

    /// Sends discs where the ruling says, and goes on to the end of the turn.
    fn carry_out(
        &self,
        state: &mut State,
        thrown: Thrown,
        ruling: Ruling,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        state.send(thrown.facts.held, ruling.held, observer);
        if ruling.call == Call::Loss {
            return self.end_game(state, Count::EndedOnRed, Some(state.mover.opponent()), observer);
        }
        match (ruling.action, thrown.rests, thrown.base_before) {
            (Goes::OpponentChooses, Some(on), Some(base)) => {
                (state.phase, state.offers) =
                    (Phase::Dropped { on, base }, Offers::of([Move::LetItLie, Move::SendBack]));
                return Turn::Continues;
            }
            (Goes::ToStack | Goes::ToOpponent, Some(piece), _) => {
                let discs = state.table.take(piece);
                state.send(discs, ruling.action, observer);
            }
            (_, Some(tower), _)
                if (thrown.facts.act, thrown.facts.fate) == (Act::Capture, Fate::Alone)
                    && self.referee.is_left_in_play(&thrown.facts) =>
            {
                spec::count_tower(state.table.piece(tower).discs(), observer);
            }
            _ => {}
        }
        if ruling.call == Call::Clean && thrown.facts.act != Act::PickUp {
            return self.end_turn(state, observer);
        }
        self.clear_the_line(state, chance, observer)
    }

    /// Part C: whatever is out of bounds comes off the table.
    fn clear_the_line(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        while let Some(piece) = state.table.first_out(self.referee.line()) {
            if self.referee.picks_up_by_hand() {
                let thrown = self.throw(state, chance).pick_up(piece);
                let ruling = self.judge(state, &thrown, observer);
                return self.carry_out(state, thrown, ruling, chance, observer);
            }
            let discs = state.table.take(piece);
            state.send(discs, self.referee.forfeit(), observer);
        }
        self.end_turn(state, observer)
    }

    fn end_turn(&self, state: &mut State, observer: &mut impl Observer) -> Turn {
        let (last, next) = (state.mover, state.mover.opponent());
        (state.mover, state.tries, state.phase) = (next, 0, Phase::Looking);
        let standing = WinShare {
            my_stack: state.stacks[next.index()],
            their_stack: state.stacks[last.index()],
            has_base: state.table.bases(next).count() > 0,
            has_captures: state.has_captures(),
            closing: state.closing,
        };
        match self.referee.open_turn(standing) {
            Opening::Turn => {}
            Opening::CapturesOnly if state.closing => {}
            Opening::CapturesOnly => {
                state.closing = true;
                observer.tell(|| {
                    "A stack is empty. Only captures are left before the game is scored.".into()
                });
            }
            Opening::ScoredOnStack => {
                return self.end_game(state, Count::EndedOnStack, None, observer);
            }
            Opening::ScoredOnBases => {
                return self.end_game(state, Count::EndedOnBases, None, observer);
            }
            Opening::LostOnBases => {
                return self.end_game(state, Count::EndedOnBases, Some(last), observer);
            }
        }
        Turn::Ends
    }

    /// With no `outright` winner, the scores decide.
    fn end_game(
        &self,
        state: &mut State,
        how: Count,
        outright: Option<Seat>,
        observer: &mut impl Observer,
    ) -> Turn {
        let [white, black] = state.scores();
        let winner = outright.or((white != black).then_some(Seat(u8::from(black > white))));
        how.add(observer, true);
        Count::Margin.add(observer, white.abs_diff(black));
        story::tell_end(state, how, outright, observer);
        state.phase = Phase::Over(winner.map_or(Outcome::draw(2), Outcome::win));
        Turn::Ends
    }
}

impl Rulebook for Polarity {
    fn spec() -> GameSpec {
        spec::spec()
    }

    fn new(rules: &Settings, configs: &[PlayerConfig]) -> Self {
        Self {
            referee: Referee::new(rules),
            model: Model::new(rules),
            hands: [0, 1].map(|seat| Hand::new(configs[seat].traits.word("hand"), rules)),
            discs: rules.whole("discs") as u8,
            foundations: rules.whole("foundations") as u8,
        }
    }
}

impl Game for Polarity {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State {
            table: Table::new(self.foundations.into()),
            stacks: [self.discs - self.foundations; 2],
            handed: 0,
            mover: Seat::FIRST,
            phase: Phase::Looking,
            offers: Offers::of([]),
            tries: 0,
            closing: false,
        }
    }

    fn next(&self, state: &State) -> Next {
        match state.phase {
            Phase::Looking => Next::Automatic,
            Phase::Capture | Phase::Action => Next::Choice(state.mover),
            Phase::Dropped { .. } => Next::Choice(state.mover.opponent()),
            Phase::Over(outcome) => Next::Over(outcome),
        }
    }

    fn moves(&self, state: &State, _seat: Seat, moves: &mut Vec<Move>) {
        moves.extend(state.offers.moves());
    }

    fn advance(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        _observer: &mut impl Observer,
    ) -> Turn {
        (state.phase, state.offers) = match state.tries {
            _ if state.has_captures() => (Phase::Capture, Offers::for_tower(chance)),
            MAX_TRIES => (Phase::Action, Offers::of([Move::Pass])),
            _ => {
                (Phase::Action, Offers::for_action(&state.table, &self.model, state.mover, chance))
            }
        };
        Turn::Continues
    }

    fn play(
        &self,
        state: &mut State,
        chosen: Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        observer.tell(|| story::intent(state, chosen));
        let thrown = match chosen {
            Move::Lean { base, aim } => self.throw(state, chance).lean(base, aim),
            Move::Convert(leaner) => self.throw(state, chance).convert(leaner),
            Move::DropOn(base) => {
                Count::DeliberateDrop.add(observer, true);
                self.throw(state, chance).drop_on(base)
            }
            Move::Pass => {
                Count::Pass.add(observer, true);
                return self.end_turn(state, observer);
            }
            Move::SetTower(aim) => return self.capture(state, aim, chance, observer),
            Move::SendBack | Move::LetItLie => {
                if let (Move::SendBack, Phase::Dropped { on, base }) = (chosen, state.phase) {
                    state.table.change(on, base);
                    state.send(1, Goes::ToStack, observer);
                    Count::SentBack.add(observer, true);
                }
                return self.clear_the_line(state, chance, observer);
            }
        };
        state.stacks[state.mover.index()] -= 1;
        self.act(state, thrown, chance, observer)
    }

    #[inline(always)]
    fn view(&self, state: &State, seat: Seat, viewer: &mut impl Viewer) {
        view::fill(state, seat, viewer);
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        Some(scores_of(state.scores()))
    }
}

impl Determinize for Polarity {}

impl Narration for Polarity {
    fn describe(&self, state: &State, _seat: Seat) -> String {
        format!("{} Spots are in cm east and north of the red disc.", story::standing(state))
    }

    fn name(&self, state: &State, chosen: Move) -> String {
        story::name(state, chosen)
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(story::picture(state))
    }

    fn move_as_json(&self, state: &State, chosen: Move) -> serde_json::Value {
        view::of_move(state, chosen)
    }
}

impl SolverHints for Polarity {
    fn keys(&self) -> Result<u64, String> {
        Err("its discs can lie anywhere on the table".into())
    }
}
