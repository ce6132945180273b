//! Boxer: split each roll between left and right, and score by matching the opponent's totals.

mod spec;
mod strategies;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use super::counted;
use crate::game::{
    Chance, Determinize, Game, GameSpec, Narration, Next, Observer, Outcome, PlayerConfig,
    Rulebook, Scores, Seat, Settings, SolverHints, Turn, Viewer, two_scores,
};
use spec::{DOUBLE_MATCH, MISS, SINGLE_MATCH};

pub struct Boxer {
    sides: u32,
    target: u32,
    both_points: u32,
    fresh_totals: bool,
    standing_match: bool,
    allow_zero: bool,
}

/// A left and a right number.
type Totals = [i32; 2];

#[derive(Debug, Clone, Copy)]
pub struct Corner {
    totals: Totals,
    points: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct State {
    /// The corner of the seat whose turn it is.
    mine: Corner,
    theirs: Corner,
    mover: Seat,
    /// What the mover has to split, or 0 before they roll.
    roll: i32,
}

/// The part of the roll that goes left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Left(i32);

impl Boxer {
    /// The legal left parts. A 1 splits either way, even where a part may not be 0.
    #[inline(always)]
    fn splits(&self, roll: i32) -> RangeInclusive<i32> {
        if self.allow_zero || roll == 1 { 0..=roll } else { 1..=roll - 1 }
    }

    #[inline(always)]
    fn totals_after(&self, before: Totals, parts: Totals) -> Totals {
        if self.fresh_totals { parts } else { [before[0] + parts[0], before[1] + parts[1]] }
    }

    /// The part that would make each of my sides equal to theirs.
    #[inline(always)]
    fn needs(&self, mine: Totals, theirs: Totals) -> Totals {
        if self.fresh_totals { theirs } else { [theirs[0] - mine[0], theirs[1] - mine[1]] }
    }

    /// Which sides score. With running totals, a side must have been added to.
    #[inline(always)]
    fn matches(&self, needs: Totals, parts: Totals) -> [bool; 2] {
        let zero_counts = self.fresh_totals || self.standing_match;
        [0, 1].map(|side| parts[side] == needs[side] && (parts[side] > 0 || zero_counts))
    }

    #[inline(always)]
    fn points(&self, [left, right]: [bool; 2]) -> u32 {
        if left && right { self.both_points } else { u32::from(left || right) }
    }
}

impl Rulebook for Boxer {
    fn spec() -> GameSpec {
        spec::spec()
    }

    fn new(rules: &Settings, _configs: &[PlayerConfig]) -> Self {
        Self {
            sides: rules.whole("sides"),
            target: rules.whole("target"),
            both_points: rules.whole("both_points"),
            fresh_totals: rules.word("totals") == "fresh",
            standing_match: rules.flag("standing_match"),
            allow_zero: rules.flag("allow_zero"),
        }
    }
}

impl Game for Boxer {
    type State = State;
    type Move = Left;

    /// With fresh totals the opening move has nothing to match, and no part is −1.
    fn start(&self) -> State {
        let corner = Corner { totals: [-i32::from(self.fresh_totals); 2], points: 0 };
        State { mine: corner, theirs: corner, mover: Seat::FIRST, roll: 0 }
    }

    #[inline(always)]
    fn next(&self, state: &State) -> Next {
        match state.roll {
            _ if state.theirs.points >= self.target => {
                Next::Over(Outcome::win(state.mover.opponent()))
            }
            0 => Next::Automatic,
            _ => Next::Choice(state.mover),
        }
    }

    #[inline(always)]
    fn moves(&self, state: &State, _seat: Seat, moves: &mut Vec<Left>) {
        moves.extend(self.splits(state.roll).map(Left));
    }

    #[inline(always)]
    fn advance(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        state.roll = chance.below(self.sides) as i32 + 1;
        observer.tell(|| format!("{} rolls {}.", state.mover, state.roll));
        Turn::Continues
    }

    #[inline(always)]
    fn play(
        &self,
        state: &mut State,
        Left(left): Left,
        _chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let State { mut mine, theirs, mover, roll } = *state;
        let parts = [left, roll - left];
        let matched = self.matches(self.needs(mine.totals, theirs.totals), parts);
        let points = self.points(matched);
        mine =
            Corner { totals: self.totals_after(mine.totals, parts), points: mine.points + points };
        observer.count(SINGLE_MATCH, u32::from(matched[0] != matched[1]));
        observer.count(DOUBLE_MATCH, u32::from(matched == [true; 2]));
        observer.count(MISS, u32::from(matched == [false; 2]));
        observer.tell(|| {
            let (split, now) = (self.name(state, Left(left)), shown(mine.totals));
            format!("{mover} puts {split}, and stands at {now} against {}.", shown(theirs.totals))
        });
        if matched != [false; 2] {
            observer.tell(|| {
                let which = match matched {
                    [true, true] => "Both sides match",
                    [true, false] => "The left matches",
                    _ => "The right matches",
                };
                let end = if mine.points >= self.target { ", and wins" } else { "" };
                format!(
                    "{which}: {mover} scores {points}, has {}{end}.",
                    counted(mine.points, "point")
                )
            });
        }
        *state = State { mine: theirs, theirs: mine, mover: mover.opponent(), roll: 0 };
        Turn::Ends
    }

    #[inline(always)]
    fn view(&self, state: &State, _seat: Seat, viewer: &mut impl Viewer) {
        let [left, right] = self.needs(state.mine.totals, state.theirs.totals);
        viewer.number("roll", state.roll);
        viewer.number("left_needed", left);
        viewer.number("right_needed", right);
        viewer.number("points", state.mine.points);
        viewer.number("their_points", state.theirs.points);
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        two_scores(state.mover, state.mine.points, state.theirs.points)
    }
}

impl Determinize for Boxer {}

impl Narration for Boxer {
    fn describe(&self, state: &State, _seat: Seat) -> String {
        let corner = |corner: Corner| {
            format!("{} with {}", shown(corner.totals), counted(corner.points, "point"))
        };
        format!(
            "You stand at {}, and your opponent at {}. The target is {}.",
            corner(state.mine),
            corner(state.theirs),
            self.target
        )
    }

    fn name(&self, state: &State, Left(left): Left) -> String {
        format!("{left} left and {} right", state.roll - left)
    }

    fn move_as_json(&self, _state: &State, Left(left): Left) -> serde_json::Value {
        left.into()
    }
}

impl SolverHints for Boxer {
    fn keys(&self) -> Result<u64, String> {
        if !self.fresh_totals {
            return Err("with running totals the gap between the players has no bound (`totals=fresh` has one)".into());
        }
        Ok(2 * u64::from(self.target).pow(2) * u64::from(self.sides + 2).pow(3))
    }

    /// The mover's own totals are about to be replaced, so they do not count.
    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        let (target, parts) = (u64::from(self.target), u64::from(self.sides + 2));
        let scores = (u64::from(state.mine.points) * target + u64::from(state.theirs.points)) * 2;
        let [left, right] = state.theirs.totals.map(|total| total + 1);
        [state.roll, left, right]
            .into_iter()
            .fold(scores + u64::from(state.mover.0), |key, part| key * parts + part as u64)
    }
}

fn shown([left, right]: Totals) -> String {
    if left < 0 { "nothing yet".into() } else { format!("{left} | {right}") }
}
