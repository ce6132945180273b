//! A range that a figure must lie in, and whether it does.

use serde_json::json;

use super::Question;
use crate::error::{Error, Result};
use crate::input::typed::Origin;
use crate::stats::Estimate;
use crate::study::bounds::{Outcome, Range};
use crate::study::data::{self, Data, Datum, Place};
use crate::study::summary::MANY_UNFINISHED;
use crate::study::words;

pub struct Target {
    /// Its place among the scenario's questions.
    pub question: usize,
    pub title: Option<String>,
    pub metric: String,
    pub at: Place,
    pub range: Range,
    pub origin: Origin,
}

/// A target against one figure.
#[derive(Debug, Clone)]
pub struct Verdict {
    pub study: String,
    pub title: Option<String>,
    pub figure: Datum,
    pub range: Range,
    pub outcome: Outcome,
    /// The unfinished games behind the figure, if they are many.
    pub unfinished: Option<Estimate>,
    /// The games of each variant or matchup, where `check` chose them.
    pub games: Option<u64>,
}

impl Target {
    /// One verdict for each figure that the target picks. Keys that it leaves out have their
    /// usual value if there is one, and otherwise each value must meet it.
    pub fn judge(&self, question: &Question, data: &Data) -> Result<Vec<Verdict>> {
        let (usual, figures) = (
            data.usual.besides(&self.at),
            data.figures.iter().filter(|figure| figure.metric == self.metric),
        );
        let verdict = |figure: &Datum| Verdict {
            study: question.id.clone(),
            title: self.title.clone(),
            outcome: self.range.outcome(figure.estimate),
            figure: figure.clone(),
            range: self.range,
            games: None,
            unfinished: (data.figures.iter())
                .find(|other| {
                    other.metric == "unfinished_rate"
                        && other.at == figure.at
                        && other.metric != self.metric
                })
                .and_then(|rate| rate.estimate.filter(|rate| rate.value > MANY_UNFINISHED)),
        };
        let verdicts: Vec<Verdict> = figures
            .clone()
            .filter(|figure| figure.at.has(&self.at) && figure.at.has(&usual))
            .map(verdict)
            .collect();
        if !verdicts.is_empty() {
            return Ok(verdicts);
        }
        let places: Vec<String> =
            figures.map(|figure| figure.at.in_words().trim_start().to_string()).collect();
        let fix = match places.first().map(String::as_str) {
            None => "pick another metric: these rules and players do not give that one.".into(),
            Some("") => "remove `where`: this study has only one such figure.".into(),
            Some(_) => format!("it has that figure {}.", words::some_of(places, 5)),
        };
        Err(self.origin.blame(
            Error::input(format!(
                "the study `{}` has no `{}`{}",
                question.id,
                self.metric,
                self.at.in_words()
            ))
            .fix(fix),
        ))
    }
}

impl Verdict {
    /// `` `share` of `red` at price=6 ``.
    pub fn subject(&self) -> String {
        format!("`{}` of `{}`{}", self.figure.metric, self.study, self.figure.at.in_words())
    }

    pub fn name(&self) -> String {
        self.title.as_ref().map_or(self.subject(), |title| format!("{title} ({})", self.subject()))
    }

    pub fn measured(&self) -> String {
        data::in_words(&self.figure.metric, self.figure.estimate)
    }

    pub fn allowed(&self) -> String {
        self.range.in_words(&self.figure.metric)
    }

    pub fn sentence(&self) -> String {
        let (subject, measured, allowed) = (self.subject(), self.measured(), self.allowed());
        let title = self.title.as_ref().map_or(String::new(), |title| {
            format!(
                "“{title}” {}: ",
                ["holds", "is undecided", "no longer holds"][self.outcome as usize]
            )
        });
        match (self.outcome, self.figure.estimate) {
            (Outcome::Pass, _) => format!("{title}{subject} is {measured}, and must be {allowed}."),
            (Outcome::Fail, _) => format!("{title}{subject} is {measured}, but must be {allowed}."),
            (_, None) => format!(
                "{title}{subject} cannot be measured, as no game finished or play is endless."
            ),
            _ => format!(
                "{title}{subject} is {measured}, too close to call: it must be {allowed}. Raise `games`, or move the bound."
            ),
        }
    }

    pub fn caveat(&self) -> Option<String> {
        let rate = self.unfinished?.percent();
        Some(format!(
            "Behind {}, {rate} of games are unfinished: shares leave them out, and lengths stop at `max_turns`.",
            self.subject()
        ))
    }

    pub fn json(&self) -> serde_json::Value {
        let Self { study, title, figure, range: Range { min, max }, outcome, games, unfinished } =
            self;
        json!({ "study": study, "title": title, "metric": figure.metric, "where": figure.at.json(), "min": min, "max": max, "estimate": figure.estimate, "games": games, "unfinished_rate": unfinished, "outcome": outcome })
    }
}
