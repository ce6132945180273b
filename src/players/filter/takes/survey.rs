//! What random play shows of a game's moves.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::naming::Names;
use super::{Parts, Takes, answer_key, look_up};
use crate::game::{
    Chance, Features, Key, Next, Observation, Observer, Sampler, Seat, Subject, Turn, take_step,
};
use crate::input::source::printable;
use crate::players::Playbook;

/// Random play goes on for this many games, or this many steps.
const GAMES: u64 = 1000;
const STEPS: u32 = 12_000;

/// How often a choice named an item, and how often its seat then gained that within the turn.
#[derive(Default, Clone, Copy)]
pub struct Purchases {
    pub choices: u32,
    pub gains: u32,
}

/// One that offers cards.
#[derive(Default)]
pub struct Form {
    pub question: Key,
    pub verb: String,
    pub cards: BTreeSet<usize>,
    /// By [`Takes::company`].
    pub purchases: BTreeMap<Key, Purchases>,
}

/// All the moves with one [`answer_key`].
pub struct Named {
    pub question: Key,
    pub form: Key,
    pub name: String,
    pub card: Option<usize>,
    /// Whether it was ever offered beside another move that names no card.
    pub has_met_an_answer: bool,
    pub made: u32,
    /// How often the next choice was the same seat's, by its question.
    pub followed_by: BTreeMap<Key, u32>,
    /// The cards that those choices offered.
    pub next_cards: BTreeSet<usize>,
}

pub struct Survey<'a> {
    cards: &'a [Subject],
    /// It knows only the words for the cards.
    pub takes: Takes,
    pub names: Names<'a>,
    pub questions: BTreeMap<Key, String>,
    pub forms: BTreeMap<Key, Form>,
    pub named: BTreeMap<Key, Named>,
    /// For each game, and each card, seat and form: the step at which that form first offered it to that seat.
    pub first_offers: Vec<BTreeMap<(usize, usize, Key), u32>>,
    /// For each whole move that names no card: how often it was made, and each item came of it at once.
    pub unnamed: BTreeMap<Key, (u32, BTreeMap<usize, u32>)>,
    /// The moves whose texts have been read, whatever their numbers.
    met: FxHashSet<Key>,
    steps: u32,
}

#[derive(Default)]
struct Gains(Vec<(Seat, usize)>);

impl Observer for Gains {
    fn acquire(&mut self, seat: Seat, item: usize) {
        self.0.push((seat, item));
    }
}

/// What one game's choices have left open.
#[derive(Default)]
struct Pending {
    /// This turn's choices that named an item which has not been gained yet, with their form and company.
    items: Vec<((Seat, usize), Key, Key)>,
    /// This step's moves that name no card.
    nameless: Vec<(Seat, Key)>,
    last_answer: Option<(Seat, Key)>,
}

impl<'a> Survey<'a> {
    /// The same rules always give the same one.
    pub fn of<G: Playbook>(game: &G, cards: &'a [Subject], seats: usize, max_turns: u32) -> Self {
        let (takes, questions, forms, named, first_offers, unnamed, met) = Default::default();
        let names = Names::new(cards);
        let mut survey = Self {
            cards,
            takes,
            names,
            questions,
            forms,
            named,
            first_offers,
            unnamed,
            met,
            steps: 0,
        };
        for number in 0..GAMES {
            if survey.steps < STEPS {
                survey.play(game, seats, max_turns, Sampler::new(number));
            }
        }
        survey.names.read_the_rest(&mut survey.takes);
        survey
    }

    /// Reads a move that has not been met before.
    fn meet(&mut self, question: Key, parts: &Parts, json: &Json) {
        let all = match json {
            Json::Array(parts) => Vec::from_iter(parts),
            Json::Object(fields) => fields.values().collect(),
            whole => vec![whole],
        };
        let texts = all.into_iter().map(Json::as_str);
        texts.clone().flatten().for_each(|text| self.names.read(text, &mut self.takes));
        let (form, card) = (self.takes.form(question, parts), self.takes.named(parts).next());
        if card.is_some() {
            let verb = match self.takes.has_verb(parts) {
                true => texts.clone().next().flatten().map(String::from),
                false => look_up(&self.takes.verbs, parts[0].1.key())
                    .map(|verb| self.names.verbs[&verb].clone()),
            };
            let verb = printable(&verb.unwrap_or_default());
            let form = self.forms.entry(form).or_insert(Form { question, verb, ..Form::default() });
            form.cards.extend(self.takes.named(parts));
        }
        if let Some(key) = answer_key(question, parts) {
            let name = printable(&Vec::from_iter(texts.map_while(|text| text)).join(" "));
            let named = Named {
                question,
                form,
                name,
                card,
                has_met_an_answer: false,
                made: 0,
                followed_by: BTreeMap::new(),
                next_cards: BTreeSet::new(),
            };
            self.named.entry(key).or_insert(named);
        }
    }

    fn note_choice(
        &mut self,
        seat: Seat,
        features: &Features,
        chosen: usize,
        pending: &mut Pending,
    ) {
        let (question, takes) = (features.question, &self.takes);
        let first_offers = self.first_offers.last_mut().expect("a game has begun");
        let answers = features.moves().filter(|parts| takes.named(parts).next().is_none()).count();
        for parts in features.moves() {
            for card in takes.named(parts) {
                first_offers
                    .entry((card, seat.index(), takes.form(question, parts)))
                    .or_insert(self.steps);
            }
            if let Some(named) =
                answer_key(question, parts).and_then(|key| self.named.get_mut(&key))
            {
                named.has_met_an_answer |= answers > usize::from(named.card.is_none());
            }
        }
        let parts = features.moves().nth(chosen).unwrap_or_default();
        let answer = answer_key(question, parts);
        let last = std::mem::replace(&mut pending.last_answer, answer.map(|answer| (seat, answer)));
        if let Some(last) =
            last.filter(|last| last.0 == seat).and_then(|last| self.named.get_mut(&last.1))
        {
            *last.followed_by.entry(question).or_default() += 1;
            last.next_cards.extend(features.moves().flat_map(|parts| takes.named(parts)));
        }
        if let Some(named) = answer.and_then(|answer| self.named.get_mut(&answer)) {
            named.made += 1;
        }
        match takes.named(parts).next().map(|card| self.cards[card].item) {
            None => pending.nameless.push((seat, question.with_parts(parts))),
            Some(None) => {}
            Some(Some(item)) => {
                let (form, company) = (takes.form(question, parts), takes.company(features));
                self.forms
                    .entry(form)
                    .or_default()
                    .purchases
                    .entry(company)
                    .or_default()
                    .choices += 1;
                pending.items.push(((seat, item), form, company));
            }
        }
    }

    fn note_gains(&mut self, Gains(gains): Gains, pending: &mut Pending) {
        for gain in &gains {
            if let Some(place) = pending.items.iter().rposition(|(awaited, ..)| awaited == gain) {
                let (_, form, company) = pending.items.remove(place);
                self.forms.entry(form).or_default().purchases.entry(company).or_default().gains +=
                    1;
            }
        }
        for (seat, whole) in pending.nameless.drain(..) {
            let (times, items) = self.unnamed.entry(whole).or_default();
            *times += 1;
            let gained = gains.iter().filter(|&&(gainer, _)| gainer == seat);
            gained.for_each(|&(_, item)| *items.entry(item).or_default() += 1);
        }
    }

    fn play<G: Playbook>(&mut self, game: &G, seats: usize, max_turns: u32, mut dice: Sampler) {
        let (mut state, mut turns, mut pending) = (game.start(), 0, Pending::default());
        game.start_playout(&mut state);
        let (mut features, mut moves) = (Features::default(), Vec::new());
        self.first_offers.push(BTreeMap::new());
        while turns < max_turns && self.steps < STEPS && !matches!(game.next(&state), Next::Over(_))
        {
            let mut gains = Gains::default();
            let turn = take_step(game, &mut state, &mut dice, &mut gains, |state, seat, dice| {
                moves.clear();
                game.moves(state, seat, &mut moves);
                features.start(seat, seats);
                game.features(state, seat, &moves, &mut features);
                self.questions.entry(features.question).or_insert_with(|| {
                    let view = Observation::new(game, state, seat).to_json();
                    printable(view["question"].as_str().unwrap_or_default())
                });
                for (parts, &each) in features.moves().zip(&moves) {
                    let texts = parts.iter().map(|(_, part)| part.word().unwrap_or_default());
                    if self.met.insert(texts.fold(features.question, Key::with)) {
                        self.meet(features.question, parts, &game.move_as_json(state, each));
                    }
                }
                let chosen = dice.below(moves.len() as u32) as usize;
                self.note_choice(seat, &features, chosen, &mut pending);
                moves[chosen]
            });
            self.note_gains(gains, &mut pending);
            self.steps += 1;
            if turn == Turn::Ends {
                turns += 1;
                pending.items.clear();
            }
        }
    }
}
