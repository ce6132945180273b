//! A tournament's standings, put into charts.

use super::{player_name, sentences};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::game::even_share;
use crate::study::tournament::PlayedTournament;

pub fn of(played: &PlayedTournament, game: &str) -> Vec<Chart> {
    let standings = &played.standings;
    let sides = standings.objective.sides;
    let names: Vec<String> =
        played.verdict.ranked.iter().map(|&player| player_name(played, player).into()).collect();
    let cells = |&player: &usize| {
        played
            .verdict
            .ranked
            .iter()
            .map(|&opponent| standings.share(player, opponent).map(|share| share.scaled(100.0)))
            .collect()
    };
    let ratings = names.iter().zip(&played.verdict.ranked).filter_map(|(name, &player)| {
        Some((name.clone(), standings.rating(player)?.scaled(100.0)))
    });
    vec![
        Chart {
            name: "matchups".into(),
            title: sentences::headline(played),
            caption: format!(
                "{game}: each row's share against each column (%), with seats rotated. The 95% intervals hold all at once."
            ),
            x_label: if sides > 2 { "Against a table of" } else { "Against" }.into(),
            y_label: "Strategy".into(),
            plot: Plot::Heat {
                rows: names.clone(),
                columns: names.clone(),
                cells: played.verdict.ranked.iter().map(cells).collect(),
                centre: 100.0 * even_share(sides),
            },
        },
        Chart {
            name: "ratings".into(),
            title: sentences::headline(played),
            caption: format!("{game}: ratings with 95% intervals. The best strategies rate even."),
            x_label: "Share against the equilibrium mix (%)".into(),
            y_label: "Strategy".into(),
            plot: Plot::Intervals {
                rows: ratings.collect(),
                markers: Vec::from_iter(Mark::even_share(sides)),
            },
        },
    ]
}
