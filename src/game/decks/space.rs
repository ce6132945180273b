//! The legal decks of a game, and the ways from one to another.
//!
//! A script only says whether a whole deck is legal, so every step is proposed and then checked.

use super::{Card, Deck, DeckSpec, Legality, Pool};
use crate::game::{Chance, GameSpec, Sampler};

/// A deck is proposed at most so often before the attempt is given up.
const TRIES: usize = 60;
/// There are so many varied decks for each card, with the least and the most.
const VARIED: (usize, usize, usize) = (15, 200, 3000);

pub struct DeckSpace<'a> {
    pub game: &'a GameSpec,
    pub spec: &'a DeckSpec,
    pub legality: &'a Legality<'a>,
}

fn below(count: usize, rng: &mut Sampler) -> usize {
    rng.below(count as u32) as usize
}

impl DeckSpace<'_> {
    pub fn cards(&self) -> std::ops::Range<Card> {
        0..self.game.card_rows().len() as Card
    }

    pub fn is_legal(&self, deck: &Deck) -> bool {
        deck.cards.len() == self.spec.size
            && deck.counts().all(|(_, copies)| copies <= self.spec.copies)
            && (self.legality)(deck).is_none()
    }

    fn any_faction(&self, rng: &mut Sampler) -> Option<usize> {
        (!self.game.factions.is_empty()).then(|| below(self.game.factions.len(), rng))
    }

    /// The cards that have one of a few words in some column of the sheet, as those of two colours do. The words of the
    /// `core` are among them. Where the sheet has no words, and now and then anyway, it is all cards.
    fn theme(&self, core: &[Card], rng: &mut Sampler) -> Vec<Card> {
        let rows = self.game.card_rows();
        let (column, words) = (below(rows[0].words.len() + 1, rng), 1 + below(4, rng));
        let word = |card: Card| rows[usize::from(card)].words.get(column);
        let others = Vec::from_iter((0..words).map(|_| below(rows.len(), rng) as Card));
        let words = Vec::from_iter(core.iter().chain(&others).map(|&card| word(card)));
        self.cards().filter(|&card| words.contains(&word(card))).collect()
    }

    /// A random legal deck with a playset of each card of the `core`.
    pub fn random(&self, core: &[Card], rng: &mut Sampler) -> Option<Deck> {
        let (size, playset) = (self.spec.size, self.spec.playset());
        let mut propose = || {
            let mut cards = core.repeat(playset);
            let mut theme = self.theme(core, rng);
            rng.shuffle(&mut theme);
            for &card in theme.iter().cycle().take(theme.len() * self.spec.copies) {
                let room = self.spec.copies - cards.iter().filter(|&&one| one == card).count();
                let copies = if below(4, rng) == 0 { 1 + below(playset, rng) } else { playset };
                cards.extend(std::iter::repeat_n(card, copies.min(room)));
                if cards.len() >= size {
                    break;
                }
            }
            cards.truncate(size);
            Deck::new(cards, self.any_faction(rng))
        };
        (0..TRIES).map(|_| propose()).find(|deck| self.is_legal(deck))
    }

    /// The deck with none of the `unwanted` cards, and the first of the `wanted` that are legal in their place.
    pub fn without(&self, deck: &Deck, unwanted: &[Card], wanted: &[Card]) -> Option<Deck> {
        let kept =
            Vec::from_iter(deck.cards.iter().copied().filter(|card| !unwanted.contains(card)));
        let mut others =
            Vec::from_iter(wanted.iter().copied().filter(|card| !unwanted.contains(card)));
        others.retain(|&card| deck.copies_of(card) < self.spec.copies);
        let may_stand_in = |&&card: &&Card| {
            let out = deck.cards.iter().position(|card| unwanted.contains(card));
            let mut cards = deck.cards.clone();
            out.into_iter().for_each(|out| cards[out] = card);
            self.is_legal(&Deck::new(cards, deck.faction))
        };
        let filled = |others: &mut dyn Iterator<Item = &Card>| {
            let spare =
                |&card: &Card| std::iter::repeat_n(card, self.spec.copies - deck.copies_of(card));
            let cards = kept.iter().copied().chain(others.flat_map(spare)).take(self.spec.size);
            Some(Deck::new(cards.collect(), deck.faction)).filter(|deck| self.is_legal(deck))
        };
        filled(&mut others.iter().filter(may_stand_in))
            .or_else(|| (0..others.len()).find_map(|first| filled(&mut others[first..].iter())))
    }

    /// The deck with a playset of each card of a `package`. Its first cards in the order of `spare` make room, or
    /// later ones if it would not be legal otherwise.
    pub fn with(&self, deck: &Deck, package: &[Card], spare: &[Card]) -> Option<Deck> {
        let lacks =
            |&card: &Card| vec![card; self.spec.playset().saturating_sub(deck.copies_of(card))];
        let new = Vec::from_iter(package.iter().flat_map(lacks));
        let others = spare.iter().filter(|card| !package.contains(card));
        let others = Vec::from_iter(others.flat_map(|&card| vec![card; deck.copies_of(card)]));
        let own = deck.cards.iter().filter(|card| package.contains(card));
        let leaving = |first: usize| {
            let kept = others[..first].iter().chain(others.get(first + new.len()..)?);
            let deck =
                Deck::new(kept.chain(own.clone()).chain(&new).copied().collect(), deck.faction);
            self.is_legal(&deck).then_some(deck)
        };
        (0..others.len().max(1)).find_map(leaving)
    }

    /// A legal deck one step away: a copy or all copies of a card give way to another, or the faction changes.
    pub fn neighbour(&self, deck: &Deck, rng: &mut Sampler) -> Option<Deck> {
        let mut propose = || {
            if !self.game.factions.is_empty() && below(8, rng) == 0 {
                return Deck { faction: self.any_faction(rng), ..deck.clone() };
            }
            let (out, new) = (rng.pick(&deck.cards), below(self.cards().len(), rng) as Card);
            let most = if below(3, rng) == 0 { 1 } else { self.spec.playset() };
            let mut cards = deck.cards.clone();
            cards.iter_mut().filter(|card| **card == out).take(most).for_each(|card| *card = new);
            Deck::new(cards, deck.faction)
        };
        (0..TRIES).map(|_| propose()).find(|other| other != deck && self.is_legal(other))
    }

    /// A legal deck that takes each of its cards from one of the two.
    pub fn crossed(&self, [one, other]: [&Deck; 2], rng: &mut Sampler) -> Option<Deck> {
        let mut kinds = Vec::from_iter(one.counts().chain(other.counts()).map(|(card, _)| card));
        kinds.sort_unstable();
        kinds.dedup();
        let mut propose = || {
            let copies = |card| vec![card; one.copies_of(card).max(other.copies_of(card))];
            let mut order = kinds.clone();
            rng.shuffle(&mut order);
            order.sort_by_key(|&card| !(one.has(card) && other.has(card)));
            Deck::new(
                order.into_iter().flat_map(copies).take(self.spec.size).collect(),
                one.faction,
            )
        };
        (0..TRIES / 10).map(|_| propose()).find(|deck| self.is_legal(deck))
    }

    /// So many legal decks, unless none can be found. Where a random one is rarely legal, they come by steps from the
    /// `known` ones and from each other.
    pub fn sample(&self, known: &[Deck], count: usize, rng: &mut Sampler) -> Vec<Deck> {
        let (mut decks, mut misses) = (known.to_vec(), 0);
        while decks.len() < known.len() + count && misses < TRIES {
            let core = [(decks.len() % self.cards().len()) as Card];
            let is_new = decks.is_empty() || below(4, rng) > 0;
            let found =
                is_new.then(|| self.random(&core[..below(2, rng)], rng)).flatten().or_else(|| {
                    let start = decks.get(below(decks.len().max(1), rng))?.clone();
                    let steps = 1 + below(self.spec.size, rng);
                    Some(
                        (0..steps)
                            .fold(start, |deck, _| self.neighbour(&deck, rng).unwrap_or(deck)),
                    )
                });
            misses += usize::from(found.is_none());
            decks.extend(found);
        }
        decks.split_off(known.len())
    }

    /// See [`DeckSpec::varied`].
    pub fn varied(&self) -> Pool {
        let given = Vec::from_iter(self.spec.given.iter().map(|list| list.deck.clone()));
        let count = (VARIED.0 * self.cards().len()).clamp(VARIED.1, VARIED.2);
        self.sample(&given, count, &mut Sampler::new(0)).into()
    }
}
