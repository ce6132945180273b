//! Declared options and their values. Flags, listings, errors and footers all come from these.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::error::{Error, Result};
use crate::input::{names, numbers};

/// The value of an option. `Unlimited` is `null` in JSON.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Whole(u32),
    Decimal(f64),
    Flag(bool),
    Word(String),
    Unlimited,
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(f64::from(number)),
            Self::Decimal(number) => Some(number),
            _ => None,
        }
    }

    pub fn for_toml(&self) -> String {
        match self {
            Self::Word(_) | Self::Unlimited => serde_json::json!(self.to_string()).to_string(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(formatter),
            Self::Decimal(number) => number.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
            Self::Unlimited => "none".fmt(formatter),
        }
    }
}

/// The values that an option may take. Ranges include both ends.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    Whole {
        min: u32,
        max: u32,
    },
    /// A whole number, or no limit.
    Limit {
        min: u32,
        max: u32,
    },
    Decimal {
        min: f64,
        max: f64,
    },
    Flag,
    Choice {
        choices: Vec<String>,
    },
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole { min, max } => write!(formatter, "{min} to {max}"),
            Self::Limit { min, max } => write!(formatter, "{min} to {max}, or none"),
            Self::Decimal { min, max } => write!(formatter, "{min} to {max}"),
            Self::Flag => write!(formatter, "true or false"),
            Self::Choice { choices } => write!(formatter, "{}", choices.join(", ")),
        }
    }
}

/// Why an option exists.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// A number or switch in the rules.
    Rule,
    /// The rule text is unclear, and could also mean any of these.
    Reading(Vec<Value>),
    /// A value of a model that nobody has measured, with the ends of its plausible range.
    Estimate(Vec<Value>),
    /// A trait that says how well a player plays, with its other values.
    Level(Vec<Value>),
}

/// One option of a game, or one parameter of a strategy.
#[derive(Debug, Clone, PartialEq)]
pub struct OptionSpec {
    pub name: String,
    /// As it reads in a sentence: "the goal". That of a switch stands for its being on.
    pub title: Option<String>,
    /// Each follows "with": "the house ending".
    pub value_titles: Vec<(Value, String)>,
    pub about: String,
    pub kind: Kind,
    pub default: Value,
    pub role: Role,
    /// Between the game's own strategies, games under any two values run alike until one ends.
    pub only_at_the_end: bool,
    /// A value that makes the changes of several others at once.
    pub combination: Option<(Value, Vec<Value>)>,
}

impl OptionSpec {
    fn new(name: &str, kind: Kind, default: Value, about: &str) -> Self {
        Self {
            name: name.into(),
            title: None,
            value_titles: Vec::new(),
            about: about.into(),
            kind,
            default,
            role: Role::Rule,
            only_at_the_end: false,
            combination: None,
        }
    }

    pub fn whole(name: &str, default: u32, (min, max): (u32, u32), about: &str) -> Self {
        Self::new(name, Kind::Whole { min, max }, Value::Whole(default), about)
    }

    /// A limit that is off by default.
    pub fn limit(name: &str, min: u32, max: u32, about: &str) -> Self {
        Self::new(name, Kind::Limit { min, max }, Value::Unlimited, about)
    }

    pub fn decimal(name: &str, default: f64, min: f64, max: f64, about: &str) -> Self {
        Self::new(name, Kind::Decimal { min, max }, Value::Decimal(default), about)
    }

    pub fn flag(name: &str, default: bool, about: &str) -> Self {
        Self::new(name, Kind::Flag, Value::Flag(default), about)
    }

    /// The first choice is the default.
    pub fn choice(name: &str, choices: &[&str], about: &str) -> Self {
        let default = Value::Word(choices[0].into());
        let choices = choices.iter().map(|&choice| choice.into()).collect();
        Self::new(name, Kind::Choice { choices }, default, about)
    }

    /// The cap that every game declares.
    pub fn max_turns(default: u32, max: u32) -> Self {
        let about = "A game with no result after this turn is unfinished";
        Self::whole("max_turns", default, (1, max), about)
            .titled("the turn limit")
            .only_at_the_end()
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Gives a title to each choice in its order, or to a switch that is off and then on.
    pub fn with_titles(self, titles: &[&str]) -> Self {
        let titles = titles.iter().map(|&title| title.into());
        Self { value_titles: self.choices().into_iter().zip(titles).collect(), ..self }
    }

    /// Gives each whole number up to `most` its title.
    pub fn with_numbered_titles(self, most: u32, title: impl Fn(u32) -> String) -> Self {
        let titles = (0..=most).map(|number| (Value::Whole(number), title(number)));
        Self { value_titles: titles.collect(), ..self }
    }

    /// Marks a flag or choice as a reading: each of its other values is plausible too.
    pub fn reading(self) -> Self {
        Self { role: Role::Reading(self.other_choices()), ..self }
    }

    pub fn level(self) -> Self {
        Self { role: Role::Level(self.other_choices()), ..self }
    }

    pub fn estimated(self, ends: &[f64]) -> Self {
        Self { role: Role::Estimate(ends.iter().copied().map(Value::Decimal).collect()), ..self }
    }

    pub fn only_at_the_end(self) -> Self {
        Self { only_at_the_end: true, ..self }
    }

    pub fn combining(self, whole: &str, parts: &[&str]) -> Self {
        let word = |word: &&str| Value::Word(word.to_string());
        Self { combination: Some((word(&whole), parts.iter().map(word).collect())), ..self }
    }

    /// The values that a verdict should survive, the default first. None for a plain rule.
    pub fn plausible(&self) -> impl Iterator<Item = &Value> {
        let others = match &self.role {
            Role::Rule => &[][..],
            Role::Reading(others) | Role::Estimate(others) | Role::Level(others) => others,
        };
        others.first().map(|_| &self.default).into_iter().chain(others)
    }

    /// Of a switch or a choice.
    pub fn choices(&self) -> Vec<Value> {
        match &self.kind {
            Kind::Choice { choices } => choices.iter().cloned().map(Value::Word).collect(),
            Kind::Flag => vec![Value::Flag(false), Value::Flag(true)],
            _ => unreachable!("a number has no list of choices"),
        }
    }

    fn other_choices(&self) -> Vec<Value> {
        self.choices().into_iter().filter(|other| *other != self.default).collect()
    }

    /// Marks a number as a reading, with the other plausible value.
    pub fn or_read_as(self, other: u32) -> Self {
        Self { role: Role::Reading(vec![Value::Whole(other)]), ..self }
    }

    /// A number moved by this part of itself, and a whole one by at least 1. It stays in range,
    /// and is `None` if that leaves it as it was.
    pub fn moved(&self, from: &Value, part: f64) -> Option<Value> {
        let number = from.number()?;
        let moved = match self.kind {
            Kind::Whole { min, max } | Kind::Limit { min, max } => {
                let step = libm::round(number * part.abs()).max(1.0).copysign(part);
                Value::Whole(((number + step) as u32).clamp(min, max))
            }
            Kind::Decimal { min, max } => {
                let step = part * if number == 0.0 { (max - min).min(1.0) } else { number.abs() };
                Value::Decimal((libm::round((number + step) * 1e6) / 1e6 + 0.0).clamp(min, max))
            }
            _ => return None,
        };
        (moved != *from).then_some(moved)
    }

    /// Reads a typed value and checks its range.
    pub fn parse(&self, typed: &str) -> Result<Value> {
        let is_any = |words: &[&str]| words.iter().any(|word| names::same(typed, word));
        let refusal = |why: &str| {
            let error =
                Error::input(format!("{} is {why} for `{}`", names::quote(typed), self.name));
            numbers::range_advice(typed)
                .into_iter()
                .fold(error, Error::fix)
                .fix(format!("`{}` takes {}.", self.name, self.kind))
        };
        match self.kind {
            Kind::Limit { .. } if is_any(&["none", "unlimited", "no limit", "no_limit", "all"]) => {
                Ok(Value::Unlimited)
            }
            Kind::Whole { min, max } | Kind::Limit { min, max } => {
                let number = numbers::whole(typed)
                    .map_err(|_| refusal("not a whole number, so not valid"))?;
                let number =
                    u32::try_from(number).ok().filter(|number| (min..=max).contains(number));
                number.map(Value::Whole).ok_or_else(|| refusal("out of range"))
            }
            Kind::Decimal { min, max } => {
                let number = numbers::decimal(typed).map_err(|error| error.within(&self.name))?;
                let number = (min..=max).contains(&number).then_some(Value::Decimal(number + 0.0));
                number.ok_or_else(|| refusal("out of range"))
            }
            Kind::Flag if is_any(&["true", "yes", "on", "1"]) => Ok(Value::Flag(true)),
            Kind::Flag if is_any(&["false", "no", "off", "0"]) => Ok(Value::Flag(false)),
            Kind::Flag => Err(refusal("not valid")),
            Kind::Choice { ref choices } => {
                let lacks = format!("`{}` has no choice", self.name);
                let found = names::find(typed, choices.iter().map(String::as_str), &lacks)?;
                Ok(Value::Word(choices[found].clone()))
            }
        }
    }
}

/// A value for every declared option, in the declared order.
///
/// Asking for an undeclared name, or for the wrong type, is a bug in the game and panics.
#[derive(Clone, Default)]
pub struct Settings {
    /// Shared between copies, as a sheet of cards makes thousands of options.
    names: Option<Arc<Names>>,
    values: Vec<Value>,
}

struct Names {
    in_order: Vec<String>,
    positions: FxHashMap<String, usize>,
}

impl Settings {
    pub const NONE: Self = Self { names: None, values: Vec::new() };

    fn of<'a>(options: impl Iterator<Item = (&'a str, &'a Value)>) -> Self {
        let (in_order, values): (Vec<String>, Vec<Value>) =
            options.map(|(name, value)| (name.into(), value.clone())).unzip();
        let positions = in_order.iter().cloned().zip(0..values.len()).rev().collect();
        Self { names: Some(Arc::new(Names { in_order, positions })), values }
    }

    pub fn defaults(options: &[OptionSpec]) -> Self {
        Self::of(options.iter().map(|option| (option.name.as_str(), &option.default)))
    }

    /// The defaults, changed by each typed `KEY=VALUE`. `find` looks a key up among the options.
    pub fn assigned<'a>(
        options: &[OptionSpec],
        assignments: &[impl AsRef<str>],
        find: impl Fn(&str) -> Result<&'a OptionSpec>,
    ) -> Result<Self> {
        let (mut settings, mut given) = (Self::defaults(options), Vec::new());
        for assignment in assignments {
            let (key, typed) = names::assignment(assignment.as_ref())?;
            let option = find(key)?;
            let (name, value) = (&option.name, option.parse(typed)?);
            if given.contains(&name) && *settings.get(name) != value {
                let earlier = settings.get(name);
                return Err(Error::input(format!("`{name}` is set to both {earlier} and {value}"))
                    .fix("keep one of them."));
            }
            given.push(name);
            settings.set(name, value);
        }
        Ok(settings)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.names.iter().flat_map(|names| &names.in_order).map(String::as_str).zip(&self.values)
    }

    fn position(&self, name: &str) -> usize {
        let found = self.names.as_ref().and_then(|names| names.positions.get(name).copied());
        found.unwrap_or_else(|| panic!("the option `{name}` is not declared"))
    }

    pub fn get(&self, name: &str) -> &Value {
        &self.values[self.position(name)]
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let position = self.position(name);
        self.values[position] = value;
    }

    pub fn with(mut self, name: &str, value: Value) -> Self {
        self.set(name, value);
        self
    }

    /// The values that differ from those in `base`.
    pub fn changes_from(&self, base: &Settings) -> Settings {
        Self::of(self.iter().filter(|&(name, value)| base.get(name) != value))
    }

    /// Each value as `KEY=VALUE`.
    pub fn assignments(&self) -> Vec<String> {
        self.iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    pub fn limit(&self, name: &str) -> Option<u32> {
        match self.get(name) {
            Value::Whole(number) => Some(*number),
            Value::Unlimited => None,
            other => panic!("`{name}` is {other:?}, not a whole number"),
        }
    }

    pub fn whole(&self, name: &str) -> u32 {
        self.limit(name).unwrap_or_else(|| panic!("`{name}` is a limit"))
    }

    pub fn decimal(&self, name: &str) -> f64 {
        match self.get(name) {
            Value::Decimal(number) => *number,
            other => panic!("`{name}` is {other:?}, not a decimal"),
        }
    }

    pub fn flag(&self, name: &str) -> bool {
        match self.get(name) {
            Value::Flag(flag) => *flag,
            other => panic!("`{name}` is {other:?}, not a flag"),
        }
    }

    pub fn word(&self, name: &str) -> &str {
        match self.get(name) {
            Value::Word(word) => word,
            other => panic!("`{name}` is {other:?}, not a choice"),
        }
    }

    pub fn max_turns(&self) -> u32 {
        self.whole("max_turns")
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        let names = self.names.as_ref().zip(other.names.as_ref());
        match names.is_some_and(|(own, others)| Arc::ptr_eq(own, others)) {
            true => self.values == other.values,
            false => self.iter().eq(other.iter()),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
