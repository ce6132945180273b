use statrs::distribution::{ContinuousCDF, Normal};

use super::*;
use crate::game::{Rulebook, Sampler};
use crate::games::polarity::Polarity;
use crate::games::polarity::facts::{Fact, Fate, Which};

const WHITE: Seat = Seat::FIRST;
const BASE: Slot = Slot(0);

/// White's first foundation is at (5.8, 0). `leaners` rest on it, in these directions.
fn table(leaners: &[u32]) -> Table {
    let mut table = Table::new(5);
    for &direction in leaners {
        table.put(
            table.spot(BASE).moved(Spot::heading(direction), 1.3),
            Piece::Leaner { owner: WHITE, on: BASE },
        );
    }
    table
}

/// The part of 40,000 throws by a club hand for which `throw` says yes.
fn rate(changes: &[&str], table: &Table, throw: impl Fn(Throw<Sampler>) -> bool) -> f64 {
    let rules = Polarity::spec().rules(changes).unwrap();
    let (model, hand, mut chance) =
        (Model::new(&rules), Hand::new("club", &rules), Sampler::new(1));
    (0..40_000)
        .filter(|_| throw(Throw::new(&mut table.clone(), &model, (WHITE, hand), &mut chance)))
        .count() as f64
        / 4e4
}

#[track_caller]
fn assert_about(rate: f64, truth: f64) {
    assert!((rate - truth).abs() < 0.01, "{rate} is not about {truth}");
}

#[test]
fn on_an_open_table_a_lean_stays_up_within_its_tolerance_unless_fumbled() {
    let within = 2.0 * Normal::new(0.0, 1.8).unwrap().cdf(3.5) - 1.0;
    let leans = rate(&[], &table(&[]), |throw| {
        throw.lean(BASE, Spot { x: 4.5, y: 0.0 }).facts.fate == Fate::Leaning
    });
    assert_about(leans, within * 0.96);
}

#[test]
fn a_held_disc_topples_a_leaner_by_distance_and_by_the_hands_noise() {
    // A quarter turn away, the leaner is 1.3 × √2 from the hand.
    let exact = ["noise_scale=0.01", "tolerance=0.5", "fumble_scale=0"];
    let fells = rate(&[exact[1], exact[2], "noise_scale=0.1"], &table(&[250]), |throw| {
        throw.lean(BASE, Spot { x: 4.5, y: 0.0 }).facts.has(Fact::LeanerFell)
    });
    assert_about(fells, (2.0 - 1.3 * 2f64.sqrt()) * 0.18 / 0.5);
    assert_eq!(
        rate(&exact, &table(&[0]), |throw| throw
            .lean(BASE, Spot { x: 4.5, y: 0.0 })
            .facts
            .has(Fact::LeanerFell)),
        0.0
    );
}

#[test]
fn a_disc_that_snaps_to_a_base_shakes_fells_or_spares_its_leaners() {
    for (reading, truth) in [("shaken", 0.7), ("fall", 1.0), ("stay", 0.0)] {
        let rules = ["scatter=0", &format!("leaners_on_snap={reading}")];
        assert_about(
            rate(&rules, &table(&[500]), |throw| throw.drop_on(BASE).facts.has(Fact::LeanerFell)),
            truth,
        );
    }
    let alone = |thrown: Thrown| {
        thrown.facts.fate == Fate::OnBase && thrown.facts.iter().eq([Fact::Touched(Which::Action)])
    };
    assert_eq!(rate(&["scatter=0"], &table(&[]), |throw| alone(throw.drop_on(BASE))), 1.0);
}

#[test]
fn an_opposing_piece_jumps_to_the_hand_and_is_held_six_times_in_ten() {
    let mut table = table(&[]);
    table.put(Spot { x: 3.5, y: 0.0 }, Piece::Base { owner: WHITE.opponent(), discs: 1 });
    assert_about(
        rate(&[], &table, |throw| throw.lean(BASE, Spot { x: 4.5, y: 0.0 }).facts.held == 2),
        0.6,
    );
}

#[test]
fn a_group_with_a_leaner_on_it_is_an_impossible_capture_and_another_may_separate() {
    let capture = |leaners: &[u32], fact| {
        let mut table = table(leaners);
        table.change(BASE, Piece::Group { discs: 3 });
        rate(&[], &table, |throw| throw.capture(BASE, Spot { x: 0.0, y: 3.0 }).facts.has(fact))
    };
    assert_eq!(capture(&[0], Fact::LeanerFell), 1.0);
    assert_about(capture(&[], Fact::Separated), 0.06);
}

#[test]
fn a_tower_set_down_by_the_red_disc_touches_it() {
    let touches = |x| {
        rate(&[], &table(&[]), |throw| {
            throw.set_down(2, Spot { x, y: 0.0 }).facts.has(Fact::RedTouched)
        })
    };
    assert_eq!([touches(1.3), touches(2.2)], [1.0, 0.0]);
}
