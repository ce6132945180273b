//! One of several equal parts of a study, and the files that bring them together again.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::journal::Journal;
use super::stamp::Stamp;
use super::work::{Work, length};
use crate::error::{Error, Result};
use crate::input::names::{quote, shortened, some_of};
use crate::input::numbers;
use crate::input::surroundings::Surroundings;
use crate::stored::{Draft, Overwrite, envelope};

const KIND: &str = "shard";
const MAX_SHARDS: u64 = 10_000;
const MAX_NAMED: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub number: u64,
    pub of: u64,
}

#[derive(Serialize, Deserialize)]
struct File<W> {
    shard: Shard,
    stamp: Stamp,
    work: W,
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.of)
    }
}

impl Shard {
    /// From `I/N`.
    pub fn parse(typed: &str) -> Result<Self> {
        let (number, of) = typed.split_once('/').ok_or_else(|| {
            Error::input(format!("{} is not a shard", quote(typed)))
                .fix("write the second of five as 2/5.")
        })?;
        let of = numbers::count(of, 1, MAX_SHARDS)?;
        Ok(Self { number: numbers::count(number, 1, of)?, of })
    }

    /// Its rotations. Where there are too few to go round, every shard plays them all.
    pub fn part_of(self, rotations: &Range<u64>) -> Range<u64> {
        let all = length(rotations);
        let end = |number: u64| rotations.start + all * number / self.of;
        if all < self.of { rotations.clone() } else { end(self.number - 1)..end(self.number) }
    }

    /// Whether it takes the item at this place in a list.
    pub fn takes(self, place: usize) -> bool {
        place as u64 % self.of == self.number - 1
    }

    /// Its file in this folder. It fails now, and not after the long run, if that cannot be
    /// written or, short of `--force`, holds anything but this very shard.
    pub fn place(self, folder: &Path, asked: &Stamp, overwrite: Overwrite) -> Result<PathBuf> {
        let path = folder.join(format!("shard-{}-of-{}.jsonl", self.number, self.of));
        if overwrite == Overwrite::Any {
            return Draft::new(&path).map(|_| path);
        }
        let elsewhere = "Give `--out` another folder, or add `--force` to replace it.";
        let earlier =
            envelope::read::<File<Work>>(&path, KIND).map_err(|error| error.fix(elsewhere))?;
        match earlier.and_then(|file| file.stamp.unlike(asked)) {
            Some(why) => Err(Error::input(format!("{} {why}", named(&path))).fix(elsewhere)),
            None => Draft::new(&path).map(|_| path),
        }
    }

    pub fn write(
        self,
        path: &Path,
        stamp: Stamp,
        journal: &Journal,
        overwrite: Overwrite,
    ) -> Result<PathBuf> {
        journal
            .look(|work| envelope::save(path, KIND, &File { shard: self, stamp, work }, overwrite))
    }
}

fn named(path: &Path) -> String {
    quote(&path.to_string_lossy())
}

/// The work of a whole set of shards: files, or folders with them at most one folder down.
pub fn gather(places: &[PathBuf], surroundings: &Surroundings) -> Result<Journal> {
    let (mut found, mut work) = (Vec::new(), Work::default());
    for place in places {
        let paths = if place.is_dir() { files_in(place, 1) } else { vec![place.clone()] };
        let missing = || {
            Error::input(format!("there is no shard at {}", named(place)))
                .fix("name the folders that `--shard I/N --out DIR` wrote to.")
        };
        paths.first().ok_or_else(missing)?;
        for path in paths {
            let file: File<Work> = envelope::read(&path, KIND)
                .map_err(|error| error.fix("Play that shard again."))?
                .ok_or_else(missing)?;
            surroundings.protect(&path);
            work.absorb(file.work);
            found.push((path, file.shard, file.stamp));
        }
    }
    whole_set(&found).map(|stamp| Journal::of(stamp.clone(), work))
}

fn files_in(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    let shards = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match path.is_dir() {
            true if depth > 0 => files_in(&path, depth - 1),
            false if name.starts_with("shard-") && name.ends_with(".jsonl") => vec![path],
            _ => Vec::new(),
        }
    };
    paths.into_iter().flat_map(shards).collect()
}

/// The stamp of the first shard, if each is there once and no other is. `found` is not empty.
fn whole_set(found: &[(PathBuf, Shard, Stamp)]) -> Result<&Stamp> {
    let unlike = |(_, shard, stamp): &(PathBuf, Shard, Stamp),
                  (_, usual, asked): &(PathBuf, Shard, Stamp)| {
        let split = (shard.of != usual.of
            || !(1..=usual.of.min(MAX_SHARDS)).contains(&shard.number))
        .then(|| format!("is shard {shard}, of a study that was split another way"));
        stamp.unlike(asked).or(split)
    };
    // The odd one out is named, even if it comes first.
    let peers = |one: &_| found.iter().filter(|other| unlike(other, one).is_none()).count();
    let usual =
        found.iter().take(MAX_NAMED).rev().max_by_key(|&one| peers(one)).expect("there is one");
    let mut by_number = BTreeMap::new();
    for one @ (path, shard, _) in found {
        if let Some(why) = unlike(one, usual) {
            return Err(Error::input(format!("{} {why}", named(path))).fix(format!(
                "It does not go with {}. Leave it out, or play that shard again.",
                named(&usual.0)
            )));
        } else if let Some((earlier, ..)) = by_number.insert(shard.number, one) {
            let [earlier, path] = [earlier, path].map(|path| named(path));
            return Err(Error::input(format!(
                "shard {shard} is given twice, as {earlier} and {path}"
            ))
            .fix("leave one of them out."));
        }
    }
    let of = usual.1.of.min(MAX_SHARDS);
    let missing: Vec<String> = (1..=of)
        .filter(|number| !by_number.contains_key(number))
        .map(|number| Shard { number, of }.to_string())
        .collect();
    let Some(first) = missing.first() else { return Ok(&by_number[&1].2) };
    let (shards, are) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
    Err(Error::input(format!("{shards} {} {are} missing", some_of(missing.clone(), MAX_NAMED)))
        .fix(format!(
            "name every shard's folder. `{} --shard {first} --out DIR` plays shard {first}.",
            shortened(&usual.2.command, 400)
        )))
}
