//! What a verdict from learned play rests on, and why it may not be sound.

use serde_json::{Value, json};

use super::opening::Opening;
use super::{Explain, Findings, words};
use crate::catalogue::{Catalogue, Entry, Player, PlayerKind};
use crate::error::Result;
use crate::input::numbers::{grouped, round_down};
use crate::lab::strength::{Contest, Doubt, LearnerStrength};
use crate::study::learning::{TRAININGS, WithLearners};

/// `wins 60% of games against`, or the gain over.
fn outdoes(strength: &LearnerStrength, contest: &Contest) -> String {
    let objective = strength.objective;
    match objective.has_shares() {
        true => format!("wins {} of games against", objective.rounded_size(contest.size)),
        false => {
            format!("has a {} of {} over", objective.noun(), objective.rounded_size(contest.size))
        }
    }
}

/// Why the learner is too weak, if it is. `raise` is what to type before a number of games to train on.
fn doubts(strength: &LearnerStrength, raise: &str) -> Option<String> {
    let reason = |doubt: Doubt| match doubt {
        Doubt::Loses(contest) => {
            format!("loses to `{}`, which {} it", contest.player.name, outdoes(strength, contest))
        }
        Doubt::StillImproving(contest) => format!(
            "is still improving, as it {} a training a quarter as long",
            outdoes(strength, contest)
        ),
    };
    let reasons = Vec::from_iter(strength.doubts().into_iter().map(reason));
    (!reasons.is_empty()).then(|| {
        format!(
            "This is provisional: the learned player {}. Train it longer, with `{raise}{}`.",
            reasons.join(", and it "),
            longer_training(strength)
        )
    })
}

/// The sentence for a study that takes `--training`.
pub fn provisional(strength: &LearnerStrength) -> Option<String> {
    doubts(strength, "--training ")
}

/// Says in the opening why the learner may be too weak. One that loses is no ground for any advice.
fn qualify(opening: &mut Opening, strength: &LearnerStrength, raise: &str) {
    let reason = match strength.loses_to() {
        Some(contest) => {
            let longer = longer_training(strength);
            opening.advise(format!(
                "Train them longer, with `{raise}{longer}`, before you change anything."
            ));
            format!("lose to {}", contest.player.title())
        }
        None if strength.is_still_improving() => "are still improving".into(),
        None => return,
    };
    opening.caveats.insert(0, format!("This is provisional, as the learned players {reason}."));
}

fn longer_training(strength: &LearnerStrength) -> u64 {
    round_down(5 * strength.trained_on).max(1000)
}

pub fn note(strength: &LearnerStrength) -> String {
    let rivals = strength.challenges.iter().map(|contest| format!("`{}`", contest.player.name));
    let tested = match strength.is_sound() {
        true => format!(
            " It is not shown to lose to {}, nor to be still improving.",
            words::listed(&Vec::from_iter(rivals)).replace("` and `", "` or `")
        ),
        false => String::new(),
    };
    format!(
        "`{}` taught itself the game twice, in about {} games each time. Each training plays half of the games, and brackets hold the figures of both.{tested}",
        strength.progress.player.name,
        grouped(round_down(strength.trained_on))
    )
}

pub fn json(strength: &LearnerStrength) -> Value {
    let key = if strength.objective.has_shares() { "share" } else { "gain" };
    let rival = |contest: &Contest| json!({ "name": contest.player.name, key: contest.size });
    json!({
        "player": strength.progress.player.name,
        "trainings": TRAININGS,
        "games": strength.trained_on,
        "sound": strength.is_sound(),
        "still_improving": strength.is_still_improving(),
        "loses_to": strength.loses_to().map(|contest| &contest.player.name),
        "against_shorter": { "name": strength.progress.others.name, key: strength.progress.size },
        "rivals": strength.challenges.iter().map(rival).collect::<Value>(),
    })
}

/// Adds the note, the JSON and any caveat, once the opening has its advice.
pub fn rest_on(findings: &mut Findings, strength: &LearnerStrength) {
    qualify(&mut findings.opening, strength, "--training ");
    findings.notes.push(note(strength));
    findings.insert("learned", json!([json(strength)]));
}

/// Says what to type for better play, if all of these players move at random for want of a strategy.
pub fn beyond_random(findings: &mut Findings, entry: &Entry, players: &[Player]) -> Result<()> {
    let is_random = players.iter().all(|player| player.kind == PlayerKind::Random);
    if is_random && entry.default_player() == "random" && !entry.spec.has_no_decisions {
        let learned = entry.learned_player(None)?.name;
        let caveat = "These players are `random`, as the game has no strategy of its own, and good players may fare quite differently.";
        findings.opening.caveats.insert(0, caveat.into());
        findings
            .opening
            .advise(format!("Add `-p {learned}` for players who teach themselves the game first."));
    }
    Ok(())
}

impl<S: Explain> Explain for WithLearners<S> {
    fn explain(
        &self,
        (result, strengths): Self::Result,
        catalogue: &Catalogue,
    ) -> Result<Findings> {
        let mut findings = self.study.explain(result, catalogue)?;
        beyond_random(&mut findings, catalogue.game(&self.game)?, &self.players)?;
        for strength in &strengths {
            let name = &strength.progress.player.name;
            let (kind, _) = name.split_once(':').unwrap_or((name, ""));
            let raise = format!("-p {kind}:games=");
            if let Some(doubt) = doubts(strength, &raise) {
                qualify(&mut findings.opening, strength, &raise);
                findings.details.push(doubt);
                // A place that names players, and none who is learned, does not rest on one.
                let is_among = |value: &str, is_learned: bool| {
                    let mut named = self.players.iter().filter(|player| player.name == value);
                    named.any(|player| matches!(player.kind, PlayerKind::Learned(_)) == is_learned)
                };
                findings.data.doubt(|figure| {
                    let named = |is_learned| {
                        figure.at.0.iter().filter(|(_, value)| is_among(value, is_learned)).count()
                    };
                    named(true) > 0 || named(false) < 2
                });
            }
            findings.notes.push(note(strength));
        }
        let single = self.learners().into_iter().filter(|player| !player.is_any_training());
        findings.notes.extend(single.map(|player| {
            format!(
                "`{}` is one training, and another may differ by more than the brackets. Without `seed` or `file`, two are played.",
                player.name
            )
        }));
        if !strengths.is_empty() {
            findings.insert("learned", strengths.iter().map(json).collect());
        }
        Ok(findings)
    }
}
