//! Trials of cards and answers, and what they show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::players::filter::Takes;
use crate::stats::Signed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InterventionKind {
    /// Each side in turn may take the cards, and the others learn that they may not when they want one. Of cards
    /// with no price, only one copy is banned: whoever alone may take them all gains much, however ordinary they are.
    Ban,
    /// The same for every copy, and the others know it from the start. Stored work may call a ban on all seats `remove`.
    #[serde(alias = "remove")]
    BanEveryCopy,
    /// As a ban, and a seat that wants one of the cards takes back the choice that led to it.
    BanEarlier,
    /// As a ban, and the free side takes them at its first chance.
    Force,
    /// One side takes them at its first chance, and the others play as they like.
    ForceAlone,
    /// One side is denied one of its uses, drawn by lot. The gain is that of all its uses, if each were like that one.
    DenyOnce,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Intervention {
    pub kind: InterventionKind,
    pub cards: Vec<usize>,
    /// It is made only in the games that offer all of the cards, and not any.
    #[serde(default)]
    pub needs_all: bool,
}

impl InterventionKind {
    pub fn of(self, cards: &[usize]) -> Intervention {
        Intervention { kind: self, cards: cards.into(), needs_all: false }
    }
}

/// A learned player does not train on for them.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Trials {
    /// [`Self::ENGINE`], or less in stored work, whose tallies are then not used.
    #[serde(default)]
    pub engine: u32,
    pub takes: Takes,
    /// To the variant's rules, as `KEY=VALUE`.
    pub changes: Vec<String>,
    /// By subject.
    pub prices: Vec<Option<u32>>,
    /// The cards that are only in some games. To pass one over does not count in [`Uptake::over_dearer`], as a
    /// market that is dealt nearly always has a poor card.
    #[serde(default)]
    pub occasional: Vec<usize>,
    /// The cards whose price the changes move, and by how much.
    pub dearer: Vec<(usize, i32)>,
    /// Nobody may take these.
    pub removed: Vec<usize>,
    /// A side has one seat in every so many.
    pub sides: usize,
    /// The sides' results add up to a whole, so the usual game shows what is even.
    pub has_shares: bool,
    pub trials: Vec<Intervention>,
    /// The one side whose uptake and results are counted, at a table of several kinds of player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<usize>,
}

impl Trials {
    /// Rises with any release in which the same trials are played or counted otherwise.
    pub const ENGINE: u32 = 2;
}

/// One card or answer in the usual games.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Uptake {
    /// The games in which anybody was offered it, and the seats that were.
    pub games: u64,
    pub seats: u64,
    /// These are as in [`crate::players::filter::Fate`].
    pub copies: u64,
    pub picks: u64,
    pub offers: u64,
    pub over_dearer: u64,
    /// For each game, the picks that a random player would have made.
    pub by_chance: Signed,
    /// The result of each seat that took it.
    pub takers: Signed,
    /// For each game in which it was taken: the part of its choices that came before.
    pub when: Signed,
}

/// One trial, in the games whose usual course offered its cards.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replays {
    /// In share, win rate or payoff, as a mean of the sides.
    pub gain: Signed,
    /// The copies that banned seats took: in the usual game, and in spite of the ban.
    pub copies: [u64; 2],
    /// The answers that were given in the place of one that was denied, and how often.
    pub instead: BTreeMap<usize, u64>,
    /// The games that were played again for it.
    #[serde(default)]
    pub played: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CardGames {
    pub cards: Vec<Uptake>,
    pub effects: Vec<Replays>,
    pub games: u64,
    /// The turns of those, and how many of them no side won.
    pub turns: u64,
    pub undecided: u64,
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
        self.picks += more.picks;
        self.copies += more.copies;
        self.offers += more.offers;
        self.by_chance.merge(more.by_chance);
        self.over_dearer += more.over_dearer;
        self.takers.merge(more.takers);
        self.when.merge(more.when);
    }
}

impl Replays {
    pub fn merge(&mut self, more: &Self) {
        self.gain.merge(more.gain);
        self.played += more.played;
        for (&answer, times) in &more.instead {
            *self.instead.entry(answer).or_default() += times;
        }
        for place in 0..2 {
            self.copies[place] += more.copies[place];
        }
    }
}

impl CardGames {
    pub(super) fn is_empty(&self) -> bool {
        self.played == 0
    }

    pub fn merge(&mut self, more: &Self) {
        self.games += more.games;
        self.turns += more.turns;
        self.undecided += more.undecided;
        self.scores.merge(more.scores);
        self.results.merge(more.results);
        self.played += more.played;
        self.cards.resize_with(self.cards.len().max(more.cards.len()), Uptake::default);
        self.effects.resize_with(self.effects.len().max(more.effects.len()), Replays::default);
        self.cards.iter_mut().zip(&more.cards).for_each(|(uptake, more)| uptake.merge(more));
        self.effects.iter_mut().zip(&more.effects).for_each(|(effect, more)| effect.merge(more));
    }
}
