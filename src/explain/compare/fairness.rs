//! The seats, teams and factions of a comparison, one by one. The largest edge can hide the others.

use super::levels::Levels;
use crate::catalogue::Change;
use crate::explain::contenders::Contenders;
use crate::explain::words;
use crate::measure::bounds::RangeVerdict;
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;
use crate::study::compare::Comparison;

/// A seat, team or faction that fares unevenly in one variant.
pub struct Imbalance<'a> {
    pub variant: usize,
    /// The level of play at which it does, if there are several.
    pub level: Option<&'a Change>,
    /// All of its kind.
    pub among: Contenders,
    pub name: String,
    /// `wins 61% in place of 50%`.
    pub fares: String,
    /// In multiples of the least edge that matters.
    size: f64,
}

/// `seat`, `team` or `faction`, if the figure is of one.
pub fn noun_of(metric: PairedMetric) -> Option<&'static str> {
    match metric {
        PairedMetric::FirstSeatEdge | PairedMetric::FirstSeatPayoff => Some("seat"),
        PairedMetric::TeamWinRate(_) => Some("team"),
        _ => metric.is_of_a_faction().then_some("faction"),
    }
}

fn contenders(comparison: &Comparison, variant: usize) -> Vec<Contenders> {
    let row = comparison.rows.get(variant);
    row.map_or(Vec::new(), |row| Contenders::of(&comparison.spec, &row.figures))
}

/// The largest of each kind, the largest first.
pub fn largest_of_each_kind(mut all: Vec<Imbalance>) -> Vec<Imbalance> {
    all.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut kinds = std::collections::BTreeSet::new();
    all.retain(|one| kinds.insert(one.among.noun));
    all
}

/// The one among `new` whose edge has grown most, beyond noise and by enough to matter. It comes with
/// its new and its old figure, and that growth.
fn most_harmed<'a>(new: &'a Contenders, old: &Contenders) -> Option<(&'a str, [Estimate; 2], f64)> {
    let harm = |(name, figure): &'a (String, Estimate)| {
        let (_, before) = old.all.iter().find(|(other, _)| other == name)?;
        let (edge, edge_before) = (figure.plus(-new.even()), before.plus(-old.even()));
        let growth = edge.value.abs() - edge_before.value.abs();
        // Of two whose edges mirror each other, the one that is ahead is named.
        let size = growth + 1e-9 * f64::from(edge.value > 0.0);
        (edge.size().low > edge_before.size().high && growth > new.small).then_some((
            name.as_str(),
            [*figure, *before],
            size,
        ))
    };
    new.all.iter().filter_map(harm).max_by(|a, b| a.2.total_cmp(&b.2))
}

impl<'a> Levels<'a> {
    /// Those that are further from even in this variant than an audit allows, at any level of play.
    pub fn unfair(&self, variant: usize) -> Vec<Imbalance<'a>> {
        let mut all = Vec::new();
        for &(level, judged) in &self.all {
            for among in contenders(&judged.comparison, variant) {
                if among.fairness() == RangeVerdict::Fail {
                    let ((name, figure), edge) = among.outlier();
                    let (name, fares) = (name.clone(), among.fares(*figure));
                    let size = edge.value / among.small;
                    all.push(Imbalance { variant, level, among, name, fares, size });
                }
            }
        }
        largest_of_each_kind(all)
    }

    /// Whether more games are needed to tell if some variant is fair.
    pub fn is_fairness_open(&self) -> bool {
        let variants = 0..self.main().rows.len();
        let mut all = variants.flat_map(|variant| contenders(self.main(), variant));
        all.any(|among| among.fairness() == RangeVerdict::Undecided)
    }

    /// Those that a change to this variant makes clearly less fair, at any level of play. If today's
    /// rules were not played, that could be any that are unfair.
    pub fn harms(&self, today: Option<usize>, variant: usize) -> Vec<Imbalance<'a>> {
        let Some(today) = today else { return self.unfair(variant) };
        let mut all = Vec::new();
        for &(level, judged) in &self.all {
            let before = contenders(&judged.comparison, today);
            for among in contenders(&judged.comparison, variant) {
                let old = before.iter().find(|old| old.noun == among.noun);
                let Some((old, (name, figures, growth))) =
                    old.and_then(|old| Some((old, most_harmed(&among, old)?)))
                else {
                    continue;
                };
                let fares = match old.all.len() == among.all.len() {
                    true => among.in_place_of(figures.map(|figure| figure.value)),
                    false => among.fares(figures[0]),
                };
                let (name, size) = (name.into(), growth / among.small);
                all.push(Imbalance { variant, level, among, name, fares, size });
            }
        }
        largest_of_each_kind(all)
    }

    /// ` between experts`, where there are several levels of play.
    pub fn at_level(&self, imbalance: &Imbalance) -> String {
        imbalance
            .level
            .map_or(String::new(), |level| format!(" {}", self.entry.spec.among(&[level])))
    }

    /// `, though the first seat then wins 61% in place of 50%`, or nothing if there are no harms.
    pub fn though(&self, harms: &[Imbalance]) -> String {
        let clause = |harm: &Imbalance| {
            let table = self.size_title(harm.variant).map(|size| format!(" with {size}"));
            let (table, level) = (table.unwrap_or_default(), self.at_level(harm));
            format!("{} then {}{table}{level}", harm.name, harm.fares)
        };
        match harms {
            [] => String::new(),
            _ => format!(", though {}", words::listed(&Vec::from_iter(harms.iter().map(clause)))),
        }
    }
}
