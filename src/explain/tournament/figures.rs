//! A tournament as JSON and as flat data.

use serde_json::{Value, json};

use super::{place_name, player_name};
use crate::engine::{Measure, Seed};
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::measure::figures::bounds_json;
use crate::study::tournament::{Pairing, PlayedTournament};

pub fn data(played: &PlayedTournament) -> Data {
    let standings = &played.standings;
    let mut data = Data::default();
    for player in 0..played.verdict.ranked.len() {
        let at = Place::default().with("player", player_name(played, player));
        data.add(&at, Metric::Rating, standings.rating(player));
        data.add(&at, Metric::AgainstTheRest, standings.against_the_rest(player));
        for (opponent, pairing) in (0..played.verdict.ranked.len())
            .filter_map(|opponent| Some((opponent, standings.pairing(player, opponent)?)))
        {
            let at = at.clone().with("opponent", player_name(played, opponent));
            data.add(&at, Metric::PlayerShare(0), standings.share(player, opponent));
            data.add(&at, Metric::DrawRate, pairing.sample.rate(Measure::Draws));
            data.add(&at, Metric::UnfinishedRate, pairing.sample.unfinished_rate());
        }
    }
    data
}

pub fn json(played: &PlayedTournament, seed: Seed) -> Value {
    let PlayedTournament { entrants, standings, verdict, .. } = played;
    let name = |player: usize| player_name(played, player);
    let names = |places: &[usize]| {
        places.iter().map(|&place| place_name(played, place)).collect::<Vec<_>>()
    };
    let players = 0..verdict.ranked.len();
    let player = |player: usize| {
        let original = standings.original[player];
        json!({
            "name": name(player),
            "rating": standings.rating(player),
            "against_the_rest": standings.against_the_rest(player),
            "in_the_mix": standings.weight(player),
            "dominated_by": names(&standings.field.dominators(standings.place(player))),
            "plays_as": (original != player).then(|| name(original)),
        })
    };
    let matchup = |Pairing { player, opponent, sample }: &Pairing| {
        json!({
            "player": name(*player),
            "opponent": name(*opponent),
            "games": sample.tally.games(),
            "exact": sample.exact,
            "share": standings.share(*player, *opponent),
            "draw_rate": sample.rate(Measure::Draws),
            "unfinished_rate": sample.unfinished_rate(),
        })
    };
    let confirmed = standings
        .confirmed
        .map(|(opponent, share)| json!({ "opponent": name(opponent), "share": share }));
    let matrix: Vec<Vec<_>> = players
        .clone()
        .map(|row| players.clone().map(|column| standings.share(row, column)).collect())
        .collect();
    json!({
        "game": entrants.game,
        "rules": entrants.rules,
        "bounds": bounds_json(&played.bounds),
        "seed": seed,
        "decisions": true,
        "best": names(&verdict.unbeaten),
        "dominant": standings.field.dominant().map(|place| place_name(played, place)),
        "confirmed": confirmed,
        "cycles": verdict.cycles.iter().map(|cycle| names(cycle)).collect::<Vec<_>>(),
        "players": players.map(player).collect::<Vec<_>>(),
        "matrix": matrix,
        "matchups": standings.pairings.iter().map(matchup).collect::<Vec<_>>(),
    })
}
