//! Three random players, with three hands of nine cards each.

use super::{Dice, kinds, remove};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Card {
    Tulip,
    Rose,
    Daisy,
    Herb(i32),
    Compost,
    Bees(i32),
    Bulb,
    Trowel,
}

use Card::*;

const DECK: [(Card, usize); 12] = [
    (Tulip, 14),
    (Rose, 14),
    (Daisy, 14),
    (Herb(1), 5),
    (Herb(2), 10),
    (Herb(3), 5),
    (Compost, 6),
    (Bees(1), 6),
    (Bees(2), 12),
    (Bees(3), 8),
    (Bulb, 10),
    (Trowel, 4),
];

fn copies(cards: &[Card], card: Card) -> i32 {
    cards.iter().filter(|&&each| each == card).count() as i32
}

/// The cards are in the order in which they were planted.
fn score(garden: &[Card]) -> i32 {
    let (mut points, mut compost) = (0, 0);
    for card in garden {
        match *card {
            Compost => compost += 1,
            Herb(worth) if compost > 0 => (points, compost) = (points + 3 * worth, compost - 1),
            Herb(worth) => points += worth,
            _ => {}
        }
    }
    let daisies = copies(garden, Daisy).min(5);
    points
        + copies(garden, Tulip) / 2 * 5
        + copies(garden, Rose) / 3 * 10
        + daisies * (daisies + 1) / 2
}

fn share(points: &mut [i32; 3], prize: i32, amounts: [i32; 3], amount: i32) {
    let sharers = Vec::from_iter((0..3).filter(|&seat| amounts[seat] == amount));
    sharers.iter().for_each(|&seat| points[seat] += prize / sharers.len() as i32);
}

/// The mean score, the winner's, and the trowels that were used.
pub fn play(dice: &mut Dice) -> [f64; 3] {
    let mut deck = Vec::from_iter(DECK.iter().flat_map(|&(card, copies)| vec![card; copies]));
    let (mut points, mut bulbs, mut trowels) = ([0; 3], [0; 3], 0);
    for _ in 0..3 {
        let mut hands =
            [(); 3].map(|()| Vec::from_iter((0..9).map(|_| dice.draw(&mut deck).unwrap())));
        let mut gardens = [(); 3].map(|()| Vec::new());
        while !hands[0].is_empty() {
            for (hand, garden) in hands.iter_mut().zip(&mut gardens) {
                let mut picks = Vec::new();
                for first in kinds(hand) {
                    picks.push((first, None));
                    for second in kinds(hand).into_iter().filter(|_| garden.contains(&Trowel)) {
                        picks.extend(
                            (first != second || copies(hand, first) > 1)
                                .then_some((first, Some(second))),
                        );
                    }
                }
                let (first, second) = dice.pick(&picks);
                garden.push(remove(hand, first));
                if let Some(second) = second {
                    garden.push(remove(hand, second));
                    hand.push(remove(garden, Trowel));
                    trowels += 1;
                }
            }
            hands.rotate_right(1);
        }
        let bees = gardens
            .each_ref()
            .map(|garden| (1..=3).map(|bees| bees * copies(garden, Bees(bees))).sum());
        let mut ranked: [i32; 3] = bees;
        ranked.sort_unstable();
        if ranked[2] > 0 {
            share(&mut points, 6, bees, ranked[2]);
        }
        if (1..ranked[2]).contains(&ranked[1]) {
            share(&mut points, 3, bees, ranked[1]);
        }
        for (seat, garden) in gardens.iter().enumerate() {
            points[seat] += score(garden);
            bulbs[seat] += copies(garden, Bulb);
        }
    }
    let (most, fewest) = (*bulbs.iter().max().unwrap(), *bulbs.iter().min().unwrap());
    if most > fewest {
        share(&mut points, 6, bulbs, most);
        share(&mut points, -6, bulbs, fewest);
    }
    [
        f64::from(points.iter().sum::<i32>()) / 3.0,
        f64::from(*points.iter().max().unwrap()),
        f64::from(trowels),
    ]
}
