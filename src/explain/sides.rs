//! Who wins a game of teams, of co-operation or of payoffs, where shares of a win would mislead.

use super::findings::TextTable;
use super::words;
use crate::catalogue::Variant;
use crate::measure::MANY_UNFINISHED;
use crate::measure::figures::{Figures, WinShare, part};

pub fn sentences(variant: &Variant, figures: &Figures) -> Vec<String> {
    if figures.seats[0].share.is_none() {
        return vec!["No game finished. Raise `max_turns`, or try other players.".into()];
    }
    let games = if part(figures.unfinished_rate) > 0.0 { "finished games" } else { "games" };
    let mut sentences = Vec::new();
    sentences.extend(
        figures.win_rate.map(|rate| format!("The table wins {} of {games}.", rate.percent())),
    );
    sentences.extend((figures.teams.iter()).map(|team| {
        format!("The team `{}` wins {} of {games}.", team.name, words::percent(team.win_rate))
    }));
    let (who, first) = match variant.has_one_player() {
        true => ("The first seat".into(), &figures.seats[0]),
        false => (format!("`{}`", variant.players[0].name), &figures.players[0]),
    };
    sentences.extend(
        first.payoff.map(|paid| format!("{who} is paid {} a game on average.", paid.signed())),
    );
    let draws = figures.draw_rate.filter(|rate| rate.value > 0.0);
    sentences.extend(draws.map(|rate| format!("{} of games are drawn.", rate.percent())));
    let unfinished = figures.unfinished_rate.filter(|rate| rate.value > MANY_UNFINISHED);
    sentences.extend(unfinished.map(|rate| {
        format!("{} of games are unfinished, and could have ended any way.", rate.percent())
    }));
    sentences
}

/// A row for each seat, or for each player.
pub fn table(heading: &str, results: &[WinShare]) -> TextTable {
    let has_payoffs = results.iter().any(|result| result.payoff.is_some());
    let row = |(index, result): (usize, &WinShare)| {
        let name = result.name.clone().unwrap_or_else(|| words::seat(index));
        let payoff = has_payoffs.then(|| words::number(result.payoff));
        [name, words::percent(result.win_rate)].into_iter().chain(payoff).collect()
    };
    let headings = [heading, ">on the winning side", ">payoff"];
    TextTable::new(&headings[..2 + usize::from(has_payoffs)], results.iter().enumerate().map(row))
}
