//! Whether one strategy beats all the others.

use super::auditor::Auditor;
use super::finding::{Evidence, Finding, Limit, Status};
use crate::catalogue::Player;
use crate::error::{Error, Result};
use crate::input::names::for_shell;
use crate::measure::data::Place;
use crate::sim::Measure;
use crate::stats::Estimate;
use crate::study::Sampling;

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let players = &auditor.audit.players;
    let why_not = match () {
        () if auditor.entry.spec.has_no_decisions => Some("There are no decisions."),
        () if auditor.seats == 1 => Some("There is one seat."),
        () if players.len() < 2 => {
            Some("There are not two strategies to compare. Name some with `-p`.")
        }
        () => None,
    };
    if let Some(why) = why_not {
        evidence.skip("dominant", Status::NotApplicable, why);
        return Ok(());
    }

    // A player's hardest opponent, and their share there. With no finished game, it is not known.
    let hardest = |player: &Player, sampling: Sampling| {
        let mut shares: Vec<(&Player, Estimate)> = Vec::new();
        for other in players.iter().filter(|&other| other != player) {
            let share = auditor
                .sample(&auditor.table(player, other), sampling)?
                .share(Measure::PlayerPoints(0));
            shares.push((
                other,
                share.unwrap_or(Estimate { value: auditor.even(), low: 0.0, high: 1.0 }),
            ));
        }
        let least = shares
            .iter()
            .map(|(_, share)| share.negated())
            .reduce(Estimate::larger)
            .map(Estimate::negated);
        let opponent =
            shares.iter().min_by(|a, b| a.1.value.total_cmp(&b.1.value)).map(|(other, _)| *other);
        Ok::<_, Error>(opponent.zip(least).expect("there is another player"))
    };
    let games = auditor.part_of_budget((players.len() * players.len()) as u64 / 2);
    let sampling = auditor.sampling(games, players.len());
    let mut leader = (&players[0], f64::MIN);
    for player in players {
        let share = hardest(player, sampling.for_search(0, games))?.1.value;
        leader = if share > leader.1 { (player, share) } else { leader };
    }
    let (opponent, share) = hardest(leader.0, sampling)?;

    let says = format!(
        "Of {} strategies, `{}` does best in its hardest matchup: it wins {} of finished games against `{}`.",
        players.len(),
        leader.0.name,
        share.percent(),
        opponent.name
    );
    let says =
        if share.is_exact() { says.replace("finished games", "the distinct games") } else { says };
    let figure = evidence.figure(&Place::default(), "dominance", Some(share));
    let limit = Limit::at_most(auditor.threshold("dominant") * auditor.even(), 1.0);
    let entrants: String =
        players.iter().map(|player| format!(" -p {}", for_shell(&player.name))).collect();
    let mut finding = Finding::judged("dominant", says, figure, limit, 0.55)
        .matters("It beats every other, so players who find it have no reason to try the rest. Or the rest are just poorly written.")
        .deeper(auditor.command("tournament") + &entrants);
    if finding.is_flaw() {
        let variant = auditor.table(leader.0, opponent);
        let rotation = variant.rotation();
        finding.replay = auditor.example(&variant, |game, played| {
            played.outcome.is_some_and(|outcome| {
                outcome.winners.only() == Some(rotation.first_player_in(game))
            })
        })?;
    }
    evidence.findings.push(finding);
    Ok(())
}
