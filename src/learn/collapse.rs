//! A way back from a collapse of the policy.
//!
//! A learner that is made to play a plan badly can come to shun every move that is like the plan's. It then never
//! tries those again, and cannot recover by itself. So after each part of its practice it meets its earlier self.

use super::arena::Arena;
use super::duel::Duel;
use super::training::Training;
use crate::error::Result;

/// Enough to tell a collapse from chance.
const PAIRS: u64 = 100;

/// It has collapsed if it is shown to lose this part of what its earlier self wins.
const COLLAPSE: f64 = 0.5;

impl Training {
    /// Goes back to its fallback if it has collapsed, and becomes the fallback unless it is shown to be worse.
    pub(super) fn check_for_collapse(&mut self, arena: &dyn Arena) -> Result<()> {
        let Some(fallback) = self.fallback.clone() else {
            self.fallback = Some(self.network.clone());
            return Ok(());
        };
        let duel = Duel { arena, seed: self.course.seed.for_search(1), pairs: PAIRS };
        let gain = duel.gain(&self.network, &fallback, |_| true)?;
        let most = gain.mean + gain.margin;
        if most < -COLLAPSE * duel.at_stake(gain, self.course.scale) {
            self.network = fallback;
            (self.of_view, self.of_hidden, self.of_heads, self.of_links) = Default::default();
        } else if most >= 0.0 {
            self.fallback = Some(self.network.clone());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::engine::Seed;
    use crate::game::{Features, GameType, PlayerConfig, Seat, scores_of};
    use crate::learn::Budget;
    use crate::learn::arena::{Ended, Lesson};
    use crate::learn::training::Workspace;
    use crate::players::Reader;
    use crate::players::learned::Context;

    /// One seat wins by the first of two moves.
    struct Doors(Context);

    impl Arena for Doors {
        fn context(&self, _: u64) -> &Context {
            &self.0
        }

        fn play(
            &self,
            seed: Seed,
            game: u64,
            _: &Lesson,
            learner: &Rc<RefCell<dyn Reader>>,
        ) -> Ended {
            let (mut features, mut learner) = (Features::default(), learner.borrow_mut());
            features.start(Seat(0), 1);
            ["right", "wrong"].iter().for_each(|door| features.add_move_as_json(&json!(door)));
            learner.start_game();
            let door = learner.choose(Seat(0), &mut features, &mut seed.streams(game).dice);
            Ended { worths: scores_of([[1.0, -1.0][door]]), turns: 1, fates: None }
        }

        fn cards(&self) -> &[String] {
            &[]
        }

        fn has_a_spoiler(&self) -> bool {
            false
        }

        fn game_type(&self) -> GameType {
            GameType::PLAIN
        }
    }

    #[test]
    fn a_network_that_has_collapsed_is_replaced_and_a_better_one_is_kept() {
        let arena = Doors(Context::new(&[PlayerConfig::default()]));
        let mut training = Training::new(Seed(1), Budget::Games(4000), Some(false));
        training.check_for_collapse(&arena).unwrap();
        let mut workspace = Workspace::new();
        while training.done() < 1.0 {
            training.round(&arena, &mut workspace).unwrap();
        }
        let trained = training.network.clone();
        training.check_for_collapse(&arena).unwrap();
        assert!(training.network == trained && training.fallback == Some(trained.clone()));

        let heads = &mut Arc::make_mut(&mut training.network).heads;
        heads.rows.iter_mut().for_each(|row| *row = row.map(|weight| -weight));
        training.check_for_collapse(&arena).unwrap();
        assert!(training.network == trained);
    }
}
