//! The speed of games that are written in Luau.

use crate::playtest::{IN_SCRATCH, PLAYTEST, ROOT, Run, SCRATCH, number};
use crate::rows::{Figure, Parts, heading, heading_of_targets, row, target};
use crate::{Result, bare_loop, peers};

const PAIRS: usize = 3;

/// Games and players that get no transition table. Market hides its hands, and the building of one
/// for Pig stops at the first choice of `random`.
const NOT_TABLED: [(&str, &str); 2] = [("pig", "-p hold -p random"), ("market", "")];

/// It plays as pyminion's `BigMoneySmithy` does, against its `BigMoney`.
const SMITHY: &str = "-p money_with:card=chart_room,copies=10 -p money --set include=chart_room";

pub fn print() {
    heading_of_targets("Scripts, on one thread; a geometric mean where there are several games");
    target("Random play, over OpenSpiel's C++", 0.4, 1.0, over_openspiel);
    target("The deck-builder, over pyminion", 15.0, 40.0, over_pyminion);
    target("A game with `turn`, over the same with `moves` and `play`", 0.9, 1.2, with_turn);
    target("A move with a 500-card sheet, over one with 20", 0.7, 1.0, || {
        Ok(vec![("bazaar", with_a_large_sheet(Run::rate)?)])
    });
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

pub fn script(game: &str, players: &str) -> String {
    format!("scenarios/games/{game}.luau {players}")
}

pub fn each<const N: usize>(
    games: [&'static str; N],
    measure: impl Fn(&str) -> Result<Figure>,
) -> Result<Parts> {
    games.into_iter().map(|game| Ok((game, measure(game)?))).collect()
}

pub fn ratio(run: &Run, base: &Run, rate: fn(&Run) -> Result<f64>) -> Result<Figure> {
    Figure::of(PAIRS, || Ok(rate(run)? / rate(base)?))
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

/// Bazaar with this many different cards, as a path from [`SCRATCH`]. Every sheet makes a deck of `deck` cards
/// with the same numbers, and every game has as many moves.
pub fn bazaar(kinds: usize, deck: usize, edit: fn(String) -> String) -> Result<String> {
    let card = |card: usize| {
        let cost = 1 + card % 5;
        format!("Ware {card},{cost},{},{},{}\n", 1 + card % 4, cost + card % 2, deck / kinds)
    };
    let sheet =
        format!("name,cost,coins,points,copies\n{}", String::from_iter((0..kinds).map(card)));
    let folder = format!("{SCRATCH}/bazaar-{kinds}");
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(format!("{folder}/bazaar.csv"), sheet))
        .and_then(|()| {
            let script = std::fs::read_to_string(format!("{ROOT}/benches/games/bazaar.luau"))?;
            std::fs::write(format!("{folder}/bazaar.luau"), edit(script))
        })
        .map_err(|error| format!("{folder}: {error}"))?;
    Ok(format!("bazaar-{kinds}/bazaar.luau"))
}

fn with_a_large_sheet(rate: fn(&Run) -> Result<f64>) -> Result<Figure> {
    let run = |kinds| Run::sized(IN_SCRATCH, &bazaar(kinds, 500, std::convert::identity)?);
    ratio(&run(500)?, &run(20)?, rate)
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
