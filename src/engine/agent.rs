//! The players of one game, made ready to choose, and the rules built for their order of seats.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::error::Result;
use crate::game::Chance;
use crate::players::filter::{Following, FollowingReader};
use crate::players::learned::Learned;
use crate::players::mcts::Mcts;
use crate::players::{Decision, Playbook, Random, Seated, Strategy};
use crate::script::ExternalAgent;
use crate::solve::{AnyBest, Cap, MixedPolicy, Policy};

/// Any player of the game `G`.
pub enum Agent<G: Playbook> {
    Own(G::Strategy),
    Random,
    Search(Box<Mcts<G::Strategy>>),
    Learned(Box<Learned>),
    External(Box<ExternalAgent>),
    Solved(Arc<Policy>),
    AnyBest(Box<AnyBest>),
    Mixed(Arc<MixedPolicy>),
    Following(Box<Following<Self>>),
}

impl<G: Playbook> Agent<G> {
    /// A solved player as [`AnyBest`]. An equilibrium stays as it is, as its odds matter.
    pub fn with_any_best_move(self, game: &G, seats: usize, valued_seat: usize) -> Result<Self> {
        let Self::Solved(policy) = self else { return Ok(self) };
        Ok(Self::AnyBest(AnyBest::new(policy, game.game_type(), seats, valued_seat)?.into()))
    }

    pub fn mixed_policy(&self) -> Option<&MixedPolicy> {
        if let Self::Mixed(policy) = self.without_plan() { Some(policy) } else { None }
    }

    pub fn without_plan(&self) -> &Self {
        if let Self::Following(following) = self { &following.player } else { self }
    }
}

impl<G: Playbook> Strategy<G> for Agent<G> {
    #[inline(always)]
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        match self {
            Self::Own(strategy) => strategy.choose(decision, rng),
            Self::Random => Random.choose(decision, rng),
            Self::Search(search) => search.choose(decision, rng),
            Self::Learned(learned) => Strategy::choose(&**learned, decision, rng),
            Self::External(outsider) => outsider.choose(decision, rng),
            Self::Solved(policy) => policy.choose(decision, rng),
            Self::AnyBest(best) => best.choose(decision, rng),
            Self::Mixed(policy) => policy.choose(decision, rng),
            Self::Following(following) => following.choose(decision, rng),
        }
    }

    fn choose_among(
        &self,
        decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        match self {
            Self::Own(strategy) => strategy.choose_among(decision, allowed, rng),
            Self::Random => Random.choose_among(decision, allowed, rng),
            Self::Search(search) => search.choose_among(decision, allowed, rng),
            Self::Learned(learned) => learned.choose_among(decision, allowed, rng),
            Self::External(outsider) => outsider.choose_among(decision, allowed, rng),
            Self::Solved(policy) => policy.choose_among(decision, allowed, rng),
            Self::AnyBest(best) => best.choose_among(decision, allowed, rng),
            Self::Mixed(policy) => policy.choose_among(decision, allowed, rng),
            Self::Following(following) => following.choose_among(decision, allowed, rng),
        }
    }

    fn choose_quickly(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        match self {
            Self::Search(search) => search.choose_quickly(decision, rng),
            _ => self.choose(decision, rng),
        }
    }

    fn reads_guesses(&self) -> bool {
        !matches!(self.without_plan(), Self::Random | Self::Learned(_) | Self::Mixed(_))
    }

    fn chances(&self, decision: Decision<G>, seats: usize) -> Option<Vec<f64>> {
        match self.without_plan() {
            Self::Search(search) => search.chances(decision, seats),
            Self::Learned(learned) => learned.chances(decision, seats),
            Self::Solved(policy) => policy.chances(decision, seats),
            _ => None,
        }
    }
}

impl<G: Playbook> Agent<G> {
    /// `None` if it needs the engine's own loop.
    pub fn seated(&self) -> Option<Seated<'_, G::Strategy>> {
        match self {
            Self::Own(own) => Some(Seated::Own(own)),
            Self::Random => Some(Seated::Random),
            Self::Learned(learned) if learned.search == 0 => {
                Some(Seated::Reader(Rc::new(RefCell::new(Learned::clone(learned)))))
            }
            Self::Following(following) => {
                let Seated::Reader(player) = following.player.seated()? else { return None };
                let plan = following.plan.clone();
                Some(Seated::Reader(Rc::new(RefCell::new(FollowingReader { plan, player }))))
            }
            _ => None,
        }
    }
}

pub struct Seating<G: Playbook> {
    pub game: G,
    /// By seat.
    pub players: Vec<Agent<G>>,
}

impl<G: Playbook> Seating<G> {
    pub fn policies(&self) -> impl Iterator<Item = &Policy> {
        self.players.iter().filter_map(|player| match player.without_plan() {
            Agent::Solved(policy) => Some(&**policy),
            Agent::AnyBest(best) => Some(&*best.policy),
            _ => None,
        })
    }

    pub fn mixed_policies(&self) -> impl Iterator<Item = &MixedPolicy> {
        self.players.iter().filter_map(Agent::mixed_policy)
    }

    /// The players, if the game can play whole games between them.
    pub fn for_whole_games(&self) -> Option<Vec<Seated<'_, G::Strategy>>> {
        self.game
            .plays_whole_games()
            .then(|| self.players.iter().map(Agent::seated).collect())
            .flatten()
    }

    /// The players, if each is the game's own or, as `None`, `random`.
    pub fn plain_players(&self) -> Option<Vec<Option<&G::Strategy>>> {
        let own = self.players.iter().map(|player| match player {
            Agent::Own(own) => Some(Some(own)),
            Agent::Random => Some(None),
            _ => None,
        });
        own.collect()
    }

    /// Whether a player's choice depends on the number of the turn.
    pub fn watches_the_clock(&self) -> bool {
        self.policies().any(|policy| policy.cap == Cap::Played)
    }
}
