//! A policy as files, for the tasks on a cluster: an envelope that describes it, and its columns as
//! they lie in memory. Blocks of zeros are left out.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};
use zerocopy::IntoBytes;

use super::table::{Slots, Word};
use super::{Cap, Column, Numbering, Policy};
use crate::error::Result;
use crate::stored::{Draft, cannot_write, envelope};

const KIND: &str = "solved player";
const COLUMNS: &str = "columns";
/// In words.
const BLOCK: usize = 4096;

#[derive(Serialize, Deserialize)]
struct PolicyFile {
    /// What it was solved for.
    problem: String,
    outcomes_weighed: u64,
    numbering: Numbering,
    value: f64,
    cap: Cap,
    largest_payoff: Option<f64>,
    /// The key of each slot, where they are sparse.
    keys: Option<Layout>,
    choices: Layout,
    values: Option<Layout>,
    /// Of the columns.
    checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct Layout {
    length: usize,
    /// The numbers of those that are written.
    blocks: Vec<usize>,
}

impl Layout {
    fn write<T: Word>(words: &[T], to: &mut impl Write, sum: &mut Hasher) -> std::io::Result<Self> {
        let mut blocks = Vec::new();
        for (number, block) in words.chunks(BLOCK).map(<[T]>::as_bytes).enumerate() {
            if block.iter().any(|&byte| byte != 0) {
                to.write_all(block)?;
                sum.update(block);
                blocks.push(number);
            }
        }
        Ok(Self { length: words.len(), blocks })
    }

    fn read<T: Word>(&self, from: &mut impl Read, sum: &mut Hasher) -> Option<Vec<T>> {
        let mut words = vec![T::default(); self.length];
        for &number in &self.blocks {
            let block = words.chunks_mut(BLOCK).nth(number)?.as_mut_bytes();
            from.read_exact(block).ok()?;
            sum.update(block);
        }
        Some(words)
    }
}

impl Policy {
    /// The envelope comes last, so the policy is whole once `path` is there.
    pub fn write(&self, path: &Path, problem: &str, outcomes_weighed: u64) -> Result<()> {
        let keys = match &self.slots {
            Slots::Dense => None,
            Slots::Sparse(slots) => {
                let mut keys = vec![0; slots.len()];
                slots.iter().for_each(|(&key, &slot)| keys[slot as usize] = key);
                Some(keys)
            }
        };
        let draft = Draft::new(&path.with_extension(COLUMNS))?;
        let columns = || {
            let (to, mut sum) = (&mut BufWriter::new(draft.file()), Hasher::new());
            let file = PolicyFile {
                problem: problem.into(),
                outcomes_weighed,
                numbering: self.numbering,
                value: self.value,
                cap: self.cap,
                largest_payoff: self.largest_payoff,
                keys: keys.map(|keys| Layout::write(&keys, to, &mut sum)).transpose()?,
                choices: Layout::write(&self.choices, to, &mut sum)?,
                values: (self.values.as_ref())
                    .map(|values| Layout::write(values, to, &mut sum))
                    .transpose()?,
                checksum: sum.finalize(),
            };
            to.flush().map(|()| file)
        };
        let file = columns().map_err(|error| cannot_write(&draft.path, &error))?;
        draft.keep()?;
        envelope::write(path, KIND, &file).map(drop)
    }

    /// With the outcomes that were weighed for it. `None` unless it is there, whole, and for this problem.
    pub fn read(path: &Path, problem: &str) -> Option<(Self, u64)> {
        let file = envelope::read::<PolicyFile>(path, KIND).ok()??;
        let from = &mut BufReader::new(File::open(path.with_extension(COLUMNS)).ok()?);
        let mut sum = Hasher::new();
        let slots = match &file.keys {
            Some(keys) => Slots::Sparse(keys.read(from, &mut sum)?.into_iter().zip(0..).collect()),
            None => Slots::Dense,
        };
        let choices = Column::Listed(file.choices.read(from, &mut sum)?);
        let values = match &file.values {
            Some(values) => Some(Column::Listed(values.read(from, &mut sum)?)),
            None => None,
        };
        let PolicyFile { numbering, value, cap, largest_payoff, .. } = file;
        let policy = Self { slots, choices, values, numbering, value, cap, largest_payoff };
        (file.problem == problem && file.checksum == sum.finalize())
            .then_some((policy, file.outcomes_weighed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestDir;

    #[test]
    fn a_policy_reads_back_only_whole_and_for_its_own_problem() {
        let mut choices = vec![0; 3 * BLOCK + 5];
        (choices[1], choices[3 * BLOCK + 4]) = (2, 7);
        let policy = Policy {
            slots: Slots::Sparse([(90, 0), (0, 1), (1 << 40, 2)].into_iter().collect()),
            choices: Column::Listed(choices.clone()),
            values: Some(Column::Listed(vec![5, 0, -6])),
            numbering: Numbering::timeless(1 << 41),
            value: 0.1 + 0.2,
            cap: Cap::Played,
            largest_payoff: None,
        };
        let dir = TestDir::new();
        let (path, columns) = (dir.path("p.policy"), dir.path("p.columns"));
        policy.write(&path, "pig", 9).unwrap();
        let (read, weighed) = Policy::read(&path, "pig").unwrap();
        assert_eq!(
            (&read.choices[..], read.values.as_deref()),
            (&choices[..], Some(&[5, 0, -6][..]))
        );
        assert_eq!([0, 1 << 40, 3].map(|key| read.slots.find(key)), [Some(1), Some(2), None]);
        assert_eq!((read.value, read.cap, weighed), (0.1 + 0.2, Cap::Played, 9));
        assert!(Policy::read(&path, "boxer").is_none());

        let mut bytes = std::fs::read(&columns).unwrap();
        assert_eq!(bytes.len(), 3 * 8 + (BLOCK + 5) * 2 + 3 * 8);
        bytes[100] ^= 1;
        for damaged in [&bytes[..], &bytes[..50]] {
            std::fs::write(&columns, damaged).unwrap();
            assert!(Policy::read(&path, "pig").is_none());
        }
    }
}
