//! A tournament's standings, put into tables.

use super::{place_name, player_name};
use crate::explain::findings::TextTable;
use crate::explain::words;
use crate::stats::Estimate;
use crate::study::tournament::PlayedTournament;

/// The matrix shows each interval for up to this many players.
const FULL_MATRIX: usize = 6;

/// The matrix is printed for up to this many players.
pub const PRINTED_MATRIX: usize = 20;

pub fn ratings(played: &PlayedTournament) -> TextTable {
    let standings = &played.standings;
    let row = |(rank, &player): (usize, &usize)| {
        let place = standings.place(player);
        let remark = match standings.strongest_dominator(place) {
            _ if standings.original[player] != player => {
                format!("plays as {}", place_name(played, place))
            }
            _ if standings.field.dominant() == Some(place) => "dominant".into(),
            Some(better) => format!("dominated by {}", place_name(played, better)),
            None => String::new(),
        };
        let weight = standings
            .weight(player)
            .map_or("–".into(), |weight| Estimate::exact(weight).rough_percent());
        let [rating, rest] =
            [standings.rating(player), standings.against_the_rest(player)].map(words::percent);
        vec![
            (rank + 1).to_string(),
            player_name(played, player).into(),
            rating,
            rest,
            weight,
            remark,
        ]
    };
    TextTable::new(
        &[">", "strategy", ">rating", ">against the rest", ">in the mix", ""],
        played.verdict.ranked.iter().enumerate().map(row),
    )
}

pub fn matrix(played: &PlayedTournament) -> Option<TextTable> {
    let full = played.verdict.ranked.len() <= FULL_MATRIX;
    let heading = |(rank, &player): (usize, &usize)| {
        if full { format!(">{}", player_name(played, player)) } else { format!(">{}", rank + 1) }
    };
    let corner = if full { "share against" } else { "share (%) against number" };
    let headings: Vec<String> = std::iter::once(corner.into())
        .chain(played.verdict.ranked.iter().enumerate().map(heading))
        .collect();
    let row = |&player: &usize| {
        let cell = |&opponent: &usize| match played.standings.share(player, opponent) {
            Some(share) if !full => format!("{:.0}", 100.0 * share.value),
            share => words::percent(share),
        };
        std::iter::once(player_name(played, player).into())
            .chain(played.verdict.ranked.iter().map(cell))
            .collect()
    };
    (played.verdict.ranked.len() <= PRINTED_MATRIX)
        .then(|| TextTable::new(&headings, played.verdict.ranked.iter().map(row)))
}
