//! The finalists meet each other on fresh games. That gives their mix, and the verdict.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Finalists};
use super::profile::{Likeness, Profile};
use super::{FoundPlan, Paths, PathsVerdict, PlanSearch, Standing};
use crate::engine::inspection::CardGames;
use crate::error::Result;
use crate::lab::Stream;
use crate::stats::{Estimate, Field};

/// The part of the search's games for the league, and the least and the most in one meeting's first round.
const PART: f64 = 0.6;
const FIRST_ROUND: (u64, u64) = (60, 500);
/// Games go on until each standing is settled, and each share that matters is known to this part of the leeway.
const PRECISION: f64 = 0.4;
/// The seeds of its rounds start here.
const ROUNDS: usize = 10;

struct League<'a> {
    search: &'a PlanSearch<'a>,
    /// Free play is the first.
    entrants: Vec<Candidate>,
    /// The games of one entrant at a table of another, or of its own.
    meetings: BTreeMap<[usize; 2], CardGames>,
}

impl League<'_> {
    /// The meetings from which the duel of these two follows.
    fn tables(&self, [one, other]: [usize; 2]) -> Vec<[usize; 2]> {
        let objective = self.search.lab.objective;
        match (objective.has_shares(), objective.sides) {
            _ if one == other => Vec::new(),
            (true, 2) => vec![[one.max(other), one.min(other)]],
            (true, _) => vec![[one, other], [other, one]],
            (false, 1) => vec![[one; 2], [other; 2]],
            (false, _) => vec![[one, other], [other, one], [one; 2], [other; 2]],
        }
    }

    /// The first one's share or gain at a table of the other.
    fn size(&self, [one, other]: [usize; 2]) -> Estimate {
        let (search, objective) = (self.search, self.search.lab.objective);
        let confidence = search.lab.sampling.confidence.shared_by(self.entrants.len());
        let size = |table: [usize; 2]| {
            let seen = &self.meetings[&table];
            search.size(seen, self.meetings.get(&[other; 2]).unwrap_or(seen), confidence)
        };
        match objective.sides {
            _ if one == other => Estimate::exact(search.scale.even()),
            1 => size([one; 2]),
            2 if objective.has_shares() && one < other => size([other, one]).negated().plus(1.0),
            _ => size([one, other]),
        }
    }

    /// Among these entrants. A duel is even, plus half of what each does better at the other's table.
    fn field(&self, among: &[usize]) -> Field {
        let even = self.search.scale.even();
        let duel = |one: usize, other: usize| {
            let duel =
                self.size([one, other]).minus(self.size([other, one])).scaled(0.5).plus(even);
            if self.search.lab.objective.has_shares() {
                duel.clamped(2.0 * even - 1.0, 1.0)
            } else {
                duel
            }
        };
        let row = |&one: &usize| among.iter().map(|&other| duel(one, other)).collect();
        Field { duels: among.iter().map(row).collect(), even }
    }

    fn mix(&self, field: &Field) -> Vec<f64> {
        field.broad_equilibrium(self.search.scale.leeway() / 2.0)
    }

    fn play(&mut self, tables: &[[usize; 2]], round: usize, games: u64) -> Result<()> {
        let seed = Stream::PLANS.nth(ROUNDS + round).of(self.search.lab.sampling.seed);
        for &table in tables {
            let seen =
                self.search.meet(table.map(|one| &self.entrants[one].player), seed, games)?;
            self.meetings.entry(table).or_default().merge(&seen);
        }
        Ok(())
    }

    fn standing(&self, against_the_mix: Estimate) -> Standing {
        Standing::of(against_the_mix, self.search.scale)
    }

    /// The meetings in which more games could still change a standing or the mix.
    fn open_tables(&self) -> Vec<[usize; 2]> {
        let all = Vec::from_iter(0..self.entrants.len());
        let field = self.field(&all);
        let mix = self.mix(&field);
        let mut close = all.clone();
        close.retain(|&one| self.standing(field.against(one, &mix)) != Standing::Beaten);
        let is_open = |&[one, other]: &[usize; 2]| {
            let is_rough =
                field.duels[one][other].margin() > PRECISION * self.search.scale.leeway();
            is_rough
                || (mix[other] > 0.0
                    && self.standing(field.against(one, &mix)) == Standing::Undecided)
        };
        let pairs =
            close.iter().flat_map(|&one| close.iter().chain(&[0]).map(move |&other| [one, other]));
        self.all_tables(pairs.filter(is_open))
    }

    fn all_tables(&self, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<[usize; 2]> {
        let mut tables = Vec::from_iter(pairs.flat_map(|pair| self.tables(pair)));
        tables.sort_unstable();
        tables.dedup();
        tables
    }

    fn profiles(&self, among: &[usize], but: usize) -> Vec<&Profile> {
        among.iter().filter(|&&one| one != but).map(|&one| &self.entrants[one].profile).collect()
    }

    /// All but those that only mix what others do, and gain nothing by it. Free play goes first, and then the weakest.
    fn distinct(&self, likeness: &Likeness) -> Vec<usize> {
        let (scale, mut kept) = (self.search.scale, Vec::from_iter(0..self.entrants.len()));
        let mut order = kept.clone();
        order[1..].sort_by(|&one, &other| {
            self.size([one, 0]).value.total_cmp(&self.size([other, 0]).value)
        });
        for one in order {
            let others = Vec::from_iter(kept.iter().copied().filter(|&other| other != one));
            if others.len() < 2
                || !likeness.is_a_blend(&self.entrants[one].profile, &self.profiles(&kept, one))
            {
                continue;
            }
            let weights = [self.mix(&self.field(&others)), vec![0.0]].concat();
            let share = self.field(&[&others[..], &[one]].concat()).against(others.len(), &weights);
            if share.low <= scale.even() || share.value < scale.even() + scale.leeway() / 2.0 {
                kept = others;
            }
        }
        kept
    }
}

/// Of those that play alike, the one that does best. Free play gives way only to one that is shown to beat it, and
/// then stays as the yardstick.
fn unlike(mut candidates: Vec<Candidate>, likeness: &Likeness, clear: f64) -> Vec<Candidate> {
    let mut kept = vec![candidates.remove(0)];
    candidates.sort_by(|one, other| other.size.value.total_cmp(&one.size.value));
    for one in candidates {
        let rivals = &kept[usize::from(one.size.low > clear)..];
        if rivals.iter().all(|other| !likeness.are_alike(&one.profile, &other.profile)) {
            kept.push(one);
        }
    }
    kept
}

pub fn play(search: &PlanSearch, finalists: Finalists) -> Result<Option<Paths>> {
    let Finalists { candidates, likeness, selections, tried } = finalists;
    let entrants = unlike(candidates, &likeness, search.scale.even() + search.scale.leeway());
    let all = 0..entrants.len();
    if entrants.len() < 2 {
        return Ok(None);
    }
    search.lab.executor.progress.doing("Setting the plans against each other");
    let mut league = League { search, entrants, meetings: BTreeMap::new() };
    let mut tables =
        league.all_tables(all.clone().flat_map(|one| all.clone().map(move |other| [one, other])));
    let mut left = (PART * search.games as f64) as u64;
    let mut games = (left / 3 / tables.len() as u64).clamp(FIRST_ROUND.0, FIRST_ROUND.1);
    for round in 0.. {
        league.play(&tables, round, games)?;
        left = left.saturating_sub(games * tables.len() as u64);
        tables = league.open_tables();
        games = (2 * games).min(left / tables.len().max(1) as u64);
        if tables.is_empty() || games < FIRST_ROUND.0 {
            break;
        }
    }

    let mut kept = league.distinct(&likeness);
    let unordered = league.field(&kept);
    let (weights, order) = (league.mix(&unordered), kept.clone());
    let merit = |one: &usize| {
        let place = order.iter().position(|kept| kept == one).expect("it is kept");
        (weights[place], unordered.against(place, &weights).value)
    };
    kept.sort_by(|one, other| merit(other).partial_cmp(&merit(one)).expect("they are numbers"));
    let (field, weights) =
        (league.field(&kept), Vec::from_iter(kept.iter().map(|one| merit(one).0)));
    let free = &league.entrants[0];
    let plan = |(place, &one): (usize, &usize)| {
        let Candidate { player, seen, profile, .. } = &league.entrants[one];
        let (steps, against_the_mix) =
            (likeness.steps(seen, profile, &free.profile), field.against(place, &weights));
        let subjects = steps.iter().map(|step| step.subject);
        Ok(FoundPlan {
            player: player.clone(),
            is_a_strategy: search.strategies.contains(player),
            marks: likeness.marks(profile, &league.profiles(&kept, one)),
            overlooked: subjects.filter(|&at| profile[at] > 2.0 * free.profile[at]).collect(),
            steps,
            against_the_mix,
            against_free_play: league.size([one, 0]),
            weight: weights[place],
            standing: league.standing(against_the_mix),
            example: search.example(player)?,
        })
    };
    let plans: Vec<FoundPlan> = kept.iter().enumerate().map(plan).collect::<Result<_>>()?;
    let is_a_blend = kept.len() > 2
        && likeness.is_a_blend_in_each(
            &league.entrants[kept[0]].profile,
            &league.profiles(&kept, kept[0]),
        );
    let (objective, scale, level) = (search.lab.objective, search.scale, search.level);
    let standings = Vec::from_iter(plans.iter().map(|plan| plan.standing));
    let verdict = match PathsVerdict::of(&standings, &field, scale.leeway()) {
        PathsVerdict::Dominant if is_a_blend => PathsVerdict::Blend,
        verdict => verdict,
    };
    Ok(Some(Paths { plans, field, verdict, selections, objective, scale, level, tried }))
}
