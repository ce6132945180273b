//! The findings of all checks, worst first.

use serde_json::{Value, json};

use super::auditor::Auditor;
use super::finding::{Evidence, Finding, Status};
use super::{CHECKS, FLAWS};
use crate::explain::findings::Table;
use crate::explain::{Findings, words};
use crate::measure::data::{Datum, Place};
use crate::stats::Estimate;

/// `made` is how many of the checks were made before any interrupt.
pub fn findings(auditor: &Auditor, mut evidence: Evidence, made: usize) -> Findings {
    let audit = auditor.audit;
    evidence
        .findings
        .sort_by(|a, b| a.status.cmp(&b.status).then(b.severity.total_cmp(&a.severity)));
    let with = |status| evidence.findings.iter().filter(move |finding| finding.status == status);
    let [flaws, undecided, over_budget] =
        [Status::Flaw, Status::Undecided, Status::OverBudget].map(|status| with(status).count());
    if made == CHECKS.len() {
        let (least, most) = (flaws as f64, (flaws + undecided + over_budget) as f64);
        evidence.data.add(
            &Place::default(),
            FLAWS,
            Some(Estimate { value: least, low: least, high: most }),
        );
    }

    let figure = |Datum { at, metric, estimate }: &Datum| json!({ "metric": metric, "where": at.json(), "estimate": estimate });
    let finding = |finding: &Finding| {
        json!({
            "topic": finding.topic, "status": finding.status, "says": finding.says,
            "figure": finding.figure.as_ref().map(figure), "threshold": finding.threshold,
            "replay": finding.replay, "command": finding.deeper,
        })
    };
    let json = json!({
        "game": audit.game, "rules": audit.rules, "seed": audit.sampling.seed, "budget": auditor.budget,
        "thresholds": audit.thresholds, "flaws": flaws,
        "findings": evidence.findings.iter().map(finding).collect::<Value>(),
        "figures": evidence.data.figures.iter().map(figure).collect::<Value>(),
    });
    let mut findings = Findings::new(
        "audit",
        format!("What is wrong with {}?", words::capitalised(&audit.game)),
        &json,
    );

    findings.partial = made < audit.checks.len();
    findings.answer.extend(findings.partial.then(|| {
        format!("Partial result: interrupted after {made} of {} checks.", audit.checks.len())
    }));
    let mut opening = match flaws {
        0 => "No check found a flaw.".into(),
        1 => "One flaw was found.".into(),
        _ => format!("{flaws} flaws were found. The worst is first."),
    };
    let open = [(undecided, "undecided"), (over_budget, "over the budget")]
        .into_iter()
        .filter(|&(count, _)| count > 0);
    let open: Vec<String> = open
        .map(|(count, what)| format!("{count} {} {what}", if count == 1 { "is" } else { "are" }))
        .collect();
    if !open.is_empty() {
        opening += &format!(
            " Of the other findings, {}; `--games {}` may tell.",
            words::listed(&open),
            4 * auditor.budget
        );
    }
    let worst = with(Status::Flaw).take(3).map(|flaw| flaw.says.as_str());
    findings.headline =
        Some([opening.as_str()].into_iter().chain(worst).collect::<Vec<_>>().join(" "));
    findings.answer.push(opening);
    findings.answer.extend(with(Status::Flaw).map(in_full));

    let row = |finding: &Finding| {
        vec![finding.topic.replace('_', " "), finding.status.name().into(), finding.says.clone()]
    };
    let rest: Vec<_> =
        evidence.findings.iter().filter(|finding| !finding.is_flaw()).map(row).collect();
    findings
        .tables
        .extend((!rest.is_empty()).then(|| Table::new(&["other findings", "", ""], rest)));
    findings.tables.extend(evidence.tables);
    (findings.charts, findings.data, findings.notes) =
        (evidence.charts, evidence.data, evidence.notes);
    findings.notes.push(format!(
        "A flaw is a figure whose whole interval is past its threshold. The thresholds, which `--threshold` sets, are {}.",
        audit.thresholds.assignments().join(", ")
    ));
    findings.notes.push(format!(
        "The budget is {} between `{}` players, with seed {}. Brackets give ranges that all hold the true figures, with 95% confidence.",
        words::counted(auditor.budget, "game"), auditor.ordinary.name, audit.sampling.seed.0
    ));
    findings
}

fn in_full(flaw: &Finding) -> String {
    let commands = [("See one", &flaw.replay), ("Dig deeper", &flaw.deeper)].into_iter();
    let commands =
        commands.filter_map(|(what, command)| Some(format!("\n  {what}: `{}`", command.as_ref()?)));
    format!("\n{} {}{}", flaw.says, flaw.matters, commands.collect::<String>())
}
