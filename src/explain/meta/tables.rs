//! The archetypes, the given decks and the cards of a metagame, each as a table.

use super::Named;
use crate::explain::findings::TextTable;
use crate::explain::words::{listed, percent};
use crate::study::meta::{Archetype, GivenDecks, RatedCard};

fn part(part: f64) -> String {
    format!("{:.0}%", 100.0 * part)
}

impl Named<'_> {
    pub(super) fn table_of_archetypes(&self, heading: &str) -> TextTable {
        let row = |(place, Archetype { key, weight, standing, .. }): (usize, &Archetype)| {
            let leader = self.found.leader(place);
            let cards = key
                .iter()
                .map(|&card| format!("{} {}", leader.deck.copies_of(card), self.card(card)));
            vec![
                self.archetype(place).into(),
                standing.label().into(),
                percent(Some(leader.share)),
                part(*weight),
                Vec::from_iter(cards).join(", "),
            ]
        };
        TextTable::new(
            &[heading, "verdict", ">against the mix", ">in the mix", "cards"],
            self.found.archetypes.iter().enumerate().map(row),
        )
    }

    fn table_of_given_decks(&self) -> Option<TextTable> {
        let (GivenDecks { field, rated }, given) = (self.found.given.as_ref()?, self.given());
        let row = |deck: usize| {
            let duels = field.duels[deck].iter().enumerate();
            let duels = duels
                .map(|(other, duel)| if other == deck { "–".into() } else { part(duel.value) });
            let against_the_mix = self
                .found
                .decks
                .iter()
                .find(|one| one.deck == given[deck].deck)
                .map(|one| one.share);
            let own = [
                given[deck].title.clone(),
                rated[deck].1.label().into(),
                percent(Some(rated[deck].0)),
                percent(against_the_mix),
            ];
            own.into_iter().chain(duels.filter(|_| given.len() <= 6)).collect()
        };
        let headings =
            ["given deck", "verdict", ">against the others", ">against the mix"].map(String::from);
        let rivals =
            given.iter().filter(|_| given.len() <= 6).map(|list| format!(">{}", list.title));
        Some(TextTable::new(
            &Vec::from_iter(headings.into_iter().chain(rivals)),
            (0..given.len()).map(row),
        ))
    }

    fn table_of_cards(&self) -> TextTable {
        let row = |RatedCard { card, verdict, in_mix, decks, worth, share }: &RatedCard| {
            let replacement =
                decks.iter().flat_map(|decks| self.replacement(decks)).map(|card| self.card(card));
            vec![
                self.card(*card).into(),
                verdict.label().into(),
                part(*in_mix),
                percent(*worth),
                share.map_or("–".into(), |share| part(share.value)),
                listed(&Vec::from_iter(replacement)),
            ]
        };
        TextTable::new(
            &["card", "verdict", ">in the mix", ">worth", ">its best deck", "best replacement"],
            self.found.cards.iter().map(row),
        )
    }

    pub(super) fn tables(&self) -> Vec<TextTable> {
        let all = [
            Some(self.table_of_archetypes("deck")),
            self.table_of_given_decks(),
            Some(self.table_of_cards()),
        ];
        all.into_iter().flatten().filter(|table| !table.rows.is_empty()).collect()
    }
}
