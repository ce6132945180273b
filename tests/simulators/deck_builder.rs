//! Two random players, with a random market of ten. A card is its row of the sheet.

use std::sync::LazyLock;

use super::{Dice, kinds, remove};

struct Card {
    name: &'static str,
    kind: &'static str,
    cost: i32,
    draws: i32,
    actions: i32,
    buys: i32,
    coins: i32,
    start: i32,
    supply: i32,
}

static CARDS: LazyLock<Vec<Card>> = LazyLock::new(|| {
    let card = |row: &'static str| {
        let cells = Vec::from_iter(row.split(','));
        let [cost, draws, actions, buys, coins, start, supply] =
            [2, 3, 4, 5, 6, 8, 9].map(|column| cells[column].parse().unwrap_or(0));
        Card { name: cells[0], kind: cells[1], cost, draws, actions, buys, coins, start, supply }
    };
    include_str!("../../scenarios/games/deck-builder.csv").lines().skip(1).map(card).collect()
});

fn named(name: &str) -> usize {
    CARDS.iter().position(|card| card.name == name).unwrap()
}

#[derive(Default)]
struct Player {
    /// The cards that were put back, the top one last. The rest of the deck is in no order.
    top: Vec<usize>,
    deck: Vec<usize>,
    hand: Vec<usize>,
    discards: Vec<usize>,
}

struct Game<'a> {
    dice: &'a mut Dice,
    supply: Vec<i32>,
    /// The player whose turn it is, and the rival.
    me: Player,
    rival: Player,
    table: Vec<usize>,
    actions: i32,
    buys: i32,
    coins: i32,
    played: u32,
    scrapped: u32,
    blocked: u32,
}

impl Player {
    fn turn_up(&mut self, dice: &mut Dice) -> Option<usize> {
        if self.top.is_empty() && self.deck.is_empty() {
            self.deck.append(&mut self.discards);
        }
        self.top.pop().or_else(|| dice.draw(&mut self.deck))
    }

    fn draw(&mut self, cards: i32, dice: &mut Dice) {
        for _ in 0..cards {
            let card = self.turn_up(dice);
            self.hand.extend(card);
        }
    }

    /// The different cards in its hand of a kind, or with "" of any.
    fn holds(&self, kind: &str) -> Vec<usize> {
        let mut held = kinds(&self.hand);
        held.retain(|&card| kind.is_empty() || CARDS[card].kind == kind);
        held
    }

    fn may_give(&mut self, kind: &str, dice: &mut Dice) -> Option<usize> {
        dice.may_pick(&self.holds(kind)).map(|card| remove(&mut self.hand, card))
    }

    fn must_give(&mut self, kind: &str, dice: &mut Dice) -> Option<usize> {
        dice.draw(&mut self.holds(kind)).map(|card| remove(&mut self.hand, card))
    }
}

impl Game<'_> {
    fn for_sale(&self, most: i32) -> Vec<usize> {
        (0..CARDS.len()).filter(|&card| self.supply[card] > 0 && CARDS[card].cost <= most).collect()
    }

    fn take_one_of(&mut self, mut cards: Vec<usize>) -> Option<usize> {
        cards.retain(|&card| self.supply[card] > 0);
        self.dice.draw(&mut cards).inspect(|&card| self.supply[card] -= 1)
    }

    fn hits(&mut self) -> bool {
        let is_blocked = self.rival.hand.contains(&named("Sea Wall")) && self.dice.below(2) == 0;
        self.blocked += u32::from(is_blocked);
        !is_blocked
    }

    fn play(&mut self, card: usize) {
        let Card { name, draws, actions, buys, coins, .. } = CARDS[card];
        self.me.draw(draws, self.dice);
        (self.actions, self.buys, self.coins) =
            (self.actions + actions, self.buys + buys, self.coins + coins);
        self.played += 1;
        match name {
            "Scrapyard" => {
                self.scrapped +=
                    (0..4).map_while(|_| self.me.may_give("", self.dice)).count() as u32
            }
            "Sieve" => {
                let sifted = Vec::from_iter(std::iter::from_fn(|| self.me.may_give("", self.dice)));
                self.me.discards.extend(&sifted);
                self.me.draw(sifted.len() as i32, self.dice);
            }
            "Beachcomber" => {
                let card = self.dice.may_pick(&kinds(&self.me.discards));
                self.me.top.extend(card.map(|card| remove(&mut self.me.discards, card)));
            }
            "Boatyard" => {
                let card = self.take_one_of(self.for_sale(4));
                self.me.discards.extend(card);
            }
            "Deckhand" => match self.me.turn_up(self.dice) {
                Some(card) if CARDS[card].kind == "action" && self.dice.below(2) == 0 => {
                    self.table.push(card);
                    self.play(card);
                }
                card => self.me.discards.extend(card),
            },
            "Customs" => {
                let card = self.take_one_of(vec![named("Shilling")]);
                self.me.top.extend(card);
                if self.hits() {
                    let ship = self.rival.must_give("ship", self.dice);
                    self.rival.top.extend(ship);
                }
            }
            "Double Shift" => {
                if let Some(card) = self.me.may_give("action", self.dice) {
                    self.table.push(card);
                    self.play(card);
                    self.play(card);
                }
            }
            "Pawnbroker" if self.me.hand.contains(&named("Penny")) && self.dice.below(2) == 0 => {
                remove(&mut self.me.hand, named("Penny"));
                (self.scrapped, self.coins) = (self.scrapped + 1, self.coins + 3);
            }
            "Press Gang" if self.hits() => {
                while self.rival.hand.len() > 3 {
                    let card = self.rival.must_give("", self.dice);
                    self.rival.discards.extend(card);
                }
            }
            "Refit" => {
                let Some(old) = self.me.must_give("", self.dice) else { return };
                let card = self.take_one_of(self.for_sale(CARDS[old].cost + 2));
                self.me.discards.extend(card);
                self.scrapped += 1;
            }
            "Assayer" => {
                let Some(old) = self.me.may_give("money", self.dice) else { return };
                let mut money = self.for_sale(CARDS[old].cost + 3);
                money.retain(|&card| CARDS[card].kind == "money");
                let card = self.take_one_of(money);
                self.me.hand.extend(card);
                self.scrapped += 1;
            }
            "Pilot" => {
                let mut seen = Vec::from_iter((0..2).filter_map(|_| self.me.turn_up(self.dice)));
                while let Some(card) = self.dice.draw(&mut seen) {
                    match self.dice.below(3) {
                        0 => self.scrapped += 1,
                        1 => self.me.discards.push(card),
                        _ => self.me.top.push(card),
                    }
                }
            }
            "Town Crier" => self.rival.draw(1, self.dice),
            "Wrecker" if self.hits() => {
                let card = self.take_one_of(vec![named("Barnacle")]);
                self.rival.discards.extend(card);
            }
            "Shipwright" => {
                let card = self.take_one_of(self.for_sale(5));
                self.me.hand.extend(card);
                let card = self.me.must_give("", self.dice);
                self.me.top.extend(card);
            }
            _ => {}
        }
    }

    fn turn(&mut self) {
        (self.actions, self.buys, self.coins) = (1, 1, 0);
        while self.actions > 0
            && let Some(card) = self.me.may_give("action", self.dice)
        {
            self.actions -= 1;
            self.table.push(card);
            self.play(card);
        }
        let money =
            self.me.hand.iter().map(|&card| &CARDS[card]).filter(|card| card.kind == "money");
        self.coins += money.map(|card| card.coins).sum::<i32>();
        for _ in 0..self.buys {
            let Some(card) = self.dice.may_pick(&self.for_sale(self.coins)) else { break };
            self.coins -= CARDS[card].cost;
            self.supply[card] -= 1;
            self.table.push(card);
        }
        self.me.discards.extend(self.table.drain(..).chain(self.me.hand.drain(..)));
        self.me.draw(5, self.dice);
        std::mem::swap(&mut self.me, &mut self.rival);
    }
}

/// The turns, the actions played, the cards scrapped, and the attacks warded off.
pub fn play(dice: &mut Dice) -> [f64; 4] {
    let mut supply =
        Vec::from_iter(CARDS.iter().map(|card| if card.kind == "ship" { 8 } else { card.supply }));
    let mut actions = Vec::from_iter((0..CARDS.len()).filter(|&card| CARDS[card].kind == "action"));
    while actions.len() > 10 {
        supply[dice.draw(&mut actions).unwrap()] = 0;
    }
    let [me, rival] = [(); 2].map(|()| {
        let deck =
            (0..CARDS.len()).flat_map(|card| vec![card; CARDS[card].start as usize]).collect();
        let mut player = Player { deck, ..Player::default() };
        player.draw(5, dice);
        player
    });
    let piles = |supply: &[i32]| supply.iter().filter(|&&left| left > 0).count();
    let (stocked, table, mut turns) = (piles(&supply), Vec::new(), 0);
    let mut game = Game {
        dice,
        supply,
        me,
        rival,
        table,
        actions: 0,
        buys: 0,
        coins: 0,
        played: 0,
        scrapped: 0,
        blocked: 0,
    };
    while game.supply[named("Galleon")] > 0 && stocked - piles(&game.supply) < 3 {
        game.turn();
        turns += 1;
    }
    [turns, game.played, game.scrapped, game.blocked].map(f64::from)
}
