//! Whole numbers, fractions, sizes and ranges.

use super::names::quote;
use crate::error::{Error, Result};

/// The most variants in one study, and so the most values in one list.
pub const MAX_VARIANTS: usize = 10_000;

/// `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `2.5k`. Read in decimal, so nothing rounds.
pub fn whole(typed: &str) -> Result<i128> {
    let text = typed.trim().to_lowercase().replace('_', "");
    let groups: Vec<&str> = text.trim_start_matches('-').split(',').collect();
    let thousands = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let text = if thousands { text.replace(',', "") } else { text };
    scaled(&text).ok_or_else(|| {
        Error::input(format!("{} is not a whole number", quote(typed)))
            .fix(range_advice(typed).unwrap_or("write it as 12, 1_000_000, 1e6 or 1M.".into()))
    })
}

/// For a range that was typed with a dash, as in `0-2`.
pub fn range_advice(typed: &str) -> Option<String> {
    let (first, rest) = typed.trim().split_once(['-', '–'])?;
    let is_number = |text: &str| text.trim().trim_end_matches('%').parse::<f64>().is_ok();
    (is_number(first) && rest.split(':').all(is_number)).then(|| {
        let range = format!("{}..{}", first.trim(), rest.trim());
        format!("for a range, where one is allowed, write {}.", quote(&range))
    })
}

fn scaled(text: &str) -> Option<i128> {
    let (digits, power): (&str, u8) = match text.char_indices().last()? {
        (end, 'k') => (&text[..end], 3),
        (end, 'm') => (&text[..end], 6),
        (end, 'b') => (&text[..end], 9),
        _ => match text.split_once('e') {
            Some((digits, power)) => (digits, power.parse().ok()?),
            None => (text, 0),
        },
    };
    let (units, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    // `1.000` is a thousand in much of the world, so it is not taken as 1.
    let ambiguous = power == 0 && decimals.len() == 3;
    if ambiguous || !decimals.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let decimals = decimals.trim_end_matches('0');
    let power = u32::from(power).checked_sub(u32::try_from(decimals.len()).ok()?)?;
    let number: i128 = format!("{units}{decimals}").parse().ok()?;
    number.checked_mul(10i128.checked_pow(power)?)
}

/// A whole number from `min` to `max`.
pub fn count(typed: &str, min: u64, max: u64) -> Result<u64> {
    u64::try_from(whole(typed)?).ok().filter(|number| (min..=max).contains(number)).ok_or_else(
        || {
            Error::input(format!("{} is out of range", quote(typed))).fix(format!(
                "give a whole number from {} to {}.",
                grouped(min),
                grouped(max)
            ))
        },
    )
}

/// `0.55` or `55%`.
pub fn decimal(typed: &str) -> Result<f64> {
    let text = typed.trim();
    // Shifting the point in the text makes `0.7%` the very number that `0.007` is.
    let number = match text.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.parse(),
    };
    number.ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        let fix = if text.contains(',') {
            format!("use a decimal point: {}.", quote(&text.replace(',', ".")))
        } else {
            range_advice(text).unwrap_or("write it as 0.55 or 55%.".into())
        };
        Error::input(format!("{} is not a number", quote(typed))).fix(fix)
    })
}

/// Bytes in `512MB` or `4GB`.
pub fn size(typed: &str) -> Result<u64> {
    let text = typed.trim().to_lowercase();
    let text = text.trim_end_matches("ib").trim_end_matches('b');
    let unit =
        [('k', 1e3), ('m', 1e6), ('g', 1e9), ('t', 1e12)].into_iter().find_map(|(letter, unit)| {
            Some(text.strip_suffix(letter)?.trim().parse::<f64>().ok()? * unit)
        });
    unit.filter(|bytes| (1e6..=1e13).contains(bytes)).map(|bytes| bytes as u64).ok_or_else(|| {
        Error::input(format!("{} is not a size from 1MB to 10TB", quote(typed)))
            .fix("write it as 512MB or 8GB.")
    })
}

/// The seconds in `30s`, `2m`, `2 min` or `1.5h`.
pub fn seconds(typed: &str) -> Result<f64> {
    let text = typed.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [
        ("seconds", 1.0),
        ("secs", 1.0),
        ("minutes", 60.0),
        ("mins", 60.0),
        ("hours", 3600.0),
        ("hrs", 3600.0),
    ];
    let unit = units.into_iter().find(|(name, _)| !unit.is_empty() && name.starts_with(unit));
    let seconds =
        number.trim().parse::<f64>().ok().zip(unit).map(|(number, (_, unit))| number * unit);
    seconds.filter(|seconds| (1.0..=86_400.0).contains(seconds)).ok_or_else(|| {
        Error::input(format!("{} is not a time from 1 second to 24 hours", quote(typed)))
            .fix("write it as 30s, 2m or 1h.")
    })
}

/// The values of a list such as `4,6,10..50:5`, as text. Ranges include both ends.
pub fn list(typed: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for part in typed.split(',').map(str::trim) {
        if part.is_empty() {
            return Err(Error::input(format!("the list {} has an empty entry", quote(typed)))
                .fix("write it as 4,6,8 or 4..14."));
        }
        match part.split_once("..") {
            Some((first, rest)) => values.extend(range(part, first, rest)?),
            None => values.push(part.to_string()),
        }
        if values.len() > MAX_VARIANTS {
            return Err(too_long(typed));
        }
    }
    Ok(values)
}

fn too_long(typed: &str) -> Error {
    Error::input(format!("{} has more than 10,000 values", quote(typed)))
        .fix("narrow it, or give a step, as in 10..50:5.")
}

fn range(typed: &str, first: &str, rest: &str) -> Result<Vec<String>> {
    const ONE: i128 = 1_000_000_000;
    let malformed = |why: &str| {
        Error::input(format!("the range {} {why}", quote(typed)))
            .fix("write it as 4..14, or with a step as 10..50:5.")
    };
    // In billionths, so that steps of 0.1 land exactly on the last value.
    let fixed = |text: &str| {
        let number = whole(text).map(|number| number as f64).or_else(|_| decimal(text));
        match number {
            Ok(number) if number.abs() <= 1e9 && !text.starts_with('.') => {
                Ok((number * ONE as f64).round() as i128)
            }
            _ => Err(malformed("needs numbers, each at most a billion")),
        }
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last, step) = (fixed(first)?, fixed(last.trim_start_matches('='))?, fixed(step)?);
    if step <= 0 {
        return Err(malformed("needs a step above 0"));
    }
    if last < first {
        return Err(malformed("runs backwards"));
    }
    let steps = (last - first) / step;
    if steps >= MAX_VARIANTS as i128 {
        return Err(too_long(typed));
    }
    let value = |index: i128| {
        let value = first + index * step;
        ((value / ONE) as f64 * 1e9 + (value % ONE) as f64) / 1e9
    };
    Ok((0..=steps).map(|index| value(index).to_string()).collect())
}

/// Cut to its first two digits: 1,234 to 1,200.
pub fn round_down(number: u64) -> u64 {
    number - number % 10u64.pow(number.max(10).ilog10() - 1)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_million_has_many_spellings() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1000k", "0.001B", " 1.0m "]
        {
            assert_eq!(whole(text), Ok(1_000_000), "{text}");
        }
    }

    #[test]
    fn fractions_and_ambiguous_forms_are_not_whole_numbers() {
        for text in ["", "1.5", "1,5", "0,500", "1.000", "1e-3", "k", "1e99", "1.2345k", "٣"] {
            assert!(whole(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_percentage_is_the_same_number_as_its_decimal() {
        assert_eq!(decimal("0.7%"), Ok(0.007));
        assert!(decimal("0,55").unwrap_err().to_string().contains("`0.55`"));
        assert!(decimal("NaN").is_err());
    }

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(list("2,10..20:5").unwrap(), ["2", "10", "15", "20"]);
        assert_eq!(list("0.1..0.3:0.1").unwrap(), ["0.1", "0.2", "0.3"]);
        for text in ["5..4", "1..5:0", "1..", "1...5", "1,,2", "1..10001"] {
            assert!(list(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!(size("1.5 GB"), Ok(1_500_000_000));
        assert!(size("4").is_err());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn grouped_numbers_read_back(number: u64) {
            prop_assert_eq!(whole(&grouped(number)), Ok(i128::from(number)));
        }

        #[test]
        fn any_text_gives_a_bounded_list_or_an_error(text in "[-0-9.,:ekMé%_= ]{0,14}") {
            let _ = (whole(&text), decimal(&text), size(&text));
            if let Ok(values) = list(&text) {
                prop_assert!((1..=MAX_VARIANTS).contains(&values.len()));
            }
        }
    }
}
