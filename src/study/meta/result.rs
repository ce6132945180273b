//! What `meta` finds. Every share is of the wins between two seats, averaged over who goes first.

use std::sync::Arc;

use crate::game::decks::{Card, Deck};
use crate::game::{Settings, Value};
use crate::lab::Panel;
use crate::lab::verdict::Verdict;
use crate::learn::Trained;
use crate::stats::{Estimate, Field};
use crate::study::plans::{PathsVerdict, Standing};

#[derive(Debug, Clone)]
pub struct RatedDeck {
    pub deck: Deck,
    /// Against the mix.
    pub share: Estimate,
    /// Its part in the mix.
    pub weight: f64,
    pub standing: Standing,
}

/// Lists that have most of their cards in common with the first of them.
#[derive(Debug, Clone)]
pub struct Archetype {
    /// Places in [`Metagame::decks`].
    pub lists: Vec<usize>,
    /// The cards of its first list, those that tell it from the other archetypes first.
    pub key: Vec<Card>,
    pub weight: f64,
    pub standing: Standing,
}

#[derive(Debug, Clone)]
pub struct RatedCard {
    pub card: Card,
    pub verdict: Verdict,
    /// The part of the mix that plays it.
    pub in_mix: f64,
    /// The best deck that was found with it, and the same with its best replacement.
    pub decks: Option<[Deck; 2]>,
    /// That of the first of those against the mix.
    pub share: Option<Estimate>,
    /// An even share, plus what the first of those wins more than the second against the mix.
    pub worth: Option<Estimate>,
}

/// Each figure is an even share, plus what a deck gains over one with neither card.
#[derive(Debug, Clone)]
pub struct Combo {
    pub cards: [Card; 2],
    pub together: Estimate,
    pub alone: [Estimate; 2],
}

/// The given decks against each other.
#[derive(Debug, Clone)]
pub struct GivenDecks {
    pub field: Field,
    /// Each one's mean share against the others, and its verdict.
    pub rated: Vec<(Estimate, Verdict)>,
}

#[derive(Debug, Clone)]
pub struct Metagame {
    /// The best first. Those that met for the mix come before the rest.
    pub decks: Vec<RatedDeck>,
    /// Among the decks that met for the mix.
    pub field: Field,
    /// The best first.
    pub archetypes: Vec<Archetype>,
    /// Of the archetypes.
    pub verdict: PathsVerdict,
    /// There are none unless at least two are given.
    pub given: Option<GivenDecks>,
    /// What the best reply of one more search wins beyond an even share against the mix.
    pub further_gain: Estimate,
    /// Strongest first. There are none after an interrupt.
    pub cards: Vec<RatedCard>,
    pub combos: Vec<Combo>,
    pub decks_tried: u64,
    pub games: u64,
    pub unfinished: Option<Estimate>,
}

/// One number of a card. The shares are those of the deck that it was aimed at, against that deck's nearest rival.
#[derive(Debug, Clone)]
pub struct Change {
    pub option: String,
    pub from: Value,
    pub to: Value,
    pub before: f64,
    pub after: f64,
}

pub struct Fix {
    pub rules: Settings,
    /// Each was made for what the search found after those before it.
    pub changes: Vec<Change>,
    pub after: Option<Metagame>,
}

pub struct MetaResult {
    pub metagame: Metagame,
    pub panel: Panel,
    pub fix: Option<Fix>,
    /// For `--since`.
    pub players: Vec<Arc<Trained>>,
    pub partial: bool,
}

/// A search has settled once a reply gains less than this.
pub const SETTLED: f64 = 0.02;

impl Metagame {
    pub fn rules(&self) -> bool {
        self.verdict == PathsVerdict::Dominant
    }

    /// False if one more search is shown to gain.
    pub fn may_be_settled(&self) -> bool {
        self.further_gain.low <= SETTLED
    }

    pub fn leader(&self, archetype: usize) -> &RatedDeck {
        &self.decks[self.archetypes[archetype].lists[0]]
    }

    pub fn cards_with(&self, verdict: Verdict) -> impl Iterator<Item = &RatedCard> {
        self.cards.iter().filter(move |card| card.verdict == verdict)
    }

    /// A deck that rules, and each card that is too strong or dead. Most cards of a pool are weak, and that is no flaw.
    pub fn flaws(&self) -> usize {
        let cards = self.cards_with(Verdict::TooStrong).chain(self.cards_with(Verdict::Dead));
        usize::from(self.rules()) + cards.count()
    }
}
