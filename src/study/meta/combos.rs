//! Pairs of cards that do far more together than apart, by a trial of one deck with both, with each and with neither.

use super::cards::decks_with;
use super::model::Model;
use super::result::{Combo, RatedCard, RatedDeck};
use super::tables::{DeckLab, EVEN, SCALE, Shares};
use crate::error::Result;
use crate::game::decks::{Card, Deck};

const PART: f64 = 0.05;
/// So many pairs are tried of those that the survey suggests, and so many of the cards that are missed most.
const SUSPECTS: usize = 4;

fn suspects(model: &Model, cards: &[RatedCard]) -> Vec<[Card; 2]> {
    let missed = Vec::from_iter(
        cards.iter().filter(|card| card.worth.is_some_and(|worth| worth.low > EVEN)),
    );
    let pairs = missed
        .iter()
        .enumerate()
        .flat_map(|(place, &one)| missed[..place].iter().map(move |&other| [one, other]));
    let together = pairs
        .filter(|[one, other]| one.decks.as_ref().is_some_and(|[deck, _]| deck.has(other.card)));
    let together =
        together.map(|[one, other]| [one.card.min(other.card), one.card.max(other.card)]);
    let mut all = Vec::from_iter(
        model.packages.iter().copied().take(SUSPECTS).chain(together.take(SUSPECTS)),
    );
    all.sort_unstable();
    all.dedup();
    all
}

pub fn find(
    lab: &mut DeckLab,
    model: &Model,
    decks: &[RatedDeck],
    cards: &[RatedCard],
    mix: &[Deck],
) -> Result<Vec<Combo>> {
    lab.doing("Trying pairs of cards");
    let trial = |pair: [Card; 2]| {
        let homes = decks_with(lab, model, decks, &pair);
        let both = (*model.ranked(&homes).first()?).clone();
        let mut wanted = model.cards_for(&both, None);
        wanted.retain(|card| !pair.contains(card));
        // Each card has a replacement of its own, which is the same whether or not the other is there.
        let second = lab.space.without(&both, &pair[..1], &wanted)?;
        let neither = lab.space.without(&second, &pair[1..], &wanted)?;
        wanted.sort_by_key(|&card| neither.copies_of(card) <= second.copies_of(card));
        let first = lab.space.without(&both, &pair[1..], &wanted)?;
        Some((pair, [both, first, second, neither]))
    };
    let trials = Vec::from_iter(suspects(model, cards).into_iter().filter_map(trial));
    let mut shares = Shares::default();
    shares.play(
        lab,
        &Vec::from_iter(trials.iter().flat_map(|(_, decks)| decks.clone())),
        mix,
        lab.games(PART),
    )?;
    let confidence = lab.confidence().shared_by(trials.len().max(1));
    let combo = |(cards, decks): &([Card; 2], [Deck; 4])| {
        let [both, first, second, neither] =
            decks.each_ref().map(|deck| shares.of(deck, confidence));
        let synergy =
            both.minus_independent(first).minus_independent(second.minus_independent(neither));
        let apart =
            (first.value - neither.value).max(0.0) + (second.value - neither.value).max(0.0);
        let is_a_combo = synergy.low > 0.0
            && synergy.value > apart.max(SCALE.leeway())
            && both.value > first.value.max(second.value);
        let [together, alone @ ..] = [both, first, second]
            .map(|share| share.minus_independent(neither).plus(EVEN).clamped(0.0, 1.0));
        is_a_combo.then_some(Combo { cards: *cards, together, alone })
    };
    let mut combos = Vec::from_iter(trials.iter().filter_map(combo));
    combos.sort_by(|one, other| other.together.value.total_cmp(&one.together.value));
    Ok(combos)
}
