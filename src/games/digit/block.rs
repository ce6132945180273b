//! The movement rule: numbers go in threes, and the third follows from the first two.

use std::fmt;

const LOWEST: u8 = 10;
const HIGHEST: u8 = 99;

/// From 10 to 99.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(pub u8);

impl Number {
    #[inline(always)]
    pub fn last_digit(self) -> u8 {
        self.0 % 10
    }

    #[inline(always)]
    pub fn is_double(self) -> bool {
        self.0.is_multiple_of(11)
    }
}

/// The numbers said so far in the current block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Block {
    Empty,
    One(Number),
    Two(Number, Number),
}

/// The sum and the difference, where they have two digits.
#[inline(always)]
pub fn thirds(first: Number, second: Number) -> [Option<Number>; 2] {
    [first.0 + second.0, second.0.saturating_sub(first.0)]
        .map(|third| (LOWEST..=HIGHEST).contains(&third).then_some(Number(third)))
}

impl Block {
    /// A number is legal only if its block can still be finished.
    #[inline(always)]
    pub fn legal(self, moves: &mut Vec<Number>) {
        match self {
            Self::Empty => moves.extend((LOWEST..=HIGHEST - LOWEST).map(Number)),
            Self::One(Number(first)) => {
                let (last_to_add, first_to_subtract_from) = (HIGHEST - first, first + LOWEST);
                moves.extend((LOWEST..last_to_add + 1).map(Number));
                moves
                    .extend((first_to_subtract_from.max(last_to_add + 1)..HIGHEST + 1).map(Number));
            }
            Self::Two(first, second) => moves.extend(thirds(first, second).into_iter().flatten()),
        }
    }

    #[inline(always)]
    pub fn with(self, said: Number) -> Self {
        match self {
            Self::Empty => Self::One(said),
            Self::One(first) => Self::Two(first, said),
            Self::Two(..) => Self::Empty,
        }
    }

    /// 0 stands for a number that is not said yet.
    pub fn numbers(self) -> [u8; 2] {
        match self {
            Self::Empty => [0, 0],
            Self::One(first) => [first.0, 0],
            Self::Two(first, second) => [first.0, second.0],
        }
    }

    /// The number, with its working if it is a third.
    pub fn explain(self, Number(said): Number) -> String {
        match self {
            Self::Two(Number(first), Number(second)) if said > second => {
                format!("{said} ({first} + {second})")
            }
            Self::Two(Number(first), Number(second)) => format!("{said} ({second} − {first})"),
            _ => said.to_string(),
        }
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(formatter, "no number yet"),
            Self::One(first) => write!(formatter, "{}", first.0),
            Self::Two(first, second) => write!(formatter, "{} then {}", first.0, second.0),
        }
    }
}
