//! The opening and the scorecard of an audit: what to fix, and how.

use super::wording::AuditContext;
use crate::explain::findings::Check;
use crate::explain::opening::Opening;
use crate::explain::{rounded, words};
use crate::lab::verdict::Verdict;
use crate::measure::bounds::RangeVerdict;
use crate::study::audit::balance::{Among, Balance, Edge};
use crate::study::audit::{AuditResult, Evidence, Finding, FindingStatus, Topic};

/// The advice is for this many of the worst flaws.
const MOST_REMEDIES: usize = 3;
const MOST_NAMED: usize = 5;

fn edge(finding: &Finding) -> Option<&Edge> {
    match &finding.evidence {
        Evidence::Seats(seats) => seats.balance.as_ref().map(|Balance { edge, .. }| edge),
        Evidence::Sides(balance) => Some(&balance.edge),
        _ => None,
    }
}

fn cards(context: &AuditContext, finding: &Finding) -> Option<(String, bool)> {
    let all = context.entry.spec.cards();
    let named = match &finding.evidence {
        Evidence::Item(worth) => {
            worth.substitutes.as_ref().map_or(vec![worth.card], |group| group.cards.clone())
        }
        Evidence::Combo(group, _) => group.cards.clone(),
        _ => return None,
    };
    let has_prices = named.iter().all(|&card| !all[card].prices.is_empty());
    Some((
        words::listed(&Vec::from_iter(named.iter().map(|&card| all[card].mention()))),
        has_prices,
    ))
}

/// What is wrong, as an entry in a list, and what to do about it.
pub fn flaw(context: &AuditContext, finding: &Finding) -> (String, String) {
    let spec = &context.entry.spec;
    if let Some(edge) = edge(finding) {
        let who = match edge.among {
            Among::Seats => spec.seat_title(edge.place),
            Among::Teams => format!("the team `{}`", spec.teams[edge.place]),
            Among::Factions => {
                format!("the faction {}", spec.faction_title(&spec.factions[edge.place]))
            }
        };
        let is_ahead = edge.figure().is_none_or(|figure| figure.value > edge.even);
        let remedy = match (edge.among, is_ahead) {
            (Among::Seats, true) if context.seats == 2 => {
                format!("give {} a head start", spec.seat_title(1 - edge.place))
            }
            (Among::Seats, true) => "give the other seats a head start".into(),
            (Among::Seats, false) => format!("give {who} a head start"),
            (_, true) => format!("weaken {who}"),
            (_, false) => format!("strengthen {who}"),
        };
        return (words::edge_of(&who, is_ahead), remedy);
    } else if let Some((cards, has_prices)) = cards(context, finding) {
        let remedy = match (finding.topic, has_prices) {
            (Topic::Combo, _) => {
                return (
                    format!("the combo of {cards}"),
                    format!("make {cards} pay less together"),
                );
            }
            (Topic::DeadItem, true) => "lower the price of",
            (Topic::DeadItem, false) => "strengthen",
            (_, true) => "raise the price of",
            (_, false) => "weaken",
        };
        return (cards.clone(), format!("{remedy} {cards}"));
    }
    let (flaw, remedy) = match (&finding.evidence, finding.topic) {
        (Evidence::Dominance(dominance), _) => {
            let leader = &dominance.leader;
            return (
                format!("a dominant strategy (`{leader}`)"),
                format!("give players an answer to `{leader}`"),
            );
        }
        (Evidence::Answers(question, ..), _) => {
            let answers = question.noun(2);
            return (format!("the {answers}"), format!("even out the {answers}"));
        }
        (Evidence::Dealt(deal, _), _) => {
            return (
                format!("an uneven {}", deal.kind),
                format!("make each {} as good as the next", deal.kind),
            );
        }
        (Evidence::PureLuck, _) => (
            "the lack of any decision",
            "give players a choice that matters, unless pure luck is the point",
        ),
        (_, Topic::Paths) => ("a single way to win", "strengthen another plan"),
        (_, Topic::Draws) => ("too many draws", "add a way to break ties"),
        (_, Topic::Unfinished) => ("games that never end", "add a rule that forces an end"),
        (_, Topic::Tail) => ("some very long games", "add a rule that forces an end"),
        (_, Topic::Skill) => {
            ("too little reward for skill", "make choices count for more than luck")
        }
        (_, Topic::NoChoice) => {
            ("too many turns with no choice", "cut the turns that play themselves")
        }
        (_, Topic::RareMove) => {
            ("a move that nobody needs", "strengthen or cut the move that nobody makes")
        }
        (_, Topic::Runaway) => {
            ("games that are decided early", "give whoever is behind a way back")
        }
        _ => ("the difficulty", "change the numbers with `tune`"),
    };
    (flaw.into(), remedy.into())
}

fn distinct(mut texts: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    texts
}

/// `flaws` are the worst first. It only names them, as the details give each in full.
pub fn opening(context: &AuditContext, result: &AuditResult, flaws: &[&Finding]) -> Opening {
    let mut opening = Opening::default();
    let open = result.count(FindingStatus::Undecided) + result.count(FindingStatus::OverBudget);
    let withheld = result.weak_play().len();
    if flaws.is_empty() {
        opening.say(match withheld {
            0 => "No check found a flaw.",
            _ => "Undecided: no flaw is shown, but this play cannot rule one out.",
        });
        if open > 0 {
            let are = if open == 1 { "is" } else { "are" };
            opening.say(words::capitalised(&format!(
                "{} {are} still open.",
                rounded::counted(open, "check")
            )));
        }
        opening.advise(match open {
            0 => "Nothing here calls for a change.".into(),
            _ if open == withheld => {
                "Change nothing yet: the findings below say what play could tell.".into()
            }
            _ => format!("Change nothing yet; {} may settle more.", super::more_play(result)),
        });
        return opening;
    }
    let (things, remedies): (Vec<_>, Vec<_>) =
        flaws.iter().map(|finding| flaw(context, finding)).unzip();
    let things = distinct(things);
    let count = words::capitalised(&rounded::counted(things.len(), "thing"));
    opening.say(format!("{count} to fix: {}.", words::some_of(things, MOST_NAMED)));
    for finding in flaws.iter().take(MOST_REMEDIES) {
        if let Evidence::Dominance(dominance) = &finding.evidence {
            opening.say(context.entry.how_it_plays(&dominance.leader).unwrap_or_default());
        }
    }
    let remedies = Vec::from_iter(distinct(remedies).into_iter().take(MOST_REMEDIES));
    opening.advise(format!("{}.", words::capitalised(&words::listed(&remedies))));
    opening
}

/// A flaw by name, for the scorecard.
fn flaw_title(context: &AuditContext, finding: &Finding) -> String {
    let named = match &finding.evidence {
        Evidence::Item(worth) => cards(context, finding)
            .map(|(cards, _)| format!("{}: {cards}", worth.judged.verdict.label())),
        Evidence::Answers(question, flaws, _) => question.sentence(flaws),
        Evidence::Dealt(deal, objective) => deal.sentence(&Verdict::FLAWS, *objective),
        _ => None,
    };
    words::capitalised(named.unwrap_or_else(|| flaw(context, finding).0).trim_end_matches('.'))
}

pub fn check(context: &AuditContext, finding: &Finding) -> Option<Check> {
    let outcome = match finding.status {
        FindingStatus::Flaw => {
            return Some(Check::new(flaw_title(context, finding), RangeVerdict::Fail));
        }
        FindingStatus::Undecided | FindingStatus::OverBudget => RangeVerdict::Undecided,
        FindingStatus::Sound => RangeVerdict::Pass,
        FindingStatus::Noted | FindingStatus::NotApplicable => return None,
    };
    let title = match finding.topic {
        Topic::Seats => "Fair seats",
        Topic::Teams => "Fair teams",
        Topic::Factions => "Fair factions",
        Topic::Difficulty => "Difficulty",
        Topic::Draws => "Few draws",
        Topic::Unfinished => "Games end",
        Topic::Tail => "Steady length",
        Topic::Skill => "Skill pays",
        Topic::Dominant => "No dominant strategy",
        Topic::Paths => "Several ways to win",
        Topic::NoChoice => "Turns offer a choice",
        Topic::RareMove => "Every move has a use",
        Topic::Events => "Every rule comes into play",
        Topic::Runaway => "Comebacks",
        Topic::Items | Topic::MustBuy | Topic::DeadItem | Topic::Combo => "Items",
        Topic::Answers => "Named answers",
        Topic::Dealt => "Fair deals",
        Topic::Options => "Options",
    };
    let title =
        cards(context, finding).map_or(title.into(), |(cards, _)| words::capitalised(&cards));
    Some(Check::new(title, outcome))
}
