//! The plans that are tried, and the few unlike ones among them that are worth practising.

use super::PlanSearch;
use super::profile::{Likeness, Profile};
use crate::catalogue::Player;
use crate::engine::inspection::CardGames;
use crate::error::Result;
use crate::lab::Stream;
use crate::players::filter::{Plan, Selection};
use crate::stats::{Confidence, Estimate};

/// At most so many selections are taken, and so many shunned.
const MOST_TAKEN: usize = 60;
const MOST_SHUNNED: usize = 20;
/// A plan takes its subjects for one of these multiples of a usual game's length.
const SPANS: [f64; 4] = [1.5, 0.5, 0.25, 0.1];
/// The part of the games for a first look at all the plans, with the least and the most for one.
const FIRST_LOOK: (f64, u64, u64) = (0.25, 48, 300);
/// A second look has so many times the games of the first.
const SECOND_LOOK: u64 = 4;
/// An answer matters if it changes the length of a game by this part.
const LONGER: f64 = 0.1;
/// After the finalists, a player is so many times denied all the paths that are known, to find another.
const DENIALS: usize = 2;

/// A way of playing, against free play.
#[derive(Clone)]
pub struct Candidate {
    pub player: Player,
    pub seen: CardGames,
    pub profile: Profile,
    pub size: Estimate,
}

pub struct Finalists {
    /// Free play is the first.
    pub candidates: Vec<Candidate>,
    pub likeness: Likeness,
    pub selections: Vec<Selection>,
    pub tried: usize,
}

/// Plans that differ only in how long they last, the longest first.
struct Idea {
    plans: Vec<Plan>,
    subjects: Vec<usize>,
    is_favoured: bool,
}

struct Looks<'a> {
    search: &'a PlanSearch<'a>,
    usual: CardGames,
    likeness: Likeness,
    /// Of a first look.
    games: u64,
}

impl Looks<'_> {
    fn at(&self, player: Player, look: usize) -> Result<Candidate> {
        let (search, games) = (self.search, self.games * if look == 0 { 1 } else { SECOND_LOOK });
        let seed = Stream::PLANS.nth(1 + look).of(search.lab.sampling.seed);
        let seen = search.meet([&player, search.player], seed, games)?;
        let profile = self.likeness.profile(&seen, player == *search.player);
        Ok(Candidate {
            size: search.size(&seen, &self.usual, Confidence::USUAL),
            player,
            seen,
            profile,
        })
    }

    fn at_plan(&self, plan: &Plan, is_practised: bool, look: usize) -> Result<Candidate> {
        let plan =
            Plan { is_unpractised: !is_practised && self.search.is_learned(), ..plan.clone() };
        self.at(self.search.lab.entry.with_plan(self.search.player, &plan)?, look)
    }

    /// Whether following it changes who wins, or how long a game lasts.
    fn matters(&self, one: &Candidate, looks: usize) -> bool {
        let (search, even) = (self.search, self.search.scale.even());
        let size = search.size(&one.seen, &self.usual, Confidence::USUAL.shared_by(looks));
        let turns = |seen: &CardGames| seen.turns as f64 / seen.games as f64;
        size.high < even
            || size.low > even
            || (turns(&one.seen) / turns(&self.usual) - 1.0).abs() > LONGER
    }
}

fn ideas(
    search: &PlanSearch,
    selections: &[Selection],
    usual: &CardGames,
    picks: &Profile,
) -> Vec<Idea> {
    let (turns, seats) =
        (usual.turns as f64 / usual.games as f64, search.lab.objective.seats as u32);
    let mut spans =
        Vec::from(SPANS.map(|span| ((span * turns) as u32).div_ceil(seats).max(1) * seats));
    spans.dedup();
    let idea = |plan: &Plan, is_favoured| {
        let named = |name: &String| selections.iter().find(|one| one.name == *name);
        let named: Vec<_> =
            plan.takes.iter().chain(&plan.shuns).map(named).collect::<Option<_>>()?;
        let plans = match plan.takes.is_empty() || plan.until.is_some() {
            true => vec![plan.clone()],
            false => {
                spans.iter().map(|&until| Plan { until: Some(until), ..plan.clone() }).collect()
            }
        };
        let subjects = named.iter().flat_map(|one| one.subjects.clone()).collect();
        Some(Idea { plans, subjects, is_favoured })
    };
    let sum = |one: &Selection| one.subjects.iter().map(|&subject| picks[subject]).sum::<f64>();
    let mut offered = Vec::from_iter(
        selections
            .iter()
            .filter(|one| one.subjects.iter().any(|&subject| usual.cards[subject].offers > 0)),
    );
    offered.sort_by(|one, other| {
        (other.subjects.len() > 1)
            .cmp(&(one.subjects.len() > 1))
            .then(sum(other).total_cmp(&sum(one)))
    });
    let taking =
        offered.iter().map(|one| Plan { takes: vec![one.name.clone()], ..Plan::default() });
    let shunning = (offered.iter().filter(|one| sum(one) >= 0.5))
        .map(|one| Plan { shuns: vec![one.name.clone()], ..Plan::default() });
    let others = taking.take(MOST_TAKEN).chain(shunning.take(MOST_SHUNNED));
    let others = others.filter(|plan| !search.favoured.contains(plan));
    let favoured = search.favoured.iter().filter_map(|plan| idea(plan, true));
    favoured.chain(others.filter_map(|plan| idea(&plan, false))).collect()
}

/// For each idea its best plan that is unlike free play, with whether it is favoured. It also leaves out of the
/// likeness each question whose answers change nothing, unless that is all there is.
fn screen(
    looks: &mut Looks,
    ideas: &[Idea],
    free: &Profile,
) -> Result<(Vec<(Candidate, bool)>, usize)> {
    let mut tried: Vec<(&Idea, Vec<Candidate>)> = Vec::new();
    for idea in ideas {
        let mut each: Vec<Candidate> = Vec::new();
        for plan in &idea.plans {
            if each.last().is_none_or(|longer| !looks.likeness.are_alike(&longer.profile, free)) {
                each.push(looks.at_plan(plan, false, 0)?);
            }
        }
        tried.push((idea, each));
    }
    let count = tried.iter().map(|(_, each)| each.len()).sum();
    let matters = |family: &Vec<usize>| {
        let mut own =
            tried.iter().filter(|(idea, _)| idea.subjects.iter().all(|one| family.contains(one)));
        own.any(|(_, each)| each.iter().any(|one| looks.matters(one, count)))
    };
    let (cards, questions) = looks.likeness.families.split_at(1);
    let questions = Vec::from_iter(questions.iter().filter(|family| matters(family)).cloned());
    if !questions.is_empty() || matters(&cards[0]) {
        looks.likeness.families = [cards, &questions].concat();
    }
    let best = |(idea, each): (&Idea, Vec<Candidate>)| {
        let unlike = each.into_iter().filter(|one| !looks.likeness.are_alike(&one.profile, free));
        Some((
            unlike.max_by(|one, other| one.size.value.total_cmp(&other.size.value))?,
            idea.is_favoured,
        ))
    };
    Ok((tried.into_iter().filter_map(best).collect(), count))
}

/// Free play, the designer's strategies, and the plans that have been practised.
pub fn find(search: &PlanSearch) -> Result<Finalists> {
    let (lab, progress) = (search.lab, search.lab.executor.progress);
    let (part, least, most) = FIRST_LOOK;
    let selections = search.takes.selections(&lab.entry.spec, lab.rules);
    let looks_to_come = 3 * selections.len().min(MOST_TAKEN) as u64;
    let games = ((part * search.games as f64) as u64 / looks_to_come).clamp(least, most);
    let seed = Stream::PLANS.of(lab.sampling.seed);
    let usual = search.meet([search.player; 2], seed, 2 * SECOND_LOOK * games)?;
    let likeness = Likeness::new(search, &usual);
    let free = Candidate {
        player: search.player.clone(),
        seen: usual.clone(),
        profile: likeness.profile(&usual, true),
        size: Estimate::exact(search.scale.even()),
    };
    let ideas = ideas(search, &selections, &usual, &free.profile);
    let mut looks = Looks { search, usual, likeness, games };
    progress.doing("Trying plans");
    let (mut field, mut tried) = screen(&mut looks, &ideas, &free.profile)?;
    let best_first = |field: &mut Vec<(Candidate, bool)>| {
        field.sort_by(|one, other| other.0.size.value.total_cmp(&one.0.size.value));
        let favoured = Vec::from_iter(field.extract_if(.., |one| one.1).take(search.finalists / 2));
        field.splice(..0, favoured);
    };
    best_first(&mut field);
    for (one, _) in field.iter_mut().take(3 * search.finalists) {
        *one = looks.at(one.player.clone(), 1)?;
    }
    field.truncate(3 * search.finalists);
    best_first(&mut field);

    let (mut candidates, mut practised) = (vec![free], 0);
    for (one, _) in field {
        let known = Vec::from_iter(candidates.iter().map(|known| &known.profile));
        let is_new =
            !looks.likeness.is_a_blend(&one.profile, &known) || one.size.low > search.scale.even();
        if is_new && practised < search.finalists {
            practised += 1;
            progress.doing(&format!("Practising plan {practised}"));
            candidates.push(looks.at_plan(&one.player.plan, true, 2)?);
        }
    }
    for _ in 0..DENIALS {
        let Some(plan) = without_known_paths(&looks, &candidates, &selections) else { break };
        candidates.push(looks.at_plan(&plan, true, 2)?);
        tried += 1;
    }
    for strategy in &search.strategies {
        candidates.push(looks.at(strategy.clone(), 2)?);
    }
    Ok(Finalists { candidates, likeness: looks.likeness, selections, tried })
}

/// The plan that shuns the mark of each path that holds its own, if there are several and it is new.
fn without_known_paths(
    looks: &Looks,
    known: &[Candidate],
    selections: &[Selection],
) -> Option<Plan> {
    let scale = looks.search.scale;
    let mut paths: Vec<&Profile> = Vec::new();
    for one in known.iter().rev().filter(|one| one.size.value >= scale.even() - scale.leeway()) {
        if paths.is_empty() || !looks.likeness.is_a_blend(&one.profile, &paths) {
            paths.push(&one.profile);
        }
    }
    let mark = |place: usize| {
        let others = [&paths[..place], &paths[place + 1..]].concat();
        Some(selections[*looks.likeness.marks(paths[place], &others).first()?].name.clone())
    };
    let mut shuns = Vec::from_iter((0..paths.len()).filter_map(mark));
    shuns.sort();
    let plan = Plan { shuns, ..Plan::default() };
    (plan.shuns.len() > 1 && known.iter().all(|one| one.player.plan != plan)).then_some(plan)
}
