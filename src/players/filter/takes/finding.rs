//! What random play shows of the moves that take cards.

use std::collections::BTreeMap;

use super::{Takes, whole};
use crate::game::{
    Chance, Features, Key, Next, Observation, Observer, Sampler, Seat, Subject, Turn, take_step,
};
use crate::input::source::printable;
use crate::players::Playbook;

/// Random play goes on for this many games, or this many steps.
const GAMES: u64 = 1000;
const STEPS: u32 = 12_000;
/// An exception to a question's rule needs this many choices behind it.
const LEAST_CHOICES: u32 = 10;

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

fn gives_up(wording: &str) -> bool {
    wording
        .to_lowercase()
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| GIVING_UP.contains(&word))
}

/// The card that a move such as `buy axe` takes. Purchases show that of an item.
fn worded(text: &str, cards: &[Subject]) -> Option<usize> {
    let verb = |card: &Subject| {
        text.strip_suffix(&card.name).filter(|verb| verb.ends_with([' ', ':', '_', '-']))
    };
    let named = cards.iter().zip(0..).filter_map(|(card, place)| Some((verb(card)?, place)));
    let (verb, place) = named.min_by_key(|(verb, _)| verb.len())?;
    (cards[place].item.is_none() && !gives_up(verb)).then_some(place)
}

/// How often a choice named an item, and how often its seat then gained that within the turn.
#[derive(Default, Clone, Copy)]
struct Purchases {
    choices: u32,
    gains: u32,
}

impl Purchases {
    fn are_usual(self) -> bool {
        2 * self.gains > self.choices
    }
}

#[derive(Default)]
struct Form {
    wording: String,
    /// By [`Takes::company`].
    purchases: BTreeMap<Key, Purchases>,
}

impl Form {
    fn takes_cards(&self) -> bool {
        let add = |all: Purchases, more: &Purchases| Purchases {
            choices: all.choices + more.choices,
            gains: all.gains + more.gains,
        };
        match self.purchases.values().fold(Purchases::default(), add) {
            Purchases { choices: 0, .. } => !gives_up(&self.wording),
            all => all.are_usual(),
        }
    }
}

#[derive(Default)]
struct Evidence {
    forms: BTreeMap<Key, Form>,
    /// For each whole move that names no card: how often it was made, and each item came of it at once.
    unnamed: BTreeMap<Key, (u32, BTreeMap<usize, u32>)>,
    /// For each of those, see [`worded`].
    worded: BTreeMap<Key, Option<usize>>,
    steps: u32,
}

#[derive(Default)]
struct Gains(Vec<(Seat, usize)>);

impl Observer for Gains {
    fn acquire(&mut self, seat: Seat, item: usize) {
        self.0.push((seat, item));
    }
}

impl Evidence {
    /// Adds what one more game shows. `takes` knows only the words for the cards.
    fn gather<G: Playbook>(
        &mut self,
        game: &G,
        seats: usize,
        max_turns: u32,
        takes: &Takes,
        cards: &[Subject],
        mut dice: Sampler,
    ) {
        let (mut state, mut turns) = (game.start(), 0);
        game.start_playout(&mut state);
        let (mut features, mut moves) = (Features::default(), Vec::new());
        // This turn's choices that named an item which has not been gained yet, with their form and company.
        let mut awaited: Vec<((Seat, usize), Key, Key)> = Vec::new();
        while turns < max_turns && self.steps < STEPS && !matches!(game.next(&state), Next::Over(_))
        {
            let (mut gains, mut nameless) = (Gains::default(), Vec::new());
            let turn = take_step(game, &mut state, &mut dice, &mut gains, |state, seat, dice| {
                moves.clear();
                game.moves(state, seat, &mut moves);
                features.start(seat, seats);
                game.features(state, seat, &moves, &mut features);
                let place = dice.below(moves.len() as u32) as usize;
                let parts = features.moves().nth(place).unwrap_or_default();
                let Some(card) = takes.named(parts).next() else {
                    let whole = whole(features.question, parts);
                    self.worded.entry(whole).or_insert_with(|| {
                        worded(game.move_as_json(state, moves[place]).as_str()?, cards)
                    });
                    nameless.push((seat, whole));
                    return moves[place];
                };
                let (key, company) =
                    (takes.form(features.question, parts), takes.company(&features));
                let form = self.forms.entry(key).or_insert_with(|| {
                    let view = Observation::new(game, state, seat).to_json();
                    let chosen = game.move_as_json(state, moves[place]);
                    let verb = chosen[0].as_str().filter(|_| takes.has_verb(parts));
                    let mut words =
                        Vec::from_iter(view["question"].as_str().into_iter().chain(verb));
                    words.dedup();
                    Form { wording: printable(&words.join(": ")), ..Form::default() }
                });
                if let Some(item) = cards[card].item {
                    form.purchases.entry(company).or_default().choices += 1;
                    awaited.push(((seat, item), key, company));
                }
                moves[place]
            });
            for gain in &gains.0 {
                if let Some(place) = awaited.iter().rposition(|(awaited, ..)| awaited == gain) {
                    let (_, form, company) = awaited.remove(place);
                    self.forms
                        .entry(form)
                        .or_default()
                        .purchases
                        .entry(company)
                        .or_default()
                        .gains += 1;
                }
            }
            for (seat, whole) in nameless {
                let (times, items) = self.unnamed.entry(whole).or_default();
                *times += 1;
                let gained = gains.0.iter().filter(|&&(gainer, _)| gainer == seat);
                gained.for_each(|&(_, item)| *items.entry(item).or_default() += 1);
            }
            self.steps += 1;
            if turn == Turn::Ends {
                turns += 1;
                awaited.clear();
            }
        }
    }
}

impl Takes {
    /// The same rules always give the same answer.
    pub fn find<G: Playbook>(game: &G, cards: &[Subject], seats: usize, max_turns: u32) -> Self {
        let key = |word: &String| Key::text(word.as_bytes());
        let words_for = |(card, place): (&Subject, usize)| {
            [&card.name, &card.title].map(|word| (key(word), place))
        };
        let mut words = Vec::from_iter(cards.iter().zip(0..).flat_map(words_for));
        words.sort_unstable();
        words.dedup_by_key(|&mut (word, _)| word);
        let keys = cards.iter().map(|card| key(&card.name)).collect();
        let mut takes = Self { keys, words, ..Self::default() };

        let mut evidence = Evidence::default();
        for number in 0..GAMES {
            evidence.gather(game, seats, max_turns, &takes, cards, Sampler::new(number));
        }
        for (key, form) in evidence.forms {
            let (takes_cards, forms) = (form.takes_cards(), takes.forms.get_or_insert_default());
            if takes_cards {
                forms.push(key);
                takes.questions.extend(Some(form.wording).filter(|wording| !wording.is_empty()));
            }
            let goes_against = |(_, seen): &(Key, Purchases)| {
                seen.choices >= LEAST_CHOICES && seen.are_usual() != takes_cards
            };
            takes.exceptions.extend(
                form.purchases
                    .into_iter()
                    .filter(goes_against)
                    .map(|(company, _)| key.with(company)),
            );
        }
        takes.questions.sort();
        for (whole, (times, items)) in evidence.unnamed {
            let sure = items.into_iter().filter(|&(_, gains)| 10 * gains >= 9 * times);
            let card = |(item, _)| cards.iter().position(|card| card.item == Some(item));
            takes.unnamed.extend(sure.filter_map(card).map(|card| (whole, card)));
        }
        takes
            .unnamed
            .extend(evidence.worded.into_iter().filter_map(|(whole, card)| Some((whole, card?))));
        takes
    }
}
