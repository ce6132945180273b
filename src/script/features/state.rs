//! The tables of a script's state, as a learner's numbers. Each is named by its path.

use crate::game::{ANY_PLACE, Features, Key, LEAST_SIDE, MAX_FEATURE_DEPTH, NEXT_PLACE, Part};
use crate::script::raw::{Data, TableRef};

/// A state with more numbers or tables than this cannot be learned.
const MAX_FEATURES: usize = 5000;

#[inline(always)]
pub fn part(data: Data) -> Option<Part> {
    match data {
        Data::Text(text) => Some(Part::Word(Key::text(text.bytes()))),
        Data::Number(number) => Some(Part::Number(number)),
        _ => None,
    }
}

/// Of a text or a number.
#[inline(always)]
pub fn key_of(data: Data) -> Key {
    part(data).map_or(Key::default(), Part::key)
}

/// Of a switch or a table that is a key. A table goes by the texts and numbers that it holds.
fn key_of_rare_key(name: Data) -> Key {
    let entries = name.table().into_iter().flat_map(TableRef::entries);
    let each = entries.map(|(key, value)| key_of(key).with(key_of(value)).0);
    Key::text(b"key").with(Key(each.fold(name.is_true().into(), u64::wrapping_add)))
}

#[inline(always)]
fn is_cell(entry: Data) -> bool {
    entry.table().is_none()
}

fn cell(entry: Data) -> Option<Part> {
    if entry == Data::Flag(true) { Some(Part::Word(ANY_PLACE)) } else { part(entry) }
}

/// Adds a list of equally long rows, or one whose length is a square, as a board. False for any other.
fn add_grid(features: &mut Features, key: Key, table: TableRef, len: usize) -> bool {
    let Some(columns) = table.at(1).table().and_then(TableRef::len_as_row) else {
        let is_square =
            len >= LEAST_SIDE.pow(2) && len.isqrt().pow(2) == len && table.list().all(is_cell);
        if is_square {
            features.add_grid(key, len.isqrt(), table.list().map(cell));
        }
        return false;
    };
    let rows = table.list().filter_map(Data::table);
    let is_row = |row: &TableRef| row.len_as_row() == Some(columns) && row.row().all(is_cell);
    let is_grid = columns >= LEAST_SIDE && rows.clone().filter(is_row).count() == len;
    if is_grid {
        features.add_grid(key, columns, rows.flat_map(|row| row.row().take(columns)).map(cell));
    }
    is_grid
}

/// Adds a list of lists of any lengths, such as stacks of pieces, as a board with room for each to grow.
fn add_stacks(features: &mut Features, key: Key, table: TableRef) -> Option<()> {
    let len = |stack: Data| stack.table().filter(|stack| stack.row().all(is_cell))?.len_as_row();
    let columns = table.list().try_fold(0, |most, stack| Some(len(stack)?.max(most)))? + LEAST_SIDE;
    let cells = table.list().filter_map(Data::table).flat_map(|stack| {
        let room = [Some(Part::Word(NEXT_PLACE))].into_iter().chain(std::iter::repeat(None));
        stack.list().map(cell).chain(room).take(columns)
    });
    (columns * table.list().count() <= MAX_FEATURES).then(|| features.add_grid(key, columns, cells))
}

/// One reading of a state.
pub struct Walk {
    /// Whether each entry of a list that could be a seat's number is also read as that seat.
    reads_owners: bool,
    /// The addresses of the tables that lead to the present one.
    around: [usize; MAX_FEATURE_DEPTH],
    tables: usize,
}

impl Walk {
    pub fn add_state(features: &mut Features, state: TableRef, reads_owners: bool) {
        let mut walk = Self { reads_owners, around: [0; MAX_FEATURE_DEPTH], tables: 0 };
        walk.add_table(features, Key::text(b"state"), state, 0);
        features.is_past_a_limit |= features.view.len() > MAX_FEATURES;
    }

    fn add_table(&mut self, features: &mut Features, key: Key, table: TableRef, depth: usize) {
        if self.around[..depth].contains(&table.address()) {
            return;
        } else if depth == MAX_FEATURE_DEPTH || features.view.len().max(self.tables) > MAX_FEATURES
        {
            features.is_past_a_limit = true;
            return;
        }
        (self.around[depth], self.tables) = (table.address(), self.tables + 1);
        let len = table.len_as_row();
        let is_by_seat = len == Some(features.seats);
        let is_grid = len.is_some_and(|len| {
            len >= LEAST_SIDE
                && len * features.seats <= MAX_FEATURES
                && add_grid(features, key, table, len)
        });
        if is_grid && !is_by_seat {
            return self.add_cells(features, key, table);
        } else if self.reads_owners && !is_by_seat && len.is_some_and(|len| len >= LEAST_SIDE) {
            add_stacks(features, key, table);
        }
        let reads_owners = self.reads_owners;
        let mut add = |features: &mut Features, place: Key, anywhere: Key, entry: Data| match entry
        {
            Data::Number(number) => {
                features.amount(key, place, number);
                // With two seats, that a number is 1 or 2 says as much.
                if let Some(seat) =
                    features.as_a_seat(number).filter(|_| features.seats > 2 && !is_by_seat)
                {
                    features.flag(key.with(anywhere), seat);
                }
            }
            Data::Flag(true) => features.flag(key, place),
            Data::Text(_) => {
                features.flag(key.with(place), key_of(entry));
                if anywhere != place && !is_by_seat {
                    features.flag(key.with(anywhere), key_of(entry));
                }
            }
            Data::Table(inner) => {
                self.add_table(features, key.with(place), inner, depth + 1);
                if features.seats > 2 && anywhere != place && !is_by_seat {
                    add_record(features, key.with(anywhere), inner);
                }
            }
            _ => {}
        };
        for (index, entry) in table
            .row()
            .enumerate()
            .filter(|&(_, entry)| entry != Data::Number(0.0) && entry.is_true())
        {
            let by_number = Key::number((index + 1) as f64);
            add(
                features,
                if is_by_seat { features.relative(index) } else { by_number },
                ANY_PLACE,
                entry,
            );
            if reads_owners {
                add_owner(features, key.with(by_number), entry);
            }
        }
        for (name, entry) in table.others().filter(|&(_, entry)| entry != Data::Number(0.0)) {
            let place = part(name).map_or_else(|| key_of_rare_key(name), Part::key);
            add(features, place, if name.number().is_some() { ANY_PLACE } else { place }, entry);
            if reads_owners {
                add_owner(features, key.with(place), entry);
            }
        }
    }

    /// Of a list of equally long rows.
    fn add_cells(&self, features: &mut Features, key: Key, table: TableRef) {
        for (row, cells) in (1..).zip(table.list().filter_map(Data::table)) {
            let columns = cells.len_as_row().unwrap_or_default() as u64;
            for (column, entry) in (1..).zip(cells.list()) {
                // No move's number is taken for such a place.
                let place = ANY_PLACE.with(Key((row - 1) * columns + column - 1));
                match cell(entry) {
                    Some(Part::Number(number)) => features.amount(key, place, number),
                    Some(Part::Word(word)) => features.flag(key, place.with(word)),
                    None => {}
                }
                if self.reads_owners {
                    let [row, column] = [row, column].map(|number| Key::number(number as f64));
                    add_owner(features, key.with(row).with(column), entry);
                }
            }
        }
    }
}

/// A piece is often kept as the number of its seat. Counted on from the seat that looks, it serves for all seats.
#[inline(always)]
fn add_owner(features: &mut Features, place: Key, entry: Data) {
    if let Some(owner) = entry.number().and_then(|number| features.as_a_seat(number)) {
        features.flag(place.with(Key::text(b"owner")), owner);
    }
}

/// Of an entry in a list, such as `{ crew = { 1, 3 }, sabotages = 1 }`. Where it has a group of seats, each of its numbers is
/// put down to that very group and to each member, wherever in the list it stands. Such records are what rules out a deal of roles.
fn add_record(features: &mut Features, list: Key, record: TableRef) {
    for (name, group) in record.others() {
        let Some(group) = group.table().filter(|_| name.text().is_some()) else { continue };
        let member = |features: &Features, entry: Data| features.as_a_seat(entry.number()?);
        let add = |set: u64, entry| Some(set | 1 << member(features, entry)?.0);
        let Some(set) = group.list().try_fold(0, add).filter(|&set| set != 0) else { continue };
        let numbers = record.others().filter_map(|(field, number)| Some((field, number.number()?)));
        for (field, number) in numbers {
            let whole = list.with(key_of(name)).with(key_of(field));
            let is_zero = Key((number == 0.0).into());
            features.amount(whole.with(is_zero), Key(set).with(ANY_PLACE), number.abs().max(1.0));
            for seat in (1..=features.seats as u64).filter(|seat| set >> seat & 1 == 1) {
                features.amount(whole.with(is_zero), Key(seat), number.abs().max(1.0));
            }
        }
    }
}
