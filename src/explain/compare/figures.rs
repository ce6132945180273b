//! A comparison as JSON and as flat data.

use serde_json::{Value, json};

use crate::catalogue::Change;
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::measure::paired::PairedMetric;
use crate::study::compare::{ComparedVariant, Comparison};

/// `level` is the level of play, if there are several.
pub fn add_data(data: &mut Data, comparison: &Comparison, level: Option<&Change>) {
    let spec = &comparison.spec;
    for row in &comparison.rows {
        let at = Place::of(&row.changes.iter().chain(level).cloned().collect::<Vec<_>>());
        data.add_table(&at, &row.figures);
        if let Some(contrast) = &row.against_first {
            PairedMetric::all(spec).zip(&contrast.differences).for_each(|(metric, &difference)| {
                data.add(&at, metric.difference_metric(spec), difference)
            });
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
        let [edge, unfairness] = [PairedMetric::FirstSeatEdge, PairedMetric::Unfairness]
            .map(|metric| comparison.level(index, metric));
        json!({
            "changes": Change::json(&row.changes), "first_seat_edge": edge,
            "unfairness": unfairness, "fairness_rank": ranks[index], "result": row.figures,
        })
    };
    let difference = |(index, row): (usize, &ComparedVariant)| {
        let contrast = row.against_first.as_ref()?;
        let mut fields = json!({ "variant": index, "changes": Change::json(&row.changes), "turns": {}, "events": {} });
        for (metric, difference) in PairedMetric::all(spec).zip(&contrast.differences) {
            let name = metric.name(spec);
            *name.splitn(2, '.').fold(&mut fields, |fields, key| &mut fields[key]) =
                json!(difference);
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
