//! The engine's data, as a script reads it.

use mlua::{Lua, Table, Value};
use serde_json::Value as Json;

use crate::input::names;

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
