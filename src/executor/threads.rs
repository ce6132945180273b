//! Plays a batch on every thread of the pool.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{Batch, Executor};
use crate::catalogue::{Table, Variant};
use crate::error::Result;
use crate::failure::caught;
use crate::sim::inspection::Lens;
use crate::sim::{Joint, Scratch};

/// The most rotations on a sheet: few enough to stay in the cache.
const MAX_CLAIM: u64 = 512;
/// A thread claims more at a time until a claim takes this long, so that slow games still share
/// out evenly and stop soon after an interrupt. Tallies are sums, so the cuts leave no trace.
const CLAIM_TIME: Duration = Duration::from_millis(5);

/// A batch's variants, ready to play.
pub struct Tables<'a> {
    executor: &'a Executor<'a>,
    batch: &'a Batch,
    tables: Vec<Box<dyn Table>>,
    rotations: u64,
    /// The first table that no thread has set out to prepare.
    unprepared: AtomicUsize,
}

impl<'a> Tables<'a> {
    /// For about this many rotations.
    pub fn new(executor: &'a Executor<'a>, batch: &'a Batch, rotations: u64) -> Result<Self> {
        let limits =
            executor.limits.fresh().keeping_values(matches!(batch.lens, Some(Lens::Course { .. })));
        let seat = |variant: &Variant| executor.entry(variant)?.seat(variant, &limits);
        let tables: Vec<_> = batch.variants.iter().map(seat).collect::<Result<_>>()?;
        let unprepared = if batch.lens.is_none() { 0 } else { tables.len() }.into();
        Ok(Self { executor, batch, tables, rotations, unprepared })
    }

    /// Threads claim rotations in order and finish what they claim, so what has been played by a
    /// `pause` or an interrupt is always the start of them. A script or bot that fails ends it
    /// with no tally at all.
    pub fn play(&self, wanted: Range<u64>, pause: Option<Instant>, empty: &Joint) -> Result<Joint> {
        let Self { executor, batch, tables, .. } = self;
        let (interrupt, progress) = (executor.interrupt(), executor.progress);
        let unclaimed = AtomicU64::new(wanted.start);
        let tallies = executor.pool.broadcast(|_| {
            while let Some(table) = tables.get(self.unprepared.fetch_add(1, Ordering::Relaxed)) {
                table.prepare(self.rotations, &|| {
                    !interrupt.is_raised() && unclaimed.load(Ordering::Relaxed) < wanted.end
                });
            }
            let mut tally = empty.clone();
            let mut scratch = Vec::from_iter(tables.iter().map(|_| Scratch::default()));
            let (mut claim, mut reported, mut reported_at) = (1, 0, Instant::now());
            while !interrupt.is_raised() {
                let first = unclaimed.fetch_add(claim, Ordering::Relaxed);
                if first >= wanted.end {
                    break;
                }
                let began = Instant::now();
                for ((table, variant), Scratch { sheet, .. }) in
                    tables.iter().zip(&batch.variants).zip(&mut scratch)
                {
                    let rotations = first..wanted.end.min(first + claim);
                    let played = caught(|| match batch.lens {
                        Some(lens) => {
                            table.inspect(batch.seed, rotations, lens, sheet, &mut tally.inspection)
                        }
                        None => table.play(batch.seed, rotations, sheet),
                    });
                    if let Err(error) = played {
                        unclaimed.store(wanted.end, Ordering::Relaxed);
                        return Err((sheet.latest_game(), variant, error));
                    }
                }
                tally.add(&mut scratch);
                let ended = Instant::now();
                if pause.is_some_and(|pause| ended >= pause) {
                    break;
                } else if ended - began < CLAIM_TIME {
                    claim = MAX_CLAIM.min(2 * claim);
                }
                if ended - reported_at > CLAIM_TIME {
                    progress.played(tally.games() - reported);
                    (reported, reported_at) = (tally.games(), ended);
                }
            }
            progress.played(tally.games() - reported);
            Ok(tally)
        });
        let failures = tallies.iter().filter_map(|tally| tally.as_ref().err());
        if let Some((game, variant, error)) = failures.min_by_key(|failure| failure.0) {
            let replay = executor.entry(variant)?.replay_command(variant, batch.seed, *game);
            return Err(error.clone().fix(format!("`{replay}` shows it.")));
        }
        let mut total = empty.clone();
        tallies.iter().flatten().for_each(|tally| total.merge(tally));
        Ok(total)
    }
}
