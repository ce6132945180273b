//! A script's data as JSON, which has no keys but texts, and no tables that are shared.

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::raw::{Data, TableRef};
use super::values::not_plain;

/// Stands for a function.
pub const FUNCTION: &str = "<function>";

const MAX_DEPTH: usize = 64;

/// Past this many values, shared tables are no longer written out in each of their places.
const MAX_VALUES: usize = 1_000_000;

/// By the address of each table, the keys that lead to it by the shortest way.
type Homes = FxHashMap<usize, Vec<String>>;

/// A table with the keys 1, 2, 3… is a list. The keys of any other are sorted, as text.
///
/// If a table leads back to itself, each is written once, where it is nearest the top, and is
/// `{"same_as": [KEY, …]}` elsewhere.
pub fn to_json(data: Data) -> mlua::Result<Json> {
    let json = unfolded(data, 0, &mut { MAX_VALUES })
        .or_else(|| Some(with_references(data, &mut Vec::new(), &homes(data)?)));
    json.ok_or_else(|| not_plain("its tables are nested more than 64 deep"))
}

/// A table has no value of its own.
pub fn scalar(data: Data) -> Json {
    match data {
        Data::Flag(flag) => flag.into(),
        Data::Number(number) if (number as i64) as f64 == number => (number as i64).into(),
        Data::Number(number) => number.into(),
        Data::Text(text) => String::from_utf8_lossy(text.bytes()).into(),
        Data::Function(_) => FUNCTION.into(),
        Data::Nil | Data::Table(_) => Json::Null,
    }
}

/// Text without its quotes, and anything else as JSON.
pub fn as_text(data: &Json) -> String {
    data.as_str().map_or_else(|| data.to_string(), String::from)
}

/// A move as text, part by part.
pub fn as_parts(chosen: &Json) -> Vec<String> {
    chosen
        .as_array()
        .map_or_else(|| vec![as_text(chosen)], |parts| parts.iter().map(as_text).collect())
}

fn is_list(table: TableRef) -> bool {
    table.len_as_row().is_some() || table.list().count() == table.entries().count()
}

/// A key that is a table is named by its own entries.
fn name(key: Data<'_>) -> Cow<'_, str> {
    let text = |data| as_text(&scalar(data));
    match key {
        Data::Text(text) => String::from_utf8_lossy(text.bytes()),
        Data::Table(table) => {
            let entries = table.entries().map(|(key, value)| [text(key), text(value)].join(": "));
            let mut entries = Vec::from_iter(entries);
            entries.sort();
            format!("({})", entries.join(", ")).into()
        }
        other => text(other).into(),
    }
}

/// In the order in which they are written. A list's keys are counted from 1.
fn named_entries(table: TableRef<'_>) -> Vec<(Cow<'_, str>, Data<'_>)> {
    if is_list(table) {
        return (1..).map(|key: u64| key.to_string().into()).zip(table.list()).collect();
    }
    let mut entries = Vec::from_iter(table.entries().map(|(key, value)| (name(key), value)));
    entries.sort_by(|one, other| one.0.cmp(&other.0));
    entries
}

/// Every table is written wherever it is met. `None` if that is too deep, or uses up the `allowance`.
fn unfolded(data: Data, depth: usize, allowance: &mut usize) -> Option<Json> {
    *allowance = allowance.checked_sub(1)?;
    let Data::Table(table) = data else { return Some(scalar(data)) };
    let mut inner = |value| unfolded(value, depth + 1, allowance);
    if depth == MAX_DEPTH {
        return None;
    } else if is_list(table) {
        return table.list().map(inner).collect();
    }
    let entries = named_entries(table);
    let mut fields = Map::with_capacity(entries.len());
    for (key, value) in entries {
        fields.insert(key.into(), inner(value)?);
    }
    Some(fields.into())
}

/// `None` if some table is too deep by any way.
fn homes(root: Data) -> Option<Homes> {
    let (mut homes, mut waiting) =
        (Homes::default(), VecDeque::from([(root.table()?, Vec::new())]));
    while let Some((table, path)) = waiting.pop_front() {
        if homes.contains_key(&table.address()) {
            continue;
        } else if path.len() == MAX_DEPTH {
            return None;
        }
        for (key, value) in named_entries(table) {
            waiting.extend(value.table().map(|inner| (inner, [&path[..], &[key.into()]].concat())));
        }
        homes.insert(table.address(), path);
    }
    Some(homes)
}

fn with_references(data: Data, path: &mut Vec<String>, homes: &Homes) -> Json {
    let Data::Table(table) = data else { return scalar(data) };
    let home = &homes[&table.address()];
    if home != path {
        return json!({ "same_as": home });
    }
    let written = named_entries(table).into_iter().map(|(key, value)| {
        path.push(key.to_string());
        let value = with_references(value, path, homes);
        path.pop();
        (key.into_owned(), value)
    });
    if is_list(table) { written.map(|(_, value)| value).collect() } else { written.collect() }
}
