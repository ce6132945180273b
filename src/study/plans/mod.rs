//! Paths to victory: is there more than one way to win?
//!
//! A good player is made to follow many simple plans. Those that play unlike each other are practised, and then meet in
//! a league, whose equilibrium is the mix that players would settle on.

mod candidates;
mod league;
mod meeting;
mod profile;
#[cfg(test)]
mod tests;

pub use profile::Step;
use serde::Serialize;

use crate::catalogue::{Entry, PRACTISING, Player, PlayerKind, Variant};
use crate::error::Result;
use crate::executor::Cost;
use crate::input::names;
use crate::lab::objective::{Objective, Scale};
use crate::lab::strength::{LearnerStrength, usual_rivals};
use crate::lab::{Lab, Level};
use crate::learn::Practised;
use crate::players::filter::{Plan, Selection, Takes};
use crate::stats::{Estimate, Field};

/// The plans that are practised, unless a study is in a hurry.
pub const FINALISTS: usize = 6;
const MOST_STRATEGIES: usize = 4;

pub struct PlanSearch<'a> {
    pub lab: Lab<'a>,
    pub takes: &'a Takes,
    pub scale: Scale,
    pub level: Level,
    /// It follows the plans, and also plays as it likes.
    pub player: &'a Player,
    /// The designer's strategies, which join the league.
    pub strategies: Vec<Player>,
    /// These are practised however poorly they start. With no `until`, several are tried.
    pub favoured: Vec<Plan>,
    pub finalists: usize,
    /// About the most games that it may play.
    pub games: u64,
}

/// How a plan does against the mix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It is within [`Scale::leeway`] of even.
    Viable,
    Beaten,
    Undecided,
}

#[derive(Debug, Clone, PartialEq)]
pub enum PathsVerdict {
    /// The first plan is the only viable one.
    Dominant,
    /// The same, and it takes nothing but what the other plans take between them.
    Blend,
    Several,
    /// Each of these viable plans beats the next, and the last beats the first.
    Ring(Vec<usize>),
    Undecided,
}

#[derive(Debug, Clone)]
pub struct FoundPlan {
    pub player: Player,
    pub is_a_strategy: bool,
    /// What it takes most, in the order in which it starts to.
    pub steps: Vec<Step>,
    /// The subjects that it takes more than any other plan does, the most telling first.
    pub marks: Vec<usize>,
    /// Those that it is built on, and that free play seldom takes.
    pub overlooked: Vec<usize>,
    /// Each is a share or a gain.
    pub against_the_mix: Estimate,
    pub against_free_play: Estimate,
    /// Its part in the mix.
    pub weight: f64,
    pub standing: Standing,
    /// A table at which it meets free play, and the number of a game there that it wins, if it wins one soon.
    pub example: (Variant, u64),
}

#[derive(Debug, Clone)]
pub struct Paths {
    /// The best first. There are at least two.
    pub plans: Vec<FoundPlan>,
    pub field: Field,
    pub verdict: PathsVerdict,
    pub selections: Vec<Selection>,
    pub objective: Objective,
    pub scale: Scale,
    pub level: Level,
    /// How many plans were tried.
    pub tried: usize,
}

impl Standing {
    pub fn of(against_the_mix: Estimate, scale: Scale) -> Self {
        let edge = scale.even() - scale.leeway();
        match against_the_mix {
            share if share.low >= edge => Self::Viable,
            share if share.high < edge => Self::Beaten,
            _ => Self::Undecided,
        }
    }
}

impl PathsVerdict {
    /// The `standings` are those of the `field`, whose best is first. It is never a blend.
    pub fn of(standings: &[Standing], field: &Field, leeway: f64) -> Self {
        let viable =
            Vec::from_iter((0..standings.len()).filter(|&one| standings[one] == Standing::Viable));
        let clear_wins = Field { even: field.even + leeway / 2.0, ..field.among(&viable) };
        match clear_wins.cycles().into_iter().next() {
            Some(ring) => Self::Ring(ring.into_iter().map(|place| viable[place]).collect()),
            None if viable.len() > 1 => Self::Several,
            None if viable != [0] || standings.contains(&Standing::Undecided) => Self::Undecided,
            None => Self::Dominant,
        }
    }
}

impl PlanSearch<'_> {
    /// What its practice costs, beyond its games.
    pub fn cost_of_practice(level: Level, finalists: usize) -> Cost {
        let learners = if level == Level::Learned { finalists } else { 0 };
        Cost::trainings(learners as f64 / PRACTISING.0 as f64)
    }

    /// Whether a player at this level can make up the rest of a plan.
    pub fn suits(level: Level) -> bool {
        matches!(level, Level::Best | Level::Learned)
    }

    /// The game's own strategies and these `others`, each once.
    pub fn strategies_of(entry: &Entry, others: &[Player]) -> Result<Vec<Player>> {
        let mut all: Vec<Player> = Vec::new();
        for player in others.iter().cloned().chain(usual_rivals(entry)?) {
            let is_written =
                matches!(player.kind, PlayerKind::Own { .. } | PlayerKind::External(..));
            if is_written && !all.contains(&player) && all.len() < MOST_STRATEGIES {
                all.push(player);
            }
        }
        Ok(all)
    }

    /// The plans that held their own while the learner was trained.
    pub fn league_of(learner: Option<&LearnerStrength>) -> Vec<Plan> {
        let league =
            learner.iter().flat_map(|learner| &learner.plans).filter(|plan| plan.is_in_league);
        let takes = |plan: &Practised| plan.cards.iter().map(|card| names::word(card)).collect();
        league.map(|plan| Plan { takes: takes(plan), ..Plan::default() }).collect()
    }

    fn is_learned(&self) -> bool {
        matches!(self.player.kind, PlayerKind::Learned(_))
    }

    /// `None` if no two ways of playing could be told apart.
    pub fn run(&self) -> Result<Option<Paths>> {
        if self.takes.keys.is_empty() {
            return Ok(None);
        }
        match candidates::find(self).and_then(|finalists| league::play(self, finalists)) {
            Err(error) if error.is_inexact() => Ok(None),
            paths => paths,
        }
    }
}

impl Paths {
    pub fn viable(&self) -> impl Iterator<Item = &FoundPlan> {
        self.plans.iter().filter(|plan| plan.standing == Standing::Viable)
    }

    /// The best share or gain against free play of a plan that is built on this subject, which free play overlooks.
    pub fn built_on(&self, subject: usize) -> Option<Estimate> {
        let plans = self.plans.iter().filter(|plan| plan.overlooked.contains(&subject));
        plans
            .map(|plan| plan.against_free_play)
            .max_by(|one, other| one.value.total_cmp(&other.value))
    }

    /// The plan that beats every other, if free play is clearly among those.
    pub fn outdoes_free_play(&self) -> Option<&FoundPlan> {
        let is_alone = matches!(self.verdict, PathsVerdict::Dominant | PathsVerdict::Blend);
        let clear = self.scale.even() + self.scale.leeway();
        self.plans.first().filter(|plan| is_alone && plan.against_free_play.low > clear)
    }
}
