//! The runtime's `run`, which says what is going on, as the engine's calls read it.

use mlua::{Lua, Value};

use super::raw::{Data, Pinned, Refusal};
use crate::game::Seat;

macro_rules! words {
    ($($word:ident),*) => {
        /// The texts that the engine looks for in Luau's tables.
        pub struct Words {
            $(pub $word: Pinned),*
        }

        impl Words {
            pub fn new(lua: &Lua) -> mlua::Result<Self> {
                Ok(Self { $($word: Pinned::new(lua, Value::String(lua.create_string(stringify!($word))?))?),* })
            }
        }
    };
}

words!(
    all, at, decks, doing, factions, has_turn, is_secret, last_line, moves, nobody, offers, out,
    payoffs, question, seat, state, steps, teams_seen, teams, turns, was_tied, winners
);

#[derive(Clone, Copy, PartialEq)]
pub enum Doing {
    Rules,
    Moves(Seat),
    Strategy(Seat),
    Other,
}

pub struct Run {
    pub table: Pinned,
    pub words: Words,
    pub seats: u32,
}

impl Run {
    #[inline(always)]
    fn field(&self, name: &Pinned) -> Data<'_> {
        self.table.data().field(name.data())
    }

    /// A field of the position that the script is at.
    #[inline(always)]
    pub fn at(&self, name: &Pinned) -> Data<'_> {
        self.position().field(name.data())
    }

    #[inline(always)]
    pub fn doing(&self) -> Doing {
        match self.field(&self.words.doing).number().map(|number| number as i32) {
            Some(0) => Doing::Rules,
            Some(seat @ 1..=12) => Doing::Strategy(Seat(seat as u8 - 1)),
            Some(seat @ -12..0) => Doing::Moves(Seat(-seat as u8 - 1)),
            _ => Doing::Other,
        }
    }

    /// Those of its slice that the running call has left.
    pub fn steps_left(&self) -> u32 {
        self.field(&self.words.steps).number().unwrap_or_default() as u32
    }

    /// Those that have been completed in the game that is played whole.
    pub fn turns(&self) -> u32 {
        self.field(&self.words.turns).number().unwrap_or_default() as u32
    }

    pub fn position(&self) -> Data<'_> {
        self.field(&self.words.at)
    }

    /// The name of the script's function that makes moves.
    pub fn mover(&self) -> &'static str {
        if self.field(&self.words.has_turn).is_true() { "turn" } else { "play" }
    }

    #[inline(always)]
    pub fn only_in_rules(&self, call: &str) -> Result<(), Refusal> {
        if self.doing() == Doing::Rules { Ok(()) } else { Err(self.not_in_rules(call)) }
    }

    #[cold]
    fn not_in_rules(&self, call: &str) -> Refusal {
        format!("{call} changes the game, so only setup and {} may call it", self.mover())
    }

    /// Seats are numbered from 1 in Luau.
    #[inline(always)]
    pub fn seat(&self, given: Data) -> Result<Seat, Refusal> {
        given.whole("a seat", 1, self.seats).map(|number| Seat(number as u8 - 1))
    }
}
