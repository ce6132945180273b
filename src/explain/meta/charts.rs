//! The mix, the matchups and the cards of a metagame, each as a chart.

use super::Named;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::lab::Level;
use crate::stats::Estimate;
use crate::study::meta::GivenDecks;

/// The chart of cards has at most so many of the strongest, and as many of the weakest.
const MOST_CARDS: usize = 25;

impl Named<'_> {
    /// Each name starts with the `prefix`.
    pub(super) fn charts(&self, prefix: &str, level: Level) -> Vec<Chart> {
        let (found, mut charts) = (self.found, Vec::new());
        let caption =
            |what: &str| format!("{what} {}, under {} play.", self.game.title(), level.key());
        let titles = Vec::from_iter(
            (0..found.archetypes.len()).map(|place| self.archetype(place).to_string()),
        );
        let bars = titles
            .iter()
            .cloned()
            .zip(found.archetypes.iter().map(|one| Estimate::exact(100.0 * one.weight)));
        let of_the_mix =
            caption("How often each would be played if nobody could gain by changing.");
        charts.push(Chart::of_bars(
            "mix",
            self.verdict(),
            &of_the_mix,
            ["Deck", "Part of the mix (%)"],
            bars.collect(),
            None,
        ));

        let of_matchups = caption("Each row's share (%) against each column, with both seats.");
        let leaders = Vec::from_iter(found.archetypes.iter().map(|one| one.lists[0]));
        if leaders.len() > 1 {
            let title = self.of_a_further_search();
            charts.push(Chart::of_a_field(
                "found-matchups",
                title,
                &of_matchups,
                "Deck",
                titles,
                &found.field.among(&leaders),
                100.0,
            ));
        }
        if let Some((GivenDecks { field, .. }, title)) =
            found.given.as_ref().zip(self.of_given_decks())
        {
            let titles = self.given().iter().map(|list| list.title.clone()).collect();
            charts.push(Chart::of_a_field(
                "matchups",
                title,
                &of_matchups,
                "Deck",
                titles,
                field,
                100.0,
            ));
        }

        let mut rows =
            Vec::from_iter(found.cards.iter().filter_map(|one| {
                Some((self.card(one.card).to_string(), one.worth?.scaled(100.0)))
            }));
        if rows.len() > 2 * MOST_CARDS {
            rows.drain(MOST_CARDS..rows.len() - MOST_CARDS);
        }
        charts.extend((!rows.is_empty()).then(|| Chart {
            name: "cards".into(),
            title: self.of_strong_cards().unwrap_or("No card is shown to be too strong.".into()),
            caption: caption("Each card in its best deck, against its best replacement."),
            x_label: "Worth (%)".into(),
            y_label: String::new(),
            plot: Plot::Intervals { rows, markers: Vec::from_iter(Mark::even_share(2)) },
        }));
        charts.iter_mut().for_each(|chart| chart.name.insert_str(0, prefix));
        charts
    }
}
