//! From a survey of random play to the forms that take cards, and the answers that can be judged.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::{Form, Named, Purchases, Survey};
use super::{Answer, Takes};
use crate::game::{GameSpec, Key, Subject};
use crate::input::names;
use crate::players::Playbook;

/// An exception to a question's rule needs this many choices behind it.
const LEAST_CHOICES: u32 = 10;
/// The most answers that are judged: of one question, and in all.
const MOST_ANSWERS: (usize, usize) = (24, 100);

impl Purchases {
    fn are_usual(self) -> bool {
        2 * self.gains > self.choices
    }
}

impl Form {
    fn buys(&self) -> bool {
        let sum = |of: fn(&Purchases) -> u32| self.purchases.values().map(of).sum();
        Purchases { choices: sum(|each| each.choices), gains: sum(|each| each.gains) }.are_usual()
    }
}

/// Whether something follows on nine of ten of these `times`.
fn is_sure(follows: u32, times: u32) -> bool {
    times > 0 && 10 * follows >= 9 * times
}

impl Survey<'_> {
    fn wording(&self, form: &Form) -> String {
        let mut words = vec![self.questions[&form.question].as_str(), &form.verb];
        words.retain(|words| !words.is_empty());
        words.dedup();
        words.join(": ")
    }

    /// The forms that are about cards, and do not just have an answer with the name of one.
    fn forms_of_cards(&self) -> BTreeSet<Key> {
        let mut others: BTreeMap<Key, usize> = BTreeMap::new();
        for named in self.named.values().filter(|named| named.card.is_none()) {
            *others.entry(named.form).or_default() += 1;
        }
        let is_of_cards = |(key, form): &(&Key, &Form)| {
            form.cards.len() >= others.get(key).map_or(0, |&others| others)
        };
        self.forms.iter().filter(is_of_cards).map(|(&key, _)| key).collect()
    }

    /// Each card with each of its first forms. A form is not first if a seat that is offered the card under another
    /// too mostly meets that other sooner.
    fn first_forms(&self) -> Vec<(usize, Key)> {
        let mut sooner: BTreeMap<(usize, [Key; 2]), u32> = BTreeMap::new();
        for offers in &self.first_offers {
            let offers = Vec::from_iter(
                offers.iter().map(|(&(card, seat, form), &step)| (card, seat, form, step)),
            );
            for alike in offers.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
                for &(card, _, form, step) in alike {
                    for later in alike.iter().filter(|other| other.3 > step) {
                        *sooner.entry((card, [form, later.2])).or_default() += 1;
                    }
                }
            }
        }
        let (of_cards, mut firsts) = (self.forms_of_cards(), Vec::new());
        for card in 0..self.takes.cards() {
            let mut forms = Vec::from_iter(
                self.forms
                    .iter()
                    .filter(|(_, form)| form.cards.contains(&card))
                    .map(|(&key, _)| key),
            );
            if forms.iter().any(|form| of_cards.contains(form)) {
                forms.retain(|form| of_cards.contains(form));
            }
            let times = |forms: [Key; 2]| sooner.get(&(card, forms)).map_or(0, |&times| times);
            let is_first = |&&form: &&Key| {
                forms.iter().all(|&other| times([other, form]) <= 2 * times([form, other]))
            };
            firsts.extend(forms.iter().filter(is_first).map(|&form| (card, form)));
        }
        firsts
    }

    /// Those that the script names; or else those after which it calls `gain`; or else the first to offer each card.
    fn settle_forms(&mut self, cards: &[Subject], taken_by: &[String]) {
        let forms_that = |take: &dyn Fn(&Form) -> bool| {
            Vec::from_iter(self.forms.iter().filter(|(_, form)| take(form)).map(|(&key, _)| key))
        };
        let is_named = |form: &Form| {
            let own = [&self.questions[&form.question], &form.verb, &self.wording(form)];
            taken_by.iter().any(|typed| own.iter().any(|own| names::same(typed, own)))
        };
        if !taken_by.is_empty() {
            self.takes.taking = forms_that(&is_named);
            return;
        }
        self.takes.taking = forms_that(&Form::buys);
        for (key, form) in &self.forms {
            let goes_against = |(_, seen): &(&Key, &Purchases)| {
                seen.choices >= LEAST_CHOICES && seen.are_usual() != form.buys()
            };
            let companies = form.purchases.iter().filter(goes_against);
            self.takes.exceptions.extend(companies.map(|(&company, _)| key.with(company)));
        }
        for (&whole, (times, items)) in &self.unnamed {
            let sure = items.iter().filter(|&(_, &gains)| is_sure(gains, *times));
            let card = |(&item, _)| cards.iter().position(|card| card.item == Some(item));
            self.takes.unnamed.extend(sure.filter_map(card).map(|card| (whole, card)));
        }
        let Takes { taking, exceptions, unnamed, .. } = &self.takes;
        if taking.is_empty() && exceptions.is_empty() && unnamed.is_empty() {
            let firsts = self.first_forms();
            self.takes.taking =
                BTreeSet::from_iter(firsts.iter().map(|first| first.1)).into_iter().collect();
            self.takes.own_forms = if self.takes.taking.len() > 1 { firsts } else { Vec::new() };
        }
    }

    /// A card brings a choice if some question surely follows it, and hardly ever follows most moves with its form. That
    /// may be the same question again. Any other is part of every game if it ever follows a plain answer, such as a pass.
    fn settle_own_choices(&mut self) {
        let times =
            |named: &Named, next: Key| named.followed_by.get(&next).map_or(0, |&times| times);
        let leads_to = |named: &Named, next: Key| is_sure(times(named, next), named.made);
        let is_own = |named: &Named, next: Key| {
            let is_plain = |other: &Named| {
                other.card.is_none() && other.question != next && times(other, next) > 0
            };
            let alike =
                self.named.values().filter(|other| other.form == named.form && other.made > 0);
            let (leading, others): (Vec<_>, Vec<_>) =
                alike.partition(|other| leads_to(other, next));
            let made: u32 = others.iter().map(|other| other.made).sum();
            leads_to(named, next)
                && (next == named.question || !self.named.values().any(is_plain))
                && leading.len() <= others.len()
                && is_sure(made - others.iter().map(|other| times(other, next)).sum::<u32>(), made)
        };
        let cards = self.named.values().filter_map(|named| {
            named.card.filter(|_| named.followed_by.keys().any(|&next| is_own(named, next)))
        });
        self.takes.bring_choices = BTreeSet::from_iter(cards).into_iter().collect();
    }

    /// Those of each question that has a few, apart from what is done with cards. A pass among cards belongs to those.
    fn settle_answers(&mut self) {
        let of_cards = self.forms_of_cards();
        let is_an_answer = |(key, named): &(&Key, &Named)| {
            let is_about = |card| {
                of_cards.contains(&named.form) || self.takes.is_taken_under(named.form, card)
            };
            named.has_met_an_answer
                && !named.card.is_some_and(is_about)
                && self.takes.unnamed.iter().all(|unnamed| unnamed.0 != **key)
        };
        let mut answers = Vec::from_iter(self.named.iter().filter(is_an_answer));
        answers.sort_by_key(|(_, named)| (&self.questions[&named.question], &named.name));
        let mut questions =
            Vec::from_iter(answers.chunk_by(|one, other| one.1.question == other.1.question));
        questions.retain(|answers| answers.len() > 1);
        questions.sort_by_key(|answers| {
            std::cmp::Reverse(answers.iter().map(|(_, named)| named.made).sum::<u32>())
        });
        let takes_cards = |question: &Key| {
            self.takes.taking.iter().any(|form| self.forms[form].question == *question)
        };
        let leads_to_cards = |named: &Named| {
            let next = named
                .followed_by
                .iter()
                .filter(|(next, _)| **next != named.question && takes_cards(next));
            is_sure(next.map(|(_, times)| times).sum(), named.made)
        };
        let (mut found, mut left_out) = (Vec::new(), Vec::new());
        for answers in questions {
            let question = &self.questions[&answers[0].1.question];
            if answers.len() > MOST_ANSWERS.0 || found.len() + answers.len() > MOST_ANSWERS.1 {
                left_out.push(question.clone());
                continue;
            }
            let has_others =
                answers.iter().any(|(_, named)| named.made > 0 && !leads_to_cards(named));
            found.extend(answers.iter().map(|&(&key, named)| {
                let leads_to_cards = has_others && leads_to_cards(named);
                let cards = if leads_to_cards { named.next_cards.clone() } else { BTreeSet::new() };
                (
                    key,
                    Answer {
                        question: question.clone(),
                        name: named.name.clone(),
                        leads_to_cards,
                        cards,
                    },
                )
            }));
        }
        for (key, answer) in found {
            self.takes.answer_keys.push((key, self.takes.keys.len()));
            self.takes.keys.push(key);
            self.takes.answers.push(answer);
        }
        self.takes.answer_keys.sort_unstable();
        self.takes.left_out = left_out;
    }
}

impl Takes {
    /// The same rules always give the same answer.
    pub fn find<G: Playbook>(game: &G, spec: &GameSpec, seats: usize, max_turns: u32) -> Self {
        let cards = spec.cards();
        let mut survey = Survey::of(game, &cards, seats, max_turns);
        survey.takes.keys = cards.iter().map(|card| Key::text(card.name.as_bytes())).collect();
        survey.settle_forms(&cards, &spec.taken_by);
        if G::NAMES_ITS_MOVES {
            survey.settle_own_choices();
            survey.settle_answers();
        }
        let worded = |takes_cards: bool| {
            let forms = survey
                .forms
                .iter()
                .filter(|(key, _)| survey.takes.taking.contains(key) == takes_cards);
            let wordings = forms.map(|(_, form)| survey.wording(form));
            let wordings = wordings.filter(|wording| G::NAMES_ITS_MOVES && !wording.is_empty());
            Vec::from_iter(BTreeSet::from_iter(wordings))
        };
        Self { questions: worded(true), other_questions: worded(false), ..survey.takes }
    }
}
