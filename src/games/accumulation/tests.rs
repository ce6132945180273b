use super::*;
use crate::catalogue::tests::sampled_agrees_with_enumerated;
use crate::game::{Enumerator, Tracer, Unobserved};
use crate::testing::{assert_exact, assert_near, json, value};

fn game(changes: &[&str]) -> Accumulation {
    let configs = [0, 1].map(|player| PlayerConfig { player, ..PlayerConfig::default() });
    Accumulation::new(&Accumulation::spec().rules(changes).unwrap(), &configs)
}

/// The start of a raid by `red` dice, on a victim with `amber` dice and `cash` tokens.
fn raid_on(game: &Accumulation, red: u32, amber: u32, cash: u32) -> State {
    let mut state = State { phase: Phase::Raid, ..game.start() };
    (state.mine.red, state.theirs.amber, state.theirs.cash) = (red, amber, cash);
    state
}

/// The state after one automatic step. Each of `draws` is a roll less its number of dice.
fn after(game: &Accumulation, mut state: State, draws: &[u8]) -> State {
    let _ = game.advance(&mut state, &mut Tracer::new(draws), &mut Unobserved);
    state
}

fn legal(game: &Accumulation, state: &State) -> Vec<Move> {
    let mut moves = Vec::new();
    game.moves(state, state.mover, &mut moves);
    moves
}

#[test]
fn a_raid_takes_no_more_than_the_victim_has() {
    let game = game(&[]);
    let state = after(&game, raid_on(&game, 1, 0, 2), &[5]);
    assert_eq!((state.mine.cash, state.theirs.cash), (2, 0));
}

#[test]
fn only_a_higher_amber_total_blocks_unless_ties_do() {
    let loot = |rules: &[&str], draws: [u8; 2]| {
        let game = game(rules);
        after(&game, raid_on(&game, 1, 1, 9), &draws).mine.cash
    };
    assert_eq!(
        [loot(&[], [3, 4]), loot(&[], [3, 3]), loot(&["tie_blocks=true"], [3, 3])],
        [0, 4, 0]
    );
}

#[test]
fn in_pairs_highest_meets_highest_and_an_unpaired_red_steals() {
    let game = game(&["defence=pairs"]);
    // Red 2, 5, 4 against amber 4, 6: the 6 blocks the 5, the 4s tie, and the 2 has no partner.
    assert_eq!(after(&game, raid_on(&game, 3, 2, 20), &[1, 4, 3, 3, 5]).mine.cash, 6);
}

#[test]
fn one_amber_die_blocks_one_red_in_fifteen_ways_of_thirty_six() {
    let game = game(&[]);
    let odds =
        Enumerator::default().odds(|chance| game.haul(1, 1, chance, &mut Unobserved)).unwrap();
    assert!((odds[0].1 - 15.0 / 36.0).abs() < 1e-12);
    // A red face f gets through in f ways of 6, so the mean loot is the sum of squares over 36.
    assert!((game.expected_loot(1, 1, 100) - 91.0 / 36.0).abs() < 1e-12);
}

#[test]
fn a_red_die_that_lasts_once_goes_back_even_when_blocked() {
    let game = game(&["red_lasts=once"]);
    assert_eq!(after(&game, raid_on(&game, 2, 2, 9), &[0, 10]).mine.red, 0);
}

#[test]
fn whoever_can_afford_the_missing_greens_wins_at_once_within_the_buying_limit() {
    let next = |rules: &[&str]| {
        let game = game(rules);
        game.next(&after(&game, game.start(), &[0]))
    };
    assert_eq!(next(&["first_start_cash=59"]), Next::Over(Outcome::win(Seat::FIRST)));
    assert_eq!(next(&["first_start_cash=58"]), Next::Choice(Seat::FIRST));
    assert_eq!(next(&["first_start_cash=59", "buys_per_turn=4"]), Next::Choice(Seat::FIRST));
}

#[test]
fn the_shop_offers_what_is_affordable_and_allowed() {
    let offer = |rules: &[&str]| {
        let game = game(rules);
        legal(&game, &after(&game, game.start(), &[5]))
    };
    assert_eq!(offer(&[]), [Move::Stop, Move::BuyRed, Move::BuyAmber]);
    assert_eq!(offer(&["max_red=0", "green_cost=6", "amber_cost=7"]), [Move::BuyGreen, Move::Stop]);
}

#[test]
fn where_a_raid_replaces_income_the_owner_of_a_red_die_chooses() {
    let game = game(&["raid_replaces_income=true"]);
    let mut state = game.start();
    state.theirs.red = 1;
    let _ = game.end_turn(&mut state);
    assert_eq!(legal(&game, &state), [Move::TakeIncome, Move::Raid]);
}

#[test]
fn the_investor_buys_less_red_as_its_price_rises() {
    let bought = |price: u32| {
        value(
            &json(&format!("run accumulation --games 20k --set red_cost={price}"))["events"]["red_bought"],
        )
    };
    assert!(bought(4) > bought(8) && bought(8) > bought(30));
    assert_eq!(bought(30), 0.0);
}

#[test]
#[ignore = "slow"]
fn the_reference_matchups_hold_by_solver_and_by_simulation() {
    for (players, share, turns) in [
        ("-p saver -p saver", 0.62552553, Some(16.14190078)),
        ("-p raider:reds=1 -p saver", 0.93771457, Some(15.23987714)),
        ("-p saver -p raider:reds=1", 0.19464329, Some(15.99853274)),
        ("-p raider:reds=1 -p guard:ambers=1", 0.96156768, Some(16.60727688)),
        ("-p optimal --set max_red=1 --set max_amber=1", 0.61493575, None),
        ("-p optimal --set max_red=2 --set max_amber=2", 0.61444306, None),
        ("-p optimal -p optimal:ban=red --set max_red=2 --set max_amber=2", 0.941184, None),
    ] {
        let [exact, sampled] = ["solve", "run"]
            .map(|study| json(&format!("{study} accumulation {players} --fixed-seats")));
        assert_exact(&exact["seats"][0]["share"], share);
        assert_near(&sampled["seats"][0]["share"], share, 0.0);
        if let Some(turns) = turns {
            assert_exact(&exact["turns"]["mean"], turns);
        }
        assert_near(&sampled["turns"]["mean"], value(&exact["turns"]["mean"]), 0.0);
    }
}

#[test]
#[ignore = "slow"]
fn the_reference_worths_hold_by_solver_and_by_simulation() {
    for (item, most, worths) in [
        ("red", 2, &[(6, 0.878332), (10, 0.618864), (11, 0.553579), (12, 0.504095)][..]),
        ("red", 8, &[(6, 0.857016), (10, 0.602884), (11, 0.545446), (12, 0.502324)]),
        ("amber", 2, &[(6, 0.654199)]),
    ] {
        let bounds = format!("--set max_red={most} --set max_amber={most}");
        let prices: Vec<String> = worths.iter().map(|(price, _)| price.to_string()).collect();
        let found = json(&format!(
            "worth accumulation {item} --level best --prices {} {bounds}",
            prices.join(",")
        ));
        for (index, &(price, share)) in worths.iter().enumerate() {
            assert_exact(&found["curve"][index]["share"], share);
            let table =
                format!("-p optimal -p optimal:ban={item} --set {item}_cost={price} {bounds}");
            assert_near(
                &json(&format!("run accumulation {table} --games 300k"))["players"][0]["share"],
                share,
                0.0,
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn with_no_bound_given_the_worth_of_red_settles_where_the_reference_does() {
    let found = json("worth accumulation red --level best --prices 11,12");
    for (index, share) in [0.857016, 0.545446, 0.502324].into_iter().enumerate() {
        assert!((value(&found["curve"][index]["share"]) - share).abs() < 0.001);
        assert_eq!(found["curve"][index]["settled"], true);
    }
    assert_eq!((&found["verdict"], &found["break_even"]), (&"must-buy".into(), &12.into()));
}

#[test]
fn every_reading_samples_what_it_enumerates() {
    let small = "accumulation --set greens_to_buy=2 --set max_red=2 --set max_amber=2 --set max_spare_cash=9 --set max_turns=40";
    for reading in [
        "defence=pairs",
        "tie_blocks=true",
        "buys_per_turn=1",
        "red_lasts=once",
        "raid_replaces_income=true",
    ] {
        sampled_agrees_with_enumerated(&format!("{small} --set {reading}"));
    }
}

/// Otherwise the solver is still right, but slow.
#[test]
fn lots_list_each_position_after_all_that_it_leads_to() {
    for (change, threads) in
        [("red_cost=2", 1), ("red_cost=2", 2), ("red_cost=12", 1), ("buys_per_turn=3", 2)]
    {
        let game = game(&[
            "greens_to_buy=3",
            "green_cost=4",
            "amber_cost=3",
            "max_red=2",
            "max_amber=1",
            change,
        ]);
        let (half, mut listed) = (game.keys().unwrap() / 2, std::collections::HashSet::new());
        let mut chance = Enumerator::default();
        for layer in game.layers(threads) {
            game.each_in_layer(layer, |from| {
                let check = |state: State| {
                    assert!(
                        state.phase == Phase::Won || listed.contains(&(game.key(&state) % half)),
                        "{from:?} to {state:?}"
                    );
                };
                let is_automatic = game.next(&from) == Next::Automatic;
                let step = |chance: &mut Enumerator| {
                    let mut state = from;
                    if is_automatic {
                        let _ = game.advance(&mut state, chance, &mut Unobserved);
                        assert!(
                            state.phase == Phase::Won
                                || game.keys_after(&from)(&state) == game.key(&state)
                        );
                    } else {
                        let _ = game.play(
                            &mut state,
                            chance.pick(&legal(&game, &from)),
                            chance,
                            &mut Unobserved,
                        );
                    }
                    check(state);
                };
                chance.each(step).unwrap();
                listed.insert(game.key(&from) % half);
            });
        }
        assert!(listed.contains(&(game.key(&game.start()) % half)));
    }
}
