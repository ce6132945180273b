//! One thread's running copy of a scripted game, and the positions that it keeps for the engine.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Table, Value};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::cards::Cards;
use super::code::OUT_OF_MEMORY;
use super::counts::Counts;
use super::digest::Constants;
use super::features::read_sheet;
use super::piles::{Tabletop, Ware};
use super::raw::Pinned;
use super::read::Script;
use super::run::Words;
use super::sandbox::Sandbox;
use super::values::{to_luau, to_strict};
use crate::error::{Error, Result};
use crate::failure::raise;
use crate::game::{Digest, Enumerator, Observer, PlayerConfig, Seat, Settings, Sides, Unobserved};

/// The positions that a solver keeps are not the script's doing, so each adds to its allowance.
const BYTES_FOR_A_POSITION: usize = 2000;
const MAX_ALLOWANCE: usize = 2_000_000_000;
/// Where memory runs out with more positions kept than this, the solver is the cause and not the script.
const MANY_POSITIONS: usize = 1000;

pub struct Machine {
    pub sandbox: Rc<Sandbox>,
    pub step: Function,
    pub choose: Function,
    pub play: Function,
    pub scores: Function,
    pub positions: Pinned,
    pub words: Words,
    pub constants: Constants,
    /// For [`super::Scripted::mean_rest_of`].
    pub mean_rests: RefCell<FxHashMap<Digest, Option<f64>>>,
    pub enumerator: RefCell<Enumerator>,
    /// Who sat where in the last game that was played whole, by the serial numbers of their strategies.
    pub seated: RefCell<Vec<Option<u64>>>,
    strategies: Option<Table>,
    /// The runtime's `Player` for each strategy, by its serial number.
    pub players: RefCell<FxHashMap<u64, Table>>,
    slots_made: Cell<u32>,
    free_slots: RefCell<Vec<u32>>,
}

/// A place in the machine's list of positions, which is free again once this is dropped.
pub struct Slot {
    pub number: u32,
    pub machine: Rc<Machine>,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.machine.free_slots.borrow_mut().push(self.number);
    }
}

impl Machine {
    pub fn new(script: &Script, rules: &Settings, configs: &[PlayerConfig]) -> Result<Self> {
        let sandbox = Sandbox::new(&script.code, |lua, globals| {
            script.cards.set_globals(lua, globals, rules)?;
            script.factions.set_globals(lua, globals, rules)?;
            Cards::set_further(&script.sheets, lua, globals, rules)?;
            globals.raw_set("rules", to_strict(lua, &json!(rules), "`rules`")?)?;
            globals.raw_set("seats", configs.len())
        })?;
        let sandbox = Rc::new(sandbox);
        let (machine, entered) = Self::load(&sandbox, script, rules, configs)
            .map_err(|error| sandbox.explain(&error))?;
        script
            .code
            .check_outer_writes(|function| entered.contains_key(function).unwrap_or(false))?;
        Ok(machine)
    }

    /// With the numbers of the script's functions that wrote outside themselves as it was loaded.
    fn load(
        sandbox: &Rc<Sandbox>,
        script: &Script,
        rules: &Settings,
        configs: &[PlayerConfig],
    ) -> mlua::Result<(Self, Table)> {
        let Sandbox { lua, entry, engine, .. } = &**sandbox;
        let spec = &script.spec;
        let game: Table = sandbox.load()?;
        let label = |name: &str| {
            sandbox.dealer.borrow_mut().labels.of_value(Value::String(lua.create_string(name)?))
        };
        for (index, item) in spec.items.iter().enumerate() {
            let buyers =
                Seat::all(configs.len()).filter(|seat| configs[seat.index()].may_buy(index));
            let (price, buyers) = (rules.whole(&item.price).into(), buyers.collect());
            label(&item.name)?.ware.set(Some(Ware { item: index, price, buyers }));
        }
        for (index, event) in spec.events.iter().enumerate() {
            label(&event.name)?.event.set(Some(index));
        }
        sandbox.dealer.borrow_mut().counts = Counts::for_events(spec.events.len());
        sandbox.dealer.borrow_mut().run.seats = configs.len() as u32;
        let global = |name: &str| lua.globals().raw_get::<Value>(name);
        sandbox.dealer.borrow_mut().sheet = read_sheet(Pinned::new(lua, global("cards")?)?.data());
        let (entered, constants) = entry.get::<Function>("attach")?.call((
            &game,
            configs.len(),
            to_luau(lua, &for_runtime(script, configs))?,
            global("cards")?,
            global("card_names")?,
            global("rules")?,
            global("factions")?,
            global("faction_names")?,
            global("sheets")?,
            global("sheet_names")?,
        ))?;
        let machine = Self {
            sandbox: sandbox.clone(),
            step: entry.get("step")?,
            choose: entry.get("choose")?,
            play: entry.get("play")?,
            scores: entry.get("scores")?,
            positions: Pinned::new(lua, engine.get("positions")?)?,
            words: Words::new(lua)?,
            constants: Constants::new(lua, Pinned::new(lua, constants)?.data()),
            mean_rests: RefCell::default(),
            enumerator: RefCell::default(),
            seated: RefCell::default(),
            strategies: game.get("strategies")?,
            players: RefCell::default(),
            slots_made: Cell::default(),
            free_slots: RefCell::default(),
        };
        Ok((machine, entered))
    }

    /// The script's failure is raised, and nothing of the failed step is left to be counted.
    pub fn unless_failed<T>(&self, result: mlua::Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.report(&mut Unobserved);
            let error = self.sandbox.explain(&error);
            let kept = self.slots_made.get() as usize - self.free_slots.borrow().len();
            if kept > MANY_POSITIONS && error.cause.ends_with(OUT_OF_MEMORY) {
                raise(
                    Error::unsolvable("the game has too many positions to keep in memory")
                        .fix("sample it, with `run`."),
                );
            }
            raise(error)
        })
    }

    pub fn pin(&self, value: Value) -> Pinned {
        self.unless_failed(Pinned::new(&self.sandbox.lua, value))
    }

    /// Gives the script this to work on, and takes back what it had.
    pub fn lay_out(&self, table: Tabletop) -> Tabletop {
        std::mem::replace(&mut self.sandbox.dealer.borrow_mut().table, table)
    }

    /// One of the driver's less used functions.
    pub fn ask<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> R {
        self.unless_failed(
            self.sandbox.entry.get::<Function>(name).and_then(|function| function.call(arguments)),
        )
    }

    pub fn slot(self: &Rc<Self>) -> Slot {
        let number = self.free_slots.borrow_mut().pop().unwrap_or_else(|| {
            self.slots_made.set(self.slots_made.get() + 1);
            let allowance =
                (self.slots_made.get() as usize * BYTES_FOR_A_POSITION).min(MAX_ALLOWANCE);
            self.unless_failed(self.sandbox.allowance.add(&self.sandbox.lua, allowance));
            self.slots_made.get()
        });
        Slot { number, machine: self.clone() }
    }

    /// The runtime's `Player` for the script's strategy at this place.
    pub fn declared(&self, place: usize, parameters: &Settings) -> mlua::Result<Table> {
        let declared: Table =
            self.strategies.as_ref().expect("it has strategies").get(place + 1)?;
        self.sandbox.lua.create_table_from([
            ("choose", declared.get::<Value>("choose")?),
            ("parameters", to_strict(&self.sandbox.lua, &json!(parameters), "the strategy")?),
        ])
    }

    /// Hands over the events and gains since it last did.
    pub fn report(&self, observer: &mut impl Observer) {
        self.sandbox.dealer.borrow_mut().counts.hand_over(observer);
    }
}

/// What the runtime knows as `run.spec`.
fn for_runtime(script: &Script, configs: &[PlayerConfig]) -> Json {
    let spec = &script.spec;
    let sides = spec.game_type.sides;
    let fixed_teams = matches!(sides, Sides::Teams(_)).then(|| {
        Vec::from_iter(Seat::all(configs.len()).map(|seat| &spec.teams[sides.side_of(seat)]))
    });
    let faction = |config: &PlayerConfig| {
        config.faction.map_or(json!(false), |faction| json!(spec.factions[faction]))
    };
    let is_free = |faction: usize| configs.iter().all(|config| config.faction != Some(faction));
    let free_factions = spec.factions.iter().enumerate().filter(|&(faction, _)| is_free(faction));
    json!({
        "is_cooperative": sides == Sides::Cooperative,
        "has_payoffs": spec.game_type.payoffs.is_some(),
        "can_eliminate": script.code.uses("eliminate"),
        "team_names": Some(&spec.teams).filter(|teams| !teams.is_empty()),
        "fixed_teams": fixed_teams,
        "fixed_factions": (!spec.factions.is_empty()).then(|| Json::from_iter(configs.iter().map(faction))),
        "decks": super::decks::for_runtime(spec, configs),
        "free_factions": Vec::from_iter(free_factions.map(|(_, name)| name)),
    })
}
