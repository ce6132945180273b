//! The table as plain data, for scripts and bots. Lengths are in diameters, from the red disc.

use serde_json::{Value, json};

use super::State;
use super::offers::Move;
use super::table::{Piece, Slot, Spot};
use crate::game::{Seat, Viewer};

/// To four places, which survive any language's JSON.
fn short(length: f32) -> f64 {
    libm::round(f64::from(length) * 1e4) / 1e4
}

pub fn fill(state: &State, seat: Seat, viewer: &mut impl Viewer) {
    let table = &state.table;
    let piece = |slot: Slot| {
        let (at, piece) = (table.spot(slot), table.piece(slot));
        let kind = match piece {
            Piece::Base { .. } => "base",
            Piece::Leaner { .. } => "leaner",
            Piece::Group { .. } => "group",
        };
        json!({ "kind": kind, "x": short(at.x), "y": short(at.y), "discs": piece.discs(), "mine": piece.owner() == Some(seat) })
    };
    viewer.number("stack", state.stacks[seat.index()]);
    viewer.number("their_stack", state.stacks[seat.opponent().index()]);
    viewer.data("pieces", || table.all().map(piece).collect());
}

/// `room` is the distance to the nearest piece that the move does not use.
pub fn of_move(state: &State, chosen: Move) -> Value {
    let table = &state.table;
    let placed = |kind: &str, at: Spot, used: Option<Slot>| {
        let room = table.clearance(at, table.all().but(used));
        json!({ "kind": kind, "x": short(at.x), "y": short(at.y), "room": short(room) })
    };
    match chosen {
        Move::Lean { base, aim } => placed("lean", aim, Some(base)),
        Move::Convert(leaner) => placed("convert", table.spot(leaner), Some(leaner)),
        Move::DropOn(base) => placed("drop", table.spot(base), Some(base)),
        Move::SetTower(aim) => placed("tower", aim, state.next_group()),
        Move::Pass => json!({ "kind": "pass" }),
        Move::SendBack => json!({ "kind": "send_back" }),
        Move::LetItLie => json!({ "kind": "leave" }),
    }
}
