//! `claims`: do a game's optional rules do what they are said to?

use serde::Serialize;
use serde_json::json;

use super::compare::Comparison;
use super::{Effort, Sampling, readings};
use crate::catalogue::{Change, Entry, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::explain::findings::Table;
use crate::explain::{Answer, Findings, words};
use crate::game::{Claim, Expected, Settings};
use crate::input::names;
use crate::measure::data::Place;
use crate::measure::metric::Metric;
use crate::stats::Estimate;

/// By default each other reading gets this part of the games.
const READING_PART: u64 = 4;

const AS_ASKED: &str = "as asked";

pub struct Claims {
    pub game: String,
    pub rules: Settings,
    pub claims: Vec<Claim>,
    pub sampling: Sampling,
}

/// How a claim fares under one reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Supported,
    Contradicted,
    /// What the rule is meant to stop does not happen, or does not pay, without it.
    Moot,
    Open,
}

/// The metric without the rule and with it.
#[derive(Serialize)]
struct Trial {
    #[serde(skip)]
    reading: Option<Change>,
    without: Option<Estimate>,
    with: Option<Estimate>,
    difference: Option<Estimate>,
    outcome: Outcome,
    /// The higher of the two rates.
    #[serde(skip)]
    unfinished: Option<Estimate>,
}

/// One claim: as asked, and then under each other reading.
struct Tested<'a> {
    claim: &'a Claim,
    metric: Metric,
    trials: Vec<Trial>,
}

impl Answer for Claims {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.catalogue.game(&self.game)?;
        let claims = &self.claims;
        let mut tested = Vec::new();
        for (done, claim) in claims.iter().enumerate() {
            match self.test(
                executor,
                entry,
                claim,
                claims.len(),
                &format!("Claim {} of {}", done + 1, claims.len()),
            ) {
                Err(error) if error.kind == Kind::Interrupted && !tested.is_empty() => break,
                one => tested.push(one?),
            }
        }
        let figures = json!({ "game": self.game, "rules": self.rules, "seed": self.sampling.seed, "claims": tested.iter().map(Tested::json).collect::<Vec<_>>() });
        let mut findings = Findings::new(
            "claims",
            format!("Do the house rules of {} do what they claim?", words::capitalised(&self.game)),
            &figures,
        );
        findings.partial = tested.len() < claims.len();
        findings.answer.extend(
            findings
                .partial
                .then(|| "Partial result: interrupted before every claim was tested.".into()),
        );
        findings.answer.extend(tested.iter().map(|tested| tested.sentence(entry)));
        let brief = |tested: &Tested| {
            format!("With `{}`, {}: {}.", tested.claim.rule, tested.claim.says, tested.verdict())
        };
        findings.headline = Some(tested.iter().map(brief).collect::<Vec<_>>().join(" "));
        findings.data.usual = Place::default().with("reading", AS_ASKED);
        for (Tested { claim, .. }, trial) in
            tested.iter().flat_map(|tested| tested.trials.iter().map(move |trial| (tested, trial)))
        {
            let reading = trial.reading.as_ref().map_or(AS_ASKED.into(), Change::to_string);
            let at = Place::default()
                .with("rule", &claim.rule)
                .with("claim", &claim.says)
                .with("reading", reading);
            for (name, estimate) in
                [("without", trial.without), ("with", trial.with), ("difference", trial.difference)]
            {
                findings.data.add(&at, format!("{name}.{}", claim.metric), estimate);
            }
            findings.data.unfinished.extend(trial.unfinished.map(|rate| (at, rate)));
        }
        findings.tables.push(Table::new(
            &["rule", "measure", "must", ">without", ">with", ">difference", "verdict"],
            tested.iter().map(|tested| tested.row(entry)),
        ));
        findings.notes.push(format!(
            "Each claim's measure and smallest effect are declared by the game. A claim is supported if its whole interval reaches that effect, and contradicted if none of it does. It is then tested under each other reading, one at a time. With seed {}, and 95% confidence that all the intervals as asked hold at once.",
            self.sampling.seed.0
        ));
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

/// The game's claims about one rule, as typed, or about all.
pub fn about(entry: &Entry, rule: Option<&str>) -> Result<Vec<Claim>> {
    let key = |claim: &Claim| claim.rule.split('=').next().unwrap_or_default().to_string();
    let mut claims = entry.spec.claims.clone();
    if claims.is_empty() {
        return Err(Error::input(format!("{} makes no claims about its rules", entry.spec.name))
            .fix("`playtest compare` shows what any rule does."));
    }
    if let Some(rule) = rule {
        let mut keys: Vec<String> = claims.iter().map(key).collect();
        keys.dedup();
        let only =
            &keys[names::find(rule, keys.iter().map(String::as_str), "there is no claim about")?];
        claims.retain(|claim| key(claim) == *only);
    }
    Ok(claims)
}

impl Claims {
    fn test<'a>(
        &self,
        executor: &Executor,
        entry: &Entry,
        claim: &'a Claim,
        claims: usize,
        doing: &str,
    ) -> Result<Tested<'a>> {
        let spec = &entry.spec;
        let metric = Metric::all(spec)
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
            let mut sampling =
                self.sampling.shared_by(3 * if reading.is_some() { others.len() } else { claims });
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
            let (without, with, difference) = (
                comparison.level(0, metric),
                comparison.level(1, metric),
                comparison.difference(1, metric),
            );
            let figures = without.zip(with).zip(difference);
            let outcome = figures.map_or(Outcome::Open, |((without, with), difference)| {
                judge(claim, [without, with, difference], base.players.len())
            });
            let unfinished = [0, 1].map(|row| comparison.level(row, Metric::Unfinished));
            let unfinished = unfinished.into_iter().flatten().reduce(Estimate::larger);
            Ok(Trial { reading, without, with, difference, outcome, unfinished })
        };
        let trials = std::iter::once(None)
            .chain(others.iter().cloned().map(Some))
            .map(trial)
            .collect::<Result<_>>()?;
        Ok(Tested { claim, metric, trials })
    }
}

fn judge(claim: &Claim, [without, with, difference]: [Estimate; 3], seats: usize) -> Outcome {
    let reaches = |effect: Estimate| match effect {
        _ if effect.low >= claim.smallest => Outcome::Supported,
        _ if effect.high < claim.smallest => Outcome::Contradicted,
        _ => Outcome::Open,
    };
    let (problem, cure) = match claim.expected {
        Expected::Rises => return reaches(difference),
        Expected::Falls => return reaches(difference.negated()),
        Expected::Occurs => return reaches(with),
        Expected::Vanishes => {
            (without, if with.value == 0.0 { Outcome::Supported } else { Outcome::Contradicted })
        }
        Expected::StopsPaying => (without.plus(-1.0 / seats as f64), reaches(difference.negated())),
    };
    match reaches(problem) {
        Outcome::Supported => cure,
        Outcome::Contradicted => Outcome::Moot,
        _ if cure == Outcome::Contradicted => cure,
        _ => Outcome::Open,
    }
}

impl Tested<'_> {
    fn under(&self, outcome: Outcome) -> Vec<String> {
        self.trials
            .iter()
            .filter(|trial| trial.outcome == outcome)
            .filter_map(|trial| Some(trial.reading.as_ref()?.to_string()))
            .collect()
    }

    fn verdict(&self) -> &'static str {
        let occurs = |outcome| self.trials.iter().any(|trial| trial.outcome == outcome);
        match self.trials[0].outcome {
            _ if occurs(Outcome::Supported)
                && (occurs(Outcome::Contradicted) || occurs(Outcome::Moot)) =>
            {
                "dependent on the model"
            }
            Outcome::Supported => "supported",
            Outcome::Contradicted => "contradicted",
            Outcome::Moot | Outcome::Open => "inconclusive",
        }
    }

    fn measure(&self, entry: &Entry) -> String {
        match &self.claim.players[..] {
            [player, opponent] if self.metric == Metric::Share => {
                format!("the share of `{player}` against `{opponent}`")
            }
            _ if self.claim.under.is_empty() => self.metric.title(&entry.spec),
            _ => {
                format!("{} under {}", self.metric.title(&entry.spec), self.claim.under.join(", "))
            }
        }
    }

    fn sentence(&self, entry: &Entry) -> String {
        let (Claim { rule, says, .. }, asked) = (self.claim, &self.trials[0]);
        let name = |outcome| match outcome {
            Outcome::Supported => "supported",
            Outcome::Contradicted => "contradicted",
            Outcome::Moot => "moot (there is nothing to stop)",
            Outcome::Open => "too close to call",
        };
        let [without, with] =
            [asked.without, asked.with].map(|level| self.metric.level_in_words(level));
        let mut sentence = format!("With `{rule}`, {says}: {}. ", self.verdict());
        sentence += &format!(
            "As asked, {} goes from {without} to {with}: {}.",
            self.measure(entry),
            name(asked.outcome)
        );
        let outcomes = [Outcome::Supported, Outcome::Contradicted, Outcome::Moot, Outcome::Open]
            .into_iter()
            .filter(|&outcome| outcome != asked.outcome);
        let others: Vec<String> = outcomes
            .filter(|&outcome| !self.under(outcome).is_empty())
            .map(|outcome| {
                format!("{} under {}", name(outcome), words::some_of(self.under(outcome), 5))
            })
            .collect();
        match (others.is_empty(), self.trials.len() - 1) {
            (true, 0) => sentence,
            (true, readings) => format!(
                "{sentence} It is the same under {}.",
                words::counted(readings as u64, "other reading")
            ),
            _ => format!("{sentence} It is {}.", others.join("; and ")),
        }
    }

    fn row(&self, entry: &Entry) -> Vec<String> {
        let smallest = if self.metric.is_proportion() {
            words::points_at_most(self.claim.smallest)
        } else {
            self.claim.smallest.to_string()
        };
        let must = match self.claim.expected {
            Expected::Rises => format!("rise by {smallest}"),
            Expected::Falls => format!("fall by {smallest}"),
            Expected::Vanishes => format!("go from {smallest} to none"),
            Expected::Occurs => format!("reach {smallest}"),
            Expected::StopsPaying => format!("lose {smallest} of a lead"),
        };
        let [without, with] = [self.trials[0].without, self.trials[0].with]
            .map(|level| self.metric.level_in_words(level));
        vec![
            self.claim.rule.clone(),
            self.measure(entry).replace('`', ""),
            must,
            without,
            with,
            self.metric.signed(self.trials[0].difference),
            self.verdict().into(),
        ]
    }

    fn json(&self) -> serde_json::Value {
        let trial = |trial: &Trial| {
            let mut fields = json!(trial);
            fields["changes"] = Change::json(trial.reading.as_slice());
            fields
        };
        let Claim { rule, says, metric, smallest, players, under, .. } = self.claim;
        json!({
            "rule": rule, "says": says, "metric": metric, "smallest": smallest, "players": players, "under": under,
            "verdict": self.verdict().replace(' ', "-"), "trials": self.trials.iter().map(trial).collect::<Vec<_>>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_says, json, refusal};

    fn outcome(expected: Expected, without: f64, with: f64) -> Outcome {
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
            [Outcome::Supported, Outcome::Open, Outcome::Contradicted, Outcome::Contradicted]
        );
        assert_eq!(
            [0.0, 0.001].map(|with| outcome(Expected::Vanishes, 0.5, with)),
            [Outcome::Supported, Outcome::Contradicted]
        );
    }

    #[test]
    fn an_abuse_that_never_paid_cannot_be_stopped() {
        assert_eq!(
            [0.9, 0.4].map(|without| outcome(Expected::StopsPaying, without, 0.1)),
            [Outcome::Supported, Outcome::Moot]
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
