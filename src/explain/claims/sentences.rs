//! Claims in words: what each house rule changes, and whether we would play with it.

use crate::catalogue::Entry;
use crate::explain::findings::{Check, TextTable};
use crate::explain::opening::Opening;
use crate::explain::{rounded, words};
use crate::game::Expected;
use crate::measure::bounds::RangeVerdict;
use crate::measure::figures::part;
use crate::measure::paired::PairedMetric;
use crate::study::claims::{ClaimOutcome, ClaimTrial, ClaimVerdict, TestedClaim};

const MOST_NAMED: usize = 5;

/// What all the claims about one rule come to, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    Works,
    WorksAtSomeTables,
    Unsettled,
    Backfires,
    DoesLittle,
}

fn rule_title(entry: &Entry, typed: &str) -> String {
    entry.change(typed).map_or(typed.into(), |change| entry.spec.change_title(&change))
}

/// Whether the figure moves the wrong way, beyond noise.
fn backfires(tested: &TestedClaim, trial: &ClaimTrial) -> bool {
    trial.difference.is_some_and(|difference| match tested.claim.expected {
        Expected::Rises => difference.high < 0.0,
        Expected::Falls | Expected::Vanishes | Expected::StopsPaying => difference.low > 0.0,
        Expected::Occurs => false,
    })
}

fn merit(tested: &TestedClaim) -> Merit {
    match tested.verdict {
        ClaimVerdict::Supported => Merit::Works,
        ClaimVerdict::DependentOnTheModel => Merit::WorksAtSomeTables,
        ClaimVerdict::Inconclusive if tested.trials[0].outcome == ClaimOutcome::Open => {
            Merit::Unsettled
        }
        ClaimVerdict::Contradicted if backfires(tested, &tested.trials[0]) => Merit::Backfires,
        ClaimVerdict::Contradicted | ClaimVerdict::Inconclusive => Merit::DoesLittle,
    }
}

pub fn verdict(tested: &TestedClaim) -> &'static str {
    match merit(tested) {
        Merit::Works => "holds",
        Merit::WorksAtSomeTables => "holds at some tables",
        Merit::Unsettled => "inconclusive",
        Merit::Backfires => "the reverse holds",
        Merit::DoesLittle if tested.trials[0].outcome == ClaimOutcome::Moot => "nothing to stop",
        Merit::DoesLittle => "too little to matter",
    }
}

pub fn measure(tested: &TestedClaim, entry: &Entry) -> String {
    let player =
        |typed: &String| entry.player(typed).map_or(typed.clone(), |player| player.title());
    let measure = match (tested.metric, &tested.claim.players[..]) {
        (PairedMetric::Share, [one, other]) => {
            format!("the share of {} against {}", player(one), player(other))
        }
        (PairedMetric::Event(event), _) => entry.spec.event_title(event),
        (PairedMetric::Unfairness, _) => "the largest edge".into(),
        (PairedMetric::Turns, _) => "turns".into(),
        (metric, _) => metric.title(&entry.spec),
    };
    let under = Vec::from_iter(tested.claim.under.iter().map(|rule| rule_title(entry, rule)));
    if under.is_empty() { measure } else { format!("{measure}, beside {}", words::listed(&under)) }
}

/// `faults: from 8 to 7.1 a game`.
fn change(tested: &TestedClaim, entry: &Entry) -> String {
    let values = [tested.trials[0].without, tested.trials[0].with].map(part);
    let ([without, with], unit) = match tested.metric {
        PairedMetric::Unfairness => (values.map(rounded::points), ""),
        metric if metric.is_proportion() => (rounded::percents(values), ""),
        _ => (rounded::amounts(values), " a game"),
    };
    let figures = match tested.claim.expected {
        Expected::Occurs => with,
        _ => format!("from {without} to {with}"),
    };
    format!("{}: {figures}{unit}", measure(tested, entry))
}

/// One claim, with the readings under which it fares otherwise.
pub fn claim(tested: &TestedClaim, entry: &Entry) -> String {
    let asked = tested.trials[0].outcome;
    let mut sentence = format!(
        "With {}, the claim is that {} ({}). {}.",
        rule_title(entry, &tested.claim.rule),
        tested.claim.says,
        verdict(tested),
        words::capitalised(&change(tested, entry))
    );
    let outcomes = [
        (ClaimOutcome::Supported, "It holds"),
        (ClaimOutcome::Contradicted, "It falls short"),
        (ClaimOutcome::Moot, "There is nothing to stop"),
        (ClaimOutcome::Open, "It is too close to call"),
    ];
    for (outcome, how) in outcomes {
        let trials = tested.trials.iter().filter(|trial| trial.outcome == outcome);
        let readings = Vec::from_iter(
            trials.filter_map(|trial| Some(entry.spec.change_title(trial.reading.as_ref()?))),
        );
        if outcome == asked
            && outcome != ClaimOutcome::Supported
            && tested.verdict == ClaimVerdict::DependentOnTheModel
        {
            sentence += &format!(" {how} as asked.");
        } else if outcome != asked && !readings.is_empty() {
            sentence += &format!(" {how} with {}.", words::any_of(readings, MOST_NAMED));
        }
    }
    if tested.trials.len() > 1 && tested.trials.iter().all(|trial| trial.outcome == asked) {
        sentence += &format!(
            " It is the same under {}.",
            words::counted(tested.trials.len() as u64 - 1, "other reading")
        );
    }
    sentence
}

/// Each rule's title, the best that any of its claims comes to, and those claims.
fn by_rule<'a>(
    tested: &'a [TestedClaim],
    entry: &Entry,
) -> Vec<(String, Merit, &'a [TestedClaim])> {
    let rule = |claims: &'a [TestedClaim]| {
        let best = claims.iter().map(merit).min().unwrap_or(Merit::Unsettled);
        (rule_title(entry, &claims[0].claim.rule), best, claims)
    };
    tested.chunk_by(|one, next| one.claim.rule == next.claim.rule).map(rule).collect()
}

pub fn opening(tested: &[TestedClaim], entry: &Entry) -> Opening {
    let rules = by_rule(tested, entry);
    let with = |wanted| {
        Vec::from_iter(rules.iter().filter(|rule| rule.1 == wanted).map(|rule| rule.0.clone()))
    };
    let mut opening = Opening::default();
    for (merit, [one, many]) in [
        (Merit::Works, ["does what it claims", "do what they claim"]),
        (
            Merit::WorksAtSomeTables,
            ["works at some tables and not at others", "work at some tables and not at others"],
        ),
        (
            Merit::Backfires,
            ["does the reverse of what it claims", "do the reverse of what they claim"],
        ),
        (Merit::DoesLittle, ["does less than it claims", "do less than they claim"]),
        (Merit::Unsettled, ["needs more `--games` to judge", "need more `--games` to judge"]),
    ] {
        let rules = with(merit);
        if !rules.is_empty() {
            opening.say(format!(
                "{} {}.",
                words::capitalised(&words::listed(&rules)),
                if rules.len() == 1 { one } else { many }
            ));
        }
    }
    let advice = [
        (Merit::Works, "play with", ""),
        (Merit::WorksAtSomeTables, "try", " at your own table"),
        (Merit::Backfires, "leave out", ""),
    ];
    let advice = advice.into_iter().filter(|&(merit, ..)| !with(merit).is_empty());
    let advice = Vec::from_iter(
        advice.map(|(merit, verb, place)| format!("{verb} {}{place}", words::listed(&with(merit)))),
    );
    let has_a_catch = |(_, best, claims): &&(String, Merit, &[TestedClaim])| {
        *best < Merit::Backfires && claims.iter().any(|claim| merit(claim) == Merit::Backfires)
    };
    let catches = Vec::from_iter(rules.iter().filter(has_a_catch).map(|rule| rule.0.clone()));
    opening.caveats.extend(
        (!catches.is_empty()).then(|| {
            format!("But for {} the reverse of one claim holds.", words::listed(&catches))
        }),
    );
    opening.advise(match advice.is_empty() {
        true if !with(Merit::Unsettled).is_empty() => {
            "Change nothing until that is settled.".into()
        }
        true => "These figures give no reason to change the rules.".into(),
        false => format!("{}.", words::capitalised(&advice.join("; "))),
    });
    opening
}

pub fn table(tested: &[TestedClaim], entry: &Entry) -> TextTable {
    let row = |(title, merit, claims): (String, Merit, &[TestedClaim])| {
        let changes =
            claims.iter().map(|tested| format!("{}.", words::capitalised(&change(tested, entry))));
        let advice = match merit {
            Merit::Works => "Yes",
            Merit::WorksAtSomeTables => "Try it: that depends on the table",
            Merit::Unsettled => "Too early to say",
            Merit::Backfires => "No",
            Merit::DoesLittle => "If you like it: it changes little",
        };
        vec![words::capitalised(&title), Vec::from_iter(changes).join(" "), advice.into()]
    };
    TextTable::new(
        &["rule", "what it changes", "play with it?"],
        by_rule(tested, entry).into_iter().map(row),
    )
}

pub fn checks(tested: &[TestedClaim], entry: &Entry) -> Vec<Check> {
    let check = |(title, merit, _): (String, Merit, _)| {
        let outcome = match merit {
            Merit::Works => RangeVerdict::Pass,
            Merit::WorksAtSomeTables | Merit::Unsettled => RangeVerdict::Undecided,
            Merit::Backfires | Merit::DoesLittle => RangeVerdict::Fail,
        };
        Check::new(format!("{} does what it claims", words::capitalised(&title)), outcome)
    };
    by_rule(tested, entry).into_iter().map(check).collect()
}
