//! A study among named players, with a test of those who are learned.

use super::Study;
use crate::catalogue::{Player, PlayerKind};
use crate::error::{Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::Settings;
use crate::lab::panel::ADAPTING;
use crate::lab::sampling::TRAININGS;
use crate::lab::strength::LearnerStrength;
use crate::lab::{Lab, Level, Panel, Sampling};

pub struct WithLearners<S> {
    pub study: S,
    pub game: String,
    pub rules: Settings,
    pub players: Vec<Player>,
    /// How many other tables each is trained on for.
    pub tables: usize,
    pub sampling: Sampling,
}

impl<S> WithLearners<S> {
    /// Each once.
    pub fn learners(&self) -> Vec<&Player> {
        let mut learners = Vec::new();
        for player in &self.players {
            if matches!(player.kind, PlayerKind::Learned(_)) && !learners.contains(&player) {
                learners.push(player);
            }
        }
        learners
    }
}

impl<S: Study> Study for WithLearners<S> {
    type Result = (S::Result, Vec<LearnerStrength>);

    fn run(&self, executor: &Executor) -> Result<Self::Result> {
        let lab = Lab::new(executor, &self.game, &self.rules, self.sampling)?;
        let entry = lab.entry;
        let mut learners = self.learners();
        learners.retain(|player| {
            !entry.spec.has_no_decisions
                && player.is_any_training()
                && !player.parameters().flag("reply")
                && player.parameters().word("spoiler") == "off"
        });
        let adapting = Cost::trainings((TRAININGS * self.tables) as f64 * ADAPTING);
        let each = if self.sampling.trains_twice {
            Panel::cost_of_a_learner() + adapting
        } else {
            Cost::trainings(1.0)
        };
        executor.budget.plan(each * learners.len() as f64);
        let result = self.study.run(executor)?;
        let mut strengths = Vec::new();
        for learner in learners {
            let learner = entry.player(&learner.without("faction"))?;
            let tested = match self.sampling.trains_twice {
                true => lab
                    .learned_play(&learner, &[], Some(Level::Learned), 0)
                    .map(|panel| panel.strength),
                false => if_in_doubt(&lab, &learner),
            };
            match tested {
                Err(error) if error.kind == Kind::Interrupted => break,
                strength => strengths.extend(strength?),
            }
        }
        Ok((result, strengths))
    }
}

/// The tests of a learner that has not learned. It is loaded only to count the games of its training,
/// so that a merge seldom needs to train it.
fn if_in_doubt(lab: &Lab, learner: &Player) -> Result<Option<LearnerStrength>> {
    let mut strength = LearnerStrength::against_strategies(lab, learner, &[], None)?;
    if strength.doubt().is_none() {
        return Ok(None);
    }
    if !learner.names("games") {
        strength.watch(lab)?;
    }
    Ok(Some(strength))
}
