//! Accumulation's own strategies.

use super::investor::Investor;
use super::{Accumulation, Move, Phase, State};
use crate::game::{Chance, OptionSpec, Settings};
use crate::players::{Appetite, Decision, Playbook, Strategy, StrategySpec};

/// Each of these picks a die to save for, and buys it as soon as it can.
#[derive(Debug, Clone, Copy)]
pub enum Shopper {
    /// `saver`, `raider` and `guard`: so many red dice, so many amber, then greens.
    Planned {
        reds: u32,
        ambers: u32,
    },
    Investor(Investor),
}

impl Playbook for Accumulation {
    type Strategy = Shopper;

    fn strategies() -> Vec<StrategySpec> {
        let dice = |name, about| OptionSpec::whole(name, 1, (0, 1000), about);
        let weight = |name, about| OptionSpec::decimal(name, 1.0, 0.0, 100.0, about);
        vec![
            StrategySpec::new(
                "investor",
                "Saves for the die that will return the most for its price",
            )
            .parameter(weight("greed", "Multiplies the expected return of a red die"))
            .parameter(weight("caution", "Multiplies the expected return of an amber die"))
            .trials(&[
                "greed=0.75",
                "greed=1.5",
                "greed=2.5",
                "caution=2",
                "caution=4",
                "greed=1.5,caution=2",
            ]),
            StrategySpec::new("saver", "Buys greens only").appetite(Appetite::None),
            StrategySpec::new(
                "raider",
                "Saves for red dice until it owns enough, then buys greens",
            )
            .parameter(dice("reds", "Red dice to own"))
            .trials(&["reds=2", "reds=3"])
            .appetite(Appetite::UpTo("reds")),
            StrategySpec::new(
                "guard",
                "Saves for amber while the opponent owns red; otherwise buys greens",
            )
            .parameter(dice("ambers", "Amber dice to own"))
            .trials(&["ambers=2"])
            .appetite(Appetite::UpTo("ambers")),
        ]
    }

    fn strategy(&self, name: &str, parameters: &Settings) -> Shopper {
        match name {
            "saver" => Shopper::Planned { reds: 0, ambers: 0 },
            "raider" => Shopper::Planned { reds: parameters.whole("reds"), ambers: 0 },
            "guard" => Shopper::Planned { reds: 0, ambers: parameters.whole("ambers") },
            _ => Shopper::Investor(Investor {
                greed: parameters.decimal("greed"),
                caution: parameters.decimal("caution"),
            }),
        }
    }
}

impl Strategy<Accumulation> for Shopper {
    #[inline(always)]
    fn choose(&self, decision: Decision<Accumulation>, _rng: &mut impl Chance) -> Move {
        let Decision { game, state, seat, .. } = decision;
        if state.phase == Phase::IncomeOrRaid {
            return income_or_raid(game, *state);
        }
        if state.mine.cash < game.cheapest() {
            return Move::Stop;
        }
        let wanted = match *self {
            Self::Planned { reds, .. } if state.mine.red < reds.min(game.red.most(seat)) => {
                Move::BuyRed
            }
            Self::Planned { ambers, .. }
                if state.mine.amber < ambers.min(game.amber.most(seat)) && state.theirs.red > 0 =>
            {
                Move::BuyAmber
            }
            Self::Planned { .. } => Move::BuyGreen,
            Self::Investor(investor) => investor.wants(game, state),
        };
        let ware = match wanted {
            Move::BuyRed => &game.red,
            Move::BuyAmber => &game.amber,
            _ => &game.green,
        };
        if state.mine.cash >= ware.cost { wanted } else { Move::Stop }
    }
}

/// Raids when the expected loot exceeds the expected income.
#[inline(never)]
fn income_or_raid(game: &Accumulation, state: State) -> Move {
    let loot = game.expected_loot(state.mine.red, state.theirs.amber, state.theirs.cash);
    let income = f64::from(state.mine.green) * game.green.die.mean();
    // The margin keeps rounding from turning an exact tie into a raid.
    if loot > income + 1e-9 { Move::Raid } else { Move::TakeIncome }
}
