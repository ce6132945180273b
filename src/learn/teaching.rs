//! Teaching a learner every card and answer.
//!
//! Left alone, it settles on its early favourites, and a good card that it never tried then looks dead.
//! So half of its games make a seat take some card, others ban one, and half have a few other prices.

use std::ops::Range;

use crate::engine::Seed;
use crate::game::{Chance, Key, Sampler, Seat, Settings, Subject};
use crate::players::filter::{Restrictions, Takes};

/// Rules with other prices, each of which needs its own copy of the game.
const PRICE_LISTS: u64 = 96;
/// A brief training has one for so many of its games, but at least the second number.
const GAMES_OF_A_LIST: (u64, u64) = (100, 6);
/// About how many prices each of them changes.
const CHANGES: f64 = 3.0;

/// The part of the games in which a seat is made to take a card, and in which one is banned.
pub const FORCED: f64 = 0.5;
const BANNED: f64 = 0.2;
/// The part in which a seat is made to give an answer once.
pub const ANSWERED: f64 = 0.1;

/// The cards whose price under `changed` differs from that under `rules`, and by how much.
pub fn dearer(cards: &[Subject], rules: &Settings, changed: &Settings) -> Vec<(usize, i32)> {
    let by = |card: &Subject| Some(card.price(changed)? as i32 - card.price(rules)? as i32);
    (0..)
        .zip(cards)
        .filter_map(|(place, card)| Some((place, by(card).filter(|&by| by != 0)?)))
        .collect()
}

/// There are none if no card has a price. `games` are those of a brief training.
pub fn price_lists(
    cards: &[Subject],
    rules: &Settings,
    seed: u32,
    games: Option<u64>,
) -> Vec<Settings> {
    let priced = Vec::from_iter(cards.iter().filter_map(|card| Some((card, card.price(rules)?))));
    let (mut rng, probabilities) =
        (Sampler::new(seed.into()), (CHANGES / priced.len() as f64).min(0.5));
    let mut list = |_| {
        let mut changed = rules.clone();
        for &(card, today) in &priced {
            let near = 2.max(today / 3);
            let (least, most) = match rng.below(2) {
                0 => (today.saturating_sub(near), today.saturating_add(near)),
                _ => (0, today.saturating_mul(2).saturating_add(6).min(u32::MAX - 1)),
            };
            let price = least + rng.below(most - least + 1);
            if rng.uniform() < probabilities {
                changed =
                    card.priced_at(price.clamp(card.price_limits.0, card.price_limits.1), &changed);
            }
        }
        changed
    };
    let lists = games.map_or(PRICE_LISTS, |games| {
        (games / GAMES_OF_A_LIST.0).clamp(GAMES_OF_A_LIST.1, PRICE_LISTS)
    });
    (0..if priced.is_empty() { 0 } else { lists }).map(&mut list).collect()
}

/// For the game with this number. The `favoured` subjects are tried as often as all the others.
pub fn restrictions(
    seed: Seed,
    number: u64,
    takes: &Takes,
    seats: usize,
    favoured: &[usize],
) -> Restrictions {
    let mut rng = Sampler::new(Key(seed.0).with(Key(number)).0);
    let (kind, seat) = (rng.uniform(), Seat(rng.below(seats as u32) as u8));
    let (cards, answers) = (takes.cards(), takes.answers.len());
    let one_of = |subjects: Range<usize>, rng: &mut Sampler| {
        let favoured =
            Vec::from_iter(favoured.iter().copied().filter(|one| subjects.contains(one)));
        match favoured.is_empty() || rng.below(2) == 0 {
            true => subjects.start + rng.below(subjects.len() as u32) as usize,
            false => rng.pick(&favoured),
        }
    };
    if kind >= 1.0 - ANSWERED && answers > 0 {
        return Restrictions {
            cards: vec![one_of(cards..cards + answers, &mut rng)],
            forced: [seat].into_iter().collect(),
            copies: 1,
            patience: rng.pick(&[1, 3]),
            ..Restrictions::default()
        };
    } else if cards == 0 {
        return Restrictions::default();
    }
    let count = 1 + usize::from(rng.below(3) == 0);
    let cards = (0..count).map(|_| one_of(0..cards, &mut rng)).collect();
    let mut restrictions = Restrictions { cards, ..Restrictions::default() };
    if kind < FORCED {
        restrictions.forced = [seat].into_iter().collect();
        (restrictions.copies, restrictions.patience) = (rng.pick(&[1, 1, 2]), rng.pick(&[1, 1, 3]));
    } else if kind < FORCED + BANNED {
        let are_all = seats == 1 || rng.below(4) == 0;
        restrictions.banned = Seat::all(seats).filter(|&other| are_all || other != seat).collect();
    }
    restrictions
}
