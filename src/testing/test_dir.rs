//! A folder to work in.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::error::Result;
use crate::explain::Findings;

pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `@` starts a path in the folder, and `~` is a space within a word.
    pub fn ask(&self, command: &str) -> Result<Findings> {
        let here = format!("{}/", self.0.path().display());
        let words = command.split(' ').map(|word| word.replace('~', " ").replace('@', &here));
        crate::cli::ask_of(&super::catalogue(), words)
    }

    pub fn refusal(&self, command: &str) -> String {
        self.ask(command).map(|findings| findings.to_text()).unwrap_err().to_string()
    }
}
