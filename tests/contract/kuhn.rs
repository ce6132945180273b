//! Kuhn poker: hidden cards, and payoffs.

use playtest::custom::{Declaration, Next, Options, Rules, Step};

use crate::{ask, assert_conforms, assert_near};

struct Kuhn;

#[derive(Clone, Hash, serde::Serialize)]
struct Hand {
    /// From 1 to 3. It is 0 before the deal, or where it is hidden.
    cards: [u32; 2],
    /// `p` for each pass and `b` for each bet.
    betting: String,
}

impl Hand {
    /// The winner, and what the other seat pays them.
    fn settlement(&self) -> Option<(usize, i32)> {
        let higher = usize::from(self.cards[1] > self.cards[0]);
        match self.betting.as_str() {
            "pp" => Some((higher, 1)),
            "bb" | "pbb" => Some((higher, 2)),
            "bp" => Some((0, 1)),
            "pbp" => Some((1, 1)),
            _ => None,
        }
    }
}

fn other_card(card: u32, step: &mut Step) -> u32 {
    (card + step.roll(2) - 1) % 3 + 1
}

impl Rules for Kuhn {
    type State = Hand;
    type Move = char;

    fn declare() -> Declaration {
        Declaration::new("kuhn", "Poker with three cards", 2)
            .hidden_information()
            .payoffs(-2..=2)
            .strategy("peeker", "Bets if its card is the higher of the two that it is shown")
    }

    fn new(_: &Options) -> Self {
        Self
    }

    fn start(&self) -> Hand {
        Hand { cards: [0; 2], betting: String::new() }
    }

    fn next(&self, hand: &Hand) -> Next {
        match hand.settlement() {
            _ if hand.cards == [0; 2] => Next::Automatic,
            Some((winner, _)) => Next::Over(vec![winner]),
            None => Next::Choice(hand.betting.len() % 2),
        }
    }

    fn moves(&self, _: &Hand, moves: &mut Vec<char>) {
        moves.extend(['p', 'b']);
    }

    fn play(&self, hand: &mut Hand, chosen: Option<char>, step: &mut Step) {
        if let Some(chosen) = chosen {
            hand.betting.push(chosen);
            step.end_turn();
        } else {
            let first = step.roll(3);
            hand.cards = [first, other_card(first, step)];
        }
    }

    fn payoff(&self, hand: &Hand, seat: usize) -> i32 {
        let (winner, stake) = hand.settlement().unwrap();
        if seat == winner { stake } else { -stake }
    }

    fn hide(&self, hand: &mut Hand, seat: usize) {
        hand.cards[1 - seat] = 0;
    }

    fn determinize(&self, hand: &mut Hand, seat: usize, step: &mut Step) {
        hand.cards[1 - seat] = other_card(hand.cards[seat], step);
    }

    fn choose_for(&self, _: &str, hand: &Hand, seat: usize, _: &[char]) -> char {
        if hand.cards[seat] > hand.cards[1 - seat] { 'b' } else { 'p' }
    }
}

/// Showdowns cancel out. The second seat folds in a quarter of the games, and the first in an eighth.
#[test]
fn uniform_play_pays_the_first_seat_an_eighth() {
    let run = ask::<Kuhn>("run kuhn -p random --games 200k").unwrap();
    assert_near(&run["seats"][0]["payoff"], 0.125, 0.02);
    assert_near(&run["seats"][1]["payoff"], -0.125, 0.02);
    assert_conforms::<Kuhn>("kuhn");
}

/// Blind, `peeker` bets with a 3, passes with a 1, and tosses a coin with a 2. One that saw both cards
/// would be paid 3/8.
#[test]
fn a_strategy_is_shown_a_guess_and_never_the_other_card() {
    let run = ask::<Kuhn>("run kuhn -p random -p peeker --fixed-seats --games 100k").unwrap();
    let after_a_bet = (2.0 - 0.5 - 1.0) / 3.0;
    let after_a_pass = (1.5 + 0.25 - 1.0) / 3.0;
    assert_near(&run["players"][1]["payoff"], (after_a_bet + after_a_pass) / 2.0, 0.03);
}

#[test]
fn a_search_seeks_its_payoff() {
    let run = ask::<Kuhn>("run kuhn -p mcts:iterations=60,playout=random -p random --games 3000")
        .unwrap();
    assert!(run["players"][0]["payoff"]["low"].as_f64().unwrap() > 0.2, "{}", run["players"]);
}

#[test]
fn best_play_costs_the_first_seat_an_eighteenth() {
    assert_near(&ask::<Kuhn>("solve kuhn").unwrap()["seats"][0]["payoff"], -1.0 / 18.0, 1e-5);
    let run = ask::<Kuhn>("run kuhn -p optimal --games 100k").unwrap();
    assert_near(&run["seats"][0]["payoff"], -1.0 / 18.0, 0.03);
}

#[test]
fn the_solver_too_shows_a_strategy_only_a_guess() {
    let solved = ask::<Kuhn>("solve kuhn -p random -p peeker --fixed-seats").unwrap();
    assert_near(&solved["players"][1]["payoff"], (0.5 / 3.0 + 0.75 / 3.0) / 2.0, 1e-9);
    let replied = ask::<Kuhn>("solve kuhn -p exploit -p random").unwrap();
    assert_near(&replied["players"][0]["payoff"], 11.0 / 24.0, 1e-9);
}
