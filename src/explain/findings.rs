//! What a study found, in a form that every output format can show.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::error::Error;
use crate::executor::Counted;
use crate::explain::chart::Chart;
use crate::explain::opening::Opening;
use crate::game::{Layout, Picture};
use crate::measure::bounds::RangeVerdict;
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
    pub(crate) opening: Opening,
    /// The findings in full, the most important first.
    pub(crate) details: Vec<String>,
    /// For the scorecard of a report.
    pub(crate) checks: Vec<Check>,
    /// For setting the findings under several rules side by side.
    pub(crate) verdicts: Vec<Judged>,
    pub(crate) story: Vec<Passage>,
    /// A scripted game's story a step at a time, for a page.
    pub(crate) steps: Vec<Passage>,
    pub(crate) tables: Vec<TextTable>,
    pub(crate) charts: Vec<Chart>,
    /// What the answer rests on.
    pub(crate) notes: Vec<String>,
    /// Text to copy, which ends the findings.
    pub(crate) to_paste: Option<String>,
    /// Files that were asked for, by the names that were given.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// The files for a report's folder from which `--since` goes on.
    pub(crate) for_later: Vec<(String, Vec<u8>)>,
    /// What has moved since an earlier study, and what was edited.
    pub(crate) news: Vec<String>,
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
            opening: Opening::default(),
            details: Vec::new(),
            checks: Vec::new(),
            verdicts: Vec::new(),
            steps: Vec::new(),
            story: Vec::new(),
            tables: Vec::new(),
            charts: Vec::new(),
            notes: Vec::new(),
            to_paste: None,
            files: Vec::new(),
            for_later: Vec::new(),
            news: Vec::new(),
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

    /// Marks them as partial. `when` follows "interrupted".
    pub(crate) fn interrupted(&mut self, when: &str) {
        self.partial = true;
        self.opening.partial.get_or_insert(format!("Partial result: interrupted {when}."));
    }

    /// Adds a finding to the details, and to the opening as far as it has room.
    pub(crate) fn say(&mut self, text: String) {
        self.opening.say(&text);
        self.details.push(text);
    }

    /// The details that the opening does not give already.
    pub(crate) fn further(&self) -> Vec<String> {
        self.details.iter().filter(|detail| !self.opening.holds(detail)).cloned().collect()
    }

    /// The opening, if there is one, and then the further details.
    pub(crate) fn answer(&self) -> Vec<String> {
        let opening = Some(self.opening.paragraph()).filter(|opening| !opening.is_empty());
        opening.into_iter().chain(self.further()).collect()
    }

    pub(crate) fn json(&self) -> Value {
        let mut all = Map::new();
        all.insert("format".into(), json!(FORMAT));
        all.insert("study".into(), json!(self.study));
        all.extend(self.figures.clone());
        all.insert("partial".into(), json!(self.partial));
        all.insert("question".into(), json!(self.question));
        all.insert("answer".into(), json!(self.answer()));
        all.insert("notes".into(), json!(self.notes));
        Value::Object(all)
    }
}

/// One turn or step of a replay.
#[derive(Debug, Clone, Default)]
pub struct Passage {
    pub heading: String,
    pub sentences: Vec<String>,
    /// The position after it.
    pub picture: Option<Picture>,
    pub layout: Option<Layout>,
    /// Each seat's chance to win then, by its title, where a player can tell.
    pub chances: Vec<(String, f64)>,
}

/// One thing that a study has judged.
#[derive(Debug, Clone)]
pub struct Judged {
    /// As it stands in a sentence.
    pub subject: String,
    pub verdict: &'static str,
    pub is_a_flaw: bool,
}

impl Judged {
    /// The verdict on a subject whose own words say what is wrong.
    pub const FLAW: &str = "a flaw";
}

/// One line of a scorecard.
#[derive(Debug, Clone)]
pub struct Check {
    pub title: String,
    pub outcome: RangeVerdict,
}

impl Check {
    pub fn new(title: impl Into<String>, outcome: RangeVerdict) -> Self {
        Self { title: title.into(), outcome }
    }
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
