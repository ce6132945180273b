use crate::testing::{self, TestDir, assert_says};

#[test]
fn a_title_stays_text_in_every_format() {
    const TITLE: &str = "</script><b>|=1+1";
    let dir = TestDir::new();
    for (name, title) in [("a", TITLE), ("b", "=HYPERLINK(\\\"x\\\")\\u0007")] {
        dir.write(&format!("in/{name}.toml"), format!("title = \"{title}\"\ngame = 'wager'\n[[target]]\ntitle = \"{title}\"\nmetric = 'share'\nmax = 0.1"));
    }
    dir.ask("report @in --out @out").unwrap();
    dir.ask("check @in --out @checked").unwrap();
    for page in ["out/index.html", "out/a/report.html"] {
        assert_says(&dir.read(page), "&lt;/script&gt;&lt;b&gt;|=1+1");
        assert!(!dir.read(page).contains("<b>|") && !dir.read(page).contains("</script><b>"));
    }
    for page in ["out/README.md", "out/a/report.md", "checked/summary.md"] {
        assert_says(&dir.read(page), r"\</script\>\<b\>\|=1+1");
        assert!(!dir.read(page).contains(TITLE));
    }
    let junit = dir.read("checked/junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let suite = junit.descendants().find(|node| node.has_tag_name("testsuite")).unwrap();
    assert_eq!((suite.attribute("name"), suite.attribute("failures")), (Some(TITLE), Some("1")));
    assert_says(
        &dir.read("out/a/run-figures.csv"),
        &format!("\n1,{TITLE},run,first_seat_share,0."),
    );
    assert_says(&dir.read("out/b/run-figures.csv"), "\n1,\"'=HYPERLINK(\"\"x\"\")\",run,");
}

#[test]
fn a_report_replaces_its_own_files_and_no_others() {
    let dir = TestDir::new();
    let report = |id: &str| {
        dir.write("s.toml", format!("game = 'wager'\n[[study]]\nkind = 'run'\nid = '{id}'"))
            .ask("report @s.toml --out @out")
    };
    report("old").unwrap();
    dir.write("out/s/old-length.svg", "redrawn by hand").write("out/s/notes.md", "mine");
    report("new").unwrap();
    assert_eq!(
        ["old-seats.svg", "old-length.svg", "notes.md", "new-seats.svg"]
            .map(|name| dir.path("out/s").join(name).exists()),
        [false, true, true, true]
    );

    let before = dir.write("out/s/third-seats.svg", "mine").read("out/s/report.md");
    assert_says(&report("third").unwrap_err().to_string(), "did not write it");
    assert_eq!(
        (dir.read("out/s/third-seats.svg"), dir.read("out/s/report.md")),
        ("mine".into(), before)
    );
    assert!(
        std::fs::read_dir(dir.path("out/s")).unwrap().all(|file| !file
            .unwrap()
            .file_name()
            .to_string_lossy()
            .contains("draft"))
    );
    assert_says(
        &dir.write("mine/report.md", "mine").refusal("run pig --games 1e12 --out @mine"),
        "did not write it",
    );
}

#[test]
fn a_record_has_each_game_in_order_and_any_row_can_be_replayed() {
    use polars_io::SerReader;
    let dir = TestDir::new();
    let table = "boxer -p greedy -p even --set target=2 --set max_turns=12";
    let run = dir.ask(&format!("run {table} --games 100010 --record @games.csv")).unwrap().json();
    let csv = dir.read("games.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let cell = |row: usize, name: &str| {
        rows[row + 1][rows[0].iter().position(|&heading| heading == name).unwrap()]
    };
    assert!(
        (0..100_010).all(|row| cell(row, "number") == row.to_string()) && rows.len() == 100_011
    );
    assert_eq!(
        run["seats"][1]["wins"],
        (0..100_010).filter(|&row| cell(row, "winner") == "2").count()
    );
    assert_eq!(
        run["unfinished"],
        (0..100_010).filter(|&row| cell(row, "result") == "unfinished").count()
    );
    for row in [0, 1, 99_999, 100_000, 100_009] {
        let replay = testing::json(&format!("replay {table} --game {row}"));
        assert_eq!(
            [cell(row, "turns"), cell(row, "events.miss")],
            [replay["turns"].to_string(), replay["events"]["miss"].to_string()]
        );
        assert_eq!(cell(row, "player_1"), replay["seating"][0]);
        assert_eq!(cell(row, "score_1").parse::<u32>().unwrap() >= 2, replay["winners"][0] == 0);
    }
    dir.ask(&format!("run {table} --games 100010 --record @games.parquet")).unwrap();
    let frame = polars_io::prelude::ParquetReader::new(
        std::fs::File::open(dir.path("games.parquet")).unwrap(),
    )
    .finish()
    .unwrap();
    assert_eq!((frame.height(), frame.width()), (100_010, rows[0].len()));
    assert_eq!(
        frame.column("turns").unwrap().i32().unwrap().get(100_009).unwrap().to_string(),
        cell(100_009, "turns")
    );
    assert_says(&dir.refusal("run pig --games 1e12 --record @games.xlsx"), "`.parquet` or `.csv`");
}

#[test]
fn no_record_replaces_another_or_a_table_of_the_report() {
    let dir = TestDir::new();
    let study = |id: &str| format!("[[study]]\nkind = 'run'\nid = '{id}'\nrecord = 'g.csv'\n");
    assert_says(
        &dir.write("s.toml", format!("game = 'pig'\n{}{}", study("a"), study("b")))
            .refusal("report @s.toml --out @out"),
        "the same record",
    );
    assert_says(&dir.refusal("run pig --out @out --record @out/figures.csv"), "another name");
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input_however_its_path_is_spelled() {
    const CARDS: &str = "name,cost\nMill,1\n";
    let dir = TestDir::new();
    let game = |file: &str| {
        format!(
            "return {{ cards = '{file}', setup = function() return {{}} end, play = function() win(roll(2)) end }}"
        )
    };
    dir.write("in/c.csv", CARDS).write("in/g.luau", game("c.csv"));
    dir.write("s.toml", "game = 'in/g.luau'\ngames = 10");
    std::os::unix::fs::symlink(dir.path("in"), dir.path("link")).unwrap();
    std::os::unix::fs::symlink(dir.path("in/c.csv"), dir.path("soft.csv")).unwrap();
    std::fs::hard_link(dir.path("in/c.csv"), dir.path("hard.csv")).unwrap();
    for path in [
        "in/c.csv",
        "in/./c.csv",
        "in/../in/c.csv",
        "in/new/../c.csv",
        "link/c.csv",
        "soft.csv",
        "hard.csv",
    ] {
        for command in [
            "run @in/g.luau --games 10 --record",
            "run @in/g.luau --games 10 --checkpoint",
            "run pig --games 2 -p bot:run=cat~-~--weights=@in/c.csv --record",
            "check @s.toml --update-baseline --baseline",
            "new schema",
            "run @in/g.luau --games 10 --force --record",
            "check @s.toml --force --update-baseline --baseline",
            "new @in/g.luau --force",
        ] {
            let refused = dir.ask(&format!("{command} @{path}")).expect_err(command);
            assert_eq!(
                (refused.exit_code(), dir.read("in/c.csv")),
                (2, CARDS.into()),
                "{command} {path}"
            );
        }
    }
    assert_says(
        &dir.refusal("run pig --games 10 --checkpoint @r.csv --record @./r.csv"),
        "in use by this command",
    );
    assert_says(
        &dir.refusal("check @s.toml --update-baseline --baseline @out/findings.json --out @out"),
        "in use by this command",
    );

    // A file that a report once wrote may have become an input since.
    dir.ask("run pig --games 10 --out @in").unwrap();
    dir.write("in/figures.csv", CARDS).write("in/g.luau", game("figures.csv"));
    assert_says(&dir.refusal("run @in/g.luau --games 10 --out @link"), "in use by this command");
    assert_eq!(dir.read("in/figures.csv"), CARDS);
}
