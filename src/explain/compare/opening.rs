//! The opening of a comparison: what changed most, and how far to trust that.

use super::levels::Levels;
use super::shift::{Shift, main_figures};
use super::{sentences, title};
use crate::catalogue::Change;
use crate::explain::opening::{Opening, Statement};
use crate::explain::{rounded, words};
use crate::measure::paired::PairedMetric;
use crate::study::audit::LARGE_EDGE;
use crate::study::compare::verdict::JudgedComparison;

impl<'a> Levels<'a> {
    /// How the lead change turns out at the other levels of play.
    fn elsewhere(&self, (lead_level, lead): (usize, Shift)) -> Option<String> {
        let mut groups: Vec<(&str, Vec<&Change>)> = Vec::new();
        for (_, &(level, judged)) in
            self.all.iter().enumerate().filter(|&(level, _)| level != lead_level)
        {
            let comparison = &judged.comparison;
            let difference = comparison.between(lead.from, lead.to, lead.metric);
            let is_small =
                difference.is_some_and(|gap| gap.reach() <= comparison.small(lead.metric));
            let how = match Shift::of(comparison, [lead.from, lead.to], lead.metric) {
                Some(shift)
                    if shift.rises() == lead.rises() && shift.size() >= 0.6 * lead.size() =>
                {
                    "it is much the same"
                }
                _ if is_small => "it hardly matters",
                Some(shift) if shift.rises() == lead.rises() => "it matters less",
                Some(_) => "it is the other way round",
                None => "these games cannot tell",
            };
            match groups.iter_mut().find(|(other, _)| *other == how) {
                Some((_, levels)) => levels.push(level?),
                None => groups.push((how, vec![level?])),
            }
        }
        let each =
            groups.iter().map(|(how, levels)| format!("{} {how}", self.entry.spec.among(levels)));
        (!groups.is_empty()).then(|| words::capitalised(&Vec::from_iter(each).join(", and ")) + ".")
    }

    /// That a figure does not change, or that nobody can tell yet.
    fn unchanged(&self, metric: PairedMetric) -> String {
        let main = self.main();
        let reaches = self.all.iter().flat_map(|(_, judged)| {
            let comparison = &judged.comparison;
            (1..comparison.rows.len()).map(move |variant| {
                comparison.difference(variant, metric).map_or(f64::INFINITY, |gap| gap.reach())
            })
        });
        let reach = reaches.fold(0.0, f64::max);
        let figure = match metric {
            PairedMetric::Turns => "the length".into(),
            _ if metric.is_a_gap() => "fairness".into(),
            _ => metric.title(&main.spec),
        };
        let bound = match metric {
            PairedMetric::Turns => rounded::with_noun(&sentences::bound(metric, reach), "turn"),
            _ => sentences::bound(metric, reach),
        };
        match reach {
            0.0 => format!("{figure} does not change"),
            _ if reach <= main.small(metric) => format!("{figure} changes by at most {bound}"),
            f64::INFINITY => format!("whether {figure} changes is inconclusive"),
            _ => format!(
                "whether {figure} changes is inconclusive, as a difference of up to {bound} is still possible"
            ),
        }
    }

    /// The clause on fairness or difficulty, whatever changes most.
    fn balance(&self) -> (Option<&'a Change>, String) {
        let criterion = self.main().criterion();
        if let Some((level, shift)) = self.largest_of(&[criterion]) {
            return (self.all[level].0, shift.named(self.today));
        }
        let edges = self.all.iter().flat_map(|(_, judged)| {
            let comparison = &judged.comparison;
            (0..comparison.rows.len()).map(move |variant| {
                comparison.level(variant, criterion).map_or(1.0, |edge| edge.high)
            })
        });
        let edge = edges.fold(0.0, f64::max);
        let is_fair =
            criterion == PairedMetric::Unfairness && edge > 0.0 && edge <= LARGE_EDGE / 2.0;
        (
            None,
            match is_fair {
                true => format!(
                    "every variant is fair, with nobody more than {} from even",
                    words::points_at_most(edge)
                ),
                false => self.unchanged(criterion),
            },
        )
    }

    /// What else the lead variant does.
    fn besides(&self, lead: Shift) -> Option<String> {
        let comparison = lead.comparison;
        let others = Shift::all(comparison, [lead.from, lead.to]).into_iter();
        let is_told = |metric| [lead.metric, comparison.criterion()].contains(&metric);
        let mut others = others.filter(|shift| !is_told(shift.metric) && shift.size() >= 1.0);
        if let Some(shift) = others.next() {
            return Some(format!("Besides, {}.", shift.clause()));
        }
        let contrast =
            comparison.rows[lead.to].against_first.as_ref().filter(|_| lead.from == 0)?;
        let (_, rate) = contrast.changed?;
        let attribution = self.result.main.attribution.as_ref().filter(|of| of.whole == lead.to);
        let through = attribution
            .and_then(|of| of.leader)
            .map(|part| format!(", mostly through {}", title(comparison, part)));
        Some(format!(
            "It changes the result of {} of games{}.",
            rounded::rate(Some(rate)),
            through.unwrap_or_default()
        ))
    }

    pub fn opening(&self) -> Opening {
        let (mut opening, main) = (Opening::default(), self.main());
        let is_idle = |judged: &JudgedComparison| {
            let mut contrasts =
                judged.comparison.rows.iter().filter_map(|row| row.against_first.as_ref());
            contrasts.all(|contrast| contrast.is_identical)
        };
        if self.all.iter().all(|(_, judged)| is_idle(judged)) {
            opening.state(
                self.sentence(
                    None,
                    "the change never comes into play: every game is the very same",
                ),
            );
            opening.advise("Check that the rules use it, or try values further apart.");
            return opening;
        }
        opening.caveats = self.caveats();
        if self.leads_with_unfair_tables() {
            opening.say(self.unfair_tables().unwrap_or_default());
            self.advise(&mut opening, None);
            return opening;
        }
        let (lead, asked) = (self.lead(), self.asked());
        match (lead, asked) {
            (Some((level, shift)), _) => {
                opening.state(self.sentence(self.all[level].0, &shift.named(self.today)))
            }
            (None, Some(figure)) => opening.state(self.sentence(None, &self.unchanged(figure))),
            (None, None) => {}
        }
        let elsewhere = lead.and_then(|lead| self.elsewhere(lead));
        elsewhere.into_iter().for_each(|sentence| opening.say(sentence));
        if let Some(unfair) = self.varies_only_size().then(|| self.unfair_tables()).flatten() {
            opening.say(unfair);
        } else if let Some(other) = self.another_matter() {
            opening.say(format!(
                "{} is another matter: with {}{} it {}.",
                words::capitalised(&other.name),
                title(main, other.variant),
                self.at_level(&other),
                other.fares
            ));
        } else if lead.is_none_or(|(_, shift)| shift.metric != main.criterion()) {
            opening.state(match self.balance() {
                (None, clause) if lead.is_some() || asked.is_some() => {
                    Statement::new(String::new(), &clause)
                }
                (level, clause) => self.sentence(level, &clause),
            });
        }
        if lead.is_none() && self.compare.figure.is_some() {
            let largest = self.largest_of(&main_figures(main));
            let largest = largest.filter(|(_, shift)| shift.metric != main.criterion());
            largest.into_iter().for_each(|(_, shift)| {
                opening.say(words::capitalised(&shift.named(self.today)) + ".")
            });
        }
        self.advise(&mut opening, lead.map(|(_, shift)| shift));
        let besides =
            lead.and_then(|(_, lead)| self.besides(lead)).filter(|_| opening.caveats.is_empty());
        besides.into_iter().for_each(|sentence| opening.say(sentence));
        opening
    }

    fn caveats(&self) -> Vec<String> {
        let (main, unfinished) = (self.main(), &self.result.unfinished);
        let never = unfinished
            .never_finished
            .first()
            .map(|&variant| format!("With {} no game ends.", title(main, variant)));
        let most = unfinished.most.as_ref().filter(|most| most.could_overturn).map(|most| {
            format!(
                "With {}, {} of games do not end, and those could overturn this.",
                title(main, most.variant),
                rounded::rate(Some(most.rate))
            )
        });
        let is_one_game =
            main.rows.iter().all(|row| row.sample.exact) && !self.compare.variant.is_solved();
        let one_game = is_one_game.then(|| "With no chance in play each variant is one game over and over, which says little of fairness.".into());
        let tied = sentences::tied_figures(main).map(|tied| words::first_sentence(&tied).into());
        [one_game, never, most, tied].into_iter().flatten().collect()
    }
}
