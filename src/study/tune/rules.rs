//! Searches for rules that meet the goals, and confirms the finalists.

use super::question::NoBestPlay;
use super::question::TuneRules;
use std::collections::BTreeMap;

use super::KEPT;
use super::candidate::{MeasuredTable, RulesCandidate, SideEffect};
use super::goal::HOPELESS;
use super::stalling::StallLimit;
use super::tuner::Tuner;
use crate::catalogue::Player;
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor};
use crate::lab::Level;
use crate::lab::panel::{ADAPTING, ADAPTING_BRIEFLY};
use crate::lab::sampling::TRAININGS;
use crate::lab::search::grid::{FINALISTS, SEARCHED_GAMES, SearchResult, search};
use crate::lab::strength::LearnerStrength;
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::terms::Terms;
use crate::stats::Estimate;
use crate::study::Study;

pub struct TunedRules {
    pub level: Level,
    pub no_best_play: Option<NoBestPlay>,
    /// The players among whom each candidate's player was chosen.
    pub players: Vec<Player>,
    /// The games were too few to choose, so the first of the players played every candidate.
    pub is_unadapted: bool,
    pub today: RulesCandidate,
    /// The best comes first.
    pub finalists: Vec<RulesCandidate>,
    /// There is no search if today's rules meet every goal.
    pub search: Option<SearchResult>,
    /// The number of candidates that were left out for want of an exact answer.
    pub unsolved: usize,
    /// The best of the candidates that were left out because too many of their games do not end.
    pub stalling: Option<RulesCandidate>,
    /// The tests of a learner that another player beat under today's rules.
    pub dropped: Option<LearnerStrength>,
    pub partial: bool,
}

impl TunedRules {
    /// The best finalist, or today's rules if there is none.
    pub fn best(&self) -> &RulesCandidate {
        self.finalists.first().unwrap_or(&self.today)
    }

    /// The side effects of the best candidate that call for a warning, each with the place of its setting.
    pub fn large_side_effects(&self) -> impl Iterator<Item = (SideEffect, usize)> {
        let all = SideEffect::ALL.into_iter();
        all.flat_map(|effect| (0..self.today.tables.len()).map(move |setting| (effect, setting)))
            .filter(|&(effect, at)| {
                effect.is_large(&self.today.tables[at], &self.best().tables[at])
            })
    }

    /// Whether the search ran to its end and ruled out every other candidate. Players who adapt only
    /// briefly rule out none.
    pub fn is_conclusive(&self) -> bool {
        !self.partial
            && self.level != Level::Learned
            && self.search.as_ref().is_some_and(|search| search.is_exhaustive)
    }
}

/// What measuring today's rules or a finalist costs.
fn cost_in_full(tuner: &Tuner) -> Cost {
    tuner.cost(1.0, ADAPTING * (TRAININGS as f64 + LearnerStrength::WEAKER))
}

impl Study for TuneRules {
    type Result = TunedRules;

    fn run(&self, executor: &Executor) -> Result<TunedRules> {
        let mut tuner = Tuner::new(self, executor)?;
        executor.budget.plan(cost_in_full(&tuner) + self.cost_of_a_search(&tuner));
        executor.budget.stage("Measuring today's rules", cost_in_full(&tuner));
        let today = tuner.measure_in_full(Vec::new(), 0.0)?;
        self.require_scores(&today)?;
        // No change can do better where only the players' weakness keeps today's rules from passing.
        let is_met = today.outcome == RangeVerdict::Pass || today.is_withheld();
        let find = |tuner: &Tuner| {
            let (found, unsolved) = self.search(tuner, executor)?;
            Ok::<_, Error>((self.confirm(&found, tuner, executor)?, Some(found), unsolved))
        };
        let (mut finalists, mut search, mut unsolved) =
            if is_met { (Vec::new(), None, 0) } else { find(&tuner)? };
        // Whether games end is costly to solve for, so a search looks at it only once it has mattered.
        let limit = StallLimit::new(&self.goals, &today);
        let stalls = |one: &RulesCandidate| limit.is_some_and(|limit| limit.is_passed_by(one));
        let stalling = finalists.iter().position(stalls).map(|place| finalists.remove(place));
        if stalling.is_some() && executor.go_on().is_ok() {
            tuner.stall_limit = limit;
            executor.budget.plan(self.cost_of_a_search(&tuner));
            (finalists, search, unsolved) = find(&tuner)?;
        }
        finalists.retain(|finalist| !stalls(finalist));
        Ok(TunedRules {
            level: tuner.level,
            no_best_play: tuner.no_best_play,
            dropped: tuner.dropped,
            is_unadapted: tuner.rounds.is_none(),
            players: tuner.players,
            today,
            finalists,
            search,
            unsolved,
            stalling,
            partial: executor.interrupt().is_raised(),
        })
    }
}

impl TuneRules {
    /// The most candidates to try, with today's rules if they are among them.
    fn most_candidates(&self, level: Level) -> usize {
        let has_today = self.space.changes(&self.space.nearest_to_today()).is_empty();
        let usual = match level {
            Level::Best => 80,
            Level::Learned | Level::Search => 40,
            Level::Simple | Level::Random => 200,
        };
        self.candidates.map_or(usual, |changes| changes + usize::from(has_today))
    }

    fn candidates_to_try(&self, level: Level) -> usize {
        self.space.size().min(self.most_candidates(level) as u64) as usize
    }

    /// With the confirming of its finalists.
    fn cost_of_a_search(&self, tuner: &Tuner) -> Cost {
        let candidates = self.candidates_to_try(tuner.level);
        tuner.cost(SEARCHED_GAMES, ADAPTING_BRIEFLY) * candidates as f64
            + cost_in_full(tuner) * FINALISTS.min(candidates) as f64
    }

    /// Only play shows whether a game has scores.
    fn require_scores(&self, today: &RulesCandidate) -> Result<()> {
        let goal = self.goals.iter().enumerate().find(|&(place, goal)| {
            let lacks = |table: &MeasuredTable| {
                let figures = &table.figures;
                let has_no_rivals = figures.terms == Terms::Table && goal.metric == Metric::Margin;
                table.estimates[place].is_none()
                    && figures.seats[0].share.is_some()
                    && (figures.scores.is_none() || has_no_rivals)
            };
            goal.metric.is_of_scores() && today.tables.iter().all(lacks)
        });
        let Some((_, goal)) = goal else { return Ok(()) };
        Err(Error::input(format!("{} gives no `{}` to tune for", self.game, goal.metric)).fix(
            "a script needs `scores`, and a margin needs rivals. `run` shows the scores that it has, or what is wrong with them.",
        ))
    }

    /// Also returns the number of candidates that had no exact answer.
    fn search(&self, tuner: &Tuner, executor: &Executor) -> Result<(SearchResult, usize)> {
        let (most, candidates) =
            (self.most_candidates(tuner.level), self.candidates_to_try(tuner.level));
        let mut players = BTreeMap::new();
        let mut tried = 0;
        let mut unsolved = 0;
        executor
            .budget
            .stage("Searching", tuner.cost(SEARCHED_GAMES, ADAPTING_BRIEFLY) * candidates as f64);
        let found = search(
            &self.space,
            most,
            tuner.games,
            self.sampling,
            &mut |points, sampling, cutoff| {
                let new = points
                    .iter()
                    .filter(|&point| !players.contains_key(&(point.clone(), 0)))
                    .count();
                tried += new;
                executor.progress.doing(&format!("Candidate {tried} of at most {candidates}"));
                let misses = tuner.misses(points, &mut players, sampling, cutoff)?;
                unsolved += misses.iter().filter(|miss| miss.is_none()).count();
                Ok(misses
                    .into_iter()
                    .map(|miss| miss.unwrap_or(Estimate::exact(HOPELESS * HOPELESS)))
                    .collect())
            },
        )?;
        Ok((found, unsolved))
    }

    /// Measures the finalists on fresh games, and returns the best of them in order.
    fn confirm(
        &self,
        found: &SearchResult,
        tuner: &Tuner,
        executor: &Executor,
    ) -> Result<Vec<RulesCandidate>> {
        let mut finalists: Vec<RulesCandidate> = Vec::new();
        for (done, point) in found.finalists.iter().enumerate() {
            let is_met =
                |one: &&RulesCandidate| one.outcome == RangeVerdict::Pass || one.is_withheld();
            if finalists.iter().filter(is_met).count() == KEPT {
                break;
            }
            executor
                .budget
                .stage(&format!("Confirming finalist {}", done + 1), cost_in_full(tuner));
            match executor.go_on().and_then(|()| {
                tuner.measure_in_full(self.space.changes(point), self.space.distance(point))
            }) {
                Err(error) if error.kind == Kind::Interrupted => break,
                Err(error) if error.is_inexact() => {}
                Ok(one) if tuner.stall_limit.is_some_and(|limit| limit.is_passed_by(&one)) => {}
                finalist => finalists.push(finalist?),
            }
        }
        let rank = |finalist: &RulesCandidate| {
            if finalist.doubted().is_some() || finalist.outcome == RangeVerdict::Fail {
                finalist.miss.value
            } else {
                0.0
            }
        };
        finalists.sort_by(|a, b| {
            a.outcome
                .cmp(&b.outcome)
                .then(b.is_withheld().cmp(&a.is_withheld()))
                .then(rank(a).total_cmp(&rank(b)))
                .then(a.distance.total_cmp(&b.distance))
        });
        finalists.truncate(KEPT);
        Ok(finalists)
    }
}
