//! Each method of training, on a tiny game that needs it and whose best play is plain.

use super::{SHORT_PIG, on_threads, table};
use crate::testing::{self, TestDir, assert_says, json, value};

/// The first seat's share, in a game with this setup and turn.
fn share(seats: usize, setup: &str, turn: &str, player: &str) -> f64 {
    let dir = TestDir::new();
    dir.write("g.luau", script(seats, setup, turn));
    value(
        &dir.ask(&format!("run @g.luau -p {player} --games 2000")).unwrap().json()["seats"][0]["share"],
    )
}

fn script(seats: usize, setup: &str, turn: &str) -> String {
    format!(
        "local function settle(is_right) if is_right then win(1) elseif seats == 1 then lose() else win(2) end end
         return {{ seats = {seats}, setup = function() local s = {{}} {setup} return s end, turn = function(s) {turn} end }}"
    )
}

const TWO_CARDS: &str = "new_pile('deck', 'nobody') new_pile('shown', 'all') new_pile('theirs', 2) add('deck', 1) add('deck', 2)";

/// The sum comes from rolls within the turn, which a seat that looks ahead must roll again.
#[test]
fn looking_ahead_adds_up() {
    let turn = "s.a, s.b = roll(3), roll(3) settle(ask(1, 'n', { 0, 1, 2, 3, 4, 5, 6 }) == (s.a * s.b + s.c) % 7)";
    let share = |afterstates| {
        share(1, "s.c = roll(1000)", turn, &format!("learned:games=2000,afterstates={afterstates}"))
    };
    assert!(share("on") > 0.97 && share("off") < 0.3);
}

#[test]
fn looking_ahead_sees_no_secret_and_no_future_roll() {
    let guess = "ask(1, 'n', { 1, 2 })";
    for turn in [
        format!("settle({guess} == roll(2))"),
        format!("settle({guess} == pick({{ 1, 2 }}))"),
        format!("settle({guess} == deal('deck', 'shown'))"),
        format!("move_all('deck', 'shown') settle({guess} == deal('shown', 'deck'))"),
        format!("deal('deck', 'theirs') settle({guess} == cards_in('theirs')[1])"),
        format!("local card = deal('deck', 'theirs') settle({guess} == card)"),
        format!("local die = roll(2) settle({guess} == die)"),
        format!("local answer = ask_secretly(2, 'n', {{ 1, 2 }}) settle({guess} == answer)"),
        "local both = ask_all('n', { { 1, 2 }, { 1, 2 } }) settle(both[1] == both[2])".into(),
    ] {
        let share = share(2, TWO_CARDS, &turn, "learned:games=3000,afterstates=on");
        assert!((0.45..0.55).contains(&share), "{turn}: {share}");
    }
}

#[test]
fn trials_turn_to_looking_ahead_only_where_it_gains() {
    let (dir, catalogue) = (TestDir::new(), testing::catalogue());
    for (name, right, expected) in [("sum.luau", "s.c % 5", true), ("same.luau", "2", false)] {
        dir.write(
            name,
            script(
                1,
                "s.c = roll(1000)",
                &format!("settle(ask(1, 'n', {{ 0, 1, 2, 3, 4 }}) == {right})"),
            ),
        );
        let (entry, variant) =
            table(&catalogue, dir.path(name).to_str().unwrap(), &[], &["learned:games=20000"]);
        let trained = entry.trained(&variant, 0, &on_threads(1)).unwrap().unwrap();
        assert_eq!((trained.network.looks_ahead(), trained.games), (expected, 20_000), "{name}");
    }
}

/// Random play wins once in 4^12, or 17 million, games.
#[test]
fn it_finds_a_win_that_random_play_never_does() {
    let turn = "s.sign = roll(4) if ask(1, 'door', { 1, 2, 3, 4 }) ~= s.sign then return lose() end
                s.floor += 1 if s.floor == 12 then win(1) end";
    assert!(share(1, "s.floor = 0", turn, "learned:games=19000") > 0.95);
}

#[test]
fn it_knows_the_order_of_cards_an_old_answer_and_a_deep_table() {
    let guess = "ask(1, 'n', { 1, 2 })";
    for turn in [
        format!("peek(1, 'deck', 2) settle({guess} == deal('deck', 'shown'))"),
        format!(
            "local card = deal('deck', 'theirs') ask(2, 'say', {{ card }}) for _ = 1, 12 do ask(2, 'hum', {{ 1, 2 }}) end settle({guess} == card)"
        ),
        format!(
            "local die = roll(2) s.a = {{ b = {{ c = {{ d = {{ e = {{ f = {{ g = {{ h = die }} }} }} }} }} }} }} settle({guess} == die)"
        ),
    ] {
        assert!(share(2, TWO_CARDS, &turn, "learned:games=6000") > 0.95, "{turn}");
    }
}

#[test]
fn a_state_past_a_limit_is_refused() {
    let dir = TestDir::new();
    for setup in ["s.a = table.create(6000, 1)", "for _ = 1, 40 do s = { inner = s } end"] {
        dir.write("g.luau", script(1, setup, "settle(ask(1, 'n', { 1, 2 }) == 1)"));
        assert_says(
            &dir.refusal("run @g.luau -p learned:games=100"),
            "cannot read this game's state",
        );
    }
}

/// Where 1 beats 3 for two chips and other wins pay one, best play mixes them as 1, 2 and 1 in 4.
#[test]
fn it_settles_on_an_uneven_mix() {
    let dir = TestDir::new();
    let turn = "local both = ask_all('n', { { 1, 2, 3 }, { 1, 2, 3 } })
                local won = ({ { 0, -1, 2 }, { 1, 0, -1 }, { -2, 1, 0 } })[both[1]][both[2]] pay({ won, -won })";
    dir.write("g.luau", script(2, "", turn));
    for seed in 1..=3 {
        let solved =
            dir.ask(&format!("solve @g.luau -p learned:games=200000,seed={seed}")).unwrap().json();
        assert!(value(&solved["exploitability"]) < 0.04, "{seed}");
    }
}

/// A coin wins half of the games. A loom wins them all, but only when it is played and then worked rightly.
#[test]
fn it_practises_a_card_that_pays_only_when_it_is_played_well() {
    let (dir, catalogue) = (TestDir::new(), testing::catalogue());
    dir.write("cards.csv", "name,cost\ncoin,1\nloom,1\n");
    dir.write(
        "g.luau",
        "return { seats = 1, cards = 'cards.csv', setup = function() new_pile('shop', 'all') add('shop', 'coin') add('shop', 'loom') return {} end,
         turn = function()
           local card = ask(1, 'buy', for_sale('shop', 1, 1))
           gain(1, card)
           if card == 'coin' then return if roll(2) == 1 then win(1) else lose() end
           if ask(1, 'play', { 'loom', 'none' }) == 'none' then return if roll(4) == 1 then win(1) else lose() end
           local are_right = true
           for thread = 1, 5 do are_right = ask(1, `thread {thread}`, { 1, 2, 3 }) == thread % 3 + 1 and are_right end
           return if are_right then win(1) else lose() end }",
    );
    let player = "learned:games=40000,afterstates=off";
    let (entry, variant) = table(&catalogue, dir.path("g.luau").to_str().unwrap(), &[], &[player]);
    let plans = &entry.trained(&variant, 0, &on_threads(2)).unwrap().unwrap().plans;
    assert!(plans[0].cards == ["loom"] && plans[0].is_in_league, "{plans:?}");
    let share = |player: &str| {
        value(
            &dir.ask(&format!("run @g.luau -p {player} --games 400")).unwrap().json()["seats"][0]["share"],
        )
    };
    // The shorter training has no plans.
    assert!(share(player) > 0.95 && share("learned:games=15000") < 0.6);
}

/// The solver gives the shares exactly.
#[test]
fn the_skills_are_evenly_spaced() {
    let share = |one: &str, other: &str| {
        let [one, other] = [one, other].map(|skill| format!("learned:games=12000,skill={skill}"));
        value(&json(&format!("solve {SHORT_PIG} -p {one} -p {other}"))["players"][0]["share"])
    };
    let (upper, lower) = (share("expert", "club"), share("club", "novice"));
    assert!(upper > 0.54 && lower > 0.54 && (upper - lower).abs() < 0.05, "{upper} {lower}");
}

#[test]
fn a_skill_is_a_level_of_play_and_its_training_is_judged_at_full_skill() {
    let findings = json(&format!(
        "audit {SHORT_PIG} --only seats --level novice --training 6000 --games 2000"
    ));
    let learned = &findings["learned"][0];
    assert!(
        learned["player"].as_str().unwrap().contains("skill=novice") && learned["sound"] == true,
        "{learned}"
    );
}

/// The seat that the setup picks may block for ever. If it gambles instead it wins twice in three, so only a spoiler blocks.
#[test]
fn a_spoiler_finds_a_stall_that_players_who_seek_to_win_do_not() {
    let dir = TestDir::new();
    let turn = "if ask(s.holder, 'answer', { 'block', 'gamble' }) == 'gamble' then win(if roll(3) == 1 then 3 - s.holder else s.holder) end";
    dir.write("g.luau", script(2, "s.holder = roll(2)", turn));
    let unfinished = |players: &str| {
        let run = dir
            .ask(&format!("run @g.luau --set max_turns=40 -p {players} --games 400"))
            .unwrap()
            .json();
        value(&run["unfinished_rate"])
    };
    assert_eq!(unfinished("learned:games=10000"), 0.0);
    assert!(
        unfinished("learned:games=10000,spoiler=on -p learned:games=10000,spoiler=against") > 0.3
    );
    let audit = "audit @g.luau --set max_turns=40 --only endings --level learned --training 10000 --games 1000";
    let findings = dir.ask(audit).unwrap().json().to_string();
    assert!(findings.contains("spoiler=on"), "{findings}");
}
