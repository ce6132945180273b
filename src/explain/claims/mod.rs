//! The findings of `claims`.

mod sentences;

use serde_json::{Value, json};

use super::findings::TextTable;
use super::{Explain, Findings, words};
use crate::catalogue::{Catalogue, Change, Entry};
use crate::error::Result;
use crate::game::GameSpec;
use crate::game::{Claim, Expected};
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::study::claims::{ClaimTrial, Claims, ClaimsResult, TestedClaim};

/// The value of `reading` in the data, for the rules as asked.
const AS_ASKED: &str = "as asked";

impl Explain for Claims {
    fn explain(&self, result: ClaimsResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let ClaimsResult { tested, is_partial } = result;
        let claims: Vec<Value> = tested.iter().map(claim_json).collect();
        let figures = json!({
            "game": self.game, "rules": self.rules, "seed": self.sampling.seed, "claims": claims,
        });
        let question = format!("Do the house rules of {} do what they claim?", entry.spec.title());
        let mut findings = Findings::new("claims", question, &figures);
        findings.opening = sentences::opening(&tested, entry);
        if is_partial {
            findings.interrupted("before every claim was tested");
        }
        findings.details.extend(tested.iter().map(|tested| sentences::claim(tested, entry)));
        findings.checks = sentences::checks(&tested, entry);
        findings.tables.push(sentences::table(&tested, entry));
        findings.data = data(&entry.spec, &tested);
        findings.tables.push(TextTable::new(
            &["rule", "measure", "must", ">without", ">with", ">difference", "the claim"],
            tested.iter().map(|tested| row(tested, entry)),
        ));
        findings.notes.push(format!(
            "Each claim's measure and smallest effect are declared by the game. A claim holds if its whole interval reaches that effect, and falls short if none of it does. It is then tested under each other reading, one at a time. With seed {}, and 95% confidence that all the intervals as asked hold at once.",
            self.sampling.seed.0
        ));
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

fn row(tested: &TestedClaim, entry: &Entry) -> Vec<String> {
    let smallest = if tested.metric.is_proportion() {
        words::points_at_most(tested.claim.smallest)
    } else {
        tested.claim.smallest.to_string()
    };
    let must = match tested.claim.expected {
        Expected::Rises => format!("rise by {smallest}"),
        Expected::Falls => format!("fall by {smallest}"),
        Expected::Vanishes => format!("go from {smallest} to none"),
        Expected::Occurs => format!("reach {smallest}"),
        Expected::StopsPaying => format!("lose {smallest} of a lead"),
    };
    let [without, with] = [tested.trials[0].without, tested.trials[0].with]
        .map(|level| tested.metric.level_in_words(level));
    vec![
        tested.claim.rule.clone(),
        sentences::measure(tested, entry).replace('`', ""),
        must,
        without,
        with,
        tested.metric.signed(tested.trials[0].difference),
        sentences::verdict(tested).into(),
    ]
}

fn data(spec: &GameSpec, tested: &[TestedClaim]) -> Data {
    let mut data = Data { usual: Place::default().with("reading", AS_ASKED), ..Data::default() };
    for TestedClaim { claim, metric, trials, .. } in tested {
        let metric = Box::new(metric.metric(spec));
        for trial in trials {
            let reading = trial.reading.as_ref().map_or(AS_ASKED.into(), Change::to_string);
            let at = Place::default()
                .with("rule", &claim.rule)
                .with("claim", &claim.says)
                .with("reading", reading);
            data.add(&at, Metric::Without(metric.clone()), trial.without);
            data.add(&at, Metric::With(metric.clone()), trial.with);
            data.add(&at, Metric::Difference(metric.clone()), trial.difference);
            data.unfinished.extend(trial.unfinished.map(|rate| (at, rate)));
        }
    }
    data
}

fn claim_json(tested: &TestedClaim) -> Value {
    let trial = |trial: &ClaimTrial| {
        json!({
            "without": trial.without, "with": trial.with, "difference": trial.difference,
            "outcome": trial.outcome, "changes": Change::json(trial.reading.as_slice()),
        })
    };
    let trials: Vec<Value> = tested.trials.iter().map(trial).collect();
    let Claim { rule, says, metric, smallest, players, under, .. } = &tested.claim;
    json!({
        "rule": rule, "says": says, "metric": metric, "smallest": smallest, "players": players,
        "under": under, "verdict": tested.verdict, "trials": trials,
    })
}
