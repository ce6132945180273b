//! The answer of `worth` for something that is no item: a ranking of that alone.

use serde_json::json;

use super::sentences::{advantage, rounded};
use super::tables::fair_range;
use crate::explain::Findings;
use crate::explain::opening::Opening;
use crate::explain::words::capitalised;
use crate::lab::verdict::Verdict;
use crate::measure::data::Place;
use crate::stats::Estimate;
use crate::study::rank::Ranking;

struct Subject {
    name: String,
    /// As it stands in a sentence.
    title: String,
    verdict: Verdict,
    worth: Option<Estimate>,
    evidence: Vec<String>,
}

fn subject(ranking: &Ranking) -> Option<Subject> {
    let objective = ranking.objective;
    let card = ranking.of_cards.ranked.first().map(|one| {
        let card = &ranking.cards[one.card];
        let worth = one
            .judged
            .worth
            .map(|worth| format!("{}.", capitalised(&advantage(objective, "it", worth))));
        let price = card.price(&ranking.rules).zip(one.fair_range).map(|(price, range)| {
            format!("It costs {}, and a fair price is {}.", card.amount(price), fair_range(range))
        });
        let evidence = worth.into_iter().chain(price).collect();
        Subject {
            name: card.name.clone(),
            title: card.mention(),
            verdict: one.judged.verdict,
            worth: one.judged.worth,
            evidence,
        }
    });
    let answer = ranking.choices.first().and_then(|question| {
        let one = question.answers.first()?;
        let evidence = Vec::from_iter(question.evidence(one, objective, ranking.scale));
        Some(Subject {
            name: one.name.clone(),
            title: one.name.clone(),
            verdict: one.judged.verdict,
            worth: one.judged.worth,
            evidence,
        })
    });
    let dealt = ranking.deals().first().and_then(|deal| {
        let one = deal.names.first()?;
        let evidence = vec![format!(
            "A seat that has it {}, where {} is even.",
            objective.does(one.figure),
            rounded(objective, deal.even)
        )];
        Some(Subject {
            name: one.name.clone(),
            title: format!("the {} {}", deal.kind, one.name),
            verdict: one.verdict,
            worth: one.figure,
            evidence,
        })
    });
    card.or(answer).or(dealt)
}

/// Turns the findings of a ranking into those of its one subject.
pub fn narrow(findings: &mut Findings, ranking: &Ranking, game: &str) {
    let Some(Subject { name, title, verdict, worth, evidence }) = subject(ranking) else { return };
    (findings.study, findings.question) = ("worth", format!("What is {title} worth in {game}?"));
    (findings.opening, findings.details) = (Opening::default(), Vec::new());
    let article = if verdict == Verdict::Staple { "a " } else { "" };
    findings.say(format!("{} is {article}{}.", capitalised(&title), verdict.label()));
    evidence.into_iter().for_each(|sentence| findings.say(sentence));
    findings.opening.caveats.extend(super::sentences::unfinished(ranking));
    findings
        .opening
        .advise("`rank` sets it beside the others, and finds any twin or combo that it has.");
    for (key, value) in
        [("name", json!(name)), ("verdict", json!(verdict)), ("worth", json!(worth))]
    {
        findings.insert(key, value);
    }
    if ranking.objective.has_shares() {
        findings.data.add(
            &Place::default().with("sheet", "today"),
            ranking.objective.metric(),
            worth,
        );
    }
}
