use serde_json::Value;

use crate::testing::{TestDir, assert_near, assert_says, value};

/// Nobody chooses. The first seat wins 54 games in 100, and one more for each point of power that it has over its rival.
/// Each of its cards adds `bite` for each of the rival's whose colour it beats, and a fuse with a keg adds `blast`.
const FORMULA: &str = "local BEATS = { red = 'green', green = 'blue', blue = 'red' }
    local function edge(own, other)
        local total = if table.find(own, 'fuse') and table.find(own, 'keg') then rules.blast else 0
        for _, name in own do
            total += cards[name].power
            for _, rival in other do
                if BEATS[cards[name].colour] == cards[rival].colour then total += rules.bite end
            end
        end
        return total
    end
    local function legal(list)
        local colours = {}
        for _, name in list do
            local colour = cards[name].colour
            if colour ~= 'grey' and not table.find(colours, colour) then table.insert(colours, colour) end
        end
        return #colours <= rules.colours
    end
    return { cards = 'c.csv', decks = { size = SIZE, copies = COPIES, legal = legal },
        options = { bite = 1, blast = 16, colours = 1 }, setup = function() return {} end,
        turn = function()
            local one, other = decklist(1), decklist(2)
            win(if roll(100) <= 54 + edge(one, other) - edge(other, one) then 1 else 2)
        end }";

fn game(size: usize, copies: usize, sheet: &str) -> TestDir {
    let dir = TestDir::new();
    let script = FORMULA.replace("SIZE", &size.to_string()).replace("COPIES", &copies.to_string());
    dir.write("g.luau", script).write("c.csv", format!("name,colour,power\n{sheet}"));
    dir
}

/// Six cards of a colour, whose power is about this.
fn colour(name: &str, power: i32) -> String {
    (0..6).map(|place| format!("{name} {place},{name},{}\n", power + place % 2)).collect()
}

fn ring() -> String {
    ["red", "green", "blue"].map(|name| colour(name, 10)).concat()
}

fn ask(dir: &TestDir, flags: &str) -> Value {
    let command = format!("meta @g.luau {flags}");
    dir.ask(&command).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()
}

#[test]
fn no_deck_of_a_small_pool_gains_two_points_on_the_mix() {
    let powers = [9, 7, 3, 8, 8, 5, 6, 4, 10];
    let row =
        |card: usize| format!("c{card},{},{}\n", ["red", "green", "blue"][card / 3], powers[card]);
    let dir = game(3, 2, &String::from_iter((0..9).map(row)));
    let edge = |own: &[usize], other: &[usize]| -> f64 {
        let bites =
            |card: usize| other.iter().filter(|&&rival| rival / 3 == (card / 3 + 1) % 3).count();
        own.iter().map(|&card| f64::from(powers[card]) + 3.0 * bites(card) as f64).sum()
    };
    let all = (0..9).flat_map(|a| (a..9).flat_map(move |b| (b..9).map(move |c| [a, b, c])));
    for seed in 1..=3 {
        let found = ask(&dir, &format!("--set bite=3 --set colours=3 --games 600k --seed {seed}"));
        let gain = |own: [usize; 3]| {
            let against = |deck: &Value| {
                let cards = deck["cards"].as_object().unwrap().iter();
                let copies = |(name, copies): (&String, &Value)| {
                    vec![name[1..].parse().unwrap(); copies.as_u64().unwrap() as usize]
                };
                let other: Vec<usize> = cards.flat_map(copies).collect();
                deck["weight"].as_f64().unwrap() * (edge(&own, &other) - edge(&other, &own))
            };
            found["decks"].as_array().unwrap().iter().map(against).sum::<f64>()
        };
        let most = all.clone().filter(|deck| deck[0] != deck[2]).map(gain).fold(0.0, f64::max);
        assert!(most <= 2.0, "seed {seed}: {most}");
        assert!(
            100.0 * found["further_gain"]["high"].as_f64().unwrap() >= most - 0.5,
            "seed {seed}: {most}"
        );
    }
}

#[test]
fn a_strong_card_a_useless_one_a_combo_and_a_ring_are_all_found() {
    let dir =
        game(8, 1, &format!("{}Titan,grey,26\nDud,grey,0\nFuse,grey,7\nKeg,grey,7\n", ring()));
    for seed in 1..=3 {
        let found = ask(&dir, &format!("--games 300k --seed {seed}"));
        let [titan, dud] = ["titan", "dud"].map(|name| named(&found["items"], name));
        assert_eq!(
            [&titan["verdict"], &dud["verdict"], &found["verdict"]],
            ["too-strong", "dead", "ring"],
            "seed {seed}"
        );
        assert_eq!(found["combos"].as_array().unwrap().len(), 1, "seed {seed}");
        assert_eq!(found["combos"][0]["items"], serde_json::json!(["fuse", "keg"]));
        assert_eq!(
            [&titan["in_mix"], &dud["in_mix"]].map(|part| part.as_f64().unwrap().round()),
            [1.0, 0.0]
        );
        assert_near(&titan["worth"], 0.655, 0.005);
        let is_flawed =
            |card: &&Value| ["too-strong", "dead"].contains(&card["verdict"].as_str().unwrap());
        let flawed = found["items"].as_array().unwrap().iter().filter(is_flawed);
        assert!(
            flawed.into_iter().all(|card| !card["name"].as_str().unwrap().contains('_')),
            "seed {seed}"
        );
    }
}

#[test]
fn a_card_that_another_can_stand_in_for_is_neither_dead_nor_too_strong() {
    // A deck gains 30 points for having either dragon, and nothing more for both. So the two are worth 53% and 47%.
    let others = String::from_iter((0..27).map(|card| format!("c{card},grey,{}\n", 14 + card % 3)));
    let dir = game(8, 1, &format!("Drake,grey,3\nWyrm,grey,0\nDud,grey,0\n{others}"));
    let either = "table.find(own, 'drake') or table.find(own, 'wyrm')";
    let script =
        dir.read("g.luau").replace("table.find(own, 'fuse') and table.find(own, 'keg')", either);
    dir.write("g.luau", script);
    for seed in 1..=3 {
        let found = ask(&dir, &format!("--set blast=30 --games 300k --seed {seed}"));
        let verdict = |card| named(&found["items"], card)["verdict"].as_str().unwrap();
        assert_eq!(verdict("dud"), "dead", "seed {seed}");
        for dragon in ["drake", "wyrm"] {
            assert!(!["dead", "too-strong"].contains(&verdict(dragon)), "seed {seed}: {dragon}");
        }
    }
}

#[test]
fn decks_that_share_only_their_lands_are_not_one_archetype() {
    let lands = "for _, name in list do if name == 'land' then lands += 1 end end";
    let legal = format!("local lands = 0 {lands} return #colours <= 1 and lands == 4");
    for (bite, verdict) in [(2, "ring"), (0, "several")] {
        let dir = game(7, 4, "Land,grey,0\nFire,red,5\nLeaf,green,5\nWave,blue,5\n");
        dir.write("g.luau", dir.read("g.luau").replace("return #colours <= rules.colours", &legal));
        assert_eq!(ask(&dir, &format!("--set bite={bite} --games 100k"))["verdict"], verdict);
    }
}

#[test]
fn equal_cards_are_never_weak_and_random_players_condemn_none() {
    let is_poor = |card: &Value| ["weak", "dead"].contains(&card["verdict"].as_str().unwrap());
    let dir = game(2, 1, &String::from_iter((0..5).map(|card| format!("c{card},grey,5\n"))));
    for seed in 1..=5 {
        let found = ask(&dir, &format!("--games 30k --seed {seed}"));
        assert!(!found["items"].as_array().unwrap().iter().any(is_poor), "seed {seed}");
    }
    // Aimed well, the card is the best by far. Aimed at random, it is the worst.
    let aimed = "total += cards[name].power
        if name == 'c0' then total += if ask(1, 'aim', { 'a', 'b', 'c', 'd' }) == 'a' then 20 else -25 end";
    dir.write("g.luau", dir.read("g.luau").replace("total += cards[name].power", aimed));
    let found = ask(&dir, "--level simple --games 30k");
    assert_eq!(named(&found["items"], "c0")["verdict"], "untested");
}

#[test]
fn the_replay_of_the_best_deck_runs_under_the_rules_that_allow_it() {
    let dir = game(2, 1, "Fire,red,20\nAsh,red,0\nLeaf,green,20\nMoss,green,0\n");
    let notes = ask(&dir, "--set colours=2 --games 30k --out @out")["notes"].clone();
    let notes = notes.as_array().unwrap().iter().map(|note| note.as_str().unwrap());
    let command =
        notes.into_iter().find_map(|note| note.split_once("`playtest replay ")).unwrap().1;
    let player = command.split(' ').nth(2).unwrap().trim_matches('\'').replace("DIR", "@out");
    assert!(
        command.ends_with("--set colours=2`") && player.starts_with("random:deck="),
        "{command}"
    );
    dir.ask(&format!("replay @g.luau -p {player} --set colours=2")).unwrap();
    assert_says(&dir.refusal(&format!("replay @g.luau -p {player}")), "is not legal");
}

/// A red deck wins 15 points more than any other, all by its first card.
fn ruled() -> TestDir {
    let red = colour("red", 10).replacen("red,10", "red,26", 1);
    game(5, 1, &[red, colour("green", 10), colour("blue", 10)].concat())
}

#[test]
fn a_deck_that_rules_is_levelled_by_one_change_and_its_lists_are_read_again() {
    let dir = ruled();
    let found = ask(&dir, "--set bite=0 --games 300k --fix @new.csv --out @out");
    assert_eq!(found["verdict"], "dominant");
    assert_says(found["answer"][0].as_str().unwrap(), "One deck rules, “red 0 and red");
    let changes = found["fix"]["changes"].as_array().unwrap();
    assert!(changes.iter().all(|change| change["option"] == "cards.red_0.power"), "{changes:?}");
    let power: i32 =
        dir.read("new.csv").lines().nth(1).unwrap().rsplit(',').next().unwrap().parse().unwrap();
    assert!((7..=15).contains(&power), "{power}");
    assert_eq!(found["fix"]["after"]["verdict"], "several");

    let [best, other] = [0, 9].map(|place| &found["decks"][place]);
    let player = |deck: &Value| {
        format!("-p random:deck=@out/found-decks.csv#{}", deck["name"].as_str().unwrap())
    };
    let run = dir
        .ask(&format!("run @g.luau --set bite=0 {} {} --games 20k", player(other), player(best)))
        .unwrap()
        .json();
    assert_near(&run["players"][0]["share"], value(&other["share"]), 0.04);
    assert_says(&dir.read("out/mix.svg"), "One deck rules");
}

#[test]
fn a_search_goes_on_from_an_earlier_one_and_is_the_same_on_any_threads() {
    let dir = ruled();
    ask(&dir, "--set bite=0 --games 150k --out @out");
    dir.write("c.csv", dir.read("c.csv").replace("red,26", "red,10"));
    let again = ask(&dir, "--set bite=0 --games 400k --since @out");
    assert_eq!(named(&again["moved"], "red_0")["before"], "too-strong");
    assert_says(&again["answer"].to_string(), "red 0's power went from 26 to 10");
    assert_eq!(again["verdict"], "several");
    assert_eq!(again, ask(&dir, "--set bite=0 --games 400k --since @out --threads 1"));
}

#[test]
fn the_given_decks_meet_in_both_seats_and_a_target_can_hold_them() {
    let dir = game(2, 2, &ring());
    dir.write(
        "g.luau",
        dir.read("g.luau").replace("legal = legal", "legal = legal, lists = 'd.txt'"),
    );
    dir.write("d.txt", "Fire\n2 red 1\n\nWood\n2 green 0\n\nSea\n2 blue 0\n");
    let found = ask(&dir, "--games 400k");
    let share = |deck: &str, against: &str| {
        let matchups = found["matchups"].as_array().unwrap().iter();
        &matchups.into_iter().find(|one| one["deck"] == deck && one["against"] == against).unwrap()
            ["share"]
    };
    assert_near(share("fire", "wood"), 0.56, 0.0);
    assert_near(share("fire", "sea"), 0.48, 0.0);
    assert_near(share("sea", "wood"), 0.46, 0.0);
    assert_eq!(named(&found["decks"], "sea")["is_given"], true);

    let target = "[[target]]\nstudy = 'meta'\nmetric = 'share'\nwhere = { deck = 'fire', opponent = 'wood' }\nmax = 0.5";
    dir.write(
        "s.toml",
        format!("game = 'g.luau'\n[[study]]\nkind = 'meta'\ngames = '400k'\n{target}"),
    );
    assert_eq!(dir.ask("check @s.toml").unwrap().exit_code(), 1);
}

#[test]
fn learned_players_find_a_combo_that_has_to_be_played_right() {
    // Lighting the fuse gains 25 points with a keg in the deck, and otherwise loses 25.
    let script = "return { cards = 'c.csv', decks = { size = 4, copies = 1 }, setup = function() return {} end,
        turn = function()
            local edges = { 0, 0 }
            for seat = 1, 2 do
                local list = decklist(seat)
                for _, name in list do edges[seat] += cards[name].power end
                if table.find(list, 'fuse') and ask_secretly(seat, 'fuse', { 'light', 'leave' }) == 'light' then
                    edges[seat] += if table.find(list, 'keg') then 25 else -25
                end
            end
            win(if roll(100) <= 50 + edges[1] - edges[2] then 1 else 2)
        end }";
    let (dir, others) =
        (TestDir::new(), String::from_iter((0..8).map(|card| format!("c{card},4\n"))));
    dir.write("g.luau", script).write("c.csv", format!("name,power\nFuse,0\nKeg,0\n{others}"));
    let found = ask(&dir, "--level learned --training 30k --games 100k");
    assert_eq!(found["level"], "learned");
    assert_eq!(found["combos"][0]["items"], serde_json::json!(["fuse", "keg"]));
    assert!(["fuse", "keg"].iter().all(|card| found["decks"][0]["cards"][card] == 1));
}

#[test]
fn a_question_that_has_no_metagame_is_refused_with_the_reason() {
    let dir = game(2, 1, &ring());
    dir.write(
        "three.luau",
        dir.read("g.luau").replace("return { cards", "return { seats = 3, cards"),
    );
    for (command, why) in [
        ("meta pig", "has no decks to build"),
        ("meta @three.luau", "needs two seats"),
        ("meta @g.luau --level best", "cannot be solved for every deck"),
        ("meta @g.luau -p random:decks=any", "takes no deck"),
        ("meta @g.luau --changes 1", "add `--fix FILE`"),
    ] {
        assert_says(&dir.refusal(command), why);
    }
}
