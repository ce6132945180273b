//! The speed of games that are written in Luau.

use crate::playtest::{PLAYTEST, Playtest, ROOT, Run, SCRATCH, number};
use crate::rows::{Figure, Parts, heading, heading_of_targets, row, target};
use crate::{Result, bare_loop, peers, release};

const PAIRS: usize = 3;

const SHELF: [&str; 12] = [
    "deck-builder",
    "deduction",
    "draft",
    "duel",
    "engine-builder",
    "goofspiel",
    "hex",
    "hidden-roles",
    "leduc-poker",
    "liars-dice",
    "orchard",
    "press-your-luck",
];

/// Games and players that get no transition table. Market hides its hands, and the building of one
/// for Pig stops at the first choice of `random`.
const NOT_TABLED: [(&str, &str); 2] = [("pig", "-p hold -p random"), ("market", "")];

/// It plays as pyminion's `BigMoneySmithy` does, against its `BigMoney`.
const SMITHY: &str = "-p money_with:card=chart_room,copies=10 -p money --set include=chart_room";

pub fn print() {
    heading_of_targets("Scripts, on one thread; a geometric mean where there are several games");
    let released = format!("Released scripts, not tabled, over release {}", release::COMMIT);
    target(&released, 2.5, 4.0, over_the_release);
    target("Random play, over OpenSpiel's C++", 0.4, 1.0, over_openspiel);
    target("The deck-builder, over pyminion", 15.0, 40.0, over_pyminion);
    target("A game with `turn`, over the same with `moves` and `play`", 0.9, 1.2, with_turn);
    target("A move with a 500-card sheet, over one with 20", 0.7, 1.0, || {
        Ok(vec![("bazaar", with_a_large_sheet(Run::rate)?)])
    });
    target("Random play that reads a learner's numbers, over random play", 0.6, 0.8, learning);
    let threads = "Two threads over one, as a part of what two bare loops gain";
    target(&format!("{threads}: built in"), 0.9, 0.98, || each(["accumulation"], on_two_threads));
    target(&format!("{threads}: scripts"), 0.9, 0.98, || {
        each(["deck-builder", "draft", "hex"], |game| on_two_threads(&script(game, "")))
    });

    heading("Scripts, as they grow");
    row("sheet: a move with 500 cards over one with 20, without the setup", 1, || {
        Ok(with_a_large_sheet(Run::rate_after_first_turn)?.median)
    });
    at_ten_times_the_usual_games();
}

fn script(game: &str, players: &str) -> String {
    format!("scenarios/games/{game}.luau {players}")
}

fn each<const N: usize>(
    games: [&'static str; N],
    measure: impl Fn(&str) -> Result<Figure>,
) -> Result<Parts> {
    games.into_iter().map(|game| Ok((game, measure(game)?))).collect()
}

fn ratio(run: &Run, base: &Run, rate: fn(&Run) -> Result<f64>) -> Result<Figure> {
    Figure::of(PAIRS, || Ok(rate(run)? / rate(base)?))
}

fn over_the_release() -> Result<Parts> {
    let released = release::playtest()?;
    let against = |matchup: &str, rate| {
        ratio(&Run::sized(PLAYTEST, matchup)?, &Run::sized(released, matchup)?, rate)
    };
    let mut parts = Parts::new();
    for (game, players) in NOT_TABLED {
        parts.push((game, against(&script(game, players), Run::rate)?));
    }
    // With no choices, a table is always begun. For four seats it is always given up, and that
    // costs the same where the games stop after a turn.
    let game = "chutes-and-ladders";
    parts.push((game, against(&script(game, "--set players=4"), Run::rate_after_first_turn)?));
    Ok(parts)
}

fn over_openspiel() -> Result<Parts> {
    each(["hex", "goofspiel", "leduc-poker", "liars-dice", "pig"], |game| {
        let run = Run::sized(PLAYTEST, &script(game, "-p random"))?;
        Figure::of(PAIRS, || Ok(run.rate()? / peers::openspiel("playouts", game)?))
    })
}

fn over_pyminion() -> Result<Parts> {
    each(["deck-builder"], |game| {
        let run = Run::sized(PLAYTEST, &script(game, SMITHY))?;
        Figure::of(PAIRS, || Ok(run.rate()? / peers::pyminion()?))
    })
}

fn with_turn() -> Result<Parts> {
    let compare = |(game, players)| {
        let twin = Run::sized(PLAYTEST, &format!("benches/games/{game}.luau {players}"))?;
        let base = Run::sized(PLAYTEST, &script(game, players))?;
        let (one, other) = (twin.with_games(1000).findings()?, base.with_games(1000).findings()?);
        for field in ["seats", "players", "turns", "events", "scores", "notable"] {
            assert!(!one[field].is_null(), "a run of {game} has no `{field}`");
            assert_eq!(one[field], other[field], "the two scripts of {game} differ in `{field}`");
        }
        Ok((game, ratio(&twin, &base, Run::rate)?))
    };
    NOT_TABLED.into_iter().map(compare).collect()
}

/// Bazaar with this many different cards. Every sheet makes a deck of 500 with the same numbers, and
/// every game has as many moves.
fn bazaar(kinds: usize) -> Result<Run> {
    let card = |card: usize| {
        let cost = 1 + card % 5;
        format!("Ware {card},{cost},{},{},{}\n", 1 + card % 4, cost + card % 2, 500 / kinds)
    };
    let sheet =
        format!("name,cost,coins,points,copies\n{}", String::from_iter((0..kinds).map(card)));
    let folder = format!("{SCRATCH}/bazaar-{kinds}");
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(format!("{folder}/bazaar.csv"), sheet))
        .and_then(|()| {
            let script = format!("{ROOT}/benches/games/bazaar.luau");
            std::fs::copy(script, format!("{folder}/bazaar.luau"))
        })
        .map_err(|error| format!("{folder}: {error}"))?;
    Run::sized(Playtest { folder: SCRATCH, ..PLAYTEST }, &format!("bazaar-{kinds}/bazaar.luau"))
}

fn with_a_large_sheet(rate: fn(&Run) -> Result<f64>) -> Result<Figure> {
    ratio(&bazaar(500)?, &bazaar(20)?, rate)
}

/// A learner with no training reads its observation, and moves at random.
fn learning() -> Result<Parts> {
    each(SHELF, |game| {
        let learner = Run::sized(PLAYTEST, &script(game, "-p learned:games=0"))?;
        ratio(&learner, &Run::sized(PLAYTEST, &script(game, "-p random"))?, Run::rate)
    })
}

fn on_two_threads(matchup: &str) -> Result<Figure> {
    let sized = Run::sized(PLAYTEST, matchup)?;
    let one = sized.with_games(2 * sized.games);
    let two = one.with_threads(2);
    Figure::of(PAIRS, || Ok(two.rate()? / one.rate()? / bare_loop::gain_of_two()?))
}

fn at_ten_times_the_usual_games() {
    let runs = std::cell::LazyCell::new(|| -> Result<[Run; 2]> {
        let matchup = script("deck-builder", "");
        let usual = number(&PLAYTEST.timed(&format!("run {matchup}"))?.1, "/games")? as u64;
        let run = Run::sized(PLAYTEST, &matchup)?;
        Ok([usual, 10 * usual].map(|games| run.with_games(games)))
    });
    row("time: the deck-builder at ten times its usual games, over those", PAIRS, || {
        let [usual, long] = runs.as_ref()?;
        Ok(long.seconds()? / usual.seconds()?)
    });
    row("memory: the deck-builder at ten times its usual games, over those", 1, || {
        let [usual, long] = runs.as_ref()?;
        Ok(PLAYTEST.peak_memory(&long.arguments())? / PLAYTEST.peak_memory(&usual.arguments())?)
    });
}
