//! `run`: who wins, how often, and after how long?

use super::Study;
use super::readings::{self, Readings, Statement};
use super::ties::{self, TiedFigure};
use crate::catalogue::Variant;
use crate::error::Result;
use crate::executor::Executor;
use crate::game::even_share;
use crate::lab::{Sampling, exact};
use crate::measure::figures::{Figures, WinShare};
use crate::measure::lead;
use crate::measure::paired::Effect;
use crate::measure::sample::Sample;
use crate::measure::terms::{self, Terms};
use crate::solve::Cap;
use crate::stats::Estimate;

pub struct Run {
    pub variant: Variant,
    pub sampling: Sampling,
    pub readings: bool,
}

pub struct RunResult {
    pub sampled: SampledVariant,
    pub ties: Vec<TiedFigure>,
    /// `None` unless they were asked for.
    pub readings: Option<Readings<Edge>>,
}

/// The games of one variant, and their figures.
pub struct SampledVariant {
    /// The variant as it was played, with any bounds that its solved players need.
    pub variant: Variant,
    pub sample: Sample,
    pub figures: Figures,
    /// How its solved players treat `max_turns`.
    pub cap: Cap,
}

/// Whoever may have an edge. Each is given by its index.
#[derive(Debug, Clone, Copy)]
pub enum Holder {
    Player(usize),
    Seat(usize),
    Team(usize),
    Faction(usize),
    /// A co-operative table, against the game.
    Table,
}

/// How a holder differs from even, in the game's own terms.
pub struct Edge {
    pub holder: Holder,
    pub effect: Effect,
}

impl Study for Run {
    type Result = RunResult;

    fn run(&self, executor: &Executor) -> Result<RunResult> {
        let entry = executor.entry(&self.variant)?;
        let readings =
            readings::alternatives(entry, &self.variant.rules, &self.variant.players, |_| {
                self.readings
            });
        executor
            .budget
            .plan(self.sampling.cost(executor, &self.variant)? * (1 + readings.len()) as f64);
        let sampled = play(executor, &self.variant, self.sampling, "Playing")?;
        let readings = self.readings.then(|| self.test_readings(&sampled, executor)).transpose()?;
        let ties = ties::figures(executor, &self.variant, ties::OUTCOMES)?;
        Ok(RunResult { sampled, ties, readings })
    }
}

impl Run {
    fn test_readings(
        &self,
        sampled: &SampledVariant,
        executor: &Executor,
    ) -> Result<Readings<Edge>> {
        let entry = executor.entry(&self.variant)?;
        let figures = &sampled.figures;
        let holders = holders(&self.variant, figures);
        let statement = |&holder: &Holder| {
            let edge = holder.edge(figures);
            Statement::on_difference(|effect| Edge { holder, effect }, edge, figures.small_edge())
        };
        let statements: Vec<_> = holders.iter().map(statement).collect();
        let changes =
            readings::alternatives(entry, &self.variant.rules, &self.variant.players, |_| true);
        let intervals = changes.len() * statements.len();
        let is_partial = sampled.sample.cut_short_of.is_some();
        Readings::test(statements, &changes, is_partial, |change| {
            let variant = entry.changed(&self.variant, std::slice::from_ref(change))?;
            let sampling = self.sampling.shared_by(intervals);
            let sampled = play(executor, &variant, sampling, &format!("Playing with {change}"))?;
            executor.go_on()?;
            Ok(holders.iter().map(|holder| holder.edge(&sampled.figures)).collect())
        })
    }
}

fn play(
    executor: &Executor,
    asked: &Variant,
    sampling: Sampling,
    doing: &str,
) -> Result<SampledVariant> {
    let entry = executor.entry(asked)?;
    let (variant, bounds) = entry.playable(asked);
    executor.progress.doing("Solving");
    // Learned players are trained once a game is to be played, which in a merge none is.
    let cap = match variant.is_learned() && !variant.is_solved() {
        true => Cap::Irrelevant,
        false => {
            executor.seat(&variant).map_err(|error| exact::refusal(entry, asked, error))?.cap()
        }
    };

    let seats = variant.players.len();
    let spec = &entry.spec;
    let terms = Terms::of(spec.game_type, seats);
    let rates = terms::main_rates(spec, seats);
    let intervals = if terms == Terms::Table { 1 } else { free(seats).max(free(spec.teams.len())) };
    executor.budget.stage(doing, sampling.cost(executor, &variant)?);
    let shared = sampling.shared_by(intervals.max(spec.factions.len()));
    let sample = shared.with_scores().sample(executor, &variant, &rates)?;
    let figures = Figures::sampled(&entry.spec, &variant, bounds, sampling.seed, &sample);
    Ok(SampledVariant { variant, sample, figures, cap })
}

/// How many edges can vary freely. With two rivals, one's edge decides the other's.
fn free(rivals: usize) -> usize {
    if rivals > 2 { rivals } else { rivals.min(1) }
}

/// Each one whose edge the verdict speaks of.
fn holders(variant: &Variant, figures: &Figures) -> Vec<Holder> {
    let seats = 0..free(figures.seats.len());
    let mut holders = Vec::new();
    if figures.terms == Terms::Table && figures.seats.len() > 1 {
        holders.push(Holder::Table);
    } else {
        let mut players = figures.distinct_players(variant);
        players.truncate(if variant.has_one_player() { 0 } else { free(players.len()) });
        holders.extend(players.into_iter().map(Holder::Player));
        if figures.terms == Terms::Teams {
            holders.extend((0..free(figures.teams.len())).map(Holder::Team));
        } else if !lead::is_confounded(variant, figures) {
            holders.extend(seats.map(Holder::Seat));
        }
    }
    holders.extend((0..figures.factions.len()).map(Holder::Faction));
    holders
}

impl Holder {
    /// A share less the even share, or else its figure less the mean of its rivals' and its own.
    fn edge(self, figures: &Figures) -> Option<Estimate> {
        let merits =
            |rivals: &[WinShare]| rivals.iter().map(|one| figures.terms.merit(one)).collect();
        let (merits, own): (Vec<Option<Estimate>>, _) = match self {
            Self::Table => return Some(figures.win_rate?.plus(-0.5)),
            Self::Player(player) => (merits(&figures.players), player),
            Self::Seat(seat) => (merits(&figures.seats), seat),
            Self::Faction(faction) => (merits(&figures.factions), faction),
            Self::Team(team) => (figures.teams.iter().map(|team| team.win_rate).collect(), team),
        };
        let merit = (*merits.get(own)?)?;
        let is_alone = figures.seats.len() == 1 && !matches!(self, Self::Faction(_));
        if figures.terms == Terms::Shares || is_alone {
            return Some(merit.plus(-even_share(figures.seats.len())));
        }
        let known: Vec<Estimate> = merits.iter().copied().flatten().collect();
        Some(terms::edges(&known)[merits[..own].iter().flatten().count()])
    }
}
