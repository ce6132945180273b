//! Luck against skill: a ladder of players, from `random` up.

use super::auditor::Auditor;
use super::finding::{Evidence, Finding, Limit, Status};
use crate::catalogue::Player;
use crate::error::{Error, Result};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::Table;
use crate::explain::words;
use crate::measure::data::Place;
use crate::measure::unfinished::MANY_UNFINISHED;
use crate::sim::Measure;
use crate::stats::Estimate;

const ITERATIONS: [u32; 3] = [10, 100, 1000];
const MATCHUPS: usize = 2 * (ITERATIONS.len() + 2);
const MATTERS: &str = "A beginner does about as well as an expert, so there is little to learn.";

struct Rung {
    player: Player,
    against_random: Option<Estimate>,
    unfinished: Option<Estimate>,
    /// The rung below, and its share against a table of this one.
    upset: Option<(String, Option<Estimate>)>,
}

/// The part of what `random` loses that a player with this share wins.
pub fn reward(share: Estimate, random: Estimate) -> Estimate {
    let part =
        |share: f64, random: f64| ((share - random) / (1.0 - random).max(1e-9)).clamp(-1.0, 1.0);
    Estimate {
        value: part(share.value, random.value),
        low: part(share.low, random.high),
        high: part(share.high, random.low),
    }
}

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let limit = Limit::at_least(auditor.threshold("skill"), 0.0);
    if auditor.entry.spec.has_no_decisions {
        let figure = evidence.figure(&Place::default(), "skill", Some(Estimate::exact(0.0)));
        let finding =
            Finding::judged("skill", words::no_decisions(auditor.entry), figure, limit, 0.8);
        let replay = Some(auditor.replay(&auditor.simple()?.variant, 0));
        evidence.findings.push(Finding {
            replay,
            ..finding.matters("Luck alone picks the winner.").deeper(auditor.command("run"))
        });
        return Ok(());
    }

    let (rungs, left_out) = climb(auditor)?;
    let random = match auditor.seats {
        1 => share(auditor, [&auditor.random; 2], auditor.part_of_budget(4))?.0,
        _ => Some(Estimate::exact(auditor.even())),
    };
    for rung in &rungs {
        let at = Place::default().with("player", &rung.player.name);
        evidence.figure(&at, "against_random", rung.against_random);
        rung.upset.iter().for_each(|(_, upset)| drop(evidence.figure(&at, "upset_rate", *upset)));
    }
    if !left_out.is_empty() {
        evidence.notes.push(format!(
            "On the ladder, `mcts` with {} iterations did not fit the budget.",
            words::listed(&left_out)
        ));
    }
    let measured = rungs.iter().filter_map(|rung| Some((rung, rung.against_random?)));
    let Some(((top, share), random)) =
        measured.clone().max_by(|a, b| a.1.low.total_cmp(&b.1.low)).zip(random)
    else {
        evidence.figure(&Place::default(), "skill", None);
        evidence.skip(
            "skill",
            if rungs.is_empty() { Status::OverBudget } else { Status::Undecided },
            "No game against `random` was played to its end.",
        );
        return Ok(());
    };

    // Skill is missing only if no rung has it. One whose interval is as wide as the threshold
    // would leave that open for ever.
    let least_gain = limit.at * (1.0 - random.value);
    let most = measured
        .map(|(_, share)| share)
        .filter(|other| 2.0 * other.margin() < least_gain)
        .fold(share, Estimate::larger);
    let figure = evidence.figure(&Place::default(), "skill", Some(reward(most, random)));
    let name = &top.player.name;
    let finished = if top.unfinished.is_some_and(|rate| rate.value > MANY_UNFINISHED) {
        "finished "
    } else {
        ""
    };
    let mut says = match auditor.seats {
        1 => format!(
            "`{name}` wins {} of {finished}games, and `random` {}.",
            share.percent(),
            random.percent()
        ),
        _ => format!(
            "`{name}` wins {} of {finished}games against `random`, which still wins {}.",
            share.percent(),
            share.negated().plus(1.0).percent()
        ),
    };
    if limit.judge(figure.estimate) != Status::Sound {
        says += " No player on the ladder is shown to do better.";
    }
    let variant = auditor.table(&top.player, &auditor.random);
    let mut finding = Finding::judged("skill", says, figure, limit, 0.8)
        .matters(MATTERS)
        .deeper(auditor.entry.command("run", &variant));
    if finding.is_flaw() {
        let rotation = variant.rotation();
        finding.replay = auditor.example(&variant, |game, played| {
            played
                .outcome
                .is_some_and(|outcome| !outcome.winners.contains(rotation.first_player_in(game)))
        })?;
    }
    evidence.charts.push(chart(auditor, &rungs, &finding, random));
    evidence.tables.push(table(auditor, &rungs));
    evidence.findings.push(finding);
    Ok(())
}

/// The first player's share, the unfinished games, and the mean turns.
fn share(
    auditor: &Auditor,
    [player, others]: [&Player; 2],
    games: u64,
) -> Result<(Option<Estimate>, Option<Estimate>, f64)> {
    let sample =
        auditor.sample(&auditor.table(player, others), auditor.sampling(games, MATCHUPS))?;
    let turns = sample.count(Measure::Turns) as f64 / sample.tally.games() as f64;
    Ok((sample.share(Measure::PlayerPoints(0)), sample.unfinished_rate(), turns))
}

/// The ordinary player, then the ladder itself; and the iterations that did not fit the budget.
fn climb(auditor: &Auditor) -> Result<(Vec<Rung>, Vec<String>)> {
    let (mut rungs, mut left_out, random) = (Vec::new(), Vec::new(), &auditor.random);
    let mut add = |player: &Player, games, upset| -> Result<f64> {
        let (against_random, unfinished, turns) = share(auditor, [player, random], games)?;
        rungs.push(Rung { player: player.clone(), against_random, unfinished, upset });
        Ok(turns)
    };
    let (plain, usual_turns) = (auditor.part_of_budget(10), auditor.simple()?.turns());
    let mut turns = if auditor.ordinary == random {
        usual_turns
    } else {
        add(auditor.ordinary, plain, None)?.max(usual_turns)
    };
    let mut below: Option<(Player, u64)> = None;
    let upset = |player: &Player, below: &Option<(Player, u64)>, games: Option<u64>| match below
        .as_ref()
        .zip(games)
    {
        Some(((below, most), games)) if auditor.seats > 1 => {
            Ok(Some((below.name.clone(), share(auditor, [below, player], games.min(*most))?.0)))
        }
        _ => Ok::<_, Error>(None),
    };
    for iterations in ITERATIONS {
        let Some((player, games)) = auditor.search(iterations, 1, turns)? else {
            left_out.push(iterations.to_string());
            continue;
        };
        let at_every_seat = auditor.search(
            iterations,
            auditor.seats - 1,
            usual_turns.max(auditor.aimless()?.turns()),
        )?;
        turns =
            add(&player, games, upset(&player, &below, at_every_seat.map(|(_, games)| games))?)?;
        below = Some((player, games));
    }
    if let Some(best) = auditor.best_player()? {
        add(best, plain, upset(best, &below, Some(plain))?)?;
    }
    Ok((rungs, left_out))
}

fn table(auditor: &Auditor, rungs: &[Rung]) -> Table {
    let row = |rung: &Rung| {
        let upset =
            rung.upset.iter().flat_map(|(below, upset)| [below.clone(), words::percent(*upset)]);
        let row = [rung.player.name.clone(), words::percent(rung.against_random)]
            .into_iter()
            .chain(upset);
        row.chain(std::iter::repeat(String::new()))
            .take(if auditor.seats == 1 { 2 } else { 4 })
            .collect()
    };
    let headings = if auditor.seats == 1 {
        &["ladder", ">wins"][..]
    } else {
        &["ladder", ">against random", "rung below", ">still wins"]
    };
    Table::new(headings, rungs.iter().map(row))
}

fn chart(auditor: &Auditor, rungs: &[Rung], finding: &Finding, random: Estimate) -> Chart {
    let row = |rung: &Rung| Some((rung.player.name.clone(), rung.against_random?.scaled(100.0)));
    Chart {
        name: "skill".into(),
        title: finding.says.clone(),
        caption: format!("{}, with 95% intervals.", words::capitalised(&auditor.audit.game)),
        x_label: format!(
            "Share of finished games{} (%)",
            if auditor.seats == 1 { "" } else { " against random" }
        ),
        y_label: "Player".into(),
        plot: Plot::Intervals {
            rows: rungs.iter().filter_map(row).collect(),
            markers: vec![Mark { name: "random".into(), at: 100.0 * random.value }],
        },
    }
}
