//! The figures that a target can name.

use super::Kind;
use crate::error::Result;
use crate::game::GameSpec;
use crate::input::names;
use crate::measure::Metric;
use crate::measure::paired::PairedMetric;
use crate::study::{audit, tune};

/// The one of these metrics whose key was typed. `refusal` starts the error if there is none.
pub fn find_metric(typed: &str, mut metrics: Vec<Metric>, refusal: &str) -> Result<Metric> {
    let keys: Vec<String> = metrics.iter().map(Metric::to_string).collect();
    let place = names::find(typed, keys.iter().map(String::as_str), refusal)?;
    Ok(metrics.swap_remove(place))
}

/// Every metric that a kind of study can give.
pub fn metrics(kind: Kind, spec: &GameSpec) -> Vec<Metric> {
    match kind {
        Kind::Run | Kind::Solve => Metric::of_a_game(spec).collect(),
        Kind::Compare => {
            let differences = PairedMetric::all(spec).map(|metric| metric.difference_metric(spec));
            Metric::of_a_game(spec).chain(differences).chain([Metric::WinnerChanged]).collect()
        }
        Kind::Worth => vec![Metric::PlayerShare(0), Metric::BuyRate, Metric::UnfinishedRate],
        Kind::Tournament => vec![
            Metric::PlayerShare(0),
            Metric::DrawRate,
            Metric::UnfinishedRate,
            Metric::Rating,
            Metric::AgainstTheRest,
        ],
        Kind::Claims => [Metric::Without, Metric::With, Metric::Difference]
            .into_iter()
            .flat_map(|wrap| PairedMetric::all(spec).map(move |of| wrap(of.metric(spec).into())))
            .collect(),
        Kind::Audit => Metric::of_a_game(spec)
            .chain(audit::CHECKS.iter().flat_map(|check| (check.metrics)()))
            .chain([Metric::Flaws])
            .collect(),
        Kind::Tune => [tune::metrics(spec), vec![Metric::PlayerShare(0)]].concat(),
        Kind::Replay => Vec::new(),
    }
}
