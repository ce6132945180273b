//! Which variant to choose, by the figure that was asked about, and what that costs.

use super::fairness::{Imbalance, noun_of};
use super::levels::{DEPENDS_ON_THE_PLAYERS, Levels};
use super::shift::Shift;
use super::{name, ranking, title};
use crate::explain::opening::Opening;
use crate::explain::words;
use crate::measure::figures::part;
use crate::measure::paired::{Effect, PairedMetric};
use crate::measure::terms::Terms;
use crate::study::audit::{LARGE_EDGE, MANY_DRAWS};
use crate::study::compare::verdict::{JudgedComparison, RankGap, RankVerdict};

impl<'a> Levels<'a> {
    /// The variants that no other is shown to be fairer than, at any level. `None` if none is fairer at all.
    fn fairest(&self) -> Option<Vec<usize>> {
        let firsts = self.all.iter().filter_map(|(_, judged)| match &judged.ranking {
            Some(RankVerdict::Ranked { first, .. }) => Some(first.clone()),
            _ => None,
        });
        firsts.reduce(|all, first| {
            all.into_iter().filter(|variant| first.contains(variant)).collect()
        })
    }

    /// Where the largest edge is the same in every variant, the figure of another seat, team or faction
    /// that differs by enough to matter.
    fn hidden_by_the_largest_edge(&self) -> Option<PairedMetric> {
        let main = self.main();
        let mut figures = main.metrics();
        figures.retain(|&metric| {
            noun_of(metric).is_some() && self.nearest(metric, &self.variants()).is_some()
        });
        let (_, shift) = self.largest_of(&figures)?;
        (shift.difference.size().low > main.small(shift.metric)).then_some(shift.metric)
    }

    /// The variants to choose from, with the words that say by what, if those are needed.
    fn candidates(&self) -> Option<(String, Vec<usize>)> {
        let (main, all) = (self.main(), self.variants());
        if let Some(figure) = self.asked() {
            return Some((String::new(), self.nearest(figure, &all)?));
        }
        match self.fairest() {
            Some(_) if main.terms() == Terms::Table => Some((
                "for the game that is nearest to being won half the time, ".into(),
                vec![*main.by_nearness(main.criterion(), &all).first()?],
            )),
            Some(fairest) => Some((String::new(), fairest)),
            None => {
                let figure = self.hidden_by_the_largest_edge()?;
                let aim = format!("to even out {}, ", figure.title(&main.spec));
                Some((aim, self.nearest(figure, &all)?))
            }
        }
    }

    /// A seat, team or faction that is unfair in the chosen variant, though another kind was asked about.
    /// One that the choice makes worse is left to the advice.
    pub fn another_matter(&self) -> Option<Imbalance<'a>> {
        let asked = noun_of(self.asked()?)?;
        let choice = self.candidates().and_then(|(_, best)| self.preferred(&best));
        let harms = choice.map_or(Vec::new(), |choice| self.harms(self.today, choice));
        let is_told = |noun| noun == asked || harms.iter().any(|harm| harm.among.noun == noun);
        self.unfair(choice.unwrap_or(self.base())).into_iter().find(|one| !is_told(one.among.noun))
    }

    /// Where no advice follows from the figure that was asked about, none is given.
    pub fn advise(&self, opening: &mut Opening, lead: Option<Shift>) {
        let figure = self.asked().unwrap_or(self.main().criterion());
        if self.varies_only_size() {
            opening.advice = self.advice_on_sizes();
        } else if self.varies_size() {
            if !self.advise_by_size(opening, figure) {
                opening.advice = self.if_inconclusive(figure);
            }
        } else if let Some((aim, best)) = self.candidates() {
            match self.preferred(&best) {
                Some(choice) => self.advise_choice(opening, &aim, choice, lead),
                None => opening.advise(DEPENDS_ON_THE_PLAYERS),
            }
        } else {
            opening.advice = self.without_a_choice(lead);
        }
    }

    fn advise_choice(&self, opening: &mut Opening, aim: &str, choice: usize, lead: Option<Shift>) {
        let main = self.main();
        let comparison = lead.map_or(main, |lead| lead.comparison);
        let named = title(main, choice);
        let shifts = Shift::all(comparison, [self.base(), choice]);
        let costs = Vec::from_iter(shifts.iter().filter_map(Shift::cost));
        let is_ruinous = |shift: &Shift| {
            let most = match shift.metric {
                PairedMetric::Draws => MANY_DRAWS,
                PairedMetric::Unfinished => LARGE_EDGE,
                _ => return false,
            };
            let [old, new] =
                [shift.from, choice].map(|variant| part(comparison.level(variant, shift.metric)));
            old <= most && most < new && shift.size() >= 2.0
        };
        let mut against_any =
            (0..comparison.rows.len()).flat_map(|other| Shift::all(comparison, [other, choice]));
        if let Some(ruin) = against_any.find(is_ruinous) {
            let is_told = lead.is_some_and(|lead| lead.metric == ruin.metric);
            opening
                .caveats
                .splice(..0, (!is_told).then(|| format!("But {}.", ruin.named(self.today))));
            return opening.advise(format!(
                "Look for another way, as playing with {named} only trades one flaw for another."
            ));
        }
        let though = self.though(&self.harms(self.today, choice));
        let advice = match &costs[..] {
            _ if Some(choice) == self.today => format!("{aim}keep {named}."),
            [] => format!("{aim}play with {named}{though}."),
            costs => {
                format!("{aim}play with {named}, at the cost of {}{though}.", words::listed(costs))
            }
        };
        opening.advise(words::capitalised(&advice));
        opening.choice = Some(name(main, choice));
    }

    /// Asks for more games, if they could show that a figure changes.
    fn if_inconclusive(&self, figure: PairedMetric) -> Option<String> {
        let main = self.main();
        let is_open = |variant: usize| {
            main.effect(variant, figure) == Effect::Inconclusive
                && main.difference(variant, figure).is_some_and(|gap| !gap.is_exact())
                && !main.hangs_on_a_tie(variant, figure)
        };
        (self.largest_of(&[figure]).is_none() && (1..main.rows.len()).any(is_open))
            .then(|| format!("{} to settle that.", self.more_play()))
    }

    fn without_a_choice(&self, lead: Option<Shift>) -> Option<String> {
        let main = self.main();
        let [better, ..] = ranking::adjectives(main);
        let is_open = |judged: &JudgedComparison| {
            !matches!(
                judged.ranking,
                Some(RankVerdict::Tied { gap: RankGap::Zero | RankGap::Negligible(_) })
            )
        };
        let length = lead.filter(|shift| {
            shift.metric == PairedMetric::Turns && (shift.size() >= 1.0 || self.asked().is_some())
        });
        let is_still = |metric| {
            (1..main.rows.len()).all(|variant| main.effect(variant, metric) == Effect::Negligible)
        };
        Some(match (length, self.asked()) {
            (Some(shift), _) => {
                let [shortest, longest] =
                    if shift.rises() { [shift.from, shift.to] } else { [shift.to, shift.from] };
                let harms = |variant| self.though(&self.harms(self.today, variant));
                let longest = Some(harms(longest))
                    .filter(|though| !though.is_empty())
                    .map(|though| format!("; it is longest with {}{though}", title(main, longest)));
                format!(
                    "Choose by the length that you want: the game is shortest with {}{}{}.",
                    title(main, shortest),
                    harms(shortest),
                    longest.unwrap_or_default()
                )
            }
            _ if self.result.main.ranking.is_none() => {
                "Raise `max_turns`, or add a rule that forces an end.".into()
            }
            (None, Some(figure)) => self.if_inconclusive(figure)?,
            (None, None)
                if self.all.iter().any(|(_, judged)| is_open(judged))
                    && !is_still(main.criterion()) =>
            {
                format!("{} to learn whether any is {better}.", self.more_play())
            }
            (None, None) => format!(
                "As none is {better} by enough to matter, choose the one that you like best."
            ),
        })
    }
}
