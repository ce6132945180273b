//! How each two factions fare against each other, at any seats.

use serde::Serialize;

use crate::game::GameSpec;
use crate::stats::Estimate;

#[derive(Debug, Clone, Serialize)]
pub struct FactionMatchup {
    pub faction: String,
    pub against: String,
    /// The faction's part of the wins that the two have in their games together. The other has the rest.
    pub share: Option<Estimate>,
}

impl FactionMatchup {
    /// One for each of [`GameSpec::faction_pairs`].
    pub(super) fn all(spec: &GameSpec, share: impl Fn(u16, u16) -> Option<Estimate>) -> Vec<Self> {
        let name = |faction: u16| spec.factions[usize::from(faction)].clone();
        let matchup = |(one, other)| Self {
            faction: name(one),
            against: name(other),
            share: share(one, other),
        };
        spec.faction_pairs().map(matchup).collect()
    }
}
