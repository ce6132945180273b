//! The number in a cell of a log or of a card sheet.

use crate::input::numbers;

const CURRENCIES: &str = "$€£¥";

pub(super) fn is_beside_a_number(letter: char) -> bool {
    letter.is_whitespace() || CURRENCIES.contains(letter)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Number {
    Clear(f64),
    /// Its only mark stands before three digits, as in `1,200`, so it is one of these two.
    Ambiguous {
        thousands: f64,
        decimal: f64,
    },
}

/// Reads `-3`, `1.5`, `1,5`, `1,234.5`, `1.234,5`, `1 200`, `1e3`, `50%` or `4 €`.
/// `has_decimal_points` says that a lone point is sure to be a decimal point.
pub fn number(cell: &str, has_decimal_points: bool) -> Option<Number> {
    let text = cell.replace(['−', '–'], "-");
    let text = text.trim_matches(is_beside_a_number);
    let (sign, text) = match text.strip_prefix('-') {
        Some(size) => ("-", size),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let text = text.trim_start_matches(|letter| CURRENCIES.contains(letter));
    let (digits, ending) = text.split_at(text.find(['e', 'E', '%']).unwrap_or(text.len()));
    let digits = digits.trim_end();
    let value = |units: &str, decimals: &str| {
        let are_digits = units.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit());
        numbers::decimal(&format!("{sign}{units}.{decimals}{ending}")).ok().filter(|_| are_digits)
    };
    let as_whole = ungrouped(digits).and_then(|units| value(&units, ""));
    let as_decimal = digits.rfind(['.', ',']).and_then(|place| {
        let (units, mark, decimals) =
            (&digits[..place], &digits[place..=place], &digits[place + 1..]);
        value(&ungrouped(units).filter(|_| !units.contains(mark))?, decimals)
    });
    match (as_whole, as_decimal) {
        (Some(_), Some(decimal)) if has_decimal_points && digits.contains('.') => {
            Some(Number::Clear(decimal))
        }
        (Some(thousands), Some(decimal)) => Some(Number::Ambiguous { thousands, decimal }),
        _ => as_whole.or(as_decimal).map(Number::Clear),
    }
}

/// The digits without the marks that group them, if those all stand three digits apart.
fn ungrouped(digits: &str) -> Option<String> {
    let Some(mark) = digits.chars().find(|&letter| ".,'’ \u{a0}\u{202f}".contains(letter)) else {
        return Some(digits.into());
    };
    let groups = Vec::from_iter(digits.split(mark));
    let are_thousands = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    are_thousands.then(|| groups.concat())
}

/// With the 15 digits that spreadsheets show, so that a formula's 2.9999999999999996 is 3.
pub(super) fn shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_however_it_is_spelled() {
        for (value, spellings) in [
            (1234.5, &["1234.5", "1234,5", "1,234.5", "1.234,50", "1 234,5", "1'234.5"][..]),
            (1_200_000.0, &["1,200,000", "1.200.000", "1.2e6", "1,2E+06"]),
            (-3.0, &["-3", "−3", "-$3.00", "$-3", "-3 €"]),
            (0.125, &["0.125", "0,125", ".125", "12.5%", "12,5 %", "+0.125"]),
        ] {
            for (cell, has_points) in
                spellings.iter().flat_map(|cell| [(cell, true), (cell, false)])
            {
                assert_eq!(number(cell, has_points), Some(Number::Clear(value)), "{cell}");
            }
        }
    }

    #[test]
    fn a_mark_before_three_digits_has_two_readings() {
        let both = Some(Number::Ambiguous { thousands: 1250.0, decimal: 1.25 });
        assert_eq!(
            [number("1,250", true), number("1,250", false), number("1.250", false)],
            [both; 3]
        );
        assert_eq!(number("1.250", true), Some(Number::Clear(1.25)));
    }

    #[test]
    fn lists_dates_and_words_are_not_numbers() {
        for cell in [
            "",
            "-",
            ".",
            "e",
            "0,2,3",
            "1, 2",
            "1 2",
            "1.3.2026",
            "2026-03-01",
            "2+",
            "inf",
            "--1",
            "1e999",
        ] {
            assert_eq!(number(cell, true), None, "{cell}");
        }
    }
}
