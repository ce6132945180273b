//! Chutes and Ladders: no decisions, one or two seats, and positions that come round again.

use crate::game::*;
use crate::players::{Playbook, Random};

#[rustfmt::skip]
const JUMPS: [(u8, u8); 19] = [
    (1, 38), (4, 14), (9, 31), (21, 42), (28, 84), (36, 44), (51, 67), (71, 91), (80, 100),
    (16, 6), (47, 26), (49, 11), (56, 53), (62, 19), (64, 60), (87, 24), (93, 73), (95, 75), (98, 78),
];

pub struct Ladders {
    seats: usize,
}

impl Rulebook for Ladders {
    fn spec() -> GameSpec {
        super::spec("ladders", (1, 2), vec![OptionSpec::whole("players", 2, (1, 2), "")])
    }

    fn seats(rules: &Settings) -> usize {
        rules.whole("players") as usize
    }

    fn new(_: &Settings, configs: &[PlayerConfig]) -> Self {
        Self { seats: configs.len() }
    }
}

impl Game for Ladders {
    /// The squares, and who moves.
    type State = ([u8; 2], usize);
    type Move = ();

    fn start(&self) -> Self::State {
        ([0, 0], 0)
    }

    fn next(&self, (squares, _): &Self::State) -> Next {
        let home = squares.iter().position(|&square| square == 100);
        home.map_or(Next::Automatic, |seat| Next::Over(Outcome::win(Seat(seat as u8))))
    }

    fn moves(&self, _: &Self::State, _seat: Seat, _: &mut Vec<()>) {}

    fn play(
        &self,
        _: &mut Self::State,
        (): (),
        _: &mut impl Chance,
        _: &mut impl Observer,
    ) -> Turn {
        unreachable!("nobody chooses")
    }

    fn advance(
        &self,
        (squares, mover): &mut Self::State,
        chance: &mut impl Chance,
        _: &mut impl Observer,
    ) -> Turn {
        let to = squares[*mover] + chance.below(6) as u8 + 1;
        if to <= 100 {
            squares[*mover] = JUMPS.iter().find(|jump| jump.0 == to).map_or(to, |jump| jump.1);
        }
        *mover = (*mover + 1) % self.seats;
        Turn::Ends
    }
}

impl Determinize for Ladders {}

impl Narration for Ladders {}

impl SolverHints for Ladders {
    fn keys(&self) -> Result<u64, String> {
        Ok(20_000)
    }

    fn key(&self, &([first, second], mover): &Self::State) -> u64 {
        u64::from(first) + 100 * u64::from(second) + 10_000 * mover as u64
    }
}

impl Playbook for Ladders {
    type Strategy = Random;

    fn strategy(&self, _: &str, _: &Settings) -> Random {
        Random
    }
}
