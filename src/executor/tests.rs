use proptest::prelude::*;

use super::stamp::ENGINE;
use super::*;
use crate::testing::{TestDir, assert_says, catalogue, json, seeded, value};

const PIG: &str = include_str!("../../scenarios/games/pig.luau");

fn sharded(dir: &TestDir, study: &str, shards: u32, folder: &str) {
    for shard in 1..=shards {
        dir.ask(&format!("{study} --shard {shard}/{shards} --out @{folder}/{shard}")).unwrap();
    }
}

/// The games that each variant's pieces hold, in the order of the file.
fn stored_games(text: &str) -> Vec<u64> {
    let contents: serde_json::Value = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
    let pieces = contents["work"]["games"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|spec| spec[1].as_array().unwrap());
    pieces.map(|piece| piece["tally"]["tallies"][0]["rotations"].as_u64().unwrap()).collect()
}

#[test]
fn a_change_to_any_game_needs_a_new_engine_number() {
    let studies = [
        "run accumulation -p raider -p random",
        "run boxer",
        "run digit -p random",
        "run polydi",
        "run polarity",
        "run pig -p mcts:iterations=10 -p hold",
        "run pig -p optimal --set goal=20",
        "run scenarios/games/market.luau",
        "run scenarios/games/market.luau -p mcts:iterations=2 -p random --set rounds=3",
    ];
    let turns = studies.map(|study| {
        let run = json(&format!("{study} --games 200"));
        (
            run["seats"][0]["wins"].as_u64().unwrap(),
            (200.0 * run["turns"]["mean"]["value"].as_f64().unwrap()).round() as u64,
        )
    });
    assert_eq!(
        (ENGINE, turns),
        (
            1,
            [
                (111, 4399),
                (68, 15182),
                (85, 4914),
                (114, 61612),
                (105, 9418),
                (95, 4843),
                (127, 489),
                (88, 5600),
                (64, 1200)
            ]
        )
    );
}

#[test]
fn merged_shards_and_checkpoints_give_the_bytes_of_one_run() {
    let dir = TestDir::new();
    dir.write("pig.luau", PIG);
    for (number, study) in [
        "run accumulation -p raider -p random --games 1001 --seed 7",
        "run boxer --readings --games 500",
        "run digit",
        "run pig --games 2",
        "run @pig.luau -p random --set goal=20 --games 100",
        "compare pig --vary goal=10..20 --games 300",
        "tournament pig -p hold:at=2 -p hold -p random --games 2000",
        "worth accumulation red --prices 5..7 --games 2k --set greens_to_buy=2",
        "worth accumulation red --prices 6 --level best --set greens_to_buy=2",
        "claims polarity tower_power --games 6",
    ]
    .iter()
    .enumerate()
    {
        let whole = dir.ask(study).unwrap().to_json();
        sharded(&dir, study, 3, &number.to_string());
        assert_eq!(dir.ask(&format!("merge @{number}")).unwrap().to_json(), whole, "{study}");
        for _ in 0..2 {
            assert_eq!(
                dir.ask(&format!("{study} --checkpoint @{number}.saved")).unwrap().to_json(),
                whole,
                "{study}"
            );
        }
    }
}

/// Each study solves the other's price too, but leaves out the lengths of its games.
#[test]
fn a_forecast_without_lengths_has_the_same_shares_and_never_stands_in_for_a_whole_one() {
    let dir = TestDir::new();
    let study = |today| {
        format!(
            "[[study]]\nid = 'at{today}'\nkind = 'worth'\nitem = 'red'\nprices = [5, 6]\nlevel = 'best'\nrules = {{ red_cost = {today} }}\n"
        )
    };
    dir.write(
        "s.toml",
        format!("game = 'accumulation'\nrules = {{ greens_to_buy = 2 }}\n{}{}", study(5), study(6)),
    );
    dir.ask("report @s.toml --out @plain").unwrap();
    dir.ask("report @s.toml --out @kept --checkpoint @saved").unwrap();
    assert_eq!(dir.read("kept/s/report.html"), dir.read("plain/s/report.html"));
    let report: serde_json::Value =
        serde_json::from_str(&dir.read("plain/s/findings.json")).unwrap();
    for figure in ["0/share", "0/buy_rate", "1/share", "1/buy_rate"] {
        let [one, other] = [0, 1].map(|study| {
            report.pointer(&format!("/studies/{study}/findings/curve/{figure}")).unwrap()
        });
        assert!((value(one) - value(other)).abs() < 1e-11, "{figure}");
    }
}

#[test]
#[ignore = "slow"]
fn studies_with_no_fixed_plan_take_a_checkpoint_and_refuse_a_shard() {
    let dir = TestDir::new();
    for (number, study) in [
        "run pig --precision 1%",
        "audit accumulation --training off --set greens_to_buy=2 --set green_cost=6 --games 2k",
        "tune pig --vary goal=10..14 --target turns.mean=..3 --games 2k",
    ]
    .iter()
    .enumerate()
    {
        let whole = dir.ask(study).unwrap().to_json();
        for _ in 0..2 {
            assert_eq!(
                dir.ask(&format!("{study} --checkpoint @{number}")).unwrap().to_json(),
                whole,
                "{study}"
            );
        }
        assert_says(
            &dir.refusal(&format!("{study} --shard 1/2 --out @out")),
            "cannot be split into shards",
        );
    }
}

#[test]
fn a_report_is_merged_whole_with_the_studies_that_no_shard_played() {
    let dir = TestDir::new();
    dir.write("in/pig.luau", PIG).write(
        "in/a.toml",
        "game = 'pig.luau'\nrules = { goal = 12 }\n[[study]]\nkind = 'run'\ngames = 90\nrecord = 'games.csv'\n[[study]]\nkind = 'solve'\n",
    );
    dir.ask("report @in --out @whole").unwrap();
    sharded(&dir, "report @in", 2, "shards");
    assert_eq!(stored_games(&dir.read("shards/2/shard-2-of-2.jsonl")), [45]);
    dir.ask("merge @shards/1 @shards/2/shard-2-of-2.jsonl --out @merged").unwrap();
    for file in ["report.html", "findings.json", "games.csv"] {
        assert_eq!(dir.read(&format!("merged/a/{file}")), dir.read(&format!("whole/a/{file}")));
    }
}

#[test]
fn a_missing_repeated_foreign_or_damaged_shard_is_named() {
    let dir = TestDir::new();
    sharded(&dir, "run pig --games 90", 3, "a");
    sharded(&dir, "run pig --games 90 --set goal=50", 3, "other");
    sharded(&dir, "run pig --games 90", 2, "halves");
    let second = dir.read("a/2/shard-2-of-3.jsonl");
    dir.write("copy.jsonl", &second).write("cut.jsonl", &second[..second.len() - 9]);
    for (places, cause) in [
        ("@a/1 @a/3", "shard 2/3 is missing"),
        ("@a/2", "shards 1/3 and 3/3 are missing"),
        ("@a @copy.jsonl", "shard 2/3 is given twice"),
        (
            "@other/1 @a/2 @a/3",
            "shard-1-of-3.jsonl` belongs to another question, `playtest run pig --set goal=50",
        ),
        ("@a @halves/2", "is shard 2/2, of a study that was split another way"),
        ("@a/1 @cut.jsonl @a/3", "cut.jsonl` is cut short"),
        ("@nowhere", "there is no shard at"),
    ] {
        assert_says(&dir.refusal(&format!("merge {places}")), cause);
    }
    assert_says(
        &dir.refusal("run pig --games 91 --shard 2/3 --out @a/2"),
        "belongs to another question",
    );
    assert_eq!(dir.read("a/2/shard-2-of-3.jsonl"), second);
}

#[test]
fn a_merge_starts_no_program_unasked() {
    let dir = TestDir::new();
    let stamp = Stamp::new(
        "playtest run pig -p 'bot:run=touch x'".into(),
        String::new(),
        Default::default(),
    );
    let journal = Journal::of(stamp.clone(), Work::default());
    Shard { number: 1, of: 1 }
        .write(&dir.path("shard"), stamp, &journal, crate::stored::Overwrite::Ours)
        .unwrap();
    assert_says(&dir.refusal("merge @shard"), "--allow-programs");
}

#[test]
fn a_checkpoint_of_anything_else_is_refused_and_left_as_it_is() {
    let dir = TestDir::new();
    dir.write("pig.luau", PIG)
        .ask("run @pig.luau --games 1000 --set goal=20 --checkpoint @saved")
        .unwrap();
    let saved = dir.read("saved");
    let refusal = |flags: &str| {
        dir.refusal(&format!("run @pig.luau --games 1000 {flags} --checkpoint @saved"))
    };
    dir.ask("run @pig.luau --games 1k --seed 1 --set GOAL=20 --threads 1 --checkpoint @saved")
        .unwrap();
    assert_says(&refusal("--set goal=21"), "belongs to another question");
    assert_says(&refusal("--set goal=20 --seed 2"), "belongs to another question");
    dir.write("pig.luau", format!("{PIG}-- changed"));
    assert_says(&refusal("--set goal=20"), "was made with another version of");
    assert_eq!(dir.read("saved"), saved);

    let later = saved.lines().nth(1).unwrap().replace("\"engine\":1", "\"engine\":2");
    let later = format!(
        "{{\"format\":1,\"kind\":\"checkpoint\",\"checksum\":{}}}\n{later}",
        crc32fast::hash(later.as_bytes())
    );
    for (contents, cause) in [
        (later.as_str(), "was played by engine 2"),
        (&saved[..saved.len() / 2], "is cut short"),
        (&saved.replace("\"rotations\":1000", "\"rotations\":1001"), "has been changed"),
        ("my notes", "is not a checkpoint"),
    ] {
        dir.write("pig.luau", PIG).write("saved", contents);
        assert_says(&refusal("--set goal=20"), cause);
        assert_eq!(dir.read("saved"), contents);
    }
}

#[test]
fn the_tally_of_a_game_or_player_with_another_engine_number_is_kept_and_not_used() {
    let dir = TestDir::new();
    let study = "run pig -p hold -p random --games 10 --checkpoint @saved";
    dir.ask(study).unwrap();
    let saved = dir.read("saved");
    for engines in ["[2,1,1]", "[1,1,3]"] {
        let contents = saved
            .lines()
            .nth(1)
            .unwrap()
            .replace("\"rotate\"", &format!("\"engines\":{engines},\"rotate\""));
        let checksum = crc32fast::hash(contents.as_bytes());
        dir.write(
            "saved",
            format!("{{\"format\":1,\"kind\":\"checkpoint\",\"checksum\":{checksum}}}\n{contents}"),
        );
        dir.ask(study).unwrap();
        let kept = dir.read("saved");
        assert_says(&kept, engines);
        assert_eq!(kept.matches("\"tally\"").count(), 2 * saved.matches("\"tally\"").count());
    }
}

#[test]
fn an_order_gives_back_the_very_variants_of_its_batch() {
    let catalogue = catalogue();
    for entry in catalogue.entries() {
        for rules in crate::catalogue::conformance::rule_sets(entry) {
            let variants = crate::catalogue::conformance::tables(entry, &rules);
            let spec =
                BatchSpec::of(&Batch::new(variants.clone(), Seed(3), 0..1), &catalogue, 1).unwrap();
            assert_eq!(spec.batch(&catalogue, 0..1).unwrap().variants, variants);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_was_played_before_a_batch_comes_out_the_same(
        earlier in prop::collection::vec((0..40u64, 0..30u64), 0..6),
        (start, rotations) in (0..20u64, 1..50u64),
    ) {
        let catalogue = catalogue();
        let entry = catalogue.game("pig").unwrap();
        let variant = entry.variant(entry.spec.defaults(), &["hold", "random"], "").unwrap();
        let play = |plan: &Plan, (start, rotations)| {
            let executor = Executor::new(&catalogue, &Silent, plan, Some(2), Limits::new(1, Interrupt::default())).unwrap();
            executor.play(&Batch::new(vec![variant.clone(); 2], Seed(1), start..start + rotations)).unwrap()
        };
        let stamp = Stamp::new(String::new(), String::new(), Default::default());
        let kept = Plan { journal: Some(Journal::of(stamp, Work::default())), ..Plan::HERE };
        earlier.into_iter().for_each(|range| drop(play(&kept, range)));
        prop_assert_eq!(play(&kept, (start, rotations)), play(&Plan::HERE, (start, rotations)));
    }

    #[test]
    fn shards_cover_a_batch_once(of in 1..300u64, start in 0..9u64, rotations in 300..1_000_000_000_000u64) {
        let parts = (1..=of).map(|number| Shard { number, of }.part_of(&(start..start + rotations)));
        let end = parts.fold(start, |reached, part| if part.start == reached && !part.is_empty() { part.end } else { 0 });
        prop_assert_eq!(end, start + rotations);
    }
}

#[test]
fn the_shards_of_a_study_from_before_learned_play_open() {
    let folder = std::path::Path::new("tests/stored/format-1/levels/worth-shards");
    let journal = super::shard::gather(&[folder.into()], &catalogue().surroundings).unwrap();
    assert!(journal.look(|work| work.variants().any(|variant| variant.game == "accumulation")));
}
