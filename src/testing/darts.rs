//! A solo game with continuous chance. A dart lands in one of four quarters of the board, and
//! the player has two guesses in a row at which. With `covered`, they cannot see it.

use crate::game::*;
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

pub struct Darts {
    covered: bool,
}

#[derive(Clone, Default)]
pub struct Board {
    quarter: Option<u32>,
    missed: Option<u32>,
    won: Option<bool>,
}

impl Rulebook for Darts {
    fn spec() -> GameSpec {
        super::spec("darts", (1, 1), vec![OptionSpec::flag("covered", true, "")])
    }

    fn seats(_: &Settings) -> usize {
        1
    }

    fn new(rules: &Settings, _: &[PlayerConfig]) -> Self {
        Self { covered: rules.flag("covered") }
    }
}

impl Game for Darts {
    type State = Board;
    type Move = u32;

    fn start(&self) -> Board {
        Board::default()
    }

    fn next(&self, board: &Board) -> Next {
        match (board.quarter, board.won) {
            (None, _) => Next::Automatic,
            (_, None) => Next::Choice(Seat::FIRST),
            (_, Some(won)) => Next::Over(Outcome::shared(won.then_some(Seat::FIRST))),
        }
    }

    fn moves(&self, board: &Board, _seat: Seat, moves: &mut Vec<u32>) {
        moves.extend((0..4).filter(|&guess| Some(guess) != board.missed));
    }

    fn play(
        &self,
        board: &mut Board,
        guess: u32,
        _: &mut impl Chance,
        _: &mut impl Observer,
    ) -> Turn {
        let hit = board.quarter == Some(guess);
        board.won = (hit || board.missed.is_some()).then_some(hit);
        board.missed = Some(guess);
        Turn::Ends
    }

    fn advance(&self, board: &mut Board, chance: &mut impl Chance, _: &mut impl Observer) -> Turn {
        board.quarter = Some((4.0 * chance.uniform()) as u32);
        Turn::Continues
    }

    fn game_type(&self) -> GameType {
        GameType { hides_information: self.covered, ..GameType::PLAIN }
    }
}

impl Determinize for Darts {
    fn determinize(&self, board: &mut Board, _: Seat, chance: &mut impl Chance) {
        let mut possible = Vec::new();
        self.moves(board, Seat::FIRST, &mut possible);
        board.quarter = Some(chance.pick(&possible));
    }
}

impl Narration for Darts {}

impl SolverHints for Darts {
    fn keys(&self) -> Result<u64, String> {
        Ok(25)
    }

    fn key(&self, board: &Board) -> u64 {
        u64::from(board.quarter.unwrap_or(4) * 5 + board.missed.unwrap_or(4))
    }
}

/// Names the quarter that it is shown.
pub struct Peek;

impl Strategy<Darts> for Peek {
    fn choose(&self, decision: Decision<Darts>, _: &mut impl Chance) -> u32 {
        decision.state.quarter.unwrap()
    }
}

impl Playbook for Darts {
    type Strategy = Peek;

    fn strategies() -> Vec<StrategySpec> {
        vec![StrategySpec::new("peek", "")]
    }

    fn strategy(&self, _: &str, _: &Settings) -> Peek {
        Peek
    }
}
