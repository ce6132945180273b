mod baselines;
mod gate;
mod outputs;
mod overwriting;

use serde_json::Value;

use crate::explain::Findings;
use crate::measure::Metric;
use crate::testing::{self, TestDir, assert_says};

impl TestDir {
    fn check(&self, scenario: &str) -> Findings {
        self.write("s.toml", scenario).ask("check @s.toml").unwrap()
    }
}

#[test]
fn a_scenario_says_whatever_flags_can() {
    let dir = TestDir::new();
    let top = "game = 'accumulation'\nplayers = ['raider', 'guard']\ngames = 2000\nseed = 5\n[rules]\ngreens_to_buy = 2\nred_cost = 3\n[[study]]\n";
    let table = "-p raider -p guard";
    let rules = "--set greens_to_buy=2 --set red_cost=3";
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
        dir.write("s.toml", format!("{top}{study}")).ask("report @s.toml --out @out").unwrap();
        let study =
            serde_json::from_str::<Value>(&dir.read("out/s/findings.json")).unwrap()["studies"][0]
                .take();
        assert_eq!(study["findings"], testing::json(&command));
        assert_eq!(
            study["findings"],
            testing::json(study["command"].as_str().unwrap().strip_prefix("playtest ").unwrap())
        );

        let findings = dir.ask(&command).unwrap();
        let kind = crate::request::KINDS.iter().find(|kind| kind.name == findings.study).unwrap();
        let metrics = (kind.metrics)(&testing::catalogue().game("accumulation").unwrap().spec);
        assert!(
            findings.data.figures.iter().all(|figure| metrics.contains(&figure.metric)
                || matches!(figure.metric, Metric::Reading(_))),
            "every figure can be a target"
        );
        for metric in metrics {
            let key = metric.to_string();
            assert_eq!(Metric::from(key.clone()), metric, "a baseline reads `{key}` back");
            assert!(!matches!(metric.measured(), Metric::Unknown(_)), "`{key}` has no unit");
        }
    }
}

#[test]
fn an_error_shows_the_file_the_line_and_the_fix() {
    let dir = TestDir::new();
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
        let refusal = dir
            .write("s.toml", format!("game = 'accumulation'\n{rest}"))
            .refusal("report @s.toml --out @out");
        assert_says(&refusal, &format!("s.toml:{line}:"));
        assert_says(&refusal, fix);
    }
    assert_says(&dir.write("s.toml", "#".repeat(1_000_001)).refusal("check @s.toml"), "1 MB");
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let dir = TestDir::new();
    let clean = "title = 'Dés'\ngame = 'pig'\nfixed_seats = true\ngames = 2000\n[rules]\ngoal = 30\n[[target]]\nmetric = 'turns.mean'\nmax = 50\n";
    let typed = "Title\t= 'Dés'\r\nGAME = 'Pig'\r\nfixed-seats = 'yes'\r\ngames = '2,000'\r\n[Rules]\r\nGoal = '30'\r\n[target]\r\nmetric = 'Turns.Mean'\r\nmax = '50'";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let western: Vec<u8> = clean.chars().map(|letter| letter as u8).collect();
    let expected = dir.check(clean).to_json();
    for saved in [
        typed.into(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        western,
    ] {
        assert_eq!(dir.write("s.toml", saved).ask("check @s.toml").unwrap().to_json(), expected);
    }
}

#[test]
fn the_starter_of_every_game_reads_as_it_is_and_with_every_line_in_use() {
    let dir = TestDir::new();
    for entry in testing::catalogue().entries() {
        let file = format!("{}.toml", entry.spec.name);
        dir.ask(&format!("new {} @{file}", entry.spec.name)).unwrap();
        assert_says(&dir.refusal(&format!("new {} @{file}", entry.spec.name)), "left as it is");
        let questions = || {
            super::Scenario::read_all(&[dir.path(&file)], &testing::catalogue(), false).unwrap()[0]
                .questions
                .len()
        };
        assert_eq!(questions(), 1);
        dir.write(&file, dir.read(&file).replace("\n# ", "\n"));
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

/// `.ci/run` checks that the reports are what the scenarios give.
#[test]
fn every_target_in_the_committed_reports_passes() {
    let reports = std::fs::read_dir("reports").unwrap().flatten();
    let findings =
        reports.filter_map(|report| std::fs::read(report.path().join("findings.json")).ok());
    let targets = |text: Vec<u8>| serde_json::from_slice::<Value>(&text).unwrap()["targets"].take();
    let targets: Vec<Value> =
        findings.flat_map(|text| targets(text).as_array().unwrap().clone()).collect();
    assert!(targets.len() > 20);
    targets.iter().for_each(|target| assert_eq!(target["outcome"], "pass", "{target}"));
}
