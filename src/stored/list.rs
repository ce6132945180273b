//! `.playtest-files.json`: the files that we wrote in a folder, each with its checksum.
//!
//! It is for pages, tables and sheets, which have no room for a checksum of their own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::draft::{Draft, cannot_write, folder_of};
use super::overwrite::{Obstacle, Overwrite, Reason};
use crate::error::Result;
use crate::input::source::decode;

/// Format 1 has no `named`, counts carriage returns, and gives a record the checksum 0.
const FORMAT: u64 = 2;

/// A checksum is `None` where format 1 kept none.
type Checksums = BTreeMap<String, Option<u32>>;

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    format: u64,
    /// The files of reports.
    files: Checksums,
    /// The files that a flag named. No report removes them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    named: Checksums,
}

/// What some files that are written together are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Outputs that a flag named, such as a record.
    Named,
    /// Files of a report, which may share its folder with another.
    Report,
    /// All of the folder's report. The unedited files of earlier reports are removed.
    WholeReport,
}

pub struct FileList {
    folder: PathBuf,
    contents: Contents,
    /// Why the list itself may not be replaced.
    flaw: Option<Reason>,
}

/// A file's checksums, with and without its carriage returns. The latter is the one that is kept,
/// as version control may change line endings.
#[derive(PartialEq, Eq)]
struct Sums {
    exact: u32,
    without_returns: u32,
}

impl Sums {
    /// `None` unless it is a plain file that can be read. We write no links.
    fn of(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().filter(|facts| facts.is_file())?;
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).ok()?);
        let [mut exact, mut without_returns] = [(); 2].map(|()| crc32fast::Hasher::new());
        while let bytes @ [_, ..] = file.fill_buf().ok()? {
            exact.update(bytes);
            bytes.split(|&byte| byte == b'\r').for_each(|part| without_returns.update(part));
            let length = bytes.len();
            file.consume(length);
        }
        Some(Self { exact: exact.finalize(), without_returns: without_returns.finalize() })
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Whether the draft would change nothing in the file that it replaces.
fn is_written_already(draft: &Draft) -> bool {
    Sums::of(&draft.path).is_some_and(|old| Some(old) == Sums::of(draft.hidden_path()))
}

impl Contents {
    fn read(path: &Path) -> Result<Self, Reason> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|_| Reason::NotOurs)?,
        };
        let text = decode(&bytes).unwrap_or_default();
        let json: Value = serde_json::from_str(&text).map_err(|_| Reason::Edited)?;
        if json["format"].as_u64() > Some(FORMAT) {
            return Err(Reason::LaterFormat);
        }
        let mut contents = Self::deserialize(json).map_err(|_| Reason::Edited)?;
        if contents.format == 1 {
            contents.files.values_mut().for_each(|sum| *sum = sum.filter(|&sum| sum != 0));
        }
        Ok(contents)
    }
}

impl FileList {
    pub const NAME: &str = ".playtest-files.json";

    pub fn read(folder: &Path) -> Self {
        let read = Contents::read(&folder.join(Self::NAME));
        let flaw = read.as_ref().err().copied();
        Self { folder: folder.into(), contents: read.unwrap_or_default(), flaw }
    }

    /// The list of the folder that this file is in.
    pub fn beside(path: &Path) -> Self {
        Self::read(folder_of(path))
    }

    /// Whether it can name a file in the folder itself, on any system, that is not hidden.
    pub fn is_plain(name: &str) -> bool {
        !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':'])
    }

    /// Why the file at this path, which is in the folder, may not be replaced.
    fn reason(&self, path: &Path) -> Option<Reason> {
        path.symlink_metadata().ok()?;
        let (Contents { files, named, .. }, name) = (&self.contents, name_of(path));
        match files.get(&name).or(named.get(&name)) {
            None => Some(Reason::NotOurs),
            Some(None) => Some(Reason::NoChecksum),
            Some(Some(kept)) => match Sums::of(path) {
                Some(now) if [now.exact, now.without_returns].contains(kept) => None,
                _ => Some(Reason::Edited),
            },
        }
    }

    /// What is in the way of writing these files, which are in the folder, and then the list.
    pub fn obstacles(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<Obstacle> {
        let own = self.flaw.map(|reason| Obstacle::new(&self.folder.join(Self::NAME), reason));
        let obstacle = |path: &Path| Some(Obstacle::new(path, self.reason(path)?));
        own.into_iter()
            .chain(paths.into_iter().filter_map(|path| obstacle(path.as_ref())))
            .collect()
    }

    /// Nobody can tell whether a record of format 1 has been edited. So before a draft with other
    /// contents takes its place, this gives it a free name, and returns that.
    pub fn set_aside(&self, draft: &Draft) -> Result<Option<PathBuf>> {
        let path = &draft.path;
        if self.reason(path) != Some(Reason::NoChecksum) || is_written_already(draft) {
            return Ok(None);
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        let numbered = |number| match number {
            1 => path.with_extension(format!("old.{ending}")),
            _ => path.with_extension(format!("old-{number}.{ending}")),
        };
        let free = (1u64..).map(numbered).find(|place| place.symlink_metadata().is_err());
        let free = free.expect("the numbers outlast the files");
        std::fs::rename(path, &free).map_err(|error| cannot_write(&free, &error))?;
        Ok(Some(free))
    }

    /// Gives the drafts, which are in the folder, their names, and lists them. None is kept if
    /// anything has come in the way since the work began. A file that `is_in_use` is never removed.
    pub fn keep(
        folder: &Path,
        drafts: Vec<Draft>,
        purpose: Purpose,
        overwrite: Overwrite,
        is_in_use: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>> {
        // Commands that run side by side take turns at the list, where a folder can be locked.
        let _lock = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        let mut list = Self::read(folder);
        let changing = drafts.iter().filter(|draft| !is_written_already(draft));
        overwrite.check(list.obstacles(changing.map(|draft| &draft.path)))?;
        let own = Draft::new(&folder.join(Self::NAME))?;
        // If one cannot take its name, as when a spreadsheet has it open, those before it are still listed.
        let written: Result<Vec<PathBuf>> =
            drafts.into_iter().map(|draft| list.add(draft, purpose)).collect();
        if let (Ok(written), Purpose::WholeReport) = (&written, purpose) {
            list.remove_unedited(|path| !written.contains(&path.into()) && !is_in_use(path));
        }
        let Contents { format, files, named } = &mut list.contents;
        *format = FORMAT;
        for checksums in [files, named] {
            checksums.retain(|name, _| folder.join(name).exists());
        }
        own.holding(format!("{:#}\n", serde_json::json!(list.contents)).as_bytes())?.keep()?;
        written
    }

    fn add(&mut self, draft: Draft, purpose: Purpose) -> Result<PathBuf> {
        let checksum = Sums::of(draft.hidden_path()).map(|sums| sums.without_returns);
        let path = draft.keep()?;
        let Contents { files, named, .. } = &mut self.contents;
        let (own, other) = if purpose == Purpose::Named { (named, files) } else { (files, named) };
        other.remove(&name_of(&path));
        own.insert(name_of(&path), checksum);
        Ok(path)
    }

    /// Removes those files of reports that are stale, and that nobody has edited.
    fn remove_unedited(&self, is_stale: impl Fn(&Path) -> bool) {
        let names = self.contents.files.keys().filter(|name| Self::is_plain(name));
        for path in names.map(|name| self.folder.join(name)) {
            if is_stale(&path) && self.reason(&path).is_none() {
                let _ = std::fs::remove_file(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{TestDir, assert_says, seeded};

    fn write(dir: &TestDir, name: &str, contents: &[u8], purpose: Purpose) -> Result<()> {
        let draft = Draft::new(&dir.path(name))?.holding(contents)?;
        FileList::keep(&dir.path(""), vec![draft], purpose, Overwrite::Ours, |_| false).map(drop)
    }

    #[test]
    fn other_line_endings_are_no_edit() {
        for (written, checked_out) in [("a\nb\n", "a\r\nb\r\n"), ("a\r\nb\r\n", "a\nb\n")] {
            let dir = TestDir::new();
            write(&dir, "f", written.as_bytes(), Purpose::Report).unwrap();
            write(dir.write("f", checked_out), "f", b"new", Purpose::Report).unwrap();
            assert_eq!(dir.read("f"), "new");
        }
    }

    #[test]
    fn a_list_that_is_damaged_or_from_a_later_release_is_not_replaced() {
        for (list, why) in [("<<<<<<< HEAD", "has been changed"), ("{\"format\":3}", "a newer")] {
            let dir = TestDir::new();
            let refusal = write(dir.write(FileList::NAME, list), "f", b"", Purpose::Named);
            assert_says(&refusal.unwrap_err().to_string(), why);
            assert_eq!((dir.read(FileList::NAME), dir.path("f").exists()), (list.into(), false));
        }
    }

    #[test]
    fn a_list_cannot_have_a_file_outside_its_folder_removed() {
        let (dir, sum) = (TestDir::new(), crc32fast::hash(b"mine"));
        let list = format!(r#"{{"format":2,"files":{{"../notes":{sum},"notes":{sum}}}}}"#);
        dir.write("notes", "mine")
            .write("out/notes", "mine")
            .write("out/.playtest-files.json", list);
        FileList::keep(&dir.path("out"), vec![], Purpose::WholeReport, Overwrite::Ours, |_| false)
            .unwrap();
        assert_eq!(["notes", "out/notes"].map(|name| dir.path(name).exists()), [true, false]);
    }

    #[cfg(unix)]
    #[test]
    fn files_that_are_written_side_by_side_are_all_listed() {
        let (dir, names) = (&TestDir::new(), ["a", "b", "c", "d", "e", "f"]);
        std::thread::scope(|scope| {
            for name in names {
                scope.spawn(move || write(dir, name, b"ours", Purpose::Named).unwrap());
            }
        });
        assert_eq!(FileList::read(&dir.path("")).obstacles(names.map(|name| dir.path(name))), []);
    }

    proptest! {
        #![proptest_config(seeded(40))]
        #[test]
        fn what_a_person_wrote_outlasts_any_order_of_outputs(
            steps in prop::collection::vec((0..3usize, 0..4usize), 1..12),
        ) {
            let (dir, mut theirs) = (TestDir::new(), BTreeMap::new());
            for (step, (file, writer)) in steps.into_iter().enumerate() {
                let (name, text) = (["a", "b", "c"][file], format!("step {step}"));
                match [Purpose::Named, Purpose::Report, Purpose::WholeReport].get(writer) {
                    Some(&purpose) => {
                        let written = write(&dir, name, text.as_bytes(), purpose);
                        prop_assert_eq!(written.is_ok(), !theirs.contains_key(name));
                    }
                    None => {
                        dir.write(name, &text);
                        theirs.insert(name, text);
                    }
                }
                prop_assert!(theirs.iter().all(|(name, text)| dir.read(name) == *text));
            }
        }
    }
}
