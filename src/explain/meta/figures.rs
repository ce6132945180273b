//! A metagame as JSON, and as figures for targets and baselines.

use serde_json::{Value, json};

use super::Named;
use crate::game::Settings;
use crate::game::decks::Deck;
use crate::input::names;
use crate::lab::verdict::Verdict;
use crate::lab::{Level, Panel};
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::stats::{Estimate, Field};
use crate::study::meta::{Combo, GivenDecks, RatedCard, RatedDeck};
use crate::study::plans::PathsVerdict;

/// Each name with each other, and the first one's share.
fn matchups<'a>(
    names: &'a [String],
    field: &'a Field,
) -> impl Iterator<Item = (&'a str, &'a str, Estimate)> {
    (0..field.duels.len()).flat_map(move |one| {
        field.others(one).map(move |other| (&*names[one], &*names[other], field.duels[one][other]))
    })
}

impl Named<'_> {
    fn names_of_given(&self) -> Vec<String> {
        self.given().iter().map(|list| list.name.clone()).collect()
    }

    fn cards_of(&self, deck: &Deck) -> Value {
        deck.counts().map(|(card, copies)| (self.key(card), copies)).collect()
    }

    pub(super) fn json(&self, rules: &Settings, level: Level) -> Value {
        let (found, given) = (self.found, self.names_of_given());
        let names = Vec::from_iter(self.titles.iter().map(|title| names::word(title)));
        let deck = |(place, RatedDeck { deck, share, weight, standing }): (usize, &RatedDeck)| {
            let archetype = found.archetypes.iter().find(|one| one.lists.contains(&place));
            let among_the_given =
                given.iter().position(|name| *name == names[place]).zip(found.given.as_ref());
            json!({
                "name": names[place], "title": self.titles[place], "cards": self.cards_of(deck),
                "faction": deck.faction.map(|faction| &self.game.factions[faction]),
                "is_given": self.list(deck).is_some(), "archetype": archetype.map(|one| &names[one.lists[0]]),
                "share": share, "weight": weight, "verdict": standing,
                "rating": among_the_given.map(|(list, given)| given.rated[list].0),
            })
        };
        let of_given = found.given.iter().flat_map(|one| matchups(&given, &one.field));
        let is_given = |name: &str| given.iter().any(|given| given == name);
        let of_found = matchups(&names, &found.field)
            .filter(|(one, other, _)| !(is_given(one) && is_given(other)));
        let matchup =
            |(deck, against, share)| json!({ "deck": deck, "against": against, "share": share });
        let item = |RatedCard { card, verdict, in_mix, decks, worth, share }: &RatedCard| {
            let replacement =
                decks.iter().flat_map(|decks| self.replacement(decks)).map(|card| self.key(card));
            json!({
                "name": self.key(*card), "title": self.card(*card), "verdict": verdict, "in_mix": in_mix, "worth": worth, "share": share,
                "replacement": Value::from_iter(replacement), "deck": decks.as_ref().map(|[deck, _]| self.cards_of(deck)),
            })
        };
        let combo = |Combo { cards, together, alone }: &Combo| json!({ "items": cards.map(|card| self.key(card)), "worth": together, "alone": alone });
        json!({
            "game": self.game.name, "rules": rules, "level": level, "games": found.games, "decks_tried": found.decks_tried,
            "verdict": found.verdict.key(), "further_gain": found.further_gain,
            "decks": Value::from_iter(found.decks.iter().enumerate().map(deck)),
            "matchups": Value::from_iter(of_given.chain(of_found).map(matchup)),
            "items": Value::from_iter(found.cards.iter().map(item)),
            "combos": Value::from_iter(found.combos.iter().map(combo)),
            "unfinished_rate": found.unfinished,
        })
    }

    /// `sheet` is `today` or `repaired`.
    pub(super) fn add_data(&self, data: &mut Data, sheet: &str, panel: &Panel) {
        let (found, given, whole) =
            (self.found, self.names_of_given(), Place::default().with("sheet", sheet));
        data.usual = Place::default().with("sheet", "today");
        for card in &found.cards {
            let at = whole.clone().with("item", self.key(card.card));
            data.on_request.extend((card.verdict == Verdict::Staple).then(|| at.clone()));
            data.add(&at, Metric::Worth, card.worth);
            // The mix is one of many that fit the games, so a card that is not in it may be in another.
            let is_close = card.verdict == Verdict::Sound || card.verdict.is_open();
            let (low, high) = if is_close { (0.0, 1.0) } else { (card.in_mix, card.in_mix) };
            data.add(&at, Metric::PlayRate, Some(Estimate { value: card.in_mix, low, high }));
        }
        if let Some(GivenDecks { field, rated }) = &found.given {
            for (name, (share, _)) in given.iter().zip(rated) {
                data.add(&whole.clone().with("deck", name), Metric::Rating, Some(*share));
            }
            for (deck, against, share) in matchups(&given, field) {
                data.add(
                    &whole.clone().with("deck", deck).with("opponent", against),
                    Metric::PlayerShare(0),
                    Some(share),
                );
            }
        }
        let answer = (1..found.archetypes.len())
            .map(|archetype| found.leader(archetype).share)
            .reduce(Estimate::larger);
        data.add(&whole, Metric::Dominance, answer.map(|share| share.negated().plus(1.0)));
        data.add(&whole, Metric::ReplyGain, Some(found.further_gain));
        let open = found.cards.iter().filter(|card| {
            card.verdict.is_open()
                && card.worth.is_none_or(|worth| worth.low < 0.45 || worth.high > 0.6)
        });
        let (flaws, open) = (
            found.flaws() as f64,
            open.count() + usize::from(found.verdict == PathsVerdict::Undecided),
        );
        data.add(
            &whole,
            Metric::Flaws,
            Some(Estimate { value: flaws, low: flaws, high: flaws + open as f64 }),
        );
        let places = Vec::from_iter(
            data.figures.iter().map(|figure| figure.at.clone()).filter(|at| at.has(&whole)),
        );
        data.unfinished.extend(places.into_iter().filter_map(|at| Some((at, found.unfinished?))));
        if panel.learner().is_some_and(|strength| strength.doubt().is_some()) {
            data.doubt(|figure| figure.at.has(&whole));
        }
    }
}
