//! Figures as a sentence has them: rounded to what a designer would act on. Tables keep the digits.

use crate::input::numbers::grouped;
use crate::stats::Estimate;

/// A share or rate is given with its range if it could be further off than this.
const WIDE: f64 = 0.03;

fn to_places(value: f64, places: i32) -> f64 {
    let scale = libm::pow(10.0, places.into());
    libm::round(value * scale) / scale + 0.0
}

/// `61%`. Only what is truly none or all is `0%` or `100%`.
pub fn percent(part: f64) -> String {
    let percent = 100.0 * part;
    match percent.abs().min((100.0 - percent).abs()) {
        1e-9..0.05 if percent < 50.0 => "under 0.1%".into(),
        1e-9..0.05 => "over 99.9%".into(),
        ..0.95 => format!("{}%", to_places(percent, 1)),
        _ => format!("{}%", to_places(percent, 0)),
    }
}

fn range_if_wide(rate: Estimate) -> String {
    let [low, high] = [libm::floor(100.0 * rate.low), libm::ceil(100.0 * rate.high)];
    if rate.margin() > WIDE { format!(" ({low} to {high})") } else { String::new() }
}

/// `61%`, or `61% (52 to 70)` from few games.
pub fn rate(rate: Option<Estimate>) -> String {
    rate.map_or("–".into(), |rate| percent(rate.value) + &range_if_wide(rate))
}

/// Two parts of 1, with the digits that tell them apart.
pub fn percents(parts: [f64; 2]) -> [String; 2] {
    parts.map(|part| match 100.0 * (parts[0] - parts[1]).abs() {
        1.5.. | ..0.005 => percent(part),
        0.15.. => format!("{}%", to_places(100.0 * part, 1)),
        _ => format!("{}%", to_places(100.0 * part, 2)),
    })
}

/// A share, with the digits that tell it from an even one.
pub fn share(share: Estimate, even: f64) -> String {
    let [shown, _] = percents([share.value, even]);
    if share.margin() > WIDE { rate(Some(share)) } else { shown }
}

/// The places that leave two digits, or a whole number.
fn places(value: f64) -> i32 {
    (1 - libm::floor(libm::log10(value.abs().max(1e-4))) as i32).max(0)
}

/// `5,650`, `22`, `3.5` or `0.25`.
pub fn amount(value: f64) -> String {
    if value.abs() < 1e3 {
        return to_places(value, places(value)).to_string();
    }
    let rounded = to_places(value.abs(), 2 - libm::floor(libm::log10(value.abs())) as i32);
    format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(libm::round(rounded) as u64))
}

/// Two amounts, with the digits that tell them apart.
pub fn amounts(values: [f64; 2]) -> [String; 2] {
    let gap = (values[0] - values[1]).abs();
    values.map(|value| match places(gap) - 1 {
        needed if gap > 1e-4 && needed > places(value) => to_places(value, needed).to_string(),
        _ => amount(value),
    })
}

/// `about 22`, or the figure with its interval if that is wide.
pub fn mean(mean: Estimate) -> String {
    let shown = amount(mean.value);
    match mean.margin() {
        0.0 if shown.replace(',', "") == mean.value.to_string() => shown,
        margin if margin <= 0.1 * mean.value.abs() => format!("about {shown}"),
        _ => mean.number(),
    }
}

/// A figure with its noun, which is plural but after 1.
pub fn with_noun(figure: &str, noun: &str) -> String {
    let is_one = figure.trim_start_matches("about ") == "1";
    format!("{figure} {noun}{}", if is_one { "" } else { "s" })
}

/// `11 points`, for a difference of shares.
pub fn points(difference: f64) -> String {
    let points = 100.0 * difference.abs();
    with_noun(&to_places(points, (places(points) - 1).max(0)).to_string(), "point")
}

/// `three`, and from 11 on in digits.
pub fn count(count: usize) -> String {
    let words =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    words.get(count).map_or_else(|| grouped(count as u64), |&word| word.into())
}

/// `one flaw` or `three flaws`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn figures_are_rounded_as_a_designer_would_quote_them() {
        let turns = |mean_turns| with_noun(&mean(Estimate::exact(mean_turns)), "turn");
        assert_eq!([21.885, 1.0, 30.0].map(turns), ["about 22 turns", "1 turn", "30 turns"]);
        assert_eq!([28.571, 3.54, 0.254, -5654.0].map(amount), ["29", "3.5", "0.25", "-5,650"]);
        let shown = [0.857, 0.998, 0.99999, 1.0, 0.0, 0.00001].map(percent);
        assert_eq!(shown, ["86%", "99.8%", "over 99.9%", "100%", "0%", "under 0.1%"]);
        assert_eq!(percents([0.511, 0.519]), ["51.1%", "51.9%"]);
        assert_eq!(amounts([46.22, 46.4]), ["46.2", "46.4"]);
        assert_eq!([0.0083, 0.0104, 0.114].map(points), ["0.8 points", "1 point", "11 points"]);
        assert_eq!(rate(Some(Estimate { value: 0.61, low: 0.525, high: 0.695 })), "61% (52 to 70)");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]
        #[test]
        fn two_figures_that_differ_never_read_alike(value in 0.01..0.5, gap in 0.0002..0.4) {
            let [[one, other], [less, more]] =
                [percents([value, value + gap]), amounts([100.0 * value, 100.0 * (value + gap)])];
            prop_assert!(one != other && less != more);
        }
    }
}
