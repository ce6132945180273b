use std::path::Path;

use serde_json::{Value, json};

use crate::error::Result;
use crate::game::Settings;
use crate::input::surroundings::Surroundings;
use crate::script::Script;
use crate::script::json::to_json;
use crate::script::raw::Pinned;
use crate::testing::{self, TestDir, assert_says};

const CLEAN: &str = "name,cost,rate,text\nGold Mine,3,1.5,\"Draw, then play\"\nMill,4,0,\n";

/// `keys` go in the script's `cards`, and `play` in its function of that name.
fn script(file: &str, contents: impl AsRef<[u8]>, keys: &str, play: &str) -> Result<Script> {
    let dir = TestDir::new();
    dir.write(file, contents).write("g.luau", format!(
        "return {{ cards = {{ file = '{file}', {keys} }}, setup = function() end, play = function(card) {play} end }}"
    ));
    Script::read(&dir.path("g.luau").to_string_lossy(), &Surroundings::default())
}

/// As the script gets them.
fn cards(script: Result<Script>) -> Value {
    let script = script.unwrap_or_else(|error| panic!("{error}"));
    let lua = mlua::Lua::new();
    script.cards.set_globals(&lua, &lua.globals(), &script.spec.defaults()).unwrap();
    let global = |name: &str| {
        to_json(Pinned::new(&lua, lua.globals().get(name).unwrap()).unwrap().data()).unwrap()
    };
    let (cards, names) = (global("cards"), global("card_names"));
    let names = names.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    names.map(|name| (name, cards[name].clone())).collect()
}

fn of_text(text: &str) -> Result<Script> {
    script("c.csv", text, "", "print(card.rate)")
}

fn names(script: Result<Script>) -> Vec<String> {
    cards(script).as_object().unwrap().keys().cloned().collect()
}

fn refusal(script: Result<Script>) -> String {
    script.err().expect("it is refused").to_string()
}

fn sample(folder: &str, file: &str, keys: &str) -> Result<Script> {
    script(file, std::fs::read(Path::new(folder).join(file)).unwrap(), keys, "")
}

fn fault(file: &str) -> Result<Script> {
    sample("tests/faults/sheets", file, "")
}

#[test]
fn each_number_is_an_option() {
    assert_eq!(
        Settings::defaults(&of_text(CLEAN).unwrap().cards.options()).assignments(),
        [
            "cards.gold_mine.cost=3",
            "cards.gold_mine.rate=1.5",
            "cards.mill.cost=4",
            "cards.mill.rate=0"
        ]
    );
}

#[test]
fn a_file_as_spreadsheets_save_it_reads_like_a_clean_one() {
    for saved in [
        "Name;Cost;Rate;Text\nGold Mine;3;1,5;Draw, then play\nMill;4;;\n",
        "sep=;\nname;cost;rate;text\nGold Mine;3,00;150%;Draw, then play\nMill;4\n",
        "My cards, second draft\n\nname\tcost\trate\ttext\n\n Gold Mine \t3\t1.5\tDraw, then play\n\t\t\t\nMill\t4\t0\t\n\n",
        "Cards,v2,,,,\n,,,,,\n,name,cost,rate,text,\n,Gold Mine,3,\"1,5\",\"Draw,\nthen play\",\n,Mill,€4,0,,\n",
        "Title\nThing,cost,rate,text\nGold Mine,3,1.5,\"Draw, then play\"\nMill,4,0,\"\"\n",
        "name,cost,rate,text,,\nGold Mine,3,1.5,\"Draw, then play\",,too dear?\nMill,4,–,-,,\n,,,,,see the rules\n",
    ] {
        let mut found = cards(of_text(saved));
        found
            .as_object_mut()
            .unwrap()
            .values_mut()
            .for_each(|card| drop(card.as_object_mut().unwrap().remove("thing")));
        assert_eq!(found, cards(of_text(CLEAN)), "{saved}");
    }
}

#[test]
fn a_file_in_an_older_encoding_keeps_its_letters() {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    for (encoding, titles) in [
        (
            WINDOWS_1252,
            &[
                "König",
                "Épée",
                "Château",
                "Señor",
                "Bière",
                "Søster",
                "Poção",
                "King’s Court",
                "Città",
                "Œuf",
                "Þór",
                "Naïve",
            ][..],
        ),
        (WINDOWS_1250, &["Příliš žluťoučký kůň"]),
        (WINDOWS_1251, &["Золотая шахта"]),
        (SHIFT_JIS, &["金の鉱山です"]),
    ] {
        for title in titles {
            let text = format!("name,cost\n{title},3\n");
            let found = cards(script("c.csv", encoding.encode(&text).0, "", ""));
            assert_eq!(found.as_object().unwrap().values().next().unwrap()["name"], *title);
        }
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_row() {
    for (text, cause) in [
        ("name;cost\n\nMill;1.000\n", "row 3: `1.000` could be 1000"),
        ("name,cost\nMill,1,5\n", "row 2 has `5` under no heading"),
        ("name,cost,\nMill,1,5,\n", "row 2 has `5` under no heading"),
        ("name,cost\nMill,1\nFarm,2\nInn,three\n", "row 4: `three` is not a number"),
        ("name,cost\nMill,1\nmill,2\n", "row 3 is a second card"),
        ("name,cost\nMill 2,1\nMill (2),2\n", "cannot tell from `Mill 2`"),
        ("name,cost\nMill,1\n,2\n", "row 3 has no name"),
        ("name,cost\nMill,1\nTotal,1\n", "row 3 is called `Total`"),
        ("level,cost\n1,1\n1,2\nTotal,3\n", "row 4 is called `Total`"),
        ("name,cost,Cost\nMill,1,2\n", "two columns are called `Cost`"),
        ("name,cost,text\n\"A\nB\",1,\nMill,1,\"Draw\nFarm,2,Play\n", "row 3 opens a quote"),
        ("Mill,1\nFarm,2\n", "no header"),
    ] {
        assert_says(&refusal(of_text(text)), cause);
    }
}

#[test]
fn the_names_are_found_where_designers_put_them() {
    assert_eq!(names(fault("number-heading.tsv")), ["lamp", "rope", "hook"]);
    assert_eq!(names(fault("count-first.csv")), ["lamp", "rope", "hook"]);
    assert_eq!(names(fault("title.csv")), ["lamp", "rope"]);
    assert_eq!(names(fault("card-and-name.csv")), ["lamp", "rope"]);
    assert_eq!(names(fault("nameless.csv")), ["1", "2", "3"]);
    assert_says(&fault("nameless.csv").unwrap().spec.assumptions[0], "numbered by row");
    assert_eq!(names(of_text("Qty,Ding,Cost\n3,Lamp,1\n2,Rope,1")), ["lamp", "rope"]);
    assert_eq!(names(of_text("name\nLamp\nRope")), ["lamp", "rope"]);
    // As the first release read them.
    assert_eq!(names(of_text("ID,Title,Cost\n7,Lamp,1\n9,Rope,1")), ["7", "9"]);
    assert_eq!(names(of_text("value,effect\n1,Guess\n5,Swap")), ["1", "5"]);
}

#[test]
fn a_script_can_say_which_column_has_the_names() {
    let sheet = "Karte,Name,1,2\nLampe,Lamp,1,1\nSeil,Lamp,2,2";
    let found = cards(script("c.csv", sheet, "name = 'karte'", ""));
    assert_eq!(found["seil"], json!({ "karte": "Seil", "name": "Lamp", "1": 2, "2": 2 }));
    assert_eq!(names(script("c.csv", sheet, "name = false", "")), ["1", "2"]);
    assert_says(&refusal(script("c.csv", sheet, "name = 'Kate'", "")), "did you mean `karte`?");
}

#[test]
fn names_that_differ_only_by_a_sign_or_a_mark_are_two_cards() {
    assert_eq!(names(fault("plus.csv")), ["lamp", "lamp_plus"]);
    assert_eq!(
        names(of_text("name,cost\n+2,1\n-2,1\n2,1\n★,1\nRope+,1")),
        ["plus_2", "minus_2", "2", "★", "rope"]
    );
    assert_eq!(names(of_text("name,cost\nป่า,1\nป้า,1")), ["ป่า", "ป้า"]);
    let dir = TestDir::new();
    dir.write("c.csv", "name,cost\nLamp,2\nLamp+,3");
    dir.write("g.luau", "return { cards = 'c.csv', setup = function() return {} end, play = function() win(cards.lamp_plus.cost) end }");
    assert_eq!(
        dir.ask("replay @g.luau --set cards.lamp_plus.cost=2").unwrap().json()["winners"],
        json!([1])
    );
}

#[test]
fn a_cell_means_what_its_author_meant() {
    assert_eq!(
        testing::json("run tests/faults/sheets/bools.luau")["seats"][1]["share"]["value"],
        1.0
    );
    assert_eq!(cards(fault("dash.csv"))["lamp"]["armour"], 0);
    assert_eq!(cards(of_text("name,rate\nA,-\nB,-\nC,2"))["c"]["rate"], 2);
    assert_eq!(
        cards(fault("inches.csv"))["rope"],
        json!({ "rule": "Move 6\" north", "cost": 3, "name": "Rope" })
    );
    assert_eq!(names(fault("inches.csv")).len(), 3);
    for (on, off) in [("WAHR", "FALSCH"), ("yes", "No"), ("True", "")] {
        let found = cards(of_text(&format!("name,rate\nA,{on}\nB,{off}")));
        assert_eq!([&found["a"]["rate"], &found["b"]["rate"]], [true, false]);
    }
}

#[test]
fn a_script_that_tests_for_a_text_gets_that_text() {
    let sheet = "name,cost,flying,armour,reach\nBat,X,TRUE,-,2+\nRat,1,FALSE,2,1\nCat,2,FALSE,1,3";
    let play = "print(card.cost == 'X', card.flying == 'TRUE', '-' ~= card['armour'])";
    let found = cards(script("c.csv", sheet, "", play));
    assert_eq!(
        found["bat"],
        json!({ "name": "Bat", "cost": "X", "flying": "TRUE", "armour": "-", "reach": "2+" })
    );
    assert_eq!([&found["rat"]["cost"], &found["rat"]["armour"]], [1, 2]);
    assert_says(
        &refusal(script("c.csv", sheet, "", &format!("{play} print(card.reach)"))),
        "row 2: `2+`",
    );
}

#[test]
fn a_switch_or_a_dash_is_what_the_script_uses_it_as() {
    let rat =
        |play| cards(script("c.csv", "name,fly,sign\nBat,yes,+\nRat,no,-", "", play))["rat"].take();
    for as_text in [
        "local YES = 'yes' print(card.fly == YES)",
        "print(({ yes = 1, no = 0 })[card.fly])",
        "print(table.find({ 'yes', 'y' }, card.fly))",
        "print('flies: ' .. card.fly)",
        "print(card.fly:sub(1, 1))",
        "if card.fly and card.fly == 'yes' then end",
    ] {
        assert_eq!(rat(as_text)["fly"], "no", "{as_text}");
    }
    for as_switch in [
        "if card == 'yes' or card.fly then end",
        "print({ 'yes', 'no' }, not card.fly)",
        "print({ 'yes', 'no' }, card.fly and 1 or 0)",
        "print(card.sign == 'yes', card.fly)",
    ] {
        assert_eq!(rat(as_switch)["fly"], false, "{as_switch}");
    }
    assert_eq!(rat("print(({ ['+'] = 1, ['-'] = -1 })[card.sign])")["sign"], "-");
    assert_eq!(rat("print(card.name .. '-' .. card.sign)")["sign"], "");
}

#[test]
fn a_workbook_reads_like_its_text() {
    let text =
        "name,cost,rate,flying,text\nGold Mine,3,1.125,TRUE,\"Draw, then play\"\nMill,4,0,FALSE,";
    for file in ["cards.xlsx", "cards.ods"] {
        let worksheet = |keys: &str| sample("tests/sheets", file, keys);
        assert_eq!(cards(worksheet("sheet = 'cards'")), cards(of_text(text)));
        assert_says(&refusal(worksheet("")), "it has the worksheets `Notes`, `Cards`");
        assert_says(&refusal(worksheet("sheet = 'Crads'")), "did you mean `Cards`?");
        assert_says(&refusal(worksheet("sheet = 'Dated'")), "row 4: `20");
        assert_says(&refusal(script(file, text, "", "")), "cannot be read as a workbook");
    }
    assert_says(
        &refusal(sample("tests/sheets", "cards.xlsx", "sheet = 'Formulas'")),
        "saved with no result",
    );
    assert_says(&refusal(script("c.csv", text, "sheet = 'Cards'", "")), "has no worksheets");
}

#[test]
fn a_column_that_is_a_condition_holds_only_for_the_marked_cards() {
    let flying = |cells: [&str; 2], play: &str| {
        let sheet = format!("name,cost,flying\nOwl,1,{}\nBear,2,{}", cells[0], cells[1]);
        script("c.csv", sheet, "", play).map(|script| {
            let found = cards(Ok(script));
            json!([found["owl"]["flying"], found["bear"]["flying"]])
        })
    };
    for play in ["if card.flying then end", "print(card.cost > 1 and not card.flying)"] {
        for cells in [["x", ""], ["1", "0"], ["1", ""], ["✓", "-"], ["wings", "no"]] {
            assert_eq!(flying(cells, play).unwrap(), json!([true, false]), "{cells:?}");
        }
        assert_eq!(flying(["", ""], play).unwrap(), json!([false, false]));
    }
    let copied = "local unit = { flying = card.flying } if unit.flying then end";
    assert_eq!(flying(["x", ""], copied).unwrap(), json!([true, false]));
    let guarded = "if card.flying and card.flying > 1 then end";
    assert_eq!(flying(["2", "0"], guarded).unwrap(), json!([2, 0]));
    let both = flying(["2", "0"], "if card.flying then print(1 + card.flying) end");
    assert_says(&both.unwrap_err().to_string(), "`if card.flying` holds for every card");
}

#[test]
fn section_headings_are_no_cards_and_a_list_is_text() {
    let sheet = "name,cost,rate\nBirds,,\nOwl,1,\"0,2,3\"\nBeasts,,\nBear,2,\"1,2\"\nCrab,2,4\n";
    assert_says(&of_text(sheet).unwrap().spec.assumptions[0], "`Birds` and `Beasts`");
    let found = cards(of_text(sheet));
    let rates =
        Value::from_iter(found.as_object().unwrap().values().map(|card| card["rate"].clone()));
    assert_eq!(rates, json!(["0,2,3", "1,2", "4"]));
    assert_says(&refusal(of_text("name,cost,rate\nOwl,1,1\nCurse,,\nBear,2,2")), "row 3 has only");
}

#[test]
fn a_workbook_gives_merged_and_hidden_cells_and_refuses_errors() {
    let read = |rows: &str| {
        let books = testing::workbooks::both(&[("Cards", &format!("name|cost|rate\n{rows}"))]);
        books.map(|(file, bytes)| script(file, bytes, "", "print(card.rate)"))
    };
    for book in read("Birds^1x3\nOwl|3^3x1|1\nBear||2\n~Crab||3") {
        assert_says(
            &book.as_ref().unwrap().spec.assumptions[1],
            "hidden rows of the card file are cards too: Crab",
        );
        let found = cards(book);
        assert_eq!(["owl", "bear", "crab"].map(|card| &found[card]["cost"]), [3; 3]);
    }
    for book in read("Owl|1|#N/A\nBear|2|2") {
        assert_says(&refusal(book), "cell C2");
    }
    for book in read("Owl|1|=B2\nBear|2|=B3") {
        assert_says(&refusal(book), "saved with no result");
    }
}

#[test]
fn commas_in_the_cells_of_a_file_with_tabs_do_not_split_them() {
    let sheet = "name\tcost\ttext, in short\nOwl\t1\tfly, hunt, sleep\nBear\t2\troar, eat, sleep\n";
    assert_eq!(cards(script("c.tsv", sheet, "", ""))["bear"]["cost"], 2);
}
