use proptest::prelude::*;
use statrs::distribution::{Binomial, ContinuousCDF, Discrete, Normal, StudentsT};

use super::*;

fn of_wins(wins: u64, games: u64) -> Estimate {
    let count = Moments { sum: wins.into(), squares: wins.into() };
    proportion(&Ratio::of_fixed(count, 1, games), 1, Confidence::USUAL).unwrap()
}

#[test]
fn critical_values_match_another_implementation() {
    for intervals in [1, 3, 1000] {
        let confidence = Confidence::USUAL.shared_by(intervals);
        let level = 1.0 - 0.025 / intervals as f64;
        assert!((confidence.z() - Normal::standard().inverse_cdf(level)).abs() < 1e-8);
        for samples in [2, 3, 10, 201, 202, 5000] {
            let t = StudentsT::new(0.0, 1.0, (samples - 1) as f64).unwrap().inverse_cdf(level);
            assert!((confidence.t(samples) / t - 1.0).abs() < 1e-4, "{samples} samples");
        }
    }
}

#[test]
fn single_games_get_the_agresti_coull_interval() {
    // 81 of 263, by hand: centre 82.9207 / 266.8415, and 1.96 standard errors about it.
    let share = of_wins(81, 263);
    assert!((share.low - 0.25522).abs() < 1e-5 && (share.high - 0.36628).abs() < 1e-5, "{share:?}");
}

#[test]
fn summed_over_every_possible_count_a_share_covers_95_percent() {
    for games in [20, 200, 2000] {
        let coverage = |truth: f64| {
            let holds = |&wins: &u64| {
                (of_wins(wins, games).low..=of_wins(wins, games).high).contains(&truth)
            };
            (0..=games)
                .filter(holds)
                .map(|wins| Binomial::new(truth, games).unwrap().pmf(wins))
                .sum::<f64>()
        };
        let coverages: Vec<f64> =
            (1..40).map(|step| coverage(f64::from(step) / 40.0 - 0.0123)).collect();
        let mean = coverages.iter().sum::<f64>() / coverages.len() as f64;
        assert!((0.949..0.97).contains(&mean), "{games} games: {mean}");
    }
}

#[test]
fn a_figure_shows_only_the_digits_that_it_supports() {
    let about = |value, margin: f64| Estimate { value, low: value - margin, high: value + margin };
    assert_eq!(about(0.625_53, 0.000_95).percent(), "62.6% (±0.1)");
    assert_eq!(about(0.509_2, 0.013_1).percent(), "50.9% (±1.4)");
    assert_eq!(about(0.625_53, 0.031).percent(), "63% (±4)");
    assert_eq!(about(16.141_9, 0.004_2).number(), "16.142 (±0.005)");
    assert_eq!(Estimate::exact(0.999_99).percent(), "99.999%");
}

#[test]
fn huge_counts_keep_their_small_spread() {
    let base = 1u128 << 40;
    let samples = 1_000_000u128;
    let count = Moments {
        sum: samples * base + samples / 2,
        squares: samples / 2 * (base * base + (base + 1) * (base + 1)),
    };
    assert_eq!(count.spread(samples as u64), 250_000.0);
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn no_sampled_interval_has_zero_width(games in 2u64..1_000_000_000_000, part in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]) {
        let wins = (games as f64 * part) as u64;
        let share = of_wins(wins, games);
        prop_assert!(0.0 <= share.low && share.low < share.high && share.high <= 1.0);
        let count = Moments { sum: wins.into(), squares: wins.into() };
        let mean = mean(&count, games, 1, None, Confidence::USUAL).unwrap();
        prop_assert!(mean.low <= mean.value && mean.value <= mean.high && mean.low < mean.high);
    }
}
