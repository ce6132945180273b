//! Matching a typed name against the valid ones, and showing names safely.

use crate::error::{Error, Result};

/// A name with less [`likeness`] than this is too far-fetched to offer alone.
const NEAR: f64 = 1.25;
/// An error lists this many choices at most.
const MAX_CHOICES: usize = 60;

fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace('-', "_")
}

/// Letter case does not matter, and `-` stands for `_`.
pub fn same(typed: &str, name: &str) -> bool {
    plain(typed) == plain(name)
}

/// The text in small letters and digits, with `_` for each run of other signs.
pub fn word(text: &str) -> String {
    let parts = text.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("_").to_lowercase()
}

/// Typed text in backticks, on one line and free of terminal control codes.
pub fn quote(typed: &str) -> String {
    format!("`{}`", shortened(typed, 80))
}

/// At most this many letters, with control codes spelled out.
pub fn shortened(text: &str, letters: usize) -> String {
    let shown = |letter: char| {
        if letter.is_control() { letter.escape_default().to_string() } else { letter.into() }
    };
    text.chars()
        .take(letters)
        .map(shown)
        .chain((text.chars().count() > letters).then(|| "…".into()))
        .collect()
}

/// From 0 to 2. A part of a dotted name, such as `raid` of `events.raid`, counts nearly as the whole.
fn likeness(typed: &str, name: &str) -> f64 {
    let of = |name: &str| {
        strsim::jaro_winkler(typed, name) + strsim::normalized_damerau_levenshtein(typed, name)
    };
    name.split('.').map(|part| 0.99 * of(part)).fold(of(name), f64::max)
}

/// The position of `typed` in `valid`. Otherwise an error that starts with `lacks`, such as
/// "boxer has no option", and offers the nearest name or, if none is near, the choices.
pub fn find<'a>(
    typed: &str,
    valid: impl IntoIterator<Item = &'a str>,
    lacks: &str,
) -> Result<usize> {
    let valid: Vec<&str> = valid.into_iter().collect();
    if let Some(found) = valid.iter().position(|name| same(typed, name)) {
        return Ok(found);
    }
    let error = Error::input(format!("{lacks} {}", quote(typed)));
    let typed: String = plain(typed).chars().take(80).collect();
    let likeness = |name: &str| likeness(&typed, &plain(name));
    let nearest = valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Err(match nearest {
        None => error.fix("there are none to choose from."),
        Some(only) if valid.len() == 1 => error.fix(format!("did you mean `{only}`?")),
        Some(nearest) if valid.len() <= 10 => {
            error.fix(format!("did you mean `{nearest}`? The choices are {}.", valid.join(", ")))
        }
        Some(nearest) if likeness(nearest) >= NEAR || plain(nearest).contains(&typed) => {
            error.fix(format!("did you mean `{nearest}`?"))
        }
        Some(_) => {
            let choices = valid.iter().map(ToString::to_string).collect();
            error.fix(format!("the choices are {}.", some_of(choices, MAX_CHOICES)))
        }
    })
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(parts: &[impl AsRef<str>]) -> String {
    let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

/// As [`listed`], but past `most` parts the rest are only counted.
pub fn some_of(mut parts: Vec<String>, most: usize) -> String {
    if parts.len() > most {
        let rest = parts.split_off(most - 1).len();
        parts.push(format!("{rest} more"));
    }
    listed(&parts)
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The text as one word of a command line, whatever is in it.
pub fn for_shell(text: &str) -> String {
    let is_safe = !text.is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || "-_.,:=/%+".contains(letter));
    if is_safe { text.into() } else { format!("'{}'", text.replace('\'', "'\\''")) }
}

/// The name as a key in TOML, where a bare one is ASCII.
pub fn for_toml(name: &str) -> String {
    let is_bare =
        name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
    if is_bare { name.into() } else { serde_json::json!(name).to_string() }
}

/// Splits `KEY=VALUE`.
pub fn assignment(typed: &str) -> Result<(&str, &str)> {
    match typed.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim(), value.trim())),
        _ => Err(Error::input(format!("{} is not of the form KEY=VALUE", quote(typed)))
            .fix("write the name, an equals sign and the value, with no spaces.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 3] = ["green_cost", "red_cost", "red_sides"];

    #[test]
    fn case_and_hyphens_do_not_matter() {
        assert_eq!(find("Red-Cost", NAMES, "no option"), Ok(1));
    }

    #[test]
    fn a_typo_gets_the_nearest_name() {
        let error = find("red_cots", NAMES, "no option").unwrap_err().to_string();
        assert!(error.starts_with("no option `red_cots`\n  = did you mean `red_cost`?"));
    }

    #[test]
    fn control_codes_are_shown_not_obeyed() {
        assert_eq!(quote("a\x1b[2J\n"), "`a\\u{1b}[2J\\n`");
    }
}
