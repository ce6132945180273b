//! What a game in Rust may do within one step.

use crate::game::Turn;

/// The dice, and what is counted and told, in one step of a game.
///
/// ```
/// fn sell(coins: &mut u32, seat: usize, step: &mut playtest::custom::Step) {
///     *coins += step.roll(6);
///     step.count("sale", 1);
///     if *coins >= 4 {
///         *coins -= 4;
///         step.gain(seat, "stall");
///     }
///     step.tell(|| format!("Seat {} has {coins} coins.", seat + 1));
///     step.end_turn();
/// }
/// ```
pub struct Step<'a> {
    pub(super) below: &'a mut dyn FnMut(u32) -> u32,
    pub(super) note: &'a mut dyn FnMut(Note),
    pub(super) is_listening: bool,
    pub(super) turn: Turn,
}

pub(super) enum Note<'a> {
    Count(&'a str, u32),
    Gain(usize, &'a str),
    Tell(String),
}

impl Step<'_> {
    /// Rolls one die with at least one side, and gives 1 to `sides`.
    pub fn roll(&mut self, sides: u32) -> u32 {
        assert!(sides > 0, "a die has at least one side");
        (self.below)(sides) + 1
    }

    /// Counts a declared event.
    pub fn count(&mut self, event: &str, times: u32) {
        (self.note)(Note::Count(event, times));
    }

    /// Says that a seat has bought a declared item.
    pub fn gain(&mut self, seat: usize, item: &str) {
        (self.note)(Note::Gain(seat, item));
    }

    /// One sentence for a replay. It is only made when someone is listening.
    pub fn tell(&mut self, sentence: impl FnOnce() -> String) {
        if self.is_listening {
            (self.note)(Note::Tell(sentence()));
        }
    }

    /// This step is the last of a turn. A step that ends the game always is.
    pub fn end_turn(&mut self) {
        self.turn = Turn::Ends;
    }
}
