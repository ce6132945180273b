//! What a verdict from learned play rests on, and why it may not be sound.

use serde_json::{Value, json};

use super::opening::Opening;
use super::{Explain, Findings, words};
use crate::catalogue::{Catalogue, Entry, Player, PlayerKind};
use crate::error::Result;
use crate::input::numbers::{grouped, round_down};
use crate::lab::strength::{Contest, LearnerStrength};
use crate::study::learning::WithLearners;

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

/// What is wrong with the learner, if anything is. `raise` is what to type before a number of games to train on.
fn doubts(strength: &LearnerStrength, raise: &str) -> Option<String> {
    let longer = format!("`{raise}{}`", longer_training(strength));
    let Some(contest) = strength.loses_to() else {
        return strength.doubt().map(|_| format!(
            "This is provisional: the learned player is not shown to beat `random`. Either no choice matters, or it has not learned the game. Train it longer, with {longer}."
        ));
    };
    let winner = &contest.player.name;
    let loses =
        format!("learned player loses to `{winner}`, which {} it", outdoes(strength, contest));
    Some(match strength.is_dropped {
        true => format!(
            "The {loses}, so no finding rests on it. A longer training, with {longer}, may give a stronger player."
        ),
        false => format!("This is provisional: the {loses}. Train it longer, with {longer}."),
    })
}

/// The sentence for a study that takes `--training`.
pub fn provisional(strength: &LearnerStrength) -> Option<String> {
    doubts(strength, "--training ")
}

/// Says in the opening what is wrong with the learner. One that loses is no ground for any advice.
fn qualify(opening: &mut Opening, strength: &LearnerStrength, raise: &str) {
    let caveat = match (strength.loses_to(), strength.doubt()) {
        (Some(contest), _) if strength.is_dropped => {
            format!(
                "The learned players lose to {}, so this does not rest on them.",
                contest.player.title()
            )
        }
        (Some(contest), _) => {
            let longer = longer_training(strength);
            opening.advise(format!(
                "Train them longer, with `{raise}{longer}`, before you change anything."
            ));
            format!(
                "This is provisional, as the learned players lose to {}.",
                contest.player.title()
            )
        }
        (None, Some(_)) => {
            "This is provisional, as the learned players are not shown to beat random play.".into()
        }
        (None, None) => return,
    };
    opening.caveats.insert(0, caveat);
}

fn longer_training(strength: &LearnerStrength) -> u64 {
    round_down(5 * strength.trained_on).max(1000)
}

pub fn note(strength: &LearnerStrength) -> String {
    let (name, games) = (&strength.progress.player.name, grouped(round_down(strength.trained_on)));
    if strength.is_dropped {
        return format!("`{name}` taught itself the game in about {games} games, and was dropped.");
    }
    let mut note = format!(
        "`{name}` taught itself the game twice, in about {games} games each time. Each training plays half of the games, and brackets hold the figures of both."
    );
    let is_graded = strength.progress.player.parameters().word("skill") != "expert";
    if is_graded {
        note += " It errs on purpose, so its training is judged at full skill.";
    }
    if strength.loses_to().is_none() {
        let rivals = strength.challenges.iter().map(|contest| format!("`{}`", contest.player.name));
        let rivals = words::listed(&Vec::from_iter(rivals)).replace("` and `", "` or `");
        note += &format!(" It is not shown to lose to {rivals}.");
    }
    if strength.is_still_improving() {
        let outdoes = outdoes(strength, &strength.progress);
        note += &format!(" It is still improving, as it {outdoes} a training a quarter as long.");
    }
    note
}

pub fn json(strength: &LearnerStrength) -> Value {
    let key = if strength.objective.has_shares() { "share" } else { "gain" };
    let rival = |contest: &Contest| json!({ "name": contest.player.name, key: contest.size });
    json!({
        "player": strength.progress.player.name,
        "trainings": strength.trainings,
        "games": strength.trained_on,
        "sound": strength.doubt().is_none(),
        "dropped": strength.is_dropped,
        "still_improving": strength.is_still_improving(),
        "loses_to": strength.loses_to().map(|contest| &contest.player.name),
        "against_shorter": (strength.trainings > 1).then(|| json!({ "name": strength.progress.others.name, key: strength.progress.size })),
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
            findings.notes.extend(self.sampling.trains_twice.then(|| note(strength)));
        }
        let single = self
            .learners()
            .into_iter()
            .filter(|player| self.sampling.trains_twice && !player.is_any_training());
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
