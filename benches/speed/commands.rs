//! The seconds that each command takes on two threads, through each way of asking, in a small game and a large one.

use std::time::Instant;

use crate::Result;
use crate::playtest::{IN_SCRATCH, ROOT, SCRATCH};
use crate::rows::{columns, heading};

struct Game {
    name: &'static str,
    /// An option with two values, and a card with a price.
    vary: (&'static str, [u32; 2]),
    item: &'static str,
}

/// The first is small enough to solve, and the second is a deck-builder with secrets. No change for speed was tried on either.
const GAMES: [Game; 2] = [
    Game { name: "shop", vary: ("glove_cost", [2, 4]), item: "glove" },
    Game { name: "market", vary: ("rounds", [6, 8]), item: "mill" },
];

/// Each study's arguments on the command line, and its keys in a scenario.
fn studies(
    Game { vary: (option, [one, other]), item, .. }: &Game,
) -> [(&'static str, String, String); 8] {
    let budget = ("--games 4k --training 1k", "games = 4000\ntraining = \"1k\"");
    let (vary, varied) = (
        format!("--vary {option}={one},{other}"),
        format!("vary = {{ {option} = [{one}, {other}] }}"),
    );
    [
        ("run", "--games 4k".into(), "games = 4000".into()),
        ("compare", format!("{vary} --games 4k"), format!("{varied}\ngames = 4000")),
        (
            "tournament",
            "-p random -p learned:games=200 --games 4k".into(),
            "players = ['random', 'learned:games=200']\ngames = 4000".into(),
        ),
        ("train", "--games 1k".into(), "games = 1000".into()),
        ("worth", format!("{item} {}", budget.0), format!("item = \"{item}\"\n{}", budget.1)),
        ("rank", budget.0.into(), budget.1.into()),
        ("audit", budget.0.into(), budget.1.into()),
        ("tune", format!("{vary} {}", budget.0), format!("{varied}\n{}", budget.1)),
    ]
}

fn path(game: &Game) -> String {
    format!("{ROOT}/benches/games/{}.luau", game.name)
}

fn in_the_library(arguments: &str) -> Result<f64> {
    let began = Instant::now();
    let words = shell_words::split(arguments).expect("its quotes are closed");
    playtest::ask(words).map_err(|error| error.to_string())?;
    Ok(began.elapsed().as_secs_f64())
}

fn in_a_scenario(game: &Game, study: &str, keys: &str) -> Result<f64> {
    let scenario = format!("game = '{}'\n[[study]]\nkind = \"{study}\"\n{keys}\n", path(game));
    std::fs::write(format!("{SCRATCH}/timed.toml"), scenario).map_err(|error| error.to_string())?;
    IN_SCRATCH.seconds("report timed.toml --out timed --force --threads 2")
}

pub fn print() {
    heading(
        "Commands: seconds on the command line, in a scenario with its report, and in the library",
    );
    for game in &GAMES {
        let path = shell_words::quote(&path(game)).into_owned();
        for (study, flags, keys) in studies(game) {
            let arguments = format!("{study} {path} {flags} --threads 2");
            columns(&format!("commands: {study} {}", game.name), || {
                let typed = IN_SCRATCH.seconds(&arguments)?;
                Ok(vec![typed, in_a_scenario(game, study, &keys)?, in_the_library(&arguments)?])
            });
        }
        for command in ["solve", "test", "replay", "games"] {
            let arguments = format!("{command} {path}");
            columns(&format!("commands: {command} {}", game.name), || {
                Ok(vec![IN_SCRATCH.seconds(&arguments)?])
            });
        }
    }
}
