//! The odds that a trained network has given its moves, kept for when the same choice comes again.
//!
//! A small game has few choices, and a ranking plays each game again up to the point of a ban.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::network::{Encoder, Network, Pass};
use crate::game::{Features, Key};

/// A move with less than this part of the best one's probability is only left over from exploring.
const LEAST_PROBABILITY: f64 = 0.02;

/// The odds of so many moves are kept for a network, and each thread keeps those of so many networks.
const MOST_MOVES: usize = 1 << 18;
const MOST_NETWORKS: usize = 4;

#[derive(Default)]
pub struct Answers {
    /// It keeps the address from being used again.
    network: Weak<Network>,
    encoder: Encoder,
    pass: Pass,
    /// By [`Features::digest`], places in `odds`.
    places: FxHashMap<Key, Range<u32>>,
    odds: Vec<f64>,
}

thread_local! {
    static KEPT: RefCell<Vec<Answers>> = const { RefCell::new(Vec::new()) };
}

impl Answers {
    /// Gives `work` this thread's answers for the network.
    pub fn with<T>(network: &Arc<Network>, work: impl FnOnce(&mut Self) -> T) -> T {
        KEPT.with_borrow_mut(|kept| {
            let place = kept.iter().position(|kept| kept.network.as_ptr() == Arc::as_ptr(network));
            let place = place.unwrap_or_else(|| {
                kept.retain(|kept| kept.network.strong_count() > 0);
                kept.truncate(MOST_NETWORKS - 1);
                kept.insert(0, Self { network: Arc::downgrade(network), ..Self::default() });
                0
            });
            work(&mut kept[place])
        })
    }

    pub fn run(
        &mut self,
        network: &Network,
        features: &Features,
        inverse_temperature: f32,
    ) -> &Pass {
        self.encoder.make_room();
        network.run(features, inverse_temperature, &mut self.encoder, &mut self.pass);
        self.encoder.unknown().into_iter().for_each(Vec::clear);
        &self.pass
    }

    /// The odds with which it makes each of the moves in play.
    pub fn odds(&mut self, network: &Network, features: &Features) -> &[f64] {
        let digest = features.digest();
        if let Some(places) = self.places.get(&digest) {
            return &self.odds[places.start as usize..places.end as usize];
        } else if self.odds.len() > MOST_MOVES {
            self.places.clear();
            self.odds.clear();
        }
        self.run(network, features, network.inverse_temperature);
        let (first, probabilities) = (self.odds.len(), &self.pass.probabilities);
        let least = LEAST_PROBABILITY * probabilities.iter().copied().fold(0.0, f64::max);
        self.odds.extend(probabilities.iter().map(|&each| if each < least { 0.0 } else { each }));
        self.places.insert(digest, first as u32..self.odds.len() as u32);
        let odds = &mut self.odds[first..];
        let part = 1.0 / odds.iter().sum::<f64>();
        odds.iter_mut().for_each(|each| *each *= part);
        odds
    }
}
