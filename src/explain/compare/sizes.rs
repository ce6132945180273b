//! A comparison over the number of players. A game must work at every size of table, so the sizes are
//! not variants to choose from.

use super::fairness::{Imbalance, largest_of_each_kind, noun_of};
use super::levels::Levels;
use crate::catalogue::Change;
use crate::explain::opening::Opening;
use crate::explain::words;
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::study::audit::LARGE_EDGE;

const PLAYERS: &str = "players";
const MAX_NAMED: usize = 5;

impl<'a> Levels<'a> {
    fn size(&self, variant: usize) -> Option<&'a Change> {
        self.main().rows[variant].changes.iter().find(|change| change.key == PLAYERS)
    }

    /// `two players`, if the number of players is varied.
    pub fn size_title(&self, variant: usize) -> Option<String> {
        self.size(variant).map(|size| self.main().spec.change_title(size))
    }

    /// What sets a variant apart, other than its size.
    fn rules(&self, variant: usize) -> Vec<Change> {
        let changes = self.main().rows[variant].changes.iter();
        changes.filter(|change| change.key != PLAYERS).cloned().collect()
    }

    pub fn varies_size(&self) -> bool {
        self.size(0).is_some()
    }

    pub fn varies_only_size(&self) -> bool {
        self.varies_size() && self.rules(0).is_empty()
    }

    /// Whether the question is of fairness or difficulty, as it is unless another figure was asked for.
    fn is_of_balance(&self) -> bool {
        self.asked().is_none_or(|figure| noun_of(figure).is_some())
    }

    /// The most unfair of all the tables, in the kind that was asked about.
    fn least_fair_table(&self) -> Option<Imbalance<'a>> {
        let noun = self.asked().and_then(noun_of);
        let all = (0..self.main().rows.len()).flat_map(|variant| self.unfair(variant));
        let all = all.filter(|one| noun.is_none_or(|noun| noun == one.among.noun));
        largest_of_each_kind(all.collect()).into_iter().next()
    }

    /// The sentences on the sizes of table at which the game is unfair, if there are any.
    pub fn unfair_tables(&self) -> Option<String> {
        let worst = self.least_fair_table()?;
        let is_unfair = |&variant: &usize| {
            variant != worst.variant
                && self.unfair(variant).iter().any(|one| one.among.noun == worst.among.noun)
        };
        let others = (0..self.main().rows.len()).filter(is_unfair);
        let others = Vec::from_iter(others.filter_map(|variant| self.size_title(variant)));
        let clause =
            format!("with {} {} {}", self.size_title(worst.variant)?, worst.name, worst.fares);
        let noun = worst.among.noun;
        Some(match others.is_empty() {
            true => format!(
                "{} At no other size of table are the {noun}s shown to be unfair.",
                self.sentence(worst.level, &clause)
            ),
            false => format!(
                "{} The {noun}s are also unfair with {}.",
                self.sentence(worst.level, &clause),
                words::any_of(others, MAX_NAMED)
            ),
        })
    }

    /// Whether the answer is to open with [`Self::unfair_tables`].
    pub fn leads_with_unfair_tables(&self) -> bool {
        self.varies_only_size() && self.is_of_balance() && self.least_fair_table().is_some()
    }

    /// Where only the size is varied.
    pub fn advice_on_sizes(&self) -> Option<String> {
        let main = self.main();
        if !self.is_of_balance() {
            return None;
        } else if let Some(worst) = self.least_fair_table() {
            let size = self.size_title(worst.variant)?;
            return Some(format!("With {size}, {}.", worst.among.remedy()));
        } else if main.terms() == Terms::Table {
            let (_, shift) = self.largest_of(&[main.criterion()])?;
            return (shift.difference.size().low > LARGE_EDGE).then(|| {
                "To make it as hard at every size of table, let a rule depend on the number of players.".into()
            });
        }
        let is_open = self.is_fairness_open();
        is_open
            .then(|| format!("{} to learn whether every size of table is fair.", self.more_play()))
    }

    /// Where rules are varied beside the size, this chooses those that bring a figure nearest to its
    /// ideal at each size. It is false if no rules are shown to do better than others.
    pub fn advise_by_size(&self, opening: &mut Opening, metric: PairedMetric) -> bool {
        let main = self.main();
        let mut tables: Vec<Vec<usize>> = Vec::new();
        for variant in 0..main.rows.len() {
            match tables.iter_mut().find(|table| self.size(table[0]) == self.size(variant)) {
                Some(table) => table.push(variant),
                None => tables.push(vec![variant]),
            }
        }
        let nearest = Vec::from_iter(tables.iter().map(|table| self.nearest(metric, table)));
        if nearest.iter().all(Option::is_none) {
            return false;
        } else if nearest.iter().flatten().any(Vec::is_empty) {
            opening.advise(super::levels::DEPENDS_ON_THE_PLAYERS);
            return true;
        }
        let best = nearest.into_iter().zip(&tables);
        let best = Vec::from_iter(best.map(|(best, all)| best.unwrap_or_else(|| all.clone())));
        let with = |table: &[usize], rules: &[Change]| {
            table.iter().copied().find(|&variant| self.rules(variant) == rules)
        };
        let usual = self.today.map(|today| self.rules(today));
        let today = |table: &[usize]| with(table, usual.as_ref()?);
        let candidates = best[0].iter().map(|&variant| self.rules(variant));
        let common = (usual.clone().into_iter().chain(candidates))
            .find(|rules| best.iter().all(|table| with(table, rules).is_some()));
        let liked = common.as_ref().or(usual.as_ref());
        let choose =
            |best: &Vec<usize>| liked.and_then(|rules| with(best, rules)).unwrap_or(best[0]);
        let choices = Vec::from_iter(best.iter().map(choose));
        let harms = tables.iter().zip(&choices);
        let harms = harms.flat_map(|(table, &choice)| self.harms(today(table), choice));
        let though = self.though(&largest_of_each_kind(harms.collect()));
        let titled = |variant: usize| main.spec.changes_title(&self.rules(variant));
        opening.advise(match &common {
            Some(_) => {
                let verb = if common == usual { "Keep" } else { "Play with" };
                format!("{verb} {} at every size of table{though}.", titled(choices[0]))
            }
            None => {
                let each = choices.iter().filter_map(|&choice| {
                    Some(format!("{} for {}", titled(choice), self.size_title(choice)?))
                });
                format!("Play with {}{though}.", words::listed(&Vec::from_iter(each)))
            }
        });
        opening.choice = common.map(|rules| Change::listed(&rules));
        true
    }
}
