//! A script's own draws.

use super::piles::{Dealer, Done};
use super::raw::{Call, Data};
use super::run::Doing;
use crate::game::{Chance, Digest, Seat};

const MAX_SIDES: u32 = 1_000_000;
const MAX_DICE: u32 = 1000;

impl Dealer {
    /// `roll`. The rules use the game's dice, and a strategy its seat's own random numbers.
    pub(super) fn roll_dice(&mut self, call: &Call) -> Done {
        let sides = call.argument(0).whole("the sides of a die", 1, MAX_SIDES)?;
        let dice = call.argument(1).how_many("the number of dice", MAX_DICE)?;
        let (run, mut total) = (&self.run, dice);
        if self.lookahead.as_ref().is_some_and(|lookahead| lookahead.is_past_the_choice) {
            return Err("a seat that looks ahead sees no roll of the future".into());
        } else if let Some(given) =
            self.given_rolls.as_mut().filter(|_| run.doing() == Doing::Rules)
        {
            let roll = format!(
                "roll({sides}{})",
                if dice == 1 { String::new() } else { format!(", {dice}") }
            );
            total = given
                .pop_front()
                .ok_or_else(|| format!("no roll is left in `rolls` for this {roll}"))?;
            if !(dice..=dice * sides).contains(&total) {
                return Err(format!("{roll} cannot give {total}, which is next in `rolls`"));
            }
        } else if run.doing() == Doing::Rules {
            for _ in 0..dice {
                total += if self.loan.is_lent() {
                    self.stepped_roll(sides)
                } else {
                    self.dice.below(sides)
                };
            }
            // The script learns only the total.
            if self.loan.is_lent() {
                self.trace = self.trace.with(total.into());
            }
        } else if let Doing::Strategy(seat) = run.doing() {
            for _ in 0..dice {
                total += self.draw_for(seat, sides);
            }
        } else if dice > 0 {
            return Err(format!("only setup, {} and strategies may use chance", run.mover()));
        }
        call.give(Data::Number(total.into()));
        Ok(())
    }

    /// One of so many options, from the seat's own random numbers.
    pub(super) fn draw_for(&mut self, seat: Seat, options: u32) -> u32 {
        self.loan.draw(options).unwrap_or_else(|| self.luck[seat.index()].below(options))
    }

    #[inline(never)]
    fn stepped_roll(&mut self, options: u32) -> u32 {
        let guided = self.guide.as_mut().map(|guide| guide.roll(options));
        let result = guided.or_else(|| self.loan.draw(options)).expect("chance has been lent");
        self.draws.push(result);
        if let Some(rolls) = &mut self.rolls_to_tell {
            rolls.push([result + 1, options]);
        }
        self.table.history.has_rolls = true;
        result
    }

    /// The draws since this was last asked, and a digest that is equal where they came to the same.
    pub fn take_draws(&mut self) -> (Vec<u32>, Digest) {
        (std::mem::take(&mut self.draws), std::mem::take(&mut self.trace))
    }
}
