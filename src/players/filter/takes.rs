//! Which moves take which card, and which give a named answer to a question.
//!
//! A move takes a card that it names, if it has a *form* under which cards are taken: the same card may also
//! be played or discarded. A form is a question, with any verb. No word has a meaning here.

mod finding;
mod naming;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::game::{Features, Key, Part};

type Parts = [(Key, Part)];

/// A *subject* is a place among the cards, and after those among the answers.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Takes {
    /// By subject.
    pub keys: Vec<Key>,
    /// The texts that name a card, in rising order.
    words: Vec<(Key, usize)>,
    /// The rest of each such text that says more, as `buy mill` does, in the same order.
    verbs: Vec<(Key, Key)>,
    /// The forms under which cards are taken.
    taking: Vec<Key>,
    /// The cards that only some of those take, with each of theirs, in rising order.
    own_forms: Vec<(usize, Key)>,
    /// A script with no questions may offer cards for several ends. Its other moves then tell those apart:
    /// these are the forms, with [`Self::company`], that go against the rule.
    exceptions: Vec<Key>,
    /// Whole moves that take a card without naming it.
    unnamed: Vec<(Key, usize)>,
    /// The forms that take cards, and the others that offer them, as the game words them.
    pub questions: Vec<String>,
    pub other_questions: Vec<String>,
    /// The cards that lead to further choices, as one does that scraps others or gives another action.
    pub bring_choices: Vec<usize>,
    pub answers: Vec<Answer>,
    /// The key of each answer with its subject, in rising order.
    answer_keys: Vec<(Key, usize)>,
    /// The questions that have too many answers to judge.
    pub left_out: Vec<String>,
}

/// All the moves under one question that start with the same texts.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Answer {
    /// It is empty in a script that has `moves`.
    pub question: String,
    pub name: String,
    /// It is the way to a question under which cards are taken, as a builder's space is.
    pub leads_to_cards: bool,
    /// If so, the cards that were seen on offer there.
    #[serde(default)]
    pub cards: BTreeSet<usize>,
}

fn answer_key(question: Key, parts: &Parts) -> Option<Key> {
    let mut texts = parts.iter().map_while(|(_, part)| part.word()).peekable();
    texts.peek().is_some().then(|| texts.fold(question, Key::with))
}

fn look_up<T: Copy>(sorted: &[(Key, T)], key: Key) -> Option<T> {
    Some(sorted[sorted.binary_search_by_key(&key, |entry| entry.0).ok()?].1)
}

impl Takes {
    pub fn cards(&self) -> usize {
        self.keys.len() - self.answers.len()
    }

    pub fn without_answers(mut self) -> Self {
        self.keys.truncate(self.cards());
        Self { answers: Vec::new(), answer_keys: Vec::new(), ..self }
    }

    /// Whether these two subjects are answers that lead to cards, and the `other` to none but those of the first.
    pub(super) fn leads_to_no_more(&self, subject: usize, other: usize) -> bool {
        let cards =
            |subject: usize| Some(&self.answers.get(subject.checked_sub(self.cards())?)?.cards);
        cards(subject)
            .zip(cards(other))
            .is_some_and(|(cards, others)| !others.is_empty() && others.is_subset(cards))
    }

    fn card(&self, part: Part) -> Option<usize> {
        look_up(&self.words, part.word()?)
    }

    fn has_verb(&self, parts: &Parts) -> bool {
        matches!(parts, [(_, verb @ Part::Word(_)), _, ..] if self.card(*verb).is_none())
    }

    fn form(&self, question: Key, parts: &Parts) -> Key {
        let first = parts.first().map(|(_, part)| part.key());
        let verb = if self.has_verb(parts) {
            first
        } else {
            first.and_then(|first| look_up(&self.verbs, first))
        };
        verb.map_or(question, |verb| question.with(verb))
    }

    /// Of a move that is not all cards, only the first: a later one is a target or a payment.
    pub(super) fn named(&self, parts: &Parts) -> impl Iterator<Item = usize> {
        let cards = parts.iter().map(|&(_, part)| self.card(part));
        let are_all_cards = parts.len() == 1 || cards.clone().all(|card| card.is_some());
        cards.flatten().take(if are_all_cards { parts.len() } else { 1 })
    }

    fn is_taken_under(&self, form: Key, card: usize) -> bool {
        let own = &self.own_forms[self.own_forms.partition_point(|own| own.0 < card)..];
        match own.first().is_some_and(|own| own.0 == card) {
            true => own.binary_search(&(card, form)).is_ok(),
            false => self.taking.contains(&form),
        }
    }

    /// Stands for the moves on offer that are one word, and no card, in any order.
    fn company(&self, features: &Features) -> Key {
        let word = |parts: &Parts| match *parts {
            [(_, word @ Part::Word(key))] if self.card(word).is_none() => key.0,
            _ => 0,
        };
        Key(features.moves().map(word).fold(0, u64::wrapping_add))
    }

    /// Adds each of the moves' places, with each subject that it takes.
    pub fn list(&self, features: &Features, taken: &mut Vec<(usize, usize)>) {
        let company = if self.exceptions.is_empty() { Key(0) } else { self.company(features) };
        for (place, parts) in features.moves().enumerate() {
            let form = self.form(features.question, parts);
            let is_an_exception = self.exceptions.contains(&form.with(company));
            let is_taken = |&card: &usize| self.is_taken_under(form, card) != is_an_exception;
            taken.extend(self.named(parts).filter(is_taken).map(|card| (place, card)));
            if !self.unnamed.is_empty() {
                let whole = features.question.with_parts(parts);
                let cards = self.unnamed.iter().filter(|(key, _)| *key == whole);
                taken.extend(cards.map(|&(_, card)| (place, card)));
            }
            if !self.answer_keys.is_empty() {
                let answer = answer_key(features.question, parts)
                    .and_then(|key| look_up(&self.answer_keys, key));
                taken.extend(answer.map(|answer| (place, answer)));
            }
        }
    }
}
