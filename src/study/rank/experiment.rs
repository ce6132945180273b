//! What a ranking measures with: a lab, its cards, a panel and a budget.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Deref;

use super::deals::{self, RankedDeal};
use super::trial::{Conditions, EVERY_GAME};
use crate::catalogue::Variant;
use crate::engine::inspection::{CardGames, Intervention, Lens, Trials, Uptake};
use crate::error::{Error, Kind, Result};
use crate::executor::{Batch, Cost};
use crate::failure::caught;
use crate::game::{Settings, Subject};
use crate::input::names::{listed, quote};
use crate::lab::objective::Scale;
use crate::lab::panel::ADAPTING_BRIEFLY;
use crate::lab::sampling::TRAININGS;
use crate::lab::verdict::{Band, Reason};
use crate::lab::{Effort, Lab, Level, Panel, Sampling, Stream, Thresholds};
use crate::learn::teaching;
use crate::players::filter::Takes;
use crate::script::is_script;
use crate::stats::Estimate;
use crate::study::plans::Paths;

/// The usual budget, in the games that take a second or two between a game's own strategies.
const USUAL_GAMES: u64 = 60;
const MOST_USUAL_GAMES: u64 = 1_000_000;
/// With a learner it has at least so many games for each of one training, so that the trials take about as long as the trainings.
const FOR_A_TRAINING_GAME: u64 = 4;
/// The budget grows with the cards beyond this many, to at most three times.
const USUAL_CARDS: u64 = 30;
/// A trial starts with at least this many games.
pub const LEAST_GAMES: u64 = 40;
/// About how many trials a card has over a whole ranking.
const TRIALS_OF_A_CARD: u64 = 10;
/// Learners train on briefly for at most this many changed rules in a whole ranking.
const ADAPTATIONS: f64 = 20.0;

/// Best play's sampled trials have this part of the games that another player's do, as it is asked a step at a time.
const OF_BEST_PLAY: f64 = 0.2;

#[derive(Clone)]
pub struct Experiment<'a> {
    lab: Lab<'a>,
    pub cards: Vec<Subject>,
    pub scale: Scale,
    pub thresholds: Thresholds,
    /// About how many games all the trials may take.
    pub budget: u64,
    pub panel: Panel,
    /// The outcomes that the solver may weigh for one table.
    pub outcomes: u64,
    pub takes: Takes,
    /// What a few random games show to be dealt to the seats.
    pub deals: Vec<RankedDeal>,
    /// By card, the games of `surveyed` that offer it to anybody where all is free.
    offers: Vec<u64>,
    surveyed: u64,
    /// The paths to victory, if they have been sought and there are any.
    pub paths: Option<Paths>,
    /// See [`super::Rank::staples`].
    pub staples: BTreeMap<usize, Reason>,
    /// The part of a whole ranking's games that it has.
    part: f64,
    pub played: Cell<u64>,
    measurements: Cell<usize>,
}

impl<'a> Deref for Experiment<'a> {
    type Target = Lab<'a>;

    fn deref(&self) -> &Lab<'a> {
        &self.lab
    }
}

impl<'a> Experiment<'a> {
    /// For best play, which may weigh so many `outcomes` for a table. Another panel can take its place.
    /// It has this `part` of the games.
    pub fn new(lab: Lab<'a>, thresholds: Thresholds, outcomes: u64, part: f64) -> Result<Self> {
        let (entry, cards) = (lab.entry, lab.entry.spec.cards());
        let budget = match lab.sampling.effort {
            Effort::Games(games) => games,
            _ => {
                let usual = (USUAL_GAMES * entry.spec.default_games).min(MOST_USUAL_GAMES);
                usual * (cards.len() as u64).clamp(USUAL_CARDS, 3 * USUAL_CARDS) / USUAL_CARDS
            }
        };
        let budget = (part * budget as f64) as u64;
        let usual_table = entry.variant(lab.rules.clone(), &[""; 0], entry.default_player())?;
        let mut experiment = Self {
            lab,
            cards,
            scale: lab.scale(&usual_table, budget.max(100))?,
            thresholds,
            budget,
            panel: Panel::of(Level::Best, entry.player("optimal")?),
            outcomes,
            takes: Takes::default(),
            deals: Vec::new(),
            offers: Vec::new(),
            surveyed: 0,
            paths: None,
            staples: BTreeMap::new(),
            part,
            played: Cell::new(0),
            measurements: Cell::new(0),
        };
        experiment.take_stock().map(|()| experiment)
    }

    pub fn seat(&mut self, panel: Panel) {
        let trained_on = panel
            .learner()
            .filter(|_| self.sampling.effort == Effort::Usual)
            .map_or(0, |strength| strength.trained_on);
        let least = self.part * (FOR_A_TRAINING_GAME * trained_on).min(MOST_USUAL_GAMES) as f64;
        self.budget = self.budget.max(least as u64).min(panel.most_games);
        self.panel = panel;
    }

    /// The same players, who train on briefly for other `rules`, with this `part` of a whole ranking's games.
    pub fn under_other_rules<'b>(
        &self,
        rules: &'b Settings,
        sampling: Sampling,
        part: f64,
    ) -> Result<Experiment<'b>>
    where
        'a: 'b,
    {
        let player = self.entry.adapting(&self.panel.player, "briefly", self.rules)?;
        Ok(Experiment {
            lab: self.lab.under(rules).with(sampling),
            panel: Panel { player, ..self.panel.clone() },
            budget: (part / self.part * self.budget as f64) as u64,
            part,
            played: Cell::new(0),
            ..self.clone()
        })
    }

    /// The fewest games in which every card can have its trials.
    pub fn least_games(&self) -> u64 {
        LEAST_GAMES * TRIALS_OF_A_CARD * (1 + self.cards.len() as u64)
            + 2 * LEAST_GAMES * self.takes.answers.len() as u64
    }

    /// What this `part` of a ranking at this `level` costs.
    pub fn cost_at(&self, level: Level, part: f64) -> Cost {
        let games = self.budget.max(self.least_games()) as f64;
        let whole = match level {
            Level::Best => Cost::solves(1 + TRIALS_OF_A_CARD as usize * self.cards.len()),
            Level::Learned => Cost {
                learned_games: games,
                ..Cost::trainings(ADAPTATIONS * ADAPTING_BRIEFLY * TRAININGS as f64)
            },
            _ => Cost::of_a_game(&self.table(&self.panel.player, &self.panel.player)) * games,
        };
        whole * part
    }

    /// Begins a stage with this part of the budget, and all that earlier stages have left.
    pub fn stage(&self, doing: &str, part: f64) {
        self.executor.budget.stage_with_the_rest(doing, self.cost_at(self.panel.level, part));
    }

    /// The part of the budget that the present stage has left.
    pub fn part_left(&self) -> f64 {
        self.executor.budget.left().any_games()
            / self.cost_at(self.panel.level, 1.0).any_games().max(1.0)
    }

    /// The games for this part of the budget, as far as the present stage has them left.
    pub fn games_for(&self, part: f64) -> u64 {
        let part = if self.is_sampled() { part.min(self.part_left()) } else { OF_BEST_PLAY * part };
        (part * self.budget as f64) as u64
    }

    /// The places of the cards that can be had under today's rules.
    pub fn for_sale(&self) -> Vec<usize> {
        (0..self.cards.len())
            .filter(|&card| self.cards[card].is_for_sale(&self.entry.spec, self.rules))
            .collect()
    }

    /// Whether the panel has a next best move where an answer is denied. Best play that mixes its moves has none.
    pub fn can_judge_answers(&self) -> Result<bool> {
        let table = self.entry.playable(&self.table(&self.panel.player, &self.panel.player)).0;
        Ok(self.is_sampled() || !self.executor.seat(&table)?.mixes())
    }

    /// Whether the learners may still train on for other rules. If so, that is charged.
    pub fn may_adapt(&self) -> bool {
        let may_adapt =
            self.panel.level == Level::Learned && self.executor.budget.left().trainings > 0.0;
        self.executor.budget.spend(Cost::trainings(ADAPTING_BRIEFLY * TRAININGS as f64));
        may_adapt
    }

    /// Finds out which moves take the cards, which cards are only in some games, and what is dealt. It needs no training.
    fn take_stock(&mut self) -> Result<()> {
        /// Enough to find a card that is in one game of a hundred.
        const MOST_GAMES: u64 = 4000;
        let untrained = self.entry.learned_player(Some(0))?;
        let random = self.table(&untrained, &untrained);
        let table = self.executor.seat(&random)?;
        self.takes = caught(|| table.takes(&self.entry.spec))?;
        if let ([named, ..], []) = (&self.entry.spec.taken_by[..], &self.takes.questions[..]) {
            let others =
                Vec::from_iter(self.takes.other_questions.iter().map(|question| quote(question)));
            let fix = if others.is_empty() {
                "leave it out.".into()
            } else {
                format!("those that do are {}.", listed(&others))
            };
            return Err(Error::input(format!(
                "`taken_by` names {}, and no such question offers a card",
                quote(named)
            ))
            .fix(fix));
        }
        let free = |rules, card: &Subject| match card.price(&rules) {
            Some(_) => card.priced_at(card.price_limits.0, &rules),
            None => rules,
        };
        let free =
            Conditions { rules: self.cards.iter().fold(self.rules.clone(), free), ..self.today() };
        // A script need not allow for such prices.
        let seen = match self.watch(
            &random,
            &free,
            ((self.budget as f64 / self.part) as u64 / 200).clamp(20, MOST_GAMES),
        ) {
            Err(error) if error.kind == Kind::Failure => CardGames::default(),
            seen => seen?,
        };
        let offers = |card| seen.cards.get(card).map_or(0, |uptake: &Uptake| uptake.games);
        (self.offers, self.surveyed) = ((0..self.cards.len()).map(offers).collect(), seen.games);
        if is_script(&self.entry.spec.name) {
            self.deals = deals::watch(
                self,
                &random,
                self.fresh_sampling(),
                (self.budget / 200).clamp(20, 500),
            )?
            .deals;
        }
        Ok(())
    }

    pub fn today(&self) -> Conditions {
        Conditions::of(self.rules)
    }

    /// With a seed that no earlier measurement has had.
    pub fn fresh_sampling(&self) -> Sampling {
        let earlier = self.measurements.replace(self.measurements.get() + 1);
        Sampling { seed: Stream::TRIALS.nth(earlier).of(self.sampling.seed), ..self.sampling }
    }

    pub(super) fn lens(&self, conditions: &Conditions, trials: Vec<Intervention>) -> Option<Lens> {
        let Conditions { rules, trained_for: home, removed } = conditions;
        Some(Lens::Cards(Box::new(Trials {
            engine: Trials::ENGINE,
            takes: self.takes.clone(),
            changes: rules.changes_from(home).assignments(),
            prices: (0..self.takes.keys.len())
                .map(|subject| self.cards.get(subject)?.price(rules))
                .collect(),
            occasional: (0..self.offers.len())
                .filter(|&card| self.stock(card).is_some_and(|stock| stock < EVERY_GAME))
                .collect(),
            dearer: teaching::dearer(&self.cards, home, rules),
            removed: removed.clone(),
            sides: self.objective.sides,
            has_shares: self.objective.has_shares(),
            trials,
            watched: None,
        })))
    }

    /// How the cards are taken in so many games at one table, with one training.
    fn watch(&self, table: &Variant, conditions: &Conditions, games: u64) -> Result<CardGames> {
        let batch = Batch::new(vec![table.clone()], self.fresh_sampling().seed, 0..games);
        let seen =
            self.executor.play(&Batch { lens: self.lens(conditions, Vec::new()), ..batch })?;
        self.executor.go_on().map(|()| seen.inspection.cards)
    }

    /// The margin that is this part of the largest share in a whole ranking. With fewer games it is as much wider as they make it.
    pub fn within(&self, part: f64) -> f64 {
        part * self.scale.top() / self.part.sqrt()
    }

    pub fn is_sampled(&self) -> bool {
        self.panel.level != Level::Best
    }

    pub fn band(&self, size: Option<Estimate>) -> Band {
        self.thresholds.band(size, self.scale)
    }

    pub fn must_buy(&self) -> f64 {
        self.thresholds.must_buy(self.scale)
    }

    pub fn real_choice(&self) -> f64 {
        self.thresholds.real_choice(self.scale)
    }

    /// The games that offer all of these cards at least, whatever their prices, and all the games surveyed.
    pub fn offers(&self, cards: &[usize]) -> (u64, u64) {
        (cards.iter().map(|&card| self.offers[card]).min().unwrap_or(0), self.surveyed)
    }

    /// The part of the games that have this card, if any was seen to.
    pub fn stock(&self, card: usize) -> Option<f64> {
        (self.offers[card] > 0).then(|| self.offers[card] as f64 / self.surveyed as f64)
    }
}
