//! The work that a designer waits for, beside the last release: training, ranking and solving.

use crate::playtest::{IN_SCRATCH, PLAYTEST, Playtest, ROOT, Run, SCRATCH};
use crate::rows::{Figure, Parts, heading_of_targets, row, target};
use crate::scripts::{bazaar, each, ratio, script};
use crate::{Result, release};

/// Each with as many games as the release trains on in about a second, and then as it plays at random in half of one.
const SHELF: [(&str, u64, u64); 12] = [
    ("deck-builder", 500, 2000),
    ("deduction", 1200, 3000),
    ("draft", 1000, 3000),
    ("duel", 15_000, 50_000),
    ("engine-builder", 250, 600),
    ("goofspiel", 5000, 20_000),
    ("hex", 700, 2000),
    ("hidden-roles", 4000, 15_000),
    ("leduc-poker", 40_000, 100_000),
    ("liars-dice", 30_000, 70_000),
    ("orchard", 20_000, 30_000),
    ("press-your-luck", 800, 1800),
];

const BOT: &str = "python3 benches/money_bot.py";

pub fn print() {
    heading_of_targets(&format!(
        "Waiting, on one thread; a speed is over release {}",
        release::COMMIT
    ));
    target("Waiting: games of training a second", 3.0, 6.0, training);
    target("Waiting: `learned` in play", 2.5, 4.0, learned_play);
    target("Waiting: random play of the shelf", 1.5, 3.0, || {
        on_the_shelf(|game, _, games| over_the_release(&script(game, "-p random"), games))
    });
    target("Waiting: a strategy in its own file, over the same in the script", 0.5, 0.9, in_a_file);
    target("Waiting: a Python bot that says what it reads", 10.0, 40.0, || {
        each(["deck-builder"], |game| bot(game, &format!("{BOT} question"), 300))
    });
    row("Waiting: a Python bot that is sent all", 1, || Ok(bot("deck-builder", BOT, 50)?.median));
    target("Waiting: `solve` of Shut the Box", 10.0, 100.0, || {
        let solve = "solve benches/games/shut-the-box.luau --threads 1";
        let ratio = || Ok(release::playtest()?.seconds(solve)? / PLAYTEST.seconds(solve)?);
        Ok(vec![("512 sets of tiles", Figure::of(1, ratio)?)])
    });
    target("Waiting: the time of `rank` for 300 cards, over 30, on two threads", 12.0, 5.0, || {
        let budget = "--level learned --training 2k --games 40k --threads 2";
        let rank = |cards| {
            IN_SCRATCH.seconds(&format!("rank {} {budget}", bazaar(cards, 600, without_greedy)?))
        };
        Ok(vec![("bazaar", Figure::of(1, || Ok(rank(300)? / rank(30)?))?)])
    });
    target("Waiting: two threads over one, in training", 1.8, 1.95, || {
        each(["deck-builder", "draft", "hex"], |game| {
            let seconds = |threads| seconds_of_training(PLAYTEST, game, 1500, threads);
            Figure::of(1, || Ok(seconds(1)? / seconds(2)?))
        })
    });
}

/// A ranking ends early if a strategy beats its learner.
fn without_greedy(script: String) -> String {
    script.replace(r#"{ name = "greedy""#, "--")
}

/// `measure` is given each game with its two numbers of games.
fn on_the_shelf(measure: impl Fn(&str, u64, u64) -> Result<Figure>) -> Result<Parts> {
    let part = |(game, trained, played)| Ok((game, measure(game, trained, played)?));
    SHELF.into_iter().map(part).collect()
}

/// The two must play the very same games.
fn over_the_release(matchup: &str, games: u64) -> Result<Figure> {
    let (ours, released) =
        (Run::of(PLAYTEST, matchup, games)?, Run::of(release::playtest()?, matchup, games)?);
    Figure::of(1, || {
        let ((seconds, findings), (then, found_then)) = (ours.timed()?, released.timed()?);
        assert_eq!(findings["seats"], found_then["seats"], "{matchup} plays other games");
        Ok(then / seconds)
    })
}

/// Without the start of the program. Naming a seed spares the tests of the player.
fn seconds_of_training(playtest: Playtest, game: &str, games: u64, threads: u32) -> Result<f64> {
    let seconds = |games| {
        let player = format!("-p learned:games={games},seed=7");
        playtest.seconds(&format!("run {} --games 2 --threads {threads}", script(game, &player)))
    };
    Ok(seconds(games)? - seconds(0)?)
}

fn training() -> Result<Parts> {
    on_the_shelf(|game, games, _| {
        let seconds = |playtest| seconds_of_training(playtest, game, games, 1);
        Figure::of(1, || Ok(seconds(release::playtest()?)? / seconds(PLAYTEST)?))
    })
}

/// Both play a player that the release has trained.
fn learned_play() -> Result<Parts> {
    on_the_shelf(|game, trained, played| {
        let cache = &*format!("{SCRATCH}/player-{}-{game}", release::COMMIT).leak();
        seconds_of_training(
            Playtest { cache: Some(cache), ..release::playtest()? },
            game,
            trained,
            2,
        )?;
        over_the_release(&script(game, &format!("-p {}", release::kept_player(cache)?)), played / 2)
    })
}

/// The deck-builder is copied, with the file's strategy as one of its own.
fn in_a_file() -> Result<Parts> {
    let copy = || {
        std::fs::create_dir_all(format!("{SCRATCH}/deck-builder"))?;
        for part in [".csv", "/effects.luau", "/engine.luau", "/piles.luau", "/strategies.luau"] {
            let name = format!("deck-builder{part}");
            std::fs::copy(format!("{ROOT}/scenarios/games/{name}"), format!("{SCRATCH}/{name}"))?;
        }
        std::fs::copy(format!("{ROOT}/benches/games/money.luau"), format!("{SCRATCH}/money.luau"))?;
        let script = std::fs::read_to_string(format!("{ROOT}/scenarios/games/deck-builder.luau"))?;
        let own = r#"strategies = { { name = "own", choose = require("./money") },"#;
        std::fs::write(
            format!("{SCRATCH}/deck-builder.luau"),
            script.replace("strategies = {", own),
        )
    };
    copy().map_err(|error| format!("{SCRATCH}: {error}"))?;
    let run = |player: &str| Run::of(IN_SCRATCH, &format!("deck-builder.luau -p {player}"), 3000);
    Ok(vec![("deck-builder", ratio(&run("money.luau")?, &run("own")?, Run::rate)?)])
}

fn bot(game: &str, command: &str, games: u64) -> Result<Figure> {
    let matchup = script(game, &format!("-p 'bot:run={command}'"));
    let released = Run::of(release::playtest()?, &matchup, 20)?;
    ratio(&Run::of(PLAYTEST, &matchup, games)?, &released, Run::rate)
}
