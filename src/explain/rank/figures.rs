//! A ranking as JSON, and as figures for targets.

use serde_json::{Value, json};

use super::sentences::worst_matchup;
use crate::catalogue::Entry;
use crate::lab::verdict::Verdict;
use crate::measure::Metric;
use crate::measure::data::{Data, Datum, Place};
use crate::stats::{Confidence, Estimate};
use crate::study::rank::answers::Question;
use crate::study::rank::deals::RankedDeal;
use crate::study::rank::{Group, RankedCard, Ranking};

pub fn json(entry: &Entry, ranking: &Ranking) -> Value {
    let found = &ranking.of_cards;
    let name = |card: usize| &ranking.cards[card].name;
    let item = |one: &RankedCard| {
        let card = &ranking.cards[one.card];
        json!({
            "name": card.name,
            "title": card.title,
            "verdict": one.judged.verdict,
            "reason": one.judged.reason,
            "worth": one.judged.worth,
            "price": card.price(&ranking.rules),
            "fair_price": one.fair_price,
            "fair_range": one.fair_range.map(|[from, to]| json!({ "from": from, "to": to })),
            "prices": Value::from_iter(one.prices.iter().map(|(price, worth)| json!({ "price": price, "worth": worth }))),
            "pays_at": one.pays_at(ranking),
            "forced": one.evidence.forced.or(one.evidence.forced_alone),
            "in_games": one.stocked,
            "taken": one.uptake.take_rate(),
            "when": one.uptake.when.mean(0.5, Confidence::USUAL).map(|when| when.clamped(0.0, 1.0)),
            "takers": one.takers(ranking.objective, ranking.scale),
            "repaired": Vec::from_iter(found.repairs[..one.repairs].iter().map(|repair| name(repair.card))),
        })
    };
    let group = |group: &Group| json!({ "items": Vec::from_iter(group.cards.iter().map(|&card| name(card))), "worth": group.worth, "alone": group.alone });
    let factions = ranking.factions.iter().flat_map(|factions| {
        factions.ranked.iter().map(move |one| {
            let worst = worst_matchup(entry, factions, one.faction).map(
                |(rival, share)| json!({ "against": entry.spec.factions[rival], "share": share }),
            );
            let mut faction = json!(factions.figures.factions[one.faction]);
            faction["verdict"] = json!(one.verdict);
            faction["worst_matchup"] = json!(worst);
            faction
        })
    });
    json!({
        "game": entry.spec.name,
        "rules": ranking.rules,
        "level": ranking.level,
        "thresholds": ranking.thresholds,
        "games": ranking.games,
        "items": Value::from_iter(found.ranked.iter().map(item)),
        "factions": Value::from_iter(factions),
        "matchups": Vec::from_iter(ranking.factions.iter().flat_map(|factions| &factions.figures.matchups)),
        "choices": Value::from_iter(ranking.choices.iter().flat_map(Question::json)),
        "dealt": Value::from_iter(ranking.deals().iter().flat_map(RankedDeal::json)),
        "seats": Value::from_iter(ranking.seats.iter().flat_map(|seats| &seats.in_order).map(|seat| json!({ "verdict": seat.verdict, "share": seat.figure }))),
        "seat_events": ranking.seats.as_ref().map_or(json!([]), |seats| seats.games.json_of_events(&entry.spec)),
        "endings": ranking.seats.as_ref().map_or(json!([]), |seats| seats.games.json_of_endings()),
        "combos": Value::from_iter(found.combos.iter().map(group)),
        "substitutes": Value::from_iter(found.substitutes.iter().map(group)),
        "dominated": Value::from_iter(found.dominated.iter().map(|one| {
            json!({ "better": name(one.better), "worse": name(one.worse), "columns": one.columns })
        })),
        "repaired": Value::from_iter(found.repairs.iter().map(|repair| json!({ "name": name(repair.card), "price": repair.price }))),
        "unfinished_rate": ranking.unfinished(),
    })
}

/// `sheet` is `today` or `repaired`.
pub fn add_data(data: &mut Data, entry: &Entry, ranking: &Ranking, sheet: &str) {
    data.usual = Place::default().with("sheet", "today");
    let whole = Place::default().with("sheet", sheet);
    let mut places = vec![whole.clone()];
    for one in &ranking.of_cards.ranked {
        let at = whole.clone().with("item", &ranking.cards[one.card].name);
        // No target on every card is meant for its staples.
        data.on_request.extend((one.judged.verdict == Verdict::Staple).then(|| at.clone()));
        data.add(&at, Metric::Worth, one.judged.worth);
        data.weaker.push(Datum {
            at: at.clone(),
            metric: Metric::Worth,
            estimate: one.evidence.weaker,
        });
        data.add(&at, Metric::BuyRate, one.uptake.take_rate());
        if one.fair_price.is_some() {
            data.add(&at, Metric::FairPrice, one.fair_price);
        }
        data.doubt(|figure| figure.at == at && one.judged.verdict == Verdict::Untested);
        places.push(at);
    }
    if let Some(factions) = &ranking.factions {
        for metric in Metric::of_a_game(&entry.spec).filter(Metric::is_of_factions) {
            data.add(&whole, metric.clone(), metric.estimate(&factions.figures));
            let estimate = factions.weaker.as_ref().and_then(|weaker| metric.estimate(weaker));
            data.weaker.push(Datum { at: whole.clone(), metric: metric.clone(), estimate });
        }
    }
    let flaws = ranking.flaws() as f64;
    let open = ranking
        .verdicts()
        .filter(|verdict| matches!(verdict, Verdict::Undecided | Verdict::Untested))
        .count();
    data.add(
        &whole,
        Metric::Flaws,
        Some(Estimate { value: flaws, low: flaws, high: flaws + open as f64 }),
    );
    data.unfinished.extend(places.into_iter().filter_map(|at| Some((at, ranking.unfinished()?))));
    if ranking
        .strength
        .as_ref()
        .is_some_and(|strength| !strength.is_dropped && strength.doubt().is_some())
    {
        data.doubt(|figure| figure.at.has(&whole));
    }
}
