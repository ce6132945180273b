//! Games between pools of decks. One table tries many decks, as each of its games deals one from each side's pool.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::catalogue::{Player, Variant};
use crate::engine::Measure;
use crate::engine::inspection::{DeckGames, Lens};
use crate::error::Result;
use crate::executor::Batch;
use crate::game::Sampler;
use crate::game::decks::{Deck, DeckSpace};
use crate::lab::objective::Scale;
use crate::lab::{Lab, Panel, Sampling, Stream};
use crate::stats::{Confidence, Estimate, Signed};

pub const SCALE: Scale = Scale::Share { sides: 2 };
pub const EVEN: f64 = 0.5;

/// One table tries at most so many decks.
const AT_ONE_TABLE: usize = 1000;

pub struct DeckLab<'a> {
    pub lab: Lab<'a>,
    pub space: DeckSpace<'a>,
    pub panel: &'a Panel,
    /// It plays every deck.
    pub pilot: Player,
    budget: u64,
    /// For the choices of the search itself.
    pub rng: Sampler,
    /// Whether the games only steer the search. If not, two trainings share them.
    pub steers: bool,
    /// The numbers of the next games, so that no two tables have the same dice.
    next_game: u64,
    pub played: u64,
    pub unfinished: u64,
}

/// The results of each training.
#[derive(Debug, Clone, Default)]
pub struct Results(Vec<Signed>);

/// Those of some decks against one pool.
#[derive(Default)]
pub struct Shares(pub BTreeMap<Deck, Results>);

impl Results {
    pub fn add(&mut self, trainings: impl Iterator<Item = Signed>) {
        for (training, more) in trainings.enumerate() {
            self.0.resize(self.0.len().max(training + 1), Signed::default());
            self.0[training].merge(more);
        }
    }

    pub fn all(&self) -> Signed {
        let mut all = Signed::default();
        self.0.iter().for_each(|&more| all.merge(more));
        all
    }

    /// With no games, it could be anything.
    pub fn share(&self, confidence: Confidence) -> Estimate {
        let mean = self.all().mean(EVEN, confidence);
        mean.map_or(Estimate { value: EVEN, low: 0.0, high: 1.0 }, |mean| {
            mean.widened_by(self.0.iter().filter_map(Signed::value)).clamped(0.0, 1.0)
        })
    }
}

impl Shares {
    pub fn of(&self, deck: &Deck, confidence: Confidence) -> Estimate {
        self.0.get(deck).cloned().unwrap_or_default().share(confidence)
    }

    /// About so many more `games` in all. A deck that is listed twice has twice as many.
    pub fn play(
        &mut self,
        lab: &mut DeckLab,
        decks: &[Deck],
        rivals: &[Deck],
        games: u64,
    ) -> Result<()> {
        for some in decks.chunks(AT_ONE_TABLE) {
            let trainings =
                lab.play([some, rivals], games * some.len() as u64 / decks.len() as u64, false)?;
            for (place, deck) in some.iter().enumerate() {
                self.0
                    .entry(deck.clone())
                    .or_default()
                    .add(trainings.iter().map(|games| games.of(place, 0)));
            }
        }
        Ok(())
    }
}

impl<'a> DeckLab<'a> {
    pub fn new(lab: Lab<'a>, space: DeckSpace<'a>, panel: &'a Panel, budget: u64) -> Self {
        let (pilot, rng) =
            (panel.player.clone(), Sampler::new(Stream::DECKS.nth(1).of(lab.sampling.seed).0));
        Self {
            lab,
            space,
            panel,
            pilot,
            budget,
            rng,
            steers: true,
            next_game: 0,
            played: 0,
            unfinished: 0,
        }
    }

    pub fn games(&self, part: f64) -> u64 {
        (part * self.budget as f64) as u64
    }

    pub fn confidence(&self) -> Confidence {
        self.lab.sampling.confidence
    }

    pub fn doing(&self, what: &str) {
        self.lab.executor.progress.doing(what);
    }

    /// A learned pilot trains on with these decks.
    pub fn practise(&mut self, decks: &[Deck]) -> Result<()> {
        self.pilot = self.lab.entry.practising(&self.pilot, decks)?;
        Ok(())
    }

    /// Runs a part of the study whose games only steer.
    pub fn steering<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let steers = std::mem::replace(&mut self.steers, true);
        let done = work(self);
        self.steers = steers;
        done
    }

    fn take_games(&mut self, games: u64) -> Range<u64> {
        let first = self.next_game;
        self.next_game += games.max(1).next_multiple_of(2);
        first..self.next_game
    }

    /// The first pool's results in each training. It has each seat for half of the games.
    pub fn play(
        &mut self,
        [decks, rivals]: [&[Deck]; 2],
        games: u64,
        by_rival: bool,
    ) -> Result<Vec<DeckGames>> {
        let Lab { entry, executor, rules, sampling, .. } = self.lab;
        let mut players =
            vec![entry.bringing(&self.pilot, decks)?, entry.bringing(&self.pilot, rivals)?];
        let seed = if self.steers { Stream::DECKS.of(sampling.seed) } else { sampling.seed };
        let sampling = Sampling { steers: self.steers, ..sampling };
        let mut trainings: Vec<DeckGames> = Vec::new();
        for seat in 0..2 {
            let (game, rules) = (entry.spec.name.clone(), rules.clone());
            let table =
                Variant { game, rules, players: players.clone(), rotate: false, watch: None };
            let batch = Batch::new(vec![table], seed, self.take_games(games / 2));
            let batch =
                Batch { lens: Some(Lens::Decks { seat, by_rival }), steers: self.steers, ..batch };
            let played = sampling.play(executor, batch)?.0;
            executor.go_on()?;
            trainings.resize_with(played.len(), DeckGames::default);
            for (known, joint) in trainings.iter_mut().zip(played) {
                let tally = &joint.tallies[0];
                known.merge(&joint.inspection.decks);
                self.played += tally.games();
                self.unfinished += tally.games() - tally.sums(Measure::Finished).sum as u64;
            }
            players.reverse();
        }
        Ok(trainings)
    }
}
