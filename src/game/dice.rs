//! Dice and what they show.

use std::fmt;
use std::sync::OnceLock;

use super::Chance;

/// The most sides that a die can have.
const MAX_SIDES: usize = 100;

/// The size of a die's table of totals: small enough to stay in the processor's nearest cache.
const MAX_TABLE: usize = 8192;

/// The most dice in one draw.
const MAX_HANDFUL: usize = 15;

/// A die with faces 1 to `sides`, and a table that turns one draw into the total of a handful.
#[derive(Debug, Clone)]
pub struct Die {
    sides: u32,
    handful: u32,
    /// `sides` to the power of the index, up to `handful`.
    ways: [u32; MAX_HANDFUL + 1],
    /// The sum of the digits of the index, written in base `sides`.
    digit_sums: &'static [u8; MAX_TABLE],
}

impl Die {
    pub fn new(sides: u32) -> Self {
        assert!((1..=MAX_SIDES as u32).contains(&sides), "a die has 1 to 100 sides");
        let mut ways = [1; MAX_HANDFUL + 1];
        let mut handful = 0;
        while handful < MAX_HANDFUL && ways[handful] * sides <= MAX_TABLE as u32 {
            ways[handful + 1] = ways[handful] * sides;
            handful += 1;
        }
        static TABLES: [OnceLock<Box<[u8; MAX_TABLE]>>; MAX_SIDES] =
            [const { OnceLock::new() }; MAX_SIDES];
        let base = sides as usize;
        let digit_sums = TABLES[base - 1].get_or_init(|| {
            let mut sums = Box::new([0; MAX_TABLE]);
            for way in 1..ways[handful] as usize {
                sums[way] = sums[way / base] + (way % base) as u8;
            }
            sums
        });
        Self { sides, handful: handful as u32, ways, digit_sums }
    }

    #[inline]
    pub fn sides(&self) -> u32 {
        self.sides
    }

    #[inline]
    pub fn mean(&self) -> f64 {
        f64::from(self.sides + 1) / 2.0
    }

    /// The most dice that one draw covers.
    #[inline]
    pub(super) fn handful(&self) -> u32 {
        self.handful
    }

    /// In how many ways `count` dice, at most a handful, can fall.
    #[inline]
    pub(super) fn ways(&self, count: u32) -> u32 {
        self.ways[count as usize & MAX_HANDFUL]
    }

    /// The roll with the number `way`, which is below [`Self::ways`].
    #[inline]
    pub(super) fn roll(&self, count: u32, way: u32) -> Roll {
        Roll {
            total: count + u32::from(self.digit_sums[way as usize % MAX_TABLE]),
            count,
            sides: self.sides,
            digits: Some(u64::from(way)),
        }
    }
}

/// Some dice added up. It prints as `2 + 5 = 7`, or as the total alone for dozens of dice.
#[derive(Debug, Clone, Copy)]
pub struct Roll {
    pub total: u32,
    count: u32,
    sides: u32,
    /// The faces, less 1, as digits in base `sides`, while they fit.
    digits: Option<u64>,
}

impl Roll {
    pub(super) fn of_total(total: u32) -> Self {
        Self { total, count: 0, sides: 1, digits: None }
    }

    /// This roll and a further handful of the same die.
    pub(super) fn and(self, more: Roll) -> Self {
        let digits = self.digits.zip(more.digits).and_then(|(earlier, later)| {
            earlier.checked_mul(u64::from(self.sides).pow(more.count))?.checked_add(later)
        });
        Self {
            total: self.total.saturating_add(more.total),
            count: self.count + more.count,
            digits,
            ..self
        }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let (Some(mut digits), 2..=24) = (self.digits, self.count) {
            for left in (0..self.count).rev() {
                let sign = if left == 0 { '=' } else { '+' };
                write!(formatter, "{} {sign} ", digits % u64::from(self.sides) + 1)?;
                digits /= u64::from(self.sides);
            }
        }
        write!(formatter, "{}", self.total)
    }
}

/// How many dice of a roll show each face. It prints as `6, 3, 3`.
#[derive(Debug, Clone)]
pub struct Faces {
    showing: [u32; MAX_SIDES + 1],
    sides: u32,
}

impl Faces {
    pub(super) fn none(die: &Die) -> Self {
        Self { showing: [0; MAX_SIDES + 1], sides: die.sides }
    }

    pub(super) fn one_by_one(count: u32, die: &Die, chance: &mut impl Chance) -> Self {
        let mut faces = Self::none(die);
        for _ in 0..count {
            faces.add(chance.below(die.sides) + 1, 1);
        }
        faces
    }

    pub(super) fn add(&mut self, face: u32, dice: u32) {
        self.showing[face as usize] += dice;
    }

    pub fn highest_first(&self) -> impl Iterator<Item = u32> {
        (1..=self.sides)
            .rev()
            .flat_map(|face| std::iter::repeat_n(face, self.showing[face as usize] as usize))
    }
}

impl fmt::Display for Faces {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let faces: Vec<String> = self.highest_first().map(|face| face.to_string()).collect();
        formatter.write_str(&faces.join(", "))
    }
}
