//! Plays a run's games again, to write a row for each.

use crate::engine::GameRecords;
use crate::error::Result;
use crate::executor::{Counted, Executor};
use crate::report::{Record, RecordLayout};
use crate::stored::{Draft, cannot_write};

/// Scores are written as integers. If some game's are not, the file is begun again with decimals.
pub fn fill_record(record: &mut Record, counted: &Counted, executor: &Executor) -> Result<()> {
    let layout = RecordLayout {
        spec: &executor.entry(&counted.variant)?.spec,
        variant: &counted.variant,
        seed: counted.seed,
        are_scores_whole: true,
    };
    let mut are_scores_whole = true;
    let written = record.write(&layout, |write| {
        executor.record(counted, |records| {
            are_scores_whole = records.iter().all(has_whole_scores);
            if !are_scores_whole {
                return Err(cannot_write(&record.draft.path, &"a score is not a whole number"));
            }
            write(records)
        })
    });
    if are_scores_whole {
        return written;
    }
    record.draft = Draft::new(&record.draft.path)?;
    let layout = RecordLayout { are_scores_whole, ..layout };
    record.write(&layout, |write| executor.record(counted, write))
}

fn has_whole_scores(record: &GameRecords) -> bool {
    let mut scores = record.games.iter().filter_map(|(_, scores)| *scores).flatten();
    scores.all(|score| f64::from(score as i32) == score)
}
