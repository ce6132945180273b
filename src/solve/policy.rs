//! Best play and best replies: the players `optimal` and `exploit`.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::cycle::Aim;
use super::induction::{induce, turned};
use super::search::{Goal, Role, Solution, search};
use super::table::{Column, Slots};
use super::values::{Entry, Values};
use super::{Limits, NEGLIGIBLE, Numbering, TIE, keys_of};
use crate::error::{Kind, Result};
use crate::game::{Chance, GameType, Playable, Seat};
use crate::players::{Decision, Strategy};

/// The weight of a game that lasts `max_turns`, in the bound on late results.
const WEIGHT_AT_CAP: f64 = 1e14;

/// How a policy stands to `max_turns`, from the least concern to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    /// Nobody can gain by playing for it.
    Irrelevant,
    /// The policy watches the clock, and takes an unfinished game as it does endless play.
    Played,
    /// It might matter, and the game is too large to solve with a clock.
    Unchecked,
}

/// A move for every position that can come up against the players that it was solved for.
#[derive(Debug)]
pub struct Policy {
    pub(super) slots: Slots,
    pub(super) choices: Column<u16>,
    /// For each slot, if they were asked for.
    pub(super) values: Option<Column<i64>>,
    pub(super) numbering: Numbering,
    /// What the first player's side can expect over the seatings. Endless or unfinished play is a
    /// draw between two sides, and a loss for one.
    pub value: f64,
    pub cap: Cap,
    /// See [`Contest::largest_payoff`].
    pub(super) largest_payoff: Option<f64>,
}

/// Values each seating in turn, always for the player who starts at the first seat.
fn solve_seatings<G: Playable, S: Strategy<G>>(
    seatings: &[&G],
    given: &[Option<&S>],
    numbering: Numbering,
    contest: Contest,
    limits: &Limits,
) -> Result<(Policy, Vec<Solution>)> {
    let seats = given.len();
    let game_type = seatings[0].game_type();
    let (slots, largest_met) = (slots_for(numbering.count, limits), Cell::new(0.0));
    let crowded = numbering.per_turn == 0 && given.iter().all(Option::is_none);
    let descends = crowded && game_type.beyond_shares().is_none() && seatings[0].never_repeats();
    let images = if descends && seatings[0].is_mirrored() { 2 } else { 1 };
    let numbering = Numbering { count: numbering.count / images, ..numbering };
    let mut values = Values::new(slots, numbering.count, crowded);
    let mut solutions = Vec::new();
    for (their_seat, game) in seatings.iter().enumerate() {
        let their_side = contest.side_of(their_seat);
        let aim =
            |seat| if contest.side_of(seat) == their_side { Aim::Highest } else { Aim::Lowest };
        let roles: Vec<Role<S>> = given
            .iter()
            .enumerate()
            .map(|(seat, given)| given.map_or(Role::Seeks(aim(seat)), Role::Plays))
            .collect();
        let payoff = |outcome| contest.payoff(their_side, outcome);
        if descends {
            limits.spend(numbering.count)?;
            let aims: Vec<Aim> = (0..seats).map(aim).collect();
            // The first seating leaves next to nothing for the second.
            let layers = if their_seat == 0 { game.layers(limits.threads) } else { Vec::new() };
            solutions.push(induce(*game, &aims, &payoff, numbering, &mut values, &layers, limits)?);
            continue;
        }
        let payoff = |last: &G::State, outcome| {
            if contest.largest_payoff.is_some() {
                largest_met.update(|largest| game.payoff(last, Seat::FIRST).abs().max(largest));
            }
            contest.value(their_side, *game, last, outcome)
        };
        let goal = Goal { payoff: &payoff, endless: contest.endless(), growth: 1.0, numbering };
        solutions.push(search(*game, &roles, &goal, &mut values, limits)?);
    }
    if contest.largest_payoff.is_some_and(|largest| largest_met.get() > largest) {
        drop(values);
        let contest = Contest { largest_payoff: Some(largest_met.get()), ..contest };
        return solve_seatings(seatings, given, numbering, contest, limits);
    }
    let value =
        solutions.iter().map(|solution| solution.value).sum::<f64>() / solutions.len() as f64;
    let policy = Policy {
        slots: values.slots,
        choices: values.choices,
        values: limits.keeps_values.then_some(values.entries),
        numbering,
        value,
        cap: Cap::Irrelevant,
        largest_payoff: contest.largest_payoff,
    };
    Ok((policy, solutions))
}

impl Policy {
    /// Solves each seat that is `None`, against the strategies at the others.
    ///
    /// There is one seating, or two if nobody is given and the game's keys follow its players.
    pub fn solve<G: Playable, S: Strategy<G>>(
        seatings: &[&G],
        given: &[Option<&S>],
        max_turns: u32,
        limits: &Limits,
    ) -> Result<Self> {
        let keys = keys_of(seatings[0])?;
        let contest = Contest::of(seatings[0].game_type(), given.len())?;
        let slots = slots_for(keys, limits);
        // Best play reaches most positions, so there is no use in starting.
        if !matches!(slots, Slots::Dense) && given.iter().all(Option::is_none) {
            return Err(
                limits.too_large(Some((keys / 4).saturating_mul(5 * Values::BYTES_PER_POSITION)))
            );
        }
        let (timeless, solutions) =
            solve_seatings(seatings, given, Numbering::timeless(keys), contest, limits)?;
        let mut is_safe = true;
        for (seating, (game, solution)) in seatings.iter().zip(&solutions).enumerate() {
            let first = if seating == 0 { solution.value } else { 1.0 - solution.value };
            let forced = solutions.iter().all(|solution| !solution.has_chance).then_some(first);
            is_safe = is_safe
                && (solution.longest.is_some_and(|turns| turns <= max_turns)
                    || !timeless.may_win_late(*game, given, max_turns, forced, limits)?);
        }
        if is_safe {
            return Ok(timeless);
        }

        if let Some(numbering) = Numbering::clocked(keys, max_turns) {
            let slots = slots_for(numbering.count, limits);
            let at_worst = (solutions[0].positions * Slots::SPARSE_BYTES as u64)
                .saturating_mul(max_turns.into());
            if matches!(slots, Slots::Dense) || at_worst <= limits.memory {
                match solve_seatings(seatings, given, numbering, contest, limits) {
                    Ok((clocked, _)) => return Ok(Self { cap: Cap::Played, ..clocked }),
                    Err(error) if error.kind != Kind::Unsolvable => return Err(error),
                    Err(_) => {}
                }
            }
            limits.note_reached();
        }
        Ok(Self { cap: Cap::Unchecked, ..timeless })
    }

    /// Whether an opponent who stalls might push some of a side's wins past `max_turns`.
    ///
    /// Each win is weighted by a factor that grows with its turn, and the opponent plays to make
    /// the mean weight large. By Markov's inequality, that mean bounds the chance of a late win.
    /// `forced` is the first seat's value in a game with no chance.
    fn may_win_late<G: Playable, S: Strategy<G>>(
        &self,
        game: &G,
        given: &[Option<&S>],
        max_turns: u32,
        forced: Option<f64>,
        limits: &Limits,
    ) -> Result<bool> {
        let keys = keys_of(game)?;
        let contest = self.contest(game.game_type(), given.len())?;
        for winner in 0..contest.sides {
            let lead = |first: f64| match (contest.sides, winner) {
                (1, _) => (first - contest.endless()).abs(),
                (_, 0) => first - 0.5,
                _ => 0.5 - first,
            };
            // With no chance, a side that cannot force a win has none to lose to the clock.
            if forced.is_some_and(|first| lead(first) <= TIE) {
                continue;
            }
            let role = |(seat, given): (usize, &Option<_>)| match *given {
                Some(strategy) => Role::<S>::Plays(strategy),
                None if contest.side_of(seat) == winner => Role::Follows(self),
                None => Role::Seeks(Aim::Highest),
            };
            let roles: Vec<Role<S>> = given.iter().enumerate().map(role).collect();
            let goal = Goal {
                payoff: &|last, outcome| lead(contest.value(0, game, last, outcome)).max(0.0),
                endless: 0.0,
                growth: libm::pow(WEIGHT_AT_CAP, 1.0 / f64::from(max_turns)),
                numbering: Numbering::timeless(keys),
            };
            match search(
                game,
                &roles,
                &goal,
                &mut Values::new(slots_for(keys, limits), keys, false),
                limits,
            ) {
                Ok(weight) if weight.value / WEIGHT_AT_CAP <= NEGLIGIBLE => {}
                Err(error) if error.kind != Kind::Unsolvable => return Err(error),
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    pub(super) fn contest(&self, game_type: GameType, seats: usize) -> Result<Contest> {
        Ok(Contest { largest_payoff: self.largest_payoff, ..Contest::of(game_type, seats)? })
    }

    pub fn bytes(&self) -> u64 {
        let values = self.values.as_ref().map_or(0, |values| size_of_val(&values[..]));
        (self.slots.bytes() + size_of_val(&self.choices[..]) + values) as u64
    }

    pub fn has_values(&self) -> bool {
        self.values.is_some()
    }

    /// What the first player can expect from a position that the policy [`Self::has_values`] for.
    pub fn appraise<G: Playable>(&self, game: &G, state: &G::State, turn: u32) -> f64 {
        self.value_of(game, state, turn).expect("the position was valued")
    }

    fn value_of<G: Playable>(&self, game: &G, state: &G::State, turn: u32) -> Option<f64> {
        let (key, is_image) = self.numbering.fold(self.numbering.key(game, state, turn));
        let (values, slot) = self.values.as_ref().zip(self.slots.find(key))?;
        Some(turned(Entry(values[slot]).value(), is_image).clamp(0.0, 1.0))
    }
}

/// A fifth of the memory is left for the search's stacks, and for the policy being checked.
fn slots_for(keys: u64, limits: &Limits) -> Slots {
    Slots::for_keys(keys, Values::BYTES_PER_POSITION, limits.memory / 5 * 4)
}

impl<G: Playable> Strategy<G> for Policy {
    #[inline]
    fn choose(&self, mut decision: Decision<G>, _rng: &mut impl Chance) -> G::Move {
        let key = self.numbering.key(decision.game, decision.state, decision.turn);
        let choice =
            self.slots.find(self.numbering.fold(key).0).map_or(0, |slot| self.choices[slot]);
        decision.moves()[usize::from(choice)]
    }

    /// Only for a table of one player, who is then the first seat too.
    fn chances(
        &self,
        Decision { game, state, seat, turn, .. }: Decision<G>,
        seats: usize,
    ) -> Option<Vec<f64>> {
        self.largest_payoff.is_none().then_some(())?;
        let first = game
            .next(state)
            .movers()
            .contains(seat)
            .then(|| self.value_of(game, state, turn))??;
        let sides = game.game_type().sides;
        let chance = |seat| {
            if sides.side_of(seat) == sides.side_of(Seat::FIRST) { first } else { 1.0 - first }
        };
        Some(Seat::all(seats).map(chance).collect())
    }
}
