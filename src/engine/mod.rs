//! Playing games: seeds, seating, the game loop and integer tallies.

mod agent;
pub mod inspection;
mod joint;
mod matchup;
mod notable;
mod play;
mod records;
mod referee;
mod results;
mod rotation;
mod seeds;
mod session;
mod tally;
mod transition_table;

pub use agent::{Chooser, Seating};
pub use joint::{Joint, Pair, Scratch};
pub use matchup::{MatchupSetup, Seated, Table};
pub use notable::Notable;
pub use play::{Played, ask, play, uses_chance};
pub use records::Ledger;
pub use results::{Sheet, payoff_columns};
pub use rotation::Rotation;
pub use seeds::Seed;
pub use session::{InPlay, Question, Sitting, Told};
pub use tally::{Measure, Sums, Tally};
pub use transition_table::Atlas;
