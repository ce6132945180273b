//! Plays a batch on every thread of the pool.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{Batch, Executor};
use crate::catalogue::Table;
use crate::error::Result;
use crate::failure::caught;
use crate::sim::{Joint, Scratch};

/// The most rotations on a sheet: few enough to stay in the cache.
const MAX_CLAIM: u64 = 512;

/// A thread claims more at a time until a claim takes this long, so that slow games still share
/// out evenly and stop soon after an interrupt. Tallies are sums, so the cuts leave no trace.
const CLAIM_TIME: Duration = Duration::from_millis(5);

/// Threads claim rotations in order and finish what they claim, so what has been played is
/// always the start of the batch. A script or bot that fails ends it with no tally at all.
pub fn play(
    executor: &Executor,
    tables: &[Box<dyn Table>],
    batch: &Batch,
    empty: Joint,
) -> Result<Joint> {
    let unclaimed = AtomicU64::new(batch.rotations.start);
    let tallies = executor.pool.broadcast(|_| {
        let (mut tally, mut scratch) =
            (empty.clone(), Vec::from_iter(tables.iter().map(|_| Scratch::default())));
        let (mut claim, mut unreported, mut reported_at) = (1, 0, Instant::now());
        while !executor.interrupt().is_raised() {
            let first = unclaimed.fetch_add(claim, Ordering::Relaxed);
            if first >= batch.rotations.end {
                break;
            }
            let began = Instant::now();
            for ((table, variant), scratch) in tables.iter().zip(&batch.variants).zip(&mut scratch)
            {
                let rotations = first..batch.rotations.end.min(first + claim);
                let played = caught(|| match batch.lens {
                    Some(lens) => table.inspect(
                        batch.seed,
                        rotations,
                        lens,
                        &mut scratch.sheet,
                        &mut tally.inspection,
                    ),
                    None => table.play(batch.seed, rotations, &mut scratch.sheet),
                });
                if let Err(error) = played {
                    unclaimed.store(batch.rotations.end, Ordering::Relaxed);
                    return Err((scratch.sheet.latest_game(), variant, error));
                }
                unreported += scratch.sheet.games.len() as u64;
            }
            tally.add(&mut scratch);
            let ended = Instant::now();
            if ended - began < CLAIM_TIME {
                claim = MAX_CLAIM.min(2 * claim);
            }
            if ended - reported_at > CLAIM_TIME {
                executor.progress.played(std::mem::take(&mut unreported));
                reported_at = ended;
            }
        }
        executor.progress.played(unreported);
        Ok(tally)
    });
    if let Some((game, variant, error)) =
        tallies.iter().filter_map(|tally| tally.as_ref().err()).min_by_key(|failure| failure.0)
    {
        return Err(error.clone().fix(format!(
            "`{}` shows it.",
            executor.entry(variant)?.replay_command(variant, batch.seed, *game)
        )));
    }
    Ok(tallies.iter().flatten().fold(empty, |mut total, tally| {
        total.merge(tally);
        total
    }))
}
