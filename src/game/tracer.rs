//! Chance read from a script, to find out which draw a step makes next.

use super::{Chance, Die, Faces, Roll};

/// A draw that a [`super::Sampler`] makes from half a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// Its result is the option.
    Below(u32),
    /// Its result is the total, less `count`.
    Handful { count: u32, sides: u32 },
    /// Any draw that takes more.
    Other,
}

impl Wanted {
    /// The result for each of the equally likely ways, if they all fit in a byte.
    pub fn results(self) -> Option<Vec<u8>> {
        match self {
            Self::Below(options) => (0..options).map(|option| u8::try_from(option).ok()).collect(),
            Self::Handful { count, sides } => {
                let die = Die::new(sides);
                Some(
                    (0..die.ways(count))
                        .map(|way| (die.roll(count, way).total - count) as u8)
                        .collect(),
                )
            }
            Self::Other => None,
        }
    }
}

/// Gives the scripted results in turn. The first draw beyond them is noted, and the rest of the
/// step is meaningless.
pub struct Tracer<'a> {
    script: std::slice::Iter<'a, u8>,
    pub wanted: Option<Wanted>,
}

impl<'a> Tracer<'a> {
    pub fn new(script: &'a [u8]) -> Self {
        Self { script: script.iter(), wanted: None }
    }

    fn draw(&mut self, draw: Wanted) -> u32 {
        self.script.next().copied().map_or_else(
            || {
                self.wanted.get_or_insert(draw);
                0
            },
            u32::from,
        )
    }
}

impl Chance for Tracer<'_> {
    fn is_listed_by_key(&self) -> bool {
        true
    }

    fn below(&mut self, options: u32) -> u32 {
        self.draw(Wanted::Below(options))
    }

    fn total(&mut self, count: u32, die: &Die) -> Roll {
        let handful = Wanted::Handful { count, sides: die.sides() };
        Roll::of_total(
            count + self.draw(if count <= die.handful() { handful } else { Wanted::Other }),
        )
    }

    fn faces(&mut self, count: u32, die: &Die) -> Faces {
        Faces::one_by_one(count, die, self)
    }

    fn uniform(&mut self) -> f64 {
        self.draw(Wanted::Other);
        0.5
    }
}
