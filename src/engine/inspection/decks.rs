//! How the decks of one seat's pool fare.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::{Played, Seating, Streams, play_at};
use crate::game::{Seat, Unobserved};
use crate::players::{Playbook, results_of};
use crate::stats::Signed;

/// The seat's results, by the place of its deck in its pool, and then by that of the next seat's or else under 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeckGames(pub BTreeMap<usize, BTreeMap<usize, Signed>>);

impl DeckGames {
    /// Plays the very game that [`crate::engine::play()`] does.
    pub fn watch<G: Playbook>(
        &mut self,
        Seating { game, players }: &Seating<G>,
        max_turns: u32,
        streams: Streams,
        seat: Seat,
        by_rival: bool,
    ) -> Played {
        let (played, last) = play_at(game, players, max_turns, streams, &mut Unobserved);
        let rival = if by_rival { game.deck(&last, seat.opponent()) } else { 0 };
        let results = self.0.entry(game.deck(&last, seat)).or_default().entry(rival).or_default();
        results.add(results_of(game, &last, players.len())[seat.index()]);
        played
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn merge(&mut self, more: &Self) {
        for (&own, rivals) in &more.0 {
            let known = self.0.entry(own).or_default();
            rivals.iter().for_each(|(&rival, &more)| known.entry(rival).or_default().merge(more));
        }
    }

    pub fn of(&self, own: usize, rival: usize) -> Signed {
        self.0.get(&own).and_then(|rivals| rivals.get(&rival)).copied().unwrap_or_default()
    }
}
