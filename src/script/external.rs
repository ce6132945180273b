//! A player from outside the game's own file: it gets a view and the moves, as plain data.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::per_thread::PerThread;
use super::policy::{PolicyFile, Running};
use crate::failure::raise;
use crate::game::{Chance, Digest, Observation, Playable, Settings};
use crate::players::MatchInfo;
use crate::players::Program;
use crate::players::{Decision, Strategy};

/// Each thread keeps this many answers, in some 30 MB.
const MAX_REMEMBERED: usize = 900_000;

#[derive(Clone)]
pub enum External {
    /// With its path as it was typed.
    Luau(String, Arc<PolicyFile>),
    Bot(Arc<Program>),
}

/// It tells players apart, and so must have all that their choices depend on.
impl std::fmt::Debug for External {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Luau(path, _) => path.fmt(formatter),
            Self::Bot(program) => (&program.command, &program.folder).fmt(formatter),
        }
    }
}

impl PartialEq for External {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

/// One at its table.
#[derive(Clone)]
pub struct Outsider {
    pub(super) external: External,
    pub(super) match_info: Arc<MatchInfo>,
}

impl Outsider {
    pub fn new(
        external: &External,
        parameters: &Settings,
        (game, rules, seats): (&str, &Settings, usize),
    ) -> Self {
        let match_info = Arc::new(MatchInfo {
            game: game.into(),
            rules: json!(rules),
            seats,
            parameters: json!(parameters),
        });
        Self { external: external.clone(), match_info }
    }
}

/// One in a game that is written in Rust.
pub struct ExternalAgent {
    outsider: Outsider,
    /// With the answers that needed no chance, by their view.
    running: PerThread<(Running, RefCell<FxHashMap<Digest, u32>>)>,
}

impl ExternalAgent {
    pub fn new(outsider: Outsider) -> Self {
        Self { outsider, running: PerThread::new() }
    }

    #[inline(never)]
    fn place<G: Playable>(
        &self,
        game: &G,
        state: G::State,
        seat: crate::game::Seat,
        moves: &[G::Move],
        rng: &mut impl Chance,
    ) -> usize {
        let offered =
            || moves.iter().map(|&each| game.move_as_json(&state, each)).collect::<Json>();
        let observation = Observation::new(game, &state, seat);
        let Outsider { external, match_info } = &self.outsider;
        let file = match external {
            External::Luau(_, file) => file,
            External::Bot(program) => {
                let mut question =
                    program.question(match_info).unwrap_or_else(|error| raise(error));
                question.view = observation.show(question.view);
                let place = question.ask(&offered(), rng.below(u32::MAX));
                return place.unwrap_or_else(|error| raise(error));
            }
        };
        let running = self.running.get(|| {
            (file.open(match_info).unwrap_or_else(|error| raise(error)), RefCell::default())
        });
        let mut digest = observation.show(Some(Digest::default().with(moves.len() as u64)));
        if let Some(&place) =
            digest.as_ref().and_then(|digest| running.1.borrow().get(digest).copied()).as_ref()
        {
            return place as usize;
        }
        let mut draw = |options| {
            digest = None;
            rng.below(options)
        };
        let place = running
            .0
            .choose(&observation.to_json(), &offered(), &mut draw)
            .unwrap_or_else(|error| raise(error));
        let mut answers = running.1.borrow_mut();
        let has_room = answers.len() < MAX_REMEMBERED;
        answers.extend(digest.filter(|_| has_room).map(|digest| (digest, place as u32)));
        place
    }
}

/// It is not asked where there is only one move.
impl<G: Playable> Strategy<G> for ExternalAgent {
    #[inline(always)]
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        let (game, state, seat) = (decision.game, decision.state, decision.seat);
        match decision.moves() {
            [only] => *only,
            moves => moves[self.place(game, state.clone(), seat, moves, rng)],
        }
    }

    fn choose_among(
        &self,
        decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        allowed[self.place(decision.game, decision.state.clone(), decision.seat, allowed, rng)]
    }
}
