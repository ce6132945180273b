//! `--readings`: does a verdict survive other readings of the rules, and other values of a model?

use serde_json::json;

use crate::catalogue::{Change, Entry, Player};
use crate::error::{Kind, Result};
use crate::explain::findings::{Findings, Table};
use crate::explain::words;
use crate::game::{OptionSpec, Settings};
use crate::measure::data::{Place, READINGS};
use crate::measure::metric::{Effect, Metric};
use crate::stats::Estimate;

/// The table shows this many figures. The sentences cover all.
const MAX_COLUMNS: usize = 4;

/// Each other value that the game holds to be plausible, one at a time. A trait that a player
/// names is part of the question, and is left alone.
pub fn alternatives(
    entry: &Entry,
    rules: &Settings,
    players: &[Player],
    wanted: impl Fn(&OptionSpec) -> bool,
) -> Vec<Change> {
    let options = entry.spec.options.iter().map(|option| (option, rules.get(&option.name)));
    let traits = entry
        .spec
        .traits
        .iter()
        .filter(|option| !players.iter().any(|player| player.names(&option.name)));
    let mut changes = Vec::new();
    for (option, current) in options
        .chain(traits.map(|option| (option, &option.default)))
        .filter(|(option, _)| wanted(option))
    {
        let others = option.plausible().filter(|&value| value != current);
        changes
            .extend(others.map(|value| Change { key: option.name.clone(), value: value.clone() }));
    }
    changes
}

/// One thing that a verdict says.
pub struct Stand {
    /// The heading of its figure.
    pub heading: String,
    pub figure: Option<Estimate>,
    /// From the figure to the unit that is shown.
    pub scale: f64,
    /// The statement, and the values of the figure for which it is true. `None` if undecided.
    pub says: Option<(String, (f64, f64))>,
}

impl Stand {
    /// That a difference is above 0, below it, or within `small` of it: `says` has those three.
    pub fn on_difference(
        heading: String,
        metric: Metric,
        figure: Option<Estimate>,
        small: f64,
        says: [String; 3],
    ) -> Self {
        let [rises, falls, stays] = says;
        let says = match Effect::of(figure, small) {
            Effect::Rises => Some((rises, (1e-12, f64::INFINITY))),
            Effect::Falls => Some((falls, (f64::NEG_INFINITY, -1e-12))),
            Effect::Negligible => Some((stays, (-small, small))),
            Effect::Inconclusive => None,
        };
        Self { heading, figure, scale: metric.scale(), says }
    }

    /// The heading without its unit, which is that of the table and not of the figure.
    fn metric(&self) -> &str {
        self.heading.split(" (").next().unwrap_or_default()
    }

    /// `None` if the interval lies on both sides of the statement.
    fn holds(&self, figure: Option<Estimate>) -> Option<bool> {
        let ((_, (least, most)), figure) = self.says.as_ref().zip(figure)?;
        let is_inside = figure.low >= *least && figure.high <= *most;
        (is_inside || figure.high < *least || figure.low > *most).then_some(is_inside)
    }
}

/// One alternative, with the figure of each stand under it.
struct Trial<'a> {
    change: &'a Change,
    figures: Vec<Option<Estimate>>,
    /// Why there are none.
    refusal: Option<String>,
}

/// Has `measure` give each stand's figure under each alternative, and adds what it finds.
pub fn test(
    findings: &mut Findings,
    changes: &[Change],
    stands: &[Stand],
    measure: impl Fn(&Change) -> Result<Vec<Option<Estimate>>>,
) -> Result<()> {
    let mut trials = Vec::new();
    for change in changes.iter().filter(|_| !findings.partial) {
        let (figures, refusal) = match measure(change) {
            Ok(figures) => (figures, None),
            Err(error) if error.kind == Kind::Interrupted => break,
            Err(error) if error.kind == Kind::Unsolvable => {
                (vec![None; stands.len()], Some(error.cause))
            }
            Err(error) => return Err(error),
        };
        trials.push(Trial { change, figures, refusal });
    }
    let readings = Readings { stands, trials };
    if readings.trials.len() < changes.len() {
        findings.partial = true;
        findings.answer.push(format!(
            "Partial result: interrupted after {} of {} other readings.",
            readings.trials.len(),
            changes.len()
        ));
    } else if changes.is_empty() {
        findings.answer.push("There is no other reading to try.".into());
    }
    if !readings.trials.is_empty() {
        findings.answer.extend(readings.sentences());
        findings.tables.push(readings.table());
        findings.notes.extend(readings.trials.iter().filter_map(|trial| {
            Some(format!("{} could not be tried, as {}.", trial.change, trial.refusal.as_ref()?))
        }));
        findings.notes.push(
            "Readings are changed one at a time. Two together could still overturn a verdict."
                .into(),
        );
    }
    for trial in &readings.trials {
        let at = Place::default().with("reading", trial.change);
        stands.iter().zip(&trial.figures).for_each(|(stand, &figure)| {
            findings.data.add(&at, format!("{READINGS}{}", stand.metric()), figure)
        });
    }
    findings.insert("readings", readings.json());
    Ok(())
}

struct Readings<'a> {
    stands: &'a [Stand],
    trials: Vec<Trial<'a>>,
}

impl Readings<'_> {
    /// Whether every decided stand holds: false if any is overturned.
    fn holds(&self, trial: &Trial) -> Option<bool> {
        let each: Vec<Option<bool>> = self
            .stands
            .iter()
            .zip(&trial.figures)
            .filter(|(stand, _)| stand.says.is_some())
            .map(|(stand, &figure)| stand.holds(figure))
            .collect();
        if each.contains(&Some(false)) {
            Some(false)
        } else {
            (!each.is_empty() && !each.contains(&None)).then_some(true)
        }
    }

    fn under(&self, stand: usize, outcome: Option<bool>) -> Vec<String> {
        let trials = self
            .trials
            .iter()
            .filter(|trial| self.stands[stand].holds(trial.figures[stand]) == outcome);
        trials.map(|trial| trial.change.to_string()).collect()
    }

    fn sentences(&self) -> Vec<String> {
        let all = words::counted(self.trials.len() as u64, "other reading");
        let decided: Vec<(usize, &str)> = self
            .stands
            .iter()
            .enumerate()
            .filter_map(|(index, stand)| Some((index, stand.says.as_ref()?.0.as_str())))
            .collect();
        let mut sentences =
            vec![match self.trials.iter().map(|trial| self.holds(trial)).collect::<Vec<_>>() {
                _ if decided.is_empty() => {
                    "The verdict is inconclusive, so no reading can overturn it.".into()
                }
                each if each.contains(&Some(false)) => {
                    format!("The verdict depends on the reading, among {all} tried.")
                }
                each if each.contains(&None) => format!(
                    "None of {all} overturns the verdict, but some cannot confirm all of it."
                ),
                _ => {
                    return vec![format!(
                        "The verdict holds under {}.",
                        if self.trials.len() == 1 {
                            "the one other reading".into()
                        } else {
                            format!("all {all}")
                        }
                    )];
                }
            }];
        for (index, says) in decided {
            let (overturned, open) = (self.under(index, Some(false)), self.under(index, None));
            let parts = [("is overturned by", overturned), ("cannot be confirmed under", open)];
            let parts: Vec<String> = parts
                .into_iter()
                .filter(|(_, changes)| !changes.is_empty())
                .map(|(verb, changes)| format!("{verb} {}", words::some_of(changes, 6)))
                .collect();
            sentences.push(format!(
                "That {says} {}.",
                if parts.is_empty() { "holds under all".into() } else { parts.join(", and ") }
            ));
        }
        sentences
    }

    fn table(&self) -> Table {
        let shown = &self.stands[..self.stands.len().min(MAX_COLUMNS)];
        let headings = shown.iter().map(|stand| format!(">{}", stand.heading));
        let row = |name: String, figures: &[Option<Estimate>], verdict: &str| {
            let figures = shown.iter().zip(figures).map(|(stand, figure)| {
                words::number(figure.map(|figure| figure.scaled(stand.scale)))
            });
            std::iter::once(name).chain(figures).chain([verdict.into()]).collect()
        };
        let as_asked = row(
            "as asked".into(),
            &self.stands.iter().map(|stand| stand.figure).collect::<Vec<_>>(),
            "",
        );
        let verdict = |trial| {
            self.holds(trial)
                .map_or("unconfirmed", |holds| if holds { "holds" } else { "overturned" })
        };
        let rows = self
            .trials
            .iter()
            .map(|trial| row(trial.change.to_string(), &trial.figures, verdict(trial)));
        Table::new(
            &std::iter::once("reading".into())
                .chain(headings)
                .chain(["verdict".into()])
                .collect::<Vec<String>>(),
            std::iter::once(as_asked).chain(rows),
        )
    }

    fn json(&self) -> serde_json::Value {
        let stand = |(index, stand): (usize, &Stand)| json!({ "figure": stand.heading, "says": stand.says.as_ref().map(|says| &says.0), "estimate": stand.figure, "overturned_by": self.under(index, Some(false)) });
        let trial = |trial: &Trial| json!({ "changes": Change::json(std::slice::from_ref(trial.change)), "holds": self.holds(trial), "estimates": trial.figures });
        json!({ "statements": self.stands.iter().enumerate().map(stand).collect::<Vec<_>>(), "trials": self.trials.iter().map(trial).collect::<Vec<_>>() })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_exact, assert_says, json, text};

    #[test]
    fn a_reading_that_turns_an_edge_round_is_named() {
        // By the reference values, Boxer's first seat has 37.6%, 42.0% with fresh totals, and 73.4% with standing matches.
        let found = json("run boxer --games 20k --readings")["readings"].take();
        assert_eq!(
            found["statements"][0]["overturned_by"],
            serde_json::json!(["standing_match=true"])
        );
        assert_eq!(found["trials"][0]["holds"], true);
        assert_says(
            &text("run boxer --games 20k --readings"),
            "is overturned by standing_match=true",
        );
    }

    #[test]
    fn a_reading_that_makes_another_variant_the_fairest_overturns_a_comparison() {
        assert_says(
            &text("compare boxer --vary sides=2,4,12 --games 50k --readings"),
            "is the fairest is overturned by",
        );
    }

    #[test]
    fn noise_overturns_nothing() {
        for seed in 0..30 {
            let found =
                json(&format!("run polydi --set play=duel --games 20k --seed {seed} --readings"));
            assert!(
                found["readings"]["trials"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|trial| trial["holds"] != false)
            );
        }
    }

    #[test]
    fn a_model_is_tried_at_both_ends_of_each_range_and_for_each_hand_that_is_not_given() {
        let tried = |players: &str| {
            json(&format!("run polarity --games 4 --readings --set reach=1.6 {players}"))["readings"]["trials"].to_string()
        };
        for change in [
            r#"{"snap_distance":1.8}"#,
            r#"{"reach":2.0}"#,
            r#"{"leaners_on_snap":"stay"}"#,
            r#"{"hand":"novice"}"#,
        ] {
            assert_says(&tried(""), change);
        }
        assert!(!tried("-p careful:hand=expert -p careful").contains("hand"));
    }

    #[test]
    fn worth_is_solved_again_under_each_reading() {
        let small = "accumulation red --set greens_to_buy=2 --set max_red=1 --set max_amber=1 --prices 6 --level best";
        let direct =
            json(&format!("worth {small} --set red_lasts=once"))["curve"][0]["share"]["value"]
                .as_f64()
                .unwrap();
        assert_exact(
            &json(&format!("worth {small} --readings"))["readings"]["trials"][3]["estimates"][0],
            direct,
        );
        assert_says(&text("run pig --games 10 --readings"), "no other reading");
    }
}
