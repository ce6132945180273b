//! Playing games: seeds, seating, the game loop, the transition table and integer tallies.

mod agent;
mod ending;
mod extra_counts;
pub mod inspection;
mod joint;
mod matchup;
mod notable;
mod play;
mod reading;
mod records;
mod referee;
mod results;
mod rotation;
mod seeds;
mod session;
mod tally;
mod transition_table;

pub use agent::{Agent, Seating};
pub use ending::{LEAST_PAYOFF, PARTS, Score, needs_endings};
pub use joint::{Joint, Pair, Scratch};
pub use matchup::{Matchup, MatchupSetup, TypedMatchup};
pub use notable::Notable;
pub use play::{Played, ask, play, play_at, uses_chance};
pub use reading::play_with_reader;
pub use records::{GameRecords, SeatRecord};
pub use referee::Remarks;
pub use results::GameResults;
pub use rotation::Rotation;
pub use seeds::{Seed, Streams};
pub use session::{GameSession, Question, Told, TypedSession};
pub use tally::{Measure, Sums, Tally};
pub use transition_table::TransitionTable;
