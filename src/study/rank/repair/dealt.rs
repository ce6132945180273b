//! The numbers that make the factions, their matchups and all else that is dealt fair.
//!
//! One number moves every share, so they are searched together. Play shows what a step of each does, the grid search
//! finds the fewest and smallest steps whose effects add up to a fair game, and play then checks those.

use super::balance::{self, Balance, LENGTH};
use super::mending::{Figure, Gain, Mending, edge_of_a_seat, numbers_of};
use crate::catalogue::Axis;
use crate::error::Result;
use crate::game::{RowSpec, Settings, Value};
use crate::lab::search::grid;
use crate::lab::search::space::{GridPoint, Space};
use crate::stats::Estimate;
use crate::study::rank::experiment::Experiment;
use crate::study::rank::prices::stepped;
use crate::study::rank::result::Ranking;
use crate::study::since::RowKind;

/// In leeways: how far a share and a matchup may lie from even before they are mended, and after. The aim is closer, as
/// players who have trained for the new numbers will differ.
const MENDED_FROM: [f64; 2] = [1.0, 1.5];
const AIM: [f64; 2] = [0.5, 1.0];
/// In leeways: what a change must gain to be worth making, and what more for its size as a part of the number.
const COST_OF_A_CHANGE: [f64; 2] = [0.08, 0.2];
/// In leeways: what each earlier round adds to that for a move of the whole number. The slopes are those of players who
/// have not trained for the move, so corrections have to get smaller if they are to settle.
const COST_OF_A_CORRECTION: f64 = 0.6;
/// The numbers of at most so many rows move in one round, each by at most so many probes. A probe is a tenth of it, or one step.
const MOST_ROWS: usize = 6;
const MOST_PROBES: i64 = 3;
/// The search is checked by play at most so often, on this many times the games of a probe.
const CHECKS: usize = 5;
const CHECKING: u64 = 4;
const CANDIDATES: usize = 12_000;
const LEAST_GAMES: u64 = 400;

/// A number, and what it does to each of the [`edges`] for each 1 that it falls, and that it rises.
struct Lever {
    option: String,
    from: f64,
    values: Vec<Value>,
    slopes: [Vec<f64>; 2],
}

impl Lever {
    fn effect(&self, value: &Value) -> impl Iterator<Item = f64> {
        let by = value.number().unwrap_or(self.from) - self.from;
        self.slopes[usize::from(by > 0.0)].iter().map(move |slope| slope * by.abs())
    }
}

/// What is dealt, the matchups, the seats, and last the length.
fn edges(balance: &Balance) -> Vec<f64> {
    let edges = balance.dealt.iter().chain(&balance.matchups).chain(&balance.seats);
    edges.map(|edge| edge.value).chain([libm::log(balance.turns.max(1.0)) / 4.0]).collect()
}

/// The row of each of [`Balance::dealt`], where it has one.
fn rows<'a>(lab: &Experiment<'a>, named: &[[String; 2]]) -> Vec<Option<&'a RowSpec>> {
    let spec = &lab.entry.spec;
    let factions = spec.factions.iter().map(|name| numbers_of(spec, RowKind::Faction, name));
    factions.chain(named.iter().map(|[_, name]| numbers_of(spec, RowKind::Dealt, name))).collect()
}

fn balance_of(lab: &Experiment, ranking: &Ranking) -> (Balance, Vec<[String; 2]>) {
    let deals = ranking.deals().iter().filter(|deal| !deal.is_chosen);
    let mut named = Vec::new();
    for deal in deals.filter(|deal| {
        deal.names
            .iter()
            .any(|one| numbers_of(&lab.entry.spec, RowKind::Dealt, &one.name).is_some())
    }) {
        named.extend(deal.names.iter().map(|one| [deal.kind.clone(), one.name.clone()]));
    }
    named.sort();
    (Balance::of(lab, ranking.factions.as_ref(), ranking.deals(), &named), named)
}

/// Each share and each matchup, with its leeway and its place in [`AIM`].
fn figures(lab: &Experiment, balance: &Balance) -> Vec<(Estimate, f64, usize)> {
    let of_matchups = crate::lab::objective::Scale::Share { sides: 2 }.leeway();
    let shares = balance.dealt.iter().map(|&edge| (edge, lab.scale.leeway(), 0));
    shares.chain(balance.matchups.iter().map(|&edge| (edge, of_matchups, 1))).collect()
}

/// How far the shares and the matchups that need mending lie beyond their aim, and how far the changes so far have upset a seat.
pub fn miss(lab: &Experiment, ranking: &Ranking, mending: &Mending) -> f64 {
    let excess = |(edge, leeway, kind): (Estimate, f64, usize)| {
        let is_a_flaw =
            edge.value.abs() > MENDED_FROM[kind] * leeway && edge.size().low > AIM[kind] * leeway;
        if is_a_flaw { edge.value.abs() - AIM[kind] * leeway } else { 0.0 }
    };
    let of_a_seat = edge_of_a_seat(ranking).low - mending.edge_of_a_seat.max(lab.scale.leeway());
    figures(lab, &balance_of(lab, ranking).0).into_iter().map(excess).sum::<f64>()
        + of_a_seat.max(0.0)
}

struct Model<'a> {
    lab: &'a Experiment<'a>,
    named: Vec<[String; 2]>,
    games: u64,
    /// How many rounds have come before this one, if players have to train for new numbers.
    corrections: usize,
    /// For each of the [`edges`]: the middle of what is allowed, how far from that it may lie, and what trained players add.
    aims: Vec<[f64; 2]>,
    offsets: Vec<f64>,
    levers: Vec<Lever>,
}

impl Model<'_> {
    fn measure(&self, rules: &Settings, times: u64) -> Result<Option<Balance>> {
        Balance::measure(self.lab, rules, &self.named, times * self.games)
    }

    fn unfairness(&self, edges: &[f64]) -> f64 {
        let excess = |((edge, offset), [middle, most]): ((&f64, &f64), &[f64; 2])| {
            ((edge + offset - middle).abs() - most).max(0.0)
        };
        edges
            .iter()
            .zip(&self.offsets)
            .zip(&self.aims)
            .map(excess)
            .map(|by| by * by)
            .sum::<f64>()
            .sqrt()
    }

    /// The unfairness, and the cost of the changes, where each lever has one of these values.
    fn loss<'v>(
        &self,
        edges: &[f64],
        values: impl Iterator<Item = &'v Value>,
        mending: &Mending,
        elsewhere: usize,
    ) -> f64 {
        let (mut changes, mut cost) = (elsewhere, 0.0);
        for (lever, value) in self.levers.iter().zip(values) {
            let [today, value] = [mending.today.get(&lever.option), value]
                .map(|value| value.number().unwrap_or(0.0));
            cost += COST_OF_A_CORRECTION * self.corrections as f64 * (value - lever.from).abs()
                / lever.from.abs().max(1.0);
            if value != today {
                changes += 1;
                cost += COST_OF_A_CHANGE[0]
                    + COST_OF_A_CHANGE[1] * (value - today).abs() / today.abs().max(1.0);
            }
        }
        let too_many = mending.most.map_or(0, |most| changes.saturating_sub(most));
        self.unfairness(edges) + self.lab.scale.leeway() * (cost + 100.0 * too_many as f64)
    }

    /// The edges with these values, from those that were measured under `rules`.
    fn predict<'v>(
        &self,
        (rules, edges): (&Settings, &[f64]),
        values: impl Iterator<Item = &'v Value>,
    ) -> Vec<f64> {
        let mut edges = edges.to_vec();
        for (lever, value) in self.levers.iter().zip(values) {
            let now = rules.get(&lever.option);
            if value != now {
                let effects = lever.effect(value).zip(lever.effect(now));
                edges.iter_mut().zip(effects).for_each(|(edge, (new, old))| *edge += new - old);
            }
        }
        edges
    }

    fn values<'r>(&self, rules: &'r Settings) -> impl Iterator<Item = &'r Value> {
        self.levers.iter().map(|lever| rules.get(&lever.option))
    }

    /// Measures a probe of the number each way. It moves no way in which the game fails or stalls.
    fn add_lever(&mut self, option: &str, now: &Balance, mending: &Mending) -> Result<()> {
        let (spec, rules) = (&self.lab.entry.spec, &mending.rules);
        let (from, start) = (rules.get(option).number().unwrap_or(0.0), edges(now));
        let probe = ((from.abs() / 10.0) as i64).max(1);
        let mut lever = Lever {
            option: option.into(),
            from,
            values: vec![rules.get(option).clone()],
            slopes: Default::default(),
        };
        for (side, way) in [-1, 1].into_iter().enumerate() {
            lever.slopes[side] = vec![0.0; start.len()];
            let keeps_its_sign = |rules: &Settings| {
                mending.is_told() || rules.get(option).number().is_some_and(|to| to * from > 0.0)
            };
            let at = |steps: i64| stepped(spec, rules, option, way * steps).filter(keeps_its_sign);
            let Some(probed) = at(probe) else { continue };
            let Some(after) =
                self.measure(&probed, 1)?.filter(|after| !after.stalls_more_than(now))
            else {
                continue;
            };
            let by = (probed.get(option).number().unwrap_or(from) - from).abs();
            lever.slopes[side] = edges(&after)
                .iter()
                .zip(&start)
                .map(|(after, start)| (after - start) / by)
                .collect();
            lever.values.extend(
                (1..=MOST_PROBES * probe).filter_map(at).map(|rules| rules.get(option).clone()),
            );
        }
        self.levers.push(lever);
        Ok(())
    }

    /// The rules that the model thinks best, starting from those whose edges are known.
    fn search(
        &self,
        known: (&Settings, &[f64]),
        mending: &Mending,
        elsewhere: usize,
    ) -> Result<Settings> {
        let axes = self
            .levers
            .iter()
            .map(|lever| Axis { key: lever.option.clone(), values: lever.values.clone() });
        let space = Space::new(axes.collect(), |option| known.0.get(option).clone())?;
        let values = |point: &GridPoint| {
            Vec::from_iter(space.axes.iter().zip(point).map(|(axis, &at)| &axis.values[at]))
        };
        let loss = |point: &GridPoint| {
            let edges = self.predict(known, values(point).into_iter());
            Estimate::exact(self.loss(&edges, values(point).into_iter(), mending, elsewhere))
        };
        let found = grid::search(&space, CANDIDATES, 1, self.lab.sampling, &mut |points, _, _| {
            Ok(points.iter().map(loss).collect())
        })?;
        let changes = space.changes(&found.finalists[0]);
        Ok(changes
            .into_iter()
            .fold(known.0.clone(), |rules, change| rules.with(&change.key, change.value)))
    }

    /// Whether the lever has gone so far that a further step changes no game, as when a power costs more than anybody can have.
    fn is_a_ban(&self, lever: &Lever, rules: &Settings) -> Result<bool> {
        let way = if rules.get(&lever.option).number() > Some(lever.from) { 1 } else { -1 };
        let Some(further) = stepped(&self.lab.entry.spec, rules, &lever.option, way) else {
            return Ok(false);
        };
        let look = |rules| Balance::measure(self.lab, rules, &self.named, LEAST_GAMES);
        let here = look(rules)?;
        Ok(here.is_some() && here == look(&further)?)
    }
}

pub fn mend(
    lab: &Experiment,
    ranking: &Ranking,
    mending: &mut Mending,
    round: usize,
) -> Result<()> {
    let (miss, (ranked, named)) = (miss(lab, ranking, mending), balance_of(lab, ranking));
    let mut rows = Vec::from_iter(
        rows(lab, &named)
            .into_iter()
            .zip(&ranked.dealt)
            .filter_map(|(row, edge)| Some((row?, edge.value.abs()))),
    );
    rows.sort_by(|one, other| other.1.total_cmp(&one.1));
    let cells = rows.iter().take(MOST_ROWS).flat_map(|(row, _)| &row.numbers);
    let options = Vec::from_iter(
        cells.filter(|cell| mending.may_change(cell)).map(|cell| cell.option.as_str()),
    );
    if miss == 0.0 || options.is_empty() {
        return Ok(());
    }
    lab.executor.progress.doing("Evening out what is dealt");
    let tables = 2 * options.len() as u64 + (CHECKS as u64 + 2) * CHECKING;
    let games = (lab.games_for(1.0) / tables).max(LEAST_GAMES * ranked.dealt.len() as u64);
    let corrections = if lab.panel.learner().is_some() { round } else { 0 };
    let mut model = Model {
        lab,
        named,
        games,
        corrections,
        aims: Vec::new(),
        offsets: Vec::new(),
        levers: Vec::new(),
    };
    let (Some(now), Some(checked), Some(usual)) = (
        model.measure(&mending.rules, 1)?,
        model.measure(&mending.rules, CHECKING)?,
        balance::usual(lab, mending)?,
    ) else {
        return Ok(());
    };
    let of_seats =
        usual.seats.iter().map(|seat| [0.0, seat.value.abs().max(AIM[0] * lab.scale.leeway())]);
    let of_length = [edges(&usual).pop().expect("the length is last"), libm::log(LENGTH[0]) / 4.0];
    let of_figures =
        figures(lab, &now).into_iter().map(|(_, leeway, kind)| [0.0, AIM[kind] * leeway]);
    model.aims = of_figures.chain(of_seats).chain([of_length]).collect();
    model.offsets = vec![0.0; model.aims.len()];
    if *lab.rules != mending.today && lab.panel.learner().is_some() {
        let untrained = model.measure(lab.rules, CHECKING)?.unwrap_or(ranked.clone());
        // A ranking with no factions has only the figures of what is dealt.
        let known = if ranking.factions.is_some() { model.aims.len() } else { ranked.dealt.len() };
        let pairs = edges(&ranked).into_iter().zip(edges(&untrained)).take(known);
        model
            .offsets
            .iter_mut()
            .zip(pairs)
            .for_each(|(offset, (own, other))| *offset = own - other);
    }
    for option in &options {
        model.add_lever(option, &now, mending)?;
    }
    let elsewhere = mending
        .rules
        .changes_from(&mending.today)
        .iter()
        .filter(|(option, _)| !options.contains(option))
        .count();

    let (mut rules, mut known) = (mending.rules.clone(), edges(&checked));
    for _ in 0..CHECKS {
        let next = model.search((&rules, &known), mending, elsewhere)?;
        let moved = Vec::from_iter(
            (0..options.len()).filter(|&at| next.get(options[at]) != rules.get(options[at])),
        );
        let mut bans = Vec::new();
        for &at in &moved {
            bans.extend(model.is_a_ban(&model.levers[at], &next)?.then_some(at));
        }
        let loss =
            |edges: &[f64], rules| model.loss(edges, model.values(rules), mending, elsewhere);
        let after = if moved.is_empty() || !bans.is_empty() {
            None
        } else {
            model.measure(&next, CHECKING)?
        };
        let after =
            after.filter(|after| !after.stalls_more_than(&usual)).map(|after| edges(&after));
        if let Some(after) = after.filter(|after| loss(after, &next) < loss(&known, &rules)) {
            (rules, known) = (next, after);
            continue;
        }
        // The model does not hold so far out, for a ban or else for the number that it moved most.
        let distance = |value: &Value, at: usize| {
            (value.number().unwrap_or(0.0) - rules.get(options[at]).number().unwrap_or(0.0))
                / model.levers[at].from.abs().max(1.0)
        };
        let furthest = moved.iter().copied().max_by(|&one, &other| {
            distance(next.get(options[one]), one)
                .abs()
                .total_cmp(&distance(next.get(options[other]), other).abs())
        });
        let Some(furthest) = furthest else { break };
        for at in if bans.is_empty() { vec![furthest] } else { bans } {
            let [near, far] =
                [&rules, &next].map(|rules| rules.get(options[at]).number().unwrap_or(0.0));
            model.levers[at]
                .values
                .retain(|value| (value.number().unwrap_or(near) - near) / (far - near) < 1.0);
        }
    }
    let gain = |option: &str| {
        let without = rules.clone().with(option, mending.today.get(option).clone());
        let before = model.unfairness(&model.predict((&rules, &known), model.values(&without)));
        let after = model.unfairness(&known);
        (
            option.to_string(),
            Gain {
                option: option.into(),
                figure: Figure::Unfairness,
                worth: None,
                before,
                after,
                miss: (before - after).min(miss),
            },
        )
    };
    let gains = std::collections::BTreeMap::from_iter(options.iter().map(|option| gain(option)));
    mending.change_to(rules, |option| gains[option].clone());
    Ok(())
}
