//! Values a set of positions that lead back to each other.
//!
//! Sweeps bring the values to a fixed point. That alone is not enough: a fixed point can promise
//! one side more than a draw in a loop that the other side need never leave. So it is accepted
//! only with moves by which the side that is ahead forces progress, and those are the policy.

use std::ops::Range;

use super::{Limits, TIE};
use crate::error::{Error, Result};

const SETTLED: f64 = 1e-14;
const MAX_SWEEPS: u32 = 2_000_000;
const MAX_CORRECTIONS: u32 = 1000;

/// Values that grow with each turn only serve as a bound, so they need less care.
const SETTLED_GROWING: f64 = 1e-7;
const MAX_SWEEPS_GROWING: u32 = 600;

/// How a position's value follows from its branches.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aim {
    Highest,
    Lowest,
    /// Nobody chooses: there is one branch.
    Average,
}

impl Aim {
    /// The best of the values, and the first that ties with it.
    #[inline(always)]
    pub fn best(self, mut values: impl Iterator<Item = f64> + Clone) -> (f64, u16) {
        let best = self.extreme(values.clone());
        (best, values.position(|value| (value - best).abs() <= TIE).unwrap_or(0) as u16)
    }

    #[inline(always)]
    fn extreme(self, values: impl Iterator<Item = f64>) -> f64 {
        match self {
            // No value is nan, and `f64::min` is slow for minding that.
            Self::Lowest => {
                values.fold(f64::INFINITY, |least, value| if value < least { value } else { least })
            }
            Self::Highest | Self::Average => {
                values.fold(0.0, |most, value| if value > most { value } else { most })
            }
        }
    }
}

/// One move, or the roll of a position where nobody chooses.
#[derive(Debug, Clone, Copy)]
pub struct Branch {
    /// The weighted sum of the outcomes that already have a value.
    pub settled: f64,
    /// How many outcomes have none yet.
    pub links: u32,
    /// Whether any outcome has a value, and so lies outside the cycle.
    pub leaves: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub to: u32,
    pub ends_turn: bool,
    pub weight: f64,
}

struct Member {
    aim: Aim,
    branches: Range<usize>,
    choice: u16,
    progresses: bool,
}

/// Built member by member, and reused to keep its buffers.
#[derive(Default)]
pub struct Cycle {
    members: Vec<Member>,
    values: Vec<f64>,
    /// Each with the place of its first link.
    branches: Vec<(Branch, u32)>,
    links: Vec<Link>,
}

impl Cycle {
    pub fn clear(&mut self) {
        self.members.clear();
        self.branches.clear();
        self.links.clear();
    }

    pub fn add_link(&mut self, link: Link) {
        self.links.push(link);
    }

    pub fn end_branch(&mut self, branch: Branch) {
        let first = self.branches.last().map_or(0, |(last, first)| first + last.links);
        self.branches.push((Branch { links: self.links.len() as u32 - first, ..branch }, first));
    }

    pub fn end_member(&mut self, aim: Aim) {
        let branches = self.members.last().map_or(0, |last| last.branches.end)..self.branches.len();
        self.members.push(Member { aim, branches, choice: 0, progresses: false });
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.members[..])
            + size_of_val(&self.branches[..])
            + size_of_val(&self.links[..])
    }

    /// The value and the move of each member.
    pub fn results(&self) -> impl Iterator<Item = (f64, u16)> {
        self.values.iter().zip(&self.members).map(|(&value, member)| (value, member.choice))
    }

    /// False if the values are `growing` and show no limit.
    pub fn solve(&mut self, endless: f64, growing: bool, limits: &Limits) -> Result<bool> {
        self.values.clear();
        self.values.resize(self.members.len(), endless);
        if growing {
            return self.sweep(SETTLED_GROWING, MAX_SWEEPS_GROWING, limits);
        }
        for _ in 0..MAX_CORRECTIONS {
            if !self.sweep(SETTLED, MAX_SWEEPS, limits)? {
                break;
            }
            self.find_progress(endless);
            if self.members.iter().all(|member| member.progresses) {
                return Ok(true);
            }
            // The side that is behind can hold play among the rest for ever.
            for (value, member) in self.values.iter_mut().zip(&self.members) {
                if !member.progresses {
                    *value = endless;
                }
            }
        }
        Err(Error::unsolvable("play can repeat itself so long that its values do not settle"))
    }

    #[inline(always)]
    fn links_of(&self, branch: usize) -> &[Link] {
        let (branch, first) = self.branches[branch];
        &self.links[first as usize..][..branch.links as usize]
    }

    #[inline(always)]
    fn value_of(&self, branch: usize) -> f64 {
        let add = |sum, link: &Link| sum + link.weight * self.values[link.to as usize];
        self.links_of(branch).iter().fold(self.branches[branch].0.settled, add)
    }

    /// Sweeps from the last member met to the first, until no value moves. False if they go on.
    fn sweep(&mut self, settled: f64, max_sweeps: u32, limits: &Limits) -> Result<bool> {
        for _ in 0..max_sweeps {
            limits.allow(0)?;
            let mut moved = false;
            for (index, member) in self.members.iter().enumerate().rev() {
                let value =
                    member.aim.extreme(member.branches.clone().map(|branch| self.value_of(branch)));
                if value > 1e30 {
                    return Ok(false);
                }
                moved |= (value - self.values[index]).abs() > settled * value.max(1.0);
                self.values[index] = value;
            }
            if !moved {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Marks the members from which best moves lead out of the cycle, or to a drawn position,
    /// whatever the side that is behind does. Each takes the first best move that does so.
    fn find_progress(&mut self, endless: f64) {
        for index in 0..self.members.len() {
            let member = &self.members[index];
            let choice =
                member.aim.best(member.branches.clone().map(|branch| self.value_of(branch))).1;
            (self.members[index].choice, self.members[index].progresses) = (choice, false);
        }
        self.spread_progress(endless);
        for (member, value) in self.members.iter_mut().zip(&self.values) {
            member.progresses |= (value - endless).abs() <= TIE;
        }
        self.spread_progress(endless);
    }

    fn spread_progress(&mut self, endless: f64) {
        let mut spread = true;
        while std::mem::take(&mut spread) {
            for index in (0..self.members.len()).rev() {
                if !self.members[index].progresses
                    && let Some(choice) = self.way_out(index, endless)
                {
                    (self.members[index].choice, self.members[index].progresses) = (choice, true);
                    spread = true;
                }
            }
        }
    }

    fn way_out(&self, index: usize, endless: f64) -> Option<u16> {
        let (member, value) = (&self.members[index], self.values[index]);
        let mut best =
            member.branches.clone().filter(|&branch| (self.value_of(branch) - value).abs() <= TIE);
        let leads_out = |branch: usize| {
            self.branches[branch].0.leaves
                || self
                    .links_of(branch)
                    .iter()
                    .any(|link| self.members[link.to as usize].progresses)
        };
        let is_behind = match member.aim {
            Aim::Highest => value < endless - TIE,
            Aim::Lowest => value > endless + TIE,
            Aim::Average => false,
        };
        if is_behind {
            return best.all(leads_out).then_some(member.choice);
        }
        best.find(|&branch| leads_out(branch)).map(|branch| (branch - member.branches.start) as u16)
    }
}
