//! One round between three random players. A card is its rank.

use super::{Dice, kinds, remove};

/// The first seat's share, the turns, and the players who were put out.
pub fn play(dice: &mut Dice) -> [f64; 3] {
    let mut deck = vec![1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8];
    let aside = dice.draw(&mut deck).unwrap();
    let mut held: [Option<u32>; 3] = [(); 3].map(|()| dice.draw(&mut deck));
    let (mut discards, mut hiding, mut turns) = ([0; 3], [false; 3], 0);
    for seat in (0..3).cycle() {
        let Some(kept) = held[seat] else { continue };
        (turns, hiding[seat]) = (turns + 1, false);
        let mut hand = vec![kept, dice.draw(&mut deck).unwrap()];
        let is_forced = hand.contains(&7) && (hand.contains(&5) || hand.contains(&6));
        let mut plays = Vec::new();
        for card in if is_forced { vec![7] } else { kinds(&hand) } {
            let before = plays.len();
            for target in (0..3).filter(|&other| held[other].is_some() && !hiding[other]) {
                match card {
                    1 if target != seat => {
                        plays.extend((2..=8).map(|guess| (card, Some(target), guess)))
                    }
                    2 | 3 | 6 if target != seat => plays.push((card, Some(target), 0)),
                    5 => plays.push((card, Some(target), 0)),
                    _ => {}
                }
            }
            if plays.len() == before {
                plays.push((card, None, 0));
            }
        }
        let (card, target, guess) = dice.pick(&plays);
        discards[seat] += remove(&mut hand, card);
        held[seat] = Some(hand[0]);
        match (card, target) {
            (1, Some(target)) if held[target] == Some(guess) => held[target] = None,
            (3, Some(target)) if held[target] < held[seat] => held[target] = None,
            (3, Some(target)) if held[target] > held[seat] => held[seat] = None,
            (4, _) => hiding[seat] = true,
            (5, Some(target)) => {
                let lost = held[target].unwrap();
                discards[target] += lost;
                held[target] = (lost != 8).then(|| dice.draw(&mut deck).unwrap_or(aside));
            }
            (6, Some(target)) => held.swap(seat, target),
            (8, _) => held[seat] = None,
            _ => {}
        }
        if deck.is_empty() || held.iter().flatten().count() == 1 {
            break;
        }
    }
    let standings = [0, 1, 2].map(|seat| (held[seat], discards[seat]));
    let best = standings.iter().max().unwrap();
    let winners = standings.iter().filter(|&standing| standing == best).count() as f64;
    let out = held.iter().filter(|card| card.is_none()).count();
    [f64::from(standings[0] == *best) / winners, f64::from(turns), out as f64]
}
