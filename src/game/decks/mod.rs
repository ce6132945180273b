//! The decks that seats bring to a constructed card game.

mod lists;
mod space;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use lists::{Decklist, as_csv, read_lists};
pub use space::DeckSpace;

use super::{GameSpec, RowSpec};
use crate::error::{Error, Result};
use crate::input::names::quote;

/// A place among the rows of the card sheet.
pub type Card = u16;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deck {
    /// In rising order, with repeats.
    cards: Vec<Card>,
    /// A place in the game's factions. With none, its seat is dealt one for which it is legal.
    pub faction: Option<usize>,
}

/// Decks of which a seat is dealt one. A deck that is listed twice is dealt twice as often.
pub type Pool = Arc<[Deck]>;

/// Why a deck breaks the script's `legal`, if it does. The reason is empty if the script gives none.
pub type Legality<'a> = dyn Fn(&Deck) -> Option<String> + 'a;

/// What a script declares under `decks`.
#[derive(Debug, Clone, Default)]
pub struct DeckSpec {
    pub size: usize,
    /// The most of one card.
    pub copies: usize,
    pub given: Vec<Decklist>,
    /// Legal decks of many kinds, which are the same for every run.
    pub varied: Pool,
    /// For each card, the copies that say nothing of a deck's kind: all of a staple's, and those that every legal deck has.
    pub common: Vec<usize>,
}

/// The places of so many decks, by archetype. They come best first, and each joins the first archetype whose best it is like.
pub fn by_archetype(decks: usize, are_alike: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for place in 0..decks {
        match groups.iter_mut().find(|places| are_alike(places[0], place)) {
            Some(places) => places.push(place),
            None => groups.push(vec![place]),
        }
    }
    groups
}

impl Deck {
    pub fn new(mut cards: Vec<Card>, faction: Option<usize>) -> Self {
        cards.sort_unstable();
        Self { cards, faction }
    }

    pub fn cards(&self) -> &[Card] {
        &self.cards
    }

    /// Each card once, with its copies.
    pub fn counts(&self) -> impl Iterator<Item = (Card, usize)> + Clone {
        self.cards.chunk_by(Card::eq).map(|copies| (copies[0], copies.len()))
    }

    pub fn copies_of(&self, card: Card) -> usize {
        self.cards.partition_point(|&one| one <= card)
            - self.cards.partition_point(|&one| one < card)
    }

    pub fn has(&self, card: Card) -> bool {
        self.cards.binary_search(&card).is_ok()
    }

    /// Decks as the value of a player's parameter, such as `0+0+4@1|2+3+3`.
    pub fn typed<'a>(decks: impl IntoIterator<Item = &'a Self>) -> String {
        let typed = |deck: &Self| {
            let cards = Vec::from_iter(deck.cards.iter().map(Card::to_string)).join("+");
            deck.faction.map_or(cards.clone(), |faction| format!("{cards}@{faction}"))
        };
        Vec::from_iter(decks.into_iter().map(typed)).join("|")
    }
}

impl DeckSpec {
    /// Whether two decks are of one archetype: they share most of their cards beyond the common ones, and do not differ in faction.
    pub fn are_alike(&self, one: &Deck, other: &Deck) -> bool {
        let own =
            |(card, copies): (Card, usize)| copies.saturating_sub(self.common[usize::from(card)]);
        let [first, second] = [one, other].map(|deck| deck.counts().map(own).sum::<usize>());
        let in_both =
            |(card, copies): (Card, usize)| own((card, copies.min(other.copies_of(card))));
        let (shared, size) = (one.counts().map(in_both).sum::<usize>(), first.max(second));
        (size == 0 || 2 * shared > size)
            && one.faction.zip(other.faction).is_none_or(|(own, other)| own == other)
    }

    /// How many copies of a card go into a deck together.
    pub fn playset(&self) -> usize {
        self.copies.min(self.size.div_ceil(10))
    }

    /// Those that a seat is dealt from, unless its player names some.
    pub fn usual(&self) -> Pool {
        match self.given.is_empty() {
            true => self.varied.clone(),
            false => self.given.iter().map(|list| list.deck.clone()).collect(),
        }
    }

    /// What a learner trains on. The decks that it `practises` are dealt twice as often as all the varied ones, and with
    /// none the given decks are dealt half as often.
    pub fn for_training(&self, practises: Option<&Pool>) -> Pool {
        let (own, count) = match practises {
            Some(decks) => (decks.to_vec(), 2 * self.varied.len()),
            None => (
                Vec::from_iter(self.given.iter().map(|list| list.deck.clone())),
                self.varied.len() / 2,
            ),
        };
        let count = count.next_multiple_of(own.len().max(1));
        self.varied.iter().chain(own.iter().cycle().take(count)).cloned().collect()
    }
}

impl GameSpec {
    pub fn card_rows(&self) -> &[RowSpec] {
        self.card_sheet.as_ref().map_or(&[], |sheet| &sheet.rows)
    }

    /// The inverse of [`Deck::typed`], or the word `any` for [`DeckSpec::varied`].
    pub fn pool(&self, decks: &DeckSpec, typed: &str) -> Result<Pool> {
        let deck = |typed: &str| {
            let (cards, faction) = typed
                .split_once('@')
                .map_or((typed, None), |(cards, faction)| (cards, Some(faction)));
            let below = |typed: &str, count: usize| {
                typed.parse().ok().filter(|&place: &usize| place < count)
            };
            let card = |typed| below(typed, self.card_rows().len()).map(|card| card as Card);
            let faction =
                faction.map_or(Some(None), |typed| below(typed, self.factions.len()).map(Some))?;
            let deck = Deck::new(cards.split('+').map(card).collect::<Option<_>>()?, faction);
            (deck.cards.len() == decks.size).then_some(deck)
        };
        if typed == "any" {
            return Ok(decks.varied.clone());
        }
        typed.split('|').map(deck).collect::<Option<_>>().ok_or_else(|| {
            Error::input(format!("{} is not a pool of this game's decks", quote(typed)))
                .fix("write `decks=any` for random legal decks, or name one with `deck=`.")
        })
    }
}
