//! Where batches run. A study hands over plain data, and gets tallies back.

mod progress;
mod record;
mod threads;

use std::ops::Range;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use progress::{Progress, Silent};
pub use record::Counted;

use crate::catalogue::{Catalogue, Entry, Table, Variant};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::sim::inspection::Lens;
use crate::sim::{Joint, Seed, Tally};
use crate::solve::Limits;

/// Games to play. The tally depends on nothing else.
#[derive(Debug, Clone)]
pub struct Batch {
    /// All get the same dice. They have equally long rotations.
    pub variants: Vec<Variant>,
    pub seed: Seed,
    pub rotations: Range<u64>,
    /// Only for a single variant whose seats do not rotate.
    pub lens: Option<Lens>,
    /// It is a step of a search: its result decides what is played next.
    pub steers: bool,
}

impl Batch {
    pub fn new(variants: Vec<Variant>, seed: Seed, rotations: Range<u64>) -> Self {
        Self { variants, seed, rotations, lens: None, steers: false }
    }
}

pub struct Executor<'a> {
    pub catalogue: &'a Catalogue,
    pub progress: &'a dyn Progress,
    /// What a solve may use when it runs alone.
    pub limits: Limits,
    pool: ThreadPool,
}

impl<'a> Executor<'a> {
    /// With no number of `threads`, there is one for each core.
    pub fn new(
        catalogue: &'a Catalogue,
        progress: &'a dyn Progress,
        threads: Option<usize>,
        limits: Limits,
    ) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(
            |error| {
                Error::input(format!("could not start the threads: {error}"))
                    .fix("ask for fewer with `--threads`.")
            },
        )?;
        Ok(Self {
            catalogue,
            progress,
            limits: limits.on_threads(pool.current_num_threads()),
            pool,
        })
    }

    pub fn interrupt(&self) -> &Interrupt {
        &self.limits.interrupt
    }

    pub fn entry(&self, variant: &Variant) -> Result<&'a Entry> {
        self.catalogue.game(&variant.game)
    }

    pub fn seat(&self, variant: &Variant) -> Result<Box<dyn Table>> {
        self.entry(variant)?.seat(variant, &self.limits)
    }

    /// After an interrupt the tally holds the batch's first rotations, with none missing.
    pub fn play(&self, batch: &Batch) -> Result<Joint> {
        let limits =
            self.limits.fresh().keeping_values(matches!(batch.lens, Some(Lens::Course { .. })));
        let mut tables: Vec<_> = batch
            .variants
            .iter()
            .map(|variant| self.entry(variant)?.seat(variant, &limits))
            .collect::<Result<_>>()?;
        self.pool.install(|| {
            tables
                .par_iter_mut()
                .filter(|_| batch.lens.is_none())
                .for_each(|table| table.prepare(batch.rotations.end - batch.rotations.start))
        });
        let tally = |variant: &Variant| {
            Ok(Tally::new(variant.rotation(), self.entry(variant)?.spec.events.len()))
        };
        let empty = Joint::new(batch.variants.iter().map(tally).collect::<Result<_>>()?);
        threads::play(self, &tables, batch, empty)
    }

    /// An error once the interrupt is raised, for work that is of no use unless it is whole.
    pub fn go_on(&self) -> Result<()> {
        if self.interrupt().is_raised() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Solves problems side by side, each in its part of the memory. One that needed more is
    /// solved again alone, so the results do not depend on the number of threads.
    pub fn solve_each<P: Sync, T: Send>(
        &self,
        problems: &[P],
        solve: impl Fn(&P, &Limits) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let sharers = self.pool.current_num_threads().min(problems.len()).max(1) as u64;
        let attempt = |(index, problem): (usize, &P)| {
            // The last to start would otherwise run on alone, with threads idle beside it.
            let is_late = index + (problems.len() % sharers as usize) >= problems.len();
            let threads = self.limits.threads
                / if is_late { problems.len() % sharers as usize } else { sharers as usize };
            let part = Limits::new(self.limits.memory / sharers, self.interrupt().clone())
                .on_threads(threads);
            let result = solve(problem, &part);
            let stands = sharers == 1 || !part.were_reached();
            self.progress.advance(u64::from(stands));
            (index, stands.then_some(result))
        };
        let mut attempts: Vec<_> =
            self.pool.install(|| problems.iter().enumerate().par_bridge().map(attempt).collect());
        attempts.sort_by_key(|&(index, _)| index);
        let alone = |index: usize| {
            let result = solve(&problems[index], &self.limits);
            self.progress.advance(1);
            result
        };
        attempts.into_iter().map(|(index, result)| result.unwrap_or_else(|| alone(index))).collect()
    }
}
