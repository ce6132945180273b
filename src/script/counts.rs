//! A script's calls for events, tags and items, and what they have counted.

use std::rc::Rc;

use super::piles::{Dealer, Done, Label, Ware};
use super::raw::{Call, Data, Refusal};
use crate::game::{Event, Observer, Seat};
use crate::input::source::printable;

const MAX_AT_ONCE: u32 = 1_000_000;

/// Since they were last handed over.
#[derive(Default)]
pub struct Counts {
    pub events: Vec<u32>,
    gains: Vec<(Seat, u32)>,
    of_seats: Vec<(Seat, Event, u32)>,
    /// Each has its kind and its name.
    tags: Vec<(Seat, [Rc<Label>; 2])>,
}

impl Counts {
    pub fn for_events(events: usize) -> Self {
        Self { events: vec![0; events], ..Self::default() }
    }

    /// A list may have twice the room that it uses.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        let Self { gains, of_seats, tags, .. } = self;
        2 * (size_of_val(&gains[..]) + size_of_val(&of_seats[..]) + size_of_val(&tags[..]))
    }

    pub fn hand_over(&mut self, observer: &mut impl Observer) {
        for (event, times) in self.events.iter_mut().enumerate().filter(|(_, times)| **times > 0) {
            observer.count(Event(event), std::mem::take(times));
        }
        self.gains.drain(..).for_each(|(seat, item)| observer.acquire(seat, item as usize));
        for (seat, event, times) in self.of_seats.drain(..) {
            observer.count_for(seat, event, times);
        }
        for (seat, named) in self.tags.drain(..) {
            observer.tag(seat, || named.map(|label| printable(&label.to_string())));
        }
    }
}

impl Dealer {
    #[inline(always)]
    fn add_event(&mut self, name: Data, times: Data) -> Result<(Event, u32), Refusal> {
        let event = self.labels.find(name).and_then(|name| name.event.get());
        let event =
            event.ok_or_else(|| format!("there is no event \"{name}\"; declare it in events"))?;
        let times = times.how_many("a count", MAX_AT_ONCE)?;
        self.counts.events[event] = self.counts.events[event].saturating_add(times);
        Ok((Event(event), times))
    }

    pub(super) fn count(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("count")?;
        self.add_event(call.argument(0), call.argument(1)).map(drop)
    }

    pub(super) fn count_for(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("count_for")?;
        let seat = self.run.seat(call.argument(0))?;
        let (event, times) = self.add_event(call.argument(1), call.argument(2))?;
        self.counts.of_seats.push((seat, event, times));
        Ok(())
    }

    pub(super) fn tag(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("tag")?;
        let (seat, kind, name) =
            (self.run.seat(call.argument(0))?, call.argument(1), call.argument(2));
        if kind.text().is_none() || (name.text().is_none() && name.number().is_none_or(f64::is_nan))
        {
            return Err(format!(
                "tag needs a seat, a text and a text or number, as in tag(seat, \"start\", \"delta\"), and not {kind} and {name}"
            ));
        }
        let named = [self.labels.of(kind)?, self.labels.of(name)?];
        self.counts.tags.push((seat, named));
        Ok(())
    }

    /// From a call that takes a seat and an item.
    #[inline(always)]
    fn purchase(&self, call: &Call) -> Result<(Seat, Ware), Refusal> {
        let (seat, item) = (call.argument(0), call.argument(1));
        let ware = self.labels.find(item).and_then(|item| item.ware.get());
        self.run.seat(seat).ok().zip(ware).ok_or_else(|| {
            format!(
                "there is no item \"{item}\" for seat {seat}; declare it in items, or give the card file \
                a cost column, and call both may_buy and gain"
            )
        })
    }

    pub(super) fn may_buy(&mut self, call: &Call) -> Done {
        let (seat, ware) = self.purchase(call)?;
        call.give(Data::Flag(ware.buyers.contains(seat)));
        Ok(())
    }

    pub(super) fn gain(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("gain")?;
        let (seat, ware) = self.purchase(call)?;
        if !ware.buyers.contains(seat) {
            let (seat, item) = (call.argument(0), call.argument(1));
            return Err(format!(
                "seat {seat} gains \"{item}\", from which it is banned; ask may_buy(seat, item) first"
            ));
        }
        self.counts.gains.push((seat, ware.item as u32));
        Ok(())
    }
}
