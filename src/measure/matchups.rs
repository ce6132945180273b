//! How each two factions fare against each other, at any seats.

use serde::Serialize;

use super::figures::Figures;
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

fn rest(share: Estimate) -> Estimate {
    share.negated().plus(1.0)
}

impl Figures {
    pub fn matchup(&self, faction: &str, against: &str) -> Option<Estimate> {
        let share = |faction: &str, against: &str| {
            let mut all = self.matchups.iter();
            all.find(|one| one.faction == faction && one.against == against)?.share
        };
        share(faction, against).or_else(|| share(against, faction).map(rest))
    }

    /// The lowest share of any faction against another.
    pub fn worst_matchup(&self) -> Option<Estimate> {
        let edges =
            self.matchups.iter().filter_map(|matchup| Some(matchup.share?.plus(-0.5).size()));
        let worst = edges.reduce(Estimate::larger)?.negated().plus(0.5);
        // Two factions that played, and happened never to meet, could have any matchup.
        let has_played =
            |name: &str| self.faction(name).is_some_and(|faction| faction.share.is_some());
        let is_unseen = |matchup: &FactionMatchup| {
            matchup.share.is_none() && has_played(&matchup.faction) && has_played(&matchup.against)
        };
        let is_open = !self.exact && self.matchups.iter().any(is_unseen);
        Some(if is_open { Estimate { low: 0.0, ..worst } } else { worst })
    }
}
