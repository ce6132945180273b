//! The folders in which trained players, and trainings that were stopped, are kept.
//!
//! All that is in them can be made again, so a file that cannot be read or written costs only time.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Trained, Training};
use crate::game::Digest;
use crate::stored::{Draft, Overwrite};

/// The files that were made longest ago go once there is more than this.
const MAX_BYTES: u64 = 2_000_000_000;

const ENDINGS: [&str; 2] = ["player", "training"];

/// The place of one player, in each of some folders.
pub struct PlayerCache(Vec<PathBuf>);

impl PlayerCache {
    /// `problem` must spell out all that the player depends on. With no folder, nothing is kept.
    pub fn new<'a>(folders: impl IntoIterator<Item = &'a Path>, problem: &str) -> Self {
        let name = Digest::default().with_bytes(problem.as_bytes()).to_string();
        Self(folders.into_iter().map(|folder| folder.join(&name)).collect())
    }

    fn files(&self, ending: &str) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(move |place| place.with_extension(ending))
    }

    /// Whether any of its folders can be written.
    pub fn can_keep(&self) -> bool {
        self.files(ENDINGS[0]).any(|path| Draft::new(&path).is_ok())
    }

    /// The file may yet turn out to be damaged.
    pub fn has_player(&self) -> bool {
        self.files(ENDINGS[0]).any(|path| path.is_file())
    }

    pub fn player(&self) -> Option<Trained> {
        self.files(ENDINGS[0]).find_map(|path| Trained::read(&path).ok()?)
    }

    /// The one that has come furthest.
    pub fn training(&self) -> Option<Training> {
        let all = self.files(ENDINGS[1]).filter_map(|path| Training::read(&path));
        all.max_by_key(Training::games)
    }

    pub fn training_kept_at(&self) -> Option<SystemTime> {
        self.files(ENDINGS[1]).filter_map(|path| path.metadata().ok()?.modified().ok()).max()
    }

    pub fn keep_training(&self, training: &Training) {
        self.keep(ENDINGS[1], |path| training.write(path).is_ok());
    }

    pub fn keep_player(&self, player: &Trained) {
        self.keep(ENDINGS[0], |path| player.write(path, Overwrite::Any).is_ok());
        self.files(ENDINGS[1]).for_each(|path| drop(fs::remove_file(path)));
    }

    /// Keeps the player in those folders that lack it.
    pub fn fill_gaps(&self, player: &Trained) {
        let lacks = |place: &&PathBuf| !place.with_extension(ENDINGS[0]).is_file();
        Self(self.0.iter().filter(lacks).cloned().collect()).keep_player(player);
    }

    fn keep(&self, ending: &str, write: impl Fn(&Path) -> bool) {
        for path in self.files(ending) {
            let folder = path.parent().expect("it is in a folder");
            // A damaged file is not written over.
            let _ = fs::create_dir_all(folder).is_ok()
                && (write(&path) || fs::remove_file(&path).is_ok() && write(&path));
            make_room(folder);
        }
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
