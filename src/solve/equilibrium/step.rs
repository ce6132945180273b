//! Every way in which one step of a game can go, by the seats' moves and by chance.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::sequences::{InformationSet, Sequences};
use crate::error::{Error, Result};
use crate::failure::raise;
use crate::game::{Digest, Enumerator, Next, Playable, Seat, Turn, Unlistable, take_step};
use crate::players::{Decision, Strategy, ask};
use crate::solve::chain::Counter;

/// A game with no more information sets than this has them put into words.
const MAX_DESCRIBED: usize = 64;

/// The most ways in which a given player may come to one choice.
const MAX_DRAWS_OF_A_PLAYER: u32 = 100_000;

/// The outcomes of one step that an estimate of size looks at.
const MAX_ROUGH_OUTCOMES: u32 = 1000;

/// What is to be listed.
pub struct Listing<'a, G, S> {
    pub game: &'a G,
    /// The player at each seat, if there is one.
    pub players: &'a [Option<&'a S>],
    /// For the first two seats: whether all its moves are followed, and its sequences kept.
    pub is_free: [bool; 2],
    pub max_turns: u32,
    pub events: usize,
    pub watch: Option<(Seat, usize)>,
}

/// How play came to a position.
#[derive(Clone)]
pub struct Way {
    /// The probability of the draws, and of the moves of the seats that are not free.
    pub chance: f64,
    /// That of each free seat's moves, or 1 where it has no player.
    pub reach: [f64; 2],
    pub sequences: [u32; 2],
    pub turns: u32,
    bought: bool,
    /// The choices by name, for as long as the game is small.
    moves: Vec<Rc<str>>,
}

impl Way {
    pub fn probability(&self) -> f64 {
        self.chance * self.reach[0] * self.reach[1]
    }
}

pub struct Node<G: Playable> {
    pub state: G::State,
    pub way: Way,
}

impl<G: Playable> Node<G> {
    pub fn start(game: &G) -> Self {
        let way = Way {
            chance: 1.0,
            reach: [1.0; 2],
            sequences: [0; 2],
            turns: 0,
            bought: false,
            moves: Vec::new(),
        };
        Self { state: game.start_for_solving(), way }
    }

    pub fn is_last(&self, game: &G, max_turns: u32) -> bool {
        self.way.turns == max_turns || matches!(game.next(&self.state), Next::Over(_))
    }
}

/// An information set in words.
pub struct Description {
    pub sees: String,
    /// The moves before it. One is `None` if the seat cannot tell which it was.
    pub after: Vec<Option<Rc<str>>>,
    pub moves: Vec<String>,
}

/// The information sets of one free seat that have been met.
pub struct Choices<G: Playable> {
    pub sequences: Sequences,
    /// The place of each among [`Sequences::sets`].
    pub places: FxHashMap<Digest, u32>,
    /// By sequence, from 1.
    moves: Vec<G::Move>,
    /// One for each set, unless the game is not small.
    pub descriptions: Vec<Description>,
}

impl<G: Playable> Default for Choices<G> {
    fn default() -> Self {
        Self {
            sequences: Sequences::default(),
            places: FxHashMap::default(),
            moves: Vec::new(),
            descriptions: Vec::new(),
        }
    }
}

pub struct Stepper<'a, G: Playable, S> {
    listing: &'a Listing<'a, G, S>,
    pub choices: [Choices<G>; 2],
    /// A given player's odds for each move, by seat, information set and turn.
    odds: FxHashMap<(Seat, Digest, u32), Rc<[f64]>>,
    dice: Enumerator,
    luck: Enumerator,
    is_rough: bool,
}

impl<'a, G: Playable, S: Strategy<G>> Stepper<'a, G, S> {
    pub fn new(listing: &'a Listing<'a, G, S>) -> Self {
        Self {
            listing,
            choices: Default::default(),
            odds: FxHashMap::default(),
            dice: Enumerator::up_to(MAX_STEPS as u32),
            luck: Enumerator::up_to(MAX_DRAWS_OF_A_PLAYER).over_histories(),
            is_rough: false,
        }
    }

    /// One that looks at only the first outcomes of a large draw, and reckons with the rest.
    pub fn rough(listing: &'a Listing<'a, G, S>) -> Self {
        Self { dice: Enumerator::up_to(MAX_ROUGH_OUTCOMES), is_rough: true, ..Self::new(listing) }
    }

    /// Visits each node that follows this one, with what was counted on the way. Gives their number.
    pub fn step(
        &mut self,
        from: &Node<G>,
        mut visit: impl FnMut(Node<G>, &Counter),
    ) -> Result<f64> {
        let Listing { game, events, watch, .. } = *self.listing;
        let mut ways = vec![(Vec::new(), from.way.clone())];
        for seat in game.next(&from.state).movers().iter() {
            ways = self.choose(from, seat, ways)?;
        }
        let mut counter = Counter::new(events, watch);
        let mut children = 0.0;
        for (chosen, way) in ways {
            let (mut outcomes, mut seen) = (0.0, 0.0);
            let listed = self.dice.each(|dice| {
                let mut state = from.state.clone();
                let mut chosen = chosen.iter();
                counter.counts.clear();
                counter.bought = way.bought;
                let turn = take_step(game, &mut state, dice, &mut counter, |_, _, _| {
                    *chosen.next().expect("each mover has chosen")
                });
                let way = Way {
                    chance: way.chance * dice.probability(),
                    turns: way.turns + u32::from(turn == Turn::Ends),
                    bought: counter.bought,
                    ..way.clone()
                };
                outcomes += 1.0;
                seen += dice.probability();
                visit(Node { state, way }, &counter);
            });
            children += match listed {
                Ok(()) => outcomes,
                Err(Unlistable::TooMany) if self.is_rough => outcomes / seen,
                Err(Unlistable::TooMany) => return Err(too_large()),
                Err(why) => return Err(why.into()),
            };
        }
        Ok(children)
    }

    /// Each of the `earlier` movers' choices, with each move of this seat that matters.
    fn choose(
        &mut self,
        from: &Node<G>,
        seat: Seat,
        earlier: Vec<(Vec<G::Move>, Way)>,
    ) -> Result<Vec<(Vec<G::Move>, Way)>> {
        let Listing { game, players, is_free, .. } = *self.listing;
        let index = seat.index();
        let mut moves = Vec::new();
        game.moves(&from.state, seat, &mut moves);
        if earlier.len() * moves.len() > MAX_STEPS as usize {
            return Err(too_large());
        }
        let (mut set, mut odds) = (None, None);
        if moves.len() > 1 {
            let key = game.information_set(&from.state, seat);
            if is_free.get(index) == Some(&true) {
                set = Some(self.meet(from, seat, key, &moves)?);
            }
            if let Some(player) = players[index] {
                odds = Some(self.odds_of(player, from, seat, key, &moves)?);
            }
        }
        let is_described = is_free.contains(&true) && self.sets_met() <= MAX_DESCRIBED;
        let mut ways = Vec::with_capacity(earlier.len() * moves.len());
        for (chosen, way) in earlier {
            for (place, &each) in moves.iter().enumerate() {
                let odds = odds.as_ref().map_or(1.0, |odds| odds[place]);
                let mut way = way.clone();
                if let Some(set) = set {
                    way.reach[index] *= odds;
                    way.sequences[index] = set.first + place as u32;
                } else {
                    way.chance *= odds;
                }
                if !is_described {
                    way.moves = Vec::new();
                } else if moves.len() > 1 {
                    way.moves.push(game.name(&from.state, each).into());
                }
                // Where both seats have left their strategies, neither one's best reply leads.
                if way.chance > 0.0 && way.reach != [0.0; 2] {
                    ways.push(([&chosen[..], &[each]].concat(), way));
                }
            }
        }
        Ok(ways)
    }

    fn sets_met(&self) -> usize {
        self.choices.iter().map(|choices| choices.places.len()).sum()
    }

    /// A free seat's information set. Best replies are only right if the seat comes
    /// to it by the same moves of its own every time, and has the same moves there.
    fn meet(
        &mut self,
        from: &Node<G>,
        seat: Seat,
        key: Digest,
        moves: &[G::Move],
    ) -> Result<InformationSet> {
        let game = self.listing.game;
        let met = self.sets_met();
        let parent = from.way.sequences[seat.index()];
        let choices = &mut self.choices[seat.index()];
        let unmet = choices.places.len();
        let place = *choices.places.entry(key).or_insert(unmet as u32) as usize;
        if place == unmet {
            choices.sequences.add(parent, moves.len());
            choices.moves.extend(moves);
            if met < MAX_DESCRIBED {
                choices.descriptions.push(Description {
                    sees: game.describe(&from.state, seat),
                    after: from.way.moves.iter().cloned().map(Some).collect(),
                    moves: moves.iter().map(|&each| game.name(&from.state, each)).collect(),
                });
            } else if met == MAX_DESCRIBED {
                self.choices.iter_mut().for_each(|choices| choices.descriptions.clear());
            }
        }
        let choices = &mut self.choices[seat.index()];
        let set = choices.sequences.sets[place];
        let number = seat.0 + 1;
        if set.parent != parent {
            return Err(Error::unsolvable(format!(
                "what seat {number} sees does not tell it all that it has seen and chosen before"
            ))
            .fix("Keep in the state all that a seat should remember."));
        } else if choices.moves[set.first as usize - 1..][..set.moves as usize] != *moves {
            return Err(Error::unsolvable(format!(
                "seat {number} has different lists of moves in positions that look alike to it"
            ))
            .fix("Let a seat's moves, and their order, depend only on what it sees."));
        }
        if let Some(Description { after, .. }) = choices.descriptions.get_mut(place) {
            after.truncate(from.way.moves.len());
            for (known, made) in after.iter_mut().zip(&from.way.moves) {
                known.take_if(|known| known != made);
            }
        }
        Ok(set)
    }

    /// A player is shown only what its seat knows, so it is asked once for each information set.
    fn odds_of(
        &mut self,
        player: &S,
        from: &Node<G>,
        seat: Seat,
        key: Digest,
        moves: &[G::Move],
    ) -> Result<Rc<[f64]>> {
        let turns = from.way.turns;
        let known = self.odds.get(&(seat, key, turns));
        if let Some(odds) = known.filter(|odds| odds.len() == moves.len()) {
            return Ok(odds.clone());
        }
        let mut odds = vec![0.0; moves.len()];
        let mut move_buffer = Vec::new();
        self.luck.each(|luck| {
            let (game, state, move_buffer) = (self.listing.game, &from.state, &mut move_buffer);
            let chosen = if player.reads_guesses() {
                ask(game, player, state, seat, turns, move_buffer, luck)
            } else {
                player.choose(Decision { game, state, seat, turn: turns, move_buffer }, luck)
            };
            let place = moves.iter().position(|&each| each == chosen).unwrap_or_else(|| {
                raise(Error::failure(format!("a player chose {chosen:?}, which is not legal")))
            });
            odds[place] += luck.probability();
        })?;
        let odds = Rc::<[f64]>::from(odds);
        self.odds.insert((seat, key, turns), odds.clone());
        Ok(odds)
    }
}

/// A script takes this many in some ten seconds.
pub const MAX_STEPS: u64 = 1_500_000;

pub fn too_large() -> Error {
    Error::unsolvable("listing every way that it can go takes more than 1.5 million steps")
        .fix("Make it smaller with `--set`.")
}
