//! A comparison as JSON and as flat data.

use serde_json::{Value, json};

use crate::catalogue::Change;
use crate::explain::ties;
use crate::game::Sides;
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::stats::Estimate;
use crate::study::compare::{ComparedVariant, Comparison, Contrast};

/// Each metric with its difference, but no score that the game does not have.
fn compared<'a>(
    comparison: &Comparison,
    contrast: &'a Contrast,
) -> impl Iterator<Item = (PairedMetric, &'a Option<Estimate>)> + use<'a> {
    let all = PairedMetric::compared(&comparison.spec).zip(&contrast.differences);
    all.filter(|(metric, difference)| {
        difference.is_some() || !matches!(metric, PairedMetric::Score(_))
    })
}

/// `level` is the level of play, if there are several.
pub fn add_data(data: &mut Data, comparison: &Comparison, level: Option<&Change>) {
    let spec = &comparison.spec;
    for (variant, row) in comparison.rows.iter().enumerate() {
        let at = Place::of(&row.changes.iter().chain(level).cloned().collect::<Vec<_>>());
        data.add_table(&at, &row.figures);
        ties::add_data(data, &at, spec, &row.ties);
        if let Some(contrast) = &row.against_first {
            for (metric, &difference) in compared(comparison, contrast) {
                data.add(&at, metric.difference_metric(spec), difference);
                let swing = comparison.swing(variant, metric);
                if swing > 0.0 {
                    data.hang_on_a_tie(&at, &metric.difference_metric(spec), |difference| {
                        difference.plus(-swing).covering(difference.plus(swing))
                    });
                }
            }
            contrast
                .changed
                .iter()
                .for_each(|&(_, rate)| data.add(&at, Metric::WinnerChanged, Some(rate)));
        }
    }
}

pub fn json(comparison: &Comparison) -> Value {
    let spec = &comparison.spec;
    let mut ranks = vec![None; comparison.rows.len()];
    comparison.ranking().into_iter().for_each(|(variant, rank)| ranks[variant] = Some(rank));
    let variant = |(index, row): (usize, &ComparedVariant)| {
        let edge = comparison.level(index, PairedMetric::FirstSeatEdge);
        let unfairness = row.figures.unfairness();
        let is_cooperative = spec.game_type.sides == Sides::Cooperative;
        let mut fields = json!({
            "changes": Change::json(&row.changes), "first_seat_edge": edge, "unfairness": unfairness,
            "fairness_rank": ranks[index].filter(|_| !is_cooperative), "result": row.figures,
        });
        if !row.ties.is_empty() {
            fields["ties"] = ties::json(spec, &row.ties);
        }
        match comparison.terms() {
            Terms::Table => fields["ease_rank"] = json!(ranks[index]),
            Terms::Payoffs => fields["payoff_gap"] = json!(row.figures.payoff_gap()),
            Terms::Shares | Terms::Teams => {}
        }
        fields
    };
    let difference = |(index, row): (usize, &ComparedVariant)| {
        let contrast = row.against_first.as_ref()?;
        let mut fields = json!({ "variant": index, "changes": Change::json(&row.changes), "turns": {}, "events": {} });
        for (metric, difference) in compared(comparison, contrast) {
            let key = metric.name(spec);
            // A team's or a faction's name may hold a dot.
            let path: Vec<&str> = match key.split_once('.') {
                Some((kind @ ("teams" | "factions"), rest)) => {
                    let (name, figure) = rest.rsplit_once('.').unwrap_or_default();
                    vec![kind, name, figure]
                }
                _ => key.splitn(2, '.').collect(),
            };
            *path.into_iter().fold(&mut fields, |fields, key| &mut fields[key]) = json!(difference);
        }
        fields["winner_changed"] =
            json!(contrast.changed.map(|(games, rate)| json!({ "games": games, "rate": rate })));
        fields["identical"] = json!(contrast.is_identical);
        Some(fields)
    };
    json!({
        "variants": comparison.rows.iter().enumerate().map(variant).collect::<Vec<_>>(),
        "differences": comparison.rows.iter().enumerate().filter_map(difference).collect::<Vec<_>>(),
    })
}
