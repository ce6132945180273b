//! Numbers Digit's positions for the solver.
//!
//! A block's first two numbers matter only through the thirds that they allow, and a third only
//! through its last digit and whether it is a double. So thousands of pairs fall into few classes.

use std::sync::LazyLock;

use super::block::{Block, Number, thirds};
use super::{Digit, Scoring, State};

/// The codes of an empty block (a digit to beat, or none) and of a block of one.
const EMPTY_CODES: u64 = 11;
const ONE_CODES: u64 = 80;

/// The class of each pair: without the second's last digit, and with it.
struct Classes {
    of_pair: [[[u16; 2]; 100]; 100],
    counts: [u64; 2],
}

static CLASSES: LazyLock<Classes> = LazyLock::new(|| {
    let (mut of_pair, mut seen) = ([[[0; 2]; 100]; 100], [Vec::new(), Vec::new()]);
    for (first, second) in (10..90).flat_map(|first| (10..100).map(move |second| (first, second))) {
        let allowed = thirds(Number(first), Number(second))
            .map(|third| third.map(|third| (third.last_digit(), third.is_double())));
        for (with_digit, seen) in seen.iter_mut().enumerate() {
            let class = (allowed, second % 10 * with_digit as u8);
            if !seen.contains(&class) {
                seen.push(class);
            }
            let number = seen.iter().position(|known| *known == class);
            of_pair[usize::from(first)][usize::from(second)][with_digit] =
                number.expect("it is there") as u16;
        }
    }
    Classes { of_pair, counts: seen.map(|seen| seen.len() as u64) }
});

/// A block's code, and how many such codes there are. `to_beat` is its latest number, if that counts.
#[inline(always)]
fn code(block: Block, to_beat: Option<Number>) -> (u64, u64) {
    match block {
        Block::Empty => {
            (to_beat.map_or(0, |number| 1 + u64::from(number.last_digit())), EMPTY_CODES)
        }
        Block::One(first) => (u64::from(first.0 - 10), ONE_CODES),
        Block::Two(first, second) => {
            let with_digit = usize::from(to_beat.is_some());
            (
                CLASSES.of_pair[usize::from(first.0)][usize::from(second.0)][with_digit].into(),
                CLASSES.counts[with_digit],
            )
        }
    }
}

/// Room for the blocks at each of the six steps of the cycle.
#[inline(always)]
fn rooms(game: &Digit) -> [u64; 6] {
    let [two, two_to_beat] = CLASSES.counts;
    if game.shared_sequence {
        return [EMPTY_CODES, ONE_CODES, two_to_beat, EMPTY_CODES, ONE_CODES, two_to_beat];
    }
    let answered = if game.scoring == Scoring::Round { two } else { two_to_beat };
    let (empty, one) = (EMPTY_CODES, ONE_CODES);
    [empty * empty, one * empty, one * one, two_to_beat * one, two * answered, empty * two]
}

/// A double in the middle of a round can take the first seat past the target.
#[inline(always)]
fn first_scores(game: &Digit) -> u64 {
    u64::from(game.target + game.double_points)
}

pub fn count(game: &Digit) -> u64 {
    first_scores(game) * u64::from(game.target) * rooms(game).iter().sum::<u64>()
}

#[inline(always)]
pub fn of(game: &Digit, state: &State) -> u64 {
    let blocks = if game.shared_sequence {
        code(state.blocks[0], state.to_beat).0
    } else {
        let [first, second] = [0, 1].map(|seat| {
            code(state.blocks[seat], state.to_beat.filter(|_| seat != state.mover().index()))
        });
        first.0 * second.1 + second.0
    };
    let (mut before, mut all) = (0, 0);
    for (step, room) in (0..).zip(rooms(game)) {
        before += if step < state.said { room } else { 0 };
        all += room;
    }
    (u64::from(state.scores[1]) * first_scores(game) + u64::from(state.scores[0])) * all
        + before
        + blocks
}
