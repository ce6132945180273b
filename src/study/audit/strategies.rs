//! Whether one strategy beats all the others.

use super::auditor::Auditor;
use super::evidence::Dominance;
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FlawThreshold, Topic};
use super::result::CheckResult;
use crate::catalogue::Player;
use crate::error::Result;
use crate::lab::{Sampling, Stream};
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::stats::Estimate;

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let players = &auditor.audit.players;
    let reason = match () {
        () if auditor.entry.spec.has_no_decisions => Some(SkipReason::NoDecisions),
        () if auditor.why_no_rival().is_some() => auditor.why_no_rival(),
        () if players.len() < 2 => Some(SkipReason::OneStrategy),
        () => None,
    };
    if let Some(reason) = reason {
        result.skip(Topic::Dominant, reason);
        return Ok(());
    }

    let (objective, scale) = (auditor.objective()?, auditor.scale()?);
    let games = auditor.part_of_budget((players.len() * players.len()) as u64 / 2);
    let sampling = auditor.sampling(games, players.len());
    let mut leader = &players[0];
    let mut leading_share = f64::MIN;
    for player in players {
        let (_, share) =
            hardest_opponent(auditor, player, sampling.for_search(Stream::ROUNDS, games))?;
        let share = share.map_or(scale.even(), |share| share.value);
        if share > leading_share {
            leader = player;
            leading_share = share;
        }
    }
    let (opponent, share) = hardest_opponent(auditor, leader, sampling)?;

    let evidence = Evidence::Dominance(Dominance {
        leader: leader.name.clone(),
        opponent: opponent.name.clone(),
        objective,
        share,
    });
    let figure = match objective.has_shares() {
        true => result.record(&Place::default(), Metric::Dominance, share),
        false => result.record(
            &Place::default().with("player", &leader.name),
            Metric::Difference(objective.metric().into()),
            share,
        ),
    };
    let threshold = FlawThreshold::at_most(scale.at(auditor.threshold("dominant")), scale.top());
    let mut finding = Finding::judged(Topic::Dominant, evidence, figure, threshold, 0.55);
    if finding.is_flaw() {
        let variant = auditor.matchup(leader, opponent);
        let rotation = variant.rotation();
        finding.example = auditor.find_example(&variant, |game, played| {
            played.outcome.is_some_and(|outcome| {
                outcome.winners.contains(rotation.first_player_in(game)) && !outcome.is_shared()
            })
        })?;
    }
    result.findings.push(finding);
    Ok(())
}

/// The opponent against whom a player does worst, and that share or gain. With no finished game, a gain is unknown.
fn hardest_opponent<'a>(
    auditor: &Auditor<'a>,
    player: &Player,
    sampling: Sampling,
) -> Result<(&'a Player, Option<Estimate>)> {
    // With no finished game, a share could be anything.
    let unknown = Estimate { value: auditor.scale()?.even(), low: 0.0, high: 1.0 };
    let mut shares: Vec<(&Player, Estimate)> = Vec::new();
    for other in auditor.audit.players.iter().filter(|&other| other != player) {
        let tables = [player, other].map(|first| auditor.matchup(first, other));
        let advantage = auditor.advantage(tables.each_ref(), sampling)?;
        if advantage.gain.is_some() && advantage.size.is_none() {
            return Ok((other, None));
        }
        shares.push((other, advantage.size.unwrap_or(unknown)));
    }
    let least = shares
        .iter()
        .map(|(_, share)| share.negated())
        .reduce(Estimate::larger)
        .map(Estimate::negated);
    let opponent =
        shares.iter().min_by(|a, b| a.1.value.total_cmp(&b.1.value)).map(|(other, _)| *other);
    Ok((opponent.expect("there is another player"), least))
}
