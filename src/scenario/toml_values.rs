//! TOML as typed text with its place in the file, and advice where it is not TOML.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::input::names::{self, quote};
use crate::input::source::{Source, printable};
use crate::input::typed::{Origin, Typed};
use crate::request::setting::Setting;

/// The most that tables and lists may lie within each other.
const MAX_NESTING: usize = 64;

/// A key and its value.
#[derive(Clone)]
pub struct Item<'a> {
    pub name: String,
    value: &'a DeValue<'a>,
    source: &'a Arc<Source>,
    span: Range<usize>,
}

/// The items of a table, under the names of the known keys.
pub struct Fields<'a>(pub Vec<(Setting, Item<'a>)>);

pub fn parse(source: &Arc<Source>) -> Result<Spanned<DeValue<'_>>> {
    let table = DeTable::parse(&source.text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let refusal = Error::input(format!(
            "this is not valid TOML: {}",
            error.message().trim().replace('\n', "; ")
        ));
        Origin::File(source.clone(), span.clone())
            .blame(refusal.fix(advice(source.line_at(span.start).2, error.message())))
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// The likely fix for a line that is not TOML.
fn advice(line: &str, message: &str) -> String {
    let straight = line.trim().replace(['“', '”', '„', '‘', '’'], "\"").replace('\u{a0}', " ");
    let pair = line
        .split('#')
        .next()
        .and_then(|line| line.split_once('='))
        .map(|(key, value)| (key.trim(), value.trim()));
    match pair {
        _ if straight != line.trim() => format!("use straight quotes and plain spaces: {}.", quote(&straight)),
        _ if straight.starts_with("```") => "remove the lines of backticks, which are not part of the scenario.".into(),
        _ if message.contains("duplicate") => "keep one of them. Each study starts with `[[study]]`, and each target with `[[target]]`.".into(),
        _ if message.contains("recurs") => format!("tables and lists may be nested {MAX_NESTING} deep."),
        Some((key, "")) => format!("give {} a value, or remove the line.", quote(key)),
        Some((key, value)) if value.replacen(',', ".", 1).parse::<f64>().is_ok() && crate::input::numbers::whole(value).is_err() => {
            format!("write {}.", quote(&format!("{key} = {}", value.replacen(',', ".", 1).parse::<f64>().unwrap_or_default())))
        }
        Some((key, value)) if !value.contains(['"', '\'', '[', '{']) => format!("put it in quotes: {}.", quote(&format!("{key} = \"{value}\""))),
        _ => "each line is `key = value`, with text in double quotes, or a heading such as `[rules]` or `[[study]]`.".into(),
    }
}

impl<'a> Item<'a> {
    pub fn document(value: &'a Spanned<DeValue<'a>>, source: &'a Arc<Source>) -> Self {
        Self { name: "scenario".into(), value: value.get_ref(), source, span: 0..0 }
    }

    pub fn origin(&self) -> Origin {
        Origin::File(self.source.clone(), self.span.clone())
    }

    pub fn refuse(&self, cause: impl Into<String>, fix: impl Into<String>) -> Error {
        self.origin().blame(Error::input(cause).fix(fix))
    }

    /// Text, a number or a flag, as it would be typed on the command line.
    pub fn one(&self) -> Result<Typed> {
        let text = match self.value {
            DeValue::String(text) => text.trim().into(),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(number.as_str().into(), |number| number.to_string()),
            DeValue::Float(number) => number.as_str().into(),
            DeValue::Boolean(flag) => flag.to_string(),
            other => {
                return Err(self.refuse(
                    format!("{} takes one value, not this {}", quote(&self.name), other.type_str()),
                    "give a number, or text in double quotes.",
                ));
            }
        };
        Ok(Typed { text, origin: self.origin() })
    }

    /// The entries of a list. Anything else is a list of one.
    pub fn each(&self) -> Vec<Self> {
        match self.value {
            DeValue::Array(entries) => entries
                .iter()
                .map(|entry| Self { value: entry.get_ref(), span: entry.span(), ..self.clone() })
                .collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn many(&self) -> Result<Vec<Typed>> {
        let values: Vec<Typed> = self.each().iter().map(Self::one).collect::<Result<_>>()?;
        if values.is_empty() {
            Err(self.refuse(
                format!("{} is an empty list", quote(&self.name)),
                "fill it, or remove the line.",
            ))
        } else {
            Ok(values)
        }
    }

    /// A list as the command line has it, with commas.
    pub fn joined(&self) -> Result<Typed> {
        Ok(Typed {
            text: self.many()?.iter().map(AsRef::as_ref).collect::<Vec<&str>>().join(","),
            origin: self.origin(),
        })
    }

    fn items(&self) -> Result<Vec<Self>> {
        let DeValue::Table(table) = self.value else {
            let name = &self.name;
            return Err(self.refuse(
                format!("{} takes keys with values", quote(name)),
                format!("write `{name} = {{ key = value }}`, or put them under a heading."),
            ));
        };
        Ok(table
            .iter()
            .map(|(key, value)| Self {
                name: key.get_ref().to_string(),
                value: value.get_ref(),
                span: key.span(),
                source: self.source,
            })
            .collect())
    }

    /// The items of a table with keys of the user's choice. A table within it adds to the name, with a dot.
    pub fn pairs(&self) -> Result<Vec<Self>> {
        let mut pairs = Vec::new();
        for item in self.items()? {
            if !item.value.is_table() {
                pairs.push(item);
                continue;
            }
            let inner = item
                .pairs()?
                .into_iter()
                .map(|inner| Self { name: format!("{}.{}", item.name, inner.name), ..inner })
                .collect::<Vec<_>>();
            if inner.is_empty()
                || inner.iter().any(|inner| inner.name.matches('.').count() >= MAX_NESTING)
            {
                return Err(item.refuse(
                    format!(
                        "{} is empty, or nested more than {MAX_NESTING} deep",
                        quote(&item.name)
                    ),
                    "give it a value.",
                ));
            }
            pairs.extend(inner);
        }
        Ok(pairs)
    }

    /// The items of a table, each of which must be one of these keys. `whose` is "a study".
    pub fn fields(&self, keys: &[Setting], whose: &str) -> Result<Fields<'a>> {
        let mut fields = Fields(Vec::new());
        for item in self.items()? {
            let found = names::find(
                &item.name,
                keys.iter().map(|key| key.key),
                &format!("{whose} has no key"),
            );
            let key = keys[found.map_err(|error| item.origin().blame(error))?];
            if fields.get(key.key).is_some() {
                return Err(
                    item.refuse(format!("`{}` is given twice", key.key), "keep one of them.")
                );
            }
            fields.0.push((key, item));
        }
        Ok(fields)
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&Item<'a>> {
        self.0.iter().find(|(key, _)| key.key == name).map(|(_, item)| item)
    }

    pub fn one(&self, name: &str) -> Result<Option<Typed>> {
        self.get(name).map(Item::one).transpose()
    }

    /// Text for people, on one line.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let tidy =
            |typed: Typed| printable(&typed.text).split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(self.one(name)?.map(tidy).filter(|text| !text.is_empty()))
    }

    pub fn each(&self, name: &str) -> Vec<Item<'a>> {
        self.get(name).map(Item::each).unwrap_or_default()
    }

    pub fn pairs(&self, name: &str) -> Result<Vec<Item<'a>>> {
        self.get(name).map_or(Ok(Vec::new()), Item::pairs)
    }
}
