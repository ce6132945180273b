//! The default player, who weighs what each die will return before the game ends.

use super::{Accumulation, Move, Purse, State, Ware};

#[derive(Debug, Clone, Copy)]
pub struct Investor {
    /// Multiplies the expected return of a red die.
    pub greed: f64,
    /// Multiplies the expected return of an amber die.
    pub caution: f64,
}

impl Investor {
    /// The die to save for: the one with the best return on each token.
    ///
    /// A green die earns its roll each turn, and its price is not lost, as it must be bought
    /// anyway. A red or amber die must first earn back its price, but each token that it moves
    /// counts twice: one player gains it and the other loses it.
    #[inline(always)]
    pub fn wants(&self, game: &Accumulation, state: &State) -> Move {
        let (mine, theirs) = (&state.mine, &state.theirs);
        let wants_red = mine.red < game.red.most(state.mover);
        let wants_amber = theirs.red > 0 && mine.amber < game.amber.most(state.mover);
        // With too few tokens for any of them, it makes no difference which is saved for.
        let affords = |wanted: bool, ware: &Ware| wanted & (mine.cash >= ware.cost);
        if !(affords(wants_red, &game.red)
            | affords(wants_amber, &game.amber)
            | affords(wants_red | wants_amber, &game.green))
        {
            return Move::BuyGreen;
        }
        let turns = turns_left(game, mine).min(turns_left(game, theirs));
        let mut best = (Move::BuyGreen, game.green.die.mean() * turns / f64::from(game.green.cost));
        let mut weigh = |choice, tokens_moved: f64, cost: u32| {
            let net = 2.0 * tokens_moved / f64::from(cost) - 1.0;
            if net > best.1 {
                best = (choice, net);
            }
        };
        let raids = if game.red_lasts_once { turns.min(1.0) } else { turns };
        if wants_red {
            let gain = loot(game, mine.red + 1, mine, theirs.amber, theirs)
                - loot(game, mine.red, mine, theirs.amber, theirs);
            weigh(Move::BuyRed, self.greed * gain * raids, game.red.cost);
        }
        if wants_amber {
            let saving = loot(game, theirs.red, theirs, mine.amber, mine)
                - loot(game, theirs.red, theirs, mine.amber + 1, mine);
            weigh(Move::BuyAmber, self.caution * saving * raids, game.amber.cost);
        }
        best.0
    }
}

/// [`turns_needed`] for the usual numbers of green dice and tokens.
#[derive(Default)]
pub struct Paces(Vec<[f64; 64]>);

impl Paces {
    pub fn of(game: &Accumulation) -> Self {
        let by_cash = |green| std::array::from_fn(|cash| turns_needed(game, green, cash as u32));
        Self((1..=game.greens_to_buy.min(8)).map(by_cash).collect())
    }
}

#[inline(always)]
fn turns_left(game: &Accumulation, &Purse { green, cash, .. }: &Purse) -> f64 {
    let tabled = game.paces.0.get(green as usize - 1).and_then(|turns| turns.get(cash as usize));
    tabled.copied().unwrap_or_else(|| turns_needed(game, green, cash))
}

/// The turns that a player needs to buy their missing greens from income alone.
fn turns_needed(game: &Accumulation, green: u32, mut cash: u32) -> f64 {
    let mut turns = 0.0;
    for green in green..=game.greens_to_buy {
        turns += f64::from(game.green.cost.saturating_sub(cash)) / f64::from(green);
        cash = cash.saturating_sub(game.green.cost);
    }
    turns / game.green.die.mean()
}

/// What a raid gains on an ordinary turn, when the victim holds about one turn's income.
#[inline(always)]
fn loot(game: &Accumulation, red: u32, raider: &Purse, amber: u32, victim: &Purse) -> f64 {
    let income = |purse: &Purse| f64::from(purse.green) * game.green.die.mean();
    let loot =
        game.expected_loot(red, amber, (victim.green * (game.green.die.sides() + 1)).div_ceil(2));
    // Forgone income counts once, against loot that counts twice.
    if game.raid_replaces_income { (loot - income(raider) / 2.0).max(0.0) } else { loot }
}
