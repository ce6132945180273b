//! Reads a game's script and its cards, and what they declare.

use super::cards::{Cards, Subject};
use super::code::Code;
use super::declaration;
use super::examples::{self, Example};
use super::json::to_json;
use super::raw::Pinned;
use super::sandbox::Sandbox;
use crate::error::{Error, Result};
use crate::game::{Digest, GameSpec, Settings, StateInterner};
use crate::input::source::{Source, printable};
use crate::input::surroundings::{Surroundings, portable};
use crate::players::StrategySpec;
use mlua::Value;
use serde_json::Value as Json;
use std::path::Path;
use std::sync::Arc;

/// A script that has been read, and what it declares.
pub struct Script {
    pub spec: GameSpec,
    pub strategies: Vec<StrategySpec>,
    pub examples: Vec<Example>,
    pub invariants: usize,
    pub(super) code: Arc<Code>,
    pub(super) cards: Cards,
    pub(super) factions: Cards,
    /// Each further sheet, with its name.
    pub(super) sheets: Vec<(String, Cards)>,
    /// Whether its rules are in `turn`, and not in `moves` and `play`.
    pub(super) has_turn: bool,
    /// Shared by all its rules, so that a solved policy fits any later table under the same ones.
    pub(super) register: StateInterner,
}

impl Script {
    /// `name` is the path as it was typed.
    pub fn read(name: &str, surroundings: &Surroundings) -> Result<Self> {
        Self::read_covering(name, surroundings, false)
    }

    /// See [`Code::read_covering`].
    pub fn read_covering(name: &str, surroundings: &Surroundings, covers: bool) -> Result<Self> {
        let code = Arc::new(Code::read_covering(name, surroundings, covers)?);
        let in_script = |mut error: Error| {
            error.place.get_or_insert(code.source.place_of_line(None));
            error
        };
        let declared = declare(&code)?;
        let sheet = |subject| {
            let file = declaration::card_file(&declared, subject).map_err(in_script)?;
            file.map(|file| Cards::read(&file, Path::new(name), &code, surroundings)).transpose()
        };
        let cards = sheet(Subject::Cards)?.unwrap_or_default();
        let factions = match sheet(Subject::Factions)? {
            Some(factions) => factions,
            None => declaration::listed_factions(&declared).map_err(in_script)?,
        };
        let mut sheets = Vec::new();
        for name in declaration::further_sheets(&declared).map_err(in_script)? {
            sheets.extend(sheet(Subject::Further(name.clone()))?.map(|sheet| (name, sheet)));
        }
        let (mut spec, strategies) =
            declaration::game(name, &declared, &code, &cards, &factions, &sheets)
                .map_err(in_script)?;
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
        let (examples, invariants) = examples::declared(&declared, &spec).map_err(in_script)?;
        let mut script = Self {
            examples,
            invariants,
            spec,
            strategies,
            code,
            cards,
            factions,
            sheets,
            has_turn,
            register: StateInterner::default(),
        };
        script.read_decks(&declared["decks"], surroundings)?;
        Ok(script)
    }

    /// Of its files and sheets, wherever they are and however their lines end.
    pub fn digest_of_text(&self) -> Digest {
        self.digest(self.code.sources().into_iter().flat_map(|source| source.text.lines()))
    }

    /// The same, whatever the comments and spacing.
    pub fn digest_of_code(&self) -> Digest {
        self.digest([self.code.tokens.to_string().as_str()].into_iter())
    }

    pub(super) fn all_sheets(&self) -> impl Iterator<Item = &Cards> {
        [&self.cards, &self.factions].into_iter().chain(self.sheets.iter().map(|(_, sheet)| sheet))
    }

    fn digest<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Digest {
        let lists = self.spec.decks.iter().flat_map(|decks| &decks.given);
        let lists = lists.map(|list| format!("{} {:?}", list.name, list.deck));
        let sheets = String::from_iter(self.all_sheets().map(Cards::contents).chain(lists));
        let start = Digest::default().with(super::ENGINE.into());
        texts
            .fold(start, |digest, text| digest.with_bytes(text.as_bytes()))
            .with_bytes(sheets.as_bytes())
    }

    /// The text of the script, and then of each file that it requires, each under its path from the script's folder.
    pub fn texts(&self) -> Vec<(String, String)> {
        let folder = self.code.source.path.parent().unwrap_or(Path::new(""));
        let text = |source: &Source| {
            (
                portable(source.path.strip_prefix(folder).unwrap_or(&source.path)),
                source.text.clone(),
            )
        };
        self.code.sources().into_iter().map(text).collect()
    }

    /// The paragraphs of the comment that the script opens with, which mostly gives the rules.
    pub fn opening_comment(&self) -> Vec<String> {
        let lines = self
            .code
            .source
            .text
            .lines()
            .map(str::trim)
            .skip_while(|line| line.is_empty() || line.starts_with("--!"));
        let lines = Vec::from_iter(lines.map_while(|line| Some(line.strip_prefix("--")?.trim())));
        let paragraphs = lines
            .split(|line| line.is_empty() || line.starts_with("[["))
            .filter(|lines| !lines.is_empty());
        paragraphs.map(|lines| printable(&lines.join(" "))).collect()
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
    let declared = sandbox
        .load::<Value>()
        .and_then(|declared| to_json(Pinned::new(&sandbox.lua, declared)?.data()));
    let declared = declared.map_err(|error| sandbox.explain(&error));
    declared.map_err(|error| match error.cause.contains("nil") {
        true => error.fix(
            "`rules`, `seats`, `cards`, `factions` and `sheets` are known only inside functions.",
        ),
        false => error,
    })
}
