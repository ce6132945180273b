//! `learned`: a player that has taught itself the game. `learn/` trains it.

mod answers;
mod layer;
mod moves;
mod network;
mod search;
mod sums;

use std::cell::RefCell;
use std::sync::Arc;

use answers::Answers;
pub use layer::{BLOCK, Input, Layer, Row};
pub use moves::{Moves, NARROW, SECOND};
pub use network::{
    AFTERSTATE_ROW, Encoder, FIRST, LEAK, Network, OUTLOOK, Pass, Trunk, Units, narrowed,
};
pub use sums::Unknown;

use super::{Decision, Playbook, Reader, Strategy, StrategySpec};
use crate::error::Error;
use crate::failure::raise;
use crate::game::{Chance, Features, Key, OptionSpec, PlayerConfig, Sampler, Seat, Sides};

pub const SKILLS: [&str; 3] = ["expert", "club", "novice"];

pub fn spec() -> StrategySpec {
    StrategySpec::new(
        "learned",
        "Teaches itself the game by playing it, which takes up to five minutes, once",
    )
    .parameter(OptionSpec::limit(
        "games",
        0,
        1_000_000_000,
        "Games to train on; with no limit, as many as the usual effort allows",
    ))
    .parameter(OptionSpec::whole(
        "search",
        0,
        (0, 1_000_000),
        "Positions that it looks ahead to for each move",
    ))
    .parameter(OptionSpec::whole(
        "seed",
        1,
        (0, u32::MAX),
        "Another seed gives a separate training",
    ))
    .parameter(OptionSpec::choice(
        "skill",
        &SKILLS,
        "A weaker player errs more, and most on close choices",
    ))
    .parameter(OptionSpec::choice(
        "afterstates",
        &["auto", "on", "off"],
        "Whether it judges the position after each move; `auto` tries both",
    ))
    .parameter(OptionSpec::choice(
        "spoiler",
        &["off", "on", "against"],
        "Seeks only to drag the game on, or has learned to play against one who does",
    ))
    .parameter(OptionSpec::flag(
        "reply",
        false,
        "Trains only to beat the other players at the table",
    ))
    .parameter(OptionSpec::flag(
        "taught",
        false,
        "Is made to try every card as it trains, and at other prices",
    ))
    .parameter(OptionSpec::choice(
        "adapt",
        &["fully", "briefly", "never"],
        "How long it trains on for bans and changed rules",
    ))
}

/// What every seat knows before a game starts: who sits where, and with what bans and traits.
#[derive(Clone)]
pub struct Context(Arc<[Vec<Key>]>);

impl Context {
    /// `configs` are by seat.
    pub fn new(configs: &[PlayerConfig]) -> Self {
        let seen_by = |seat: Seat| {
            let mut keys = vec![Key::text(b"always"), Key::text(b"seat").with(Key(seat.0.into()))];
            for (other, config) in configs.iter().enumerate() {
                let other = Key::seat(other, seat, configs.len());
                keys.extend(
                    config
                        .bans
                        .iter()
                        .map(|&item| Key::text(b"ban").with(other).with(Key(item as u64))),
                );
                let traits = config.traits.assignments();
                keys.extend(
                    traits.iter().map(|assignment| other.with(Key::text(assignment.as_bytes()))),
                );
            }
            keys
        };
        Self(Seat::all(configs.len()).map(seen_by).collect())
    }

    /// That seat knows that it is to drag the game on.
    pub fn with_spoiler(&self, seat: Seat) -> Self {
        let mut keys = self.0.to_vec();
        keys[seat.index()].push(Key::text(b"spoiler"));
        Self(keys.into())
    }

    pub fn seats(&self) -> usize {
        self.0.len()
    }

    pub fn add_to(&self, features: &mut Features, seat: Seat) {
        self.0[seat.index()].iter().for_each(|&key| features.flag(Key::text(b"table"), key));
    }
}

#[derive(Clone)]
pub struct Learned {
    network: Arc<Network>,
    context: Context,
    pub search: u32,
    max_turns: u32,
    /// A payoff is the network's value times this.
    scale: f64,
}

thread_local! {
    static FEATURES: RefCell<Features> = RefCell::default();
}

impl Learned {
    pub fn new(
        (network, scale): (Arc<Network>, f64),
        context: Context,
        search: u32,
        max_turns: u32,
    ) -> Self {
        Self { network, context, search, max_turns, scale }
    }

    /// Adds any afterstates that it heeds to the features of a choice.
    fn look_ahead<G: Playbook>(
        &self,
        game: &G,
        state: &G::State,
        moves: &[G::Move],
        features: &mut Features,
    ) {
        if let Some(seat) = features.seat.filter(|_| self.network.looks_ahead()) {
            game.afterstates(state, seat, moves, features);
        }
    }

    fn think<T>(
        &self,
        features: &mut Features,
        seat: Seat,
        inverse_temperature: f32,
        read: impl FnOnce(&Pass) -> T,
    ) -> T {
        self.context.add_to(features, seat);
        Answers::with(&self.network, |answers| {
            read(answers.run(&self.network, features, inverse_temperature))
        })
    }

    fn draw(&self, features: &mut Features, seat: Seat, luck: &mut impl Chance) -> usize {
        if self.network.is_untrained() {
            return luck.below(features.ends.len() as u32) as usize;
        }
        self.context.add_to(features, seat);
        Answers::with(&self.network, |answers| luck.weighted(answers.odds(&self.network, features)))
    }
}

impl Reader for Learned {
    fn looks_ahead(&self, _: Seat) -> bool {
        self.network.looks_ahead()
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        self.draw(features, seat, luck)
    }
}

impl<G: Playbook> Strategy<G> for Learned {
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        self.choose_among(decision, &[], rng)
    }

    /// With no moves `allowed`, all are. It searches only among all.
    #[inline(never)]
    fn choose_among(
        &self,
        mut decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        let (game, state, seat, turn) =
            (decision.game, decision.state, decision.seat, decision.turn);
        let moves = match decision.moves() {
            [only] => return *only,
            moves => moves,
        };
        if self.search > 0 && allowed.is_empty() && !self.network.is_untrained() {
            let seed = (rng.uniform() * (1u64 << 32) as f64) as u64;
            if let Some(place) = search::best_move(self, game, state, turn, seat, seed) {
                return moves[place];
            }
        }
        FEATURES.with_borrow_mut(|features| {
            features.start(seat, self.context.seats());
            game.features(state, seat, moves, features);
            if rng.is_listed_by_key() && features.has_memory {
                raise(Error::needs_histories("`learned` remembers cards"));
            }
            self.look_ahead(game, state, moves, features);
            if allowed.is_empty() {
                return moves[self.draw(features, seat, rng)];
            }
            let places =
                Vec::from_iter((0..moves.len()).filter(|&place| allowed.contains(&moves[place])));
            moves[places[features.among(&places, |features| self.draw(features, seat, rng))]]
        })
    }

    /// Its values were learned only where it had a choice.
    fn chances(&self, mut decision: Decision<G>, seats: usize) -> Option<Vec<f64>> {
        let (game, state, seat) = (decision.game, decision.state, decision.seat);
        let is_asked = game.next(state).movers().contains(seat) && !self.network.is_untrained();
        let moves = is_asked.then(|| decision.moves()).filter(|moves| moves.len() > 1)?;
        let chances: Vec<f64> = FEATURES.with_borrow_mut(|features| {
            features.start(seat, seats);
            game.features(state, seat, moves, features);
            self.think(features, seat, self.network.inverse_temperature, |pass| {
                let value = |other| f64::from(pass.values[(other + seats - seat.index()) % seats]);
                (0..seats).map(|other| ((value(other) + 1.0) / 2.0).clamp(0.005, 0.995)).collect()
            })
        });
        let has_one_winner = game.game_type().sides == Sides::Competitive && seats > 1;
        let whole = if has_one_winner { chances.iter().sum() } else { 1.0 };
        Some(chances.iter().map(|chance| chance / whole).collect())
    }
}
