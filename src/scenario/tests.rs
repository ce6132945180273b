use serde_json::Value;

use crate::study::Findings;
use crate::testing::{self, Desk, assert_says, value};

impl Desk {
    fn check(&self, scenario: &str) -> Findings {
        self.write("s.toml", scenario).ask("check @s.toml").unwrap()
    }
}

const SAVER: f64 = 0.62552553;

fn savers(seed: u64, targets: &[String]) -> String {
    let targets: String = targets
        .iter()
        .map(|bounds| format!("[[target]]\nmetric = 'first_seat_share'\n{bounds}\n"))
        .collect();
    format!("game = 'accumulation'\nplayers = 'saver'\nseed = {seed}\n{targets}")
}

#[test]
fn over_200_seeds_a_share_a_point_inside_passes_and_one_just_outside_does_not() {
    let desk = Desk::new();
    let passes = |bounds: &[String]| {
        (0..200).filter(|&seed| desk.check(&savers(seed, bounds)).exit_code() == 0).count()
    };
    assert!(passes(&vec![format!("min = {}\nmax = {}", SAVER - 0.01, SAVER + 0.01); 10]) >= 190);
    assert!(passes(&[format!("max = {}", SAVER - 1e-6)]) <= 10);
}

#[test]
fn the_default_budget_settles_a_point_even_in_a_game_that_usually_plays_few() {
    let scenario = |seed| {
        format!(
            "game = 'wager'\nplayers = ['buyer', 'miser']\nseed = {seed}\n[rules]\ndie_cost = 3\n[[target]]\nmetric = 'share'\nmin = {}",
            3.5 / 6.0 - 0.01
        )
    };
    let desk = Desk::new();
    assert!((0..200).filter(|&seed| desk.check(&scenario(seed)).exit_code() == 0).count() >= 190);
}

#[test]
fn the_chance_of_error_is_shared_among_the_targets() {
    let desk = Desk::new();
    let width = |targets: usize| {
        let share = desk.check(&savers(1, &vec!["min = 0.1".into(); targets])).json()["scenarios"]
            [0]["targets"][0]["estimate"]
            .take();
        share["high"].as_f64().unwrap() - value(&share)
    };
    assert!(width(20) > 1.2 * width(1));
}

#[test]
fn a_check_plays_only_the_games_that_it_needs_and_exits_by_the_worst_outcome() {
    let desk = Desk::new();
    let [easy, wrong, close] =
        ["min = '50%'".into(), "max = 0.55".into(), format!("max = {SAVER}")];
    let found = desk.check(&savers(1, &[easy.clone(), close.clone()]));
    let games =
        |target: usize| found.json()["scenarios"][0]["targets"][target]["games"].as_u64().unwrap();
    assert!(games(0) < 5000 && games(1) == 1_000_000);
    assert_eq!(
        [
            desk.check(&savers(1, &[easy])).exit_code(),
            found.exit_code(),
            desk.check(&savers(1, &[close, wrong])).exit_code()
        ],
        [0, 3, 1]
    );
}

#[test]
fn a_check_with_nothing_to_check_is_an_error() {
    let desk = Desk::new();
    assert_says(&desk.write("s.toml", "game = 'pig'").refusal("check @s.toml"), "nothing to check");
    assert_says(&desk.write("empty/notes.txt", "").refusal("check @empty"), "has no scenario");
    assert_says(&desk.refusal("check @s.toml --baseline @none.json"), "add `--update-baseline`");
}

#[test]
fn where_picks_a_price_a_variant_or_a_matchup_and_otherwise_means_today_or_all() {
    let studies = "game = 'wager'\n[[study]]\nkind = 'worth'\nitem = 'die'\n[[study]]\nkind = 'compare'\nvary = { players = '2..4' }\n[[study]]\nkind = 'tournament'\n";
    let picked = |target: &str| {
        let targets = Desk::new().check(&format!("{studies}[[target]]\nmin = 0\n{target}")).json()
            ["scenarios"][0]["targets"]
            .take();
        targets
            .as_array()
            .unwrap()
            .iter()
            .map(|target| (value(&target["estimate"]) * 12.0).round() as u32)
            .collect::<Vec<_>>()
    };
    assert_eq!(picked("study = 'worth'\nmetric = 'share'"), [9]);
    assert_eq!(picked("study = 'worth'\nmetric = 'share'\nwhere = { price = 1 }"), [11]);
    assert_eq!(picked("study = 'compare'\nmetric = 'first_seat_share'"), [6, 4, 3]);
    assert_eq!(
        picked(
            "study = 'tournament'\nmetric = 'share'\nwhere = { player = 'miser', opponent = 'buyer' }"
        ),
        [3]
    );
}

#[test]
fn a_baseline_flags_what_moved_and_names_the_rule_but_lets_noise_and_small_changes_pass() {
    let desk = Desk::new();
    let scenario = |seed: u64, cash: u32| {
        format!(
            "game = 'accumulation'\nplayers = 'saver'\ngames = '20k'\nseed = {seed}\n[rules]\nsecond_start_cash = {cash}"
        )
    };
    desk.write("s.toml", scenario(0, 0))
        .ask("check @s.toml --baseline @b.json --update-baseline")
        .unwrap();
    let check = |seed, cash, flags: &str| {
        desk.write("s.toml", scenario(seed, cash))
            .ask(&format!("check @s.toml --baseline @b.json --tolerance {flags}"))
            .unwrap()
    };
    assert!((1..60).all(|seed| check(seed, 0, "0").exit_code() == 0));
    assert_eq!([check(0, 1, "1%").exit_code(), check(0, 1, "10%").exit_code()], [1, 0]);
    let said = check(0, 1, "1%").to_text();
    assert_says(&said, "`first_seat_share` went from 62.");
    assert_says(&said, "Changed since the baseline: second_start_cash from 0 to 1.");
}

#[test]
fn a_new_price_moves_the_worth_at_todays_price() {
    let desk = Desk::new();
    let scenario = |price: u32| {
        format!(
            "game = 'wager'\nrules = {{ die_cost = {price} }}\n[[study]]\nkind = 'worth'\nitem = 'die'\nprices = '1..4'"
        )
    };
    desk.write("s.toml", scenario(2))
        .ask("check @s.toml --baseline @b.json --update-baseline")
        .unwrap();
    let said = desk
        .write("s.toml", scenario(3))
        .ask("check @s.toml --baseline @b.json")
        .unwrap()
        .to_text();
    assert_says(&said, "`share` at price=today's (2, now 3), level=best went from 75% to 58.33%");
}

#[test]
fn an_update_keeps_other_scenarios_and_never_touches_a_damaged_baseline() {
    let desk = Desk::new();
    for name in ["a", "b"] {
        desk.write(&format!("{name}.toml"), "game = 'wager'")
            .ask(&format!("check @{name}.toml --baseline @b.json --update-baseline"))
            .unwrap();
    }
    let saved = desk.read("b.json");
    assert_eq!(
        desk.write("b.json", saved.replace('\n', "\r\n"))
            .ask("check @a.toml --baseline @b.json")
            .unwrap()
            .exit_code(),
        0
    );
    for damaged in [
        &saved[..saved.len() / 2],
        &saved.replace("0.4", "0.5"),
        &saved.replace("\"format\":1", "\"format\":2"),
        "{}",
    ] {
        desk.write("b.json", damaged).refusal("check @a.toml --baseline @b.json --update-baseline");
        assert_eq!(desk.read("b.json"), damaged);
    }
}

#[test]
fn a_scenario_says_whatever_flags_can() {
    let desk = Desk::new();
    let top = "game = 'accumulation'\nplayers = ['raider', 'guard']\ngames = 2000\nseed = 5\n[rules]\ngreens_to_buy = 2\nred_cost = 3\n[[study]]\n";
    let (table, rules) = ("-p raider -p guard", "--set greens_to_buy=2 --set red_cost=3");
    for (study, command) in [
        (
            "kind = 'run'\nprecision = '2%'\nfixed_seats = true\nreadings = true",
            format!(
                "run accumulation {table} {rules} --precision 2% --seed 5 --fixed-seats --readings"
            ),
        ),
        (
            "kind = 'solve'\nplayers = 'optimal'\nrules = { red_cost = 4 }",
            "solve accumulation --set greens_to_buy=2 --set red_cost=4".into(),
        ),
        (
            "kind = 'worth'\nitem = 'red'\nprices = [3, 5]\nlevel = 'simple'\nmust_buy = 1.5\nreal_choice = 1.1",
            format!(
                "worth accumulation red {rules} --prices 3,5 --level simple --must-buy 1.5 --real-choice 1.1 --games 2000 --seed 5"
            ),
        ),
        (
            "kind = 'compare'\nvary = { amber_cost = '2..3', defence = ['totals', 'pairs'] }",
            format!(
                "compare accumulation {table} {rules} --vary amber_cost=2..3 --vary defence=totals,pairs --games 2000 --seed 5"
            ),
        ),
        (
            "kind = 'tournament'\nplayers = ['raider:reds=0..2']",
            format!("tournament accumulation -p raider:reds=0..2 {rules} --games 2000 --seed 5"),
        ),
        (
            "kind = 'replay'\nnumber = 3",
            format!("replay accumulation {table} {rules} --game 3 --seed 5"),
        ),
    ] {
        desk.write("s.toml", format!("{top}{study}")).ask("report @s.toml --out @out").unwrap();
        let study =
            serde_json::from_str::<Value>(&desk.read("out/s/findings.json")).unwrap()["studies"][0]
                .take();
        assert_eq!(study["findings"], testing::json(&command));
        assert_eq!(
            study["findings"],
            testing::json(study["command"].as_str().unwrap().strip_prefix("playtest ").unwrap())
        );

        let findings = desk.ask(&command).unwrap();
        let kind = *crate::study::request::Kind::ALL
            .iter()
            .find(|kind| kind.name() == findings.study)
            .unwrap();
        let metrics = crate::study::request::metrics(
            kind,
            &testing::catalogue().game("accumulation").unwrap().spec,
        );
        assert!(
            findings
                .data
                .figures
                .iter()
                .all(|figure| metrics.contains(&figure.metric)
                    || figure.metric.starts_with("readings.")),
            "every figure can be a target"
        );
    }
}

#[test]
fn an_error_shows_the_file_the_line_and_the_fix() {
    let desk = Desk::new();
    for (rest, line, fix) in [
        ("[rules]\nred_cots = 8", 3, "did you mean `red_cost`?"),
        ("[rules]\nred_cost = 0", 3, "takes 1 to 10000"),
        ("[rules]\ngames = 9", 3, "above the `[rules]` heading"),
        ("titel = 'x'", 2, "did you mean `title`?"),
        ("players = [\n'saver',\n'raidr']", 4, "did you mean `raider`?"),
        ("games = 1M", 2, "`games = \"1M\"`"),
        ("title = “x”", 2, "straight quotes"),
        ("games = 5\nprecision = 0.1", 3, "keep one"),
        ("[[study]]\nkind = 'run'\nitem = 'red'", 4, "it is for worth"),
        ("[[study]]\nkind = 'worth'", 2, "item = \"red\""),
        ("[[study]]\nkind = 'run'\n[[study]]\nkind = 'run'", 4, "its own `id`"),
        ("[[study]]\nkind = 'run'\nid = '../x'", 4, "letters, digits"),
        ("[[study]]\nkind = 'run'\nrecord = '../x.csv'", 4, "no folder"),
        ("[[target]]\nmetric = 'first_seat_shar'\nmax = 1", 3, "did you mean `first_seat_share`?"),
        ("[[target]]\nmetric = 'share'\nmax = 55", 4, "write `0.55`"),
        ("[[target]]\nmetric = 'share'\nmax = 0,55", 4, "`max = 0.55`"),
        ("[[target]]\nmetric = 'share'\nmaximum = 0.5", 4, "did you mean `max`?"),
        ("[[target]]\nmetric = 'share'", 2, "give a least value, a greatest or both"),
        (
            "games = 9\n[[target]]\nmetric = 'share'\nmax = 1\nwhere = { price = 6 }",
            6,
            "remove `where`",
        ),
    ] {
        let refusal = desk
            .write("s.toml", format!("game = 'accumulation'\n{rest}"))
            .refusal("report @s.toml --out @out");
        assert_says(&refusal, &format!("s.toml:{line}:"));
        assert_says(&refusal, fix);
    }
    assert_says(&desk.write("s.toml", "#".repeat(1_000_001)).refusal("check @s.toml"), "1 MB");
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let (desk, clean) = (
        Desk::new(),
        "title = 'Dés'\ngame = 'pig'\nfixed_seats = true\ngames = 2000\n[rules]\ngoal = 30\n[[target]]\nmetric = 'turns.mean'\nmax = 50\n",
    );
    let typed = "Title\t= 'Dés'\r\nGAME = 'Pig'\r\nfixed-seats = 'yes'\r\ngames = '2,000'\r\n[Rules]\r\nGoal = '30'\r\n[target]\r\nmetric = 'Turns.Mean'\r\nmax = '50'";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let western: Vec<u8> = clean.chars().map(|letter| letter as u8).collect();
    let expected = desk.check(clean).to_json();
    for saved in [
        typed.into(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        western,
    ] {
        assert_eq!(desk.write("s.toml", saved).ask("check @s.toml").unwrap().to_json(), expected);
    }
}

#[test]
fn the_starter_of_every_game_reads_as_it_is_and_with_every_line_in_use() {
    let desk = Desk::new();
    for entry in testing::catalogue().entries() {
        let file = format!("{}.toml", entry.spec.name);
        desk.ask(&format!("new {} @{file}", entry.spec.name)).unwrap();
        assert_says(&desk.refusal(&format!("new {} @{file}", entry.spec.name)), "left as it is");
        let questions = || {
            super::Scenario::read_all(&[desk.path(&file)], &testing::catalogue(), false).unwrap()[0]
                .questions
                .len()
        };
        assert_eq!(questions(), 1);
        desk.write(&file, desk.read(&file).replace("\n# ", "\n"));
        assert!(questions() > 1);
    }
}

#[test]
fn the_shipped_schema_is_the_one_that_the_code_gives() {
    let shipped =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenario.schema.json"))
            .unwrap();
    assert!(
        shipped.replace("\r\n", "\n") == super::schema(&crate::catalogue::Catalogue::built_in()),
        "remove it, and run `playtest new schema --out docs`"
    );
}

#[test]
fn a_title_stays_text_in_every_format() {
    const TITLE: &str = "</script><b>|=1+1";
    let desk = Desk::new();
    for (name, title) in [("a", TITLE), ("b", "=HYPERLINK(\\\"x\\\")\\u0007")] {
        desk.write(&format!("in/{name}.toml"), format!("title = \"{title}\"\ngame = 'wager'\n[[target]]\ntitle = \"{title}\"\nmetric = 'share'\nmax = 0.1"));
    }
    desk.ask("report @in --out @out").unwrap();
    desk.ask("check @in --out @checked").unwrap();
    for page in ["out/index.html", "out/a/report.html"] {
        assert_says(&desk.read(page), "&lt;/script&gt;&lt;b&gt;|=1+1");
        assert!(!desk.read(page).contains("<b>") && !desk.read(page).contains("script>"));
    }
    for page in ["out/README.md", "out/a/report.md", "checked/summary.md"] {
        assert_says(&desk.read(page), r"\</script\>\<b\>\|=1+1");
        assert!(!desk.read(page).contains(TITLE));
    }
    let junit = desk.read("checked/junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let suite = junit.descendants().find(|node| node.has_tag_name("testsuite")).unwrap();
    assert_eq!((suite.attribute("name"), suite.attribute("failures")), (Some(TITLE), Some("1")));
    assert_says(
        &desk.read("out/a/run-figures.csv"),
        &format!("\n1,{TITLE},run,first_seat_share,0."),
    );
    assert_says(&desk.read("out/b/run-figures.csv"), "\n1,\"'=HYPERLINK(\"\"x\"\")\",run,");
}

#[test]
fn a_report_replaces_its_own_files_and_no_others() {
    let desk = Desk::new();
    let report = |id: &str| {
        desk.write("s.toml", format!("game = 'wager'\n[[study]]\nkind = 'run'\nid = '{id}'"))
            .ask("report @s.toml --out @out")
    };
    report("old").unwrap();
    desk.write("out/s/old-length.svg", "redrawn by hand").write("out/s/notes.md", "mine");
    report("new").unwrap();
    assert_eq!(
        ["old-seats.svg", "old-length.svg", "notes.md", "new-seats.svg"]
            .map(|name| desk.path("out/s").join(name).exists()),
        [false, true, true, true]
    );

    let before = desk.write("out/s/third-seats.svg", "mine").read("out/s/report.md");
    assert_says(&report("third").unwrap_err().to_string(), "did not write it");
    assert_eq!(
        (desk.read("out/s/third-seats.svg"), desk.read("out/s/report.md")),
        ("mine".into(), before)
    );
    assert!(
        std::fs::read_dir(desk.path("out/s")).unwrap().all(|file| !file
            .unwrap()
            .file_name()
            .to_string_lossy()
            .contains("draft"))
    );
    assert_says(
        &desk.write("mine/report.md", "mine").refusal("run pig --games 1e12 --out @mine"),
        "did not write it",
    );
}

#[test]
fn a_record_has_each_game_in_order_and_any_row_can_be_replayed() {
    use polars_io::SerReader;
    let (desk, table) = (Desk::new(), "boxer -p greedy -p even --set target=2 --set max_turns=12");
    let run = desk.ask(&format!("run {table} --games 100010 --record @games.csv")).unwrap().json();
    let csv = desk.read("games.csv");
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
    desk.ask(&format!("run {table} --games 100010 --record @games.parquet")).unwrap();
    let frame = polars_io::prelude::ParquetReader::new(
        std::fs::File::open(desk.path("games.parquet")).unwrap(),
    )
    .finish()
    .unwrap();
    assert_eq!((frame.height(), frame.width()), (100_010, rows[0].len()));
    assert_eq!(
        frame.column("turns").unwrap().i32().unwrap().get(100_009).unwrap().to_string(),
        cell(100_009, "turns")
    );
    assert_says(&desk.refusal("run pig --games 1e12 --record @games.xlsx"), "`.parquet` or `.csv`");
}

#[test]
fn a_baseline_that_cannot_be_compared_with_is_undecided_and_not_a_pass() {
    let desk = Desk::new();
    let scenario = |id: &str, games: u32| {
        format!("game = 'wager'\n[[study]]\nkind = 'run'\nid = '{id}'\ngames = {games}")
    };
    desk.write("s.toml", scenario("old", 2000))
        .ask("check @s.toml --baseline @b.json --update-baseline")
        .unwrap();
    for (file, scenario) in
        [("s", scenario("new", 2000)), ("s", scenario("old", 2)), ("t", scenario("old", 2000))]
    {
        assert_eq!(
            desk.write(&format!("{file}.toml"), scenario)
                .ask(&format!("check @{file}.toml --baseline @b.json"))
                .unwrap()
                .exit_code(),
            3
        );
    }
}

#[test]
fn a_target_that_rests_on_many_unfinished_games_says_so() {
    let scenario =
        "game = 'boxer'\nrules = { max_turns = 30 }\n[[target]]\nmetric = 'turns.mean'\nmax = 35";
    assert_says(&Desk::new().check(scenario).to_text(), "of games are unfinished");
}

#[test]
fn no_record_replaces_another_or_a_table_of_the_report() {
    let (desk, study) = (Desk::new(), |id: &str| {
        format!("[[study]]\nkind = 'run'\nid = '{id}'\nrecord = 'g.csv'\n")
    });
    assert_says(
        &desk
            .write("s.toml", format!("game = 'pig'\n{}{}", study("a"), study("b")))
            .refusal("report @s.toml --out @out"),
        "the same record",
    );
    assert_says(&desk.refusal("run pig --out @out --record @out/figures.csv"), "another name");
}
