//! Which moves were on offer, and which were made.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::seeds::Streams;
use crate::engine::{Played, Sums, ask};
use crate::game::{Next, Observer, Playable, Turn, take_step};
use crate::input::source::printable;
use crate::players::Strategy;

/// Past this many kinds of move, the first in the alphabet are kept.
const MAX_KINDS: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    /// Turns in which nobody had two moves to choose from, crossed with all turns.
    pub forced_turns: Sums,
    /// Choices among two moves or more.
    pub decisions: u64,
    pub moves: BTreeMap<String, Usage>,
    /// Games in which the rules used no chance, hid nothing, and never had seats move at once.
    #[serde(default)]
    pub deterministic_games: u64,
}

/// One kind of move, in the decisions that had another kind too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub offered: Sums,
    /// Crossed with `offered`.
    pub made: Sums,
    /// How often `random` would have made it, in [`Usage::WHOLE`]s.
    pub by_chance: u64,
    /// The first game that offered it.
    pub first_game: u64,
}

impl Usage {
    pub const WHOLE: u64 = 1 << 16;
}

/// A move's own name if it has a short one, and otherwise the rulebook's words for it.
pub(super) fn kind<G: Playable>(game: &G, state: &G::State, chosen: G::Move) -> String {
    let json = game.move_as_json(state, chosen);
    match json.get("kind").unwrap_or(&json) {
        Value::String(name) => printable(name),
        _ => game.name(state, chosen),
    }
}

impl Choices {
    /// Plays the very game that [`crate::engine::play()`] does.
    pub fn watch<G: Playable, S: Strategy<G>>(
        &mut self,
        (game, players, max_turns): (&G, &[S], u32),
        (number, mut streams): (u64, Streams),
        observer: &mut impl Observer,
    ) -> Played {
        let (mut state, mut turns, mut move_buffer) = (game.start(), 0, Vec::new());
        let (mut forced_turns, mut had_a_choice) = (0, false);
        let mut kinds: BTreeMap<String, [u64; 3]> = BTreeMap::new();
        let mut has_secrets = game.game_type().hides_information;
        let played = loop {
            has_secrets |= matches!(game.next(&state), Next::Simultaneous(_));
            if let Some(played) = Played::at(game.next(&state), turns, max_turns) {
                break played;
            }
            let turn =
                take_step(game, &mut state, &mut streams.dice, observer, |state, seat, _| {
                    let rng = &mut streams.rng[seat.index()];
                    let chosen = ask(
                        game,
                        &players[seat.index()],
                        state,
                        seat,
                        turns,
                        &mut move_buffer,
                        rng,
                    );
                    move_buffer.clear();
                    game.moves(state, seat, &mut move_buffer);
                    had_a_choice |= move_buffer.len() > 1;
                    self.decisions += u64::from(move_buffer.len() > 1);
                    let mut offers: Vec<String> =
                        move_buffer.iter().map(|&each| kind(game, state, each)).collect();
                    offers.sort_unstable();
                    let made_kind = kind(game, state, chosen);
                    for alike in
                        offers.chunk_by(|a, b| a == b).filter(|alike| alike.len() < offers.len())
                    {
                        let [offered, made, by_chance] = kinds.entry(alike[0].clone()).or_default();
                        *offered += 1;
                        *made += u64::from(alike[0] == made_kind);
                        *by_chance += Usage::WHOLE * alike.len() as u64 / offers.len() as u64;
                    }
                    chosen
                });
            if turn == Turn::Ends {
                turns += 1;
                forced_turns += u64::from(!std::mem::take(&mut had_a_choice));
            }
        };
        self.deterministic_games += u64::from(!has_secrets && !streams.dice.is_used());
        self.forced_turns.merge(Sums::of(forced_turns, turns.into()));
        for (name, [offered, made, by_chance]) in kinds {
            let (offered, made) = (Sums::of(offered, offered), Sums::of(made, offered));
            self.add(name, Usage { offered, made, by_chance, first_game: number });
        }
        played
    }

    fn add(&mut self, name: String, more: Usage) {
        let usage =
            self.moves.entry(name).or_insert(Usage { first_game: u64::MAX, ..Usage::default() });
        usage.offered.merge(more.offered);
        usage.made.merge(more.made);
        usage.by_chance += more.by_chance;
        usage.first_game = usage.first_game.min(more.first_game);
        if self.moves.len() > MAX_KINDS {
            self.moves.pop_last();
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.forced_turns.merge(other.forced_turns);
        self.decisions += other.decisions;
        self.deterministic_games += other.deterministic_games;
        other.moves.iter().for_each(|(name, &usage)| self.add(name.clone(), usage));
    }
}
