//! Which moves take which card.
//!
//! A move takes a card that it names, if its question is one under which cards are taken: the same card
//! may also be played or discarded. Where a game reports purchases, random play shows which questions
//! those are, and which moves buy an item without naming it. Elsewhere every question counts, but those
//! that are worded as giving something up.

mod finding;

use serde::{Deserialize, Serialize};

use crate::game::{Features, Key, Part};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Takes {
    /// By card.
    pub keys: Vec<Key>,
    /// The words for the cards, in rising order.
    words: Vec<(Key, usize)>,
    /// Each question, with any verb, under which cards are taken. `None` if all count.
    forms: Option<Vec<Key>>,
    /// A script with no questions may offer cards for several ends. Its other moves then tell those apart:
    /// these are the forms, with [`Self::company`], that go against the rule.
    exceptions: Vec<Key>,
    /// The forms, as the game words them.
    pub questions: Vec<String>,
    /// Whole moves that take a card without naming it.
    unnamed: Vec<(Key, usize)>,
}

fn whole(question: Key, parts: &[(Key, Part)]) -> Key {
    parts.iter().fold(question, |key, (_, part)| key.with(part.key()))
}

impl Takes {
    fn card(&self, part: Part) -> Option<usize> {
        let place = self.words.binary_search_by_key(&part.key(), |&(word, _)| word).ok()?;
        Some(self.words[place].1)
    }

    fn has_verb(&self, parts: &[(Key, Part)]) -> bool {
        matches!(parts, [(_, verb @ Part::Word(_)), _, ..] if self.card(*verb).is_none())
    }

    fn form(&self, question: Key, parts: &[(Key, Part)]) -> Key {
        if self.has_verb(parts) { question.with(parts[0].1.key()) } else { question }
    }

    /// Of a move that is not all cards, only the first: a later one is a target or a payment.
    pub(super) fn named(&self, parts: &[(Key, Part)]) -> impl Iterator<Item = usize> {
        let cards = parts.iter().map(|&(_, part)| self.card(part));
        let are_all_cards = parts.len() == 1 || cards.clone().all(|card| card.is_some());
        cards.flatten().take(if are_all_cards { parts.len() } else { 1 })
    }

    /// Stands for the moves on offer that are one word, and no card, in any order.
    fn company(&self, features: &Features) -> Key {
        let word = |parts: &[(Key, Part)]| match *parts {
            [(_, word @ Part::Word(key))] if self.card(word).is_none() => key.0,
            _ => 0,
        };
        Key(features.moves().map(word).fold(0, u64::wrapping_add))
    }

    /// Adds each of the moves' places, with each card that it takes.
    pub fn list(&self, features: &Features, taken: &mut Vec<(usize, usize)>) {
        let company = if self.exceptions.is_empty() { Key(0) } else { self.company(features) };
        for (place, parts) in features.moves().enumerate() {
            let form = self.form(features.question, parts);
            let is_the_rule = self.forms.as_ref().is_none_or(|forms| forms.contains(&form));
            if is_the_rule != self.exceptions.contains(&form.with(company)) {
                taken.extend(self.named(parts).map(|card| (place, card)));
            }
            if !self.unnamed.is_empty() {
                let whole = whole(features.question, parts);
                let cards = self.unnamed.iter().filter(|(key, _)| *key == whole);
                taken.extend(cards.map(|&(_, card)| (place, card)));
            }
        }
    }
}
