//! Which moves take which card.
//!
//! A move takes a card that it names, if its question is one under which cards are taken: the same card
//! may also be played or discarded. Where a game reports purchases, random play shows which questions
//! those are, and which moves buy an item without naming it. Elsewhere every question counts, but those
//! that are worded as giving something up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{
    Card, Chance, Features, Key, Next, Observation, Observer, Part, Sampler, Seat, Turn, take_step,
};
use crate::input::source::printable;
use crate::players::Playbook;

/// Random play goes on for this many games, or this many steps.
const GAMES: u64 = 1000;
const STEPS: u32 = 12_000;

const GIVING_UP: [&str; 14] = [
    "discard",
    "trash",
    "scrap",
    "return",
    "pass",
    "sell",
    "give",
    "destroy",
    "banish",
    "remove",
    "sacrifice",
    "guess",
    "target",
    "pay",
];

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Takes {
    /// By card.
    pub keys: Vec<Key>,
    /// The words for the cards, in rising order.
    words: Vec<(Key, usize)>,
    /// Each question, with any verb, under which cards are taken. With none, all count.
    forms: Vec<Key>,
    /// Those, as the game words them.
    pub questions: Vec<String>,
    /// Whole moves that take a card without naming it.
    unnamed: Vec<(Key, usize)>,
}

/// How often a choice of some kind was made, and how often an item came of it.
#[derive(Default)]
struct Evidence {
    wording: String,
    of_items: u32,
    gains: u32,
}

#[derive(Default)]
struct Gains(Vec<(Seat, usize)>);

impl Observer for Gains {
    fn acquire(&mut self, seat: Seat, item: usize) {
        self.0.push((seat, item));
    }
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
    fn named(&self, parts: &[(Key, Part)]) -> impl Iterator<Item = usize> {
        let cards = parts.iter().map(|&(_, part)| self.card(part));
        let are_all_cards = parts.len() == 1 || cards.clone().all(|card| card.is_some());
        cards.flatten().take(if are_all_cards { parts.len() } else { 1 })
    }

    /// Adds each of the moves' places, with each card that it takes.
    pub fn list(&self, features: &Features, taken: &mut Vec<(usize, usize)>) {
        for (place, parts) in features.moves().enumerate() {
            if self.forms.is_empty() || self.forms.contains(&self.form(features.question, parts)) {
                taken.extend(self.named(parts).map(|card| (place, card)));
            }
            if !self.unnamed.is_empty() {
                let whole = whole(features.question, parts);
                let cards = self.unnamed.iter().filter(|(key, _)| *key == whole);
                taken.extend(cards.map(|&(_, card)| (place, card)));
            }
        }
    }

    /// The same rules always give the same answer.
    pub fn find<G: Playbook>(game: &G, cards: &[Card], seats: usize, max_turns: u32) -> Self {
        let key = |word: &String| Key::text(word.as_bytes());
        let mut words =
            Vec::from_iter((cards.iter().zip(0..)).flat_map(|(card, place)| {
                [&card.name, &card.title].map(|word| (key(word), place))
            }));
        words.sort_unstable();
        words.dedup_by_key(|&mut (word, _)| word);
        let keys = cards.iter().map(|card| key(&card.name)).collect();
        let mut takes = Self { keys, words, ..Self::default() };

        let mut forms: BTreeMap<Key, Evidence> = BTreeMap::new();
        let mut unnamed: BTreeMap<Key, (u32, BTreeMap<usize, u32>)> = BTreeMap::new();
        let (mut features, mut moves, mut steps) = (Features::default(), Vec::new(), 0);
        for number in 0..GAMES {
            let (mut state, mut dice, mut turns) = (game.start(), Sampler::new(number), 0);
            // This turn's choices that named an item which has not been gained yet.
            let mut awaited: Vec<((Seat, usize), Key)> = Vec::new();
            while turns < max_turns && steps < STEPS && !matches!(game.next(&state), Next::Over(_))
            {
                let (mut gains, mut nameless) = (Gains::default(), Vec::new());
                let turn =
                    take_step(game, &mut state, &mut dice, &mut gains, |state, seat, dice| {
                        moves.clear();
                        game.moves(state, seat, &mut moves);
                        features.start(seat, seats);
                        game.features(state, seat, &moves, &mut features);
                        let place = dice.below(moves.len() as u32) as usize;
                        let parts = features.moves().nth(place).unwrap_or_default();
                        let Some(card) = takes.named(parts).next() else {
                            nameless.push((seat, whole(features.question, parts)));
                            return moves[place];
                        };
                        let form = takes.form(features.question, parts);
                        let evidence = forms.entry(form).or_insert_with(|| {
                            let view = Observation::new(game, state, seat).to_json();
                            let chosen = game.move_as_json(state, moves[place]);
                            let verb = chosen[0].as_str().filter(|_| takes.has_verb(parts));
                            let words =
                                Vec::from_iter(view["question"].as_str().into_iter().chain(verb));
                            Evidence {
                                wording: printable(&words.join(": ")),
                                ..Evidence::default()
                            }
                        });
                        if let Some(item) = cards[card].item {
                            evidence.of_items += 1;
                            awaited.push(((seat, item), form));
                        }
                        moves[place]
                    });
                for gain in &gains.0 {
                    if let Some(place) = awaited.iter().rposition(|(awaited, _)| awaited == gain) {
                        forms.entry(awaited.remove(place).1).or_default().gains += 1;
                    }
                }
                for (seat, whole) in nameless {
                    let (times, items) = unnamed.entry(whole).or_default();
                    *times += 1;
                    let gained = gains.0.iter().filter(|&&(gainer, _)| gainer == seat);
                    gained.for_each(|&(_, item)| *items.entry(item).or_default() += 1);
                }
                steps += 1;
                if turn == Turn::Ends {
                    turns += 1;
                    awaited.clear();
                }
            }
        }

        let is_taking = |Evidence { wording, of_items, gains }: &Evidence| {
            let wording = wording.to_lowercase();
            let mut words = wording.split(|letter: char| !letter.is_alphabetic());
            match of_items {
                0 => !words.any(|word| GIVING_UP.contains(&word)),
                _ => 2 * gains > *of_items,
            }
        };
        let has_forms = !forms.is_empty();
        for (form, evidence) in forms.into_iter().filter(|(_, evidence)| is_taking(evidence)) {
            takes.forms.push(form);
            takes.questions.extend(Some(evidence.wording).filter(|wording| !wording.is_empty()));
        }
        if has_forms && takes.forms.is_empty() {
            takes.words.clear();
        }
        takes.questions.sort();
        for (whole, (times, items)) in unnamed {
            let sure = items.into_iter().filter(|&(_, gains)| 10 * gains >= 9 * times);
            let card = |(item, _)| cards.iter().position(|card| card.item == Some(item));
            takes.unnamed.extend(sure.filter_map(card).map(|card| (whole, card)));
        }
        takes
    }
}
