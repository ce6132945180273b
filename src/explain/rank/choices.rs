//! The named answers to each question: in words, as a table and as JSON.

use serde_json::{Value, json};

use super::sentences::{clauses, rounded};
use super::tables::{or_dash, percent};
use crate::explain::findings::TextTable;
use crate::explain::words::capitalised;
use crate::lab::objective::{Objective, Scale, Yardstick};
use crate::lab::verdict::Verdict;
use crate::measure::figures::part;
use crate::study::rank::answers::{Question, RankedAnswer};

impl Question {
    /// `answers to “place”`, or `moves` where there is no question.
    pub fn noun(&self, count: usize) -> String {
        let ending = if count == 1 { "" } else { "s" };
        if self.text.is_empty() {
            format!("move{ending}")
        } else {
            format!("answer{ending} to “{}”", self.text)
        }
    }

    /// `place: mine`.
    pub fn label(&self, answer: &RankedAnswer) -> String {
        if self.text.is_empty() {
            answer.name.clone()
        } else {
            format!("{}: {}", self.text, answer.name)
        }
    }

    /// One sentence on the answers with these `verdicts`, if there are any.
    pub fn sentence(&self, verdicts: &[Verdict]) -> Option<String> {
        let with = |verdict| {
            let those = self.answers.iter().filter(|one| one.judged.verdict == verdict);
            those.map(|one| one.name.clone()).collect()
        };
        Some(format!("Of the {}, {}.", self.noun(2), clauses(verdicts, with)?))
    }

    /// What a use of the answer is worth.
    pub fn evidence(
        &self,
        answer: &RankedAnswer,
        objective: Objective,
        scale: Scale,
    ) -> Option<String> {
        let gain = answer.judged.worth?.value - scale.even();
        let gain = match objective.yardstick {
            Yardstick::Payoff => rounded(objective, gain),
            _ => format!("{:.1} points of {}", 100.0 * gain, objective.noun()),
        };
        let rate = percent(Some(answer.uptake.pick_rate()?.value));
        Some(capitalised(&format!(
            "players pick {} in {rate} of the choices that offer it, and to be denied it once costs {gain}.",
            answer.name
        )))
    }

    pub fn table(&self, objective: Objective) -> TextTable {
        let row = |one: &RankedAnswer| {
            let uses = one.uptake.copies as f64
                / (one.uptake.games.max(1) * objective.seats as u64) as f64;
            vec![
                one.name.clone(),
                one.judged.verdict.label().into(),
                objective.size(one.judged.worth),
                or_dash(
                    one.evidence
                        .forced_alone
                        .map(|forced| super::tables::forced(objective, forced)),
                ),
                percent(one.uptake.pick_rate().map(|rate| rate.value)),
                format!("{uses:.1}"),
            ]
        };
        TextTable::new(
            &[&*self.noun(1), "verdict", ">one use", ">forced", ">picked", ">uses"],
            self.answers.iter().map(row),
        )
    }

    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.answers.iter().map(|one| {
            json!({
                "question": self.text,
                "name": one.name,
                "verdict": one.judged.verdict,
                "reason": one.judged.reason,
                "worth": one.judged.worth,
                "all_uses": one.evidence.uses.map(|uses| uses.worth),
                "forced": one.evidence.forced_alone,
                "taken": one.uptake.pick_rate(),
            })
        })
    }

    /// The answer that is too strong and is worth most, if any is.
    pub fn worst(&self) -> Option<&RankedAnswer> {
        let strong = self.answers.iter().filter(|one| one.judged.verdict == Verdict::TooStrong);
        strong.max_by(|one, other| part(one.judged.worth).total_cmp(&part(other.judged.worth)))
    }
}
