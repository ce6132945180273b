//! A script's `decks`: its declaration, its lists, and what the runtime is told of them.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::declaration::Part;
use super::machine::Machine;
use super::read::Script;
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::game::decks::{Card, Deck, DeckSpace, DeckSpec, Pool, read_lists};
use crate::game::{GameSpec, PlayerConfig, RowSpec, Settings};
use crate::input::names::quote;
use crate::input::source::printable;
use crate::input::surroundings::Surroundings;

const MOST_CARDS: usize = 500;

/// The declaration without its lists, and the file and worksheet of those.
fn declared(part: &Part, game: &GameSpec) -> Result<(DeckSpec, Option<String>, Option<String>)> {
    let whole = |key: &str| part.count(key, MOST_CARDS);
    let size = whole("size")?.ok_or_else(|| part.wrong("size", "the number of cards in a deck"))?;
    let (copies, rows) = (whole("copies")?.unwrap_or(size).min(size), game.card_rows().len());
    part.has_function("legal", false)?;
    if rows == 0 || rows > Card::MAX.into() {
        return Err(Error::input("decks are built from a card sheet, of up to 65,535 cards")
            .fix("name one, as in `cards = \"cards.csv\"`."));
    } else if rows * copies < size {
        return Err(Error::input(format!(
            "{copies} of each of {rows} cards do not fill a deck of {size}"
        ))
        .fix("lower `size`, or raise `copies`."));
    }
    let lists = part.text("lists")?;
    if let Some(file) = lists.as_ref().filter(|file| file.contains(['/', '\\', ':'])) {
        return Err(Error::input(format!("{} cannot be the file of decklists", quote(file)))
            .fix("save it beside the script, and give its name alone."));
    }
    Ok((DeckSpec { size, copies, ..DeckSpec::default() }, lists, part.text("sheet")?))
}

impl Script {
    /// Fills in the spec's `decks`, if the script declares any.
    pub(super) fn read_decks(&mut self, decks: &Json, surroundings: &Surroundings) -> Result<()> {
        if decks.is_null() {
            return Ok(());
        }
        let in_script =
            |error: Error| Error { place: Some(self.code.source.place_of_line(None)), ..error };
        let part = Part::of(decks, "`decks`", &["size", "copies", "lists", "sheet", "legal"]);
        let (mut spec, lists, worksheet) =
            part.and_then(|part| declared(&part, &self.spec)).map_err(in_script)?;
        if let Some(lists) = lists {
            let file = Path::new(&self.spec.name).with_file_name(lists);
            spec.given = read_lists(&self.spec, &spec, &file, worksheet.as_deref(), surroundings)?;
        }
        let none_is_legal = in_script(
            Error::input("no random deck is legal")
                .fix("check `legal`, or give a legal deck in `lists`."),
        );
        self.spec.decks = Some(spec.clone());
        let legality = self.legality(&self.spec.defaults())?;
        spec.varied = caught(|| {
            spec.given.iter().try_for_each(|list| list.check(&legality))?;
            Ok::<_, Error>(
                DeckSpace { game: &self.spec, spec: &spec, legality: &legality }.varied(),
            )
        })??;
        if spec.varied.is_empty() {
            return Err(none_is_legal);
        }
        let common = |(card, row): (Card, &RowSpec)| {
            let least = spec.varied.iter().map(|deck| deck.copies_of(card)).min();
            least.filter(|_| !row.is_staple).unwrap_or(spec.copies)
        };
        spec.common = (0..).zip(self.spec.card_rows()).map(common).collect();
        self.spec.decks = Some(spec);
        Ok(())
    }

    /// The script's `legal` under these rules. Its failure is raised.
    pub fn legality(&self, rules: &Settings) -> Result<impl Fn(&Deck) -> Option<String> + use<>> {
        let machine = Machine::new(self, rules, &vec![PlayerConfig::default(); self.seats(rules)])?;
        Ok(move |deck: &Deck| {
            let cards = Vec::from_iter(deck.cards().iter().map(|&card| u32::from(card) + 1));
            let faction = deck.faction.map_or(0, |faction| faction + 1);
            let fault: Option<mlua::LuaString> = machine.ask("fault_of_deck", (cards, faction));
            fault.map(|fault| printable(&fault.to_string_lossy()))
        })
    }
}

/// What the runtime knows as `run.spec.decks`.
pub fn for_runtime(game: &GameSpec, configs: &[PlayerConfig]) -> Option<Json> {
    let spec = game.decks.as_ref()?;
    let pool = |decks: &Pool| {
        let cards = decks.iter().flat_map(Deck::cards).map(|&card| u32::from(card) + 1);
        let factions = decks.iter().map(|deck| deck.faction.map_or(0, |faction| faction + 1));
        json!({ "cards": Json::from_iter(cards), "factions": Json::from_iter(factions) })
    };
    let is_dealt = configs.iter().any(|config| config.decks.is_none());
    let mut usual = if is_dealt { pool(&spec.usual()) } else { json!({}) };
    if !spec.given.is_empty() {
        usual["names"] = spec.given.iter().map(|list| list.name.as_str()).collect();
    }
    Some(json!({
        "size": spec.size,
        "cards": Json::from_iter(game.card_rows().iter().map(|row| row.name.as_str())),
        "factions": game.factions,
        "usual": usual,
        "own": Json::from_iter(configs.iter().map(|config| config.decks.as_ref().map_or(json!(false), pool))),
    }))
}
