//! Answers, deals and what the usual games show, in games with no card.

use super::{json, said};
use crate::testing::{TestDir, assert_near, assert_says, value};
use serde_json::Value;

/// Each seat in turn takes one of the spaces that are free, and has a dealt gift. A die of 20 then decides, with a
/// step for each point that a seat has more. So a point is worth 5 points of share.
pub const SPACES: &str = "local POINTS = { mine = 6, forest = 2, river = 2, well = -2 }
    local GIFTS = { crown = 4, cap = 0, hood = 0, veil = 0 }
    return { events = { space = 'Points from spaces', gift = 'Points from gifts' },
    setup = function()
        return { gift = { pick({ 'crown', 'cap', 'hood', 'veil' }), pick({ 'crown', 'cap', 'hood', 'veil' }) } }
    end,
    turn = function(state)
        local first, points, taken = roll(2), {}, {}
        for _, seat in { first, 3 - first } do
            local free = {}
            for space in POINTS do if not taken[space] then table.insert(free, space) end end
            local space = ask(seat, 'place', free)
            taken[space], points[seat] = true, POINTS[space] + GIFTS[state.gift[seat]]
            count_for(seat, 'space', math.max(POINTS[space], 0))
            count_for(seat, 'gift', GIFTS[state.gift[seat]])
        end
        if roll(20) <= 10 + points[1] - points[2] then return win(1) end
        win(2)
    end }";

const LEARNED: &str = "--level learned --training 4000 --games 60k";

fn game(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", script);
    dir
}

#[track_caller]
fn named<'a>(findings: &'a Value, key: &str, name: &str) -> &'a Value {
    let mut rows = findings[key].as_array().unwrap().iter();
    rows.find(|row| row["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {:#}", findings[key]))
}

#[test]
fn a_game_with_no_sheet_has_a_table_of_its_answers_and_one_of_its_deals() {
    let dir = game(SPACES);
    for flags in ["--games 400k", LEARNED] {
        let ranking = json(&dir, &format!("rank @g.luau {flags}"));
        let verdicts = ["mine", "forest", "river", "well"]
            .map(|name| named(&ranking, "choices", name)["verdict"].clone());
        assert_eq!(verdicts, ["too-strong", "sound", "sound", "dead"], "{flags}");
        // In half of its games a seat is first. Denied the mine, it goes from 4 points ahead to 4 behind.
        let mine = named(&ranking, "choices", "mine");
        assert_eq!(mine["question"], "place");
        assert_near(&mine["worth"], 0.5 + 0.5 * 0.4, 0.01);
        // Of the games with a crown, one in seven has two.
        let crown = named(&ranking, "dealt", "crown");
        assert_eq!((&crown["kind"], &crown["verdict"]), (&"gift".into(), &"too-strong".into()));
        assert_near(&crown["share"], 0.5 + 0.2 * 6.0 / 7.0, 0.0);
        assert_says(&said(&ranking), "mine is too strong, and well is dead");

        // The first seat to place wins 70%, with 6 points to the other's 2.
        let space = named(&ranking, "seat_events", "space");
        assert_near(&space["winners"], 0.7 * 6.0 + 0.3 * 2.0, 0.05);
        assert_near(&space["others"], 0.3 * 6.0 + 0.7 * 2.0, 0.05);
        let endings = ranking["endings"].as_array().unwrap();
        let ending = endings.iter().find(|one| one["rule"] == "g.luau:18 win(2)").unwrap();
        assert_near(&ending["rate"], 0.5, 0.01);
    }
}

#[test]
fn a_pass_among_cards_is_no_answer_to_judge() {
    let dir = game(
        "return { cards = 'c.csv', seats = 1, setup = function() return { buys = false } end,
        moves = function(state) return { if state.buys then 'pass' else 'keep none', 'axe', 'cap' } end,
        play = function(state, seat, move)
            if not state.buys then state.buys = true return end
            if move ~= 'pass' and may_buy(seat, move) then gain(seat, move) end
            if roll(4) <= (if move == 'axe' then 3 else 1) then win() else lose() end
        end }",
    );
    dir.write("c.csv", "name,cost\nAxe,1\nCap,1\n");
    let ranking = json(&dir, "rank @g.luau --training 500 --games 5k");
    assert_eq!(ranking["choices"], serde_json::json!([]));
}

#[test]
fn an_audit_and_worth_draw_on_answers_and_deals() {
    let dir = game(SPACES);
    let audit = json(&dir, "audit @g.luau --only items --games 30k");
    let flaws = audit["findings"].as_array().unwrap().iter().filter(|one| one["status"] == "flaw");
    let mut topics = Vec::from_iter(flaws.map(|one| one["topic"].as_str().unwrap()));
    topics.sort_unstable();
    assert_eq!(topics, ["answers", "dealt"]);
    for (name, verdict) in [("well", "dead"), ("place:mine", "too-strong"), ("crown", "too-strong")]
    {
        let worth = json(&dir, &format!("worth @g.luau {name} --games 200k"));
        assert_eq!((&worth["study"], &worth["verdict"]), (&"worth".into(), &verdict.into()));
    }
    assert_says(&dir.refusal("worth @g.luau wel"), "did you mean `well`?");
    assert_says(&dir.refusal("worth @g.luau well --prices 1..3"), "is for items");
    assert_says(
        &dir.refusal("rank @g.luau --fix @new.csv"),
        "no cards, items, factions or sheets to repair",
    );
}

#[test]
fn a_tag_has_a_verdict_only_if_no_choice_changes_it() {
    let script = SPACES.replace(
        "count_for(seat, 'gift'",
        "tag(seat, 'order', if seat == first then 1 else 2) tag(seat, 'went', space) count_for(seat, 'gift'",
    );
    let ranking = json(&game(&script), "rank @g.luau --games 400k");
    let first = named(&ranking, "dealt", "1");
    assert_eq!((&first["kind"], &first["verdict"]), (&"order".into(), &"too-strong".into()));
    assert_near(&first["share"], 0.7, 0.0);
    let mine = named(&ranking, "dealt", "mine");
    assert_eq!((&mine["is_chosen"], &mine["verdict"]), (&true.into(), &"untested".into()));
    let wrong = game(&SPACES.replace("win(2)", "tag(2, 'start') win(2)"));
    assert_says(&wrong.refusal("run @g.luau --games 100"), "tag needs a seat, a text and");
}

#[test]
fn a_further_sheet_has_rows_names_and_options() {
    let dir = game(
        "return { sheets = { spaces = 's.csv' }, seats = 1, setup = function() return {} end,
        turn = function()
            if roll(10) <= sheets.spaces[sheet_names.spaces[2]].stone then win() else lose() end
        end }",
    );
    dir.write("s.csv", "name,stone\nForest,0\nGold Mine,3\n");
    let wins = |flags: &str| value(&json(&dir, &format!("solve @g.luau {flags}"))["win_rate"]);
    assert!((wins("") - 0.3).abs() < 1e-9);
    assert!((wins("--set sheets.spaces.gold_mine.stone=8") - 0.8).abs() < 1e-9);
    dir.write("g.luau", dir.read("g.luau").replace("sheet_names.spaces", "sheet_names.space"));
    assert_says(&dir.refusal("run @g.luau"), "did you mean `spaces`?");
}

#[test]
fn across_players_it_names_the_table_at_which_a_seat_goes_wrong() {
    let dir = game(
        "return { seats = { min = 2, max = 4 }, setup = function() return {} end,
        turn = function()
            tag(1, 'mood', pick({ 'glad', 'sad' }))
            win(if seats == 4 and roll(3) == 1 then 4 else roll(seats))
        end }",
    );
    for command in ["rank @g.luau", "audit @g.luau --only seats"] {
        let findings = json(&dir, &format!("{command} --across players"));
        let opening = findings["answer"][0].as_str().unwrap();
        assert_says(opening, "With four players, this goes wrong");
        assert_says(opening, "the fourth seat");
        assert!(
            !opening.contains("three players") && !opening.contains("With two players"),
            "{opening}"
        );
        assert_eq!(findings["across"][2]["at"]["players"], 4);
    }
    assert_says(&game(SPACES).refusal("rank @g.luau --across players"), "one size of table");
}
