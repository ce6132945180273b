//! What a script or a bot is told of a matchup.

use serde_json::Value as Json;

/// What stays the same through a matchup.
#[derive(PartialEq, Clone)]
pub struct MatchInfo {
    pub game: String,
    pub rules: Json,
    pub seats: usize,
    pub parameters: Json,
}
