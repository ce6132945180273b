//! What the network is told of each move.
//!
//! A move has features of its own: the whole of it, and each part. It also has *links* to the position:
//! all that the view says of a card, a column or a seat that it names, and the patterns round a cell
//! that it names. Those let what is learned of one card or cell serve for the others.

use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::sums::{Lists, Sums};
use crate::game::{ANY_PLACE, Feature, Features, Grid, Key, Part};

/// The width of the layer of moves' own features.
pub const SECOND: usize = 32;
/// Links are many, so they meet only this many units of the second layer.
pub const NARROW: usize = 16;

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

/// The moves of one choice, as places among the sums of [`Moves`].
#[derive(Default)]
pub struct Described {
    /// By move.
    pub own: Vec<u32>,
    /// Each once.
    pub links: Vec<u32>,
    /// For each move, places in `links`.
    pub uses: Lists<u32>,
}

/// A card, a column or a seat that a move names.
#[derive(Default)]
struct Item {
    /// Equal where the view and the sheet say the same of it. It is 0 if they say nothing.
    digest: u64,
    /// Its last feature in the view, counted from 1, and its place among the facts.
    last_feature: u32,
    facts: Option<usize>,
}

#[derive(Default)]
pub struct Moves {
    pub own: Sums<SECOND>,
    pub links: Sums<NARROW>,
    items: FxHashMap<Key, Item>,
    /// For each feature of the view that is of such an item: the item's feature before it, counted from 1.
    earlier: Vec<u32>,
    /// For each of the sums of `links`, where it last stood in [`Described::links`].
    last_places: Vec<u32>,
    of_item: Vec<Feature>,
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

#[inline(always)]
fn items(features: &Features, part: Part) -> impl Iterator<Item = Key> {
    let as_a_seat = if let Part::Number(number) = part { features.as_a_seat(number) } else { None };
    [part.key()].into_iter().chain(as_a_seat)
}

fn describe_own(features: &Features, parts: &[(Key, Part)], own: &mut Vec<(Key, f32)>) {
    let question = features.question;
    let (mut whole, mut is_rare) = (question, false);
    for &(place, part) in parts {
        whole = whole.with(part.key());
        let is_a_fraction =
            matches!(part, Part::Number(number) if f64::from(number as i32) != number);
        is_rare |= is_a_fraction;
        if !is_a_fraction {
            own.extend(
                items(features, part).map(|item| (question.with(ANY_PLACE).with(item), 1.0)),
            );
        }
        if let Part::Number(number) = part {
            own.push((question.with(place), number as f32));
        }
    }
    if !is_rare && own.len() != 1 {
        own.push((whole, 1.0));
    }
}

impl Moves {
    #[inline(always)]
    pub fn describe(
        &mut self,
        features: &Features,
        heads: &Layer<SECOND>,
        links: &Layer<NARROW>,
        described: &mut Described,
    ) {
        described.own.clear();
        described.links.clear();
        described.uses.clear();
        self.find_items(features);
        // Of several, the one that is the same in any order.
        let grid = features.grids.iter().max_by_key(|grid| (grid.cells.len(), grid.key));
        grid.into_iter().for_each(|grid| self.pad(grid, &features.cells));
        for parts in features.moves() {
            let verb = match parts {
                [(_, Part::Word(verb)), _, ..] => features.question.with(*verb),
                _ => features.question,
            };
            if let Some((grid, cell)) = grid.and_then(|grid| Some((grid, cell_of(parts, grid)?))) {
                let patterns = self.patterns(grid, cell).map(|pattern| verb.with(pattern));
                let digest = Key(patterns.iter().fold(0, |sum, key| key.0.wrapping_add(sum)));
                let sum = self.links.place(links, digest, |link| {
                    link.extend(patterns.map(|pattern| (pattern, 1.0)));
                });
                self.use_link(sum, described);
            }
            let mut digest = features.question;
            for (index, &(place, part)) in parts.iter().enumerate() {
                let verb = if index == 0 { features.question } else { verb };
                digest = digest.with(place);
                for item in items(features, part) {
                    digest = digest.with(item);
                    if let Some(sum) = self.link(verb, item, features, links) {
                        self.use_link(sum, described);
                    }
                }
            }
            described.uses.end();
            let own = self.own.place(heads, digest, |own| describe_own(features, parts, own));
            described.own.push(own);
        }
    }

    #[inline(always)]
    fn find_items(&mut self, features: &Features) {
        self.items.clear();
        let mut is_named = [false; 256];
        for &(_, part) in &features.parts {
            for item in items(features, part) {
                is_named[mark(item)] = true;
                self.items.entry(item).or_default();
            }
        }
        // With no branch, as each would go either way.
        self.earlier.resize(2 * features.view.len() + 1, 0);
        let (earlier, candidates) = self.earlier.split_at_mut(features.view.len());
        let mut count = 0;
        for (place, feature) in (0..).zip(&features.view) {
            candidates[count] = place;
            count += usize::from(is_named[mark(feature.item)]);
        }
        for &place in &candidates[..count] {
            let feature = &features.view[place as usize];
            if let Some(item) = self.items.get_mut(&feature.item) {
                item.digest = item.digest.wrapping_add(feature.digest());
                earlier[place as usize] = std::mem::replace(&mut item.last_feature, place + 1);
            }
        }
        for (place, facts) in features.facts.iter().enumerate() {
            if let Some(item) = self.items.get_mut(&facts.item).filter(|item| item.facts.is_none())
            {
                (item.digest, item.facts) = (item.digest.wrapping_add(facts.digest.0), Some(place));
            }
        }
    }

    /// The sum of all that is said of the item, if anything is.
    #[inline(always)]
    fn link(
        &mut self,
        verb: Key,
        key: Key,
        features: &Features,
        layer: &Layer<NARROW>,
    ) -> Option<u32> {
        let item = self.items.get(&key).filter(|item| item.digest != 0)?;
        let describe = |link: &mut Vec<(Key, f32)>| {
            self.of_item.clear();
            let mut next = item.last_feature as usize;
            while let Some(place) = next.checked_sub(1) {
                self.of_item.push(features.view[place]);
                next = self.earlier[place] as usize;
            }
            self.of_item.sort_unstable_by_key(|feature| feature.whole);
            for alike in self.of_item.chunk_by(|one, other| one.whole == other.whole) {
                let (whole, value) =
                    (verb.with(alike[0].whole), alike.iter().map(|feature| feature.value).sum());
                link.extend([(whole, value), (whole.with(key), value)]);
            }
            let facts = item.facts.map_or(&[][..], |place| &features.facts[place].features);
            link.extend(facts.iter().map(|fact| (verb.with(fact.whole), fact.value)));
        };
        Some(self.links.place(layer, verb.with(Key(item.digest)), describe))
    }

    /// The move that is being described has this one of the sums of `links`.
    #[inline(always)]
    fn use_link(&mut self, sum: u32, described: &mut Described) {
        if self.last_places.len() <= sum as usize {
            self.last_places.resize(2 * sum as usize + 1, 0);
        }
        let place = &mut self.last_places[sum as usize];
        if described.links.get(*place as usize) != Some(&sum) {
            *place = described.links.len() as u32;
            described.links.push(sum);
        }
        described.uses.entries.push(*place);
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

    /// What each of the windows shows round a cell.
    #[inline(always)]
    fn patterns(&self, grid: &Grid, (row, column): (usize, usize)) -> [Key; WINDOWS.len()] {
        const SIDE: usize = 2 * REACH + 1;
        let width = grid.columns + 2 * REACH;
        let around: [&[u64; SIDE]; SIDE] = std::array::from_fn(|down| {
            self.padded[(row + down) * width + column..].first_chunk().expect("it has a margin")
        });
        // Each window is spelt out by its number, so that its loops have fixed bounds.
        macro_rules! windows {
            ($($number:literal)*) => { [$(pattern::<$number>(&around)),*] };
        }
        windows!(0 1 2 3 4 5 6 7 8 9 10 11 12)
    }
}

#[inline(always)]
fn pattern<const WINDOW: usize>(around: &[&[u64; 2 * REACH + 1]; 2 * REACH + 1]) -> Key {
    let (top, left, rows, columns) = WINDOWS[WINDOW];
    let mut pattern = WINDOW as u64;
    for row in top..top + rows {
        for column in left..left + columns {
            let [row, column] = [row, column].map(|step| REACH.wrapping_add_signed(step));
            pattern = pattern.rotate_left(7) ^ around[row][column];
        }
    }
    Key(pattern)
}
