//! Trials of cards, and what they show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::players::filter::Takes;
use crate::stats::Signed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InterventionKind {
    /// Each side in turn may take the cards, and the others may not. Of cards with no price, only
    /// one copy is banned: whoever alone may take them all gains much, however ordinary they are.
    Ban,
    BanEveryCopy,
    /// As a ban, and the free side takes them at its first chance.
    Force,
    /// Nobody may take them.
    Remove,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Intervention {
    pub kind: InterventionKind,
    pub cards: Vec<usize>,
}

/// For a table of one player. Only a learned one can have trials, and does not train on for them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Trials {
    pub takes: Takes,
    /// To the variant's rules, as `KEY=VALUE`.
    pub changes: Vec<String>,
    /// By card.
    pub prices: Vec<Option<u32>>,
    /// The cards whose price the changes move, and by how much.
    pub dearer: Vec<(usize, i32)>,
    /// Nobody may take these.
    pub removed: Vec<usize>,
    /// A side has one seat in every so many.
    pub sides: usize,
    /// The sides' results add up to a whole, so the usual game shows what is even.
    pub has_shares: bool,
    pub trials: Vec<Intervention>,
}

/// One card in the usual games.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Uptake {
    /// The games in which anybody was offered it, and the seats that were.
    pub games: u64,
    pub seats: u64,
    /// Those of them that took it of their own accord.
    pub choosers: u64,
    pub copies: u64,
    pub beside_dearer: u64,
    pub over_dearer: u64,
    /// The result of each seat that took it.
    pub takers: Signed,
    /// For each game in which it was taken: the part of its choices that came before.
    pub when: Signed,
}

/// One trial, in the games whose usual course offered all its cards.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replays {
    /// In share, win rate or payoff, as a mean of the sides.
    pub gain: Signed,
    /// The copies that banned seats took: in the usual game, and in spite of the ban.
    pub copies: [u64; 2],
    /// The cards that were first taken in their place, and how often.
    pub instead: BTreeMap<usize, u64>,
    /// With the cards and with them removed: turns, and games that no side won.
    pub turns: [u64; 2],
    pub undecided: [u64; 2],
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CardGames {
    pub cards: Vec<Uptake>,
    pub effects: Vec<Replays>,
    pub games: u64,
    /// The mean score and result of the seats, in each.
    pub scores: Signed,
    pub results: Signed,
    /// With those that were played again.
    pub played: u64,
}

impl Uptake {
    pub fn merge(&mut self, more: &Self) {
        self.games += more.games;
        self.seats += more.seats;
        self.choosers += more.choosers;
        self.copies += more.copies;
        self.beside_dearer += more.beside_dearer;
        self.over_dearer += more.over_dearer;
        self.takers.merge(more.takers);
        self.when.merge(more.when);
    }
}

impl Replays {
    pub fn merge(&mut self, more: &Self) {
        self.gain.merge(more.gain);
        for (&card, times) in &more.instead {
            *self.instead.entry(card).or_default() += times;
        }
        for place in 0..2 {
            self.copies[place] += more.copies[place];
            self.turns[place] += more.turns[place];
            self.undecided[place] += more.undecided[place];
        }
    }
}

impl CardGames {
    pub(super) fn is_empty(&self) -> bool {
        self.played == 0
    }

    pub fn merge(&mut self, more: &Self) {
        self.games += more.games;
        self.scores.merge(more.scores);
        self.results.merge(more.results);
        self.played += more.played;
        self.cards.resize_with(self.cards.len().max(more.cards.len()), Uptake::default);
        self.effects.resize_with(self.effects.len().max(more.effects.len()), Replays::default);
        self.cards.iter_mut().zip(&more.cards).for_each(|(uptake, more)| uptake.merge(more));
        self.effects.iter_mut().zip(&more.effects).for_each(|(effect, more)| effect.merge(more));
    }
}
