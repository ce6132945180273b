//! Seeded nonsense for every parser of ours, and every option at its ends under every command.

use proptest::prelude::*;
use proptest::sample::select;

use super::{TestDir, assert_says, seeded, try_ask};
use crate::catalogue::{Catalogue, Player, conformance};
use crate::executor::Shard;
use crate::input::numbers;
use crate::request::tune::parse_goals;

const PIECES: [&str; 44] = [
    "raider",
    "mcts",
    "bot",
    "x.luau",
    "reds",
    "iterations",
    "ban",
    "red",
    "run",
    "none",
    "yes",
    "first_seat_share",
    "worth.red",
    "turns.mean",
    ":",
    ",",
    "=",
    "..",
    ".",
    "/",
    "%",
    "-",
    "_",
    "e",
    "k",
    "M",
    "GB",
    "0",
    "1",
    "7",
    "000",
    "4294967296",
    "18446744073709551616",
    "1e308",
    "1e-320",
    "nan",
    "inf",
    " ",
    "'",
    "é",
    "İ",
    "\u{feff}",
    "\u{1b}",
    "\n",
];

fn nonsense() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&PIECES[..]), 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_player_is_refused_or_reads_back_as_itself(
        start in select(&["", "raider:", "raider:reds=", "investor:greed=", "mcts:iterations=", "saver:ban="][..]),
        rest in nonsense(),
    ) {
        let (catalogue, typed) = (Catalogue::built_in(), format!("{start}{rest}"));
        let entry = catalogue.game("accumulation").unwrap();
        prop_assert!(Player::spell_out(&typed).map_or(true, |all| all.len() <= numbers::MAX_VARIANTS));
        if let Ok(player) = entry.player(&typed) {
            prop_assert_eq!(entry.player(&player.name), Ok(player));
        }
    }

    #[test]
    fn a_value_is_refused_or_reads_back_as_itself(typed in nonsense()) {
        for option in &Catalogue::built_in().game("polarity").unwrap().spec.options {
            if let Ok(value) = option.parse(&typed) {
                prop_assert_eq!(option.parse(&value.to_string()), Ok(value));
            }
        }
        prop_assert!(numbers::decimal(&typed).map_or(true, f64::is_finite));
        prop_assert!(numbers::size(&typed).map_or(true, |bytes| bytes >= 1_000_000));
        prop_assert!(numbers::list(&typed).map_or(true, |list| list.len() <= numbers::MAX_VARIANTS));
        prop_assert!(Shard::parse(&typed).map_or(true, |shard| (1..=shard.of).contains(&shard.number)));
    }

    #[test]
    fn a_goal_is_refused_or_has_a_range(
        metric in select(&["", "first_seat_share=", "turns.mean=", "worth.red=.."][..]),
        rest in nonsense(),
    ) {
        let catalogue = Catalogue::built_in();
        match parse_goals(&catalogue.game("accumulation").unwrap().spec, &format!("{metric}{rest}")) {
            Ok(goals) => prop_assert!(goals[0].range.ends().0 <= goals[0].range.ends().1),
            Err(error) => prop_assert!(!error.to_string().contains('\u{1b}'), "{error:?}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_scenario_with_nonsense_in_it_is_answered_or_refused_with_its_place(
        key in select(&["players", "seed", "rules.goal", "tolerance", "fixed_seats", "title"][..]),
        value in nonsense(),
        is_quoted: bool,
    ) {
        let (dir, value) = (TestDir::new(), if is_quoted { serde_json::json!(value).to_string() } else { value });
        dir.write("s.toml", format!("game = 'pig'\ngames = 2\n{key} = {value}\n[[target]]\nmetric = 'share'\nmin = 0"));
        if let Err(error) = dir.ask("check @s.toml") {
            let is_at = |line: usize| error.to_string().contains(&format!("s.toml:{line}:"));
            prop_assert!(error.exit_code() == 2 && (3..=3 + value.lines().count()).any(is_at), "{error}");
        }
    }
}

#[test]
fn any_rules_get_an_answer_with_no_nan() {
    for entry in Catalogue::built_in().entries() {
        let game = &entry.spec.name;
        let mut commands = vec![
            format!("run {game} --games 4"),
            format!(
                "compare {game} --variant short:max_turns=1 --variant long:max_turns=30 --games 4"
            ),
            format!("replay {game}"),
        ];
        commands
            .extend((!entry.spec.has_no_decisions).then(|| format!("tournament {game} --games 4")));
        commands.extend(entry.spec.items.first().map(|item| {
            format!("worth {game} {} --level simple -p random --prices today --games 4", item.name)
        }));
        for (rules, command) in conformance::rule_sets(entry).iter().zip(commands.iter().cycle()) {
            let command = format!("{command} --set {}", rules.assignments().join(" --set "));
            let text = match try_ask(&command) {
                // The one question that rules can make senseless.
                Err(error) if command.starts_with("worth") && command.contains("max_red=0") => {
                    assert_says(&error.to_string(), "raise `max_red`");
                    continue;
                }
                findings => findings.unwrap_or_else(|error| panic!("{command}: {error}")).to_text(),
            };
            assert!(!text.contains("NaN") && !text.contains("inf%"), "{command}: {text}");
        }
    }
}
