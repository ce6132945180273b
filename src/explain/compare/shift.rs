//! A figure that differs between two variants beyond noise: how much that matters, and its words.

use super::title_beside;
use crate::engine::Score;
use crate::explain::contenders::Contenders;
use crate::explain::{rounded, words};
use crate::measure::figures::part;
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;
use crate::study::audit::LARGE_EDGE;
use crate::study::compare::Comparison;

#[derive(Clone, Copy)]
pub struct Shift<'a> {
    pub comparison: &'a Comparison,
    pub from: usize,
    pub to: usize,
    pub metric: PairedMetric,
    pub difference: Estimate,
}

/// The figures that a designer chooses by, the most important first.
pub fn main_figures(comparison: &Comparison) -> Vec<PairedMetric> {
    use PairedMetric::{Draws, Turns, Unfinished};
    let metrics = comparison.metrics();
    let scores = [Score::Winner, Score::Mean].map(PairedMetric::Score);
    let score = scores.into_iter().find(|score| metrics.contains(score));
    let mut main = vec![comparison.criterion(), comparison.main_metric(), Turns, Draws, Unfinished];
    main.dedup();
    main.into_iter().chain(score).filter(|metric| metrics.contains(metric)).collect()
}

impl<'a> Shift<'a> {
    pub fn of(
        comparison: &'a Comparison,
        [from, to]: [usize; 2],
        metric: PairedMetric,
    ) -> Option<Self> {
        let difference = comparison.between(from, to, metric).filter(|_| from != to)?;
        let is_tied = [from, to].iter().any(|&variant| comparison.hangs_on_a_tie(variant, metric));
        (difference.size().low > 0.0 && !is_tied).then_some(Self {
            comparison,
            from,
            to,
            metric,
            difference,
        })
    }

    /// Those of the main figures, the largest first. Who is ahead is left out where fairness tells it.
    pub fn all(comparison: &'a Comparison, pair: [usize; 2]) -> Vec<Self> {
        let mut all = Vec::from_iter(
            main_figures(comparison)
                .into_iter()
                .filter_map(|metric| Self::of(comparison, pair, metric)),
        );
        if all.iter().any(|shift| shift.metric.is_a_gap()) {
            use PairedMetric::{FirstSeatEdge, FirstSeatPayoff, TeamWinRate};
            all.retain(|shift| {
                !matches!(shift.metric, FirstSeatEdge | FirstSeatPayoff | TeamWinRate(_))
            });
        }
        all.sort_by(|a, b| b.size().total_cmp(&a.size()));
        all
    }

    /// In multiples of the least change that matters. Draws and scores count half, as they mostly
    /// follow from fairness and length.
    pub fn size(&self) -> f64 {
        let weight = if matches!(self.metric, PairedMetric::Draws | PairedMetric::Score(_)) {
            0.5
        } else {
            1.0
        };
        weight * self.difference.value.abs() / self.comparison.small(self.metric).max(1e-12)
    }

    pub fn rises(&self) -> bool {
        self.difference.value > 0.0
    }

    /// The new value, and then the old.
    fn values(&self) -> [f64; 2] {
        [self.to, self.from].map(|variant| part(self.comparison.level(variant, self.metric)))
    }

    /// Whoever is furthest from even in the less fair variant, if both have them.
    fn outlier(&self) -> Option<String> {
        let Comparison { spec, rows, .. } = self.comparison;
        let [new, old] =
            [self.to, self.from].map(|variant| Contenders::of(spec, &rows[variant].figures));
        let (worse, better) = if self.rises() { (&new, &old) } else { (&old, &new) };
        let some =
            worse.iter().max_by(|a, b| a.outlier().1.value.total_cmp(&b.outlier().1.value))?;
        let (name, figure) = some.outlier().0;
        let same = better
            .iter()
            .find(|other| other.noun == some.noun && other.all.len() == some.all.len())?;
        let (_, other) = same.all.iter().find(|(other, _)| other == name)?;
        let figures =
            if self.rises() { [figure.value, other.value] } else { [other.value, figure.value] };
        let seats = [self.to, self.from].map(|variant| rows[variant].variant.players.len());
        (seats[0] == seats[1]).then(|| format!("{name} {}", some.in_place_of(figures)))
    }

    /// What holds in the new variant, and then how that compares with the old.
    fn parts(&self) -> [String; 2] {
        let (comparison, values) = (self.comparison, self.values());
        let [new, old] = match self.metric {
            PairedMetric::Unfairness | PairedMetric::FirstSeatEdge => values.map(|edge| {
                format!("{}{}", if edge < 0.0 { "-" } else { "" }, rounded::points(edge))
            }),
            metric if metric.is_proportion() => rounded::percents(values),
            _ => rounded::amounts(values),
        };
        let holds = match self.metric {
            metric if metric.is_a_gap() => {
                let how = match self.size() {
                    ..1.0 => "a little ",
                    size if size * crate::measure::sample::SMALL_EDGE > 2.0 * LARGE_EDGE => "much ",
                    _ => "",
                };
                let figures = self
                    .outlier()
                    .unwrap_or(format!("the largest edge is {new} in place of {old}"));
                return [
                    format!(
                        "the game is {how}{}",
                        if self.rises() { "less fair" } else { "fairer" }
                    ),
                    format!(": {figures}"),
                ];
            }
            metric if metric == comparison.criterion() => {
                let who = if comparison.rows[self.to].variant.players.len() == 1 {
                    "player"
                } else {
                    "table"
                };
                format!("the {who} wins {new} of games")
            }
            PairedMetric::Share | PairedMetric::PlayerWinRate => {
                format!(
                    "{} wins {new} of games",
                    comparison.rows[self.to].variant.players[0].title()
                )
            }
            PairedMetric::Turns => {
                format!("a game lasts about {}", rounded::with_noun(&new, "turn"))
            }
            PairedMetric::Draws if values[0] == 1.0 => "every game is drawn".into(),
            PairedMetric::Draws if comparison.most_seats() > 2 => {
                format!("the win is shared in {new} of games")
            }
            PairedMetric::Draws => format!("{new} of games are drawn"),
            PairedMetric::Unfinished => format!("{new} of games do not end"),
            PairedMetric::Event(event) => {
                format!("{} come to {new} a game", comparison.spec.event_title(event))
            }
            metric => format!("{} is {new}", metric.title(&comparison.spec)),
        };
        [holds, format!(", {} from {old}", if self.rises() { "up" } else { "down" })]
    }

    /// `a game lasts about 47 turns, up from 46`.
    pub fn clause(&self) -> String {
        self.parts().concat()
    }

    /// The clause, with the new variant named, and the old one unless it is `implied`.
    pub fn named(&self, implied: Option<usize>) -> String {
        let [holds, compared] = self.parts();
        let changes = &self.comparison.rows[self.from].changes;
        // No size of table is the usual one.
        let is_a_size = changes.iter().any(|change| change.key == "players");
        let old = if implied == Some(self.from) && !is_a_size {
            String::new()
        } else {
            format!(" with {}", title_beside(self.comparison, self.from, self.to))
        };
        format!("{holds} with {}{compared}{old}", title_beside(self.comparison, self.to, self.from))
    }

    /// `1 more turn a game`, if it is a change for the worse that players could notice.
    pub fn cost(&self) -> Option<String> {
        let rate = rounded::percent(self.values()[0]);
        let cost = match self.metric {
            PairedMetric::Turns => {
                format!(
                    "{} more a game",
                    rounded::with_noun(&rounded::amount(self.difference.value), "turn")
                )
            }
            PairedMetric::Draws => format!(
                "more {} ({rate} of games)",
                words::shared_wins(self.comparison.most_seats())
            ),
            PairedMetric::Unfinished => format!("more games that do not end ({rate})"),
            _ => return None,
        };
        let least = if self.metric == PairedMetric::Turns { 0.2 } else { 0.5 };
        (self.rises() && self.size() >= least).then_some(cost)
    }
}
