mod methods;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::catalogue::conformance::examine;
use crate::catalogue::{Catalogue, Entry, Variant};
use crate::error::Kind;
use crate::host::{Gauge, Host};
use crate::interrupt::Interrupt;
use crate::solve::Limits;
use crate::testing::{self, TestDir, assert_says, json, refusal, value};

const SHORT_PIG: &str = "pig --set goal=20";

fn table<'a>(
    catalogue: &'a Catalogue,
    game: &str,
    rules: &[&str],
    players: &[&str],
) -> (&'a Entry, Variant) {
    let entry = catalogue.game(game).unwrap();
    (entry, entry.variant(entry.spec.rules(rules).unwrap(), players, "").unwrap())
}

fn on_threads(threads: usize) -> Limits {
    Limits::new(Limits::DEFAULT_MEMORY, Interrupt::default()).on_threads(threads)
}

/// The solver gives its exact share against best play, which no player can take above a half.
#[test]
fn it_learns_a_small_pig_nearly_perfectly() {
    let share = |player: &str| {
        value(&json(&format!("solve {SHORT_PIG} -p {player} -p optimal"))["players"][0]["share"])
    };
    let [untrained, trained] = ["learned:games=0", "learned:games=12000"].map(share);
    assert!((untrained - share("random")).abs() < 1e-9 && untrained < 0.3);
    assert!((0.47..=0.5).contains(&trained), "{trained}");
}

#[test]
fn it_remembers_a_card_that_it_has_seen() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { setup = function() new_pile('deck', 'nobody') new_pile('theirs', 2)
             for card = 1, 4 do add('deck', card) end deal('deck', 'theirs') return {} end,
           turn = function() peek(1, 'theirs') win(if ask(1, 'guess', { 1, 2, 3, 4 }) == cards_in('theirs')[1] then 1 else 2) end }",
    );
    let run = dir.ask("run @g.luau -p learned:games=4000 --games 400").unwrap().json();
    assert!(value(&run["seats"][0]["share"]) > 0.95);
}

#[test]
fn a_reply_finds_the_weakness_of_one_player() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { setup = function() return {} end,
           turn = function() local all = { 0, 1, 2 } local hands = ask_all('hand', { all, all })
             if hands[1] == hands[2] then draw() else win((hands[2] - hands[1]) % 3 % 2 + 1) end end,
           strategies = { { name = 'rock', choose = function() return 0 end } } }",
    );
    let run =
        dir.ask("run @g.luau -p learned:reply=true,games=4000 -p rock --games 200").unwrap().json();
    assert!(value(&run["players"][0]["share"]) > 0.95);
    assert_says(&dir.refusal("run @g.luau -p learned:reply=true"), "name that player too");
}

#[test]
fn a_training_gives_the_same_player_on_any_threads_and_after_any_stop() {
    let dir = TestDir::new();
    let train = |catalogue: &Catalogue, limits: Limits, gauge: Arc<dyn Fn(f64) + Send + Sync>| {
        let (entry, variant) =
            table(catalogue, "scenarios/games/market.luau", &["rounds=4"], &["learned:games=500"]);
        let gauges = move |_| {
            let gauge = gauge.clone();
            Box::new(move |done, _| gauge(done)) as Gauge
        };
        let host = Host { gauges: Some(Arc::new(gauges)), ..Host::default() };
        entry.trained(&variant, 0, &limits.with_host(host)).map(Option::unwrap)
    };
    let whole = train(&testing::catalogue(), on_threads(1), Arc::new(|_| ())).unwrap();
    let cached = || testing::catalogue().with_cache(Some(dir.path("cache")));
    let (limits, rounds) = (on_threads(3), Arc::new(AtomicU32::new(0)));
    let interrupt = limits.interrupt.clone();
    let stop = move |done| {
        if done > 0.4 {
            interrupt.raise();
        }
    };
    let stopped = train(&cached(), limits, Arc::new(stop));
    assert!(stopped.is_err_and(|error| error.kind == Kind::Interrupted));
    let counted = rounds.clone();
    let count = move |done| {
        assert!(done > 0.4);
        counted.fetch_add(1, Ordering::Relaxed);
    };
    let resumed = train(&cached(), on_threads(2), Arc::new(count));
    assert!(resumed.unwrap() == whole && rounds.load(Ordering::Relaxed) > 0);
    let loaded = train(&cached(), on_threads(1), Arc::new(|_| panic!("it is trained again")));
    assert!(loaded.unwrap() == whole);
}

/// One is asked from within Luau and keeps its memory up as it goes. The other is asked by the engine,
/// which also checks that no choice turns on what the seat cannot know.
#[test]
fn it_plays_the_same_game_whole_and_step_by_step() {
    let catalogue = testing::catalogue();
    for game in [
        "market",
        "deduction",
        "draft",
        "hidden-roles",
        "liars-dice",
        "duel",
        "deck-builder",
        "battler",
        "area-control",
        "worker-placement",
    ] {
        let path = format!("scenarios/games/{game}.luau");
        for (number, afterstates) in
            [(0, "off"), (1, "off"), (2, "off"), (0, "on"), (1, "on"), (2, "on")]
        {
            let player = format!("learned:games=150,afterstates={afterstates}");
            let (entry, variant) = table(&catalogue, &path, &["max_turns=8"], &[&player]);
            let table = entry.seat(&variant, &on_threads(1)).unwrap();
            let mut remarks = Default::default();
            assert_eq!(
                examine(
                    table.as_ref(),
                    variant.rotation(),
                    number,
                    (number == 0).then_some(&mut remarks)
                ),
                Ok(()),
                "{game}, with afterstates {afterstates}"
            );
        }
    }
}

#[test]
fn a_small_change_trains_on_from_the_usual_rules_and_a_large_one_does_not() {
    let catalogue = testing::catalogue();
    let games = |rules: &[&str], players: &[&str]| {
        let (entry, variant) = table(&catalogue, "accumulation", rules, players);
        entry.trained(&variant, 0, &on_threads(1)).unwrap().unwrap().games
    };
    assert_eq!(games(&[], &["learned:games=100"]), 100);
    assert_eq!(games(&["red_cost=30"], &["learned:games=100"]), 120);
    assert_eq!(games(&[], &["learned:games=100", "learned:games=100,ban=red"]), 120);
    assert_eq!(games(&["max_turns=20"], &["learned:games=100"]), 100);
}

#[test]
fn a_saved_player_plays_as_it_did_and_only_by_its_own_rules() {
    let (dir, catalogue) = (TestDir::new(), testing::catalogue());
    let (entry, variant) = table(&catalogue, "pig", &["goal=20"], &["learned:games=300"]);
    entry
        .trained(&variant, 0, &on_threads(1))
        .unwrap()
        .unwrap()
        .write(&dir.path("p"), crate::stored::Overwrite::Ours)
        .unwrap();
    let seats = |player: &str| {
        dir.ask(&format!("run {SHORT_PIG} -p {player} -p hold --games 200")).unwrap().json()["seats"].take()
    };
    assert_eq!(seats("learned:file=@p"), seats("learned:games=300"));

    dir.write("cut", &dir.read("p")[..5000]);
    for (command, advice) in [
        (
            "run pig -p learned:file=@p",
            "trained under `goal=20`, and this game has the default rules",
        ),
        ("run boxer -p learned:file=@p", "for the rules of `pig`"),
        ("run pig -p learned:file=@cut", "cut short"),
        ("run pig -p learned:file=@none", "there is no file"),
        ("run pig -p learned:file=@p,games=5", "trained already"),
    ] {
        assert_says(&dir.refusal(command), advice);
    }
    assert_says(&refusal("run pig -p learned:fiel=x"), "did you mean `file`?");
}

#[test]
fn a_scripts_own_strategy_keeps_the_name() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { seats = 1, setup = function() return {} end, moves = function() return { 1, 2 } end,
           play = function(_, _, move) if move == 1 then win(1) else lose() end end,
           strategies = { { name = 'learned', parameters = { file = 2 }, choose = function(_, _, me) return me.file end } } }",
    );
    let share = |player: &str| {
        value(
            &dir.ask(&format!("run @g.luau -p {player} --games 10")).unwrap().json()["seats"][0]["share"],
        )
    };
    assert_eq!([share("learned"), share("learned:file=1")], [0.0, 1.0]);
}

#[test]
fn a_search_finds_a_forced_win_that_the_network_does_not_know() {
    let run = json("run nim -p learned:games=64,search=3000 -p optimal --fixed-seats --games 10");
    assert_eq!(value(&run["players"][0]["share"]), 1.0);
}

#[test]
fn an_edit_of_comments_or_spacing_keeps_the_player_and_any_other_does_not() {
    let dir = TestDir::new();
    let script = "return { setup = function() return {} end,
        turn = function(_, seat) win(if ask(seat, 'a b', { 1, 2 }) == roll(3) then 1 else 2) end }";
    let is_trained_anew = |script: &str| {
        dir.write("g.luau", script);
        let (catalogue, path) =
            (testing::catalogue().with_cache(Some(dir.path("cache"))), dir.path("g.luau"));
        let (entry, variant) =
            table(&catalogue, path.to_str().unwrap(), &[], &["learned:games=100"]);
        let is_kept = entry.trainings(&variant, &on_threads(1)).unwrap()[0].is_done;
        let trained = entry.trained(&variant, 0, &on_threads(1)).unwrap().unwrap();
        if !dir.path("p").exists() {
            trained.write(&dir.path("p"), crate::stored::Overwrite::Ours).unwrap();
        }
        assert_eq!(
            dir.ask("run @g.luau -p learned:file=@p --games 2").is_ok(),
            is_kept || script.starts_with("return {")
        );
        !is_kept
    };
    assert!(is_trained_anew(script));
    assert!(!is_trained_anew(&format!(
        "-- A note.\r\n{} --[[ end ]]",
        script.replace(", ", " ,\n\t")
    )));
    for (before, after) in [("roll(3)", "roll(4)"), ("'a b'", "'a  b'")] {
        assert!(is_trained_anew(&format!(" {}", script.replace(before, after))), "{after}");
    }
}

/// Best play takes the highest number. The second game is never won, so a longer training may yet find a way.
#[test]
fn a_training_ends_early_only_once_more_of_it_gains_nothing() {
    let dir = TestDir::new();
    let has_levelled_off = |ending: &str| {
        dir.write(
            "g.luau",
            format!(
                "return {{ seats = 1, setup = function() return {{}} end,
                   turn = function() if ask(1, 'n', {{ 1, 2, 3 }}) {ending} then win(1) else lose() end end }}"
            ),
        );
        let (catalogue, path) = (testing::catalogue(), dir.path("g.luau"));
        let (entry, variant) = table(&catalogue, path.to_str().unwrap(), &[], &["learned"]);
        // It is stopped once it is past both trials.
        let limits = on_threads(2);
        let interrupt = limits.interrupt.clone();
        let gauges = move |_| {
            let interrupt = interrupt.clone();
            Box::new(move |done: f64, _| {
                if (0.16..1.0).contains(&done) {
                    interrupt.raise();
                }
            }) as Gauge
        };
        let limits = limits.with_host(Host { gauges: Some(Arc::new(gauges)), ..Host::default() });
        entry.trained(&variant, 0, &limits).map(|trained| trained.unwrap().has_levelled_off)
    };
    assert_eq!(has_levelled_off(">= roll(4)"), Ok(true));
    assert!(has_levelled_off("> 3").is_err_and(|error| error.kind == Kind::Interrupted));
}
