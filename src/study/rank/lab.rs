//! What a ranking measures with: a game, its players, and a budget.

use std::cell::Cell;
use std::time::Instant;

use super::{best, learned};
use crate::catalogue::{Bounds, Entry, Player, Variant};
use crate::engine::inspection::{CardGames, Intervention, InterventionKind, Lens, Trials, Uptake};
use crate::error::{Kind, Result};
use crate::executor::{Batch, Executor};
use crate::failure::caught;
use crate::game::{Settings, Subject};
use crate::lab::Thresholds;
use crate::lab::objective::{Gain, Objective, Scale};
use crate::lab::{Effort, Sampling};
use crate::learn::teaching;
use crate::players::filter::Takes;
use crate::stats::Estimate;
use crate::study::worth::Band;

/// The usual budget, in the games that take a second or two between a game's own strategies.
const USUAL_GAMES: u64 = 60;
const MOST_USUAL_GAMES: u64 = 1_000_000;
/// The budget grows with the cards beyond this many, to at most three times.
const USUAL_CARDS: u64 = 30;
/// The stage of a search whose seed the first trials take. No search has so many.
const FIRST_STAGE: u64 = 1 << 23;

#[derive(Debug, Clone)]
pub enum Play {
    /// With the outcomes that the solver may weigh for one table.
    Best(Player, u64),
    /// With the games of its training.
    Learned(Player, u64),
}

/// Of one measurement.
#[derive(Debug, Clone)]
pub struct Conditions {
    pub rules: Settings,
    /// Learned players train on briefly for these rules, and only know the rest from their teaching.
    pub trained_for: Settings,
    /// Nobody may take these cards.
    pub removed: Vec<usize>,
}

impl Conditions {
    /// Players are trained for these rules.
    pub fn of(rules: &Settings) -> Self {
        Self { rules: rules.clone(), trained_for: rules.clone(), removed: Vec::new() }
    }

    pub fn trained(self) -> Self {
        Self { trained_for: self.rules.clone(), ..self }
    }
}

/// What one trial shows.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// The free side's share or gain, in the games that have the cards.
    pub size: Option<Estimate>,
    /// The part of their usual copies that banned seats were left with all the same.
    pub leak: f64,
    /// The card that banned seats mostly took in their place.
    pub instead: Option<usize>,
    /// Of a removal: whether games then drag on, or have no winner.
    pub breaks_the_game: bool,
    /// These three are of best play, over all games. It has no bounds where they do not matter.
    pub bounds: Bounds,
    pub buy_rate: Option<Estimate>,
    pub gain: Option<Gain>,
}

pub struct Lab<'a> {
    pub executor: &'a Executor<'a>,
    pub entry: &'a Entry,
    pub rules: &'a Settings,
    pub cards: Vec<Subject>,
    pub objective: Objective,
    pub scale: Scale,
    pub thresholds: Thresholds,
    pub sampling: Sampling,
    /// About how many games all the trials may take.
    pub budget: u64,
    pub play: Play,
    pub takes: Takes,
    /// By card: the games that offer it to anybody where all is free, and all such games.
    pub stocked: (Vec<u64>, u64),
    /// In those. It tells whoever waits, and no finding depends on it.
    pub seconds_a_game: f64,
    pub played: Cell<u64>,
    stage: Cell<u64>,
}

pub fn ban(cards: &[usize]) -> Intervention {
    Intervention { kind: InterventionKind::Ban, cards: cards.into() }
}

impl<'a> Lab<'a> {
    /// For best play, which may weigh so many outcomes for a table. Another `play` can take its place.
    pub fn new(
        executor: &'a Executor<'a>,
        (entry, rules): (&'a Entry, &'a Settings),
        (thresholds, sampling): (Thresholds, Sampling),
        outcomes: u64,
    ) -> Result<Self> {
        let (cards, objective) = (
            entry.spec.cards(),
            Objective::of(&entry.spec, entry.seats(rules)).with_no_lone_share(),
        );
        let budget = match sampling.effort {
            Effort::Games(games) => games,
            _ => {
                let usual = (USUAL_GAMES * entry.spec.default_games).min(MOST_USUAL_GAMES);
                usual * (cards.len() as u64).clamp(USUAL_CARDS, 3 * USUAL_CARDS) / USUAL_CARDS
            }
        };
        let scale = objective.scale(|| {
            let table = entry.variant(rules.clone(), &[""; 0], entry.default_player())?;
            sampling.for_search(0, budget.clamp(100, 10_000)).sample(executor, &table, &[])
        })?;
        let mut lab = Self {
            executor,
            entry,
            rules,
            cards,
            objective,
            scale,
            thresholds,
            sampling,
            budget,
            play: Play::Best(entry.player("optimal")?, outcomes),
            takes: Takes::default(),
            stocked: (Vec::new(), 0),
            seconds_a_game: 0.0,
            played: Cell::new(0),
            stage: Cell::new(0),
        };
        lab.take_stock().map(|()| lab)
    }

    /// Finds out which moves take the cards, and which cards are only in some games. It needs no training.
    fn take_stock(&mut self) -> Result<()> {
        /// Enough to find a card that is in one game of a hundred.
        const MOST_GAMES: u64 = 4000;
        let random = self.table(&self.entry.learned_player(Some(0))?, self.rules);
        let table = self.executor.seat(&random)?;
        self.takes = caught(|| table.takes(&self.cards))?;
        let free = |rules: Settings, card: &Subject| match card.price(&rules) {
            Some(_) => card.priced_at(card.price_limits.0, &rules),
            None => rules,
        };
        let free =
            Conditions { rules: self.cards.iter().fold(self.rules.clone(), free), ..self.today() };
        let games = (self.budget / 200).clamp(20, MOST_GAMES);
        let began = Instant::now();
        // A script need not allow for such prices.
        let seen = match self.look(&random, &free, (Vec::new(), games)) {
            Err(error) if error.kind == Kind::Failure => CardGames::default(),
            seen => seen?,
        };
        self.seconds_a_game = began.elapsed().as_secs_f64() / games as f64;
        let offers = |card| seen.cards.get(card).map_or(0, |uptake: &Uptake| uptake.games);
        self.stocked = ((0..self.cards.len()).map(offers).collect(), seen.games);
        Ok(())
    }

    pub fn today(&self) -> Conditions {
        Conditions::of(self.rules)
    }

    pub fn table(&self, player: &Player, rules: &Settings) -> Variant {
        self.objective.variant(&self.entry.spec.name, rules, [player; 2])
    }

    /// With a seed that no earlier measurement has had.
    pub fn fresh_sampling(&self) -> Sampling {
        let stage = self.stage.replace(self.stage.get() + 1);
        Sampling { seed: self.sampling.seed.for_search(FIRST_STAGE + stage), ..self.sampling }
    }

    pub(super) fn lens(&self, conditions: &Conditions, trials: Vec<Intervention>) -> Option<Lens> {
        let Conditions { rules, trained_for: home, removed } = conditions;
        Some(Lens::Cards(Box::new(Trials {
            takes: self.takes.clone(),
            changes: rules.changes_from(home).assignments(),
            prices: self.cards.iter().map(|card| card.price(rules)).collect(),
            dearer: teaching::dearer(&self.cards, home, rules),
            removed: removed.clone(),
            sides: self.objective.sides,
            has_shares: self.objective.has_shares(),
            trials,
        })))
    }

    /// So many games at one table, with one training.
    pub(super) fn look(
        &self,
        table: &Variant,
        conditions: &Conditions,
        (trials, games): (Vec<Intervention>, u64),
    ) -> Result<CardGames> {
        let batch = Batch::new(vec![table.clone()], self.fresh_sampling().seed, 0..games);
        let lens = self.lens(conditions, trials);
        let seen = self.executor.play(&Batch { lens, ..batch })?.inspection.cards;
        self.executor.go_on().map(|()| seen)
    }

    /// Sampled trials go on while they are open, for at most about this part of the budget.
    pub fn measure(
        &self,
        conditions: &Conditions,
        trials: &[Intervention],
        part: f64,
        is_open: &dyn Fn(usize, &Measured) -> bool,
    ) -> Result<Survey> {
        match &self.play {
            Play::Best(optimal, outcomes) => {
                best::measure(self, (optimal, *outcomes), conditions, trials)
            }
            Play::Learned(learner, _) => learned::measure(
                self,
                learner,
                conditions,
                (trials, (part * self.budget as f64) as u64),
                is_open,
            ),
        }
    }

    pub fn is_learned(&self) -> bool {
        matches!(self.play, Play::Learned(..))
    }

    pub fn band(&self, size: Option<Estimate>) -> Band {
        self.thresholds.band(size, self.scale)
    }

    pub fn must_buy(&self) -> f64 {
        self.scale.at(self.thresholds.must_buy)
    }

    pub fn real_choice(&self) -> f64 {
        self.scale.at(self.thresholds.real_choice)
    }

    /// A card with no price is weak only if a side that is made to take it falls below this.
    pub fn harmless(&self) -> f64 {
        self.scale.even() - (self.must_buy() - self.scale.even()) / 4.0
    }

    /// A card that must be played by whoever is dealt it is weak if they fall below this.
    pub fn fairly_dealt(&self) -> f64 {
        2.0 * self.scale.even() - self.must_buy()
    }

    /// The part of the games that have this card, whatever its price, if any was seen to.
    pub fn stock(&self, card: usize) -> Option<f64> {
        let (offers, games) = (self.stocked.0[card], self.stocked.1);
        (offers > 0).then(|| offers as f64 / games as f64)
    }
}

/// What some trials show, and the usual games beside them.
pub struct Survey {
    pub trials: Vec<Measured>,
    /// It has no cards under best play, whose trials play no games.
    pub usual: CardGames,
    pub unfinished: Option<Estimate>,
}
