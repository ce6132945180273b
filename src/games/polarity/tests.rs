use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::game::{Event, Sampler};
use crate::players::{Decision, Playbook, Random, Strategy};
use crate::testing::{assert_says, json, text, value};

/// The events of one turn, in order.
#[derive(Default)]
struct Log(Vec<usize>);

impl Observer for Log {
    fn count(&mut self, event: Event, times: u32) {
        self.0.extend((times > 0).then_some(event.0));
    }
}

/// Plays a game, and shows `check` each step with the events of its turn so far.
fn watch(
    changes: &[&str],
    players: [&str; 2],
    hand: &str,
    seed: u64,
    mut check: impl FnMut(&State, &[usize]),
) -> State {
    let spec = Polarity::spec();
    let traits =
        Settings::defaults(&spec.traits).with("hand", crate::game::Value::Word(hand.into()));
    let config = PlayerConfig { traits, ..PlayerConfig::default() };
    let game = Polarity::new(&spec.rules(changes).unwrap(), &[config.clone(), config]);
    let own = |name: &str| {
        Polarity::strategies()
            .iter()
            .find(|own| own.name == name)
            .map(|own| game.strategy(name, &Settings::defaults(&own.parameters)))
    };
    let (players, mut chance, mut state, mut log) =
        (players.map(own), Sampler::new(seed), game.start(), Log::default());
    for _ in 0..50_000 {
        let turn = match game.next(&state) {
            Next::Over(_) => break,
            Next::Simultaneous(_) => unreachable!("seats take turns"),
            Next::Automatic => game.advance(&mut state, &mut chance, &mut log),
            Next::Choice(seat) => {
                let decision = Decision {
                    game: &game,
                    state: &state,
                    seat,
                    turn: 0,
                    move_buffer: &mut Vec::new(),
                };
                let chosen = match &players[seat.index()] {
                    Some(own) => own.choose(decision, &mut chance),
                    None => Random.choose(decision, &mut chance),
                };
                game.play(&mut state, chosen, &mut chance, &mut log)
            }
        };
        check(&state, &log.0);
        if turn == Turn::Ends {
            log.0.clear();
        }
    }
    state
}

fn any_rules() -> impl proptest::strategy::Strategy<Value = Vec<&'static str>> {
    use proptest::strategy::Strategy;
    let flags = vec![
        "resolve_action_piece=true",
        "dropped_action_piece=true",
        "well_defined_turn=true",
        "tower_power=true",
        "lenient_fault=true",
        "capture_before_scoring=false",
    ];
    let model = vec![
        "snap_distance=1.3",
        "tolerance=2.5",
        "reach=2.6",
        "noise_scale=2",
        "fumble_scale=2",
        "scatter=1",
    ];
    let ending =
        select(vec!["ending=printed", "ending=reply_only", "ending=scored_only", "ending=house"]);
    let on_snap =
        select(vec!["leaners_on_snap=shaken", "leaners_on_snap=fall", "leaners_on_snap=stay"]);
    (subsequence(flags, 0..=6), subsequence(model, 0..=2), ending, on_snap)
        .prop_map(|(flags, model, ending, on_snap)| [flags, model, vec![ending, on_snap]].concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn under_any_mix_of_rules_there_are_52_discs_none_overlap_and_the_game_ends(
        rules in any_rules(),
        players in proptest::array::uniform2(select(vec!["careful", "builder", "attacker", "thief", "spoiler", "random"])),
        hand in select(vec!["novice", "club", "expert"]),
        seed: u64,
    ) {
        let end = watch(&rules, players, hand, seed, |state, _| {
            let table = &state.table;
            assert_eq!(table.all().map(|slot| table.piece(slot).discs()).sum::<u8>() + state.stacks[0] + state.stacks[1] + state.handed, 52);
            for (one, other) in table.flats().flat_map(|one| table.flats().map(move |other| (one, other))) {
                assert!(one == other || table.spot(one).distance(table.spot(other)) >= 1.0, "two flat pieces overlap");
            }
            assert_eq!(table.flats().map(|flat| table.resting_on(flat).count()).sum::<usize>(), table.leaners().count(), "a leaner rests on nothing");
        });
        prop_assert!(matches!(end.phase, Phase::Over(_)));
    }
}

#[test]
fn a_well_defined_turn_captures_first_skips_the_lean_after_a_fault_and_leaves_nothing_out() {
    let [lean, capture, failed] =
        [Count::Lean, Count::Capture, Count::FailedCapture].map(|count| count as usize);
    let (mut most_captures, mut failures) = (0, 0);
    for seed in 0..300 {
        watch(
            &["well_defined_turn=true", "scatter=1"],
            ["careful"; 2],
            "novice",
            seed,
            |state, turn| {
                let from = |event| turn.iter().skip_while(move |&&earlier| earlier != event);
                assert!(
                    from(lean).all(|&later| later != capture)
                        && from(failed).all(|&later| later != lean && later != capture)
                );
                assert!(state.phase != Phase::Action || !state.has_captures());
                assert!(
                    state.phase != Phase::Looking
                        || state.table.first_out(facts::Line::Footing).is_none()
                );
                most_captures =
                    most_captures.max(turn.iter().filter(|&&event| event == capture).count());
                failures += from(failed).take(1).count();
            },
        );
    }
    assert!(most_captures > 1 && failures > 0, "each group becomes a tower of its own");
}

#[test]
fn faultless_play_is_a_win_for_white_as_printed_and_a_draw_by_the_house_ending() {
    for seed in 0..200 {
        assert_eq!(
            watch(&["faultless=true"], ["careful"; 2], "club", seed, |_, _| {}).scores(),
            [0, -1]
        );
    }
    assert_eq!(json("run polarity --set faultless=true")["seats"][0]["wins"], 20_000);
    assert_eq!(json("run polarity --set faultless=true --set ending=house")["draws"], 20_000);
}

#[test]
fn an_expert_hand_clearly_beats_a_novice() {
    let found = json("run polarity -p careful:hand=expert -p careful:hand=novice --games 2000");
    assert!(found["players"][0]["share"]["low"].as_f64().unwrap() > 0.75);
}

#[test]
fn the_situation_of_each_house_rule_occurs_under_the_printed_rules() {
    let events = json("run polarity --games 2000")["events"].take();
    for situation in [
        "left_after_fault",
        "dropped_on_base",
        "ruling_in_doubt",
        "ended_on_stack",
        "ended_on_bases",
        "forfeit",
        "action_disc_alone",
    ] {
        assert!(value(&events[situation]) > 0.0, "{situation}");
    }
    let sum = |prefix: &str| {
        events
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, _)| name.starts_with(prefix))
            .map(|(_, mean)| value(mean))
            .sum::<f64>()
    };
    for (parts, whole) in [
        ("ended_on", 1.0),
        ("fault_", value(&events["fault"])),
        ("tower_of", value(&events["tower"])),
    ] {
        assert!((sum(parts) - whole).abs() < 1e-9, "{parts}");
    }
}

#[test]
fn a_crowded_table_is_more_dangerous() {
    let faults_per_turn = |cap: u32| {
        let found = json(&format!("run polarity --games 2000 --set max_turns={cap}"));
        value(&found["events"]["fault"]) / value(&found["turns"]["mean"])
    };
    assert!(faults_per_turn(400) > 1.5 * faults_per_turn(10));
}

#[test]
fn every_result_says_that_the_table_is_a_model() {
    for command in [
        "run polarity --games 9",
        "tournament polarity --games 9",
        "replay polarity",
        "compare polarity --vary tower_power=false,true --games 9",
        "claims polarity --games 2",
        "games polarity",
    ] {
        assert_says(&text(command), "has not been fitted to real play");
    }
}
