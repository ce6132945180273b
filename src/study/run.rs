//! `run`: who wins, how often, and after how long?

use super::readings::{self, Readings, Statement};
use super::{Sampling, Study, exact};
use crate::catalogue::Variant;
use crate::engine::Measure;
use crate::error::Result;
use crate::executor::Executor;
use crate::game::even_share;
use crate::measure::figures::{Figures, WinShare};
use crate::measure::lead;
use crate::measure::paired::{Effect, SMALL_EDGE};
use crate::measure::sample::Sample;
use crate::solve::Cap;
use crate::stats::Estimate;

pub struct Run {
    pub variant: Variant,
    pub sampling: Sampling,
    pub readings: bool,
}

pub struct RunResult {
    pub sampled: SampledVariant,
    /// `None` unless they were asked for.
    pub readings: Option<Readings<ShareEdge>>,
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

/// A player or a seat, by its index.
#[derive(Debug, Clone, Copy)]
pub enum SeatOrPlayer {
    Player(usize),
    Seat(usize),
}

/// How the share of a seat or player differs from the even share.
pub struct ShareEdge {
    pub holder: SeatOrPlayer,
    pub effect: Effect,
}

impl Study for Run {
    type Result = RunResult;

    fn run(&self, executor: &Executor) -> Result<RunResult> {
        let sampled = play(executor, &self.variant, self.sampling, "Playing")?;
        let readings = self.readings.then(|| self.test_readings(&sampled, executor)).transpose()?;
        Ok(RunResult { sampled, readings })
    }
}

impl Run {
    fn test_readings(
        &self,
        sampled: &SampledVariant,
        executor: &Executor,
    ) -> Result<Readings<ShareEdge>> {
        let entry = executor.entry(&self.variant)?;
        let statement = |(holder, edge)| {
            Statement::on_difference(|effect| ShareEdge { holder, effect }, edge, SMALL_EDGE)
        };
        let statements: Vec<_> =
            edges(&self.variant, &sampled.figures).into_iter().map(statement).collect();
        let changes =
            readings::alternatives(entry, &self.variant.rules, &self.variant.players, |_| true);
        let intervals = changes.len() * statements.len();
        let is_partial = sampled.sample.cut_short_of.is_some();
        Readings::test(statements, &changes, is_partial, |change| {
            let variant = entry.changed(&self.variant, std::slice::from_ref(change))?;
            let sampling = self.sampling.shared_by(intervals);
            let sampled = play(executor, &variant, sampling, &format!("Playing with {change}"))?;
            executor.go_on()?;
            Ok(edges(&variant, &sampled.figures).into_iter().map(|(_, edge)| edge).collect())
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
    executor.progress.stage("Solving", None);
    let cap = executor.seat(&variant).map_err(|error| exact::refusal(entry, asked, error))?.cap();

    let seats = variant.players.len();
    let shares: Vec<Measure> =
        (0..seats).flat_map(|at| [Measure::SeatPoints(at), Measure::PlayerPoints(at)]).collect();
    executor.progress.stage(doing, Some(sampling.games(executor, &variant)?));
    let sample = sampling.shared_by(free_shares(seats)).sample(executor, &variant, &shares)?;
    let figures = Figures::sampled(&entry.spec, &variant, bounds, sampling.seed, &sample);
    Ok(SampledVariant { variant, sample, figures, cap })
}

/// With two seats, one share decides the other.
fn free_shares(seats: usize) -> usize {
    if seats > 2 { seats } else { 1 }
}

/// Each share that the verdict speaks of, less the even share.
fn edges(variant: &Variant, figures: &Figures) -> Vec<(SeatOrPlayer, Option<Estimate>)> {
    let seats = figures.seats.len();
    let edge = |standing: &WinShare| Some(standing.share?.plus(-even_share(seats)));
    let free = 0..free_shares(seats);
    let mut edges = Vec::new();
    if !variant.has_one_player() {
        edges.extend(free.clone().map(|at| (SeatOrPlayer::Player(at), edge(&figures.players[at]))));
    }
    if !lead::is_confounded(variant, figures) {
        edges.extend(free.map(|at| (SeatOrPlayer::Seat(at), edge(&figures.seats[at]))));
    }
    edges
}
