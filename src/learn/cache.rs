//! The folder in which trained players, and trainings that were stopped, are kept.
//!
//! All that is in it can be made again, so a file that cannot be read or written costs only time.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Trained, Training};
use crate::game::Digest;

/// The files that were made longest ago go once there is more than this.
const MAX_BYTES: u64 = 2_000_000_000;

const ENDINGS: [&str; 2] = ["player", "training"];

/// The place of one player.
pub struct Shelf(Option<PathBuf>);

impl Shelf {
    /// `problem` must spell out all that the player depends on. With no `folder`, nothing is kept.
    pub fn new(folder: Option<&Path>, problem: &str) -> Self {
        Self(folder.map(|folder| {
            folder.join(Digest::default().with_bytes(problem.as_bytes()).to_string())
        }))
    }

    fn file(&self, ending: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.with_extension(ending))
    }

    pub fn player(&self) -> Option<Trained> {
        Trained::read(&self.file(ENDINGS[0])?).ok()?
    }

    pub fn training(&self) -> Option<Training> {
        Training::read(&self.file(ENDINGS[1])?)
    }

    pub fn keep_training(&self, training: &Training) {
        self.keep(ENDINGS[1], |path| training.write(path).is_ok());
    }

    pub fn keep_player(&self, player: &Trained) {
        self.keep(ENDINGS[0], |path| player.write(path).is_ok());
        let _ = self.file(ENDINGS[1]).map(fs::remove_file);
    }

    fn keep(&self, ending: &str, write: impl Fn(&Path) -> bool) {
        let Some(path) = self.file(ending) else { return };
        let folder = path.parent().expect("it is in a folder");
        // A damaged file is not written over.
        let _ = fs::create_dir_all(folder).is_ok()
            && (write(&path) || fs::remove_file(&path).is_ok() && write(&path));
        make_room(folder);
    }
}

/// It removes only files that are named as ours are.
fn make_room(folder: &Path) {
    let is_ours = |path: &Path| {
        let name = path.file_stem().and_then(|name| name.to_str()).unwrap_or_default();
        let has_our_ending =
            path.extension().is_some_and(|ending| ENDINGS.iter().any(|ours| ending == *ours));
        has_our_ending && name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let files =
        fs::read_dir(folder).into_iter().flatten().flatten().filter(|file| is_ours(&file.path()));
    let mut files = Vec::from_iter(files.filter_map(|file| {
        let facts = file.metadata().ok()?;
        Some((facts.modified().ok()?, facts.len(), file.path()))
    }));
    files.sort();
    let mut bytes = 0;
    for (_, size, path) in files.iter().rev() {
        bytes += size;
        if bytes > MAX_BYTES {
            let _ = fs::remove_file(path);
        }
    }
}
