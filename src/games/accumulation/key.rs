//! Numbers Accumulation's positions densely for the solver.

use super::{Accumulation, Phase, Purse, State, UNLIMITED};
use crate::game::Settings;

/// Dice can be bought without end. So can tokens be hoarded, where a limit on buying keeps a
/// rich player from winning at once; enough is left for another die and the largest raid.
pub fn bounds(rules: &Settings, level: u32) -> Vec<(&'static str, u32)> {
    let mut bounds = vec![("max_red", level), ("max_amber", level)];
    if rules.limit("buys_per_turn").is_some_and(|buys| buys < rules.whole("greens_to_buy")) {
        let dearest = rules.whole("red_cost").max(rules.whole("amber_cost"));
        let reds = rules.limit("max_red").unwrap_or(level);
        bounds.push(("max_spare_cash", dearest + reds * rules.whole("red_sides")));
    }
    bounds
}

/// The digits of a key, from the least: the mover's fortune in greens and cash, the sum of both
/// fortunes (wrapped round), the step of the turn, their dice, then the moving player. Positions that
/// the solver takes one after another then lie side by side in memory.
pub struct Layout {
    /// For each number of green dice: where its amounts of cash start, and the most that counts.
    rungs: [(u32, u32); 128],
    /// By the mover's seat.
    places: [Places; 2],
    fortunes: u64,
    step: u64,
    /// The buys of a turn, where they are limited.
    buys: Option<u32>,
    keys: u64,
    /// Both may own the same dice, so those of the mover can come first whoever that is.
    pub is_mirrored: bool,
}

/// What one more of each adds to a key.
#[derive(Clone, Copy)]
struct Places {
    mover: u64,
    my_red: u64,
    my_amber: u64,
    their_red: u64,
    their_amber: u64,
}

impl Layout {
    /// `players` says which player is at each seat.
    pub fn of(game: &Accumulation, players: [usize; 2]) -> Result<Self, String> {
        let may_hoard = game.buys_per_turn < game.greens_to_buy;
        let spare = if may_hoard { game.max_spare_cash } else { 0 };
        if [game.red.most, game.amber.most, [spare; 2]].as_flattened().contains(&UNLIMITED) {
            return Err("a player may own any number of dice or tokens".into());
        }
        // Cash beyond the missing greens and the spare is put back, or the turn is won anyway.
        // The second seat's starting cash is safe from raids until then.
        let (mut rungs, mut fortunes) = ([(0, 0); 128], 0);
        for (rung, missing) in rungs[1..].iter_mut().zip((1..=game.greens_to_buy).rev()) {
            *rung = (fortunes, missing * game.green.cost + spare);
            fortunes += rung.1 + 1;
        }
        let buys = (game.buys_per_turn != UNLIMITED).then_some(game.buys_per_turn);
        let mut keys = 1u64;
        let mut digit = |values: u32| {
            let place = keys;
            keys = keys
                .checked_mul(values.into())
                .ok_or("it has more positions than can be counted")?;
            Ok::<u64, String>(place)
        };
        digit(fortunes)?;
        digit(fortunes)?;
        let step = digit(2 + buys.unwrap_or(1))?;
        let mut dice = [(0, 0); 2];
        for seat in if players[0] < players[1] { [0, 1] } else { [1, 0] } {
            dice[seat] = (digit(game.red.most[seat] + 1)?, digit(game.amber.most[seat] + 1)?);
        }
        let mover = digit(2)?;
        let is_mirrored = [&game.red, &game.amber].iter().all(|ware| ware.most[0] == ware.most[1]);
        let places = [0, 1].map(|seat| {
            let first = if is_mirrored { usize::from(players[0] > players[1]) } else { seat };
            let ((my_red, my_amber), (their_red, their_amber)) = (dice[first], dice[1 - first]);
            let mover = mover * players[seat] as u64;
            Places { mover, my_red, my_amber, their_red, their_amber }
        });
        Ok(Self { rungs, places, fortunes: fortunes.into(), step, buys, keys, is_mirrored })
    }

    pub fn keys(&self) -> u64 {
        self.keys
    }

    /// The keys of the positions with this one's mover and dice.
    #[inline(always)]
    pub fn with_dice_of(&self, state: &State) -> impl Fn(&State) -> u64 + use<> {
        let places = &self.places[state.mover.index() & 1];
        let dice = places.mover
            + u64::from(state.mine.red) * places.my_red
            + u64::from(state.mine.amber) * places.my_amber
            + u64::from(state.theirs.red) * places.their_red
            + u64::from(state.theirs.amber) * places.their_amber;
        let rung = |purse: &Purse| self.rungs[purse.green as usize % 128];
        let (my_rung, their_rung) = (rung(&state.mine), rung(&state.theirs));
        let Self { fortunes, step, buys, .. } = *self;
        #[inline(always)]
        move |state| {
            let fortune = |(start, most), purse: &Purse| u64::from(start + purse.cash.min(most));
            let mine = fortune(my_rung, &state.mine);
            let both = mine + fortune(their_rung, &state.theirs);
            let steps = match state.phase {
                // Which of these two it is follows from the dice and the rules.
                Phase::Income | Phase::IncomeOrRaid | Phase::Won => 0,
                Phase::Raid => 1,
                Phase::Shop => 2 + buys.map_or(0, |buys| u64::from(buys - state.buys_left)),
            };
            mine + both.min(both.wrapping_sub(fortunes)) * fortunes + steps * step + dice
        }
    }
}
