//! Tunes a strategy's parameters for its best result against a field.

use super::KEPT;
use crate::catalogue::Axis;
use crate::catalogue::{Change, Entry, Player, Variant};
use crate::error::{Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::Settings;
use crate::lab::search::grid::{FINALISTS, SEARCHED_GAMES, SearchResult, search};
use crate::lab::search::space::Space;
use crate::lab::{Effort, Sampling, exact};
use crate::stats::Estimate;
use crate::study::Study;

/// The most candidates tried by default.
const CANDIDATES: usize = 200;

pub struct TuneStrategy {
    pub game: String,
    pub rules: Settings,
    pub strategy: Player,
    pub space: Space,
    /// The strategy meets a table of each of these, equally often.
    pub field: Vec<Player>,
    pub candidates: Option<usize>,
    pub sampling: Sampling,
}

pub struct TunedStrategy {
    /// The strategy as it was given.
    pub today: StrategyCandidate,
    /// There is at least one, and the best comes first.
    pub finalists: Vec<StrategyCandidate>,
    /// The finalists after the best that these games cannot tell from it.
    pub tied: Vec<Player>,
    pub gain: StrategyGain,
    /// The best player's parameters that lie at an end of their range, and could go further.
    pub at_range_ends: Vec<(String, RangeEnd)>,
    pub search: SearchResult,
    /// The fresh games that each candidate played against each opponent.
    pub games: u64,
    pub partial: bool,
}

/// One setting of the parameters, measured on the study's own seed.
pub struct StrategyCandidate {
    pub changes: Vec<Change>,
    pub player: Player,
    /// The mean over the field of its share, or of whatever else is its objective.
    pub result: Estimate,
    /// The highest rate of unfinished games against any opponent.
    pub unfinished_rate: Estimate,
}

/// How the best player compares with the strategy as it was given.
#[derive(Debug, Clone, Copy)]
pub enum StrategyGain {
    SamePlayer,
    Better,
    NotShown,
}

#[derive(Debug, Clone, Copy)]
pub enum RangeEnd {
    Lowest,
    Highest,
}

impl Study for TuneStrategy {
    /// A game with no decisions has nothing to tune, and gives `None`.
    type Result = Option<TunedStrategy>;

    fn run(&self, executor: &Executor) -> Result<Option<TunedStrategy>> {
        let entry = executor.catalogue.game(&self.game)?;
        if entry.spec.has_no_decisions {
            return Ok(None);
        }
        let games = match self.sampling.effort {
            Effort::Games(games) => games,
            _ => {
                entry.usual_games(&[&self.field[..], std::slice::from_ref(&self.strategy)].concat())
            }
        };
        let most = self.candidates.unwrap_or(CANDIDATES);
        let most_to_win = entry.spec.game_type.payoffs.map_or(1.0, |paid| paid.range().1.into());
        let table = Variant::one_against(
            &self.game,
            &self.rules,
            entry.seats(&self.rules),
            [&self.strategy, &self.field[0]],
        );
        let each = Cost::of_a_game(&table) * (games as f64 * self.field.len() as f64);
        let searching = each * (SEARCHED_GAMES * self.space.size().min(most as u64) as f64);
        executor.budget.plan(searching + each * (1 + FINALISTS) as f64);
        executor.budget.stage("Searching", searching);
        let mut trials = 0;
        let found = search(&self.space, most, games, self.sampling, &mut |points, sampling, _| {
            let miss = |point| {
                trials += 1;
                executor.progress.doing(&format!("Trial {trials}"));
                let candidate =
                    self.measure(executor, entry, self.space.changes(point), sampling)?;
                Ok(candidate.result.negated().plus(most_to_win))
            };
            points.iter().map(miss).collect()
        })?;

        executor.budget.stage("Confirming", each * (1 + found.finalists.len()) as f64);
        let sampling = Sampling {
            effort: Effort::Games(games),
            ..self.sampling.shared_by((1 + FINALISTS) * self.field.len())
        };
        let today = self.measure(executor, entry, Vec::new(), sampling)?;
        let mut finalists = Vec::new();
        for point in &found.finalists {
            match self.measure(executor, entry, self.space.changes(point), sampling) {
                Err(error) if error.kind == Kind::Interrupted && !finalists.is_empty() => break,
                finalist => finalists.push(finalist?),
            }
        }
        finalists.sort_by(|a, b| b.result.value.total_cmp(&a.result.value));
        let tied: Vec<Player> = finalists[1..]
            .iter()
            .filter(|finalist| finalist.result.high >= finalists[0].result.low)
            .map(|finalist| finalist.player.clone())
            .collect();
        finalists.truncate(KEPT.max(1 + tied.len()));

        let best = &finalists[0];
        let gain = if best.player == today.player {
            StrategyGain::SamePlayer
        } else if best.result.low > today.result.high {
            StrategyGain::Better
        } else {
            StrategyGain::NotShown
        };
        let at_range_ends = (self.space.axes.iter())
            .filter_map(|axis| Some((axis.key.clone(), range_end(entry, &best.player, axis)?)))
            .collect();
        let partial = executor.interrupt().is_raised();
        Ok(Some(TunedStrategy {
            today,
            finalists,
            tied,
            gain,
            at_range_ends,
            search: found,
            games,
            partial,
        }))
    }
}

impl TuneStrategy {
    fn measure(
        &self,
        executor: &Executor,
        entry: &Entry,
        changes: Vec<Change>,
        sampling: Sampling,
    ) -> Result<StrategyCandidate> {
        let player = entry.player(&self.strategy.retyped(changes.iter().map(Change::to_string)))?;
        let mut total = Estimate::exact(0.0);
        let mut unfinished_rate = Estimate::exact(0.0);
        for opponent in &self.field {
            let asked = Variant::one_against(
                &self.game,
                &self.rules,
                entry.seats(&self.rules),
                [&player, opponent],
            );
            let (share, unfinished) = sampling
                .trial_with_unfinished(executor, &entry.playable(&asked).0)
                .map_err(|error| exact::refusal(entry, &asked, error))?;
            total = total.minus(share.negated());
            unfinished_rate = unfinished.into_iter().fold(unfinished_rate, Estimate::larger);
        }
        let result = total.scaled(1.0 / self.field.len() as f64);
        Ok(StrategyCandidate { changes, player, result, unfinished_rate })
    }
}

/// The end of the axis at which the player's value lies, if the strategy allows a value beyond it.
fn range_end(entry: &Entry, player: &Player, axis: &Axis) -> Option<RangeEnd> {
    let value = player.parameters().get(&axis.key);
    let least = axis.values.first()?;
    let most = axis.values.last()?;
    let (end, direction) = match value {
        _ if least == most => return None,
        value if value == least => (RangeEnd::Lowest, -1.0),
        value if value == most => (RangeEnd::Highest, 1.0),
        _ => return None,
    };
    let number = value.number()?;
    let is_allowed = |step: f64| {
        let beyond = format!("{}={}", axis.key, number + direction * step);
        entry.player(&player.retyped([beyond])).is_ok()
    };
    [1.0, 1e-6].into_iter().any(is_allowed).then_some(end)
}
