mod accidents;
mod answers;

use serde_json::Value;

use crate::testing::{SHOP, TestDir, assert_exact, assert_near, assert_says, value};

const LEARNED: &str = "--level learned --training 8000 --games 150k";

fn game(script: &str, sheet: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", script).write("c.csv", sheet);
    dir
}

fn json(dir: &TestDir, command: &str) -> Value {
    dir.ask(command.trim()).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

#[track_caller]
fn row<'a>(ranking: &'a Value, name: &str) -> &'a Value {
    let mut rows =
        ["items", "factions"].into_iter().flat_map(|key| ranking[key].as_array().unwrap());
    rows.find(|row| row["name"] == name).unwrap()
}

fn said(findings: &Value) -> String {
    Vec::from_iter(findings["answer"].as_array().unwrap().iter().filter_map(Value::as_str))
        .join(" ")
}

#[test]
fn a_broken_card_is_priced_and_the_rest_are_judged_with_it_repaired() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,9\nBow,2,4\nCap,3,1\n");
    let ranking = json(&dir, "rank @g.luau");
    let axe = &ranking["items"][0];
    assert_eq!((&axe["name"], &axe["verdict"]), (&"axe".into(), &"too-strong".into()));
    assert_exact(&axe["worth"], 0.8);
    assert_exact(&axe["fair_price"], 6.0);
    // At 7 a purse of 6 cannot buy it.
    assert_eq!(axe["fair_range"], serde_json::json!({ "from": 6, "to": 6 }));
    assert_eq!(row(&ranking, "cap")["verdict"], "dead");
    assert_eq!(row(&ranking, "cap")["repaired"][0], "axe");
    assert_says(&said(&ranking), "should cost 6 coins, not 1.");
    assert_says(&said(&ranking), "judged with Axe at 6 coins");
    assert!(
        ranking["dominated"]
            .as_array()
            .unwrap()
            .iter()
            .any(|one| one["better"] == "axe" && one["worse"] == "cap")
    );

    let learned = json(&dir, &format!("rank @g.luau {LEARNED}"));
    assert_eq!(learned["level"], "learned");
    assert_near(&learned["items"][0]["worth"], 0.8, 0.0);
    assert!((value(&row(&learned, "axe")["fair_price"]) - 6.0).abs() <= 1.0);
    assert_eq!(row(&learned, "cap")["verdict"], "dead");
    // Whoever is made to take the cap has an edge of -2, against the repaired axe's 3.
    assert_near(&row(&learned, "cap")["forced"], 0.25, 0.05);
    assert_eq!(learned, json(&dir, &format!("rank @g.luau {LEARNED} --threads 1")));
}

#[test]
fn a_card_is_untested_until_it_has_been_taught() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,3\nCap,3,1\n");
    let ranking = json(&dir, "rank @g.luau --level learned --training 60 --games 400k");
    assert!(
        ["untested", "undecided"].contains(&row(&ranking, "cap")["verdict"].as_str().unwrap()),
        "{ranking:#}"
    );
}

#[test]
fn a_card_with_choices_of_its_own_needs_more_practice_before_it_is_dead() {
    let script = SHOP.replace(
        "gain(seat, card)",
        "gain(seat, card) if card == 'loom' then ask(seat, 'thread', { 1, 2 }) end",
    );
    let dir = game(&script, "name,cost,power\nAxe,1,2\nCap,3,0\nLoom,4,0\n");
    let rank = |games: u32| {
        json(&dir, &format!("rank @g.luau --level learned --training {games} --games 60k"))
    };
    let brief = rank(1500);
    assert_eq!(
        [&row(&brief, "cap")["verdict"], &row(&brief, "loom")["reason"]],
        ["dead", "takes-skill"]
    );
    assert_eq!(row(&rank(6000), "loom")["verdict"], "dead");
}

#[test]
#[ignore = "slow"]
fn a_script_that_fails_at_other_prices_is_ranked_all_the_same() {
    let script = SHOP.replace("gain(seat, card)", "gain(seat, card) assert(cards[card].cost > 0)");
    let ranking = json(
        &game(&script, "name,cost,power\nAxe,1,7\nCap,3,1\n"),
        &format!("rank @g.luau {LEARNED}"),
    );
    assert_near(&row(&ranking, "axe")["worth"], 0.8, 0.0);
}

#[test]
#[ignore = "slow"]
fn twins_stand_in_for_each_other_at_either_level_and_in_an_audit() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,7\nSword,1,7\nCap,3,1\n");
    for flags in ["", LEARNED] {
        let ranking = json(&dir, &format!("rank @g.luau {flags}"));
        assert_near(&ranking["substitutes"][0]["worth"], 0.8, 0.0);
        let verdicts = ["axe", "sword", "cap"].map(|name| row(&ranking, name)["verdict"].clone());
        assert_eq!(verdicts, ["too-strong", "too-strong", "dead"], "{flags}");
    }
    let audit = dir.ask("audit @g.luau --only items").unwrap().to_text();
    assert_says(&audit, "stand in for each other, and one of them is a must");
    assert!(!audit.contains("Axe card is dead"), "{audit}");
}

#[test]
#[ignore = "slow"]
fn a_card_that_is_seldom_on_sale_is_judged_in_the_games_that_have_it() {
    let dir = game(SHOP, "name,cost,power\nCrown,1,11\n");
    for flags in ["", LEARNED] {
        let ranking = json(&dir, &format!("rank @g.luau --set rarity=20 {flags}"));
        assert_eq!(ranking["items"][0]["verdict"], "too-strong", "{flags}");
        assert_near(&ranking["items"][0]["worth"], 1.0, 0.0);
        assert_says(&said(&ranking), "rarely on offer");
    }
    let audit = dir.ask("audit @g.luau --set rarity=20 --only items").unwrap().to_text();
    assert_says(&audit, "rarely on sale");
}

/// A bow and an arrow cost a point each and give 10 together. A seat may buy so many `copies` of each card, and
/// its pairs share the 10 points.
fn archery(copies: u32) -> TestDir {
    let script = "return { cards = 'c.csv',
        setup = function() return { points = { 0, 0 } } end,
        turn = function(state, seat)
            local owns = { bow = 0, arrow = 0, hat = 0 }
            for _ = 1, 2 * COPIES do
                local offers = { 'pass' }
                for _, name in card_names do
                    if may_buy(seat, name) and owns[name] < COPIES then table.insert(offers, name) end
                end
                local card = ask(seat, 'buy', offers)
                if card ~= 'pass' then
                    gain(seat, card)
                    owns[card] += 1
                    state.points[seat] -= cards[card].cost
                end
            end
            state.points[seat] += 10 / COPIES * math.min(owns.bow, owns.arrow)
            if seat == 2 then win(if roll(20) <= 10 + state.points[1] - state.points[2] then 1 else 2) end
        end }";
    game(&script.replace("COPIES", &copies.to_string()), "name,cost\nBow,1\nArrow,1\nHat,1\n")
}

#[test]
fn a_combo_is_bought_again_and_again_only_if_each_of_its_parts_is() {
    for copies in [1, 2] {
        let text = archery(copies).ask("rank @g.luau").unwrap().to_text();
        assert_says(&text, "too strong as a pair");
        assert_eq!(text.contains("again and again"), copies > 1, "{text}");
    }
}

#[test]
#[ignore = "slow"]
fn a_pair_that_is_useless_apart_is_a_combo() {
    let dir = archery(1);
    let combos = &json(&dir, "rank @g.luau")["combos"];
    assert_eq!(combos[0]["items"], serde_json::json!(["bow", "arrow"]));
    assert_exact(&combos[0]["worth"], 0.9);
    assert_exact(&combos[0]["alone"][0], 0.5);
    assert_eq!(
        json(&dir, &format!("rank @g.luau {LEARNED}"))["combos"].as_array().unwrap().len(),
        1
    );
    assert_says(&dir.ask("audit @g.luau --only items").unwrap().to_text(), "too strong as a pair");
}

#[test]
fn a_card_that_is_needed_or_marked_is_a_staple() {
    let marked = game(SHOP, "name,cost,power,staple\nAxe,1,9,x\nCap,3,1,\n");
    let ranking = json(&marked, "rank @g.luau");
    assert_eq!(
        (&row(&ranking, "axe")["verdict"], &row(&ranking, "cap")["verdict"]),
        (&"staple".into(), &"dead".into())
    );

    let script = SHOP.replace("if seat == 2 then win(", "if seat == 2 and state.edge[1] + state.edge[2] == 0 then draw() elseif seat == 2 then win(");
    let needed = json(&game(&script, "name,cost,power\nAxe,1,9\n"), "rank @g.luau");
    assert_eq!(needed["items"][0]["reason"], "no-game-without-it");

    let scored = SHOP.replace("turn =", "scores = function(state) return state.edge end, turn =");
    let only_source = json(&game(&scored, "name,cost,power\nAxe,1,9\n"), "rank @g.luau");
    assert_eq!(only_source["items"][0]["verdict"], "staple");
}

/// A race to 10 points, with a die of 6 for coins and one purchase in a turn. Whoever has four different parts wins at once.
const RACE: &str = "return { cards = 'c.csv', setup = function() return { coins = { 0, 1 }, points = { 0, 0 }, parts = { {}, {} } } end,
    turn = function(state, seat)
        state.coins[seat] += roll(6)
        local offers = { 'save' }
        for _, name in card_names do
            if cards[name].cost <= state.coins[seat] and not table.find(state.parts[seat], name) then table.insert(offers, name) end
        end
        local name = ask(seat, 'build', offers)
        if name == 'save' then return end
        state.coins[seat] -= cards[name].cost
        state.points[seat] += cards[name].points
        if cards[name].points == 0 then table.insert(state.parts[seat], name) table.sort(state.parts[seat]) end
        if state.points[seat] >= 10 or #state.parts[seat] == 4 then win(seat) end
    end }";

#[test]
#[ignore = "slow"]
fn a_card_that_is_bought_again_and_again_and_sets_the_pace_is_a_staple_whatever_its_columns_are_called()
 {
    let dir = game(&RACE.replace("].points", "].zorp"), "name,cost,zorp\nShed,3,1\nTower,7,4\n");
    let ranking = json(&dir, "rank @g.luau --training 8000 --games 40k");
    assert_eq!(row(&ranking, "tower")["reason"], "main-source");
}

#[test]
#[ignore = "slow"]
fn a_card_that_leaves_no_use_for_the_dearer_ones_is_no_staple() {
    let dir = game(RACE, "name,cost,points\nShed,3,3\nBarn,6,2\nTower,9,3\n");
    let ranking = json(&dir, "rank @g.luau --level learned --training 8000 --games 40k");
    assert_eq!(row(&ranking, "shed")["verdict"], "too-strong");
}

#[test]
#[ignore = "slow"]
fn poor_cards_in_a_dealt_market_do_not_make_a_basic_card_a_bargain() {
    let script =
        RACE.replace("{ coins =", "{ lot = { roll(2), roll(2), roll(2) }, coins =").replace(
            "if cards[name].cost <=",
            "if (cards[name].lot == 0 or state.lot[cards[name].lot] == 1) and cards[name].cost <=",
        );
    let sheet = "name,cost,points,lot\nShed,3,2,0\nBell,4,0,1\nBook,4,0,2\nRope,4,0,3\n";
    let ranking =
        json(&game(&script, sheet), "rank @g.luau --level learned --training 8000 --games 40k");
    assert_eq!(row(&ranking, "shed")["verdict"], "staple");
}

#[test]
#[ignore = "slow"]
fn a_combo_of_four_cards_is_one_finding() {
    let dir = game(
        RACE,
        "name,cost,points\nShed,4,2\nTower,8,4\nBell,1,0\nBook,2,0\nCandle,2,0\nRope,2,0\n",
    );
    let ranking = json(&dir, "rank @g.luau --training 8000 --games 60k");
    assert_eq!(
        ranking["combos"][0]["items"],
        serde_json::json!(["bell", "book", "candle", "rope"])
    );
    for part in ["bell", "book", "candle", "rope"].map(|name| row(&ranking, name)) {
        assert_eq!((&part["verdict"], &part["reason"]), (&"too-strong".into(), &"combo".into()));
    }
}

#[test]
fn a_choice_that_leads_only_to_a_forbidden_card_is_closed_too() {
    let script = SHOP
        .replace("may_buy(seat, name) and ", "")
        .replace("gain(seat, card)", "")
        .replace("local offers = { 'pass' }", "local offers = {}");
    let script = script.replace("ask(seat, 'buy', offers)", "if ask(seat, 'go', { 'home', 'shop' }) == 'home' then 'pass' else ask(seat, 'buy', offers)");
    let ranking = json(
        &game(&script, "name,cost,power\nAxe,1,4\n"),
        "rank @g.luau --training 2000 --games 40k",
    );
    assert_near(&row(&ranking, "axe")["worth"], 0.65, 0.0);
    assert_eq!(row(&ranking, "axe")["verdict"], "too-strong");
}

#[test]
fn a_named_strategy_is_a_yardstick_and_can_give_the_verdicts() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,7\nCap,3,1\n");
    dir.write("p.luau", "return { choose = function(_, moves) return if table.find(moves, 'axe') then 'axe' else 'pass' end }");
    for flags in ["--level simple", "--level learned --training 500"] {
        let ranking = json(&dir, &format!("rank @g.luau -p @p.luau {flags} --games 20k"));
        assert_near(&row(&ranking, "axe")["worth"], 0.8, 0.02);
        assert!(ranking["level"] == "simple" || ranking["learned"].to_string().contains("p.luau"));
    }
    assert_says(&json(&dir, "rank @g.luau -p @p.luau")["notes"].to_string(), "`-p` plays no part");
    assert_says(
        &dir.refusal("rank @g.luau -p @p.luau --level best"),
        "only best play is asked for",
    );
}

#[test]
fn a_card_that_a_script_knows_by_name_is_no_twin() {
    let script =
        SHOP.replace(".power - cards[card].cost", ".points + (if card == 'witch' then 6 else 0)");
    let ranking = json(&game(&script, "name,cost,points\nFarm,3,3\nWitch,3,3\n"), "rank @g.luau");
    assert_eq!(
        [&row(&ranking, "witch")["verdict"], &row(&ranking, "farm")["verdict"]],
        ["too-strong", "dead"]
    );
}

#[test]
fn a_text_tells_rows_apart_only_if_the_script_knows_one_by_name() {
    let sheet = "name,cost,power,text\nAxe,1,3,Sharp\nFlail,4,1,Swing it\nMace,4,1,Throw it\n";
    let twins = |script: &str| {
        json(&game(script, sheet), "rank @g.luau")["substitutes"].as_array().unwrap().len()
    };
    assert_eq!(twins(SHOP), 1);
    assert_eq!(
        twins(&SHOP.replace("gain(seat, card)", "gain(seat, card) state.swings = card == 'flail'")),
        0
    );
}

#[test]
fn a_repair_that_makes_a_cooperative_game_harder_says_so() {
    let script = SHOP.replace("setup =", "cooperative = true, setup =").replace(
        "win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2)",
        "if roll(20) <= 4 + state.edge[1] + state.edge[2] then win() else lose() end",
    );
    let ranking = json(&game(&script, "name,cost,power\nAxe,1,6\nCap,3,1\n"), "rank @g.luau");
    assert_exact(&row(&ranking, "axe")["worth"], 0.5);
    assert_says(&said(&ranking), "the game may need to be made easier");
}

/// Each seat is dealt cards of its own, and plays one of them. The card's power is its edge.
const HAND: &str =
    "return { cards = 'c.csv', options = { hand = { default = 3, min = 1, max = 3 } },
    setup = function() return { edge = { 0, 0 } } end,
    turn = function(state, seat)
        local deck, hand = table.clone(card_names), {}
        for place = 1, rules.hand do hand[place] = table.remove(deck, roll(#deck)) end
        state.edge[seat] = cards[ask(seat, 'play', hand)].power
        ask(seat, 'discard', card_names)
        if seat == 2 then win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2) end
    end }";

#[test]
#[ignore = "slow"]
fn cards_with_no_price_are_ranked_with_no_call_in_the_script() {
    let dir = game(HAND, "name,power\nAce,10\nTwo,2\nPair,2\nDud,-4\n");
    let ranking = json(&dir, &format!("rank @g.luau {LEARNED} --fix @new.csv --vary power"));
    // The ace is in 15 games of 16, and a rival who has it, as 3 do of 4, loses 8 steps.
    assert_near(&row(&ranking, "ace")["worth"], 0.5 + 0.4 * 0.75 * 16.0 / 15.0, 0.0);
    assert_eq!(row(&ranking, "ace")["price"], Value::Null);
    // With the ace forbidden, these would be the best cards, and look too strong.
    assert_ne!(row(&ranking, "two")["verdict"], "too-strong");
    assert_eq!(row(&ranking, "ace")["verdict"], "too-strong");
    assert!(["weak", "dead"].contains(&row(&ranking, "dud")["verdict"].as_str().unwrap()));
    let power: u32 = dir.read("new.csv").lines().nth(1).unwrap()[4..].parse().unwrap();
    assert!((3..=4).contains(&power), "{power}");

    // Each step below the best card costs a player who must play it several points.
    let dud: u32 = dir.read("new.csv").lines().last().unwrap()[4..].parse().unwrap();
    assert_eq!(dud, power);

    let worded = HAND
        .replace("= table.remove(deck", "= 'play ' .. table.remove(deck")
        .replace("hand)].power", "hand):sub(6)].power");
    let worded = json(&game(&worded, &dir.read("c.csv")), &format!("rank @g.luau {LEARNED}"));
    assert_eq!(row(&worded, "ace")["verdict"], "too-strong");

    let dealt = json(&dir, &format!("rank @g.luau --set hand=1 {LEARNED}"));
    assert_eq!(row(&dealt, "dud")["verdict"], "weak");
    assert_eq!(row(&dealt, "ace")["reason"], "dealt");
    // A rival's card has a mean power of 2.5, and a chance cannot pass 1.
    assert_near(&row(&dealt, "ace")["worth"], (0.5 + 0.9 + 0.9 + 1.0) / 4.0, 0.0);
}

#[test]
#[ignore = "slow"]
fn a_card_that_is_also_kept_back_is_taken_only_where_it_is_bought() {
    let script = "return { cards = 'c.csv',
        setup = function() return { edge = { 0, 0 }, buys = false } end,
        moves = function(state, seat)
            local offers = { if state.buys then 'pass' else 'keep none' }
            for _, name in card_names do
                if not state.buys or may_buy(seat, name) then table.insert(offers, name) end
            end
            return offers
        end,
        play = function(state, seat, move)
            state.buys = not state.buys
            if state.buys then return end
            if move ~= 'pass' then gain(seat, move) state.edge[seat] = cards[move].power - cards[move].cost end
            if seat == 1 then end_turn() else win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2) end
        end }";
    let dir = game(script, "name,cost,power\nAxe,1,7\nCap,3,1\nRag,3,0\n");
    let ranking = json(&dir, &format!("rank @g.luau {LEARNED}"));
    assert_near(&row(&ranking, "axe")["worth"], 0.8, 0.0);
    assert!(value(&row(&ranking, "rag")["taken"]) < 0.05);
}

#[test]
#[ignore = "slow"]
fn a_price_may_be_in_several_currencies() {
    let script = SHOP
        .replace("cards[name].cost <= 6", "true")
        .replace("may_buy(seat, name) and ", "")
        .replace("gain(seat, card)", "");
    let script =
        script.replace("cards[card].cost", "cards[card].gold_cost - cards[card].wood_cost");
    let dir = game(&script, "name,gold cost,wood cost,power\nAxe,2,1,7\n");
    let ranking = json(&dir, &format!("rank @g.luau {LEARNED} --fix @new.csv"));
    assert_eq!(ranking["items"][0]["price"], 3);
    assert_eq!(dir.read("new.csv"), "name,gold cost,wood cost,power\nAxe,4,2,7\n");
}

#[test]
fn a_repair_changes_only_its_cells_is_tested_and_names_what_no_price_fixes() {
    let sheet = "name;cost;power;text\r\nAxe;1;5;\"Sharp; heavy\"\r\nRag;2;0;\r\n";
    let dir = game(SHOP, sheet);
    let fix = &json(&dir, "rank @g.luau --fix @new.csv --out @out")["fix"];
    assert_eq!(dir.read("new.csv"), sheet.replace("Axe;1", "Axe;4"));
    assert_eq!(dir.read("c.csv"), sheet);
    assert_eq!(fix["beyond_repair"][0], "rag");
    assert_eq!(row(&fix["after"], "axe")["verdict"], "sound");
    assert_exact(&row(&fix["after"], "axe")["worth"], 0.55);
    assert!(dir.read("out/cards.svg").contains("Axe"));

    for (flags, why) in [
        ("--fix @c.csv", "c.csv"),
        ("--fix @new.xlsx", "end its name in .csv"),
        ("--fix @new.csv --vary powr", "power"),
        ("--vary power", "add `--fix FILE`"),
    ] {
        assert_says(&dir.refusal(&format!("rank @g.luau {flags}")), why);
    }
    assert_says(&dir.refusal("rank pig"), "no cards, items or factions");
}

const FACTIONS: &str = "return { factions = 'c.csv', setup = function() return {} end,
    turn = function()
        win(if roll(20) <= 10 + factions[faction(1)].power - factions[faction(2)].power then 1 else 2)
    end }";

#[test]
fn factions_have_shares_and_matchups_and_are_made_fair() {
    let dir = game(FACTIONS, "name,power,age\nElves,8,3\nOrcs,5,3\nMen,5,3\n");
    let ranking = json(&dir, "rank @g.luau --fix @new.csv");
    let elves = &ranking["factions"][0];
    assert_eq!((&elves["name"], &elves["verdict"]), (&"elves".into(), &"too-strong".into()));
    assert_near(&elves["share"], 0.65, 0.0);
    assert_near(&row(&ranking, "orcs")["worst_matchup"]["share"], 0.35, 0.0);
    assert_eq!(ranking["matchups"].as_array().unwrap().len(), 3);
    assert_eq!(dir.read("new.csv"), "name,power,age\nElves,5,3\nOrcs,5,3\nMen,5,3\n");
    assert_says(&said(&ranking), "finds no flaw");
}

#[test]
fn a_scenario_holds_a_ranking_to_targets_and_keeps_its_sheet() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,5\n");
    let scenario =
        "game = 'g.luau'\n[[study]]\nkind = 'rank'\nfix = 'new.csv'\ncolumns = ['cost']\n
        [[target]]\nstudy = 'rank'\nmetric = 'worth'\nmax = '60%'\n";
    dir.write("today.toml", scenario)
        .write("new.toml", format!("{scenario}where = {{ sheet = 'repaired' }}"));
    assert_eq!(dir.ask("check @today.toml").unwrap().exit_code(), 1);
    assert_eq!(dir.ask("check @new.toml").unwrap().exit_code(), 0);
    dir.ask("report @today.toml --out @out").unwrap();
    assert_eq!(dir.read("out/today/new.csv"), "name,cost,power\nAxe,4,5\n");
}

#[test]
fn a_learned_ranking_resumes_from_its_checkpoint() {
    let dir = game(SHOP, "name,cost,power\nAxe,1,9\nCap,3,1\n");
    let command = "rank @g.luau --level learned --training 2000 --games 20k";
    let kept = format!("{command} --checkpoint @kept");
    let first = json(&dir, &kept);
    assert_eq!(first, json(&dir, &kept));
    assert_eq!(first, json(&dir, command));
}
