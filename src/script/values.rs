//! Plain data between Luau and the engine.

use mlua::{Lua, Table, Value};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::game::{Atom, Graph};
use crate::input::names;

/// Stands for a function.
pub const FUNCTION: &str = "<function>";

pub fn not_plain(what: &str) -> mlua::Error {
    mlua::Error::runtime(format!(
        "{what}: a state holds only numbers, text, booleans, and tables of them"
    ))
}

/// Every table in it is read-only.
pub fn to_luau(lua: &Lua, data: &Json) -> mlua::Result<Value> {
    let table = match data {
        Json::Null => return Ok(Value::Nil),
        Json::Bool(flag) => return Ok(Value::Boolean(*flag)),
        Json::Number(number) => return Ok(Value::Number(number.as_f64().unwrap_or_default())),
        Json::String(text) => return lua.create_string(text).map(Value::String),
        Json::Array(entries) => lua.create_sequence_from(
            entries.iter().map(|entry| to_luau(lua, entry)).collect::<mlua::Result<Vec<_>>>()?,
        )?,
        Json::Object(fields) => {
            let table = lua.create_table_with_capacity(0, fields.len())?;
            fields
                .iter()
                .try_for_each(|(key, field)| table.raw_set(key.as_str(), to_luau(lua, field)?))?;
            table
        }
    };
    table.set_readonly(true);
    Ok(Value::Table(table))
}

/// As [`to_luau`], but to read a field that `data` lacks is an error, so that no typo passes as `nil`.
pub fn to_strict(lua: &Lua, data: &Json, owner: &'static str) -> mlua::Result<Value> {
    let converted = to_luau(lua, data)?;
    if let (Value::Table(table), Some(fields)) = (&converted, data.as_object()) {
        table.set_readonly(false);
        table.set_metatable(Some(strictness(lua, fields.keys().cloned().collect(), owner)?))?;
        table.set_readonly(true);
    }
    Ok(converted)
}

/// A metatable under which only the `known` fields can be read.
pub fn strictness(lua: &Lua, known: Vec<String>, owner: &'static str) -> mlua::Result<Table> {
    let missing = lua.create_function(move |_, (_, key): (Value, String)| {
        if known.contains(&key) {
            return Ok(Value::Nil);
        }
        let lacks = format!("{owner} has no");
        let advice = match names::find(&key, known.iter().map(String::as_str), &lacks) {
            Ok(meant) => format!("{lacks} `{key}`; write `{}`", known[meant]),
            Err(error) => error.to_string().replace("\n  =", ";"),
        };
        Err(mlua::Error::runtime(advice))
    })?;
    lua.create_table_from([("__index", missing)])
}

/// Every table in it is read-only.
pub fn graph_to_luau(lua: &Lua, graph: &Graph) -> mlua::Result<Value> {
    let tables: Vec<Table> =
        graph.tables.iter().map(|_| lua.create_table()).collect::<mlua::Result<_>>()?;
    let value = |atom: &Atom| match *atom {
        Atom::Flag(flag) => Ok(Value::Boolean(flag)),
        Atom::Number(number) => Ok(Value::Number(number)),
        Atom::Text(ref text) => lua.create_string(text).map(Value::String),
        Atom::Table(table) => Ok(Value::Table(tables[table].clone())),
    };
    for (table, entries) in tables.iter().zip(&graph.tables) {
        entries.iter().try_for_each(|(key, entry)| table.raw_set(value(key)?, value(entry)?))?;
        table.set_readonly(true);
    }
    graph.root.as_ref().map_or(Ok(Value::Nil), value)
}

pub fn to_graph(value: &Value) -> mlua::Result<Graph> {
    let mut found: Vec<Table> = Vec::new();
    let mut places = FxHashMap::default();
    let mut atom = |value: Value, found: &mut Vec<Table>| match value {
        Value::Boolean(flag) => Ok(Atom::Flag(flag)),
        Value::Integer(whole) => Ok(Atom::Number(whole as f64)),
        Value::Number(number) => Ok(Atom::Number(number)),
        Value::String(text) => Ok(Atom::Text(text.as_bytes()[..].into())),
        Value::Function(_) => Ok(Atom::Text(FUNCTION.as_bytes().into())),
        Value::Table(table) => {
            Ok(Atom::Table(*places.entry(table.to_pointer()).or_insert_with(|| {
                found.push(table);
                found.len() - 1
            })))
        }
        other => Err(not_plain(&format!("there is a {} where data should be", other.type_name()))),
    };
    let root = (!value.is_nil()).then(|| atom(value.clone(), &mut found)).transpose()?;
    let mut tables = Vec::new();
    while let Some(table) = found.get(tables.len()).cloned() {
        let mut entries = Vec::new();
        table.for_each(|key: Value, entry: Value| {
            entries.push((atom(key, &mut found)?, atom(entry, &mut found)?));
            Ok(())
        })?;
        tables.push(entries);
    }
    Ok(Graph { root, tables })
}

pub fn graph_to_json(graph: &Graph) -> mlua::Result<Json> {
    graph.to_json().ok_or_else(|| not_plain("its tables are nested more than 64 deep"))
}

pub fn to_json(value: &Value) -> mlua::Result<Json> {
    graph_to_json(&to_graph(value)?)
}

/// Text without its quotes, and anything else as JSON.
pub fn as_text(data: &Json) -> String {
    data.as_str().map_or_else(|| data.to_string(), String::from)
}
