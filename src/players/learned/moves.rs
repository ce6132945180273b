//! What the network is told of each move.
//!
//! A move has features of its own: the whole of it, and each part. It also has *links* to the position:
//! all that the view says of a card, a column or a seat that it names, and the patterns round a cell
//! that it names. Those let what is learned of one card or cell serve for the others.

use crate::game::{ANY_PLACE, Feature, Features, Grid, Key, Part};

/// Each is a rectangle of cells: its first row and column, from the cell of the move, and its size.
const WINDOWS: [(isize, isize, isize, isize); 13] = [
    (-1, -1, 3, 3),
    (-1, -1, 2, 2),
    (-1, 0, 2, 2),
    (0, -1, 2, 2),
    (0, 0, 2, 2),
    (-2, -1, 2, 3),
    (1, -1, 2, 3),
    (-1, -2, 3, 2),
    (-1, 1, 3, 2),
    (-2, 0, 3, 2),
    (0, -1, 3, 2),
    (0, -2, 2, 3),
    (-1, 0, 2, 3),
];

/// How far the windows reach.
const REACH: usize = 2;

/// Lists of features, one after another.
#[derive(Default)]
pub struct Lists<T> {
    pub entries: Vec<T>,
    pub ends: Vec<u32>,
}

impl<T> Lists<T> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.ends.clear();
    }

    /// Of the entries that have been added since the last.
    #[inline(always)]
    pub fn end(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> &[T] {
        let start = place.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        &self.entries[start as usize..self.ends[place] as usize]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.ends.len()).map(|place| self.get(place))
    }
}

#[derive(Default)]
pub struct Moves {
    pub own: Lists<(Key, f32)>,
    pub links: Lists<(Key, f32)>,
    /// Each item that a move names, with what the move does with it and its place among the links.
    named: Vec<(Key, Key, u32)>,
    /// Those of the view that could be of such an item.
    found: Vec<Feature>,
    /// A grid with a margin, in small numbers.
    padded: Vec<u64>,
}

/// An item's place in a set of 256.
#[inline(always)]
fn mark(item: Key) -> usize {
    (item.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize
}

/// The row and column, from 0, of a move's last two numbers; or of its one number, counted along the rows.
fn cell_of(parts: &[(Key, Part)], grid: &Grid) -> Option<(usize, usize)> {
    let mut numbers = parts.iter().rev().filter_map(|(_, part)| match *part {
        Part::Number(number) => Some((number as usize).wrapping_sub(1)),
        Part::Word(_) => None,
    });
    let last = numbers.next()?;
    let (row, column) =
        numbers.next().map_or((last / grid.columns, last % grid.columns), |row| (row, last));
    (row < grid.cells.len() / grid.columns && column < grid.columns).then_some((row, column))
}

impl Moves {
    /// `uses` gets the places of each move's links.
    pub fn describe(&mut self, features: &Features, uses: &mut Lists<u32>) {
        self.own.clear();
        self.links.clear();
        self.named.clear();
        uses.clear();
        features.moves().for_each(|parts| self.add_own(features, parts));

        let mut is_named = [false; 256];
        for &(_, part) in &features.parts {
            Self::items(features, part).for_each(|item| is_named[mark(item)] = true);
        }
        self.found.clear();
        self.found.extend(features.view.iter().filter(|feature| is_named[mark(feature.item)]));
        self.found.sort_unstable_by_key(|feature| (feature.item, feature.whole));
        // Of several, the one that is the same in any order.
        let grid = features.grids.iter().max_by_key(|grid| (grid.cells.len(), grid.key));
        grid.into_iter().for_each(|grid| self.pad(grid, &features.cells));
        for parts in features.moves() {
            let verb = match parts {
                [(_, Part::Word(verb)), _, ..] => features.question.with(*verb),
                _ => features.question,
            };
            if let Some((grid, cell)) = grid.and_then(|grid| Some((grid, cell_of(parts, grid)?))) {
                uses.entries.push(self.add_patterns(verb, grid, cell));
            }
            for (place, &(_, part)) in parts.iter().enumerate() {
                let verb = if place == 0 { features.question } else { verb };
                uses.entries.extend(
                    Self::items(features, part)
                        .filter_map(|item| self.link(verb, item, &features.facts)),
                );
            }
            uses.end();
        }
    }

    #[inline(always)]
    fn items(features: &Features, part: Part) -> impl Iterator<Item = Key> {
        let as_a_seat =
            if let Part::Number(number) = part { features.as_a_seat(number) } else { None };
        [part.key()].into_iter().chain(as_a_seat)
    }

    fn add_own(&mut self, features: &Features, parts: &[(Key, Part)]) {
        let (question, own) = (features.question, &mut self.own.entries);
        let (mut whole, mut is_rare, start) = (question, false, own.len());
        for &(place, part) in parts {
            whole = whole.with(part.key());
            let is_a_fraction =
                matches!(part, Part::Number(number) if f64::from(number as i32) != number);
            is_rare |= is_a_fraction;
            if !is_a_fraction {
                own.extend(
                    Self::items(features, part)
                        .map(|item| (question.with(ANY_PLACE).with(item), 1.0)),
                );
            }
            if let Part::Number(number) = part {
                own.push((question.with(place), number as f32));
            }
        }
        if !is_rare && own.len() != start + 1 {
            own.push((whole, 1.0));
        }
        self.own.end();
    }

    /// The place of the item's links, if it has any.
    fn link(&mut self, verb: Key, item: Key, facts: &[Feature]) -> Option<u32> {
        let first = self.found.partition_point(|feature| feature.item < item);
        let facts = facts.iter().filter(|fact| fact.item == item);
        self.found.get(first).filter(|feature| feature.item == item).or(facts.clone().next())?;
        if let Some(&(.., place)) =
            self.named.iter().rev().take(32).find(|named| (named.0, named.1) == (item, verb))
        {
            return Some(place);
        }
        let of_item = self.found[first..]
            .chunk_by(|one, other| (one.item, one.whole) == (other.item, other.whole));
        for alike in of_item.take_while(|alike| alike[0].item == item) {
            let (key, value) =
                (verb.with(alike[0].whole), alike.iter().map(|feature| feature.value).sum());
            self.links.entries.extend([(key, value), (key.with(item), value)]);
        }
        self.links.entries.extend(facts.map(|fact| (verb.with(fact.whole), fact.value)));
        self.links.end();
        self.named.push((item, verb, self.links.ends.len() as u32 - 1));
        Some(self.links.ends.len() as u32 - 1)
    }

    fn pad(&mut self, grid: &Grid, cells: &[Key]) {
        let (width, rows) =
            (grid.columns + 2 * REACH, cells[grid.cells.clone()].chunks(grid.columns));
        self.padded.clear();
        self.padded.resize(width * (rows.len() + 2 * REACH), u64::MAX);
        for (row, cells) in rows.enumerate() {
            let padded = &mut self.padded[(row + REACH) * width + REACH..];
            padded
                .iter_mut()
                .zip(cells)
                .for_each(|(padded, cell)| *padded = Key::default().with(*cell).0);
        }
    }

    fn add_patterns(&mut self, verb: Key, grid: &Grid, (row, column): (usize, usize)) -> u32 {
        let width = (grid.columns + 2 * REACH) as isize;
        let centre = (row + REACH) as isize * width + (column + REACH) as isize;
        for (number, (top, left, rows, columns)) in (0..).zip(WINDOWS) {
            let mut pattern: u64 = number;
            for row in top..top + rows {
                for column in left..left + columns {
                    pattern = pattern.rotate_left(7)
                        ^ self.padded[(centre + row * width + column) as usize];
                }
            }
            self.links.entries.push((verb.with(Key(pattern)), 1.0));
        }
        self.links.end();
        self.links.ends.len() as u32 - 1
    }
}
