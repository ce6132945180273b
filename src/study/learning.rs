//! What the studies share where they rest on learned play.

use super::Study;
use crate::catalogue::{Entry, Player, PlayerKind};
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::game::Settings;
use crate::lab::strength::{LearnerStrength, usual_rivals};
use crate::lab::{Effort, Sampling};

/// The separate trainings that a verdict rests on.
pub const TRAININGS: usize = 2;

/// Tells whoever waits that each of the separate trainings is done once in full, and then goes on for
/// at most this many other tables.
pub fn announce(executor: &Executor, learner: &Player, tables: usize) {
    let further = match TRAININGS * tables {
        0 => String::new(),
        count => format!(", and up to {count} more for changed rules, most a fifth as long"),
    };
    let each = match learner.parameters().limit("games") {
        Some(games) => format!("{games} games"),
        None => "up to three minutes".into(),
    };
    executor.progress.note(&format!(
        "Learned play needs {TRAININGS} trainings of {each} each{further}. Those done before are reused."
    ));
}

/// The learner against the game's own strategies, `random` and these `others`. The contests have their
/// own number of games, so that a study with few cannot hide a weak player.
pub fn judge(
    executor: &Executor,
    entry: &Entry,
    rules: &Settings,
    (learner, others): (&Player, &[Player]),
    sampling: Sampling,
) -> Result<LearnerStrength> {
    let mut rivals = usual_rivals(entry)?;
    for other in others {
        rivals.extend((!rivals.contains(other)).then(|| other.clone()));
    }
    executor.progress.stage("Training, and testing the learned player", None);
    let sampling = Sampling { effort: Effort::Usual, ..sampling };
    LearnerStrength::measure(executor, entry, rules, (learner, &rivals), sampling)
}

/// A study among named players, with a judgement of those who are learned.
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
        let entry = executor.catalogue.game(&self.game)?;
        let mut learners = self.learners();
        learners.retain(|player| {
            !entry.spec.has_no_decisions
                && player.is_any_training()
                && !player.parameters().flag("reply")
        });
        learners.iter().for_each(|learner| announce(executor, learner, self.tables));
        let result = self.study.run(executor)?;
        let mut strengths = Vec::new();
        for learner in learners {
            let learner = entry.player(&learner.without("faction"))?;
            match judge(executor, entry, &self.rules, (&learner, &[]), self.sampling) {
                Err(error) if error.kind == Kind::Interrupted => break,
                strength => strengths.push(strength?),
            }
        }
        Ok((result, strengths))
    }
}
