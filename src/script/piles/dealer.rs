//! What a script does with its piles. The driver has checked who may call, and the numbers.

use std::cell::RefCell;
use std::iter::repeat_n;
use std::rc::Rc;

use mlua::{
    Error, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, Result, Table, Value, Variadic,
};
use rustc_hash::FxHashMap;

use super::label::{Address, Identity, Labels};
use super::{Pile, Piles, SeenBy};
use crate::game::{Chance, Sampler, Seat, Seats};

/// Piles lie outside Luau's memory, so they have limits of their own.
const MAX_PILES: usize = 1000;
const MAX_CARDS: u32 = 100_000;

/// Holds the piles of the position that one machine is at.
pub struct Dealer {
    pub piles: Piles,
    /// Those of a game that is played whole.
    pub dice: Sampler,
    labels: Labels,
    wares: FxHashMap<Identity, Ware>,
}

/// A card that is one of the game's items.
struct Ware {
    /// Held, so that its identity stays its own.
    _card: LuaString,
    price: f64,
    buyers: Seats,
}

/// Of a pile, as a script gave it.
type Name = Option<LuaString>;

fn named(name: &Name) -> String {
    name.as_ref().map_or("nil".into(), LuaString::to_string_lossy)
}

fn shown(value: &Value) -> String {
    value.to_string().unwrap_or_default()
}

/// Seats are numbered from 1 in Luau.
fn seat(number: u8) -> Seat {
    Seat(number - 1)
}

impl Dealer {
    /// A dealer with no piles, and its functions for the driver.
    pub fn hire(lua: &Lua) -> Result<(Rc<RefCell<Self>>, Table)> {
        fn bind<A: FromLuaMulti, R: IntoLuaMulti>(
            (lua, dealer): (&Lua, &Rc<RefCell<Dealer>>),
            act: impl Fn(&mut Dealer, A) -> Result<R> + 'static,
        ) -> Result<Function> {
            let dealer = dealer.clone();
            lua.create_function(move |_, arguments| act(&mut dealer.borrow_mut(), arguments))
        }
        let (piles, labels, wares) = Default::default();
        let dealer = Rc::new(RefCell::new(Self { piles, dice: Sampler::new(0), labels, wares }));
        let to = (lua, &dealer);
        let functions = lua.create_table_from([
            ("new_pile", bind(to, Self::new_pile)?),
            ("add", bind(to, Self::add)?),
            ("deal", bind(to, Self::deal)?),
            ("move_card", bind(to, Self::move_card)?),
            ("move_all", bind(to, Self::move_all)?),
            ("size", bind(to, Self::size)?),
            ("cards_in", bind(to, Self::cards_in)?),
            ("kinds_in", bind(to, Self::kinds_in)?),
            ("for_sale", bind(to, Self::for_sale)?),
            ("names", bind(to, Self::names)?),
        ])?;
        Ok((dealer, functions))
    }

    /// Makes a card an item, which these seats may buy.
    pub fn stock(&mut self, card: LuaString, price: u32, buyers: Seats) {
        self.wares.insert(
            Identity::Text(Address::of_text(&card)),
            Ware { _card: card, price: price.into(), buyers },
        );
    }

    #[inline]
    fn place(&self, name: &Name) -> Result<usize> {
        name.as_ref().and_then(|name| self.piles.find(Address::of_text(name))).ok_or_else(|| {
            let name = named(name);
            Error::runtime(format!("there is no pile \"{name}\"; make it in setup with new_pile"))
        })
    }

    /// The pile, unless a seat is `looking` that cannot see it.
    fn visible(&self, name: &Name, looking: Option<u8>) -> Result<&Pile> {
        let pile = self.piles.pile(self.place(name)?);
        match looking.filter(|&number| !pile.is_seen_by(seat(number))) {
            None => Ok(pile),
            Some(number) => Err(Error::runtime(format!(
                "seat {number} cannot see the pile \"{}\", so its moves and strategies may not look there",
                named(name)
            ))),
        }
    }

    /// Unless `only` one seat sees it, all do if it is `open`.
    fn new_pile(&mut self, (name, open, only): (Value, bool, Option<u8>)) -> Result<()> {
        if self.piles.find(Address::of(&name)).is_some() {
            return Err(Error::runtime(format!("there is already a pile \"{}\"", shown(&name))));
        } else if self.piles.0.len() == MAX_PILES {
            return Err(Error::runtime("a game may have 1,000 piles; keep the rest in the state"));
        }
        let others = if open { SeenBy::All } else { SeenBy::Nobody };
        self.piles
            .make(self.labels.of(name)?, only.map_or(others, |only| SeenBy::Only(seat(only))));
        Ok(())
    }

    fn add(&mut self, (name, card, copies): (Name, Value, u32)) -> Result<()> {
        let (card, place) = (self.labels.of(card)?, self.place(&name)?);
        if self.piles.iter().map(|pile| pile.cards.size).sum::<u32>() + copies > MAX_CARDS {
            return Err(Error::runtime(
                "the piles may hold 100,000 cards in all; count tokens in the state",
            ));
        } else if copies > 0 {
            self.piles.cards(place).put(card, copies);
        }
        Ok(())
    }

    /// Gives the last card, if there were enough. With no `draw`, it uses its own dice.
    fn deal(
        &mut self,
        (from, to, wanted, spare, draw): (Name, Name, u32, Name, Option<Function>),
    ) -> Result<Value> {
        let (from, to, mut last) = (self.place(&from)?, self.place(&to)?, None);
        let spare = spare.is_some().then(|| self.place(&spare)).transpose()?;
        for _ in 0..wanted {
            if let Some(spare) = spare.filter(|_| self.piles.pile(from).cards.size == 0) {
                self.piles.move_all(spare, from);
            }
            let source = self.piles.cards(from);
            let before = match &draw {
                _ if source.size == 0 => return Ok(Value::Nil),
                Some(draw) => draw.call((source.size, 0))?,
                None => self.dice.below(source.size),
            };
            let card = last.insert(source.take_after(before)).clone();
            self.piles.cards(to).put(card, 1);
            self.piles.link(from, to);
        }
        Ok(last.map_or(Value::Nil, |card| card.value.clone()))
    }

    fn move_card(&mut self, (card, name, to): (Value, Name, Name)) -> Result<()> {
        let (from, to, wanted) = (self.place(&name)?, self.place(&to)?, Identity::of(&card));
        let source = self.piles.cards(from);
        let place =
            source.kinds.iter().position(|(kind, _)| kind.identity == wanted).ok_or_else(|| {
                Error::runtime(format!(
                    "the pile \"{}\" has no card \"{}\"",
                    named(&name),
                    shown(&card)
                ))
            })?;
        let card = source.take(place);
        self.piles.cards(to).put(card, 1);
        self.piles.link(from, to);
        Ok(())
    }

    fn move_all(&mut self, (from, to): (Name, Name)) -> Result<()> {
        self.piles.move_all(self.place(&from)?, self.place(&to)?);
        Ok(())
    }

    fn size(&mut self, name: Name) -> Result<u32> {
        Ok(self.piles.pile(self.place(&name)?).cards.size)
    }

    fn cards_in(&mut self, (name, looking): (Name, Option<u8>)) -> Result<Variadic<Value>> {
        let cards = &self.visible(&name, looking)?.cards;
        let mut listed = Variadic::with_capacity(cards.size as usize);
        for (card, copies) in &cards.kinds {
            listed.extend(repeat_n(card.value.clone(), *copies as usize));
        }
        Ok(listed)
    }

    fn kinds_in(&mut self, (name, looking): (Name, Option<u8>)) -> Result<Variadic<Value>> {
        let kinds = &self.visible(&name, looking)?.cards.kinds;
        Ok(kinds.iter().map(|(card, _)| card.value.clone()).collect())
    }

    fn for_sale(
        &mut self,
        (name, buyer, money, looking): (Name, u8, f64, Option<u8>),
    ) -> Result<Variadic<Value>> {
        let kinds = &self.visible(&name, looking)?.cards.kinds;
        let mut offers = Variadic::with_capacity(kinds.len());
        for (card, _) in kinds {
            let ware = self.wares.get(&card.identity).ok_or_else(|| Error::runtime(format!(
        "the card \"{}\" has no price; give the card file a cost column of whole numbers, or declare it in items", shown(&card.value))))?;
            if ware.price <= money && ware.buyers.contains(seat(buyer)) {
                offers.push(card.value.clone());
            }
        }
        Ok(offers)
    }

    /// Of the piles that a seat sees or, with none, of all.
    fn names(&mut self, looking: Option<u8>) -> Result<Variadic<Value>> {
        let is_seen = |pile: &&Pile| looking.is_none_or(|number| pile.is_seen_by(seat(number)));
        Ok(self.piles.iter().filter(is_seen).map(|pile| pile.name.value.clone()).collect())
    }
}
