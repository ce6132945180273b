//! Plays a batch on every thread of the pool.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{Batch, Executor};
use crate::catalogue::Variant;
use crate::engine::Matchup;
use crate::engine::inspection::Lens;
use crate::engine::{Joint, Scratch};
use crate::error::{Error, Kind, Result};
use crate::failure::caught;
use crate::input::names::for_shell;

/// The most rotations that are played before they are tallied: few enough to stay in the cache.
const MAX_AT_ONCE: u64 = 512;
/// A thread claims more at a time until a claim takes this long, so that slow games still share
/// out evenly and stop soon after an interrupt. Tallies are sums, so the cuts leave no trace.
const CLAIM_TIME: Duration = Duration::from_millis(5);

/// A batch's variants, ready to play.
pub struct Matchups<'a> {
    executor: &'a Executor<'a>,
    batch: &'a Batch,
    tables: Vec<Box<dyn Matchup>>,
    rotations: u64,
    /// The first table that no thread has set out to prepare.
    unprepared: AtomicUsize,
}

/// The claims that have been played, added up in order.
struct Gathered {
    total: Joint,
    /// The first rotation that the total lacks.
    next: u64,
    /// By their first rotation, those that wait for an earlier one.
    early: BTreeMap<u64, Joint>,
}

impl Gathered {
    fn add(&mut self, first: u64, tally: Joint) {
        self.early.insert(first, tally);
        while let Some(tally) = self.early.remove(&self.next) {
            self.next += tally.rotations();
            self.total.merge(&tally);
        }
    }
}

/// The number of the game in which a script or a bot failed, its variant, and the error.
type Failure<'a> = (u64, &'a Variant, Error);

impl<'a> Matchups<'a> {
    /// For about this many rotations.
    pub fn new(executor: &'a Executor<'a>, batch: &'a Batch, rotations: u64) -> Result<Self> {
        let tables = executor.seat_all(batch, executor.limits.fresh())?;
        let unprepared = if batch.lens.is_none() { 0 } else { tables.len() }.into();
        Ok(Self { executor, batch, tables, rotations, unprepared })
    }

    /// Threads claim rotations in order. What has been played by a `pause` or an interrupt is always
    /// the start of them: if a slow game is given up, later ones are dropped too. A script or bot
    /// that fails ends it with no tally at all.
    pub fn play(&self, wanted: Range<u64>, pause: Option<Instant>, empty: &Joint) -> Result<Joint> {
        let Self { executor, batch, tables, .. } = self;
        let interrupt = executor.interrupt();
        let unclaimed = AtomicU64::new(wanted.start);
        let gathered =
            Gathered { total: empty.clone(), next: wanted.start, early: BTreeMap::new() };
        let gathered = Mutex::new(gathered);
        let ends = executor.pool.broadcast(|thread| {
            while let Some(table) = tables.get(self.unprepared.fetch_add(1, Ordering::Relaxed)) {
                table.prepare(self.rotations, &|| {
                    !interrupt.is_raised() && unclaimed.load(Ordering::Relaxed) < wanted.end
                });
            }
            let mut scratch = Vec::from_iter(tables.iter().map(|_| Scratch::default()));
            let mut claim = 1;
            while !interrupt.is_raised() {
                let first = unclaimed.fetch_add(claim, Ordering::Relaxed);
                if first >= wanted.end {
                    break;
                }
                let began = Instant::now();
                let end = wanted.end.min(first + claim);
                let tally = self.play_claim(first..end, empty, &mut scratch).inspect_err(|_| {
                    unclaimed.store(wanted.end, Ordering::Relaxed);
                })?;
                executor.progress.played(tally.games_played());
                executor.progress.advance(batch.cost_of(tally.games_played()));
                gathered.lock().expect("nothing panics while it is held").add(first, tally);
                let ended = Instant::now();
                if pause.is_some_and(|pause| ended >= pause) {
                    break;
                } else if ended - began < CLAIM_TIME {
                    claim *= 2;
                }
                // Claims shrink towards the end, so that the threads finish together.
                let fair = (wanted.end - end) / (4 * thread.num_threads() as u64);
                claim = claim.min(fair.max(MAX_AT_ONCE));
            }
            Ok(())
        });
        let failures = ends.into_iter().filter_map(Result::<(), Failure>::err);
        let failures = failures.filter(|(.., error)| error.kind != Kind::Interrupted);
        if let Some((game, variant, error)) = failures.min_by_key(|&(game, ..)| game) {
            let entry = executor.entry(variant)?;
            if let Some(Lens::Cards(trials)) = &batch.lens {
                let changes: String =
                    trials.changes.iter().map(|change| format!(" --set {change}")).collect();
                let game = for_shell(&entry.as_typed_here(variant).game);
                return Err(error.fix(format!(
                    "It happened in a trial of the cards, which has no `replay`. `playtest test {game}{changes}` may find it."
                )));
            }
            if let Some(Lens::Decks { .. }) = batch.lens {
                let game = for_shell(&entry.as_typed_here(variant).game);
                return Err(error.fix(format!(
                    "It happened in the search for decks, which has no `replay`. `playtest run {game} -p random:decks=any` may find it."
                )));
            }
            let replay = entry.replay_command(&entry.as_typed_here(variant), batch.seed, game);
            return Err(error.fix(format!("`{replay}` shows it.")));
        }
        Ok(gathered.into_inner().expect("nothing panics while it is held").total)
    }

    fn play_claim(
        &self,
        claim: Range<u64>,
        empty: &Joint,
        scratch: &mut [Scratch],
    ) -> Result<Joint, Failure<'a>> {
        let Batch { variants, seed, lens, .. } = self.batch;
        let mut tally = empty.clone();
        for (Scratch { results, .. }, empty) in scratch.iter_mut().zip(&empty.tallies) {
            results.wants_scores = !empty.extra.skips_scores;
        }
        for first in claim.clone().step_by(MAX_AT_ONCE as usize) {
            for ((table, variant), Scratch { results, .. }) in
                self.tables.iter().zip(variants).zip(&mut *scratch)
            {
                let rotations = first..claim.end.min(first + MAX_AT_ONCE);
                let played = caught(|| match lens {
                    Some(lens) => {
                        table.inspect(*seed, rotations, lens, results, &mut tally.inspection)
                    }
                    None => table.play(*seed, rotations, results),
                });
                played.map_err(|error| (results.latest_game(), variant, error))?;
            }
            tally.add(scratch);
        }
        Ok(tally)
    }
}
