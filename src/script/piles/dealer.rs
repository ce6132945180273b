//! What a script does with its piles. The driver has checked who may call, and the numbers.

use std::cell::RefCell;
use std::iter::repeat_n;
use std::rc::Rc;

use mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, Value, Variadic};
use rustc_hash::FxHashMap;

use super::label::{Identity, Label, Labels};
use super::{Pile, Piles, SeenBy};
use crate::game::{Chance, Sampler, Seat, Seats};

/// Piles lie outside Luau's memory, so they have limits of their own.
const MAX_PILES: usize = 1000;
const MAX_CARDS: u32 = 100_000;

/// Ends a list, so that Luau makes room for the "pass" that scripts mostly add to it.
const ROOM: Value = Value::Nil;

/// Holds the piles of the position that one machine is at.
pub struct Dealer {
    pub piles: Piles,
    /// Those of a game that is played whole.
    pub dice: Sampler,
    labels: Labels,
    /// Of every pile that was ever made, by [`Name`].
    names: Vec<Rc<Label>>,
    wares: FxHashMap<Identity, Ware>,
}

/// A card that is one of the game's items.
struct Ware {
    /// Held, so that its identity stays its own.
    _card: Value,
    price: f64,
    buyers: Seats,
}

/// The dealer's number for a pile's name. Luau hands over a float sooner than a text or an integer.
type Name = f64;

fn shown(value: &Value) -> String {
    value.to_string().unwrap_or_default()
}

/// Seats are numbered from 1 in Luau.
fn seat(number: f64) -> Seat {
    Seat(number as u8 - 1)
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
        let (piles, labels, names, wares) = Default::default();
        let dealer =
            Rc::new(RefCell::new(Self { piles, dice: Sampler::new(0), labels, names, wares }));
        let to = (lua, &dealer);
        let functions = lua.create_table_from([
            ("number", bind(to, Self::number)?),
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
    pub fn stock(&mut self, card: Value, price: u32, buyers: Seats) {
        self.wares.insert(Identity::of(&card), Ware { _card: card, price: price.into(), buyers });
    }

    fn named(&self, name: Name) -> String {
        shown(&self.names[name as usize].value)
    }

    #[inline(always)]
    fn place(&self, name: Name) -> Result<usize> {
        if self.piles.has(name as usize) {
            return Ok(name as usize);
        }
        Err(Error::runtime(format!("this game's setup made no pile \"{}\"", self.named(name))))
    }

    /// The pile, unless a seat is `looking` that cannot see it.
    fn visible(&self, name: Name, looking: Option<f64>) -> Result<&Pile> {
        let pile = self.piles.pile(self.place(name)?);
        match looking.filter(|&number| !pile.is_seen_by(seat(number))) {
            None => Ok(pile),
            Some(number) => Err(Error::runtime(format!(
                "seat {number} cannot see the pile \"{}\", so its moves and strategies may not look there",
                self.named(name)
            ))),
        }
    }

    /// For a text that has none yet.
    fn number(&mut self, text: Value) -> Result<Name> {
        if self.names.len() == MAX_PILES {
            return Err(Error::runtime(
                "a script may name 1,000 piles; keep the rest in the state",
            ));
        }
        self.names.push(self.labels.of(text)?);
        Ok(self.names.len() as Name - 1.0)
    }

    /// Unless `only` one seat sees it, all do if it is `open`.
    fn new_pile(&mut self, (name, open, only): (Name, bool, Option<f64>)) -> Result<()> {
        if self.piles.has(name as usize) {
            return Err(Error::runtime(format!(
                "there is already a pile \"{}\"",
                self.named(name)
            )));
        }
        let others = if open { SeenBy::All } else { SeenBy::Nobody };
        let seen_by = only.map_or(others, |only| SeenBy::Only(seat(only)));
        self.piles.make(name as usize, self.names[name as usize].clone(), seen_by);
        Ok(())
    }

    fn add(&mut self, (name, card, copies): (Name, Value, u32)) -> Result<()> {
        let (card, place) = (self.labels.of(card)?, self.place(name)?);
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
        (from, to, wanted, spare, draw): (Name, Name, f64, Option<Name>, Option<Function>),
    ) -> Result<Value> {
        let (from, to, mut last) = (self.place(from)?, self.place(to)?, None);
        let spare = spare.map(|spare| self.place(spare)).transpose()?;
        for _ in 0..wanted as u32 {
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
        let (from, to, wanted) = (self.place(name)?, self.place(to)?, Identity::of(&card));
        let kinds = &self.piles.pile(from).cards.kinds;
        let Some(place) = kinds.iter().position(|(kind, _)| kind.identity == wanted) else {
            let (name, card) = (self.named(name), shown(&card));
            return Err(Error::runtime(format!("the pile \"{name}\" has no card \"{card}\"")));
        };
        let card = self.piles.cards(from).take(place);
        self.piles.cards(to).put(card, 1);
        self.piles.link(from, to);
        Ok(())
    }

    fn move_all(&mut self, (from, to): (Name, Name)) -> Result<()> {
        self.piles.move_all(self.place(from)?, self.place(to)?);
        Ok(())
    }

    fn size(&mut self, name: Name) -> Result<u32> {
        Ok(self.piles.pile(self.place(name)?).cards.size)
    }

    fn cards_in(&mut self, (name, looking): (Name, Option<f64>)) -> Result<Variadic<Value>> {
        let cards = &self.visible(name, looking)?.cards;
        let mut listed = Variadic::with_capacity(cards.size as usize);
        for (card, copies) in &cards.kinds {
            listed.extend(repeat_n(card.value.clone(), *copies as usize));
        }
        Ok(listed)
    }

    fn kinds_in(&mut self, (name, looking): (Name, Option<f64>)) -> Result<Variadic<Value>> {
        let kinds = &self.visible(name, looking)?.cards.kinds;
        Ok(kinds.iter().map(|(card, _)| card.value.clone()).chain([ROOM]).collect())
    }

    fn for_sale(
        &mut self,
        (name, buyer, money, looking): (Name, f64, f64, Option<f64>),
    ) -> Result<Variadic<Value>> {
        let kinds = &self.visible(name, looking)?.cards.kinds;
        let mut offers = Variadic::with_capacity(kinds.len() + 1);
        for (card, _) in kinds {
            let Some(ware) = self.wares.get(&card.identity) else {
                let (card, fix) = (
                    shown(&card.value),
                    "give it a whole cost in the card file, or declare it in items",
                );
                return Err(Error::runtime(format!("the card \"{card}\" has no price; {fix}")));
            };
            if ware.price <= money && ware.buyers.contains(seat(buyer)) {
                offers.push(card.value.clone());
            }
        }
        offers.push(ROOM);
        Ok(offers)
    }

    /// Of the piles that a seat sees or, with none, of all.
    fn names(&mut self, looking: Option<f64>) -> Result<Variadic<Value>> {
        let piles = self.piles.by_name().into_iter().map(|place| self.piles.pile(place));
        let is_seen = |pile: &&Pile| looking.is_none_or(|number| pile.is_seen_by(seat(number)));
        Ok(piles.filter(is_seen).map(|pile| pile.name.value.clone()).collect())
    }
}
