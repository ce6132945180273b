//! Games watched more closely than a tally can: what was on offer, and who was ahead.

mod cards;
mod choices;
mod course;
mod decks;
mod habits;
mod seats;
mod trials;

use serde::{Deserialize, Serialize};

pub use cards::{CardGames, Intervention, InterventionKind, Replays, Trials, Uptake};
pub use choices::{Choices, Usage};
pub use course::{Appraiser, CLEAR_LEAD, Course, Courses, SURE};
pub use decks::DeckGames;
pub use habits::{Habit, Habits};
pub use seats::{Close, Deal, MOST_NAMES, SeatGames, SeatTable};
pub use trials::TrialTable;

/// What to watch for, at a table whose seats do not rotate.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lens {
    Choices,
    /// Each seat's chance to win, from the solver or else from this many playouts.
    Course {
        playouts: u32,
    },
    Habits,
    Seats,
    Cards(Box<Trials>),
    /// The results of one of two seats by its deck, and perhaps by its rival's too.
    Decks {
        seat: u8,
        by_rival: bool,
    },
}

/// It merges exactly and in any order, as a tally does.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspection {
    pub choices: Choices,
    pub courses: Courses,
    #[serde(default, skip_serializing_if = "Habits::is_empty")]
    pub habits: Habits,
    #[serde(default, skip_serializing_if = "CardGames::is_empty")]
    pub cards: CardGames,
    #[serde(default, skip_serializing_if = "SeatGames::is_empty")]
    pub seats: SeatGames,
    #[serde(default, skip_serializing_if = "DeckGames::is_empty")]
    pub decks: DeckGames,
}

impl Inspection {
    pub fn merge(&mut self, other: &Self) {
        self.choices.merge(&other.choices);
        self.courses.merge(&other.courses);
        self.habits.merge(&other.habits);
        self.cards.merge(&other.cards);
        self.seats.merge(&other.seats);
        self.decks.merge(&other.decks);
    }
}
