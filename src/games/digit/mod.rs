//! Digit: say two-digit numbers in blocks of three, and score with the higher last digit.

mod block;
mod key;
mod spec;
mod strategies;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use crate::game::{
    Chance, Determinize, Game, GameSpec, Narration, Next, Observer, Outcome, PlayerConfig,
    Rulebook, Scores, Seat, Settings, SolverHints, Turn, Viewer, two_scores,
};
use block::{Block, Number};
use spec::{DIFFERENCE, DOUBLE, HIGHER, LEVEL, SUM};

pub struct Digit {
    target: u32,
    higher_points: u32,
    double_points: u32,
    shared_sequence: bool,
    scoring: Scoring,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Scoring {
    /// The two numbers of a round are compared.
    Round,
    /// Each number is compared with the one before, and only its speaker can score.
    Speaker,
    /// Each number is compared with the one before, and either player can score.
    Either,
}

#[derive(Debug, Clone, Copy)]
pub struct State {
    scores: [u32; 2],
    /// By seat. A shared sequence is the first.
    blocks: [Block; 2],
    /// The opponent's number that the next one will be compared with.
    to_beat: Option<Number>,
    /// The numbers said, counted round the six of two blocks.
    said: u8,
}

impl State {
    #[inline(always)]
    fn mover(&self) -> Seat {
        Seat(self.said % 2)
    }
}

impl Digit {
    /// Which block the mover is adding to.
    #[inline(always)]
    fn sequence(&self, state: &State) -> usize {
        if self.shared_sequence { 0 } else { state.mover().index() }
    }

    /// The points for the higher last digit: the speaker's, then the opponent's.
    #[inline(always)]
    fn comparison(&self, said: Number, to_beat: Number) -> [u32; 2] {
        match said.last_digit().cmp(&to_beat.last_digit()) {
            Ordering::Greater => [self.higher_points, 0],
            Ordering::Less if self.scoring != Scoring::Speaker => [0, self.higher_points],
            _ => [0, 0],
        }
    }

    #[inline(always)]
    fn bonus(&self, said: Number) -> u32 {
        if said.is_double() { self.double_points } else { 0 }
    }

    fn tell_comparison(&self, said: Number, to_beat: Number, state: &State) -> String {
        let (speaker, mine, theirs) = (state.mover(), said.last_digit(), to_beat.last_digit());
        let verdict = match mine.cmp(&theirs) {
            Ordering::Equal => format!("Both end in {mine}"),
            Ordering::Greater => {
                format!("{mine} beats {theirs}, so {speaker} scores {}", self.higher_points)
            }
            Ordering::Less if self.scoring == Scoring::Speaker => {
                format!("{mine} does not beat {theirs}")
            }
            Ordering::Less => format!(
                "{theirs} beats {mine}, so {} scores {}",
                speaker.opponent(),
                self.higher_points
            ),
        };
        format!("{verdict}. The score is {} to {}.", state.scores[0], state.scores[1])
    }
}

impl Rulebook for Digit {
    fn spec() -> GameSpec {
        spec::spec()
    }

    fn new(rules: &Settings, _configs: &[PlayerConfig]) -> Self {
        Self {
            target: rules.whole("target"),
            higher_points: rules.whole("higher_points"),
            double_points: rules.whole("double_points"),
            shared_sequence: rules.word("sequence") == "shared",
            scoring: match rules.word("scoring") {
                "round" => Scoring::Round,
                "speaker" => Scoring::Speaker,
                _ => Scoring::Either,
            },
        }
    }
}

impl Game for Digit {
    type State = State;
    type Move = Number;

    fn start(&self) -> State {
        State { scores: [0; 2], blocks: [Block::Empty; 2], to_beat: None, said: 0 }
    }

    #[inline(always)]
    fn next(&self, state: &State) -> Next {
        let [first, second] = state.scores;
        let in_mid_round = self.scoring == Scoring::Round && state.to_beat.is_some();
        if first.max(second) < self.target || in_mid_round {
            return Next::Choice(state.mover());
        }
        Next::Over(if first == second {
            Outcome::draw(2)
        } else {
            Outcome::win(Seat(u8::from(second > first)))
        })
    }

    #[inline(always)]
    fn moves(&self, state: &State, _seat: Seat, moves: &mut Vec<Number>) {
        state.blocks[self.sequence(state)].legal(moves);
    }

    #[inline(always)]
    fn play(
        &self,
        state: &mut State,
        said: Number,
        _chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let (speaker, block) = (state.mover(), state.blocks[self.sequence(state)]);
        state.blocks[self.sequence(state)] = block.with(said);
        if let Block::Two(_, second) = block {
            observer.count(if said > second { SUM } else { DIFFERENCE }, 1);
        }
        observer.count(DOUBLE, u32::from(said.is_double()));
        state.scores[speaker.index()] += self.bonus(said);
        observer.tell(|| {
            let double = if said.is_double() {
                format!(", a double, and scores {}", self.double_points)
            } else {
                String::new()
            };
            format!("{speaker} says {}{double}.", block.explain(said))
        });
        if let Some(to_beat) = state.to_beat {
            let [mine, theirs] = self.comparison(said, to_beat);
            state.scores[speaker.index()] += mine;
            state.scores[speaker.opponent().index()] += theirs;
            observer.count(HIGHER, u32::from(mine + theirs > 0));
            observer.count(LEVEL, u32::from(said.last_digit() == to_beat.last_digit()));
            observer.tell(|| self.tell_comparison(said, to_beat, state));
        }
        let ends_round = self.scoring == Scoring::Round && state.to_beat.is_some();
        state.to_beat = (!ends_round).then_some(said);
        state.said = (state.said + 1) % 6;
        Turn::Ends
    }

    #[inline(always)]
    fn view(&self, state: &State, seat: Seat, viewer: &mut impl Viewer) {
        let theirs = if self.shared_sequence { 0 } else { seat.opponent().index() };
        let ([first, second], [their_first, their_second]) =
            (state.blocks[self.sequence(state)].numbers(), state.blocks[theirs].numbers());
        viewer.number("score", state.scores[seat.index()]);
        viewer.number("their_score", state.scores[seat.opponent().index()]);
        viewer.number("to_beat", state.to_beat.map_or(0, |number| number.0));
        for (name, number) in [
            ("first", first),
            ("second", second),
            ("their_first", their_first),
            ("their_second", their_second),
        ] {
            viewer.number(name, number);
        }
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        two_scores(Seat::FIRST, state.scores[0], state.scores[1])
    }
}

impl Determinize for Digit {}

impl Narration for Digit {
    fn describe(&self, state: &State, seat: Seat) -> String {
        let (mine, theirs) = (seat.index(), seat.opponent().index());
        let blocks = match self.shared_sequence {
            true => format!("The block has {}.", state.blocks[0]),
            false => format!(
                "Your block has {}, and theirs {}.",
                state.blocks[mine], state.blocks[theirs]
            ),
        };
        let to_beat =
            state.to_beat.map_or(String::new(), |number| format!(" You answer {}.", number.0));
        format!(
            "You have {}, and your opponent {}, of {}. {blocks}{to_beat}",
            state.scores[mine], state.scores[theirs], self.target
        )
    }

    fn name(&self, _state: &State, said: Number) -> String {
        said.0.to_string()
    }

    fn move_as_json(&self, _state: &State, said: Number) -> serde_json::Value {
        said.0.into()
    }
}

impl SolverHints for Digit {
    fn keys(&self) -> Result<u64, String> {
        Ok(key::count(self))
    }

    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        key::of(self, state)
    }

    fn keys_keep_views(&self) -> bool {
        false
    }
}
