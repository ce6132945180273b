//! Runs the conformance suite on every game in the catalogue, with no list of games to keep up.

use std::collections::{BTreeSet, HashSet};

use super::conformance::{examine, rule_sets, tables};
use super::seating;
use crate::engine::Seating;
use crate::engine::{GameResults, Measure, Seed, Tally};
use crate::game::{Rulebook, Value};
use crate::interrupt::Interrupt;
use crate::script::is_script;
use crate::solve::Limits;
use crate::testing::{self, TestDir, Wager, assert_near};

fn limits() -> Limits {
    Limits::new(Limits::DEFAULT_MEMORY, Interrupt::default())
}

#[test]
fn games_take_only_legal_moves_end_or_hit_their_cap_and_repeat_with_their_seed() {
    for entry in testing::catalogue().entries() {
        for variant in rule_sets(entry).iter().flat_map(|rules| tables(entry, rules)) {
            let table = entry.seat(&variant, &limits()).unwrap();
            for game in 4..7 {
                assert_eq!(
                    examine(
                        table.as_ref(),
                        variant.rotation(),
                        game,
                        Some(&mut Default::default())
                    ),
                    Ok(()),
                    "{variant:?}"
                );
            }
        }
    }
}

#[test]
fn a_prepared_table_plays_the_very_same_games() {
    let mut tabled = BTreeSet::new();
    for entry in testing::catalogue().entries() {
        for cap in [14, entry.spec.defaults().max_turns()] {
            let rules = entry.spec.defaults().with("max_turns", Value::Whole(cap));
            let mirror = entry.variant(rules.clone(), &[entry.default_player()], "").unwrap();
            for mut variant in tables(entry, &rules).into_iter().chain([mirror]) {
                variant.watch = (!entry.spec.items.is_empty()).then_some(0);
                let [plain, prepared] = [0; 2].map(|_| entry.seat(&variant, &limits()).unwrap());
                if !prepared.prepare(100_000_000, &|| true) {
                    continue;
                }
                tabled.insert(entry.spec.name.clone());
                let [plain, prepared] = [plain, prepared].map(|table| {
                    let mut results = GameResults::default();
                    let mut tally = Tally::new(variant.rotation(), entry.spec.events.len());
                    table.play(Seed(3), 0..(entry.spec.default_games / 200).max(100), &mut results);
                    tally.add(&results, &mut Vec::new());
                    (results.games, tally)
                });
                assert!(plain == prepared, "{variant:?}");
            }
        }
    }
    assert_eq!(
        Vec::from_iter(tabled),
        ["accumulation", "ladders", "nim", "pig", "planted", "wager"]
    );
}

/// `game` is a name and any `--set` flags that keep it small. Tries every strategy.
pub fn sampled_agrees_with_enumerated(game: &str) {
    let catalogue = testing::catalogue();
    let entry = catalogue.game(game.split(' ').next().unwrap()).unwrap();
    let changes: Vec<&str> = game.split(' ').filter(|word| word.contains('=')).collect();
    for variant in tables(entry, &entry.spec.rules(&changes).unwrap()) {
        let players: String =
            variant.players.iter().map(|player| format!(" -p {}", player.name)).collect();
        let exact = testing::json(&format!("solve {game}{players}"));
        let sampled = testing::json(&format!("run {game}{players} --games 60k"));
        let seats = (0..variant.players.len())
            .flat_map(|at| [format!("/seats/{at}/share"), format!("/players/{at}/share")]);
        let events = entry.spec.events.iter().map(|event| format!("/events/{}", event.name));
        for figure in seats
            .chain(events)
            .chain(["/turns/mean", "/draw_rate", "/unfinished_rate"].map(String::from))
        {
            println!("{game}{players}: {figure}");
            assert_near(
                sampled.pointer(&figure).unwrap(),
                testing::value(exact.pointer(&figure).unwrap()),
                0.0,
            );
        }
    }
}

#[test]
fn the_small_games_agree_with_their_enumeration() {
    for game in ["ladders --set max_turns=40", "nim", "wager", "wager --set players=5"] {
        sampled_agrees_with_enumerated(game);
    }
}

#[test]
fn a_strategy_is_never_shown_what_its_seat_cannot_see() {
    assert_near(&testing::json("run darts -p peek")["seats"][0]["share"], 0.5, 0.0);
    assert_eq!(testing::json("run darts -p peek --set covered=false")["seats"][0]["wins"], 20_000);
}

/// The referee puts each choice again in another position with the same observation.
#[test]
fn no_player_can_tell_apart_two_positions_that_its_seat_cannot() {
    let catalogue = testing::catalogue();
    let dir = TestDir::new();
    dir.write("p.luau", "return function(view, moves) return moves[(#tostring(view.seat) + roll(3)) % #moves + 1] end");
    let file = dir.path("p.luau").to_string_lossy().into_owned();
    let scripts = std::fs::read_dir("scenarios/games").unwrap().map(|file| file.unwrap().path());
    let scripts =
        scripts.map(|path| path.to_string_lossy().into_owned()).filter(|path| is_script(path));
    for game in scripts.chain(["darts".into()]) {
        let entry = catalogue.game(&game).unwrap();
        let rules = ["max_turns=4"];
        for player in [entry.default_player(), "random", "mcts:iterations=4", &file] {
            let variant = entry.variant(entry.spec.rules(&rules).unwrap(), &[player], "").unwrap();
            let matchup = entry.seat(&variant, &limits()).unwrap();
            for number in 0..2 {
                assert_eq!(
                    examine(
                        matchup.as_ref(),
                        variant.rotation(),
                        number,
                        Some(&mut Default::default())
                    ),
                    Ok(()),
                    "{game}: {player}"
                );
            }
        }
    }
}

#[test]
fn a_transition_table_counts_any_number_of_events() {
    let dir = TestDir::new();
    dir.write("g.luau", "local events = {} for face = 1, 15 do events[`e{face}`] = '' end
        return { events = events, setup = function() return { n = 0 } end, play = function(state, seat)
          local face = roll(15) count(`e{face}`, face) state.n += face
          if state.n > 40 then win(seat) else end_turn() end end }");
    let catalogue = testing::catalogue();
    let entry = catalogue.game(&dir.path("g.luau").to_string_lossy()).unwrap();
    let variant = entry.variant(entry.spec.defaults(), &["random"], "").unwrap();
    let [plain, tabled] = [false, true].map(|is_tabled| {
        let matchup = entry.seat(&variant, &limits()).unwrap();
        assert!(!is_tabled || matchup.prepare(1_000_000, &|| true));
        let mut results = GameResults::default();
        let mut tally = Tally::new(variant.rotation(), 15);
        matchup.play(Seed(1), 0..400, &mut results);
        tally.add(&results, &mut Vec::new());
        tally
    });
    assert_eq!(plain, tabled);
    assert!((0..15).all(|event| tabled.sums(Measure::Event(event)).sum > 0));
}

#[test]
fn a_transition_table_plays_the_games_of_a_turn_script() {
    let dir = TestDir::new();
    dir.write("g.luau", "return { setup = function() return { at = { 0, 0 } } end,
        turn = function(state, seat)
          state.die = roll(4)
          state.at[seat] += if ask(seat, 'keep', { 'yes', 'no' }) == 'yes' then state.die else roll(4)
          if state.at[seat] >= 9 then win(seat) end
        end,
        strategies = { { name = 'picky', choose = function(view) return if view.state.die > 2 then 'yes' else 'no' end } } }");
    let catalogue = testing::catalogue();
    let entry = catalogue.game(&dir.path("g.luau").to_string_lossy()).unwrap();
    let variant = entry.variant(entry.spec.defaults(), &["picky"], "").unwrap();
    let [plain, tabled] = [false, true].map(|is_tabled| {
        let matchup = entry.seat(&variant, &limits()).unwrap();
        assert!(!is_tabled || matchup.prepare(1_000_000, &|| true));
        let mut results = GameResults::default();
        matchup.play(Seed(1), 0..400, &mut results);
        results.games
    });
    assert_eq!(plain, tabled);
}

#[test]
fn twelve_seats_split_a_win_evenly() {
    let dir = TestDir::new();
    dir.write("g.luau", "return { seats = 12, setup = function() return {} end,
        moves = function() return { 1, 2 } end,
        play = function(_, seat, move) if seat < 12 then end_turn() elseif move == 1 then win(12) else win(1, 2, 3, 4, 5, 6, 12) end end }");
    for command in
        ["solve @g.luau -p random", "run @g.luau --games 2000 --out @out --record @r.csv"]
    {
        let seats = dir.ask(command).unwrap().json()["seats"].take();
        for (seat, share) in [(0, 1.0 / 14.0), (6, 0.0), (11, 8.0 / 14.0)] {
            assert_near(&seats[seat]["share"], share, 0.0);
        }
    }
}

#[test]
fn seatings_that_the_rules_cannot_tell_apart_are_solved_once() {
    let catalogue = testing::catalogue();
    let entry = catalogue.game("wager").unwrap();
    let variant = |players: [&str; 2]| entry.variant(entry.spec.defaults(), &players, "").unwrap();
    let (buyer, banned) = (["optimal", "optimal:ban=die"], ["optimal:ban=die", "optimal"]);
    let seatings = [["optimal"; 2], ["optimal", "random"], buyer, banned].map(|players| {
        seating::seatings(entry, &variant(players), &Wager::new, &limits()).unwrap()
    });
    let policies = seatings.iter().flatten().flat_map(Seating::policies).map(std::ptr::from_ref);
    // Nobody is banned, or the first seat is, or the second.
    assert_eq!(policies.collect::<HashSet<_>>().len(), 3);

    // The only buyer, at a price of 2, wins (6.5 − 2) / 6.
    for (players, share) in [(buyer, 0.75), (banned, 0.25)] {
        let value = entry.seat(&variant(players), &limits()).unwrap().solved_value();
        assert!((value - share).abs() < 1e-9, "{players:?}: {value}");
    }
}
