//! Values every reachable position in one depth-first pass.
//!
//! A position is valued as soon as all that follow it are, and its outcomes are then forgotten.
//! Positions that lead back to each other (Tarjan's components) are valued together, as a
//! [`Cycle`]. So memory goes to a value and a move for each position, and to nothing for each roll.

use super::cycle::{Aim, Branch, Cycle, Link};
use super::values::{Entry, Values};
use super::{Limits, Numbering, Policy, Position};
use crate::error::{Error, Result};
use crate::game::{Enumerator, Next, Outcome, Playable, Turn, Unobserved};
use crate::players::{Decision, Strategy};

/// Who decides for a seat.
pub enum Role<'a, S> {
    Seeks(Aim),
    Plays(&'a S),
    Follows(&'a Policy),
}

/// What is being valued.
pub struct Goal<'a, G: Playable> {
    /// Of a last position.
    pub payoff: &'a dyn Fn(&G::State, Outcome) -> f64,
    /// The value of play that never ends, or that the clock stops.
    pub endless: f64,
    /// Multiplies the value for each turn played. Above 1, the value may be infinite.
    pub growth: f64,
    pub numbering: Numbering,
}

pub struct Solution {
    pub value: f64,
    /// The most turns that any play can take, if that is known.
    pub longest: Option<u32>,
    /// How many were newly valued.
    pub positions: u64,
    pub has_chance: bool,
}

/// A position that has been met and not yet valued.
struct Open {
    slot: u32,
    aim: Aim,
    first_branch: u32,
    first_link: u32,
    /// The most turns left after the outcomes that had a value when it was met.
    longest: u32,
}

/// An open position whose successors are still being visited.
struct Visit {
    place: u32,
    /// The earliest open position that can be reached from here, or `u32::MAX`.
    reaches: u32,
    first_pending: usize,
}

struct Search<'a, G: Playable, S> {
    game: &'a G,
    roles: &'a [Role<'a, S>],
    goal: &'a Goal<'a, G>,
    values: &'a mut Values,
    open: Vec<Open>,
    /// The moves of the open positions, and their links to slots that had no value yet.
    branches: Vec<Branch>,
    links: Vec<Link>,
    visits: Vec<Visit>,
    pending: Vec<(u32, Position<G>)>,
    /// The earliest open position that the one being listed links to.
    reaches: u32,
    longest: u32,
    has_chance: bool,
    /// Outcomes weighed since the limits last heard.
    outcomes_weighed: u64,
}

/// `values` may hold the results of an earlier search for the same goal.
pub fn search<G: Playable, S: Strategy<G>>(
    game: &G,
    roles: &[Role<S>],
    goal: &Goal<G>,
    values: &mut Values,
    limits: &Limits,
) -> Result<Solution> {
    let start = Position::<G> { state: game.start_for_solving(), turn: 0 };
    let start_slot = values.claim(goal.numbering.key(game, &start.state, 0));
    let mut search = Search {
        game,
        roles,
        goal,
        values,
        open: Vec::new(),
        branches: Vec::new(),
        links: Vec::new(),
        visits: Vec::new(),
        pending: vec![(start_slot, start)],
        reaches: u32::MAX,
        longest: 0,
        has_chance: false,
        outcomes_weighed: 0,
    };
    let (mut chance, mut moves, mut cycle) = (Enumerator::default(), Vec::new(), Cycle::default());
    let (mut positions, mut finite) = (0, true);
    while finite {
        let first_pending = search.visits.last().map_or(0, |visit| visit.first_pending);
        if search.pending.len() > first_pending {
            let (slot, position) = search.pending.pop().expect("there is one");
            if search.values.get(slot) == Entry::UNSEEN {
                if positions % 256 == 0 {
                    limits.allow(search.bytes())?;
                    limits.spend(std::mem::take(&mut search.outcomes_weighed))?;
                }
                positions += 1;
                search.meet(slot, &position, &mut chance, &mut moves)?;
            }
        } else if let Some(visit) = search.visits.pop() {
            finite = search.leave(visit, &mut cycle, limits)?;
        } else {
            break;
        }
    }
    let start = search.values.get(start_slot);
    Ok(Solution {
        value: if finite { start.value() } else { f64::INFINITY },
        longest: Some(start.longest()).filter(|&turns| finite && turns < Entry::LONG),
        positions,
        has_chance: search.has_chance,
    })
}

impl<G: Playable, S: Strategy<G>> Search<'_, G, S> {
    /// Opens a position, and lists what can follow it.
    fn meet(
        &mut self,
        slot: u32,
        from: &Position<G>,
        chance: &mut Enumerator,
        moves: &mut Vec<G::Move>,
    ) -> Result<()> {
        let (game, place, first_pending) = (self.game, self.open.len() as u32, self.pending.len());
        let (first_branch, first_link) = (self.branches.len() as u32, self.links.len() as u32);
        self.values.set(slot, Entry::open(place), 0);
        (self.reaches, self.longest) = (u32::MAX, 1);
        let mut aim = Aim::Average;
        match game.next(&from.state) {
            Next::Simultaneous(_) => unreachable!("its type has been refused"),
            Next::Over(_) => return Err(Error::unsolvable("it is over before it starts")),
            Next::Automatic => {
                self.branch(from, chance, |state, chance| {
                    game.advance(state, chance, &mut Unobserved)
                })?;
            }
            Next::Choice(seat) => match self.roles[seat.index()] {
                Role::Seeks(sought) => {
                    aim = sought;
                    moves.clear();
                    game.moves(&from.state, seat, moves);
                    if moves.len() > usize::from(u16::MAX) {
                        return Err(Error::unsolvable("a position has too many moves"));
                    }
                    for &chosen in moves.iter() {
                        self.branch(from, chance, |state, chance| {
                            game.play(state, chosen, chance, &mut Unobserved)
                        })?;
                    }
                }
                ref given => self.branch(from, chance, |state, chance| {
                    let decision =
                        Decision { game, state, seat, turn: from.turn, move_buffer: moves };
                    let chosen = match given {
                        Role::Plays(strategy) => strategy.choose(decision, chance),
                        Role::Follows(policy) => policy.choose(decision, chance),
                        Role::Seeks(_) => unreachable!("handled above"),
                    };
                    game.play(state, chosen, chance, &mut Unobserved)
                })?,
            },
        }
        self.open.push(Open { slot, aim, first_branch, first_link, longest: self.longest });
        self.visits.push(Visit { place, reaches: self.reaches, first_pending });
        Ok(())
    }

    /// Lists the outcomes of one step. Those that already have a value are summed at once.
    #[inline(always)]
    fn branch(
        &mut self,
        from: &Position<G>,
        chance: &mut Enumerator,
        mut step: impl FnMut(&mut G::State, &mut Enumerator) -> Turn,
    ) -> Result<()> {
        let (game, goal) = (self.game, self.goal);
        let (mut settled, mut outcomes_weighed, mut longest, first_link) =
            (0.0, 0, self.longest, self.links.len());
        chance.each(
            #[inline(always)]
            |chance| {
                let (mut state, mut turn) = (from.state.clone(), from.turn);
                let ended = step(&mut state, chance) == Turn::Ends;
                let mut weight = chance.probability();
                if ended {
                    (turn, weight) = (turn + 1, weight * goal.growth);
                }
                outcomes_weighed += 1;
                if let Next::Over(outcome) = game.next(&state) {
                    return settled += weight * (goal.payoff)(&state, outcome);
                }
                if turn >= goal.numbering.cap {
                    return settled += weight * goal.endless;
                }
                let slot = self.values.claim(goal.numbering.key(game, &state, turn));
                let entry = self.values.get(slot);
                if entry.is_settled() {
                    longest = longest.max(entry.longest() + u32::from(ended));
                    return settled += weight * entry.value();
                }
                self.links.push(Link { to: slot, ends_turn: ended, weight });
                if entry == Entry::UNSEEN {
                    self.pending.push((slot, Position { state, turn }));
                } else {
                    self.reaches = self.reaches.min(entry.place());
                }
            },
        )?;
        self.longest = longest;
        self.has_chance |= outcomes_weighed > 1;
        self.outcomes_weighed += u64::from(outcomes_weighed);
        let links = (self.links.len() - first_link) as u32;
        self.branches.push(Branch { settled, links, leaves: outcomes_weighed > links });
        Ok(())
    }

    /// Ends a visit, and values what it can. False if some value is infinite.
    fn leave(&mut self, visit: Visit, cycle: &mut Cycle, limits: &Limits) -> Result<bool> {
        if visit.reaches < visit.place {
            let parent = self.visits.last_mut().expect("it reaches an earlier position");
            parent.reaches = parent.reaches.min(visit.reaches);
            return Ok(true);
        }
        let first = &self.open[visit.place as usize];
        let (first_branch, first_link) = (first.first_branch as usize, first.first_link as usize);
        if visit.reaches == u32::MAX {
            let (mut links, mut longest) = (self.links[first_link..].iter(), first.longest);
            let branches = &mut self.branches[first_branch..];
            for branch in branches.iter_mut() {
                for link in links.by_ref().take(branch.links as usize) {
                    let entry = self.values.get(link.to);
                    branch.settled += link.weight * entry.value();
                    longest = longest.max(entry.longest() + u32::from(link.ends_turn));
                }
            }
            let (value, choice) = first.aim.best(branches.iter().map(|branch| branch.settled));
            self.values.set(first.slot, Entry::settled(value, longest), choice);
        } else {
            self.gather(visit.place, cycle);
            limits.allow(self.bytes() + cycle.bytes())?;
            if !cycle.solve(self.goal.endless, self.goal.growth > 1.0, limits)? {
                return Ok(false);
            }
            for (member, (value, choice)) in cycle.results().enumerate() {
                let slot = self.open[visit.place as usize + member].slot;
                self.values.set(slot, Entry::settled(value, Entry::LONG), choice);
            }
        }
        self.open.truncate(visit.place as usize);
        self.branches.truncate(first_branch);
        self.links.truncate(first_link);
        Ok(true)
    }

    /// Copies the open positions from `root` on into `cycle`.
    fn gather(&self, root: u32, cycle: &mut Cycle) {
        cycle.clear();
        let members = &self.open[root as usize..];
        let mut links = self.links[members[0].first_link as usize..].iter();
        for (index, member) in members.iter().enumerate() {
            let end = members
                .get(index + 1)
                .map_or(self.branches.len(), |next| next.first_branch as usize);
            for &(mut branch) in &self.branches[member.first_branch as usize..end] {
                for link in links.by_ref().take(branch.links as usize) {
                    let entry = self.values.get(link.to);
                    if entry.is_settled() {
                        branch.settled += link.weight * entry.value();
                        branch.leaves = true;
                    } else {
                        cycle.add_link(Link { to: entry.place() - root, ..*link });
                    }
                }
                cycle.end_branch(branch);
            }
            cycle.end_member(member.aim);
        }
    }

    fn bytes(&self) -> usize {
        self.values.bytes()
            + size_of_val(&self.open[..])
            + size_of_val(&self.branches[..])
            + size_of_val(&self.links[..])
            + size_of_val(&self.visits[..])
            + size_of_val(&self.pending[..])
    }
}
