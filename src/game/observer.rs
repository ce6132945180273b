//! Whoever watches a game being played.

use super::{Seat, Seats};

/// Something that a game counts: a position in its declared events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Event(pub usize);

/// Hears what happens. It cannot change the game, and what it ignores compiles away.
pub trait Observer {
    #[inline(always)]
    fn count(&mut self, _event: Event, _times: u32) {}

    /// The event is one seat's. It is also heard by [`Self::count`].
    #[inline(always)]
    fn count_for(&mut self, _seat: Seat, _event: Event, _times: u32) {}

    /// In this game the seat has something, such as a start. `named` gives its kind and its name.
    #[inline(always)]
    fn tag(&mut self, _seat: Seat, _named: impl FnOnce() -> [String; 2]) {}

    /// `seat` has gained the item at this position in the game's declared items.
    #[inline(always)]
    fn acquire(&mut self, _seat: Seat, _item: usize) {}

    /// Whether sentences are wanted.
    #[inline(always)]
    fn is_listening(&self) -> bool {
        false
    }

    /// One sentence in the rulebook's words.
    #[inline(always)]
    fn tell(&mut self, _sentence: impl FnOnce() -> String) {}

    /// A sentence that only these seats hear, which may be none. Whoever sees everything hears it too.
    #[inline(always)]
    fn tell_only(&mut self, _hearers: Seats, _sentence: impl FnOnce() -> String) {}
}

/// Nobody is watching.
pub struct Unobserved;

impl Observer for Unobserved {}
