//! Adds a game that a person has played against the computer to a log, as `logs` reads it.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::starter::starter;
use crate::error::{Error, Result};
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::sheet::Sheet;
use crate::input::source::bytes_in;

const MAX_MEGABYTES: u64 = 50;
/// A log is added to only if it has these columns, as those of `new log` do.
const NEEDED: [&str; 4] = ["play", "player", "seat", "winner"];

/// A log as it now is.
pub struct Log {
    path: PathBuf,
    /// What must be written before any new row: a header, or the end of the last line.
    start: Vec<u8>,
    separator: u8,
    headings: Vec<String>,
    next_play: u64,
}

impl Log {
    /// The file need not be there yet.
    pub fn open(path: &Path, spec: &GameSpec) -> Result<Self> {
        let own = if path.exists() { bytes_in(path, MAX_MEGABYTES)? } else { Vec::new() };
        let start = match own.last() {
            None => starter(spec),
            Some(b'\n') => Vec::new(),
            Some(_) => b"\n".into(),
        };
        let text = String::from_utf8([&own[..], &start].concat()).unwrap_or_default();
        let read = |separator: u8| {
            let mut reader = csv::ReaderBuilder::new();
            let rows = reader
                .has_headers(false)
                .flexible(true)
                .delimiter(separator)
                .from_reader(text.as_bytes())
                .into_records();
            let mut rows = rows.flatten().map(|row| Vec::from_iter(row.iter().map(names::word)));
            let headings = rows.find(|row| {
                NEEDED.iter().all(|needed| row.iter().any(|heading| heading == needed))
            })?;
            let of_plays = headings.iter().position(|heading| heading == NEEDED[0])?;
            let last =
                rows.filter_map(|row| row.get(of_plays)?.parse::<u64>().ok()).max().unwrap_or(0);
            Some(Self {
                path: path.into(),
                start: start.clone(),
                separator,
                headings,
                next_play: last.saturating_add(1),
            })
        };
        let is_text = path.extension().is_some_and(|ending| {
            ["csv", "tsv", "txt"].iter().any(|known| ending.eq_ignore_ascii_case(known))
        });
        let has_a_folder =
            path.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.is_dir());
        b",;\t".iter().find_map(|&separator| read(separator)).filter(|_| is_text && has_a_folder).ok_or_else(|| {
            Error::input(format!("games cannot be added to {}", quote(&path.to_string_lossy()))).fix(format!(
                "name a new .csv file in a folder that is there, or one in UTF-8 with the columns {}.",
                names::listed(&NEEDED)
            ))
        })
    }

    /// Each seat's row has a cell for some of the headings.
    pub fn append(self, rows: &[Vec<(&str, String)>]) -> Result<()> {
        let line = |cells: &Vec<(&str, String)>| {
            let cell = |heading: &String| match cells
                .iter()
                .find(|cell| names::word(cell.0) == *heading)
            {
                Some((_, text)) if text.starts_with(['=', '+', '@']) => format!("'{text}"),
                Some((_, text)) => text.clone(),
                None if heading == NEEDED[0] => self.next_play.to_string(),
                None => String::new(),
            };
            self.headings.iter().map(cell).collect()
        };
        let bytes = [
            self.start.clone(),
            Sheet::as_csv(&Vec::from_iter(rows.iter().map(line)), self.separator),
        ]
        .concat();
        let written = OpenOptions::new()
            .create(true)
            .append(true)
            .open(&self.path)
            .and_then(|mut file| file.write_all(&bytes));
        written.map_err(|error| {
            Error::input(format!(
                "cannot add the game to {}: {error}",
                quote(&self.path.to_string_lossy())
            ))
            .fix("close it in any other program.")
        })
    }
}
