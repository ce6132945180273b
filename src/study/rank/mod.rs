//! `rank`: which cards and factions are broken, and what should their numbers be?
//!
//! A card is measured as `worth` measures an item: one side may take it, and the others may not. Learned
//! players are taught every card at many prices once, and are then used for all trials.

mod best;
pub mod cards;
mod factions;
mod fix;
mod lab;
mod learned;
mod pairs;
mod prices;
mod result;
mod rows;
mod staples;
#[cfg(test)]
mod tests;

pub use lab::{Lab, Play};
pub use prices::Column;
pub use result::{
    CardRanking, Factions, Fix, Group, RankResult, RankedCard, Ranking, Reason, Verdict,
};

use std::cell::Cell;

use super::rivalry::Rivalry;
use super::strength::LearnerStrength;
use super::worth::{PlayLevel, Thresholds};
use super::{Effort, Sampling, Study, learning};
use crate::catalogue::{Entry, Player};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::game::{Settings, SheetSpec};
use crate::players::steered::Takes;
use cards::Scope;

/// The usual budget, in the games that take a second or two between a game's own strategies.
const USUAL_GAMES: u64 = 60;
const MOST_USUAL_GAMES: u64 = 1_000_000;
/// The budget grows with the cards beyond this many, to at most three times.
const USUAL_CARDS: u64 = 30;
/// For each table, unless best play is asked for.
const SOLVER_SECONDS: u64 = 8;
/// Factions are repaired and tested at most this often.
const ROUNDS: u64 = 3;
/// The stage of a search whose seed the games that confirm a repair take.
const CONFIRMING: u64 = 1 << 24;

#[derive(Clone)]
pub struct Rank {
    pub game: String,
    pub rules: Settings,
    pub thresholds: Thresholds,
    /// With none: best play, or else learned play.
    pub level: Option<PlayLevel>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
    pub sampling: Sampling,
    /// With any, the numbers are repaired.
    pub copies: Vec<SheetCopy>,
    /// Those that a repair may change. With none, a card's price and any number of a faction.
    pub vary: Vec<Column>,
}

/// A file for the new numbers.
#[derive(Clone)]
pub struct SheetCopy {
    pub file: String,
    /// The sheet and its bytes, if the game has one.
    pub original: Option<(SheetSpec, Vec<u8>)>,
}

pub fn taught(entry: &Entry, learner: &Player) -> Result<Player> {
    entry.player(&learner.retyped(["taught=true".into()]))
}

impl<'a> Lab<'a> {
    /// For best play, which may weigh so many outcomes for a table. Another `play` can take its place.
    pub fn new(
        executor: &'a Executor<'a>,
        (entry, rules): (&'a Entry, &'a Settings),
        (thresholds, sampling): (Thresholds, Sampling),
        outcomes: u64,
    ) -> Result<Self> {
        let (cards, rivalry) =
            (entry.spec.cards(), Rivalry::of(&entry.spec, entry.seats(rules)).with_no_lone_share());
        let budget = match sampling.effort {
            Effort::Games(games) => games,
            _ => {
                let usual = (USUAL_GAMES * entry.spec.default_games).min(MOST_USUAL_GAMES);
                usual * (cards.len() as u64).clamp(USUAL_CARDS, 3 * USUAL_CARDS) / USUAL_CARDS
            }
        };
        let scale = rivalry.scale(|| {
            let table = entry.variant(rules.clone(), &[""; 0], entry.default_player())?;
            sampling.for_search(0, budget.clamp(100, 10_000)).sample(executor, &table, &[])
        })?;
        let mut lab = Self {
            executor,
            entry,
            rules,
            cards,
            rivalry,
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

    /// The cards and factions so far are left in `ranking`, whatever the error.
    fn rank(&self, scope: Scope, ranking: &mut Ranking) -> Result<()> {
        if !self.entry.spec.factions.is_empty() {
            ranking.factions = Some(factions::rank(self)?);
        }
        if self.cards.is_empty() { Ok(()) } else { cards::rank(self, scope, &mut ranking.of_cards) }
    }

    fn ranking(&self, strength: Option<LearnerStrength>) -> Ranking {
        Ranking {
            rules: self.rules.clone(),
            cards: self.cards.clone(),
            rivalry: self.rivalry,
            scale: self.scale,
            thresholds: self.thresholds,
            play: self.play.clone(),
            strength,
            of_cards: CardRanking::default(),
            factions: None,
            questions: self.takes.questions.clone(),
            games: 0,
        }
    }
}

impl Ranking {
    /// Takes back what the learned players are too weak to show.
    fn weigh_the_players(&mut self) {
        let Some(strength) = &self.strength else { return };
        let (is_beaten, has_learned) = (!strength.can_show_a_flaw(), strength.beats_random());
        for card in &mut self.of_cards.ranked {
            card.verdict = match card.verdict {
                Verdict::Weak | Verdict::Dead if is_beaten || !has_learned => Verdict::Untested,
                Verdict::TooStrong | Verdict::Sound if is_beaten => Verdict::Undecided,
                Verdict::Sound if !has_learned && card.reason != Some(Reason::Dealt) => {
                    Verdict::Undecided
                }
                _ => continue,
            };
            (card.reason, card.fair_price) = (Some(Reason::WeakPlayers), None);
        }
        if is_beaten {
            let factions = self.factions.iter_mut().flat_map(|factions| &mut factions.ranked);
            factions.for_each(|faction| faction.verdict = Verdict::Undecided);
            let CardRanking { combos, substitutes, dominated, .. } = &mut self.of_cards;
            (*combos, *substitutes, *dominated) = Default::default();
        }
    }
}

impl Rank {
    /// Tells whoever waits how long it may take, from the pace of the games so far.
    fn announce(&self, lab: &Lab, learner: &Player) {
        /// With the shorter one that tests them.
        const TRAININGS: f64 = learning::TRAININGS as f64 + 0.25;
        let usual_seconds = 260.0 / lab.executor.limits.threads as f64;
        let (games, seconds_a_game) = (learner.parameters().limit("games"), lab.seconds_a_game);
        let training = TRAININGS
            * games.map_or(usual_seconds, |games| 3.0 * seconds_a_game * f64::from(games));
        let times = if self.copies.is_empty() { 1.0 } else { 2.0 };
        let [training, all] = [training, training + 1.5 * seconds_a_game * lab.budget as f64]
            .map(|seconds| libm::ceil(times * seconds / 60.0));
        lab.executor.progress.note(&format!(
            "This takes up to about {all} min, of which {training} are for training. Players that were trained before are reused."
        ));
    }

    /// Under best play if it can be had, and otherwise under learned play. True if it was interrupted.
    fn rank<'a>(
        &'a self,
        executor: &'a Executor,
        scope: Scope,
    ) -> Result<(Lab<'a>, Ranking, bool)> {
        let entry = executor.catalogue.game(&self.game)?;
        let outcomes =
            if self.level.is_some() { u64::MAX } else { SOLVER_SECONDS * entry.solver_pace };
        executor.progress.stage("Looking at the game", None);
        let mut lab =
            Lab::new(executor, (entry, &self.rules), (self.thresholds, self.sampling), outcomes)?;
        let attempt = |lab: &Lab, strength| {
            let mut ranking = lab.ranking(strength);
            let is_partial = match lab.rank(scope, &mut ranking) {
                Err(error)
                    if error.kind == Kind::Interrupted && ranking.verdicts().next().is_some() =>
                {
                    true
                }
                done => done.map(|()| false)?,
            };
            ranking.games = lab.played.get();
            ranking.weigh_the_players();
            Ok::<_, Error>((ranking, is_partial))
        };
        let best = match self.level {
            Some(PlayLevel::Learned) => Err(Error::unsolvable("another level was asked for")),
            _ if lab.cards.iter().any(|card| card.item.is_none()) => {
                Err(Error::unsolvable("the script does not ask `may_buy` for every card"))
            }
            _ => attempt(&lab, None),
        };
        let (ranking, is_partial) = match (best, &self.learner) {
            (Err(error), _) if error.is_inexact() && entry.spec.has_no_decisions => {
                lab.play = Play::Learned(entry.learned_player(Some(0))?, 0);
                attempt(&lab, None)?
            }
            (Err(error), Some(learner)) if error.is_inexact() => {
                if scope.prices {
                    self.announce(&lab, learner);
                }
                let strength =
                    learning::judge(executor, entry, &self.rules, (learner, &[]), self.sampling)?;
                lab.play = Play::Learned(learner.clone(), strength.trained_on);
                attempt(&lab, Some(strength))?
            }
            (Err(error), None) if error.is_inexact() => {
                let cause = format!("best play cannot be solved here, as {}", error.cause);
                return Err(Error { cause, ..error }.fix("`--level learned` gives an estimate."));
            }
            (best, _) => best?,
        };
        Ok((lab, ranking, is_partial))
    }

    fn fix(&self, lab: &Lab, ranking: &Ranking) -> Result<Fix> {
        let for_cards = if self.vary.is_empty() { &[Column::Price][..] } else { &self.vary };
        let (mut rules, beyond_repair) = fix::repair(lab, &ranking.of_cards, for_cards)?;
        if ranking.has_unfair_factions() {
            rules = factions::repair(lab, &self.vary, &rules)?;
        }
        let mut fix = Fix { rules: self.rules.clone(), beyond_repair, after: None };
        // Players who have trained for the new numbers may find the factions uneven again.
        for round in 1..=ROUNDS {
            if rules == fix.rules {
                break;
            }
            let repaired = Self {
                rules: rules.clone(),
                level: if lab.is_learned() { Some(PlayLevel::Learned) } else { self.level },
                sampling: Sampling {
                    seed: self.sampling.seed.for_search(CONFIRMING + round),
                    ..self.sampling
                },
                ..self.clone()
            };
            let tested = repaired.rank(lab.executor, Scope { repairs: true, prices: false });
            if lab.executor.interrupt().is_raised() {
                return Ok(if fix.after.is_some() { fix } else { Fix { rules, ..fix } });
            }
            let (lab, after, _) = tested?;
            if fix.after.as_ref().is_some_and(|earlier| earlier.flaws() < after.flaws()) {
                break;
            }
            let goes_on = after.has_unfair_factions() && round < ROUNDS;
            (fix.rules, fix.after) = (rules.clone(), Some(after));
            match goes_on.then(|| factions::repair(&lab, &self.vary, &rules)) {
                Some(Err(error)) if error.kind == Kind::Interrupted => break,
                better => rules = better.transpose()?.unwrap_or(rules),
            }
        }
        Ok(fix)
    }
}

impl Study for Rank {
    type Result = RankResult;

    fn run(&self, executor: &Executor) -> Result<RankResult> {
        let (lab, ranking, is_partial) =
            self.rank(executor, Scope { repairs: true, prices: true })?;
        let fix = match (!self.copies.is_empty() && !is_partial).then(|| self.fix(&lab, &ranking)) {
            Some(Err(error)) if error.kind == Kind::Interrupted => None,
            fix => fix.transpose()?,
        };
        Ok(RankResult { ranking, fix, partial: executor.interrupt().is_raised() })
    }
}
