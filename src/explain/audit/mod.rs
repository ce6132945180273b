//! An audit's findings in words, worst first, and then the tables and charts of each check.

mod choices;
mod comebacks;
mod endings;
mod items;
mod opening;
mod options;
mod seats;
mod skill;
mod strategies;
mod topics;
mod weak_play;
mod wording;

use serde_json::{Value, json};

use super::findings::{Judged, TextTable};
use super::{Explain, Findings, learning, plans, words};
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::measure::Metric;
use crate::measure::data::{Data, Datum, Place};
use crate::study::audit::{Audit, AuditResult, Evidence, Finding, FindingStatus};
use wording::{AuditContext, Wording, status_name, topic_key};

impl Explain for Audit {
    fn explain(&self, result: AuditResult, catalogue: &Catalogue) -> Result<Findings> {
        let context = AuditContext::new(self, catalogue, result.seats)?;
        let worded: Vec<(&Finding, Wording)> = result
            .worst_first()
            .into_iter()
            .map(|finding| (finding, wording(&context, finding, &result)))
            .collect();
        let (flaws, others) = worded.split_at(result.count(FindingStatus::Flaw));
        let data = data(&result);
        let findings_json =
            worded.iter().map(|(finding, wording)| finding_json(&context, finding, wording));
        let json = json!({
            "game": self.game, "rules": self.rules, "seed": self.sampling.seed,
            "budget": result.budget, "thresholds": self.thresholds, "flaws": flaws.len(),
            "findings": findings_json.collect::<Value>(),
            "figures": data.figures.iter().map(figure_json).collect::<Value>(),
        });
        let question = format!("What is wrong with {}?", context.entry.spec.title());
        let mut findings = Findings::new("audit", question, &json);
        findings.data = data;

        let worst_first = Vec::from_iter(flaws.iter().map(|&(finding, _)| finding));
        findings.opening = opening::opening(&context, &result, &worst_first);
        if result.is_partial {
            findings.interrupted(&format!(
                "after {} of {} checks",
                result.checks.len(),
                self.checks.len()
            ));
        }
        findings
            .checks
            .extend(worded.iter().filter_map(|(finding, _)| opening::check(&context, finding)));
        for (flaw, wording) in flaws {
            let subject = opening::flaw(&context, flaw).0;
            findings.verdicts.push(Judged { subject, verdict: Judged::FLAW, is_a_flaw: true });
            findings.details.push(flaw_in_full(&context, flaw, wording));
        }
        for (finding, _) in others {
            if let Evidence::SilentEvents(silent) = &finding.evidence {
                findings.details.extend(choices::what_never_happened(silent));
            }
        }

        // With no flaw, the opening says what is open.
        findings.details.extend(still_open(&result).filter(|_| !flaws.is_empty()));
        findings.details.extend(weak_play::advice(&result));

        findings.tables.extend((!others.is_empty()).then(|| other_findings(others)));
        for check in &result.checks {
            for finding in &check.findings {
                add_details(&context, finding, &mut findings);
            }
            findings.tables.extend(items::table(&context, &check.findings));
        }
        findings.notes.extend(method_notes(self, result.budget));
        if let Some(strength) = &result.strength {
            learning::rest_on(&mut findings, strength);
        }
        words::rest_on(&mut findings, context.entry, &self.rules);
        Ok(findings)
    }
}

/// With what to know of the players that it rests on.
fn wording(context: &AuditContext, finding: &Finding, result: &AuditResult) -> Wording {
    let mut wording = Wording::of(context, finding);
    wording.says.extend(finding.weak_play.map(weak_play::remark));
    let Some(strength) = result.strength.as_ref().filter(|_| finding.is_learned) else {
        return wording;
    };
    if matches!(finding.evidence, Evidence::RarestMove(_))
        && finding.status == FindingStatus::Undecided
    {
        wording.says += " A learner can overlook a good move.";
    }
    wording.says.extend(
        strength
            .loses_to()
            .map(|contest| format!(" The learner loses to `{}`.", contest.player.name)),
    );
    wording
}

fn data(result: &AuditResult) -> Data {
    let figures = result.checks.iter().flat_map(|check| check.data.figures.iter().cloned());
    let doubted = result.checks.iter().flat_map(|check| check.data.doubted.iter().cloned());
    let tied = result.checks.iter().flat_map(|check| check.data.tied.iter().cloned());
    let on_request = result.checks.iter().flat_map(|check| check.data.on_request.iter().cloned());
    let mut data = Data {
        figures: figures.collect(),
        doubted: doubted.collect(),
        tied: tied.collect(),
        weaker: result.checks.iter().flat_map(|check| check.data.weaker.iter().cloned()).collect(),
        on_request: on_request.collect(),
        ..Data::default()
    };
    if let Some(flaws) = result.flaws() {
        data.add(&Place::default(), Metric::Flaws, Some(flaws));
    }
    data
}

fn figure_json(Datum { at, metric, estimate }: &Datum) -> Value {
    json!({ "metric": metric, "where": at.json(), "estimate": estimate })
}

fn finding_json(context: &AuditContext, finding: &Finding, wording: &Wording) -> Value {
    let mut fields = json!({
        "topic": topic_key(finding.topic), "status": finding.status, "says": wording.says,
        "figure": finding.figure.as_ref().map(figure_json), "threshold": finding.threshold,
        "replay": context.replay_command(finding), "command": wording.command,
    });
    if let Some(reason) = finding.weak_play {
        fields["weak_play"] = weak_play::key(reason).into();
    }
    fields
}

/// How many findings are still open, and what may settle them.
fn still_open(result: &AuditResult) -> Option<String> {
    let withheld = result.weak_play().len();
    let open: Vec<String> =
        [(FindingStatus::Undecided, "undecided"), (FindingStatus::OverBudget, "over the budget")]
            .into_iter()
            .filter_map(|(status, what)| match result.count(status) {
                0 => None,
                1 => Some(format!("1 is {what}")),
                count => Some(format!("{count} are {what}")),
            })
            .collect();
    if open.is_empty() {
        return None;
    } else if withheld
        == result.count(FindingStatus::Undecided) + result.count(FindingStatus::OverBudget)
    {
        return Some(format!("Of the findings below, {}.", words::listed(&open)));
    }
    Some(format!(
        "Of the findings below, {}; {} may tell.",
        words::listed(&open),
        more_play(result)
    ))
}

fn more_play(result: &AuditResult) -> String {
    let training = if result.strength.is_some() { " or more `--training`" } else { "" };
    format!("`--games {}`{training}", 4 * result.budget)
}

fn flaw_in_full(context: &AuditContext, flaw: &Finding, wording: &Wording) -> String {
    let commands: String =
        [("See one", &context.replay_command(flaw)), ("Dig deeper", &wording.command)]
            .into_iter()
            .filter_map(|(what, command)| Some(format!("\n  {what}: `{}`", command.as_ref()?)))
            .collect();
    format!("{} {}{commands}\n", wording.says, wording.why_it_matters)
}

fn other_findings(others: &[(&Finding, Wording)]) -> TextTable {
    let row = |(finding, wording): &(&Finding, Wording)| {
        let topic = topic_key(finding.topic).replace('_', " ");
        vec![topic, status_name(finding.status).into(), wording.says.clone()]
    };
    TextTable::new(&["other findings", "", ""], others.iter().map(row))
}

/// Adds the tables, charts and notes that go with one finding.
fn add_details(context: &AuditContext, finding: &Finding, findings: &mut Findings) {
    match &finding.evidence {
        Evidence::Seats(balance) => seats::add_details(context, balance, findings),
        Evidence::Sides(balance) => seats::add_sides(context, balance, findings),
        Evidence::Tail(tail) => findings.charts.extend(endings::length_chart(tail)),
        Evidence::Skill(ladder) => skill::add_details(context, ladder, finding.status, findings),
        Evidence::Comebacks(comebacks) => comebacks::add_details(context, comebacks, findings),
        Evidence::Answers(question, _, objective) if finding.is_flaw() => {
            findings.tables.push(question.table(*objective))
        }
        Evidence::Dealt(deal, objective) if finding.is_flaw() => {
            findings.tables.push(deal.table(*objective))
        }
        Evidence::Paths(paths) => {
            plans::add(findings, context.entry, Some(paths), context.audit.sampling.seed)
        }
        Evidence::Options(sensitivity) => options::add_details(context, sensitivity, findings),
        _ => {}
    }
}

fn method_notes(audit: &Audit, budget: u64) -> [String; 2] {
    [
        format!(
            "A flaw is a figure whose whole interval is past its threshold. The thresholds, which `--threshold` sets, are {}.",
            audit.thresholds.assignments().join(", ")
        ),
        format!(
            "The budget is {} between `{}` players, with seed {}. Brackets give ranges that all hold the true figures, with 95% confidence.",
            words::counted(budget, "game"),
            audit.players[0].name,
            audit.sampling.seed.0
        ),
    ]
}
