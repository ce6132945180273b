//! The tables of a ranking: cards, answers, deals, factions and matchups.

use super::faction_title;
use super::sentences::{rounded, worst_matchup};
use crate::catalogue::Entry;
use crate::explain::findings::TextTable;
use crate::explain::words;
use crate::lab::objective::{Objective, Yardstick};
use crate::stats::Estimate;
use crate::study::rank::{Factions, RankedCard, Ranking};

pub fn or_dash(text: Option<String>) -> String {
    text.unwrap_or("–".into())
}

pub fn percent(part: Option<f64>) -> String {
    or_dash(part.map(|part| format!("{:.0}%", 100.0 * part)))
}

/// The share or gain of a side that is made to take something, with no interval.
pub fn forced(objective: Objective, figure: Estimate) -> String {
    match objective.yardstick {
        Yardstick::Share => rounded(objective, figure.value),
        Yardstick::WinRate => format!("{:+.0}", 100.0 * figure.value),
        Yardstick::Payoff => format!("{:+.2}", figure.value),
    }
}

/// `7`, or `6–8`.
pub fn fair_range([from, to]: [u32; 2]) -> String {
    if from == to { from.to_string() } else { format!("{from}–{to}") }
}

fn cards(ranking: &Ranking) -> TextTable {
    let (has_prices, objective) =
        (ranking.cards.iter().any(|card| !card.prices.is_empty()), ranking.objective);
    let row = |one: &RankedCard| {
        let card = &ranking.cards[one.card];
        let prices = [
            card.price(&ranking.rules).map(|price| price.to_string()),
            one.fair_range.map(fair_range),
        ];
        let takers = one.uptake.takers.value().filter(|_| one.uptake.takers.count >= 30);
        [
            card.title.clone(),
            one.judged.verdict.label().into(),
            objective.size(one.judged.worth),
            or_dash(one.evidence.forced_alone.map(|figure| forced(objective, figure))),
        ]
        .into_iter()
        .chain(prices.map(or_dash).into_iter().filter(|_| has_prices))
        .chain([
            percent(one.uptake.take_rate().map(|rate| rate.value)),
            percent(one.uptake.when.value()),
        ])
        .chain([or_dash(takers.map(|takers| rounded(objective, takers)))])
        .collect()
    };
    let prices = if has_prices { &[">price", ">fair"][..] } else { &[] };
    let headings = [
        &[ranking.noun(), "verdict", ">worth", ">forced"],
        prices,
        &[">taken", ">when", ">takers"],
    ]
    .concat();
    TextTable::new(&headings, ranking.of_cards.ranked.iter().map(row))
}

fn factions(entry: &Entry, ranking: &Ranking, factions: &Factions) -> TextTable {
    let rows = factions.ranked.iter().map(|one| {
        let worst = worst_matchup(entry, factions, one.faction).map(|(rival, share)| {
            format!("{} against {}", share.percent(), faction_title(entry, rival))
        });
        vec![
            faction_title(entry, one.faction),
            one.verdict.label().into(),
            ranking.of_a_faction(one.figure),
            or_dash(worst),
        ]
    });
    TextTable::new(
        &["faction", "verdict", &format!(">{}", ranking.objective.noun()), "worst matchup"],
        rows,
    )
}

/// Each faction's share against each, in the order of the ranking.
pub fn matchups(entry: &Entry, factions: &Factions) -> (Vec<String>, Vec<Vec<Option<Estimate>>>) {
    let order = || factions.ranked.iter().map(|one| one.faction);
    let names = &entry.spec.factions;
    let row = |one: usize| {
        order().map(|other| factions.figures.matchup(&names[one], &names[other])).collect()
    };
    (order().map(|faction| faction_title(entry, faction)).collect(), order().map(row).collect())
}

pub fn all(entry: &Entry, ranking: &Ranking) -> Vec<TextTable> {
    let mut tables = Vec::from_iter((!ranking.of_cards.ranked.is_empty()).then(|| cards(ranking)));
    tables.extend(ranking.factions.iter().map(|ranked| factions(entry, ranking, ranked)));
    if let Some(ranked) =
        ranking.factions.as_ref().filter(|ranked| !ranked.figures.matchups.is_empty())
    {
        let (titles, cells) = matchups(entry, ranked);
        let headings = Vec::from_iter(
            ["against".into()].into_iter().chain(titles.iter().map(|title| format!(">{title}"))),
        );
        let row = |(title, cells): (&String, Vec<_>)| {
            [title.clone()].into_iter().chain(cells.into_iter().map(words::percent)).collect()
        };
        tables.push(TextTable::new(&headings, titles.iter().zip(cells).map(row)));
    }
    tables.extend(ranking.choices.iter().map(|question| question.table(ranking.objective)));
    tables.extend(ranking.deals().iter().map(|deal| deal.table(ranking.objective)));
    tables.extend(ranking.seats.iter().flat_map(|seats| seats.games.tables(&entry.spec)));
    tables
}
