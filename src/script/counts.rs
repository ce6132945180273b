//! A script's calls for events and items, and what they have counted.

use super::piles::{Dealer, Done, Ware};
use super::raw::{Call, Data, Refusal};
use crate::game::{Event, Observer, Seat};

const MAX_AT_ONCE: u32 = 1_000_000;

/// Since they were last handed over.
#[derive(Default)]
pub struct Counts {
    pub events: Vec<u32>,
    gains: Vec<(Seat, u32)>,
}

impl Counts {
    pub fn for_events(events: usize) -> Self {
        Self { events: vec![0; events], gains: Vec::new() }
    }

    /// A list may have twice the room that it uses.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.gains[..])
    }

    pub fn hand_over(&mut self, observer: &mut impl Observer) {
        for (event, times) in self.events.iter_mut().enumerate().filter(|(_, times)| **times > 0) {
            observer.count(Event(event), std::mem::take(times));
        }
        self.gains.drain(..).for_each(|(seat, item)| observer.acquire(seat, item as usize));
    }
}

impl Dealer {
    pub(super) fn count(&mut self, call: &Call) -> Done {
        self.run.only_in_rules("count")?;
        let name = call.argument(0);
        let event = self.labels.find(name).and_then(|name| name.event.get());
        let event =
            event.ok_or_else(|| format!("there is no event \"{name}\"; declare it in events"))?;
        let times = &mut self.counts.events[event];
        *times = times.saturating_add(call.argument(1).how_many("a count", MAX_AT_ONCE)?);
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
