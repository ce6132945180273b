//! Each card against its best replacement, in the best deck that has it.

use super::model::Model;
use super::result::{RatedCard, RatedDeck};
use super::tables::{DeckLab, EVEN, SCALE, Shares};
use crate::error::Result;
use crate::game::decks::{Card, Deck};
use crate::lab::Thresholds;
use crate::lab::verdict::Verdict;
use crate::stats::Estimate;

/// The parts of the budget: for picking the decks, for picking the replacements, and for each look at the two.
const PICKING: [f64; 2] = [0.03, 0.03];
const LOOKS: [f64; 3] = [0.07, 0.05, 0.04];
/// A card that the mix does not play is tried in so many of the best decks, and each is tried with so many replacements.
const TRIED_IN: usize = 3;
const REPLACEMENTS: usize = 3;
/// A card is too strong only if this part of the mix plays it. Where other decks do well without it, it is one deck's key card.
const EVERYWHERE: f64 = 2.0 / 3.0;

/// Decks that have all of these cards: the best of those that were found with the cards added, and the best that was tried.
pub fn decks_with(lab: &DeckLab, model: &Model, decks: &[RatedDeck], cards: &[Card]) -> Vec<Deck> {
    let has_all = |deck: &&Deck| cards.iter().all(|&card| deck.has(card));
    if let Some(played) = decks.iter().find(|one| one.weight > 0.0 && has_all(&&one.deck)) {
        return vec![played.deck.clone()];
    }
    let adding = decks.iter().filter_map(|one| model.with(lab, &one.deck, cards)).take(TRIED_IN);
    adding
        .chain(model.ranked(model.known().filter(has_all)).first().map(|&deck| deck.clone()))
        .collect()
}

/// The deck with each of the cards that the model thinks best in this one's place.
fn replacements(lab: &DeckLab, model: &Model, deck: &Deck, card: Card) -> Vec<Deck> {
    let mut wanted = model.cards_for(deck, None);
    let next = || {
        let other = lab.space.without(deck, &[card], &wanted)?;
        wanted.retain(|&card| other.copies_of(card) <= deck.copies_of(card));
        Some(other)
    };
    std::iter::from_fn(next).take(REPLACEMENTS).collect()
}

/// The worths under which a card is dead, and weak.
fn edges() -> [f64; 2] {
    [1.0, 0.5].map(|leeways| EVEN - leeways * SCALE.leeway())
}

fn may_be_dead(card: &RatedCard) -> bool {
    let [dead, _] = edges();
    card.verdict == Verdict::Weak && card.worth.is_some_and(|worth| worth.value < dead)
}

/// `deck` is the share of the card's deck against the mix. A figure within half of the leeway of an edge may count either way.
fn verdict(worth: Estimate, deck: Estimate, in_mix: f64) -> Verdict {
    let [dead, weak] = edges();
    let strong = SCALE.at(Thresholds::USUAL.must_buy);
    match () {
        () if in_mix >= EVERYWHERE && worth.low >= strong => Verdict::TooStrong,
        () if in_mix >= EVERYWHERE && worth.value >= strong => Verdict::Undecided,
        () if worth.value < dead && worth.high < weak => Verdict::Dead,
        // That the mix plays a card speaks for it, so more evidence is needed against it.
        () if worth.value < weak && worth.high < if in_mix > 0.0 { weak } else { EVEN } => {
            Verdict::Weak
        }
        () if in_mix > 0.0 && worth.value >= weak => Verdict::Sound,
        () if deck.high < dead => Verdict::Weak,
        () if worth.value >= weak && worth.low >= dead && deck.value >= dead => Verdict::Sound,
        () => Verdict::Undecided,
    }
}

/// The best of each list of decks, once those of the lists that have several have been played.
fn best_of_each(
    lab: &mut DeckLab,
    model: &mut Model,
    lists: &[Vec<Deck>],
    mix: &[Deck],
    part: f64,
) -> Result<Vec<Option<Deck>>> {
    let open = Vec::from_iter(lists.iter().filter(|decks| decks.len() > 1).flatten().cloned());
    model.try_out(lab, &open, mix, lab.games(part))?;
    Ok(lists.iter().map(|decks| model.ranked(decks).first().map(|&deck| deck.clone())).collect())
}

pub fn rate(
    lab: &mut DeckLab,
    model: &mut Model,
    decks: &[RatedDeck],
    mix: &[Deck],
) -> Result<Vec<RatedCard>> {
    lab.doing("Replacing each card");
    let with_its_packages = |card: Card| {
        let packages = model.packages.iter().filter(|package| package.contains(&card));
        let alone = decks_with(lab, model, decks, &[card]);
        let is_played = mix.iter().any(|deck| deck.has(card));
        let in_packages = packages
            .filter(|_| !is_played)
            .flat_map(|package| decks_with(lab, model, decks, package));
        Vec::from_iter(alone.into_iter().chain(in_packages.take(TRIED_IN)))
    };
    let homes = Vec::from_iter(lab.space.cards().map(with_its_packages));
    let homes = best_of_each(lab, model, &homes, mix, PICKING[0])?;
    let others = (0..).zip(&homes).map(|(card, home)| {
        home.as_ref().map_or(Vec::new(), |deck| replacements(lab, model, deck, card))
    });
    let others = Vec::from_iter(others);
    let others = best_of_each(lab, model, &others, mix, PICKING[1])?;

    let unrated = |(card, (home, other)): (Card, (Option<Deck>, Option<Deck>))| RatedCard {
        card,
        verdict: Verdict::Untested,
        in_mix: decks
            .iter()
            .filter(|one| one.deck.has(card))
            .fold(0.0, |sum, one| sum + one.weight)
            .min(1.0),
        decks: home.zip(other).map(Into::into),
        worth: None,
        share: None,
    };
    let mut cards = Vec::from_iter((0..).zip(homes.into_iter().zip(others)).map(unrated));
    let (mut shares, confidence) = (Shares::default(), lab.confidence().shared_by(LOOKS.len()));
    for part in LOOKS {
        let open = cards
            .iter()
            .filter(|card| card.verdict.is_open() || may_be_dead(card))
            .filter_map(|card| card.decks.clone());
        let mut open = Vec::from_iter(open.flatten());
        open.sort();
        // A deck that many cards are measured in has more games, though not one share for each.
        let copies = |same: &[Deck]| vec![same[0].clone(); same.len().isqrt()];
        let open = Vec::from_iter(open.chunk_by(Deck::eq).flat_map(copies));
        shares.play(lab, &open, mix, lab.games(part))?;
        for card in &mut cards {
            let Some([with, without]) = card
                .decks
                .as_ref()
                .map(|decks| decks.each_ref().map(|deck| shares.of(deck, confidence)))
            else {
                continue;
            };
            card.share = Some(with);
            let worth = with.minus_independent(without).plus(EVEN).clamped(0.0, 1.0);
            (card.worth, card.verdict) = (Some(worth), verdict(worth, with, card.in_mix));
        }
    }
    for card in &mut cards {
        let is_staple = lab.space.game.card_rows()[usize::from(card.card)].is_staple;
        card.verdict =
            if is_staple { Verdict::Staple } else { card.verdict.doubted(lab.panel.doubt()) };
    }
    let size = |card: &RatedCard| card.worth.map_or(0.0, |worth| worth.value);
    cards.sort_by(|one, other| size(other).total_cmp(&size(one)));
    Ok(cards)
}
