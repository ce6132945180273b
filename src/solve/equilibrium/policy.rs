//! `optimal` and `exploit`, as odds for the moves of each information set.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::regret::{Entry, ZeroSum};
use super::sequences::Sequences;
use super::step::{Choices, Listing};
use super::tree::{Replies, Tree, range};
use crate::error::{Error, Result};
use crate::game::{Chance, Digest, Playable, Seat};
use crate::players::{Decision, Strategy};
use crate::solve::{Cap, Limits};
use crate::stored::envelope;

const KIND: &str = "mixed strategy";

/// Bounds that are further apart than this part of the range of payoffs are not those of best play.
const MAX_GAP: f64 = 1e-3;

/// How a seat plays one information set.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mix {
    /// Counted from 1.
    pub seat: u8,
    /// The choices so far. One is `None` if the seat cannot tell which move was made.
    pub after: Vec<Option<String>>,
    pub sees: String,
    pub moves: Vec<MoveOdds>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MoveOdds {
    #[serde(rename = "move")]
    pub name: String,
    pub probability: f64,
}

#[derive(Debug, Serialize, Deserialize)]
struct SeatPolicy {
    sequences: Sequences,
    #[serde(serialize_with = "as_pairs", deserialize_with = "from_pairs")]
    places: FxHashMap<Digest, u32>,
    strategy: Vec<f64>,
    /// For the information sets that its own moves can lead to, if the game is small.
    mixes: Vec<Mix>,
}

/// A key in JSON must be text.
fn as_pairs<S: Serializer>(places: &FxHashMap<Digest, u32>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(places)
}

fn from_pairs<'a, D: Deserializer<'a>>(from: D) -> Result<FxHashMap<Digest, u32>, D::Error> {
    Ok(Vec::<(Digest, u32)>::deserialize(from)?.into_iter().collect())
}

/// An equilibrium of a two-seat game, or one seat's best reply to a given player.
#[derive(Debug)]
pub struct MixedPolicy {
    seats: [SeatPolicy; 2],
    /// Of an equilibrium against itself. A best reply has none.
    pub replies: Option<Replies>,
    pub cap: Cap,
    /// Why keys of positions could not solve the game.
    pub why: Error,
}

impl SeatPolicy {
    fn new<G: Playable>(seat: u8, choices: Choices<G>, strategy: Vec<f64>) -> Self {
        let Choices { sequences, places, descriptions, .. } = choices;
        let mut plan = vec![0.0; strategy.len()];
        sequences.plan(&strategy, &mut plan);
        let described = descriptions.into_iter().zip(&sequences.sets);
        let mixes =
            described.filter(|(_, set)| plan[set.parent as usize] > 0.0).map(|(words, set)| {
                let odds = words.moves.iter().zip(&strategy[set.sequences()]);
                Mix {
                    seat: seat + 1,
                    after: words
                        .after
                        .iter()
                        .map(|made| made.as_deref().map(String::from))
                        .collect(),
                    sees: words.sees.replace("\n  ", " "),
                    moves: odds
                        .map(|(name, &probability)| MoveOdds { name: name.clone(), probability })
                        .collect(),
                }
            });
        let mut mixes = Vec::from_iter(mixes);
        mixes.sort_by_cached_key(|mix| (mix.after.len(), mix.after.clone(), mix.sees.clone()));
        Self { mixes, sequences, places, strategy }
    }
}

impl MixedPolicy {
    /// Solves each seat that is `None`, against the strategy at the other if there is one.
    pub fn solve<G: Playable, S: Strategy<G>>(
        game: &G,
        given: &[Option<&S>],
        max_turns: u32,
        why: &Error,
        limits: &Limits,
    ) -> Result<Self> {
        let is_free = [0, 1].map(|seat| given.get(seat).is_some_and(Option::is_none));
        let listing = Listing { game, players: given, is_free, max_turns, events: 0, watch: None };
        let tree = Tree::walk(&listing, limits, |_, _| {})?;
        let (strategies, replies) = if is_free == [true; 2] {
            equilibrium(&tree, limits).map(|(strategies, replies)| (strategies, Some(replies)))?
        } else {
            ([0, 1].map(|seat| tree.best_reply(seat).1), None)
        };
        let is_cut_short = tree.leaves.iter().any(|leaf| leaf.payoffs.is_none());
        let ([first, second], [of_first, of_second]) = (tree.choices, strategies);
        Ok(Self {
            seats: [SeatPolicy::new(0, first, of_first), SeatPolicy::new(1, second, of_second)],
            replies,
            cap: if is_cut_short { Cap::Played } else { Cap::Irrelevant },
            why: why.clone(),
        })
    }

    /// For the tasks on a cluster.
    pub fn write(&self, path: &Path, problem: &str) -> Result<()> {
        envelope::write(path, KIND, &(problem, &self.seats, self.replies, self.cap)).map(drop)
    }

    /// `None` unless it is there, whole, and for this problem.
    pub fn read(path: &Path, problem: &str, why: &Error) -> Option<Self> {
        let (solved, seats, replies, cap): (String, _, _, _) =
            envelope::read(path, KIND).ok()??;
        (solved == problem).then(|| Self { seats, replies, cap, why: why.clone() })
    }

    /// Empty unless the game is small.
    pub fn mixes(&self, seat: Seat) -> &[Mix] {
        &self.seats[seat.index()].mixes
    }

    pub fn bytes(&self) -> u64 {
        let of_seat = |seat: &SeatPolicy| {
            let places = seat.places.capacity() * size_of::<(Digest, u32)>();
            places + size_of_val(&seat.sequences.sets[..]) + size_of_val(&seat.strategy[..])
        };
        self.seats.iter().map(of_seat).sum::<usize>() as u64
    }
}

fn equilibrium<G: Playable>(tree: &Tree<G>, limits: &Limits) -> Result<([Vec<f64>; 2], Replies)> {
    let even = tree.even()?;
    let won = |payoffs: Option<[f64; 2]>| payoffs.map_or(0.0, |[first, _]| first - even);
    let (least, most) = range(tree.leaves.iter().map(|leaf| won(leaf.payoffs))).unwrap_or_default();
    // Where every game ends alike, this still leaves room for rounding.
    let spread = (most - least).max(most.abs() * 1e-3);
    let entries = tree.leaves.iter();
    let entries = entries
        .map(|leaf| Entry { sequences: leaf.sequences, amount: leaf.chance * won(leaf.payoffs) });
    let entries = entries.collect();
    let seats = tree.choices.each_ref().map(|choices| &choices.sequences);
    let game = ZeroSum::new(seats, entries);
    let proven = game.solve(spread, limits)?;
    let value = game.value(&proven);
    let [first, second] = proven;
    if first.concedes + second.concedes > MAX_GAP * spread {
        return Err(Error::unsolvable("the search for an equilibrium does not come close in time")
            .fix("Make it smaller with `--set`."));
    }
    let replies = Replies {
        values: [even + value, even - value],
        best: [even + second.concedes, even + first.concedes],
    };
    Ok(([first.strategy, second.strategy], replies))
}

impl<G: Playable> Strategy<G> for MixedPolicy {
    /// A best reply takes the first move where the player that it was solved for never leads.
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        let Decision { game, state, seat, .. } = decision;
        let SeatPolicy { sequences, places, strategy, .. } = &self.seats[seat.index()];
        let moves = decision.moves();
        let place = (moves.len() > 1).then(|| places.get(&game.information_set(state, seat)));
        let odds =
            place.flatten().map(|&place| &strategy[sequences.sets[place as usize].sequences()]);
        match odds.filter(|odds| odds.len() == moves.len()) {
            Some(odds) => {
                moves[odds
                    .iter()
                    .position(|&odds| odds == 1.0)
                    .unwrap_or_else(|| rng.weighted(odds))]
            }
            None => moves[0],
        }
    }
}
