//! Two random players. Goods are numbered as in the sheet, and coins come last.

use std::sync::LazyLock;

use super::{Dice, remove};

const COIN: usize = 5;
const PATRONS: [[i32; 5]; 10] = [
    [4, 4, 0, 0, 0],
    [0, 4, 4, 0, 0],
    [0, 0, 4, 4, 0],
    [0, 0, 0, 4, 4],
    [4, 0, 0, 0, 4],
    [3, 3, 0, 3, 0],
    [0, 3, 3, 0, 3],
    [3, 0, 3, 3, 0],
    [0, 3, 0, 3, 3],
    [3, 0, 3, 0, 3],
];

struct Card {
    tier: usize,
    makes: usize,
    points: i32,
    cost: [i32; 5],
}

static CARDS: LazyLock<Vec<Card>> = LazyLock::new(|| {
    let mut rows = include_str!("../../scenarios/games/engine-builder.csv")
        .lines()
        .map(|row| Vec::from_iter(row.split(',')));
    let headings = rows.next().unwrap();
    let card = |row: Vec<&str>| Card {
        tier: row[1].parse::<usize>().unwrap() - 1,
        makes: headings[4..].iter().position(|&good| good == row[2]).unwrap(),
        points: row[3].parse().unwrap(),
        cost: std::array::from_fn(|good| row[4 + good].parse().unwrap()),
    };
    rows.map(card).collect()
});

#[derive(Default)]
struct Player {
    tokens: [i32; 6],
    makes: [i32; 5],
    points: i32,
    reserved: Vec<usize>,
}

impl Player {
    /// The tokens that it would pay for a card, if it has them.
    fn price(&self, card: usize) -> Option<[i32; 6]> {
        let mut paid = [0; 6];
        for good in 0..5 {
            let due = (CARDS[card].cost[good] - self.makes[good]).max(0);
            paid[good] = due.min(self.tokens[good]);
            paid[COIN] += due - paid[good];
        }
        (paid[COIN] <= self.tokens[COIN]).then_some(paid)
    }
}

#[derive(Clone, Copy)]
enum Action {
    Take([i32; 6]),
    Buy(usize, [i32; 6]),
    Reserve(usize),
    ReserveBlind(usize),
}

fn only(good: usize, amount: i32) -> [i32; 6] {
    std::array::from_fn(|each| if each == good { amount } else { 0 })
}

/// The turns, the cards bought, and the patrons won.
pub fn play(dice: &mut Dice) -> [f64; 3] {
    let mut decks = [0, 1, 2]
        .map(|tier| Vec::from_iter((0..CARDS.len()).filter(|&card| CARDS[card].tier == tier)));
    let mut offer = Vec::from_iter((0..12).map(|place| dice.draw(&mut decks[place % 3]).unwrap()));
    let mut boxed = PATRONS.to_vec();
    let mut patrons = Vec::from_iter((0..3).map(|_| dice.draw(&mut boxed).unwrap()));
    let mut players = [Player::default(), Player::default()];
    let (mut turns, mut bought, mut passes) = (0, 0, 0);
    while passes < 2 && (turns % 2 == 1 || players.iter().all(|player| player.points < 15)) {
        let bank: [i32; 6] = std::array::from_fn(|good| {
            4 + i32::from(good == COIN) - players[0].tokens[good] - players[1].tokens[good]
        });
        let player = &mut players[turns % 2];
        let left: u32 = (0..5).filter(|&good| bank[good] > 0).map(|good| 1 << good).sum();
        let sets = (1..32u32)
            .filter(|set| set & !left == 0 && set.count_ones() == left.count_ones().min(3));
        let mut actions = Vec::from_iter(
            sets.map(|set| Action::Take(std::array::from_fn(|good| (set >> good & 1) as i32))),
        );
        actions
            .extend((0..5).filter(|&good| bank[good] >= 4).map(|good| Action::Take(only(good, 2))));
        actions.extend(
            offer
                .iter()
                .chain(&player.reserved)
                .filter_map(|&card| Some(Action::Buy(card, player.price(card)?))),
        );
        if player.reserved.len() < 3 {
            actions.extend(offer.iter().map(|&card| Action::Reserve(card)));
            actions
                .extend((0..3).filter(|&tier| !decks[tier].is_empty()).map(Action::ReserveBlind));
        }
        (turns, passes) = (turns + 1, if actions.is_empty() { passes + 1 } else { 0 });
        let action = dice.draw(&mut actions);
        if let Some(Action::Buy(card, _) | Action::Reserve(card)) = action {
            if offer.contains(&card) {
                remove(&mut offer, card);
                offer.extend(dice.draw(&mut decks[CARDS[card].tier]));
            } else {
                remove(&mut player.reserved, card);
            }
        }
        let coin = only(COIN, bank[COIN].min(1));
        let gained = match action {
            None => [0; 6],
            Some(Action::Take(goods)) => goods,
            Some(Action::Buy(card, paid)) => {
                player.makes[CARDS[card].makes] += 1;
                (player.points, bought) = (player.points + CARDS[card].points, bought + 1);
                paid.map(|amount| -amount)
            }
            Some(Action::Reserve(card)) => {
                player.reserved.push(card);
                coin
            }
            Some(Action::ReserveBlind(tier)) => {
                player.reserved.extend(dice.draw(&mut decks[tier]));
                coin
            }
        };
        (0..6).for_each(|good| player.tokens[good] += gained[good]);
        while player.tokens.iter().sum::<i32>() > 10 {
            player.tokens
                [dice.pick(&Vec::from_iter((0..6).filter(|&good| player.tokens[good] > 0)))] -= 1;
        }
        let mut willing = patrons.clone();
        willing.retain(|wants| (0..5).all(|good| player.makes[good] >= wants[good]));
        if let Some(patron) = dice.draw(&mut willing) {
            remove(&mut patrons, patron);
            player.points += 3;
        }
    }
    [turns as f64, f64::from(bought), (3 - patrons.len()) as f64]
}
