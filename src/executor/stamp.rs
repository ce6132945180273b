//! Which question some stored work belongs to, and which engine did it.

use serde::{Deserialize, Serialize};

use crate::input::names::{quote, shortened};
use crate::input::surroundings::Checksums;

/// Rises with any release that changes what all games share: the dice, the tallies or the solver's
/// values. Each game and each player has a number of its own too, which is kept with its work.
pub const ENGINE: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stamp {
    engine: u32,
    release: String,
    /// The command as it was typed.
    pub command: String,
    /// The command in standard spelling.
    #[serde(rename = "gist")]
    pub canonical_command: String,
    /// The scripts, cards, bots and scenarios that it read.
    pub files: Checksums,
}

impl Stamp {
    pub fn new(command: String, canonical_command: String, files: Checksums) -> Self {
        Self {
            engine: ENGINE,
            release: env!("CARGO_PKG_VERSION").into(),
            command,
            canonical_command,
            files,
        }
    }

    /// The command's words, but for the level of play. That only picks among games, and each tally
    /// records its own players.
    fn question(&self) -> Vec<String> {
        let mut words = shell_words::split(&self.canonical_command).unwrap_or_default();
        while let Some(flag) =
            words.iter().position(|word| word == "--level" || word == "--training")
        {
            words.drain(flag..words.len().min(flag + 2));
        }
        words
    }

    /// Why work with this stamp is of no use to the question `asked`. It completes "the file …".
    pub fn unlike(&self, asked: &Self) -> Option<String> {
        let mut names = self.files.keys().chain(asked.files.keys());
        if self.engine != asked.engine {
            let [its, ours] = [self, asked].map(|stamp| {
                format!("engine {} (playtest {})", stamp.engine, shortened(&stamp.release, 20))
            });
            Some(format!("was played by {its}, whose games are not those of {ours}"))
        } else if self.question() != asked.question() {
            Some(format!("belongs to another question, `{}`", shortened(&self.command, 400)))
        } else {
            let changed = names.find(|&name| self.files.get(name) != asked.files.get(name))?;
            Some(format!("was made with another version of {}", quote(changed)))
        }
    }
}
