//! The dealer's calls that say what is in a pile.

use super::Pile;
use super::dealer::{Dealer, Done};
use crate::script::raw::{Call, Data, Refusal};
use crate::script::run::Doing;

/// A list of kinds has a place to spare, for the "pass" that scripts mostly add to it.
const ROOM: usize = 1;

impl Dealer {
    /// The pile, unless the running code is that of a seat that cannot see it.
    #[inline(always)]
    fn visible(&self, name: Data) -> Result<&Pile, Refusal> {
        let pile = self.table.piles.pile(self.place(name)?);
        match self.run.doing() {
            Doing::Moves(seat) | Doing::Strategy(seat) if !pile.seen_by.seats().contains(seat) => {
                Err(format!(
                    "seat {} cannot see the pile \"{name}\", so its moves and strategies may not look there",
                    seat.0 + 1
                ))
            }
            _ => Ok(pile),
        }
    }

    pub(super) fn size(&mut self, call: &Call) -> Done {
        call.give(Data::Number(self.table.piles.size(self.place(call.argument(0))?).into()));
        Ok(())
    }

    pub(super) fn cards_in(&mut self, call: &Call) -> Done {
        let cards = &self.visible(call.argument(0))?.cards;
        call.give_list(0, cards.each().map(|card| call.own(&card.value)));
        Ok(())
    }

    /// Whoever is looking.
    pub(super) fn all_cards_in(&mut self, call: &Call) -> Done {
        let cards = &self.table.piles.pile(self.place(call.argument(0))?).cards;
        call.give_list(0, cards.each().map(|card| call.own(&card.value)));
        Ok(())
    }

    pub(super) fn kinds_in(&mut self, call: &Call) -> Done {
        let kinds = &self.visible(call.argument(0))?.cards.kinds;
        call.give_list(ROOM, kinds.iter().map(|(card, _)| call.own(&card.value)));
        Ok(())
    }

    pub(super) fn for_sale(&mut self, call: &Call) -> Done {
        let (buyer, money) = (self.run.seat(call.argument(1))?, call.argument(2));
        let money = money.number().filter(|money| !money.is_nan()).ok_or_else(|| {
            format!("for_sale needs the money that the seat can spend, not {money}")
        })?;
        let kinds = self.visible(call.argument(0))?.cards.kinds.iter().map(|(card, _)| card);
        if let Some(card) = kinds.clone().find(|card| card.ware.get().is_none()) {
            let fix = "give it a whole cost in the card file, or declare it in items";
            return Err(format!("the card \"{card}\" has no price; {fix}"));
        }
        let offers = kinds.filter(|card| {
            card.ware.get().is_some_and(|ware| (ware.price <= money) & ware.buyers.contains(buyer))
        });
        call.give_list(ROOM, offers.map(|card| call.own(&card.value)));
        Ok(())
    }

    /// Of the piles that a seat sees or, with none, of all.
    pub(super) fn names(&mut self, call: &Call) -> Done {
        let (piles, looking) = (&self.table.piles, self.run.seat(call.argument(0)).ok());
        let mut places = piles.by_name();
        places.retain(|&place| looking.is_none_or(|seat| piles.is_seen_by(place, seat)));
        call.give_list(0, places.iter().map(|&place| call.own(&piles.name(place).value)));
        Ok(())
    }
}
