//! Positions that a seat cannot tell from the true one.
//!
//! Each is a whole game, played again by the script, so the script can be in it. What the seat saw
//! is made to happen again, and the rest is picked at random. Where the replay parts from the seat's
//! memory, some earlier pick is changed, and the change is kept unless the replay then parts sooner.
//! Nothing else of the true game is read.

mod guide;
mod likeness;
mod unseen;

use std::rc::Rc;

pub use guide::{Guide, Spot};
use guide::{Memory, Pick, Plan, Value};
use likeness::Difference;
use unseen::{Changes, Unseen};

use super::game::Scripted;
use super::state::{Move, State};
use crate::failure::{caught, raise};
use crate::game::{Chance, Digest, Game, Next, Sampler, Seat, Unobserved};

/// No search gains from more.
const MAX_GUESSES: u32 = 200;

/// The steps that one guess may take: so many, and so many for each entry of the memory.
const STEPS_FOR_A_GUESS: (u32, u32) = (10_000, 100);
/// The same for the attempt to do without the table at other seats' steps.
const STEPS_WITHOUT_GLANCES: (u32, u32) = (400, 4);
/// Up to this many steps, a replay that parts starts again from nothing, which gives the true odds.
const STEPS_OF_FRESH_STARTS: u32 = 60;

/// After this many changes that led no further, the next is kept even if it is worse.
const PATIENCE: u32 = 150;

/// A guess that took more than this part of all the time leaves its rolls to the next.
const COSTLY_PART: u32 = 20;

/// About as many as take the time of `tries` games, and none if the first takes too long.
pub fn guesses(
    game: &Scripted,
    state: &State,
    seat: Seat,
    tries: u32,
    rng: &mut Sampler,
) -> Vec<State> {
    let history = &state.table.history;
    if !history.has_rolls && history.since(0).iter().all(|link| link.is_known_to(seat)) {
        return vec![state.clone()];
    }
    let start = game.start();
    let with_glances = (true, state.origin.as_deref().unwrap_or(&start), STEPS_FOR_A_GUESS);
    for (has_glances, origin, (steps, for_each)) in
        [(false, &start, STEPS_WITHOUT_GLANCES), with_glances]
    {
        let memory = Rc::new(Memory::new(history, origin.table.history.len(), seat, has_glances));
        let allowance = steps + for_each * memory.len();
        let mut guesser = Guesser { game, origin, memory, rng, steps: 0, max_steps: allowance };
        let Some(first) = guesser.guess(Plan::default()) else { continue };
        let is_certain = first.picks.iter().all(|pick| !pick.has_alternative);
        let wanted = if is_certain { 1 } else { (tries / 2).clamp(1, MAX_GUESSES) };
        // Half as many steps as the tries would take, were they as long as the game so far.
        let budget = tries.saturating_mul(first.steps.max(20) / 2);
        let is_costly = guesser.steps > STEPS_OF_FRESH_STARTS.max(budget / COSTLY_PART);
        let mut picks = first.picks;
        let mut found = vec![first.last];
        while found.len() < wanted as usize && guesser.steps < budget {
            guesser.max_steps = budget.min(guesser.steps.saturating_add(allowance));
            picks.retain(|pick| is_costly && matches!(pick.value, Value::Rolled { .. }));
            let afresh = (!picks.is_empty()).then(|| (guesser.rng.pick(&picks).spot, None));
            let plan = Plan { kept: picks.clone(), changes: Vec::from_iter(afresh) };
            if let Some(guess) = guesser.guess(plan) {
                picks = guess.picks;
                found.push(guess.last);
            }
        }
        return found;
    }
    Vec::new()
}

/// The start of a turn in a replay, from which another can go on.
#[derive(Clone)]
struct Mark {
    state: Rc<State>,
    spot: Spot,
    steps: u32,
}

struct Replay {
    picks: Vec<Pick>,
    marks: Vec<Mark>,
    last: State,
    steps: u32,
    /// How many of the memory's entries it has matched.
    reached: u32,
    /// If it then went another way: the length of its history until then.
    parted_at: Option<usize>,
    difference: Option<Difference>,
    legal_instead: Vec<Digest>,
}

impl Replay {
    /// One that parts after the last entry has still not arrived.
    fn progress(&self) -> (u32, bool, f64) {
        let distance = self.difference.as_ref().map_or(f64::MAX, |difference| difference.distance);
        (self.reached, self.parted_at.is_none(), -distance)
    }
}

struct Guesser<'a> {
    game: &'a Scripted,
    origin: &'a State,
    memory: Rc<Memory>,
    rng: &'a mut Sampler,
    steps: u32,
    max_steps: u32,
}

impl Guesser<'_> {
    fn guess(&mut self, plan: Plan) -> Option<Replay> {
        let fresh_until = self.steps + if plan.kept.is_empty() { STEPS_OF_FRESH_STARTS } else { 0 };
        let mut best = self.replay(None, plan);
        while best.parted_at.is_some() && self.steps < fresh_until {
            best = self.replay(None, Plan::default());
        }
        let (mut stalls, mut unseen) = (0, None);
        while let Some(parted_at) = best.parted_at {
            if self.steps >= self.max_steps {
                return None;
            }
            let cards = unseen.get_or_insert_with(|| self.unseen(&best, parted_at));
            let plan = self.change(&best, cards, stalls)?;
            let next = self.replay(Some(&best), plan);
            // The more rolls there are to find, the longer it takes to hit on the next.
            let patience = PATIENCE * (1 + self.open_rolls(&best).len() as u32 / 2);
            let is_kept = next.progress() >= best.progress() || stalls > patience;
            stalls = if is_kept && next.progress() != best.progress() { 0 } else { stalls + 1 };
            if is_kept {
                (best, unseen) = (next, None);
            }
        }
        // A card that was made to turn up is likelier to be missing elsewhere than those repairs allow for.
        let changes = self.unseen(&best, best.last.table.history.len()).mix(self.rng);
        if changes.is_empty() {
            return Some(best);
        }
        let plan = Plan { kept: best.picks.clone(), changes };
        let mixed = self.replay(Some(&best), plan);
        Some(if mixed.parted_at.is_none() { mixed } else { best })
    }

    fn unseen(&self, replay: &Replay, end: usize) -> Unseen {
        Unseen::new(&replay.last.table, (self.origin.table.history.len(), end), self.memory.seat)
    }

    /// What to try next. `None` if nothing could be changed.
    fn change(&mut self, best: &Replay, unseen: &Unseen, stalls: u32) -> Option<Plan> {
        let mut plan = Plan { kept: best.picks.clone(), ..Plan::default() };
        if let Some(change) = self.change_of_roll(best) {
            return Some(Plan { changes: vec![change], ..plan });
        }
        if stalls < 2 || self.rng.below(2) == 0 {
            // At first, a pile is given all that will be seen to leave it, which spares later repairs.
            let mut piles = self.memory.piles_ahead(best.reached).into_iter();
            let brought = piles.find_map(|pile| {
                let cards = self.memory.cards_from(best.reached, pile, stalls == 0);
                Some(unseen.bring(cards, pile, self.rng)).filter(|changes| !changes.is_empty())
            });
            let is_stale = |pick: &Pick| pick.is_answer && pick.spot.place == best.reached;
            if brought.is_some() || (stalls == 0 && plan.kept.iter().any(is_stale)) {
                plan.changes = brought.unwrap_or_default();
                plan.kept.retain(|pick| !is_stale(pick));
                return Some(plan);
            }
        }

        // A card can be illegal for what else the hand holds, as when a suit must be followed.
        if !best.legal_instead.is_empty()
            && self.rng.below(8) > 0
            && let Some(&pile) = self.memory.piles_ahead(best.reached).first()
            && let Some(changes) = unseen.remove_one(&best.legal_instead, pile, self.rng)
        {
            return Some(Plan { changes, ..plan });
        }

        let open = Vec::from_iter(best.picks.iter().filter(|pick| pick.has_alternative));
        let count = u32::try_from(open.len()).ok().filter(|&count| count > 0)?;
        // The latest picks are the likeliest to be wrong, and the quickest to play again.
        let doublings = if self.rng.below(3) == 0 { 0 } else { self.rng.below(count.ilog2() + 2) };
        let back = self.rng.below(count.min(1 << doublings)) as usize;
        let later = &open[open.len() - 1 - back..];
        let afresh =
            |picks: &[&Pick]| Changes::from_iter(picks.iter().map(|pick| (pick.spot, None)));
        plan.changes = match unseen.replace(later[0].spot, self.rng) {
            Some(changes) if self.rng.below(4) > 0 => changes,
            _ if back < 8 && self.rng.below(3) == 0 => afresh(later),
            _ => afresh(&later[..1]),
        };
        Some(plan)
    }

    /// Those since the last look at the table, each with its options and result.
    fn open_rolls(&self, replay: &Replay) -> Vec<(Spot, u32, u32)> {
        let since = self.memory.last_look(replay.reached);
        let latest = replay.picks.iter().rev().take_while(|pick| pick.spot.place >= since);
        let rolls = latest.filter_map(|pick| match pick.value {
            Value::Rolled { options: options @ 2.., result } => Some((pick.spot, options, result)),
            _ => None,
        });
        rolls.collect()
    }

    /// Changes one of the open rolls, at random or by what a number in the state lacks.
    fn change_of_roll(&mut self, best: &Replay) -> Option<(Spot, Option<Value>)> {
        let (difference, rolls) = (best.difference.as_ref()?, self.open_rolls(best));
        if rolls.is_empty() || difference.distance == 0.0 || self.rng.below(4) == 0 {
            return None;
        }
        let (spot, options, result) = self.rng.pick(&rolls);
        if difference.shortfalls.is_empty() || self.rng.below(3) == 0 {
            return Some((spot, None));
        }
        let change = self.rng.pick(&difference.shortfalls) * self.rng.pick(&[1, 1, 1, -1]);
        let result =
            i64::from(result).saturating_add(change).clamp(0, i64::from(options) - 1) as u32;
        Some((spot, Some(Value::Rolled { options, result })))
    }

    /// Plays until it has matched the whole memory, or parts from it. It goes on from the latest turn
    /// of an `earlier` replay that the plan leaves as it was.
    fn replay(&mut self, earlier: Option<&Replay>, plan: Plan) -> Replay {
        let (mut marks, mut picks) = (Vec::new(), Vec::new());
        if let Some(earlier) = earlier {
            let same =
                earlier.picks.iter().zip(&plan.kept).take_while(|(old, new)| old.spot == new.spot);
            let dropped = earlier.picks.get(same.count()).map(|pick| pick.spot);
            let first = plan.changes.iter().map(|&(spot, _)| spot).chain(dropped).min();
            marks.extend(
                earlier
                    .marks
                    .iter()
                    .filter(|mark| first.is_none_or(|first| mark.spot <= first))
                    .cloned(),
            );
            let from = marks.last().map_or(Spot::default(), |mark| mark.spot);
            picks.extend(earlier.picks.iter().filter(|pick| pick.spot < from));
        }
        let (mut state, spot, mut steps) = match marks.last() {
            Some(mark) => (State::clone(&mark.state), mark.spot, mark.steps),
            None => (self.origin.clone(), Spot::default(), 0),
        };
        let machine = self.game.machine();
        let dealer = &machine.sandbox.dealer;
        let seed = u64::from(self.rng.below(u32::MAX));
        dealer.borrow_mut().guide = Some(Guide::new(&self.memory, plan, (spot, picks), seed));
        let played = caught(|| {
            loop {
                self.steps += 1;
                let answers =
                    self.answers(&state, dealer.borrow_mut().guide.as_mut().expect(GUIDED));
                // No replay outlasts its guess's allowance, however long the other seats dither unseen.
                let Some(answers) = answers.filter(|_| steps <= self.max_steps) else {
                    return Some(state.table.history.len());
                };
                let below = &mut |_| unreachable!("the guide makes every draw");
                let _ = self.game.step(&mut state, &answers, below, &mut Unobserved);
                steps += 1;
                let dealer = dealer.borrow();
                let guide = dealer.guide.as_ref().expect(GUIDED);
                if guide.parted_at.is_some() || guide.spot.place == self.memory.len() {
                    return guide.parted_at;
                }
                if state.steps_in_turn == 0 || steps == 1 && state.turn.is_none() {
                    marks.push(Mark { state: Rc::new(state.clone()), spot: guide.spot, steps });
                }
            }
        });
        let guide = dealer.borrow_mut().guide.take().expect(GUIDED);
        let parted_at = played.unwrap_or_else(|error| raise(error));
        Replay {
            picks: guide.picks,
            marks,
            last: state,
            steps,
            reached: guide.spot.place,
            parted_at,
            difference: guide.difference,
            legal_instead: guide.legal_instead,
        }
    }

    /// `None` if the game is over, or a move that the seat saw is not legal.
    fn answers(&self, state: &State, guide: &mut Guide) -> Option<Vec<Move>> {
        if let Next::Over(_) = state.next {
            return None;
        }
        let answer = |(later, seat)| {
            let moves = state.digests_of_moves(seat);
            let place = if seat != self.memory.seat && state.is_secret() {
                guide.unseen_answer(&moves)
            } else {
                guide.seen_answer(&moves, later)?
            };
            Some(Move { seat, place })
        };
        state.next.movers().iter().enumerate().map(answer).collect()
    }
}

const GUIDED: &str = "a replay has its guide";
