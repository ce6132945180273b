//! The card that a text names, as `buy Gold Mine` names `gold_mine` and not `mine`.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Takes;
use crate::game::{Key, Subject};

/// A longer text is a sentence, and is not searched.
const MOST_BYTES: usize = 200;
/// Only so many wordings are carried over to the cards that they were not seen with.
const MOST_WORDINGS: usize = 16;

fn key(text: &str) -> Key {
    Key::text(text.as_bytes())
}

fn spellings(card: &Subject) -> [String; 4] {
    [card.name.clone(), card.title.clone(), card.name.replace('_', " "), card.title.to_lowercase()]
}

pub struct Names<'a> {
    cards: &'a [Subject],
    /// In lower case.
    spelt: FxHashMap<String, usize>,
    read: FxHashSet<Key>,
    /// What comes before a name, which of its [`spellings`] that has, and what comes after.
    wordings: BTreeSet<(String, usize, String)>,
    /// The text of each verb.
    pub verbs: FxHashMap<Key, String>,
}

impl<'a> Names<'a> {
    pub fn new(cards: &'a [Subject]) -> Self {
        let mut spelt = FxHashMap::default();
        for style in 0..4 {
            for (place, card) in cards.iter().enumerate() {
                spelt.entry(spellings(card)[style].to_lowercase()).or_insert(place);
            }
        }
        let (read, wordings, verbs) = Default::default();
        Self { cards, spelt, read, wordings, verbs }
    }

    /// The longest name that stands in the text as whole words, and of those the first.
    fn longest_in(&self, text: &str) -> Option<(usize, Range<usize>)> {
        let is_within_a_word = |&at: &usize| {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at..].starts_with(char::is_alphanumeric)
        };
        let ends =
            (0..=text.len()).filter(|&at| text.is_char_boundary(at) && !is_within_a_word(&at));
        let spans = ends
            .clone()
            .flat_map(|from| ends.clone().filter(move |&to| to > from).map(move |to| from..to));
        let named = spans
            .filter_map(|span| Some((*self.spelt.get(&text[span.clone()].to_lowercase())?, span)));
        named.min_by_key(|(_, span)| std::cmp::Reverse(span.len()))
    }

    /// Tells `takes` of the card that the text names, if it names one.
    pub fn read(&mut self, text: &str, takes: &mut Takes) {
        if !self.read.insert(key(text)) || self.cards.is_empty() {
            return;
        }
        let whole = self.spelt.get(&text.to_lowercase()).map(|&card| (card, 0..text.len()));
        let within = || (text.len() <= MOST_BYTES).then(|| self.longest_in(text))?;
        let Some((card, span)) = whole.or_else(within) else { return };
        takes
            .words
            .insert(takes.words.partition_point(|word| word.0 < key(text)), (key(text), card));
        let (before, name, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let rest = format!("{before} {after}");
        let words =
            rest.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
        let verb = Vec::from_iter(words).join(" ");
        if !verb.is_empty() {
            takes.verbs.insert(
                takes.verbs.partition_point(|verb| verb.0 < key(text)),
                (key(text), key(&verb)),
            );
            self.verbs.insert(key(&verb), verb);
        }
        let styles =
            spellings(&self.cards[card]).into_iter().zip(0..).filter(|(spelt, _)| spelt == name);
        self.wordings.extend(styles.map(|(_, style)| (before.into(), style, after.into())));
    }

    /// Reads the texts that would offer each card, as random play never comes to some.
    pub fn read_the_rest(&mut self, takes: &mut Takes) {
        let plain = [0, 1].map(|style| (String::new(), style, String::new()));
        let seen = std::mem::take(&mut self.wordings).into_iter().take(MOST_WORDINGS);
        for (before, style, after) in plain.into_iter().chain(seen) {
            for card in self.cards {
                self.read(&format!("{before}{}{after}", spellings(card)[style]), takes);
            }
        }
    }
}
