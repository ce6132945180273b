//! What a script may ask of its piles. The runtime has checked who may call, and the numbers.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, Value, Variadic};
use rustc_hash::FxHashMap;

use super::label::{Identity, Label, Labels};
use super::{Pile, Piles, SeenBy};
use crate::game::{Digest, Sampler, Seat, Seats};
use crate::script::guess::Guide;
use crate::script::history::History;

/// Piles lie outside Luau's memory, so they have a limit of their own.
const MAX_PILES: usize = 1000;

/// Ends a list, so that Luau makes room for the "pass" that scripts mostly add to it.
const ROOM: Value = Value::Nil;

/// The part of a position that is kept outside Luau.
#[derive(Clone, Default)]
pub struct Tabletop {
    pub piles: Piles,
    pub history: History,
}

/// Holds the tabletop of the position that one machine is at.
pub struct Dealer {
    pub table: Tabletop,
    /// Makes the draws while a position is being guessed.
    pub guide: Option<Guide>,
    /// Whether a game that has a history is played without, as no strategy has read one so far.
    pub is_history_skipped: bool,
    pub was_history_read: bool,
    /// See [`Self::take_draws`].
    pub(super) draws: Vec<u32>,
    pub(super) trace: Digest,
    /// Those of a game that is played whole.
    pub dice: Sampler,
    pub(super) labels: Labels,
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
pub(super) type Name = f64;

pub(super) fn shown(value: &Value) -> String {
    value.to_string().unwrap_or_default()
}

/// Seats are numbered from 1 in Luau.
pub(super) fn seat(number: f64) -> Seat {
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
        let dealer = Rc::new(RefCell::new(Self {
            table: Tabletop::default(),
            guide: None,
            is_history_skipped: false,
            was_history_read: false,
            draws: Vec::new(),
            trace: Digest::default(),
            dice: Sampler::new(0),
            labels: Labels::default(),
            names: Vec::new(),
            wares: FxHashMap::default(),
        }));
        let recall = |part| {
            let dealer = dealer.clone();
            lua.create_function(move |lua, seat| dealer.borrow_mut().recall(lua, seat, part))
        };
        let to = (lua, &dealer);
        let functions = lua.create_table_from([
            ("number", bind(to, Self::number)?),
            ("new_pile", bind(to, Self::new_pile)?),
            ("add", bind(to, Self::add)?),
            ("deal", bind(to, Self::deal)?),
            ("move_card", bind(to, Self::move_card)?),
            ("move_all", bind(to, Self::move_all)?),
            ("pass_round", bind(to, Self::pass_round)?),
            ("clear", bind(to, Self::clear)?),
            ("shuffle", bind(to, Self::shuffle)?),
            ("roll_into", bind(to, Self::roll_into)?),
            ("show", bind(to, Self::show)?),
            ("look_at", bind(to, Self::look_at)?),
            ("answered", bind(to, Self::answered)?),
            ("joined", bind(to, Self::joined)?),
            ("turn_ended", bind(to, Self::turn_ended)?),
            ("history", recall(History::shown_to)?),
            ("seen", recall(History::last_seen_by)?),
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

    pub(super) fn named(&self, name: Name) -> String {
        shown(&self.names[name as usize].value)
    }

    #[inline(always)]
    pub(super) fn place(&self, name: Name) -> Result<usize> {
        if self.table.piles.has(name as usize) {
            return Ok(name as usize);
        }
        Err(Error::runtime(format!("this game's setup made no pile \"{}\"", self.named(name))))
    }

    /// The pile, unless a seat is `looking` that cannot see it.
    fn visible(&self, name: Name, looking: Option<f64>) -> Result<&Pile> {
        let pile = self.table.piles.pile(self.place(name)?);
        match looking.filter(|&number| !pile.seen_by.seats().contains(seat(number))) {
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
        if self.table.piles.has(name as usize) {
            return Err(Error::runtime(format!(
                "there is already a pile \"{}\"",
                self.named(name)
            )));
        }
        let others = if open { SeenBy::All } else { SeenBy::Nobody };
        let seen_by = only.map_or(others, |only| SeenBy::Only(seat(only)));
        self.table.piles.make(name as usize, self.names[name as usize].clone(), seen_by);
        Ok(())
    }

    fn size(&mut self, name: Name) -> Result<u32> {
        Ok(self.table.piles.pile(self.place(name)?).cards.size)
    }

    fn cards_in(&mut self, (name, looking): (Name, Option<f64>)) -> Result<Variadic<Value>> {
        let cards = &self.visible(name, looking)?.cards;
        let mut listed = Variadic::with_capacity(cards.size as usize);
        listed.extend(cards.each().map(|card| card.value.clone()));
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
        let piles =
            self.table.piles.by_name().into_iter().map(|place| self.table.piles.pile(place));
        let is_seen =
            |pile: &&Pile| looking.is_none_or(|number| pile.seen_by.seats().contains(seat(number)));
        Ok(piles.filter(is_seen).map(|pile| pile.name.value.clone()).collect())
    }
}
