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
/// Those for a card that looks dead or too strong: for each round of a race among other decks, and for one more look.
const RACE: [f64; 3] = [0.01; 3];
const LAST_LOOK: f64 = 0.04;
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

/// The deck with each other card in this one's place, those first that the model thinks best.
fn replacements<'a>(
    lab: &'a DeckLab,
    model: &Model,
    deck: &'a Deck,
    card: Card,
) -> impl Iterator<Item = Deck> + use<'a> {
    let rest = deck.cards().iter().copied().filter(|&other| other != card);
    let mut wanted = model.cards_for(&Deck::new(rest.collect(), deck.faction), None);
    let next = move || {
        let other = lab.space.without(deck, &[card], &wanted)?;
        wanted.retain(|&card| other.copies_of(card) <= deck.copies_of(card));
        Some(other)
    };
    std::iter::from_fn(next)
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

/// The best of each list of decks. Each part of the budget in `rounds` plays the lists that still have several, and
/// then halves them.
fn best_of_each(
    lab: &mut DeckLab,
    model: &mut Model,
    mut lists: Vec<Vec<Deck>>,
    mix: &[Deck],
    rounds: &[f64],
) -> Result<Vec<Option<Deck>>> {
    for &part in rounds {
        let open = Vec::from_iter(lists.iter().filter(|decks| decks.len() > 1).flatten().cloned());
        model.try_out(lab, &open, mix, lab.games(part))?;
        for decks in &mut lists {
            *decks =
                model.ranked(&*decks).into_iter().take(decks.len().div_ceil(2)).cloned().collect();
        }
    }
    Ok(lists.into_iter().map(|decks| decks.into_iter().next()).collect())
}

/// For each card and its home, that deck and the same with the best of the card's first `count` replacements.
fn with_replacements(
    lab: &mut DeckLab,
    model: &mut Model,
    homes: Vec<(Card, Option<Deck>)>,
    count: usize,
    mix: &[Deck],
    rounds: &[f64],
) -> Result<Vec<Option<[Deck; 2]>>> {
    let others = homes.iter().map(|(card, home)| {
        home.as_ref()
            .map_or(Vec::new(), |deck| replacements(lab, model, deck, *card).take(count).collect())
    });
    let others = Vec::from_iter(others);
    let others = best_of_each(lab, model, others, mix, rounds)?;
    Ok(homes.into_iter().zip(others).map(|((_, home), other)| Some([home?, other?])).collect())
}

/// Plays the two decks of each card that `is_open`, and judges all cards by their games so far.
fn look(
    lab: &mut DeckLab,
    cards: &mut [RatedCard],
    is_open: impl Fn(&RatedCard) -> bool,
    shares: &mut Shares,
    mix: &[Deck],
    part: f64,
) -> Result<()> {
    let open = cards.iter().filter(|card| is_open(card)).filter_map(|card| card.decks.clone());
    let mut open = Vec::from_iter(open.flatten());
    open.sort();
    // A deck that many cards are measured in has more games, though not one share for each.
    let copies = |same: &[Deck]| vec![same[0].clone(); same.len().isqrt()];
    let open = Vec::from_iter(open.chunk_by(Deck::eq).flat_map(copies));
    shares.play(lab, &open, mix, lab.games(part))?;
    let confidence = lab.confidence().shared_by(LOOKS.len() + 1);
    for card in cards {
        let Some(decks) = &card.decks else { continue };
        let [with, without] = decks.each_ref().map(|deck| shares.of(deck, confidence));
        card.share = Some(with);
        let worth = with.minus_independent(without).plus(EVEN).clamped(0.0, 1.0);
        (card.worth, card.verdict) = (Some(worth), verdict(worth, with, card.in_mix));
    }
    Ok(())
}

/// The best deck that can take the card, with the card in the place of each of its own.
fn in_every_place(lab: &DeckLab, model: &Model, decks: &[RatedDeck], card: Card) -> Vec<Deck> {
    let places_in = |deck: &Deck| {
        let worst_first = Vec::from_iter(model.cards_for(deck, None).into_iter().rev());
        let in_place_of = |(out, _): (Card, usize)| {
            let mut spare = worst_first.clone();
            spare.sort_by_key(|&other| other != out);
            lab.space.with(deck, &[card], &spare)
        };
        Vec::from_iter(deck.counts().filter_map(in_place_of))
    };
    decks.iter().map(|one| places_in(&one.deck)).find(|homes| !homes.is_empty()).unwrap_or_default()
}

/// Other pairs of decks for cards that look dead, or else too strong.
///
/// The regression can miss that one card stands in for another, as two finishers do. It then puts the second in the
/// place of a deck's worst card, and replaces the first with a poor one. So a dead card races in every place of a
/// deck, and a strong card's place is raced for by every other card.
fn second_opinions(
    lab: &mut DeckLab,
    model: &mut Model,
    decks: &[RatedDeck],
    cards: &[RatedCard],
    mix: &[Deck],
) -> Result<Vec<Option<[Deck; 2]>>> {
    let are_dead = cards.iter().all(|one| one.verdict == Verdict::Dead);
    let places = |one: &RatedCard| {
        let mut homes =
            if are_dead { in_every_place(lab, model, decks, one.card) } else { Vec::new() };
        homes.extend(one.decks.iter().map(|[home, _]| home.clone()));
        homes.sort();
        homes.dedup();
        homes
    };
    let homes = Vec::from_iter(cards.iter().map(places));
    let homes = best_of_each(lab, model, homes, mix, &RACE)?;
    let homes = cards.iter().map(|one| one.card).zip(homes).collect();
    let (count, rounds) =
        if are_dead { (REPLACEMENTS, &RACE[..1]) } else { (lab.space.cards().len(), &RACE[..]) };
    with_replacements(lab, model, homes, count, mix, rounds)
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
    let homes = best_of_each(lab, model, homes, mix, &[PICKING[0]])?;
    let pairs = with_replacements(
        lab,
        model,
        (0..).zip(homes).collect(),
        REPLACEMENTS,
        mix,
        &[PICKING[1]],
    )?;

    let unrated = |(card, pair): (Card, Option<[Deck; 2]>)| RatedCard {
        card,
        verdict: Verdict::Untested,
        in_mix: decks
            .iter()
            .filter(|one| one.deck.has(card))
            .fold(0.0, |sum, one| sum + one.weight)
            .min(1.0),
        decks: pair,
        worth: None,
        share: None,
    };
    let mut cards = Vec::from_iter((0..).zip(pairs).map(unrated));
    let mut shares = Shares::default();
    for part in LOOKS {
        let is_open = |card: &RatedCard| card.verdict.is_open() || may_be_dead(card);
        look(lab, &mut cards, is_open, &mut shares, mix, part)?;
    }
    for flaw in [Verdict::Dead, Verdict::TooStrong] {
        let mut flawed = Vec::from_iter(cards.extract_if(.., |card| card.verdict == flaw));
        let pairs = second_opinions(lab, model, decks, &flawed, mix)?;
        for (card, pair) in flawed.iter_mut().zip(pairs) {
            card.decks = pair.or(card.decks.take());
        }
        look(lab, &mut flawed, |_| true, &mut shares, mix, LAST_LOOK)?;
        cards.append(&mut flawed);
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
