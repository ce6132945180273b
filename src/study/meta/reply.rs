//! The best reply to a mix of decks: an evolutionary search that the model steers, and then a race by halving.

use super::model::Model;
use super::tables::DeckLab;
use crate::error::Result;
use crate::game::Chance;
use crate::game::decks::{Deck, DeckSpec};

const GENERATIONS: u64 = 4;
/// The part of the games for the generations. The race has the rest.
const BREEDING: f64 = 0.6;
/// A new deck has so many games, unless that would make a generation smaller or larger than these.
const FIRST_GAMES: u64 = 16;
const GENERATION: (u64, u64) = (12, 600);
/// So many decks are proposed for each that is played.
const PROPOSALS: usize = 3;
const PARENTS: usize = 16;
/// The decks in each round of the race.
const RACE: [usize; 3] = [16, 8, 4];
/// One archetype has at most one part in this many of the parents, or of the race.
const CROWDING: usize = 3;

pub struct Reply<'a> {
    pub mix: &'a [Deck],
    /// These are parents, and are not found again.
    pub known: &'a [Deck],
    /// No reply is of the archetype of any of these.
    pub unlike: &'a [Deck],
    pub games: u64,
}

/// The first `count` of the `ranked` decks, passing over those whose archetype is crowded while there are others.
pub fn varied(spec: &DeckSpec, ranked: Vec<&Deck>, count: usize) -> Vec<Deck> {
    let mut kept: Vec<Deck> = Vec::new();
    for most_alike in [count.div_ceil(CROWDING), count] {
        for &deck in &ranked {
            let has_room =
                || kept.iter().filter(|other| spec.are_alike(other, deck)).count() < most_alike;
            if kept.len() < count && has_room() && !kept.contains(deck) {
                kept.push(deck.clone());
            }
        }
    }
    kept
}

/// A deck that differs from a parent by a swap or a few, by a good card, by a package, or by what another parent has.
/// Some are new altogether.
fn child(lab: &mut DeckLab, model: &Model, parents: &[Deck]) -> Option<Deck> {
    let DeckLab { space, rng, .. } = lab;
    let mut parent = || parents.get(rng.below(parents.len().max(1) as u32) as usize);
    let Some((one, other)) = parent().zip(parent()) else { return space.random(&[], rng) };
    let mut cards = model.cards_for(one, Some(rng));
    let mut new = cards.iter().copied().filter(|&card| one.copies_of(card) < space.spec.playset());
    let (place, kind) = (rng.uniform() * rng.uniform(), rng.below(10));
    let good = new.nth((place * place * cards.len() as f64) as usize);
    cards.reverse();
    match kind {
        0..3 => (0..=rng.below(3)).try_fold(one.clone(), |deck, _| space.neighbour(&deck, rng)),
        3 | 4 if !model.packages.is_empty() => {
            let package = rng.pick(&model.packages);
            space.with(one, &package, &cards).or_else(|| space.random(&package, rng))
        }
        3..8 => space.with(one, &[good?], &cards),
        8 => space.crossed([one, other], rng),
        _ => space.random(&[good?], rng),
    }
}

impl Reply<'_> {
    /// The parents, the children that the model likes best, and a third as many others for it to learn from.
    fn generation(&self, lab: &mut DeckLab, model: &Model, count: usize) -> Vec<Deck> {
        let spec = lab.space.spec;
        let is_allowed = |deck: &Deck| !self.unlike.iter().any(|other| spec.are_alike(deck, other));
        let all = model.known().chain(self.known).filter(|deck| is_allowed(deck));
        let parents = varied(spec, model.ranked(all), PARENTS);
        let children = (0..PROPOSALS * count).filter_map(|_| child(lab, model, &parents));
        let children = Vec::from_iter(children.filter(is_allowed));
        let (any, rest) = children.split_at(children.len().min(count / 4));
        let best = model.ranked(rest).into_iter().take(count - any.len());
        parents.iter().chain(any).chain(best).cloned().collect()
    }

    /// The two best that it finds, and the best of another archetype. There may be fewer.
    pub fn find(&self, lab: &mut DeckLab, model: &mut Model) -> Result<Vec<Deck>> {
        model.change_rivals();
        let breeding = (BREEDING * self.games as f64) as u64 / GENERATIONS;
        for _ in 0..GENERATIONS {
            let count = (breeding / FIRST_GAMES).clamp(GENERATION.0, GENERATION.1);
            let decks = self.generation(lab, model, count as usize);
            model.try_out(lab, &decks, self.mix, breeding)?;
        }
        let new = model.tried().filter(|deck| !self.known.contains(deck));
        let field = varied(lab.space.spec, model.ranked(new), RACE[0]);
        for count in RACE {
            let racing = Vec::from_iter(model.ranked(&field).into_iter().take(count).cloned());
            model.try_out(
                lab,
                &racing,
                self.mix,
                (self.games - breeding * GENERATIONS) / RACE.len() as u64,
            )?;
        }
        let ranked = model.ranked(&field);
        let other = ranked.iter().skip(2).find(|deck| !lab.space.spec.are_alike(deck, ranked[0]));
        Ok(ranked.iter().take(2).chain(other).map(|&deck| deck.clone()).collect())
    }
}
