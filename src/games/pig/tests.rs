use crate::catalogue::tests::sampled_agrees_with_enumerated;
use crate::engine::{GameResults, Measure, Seed, Tally};
use crate::testing::{assert_exact, assert_near, json};

#[test]
#[ignore = "slow"]
fn the_published_values_hold_by_solver_and_by_simulation() {
    for (players, share) in [
        ("-p optimal", 0.53059273),
        ("-p hold:at=20", 0.53469833),
        ("-p exploit -p hold:at=20", 0.58736762),
    ] {
        assert_exact(
            &json(&format!("solve pig {players} --fixed-seats"))["seats"][0]["share"],
            share,
        );
        assert_near(
            &json(&format!("run pig {players} --fixed-seats"))["seats"][0]["share"],
            share,
            0.0,
        );
    }
}

#[test]
fn a_race_to_two_is_won_by_the_first_roll_that_is_not_a_one() {
    // p = 5/6 + (1/6)(1 − p).
    assert_exact(&json("solve pig --set goal=2")["seats"][0]["share"], 6.0 / 7.0);
}

#[test]
fn two_players_who_never_roll_never_finish() {
    assert_eq!(json("run pig -p hold:at=0")["unfinished"], 1);
}

#[test]
fn it_samples_what_it_enumerates() {
    sampled_agrees_with_enumerated("pig --set goal=25");
}

#[test]
fn a_batch_of_random_games_has_those_that_are_played_alone() {
    let catalogue = crate::testing::catalogue();
    let entry = catalogue.game("pig").unwrap();
    let variant =
        entry.variant(entry.spec.rules(&["max_turns=70"]).unwrap(), &["random"], "random").unwrap();
    let table = entry.seat(&variant, &crate::solve::Limits::new(0, Default::default())).unwrap();
    let (mut sheet, alone) = (GameResults::default(), table.records(Seed(2), 5..306));
    table.play(Seed(2), 5..306, &mut sheet);
    assert!(sheet.games.iter().eq(alone.games.iter().map(|(played, _)| played)));
    let mut tally = Tally::new(variant.rotation(), 4);
    tally.add(&sheet, &mut Vec::new());
    for event in 0..4 {
        let counts = alone.counts.iter().skip(event).step_by(4).map(|&count| u128::from(count));
        assert_eq!(
            tally.sums(Measure::Event(event)).squares,
            counts.map(|count| count * count).sum::<u128>()
        );
    }
}
