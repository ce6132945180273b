//! Plays a run's games again for their lines, in order and a bounded number at a time.

use rayon::prelude::*;

use super::{Cost, Executor};
use crate::catalogue::Variant;
use crate::engine::{GameRecords, Seed};
use crate::error::Result;

/// Games in memory at once. It is fixed, so that a file's bytes do not depend on the machine.
const PAGE: u64 = 100_000;

/// The games that a run counted.
#[derive(Debug, Clone)]
pub struct Counted {
    pub variant: Variant,
    pub seed: Seed,
    pub games: u64,
}

impl Executor<'_> {
    pub fn record(
        &self,
        counted: &Counted,
        mut write: impl FnMut(&[GameRecords]) -> Result<()>,
    ) -> Result<()> {
        self.budget.extend(Cost::of_a_game(&counted.variant) * counted.games as f64);
        self.progress.doing("Recording");
        self.each_record(counted, &mut write)
    }

    /// As [`Self::record`], within the stage that is going on.
    pub fn each_record(
        &self,
        Counted { variant, seed, games }: &Counted,
        mut write: impl FnMut(&[GameRecords]) -> Result<()>,
    ) -> Result<()> {
        let (table, piece) = (self.seat(variant)?, (games / 1000).clamp(1, 1000));
        for start in (0..*games).step_by(PAGE as usize) {
            let end = (start + PAGE).min(*games);
            let record = |first: u64| {
                self.go_on()?;
                let record = table.records(*seed, first..end.min(first + piece));
                self.progress.advance(Cost::of_a_game(variant) * record.games.len() as f64);
                Ok(record)
            };
            let firsts: Vec<u64> = (start..end).step_by(piece as usize).collect();
            write(
                &self
                    .pool
                    .install(|| firsts.into_par_iter().map(record).collect::<Result<Vec<_>>>())?,
            )?;
        }
        Ok(())
    }
}
