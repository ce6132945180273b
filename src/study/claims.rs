//! `claims`: do a game's optional rules do what they are said to?

use serde::Serialize;

use super::compare::Comparison;
use super::{Study, readings};
use crate::catalogue::{Change, Entry, Variant};
use crate::error::{Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::{Claim, Expected, Settings, even_share};
use crate::lab::{Effort, Sampling};
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;

/// By default each other reading gets the usual games divided by this.
const READING_PART: u64 = 4;

pub struct Claims {
    pub game: String,
    pub rules: Settings,
    pub claims: Vec<Claim>,
    pub sampling: Sampling,
}

pub struct ClaimsResult {
    pub tested: Vec<TestedClaim>,
    /// Whether an interrupt left some claims untested.
    pub is_partial: bool,
}

pub struct TestedClaim {
    pub claim: Claim,
    pub metric: PairedMetric,
    /// The trial under the rules as asked, and then one under each other reading.
    pub trials: Vec<ClaimTrial>,
    pub verdict: ClaimVerdict,
}

/// The metric without the rule and with it, under one reading.
pub struct ClaimTrial {
    /// `None` for the rules as asked.
    pub reading: Option<Change>,
    pub without: Option<Estimate>,
    pub with: Option<Estimate>,
    pub difference: Option<Estimate>,
    pub outcome: ClaimOutcome,
    /// The higher of the two rates of unfinished games.
    pub unfinished: Option<Estimate>,
}

/// How a claim fares under one reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimOutcome {
    Supported,
    Contradicted,
    /// What the rule is meant to stop does not happen, or does not pay, without it.
    Moot,
    Open,
}

/// How a claim fares over all readings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimVerdict {
    Supported,
    Contradicted,
    /// It is supported under one reading, and contradicted or moot under another.
    DependentOnTheModel,
    Inconclusive,
}

impl ClaimVerdict {
    fn of(trials: &[ClaimTrial]) -> Self {
        let occurs = |outcome| trials.iter().any(|trial| trial.outcome == outcome);
        let fails = occurs(ClaimOutcome::Contradicted) || occurs(ClaimOutcome::Moot);
        match trials[0].outcome {
            _ if fails && occurs(ClaimOutcome::Supported) => Self::DependentOnTheModel,
            ClaimOutcome::Supported => Self::Supported,
            ClaimOutcome::Contradicted => Self::Contradicted,
            ClaimOutcome::Moot | ClaimOutcome::Open => Self::Inconclusive,
        }
    }
}

impl Study for Claims {
    type Result = ClaimsResult;

    fn run(&self, executor: &Executor) -> Result<ClaimsResult> {
        let entry = executor.catalogue.game(&self.game)?;
        let readings = readings::alternatives(entry, &self.rules, &[], |_| true).len();
        let (games, of_a_reading) = match self.sampling.effort {
            Effort::Games(games) => (games, games),
            _ => (entry.spec.default_games, entry.spec.default_games / READING_PART),
        };
        // Each claim is played with its rule and without.
        let each = Cost::games(2 * (games + readings as u64 * of_a_reading));
        executor.budget.plan(each * self.claims.len() as f64);
        let mut tested = Vec::new();
        for (done, claim) in self.claims.iter().enumerate() {
            let doing = format!("Claim {} of {}", done + 1, self.claims.len());
            match self.test(executor, entry, claim, &doing) {
                Err(error) if error.kind == Kind::Interrupted && !tested.is_empty() => break,
                one => tested.push(one?),
            }
        }
        Ok(ClaimsResult { is_partial: tested.len() < self.claims.len(), tested })
    }
}

impl Claims {
    fn test(
        &self,
        executor: &Executor,
        entry: &Entry,
        claim: &Claim,
        doing: &str,
    ) -> Result<TestedClaim> {
        let spec = &entry.spec;
        let metric = PairedMetric::all(spec)
            .find(|metric| metric.name(spec) == claim.metric)
            .expect("a claim names a metric");
        let under: Vec<Change> =
            claim.under.iter().map(|rule| entry.change(rule)).collect::<Result<_>>()?;
        let base = entry.changed(
            &entry.variant(self.rules.clone(), &claim.players, entry.default_player())?,
            &under,
        )?;
        let rule = entry.change(&claim.rule)?;
        let without =
            Change { key: rule.key.clone(), value: spec.defaults().get(&rule.key).clone() };
        let others = readings::alternatives(entry, &base.rules, &base.players, |option| {
            option.name != rule.key
        });
        let grid = [vec![without], vec![rule]];

        let trial = |reading: Option<Change>| {
            let base: Variant = entry.changed(&base, reading.as_slice())?;
            let mut sampling = self
                .sampling
                .shared_by(3 * if reading.is_some() { others.len() } else { self.claims.len() });
            if reading.is_some() && sampling.effort == Effort::Usual {
                sampling.effort =
                    Effort::Games(entry.usual_games(&base.players).div_ceil(READING_PART));
            }
            let doing =
                reading.as_ref().map_or(doing.into(), |reading| format!("{doing}, with {reading}"));
            let asked = grid
                .iter()
                .map(|changes| entry.changed(&base, changes))
                .collect::<Result<Vec<_>>>()?;
            let comparison = Comparison::play(executor, &asked, &grid, sampling, &doing)?;
            executor.go_on()?;
            let without = comparison.level(0, metric);
            let with = comparison.level(1, metric);
            let difference = comparison.difference(1, metric);
            let figures = without.zip(with).zip(difference);
            let outcome = figures.map_or(ClaimOutcome::Open, |((without, with), difference)| {
                judge(claim, [without, with, difference], base.players.len())
            });
            let unfinished = [0, 1].map(|row| comparison.level(row, PairedMetric::Unfinished));
            let unfinished = unfinished.into_iter().flatten().reduce(Estimate::larger);
            Ok(ClaimTrial { reading, without, with, difference, outcome, unfinished })
        };
        let trials: Vec<ClaimTrial> = std::iter::once(None)
            .chain(others.iter().cloned().map(Some))
            .map(trial)
            .collect::<Result<_>>()?;
        Ok(TestedClaim { claim: claim.clone(), metric, verdict: ClaimVerdict::of(&trials), trials })
    }
}

fn judge(claim: &Claim, [without, with, difference]: [Estimate; 3], seats: usize) -> ClaimOutcome {
    let reaches = |effect: Estimate| match effect {
        _ if effect.low >= claim.smallest => ClaimOutcome::Supported,
        _ if effect.high < claim.smallest => ClaimOutcome::Contradicted,
        _ => ClaimOutcome::Open,
    };
    let (problem, cure) = match claim.expected {
        Expected::Rises => return reaches(difference),
        Expected::Falls => return reaches(difference.negated()),
        Expected::Occurs => return reaches(with),
        Expected::Vanishes => (
            without,
            if with.value == 0.0 { ClaimOutcome::Supported } else { ClaimOutcome::Contradicted },
        ),
        Expected::StopsPaying => (without.plus(-even_share(seats)), reaches(difference.negated())),
    };
    match reaches(problem) {
        ClaimOutcome::Supported => cure,
        ClaimOutcome::Contradicted => ClaimOutcome::Moot,
        _ if cure == ClaimOutcome::Contradicted => cure,
        _ => ClaimOutcome::Open,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_says, json, refusal};

    fn outcome(expected: Expected, without: f64, with: f64) -> ClaimOutcome {
        let about = |value: f64| Estimate { value, low: value - 0.01, high: value + 0.01 };
        judge(
            &Claim::new("", "", "", expected, 0.05),
            [about(without), about(with), about(with - without)],
            2,
        )
    }

    #[test]
    fn an_effect_must_reach_the_smallest_that_matters_beyond_noise() {
        let falls = [0.3, 0.45, 0.48, 0.7].map(|with| outcome(Expected::Falls, 0.5, with));
        assert_eq!(
            falls,
            [
                ClaimOutcome::Supported,
                ClaimOutcome::Open,
                ClaimOutcome::Contradicted,
                ClaimOutcome::Contradicted
            ]
        );
        assert_eq!(
            [0.0, 0.001].map(|with| outcome(Expected::Vanishes, 0.5, with)),
            [ClaimOutcome::Supported, ClaimOutcome::Contradicted]
        );
    }

    #[test]
    fn an_abuse_that_never_paid_cannot_be_stopped() {
        assert_eq!(
            [0.9, 0.4].map(|without| outcome(Expected::StopsPaying, without, 0.1)),
            [ClaimOutcome::Supported, ClaimOutcome::Moot]
        );
    }

    #[test]
    fn a_claim_that_holds_under_one_reading_and_not_another_depends_on_the_model() {
        let verdict = |only: &str| {
            json(&format!("claims polarity {only} --games 400"))["claims"][0]["verdict"].take()
        };
        assert_eq!(verdict("dropped_action_piece"), "dependent-on-the-model");
        assert_eq!(verdict("resolve_action_piece"), "supported");
        assert_says(&refusal("claims polarity tower"), "did you mean `tower_power`?");
        assert_says(&refusal("claims pig"), "makes no claims");
    }
}
