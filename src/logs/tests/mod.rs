//! Every log here is made up.

mod exports;
mod misreadings;

use serde_json::{Value, json};

use crate::testing::{TestDir, answer, assert_says, value};

/// The first seat wins two plays of three, and the scores are 10, 8, 5, 9, 7 and 3.
const LONG: &str = "Play,Date,Player,Seat,Faction,Score,Minutes
1,2026-01-03,Ada,1,Owls,10,30\n1,2026-01-03,Bo,2,Bears,8,30
2,2026-01-03,Bo,1,Owls,5,40\n2,2026-01-03,Ada,2,Bears,9,40
3,2026-01-04,Ada,1,Bears,7,50\n3,2026-01-04,Bo,2,Owls,3,50\n";

fn read(name: &str, contents: impl AsRef<[u8]>, flags: &str) -> Value {
    TestDir::new().write(name, contents).findings(format!("logs @{name} {flags}").trim())
}

fn figures(found: &Value) -> Value {
    json!([found["plays"], found["seats"], found["factions"], found["scores"], found["minutes"]])
}

fn bg_stats() -> Value {
    let part = |player, role, score, start| json!({ "playerRefId": player, "role": role, "score": score, "winner": false, "startPlayer": start, "seatOrder": 0 });
    let play = |game, minutes, parts: [Value; 2]| json!({ "gameRefId": game, "playDate": "2026-01-03 20:00:00", "durationMin": minutes, "rounds": 0, "ignored": minutes == 1, "playerScores": parts });
    json!({
        "games": [{ "id": 1, "name": "Made Up" }, { "id": 2, "name": "Another" }],
        "players": [{ "id": 1, "name": "Ada" }, { "id": 2, "name": "Bo" }],
        "plays": [
            play(1, 30, [part(1, "Owls", "3+2+5", true), part(2, "Bears", "8", false)]),
            play(1, 40, [part(1, "Bears", "9", false), part(2, "Owls", "7-2", true)]),
            play(1, 1, [part(1, "Bears", "99", false), part(2, "Owls", "0", true)]),
            play(2, 90, [part(1, "", "1", false), part(2, "", "2", false)]),
            play(1, 50, [part(1, "Bears", "7", true), part(2, "Owls", "3", false)]),
        ],
    })
}

#[test]
fn every_form_of_the_same_plays_gives_the_same_figures() {
    let long = read("l.csv", LONG, "");
    assert_eq!(
        (value(&long["seats"][0]["share"]), value(&long["scores"]["mean"])),
        (2.0 / 3.0, 7.0)
    );
    assert_eq!(
        (value(&long["scores"]["margin"]) > 3.33, value(&long["minutes"]["mean"])),
        (true, 40.0)
    );
    assert_says(&answer(&long), "In three plays no winner is marked, so the highest score wins.");
    let wide = "My plays;;\nGame;P1;P1 faction;P1 score;P2;P2 Faction;Score 2;Winner;Time\n1;Ada;Owls;10;Bo;Bears;8;Ada;0:30\n2;Bo;Owls;5;Ada;Bears;9;P2;40 min\n3;Ada;Bears;7;Bo;Owls;3;Bears;50\n";
    let merged = "#,Who,Turn order,Role,Beute,Won?,Duration\n1,Ada,1st,Owls,10,x,30\n,Bo,2nd,Bears,8,,\n2,Bo,1st,Owls,5,,40\n,Ada,2nd,Bears,9,x,\n3,Ada,1st,Bears,7,x,50\n,Bo,2nd,Owls,3,,\n";
    let unnumbered =
        Vec::from_iter(LONG.lines().map(|line| line.split_once(',').unwrap().1)).join("\r\n");
    let player = |seat, color, score, win| {
        format!(
            r#"<player name="A{seat}" startposition="{seat}" color="{color}" score="{score}" win="{win}"/>"#
        )
    };
    let play = |length, players: [String; 2]| {
        format!(
            r#"<play date="2026-01-03" length="{length}" incomplete="0"><item name="Made Up"/><players>{}</players></play>"#,
            players.concat()
        )
    };
    let xml = [
        play(30, [player(1, "Owls", 10, 1), player(2, "Bears", 8, 0)]),
        play(40, [player(2, "Bears", 9, 0), player(1, "Owls", 5, 0)]),
        play(50, [player(1, "Bears", 7, 1), player(2, "Owls", 3, 0)]),
    ];
    for found in [
        read("w.csv", wide, ""),
        read("m.csv", merged, "--column score=Beute"),
        read("u.csv", unnumbered, ""),
        read(
            "p.xml",
            format!("\u{feff}<?xml version=\"1.0\"?>\n<plays>{}</plays>", xml.concat()),
            "",
        ),
    ] {
        assert_eq!((figures(&found), &found["problems"]), (figures(&long), &json!([])));
    }
    let dir = TestDir::new();
    dir.write("s.json", bg_stats().to_string());
    assert_says(&dir.refusal("logs @s.json"), "it has plays of `Made Up` and `Another`");
    dir.write("s.json", bg_stats().to_string().replace("Made Up", "Made"));
    assert_eq!(figures(&dir.findings("logs @s.json --where game=made")), figures(&long));
    assert_eq!(dir.findings("logs @s.json --by game")["groups"][1]["plays"], 1);
}

#[test]
fn each_figure_uses_the_plays_that_give_it_and_what_cannot_be_read_is_named() {
    let found =
        read("l.csv", format!("{LONG}4,,Ada,1,,lots,\n4,,Bo,1,,4,\n5,,Ada,,,,\n5,,Bo,,,,\n"), "");
    assert_eq!(
        (&found["plays"], &found["seats"][0]["plays"], &found["plays_behind"]["scores.mean"]),
        (&json!(4), &json!(3), &json!(4))
    );
    let problems = found["problems"].to_string();
    for said in [
        "row 8 has something under `Score`",
        "row 8 has seats that do not run from 1 to 2",
        "row 10 has no winner, score or length",
    ] {
        assert_says(&problems, said);
    }
}

#[test]
fn shared_wins_teams_lone_winners_and_a_table_against_the_game_are_understood() {
    let shared = read("l.csv", "P1,P2,P3,Winner\nA,B,C,A & B\nA,B,C,draw\nA,B,C,3\n", "");
    assert!((value(&shared["seats"][0]["share"]) - (0.5 + 1.0 / 3.0) / 3.0).abs() < 1e-12);
    let teams = read(
        "l.csv",
        "play,player,team,result\n1,A,Spies,won\n1,B,Loyal,lost\n1,C,Loyal,lost\n",
        "",
    );
    assert_eq!(
        (&teams["teams"][1]["name"], value(&teams["teams"][1]["win_rate"])),
        (&json!("Spies"), 1.0)
    );
    let bare = read("l.csv", "winner,turns\n1,10\n2,12\n1,14\n1,9\n", "");
    assert_eq!(value(&bare["seats"][0]["share"]), 0.75);
    let together = read("l.csv", "date,players,result,score\n1.1.,3,won,20\n2.1.,2,lost,30\n", "");
    assert_eq!((value(&together["win_rate"]), &together["won_by_score"]), (0.5, &json!(0)));
    for sheet in [
        "P1 score,P2 score,Winner\n3,4,1\n5,1,1\n",
        "play,seat,result\n1,1,1\n1,2,2\n2,2,2\n2,1,1\n",
        "play,seat,winner\n1,0,1\n1,1,0\n2,1,0\n2,0,1\n",
    ] {
        assert_eq!(value(&read("l.csv", sheet, "")["seats"][0]["share"]), 1.0, "{sheet}");
    }
    let starter = read("l.csv", "P1,P2,First,Winner\nA,B,B,B\nA,B,A,A\nA,B,2,A\n", "");
    assert_eq!(value(&starter["seats"][0]["share"]), 2.0 / 3.0);
}

#[test]
fn a_row_of_totals_is_no_play_and_a_stray_row_is_named() {
    let clean = read("l.csv", LONG, "");
    let saved = LONG.replace(",1,", ",1.0,").replace(",2,", ",２,") + "Total,,,,,42,240\n";
    let found = read("l.csv", saved, "");
    assert_eq!(figures(&found), figures(&clean));
    assert_eq!(found["problems"], json!(["row 8 seems to sum up the others, so it is left out."]));
    let stray = read("l.csv", format!("{LONG}33,2026-01-04,Cy,3,Elks,4,50\n"), "");
    assert_says(stray["problems"][0].as_str().unwrap(), "row 8 is a play with one player");
}

#[test]
fn a_name_is_given_only_if_asked_for_where_skill_could_explain_a_seat() {
    let sheet = |first: fn(u32) -> bool| {
        let row = |play| {
            if first(play) {
                format!("Ada,Guest {play},P1\n")
            } else {
                format!("Guest {play},Ada,P1\n")
            }
        };
        format!("P1,P2,Winner\n{}Ada,Bo,Quentin\n", String::from_iter((0..20).map(row)))
    };
    let hidden = read("l.csv", sheet(|play| play > 1), "");
    assert_says(
        &answer(&hidden),
        "One person had the first seat in 18 of its 20 plays, so their skill could explain",
    );
    assert!(!hidden.to_string().contains("Ada") && !hidden.to_string().contains("Quentin"));
    assert_says(
        &answer(&read("l.csv", sheet(|play| play > 1), "--names")),
        "Ada had the first seat",
    );
    let swapped = read("l.csv", sheet(|play| play % 2 == 0), "");
    assert_eq!(swapped["skill_could_explain"], json!([]));
    assert_says(&answer(&swapped), "The first seat has an edge beyond chance");
}

#[test]
fn a_new_log_reads_back_once_it_has_a_play() {
    let dir = TestDir::with_sides();
    dir.ask("new log @bears.luau @plays.csv").unwrap();
    let sheet = dir.read("plays.csv");
    assert_says(&sheet, "The factions are bears, owls and foxes.");
    assert_says(&dir.refusal("logs @plays.csv"), "it has no header with rows under it");
    dir.write("plays.csv", sheet + "1,,,A,1,owls,4,,2,5\n1,,,B,2,bears,3,,,\n");
    assert_eq!(dir.findings("logs @plays.csv --game @bears.luau")["model"]["agrees"], true);
}

#[test]
fn a_slip_is_refused_with_its_fix() {
    let dir = TestDir::new();
    dir.write("l.csv", LONG)
        .write("x.csv", "a,b\n1,2\n")
        .write("j.json", "{")
        .write("x.xml", "<plays>")
        .write("t.csv", "play,score,points\n1,2,3\n");
    for (command, advice) in [
        ("logs @l.csv --by dat", "did you mean `Date`?"),
        ("logs @l.csv --column scroe=Score", "did you mean `score`?"),
        ("logs @l.csv --column turns=Minutse", "did you mean `Minutes`?"),
        ("logs @l.csv --where date=2027", "no play has the Date `2027`"),
        ("logs @l.csv --fit goal", "--game"),
        ("logs @l.csv --game pig --fit gaol", "did you mean `goal`?"),
        ("logs @x.csv", "--column score=HEADING"),
        ("logs @t.csv", "--column other=points"),
        ("logs @j.json", "it is not JSON"),
        ("logs @x.xml", "it is not XML"),
    ] {
        assert_says(&dir.refusal(command), advice);
    }
}
