use serde_json::Value;

use crate::testing::{TestDir, assert_near, assert_says, value};

/// Each of three seats calls a hidden coin, and those who are right share the win. A lens shows the coin,
/// if it costs at most 3, and a hat does nothing. `random` gains nothing by either.
fn coins(strategies: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        format!(
            "return {{ seats = 3, options = {{ cost = 3, hat_cost = 1, blind = 0 }},
        items = {{ lens = {{ price = 'cost' }}, hat = {{ price = 'hat_cost' }} }},
        setup = function() return {{ shown = 'nothing', right = {{ 0, 0, 0 }} }} end,
        scores = function(state) return state.right end,
        turn = function(state, seat)
            local shop = {{ 'pass' }}
            if may_buy(seat, 'hat') then table.insert(shop, 'hat') end
            if may_buy(seat, 'lens') and rules.cost <= 3 then table.insert(shop, 'lens') end
            local bought = ask(seat, 'shop', shop)
            if bought ~= 'pass' then gain(seat, bought) end
            local coin = if roll(2) == 1 then 'heads' else 'tails'
            if bought == 'lens' and seat > rules.blind then state.shown = coin end
            if ask(seat, 'call', {{ 'heads', 'tails' }}) == coin then state.right[seat] = 1 end
            state.shown = 'nothing'
            if seat < 3 then return end
            local best, winners = math.max(table.unpack(state.right)), {{}}
            for other, right in state.right do
                if right == best then table.insert(winners, other) end
            end
            win(table.unpack(winners))
        end,
        strategies = {{ {strategies} }} }}"
        ),
    );
    dir
}

/// Plays perfectly.
fn strategy(name: &str) -> String {
    format!(
        "{{ name = '{name}', choose = function(view, moves)
            return if view.state.shown == 'heads' then 'heads' else moves[#moves] end }}"
    )
}

/// Of a seat that is always right, against two that guess: 1/4 + 1/2 · 1/2 + 1/4 · 1/3.
const WITH_A_LENS: f64 = 7.0 / 12.0;
/// Of a seat that guesses, against two that are always right.
const BLIND: f64 = 1.0 / 6.0;
const ENOUGH: &str = "--training 6000 --games 2000";

fn ask(dir: &TestDir, command: &str) -> Value {
    dir.ask(command).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

fn finding<'a>(audit: &'a Value, says: &str) -> &'a Value {
    let mut findings = audit["findings"].as_array().unwrap().iter();
    let found = findings.find(|finding| finding["says"].as_str().unwrap().contains(says));
    found.unwrap_or_else(|| panic!("no {says} in {audit:#}"))
}

#[test]
fn learned_play_finds_the_worth_that_random_play_misses() {
    let worth = ask(&coins(""), &format!("worth @g.luau lens --prices 3,4 {ENOUGH}"));
    assert_eq!((&worth["level"], &worth["verdict"]), (&"learned".into(), &"must-buy".into()));
    assert_near(&worth["curve"][0]["share"], WITH_A_LENS, 0.01);
    assert_near(&worth["curve"][1]["share"], 1.0 / 3.0, 0.0);
    assert_near(&worth["weaker_levels"][0]["curve"][0]["share"], 1.0 / 3.0, 0.0);
    assert_eq!(worth["learned"][0]["loses_to"], Value::Null);
}

#[test]
fn an_audit_finds_a_must_buy_and_an_item_that_is_no_use_even_when_taught() {
    let audit = ask(&coins(""), &format!("audit @g.luau --only items,seats {ENOUGH}"));
    let lens = finding(&audit, "lens");
    assert_eq!((&lens["topic"], &lens["status"]), (&"must_buy".into(), &"flaw".into()));
    assert_near(&lens["figure"]["estimate"], WITH_A_LENS, 0.01);
    let hat = finding(&audit, "the hat is");
    assert_eq!((&hat["topic"], &hat["status"]), (&"dead_item".into(), &"flaw".into()));
    assert_eq!(finding(&audit, "would be even")["figure"]["where"]["level"], "learned");
}

#[test]
fn tune_finds_the_rule_that_only_good_players_feel() {
    let tune = "tune @g.luau --set blind=1 --vary blind=0,1 --target first_seat_share=29%..38%";
    let dir = coins("");
    let tuned = ask(&dir, &format!("{tune} {ENOUGH}"));
    assert_eq!(tuned["level"], "learned");
    assert_near(&tuned["today"]["targets"][0], BLIND, 0.01);
    assert_eq!(tuned["candidates"][0]["changes"]["blind"], 0);
    assert_eq!(tuned["met"], tuned["learned"][0]["sound"]);
    let by_chance = ask(&dir, &format!("{tune} --games 3000 --training off"));
    assert_eq!((&by_chance["level"], &by_chance["tried"]), (&"simple".into(), &0.into()));
}

#[test]
fn a_learner_that_loses_gives_way_to_the_winner() {
    let audit = ask(
        &coins(&strategy("sharp")),
        "audit @g.luau --only seats,items --training 1 --games 1500",
    );
    assert_eq!(
        (&audit["learned"][0]["loses_to"], &audit["learned"][0]["dropped"]),
        (&"sharp".into(), &true.into())
    );
    assert_says(&audit["answer"][0].to_string(), "so this does not rest on them");
    assert_near(&finding(&audit, "lens")["figure"]["estimate"], WITH_A_LENS, 0.0);
    assert_says(&finding(&audit, "lens")["says"].to_string(), "Between `sharp` players");
}

#[test]
fn a_strategy_can_be_forbidden_a_card_as_a_learner_can() {
    let ranking = ask(&coins(&strategy("sharp")), "rank @g.luau --level simple --games 20k");
    let lens = &ranking["items"][0];
    assert_eq!((&lens["name"], &lens["verdict"]), (&"lens".into(), &"too-strong".into()));
    assert_near(&lens["worth"], WITH_A_LENS, 0.0);
}

#[test]
fn a_run_says_so_if_its_learner_has_not_learned() {
    let says = |games| {
        ask(&coins(""), &format!("run @g.luau -p learned:games={games} --games 90"))["answer"][0]
            .to_string()
    };
    assert_says(&says(1), "not shown to beat random play");
    assert!(!says(6000).contains("provisional"));
}

#[test]
fn a_learner_that_loses_and_was_asked_for_shows_nothing_and_says_so() {
    let dir = coins(&strategy("sharp"));
    let audit = ask(
        &dir,
        "audit @g.luau --only seats,endings,choices,moves,items --level learned --training 1 --games 1500",
    );
    assert_eq!(audit["learned"][0]["loses_to"], "sharp");
    assert_says(&audit["answer"].to_string(), "the learned player loses to `sharp`");
    for finding in audit["findings"].as_array().unwrap() {
        let is_learned = finding["says"].as_str().unwrap().to_lowercase().contains("learned");
        assert!(!is_learned || finding["status"] == "undecided", "{finding}");
    }
    assert_eq!(finding(&audit, "would be even")["status"], "undecided");

    let study = "game = 'g.luau'\ngames = 1000\n[[study]]\nkind = 'worth'\nitem = 'lens'\n";
    let target = "[[target]]\nstudy = 'worth'\nmetric = 'share'\nmax = '45%'\n";
    dir.write("weak.toml", format!("{study}level = 'learned'\ntraining = 1\n{target}"));
    assert_eq!(ask(&dir, "check @weak.toml")["outcome"], "undecided");
}

#[test]
fn a_short_training_is_still_improving() {
    let dir = coins("");
    let compared =
        ask(&dir, "compare @g.luau -p learned:games=400 --vary hat_cost=1,2 --games 300");
    assert_eq!(compared["learned"][0]["still_improving"], true, "{:#}", compared["learned"]);
    assert_says(&compared["notes"].to_string(), "is still improving");
    assert!(!compared["answer"].to_string().contains("provisional"));
}

#[test]
fn an_interval_holds_the_figure_of_each_training() {
    let dir = coins("");
    let matchup = |learner: &str, games| {
        let command = format!("tournament @g.luau -p {learner} -p random --games {games}");
        ask(&dir, &command)["matchups"][0]["share"].take()
    };
    let both = matchup("learned:games=600", 6000);
    // These are the very games of the first training.
    let first = matchup("learned:games=600,seed=1", 3000);
    let second = matchup("learned:games=600,seed=2", 3000);
    assert!(both["low"].as_f64() <= first["low"].as_f64(), "{both} {first}");
    assert!(both["high"].as_f64() >= first["high"].as_f64(), "{both} {first}");
    assert!(
        both["low"].as_f64() < Some(value(&second)) && Some(value(&second)) < both["high"].as_f64()
    );
    assert_ne!(value(&both), value(&first));
}

#[test]
fn a_scenario_turns_to_learned_play_as_the_command_line_does() {
    let dir = coins("");
    let level = |lines: &str| {
        let study =
            "game = 'g.luau'\ngames = 300\n[[study]]\nkind = 'worth'\nitem = 'lens'\nprices = 3";
        dir.write("s.toml", format!("{study}\n{lines}")).ask("report @s.toml --out @out").unwrap();
        let report: Value = serde_json::from_str(&dir.read("out/s/findings.json")).unwrap();
        report["studies"][0]["findings"]["level"].clone()
    };
    assert_eq!(level("training = 'off'"), "simple");
    assert_eq!(level("training = 3000"), "learned");
}

#[test]
fn a_strategy_called_learned_is_the_scripts() {
    let dir = coins(&strategy("learned"));
    let worth =
        ask(&dir, "worth @g.luau lens --prices today --level learned --training 1 --games 600");
    assert_eq!(worth["curve"][0]["buyer"], "playtest.learned:games=1");
    assert_eq!(worth["learned"][0]["loses_to"], "learned");
}

#[test]
fn threads_and_shards_leave_no_trace() {
    let (dir, worth) = (coins(""), "worth @g.luau lens --prices today --training 200 --games 300");
    let whole = ask(&dir, &format!("{worth} --threads 1"));
    for shard in ["1/2", "2/2"] {
        ask(&dir, &format!("{worth} --shard {shard} --out @shards"));
    }
    assert_eq!(whole, ask(&dir, "merge @shards --threads 3"));
}

#[test]
fn run_says_when_its_players_are_random() {
    let says = |dir: TestDir| ask(&dir, "run @g.luau --games 30")["answer"].to_string();
    assert_says(&says(coins("")), "Add `-p learned`");
    assert!(!says(coins(&strategy("sharp"))).contains("learned"));
}

#[test]
fn flags_that_cannot_go_together_are_refused() {
    for (command, fix) in [
        ("audit pig --level learned --training off", "training is off"),
        ("audit pig --level simple --training 10", "simple play takes no training"),
        ("audit pig --training lots", "Or give `off`"),
        ("audit polydi --level learned", "no decisions to learn"),
        ("audit pig --level lerned", "did you mean `learned`?"),
        ("worth accumulation red -p learned", "use `--level learned`"),
    ] {
        assert_says(&crate::testing::refusal(command), fix);
    }
    assert_says(&coins("").refusal("audit @g.luau --level best"), "cannot be solved here");
}
