use proptest::prelude::*;
use serde_json::Value;

use super::{Deck, DeckSpace, as_csv, read_lists};
use crate::game::{GameSpec, Sampler};
use crate::input::surroundings::Surroundings;
use crate::script::Script;
use crate::testing::{TestDir, assert_near, assert_says};

const CARDS: &str = "name,colour,power\nFireball,red,3\n\"Zed, the Bold\",red,2\n3 Knights,blue,1\nKing's Gift,blue,0\n=Élan,green,0\n";

/// The first seat wins 50 games in 100, and 5 more for each point of power that it has over its rival.
const SCRIPT: &str = "local function power(seat)
        local total = 0
        for _, name in decklist(seat) do total += cards[name].power end
        return total
    end
    local function legal(list, faction)
        return not (table.find(list, 'fireball') and table.find(list, 'kings_gift')), 'fire spoils a gift'
    end
    return { cards = 'c.csv', decks = { size = 3, copies = 2, lists = 'FILE', legal = legal },
        setup = function() return {} end,
        turn = function() win(if roll(100) <= 50 + 5 * (power(1) - power(2)) then 1 else 2) end }";

const LISTS: &str = "Burn\n2 Fireball\n1 Zed, the Bold\n\nSlow Court\n2 3 Knights\n1 King's Gift\n";

fn game(file: &str, lists: impl AsRef<[u8]>) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", SCRIPT.replace("FILE", file)).write("c.csv", CARDS).write(file, lists);
    dir
}

fn spec(dir: &TestDir) -> GameSpec {
    Script::read(&dir.path("g.luau").to_string_lossy(), &Surroundings::default()).unwrap().spec
}

fn run(dir: &TestDir, players: &str) -> Value {
    dir.ask(&format!("run @g.luau {players} --games 20k")).unwrap().json()
}

#[test]
fn a_title_that_is_marked_as_one_may_start_with_a_number() {
    let given = spec(&game("d.txt", LISTS.replace("Burn", "2 Colour Aggro:"))).decks.unwrap().given;
    assert_eq!(given[0].title, "2 Colour Aggro");
}

#[test]
fn decklists_read_alike_however_they_are_kept() {
    for (file, lists) in [
        ("d.txt", LISTS),
        (
            "d.txt",
            "\u{feff}# Burn\r\n2x fireball\r\nZed, the Bold\r\nSlow Court:\r\n3 Knights x2\r\n1 × King’s Gift",
        ),
        (
            "d.txt",
            "[Burn]\nFireball\nFireball\nZed, the Bold\n[Slow Court]\n3 Knights\n3 Knights\nKing's Gift",
        ),
        (
            "d.csv",
            "Deck,Card,Copies\nBurn,Fireball,2\n,\"Zed, the Bold\",1\nSlow Court,3 Knights,2\nSlow Court,King's Gift,\n",
        ),
        (
            "d.csv",
            "Our decks\n\nqty;card;deck\n2;3 Knights;Slow Court\n2;Fireball;Burn\n1;King's Gift;Slow Court\n1;Zed, the Bold;Burn\n",
        ),
        (
            "d.csv",
            "card,power,Burn,Slow Court,notes\nFireball,3,2,-,hot\n\"Zed, the Bold\",2,1,,\n3 Knights,1,0,2,\nKing's Gift,0,,1,\nTotal,6,3,3,\n",
        ),
        (
            "d.txt",
            "Spell\tBurn\tSlow Court\nFireball\t2\t\nZed, the Bold\t1\t\n3 Knights\t\t2\nKing's Gift\t\t1\n",
        ),
        (
            "d.csv",
            "Burn,Slow Court\n2 Fireball,3 Knights\n\"Zed, the Bold\",3 Knights\n,King's Gift\n",
        ),
    ] {
        let given = spec(&game(file, lists)).decks.unwrap().given;
        let mut read =
            Vec::from_iter(given.iter().map(|list| (list.name.as_str(), list.deck.cards())));
        read.sort();
        assert_eq!(read, [("burn", &[0, 0, 1][..]), ("slow_court", &[2, 2, 3])], "{lists}");
    }
}

#[test]
fn a_faulty_list_is_refused_with_its_row() {
    for (file, lists, why) in [
        ("d.txt", "Burn\n2 Firebal\n1 3 Knights", "line 2: there is no card `Firebal`"),
        ("d.txt", "Burn\n2 Fireball\nZed the Bald", "line 3: there is no card"),
        (
            "d.txt",
            "Burn\n2 Fireball\n1 Fireball",
            "line 3: the deck `Burn` has 3 copies of `Fireball`, and may have 2",
        ),
        ("d.txt", "Burn\n99999999999 Fireball", "line 2: the deck `Burn` has 99999999999 copies"),
        (
            "d.txt",
            "Burn\n1 Fireball\n1 3 Knights",
            "lines 2 to 3: the deck `Burn` has 2 cards, and must have 3",
        ),
        (
            "d.txt",
            &format!("{LISTS}\nburn\n2 Fireball"),
            "line 9: there is already a deck called `burn`",
        ),
        ("d.txt", "\n", "it has no deck"),
        (
            "d.csv",
            "deck,card,copies\nA,Fireball,2\nA,King's Gift,1",
            "rows 2 to 3: the deck `A` is not legal: fire spoils a gift",
        ),
        ("d.csv", "deck,card,copies\nA,Fireball,two", "row 2: `two` is not a number of copies"),
        ("d.csv", "deck,card,copies\nA,Zed, the Bold,2", "row 2: `2` is under no heading"),
    ] {
        assert_says(&game(file, lists).refusal("run @g.luau"), why);
    }
}

#[test]
fn a_player_brings_a_given_deck_or_one_from_a_file() {
    let dir = game("d.txt", LISTS);
    dir.write("mine.txt", "2 Zed, the Bold\n1 Fireball")
        .write("bad.txt", "2 Fireball\n1 King's Gift");
    assert_near(
        &run(&dir, "-p random:deck=Burn -p random:deck=slow-court")["players"][0]["share"],
        0.8,
        0.0,
    );
    assert_near(
        &run(&dir, "-p random:deck=@mine.txt -p random:deck=@d.txt#burn")["players"][0]["share"],
        0.45,
        0.0,
    );
    for (deck, why) in
        [("burnt", "did you mean `burn`?"), ("@d.txt", "has 2 decks"), ("@bad.txt", "is not legal")]
    {
        assert_says(&dir.refusal(&format!("run @g.luau -p random:deck={deck}")), why);
    }
    for command in [
        "tournament @g.luau -p mcts:iterations=1..2,deck=@bad.txt",
        "tune @g.luau --strategy mcts:deck=@bad.txt --vary iterations=1..2",
    ] {
        assert_says(&dir.refusal(command), "is not legal");
    }
}

#[test]
fn the_given_decks_are_dealt_as_factions_are_and_ranked() {
    let ranked = game("d.txt", LISTS).ask("rank @g.luau --games 20k").unwrap().json();
    assert_eq!(
        (&ranked["dealt"][0]["kind"], &ranked["dealt"][0]["name"]),
        (&"deck".into(), &"burn".into())
    );
    assert_near(&ranked["dealt"][0]["share"], 0.8, 0.0);
}

#[test]
fn a_deck_is_played_only_by_a_faction_for_which_it_is_legal() {
    let dir = game("d.txt", LISTS);
    let script =
        dir.read("g.luau").replace("return not", "return cards[list[1]].colour == faction and not");
    dir.write(
        "g.luau",
        script.replace("return { cards", "return { factions = { 'red', 'blue', 'green' }, cards"),
    );
    let factions = run(&dir, "-p random")["factions"].take();
    let red = factions.as_array().unwrap().iter().find(|one| one["name"] == "red").unwrap();
    assert_near(&red["share"], 0.8, 0.0);
    assert_near(
        &run(&dir, "-p random:faction=blue -p random:deck=burn")["players"][0]["share"],
        0.2,
        0.0,
    );
    assert_says(&dir.refusal("run @g.luau -p random:faction=green -p random"), "has no legal deck");
}

#[test]
fn a_seat_knows_its_own_list_and_not_its_rivals() {
    let dir = game(
        "d.txt",
        format!("{LISTS}\nAgain\n2 Fireball\n1 3 Knights\n\nMore\n2 King's Gift\n1 3 Knights"),
    );
    let guessing = |whose: usize| {
        let turn = format!(
            "turn = function() win(if (ask(1, 'fire', {{ 'yes', 'no' }}) == 'yes') == (power({whose}) > 5) then 1 else 2) end }}"
        );
        let script = SCRIPT.replace("FILE", "d.txt");
        dir.write("g.luau", format!("{}{turn}", &script[..script.find("turn =").unwrap()]));
        run(&dir, "-p learned:games=4000 -p random:decks=0+0+1|2+2+3 --fixed-seats")["seats"][0]["share"].take()
    };
    assert!(guessing(1)["value"].as_f64().unwrap() > 0.95);
    assert_near(&guessing(2), 0.5, 0.0);
    dir.write(
        "spy.luau",
        "return function(view, moves) decklist(3 - view.seat) return moves[1] end",
    );
    assert_says(&dir.refusal("run @g.luau -p @spy.luau"), "cannot see the pile");
}

proptest! {
    #![proptest_config(crate::testing::seeded(16))]

    #[test]
    fn every_step_gives_a_legal_deck_that_is_written_and_read_back(seed: u64) {
        let dir = game("d.txt", LISTS);
        let (game, mut rng) = (spec(&dir), Sampler::new(seed));
        let legality = |deck: &Deck| (deck.has(0) && deck.has(3)).then(String::new);
        let space = DeckSpace { game: &game, spec: game.decks.as_ref().unwrap(), legality: &legality };
        let [one, other] = &space.sample(&[], 2, &mut rng)[..] else { panic!() };
        let (with, without) = (space.with(one, &[4], &[0, 1, 2, 3]), space.without(one, &[1], &[3, 0, 2, 4]));
        prop_assert!(with.as_ref().is_some_and(|deck| deck.has(4)) && without.iter().all(|deck| !deck.has(1)));
        for deck in [space.neighbour(one, &mut rng), space.crossed([one, other], &mut rng), with, without].iter().flatten() {
            prop_assert!(deck.cards().len() == 3 && deck.counts().all(|(_, copies)| copies <= 2) && legality(deck).is_none());
            prop_assert_eq!(&game.pool(space.spec, &Deck::typed([deck])).unwrap()[0], deck);
            dir.write("again.csv", as_csv(&game, [("=Mine", deck)]));
            let again = read_lists(&game, space.spec, &dir.path("again.csv"), None, &Surroundings::default());
            prop_assert_eq!(&again.unwrap()[0].deck, deck);
            prop_assert!(dir.read("again.csv").split([',', '\n']).all(|cell| !cell.starts_with('=')));
        }
    }
}
