//! The opening of a comparison: what changed most, and which variant to choose at what cost.

use super::shift::{Shift, main_figures};
use super::{name, ranking, sentences, title};
use crate::catalogue::{Change, Entry};
use crate::explain::opening::Opening;
use crate::explain::{rounded, summary, words};
use crate::measure::figures::part;
use crate::measure::paired::{Effect, PairedMetric};
use crate::measure::terms::Terms;
use crate::study::audit::{LARGE_EDGE, MANY_DRAWS};
use crate::study::compare::verdict::{JudgedComparison, RankGap, RankVerdict};
use crate::study::compare::{Compare, CompareResult, Comparison};

/// A comparison at each level of play, the usual one first.
pub struct Levels<'a> {
    compare: &'a Compare,
    entry: &'a Entry,
    result: &'a CompareResult,
    all: Vec<(Option<&'a Change>, &'a JudgedComparison)>,
    /// The variant that has the rules in force, if one does.
    today: Option<usize>,
}

impl<'a> Levels<'a> {
    pub fn new(compare: &'a Compare, entry: &'a Entry, result: &'a CompareResult) -> Self {
        let others = result.by_level.iter().map(|(level, judged)| (Some(level), judged));
        let all = [(result.usual_level.as_ref(), &result.main)].into_iter().chain(others).collect();
        let asked = entry.playable(&compare.variant).0;
        let today = result.main.comparison.rows.iter().position(|row| row.variant == asked);
        Self { compare, entry, result, all, today }
    }

    fn main(&self) -> &'a Comparison {
        &self.result.main.comparison
    }

    /// What the others are set against.
    fn base(&self) -> usize {
        self.today.unwrap_or(0)
    }

    /// Of variants that are equally fair: today's, or one that is a whole rule, or the fairest as measured.
    fn preferred(&self, variants: &[usize]) -> Option<usize> {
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
    fn largest_of(&self, metrics: &[PairedMetric]) -> Option<(usize, Shift<'a>)> {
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
        let players = summary::level_by_side(variant, spec.game_type.sides);
        let is_usual =
            variant.players.iter().all(|player| player.name == self.entry.default_player());
        match level.map(|level| spec.among(&[level])) {
            _ if spec.has_no_decisions => String::new(),
            None => format!("{players}, "),
            Some(level) if is_usual => format!("{level}, "),
            Some(level) => format!("{level} and {players}, "),
        }
    }

    fn sentence(&self, level: Option<&Change>, clause: &str) -> String {
        words::capitalised(&format!("{}{clause}.", self.under(level)))
    }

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
            opening.say(
                self.sentence(
                    None,
                    "the change never comes into play: every game is the very same",
                ),
            );
            opening.advise("Check that the rules use it, or try values further apart.");
            return opening;
        }
        let lead = self.lead();
        let asked = self.compare.figure.filter(|&figure| figure != main.criterion());
        match (lead, asked) {
            (Some((level, shift)), _) => {
                opening.say(self.sentence(self.all[level].0, &shift.named(self.today)))
            }
            (None, Some(figure)) => opening.say(self.sentence(None, &self.unchanged(figure))),
            (None, None) => {}
        }
        let elsewhere = lead.and_then(|lead| self.elsewhere(lead));
        elsewhere.into_iter().for_each(|sentence| opening.say(sentence));
        if lead.is_none_or(|(_, shift)| shift.metric != main.criterion()) {
            opening.say(match self.balance() {
                (None, clause) if lead.is_some() || asked.is_some() => {
                    words::capitalised(&clause) + "."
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
        opening.caveats = self.caveats();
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

    fn advise(&self, opening: &mut Opening, lead: Option<Shift>) {
        let main = self.main();
        let Some(fairest) = self.fairest() else {
            return opening.advise(self.without_a_fairest(lead));
        };
        let (aim, choice) = match main.terms() {
            Terms::Table => {
                let distance =
                    |&variant: &usize| (part(main.level(variant, main.criterion())) - 0.5).abs();
                let nearest =
                    (0..main.rows.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                ("for the game that is nearest to being won half the time, ", nearest)
            }
            _ => ("", self.preferred(&fairest)),
        };
        let Some(choice) = choice else {
            return opening.advise("No variant is the fairest at every level of play, so choose for the players that you expect.");
        };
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
        let advice = match &costs[..] {
            _ if Some(choice) == self.today => format!("{aim}keep {named}."),
            [] => format!("{aim}play with {named}."),
            costs => format!("{aim}play with {named}, at the cost of {}.", words::listed(costs)),
        };
        opening.advise(words::capitalised(&advice));
        opening.choice = Some(name(main, choice));
    }

    fn without_a_fairest(&self, lead: Option<Shift>) -> String {
        let main = self.main();
        let [better, ..] = ranking::adjectives(main);
        let is_open = |judged: &JudgedComparison| {
            !matches!(
                judged.ranking,
                Some(RankVerdict::Tied { gap: RankGap::Zero | RankGap::Negligible(_) })
            )
        };
        let length = lead.filter(|shift| {
            shift.metric == PairedMetric::Turns
                && (shift.size() >= 1.0 || self.compare.figure.is_some())
        });
        let is_still = |metric| {
            (1..main.rows.len()).all(|variant| main.effect(variant, metric) == Effect::Negligible)
        };
        match length {
            Some(shift) => {
                let shortest = if shift.rises() { shift.from } else { shift.to };
                format!(
                    "Choose by the length that you want: the game is shortest with {}.",
                    title(main, shortest)
                )
            }
            None if self.result.main.ranking.is_none() => {
                "Raise `max_turns`, or add a rule that forces an end.".into()
            }
            None if let Some(shift) = lead.filter(|_| self.compare.figure.is_some()) => {
                let lowest = if shift.rises() { shift.from } else { shift.to };
                let figure = shift.metric.title(&main.spec);
                format!("Choose by {figure}, which is lowest with {}.", title(main, lowest))
            }
            None if self.all.iter().any(|(_, judged)| is_open(judged))
                && !is_still(main.criterion()) =>
            {
                let more = match self.compare.variant.is_learned() {
                    true => "Train the players longer, or play more games,",
                    false => "Play more games, with `--games`,",
                };
                format!("{more} to learn whether any is {better}.")
            }
            None => format!(
                "As none is {better} by enough to matter, choose the one that you like best."
            ),
        }
    }
}
