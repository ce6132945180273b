//! A commented scenario to start from, for any game.

use std::fmt::Write;

use crate::catalogue::{Entry, general_players};
use crate::explain::words;
use crate::game::{Kind, OptionSpec, Role, Value};
use crate::input::names;

const TRAINING: &str =
    "# training = \"off\"  ## Simple play in the place of learned play, which takes minutes\n";

/// It works as it is, and so does each line that is commented out.
/// `game` names the game as seen from the file.
pub fn starter(entry: &Entry, game: &str) -> String {
    let spec = &entry.spec;
    let game = serde_json::json!(game);
    let even = 100 / entry.seats(&spec.defaults());
    let names: Vec<String> = entry
        .strategies
        .iter()
        .chain(general_players().iter().filter(|player| player.name != "bot"))
        .map(|strategy| strategy.name.clone())
        .collect();
    let mut text = format!(
        r#"## `playtest report FILE --out DIR` answers the questions in this file.
## `playtest check FILE` holds the game to its targets.
## Remove the # from a line to use it.

title = {}
game = {game}

## One player for every seat, or one for each: {}.
players = ["{}"]

## How many games, and which. The same seed gives the same games.
# games = {}
seed = 1

## The rules, at their defaults. Every line from here to the next heading is a rule.
[rules]
"#,
        serde_json::json!(format!("Is {} balanced?", spec.title())),
        names.join(", "),
        entry.default_player(),
        spec.default_games,
    );
    for option in &spec.options {
        let _ = writeln!(
            text,
            "# {} = {}  ## {} ({})",
            names::for_toml(&option.name),
            option.default.for_toml(),
            option.about,
            option.kind
        );
    }
    text += "\n## Each study is one question, and takes the flags of its command.\n[[study]]\nkind = \"run\"\n# readings = true\n";
    if let Some(item) = spec.items.first() {
        let _ = write!(
            text,
            "\n# [[study]]\n# kind = \"worth\"\n# item = \"{}\"\n{TRAINING}",
            item.name
        );
    }
    text += "\n# [[study]]\n# kind = \"audit\"\n";
    text += TRAINING;
    if !spec.has_no_decisions && spec.seats.1 > 1 {
        text += "\n# [[study]]\n# kind = \"tournament\"\n";
    }
    if let Some((option, other)) =
        spec.options.iter().find_map(|option| Some((option, another_value(option)?)))
    {
        let _ = write!(
            text,
            "\n# [[study]]\n# kind = \"compare\"\n# vary = {{ {} = [{}, {}] }}\n",
            names::for_toml(&option.name),
            option.default.for_toml(),
            other.for_toml()
        );
    }
    let seats = words::counted(entry.seats(&spec.defaults()) as u64, "seat");
    let (least, most) = if spec.seats.1 > 1 { (even - 5, even + 5) } else { (25, 75) };
    let _ = write!(
        text,
        r#"
## A target passes when its figure is surely within the bounds. These suit {seats}.
[[target]]
title = "The first seat has a fair chance"
study = "run"
metric = "first_seat_share"
min = "{least}%"
max = "{most}%"

[[target]]
title = "Games end"
study = "run"
metric = "unfinished_rate"
max = "1%"
"#
    );
    text
}

fn another_value(option: &OptionSpec) -> Option<Value> {
    match (&option.kind, &option.default) {
        (&Kind::Whole { min, max }, &Value::Whole(now))
            if option.role == Role::Rule && min < max =>
        {
            Some(Value::Whole(if now < max { now + 1 } else { now - 1 }))
        }
        _ => None,
    }
}
