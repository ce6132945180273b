//! What of a script and its sheets no game has used.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use super::instrument::Statement;
use super::read::Script;
use crate::game::RowSpec;

/// Of a script that notes each statement as it is reached, on any thread.
#[derive(Debug)]
pub struct Coverage {
    statements: Vec<Statement>,
    /// For each statement, whether the rules have reached it, and whether a strategy has.
    reached: Mutex<Vec<[bool; 2]>>,
}

/// The first of some statements in a row that no game has reached.
#[derive(Debug, Clone, PartialEq)]
pub struct Unreached {
    /// `FILE:LINE`.
    pub place: String,
    pub text: String,
    /// The words of its line, and of the line before, which mostly has its condition or its function's name.
    words: BTreeSet<String>,
}

/// A word that only one row has, in a column whose words the script mostly names.
#[derive(Debug, Clone)]
pub struct UnknownWord {
    /// Its title.
    pub row: String,
    pub column: String,
    pub word: String,
}

impl Coverage {
    pub(super) fn new(statements: Vec<Statement>) -> Self {
        Self { reached: vec![[false; 2]; statements.len()].into(), statements }
    }

    fn reached(&self) -> MutexGuard<'_, Vec<[bool; 2]>> {
        self.reached.lock().expect("nothing panics while it is held")
    }

    pub(super) fn reach(&self, statement: usize, is_a_strategy: bool) {
        self.reached()[statement][usize::from(is_a_strategy)] = true;
    }

    /// Lines of the chunk. A function that only strategies have called is no part of the rules, and is left out.
    fn unreached(&self) -> Vec<usize> {
        let reached = self.reached();
        let all = Vec::from_iter(self.statements.iter().zip(reached.iter()));
        let run_by = |who: usize| {
            BTreeSet::from_iter(all.iter().filter(|one| one.1[who]).map(|one| one.0.function))
        };
        let (of_rules, of_strategies) = (run_by(0), run_by(1));
        let is_missed = |&(statement, reached): &(&Statement, &[bool; 2])| {
            *reached == [false; 2]
                && (of_rules.contains(&statement.function)
                    || !of_strategies.contains(&statement.function))
        };
        let mut lines = Vec::new();
        let mut first: Option<&Statement> = None;
        for one in &all {
            let goes_on =
                first.is_some_and(|first| one.0.block == first.block || one.0.depth > first.depth);
            match is_missed(one) {
                true if goes_on => {}
                true => lines.push(first.insert(one.0).line),
                false => first = None,
            }
        }
        lines.dedup();
        lines
    }
}

impl Unreached {
    /// Whether it has the card's name, or a rare word of its row, or nearly that word.
    pub fn is_about(&self, card: &RowSpec, is_rare: impl Fn(&str) -> bool) -> bool {
        let is_near = |own: &str, word: &String| {
            own == word || (own.len() > 3 && strsim::damerau_levenshtein(own, word) == 1)
        };
        let mut own = card.kinds.iter().filter(|word| is_rare(word));
        self.words.contains(&card.name)
            || own.any(|own| self.words.iter().any(|word| is_near(&own.to_lowercase(), word)))
    }
}

impl Script {
    /// It is empty unless the script was read with [`Self::read_covering`].
    pub fn unreached(&self) -> Vec<Unreached> {
        let unreached = |line: usize| {
            let (place, text) = self.code.line(line);
            let near = format!("{} {text}", self.code.line(line.saturating_sub(1).max(1)).1)
                .to_lowercase();
            let words = near
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .map(String::from)
                .collect();
            Unreached { place, text, words }
        };
        self.code.coverage.iter().flat_map(|coverage| coverage.unreached()).map(unreached).collect()
    }

    /// Such a word is likely to be misspelt, or an effect that was never typed in.
    pub fn unknown_words(&self) -> Vec<UnknownWord> {
        let is_known = |word: &str| {
            self.code.mentions.has(word) || self.spec.card_rows().iter().any(|row| row.name == word)
        };
        self.all_sheets().flat_map(|sheet| sheet.unknown_words(is_known)).collect()
    }

    /// The file and the heading of each column that the script never names.
    pub fn unread_columns(&self) -> Vec<(String, String)> {
        self.all_sheets().flat_map(|sheet| sheet.unread_columns()).collect()
    }
}
