//! What a game is: state, moves, chance, events and options.
//!
//! Rules are written once, against a source of [`Chance`] and an [`Observer`]. A [`Sampler`]
//! plays them, an [`Enumerator`] lists every way that they can go, and an observer that listens
//! tells the game in words.

mod afterstate;
mod chance;
mod claim;
pub mod decks;
mod determinize;
mod dice;
mod enumerator;
mod features;
mod game_type;
mod given;
mod hints;
mod interner;
mod layout;
mod narration;
mod observer;
mod options;
mod outcome;
mod picture;
mod rules;
mod sampler;
mod seat;
mod spec;
mod subject;
mod tracer;
mod view;

pub use afterstate::{NEXT_PLACE, Outlook};
pub use chance::Chance;
pub use claim::{Claim, Expected};
pub use determinize::Determinize;
pub use dice::{Die, Faces, Roll};
pub use enumerator::{Enumerator, Unlistable};
pub use features::{
    ANY_PLACE, Afterstate, Facts, Feature, Features, Grid, Key, LEAST_SIDE, MAX_FEATURE_DEPTH, Part,
};
pub use game_type::{GameType, Payoffs, Sides};
pub use given::Given;
pub use hints::SolverHints;
pub use interner::StateInterner;
pub use layout::{Area, Face, Layout, Thing, Tiling};
pub use narration::Narration;
pub use observer::{Event, Observer, Unobserved};
pub use options::{Kind, OptionSpec, Role, Settings, Value};
pub use outcome::{Outcome, Scores, SeatResult, even_share, scores_of, two_scores};
pub use picture::{Disc, Paint, Picture};
pub use rules::{Game, Next, Rulebook, Turn, take_step};
pub use sampler::Sampler;
pub use seat::{MAX_SEATS, Seat, Seats};
pub use spec::{EventSpec, GameSpec, ItemSpec, PlayerConfig};
pub use subject::{NumberCell, RowSpec, SheetSpec, Subject};
pub use tracer::{Tracer, Wanted};
pub use view::{Digest, Observation, Viewer};

/// A game with every part of the contract. The parts beside [`Game`] have defaults for all that they ask.
pub trait Playable: Game + Narration + SolverHints + Determinize {}

impl<G: Game + Narration + SolverHints + Determinize> Playable for G {}
