use serde_json::Value;

use crate::testing::{SHOP, TestDir, assert_says, value};

fn fix(dir: &TestDir, flags: &str) -> Value {
    let command = format!("rank @g.luau --fix @new.csv {flags}");
    dir.ask(command.trim()).unwrap_or_else(|error| panic!("{command}: {error}")).json()["fix"]
        .take()
}

fn game(script: &str, sheet: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", script).write("c.csv", sheet);
    dir
}

/// The numbers in the copy's row at this place.
fn numbers(dir: &TestDir, file: &str, row: usize) -> Vec<i32> {
    let copy = dir.read(file);
    copy.lines().nth(1 + row).unwrap().split(',').filter_map(|cell| cell.parse().ok()).collect()
}

#[test]
fn a_card_that_no_affordable_price_mends_is_weakened_and_not_priced_out() {
    let dir = game(SHOP, "name,cost,power\nAxe,5,14\n");
    let fix = fix(&dir, "");
    // A purse holds 6, and only an edge of 1 is a real choice.
    let [cost, power] = numbers(&dir, "new.csv", 0)[..] else { panic!() };
    assert!(cost <= 6 && power - cost == 1, "{cost} {power}");
    assert_eq!(fix["after"]["items"][0]["verdict"], "sound");
}

#[test]
fn a_card_is_not_mended_by_leaving_next_to_none_for_sale() {
    // Six axes win 65% against none. A supply of 3 would bring that under 60%, and so would hide the card.
    let script = "return { cards = 'c.csv', setup = function() return { power = { 0, 0 }, sold = 0, turns = 0 } end,
        turn = function(state, seat)
            local is_for_sale = cards.axe.cost <= 1 and state.sold < cards.axe.supply and may_buy(seat, 'axe')
            if ask(seat, 'buy', if is_for_sale then { 'axe', 'pass' } else { 'pass' }) == 'axe' then
                gain(seat, 'axe')
                state.sold += 1
                state.power[seat] += cards.axe.power
            end
            state.turns += 1
            if state.turns == 12 then win(if roll(80) <= 40 + state.power[1] - state.power[2] then 1 else 2) end
        end }";
    let dir = game(script, "name,cost,supply,power\nAxe,1,12,2\n");
    fix(&dir, "");
    assert_eq!(numbers(&dir, "new.csv", 0), [1, 12, 1]);

    // With no other number to change, the axe is left as it is.
    let dir = game(&script.replace("cards.axe.power", "2"), "name,cost,supply\nAxe,1,12\n");
    assert_eq!(fix(&dir, "")["beyond_repair"][0], "axe");
    assert_eq!(numbers(&dir, "new.csv", 0), [1, 12]);
}

#[test]
fn a_card_that_only_comes_to_rule_once_another_is_mended_is_mended_too() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,6\nBow,1,5\n");
    let fix = fix(&dir, "");
    let items = fix["after"]["items"].as_array().unwrap();
    assert!(items.iter().all(|item| item["verdict"] != "too-strong"), "{fix:#}");
}

#[test]
fn only_so_many_changes_are_made_and_each_has_its_gain() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,6\nCap,5,3\n");
    assert_eq!(fix(&dir, "")["changes"].as_array().unwrap().len(), 2);
    let changes = fix(&dir, "--changes 1")["changes"].take();
    assert_eq!(
        (changes.as_array().unwrap().len(), &changes[0]["option"]),
        (1, &"cards.axe.cost".into())
    );
    assert!((changes[0]["gain"].as_f64().unwrap() - 0.2).abs() < 1e-9);
    assert_says(&dir.refusal("rank @g.luau --changes 2"), "add `--fix FILE`");
}

#[test]
fn a_change_that_would_upset_a_seat_gives_way_to_another() {
    // The first seat has a point for each coin that the axe costs over 1.
    let script = SHOP.replace("10 + state.edge[1]", "10 + (cards.axe.cost - 1) + state.edge[1]");
    let dir = game(&script, "name,cost,power\nAxe,1,6\n");
    fix(&dir, "");
    assert_eq!(numbers(&dir, "new.csv", 0), [1, 2]);
}

#[test]
fn factions_with_fair_shares_and_lopsided_matchups_are_evened_out_with_no_ban() {
    // Each beats the next by its bite, if it has the energy for that.
    let script = "return { factions = 'c.csv', setup = function() return {} end,
        turn = function()
            local function bite(seat)
                local own, rival = table.find(faction_names, faction(seat)), table.find(faction_names, faction(3 - seat))
                local row = factions[faction(seat)]
                return if own % 3 + 1 == rival and row.effort <= 4 then row.bite else 0
            end
            win(if roll(40) <= 20 + bite(1) - bite(2) then 1 else 2)
        end }";
    let dir = game(script, "name,bite,effort\nCats,7,4\nRats,7,4\nBats,7,4\n");
    let fix = fix(&dir, "");
    for matchup in fix["after"]["matchups"].as_array().unwrap() {
        assert!((value(&matchup["share"]) - 0.5).abs() < 0.08, "{fix:#}");
    }
    assert!((0..3).all(|row| numbers(&dir, "new.csv", row)[1] <= 4));
}

#[test]
#[ignore = "slow"]
fn a_space_and_a_start_are_mended_in_their_own_sheets() {
    let script = "return { sheets = { spaces = 'c.csv', starts = 's.csv' },
        setup = function()
            local points = {}
            for seat = 1, 2 do
                local start = pick(sheet_names.starts)
                tag(seat, 'start', start)
                points[seat] = sheets.starts[start].points
            end
            return { points = points, turns = 0 }
        end,
        turn = function(state, seat)
            state.points[seat] += sheets.spaces[ask(seat, 'place', sheet_names.spaces)].points
            state.turns += 1
            if state.turns == 4 then win(if roll(40) <= 20 + state.points[1] - state.points[2] then 1 else 2) end
        end }";
    let dir = game(script, "name,points\nMine,9\nWell,3\nWood,3\nPond,3\n");
    dir.write("s.csv", "name,points\nHill,12\nDelta,5\nPlain,5\n");
    fix(&dir, "--games 200k");
    assert!((3..=4).contains(&numbers(&dir, "new.csv", 0)[0]), "{}", dir.read("new.csv"));
    let starts = [0, 1, 2].map(|row| numbers(&dir, "new-starts.csv", row)[0]);
    assert!(starts[0] - starts[1].min(starts[2]) <= 2, "{starts:?}");
}
