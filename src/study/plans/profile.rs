//! What a way of playing takes, and how far that is from what another does.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::PlanSearch;
use crate::engine::inspection::CardGames;
use crate::game::Subject;

/// Two ways of playing are one unless this part of their picks differ, among the cards or the answers to some question.
const UNLIKE: f64 = 0.2;
/// A question counts as if it were asked at least once a game, so that a rare one tells no plans apart.
const LEAST_PICKS: f64 = 1.0;
/// A plan's line names what a seat takes in at least half of the games that offer it, up to so many subjects.
const USUALLY: f64 = 0.5;
const MOST_STEPS: usize = 7;

/// By subject, the picks of one seat in a game.
pub type Profile = Vec<f64>;

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub subject: usize,
    /// Of a seat that is offered it.
    pub copies: f64,
    /// The part of the game that comes before the first.
    pub when: f64,
}

/// How the profiles of one game are made and compared.
#[derive(Clone)]
pub struct Likeness {
    /// The cards, and the answers to each question that counts.
    pub families: Vec<Vec<usize>>,
    /// By subject, the one under which its picks are counted.
    stand_ins: Vec<usize>,
    /// The seats of one side, and those of a table of one player.
    members: [usize; 2],
}

impl Likeness {
    /// `usual` are the games of free play. Twins count as one card, unless seats take several and keep to one of them.
    pub fn new(search: &PlanSearch, usual: &CardGames) -> Self {
        let (takes, lab) = (search.takes, search.lab);
        let cards = lab.entry.spec.cards();
        let mut families = vec![Vec::from_iter(0..takes.cards())];
        let mut next = takes.cards();
        for answers in takes.answers.chunk_by(|one, other| one.question == other.question) {
            families.push((next..next + answers.len()).collect());
            next += answers.len();
        }
        let mut stand_ins = Vec::from_iter(0..takes.keys.len());
        for twins in Subject::alike(&cards, lab.rules, &families[0]) {
            let seats = twins.iter().map(|&card| usual.cards[card].seats).max().unwrap_or(0);
            let sum = |of: fn(&CardGames, usize) -> u64| {
                twins.iter().map(|&card| of(usual, card)).sum::<u64>() as f64 / seats.max(1) as f64
            };
            let keep_to_one = sum(|games, card| games.cards[card].picks) > 1.5
                && sum(|games, card| games.cards[card].takers.count) < 1.25;
            let is_named = |&card: &usize| cards[card].row.as_ref().is_none_or(|row| row.is_named);
            if !keep_to_one && !twins.iter().any(is_named) {
                twins.iter().for_each(|&card| stand_ins[card] = twins[0]);
            }
        }
        Self { families, stand_ins, members: [lab.objective.members(), lab.objective.seats] }
    }

    /// The games watch one side, unless they are at a table of `one_player`.
    pub fn profile(&self, seen: &CardGames, one_player: bool) -> Profile {
        let seats = seen.games * self.members[usize::from(one_player)] as u64;
        let mut picks = vec![0.0; self.stand_ins.len()];
        for (uptake, &subject) in seen.cards.iter().zip(&self.stand_ins) {
            picks[subject] += uptake.picks as f64 / seats as f64;
        }
        picks
    }

    /// By the dissimilarity of Bray and Curtis.
    pub fn are_alike(&self, one: &Profile, other: &Profile) -> bool {
        self.families.iter().all(|family| {
            let sum = |of: fn(f64, f64) -> f64| {
                family.iter().map(|&at| of(one[at], other[at])).sum::<f64>()
            };
            sum(|one, other| (one - other).abs())
                < UNLIKE * sum(|one, other| one + other).max(2.0 * LEAST_PICKS)
        })
    }

    /// Whether some mixture of the `others` plays like it.
    pub fn is_a_blend(&self, own: &Profile, others: &[&Profile]) -> bool {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let weights = Vec::from_iter(others.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))));
        problem.add_constraint(weights.iter().map(|&weight| (weight, 1.0)), ComparisonOp::Eq, 1.0);
        let is_taken = |&&at: &&usize| own[at] > 0.0 || others.iter().any(|other| other[at] > 0.0);
        for family in &self.families {
            let picks = family.iter().map(|&at| own[at]).sum::<f64>().max(LEAST_PICKS);
            for &at in family.iter().filter(is_taken) {
                let gaps = [1.0, -1.0]
                    .map(|sign| (problem.add_var(1.0 / picks, (0.0, f64::INFINITY)), sign));
                let mixed = weights.iter().zip(others).map(|(&weight, other)| (weight, other[at]));
                problem.add_constraint(mixed.chain(gaps), ComparisonOp::Eq, own[at]);
            }
        }
        problem.solve().ok().and_then(|solved| solved.into_solution().ok()).is_some_and(
            |solution| {
                let mixed = |at: usize| {
                    weights
                        .iter()
                        .zip(others)
                        .map(|(&weight, other)| solution.var_value(weight) * other[at])
                        .sum()
                };
                self.are_alike(own, &(0..own.len()).map(mixed).collect())
            },
        )
    }

    /// The same, where each question and the cards may have a mixture of their own.
    pub fn is_a_blend_in_each(&self, own: &Profile, others: &[&Profile]) -> bool {
        let only = |family: &Vec<usize>| Self { families: vec![family.clone()], ..self.clone() };
        self.families.iter().all(|family| only(family).is_a_blend(own, others))
    }

    /// The subjects that it takes more than any of the `others` do, the most telling first.
    pub fn marks(&self, own: &Profile, others: &[&Profile]) -> Vec<usize> {
        let lead = |at: usize| own[at] - others.iter().map(|other| other[at]).fold(0.0, f64::max);
        let mut marks = self.families.concat();
        marks.retain(|&at| lead(at) >= USUALLY / 2.0);
        marks.sort_by(|&one, &other| lead(other).total_cmp(&lead(one)));
        marks
    }

    /// What a seat usually takes. Those that it takes more than `usual` are kept first.
    pub fn steps(&self, seen: &CardGames, own: &Profile, usual: &Profile) -> Vec<Step> {
        let step = |subject: usize| {
            let uptake = &seen.cards[subject];
            let copies = uptake.picks as f64 / uptake.seats.max(1) as f64;
            Some(Step { subject, copies, when: uptake.when.value()? }).filter(|_| copies >= USUALLY)
        };
        let mut steps = Vec::from_iter(self.families.concat().into_iter().filter_map(step));
        let weight =
            |step: &Step| step.copies + 2.0 * (own[step.subject] - usual[step.subject]).max(0.0);
        steps.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
        steps.truncate(MOST_STEPS);
        steps.sort_by(|one, other| one.when.total_cmp(&other.when));
        steps
    }
}
