//! The JSON Schema of a scenario file, for editors.

use serde_json::{Map, Value, json};

use super::keys;
use crate::catalogue::{Catalogue, Entry};
use crate::game::{Kind, OptionSpec};
use crate::request;
use crate::request::setting::{Setting, Shape};

pub fn schema(catalogue: &Catalogue) -> String {
    let games: Vec<&str> =
        catalogue.entries().iter().map(|entry| entry.spec.name.as_str()).collect();
    let rules_of = |entry: &Entry| {
        let rules = json!({ "$ref": format!("#/definitions/{}", entry.spec.name) });
        json!({
            "if": { "properties": { "game": { "const": entry.spec.name } } },
            "then": { "properties": { "rules": rules, "study": { "items": { "properties": { "rules": rules } } } } },
        })
    };
    let definition = |entry: &Entry| {
        let options: Map<String, Value> = entry
            .spec
            .options
            .iter()
            .map(|option| (option.name.clone(), option_schema(option)))
            .collect();
        (
            entry.spec.name.clone(),
            json!({ "type": "object", "properties": options, "additionalProperties": false }),
        )
    };
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "playtest scenario" });
    for (name, value) in
        table(&keys::of_a_scenario(), "game", &games).as_object().into_iter().flatten()
    {
        schema[name] = value.clone();
    }
    schema["allOf"] = catalogue.entries().iter().map(rules_of).collect();
    schema["definitions"] = catalogue.entries().iter().map(definition).collect();
    format!("{schema:#}\n")
}

fn table(keys: &[Setting], required: &str, games: &[&str]) -> Value {
    let property = |key: &Setting| {
        let one = json!({ "type": ["string", "number", "boolean"] });
        let list = json!({ "type": ["string", "number", "boolean", "array"], "items": one });
        let mut schema = match key.shape {
            Shape::Text | Shape::Output => json!({ "type": "string" }),
            Shape::Number => json!({ "type": ["number", "string"] }),
            Shape::Flag => json!({ "type": ["boolean", "string"] }),
            Shape::List | Shape::Commas => list,
            Shape::Game => {
                json!({ "anyOf": [{ "enum": games }, { "type": "string", "pattern": "\\.luau$" }] })
            }
            Shape::Variants => {
                json!({ "type": "array", "items": table(&keys::VARIANT, "name", games) })
            }
            Shape::StudyKind => {
                json!({ "enum": request::KINDS.iter().map(|kind| kind.name).collect::<Vec<_>>() })
            }
            Shape::Rules => json!({ "type": "object" }),
            Shape::Pairs => json!({ "type": "object", "additionalProperties": list }),
            Shape::Studies => {
                json!({ "type": "array", "items": table(&keys::of_a_study(), "kind", games) })
            }
            Shape::Targets => {
                json!({ "type": "array", "items": table(&keys::TARGET, "metric", games) })
            }
        };
        schema["description"] = match key.flag {
            "" => key.help.into(),
            flag => format!("As {flag}: {}", key.help).into(),
        };
        (key.key.to_string(), schema)
    };
    json!({ "type": "object", "required": [required], "additionalProperties": false, "properties": keys.iter().map(property).collect::<Map<_, _>>() })
}

/// Text is allowed beside a number or flag, for forms such as `"none"`, `"15%"` and `"yes"`.
fn option_schema(option: &OptionSpec) -> Value {
    let mut schema = match &option.kind {
        Kind::Whole { min, max } | Kind::Limit { min, max } => {
            json!({ "type": ["integer", "string"], "minimum": min, "maximum": max })
        }
        Kind::Decimal { min, max } => {
            json!({ "type": ["number", "string"], "minimum": min, "maximum": max })
        }
        Kind::Flag => json!({ "type": ["boolean", "string"] }),
        Kind::Choice { choices } => json!({ "enum": choices }),
    };
    schema["description"] = format!("{} (default: {})", option.about, option.default).into();
    schema
}
