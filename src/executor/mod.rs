//! Where batches run. A study hands over plain data, and gets tallies back.

mod budget;
mod cluster;
mod engines;
mod journal;
mod progress;
mod record;
mod shard;
mod solver;
mod spec;
mod stamp;
#[cfg(test)]
mod tests;
mod threads;
mod training;
mod work;

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use crate::catalogue::{Catalogue, Entry, Variant};
use crate::engine::Matchup;
use crate::engine::inspection::Lens;
use crate::engine::{Joint, Seed, Tally};
use crate::error::{Error, Result};
use crate::host::{Host, pool};
use crate::interrupt::Interrupt;
use crate::solve::Limits;
pub use budget::Budget;
pub use cluster::{Cluster, Job, Slurm};
pub use journal::Journal;
pub use progress::{Cost, Progress, Silent};
pub use record::Counted;
pub use shard::{Shard, gather};
pub use solver::Solver;
use spec::BatchSpec;
pub use stamp::Stamp;
use threads::Matchups;
pub use work::Work;
use work::{Piece, Recalled, length};

/// A step of a search goes to a cluster only once it has taken this long here.
const BRIEF: Duration = Duration::from_secs(5);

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
    /// Its first games have their scores counted. Not with a lens.
    pub scores: bool,
    /// How many usual games of its table one of its games costs, with any playouts that its lens makes.
    pub game_cost: f64,
}

impl Batch {
    pub fn new(variants: Vec<Variant>, seed: Seed, rotations: Range<u64>) -> Self {
        Self { variants, seed, rotations, lens: None, steers: false, scores: false, game_cost: 1.0 }
    }

    fn cost_of(&self, games: u64) -> Cost {
        Cost::of_a_game(&self.variants[0]) * (self.game_cost * games as f64)
    }
}

/// Where work is kept and done, beyond this process. A shard or a cluster needs the journal.
pub struct Plan {
    pub journal: Option<Journal>,
    pub shard: Option<Shard>,
    pub cluster: Option<Cluster>,
}

impl Plan {
    pub const HERE: Self = Self { journal: None, shard: None, cluster: None };
}

pub struct Executor<'a> {
    pub catalogue: &'a Catalogue,
    pub progress: &'a dyn Progress,
    pub budget: Budget<'a>,
    /// What a solve may use when it runs alone.
    pub limits: Limits,
    plan: &'a Plan,
    pool: ThreadPool,
}

impl<'a> Executor<'a> {
    /// With no number of `threads`, there is one for each core.
    pub fn new(
        catalogue: &'a Catalogue,
        progress: &'a dyn Progress,
        plan: &'a Plan,
        threads: Option<usize>,
        limits: Limits,
    ) -> Result<Self> {
        let pool = pool(threads.unwrap_or(0))?;
        let host = Host {
            gauges: progress.gauges(),
            checkpoint: plan.journal.as_ref().and_then(Journal::folder_of_players),
            shared: plan.cluster.as_ref().map(|cluster| cluster.folder_of_players().into()),
            shares_policies: false,
        };
        let limits = limits.on_threads(pool.current_num_threads()).with_host(host);
        Ok(Self { catalogue, progress, budget: Budget::new(progress), limits, plan, pool })
    }

    pub fn interrupt(&self) -> &Interrupt {
        &self.limits.interrupt
    }

    /// An error once the interrupt is raised, for work that is of no use unless it is whole.
    pub fn go_on(&self) -> Result<()> {
        if self.interrupt().is_raised() { Err(Error::interrupted()) } else { Ok(()) }
    }

    pub fn entry(&self, variant: &Variant) -> Result<&'a Entry> {
        self.catalogue.game(&variant.game)
    }

    pub fn seat(&self, variant: &Variant) -> Result<Box<dyn Matchup>> {
        self.entry(variant)?.seat(variant, &self.limits)
    }

    /// After an interrupt the tally holds the batch's first rotations, with none missing. In a
    /// shard it holds that shard's part, unless the batch steers.
    pub fn play(&self, batch: &Batch) -> Result<Joint> {
        let joint = self.recall_or_play(batch)?;
        self.budget.spend(batch.cost_of(joint.games_played()));
        Ok(joint)
    }

    fn recall_or_play(&self, batch: &Batch) -> Result<Joint> {
        let tally = |variant: &Variant| {
            let spec = &self.entry(variant)?.spec;
            let tally = Tally::new(variant.rotation(), spec.events.len()).with_wins(spec.game_type);
            Ok(match (&batch.lens, batch.scores && !spec.has_no_scores) {
                (Some(_), _) => tally,
                (None, false) => tally.with_sides(spec),
                (None, true) => tally.with_sides(spec).with_scores(),
            })
        };
        let empty = Joint::new(batch.variants.iter().map(tally).collect::<Result<_>>()?);
        // Every shard makes the same search, and the first keeps it for the merge.
        let is_kept = !batch.steers || self.plan.shard.is_none_or(|shard| shard.takes(0));
        let Some(journal) = self.plan.journal.as_ref().filter(|_| is_kept) else {
            let tables = Matchups::new(self, batch, length(&batch.rotations))?;
            return tables.play(batch.rotations.clone(), None, &empty);
        };
        let part =
            self.plan.shard.filter(|_| !batch.steers).map(|shard| shard.part_of(&batch.rotations));
        let wanted = part.unwrap_or(batch.rotations.clone());
        let spec = BatchSpec::of(batch, self.catalogue, self.limits.memory)?;
        let recall = || journal.look(|work| work.recall(&spec, &wanted, &empty));
        let each = empty.tallies.iter().map(|tally| tally.rotation.games as u64).sum::<u64>();
        let Recalled { start, gaps } = recall();
        let recalled = length(&batch.rotations) - gaps.iter().map(length).sum::<u64>();
        self.progress.recalled(batch.cost_of(each * recalled));
        if gaps.is_empty() {
            return Ok(start);
        }
        self.train_on_cluster(&batch.variants)?;
        match self.plan.cluster.as_ref().filter(|_| length(&wanted) > 1) {
            None => self.fill((batch, &spec, &empty), gaps, journal, None)?,
            Some(cluster) => {
                if batch.steers {
                    self.fill((batch, &spec, &empty), gaps, journal, Some(Instant::now() + BRIEF))?;
                }
                cluster.fill(self, (batch, &spec, &empty), recall().gaps, journal)?;
            }
        }
        Ok(recall().start)
    }

    /// Builds each of the batch's variants, with these limits.
    fn seat_all(&self, batch: &Batch, limits: Limits) -> Result<Vec<Box<dyn Matchup>>> {
        let limits = limits.keeping_values(matches!(batch.lens, Some(Lens::Course { .. })));
        let changes = match &batch.lens {
            Some(Lens::Cards(trials)) => &trials.changes[..],
            _ => &[],
        };
        let seat = |variant| self.entry(variant)?.seat_unawares(variant, changes, &limits);
        batch.variants.iter().map(seat).collect()
    }

    /// Plays the gaps here, and pauses whenever the journal is to be saved.
    fn fill(
        &self,
        (batch, spec, empty): (&Batch, &BatchSpec, &Joint),
        gaps: Vec<Range<u64>>,
        journal: &Journal,
        until: Option<Instant>,
    ) -> Result<()> {
        let tables = Matchups::new(self, batch, gaps.iter().map(length).sum())?;
        let goes_on = || self.go_on().is_ok() && until.is_none_or(|until| Instant::now() < until);
        for gap in gaps {
            let mut piece = Piece { rotations: gap.start..gap.start, tally: empty.clone() };
            while piece.rotations.end < gap.end && goes_on() {
                let (outgrown, pause) =
                    (piece.rotations.clone(), journal.due().into_iter().chain(until).min());
                piece.tally.merge(&tables.play(outgrown.end..gap.end, pause, empty)?);
                piece.rotations.end = gap.start + piece.tally.rotations();
                journal.add(self.progress, |work| work.put(spec, piece.clone(), &outgrown));
            }
        }
        Ok(())
    }
}
