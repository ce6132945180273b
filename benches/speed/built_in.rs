//! The speed of the built-in games, and of the engine around them. Whole commands are timed.

use crate::playtest::{IN_SCRATCH, PLAYTEST, SCRATCH, number};
use crate::rows::{Figure, heading, heading_of_targets, row, target};
use crate::{bare_loop, peers, release};

const PAIRS: usize = 7;
const RAIDER: &str = "run accumulation -p raider:reds=1 -p saver";

/// Each with as many games as take a few seconds.
const GAMES: [(&str, &str); 6] = [
    ("accumulation", "3M"),
    ("boxer", "1M"),
    ("digit -p random", "3M"),
    ("pig", "10M"),
    ("polarity", "40k"),
    ("polydi", "500k"),
];

pub fn print() {
    heading_of_targets("Built-in games, on one thread");
    target("Accumulation and Pig, over the bare loop", 0.7, 0.9, || {
        let over_the_loop = |(game, run): (&'static str, &str)| {
            let ratio =
                || Ok(PLAYTEST.rate(&format!("{run} --threads 1"))? / bare_loop::rate(game)?);
            Ok((game, Figure::of(3, ratio)?))
        };
        let raider = format!("{RAIDER} --games 30M");
        let runs = [("accumulation", &*raider), ("pig", "run pig -p hold:at=20 --games 20M")];
        runs.into_iter().map(over_the_loop).collect()
    });
    heading("Built-in games");
    against_the_bare_loop();
    against_the_release();
    against_openspiel();
    scaling();
}

fn against_the_bare_loop() {
    let (bare, rate) = (bare_loop::rate, |arguments: &str| PLAYTEST.rate(arguments));
    for game in ["accumulation", "pig"] {
        row(&format!("bare {game}: million games a second"), PAIRS, || Ok(bare(game)? / 1e6));
    }
    row("polarity: one game in bare games", PAIRS, || {
        Ok(bare("accumulation")? / rate("run polarity -p careful --games 20k --threads 1")?)
    });
    for games in ["200k", "20M"] {
        row(&format!("pig.luau, {games} games: one game in bare games"), 3, || {
            let run = format!("run scenarios/games/pig.luau --games {games} --threads 1");
            Ok(bare("pig")? / rate(&run)?)
        });
    }
    row("a Luau strategy: one game in bare games", 3, || {
        let run = "run accumulation -p scenarios/players/two-reds.luau -p saver";
        Ok(bare("accumulation")? / rate(&format!("{run} --games 2M --threads 1"))?)
    });
    for (study, times) in
        [("solve accumulation", PAIRS), ("worth accumulation red --prices 4..14", 5)]
    {
        row(&format!("{study}: million bare games"), times, || {
            Ok(PLAYTEST.seconds(&format!("{study} --threads 2"))? * bare("accumulation")? / 1e6)
        });
    }
}

fn against_the_release() {
    for (game, games) in GAMES {
        let run = format!("run {game} --games {games} --threads 1");
        row(&format!("{game}: one thread over release {}", release::COMMIT), 3, || {
            let released = release::playtest()?;
            Ok(PLAYTEST.rate(&run)? / released.rate(&run)?)
        });
    }
}

fn against_openspiel() {
    row("openspiel: our random games of pig over its", PAIRS, || {
        let its = peers::openspiel("playouts", "pig")?;
        Ok(PLAYTEST.rate("run pig -p random --games 2M --threads 1")? / its)
    });
    row("openspiel: our search iterations over its", PAIRS, || {
        let its = peers::openspiel("search", "pig")?;
        let search = "run pig -p mcts:iterations=1000,playout=random --games 20 --threads 1";
        let (seconds, findings) = PLAYTEST.timed(search)?;
        let figure = |path| number(&findings, path);
        // Every roll and hold was a search of a thousand iterations.
        let searches = figure("/events/roll/value")? + figure("/events/hold/value")?;
        Ok(1000.0 * searches * figure("/games")? / seconds / its)
    });
}

fn scaling() {
    row("two threads: two bare loops at once over one", PAIRS, bare_loop::gain_of_two);
    for (game, games) in GAMES {
        let rate = |threads: u32| {
            PLAYTEST.rate(&format!("run {game} --games {games} --threads {threads}"))
        };
        row(&format!("{game}: two threads over one"), PAIRS, || Ok(rate(2)? / rate(1)?));
        row(&format!("{game}: thousand games a second"), 1, || Ok(rate(1)? / 1e3));
    }
    let raider = |games: &str| format!("{RAIDER} --games {games} --threads 1");
    let memory = |games: &str| PLAYTEST.peak_memory(&raider(games));
    row("time: 100 million games over 10 million", 3, || {
        Ok(PLAYTEST.seconds(&raider("100M"))? / PLAYTEST.seconds(&raider("10M"))?)
    });
    row("memory: MB for 100 million games", 1, || memory("100M"));
    row("memory: 100 million games over 10 million", 1, || Ok(memory("100M")? / memory("10M")?));
    row("checkpoint: time with one over time without", PAIRS, || {
        let _ = std::fs::remove_file(format!("{SCRATCH}/checkpoint"));
        let playtest = IN_SCRATCH;
        let with_one = playtest.seconds(&format!("{} --checkpoint checkpoint", raider("50M")))?;
        Ok(with_one / playtest.seconds(&raider("50M"))?)
    });
}
