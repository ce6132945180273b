//! Playing games: seeds, seating, the game loop and integer tallies.

mod atlas;
pub mod inspection;
mod joint;
mod ledger;
mod notable;
mod play;
mod seating;
mod seeds;
mod sheet;
mod sitting;
mod tally;

pub use atlas::Atlas;
pub use joint::{Joint, Pair, Scratch};
pub use ledger::Ledger;
pub use notable::Notable;
pub use play::{Played, ask, play, uses_chance};
pub use seating::Rotation;
pub use seeds::Seed;
pub use sheet::{Sheet, payoff_columns};
pub use sitting::{InPlay, Question, Sitting, Told};
pub use tally::{Measure, Sums, Tally};
