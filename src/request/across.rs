//! `--across`: the values of one option, at each of which a study is to hold.

use super::Request;
use super::kind::StudyInput;
use super::setting::{Setting, Shape};
use crate::catalogue::{Axis, Change, Entry};
use crate::error::{Error, Result};
use crate::explain::{Across, Answer};
use crate::game::{Kind, MAX_SEATS};
use crate::input::numbers;

/// This allows any number of players.
const MOST_VALUES: usize = MAX_SEATS;

pub const ACROSS: Setting = Setting::new(
    "across",
    Shape::Text,
    "Hold the targets at every value of an option, such as players or players=2..4",
)
.typed("--across", "KEY[=LIST]");

/// For a study that is asked once for each value.
pub const EACH: Setting = ACROSS.about(
    "Ask at every value of an option, such as players or players=2..4, and say what changes",
);

/// Reads `KEY=LIST`, or `KEY` alone for every value of an option that has few.
pub fn parse(entry: &Entry, typed: &str) -> Result<Axis> {
    let (key, list) = typed.split_once('=').map_or((typed, None), |(key, list)| (key, Some(list)));
    let (fewest, most) = entry.spec.seats;
    let option = entry.spec.option(key.trim()).map_err(|error| match key.trim() {
        "players" if fewest == most => {
            Error::input(format!("{} has one size of table", entry.spec.name))
                .fix("a script that has several says so, as in `seats = { min = 2, max = 4 }`.")
        }
        _ => error,
    })?;
    let key = option.name.clone();
    let too_many = || {
        Error::input(format!("`{key}` has more than {MOST_VALUES} values to go across"))
            .fix(format!("name a few, as in `{key}=A,B,C`."))
    };
    let listed = match (list, &option.kind) {
        (Some(list), _) => numbers::list(list)?,
        (None, Kind::Whole { min, max }) if ((max - min) as usize) < MOST_VALUES => {
            (*min..=*max).map(|value| value.to_string()).collect()
        }
        (None, Kind::Flag) => vec!["false".into(), "true".into()],
        (None, Kind::Choice { choices }) => choices.iter().map(ToString::to_string).collect(),
        (None, _) => return Err(too_many()),
    };
    let mut values = Vec::new();
    for typed in listed {
        let value = option.parse(&typed)?;
        values.extend((!values.contains(&value)).then_some(value));
    }
    if values.len() > MOST_VALUES { Err(too_many()) } else { Ok(Axis { key, values }) }
}

/// The `study`, or with [`EACH`] one for each value.
pub fn each(
    request: &Request,
    input: StudyInput,
    study: fn(&Request, StudyInput) -> Result<Box<dyn Answer>>,
) -> Result<Box<dyn Answer>> {
    let Some(Axis { key, values }) = request.read(&EACH, |typed| parse(input.entry, typed))? else {
        return study(request, input);
    };
    let usual = values.iter().position(|value| value == input.rules.get(&key)).unwrap_or(0);
    let at = |value| {
        let change = Change { key: key.clone(), value };
        let rules = input.rules.clone().with(&key, change.value.clone());
        Ok((change, study(request, StudyInput { rules, ..input })?))
    };
    let studies = values.into_iter().map(at).collect::<Result<_>>()?;
    Ok(Box::new(Across { game: input.entry.spec.name.clone(), studies, usual }))
}
