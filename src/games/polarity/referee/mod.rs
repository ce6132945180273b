//! Turns facts into faults, captures and endings under the rules in force. It sees no positions.

#[cfg(test)]
mod tests;

use super::facts::{Act, Fact, Facts, Fate, Line, Which};
use crate::game::Settings;

#[derive(Debug, Clone, Copy)]
pub struct Referee {
    resolve_action_piece: bool,
    dropped_action_piece: bool,
    well_defined_turn: bool,
    tower_power: bool,
    lenient_fault: bool,
    /// The two changes of the house ending.
    opponent_replies: bool,
    no_base_is_scored: bool,
    capture_before_scoring: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    LeanerFell,
    Touch,
    Jump,
    Slide,
    Separation,
    Out,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    /// The act was done.
    Clean,
    /// Nothing came of it: everything goes back, and the player tries again.
    Again,
    /// No fault yet, but the action disc must be got off the table, which can go wrong.
    Retrieve,
    Fault(Cause),
    Loss,
}

/// Where discs go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goes {
    Nowhere,
    ToStack,
    ToOpponent,
    /// The opponent captures the disc with its base, or sends it back to the stack.
    OpponentChooses,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ruling {
    pub call: Call,
    /// The action piece, if it is on the table and in bounds.
    pub action: Goes,
    pub held: Goes,
    pub out: Goes,
    /// Whether what is out must be picked up by hand, which can fault too.
    pub picks_up: bool,
}

/// What the referee is told as a turn is about to begin.
#[derive(Debug, Clone, Copy)]
pub struct WinShare {
    pub my_stack: u8,
    pub their_stack: u8,
    pub has_base: bool,
    pub has_captures: bool,
    /// Play has ended, and only captures are left.
    pub closing: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// Any captures, and then the action disc.
    Turn,
    CapturesOnly,
    ScoredOnStack,
    ScoredOnBases,
    LostOnBases,
}

impl Referee {
    pub fn new(rules: &Settings) -> Self {
        let ending = rules.word("ending");
        Self {
            resolve_action_piece: rules.flag("resolve_action_piece"),
            dropped_action_piece: rules.flag("dropped_action_piece"),
            well_defined_turn: rules.flag("well_defined_turn"),
            tower_power: rules.flag("tower_power"),
            lenient_fault: rules.flag("lenient_fault"),
            opponent_replies: matches!(ending, "reply_only" | "house"),
            no_base_is_scored: matches!(ending, "scored_only" | "house"),
            capture_before_scoring: rules.flag("capture_before_scoring"),
        }
    }

    /// Stacks are checked between turns, and bases after captures, any of which gives a base.
    pub fn open_turn(&self, standing: WinShare) -> Opening {
        let ran_out =
            standing.my_stack == 0 || (standing.their_stack == 0 && !self.opponent_replies);
        match (standing.closing || ran_out, standing.has_captures) {
            (true, true) if self.capture_before_scoring => Opening::CapturesOnly,
            (true, _) => Opening::ScoredOnStack,
            _ if standing.has_captures || standing.has_base => Opening::Turn,
            _ if self.no_base_is_scored => Opening::ScoredOnBases,
            _ => Opening::LostOnBases,
        }
    }

    /// What "out of the circle" means.
    pub fn line(&self) -> Line {
        if self.well_defined_turn { Line::Footing } else { Line::Centre }
    }

    /// Where discs go that leave the table through a fault.
    pub fn forfeit(&self) -> Goes {
        if self.tower_power { Goes::ToOpponent } else { Goes::ToStack }
    }

    pub fn picks_up_by_hand(&self) -> bool {
        self.well_defined_turn
    }

    pub fn rule(&self, facts: &Facts) -> Ruling {
        let is_lone_action_disc =
            facts.held == 1 && matches!(facts.act, Act::Play | Act::Convert | Act::Retrieve);
        let held = match facts.held {
            0 => Goes::Nowhere,
            _ if is_lone_action_disc => Goes::ToStack,
            _ => self.forfeit(),
        };
        let call = self.call(facts);
        let is_fault = matches!(call, Call::Fault(_));
        let any_out = is_fault && facts.iter().any(|fact| self.cause(fact) == Some(Cause::Out));
        Ruling {
            call,
            action: if is_fault { self.action_piece_after_fault(facts) } else { Goes::Nowhere },
            held,
            out: if any_out { self.forfeit() } else { Goes::Nowhere },
            picks_up: any_out && self.picks_up_by_hand(),
        }
    }

    fn call(&self, facts: &Facts) -> Call {
        if facts.has(Fact::RedTouched) {
            return Call::Loss;
        }
        match (facts.iter().find_map(|fact| self.cause(fact)), facts.act, facts.fate) {
            (Some(_), ..) if self.lenient_fault && self.is_action_disc_alone(facts) => {
                Call::Retrieve
            }
            (Some(cause), ..) => Call::Fault(cause),
            (None, Act::Play, Fate::Leaning) | (None, Act::Convert | Act::PickUp, _) => Call::Clean,
            (None, Act::Capture, _) if !facts.has(Fact::Separated) => Call::Clean,
            (None, ..) => Call::Again,
        }
    }

    fn cause(&self, fact: Fact) -> Option<Cause> {
        match fact {
            Fact::LeanerFell => Some(Cause::LeanerFell),
            Fact::Touched(_) => Some(Cause::Touch),
            Fact::JumpedToHand => Some(Cause::Jump),
            Fact::Slid => Some(Cause::Slide),
            Fact::Separated => self.well_defined_turn.then_some(Cause::Separation),
            Fact::Out(_, line) => (line == self.line()).then_some(Cause::Out),
            Fact::RedTouched => None,
        }
    }

    /// Whether something is amiss, but only with the action disc: nothing else on the table changed.
    pub fn is_action_disc_alone(&self, facts: &Facts) -> bool {
        let its_own =
            |fact| matches!(fact, Fact::Touched(Which::Action) | Fact::Out(Which::Action, _));
        facts.act == Act::Play
            && facts.iter().all(its_own)
            && facts.iter().any(|fact| self.cause(fact).is_some())
    }

    /// Whether the action piece lies in bounds as if it had been played.
    pub fn is_left_in_play(&self, facts: &Facts) -> bool {
        matches!(facts.fate, Fate::Leaning | Fate::Alone)
            && !facts.has(Fact::Out(Which::Action, self.line()))
    }

    fn action_piece_after_fault(&self, facts: &Facts) -> Goes {
        let is_tower = facts.act == Act::Capture;
        if facts.fate == Fate::OnBase && !is_tower && self.dropped_action_piece && !self.tower_power
        {
            return Goes::OpponentChooses;
        }
        let is_resolved = self.well_defined_turn
            || if is_tower { self.tower_power } else { self.resolve_action_piece };
        match is_resolved && self.is_left_in_play(facts) {
            true => self.forfeit(),
            false => Goes::Nowhere,
        }
    }

    /// Whether these facts are ruled one way with the well-defined turn, and another without.
    pub fn is_in_doubt(&self, facts: &Facts) -> bool {
        let other = Self { well_defined_turn: !self.well_defined_turn, ..*self };
        let gist = |ruling: Ruling| {
            (std::mem::discriminant(&ruling.call), ruling.action, ruling.held, ruling.out)
        };
        facts.iter().next().is_some() && gist(self.rule(facts)) != gist(other.rule(facts))
    }
}
