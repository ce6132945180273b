//! Luck against skill: a ladder of players, from `random` up.

use super::auditor::Auditor;
use super::evidence::Evidence;
use super::evidence::Rung;
use super::evidence::SkillLadder;
use super::evidence::StrongestRung;
use super::evidence::Upset;
use super::finding::{ExampleGame, Finding, FindingStatus, FlawThreshold, Topic};
use super::result::CheckResult;
use crate::catalogue::{Player, PlayerKind};
use crate::engine::Measure;
use crate::error::Result;
use crate::lab::Doubt;
use crate::lab::objective::{Objective, Yardstick};
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::measure::figures::Figures;
use crate::measure::sample::Sample;
use crate::stats::Estimate;

const ITERATIONS: [u32; 3] = [10, 100, 1000];
const MATCHUPS: usize = 2 * (ITERATIONS.len() + 2);
const WEIGHT: f64 = 0.8;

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

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let threshold = FlawThreshold::at_least(auditor.threshold("skill"), 0.0);
    if auditor.entry.spec.has_no_decisions {
        let figure = result.record(&Place::default(), Metric::Skill, Some(Estimate::exact(0.0)));
        result.findings.push(Finding {
            example: Some(ExampleGame::new(&auditor.simple_level()?.variant, 0)),
            ..Finding::judged(Topic::Skill, Evidence::PureLuck, figure, threshold, WEIGHT)
        });
        return Ok(());
    }

    let (objective, scale) = (auditor.objective()?, auditor.scale()?);
    let mut ladder = Box::new(climb(auditor, objective)?);
    let random_share = match objective.has_shares() && objective.sides > 1 {
        true => Some(Estimate::exact(scale.even())),
        false => play(auditor, [&auditor.random; 2], auditor.part_of_budget(4))?.0,
    };
    for rung in &ladder.rungs {
        let at = Place::default().with("player", &rung.player.name);
        let metric = if objective.yardstick == Yardstick::Payoff {
            objective.metric()
        } else {
            Metric::AgainstRandom
        };
        result.record(&at, metric, rung.against_random);
        if let Some(upset) = &rung.upset {
            result.record(&at, Metric::UpsetRate, upset.share);
        }
    }
    let measured = ladder.rungs.iter().filter_map(|rung| Some((rung, rung.against_random?)));
    let Some(((top, share), random_share)) =
        measured.clone().max_by(|a, b| a.1.low.total_cmp(&b.1.low)).zip(random_share)
    else {
        result.record(&Place::default(), Metric::Skill, None);
        let status = match ladder.rungs.is_empty() {
            true => FindingStatus::OverBudget,
            false => FindingStatus::Undecided,
        };
        result.findings.push(Finding::new(Topic::Skill, status, Evidence::Skill(ladder)));
        return Ok(());
    };

    // Skill is missing only if no rung has it. A rung whose interval is as wide as the threshold
    // is ignored, as it would always leave the finding undecided.
    let has_payoffs = objective.yardstick == Yardstick::Payoff;
    let least_gain =
        threshold.at * if has_payoffs { scale.top() } else { 1.0 - random_share.value };
    let best_share = measured
        .map(|(_, share)| share)
        .filter(|other| 2.0 * other.margin() < least_gain)
        .fold(share, Estimate::larger);
    let skill = match has_payoffs {
        true => best_share.minus(random_share).scaled(1.0 / scale.top()),
        false => reward(best_share, random_share),
    };
    let figure = result.record(&Place::default(), Metric::Skill, Some(skill));
    // Only a weaker rung that shows the skill by itself needs no learner.
    let learner = auditor.learner_for_best()?;
    let is_shown = threshold.judge(figure.estimate) == FindingStatus::Sound;
    result.is_learned = learner.is_some_and(|learner| !is_shown || *learner == top.player);
    let variant = auditor.matchup(&top.player, &auditor.random);
    ladder.strongest = Some(StrongestRung {
        variant: variant.clone(),
        share,
        unfinished_rate: top.unfinished_rate,
        random_share,
    });
    let is_good = |rung: &Rung| match &rung.player.kind {
        PlayerKind::Search(parameters) => parameters.whole("iterations") >= ITERATIONS[1],
        PlayerKind::Learned(_) => auditor.doubt_of_the_learner().is_none(),
        kind => kind.is_solved(),
    };
    let is_untested = !is_shown && !ladder.rungs.iter().any(is_good);
    result.data.doubt(|figure| is_untested && figure.metric == Metric::Skill);
    let mut finding =
        Finding::judged(Topic::Skill, Evidence::Skill(ladder), figure, threshold, WEIGHT)
            .withheld(is_untested.then_some(Doubt::NoGoodPlayer));
    if finding.is_flaw() {
        let rotation = variant.rotation();
        finding.example = auditor.find_example(&variant, |game, played| {
            played
                .outcome
                .is_some_and(|outcome| !outcome.winners.contains(rotation.first_player_in(game)))
        })?;
    }
    result.findings.push(finding);
    Ok(())
}

/// With the first player's figure.
fn play(
    auditor: &Auditor,
    [player, others]: [&Player; 2],
    games: u64,
) -> Result<(Option<Estimate>, Sample)> {
    let (objective, variant) = (auditor.objective()?, auditor.matchup(player, others));
    let sampling = objective.sampling(auditor.sampling(games, MATCHUPS))?;
    let sample = auditor.sample(&variant, sampling)?;
    let figures =
        Figures::sampled(&auditor.entry.spec, &variant, Vec::new(), sampling.seed, &sample);
    Ok((objective.figure(&figures), sample))
}

/// Plays each rung against the one below it and against `random`.
fn climb(auditor: &Auditor, objective: Objective) -> Result<SkillLadder> {
    let mut ladder =
        SkillLadder { objective, rungs: Vec::new(), left_out: Vec::new(), strongest: None };
    // Adds a rung, and returns the mean turns of its games against `random`.
    let mut add = |player: &Player, games, upset| -> Result<f64> {
        let (against_random, sample) = play(auditor, [player, &auditor.random], games)?;
        ladder.rungs.push(Rung {
            player: player.clone(),
            against_random,
            unfinished_rate: sample.unfinished_rate(),
            upset,
        });
        Ok(sample.count(Measure::Turns) as f64 / sample.tally.games() as f64)
    };
    let plain_games = auditor.part_of_budget(10);
    let usual_turns = auditor.simple_level()?.turns();
    let mut turns = usual_turns;
    if *auditor.ordinary != auditor.random {
        turns = add(auditor.ordinary, plain_games, None)?.max(usual_turns);
    }
    let mut below: Option<(Player, u64)> = None;
    for iterations in ITERATIONS {
        let Some((player, games)) = auditor.search(iterations, objective.members(), turns)? else {
            ladder.left_out.push(iterations);
            continue;
        };
        let longest_turns = usual_turns.max(auditor.random_level()?.turns());
        let upset =
            match auditor.search(iterations, auditor.seats - objective.members(), longest_turns)? {
                Some((_, games)) => play_upset(auditor, below.as_ref(), &player, games)?,
                None => None,
            };
        turns = add(&player, games, upset)?;
        below = Some((player, games));
    }
    if let Some(best) = auditor.best_player()?.or(auditor.learner_for_best()?) {
        add(best, plain_games, play_upset(auditor, below.as_ref(), best, plain_games)?)?;
    }
    Ok(ladder)
}

/// `below` is the weaker player, and the most games of it that fit the budget.
fn play_upset(
    auditor: &Auditor,
    below: Option<&(Player, u64)>,
    player: &Player,
    games: u64,
) -> Result<Option<Upset>> {
    let objective = auditor.objective()?;
    let Some((weaker, most_games)) =
        below.filter(|_| objective.has_shares() && objective.sides > 1)
    else {
        return Ok(None);
    };
    let (share, _) = play(auditor, [weaker, player], games.min(*most_games))?;
    Ok(Some(Upset { by: weaker.name.clone(), share }))
}
