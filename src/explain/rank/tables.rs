//! The tables of a ranking: cards, factions and matchups.

use super::faction_title;
use super::sentences::{rounded, worst_matchup};
use crate::catalogue::Entry;
use crate::explain::findings::TextTable;
use crate::explain::words;
use crate::stats::Estimate;
use crate::study::rank::{Factions, RankedCard, Ranking};

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or("–".into())
}

/// `7`, or `7 (6–8)`.
fn fair_price(price: Estimate) -> String {
    let Estimate { value, low, high } = price;
    if price.is_exact() { value.to_string() } else { format!("{value} ({low}–{high})") }
}

fn cards(ranking: &Ranking) -> TextTable {
    let has_prices = ranking.cards.iter().any(|card| !card.prices.is_empty());
    let percent = |part: Option<f64>| or_dash(part.map(|part| format!("{:.0}%", 100.0 * part)));
    let row = |one: &RankedCard| {
        let card = &ranking.cards[one.card];
        let prices = [
            card.price(&ranking.rules).map(|price| price.to_string()),
            one.pays_at(ranking).map(|price| price.to_string()).or(one.fair_price.map(fair_price)),
        ];
        let takers = one.uptake.takers.value().filter(|_| one.uptake.takers.count >= 30);
        [
            card.title.clone(),
            one.judged.verdict.label().into(),
            ranking.objective.size(one.judged.worth),
        ]
        .into_iter()
        .chain(prices.map(or_dash).into_iter().filter(|_| has_prices))
        .chain([percent(one.take_rate().map(|rate| rate.value)), percent(one.uptake.when.value())])
        .chain([or_dash(takers.map(|takers| rounded(ranking.objective, takers)))])
        .collect()
    };
    let prices = if has_prices { &[">price", ">fair price"][..] } else { &[] };
    let headings =
        [&[ranking.noun(), "verdict", ">worth"], prices, &[">taken", ">when", ">takers"]].concat();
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
    let Some(ranked) = &ranking.factions else { return tables };
    tables.push(factions(entry, ranking, ranked));
    if !ranked.figures.matchups.is_empty() {
        let (titles, cells) = matchups(entry, ranked);
        let headings = Vec::from_iter(
            ["against".into()].into_iter().chain(titles.iter().map(|title| format!(">{title}"))),
        );
        let row = |(title, cells): (&String, Vec<_>)| {
            [title.clone()].into_iter().chain(cells.into_iter().map(words::percent)).collect()
        };
        tables.push(TextTable::new(&headings, titles.iter().zip(cells).map(row)));
    }
    tables
}
