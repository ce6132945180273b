//! The opening and the checks of one matchup, sampled or solved.

use super::contenders::{Contenders, at_most};
use super::findings::Check;
use super::opening::Opening;
use super::{Findings, rounded, words};
use crate::catalogue::{Entry, PlayerKind, Variant};
use crate::explain::phrases;
use crate::measure::bounds::RangeVerdict;
use crate::measure::figures::{Figures, part};
use crate::measure::lead::{self, Lead};
use crate::measure::terms::Terms;
use crate::measure::unfinished::MANY_UNFINISHED;
use crate::stats::Estimate;
use crate::study::audit::MANY_DRAWS;

/// From this rate on, "nearly every" game has it.
const NEARLY_ALL: f64 = 0.99;

struct Table<'a> {
    entry: &'a Entry,
    variant: &'a Variant,
    figures: &'a Figures,
    /// The least even first. Among different players, only those with an edge that is not theirs.
    contenders: Vec<Contenders>,
}

pub fn add(findings: &mut Findings, entry: &Entry, variant: &Variant, figures: &Figures) {
    let mut contenders = Contenders::of(&entry.spec, figures);
    let is_confounded = lead::is_confounded(variant, figures);
    // Unequal players can hide an edge, but not make one.
    let is_shown =
        |some: &Contenders| variant.has_one_player() || matches!(some.lead(), Some(Lead::By(..)));
    contenders.retain(|some| is_shown(some) && (!is_confounded || some.noun == "faction"));
    contenders.sort_by(|a, b| b.outlier().1.low.total_cmp(&a.outlier().1.low));
    let table = Table { entry, variant, figures, contenders };
    findings.opening = table.opening();
    findings.opening.caveats.extend(is_confounded.then(|| words::FIXED_SEATS.into()));
    findings.checks = table.checks();
}

impl Contenders {
    /// `level` follows the verdict, before its figure.
    fn sentence(&self, level: &str) -> Option<String> {
        let noun = self.noun;
        let size = |reach| match self.are_paid {
            true => format!("{} a game", words::at_most(reach)),
            false => words::points_at_most(reach),
        };
        let ((name, figure), _) = self.outlier();
        Some(match self.lead()? {
            Lead::By(..) => {
                let is_slight = self.fairness() == RangeVerdict::Pass;
                let verdict = match (figure.value > self.even(), is_slight) {
                    (true, true) => "has a slight edge",
                    (true, false) => "has an edge",
                    (false, true) => "is slightly behind",
                    (false, false) => "is behind",
                };
                format!(
                    "{} {verdict}{level}: it {}.",
                    words::capitalised(name),
                    self.fares(*figure)
                )
            }
            Lead::Even => format!("The {noun}s come out exactly even{level}."),
            Lead::Within(reach) => {
                format!("The {noun}s are even{level}, to within {}.", size(reach))
            }
            Lead::Inconclusive(reach) if !reach.is_finite() => return None,
            Lead::Inconclusive(reach) => {
                format!(
                    "No {noun} is shown to have an edge{level}, but one of up to {} is possible.",
                    size(reach)
                )
            }
        })
    }
}

impl Table<'_> {
    fn draws(&self) -> Option<Estimate> {
        self.figures.full_draw_rate.filter(|_| self.figures.terms != Terms::Payoffs)
    }

    fn opening(&self) -> Opening {
        let (mut opening, figures) = (Opening::default(), self.figures);
        let mut level = match self.entry.spec.has_no_decisions {
            true => String::new(),
            false => format!(" {}", phrases::level_by_side(self.variant, figures.sides)),
        };
        let cap = words::counted(self.variant.rules.max_turns().into(), "turn");
        if figures.seats[0].share.is_none() {
            opening.say(format!("No game ends within {cap}{level}."));
            opening
                .advise("Add a rule that forces an end, raise `max_turns`, or try other players.");
            return opening;
        }
        let is_drawn = part(self.draws()) >= NEARLY_ALL;
        if is_drawn {
            let every = if part(self.draws()) == 1.0 { "Every" } else { "Nearly every" };
            opening.say(format!("{every} game is drawn{level}."));
        } else if let Some(verdict) = self.table_wins(&level).or_else(|| self.players()) {
            opening.say(verdict);
            level.clear();
        }
        for contenders in self.contenders.iter().filter(|_| !is_drawn) {
            if let Some(sentence) = contenders.sentence(&level) {
                opening.say(sentence);
                level.clear();
            }
        }
        let draws = self.draws().filter(|draws| !is_drawn && draws.value > MANY_DRAWS);
        match draws {
            _ if part(figures.endless_rate) > 0.0 => opening.say(format!(
                "Play goes on for ever in {} of games.",
                rounded::rate(figures.endless_rate)
            )),
            Some(draws) => opening.say(phrases::draws(draws)),
            None => opening.say(phrases::length(figures)),
        }
        let unfinished = figures.unfinished_rate.filter(|rate| rate.value > MANY_UNFINISHED);
        opening.caveats.extend(unfinished.map(|_| {
            format!(
                "That leaves out the {} of games that have not ended after {cap}.",
                rounded::rate(unfinished)
            )
        }));
        opening.advice = self.advice(is_drawn);
        opening
    }

    fn table_wins(&self, level: &str) -> Option<String> {
        let figures = self.figures;
        let (who, wins) = match &figures.seats[..] {
            [only] => ("player", only.share),
            _ => ("table", figures.win_rate),
        };
        let verdict = match figures.seats[0].payoff {
            Some(paid) => format!("is paid {} a game", rounded::mean(paid)),
            None => format!("wins {} of games", rounded::rate(wins)),
        };
        (figures.terms == Terms::Table).then(|| format!("The {who} {verdict}{level}."))
    }

    /// The merit of each distinct player, if they differ and are rivals.
    fn merits(&self) -> Option<Vec<Estimate>> {
        let figures = self.figures;
        let places = figures.distinct_players(self.variant);
        let merits = places.iter().map(|&place| figures.terms.merit(&figures.players[place]));
        let are_rivals = !self.variant.has_one_player() && figures.terms != Terms::Table;
        merits.collect::<Option<_>>().filter(|_| are_rivals)
    }

    /// Who is ahead, if the players differ.
    fn players(&self) -> Option<String> {
        let (figures, merits) = (self.figures, self.merits()?);
        let places = figures.distinct_players(self.variant);
        let mut titles =
            Vec::from_iter(places.iter().map(|&place| self.variant.players[place].title()));
        let lead = Lead::of(&merits, figures.small_edge())?;
        let Lead::By(best, merit) = lead else {
            titles.dedup();
            let how = if matches!(lead, Lead::Inconclusive(_)) {
                "cannot be told apart in so few games"
            } else {
                "do equally well"
            };
            return Some(format!("{} {how}.", words::listed(&titles)));
        };
        let leader = titles[best].clone();
        titles.retain(|title| *title != leader);
        titles.dedup();
        let fares = match figures.terms {
            Terms::Payoffs => format!("is paid {} a game", rounded::mean(merit)),
            _ => format!("wins {} of games", rounded::share(merit, 1.0 / merits.len() as f64)),
        };
        Some(format!("{leader} does best: it {fares} against {}.", words::listed(&titles)))
    }

    /// Between different players the question is which does best, and no change to the rules follows
    /// from that. Otherwise the advice is for the flaw that the answer leads with.
    fn advice(&self, is_drawn: bool) -> Option<String> {
        let (entry, figures) = (self.entry, self.figures);
        let is_sampled = figures.counts.is_some() && !figures.exact;
        if let Some(merits) = self.merits() {
            let is_open = matches!(Lead::of(&merits, figures.small_edge())?, Lead::Inconclusive(_));
            return (is_open && is_sampled && !is_drawn)
                .then(|| "Play more games, with `--games`, to learn which does better.".into());
        }
        let is_strong = entry.spec.has_no_decisions
            || self.variant.players.iter().all(|player| {
                player.kind == PlayerKind::Optimal || matches!(player.kind, PlayerKind::Learned(_))
            });
        let fails = |rate: Option<Estimate>, most| rate.is_some_and(|rate| rate.low > most);
        let unfair = self.contenders.iter().find(|some| some.fairness() == RangeVerdict::Fail);
        let [to_end, to_break_ties] = ["add a rule that forces an end", "add a way to break ties"];
        let remedy = match unfair.filter(|_| !is_drawn) {
            _ if fails(figures.endless_rate, MANY_UNFINISHED) => Some(to_end.into()),
            Some(unfair) => Some(unfair.remedy()),
            None if fails(self.draws(), MANY_DRAWS) => Some(to_break_ties.into()),
            None => fails(figures.unfinished_rate, MANY_UNFINISHED).then(|| to_end.into()),
        };
        let is_open = part(self.draws()) > MANY_DRAWS
            || part(figures.unfinished_rate) > MANY_UNFINISHED
            || self.contenders.iter().any(|some| some.fairness() == RangeVerdict::Undecided);
        Some(match remedy {
            Some(remedy) if is_strong => format!("{}.", words::capitalised(&remedy)),
            Some(remedy) => format!("If `audit` finds the same under stronger play, {remedy}."),
            None if figures.terms == Terms::Table => {
                "If that is not the difficulty that you want, `tune` finds the numbers for another."
                    .into()
            }
            None if is_open && is_sampled => {
                "Play more games, with `--games`, before you change anything.".into()
            }
            None => "Nothing here calls for a change.".into(),
        })
    }

    fn checks(&self) -> Vec<Check> {
        let check = |[aim, flaw]: [&str; 2], outcome| {
            Check::new(if outcome == RangeVerdict::Fail { flaw } else { aim }, outcome)
        };
        let fair = self.contenders.iter().map(|some| {
            let ((name, figure), _) = some.outlier();
            let flaw = words::edge_of(&words::capitalised(name), figure.value > some.even());
            check([&format!("Fair {}s", some.noun), &flaw], some.fairness())
        });
        let draws = self.draws().filter(|_| self.figures.terms != Terms::Table);
        let rates = [
            (["Few draws", "Too many draws"], draws, MANY_DRAWS),
            (["Games end", "Games that never end"], self.figures.unfinished_rate, MANY_UNFINISHED),
        ];
        let rates = rates
            .into_iter()
            .filter_map(|(titles, rate, most)| Some(check(titles, at_most(rate?, most))));
        fair.chain(rates).collect()
    }
}
