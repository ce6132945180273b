//! What a ranking found.

use std::sync::Arc;

use serde::Serialize;

use super::answers::Question;
use super::deals::{RankedDeal, Seats};
use super::repair::Gain;
use super::trial::Measured;
use crate::engine::inspection::{InterventionKind, Uptake};
use crate::game::{Settings, Subject};
use crate::lab::objective::{Objective, Scale};
use crate::lab::strength::LearnerStrength;
use crate::lab::verdict::{Evidence, Judgement, Verdict};
use crate::lab::{Level, Thresholds};
use crate::learn::Trained;
use crate::measure::figures::Figures;
use crate::players::filter::Takes;
use crate::stats::Estimate;
use crate::study::plans::Paths;

#[derive(Debug, Clone)]
pub struct RankedCard {
    /// A place in [`Ranking::cards`].
    pub card: usize,
    pub evidence: Evidence,
    /// It follows from the evidence alone.
    pub judged: Judgement,
    /// What its own ban showed.
    pub measured: Measured,
    pub uptake: Uptake,
    /// The part of the games that have it.
    pub stocked: f64,
    /// The seats that are offered it in a game, on average.
    pub offered: f64,
    /// How many of the [`CardRanking::repairs`] it was judged with.
    pub repairs: usize,
    /// Its twins or its combo, with itself.
    pub group: Vec<usize>,
    /// The kind of ban that hurts a banned player least.
    pub ban: InterventionKind,
    /// The lowest price at which it is no must-buy.
    pub fair_price: Option<Estimate>,
    /// From that to the highest at which it is still taken, if it is taken at any such.
    pub fair_range: Option<[u32; 2]>,
    /// Its worth at each price that was tried, in rising order.
    pub prices: Vec<(u32, Estimate)>,
}

impl RankedCard {
    /// The highest price tried at which a weak or dead card is shown to gain.
    pub fn pays_at(&self, ranking: &Ranking) -> Option<u32> {
        let real_choice = ranking.scale.at(ranking.thresholds.real_choice);
        let pays = |(_, worth): &&(u32, Estimate)| {
            worth.value >= real_choice && worth.low > ranking.scale.even()
        };
        let is_flawed = matches!(self.judged.verdict, Verdict::Weak | Verdict::Dead);
        self.prices.iter().rfind(pays).filter(|_| is_flawed).map(|&(price, _)| price)
    }
}

/// What was done to a card that would hide the others.
#[derive(Debug, Clone, Copy)]
pub struct Repair {
    pub card: usize,
    /// With none, nobody may take it.
    pub price: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Group {
    pub cards: Vec<usize>,
    /// The worth of all its cards together.
    pub worth: Estimate,
    /// The worth of each card alone: for a combo without another of its cards in the game, and for twins with them.
    pub alone: Vec<Estimate>,
}

/// One row is at least as good as another in every column that counts.
#[derive(Debug, Clone)]
pub struct Dominance {
    pub better: usize,
    pub worse: usize,
    /// Those in which it is better.
    pub columns: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct RankedFaction {
    /// A place in the game's factions.
    pub faction: usize,
    pub verdict: Verdict,
    /// Its share, or else its win rate or payoff.
    pub figure: Option<Estimate>,
}

#[derive(Debug, Clone)]
pub struct Factions {
    /// Strongest first.
    pub ranked: Vec<RankedFaction>,
    pub figures: Figures,
    /// The same games between weaker learners.
    pub weaker: Option<Figures>,
    /// The figure of a fair faction.
    pub even: f64,
}

#[derive(Debug, Clone, Default)]
pub struct CardRanking {
    /// Strongest first.
    pub ranked: Vec<RankedCard>,
    pub repairs: Vec<Repair>,
    pub substitutes: Vec<Group>,
    pub combos: Vec<Group>,
    pub dominated: Vec<Dominance>,
    pub unfinished: Option<Estimate>,
    /// A seat's mean result today, and then with the repairs if there are any.
    pub results: Vec<f64>,
}

#[derive(Clone)]
pub struct Ranking {
    pub rules: Settings,
    pub cards: Vec<Subject>,
    pub objective: Objective,
    pub scale: Scale,
    pub thresholds: Thresholds,
    pub level: Level,
    pub strength: Option<LearnerStrength>,
    pub of_cards: CardRanking,
    pub factions: Option<Factions>,
    pub choices: Vec<Question>,
    pub seats: Option<Seats>,
    pub paths: Option<Paths>,
    pub takes: Takes,
    pub games: u64,
}

impl Ranking {
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        let factions = self.factions.iter().flat_map(|factions| &factions.ranked);
        self.of_cards
            .ranked
            .iter()
            .map(|card| card.judged.verdict)
            .chain(factions.map(|one| one.verdict))
            .chain(
                self.choices
                    .iter()
                    .flat_map(|question| &question.answers)
                    .map(|one| one.judged.verdict),
            )
            .chain(
                self.deals()
                    .iter()
                    .filter(|deal| !deal.is_chosen)
                    .flat_map(|deal| &deal.names)
                    .map(|one| one.verdict),
            )
    }

    pub fn deals(&self) -> &[RankedDeal] {
        self.seats.as_ref().map_or(&[], |seats| &seats.deals)
    }

    pub fn unfinished(&self) -> Option<Estimate> {
        self.of_cards
            .unfinished
            .or(self.factions.as_ref().and_then(|of| of.figures.unfinished_rate))
            .or(self.seats.as_ref().and_then(|seats| seats.unfinished))
    }

    pub fn has_unfair_factions(&self) -> bool {
        self.factions
            .iter()
            .flat_map(|factions| &factions.ranked)
            .any(|one| one.verdict.is_a_flaw())
    }

    pub fn flaws(&self) -> usize {
        self.verdicts().filter(|verdict| verdict.is_a_flaw()).count()
    }
}

/// Who has tested a repair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// Best play.
    Exact,
    /// The players of the first ranking, after training on for the new numbers.
    TrainedOn,
    /// Players who were trained from nothing for the new numbers.
    Fresh,
    /// Such players, who then trained on for a last correction.
    Corrected,
}

/// The rules with better numbers.
pub struct Fix {
    pub rules: Settings,
    /// One for each number that changes. Those for the worst flaws come first.
    pub gains: Vec<Gain>,
    /// The cards that none of the columns can mend.
    pub beyond_repair: Vec<usize>,
    /// `None` if nothing changes.
    pub after: Option<(Ranking, Test)>,
    /// Changes were tested, and were dropped as they left as much wrong.
    pub was_no_better: bool,
}

impl Fix {
    pub(super) fn nothing(rules: &Settings) -> Self {
        let (gains, beyond_repair) = Default::default();
        Self { rules: rules.clone(), gains, beyond_repair, after: None, was_no_better: false }
    }
}

pub struct RankResult {
    /// By the place of a weak or dead card, what may be wrong with the script.
    pub slips: Vec<(usize, super::Slip)>,
    pub ranking: Ranking,
    pub fix: Option<Fix>,
    /// See [`crate::study::since::players`].
    pub players: Vec<Arc<Trained>>,
    pub partial: bool,
}
