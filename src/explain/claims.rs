//! The findings of `claims`.

use serde_json::{Value, json};

use super::findings::TextTable;
use super::{Explain, Findings, words};
use crate::catalogue::{Catalogue, Change, Entry};
use crate::error::Result;
use crate::game::GameSpec;
use crate::game::{Claim, Expected};
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::measure::paired::PairedMetric;
use crate::study::claims::{
    ClaimOutcome, ClaimTrial, ClaimVerdict, Claims, ClaimsResult, TestedClaim,
};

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
        let question =
            format!("Do the house rules of {} do what they claim?", words::capitalised(&self.game));
        let mut findings = Findings::new("claims", question, &figures);
        if is_partial {
            findings.partial = true;
            findings
                .answer
                .push("Partial result: interrupted before every claim was tested.".into());
        }
        findings.answer.extend(tested.iter().map(|tested| sentence(tested, entry)));
        findings.headline = Some(tested.iter().map(brief).collect::<Vec<_>>().join(" "));
        findings.data = data(&entry.spec, &tested);
        findings.tables.push(TextTable::new(
            &["rule", "measure", "must", ">without", ">with", ">difference", "verdict"],
            tested.iter().map(|tested| row(tested, entry)),
        ));
        findings.notes.push(format!(
            "Each claim's measure and smallest effect are declared by the game. A claim is supported if its whole interval reaches that effect, and contradicted if none of it does. It is then tested under each other reading, one at a time. With seed {}, and 95% confidence that all the intervals as asked hold at once.",
            self.sampling.seed.0
        ));
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

fn verdict(tested: &TestedClaim) -> &'static str {
    match tested.verdict {
        ClaimVerdict::Supported => "supported",
        ClaimVerdict::Contradicted => "contradicted",
        ClaimVerdict::DependentOnTheModel => "dependent on the model",
        ClaimVerdict::Inconclusive => "inconclusive",
    }
}

fn brief(tested: &TestedClaim) -> String {
    format!("With `{}`, {}: {}.", tested.claim.rule, tested.claim.says, verdict(tested))
}

fn readings_giving(tested: &TestedClaim, outcome: ClaimOutcome) -> Vec<String> {
    tested
        .trials
        .iter()
        .filter(|trial| trial.outcome == outcome)
        .filter_map(|trial| Some(trial.reading.as_ref()?.to_string()))
        .collect()
}

fn measure(tested: &TestedClaim, entry: &Entry) -> String {
    match &tested.claim.players[..] {
        [player, opponent] if tested.metric == PairedMetric::Share => {
            format!("the share of `{player}` against `{opponent}`")
        }
        _ if tested.claim.under.is_empty() => tested.metric.title(&entry.spec),
        _ => {
            format!("{} under {}", tested.metric.title(&entry.spec), tested.claim.under.join(", "))
        }
    }
}

fn sentence(tested: &TestedClaim, entry: &Entry) -> String {
    let asked = &tested.trials[0];
    let name = |outcome| match outcome {
        ClaimOutcome::Supported => "supported",
        ClaimOutcome::Contradicted => "contradicted",
        ClaimOutcome::Moot => "moot (there is nothing to stop)",
        ClaimOutcome::Open => "too close to call",
    };
    let [without, with] =
        [asked.without, asked.with].map(|level| tested.metric.level_in_words(level));
    let sentence = format!(
        "{} As asked, {} goes from {without} to {with}: {}.",
        brief(tested),
        measure(tested, entry),
        name(asked.outcome)
    );
    let outcomes = [
        ClaimOutcome::Supported,
        ClaimOutcome::Contradicted,
        ClaimOutcome::Moot,
        ClaimOutcome::Open,
    ]
    .into_iter()
    .filter(|&outcome| outcome != asked.outcome);
    let others: Vec<String> = outcomes
        .filter(|&outcome| !readings_giving(tested, outcome).is_empty())
        .map(|outcome| {
            format!(
                "{} under {}",
                name(outcome),
                words::some_of(readings_giving(tested, outcome), 5)
            )
        })
        .collect();
    match (others.is_empty(), tested.trials.len() - 1) {
        (true, 0) => sentence,
        (true, readings) => format!(
            "{sentence} It is the same under {}.",
            words::counted(readings as u64, "other reading")
        ),
        _ => format!("{sentence} It is {}.", others.join("; and ")),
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
        measure(tested, entry).replace('`', ""),
        must,
        without,
        with,
        tested.metric.signed(tested.trials[0].difference),
        verdict(tested).into(),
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
