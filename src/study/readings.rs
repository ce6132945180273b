//! `--readings`: does a verdict survive other readings of the rules, and other values of a model?

use crate::catalogue::{Change, Entry, Player};
use crate::error::{Kind, Result};
use crate::game::{OptionSpec, Settings};
use crate::measure::paired::Effect;
use crate::stats::Estimate;

/// The values of a figure that is above 0.
pub const POSITIVE: (f64, f64) = (1e-12, f64::INFINITY);
const NEGATIVE: (f64, f64) = (f64::NEG_INFINITY, -1e-12);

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

/// One thing that a verdict says: that a figure lies in a range.
pub struct Statement<S> {
    /// What the figure is, in the terms of the study that makes the statement.
    pub subject: S,
    /// The figure under the rules as asked.
    pub figure: Option<Estimate>,
    /// The least and the greatest value for which the statement is true. `None` if undecided.
    pub range: Option<(f64, f64)>,
}

impl<S> Statement<S> {
    /// States that a difference is above 0, below it, or within `small` of it.
    pub fn on_difference(
        subject: impl FnOnce(Effect) -> S,
        figure: Option<Estimate>,
        small: f64,
    ) -> Self {
        let effect = Effect::of(figure, small);
        let range = match effect {
            Effect::Rises => Some(POSITIVE),
            Effect::Falls => Some(NEGATIVE),
            Effect::Negligible => Some((-small, small)),
            Effect::Inconclusive => None,
        };
        Self { subject: subject(effect), figure, range }
    }

    fn support(&self, figure: Option<Estimate>) -> Support {
        match self.range.zip(figure) {
            Some(((least, most), figure)) if figure.low >= least && figure.high <= most => {
                Support::Holds
            }
            Some(((least, most), figure)) if figure.high < least || figure.low > most => {
                Support::Overturned
            }
            _ => Support::Unconfirmed,
        }
    }
}

/// How a statement or a whole verdict fares under other readings, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    Holds,
    Unconfirmed,
    Overturned,
}

/// One other reading, with the figure of each statement under it.
pub struct ReadingTrial {
    pub change: Change,
    pub figures: Vec<Option<Estimate>>,
    /// The solver's reason, if it refused this reading.
    pub refusal: Option<String>,
}

/// The statements of a verdict, tested under each other reading.
pub struct Readings<S> {
    pub statements: Vec<Statement<S>>,
    pub trials: Vec<ReadingTrial>,
    /// The number of other readings. After an interrupt there are fewer trials.
    pub planned: usize,
}

impl<S> Readings<S> {
    /// `measure` gives the figure of each statement under one change. If the study `is_partial`
    /// already, no reading is tried.
    pub fn test(
        statements: Vec<Statement<S>>,
        changes: &[Change],
        is_partial: bool,
        measure: impl Fn(&Change) -> Result<Vec<Option<Estimate>>>,
    ) -> Result<Self> {
        let mut trials = Vec::new();
        for change in changes.iter().filter(|_| !is_partial) {
            let (figures, refusal) = match measure(change) {
                Ok(figures) => (figures, None),
                Err(error) if error.kind == Kind::Interrupted => break,
                Err(error) if error.kind == Kind::Unsolvable => {
                    (vec![None; statements.len()], Some(error.cause))
                }
                Err(error) => return Err(error),
            };
            trials.push(ReadingTrial { change: change.clone(), figures, refusal });
        }
        Ok(Self { statements, trials, planned: changes.len() })
    }

    pub fn is_partial(&self) -> bool {
        self.trials.len() < self.planned
    }

    /// How the verdict fares under its worst reading. `None` if no statement is decided.
    pub fn verdict(&self) -> Option<Support> {
        let is_decided = self.statements.iter().any(|statement| statement.range.is_some());
        self.trials.iter().map(|trial| self.support(trial)).max().filter(|_| is_decided)
    }

    /// How the worst of the decided statements fares under one reading.
    pub fn support(&self, trial: &ReadingTrial) -> Support {
        self.statements
            .iter()
            .zip(&trial.figures)
            .filter(|(statement, _)| statement.range.is_some())
            .map(|(statement, &figure)| statement.support(figure))
            .max()
            .unwrap_or(Support::Unconfirmed)
    }

    /// The readings under which the statement at `index` has this support.
    pub fn giving(&self, index: usize, support: Support) -> impl Iterator<Item = &Change> {
        self.trials
            .iter()
            .filter(move |trial| self.statements[index].support(trial.figures[index]) == support)
            .map(|trial| &trial.change)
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
            "is overturned with standing matches",
        );
    }

    #[test]
    fn a_reading_that_makes_another_variant_the_fairest_overturns_a_comparison() {
        assert_says(
            &text("compare boxer --vary sides=2,4,12 --games 50k --readings"),
            "it is no longer true that the game is fairest with",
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
