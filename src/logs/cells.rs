//! Scores, times, seats and marks as people write them in a log.

use crate::game::MAX_SEATS;
use crate::measure::ORDINALS;

/// No score or count is further from 0.
const LARGEST: f64 = 1e9;

/// A dash or a question mark stands for what is not known.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "" | "-" | "–" | "—" | "?" | "n/a" | "na")
}

/// A mark before exactly three digits groups thousands, unless it is known to be a decimal point.
fn number(text: &str, has_decimal_points: bool) -> Option<f64> {
    let groups = |mark: char| {
        text.split(mark)
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3))
    };
    let text = match () {
        () if !text.chars().all(|letter| letter.is_ascii_digit() || ".,".contains(letter)) => {
            return None;
        }
        () if has_decimal_points && groups(',') => text.replace(',', ""),
        () if !has_decimal_points && !text.contains(',') && groups('.') => text.replace('.', ""),
        () => text.replace(',', "."),
    };
    text.parse().ok()
}

/// A number, or a sum such as `3+20+5`, `12-2` or `2*4+1`.
pub fn amount(cell: &str, has_decimal_points: bool) -> Option<f64> {
    let text = cell.replace([' ', '\u{a0}'], "").replace(['−', '–'], "-").replace(['x', '×'], "*");
    let text = text.trim_start_matches('=').replace('-', "+-").replace("++", "+");
    let term = |term: &str| {
        let (sign, size) = term.strip_prefix('-').map_or((1.0, term), |size| (-1.0, size));
        Some(
            sign * size
                .split('*')
                .map(|factor| number(factor, has_decimal_points))
                .product::<Option<f64>>()?,
        )
    };
    let sum: f64 = text.trim_matches('+').split('+').map(term).sum::<Option<f64>>()?;
    (sum.abs() <= LARGEST).then_some(sum + 0.0)
}

/// `45`, `45 min`, `1:30` or `1h 30m`.
pub fn minutes(cell: &str) -> Option<f64> {
    let text = cell.to_lowercase().replace(' ', "");
    let plain = |text: &str| {
        number(text.trim_matches(|letter: char| letter.is_alphabetic() || letter == '\''), true)
    };
    match text.split_once([':', 'h']) {
        Some((hours, rest)) => {
            let rest = rest
                .split(':')
                .next()
                .filter(|rest| rest.contains(|letter: char| letter.is_ascii_digit()));
            Some(60.0 * plain(hours)? + rest.map_or(Some(0.0), plain)?)
        }
        None => plain(&text).filter(|_| !text.ends_with('s') || text.contains('m')),
    }
    .filter(|&minutes| minutes <= LARGEST)
}

/// Counted from 0: `1`, `1st`, `first`, `P1`, `seat 1`, or one of the game's `titles`.
pub fn seat(cell: &str, titles: &[String]) -> Option<usize> {
    let text = cell.to_lowercase();
    let text = text.replace("player", "").replace("seat", "").replace([' ', '#'], "");
    let digits = ["st", "nd", "rd", "th"]
        .iter()
        .fold(text.trim_start_matches('p'), |text, ending| text.trim_end_matches(ending));
    (titles.iter().position(|title| title.eq_ignore_ascii_case(cell)))
        .or(ORDINALS.iter().position(|&ordinal| ordinal == text))
        .or(digits.parse::<usize>().ok().and_then(|seat| seat.checked_sub(1)))
        .filter(|&seat| seat < MAX_SEATS)
}

/// Whether it says yes or no.
pub fn mark(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "1" | "y" | "yes" | "true" | "x" | "*" | "✓" | "✔" | "w" | "win" | "won" | "winner"
        | "victory" => Some(true),
        "0" | "n" | "no" | "false" | "l" | "lose" | "loss" | "lost" | "loser" | "defeat" => {
            Some(false)
        }
        _ => None,
    }
}

pub fn heads_a_summary(cell: &str) -> bool {
    let word = cell.trim_end_matches([':', '.']).to_lowercase();
    matches!(word.as_str(), "total" | "totals" | "sum" | "average" | "avg" | "mean" | "median")
}

pub fn is_a_draw(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "d" | "draw" | "drawn" | "tie" | "tied" | "shared")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_read_as_their_writers_meant() {
        let amounts =
            ["3+20+5", "12 - 2", "-4", "2x4+1", "1,200", "3,5", "=7", "5+", "abc", "1e99", "inf"];
        let expected = [28.0, 10.0, -4.0, 9.0, 1200.0, 3.5, 7.0, 5.0].map(Some);
        assert_eq!(
            amounts.map(|cell| amount(cell, true))[..],
            [&expected[..], &[None; 3]].concat()
        );
        assert_eq!(
            ["1.200", "1,200", "3.5"].map(|cell| amount(cell, false)),
            [1200.0, 1.2, 3.5].map(Some)
        );
        let times = ["45", "45 mins", "1:30", "1h 30m", "2 hours", "0:45:00", "1.5h"];
        assert_eq!(times.map(minutes), [45.0, 45.0, 90.0, 90.0, 120.0, 45.0, 90.0].map(Some));
        assert_eq!(["long", "40-50", "90s"].map(minutes), [None; 3]);
        let seats = ["1", "2nd", "Third", "P4", "Seat 2", "black"]
            .map(|cell| seat(cell, &["White".into(), "Black".into()]));
        assert_eq!(seats, [0, 1, 2, 3, 1, 1].map(Some));
        assert_eq!(["0", "13", "Pat"].map(|cell| seat(cell, &[])), [None; 3]);
    }
}
