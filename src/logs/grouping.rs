//! Which rows of a log belong to one play.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells;
use super::columns::{Columns, mapping};
use super::headings::Role;
use super::table::{Row, Table};
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::input::names::quote;

/// The rows of each play.
pub fn groups<'a>(table: &'a Table, columns: &Columns) -> Result<Vec<Vec<&'a Row>>> {
    let has = |role| columns.place(role, None).is_some();
    if columns.is_wide() || ![Role::Play, Role::Seat, Role::Player].into_iter().any(has) {
        if !columns.is_wide() {
            refuse_another_grouping(table, columns)?;
        }
        return Ok(table.rows.iter().map(|row| vec![row]).collect());
    } else if !has(Role::Play) && !has(Role::Seat) && !has(Role::Date) {
        return Err(Error::input("nothing tells which rows belong to one play").fix(
            "add a column `play` with its number, or name one with `--column play=HEADING`.",
        ));
    }
    let (mut groups, mut places) = (Vec::<Vec<&Row>>::new(), FxHashMap::default());
    let mut returns = 0;
    for (number, row) in table.rows.iter().enumerate() {
        let cell = |role| columns.cell(row, role, None);
        // Each player's row may have been stamped with the time at which it was typed.
        let date =
            cell(Role::Date).map(|date| if has(Role::Play) { cells::day(date) } else { date });
        let key = [cell(Role::Play), date, cell(Role::Version)];
        let mut place = *places.entry(key).or_insert(groups.len());
        // With no number for the play, the next one starts where a seat or a player comes again.
        let is_again = |role| {
            let mut earlier = groups.get(place).into_iter().flatten();
            cell(role).is_some()
                && earlier.any(|other| columns.cell(other, role, None) == cell(role))
        };
        if !has(Role::Play)
            && is_again(if has(Role::Seat) && cell(Role::Seat).is_some() {
                Role::Seat
            } else {
                Role::Player
            })
        {
            place = groups.len();
            places.insert(key, place);
        }
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        let last = groups[place].last();
        returns +=
            usize::from(last.is_some_and(|last| !std::ptr::eq(*last, &table.rows[number - 1])));
        groups[place].push(row);
    }
    if !table.is_an_export {
        refuse_a_doubtful_number(table, columns, &groups, returns)?;
    }
    Ok(groups)
}

/// A column such as `id` may as well number people. Something must tell the rows of a play apart;
/// and if they lie scattered, as `returns` counts, that must be a seat or a player.
fn refuse_a_doubtful_number(
    table: &Table,
    columns: &Columns,
    groups: &[Vec<&Row>],
    returns: usize,
) -> Result<()> {
    let has = |role| columns.place(role, None).is_some();
    let Some(column) = columns.place(Role::Play, None).filter(|&column| !columns.is_sure(column))
    else {
        return Ok(());
    };
    let is_confirmed = has(Role::Seat)
        || has(Role::Player)
        || (2 * returns < groups.len()
            && [Role::Faction, Role::Team, Role::Winner, Role::Place].into_iter().any(has));
    if is_confirmed || groups.len() == table.rows.len() {
        return Ok(());
    }
    Err(two_groupings(table, column, groups.len()))
}

/// Each row is about to be read as a play, though some column may divide them into plays.
fn refuse_another_grouping(table: &Table, columns: &Columns) -> Result<()> {
    let outcomes =
        [Role::Winner, Role::Place].into_iter().find_map(|role| columns.place(role, None));
    for (column, read_as) in columns.all.iter().enumerate() {
        let may_divide = match read_as.role {
            Role::Other => true,
            Role::Date => outcomes.is_some(),
            _ => false,
        };
        if !may_divide || columns.is_named(column) {
            continue;
        }
        let runs = Vec::from_iter(table.rows.chunk_by(|a, b| a.cells[column] == b.cells[column]));
        let keys = FxHashSet::from_iter(runs.iter().map(|rows| rows[0].cell(column)));
        let is_a_play = |rows: &&&[Row]| {
            let has_winner_and_loser = |outcome: usize| {
                let has_won = |row: &Row| row.cell(outcome).and_then(cells::mark) == Some(true);
                rows.iter().any(has_won) && !rows.iter().all(has_won)
            };
            (2..=MAX_SEATS).contains(&rows.len()) && outcomes.is_none_or(has_winner_and_loser)
        };
        let plays = runs.iter().filter(is_a_play).count();
        if plays > 2 && keys.len() == runs.len() && 10 * plays >= 9 * runs.len() {
            return Err(two_groupings(table, column, runs.len()));
        }
    }
    Ok(())
}

fn two_groupings(table: &Table, column: usize, plays: usize) -> Error {
    let (heading, rows) = (&table.headings[column], table.rows.len());
    Error::input(format!(
        "it has {plays} plays if the rows with the same {} are one play, and {rows} if each row is one",
        quote(heading)
    ))
    .fix(format!("say which, with {} or {}.", mapping("play", heading), mapping("other", heading)))
}
