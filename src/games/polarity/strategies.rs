//! Polarity's own strategies. They differ only in what they do with the action disc.

use wide::f32x4;

use super::offers::Move;
use super::table::{Model, Piece, SLOTS, Slot, Spot, Table, lanes};
use super::{Phase, Polarity, State};
use crate::game::{Chance, OptionSpec, Seat, Settings};
use crate::strategy::{Decision, Playbook, Strategy, StrategySpec};

/// A builder converts only if the risk is below this.
const SAFE_CONVERSION: f32 = 0.5;

/// A disc this far from a base no longer crowds it.
const CROWDING_RANGE: f32 = 3.5;

/// What crowding is worth to a thief who is waiting, in faults.
const THIEF_BOLDNESS: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub enum Style {
    Careful,
    Builder { bases: usize },
    Attacker { boldness: f32 },
    Thief { last: usize },
    Spoiler { leaners: usize },
}

impl Playbook for Polarity {
    type Strategy = Style;

    fn strategies() -> Vec<StrategySpec> {
        vec![
            StrategySpec::new("careful", "Leans whenever it can, in the safest place"),
            StrategySpec::new("builder", "Converts leaners early to gain room").parameter(
                OptionSpec::whole("bases", 7, (0, 26), "It converts while it has fewer bases"),
            ),
            StrategySpec::new("attacker", "Takes risks to crowd the opponent's bases").parameter(
                OptionSpec::decimal(
                    "boldness",
                    0.5,
                    (0.0, 10.0),
                    "The risk of a fault that crowding is worth",
                ),
            ),
            StrategySpec::new(
                "thief",
                "Crowds the opponent's bases, and drops discs on their last ones",
            )
            .parameter(OptionSpec::whole(
                "last",
                3,
                (0, 26),
                "It strikes when they have no more bases than this",
            )),
            StrategySpec::new(
                "spoiler",
                "Drops a disc on purpose where the capture is likely to fault",
            )
            .parameter(OptionSpec::whole(
                "leaners",
                3,
                (1, 8),
                "It drops on a base with this many leaners",
            )),
        ]
    }

    fn strategy(&self, name: &str, parameters: &Settings) -> Style {
        let count = |name| parameters.whole(name) as usize;
        match name {
            "builder" => Style::Builder { bases: count("bases") },
            "attacker" => Style::Attacker { boldness: parameters.decimal("boldness") as f32 },
            "thief" => Style::Thief { last: count("last") },
            "spoiler" => Style::Spoiler { leaners: count("leaners") },
            _ => Style::Careful,
        }
    }
}

impl Strategy<Polarity> for Style {
    fn choose(&self, decision: Decision<Polarity>, _luck: &mut impl Chance) -> Move {
        let Decision { game, state, .. } = decision;
        let (table, offers) = (&state.table, state.offers.moves());
        match state.phase {
            Phase::Dropped { on, .. } if table.resting_on(on).count() > 0 => Move::SendBack,
            Phase::Dropped { .. } => Move::LetItLie,
            Phase::Capture => {
                let lifted = state.next_group();
                let clearance = |offer| match offer {
                    Move::SetTower(at) => {
                        table.clearance(at, table.all().filter(|&slot| Some(slot) != lifted))
                    }
                    _ => 0.0,
                };
                least(offers, |offer| -clearance(offer))
            }
            _ => self.act(game, state),
        }
    }
}

impl Style {
    fn act(self, game: &Polarity, state: &State) -> Move {
        let (table, model, me, offers) =
            (&state.table, &game.model, state.mover, state.offers.moves());
        let theirs = table.bases(me.opponent());
        let load = |base: Slot| table.resting_on(base).count();
        let is_plan = |offer: &Move| match (self, *offer) {
            (Self::Builder { bases }, Move::Convert(leaner)) => {
                table.bases(me).count() < bases
                    && conversion_risk(table, model, leaner) < SAFE_CONVERSION
            }
            (Self::Thief { last }, Move::DropOn(base)) => {
                table.piece(base).owner() != Some(me) && theirs.count() <= last && load(base) > 0
            }
            (Self::Spoiler { leaners }, Move::DropOn(base)) => load(base) >= leaners,
            _ => false,
        };
        // A plan that the referee has sent back is not tried again in that turn.
        if let Some(&plan) = offers.iter().find(|offer| state.tries == 0 && is_plan(offer)) {
            return plan;
        }
        let boldness = match self {
            Self::Attacker { boldness } => boldness,
            Self::Thief { .. } => THIEF_BOLDNESS,
            _ => 0.0,
        };
        let hazards = Hazards::new(table, model, me, game.hands[me.index()].tremor);
        least(offers, |offer| match offer {
            Move::Lean { aim, .. } if boldness > 0.0 => {
                hazards.at(aim) - boldness * crowding(table, aim, me)
            }
            Move::Lean { aim, .. } => hazards.at(aim),
            Move::Convert(_) | Move::Pass => 1e3,
            _ => 1e4,
        })
    }
}

/// The first offer with the least cost.
fn least(offers: &[Move], cost: impl Fn(Move) -> f32) -> Move {
    let costed = offers.iter().map(|&offer| (cost(offer), offer));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an offer").1
}

/// From 0, far from every opposing base, toward 1.
fn crowding(table: &Table, at: Spot, me: Seat) -> f32 {
    let nearest = table
        .bases(me.opponent())
        .map(|base| table.spot(base).distance(at))
        .fold(CROWDING_RANGE, f32::min);
    (CROWDING_RANGE - nearest) / (CROWDING_RANGE - 1.5)
}

fn conversion_risk(table: &Table, model: &Model, leaner: Slot) -> f32 {
    let at = table.conversion_spot(leaner, model);
    let risk = |slot: Slot| match (table.piece(slot), table.spot(slot).distance(at)) {
        (piece, distance) if distance < model.snap(piece.discs()) + Hazards::MARGIN => 1.0,
        (Piece::Leaner { .. }, distance) => model.topple_chance(distance),
        _ => 0.0,
    };
    table.all().filter(|&slot| slot != leaner).map(risk).sum::<f32>() + Hazards::red(model, at)
}

/// What each piece threatens a hand with, laid out for vector lanes.
struct Hazards<'a> {
    table: &'a Table,
    model: &'a Model,
    /// How near the hand may come before the piece jumps, and the chance that it topples at worst.
    jump: [f32; SLOTS],
    topple: [f32; SLOTS],
}

impl<'a> Hazards<'a> {
    /// The room left for the hand's own error.
    const MARGIN: f32 = 0.15;

    fn new(table: &'a Table, model: &'a Model, me: Seat, tremor: f32) -> Self {
        let mut hazards = Self { table, model, jump: [0.0; SLOTS], topple: [0.0; SLOTS] };
        for slot in table.all() {
            let piece = table.piece(slot);
            hazards.jump[slot.index()] = if piece.owner() == Some(me) {
                0.0
            } else {
                model.snap(piece.discs()) + Self::MARGIN
            };
        }
        table.leaners().for_each(|leaner| hazards.topple[leaner.index()] = tremor.max(0.01));
        hazards
    }

    /// Touching red loses the game, and even a fallen disc can reach it.
    fn red(model: &Model, at: Spot) -> f32 {
        3.0 * (model.snap(1) + 2.0 * model.scatter + Self::MARGIN - at.radius()).max(0.0)
    }

    /// About the number of mishaps to expect from holding a disc here.
    fn at(&self, at: Spot) -> f32 {
        let unit = |value: f32x4| value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        let (reach, slope) = (self.model.reach, 1.0 / (self.model.reach - 1.0));
        let threats = lanes(&self.jump).zip(lanes(&self.topple));
        let risks =
            self.table.squared_distances(at).zip(threats).map(|(squares, (jump, topple))| {
                let distance = squares.sqrt();
                unit((jump - distance) * (0.5 / Self::MARGIN))
                    + topple * unit((reach - distance) * slope)
            });
        risks.fold(f32x4::ZERO, |sum, risk| sum + risk).to_array().iter().sum::<f32>()
            + Self::red(self.model, at)
    }
}
