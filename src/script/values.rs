//! Plain data between Luau and the engine.

use mlua::{Lua, Value};
use serde_json::{Map, Value as Json};

use crate::game::Digest;
use crate::input::names;

const MAX_NESTING: usize = 64;

/// Stands for a function in a declaration.
pub const FUNCTION: &str = "<function>";

fn not_plain(what: &str) -> mlua::Error {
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
        let known: Vec<String> = fields.keys().cloned().collect();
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
        table.set_readonly(false);
        table.set_metatable(Some(lua.create_table_from([("__index", missing)])?))?;
        table.set_readonly(true);
    }
    Ok(converted)
}

/// A table with the keys 1, 2, 3… is a list. The keys of any other are sorted, as text.
pub fn to_json(value: &Value, allows_functions: bool) -> mlua::Result<Json> {
    convert(value, allows_functions, 0)
}

fn convert(value: &Value, allows_functions: bool, depth: usize) -> mlua::Result<Json> {
    Ok(match value {
        Value::Nil => Json::Null,
        Value::Boolean(flag) => (*flag).into(),
        Value::Integer(number) => (*number).into(),
        Value::Number(number) => (*number).into(),
        Value::String(text) => text.to_string_lossy().into(),
        Value::Function(_) if allows_functions => FUNCTION.into(),
        Value::Table(_) if depth == MAX_NESTING => {
            return Err(not_plain("a table holds itself, or is nested more than 64 deep"));
        }
        Value::Table(table) => {
            let mut fields = Vec::new();
            table.for_each(|key: Value, field: Value| {
                fields.push((
                    convert(&key, false, MAX_NESTING)?,
                    convert(&field, allows_functions, depth + 1)?,
                ));
                Ok(())
            })?;
            if fields.iter().all(|(key, _)| {
                key.as_u64().is_some_and(|place| (1..=fields.len() as u64).contains(&place))
            }) {
                fields.sort_by_key(|(key, _)| key.as_u64());
                return Ok(fields.into_iter().map(|(_, field)| field).collect());
            }
            let mut fields: Map<String, Json> =
                fields.into_iter().map(|(key, field)| (as_text(&key), field)).collect();
            fields.sort_keys();
            fields.into()
        }
        other => {
            return Err(not_plain(&format!(
                "there is a {} where data should be",
                other.type_name()
            )));
        }
    })
}

/// Text without its quotes, and anything else as JSON.
pub fn as_text(data: &Json) -> String {
    data.as_str().map_or_else(|| data.to_string(), String::from)
}

/// The same for equal data, whatever the order in which a table's keys were set.
pub fn digest(value: &Value, depth: usize) -> mlua::Result<Digest> {
    let number = |number: f64| Digest::default().with(2).with((number + 0.0).to_bits());
    Ok(match value {
        Value::Boolean(flag) => Digest::default().with(u64::from(*flag)),
        Value::Integer(whole) => number(*whole as f64),
        Value::Number(decimal) => number(*decimal),
        Value::String(text) => Digest::default().with(3).with_bytes(&text.as_bytes()),
        Value::Table(table) if depth < MAX_NESTING => {
            let mut sum = Digest::default();
            table.for_each(|key: Value, field: Value| {
                sum = sum.and(digest(&key, MAX_NESTING)?.then(digest(&field, depth + 1)?));
                Ok(())
            })?;
            Digest::default().with(4).then(sum)
        }
        other => return Err(not_plain(&format!("this {} cannot be kept", other.type_name()))),
    })
}
