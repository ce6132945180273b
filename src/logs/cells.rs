//! Scores, times, seats and marks as people write them in a log.

use crate::game::MAX_SEATS;
use crate::input::sheet::{self, Number};
use crate::measure::ORDINALS;

/// No score or count is further from 0.
const LARGEST: f64 = 1e9;

/// A dash or a question mark stands for what is not known.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "" | "-" | "–" | "—" | "?" | "n/a" | "na")
}

/// A number that is not negative. `1,200` is read as the rest of its file would have it.
fn number(text: &str, has_decimal_points: bool) -> Option<f64> {
    let number = match sheet::number(text, has_decimal_points)? {
        Number::Ambiguous { decimal, .. } if text.contains(',') && !has_decimal_points => decimal,
        Number::Clear(number) | Number::Ambiguous { thousands: number, .. } => number,
    };
    (number >= 0.0).then_some(number)
}

/// The runs of digits, if nothing but `mark` stands between them.
fn digit_groups(cell: &str, mark: char) -> Option<Vec<&str>> {
    let groups = Vec::from_iter(cell.split(mark).map(str::trim));
    let has_digits =
        |group: &&str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    groups.iter().all(has_digits).then_some(groups)
}

/// Such as `31-12`.
pub fn is_a_pair(cell: &str) -> bool {
    digit_groups(&cell.replace('–', "-"), '-').is_some_and(|groups| groups.len() == 2)
}

/// A date without its time of day.
pub fn day(cell: &str) -> &str {
    let is_timed =
        |&(_, time): &(&str, &str)| time.split(' ').next().is_some_and(|time| time.contains(':'));
    let mut splits =
        cell.match_indices([' ', 'T']).map(|(place, _)| (&cell[..place], &cell[place + 1..]));
    splits.find(is_timed).map_or(cell, |(day, _)| day)
}

/// A number, or a sum such as `3+20+5`, `12-2`, `2*4+1` or `3--1`.
pub fn amount(cell: &str, has_decimal_points: bool) -> Option<f64> {
    // A spreadsheet turns a sum such as `12-2` into a date.
    if matches!(digit_groups(cell, '-').as_deref(), Some([year, month, day]) if [year.len(), month.len(), day.len()] == [4, 2, 2])
    {
        return None;
    }
    let text = cell.replace([' ', '\u{a0}'], "").replace(['−', '–'], "-").replace(['x', '×'], "*");
    let (mut sum, mut sign) = (None, 1.0);
    for term in text.trim_start_matches('=').split_inclusive(['+', '-']) {
        let size = term.trim_end_matches(['+', '-']);
        if !size.is_empty() {
            let factors = size.split('*').map(|factor| number(factor, has_decimal_points));
            *sum.get_or_insert(0.0) += sign * factors.product::<Option<f64>>()?;
            sign = 1.0;
        }
        sign *= if term.ends_with('-') { -1.0 } else { 1.0 };
    }
    sum.filter(|sum: &f64| sum.abs() <= LARGEST)
}

/// What stands before the colon in the times of one column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Clock {
    Hours,
    Minutes,
}

impl Clock {
    /// `None` where such times as `7:30` could be hours, minutes or times of day. A spreadsheet takes
    /// any time for hours and adds `:00`, so those seconds tell nothing.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let times = Vec::from_iter(
            cells.filter_map(|cell| digit_groups(cell, ':')).filter(|parts| parts.len() > 1),
        );
        let has_seconds =
            times.iter().any(|parts| parts.get(2).is_some_and(|seconds| *seconds != "00"));
        let unclear = times.iter().filter(|parts| !has_seconds || parts.len() == 2);
        let mut firsts = Vec::from_iter(unclear.filter_map(|parts| parts[0].parse::<u32>().ok()));
        firsts.sort_unstable();
        match firsts.get(firsts.len() / 2) {
            // Beside `1:02:15`, a time with one colon is under an hour.
            Some(_) if has_seconds => Some(Self::Minutes),
            None | Some(0..=3) => Some(Self::Hours),
            Some(_) if firsts.last() >= Some(&24) => Some(Self::Minutes),
            Some(_) => None,
        }
    }
}

/// `45`, `45 min`, `1h 30m`, `1:30:15`, or `1:30` as the column's `clock` reads it.
pub fn minutes(cell: &str, clock: Clock) -> Option<f64> {
    let text = cell.to_lowercase().replace(' ', "");
    let plain = |text: &str| {
        number(text.trim_matches(|letter: char| letter.is_alphabetic() || letter == '\''), true)
    };
    let parts: Option<Vec<f64>> = text.split(':').map(plain).collect();
    match (parts.as_deref(), text.split_once('h')) {
        (Some(&[minutes, seconds]), None) if clock == Clock::Minutes => {
            Some(minutes + seconds / 60.0)
        }
        // No play lasts as many hours as a spreadsheet makes of `45:30`.
        (Some(&[minutes, seconds, 0.0]), None) if clock == Clock::Minutes && minutes >= 4.0 => {
            Some(minutes + seconds / 60.0)
        }
        (Some(&[hours, minutes]), _) => Some(60.0 * hours + minutes),
        (Some(&[hours, minutes, seconds]), _) => Some(60.0 * hours + minutes + seconds / 60.0),
        (_, Some((hours, rest))) => {
            let rest =
                Some(rest).filter(|rest| rest.contains(|letter: char| letter.is_ascii_digit()));
            Some(60.0 * plain(hours)? + rest.map_or(Some(0.0), plain)?)
        }
        _ => plain(&text).filter(|_| !text.ends_with('s') || text.contains('m')),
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
        "0" | "n" | "no" | "false" => Some(false),
        _ => is_a_loss(cell).then_some(false),
    }
}

/// A 0 or a `no` may be a box that nobody ticked, but these say that the play was lost.
pub fn is_a_loss(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "l" | "lose" | "loss" | "lost" | "loser" | "defeat")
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
        assert_eq!(
            ["3+0--0-3", "5--2", "2026-12-02"].map(|cell| amount(cell, true)),
            [Some(0.0), Some(7.0), None]
        );
        let times = ["45", "45 mins", "1:30", "1h 30m", "2 hours", "0:45:00", "1.5h"];
        assert_eq!(
            times.map(|time| minutes(time, Clock::Hours)),
            [45.0, 45.0, 90.0, 90.0, 120.0, 45.0, 90.0].map(Some)
        );
        assert_eq!(["long", "40-50", "90s"].map(|time| minutes(time, Clock::Hours)), [None; 3]);
        let seats = ["1", "2nd", "Third", "P4", "Seat 2", "black"]
            .map(|cell| seat(cell, &["White".into(), "Black".into()]));
        assert_eq!(seats, [0, 1, 2, 3, 1, 1].map(Some));
        assert_eq!(["0", "13", "Pat"].map(|cell| seat(cell, &[])), [None; 3]);
    }
}
