//! What a deck is likely to win, from the games of all decks that are like it.
//!
//! A few games say little about one deck. So a ridge regression on the cards of all decks gives a first guess, and a
//! deck's own games move that as far as they deserve. The model only steers the search: no finding rests on it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::tables::{DeckLab, EVEN, Shares};
use crate::error::Result;
use crate::game::decks::{Card, Deck, DeckSpace};
use crate::game::{Chance, Sampler};
use crate::stats::Signed;

/// How far, before any game, a playset of a card and a pair of cards are thought to move a share.
const SPREAD_OF_A_CARD: f64 = 0.05;
const SPREAD_OF_A_PAIR: f64 = 0.1;
/// The variance of one game's result is at most this.
const OF_A_GAME: f64 = 0.25;
/// Decks differ from the regression by at least this variance.
const LEAST_OF_A_DECK: f64 = 0.0005;
const SWEEPS: usize = 30;

/// Games against earlier rivals count for this part with each change of rivals, and are forgotten after so many.
/// Those of the first survey keep the weight of the oldest.
const MEMORY: (f64, usize) = (0.5, 3);

/// Two cards are a package once their decks do this many standard errors better than the regression says, and are
/// substitutes once they do as much worse.
const TELLING: f64 = 3.0;
/// The packages and then the substitutes that may be added with each change of rivals, and in all.
const NEW_PAIRS: [usize; 2] = [3, 2];
const MOST_PAIRS: [usize; 2] = [24, 12];

pub struct Model {
    cards: usize,
    playset: f64,
    /// The first of the pairs' places among the weights. Cards and then factions come before it.
    first_pair: usize,
    /// The packages and the substitutes, as they were found.
    pairs: Vec<[Card; 2]>,
    pub packages: Vec<[Card; 2]>,
    weights: Vec<f64>,
    /// For each pool of rivals so far: the share of a deck with no cards, and the results of each deck.
    eras: Vec<(f64, BTreeMap<Deck, Signed>)>,
    of_a_deck: f64,
    pub decks_tried: u64,
}

/// One deck's games against one pool, as the regression sees them.
struct Point<'a> {
    deck: &'a Deck,
    era: usize,
    precision: f64,
    residual: f64,
}

impl Model {
    pub fn new(space: &DeckSpace) -> Self {
        let cards = space.cards().len();
        let first_pair = cards + space.game.factions.len();
        Self {
            cards,
            playset: space.spec.playset() as f64,
            first_pair,
            pairs: Vec::new(),
            packages: Vec::new(),
            weights: vec![0.0; first_pair + MOST_PAIRS[0] + MOST_PAIRS[1]],
            eras: vec![(EVEN, BTreeMap::new())],
            of_a_deck: SPREAD_OF_A_CARD * SPREAD_OF_A_CARD,
            decks_tried: 0,
        }
    }

    fn features(&self, deck: &Deck) -> impl Iterator<Item = (usize, f64)> {
        let cards = deck.counts().map(|(card, copies)| (usize::from(card), copies));
        let pairs =
            self.pairs.iter().map(|&[one, other]| deck.copies_of(one).min(deck.copies_of(other)));
        let pairs = (self.first_pair..).zip(pairs).filter(|&(_, copies)| copies > 0);
        let amounts =
            cards.chain(pairs).map(|(place, copies)| (place, copies as f64 / self.playset));
        amounts.chain(deck.faction.map(|faction| (self.cards + faction, 1.0)))
    }

    fn of_cards(&self, deck: &Deck) -> f64 {
        self.features(deck).map(|(place, amount)| amount * self.weights[place]).sum()
    }

    /// Against the latest rivals.
    pub fn share(&self, deck: &Deck) -> f64 {
        let (level, seen) = &self.eras[self.eras.len() - 1];
        let guess = level + self.of_cards(deck);
        let own = seen.get(deck).and_then(|results| Some((results.value()?, results.count as f64)));
        own.map_or(guess, |(mean, games)| {
            guess + (mean - guess) * self.of_a_deck / (self.of_a_deck + OF_A_GAME / games)
        })
    }

    fn points(&self) -> Vec<Point<'_>> {
        let mut points = Vec::new();
        for (era, (level, seen)) in self.eras.iter().enumerate() {
            let kept = MEMORY.0.powi((self.eras.len() - 1 - era).min(MEMORY.1) as i32);
            points.extend(seen.iter().filter_map(|(deck, results)| {
                let residual = results.value()? - level - self.of_cards(deck);
                Some(Point {
                    deck,
                    era,
                    precision: kept / (OF_A_GAME / results.count as f64 + self.of_a_deck),
                    residual,
                })
            }));
        }
        points
    }

    /// By coordinate descent, from the weights so far.
    fn fit(&mut self) {
        let (mut points, first_era) = (self.points(), self.weights.len());
        let mut weights =
            Vec::from_iter(self.weights.iter().copied().chain(self.eras.iter().map(|era| era.0)));
        let mut columns = vec![Vec::new(); weights.len()];
        for (row, point) in points.iter().enumerate() {
            let features = self.features(point.deck).chain([(first_era + point.era, 1.0)]);
            features.for_each(|(place, amount)| columns[place].push((row, amount)));
        }
        for (place, column) in columns.iter().enumerate().rev().cycle().take(SWEEPS * columns.len())
        {
            let spread = if place < self.first_pair { SPREAD_OF_A_CARD } else { SPREAD_OF_A_PAIR };
            let ridge = if place < first_era { 1.0 / (spread * spread) } else { 0.0 };
            let (mut pull, mut mass) = (-ridge * weights[place], ridge + f64::EPSILON);
            for &(row, amount) in column {
                pull += points[row].precision * amount * points[row].residual;
                mass += points[row].precision * amount * amount;
            }
            weights[place] += pull / mass;
            column.iter().for_each(|&(row, amount)| points[row].residual -= amount * pull / mass);
        }
        let (latest, seen) = (self.eras.len() - 1, &self.eras[self.eras.len() - 1].1);
        let (mut excess, mut mass) = (0.0, f64::EPSILON);
        for point in points.iter().filter(|point| point.era == latest) {
            let weight = point.precision * point.precision;
            excess += weight
                * (point.residual * point.residual - OF_A_GAME / seen[point.deck].count as f64);
            mass += weight;
        }
        self.of_a_deck = (excess / mass).max(LEAST_OF_A_DECK);
        self.eras.iter_mut().zip(&weights[first_era..]).for_each(|(era, &level)| era.0 = level);
        self.weights.copy_from_slice(&weights[..first_era]);
    }

    /// Plays the decks against the `rivals`, for about so many games in all, and learns from that.
    pub fn try_out(
        &mut self,
        lab: &mut DeckLab,
        decks: &[Deck],
        rivals: &[Deck],
        games: u64,
    ) -> Result<()> {
        let mut shares = Shares::default();
        lab.steering(|lab| shares.play(lab, decks, rivals, games))?;
        for (deck, results) in shares.0 {
            self.decks_tried += u64::from(self.eras.iter().all(|era| !era.1.contains_key(&deck)));
            let latest = self.eras.len() - 1;
            self.eras[latest].1.entry(deck).or_default().merge(results.all());
        }
        self.fit();
        Ok(())
    }

    /// The new pair whose decks lie furthest from what their cards explain: above it for a `sign` of 1, and below for -1.
    fn most_telling_pair(&self, sign: f64) -> Option<[Card; 2]> {
        let mut pairs: FxHashMap<[Card; 2], (f64, f64)> = FxHashMap::default();
        for Point { deck, precision, residual, .. } in self.points() {
            for (place, (one, _)) in deck.counts().enumerate() {
                for (other, _) in deck.counts().skip(place + 1) {
                    let sums = pairs.entry([one, other]).or_default();
                    *sums = (sums.0 + precision * residual, sums.1 + precision);
                }
            }
        }
        let errors = pairs.into_iter().map(|(pair, (sum, mass))| (sign * sum / mass.sqrt(), pair));
        let new = errors.filter(|(errors, pair)| *errors > TELLING && !self.pairs.contains(pair));
        let best = new.max_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        best.map(|(_, pair)| pair)
    }

    /// Adds packages and then substitutes, and fits each before the next is sought.
    fn find_pairs(&mut self) {
        let known = [self.packages.len(), self.pairs.len() - self.packages.len()];
        for (kind, sign) in [1.0, -1.0].into_iter().enumerate() {
            for _ in 0..NEW_PAIRS[kind].min(MOST_PAIRS[kind] - known[kind]) {
                let Some(pair) = self.most_telling_pair(sign) else { break };
                self.pairs.push(pair);
                self.packages.extend((sign > 0.0).then_some(pair));
                self.fit();
            }
        }
    }

    /// The games from now on are against another pool.
    pub fn change_rivals(&mut self) {
        self.find_pairs();
        self.eras.push((self.eras[self.eras.len() - 1].0, BTreeMap::new()));
        if self.eras.len() > MEMORY.1 + 1 {
            self.eras.remove(1);
        }
    }

    /// What a playset of the card adds to this deck, with its part in any pair.
    pub fn value_in(&self, card: Card, deck: &Deck) -> f64 {
        let is_whole = |pair: &[Card; 2]| {
            pair.contains(&card) && pair.iter().all(|&one| one == card || deck.has(one))
        };
        let pairs = self.pairs.iter().zip(&self.weights[self.first_pair..]);
        self.weights[usize::from(card)]
            + pairs.filter(|(pair, _)| is_whole(pair)).map(|(_, weight)| weight).sum::<f64>()
    }

    /// All cards by what they add to this deck, the best first. With `rng`, close ones may change places.
    pub fn cards_for(&self, deck: &Deck, mut rng: Option<&mut Sampler>) -> Vec<Card> {
        let mut noise = || rng.as_mut().map_or(0.0, |rng| SPREAD_OF_A_CARD * rng.uniform());
        let mut cards = Vec::from_iter(
            (0..self.cards as Card).map(|card| (self.value_in(card, deck) + noise(), card)),
        );
        cards.sort_by(|one, other| other.0.total_cmp(&one.0));
        cards.into_iter().map(|(_, card)| card).collect()
    }

    /// The deck with a playset of each of these cards, in the place of those that add least beside them.
    pub fn with(&self, lab: &DeckLab, deck: &Deck, cards: &[Card]) -> Option<Deck> {
        let both = Deck::new([deck.cards(), cards].concat(), deck.faction);
        lab.space.with(deck, cards, &Vec::from_iter(self.cards_for(&both, None).into_iter().rev()))
    }

    /// These decks, the best first and each once.
    pub fn ranked<'a>(&self, decks: impl IntoIterator<Item = &'a Deck>) -> Vec<&'a Deck> {
        let mut decks = Vec::from_iter(decks.into_iter().map(|deck| (self.share(deck), deck)));
        decks.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(other.1)));
        decks.dedup_by_key(|one| one.1);
        decks.into_iter().map(|(_, deck)| deck).collect()
    }

    /// Those that have been played against the latest rivals.
    pub fn tried(&self) -> impl Iterator<Item = &Deck> {
        self.eras[self.eras.len() - 1].1.keys()
    }

    /// Those that it has not forgotten.
    pub fn known(&self) -> impl Iterator<Item = &Deck> {
        self.eras.iter().flat_map(|era| era.1.keys())
    }
}
