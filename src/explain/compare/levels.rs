//! A comparison at each level of play, and the changes that stand out in it.

use super::shift::{Shift, main_figures};
use crate::catalogue::{Change, Entry};
use crate::explain::opening::Statement;
use crate::explain::phrases;
use crate::measure::figures::part;
use crate::measure::paired::PairedMetric;
use crate::study::compare::verdict::{JudgedComparison, RankVerdict};
use crate::study::compare::{Compare, CompareResult, Comparison};

pub const DEPENDS_ON_THE_PLAYERS: &str =
    "No variant is the best at every level of play, so choose for the players that you expect.";

/// A comparison at each level of play, the usual one first.
pub struct Levels<'a> {
    pub compare: &'a Compare,
    pub entry: &'a Entry,
    pub result: &'a CompareResult,
    pub all: Vec<(Option<&'a Change>, &'a JudgedComparison)>,
    /// The variant that has the rules in force, if one does.
    pub today: Option<usize>,
}

impl<'a> Levels<'a> {
    pub fn new(compare: &'a Compare, entry: &'a Entry, result: &'a CompareResult) -> Self {
        let others = result.by_level.iter().map(|(level, judged)| (Some(level), judged));
        let all = [(result.usual_level.as_ref(), &result.main)].into_iter().chain(others).collect();
        let asked = entry.playable(&compare.variant).0;
        let today = result.main.comparison.rows.iter().position(|row| row.variant == asked);
        Self { compare, entry, result, all, today }
    }

    pub fn main(&self) -> &'a Comparison {
        &self.result.main.comparison
    }

    pub fn variants(&self) -> Vec<usize> {
        (0..self.main().rows.len()).collect()
    }

    /// The figure that was asked about, unless that is fairness or difficulty, which is the usual question.
    pub fn asked(&self) -> Option<PairedMetric> {
        let main = self.main();
        let is_usual = |figure| figure == main.criterion() || figure == PairedMetric::WinRate;
        self.compare.figure.filter(|&figure| !is_usual(figure))
    }

    /// Those of these variants that no other is shown to beat in a figure, at any level of play. `None`
    /// if none beats another.
    pub fn nearest(&self, metric: PairedMetric, among: &[usize]) -> Option<Vec<usize>> {
        let at_a_level = |(_, judged): &(_, &JudgedComparison)| {
            let comparison = &judged.comparison;
            let played = among.iter().copied().filter(|&variant| variant < comparison.rows.len());
            comparison.nearest(metric, &Vec::from_iter(played))
        };
        self.all.iter().filter_map(at_a_level).reduce(|all, nearest| {
            all.into_iter().filter(|variant| nearest.contains(variant)).collect()
        })
    }

    /// What the others are set against.
    pub fn base(&self) -> usize {
        self.today.unwrap_or(0)
    }

    /// Of variants that are equally fair: today's, or one that is a whole rule, or the fairest as measured.
    pub fn preferred(&self, variants: &[usize]) -> Option<usize> {
        let whole = self.result.main.attribution.as_ref().map(|attribution| attribution.whole);
        let liked = self.today.into_iter().chain(whole).find(|variant| variants.contains(variant));
        liked.or(variants.first().copied())
    }

    /// The largest change of one figure at one level.
    fn largest(&self, judged: &'a JudgedComparison, metric: PairedMetric) -> Option<Shift<'a>> {
        let (comparison, base) = (&judged.comparison, self.base());
        if metric.is_a_gap() {
            let RankVerdict::Ranked { first, last } = judged.ranking.as_ref()? else { return None };
            let best = self.preferred(first)?;
            let pairs = [[base, best], [base, *last], [*last, best]];
            return pairs.into_iter().find_map(|pair| Shift::of(comparison, pair, metric));
        }
        let all = Vec::from_iter(0..comparison.rows.len());
        if self.asked() == Some(metric)
            && let Some(nearest) = comparison.nearest(metric, &all)
        {
            let (best, last) =
                (self.preferred(&nearest)?, comparison.by_nearness(metric, &all).pop()?);
            let pairs = [[base, best], [base, last], [last, best]];
            return pairs.into_iter().find_map(|pair| Shift::of(comparison, pair, metric));
        }
        // The length of games that are cut off is that of the limit.
        let is_cut_off = |variant: usize| {
            metric == PairedMetric::Turns
                && part(comparison.rows[variant].figures.unfinished_rate) > 0.5
        };
        let variants = [base]
            .into_iter()
            .chain(0..comparison.rows.len())
            .filter(|&variant| !is_cut_off(variant));
        let levels = variants
            .filter_map(|variant| Some((variant, comparison.level(variant, metric)?.value)));
        let (least, _) = levels.clone().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (most, _) = levels.min_by(|a, b| b.1.total_cmp(&a.1))?;
        Shift::of(comparison, if base == most { [most, least] } else { [least, most] }, metric)
    }

    /// The largest change of any of these figures, with the place of its level.
    pub fn largest_of(&self, metrics: &[PairedMetric]) -> Option<(usize, Shift<'a>)> {
        let at_a_level = |(level, &(_, judged)): (usize, &(_, &'a JudgedComparison))| {
            Vec::from_iter(
                metrics.iter().filter_map(|&metric| Some((level, self.largest(judged, metric)?))),
            )
        };
        let shifts = self.all.iter().enumerate().flat_map(at_a_level);
        shifts.reduce(
            |largest, next| if next.1.size() > largest.1.size() + 1e-9 { next } else { largest },
        )
    }

    /// The change that the answer leads with.
    pub fn lead(&self) -> Option<(usize, Shift<'a>)> {
        let main = self.main();
        let mut figures =
            self.compare.figure.map_or_else(|| main_figures(main), |figure| vec![figure]);
        // Where fairness changes, it tells who is ahead too.
        if figures.len() > 1
            && main.criterion().is_a_gap()
            && self.compare.variant.has_one_player()
            && self.largest_of(&[main.criterion()]).is_some()
        {
            figures.retain(|&figure| figure == main.criterion() || figure != main.main_metric());
        }
        self.largest_of(&figures)
    }

    /// `Between experts, `, or nothing in a game with no decisions.
    fn under(&self, level: Option<&Change>) -> String {
        let (spec, variant) = (&self.entry.spec, &self.compare.variant);
        let players = phrases::level_by_side(variant, spec.game_type.sides);
        let is_usual =
            variant.players.iter().all(|player| player.name == self.entry.default_player());
        match level.map(|level| spec.among(&[level])) {
            _ if spec.has_no_decisions => String::new(),
            None => format!("{players}, "),
            Some(level) if is_usual => format!("{level}, "),
            Some(level) => format!("{level} and {players}, "),
        }
    }

    pub fn sentence(&self, level: Option<&Change>, clause: &str) -> Statement {
        Statement::new(self.under(level), clause)
    }

    /// Starts the advice to gather more evidence.
    pub fn more_play(&self) -> &'static str {
        match self.compare.variant.is_learned() {
            true => "Train the players longer, or play more games,",
            false => "Play more games, with `--games`,",
        }
    }
}
