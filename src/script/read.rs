//! Reads a game's script and its cards, and what they declare.

use super::cards::Cards;
use super::code::Code;
use super::declaration;
use super::sandbox::Sandbox;
use super::values::to_json;
use crate::error::{Error, Result};
use crate::game::{GameSpec, Settings, StateInterner};
use crate::input::surroundings::Surroundings;
use crate::players::StrategySpec;
use mlua::Value;
use serde_json::Value as Json;
use std::path::Path;
use std::sync::Arc;

/// A script that has been read, and what it declares.
pub struct Script {
    pub spec: GameSpec,
    pub strategies: Vec<StrategySpec>,
    pub(super) code: Arc<Code>,
    pub(super) cards: Cards,
    /// Whether its rules are in `turn`, and not in `moves` and `play`.
    pub(super) has_turn: bool,
    /// Shared by all its rules, so that a solved policy fits any later table under the same ones.
    pub(super) register: StateInterner,
}

impl Script {
    /// `name` is the path as it was typed.
    pub fn read(name: &str, surroundings: &Surroundings) -> Result<Self> {
        let code = Arc::new(Code::compile(surroundings.read(name)?, surroundings.is_engine_1)?);
        let in_script = |mut error: Error| {
            error.place.get_or_insert(code.source.place_of_line(None));
            error
        };
        let declared = declare(&code)?;
        let cards = declaration::card_file(&declared)
            .map_err(in_script)?
            .map(|file| Cards::read(&file, Path::new(name), &code, surroundings))
            .transpose()?
            .unwrap_or_default();
        let (mut spec, strategies) =
            declaration::game(name, &declared, &code, &cards).map_err(in_script)?;
        // `worth` would find an item worthless, were the script to ignore bans.
        let asks = code.uses("may_buy") || code.uses("for_sale");
        let gains = code.uses("gain");
        if !(asks && gains) {
            if asks != gains
                || declared["items"].is_object()
                || declared["cards"]["price"].is_string()
            {
                return Err(in_script(Error::input("a script with items must call both `may_buy` and `gain`")
                    .fix("offer a purchase only if `may_buy(seat, item)`, or if `for_sale` lists it, and call `gain(seat, item)` when it is made.")));
            }
            spec.items.clear();
        }
        let has_turn = !declared["turn"].is_null();
        Ok(Self { spec, strategies, code, cards, has_turn, register: StateInterner::default() })
    }

    pub fn seats(&self, rules: &Settings) -> usize {
        if self.spec.seats.0 < self.spec.seats.1 {
            rules.whole("players") as usize
        } else {
            self.spec.seats.0
        }
    }
}

/// What a script returns, with a mark in the place of each function.
pub(super) fn declare(code: &Arc<Code>) -> Result<Json> {
    let sandbox = Sandbox::new(code, |_, _| Ok(()))?;
    let declared = sandbox.load::<Value>().and_then(|declared| to_json(&declared));
    let declared = declared.map_err(|error| sandbox.explain(&error));
    declared.map_err(|error| match error.cause.contains("nil") {
        true => error.fix("`rules`, `seats` and `cards` are known only inside functions."),
        false => error,
    })
}
