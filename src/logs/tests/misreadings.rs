//! Spreadsheets whose headings or cells could be taken for something else.

use serde_json::json;

use super::{LONG, figures, read};
use crate::testing::{TestDir, answer, assert_says, value, workbooks};

fn sheet(header: &str, plays: u32, rows: impl Fn(u32) -> String) -> String {
    format!("{header}\n{}\n", Vec::from_iter((1..=plays).map(rows)).join("\n"))
}

fn refusal(contents: &str, flags: &str) -> String {
    TestDir::new().write("l.csv", contents).refusal(format!("logs @l.csv {flags}").trim())
}

#[test]
fn columns_named_after_people_are_their_scores_and_give_no_seats() {
    for header in
        ["Ada Score,Bo Score", "Ada's points,Bo's points", "Score (Ada),Score (Bo)", "Ada,Bo"]
    {
        let log = format!("Date,{header},Total,Winner\n1.3.,20,18,38,Ada\n2.3.,21,25,46,Bo\n");
        let log = if header == "Ada,Bo" {
            log.replace(",Total", "").replace(",38", "").replace(",46", "")
        } else {
            log
        };
        let found = read("l.csv", log, "");
        assert_eq!(
            (value(&found["scores"]["mean"]), value(&found["scores"]["margin"])),
            (21.0, 3.0),
            "{header}"
        );
        assert!(found["seats"].as_array().is_none_or(Vec::is_empty));
    }
    let unclear = "Date,Farm points,City points,Total\n1.3.,20,18,38\n2.3.,21,25,46\n";
    assert_says(&refusal(unclear, ""), "--column score=Total");
    assert_eq!(value(&read("l.csv", unclear, "--column score=Total")["scores"]["mean"]), 42.0);
}

#[test]
fn rows_that_could_be_grouped_in_two_ways_are_refused_until_a_column_is_named() {
    let keyed = sheet("uuid,who else,score,winner", 9, |play| {
        Vec::from_iter((0..3).map(|one| format!("k{play},{one},{},{}", 10 + one, one == 2)))
            .join("\n")
    });
    assert_says(&refusal(&keyed, ""), "--column play=uuid");
    assert_eq!(read("l.csv", &keyed, "--column play=uuid")["plays"], 9);
    let people =
        sheet("id,partner,score", 36, |row| format!("t{},{},{}", row % 12, row % 2, row / 3));
    assert_says(&refusal(&people, ""), "--column other=id");
    assert_eq!(read("l.csv", &people, "--column other=id")["plays"], 36);
}

#[test]
fn plays_that_make_no_sense_are_refused() {
    let restarted =
        sheet("play,player,score", 12, |play| format!("{0},Ada,{play}\n{0},Bo,5", play % 3));
    assert_says(&refusal(&restarted, ""), "3 of 3 plays have one player twice");
    let rows =
        sheet("#,player,seat,score", 12, |row| format!("{row},P{row},{},{row}", 1 + row % 2));
    assert_says(&refusal(&rows, ""), "--column 'other=#'");
    let crowd = sheet("play,player,score", 40, |row| format!("{},P{row},{row}", row % 2));
    assert_says(&refusal(&crowd, ""), "more than 12 players");
    let at_odds = sheet("P1 score,P2 score,winner", 12, |play| format!("9,4,{}", 1 + play % 2));
    assert_says(&refusal(&at_odds, ""), "the highest score won 6 and the lowest 6");
    assert_eq!(value(&read("l.csv", at_odds, "--scoring other")["seats"][0]["share"]), 0.5);
    assert_says(&refusal("date,score\n1.3.,31-12\n2.3.,20-25\n", ""), "could be two scores");
    assert_says(&refusal("winner,duration\n1,2700\n2,3100\n", ""), "over a day");
}

#[test]
fn the_lowest_score_wins_where_the_user_or_the_game_says_so() {
    let log = sheet("play,player,seat,score,winner", 12, |play| {
        format!(
            "{play},Ada,2,{},\n{play},Bo,1,{play},{}",
            40 + play,
            if play <= 7 { "x" } else { "" }
        )
    });
    assert_says(&refusal(&log, ""), "--scoring lowest");
    let found = read("l.csv", &log, "--scoring lowest");
    assert_eq!(
        (value(&found["seats"][0]["share"]), value(&found["scores"]["margin"])),
        (1.0, 40.0)
    );
    assert_says(&answer(&found), "In five plays no winner is marked, so the lowest score wins.");
    let golf = "return { setup = function() return { 0, 0 } end, scores = function(strokes) return strokes end,
        play = function(strokes) strokes[1], strokes[2] = roll(6), roll(6) return win_highest({ -strokes[1], -strokes[2] }) end }";
    let found = TestDir::new()
        .write("l.csv", &log)
        .write("golf.luau", golf)
        .findings("logs @l.csv --game @golf.luau");
    assert_eq!(value(&found["seats"][0]["share"]), 1.0);
}

#[test]
fn a_shared_win_has_no_margin_as_in_a_run() {
    let log = sheet("P1 score,P2 score,P3 score", 12, |play| {
        format!("20,{},9", if play <= 6 { 20 } else { 5 })
    });
    assert_eq!(value(&read("l.csv", log, "")["scores"]["margin"]), 5.5);
}

#[test]
fn a_position_is_a_seat_only_if_it_is_no_finishing_place() {
    let log = |first: fn(u32) -> u32| {
        sheet("play,player,score,position", 8, |play| {
            format!("{play},Ada,30,{}\n{play},Bo,10,{}", first(play), 3 - first(play))
        })
    };
    assert_says(&refusal(&log(|_| 1), ""), "--column place=position");
    assert_says(&refusal(&log(|_| 2), ""), "--column seat=position");
    assert_eq!(value(&read("l.csv", log(|play| 1 + play % 2), "")["seats"][0]["share"]), 0.5);
}

#[test]
fn initials_are_people_and_not_draws_or_losses() {
    let found = read("l.csv", "P1,P2,winner\nD,M,D\nL,D,L\nM,L,L\nW,M,W\n", "");
    assert_eq!((value(&found["seats"][0]["share"]), &found["problems"]), (0.75, &json!([])));
    let marks = "play,player,seat,result\n1,L,1,L\n1,M,2,W\n2,L,1,L\n2,M,2,W\n";
    assert_eq!(value(&read("l.csv", marks, "")["seats"][0]["share"]), 0.0);
}

#[test]
fn a_blank_version_is_the_one_above() {
    let version = |play| match play {
        1 => "a",
        4 => "b",
        _ => "",
    };
    let long = sheet("play,version,seat,score", 8, |play| {
        format!("{play},{},1,5\n{play},,2,3", version(play))
    });
    let wide = sheet("version,P1 score,P2 score", 8, |play| format!("{},5,3", version(play)));
    for log in [long, wide] {
        assert_eq!(read("l.csv", log, "--where version=b")["plays"], 5);
    }
}

#[test]
fn a_column_of_times_is_read_as_a_whole() {
    let log = |times: [&str; 2]| format!("winner,time\n1,{}\n2,{}\n", times[0], times[1]);
    for (times, mean) in [
        (["45:30", "20:30"], 33.0),
        (["45:30:00", "20:30:00"], 33.0),
        (["0:45", "1:15"], 60.0),
        (["0:45:00", "1:15:00"], 60.0),
        (["58:30", "1:01:30"], 60.0),
    ] {
        assert_eq!(value(&read("l.csv", log(times), "")["minutes"]["mean"]), mean, "{times:?}");
    }
    assert_says(&refusal(&log(["19:30", "20:15"]), ""), "times of day");
}

#[test]
fn a_workbook_with_dates_times_and_merged_cells_reads_like_its_text() {
    let day = |day: u32| format!("@{}/2026-01-0{day}", 46_022 + day);
    let time = |minutes: u32| format!("@{}/PT00H{minutes}M00S", f64::from(minutes) / 1440.0);
    let rows = format!(
        "Date|Player|Seat|Faction|Score|Minutes\n{}^4x1|Ada|1|Owls|10|{}\n|Bo|2|Bears|8\n|Bo|1|Owls|5|{}\n|Ada|2|Bears|9\n{}|Ada|1|Bears|7|{}\n|Bo|2|Owls|3|#N/A",
        day(3),
        time(30),
        time(40),
        day(4),
        time(50)
    );
    for (file, bytes) in workbooks::both(&[("Plays", &rows)]) {
        let found = read(file, bytes, "");
        assert_eq!(figures(&found), figures(&read("l.csv", LONG, "")));
        assert_says(&found["problems"].to_string(), "row 7 has an error under `Minutes`");
    }
    for (file, bytes) in workbooks::both(&[("Plays", &rows), ("Notes", "a|b\n1|2")]) {
        assert_says(
            &TestDir::new().write(file, bytes).refusal(&format!("logs @{file}")),
            "--sheet Plays",
        );
    }
}

#[test]
fn a_table_that_marks_only_its_wins_lost_the_other_plays() {
    let log = sheet("play,player,winner", 12, |play| {
        format!("{play},Ada,{0}\n{play},Bo,{0}", if play <= 3 { "x" } else { "" })
    });
    assert_eq!(value(&read("l.csv", log, "")["win_rate"]), 0.25);
    let draws = "play,seat,score,winner\n1,1,5,x\n1,2,5,x\n2,1,6,\n2,2,4,\n";
    assert_eq!(value(&read("l.csv", draws, "")["seats"][0]["share"]), 0.75);
}

#[test]
fn ten_thousand_plays_fit_in_a_file_of_text() {
    let note = "a long note ".repeat(10);
    let log = sheet("P1 score,P2 score,note", 10_000, |play| format!("{play},5000,{note}"));
    assert_eq!(read("l.csv", log, "")["plays"], 10_000);
}
