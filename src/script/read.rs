//! Reads a game's script and its cards, and what they declare.

use super::cards::Cards;
use super::declaration;
use super::sandbox::{Code, Sandbox};
use super::values::to_json;
use crate::error::{Error, Result};
use crate::game::{GameSpec, Register, Settings};
use crate::input::names::quote;
use crate::input::surroundings::Surroundings;
use crate::strategy::StrategySpec;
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
    /// Shared by all its rules, so that a solved policy fits any later table under the same ones.
    pub(super) register: Register,
}

impl Script {
    /// `name` is the path as it was typed.
    pub fn read(name: &str, surroundings: &Surroundings) -> Result<Self> {
        let code = Arc::new(Code::compile(surroundings.read(name)?)?);
        let in_script = |mut error: Error| {
            error.place.get_or_insert(code.source.place_of_line(None));
            error
        };
        let declared = declare(&code)?;
        let cards = declaration::card_file(&declared)
            .map_err(in_script)?
            .map(|(file, ..)| read_cards(name, &file, surroundings))
            .transpose()?
            .unwrap_or_default();
        let (mut spec, strategies) =
            declaration::game(name, &declared, &cards).map_err(in_script)?;
        // `worth` would find an item worthless, were the script to ignore bans.
        let calls = |name| calls(&code.source.text, name);
        let (asks, gains) = (calls("may_buy") || calls("for_sale"), calls("gain"));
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
        Ok(Self { spec, strategies, code, cards, register: Register::default() })
    }

    pub fn seats(&self, rules: &Settings) -> usize {
        if self.spec.seats.0 < self.spec.seats.1 {
            rules.whole("players") as usize
        } else {
            self.spec.seats.0
        }
    }
}

/// Whether the name stands before a bracket, outside a line comment.
fn calls(script: &str, name: &str) -> bool {
    let code = script.lines().filter_map(|line| line.split("--").next());
    code.flat_map(|line| line.split('(').rev().skip(1)).any(|before| {
        let is_part = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
        before.trim_end().strip_suffix(name).is_some_and(|rest| !rest.ends_with(is_part))
    })
}

/// What a script returns, with a mark in the place of each function.
pub(super) fn declare(code: &Arc<Code>) -> Result<Json> {
    let sandbox = Sandbox::new(code, |_, _| Ok(()))?;
    let declared = sandbox
        .load()
        .and_then(|script| to_json(&script.call::<Value>(())?, true))
        .map_err(|error| code.explain(error));
    declared.map_err(|error| match error.cause.contains("nil") {
        true => error.fix("`rules`, `seats` and `cards` are known only inside functions."),
        false => error,
    })
}

fn read_cards(script: &str, file: &str, surroundings: &Surroundings) -> Result<Cards> {
    let is_table = Path::new(file).extension().is_some_and(|ending| {
        ["csv", "tsv", "txt"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    });
    if !is_table || file.contains(['/', '\\', ':']) {
        return Err(Error::input(format!("{} cannot be the card file", quote(file)))
            .fix("save the sheet as CSV beside the script, and give its name alone."));
    }
    let source = surroundings.read(Path::new(script).with_file_name(file))?;
    Cards::read(&source.text).map_err(|error| error.within(&quote(&source.path.to_string_lossy())))
}
