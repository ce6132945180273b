//! A list of moves, as a script offers it to a seat.

use std::cell::RefCell;
use std::rc::Rc;

use super::features::Choice;
use super::piles::{Dealer, Done, identity};
use super::raw::{Call, Data, Refusal, TableRef};
use crate::game::{Chance, Seat, scores_of};
use crate::players::Reader;

/// Who answers for a seat, in a game that is played whole.
#[derive(Default)]
pub enum Chooser {
    /// One of the script's strategies, which the runtime asks.
    #[default]
    Script,
    Random,
    Reader(Rc<RefCell<dyn Reader>>),
}

#[inline(always)]
fn is_part(part: Data) -> bool {
    match part {
        Data::Text(_) => true,
        Data::Number(number) => !number.is_nan(),
        _ => false,
    }
}

#[inline(always)]
fn has_only_parts(parts: TableRef) -> bool {
    let is_plain =
        parts.row().len() > 0 && parts.row().all(is_part) && parts.others().next().is_none();
    is_plain || {
        let listed = parts.list().take_while(|&part| is_part(part)).count();
        listed > 0 && listed == parts.entries().count()
    }
}

/// How many moves there are, and whether any has parts. Or the first key that should hold one and does not.
#[inline(always)]
fn check(moves: TableRef) -> Result<(usize, bool), usize> {
    let (mut listed, mut any_has_parts) = (0, false);
    loop {
        match moves.at(listed + 1) {
            Data::Nil => break,
            Data::Table(parts) if has_only_parts(parts) => any_has_parts = true,
            each if is_part(each) => {}
            _ => return Err(listed + 1),
        }
        listed += 1;
    }
    let is_beyond = |(key, _): (Data, Data)| {
        key.number().is_some_and(|key| key.fract() != 0.0 || key < 1.0 || key > listed as f64)
    };
    let has_gap = (listed..moves.row().len()).any(|place| !moves.at(place + 1).is_nil())
        || moves.others().any(is_beyond);
    if listed == 0 || has_gap { Err(listed + 1) } else { Ok((listed, any_has_parts)) }
}

/// A hash table of the moves of one offer. Each entry has the number of its offer, so none is ever cleared.
#[derive(Default)]
pub struct Repeats {
    offers: u64,
    /// Each has its offer, and the key of its move in the list.
    entries: Vec<(u64, usize)>,
}

#[inline(always)]
fn hash(each: Data) -> u64 {
    let mix = |hash: u64, part: Data| {
        let bits = identity(part).unwrap_or_default();
        (hash.rotate_left(26) ^ bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    each.table().map_or_else(|| mix(0, each), |parts| parts.list().fold(1, mix))
}

#[inline(always)]
fn are_alike(one: Data, other: Data) -> bool {
    one.table().zip(other.table()).map_or(one == other, |(one, other)| one.list().eq(other.list()))
}

impl Repeats {
    /// A move that comes again among the first `listed`.
    #[inline(always)]
    fn find<'a>(&mut self, moves: TableRef<'a>, listed: usize) -> Option<Data<'a>> {
        if listed <= 2 {
            return (listed == 2 && are_alike(moves.at(1), moves.at(2))).then(|| moves.at(1));
        }
        let size = (4 * listed).next_power_of_two().max(256);
        self.entries.resize(self.entries.len().max(size), (0, 0));
        self.offers += 1;
        for key in 1..=listed {
            let each = moves.at(key);
            let mut place = (hash(each) >> 32) as usize & (size - 1);
            while self.entries[place].0 == self.offers {
                if are_alike(each, moves.at(self.entries[place].1)) {
                    return Some(each);
                }
                place = (place + 1) & (size - 1);
            }
            self.entries[place] = (self.offers, key);
        }
        None
    }
}

#[cold]
fn listed_twice(each: Data) -> Refusal {
    let parts = each.table().map_or(vec![each], |parts| parts.list().collect());
    let named = Vec::from_iter(parts.iter().map(Data::to_string)).join(" ");
    format!(
        "the move \"{named}\" is listed twice, so `random` would favour it; list each once, as kinds_in does"
    )
}

impl Dealer {
    /// Takes a seat, its moves, any question, and whether other seats choose at once. Gives the place of its choice, and
    /// whether any move has parts. The place is 0 if the choice is not the dealer's to make, and -1 if the seat
    /// must look ahead before [`Self::choose`]. For a faulty list, gives nil and the key at fault.
    pub(super) fn offer(&mut self, call: &Call) -> Done {
        let seat = self.run.seat(call.argument(0))?;
        self.allowance.look(call, 0)?;
        let (moves, any_has_parts) = match call.argument(1).table().ok_or(0).and_then(check) {
            Ok(checked) => checked,
            Err(key) => {
                call.give(Data::Nil);
                call.give(Data::Number(key as f64));
                return Ok(());
            }
        };
        if let Some(repeated) =
            call.argument(1).table().and_then(|list| self.repeats.find(list, moves))
        {
            return Err(listed_twice(repeated));
        }
        let place = match &self.choosers[seat.index()] {
            Chooser::Script => 0,
            Chooser::Random => self.luck[seat.index()].below(moves as u32) + 1,
            Chooser::Reader(reader) if moves == 1 && !reader.borrow().hears_lone_moves() => 1,
            Chooser::Reader(reader) => {
                let looks_ahead = moves > 1 && reader.borrow().looks_ahead(seat);
                self.read_choice(seat, call);
                if looks_ahead && !call.argument(3).is_true() {
                    call.give(Data::Number(-1.0));
                    call.give(Data::Flag(any_has_parts));
                    return Ok(());
                }
                self.ask_reader() + 1
            }
        };
        call.give(Data::Number(place.into()));
        call.give(Data::Flag(any_has_parts));
        Ok(())
    }

    /// Takes a list of scores that has been checked, or nil.
    pub(super) fn note_scores(&mut self, call: &Call) -> Done {
        let Some(scores) = call.argument(0).table() else { return Ok(()) };
        let scores = scores_of(scores.list().filter_map(Data::number));
        for chooser in &self.choosers {
            if let Chooser::Reader(reader) = chooser {
                reader.borrow_mut().note_scores(&scores);
            }
        }
        Ok(())
    }

    /// Gives the place of a reader's move, in the choice that was offered last.
    pub(super) fn choose(&mut self, call: &Call) -> Done {
        call.give(Data::Number((self.ask_reader() + 1).into()));
        Ok(())
    }

    #[inline(never)]
    fn read_choice(&mut self, seat: Seat, call: &Call) {
        let memory = self.memories.iter().find(|memory| memory.seat == seat);
        let (Some(memory), Some(moves)) = (memory, call.argument(1).table()) else {
            unreachable!("a reader has a memory, and its moves have been checked")
        };
        let (position, question) = (self.run.position(), call.argument(2));
        self.features.start(seat, self.run.seats as usize);
        Choice {
            position,
            question,
            moves,
            piles: &self.table.piles,
            memory,
            sheet: &self.sheet,
            has_secrets: self.has_secrets,
        }
        .read(&self.run.words, &mut self.features);
    }

    fn ask_reader(&mut self) -> u32 {
        let seat = self.features.seat.expect("a choice has been read");
        let Chooser::Reader(reader) = &self.choosers[seat.index()] else {
            unreachable!("only a reader's choice is read")
        };
        let steps = self.allowance.steps_taken(self.run.steps_left());
        self.features.steps = self.features.steps.saturating_add(steps);
        self.features.turn = self.run.turns();
        reader.borrow_mut().choose(seat, &mut self.features, &mut self.luck[seat.index()]) as u32
    }
}
