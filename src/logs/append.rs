//! Adds a game that a person has played against the computer to a log, as `logs` reads it.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chrono::{DateTime, Utc};

pub use super::headings::Role;
use super::headings::sure_role;
use super::starter::starter;
use crate::error::{Error, Result};
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::sheet::{Sheet, inert};
use crate::input::source::bytes_in;

const MAX_MEGABYTES: u64 = 50;
/// A log is added to only if it has these columns, as those of `new log` do.
const NEEDED: [Role; 4] = [Role::Play, Role::Player, Role::Seat, Role::Winner];

/// A log as it now is.
pub struct Log {
    path: PathBuf,
    /// What must be written before any new row: a header, or the end of the last line.
    start: Vec<u8>,
    separator: u8,
    /// That of each column, if it is the first of its role.
    roles: Vec<Option<Role>>,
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
            let mut rows = rows.flatten();
            let roles = rows.find_map(|row| {
                let mut roles = Vec::new();
                for role in row.iter().map(|heading| sure_role(heading, spec)) {
                    roles.push(role.filter(|_| !roles.contains(&role)));
                }
                NEEDED.iter().all(|&needed| roles.contains(&Some(needed))).then_some(roles)
            })?;
            let of_plays = roles.iter().position(|&role| role == Some(Role::Play))?;
            let number =
                |row: csv::StringRecord| names::word(row.get(of_plays)?).parse::<u64>().ok();
            let last = rows.filter_map(number).max().unwrap_or(0);
            Some(Self {
                path: path.into(),
                start: start.clone(),
                separator,
                roles,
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
                names::listed(&NEEDED.map(Role::name))
            ))
        })
    }

    /// Each seat's row has a cell for some of the roles. The play's number and today's date are added.
    pub fn append(self, rows: &[Vec<(Role, String)>]) -> Result<()> {
        let today = DateTime::<Utc>::from(SystemTime::now()).date_naive();
        let of_the_play =
            [(Role::Play, self.next_play.to_string()), (Role::Date, today.to_string())];
        let line = |cells: &Vec<(Role, String)>| {
            let cell = |&role: &Option<Role>| {
                let found = of_the_play.iter().chain(cells).find(|cell| Some(cell.0) == role);
                found.map_or(String::new(), |(_, text)| inert(text))
            };
            self.roles.iter().map(cell).collect()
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
