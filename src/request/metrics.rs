//! The figures that a target can name.

use super::Kind;
use crate::game::GameSpec;
use crate::measure::data::{FLAWS, of_a_table};
use crate::measure::paired::PairedMetric;
use crate::study::{audit, tune};

/// Every metric that a kind of study can give.
pub fn metrics(kind: Kind, spec: &GameSpec) -> Vec<String> {
    let named = |names: &[&str]| names.iter().map(|&name| name.to_string()).collect::<Vec<_>>();
    let compared = |prefix: &'static str| {
        PairedMetric::all(spec).map(move |metric| format!("{prefix}.{}", metric.name(spec)))
    };
    let of_a_table = of_a_table(spec).into_iter();
    match kind {
        Kind::Run | Kind::Solve => of_a_table.collect(),
        Kind::Compare => {
            of_a_table.chain(compared("difference")).chain(["winner_changed".into()]).collect()
        }
        Kind::Worth => named(&["share", "buy_rate", "unfinished_rate"]),
        Kind::Tournament => {
            named(&["share", "draw_rate", "unfinished_rate", "rating", "against_the_rest"])
        }
        Kind::Claims => ["without", "with", "difference"].into_iter().flat_map(compared).collect(),
        Kind::Audit => of_a_table
            .chain(audit::CHECKS.iter().flat_map(|check| named(check.metrics)))
            .chain([FLAWS.into()])
            .collect(),
        Kind::Tune => [tune::metrics(spec), named(&["share"])].concat(),
        Kind::Replay => Vec::new(),
    }
}
