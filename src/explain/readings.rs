//! What other readings of the rules do to a verdict, added to the findings of any study.

use serde_json::{Value, json};

use crate::catalogue::Change;
use crate::explain::findings::{Findings, TextTable};
use crate::explain::opening::Opening;
use crate::explain::{rounded, words};
use crate::game::GameSpec;
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::measure::paired::Effect;
use crate::stats::Estimate;
use crate::study::readings::{ReadingTrial, Readings, Statement, Support};

/// The table shows this many figures. The sentences cover all.
const MAX_COLUMNS: usize = 4;

/// A sentence names this many readings at most.
const MAX_NAMED: usize = 6;

/// How a statement and its figure are shown.
#[derive(Clone)]
pub struct StatementWording {
    /// The figure's name in the data, after `readings.`. Users' files depend on its spelling.
    pub key: String,
    /// The heading of the figure's column.
    pub heading: String,
    /// The factor from the figure to the unit that is shown.
    pub scale: f64,
    /// Whether the opening rests on it.
    pub is_main: bool,
    /// The statement, as it follows "That". `None` if it is undecided.
    pub says: Option<String>,
}

/// Picks the phrase for an effect. An inconclusive one has none.
pub fn phrase_for<T>(effect: Effect, [rises, falls, negligible]: [T; 3]) -> Option<T> {
    match effect {
        Effect::Rises => Some(rises),
        Effect::Falls => Some(falls),
        Effect::Negligible => Some(negligible),
        Effect::Inconclusive => None,
    }
}

/// Adds the sentences, table, notes, data and JSON of the readings.
pub fn add<S>(
    findings: &mut Findings,
    spec: &GameSpec,
    readings: &Readings<S>,
    wording: impl Fn(&S) -> StatementWording,
) {
    let wordings = readings.statements.iter().map(|statement| wording(&statement.subject));
    let worded = WordedReadings { spec, readings, wordings: wordings.collect() };
    if readings.is_partial() {
        let done = readings.trials.len();
        findings.interrupted(&format!("after {done} of {} other readings", readings.planned));
    } else if readings.planned == 0 {
        findings.details.push("There is no other reading to try.".into());
    }
    if !readings.trials.is_empty() {
        worded.qualify(&mut findings.opening);
        findings.details.extend(worded.sentences());
        findings.tables.push(worded.table());
        findings.notes.extend(readings.trials.iter().filter_map(|trial| {
            Some(format!("{} could not be tried, as {}.", trial.change, trial.refusal.as_ref()?))
        }));
        findings.notes.push(
            "Readings are changed one at a time. Two together could still overturn a verdict."
                .into(),
        );
    }
    for trial in &readings.trials {
        let at = Place::default().with("reading", &trial.change);
        for (wording, &figure) in worded.wordings.iter().zip(&trial.figures) {
            findings.data.add(&at, Metric::Reading(wording.key.clone()), figure);
        }
    }
    findings.insert("readings", worded.json());
}

/// A key that holds a name which the user gave ends before any remark in brackets in that name.
pub fn without_remark(key: &str) -> String {
    key.split(" (").next().unwrap_or_default().into()
}

struct WordedReadings<'a, S> {
    spec: &'a GameSpec,
    readings: &'a Readings<S>,
    /// One for each statement.
    wordings: Vec<StatementWording>,
}

impl<S> WordedReadings<'_, S> {
    fn names(&self, index: usize, support: Support) -> Vec<String> {
        self.readings.giving(index, support).map(Change::to_string).collect()
    }

    fn titles(&self, index: usize, support: Support) -> Vec<String> {
        self.readings.giving(index, support).map(|change| self.spec.change_title(change)).collect()
    }

    /// Says what the readings do to the statements that the opening rests on.
    fn qualify(&self, opening: &mut Opening) {
        let main = self.wordings.iter().enumerate().filter(|(_, wording)| wording.is_main);
        let main = Vec::from_iter(
            main.filter_map(|(index, wording)| Some((index, wording.says.as_ref()?))),
        );
        for &(index, says) in &main {
            let against = self.titles(index, Support::Overturned);
            if !against.is_empty() {
                let against = words::any_of(against, 4);
                opening
                    .caveats
                    .insert(0, format!("With {against}, it is no longer true that {says}."));
                return opening.advise(
                    "Settle which reading holds at your table before you change anything.",
                );
            }
        }
        let open =
            main.iter().map(|&(index, _)| self.names(index, Support::Unconfirmed).len()).max();
        let all = rounded::counted(self.readings.trials.len(), "other reading");
        opening.caveats.extend(open.map(|open| match (open, self.readings.trials.len()) {
            (0, 1) => "That holds under the one other reading of the rules.".into(),
            (0, _) => format!("That holds under all {all} of the rules."),
            _ => format!(
                "Of {all}, none overturns that, but {} cannot confirm it.",
                rounded::count(open)
            ),
        }));
    }

    fn sentences(&self) -> Vec<String> {
        let tried = self.readings.trials.len();
        let all = words::counted(tried as u64, "other reading");
        let verdict = self.readings.verdict();
        let mut sentences = vec![match verdict {
            None => "The verdict is inconclusive, so no reading can overturn it.".into(),
            Some(Support::Overturned) => {
                format!("The verdict depends on the reading, among {all} tried.")
            }
            Some(Support::Unconfirmed) => {
                format!("None of {all} overturns the verdict, but some cannot confirm all of it.")
            }
            Some(Support::Holds) if tried == 1 => {
                "The verdict holds under the one other reading.".into()
            }
            Some(Support::Holds) => format!("The verdict holds under all {all}."),
        }];
        if verdict != Some(Support::Holds) {
            sentences.extend((0..self.wordings.len()).filter_map(|index| self.sentence(index)));
        }
        sentences
    }

    /// How one statement fares, if it is decided.
    fn sentence(&self, index: usize) -> Option<String> {
        let says = self.wordings[index].says.as_ref()?;
        let doubts = [
            ("is overturned with", self.titles(index, Support::Overturned)),
            ("cannot be confirmed with", self.titles(index, Support::Unconfirmed)),
        ];
        let doubts: Vec<String> = doubts
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(verb, names)| format!("{verb} {}", words::any_of(names, MAX_NAMED)))
            .collect();
        let fares =
            if doubts.is_empty() { "holds under all".into() } else { doubts.join(", and ") };
        Some(format!("That {says} {fares}."))
    }

    fn table(&self) -> TextTable {
        let Readings { statements, trials, .. } = self.readings;
        let shown = &self.wordings[..self.wordings.len().min(MAX_COLUMNS)];
        let headings: Vec<String> = std::iter::once("reading".into())
            .chain(shown.iter().map(|wording| format!(">{}", wording.heading)))
            .chain(["verdict".into()])
            .collect();
        let row = |name: String, figures: &[Option<Estimate>], verdict: &str| {
            let figures = shown.iter().zip(figures).map(|(wording, figure)| {
                words::number(figure.map(|figure| figure.scaled(wording.scale)))
            });
            std::iter::once(name).chain(figures).chain([verdict.into()]).collect()
        };
        let as_asked: Vec<_> = statements.iter().map(|statement| statement.figure).collect();
        let rows = trials.iter().map(|trial| {
            let verdict = match self.readings.support(trial) {
                Support::Holds => "holds",
                Support::Unconfirmed => "unconfirmed",
                Support::Overturned => "overturned",
            };
            row(trial.change.to_string(), &trial.figures, verdict)
        });
        TextTable::new(
            &headings,
            std::iter::once(row("as asked".into(), &as_asked, "")).chain(rows),
        )
    }

    fn json(&self) -> Value {
        let statement = |(index, statement): (usize, &Statement<S>)| {
            json!({
                "figure": self.wordings[index].heading,
                "says": self.wordings[index].says,
                "estimate": statement.figure,
                "overturned_by": self.names(index, Support::Overturned),
            })
        };
        let trial = |trial: &ReadingTrial| {
            let support = self.readings.support(trial);
            json!({
                "changes": Change::json(std::slice::from_ref(&trial.change)),
                "holds": (support != Support::Unconfirmed).then_some(support == Support::Holds),
                "estimates": trial.figures,
            })
        };
        let statements: Vec<_> =
            self.readings.statements.iter().enumerate().map(statement).collect();
        let trials: Vec<_> = self.readings.trials.iter().map(trial).collect();
        json!({ "statements": statements, "trials": trials })
    }
}
