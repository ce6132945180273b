//! What a study found, in a form that every output format can show.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::error::Error;
use crate::executor::Counted;
use crate::explain::chart::Chart;
use crate::game::Picture;
use crate::measure::data::Data;

/// The version of the JSON findings. Fields may be added within a version.
const FORMAT: u32 = 1;

/// The answer to one question: words, tables and charts, and the same figures as JSON.
///
/// ```
/// let findings = playtest::ask(["run", "pig", "--games", "1000"])?;
/// assert!(findings.to_text().starts_with("Who wins Pig"));
/// assert!(findings.to_json().contains(r#""games": 1000"#));
/// assert!(!findings.is_partial());
/// assert_eq!(findings.exit_code(), 0);
/// # Ok::<(), playtest::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Findings {
    pub(crate) study: &'static str,
    pub(crate) question: String,
    /// The verdict, most important sentence first.
    pub(crate) answer: Vec<String>,
    /// The answer in brief, where its first sentence is not that.
    pub(crate) headline: Option<String>,
    pub(crate) story: Vec<Passage>,
    pub(crate) tables: Vec<TextTable>,
    pub(crate) charts: Vec<Chart>,
    /// What the answer rests on.
    pub(crate) notes: Vec<String>,
    /// Text to copy, which ends the findings.
    pub(crate) to_paste: Option<String>,
    /// Files that were asked for, by the names that were given.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    pub(crate) data: Data,
    /// The games of a run, for a record of them.
    pub(crate) counted: Option<Counted>,
    pub(crate) partial: bool,
    pub(crate) exit_code: u8,
    /// What cut a replay short. It is reported after the story.
    pub(crate) failure: Option<Error>,
    figures: Map<String, Value>,
}

impl Findings {
    /// `figures` is a struct, whose fields go at the top of the JSON.
    pub(crate) fn new(study: &'static str, question: String, figures: &impl Serialize) -> Self {
        let Ok(Value::Object(figures)) = serde_json::to_value(figures) else {
            unreachable!("figures are a struct of plain data");
        };
        Self {
            study,
            question,
            answer: Vec::new(),
            headline: None,
            story: Vec::new(),
            tables: Vec::new(),
            charts: Vec::new(),
            notes: Vec::new(),
            to_paste: None,
            files: Vec::new(),
            data: Data::default(),
            counted: None,
            partial: false,
            exit_code: 0,
            failure: None,
            figures,
        }
    }

    /// Adds a field to the JSON.
    pub(crate) fn insert(&mut self, name: &str, value: Value) {
        self.figures.insert(name.into(), value);
    }

    /// Whether the study was interrupted, so that it rests on less than was asked for.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// The findings as `--json` prints them.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.json())
    }

    /// The code with which the command line exits: 0, or for `check` 1 if a target failed and 3 if
    /// one is undecided, 4 if `test` found a problem, or 130 if the findings are partial.
    pub fn exit_code(&self) -> u8 {
        if self.partial { 130 } else { self.exit_code }
    }

    /// The answer in brief, for an index.
    pub(crate) fn headline(&self) -> String {
        self.headline.clone().or(self.answer.first().cloned()).unwrap_or_default()
    }

    pub(crate) fn json(&self) -> Value {
        let mut all = Map::new();
        all.insert("format".into(), json!(FORMAT));
        all.insert("study".into(), json!(self.study));
        all.extend(self.figures.clone());
        all.insert("partial".into(), json!(self.partial));
        all.insert("question".into(), json!(self.question));
        all.insert("answer".into(), json!(self.answer));
        all.insert("notes".into(), json!(self.notes));
        Value::Object(all)
    }
}

/// One turn of a replay.
#[derive(Debug, Clone)]
pub struct Passage {
    pub heading: String,
    pub sentences: Vec<String>,
    /// The position after it.
    pub picture: Option<Picture>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// Rows of text, ready to read.
#[derive(Debug, Clone)]
pub struct TextTable {
    pub columns: Vec<(String, Align)>,
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    /// A heading that starts with `>` marks a column of figures, which is set to the right.
    pub fn new(headings: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let column = |heading: &str| match heading.strip_prefix('>') {
            Some(heading) => (heading.into(), Align::Right),
            None => (heading.into(), Align::Left),
        };
        Self {
            columns: headings.iter().map(|heading| column(heading.as_ref())).collect(),
            rows: rows.into_iter().collect(),
        }
    }
}
