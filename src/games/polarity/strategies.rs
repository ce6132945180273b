//! Polarity's own strategies. They differ only in what they do with the action disc.

use wide::f32x4;

use super::offers::{Move, PLACES};
use super::table::{Model, Piece, Slot, Spot, Spots, Table};
use super::{Phase, Polarity, State};
use crate::game::{Chance, OptionSpec, Seat, Settings};
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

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
                    0.0,
                    10.0,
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
    fn choose(&self, decision: Decision<Polarity>, _rng: &mut impl Chance) -> Move {
        let Decision { game, state, .. } = decision;
        let (table, offers) = (&state.table, state.offers.moves());
        match state.phase {
            Phase::Dropped { on, .. } if table.resting_on(on).count() > 0 => Move::SendBack,
            Phase::Dropped { .. } => Move::LetItLie,
            Phase::Capture => {
                let room = table
                    .room::<{ PLACES / 4 }>(&aims(offers), table.all().but(state.next_group()));
                let clearances = room.map(|squares| squares.sqrt().to_array());
                least(offers, |place, _| -clearances.as_flattened()[place])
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
        let hand = (me, game.hands[me.index()].tremor);
        // The offers to lean come first.
        let leans = |place: usize| matches!(offers.get(place), Some(Move::Lean { .. }));
        let hazards = if leans(12) {
            hazards::<4>(table, model, hand, offers)
        } else if leans(8) {
            hazards::<3>(table, model, hand, offers)
        } else {
            hazards::<2>(table, model, hand, offers)
        };
        least(offers, |place, offer| match offer {
            Move::Lean { aim, .. } if boldness > 0.0 => {
                hazards[place] + near_red(model, aim) - boldness * crowding(table, aim, me)
            }
            Move::Lean { aim, .. } => hazards[place] + near_red(model, aim),
            Move::Convert(_) | Move::Pass => 1e3,
            _ => 1e4,
        })
    }
}

/// The first offer with the least cost.
#[inline(always)]
fn least(offers: &[Move], cost: impl Fn(usize, Move) -> f32) -> Move {
    let mut best = (0, f32::INFINITY);
    for (place, &offer) in offers.iter().enumerate() {
        let cost = cost(place, offer);
        best = (std::hint::select_unpredictable(cost < best.1, place, best.0), cost.min(best.1));
    }
    offers[best.0]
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
        (piece, distance) if distance < model.snap(piece.discs()) + MARGIN => 1.0,
        (Piece::Leaner { .. }, distance) => model.topple_chance(distance),
        _ => 0.0,
    };
    table.all().filter(|&slot| slot != leaner).map(risk).sum::<f32>() + near_red(model, at)
}

/// The room left for the hand's own error.
const MARGIN: f32 = 0.15;

/// Touching red loses the game, and even a fallen disc can reach it.
fn near_red(model: &Model, at: Spot) -> f32 {
    3.0 * (model.snap(1) + 2.0 * model.scatter + MARGIN - at.radius()).max(0.0)
}

/// Where each offer holds a disc or sets a tower.
#[inline(always)]
fn aims(offers: &[Move]) -> Spots {
    let mut spots = Spots::default();
    for (place, offer) in offers.iter().enumerate() {
        if let Move::Lean { aim, .. } | Move::SetTower(aim) = *offer {
            spots.set(place, aim);
        }
    }
    spots
}

/// For the first `4 × N` offers to lean, about how many pieces would jump or topple with a disc held there.
fn hazards<const N: usize>(
    table: &Table,
    model: &Model,
    (me, tremor): (Seat, f32),
    offers: &[Move],
) -> [f32; 16] {
    let spots = aims(offers);
    let unit = |value: f32x4| value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
    let (reach, slope) = (model.reach, 1.0 / (model.reach - 1.0));
    let mut sums = [[f32x4::ZERO; N]; 4];
    for slot in table.all().without(table.bases(me)) {
        let piece = table.piece(slot);
        let jump = f32::from(piece.owner() != Some(me)) * (model.snap(piece.discs()) + MARGIN);
        let topple = f32::from(matches!(piece, Piece::Leaner { .. })) * tremor.max(0.01);
        for (sum, squares) in
            sums[slot.index() % 4].iter_mut().zip(spots.squared_distances::<N>(table.spot(slot)))
        {
            let distance = squares.sqrt();
            *sum += unit((jump - distance) * (0.5 / MARGIN))
                + topple * unit((reach - distance) * slope);
        }
    }
    let totals: [[f32; 4]; N] = std::array::from_fn(|four| {
        sums.iter().fold(f32x4::ZERO, |total, sum| total + sum[four]).to_array()
    });
    std::array::from_fn(|place| totals.as_flattened().get(place).copied().unwrap_or(0.0))
}
