//! Polarity in words and pictures.

use super::State;
use super::facts::{Act, Fact, Fate, Line, Which};
use super::offers::Move;
use super::referee::{Call, Goes, Ruling};
use super::spec::Count;
use super::table::{Piece, RADIUS, Slot, Spot, Thrown};
use crate::game::{Disc, Observer, Paint, Picture, Seat};
use crate::games::counted;

fn colour(seat: Seat) -> &'static str {
    if seat == Seat::FIRST { "White" } else { "Black" }
}

fn discs(count: u8) -> String {
    counted(count.into(), "disc")
}

/// In centimetres.
fn spot(at: Spot) -> String {
    let whole = |diameters: f32| libm::roundf(2.8 * diameters) as i32;
    format!("({}, {})", whole(at.x), whole(at.y))
}

fn piece(state: &State, slot: Slot) -> String {
    let what = match state.table.piece(slot) {
        Piece::Base { owner, discs: 1 } => format!("{}'s foundation", colour(owner)),
        Piece::Base { owner, discs } => format!("{}'s tower of {discs}", colour(owner)),
        Piece::Leaner { .. } => "the leaner".into(),
        Piece::Group { discs } => format!("the group of {discs}"),
    };
    format!("{what} at {}", spot(state.table.spot(slot)))
}

pub fn name(state: &State, chosen: Move) -> String {
    let room = |at: Spot, besides: Option<Slot>| {
        format!(
            "{:.1} cm from the next piece",
            2.8 * state.table.clearance(at, state.table.all().but(besides))
        )
    };
    match chosen {
        Move::Lean { base, aim } => format!(
            "lean a disc at {} on {}, {}",
            spot(aim),
            piece(state, base),
            room(aim, Some(base))
        ),
        Move::Convert(leaner) => format!("convert {}", piece(state, leaner)),
        Move::DropOn(base) => format!("drop a disc on {}", piece(state, base)),
        Move::Pass => "pass".into(),
        Move::SetTower(aim) => {
            let what = state
                .next_group()
                .map_or(format!("the {} handed over", discs(state.handed)), |group| {
                    piece(state, group)
                });
            format!("set {what} down at {}, {}", spot(aim), room(aim, state.next_group()))
        }
        Move::SendBack => "send the disc back to its stack".into(),
        Move::LetItLie => "leave the disc to be captured".into(),
    }
}

pub fn intent(state: &State, chosen: Move) -> String {
    match chosen {
        Move::Pass => format!("{} passes.", colour(state.mover)),
        Move::SendBack | Move::LetItLie => {
            format!("{} chooses to {}.", colour(state.mover.opponent()), name(state, chosen))
        }
        _ => format!("{} goes to {}.", colour(state.mover), name(state, chosen)),
    }
}

pub fn tell_ruling(state: &State, thrown: &Thrown, ruling: Ruling, observer: &mut impl Observer) {
    observer.tell(|| {
        let (facts, player, opponent) =
            (&thrown.facts, colour(state.mover), colour(state.mover.opponent()));
        let it = if facts.act == Act::Capture && !facts.has(Fact::Separated) {
            "The tower"
        } else {
            "The disc"
        };
        let mut sentences: Vec<String> = match facts.act {
            Act::Retrieve => vec![format!("{player} takes the disc back.")],
            Act::PickUp => vec![format!("{player} picks up what is out.")],
            _ => Vec::new(),
        };
        sentences.extend(facts.iter().filter_map(|fact| {
            Some(match fact {
                Fact::LeanerFell => "A leaner falls.".into(),
                Fact::Touched(Which::Action) if facts.fate == Fate::OnBase => {
                    format!("{it} falls and snaps to a base.")
                }
                Fact::Touched(Which::Action) => format!("{it} snaps to another piece."),
                Fact::Touched(Which::Other) => "Discs snap together.".into(),
                Fact::JumpedToHand => "A disc jumps to the hand.".into(),
                Fact::Slid => "The base slides away.".into(),
                Fact::Separated => "A disc comes off the group.".into(),
                Fact::Out(which, Line::Centre) if facts.has(Fact::Out(which, Line::Footing)) => {
                    return None;
                }
                Fact::Out(_, Line::Centre) => "A disc lands with its centre over the line.".into(),
                Fact::Out(_, Line::Footing) => "A disc rests outside the line.".into(),
                Fact::RedTouched => "The red disc is touched.".into(),
            })
        }));
        sentences.push(match (ruling.call, facts.act) {
            (Call::Clean, Act::Play) => "It stays up.".into(),
            (Call::Clean, Act::Convert) => "It lies flat, as a new foundation.".into(),
            (Call::Clean, Act::Capture) => format!("It stands, and is {player}'s."),
            (Call::Clean, _) => "Nothing is disturbed.".into(),
            (Call::Again, Act::Play) if facts.fate == Fate::InHand => {
                format!("It is too near to stay up, and {player} tries again.")
            }
            (Call::Again, Act::Play) => {
                format!("It falls and touches nothing, so {player} tries again.")
            }
            (Call::Again, _) => format!("Nothing is disturbed, so {player} tries again."),
            (Call::Retrieve, _) => "Nothing else has changed, so that is no fault.".into(),
            (Call::Fault(_), _) => "That is a fault.".into(),
            (Call::Loss, _) => format!("{player} loses."),
        });
        if matches!(ruling.call, Call::Fault(_)) || facts.act == Act::PickUp {
            let held = format!("The hand holds {}, which", discs(facts.held));
            for (what, goes) in
                [(it, ruling.action), (&held, ruling.held), ("What is out", ruling.out)]
            {
                let verb = if what == held && facts.held > 1 { "go" } else { "goes" };
                sentences.extend(match goes {
                    Goes::ToStack => Some(format!("{what} {verb} to {player}'s stack.")),
                    Goes::ToOpponent => Some(format!("{what} {verb} to {opponent}.")),
                    Goes::Nowhere | Goes::OpponentChooses => None,
                });
            }
            let stays = matches!(facts.fate, Fate::Leaning | Fate::Alone)
                && (ruling.action, ruling.out) == (Goes::Nowhere, Goes::Nowhere);
            sentences.extend(stays.then(|| format!("{it} stays in play.")));
        }
        sentences.join(" ")
    });
}

pub fn tell_end(state: &State, how: Count, outright: Option<Seat>, observer: &mut impl Observer) {
    let (mover, [white, black]) = (colour(state.mover), state.scores());
    match (how, outright) {
        (Count::EndedOnRed, _) => {}
        (_, Some(_)) => observer.tell(|| format!("{mover} has no base, and loses.")),
        _ => observer.tell(|| {
            let why = if how == Count::EndedOnBases {
                format!("{mover} has no base")
            } else {
                "A stack has run out".into()
            };
            format!("{why}, so the game is scored: White has {white}, and Black {black}.")
        }),
    }
}

pub fn standing(state: &State) -> String {
    let side = |seat: Seat| {
        let (stack, bases) =
            (state.stacks[seat.index()], counted(state.table.bases(seat).count() as u32, "base"));
        format!(
            "{} has {stack} in the stack, {} in towers and {bases}.",
            colour(seat),
            state.table.discs_in_towers(seat)
        )
    };
    format!("{} {}", side(Seat::FIRST), side(Seat::FIRST.opponent()))
}

pub fn picture(state: &State) -> Picture {
    let (table, paint) =
        (&state.table, |owner| if owner == Seat::FIRST { Paint::Light } else { Paint::Dark });
    let disc = |at: Spot, radius, paint, label| Disc {
        centre: (at.x, at.y),
        radius,
        paint,
        label,
        tied_to: None,
    };
    let piece = |slot: Slot| match (table.spot(slot), table.piece(slot)) {
        (at, Piece::Base { owner, discs }) => {
            disc(at, 0.5, paint(owner), (discs > 1).then(|| discs.to_string()))
        }
        (at, Piece::Group { discs }) => disc(at, 0.5, Paint::Marked, Some(discs.to_string())),
        (at, Piece::Leaner { owner, on }) => Disc {
            tied_to: Some((table.spot(on).x, table.spot(on).y)),
            ..disc(at, 0.33, paint(owner), None)
        },
    };
    let board = [
        disc(Spot::default(), RADIUS, Paint::Board, None),
        disc(Spot::default(), 0.5, Paint::Red, None),
    ];
    Picture {
        reach: RADIUS + 1.2,
        discs: board.into_iter().chain(table.leaners().chain(table.flats()).map(piece)).collect(),
        caption: standing(state),
        key: "A small disc leans on the base that its line points to. A number is a tower's height. A yellow pile waits to be captured.".into(),
    }
}
