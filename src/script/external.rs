//! A player from outside the game's own file: it gets a view and the moves, as plain data.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::per_thread::PerThread;
use super::policy::{PolicyFile, Running, View};
use crate::failure::raise;
use crate::game::{Chance, Digest, Observation, Playable, Settings};
use crate::players::Briefing;
use crate::players::Program;
use crate::players::{Decision, Strategy};

/// Each thread keeps this many answers, in some 30 MB.
const MAX_REMEMBERED: usize = 900_000;

#[derive(Clone)]
pub enum Outside {
    /// With its path as it was typed.
    Luau(String, Arc<PolicyFile>),
    Bot(Arc<Program>),
}

/// It tells players apart, and so must have all that their choices depend on.
impl std::fmt::Debug for Outside {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Luau(path, _) => path.fmt(formatter),
            Self::Bot(program) => (&program.command, &program.folder).fmt(formatter),
        }
    }
}

impl PartialEq for Outside {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

pub struct Outsider {
    outside: Outside,
    briefing: Arc<Briefing>,
    /// With the answers that needed no luck, by their view.
    running: PerThread<(Running, RefCell<FxHashMap<Digest, u32>>)>,
}

impl Outsider {
    pub fn new(
        outside: &Outside,
        parameters: &Settings,
        (game, rules, seats): (&str, &Settings, usize),
    ) -> Self {
        let briefing = Arc::new(Briefing {
            game: game.into(),
            rules: json!(rules),
            seats,
            parameters: json!(parameters),
        });
        Self { outside: outside.clone(), briefing, running: PerThread::new() }
    }

    #[inline(never)]
    fn place<G: Playable>(
        &self,
        game: &G,
        state: G::State,
        seat: crate::game::Seat,
        moves: &[G::Move],
        luck: &mut impl Chance,
    ) -> usize {
        let offered =
            || moves.iter().map(|&each| game.move_as_json(&state, each)).collect::<Json>();
        let observation = Observation::new(game, &state, seat);
        let file = match &self.outside {
            Outside::Luau(_, file) => file,
            Outside::Bot(program) => {
                let seed = (luck.uniform() * f64::from(u32::MAX)) as u32;
                return program
                    .choose(&self.briefing, observation.to_json(), offered(), seed)
                    .unwrap_or_else(|error| raise(error));
            }
        };
        let running = self.running.get(|| {
            (file.open(&self.briefing).unwrap_or_else(|error| raise(error)), RefCell::default())
        });
        let mut digest = observation.show(Some(Digest::default().with(moves.len() as u64)));
        if let Some(&place) =
            digest.as_ref().and_then(|digest| running.1.borrow().get(digest).copied()).as_ref()
        {
            return place as usize;
        }
        let view = observation.show(View::default());
        let mut draw = |options| {
            digest = None;
            luck.below(options)
        };
        let place =
            running.0.choose(view, &offered(), &mut draw).unwrap_or_else(|error| raise(error));
        let mut answers = running.1.borrow_mut();
        let has_room = answers.len() < MAX_REMEMBERED;
        answers.extend(digest.filter(|_| has_room).map(|digest| (digest, place as u32)));
        place
    }
}

/// It is not asked where there is only one move.
impl<G: Playable> Strategy<G> for Outsider {
    #[inline(always)]
    fn choose(&self, mut decision: Decision<G>, luck: &mut impl Chance) -> G::Move {
        let (game, state, seat) = (decision.game, decision.state, decision.seat);
        match decision.moves() {
            [only] => *only,
            moves => moves[self.place(game, state.clone(), seat, moves, luck)],
        }
    }
}
