//! From the table that a script returns to what the engine knows of its game.

mod sides;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::cards::{CardFile, Cards, Naming, Subject};
use super::code::Code;
use super::json::{FUNCTION, as_text};
use crate::error::{Error, Result};
use crate::game::{
    EventSpec, GameSpec, GameType, ItemSpec, Kind, MAX_SEATS, OptionSpec, Payoffs, Role, Sides,
    Tiling, Value,
};
use crate::input::names::{self, quote};
use crate::input::source::printable;
use crate::players::StrategySpec;
pub use sides::listed_factions;

const GAME: [&str; 24] = [
    "title",
    "seat_titles",
    "about",
    "grid",
    "seats",
    "cooperative",
    "teams",
    "factions",
    "max_turns",
    "options",
    "events",
    "items",
    "cards",
    "decks",
    "sheets",
    "assumptions",
    "strategies",
    "setup",
    "turn",
    "moves",
    "play",
    "scores",
    "invariants",
    "examples",
];
const ASKING: [&str; 3] = ["ask", "ask_secretly", "ask_all"];
const RESERVED: [&str; 5] = ["random", "mcts", "optimal", "exploit", "bot"];

/// A table of the declaration, with where it stands for errors.
pub struct Part<'a> {
    fields: Option<&'a Map<String, Json>>,
    place: String,
}

impl<'a> Part<'a> {
    /// With `known` keys, any other is an error.
    pub fn of(data: &'a Json, place: &str, known: &[&str]) -> Result<Self> {
        let is_empty = data.is_null() || data.as_array().is_some_and(Vec::is_empty);
        if !is_empty && !data.is_object() {
            return Err(Error::input(format!("{place} must be a table with named keys"))
                .fix("write it as `{ name = value }`."));
        }
        let mut keys = data.as_object().into_iter().flat_map(Map::keys);
        if let Some(key) = keys.find(|key| !known.is_empty() && !known.contains(&key.as_str())) {
            let meant =
                known[names::find(key, known.iter().copied(), &format!("{place} has no key"))?];
            return Err(Error::input(format!("{place} has no key {}", quote(key)))
                .fix(format!("write `{meant}`.")));
        }
        Ok(Self { fields: data.as_object(), place: place.into() })
    }

    pub fn get(&self, key: &str) -> &'a Json {
        self.fields.and_then(|fields| fields.get(key)).unwrap_or(&Json::Null)
    }

    pub fn wrong(&self, key: &str, wanted: &str) -> Error {
        Error::input(format!("`{key}` in {} must be {wanted}", self.place))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        match self.get(key) {
            Json::Null => Ok(None),
            Json::String(text) => Ok(Some(printable(text))),
            _ => Err(self.wrong(key, "text")),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = self.get(key);
        if number.is_null() {
            Ok(None)
        } else {
            number.as_f64().map(Some).ok_or_else(|| self.wrong(key, "a number"))
        }
    }

    pub fn count(&self, key: &str, most: usize) -> Result<Option<usize>> {
        match self.number(key)? {
            Some(number) if number.fract() != 0.0 || !(1.0..=most as f64).contains(&number) => {
                Err(self.wrong(key, &format!("a whole number from 1 to {most}")))
            }
            number => Ok(number.map(|number| number as usize)),
        }
    }

    pub fn list(&self, key: &str) -> Result<&'a [Json]> {
        let list = self.get(key);
        if list.is_null() {
            Ok(&[])
        } else {
            list.as_array().map(Vec::as_slice).ok_or_else(|| self.wrong(key, "a list"))
        }
    }

    pub fn has_function(&self, key: &str, is_needed: bool) -> Result<bool> {
        match self.get(key) {
            Json::Null if !is_needed => Ok(false),
            function if function == FUNCTION => Ok(true),
            _ => Err(self.wrong(key, "a function")),
        }
    }

    /// One text, or a list of them.
    fn texts(&self, key: &str, wanted: &str) -> Result<Vec<String>> {
        let text =
            |text: &Json| text.as_str().map(printable).ok_or_else(|| self.wrong(key, wanted));
        match self.get(key) {
            Json::Null => Ok(Vec::new()),
            Json::Array(texts) => texts.iter().map(text).collect(),
            one => text(one).map(|one| vec![one]),
        }
    }

    /// The entries of the table at `key`, by name.
    fn named(&self, key: &str) -> Result<Vec<(&'a str, &'a Json)>> {
        let entries =
            Part::of(self.get(key), &format!("`{key}`"), &[])?.fields.into_iter().flatten();
        entries.map(|(name, entry)| Ok((check_name(name)?, entry))).collect()
    }

    pub fn options(&self, key: &str) -> Result<Vec<OptionSpec>> {
        self.named(key)?.into_iter().map(|(name, declared)| option(name, declared)).collect()
    }
}

fn check_name(name: &str) -> Result<&str> {
    if name.is_empty()
        || name == "ban"
        || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        return Err(Error::input(format!("{} cannot be a name", quote(name)))
            .fix("use letters, digits and `_`, and not `ban`."));
    }
    Ok(name)
}

/// A table, or only the default.
fn option(name: &str, declared: &Json) -> Result<OptionSpec> {
    let short = json!({ "default": declared });
    let keys = [
        "default",
        "min",
        "max",
        "choices",
        "decimal",
        "about",
        "title",
        "titles",
        "readings",
        "only_at_the_end",
    ];
    let part = Part::of(
        if declared.is_object() { declared } else { &short },
        &format!("the option `{name}`"),
        &keys,
    )?;
    let (about, choices) = (
        part.text("about")?.unwrap_or_default(),
        part.list("choices")?.iter().map(as_text).collect::<Vec<_>>(),
    );
    let mut option = match (part.get("default"), part.number("min")?, part.number("max")?) {
        _ if !choices.is_empty() => OptionSpec::choice(
            name,
            &choices.iter().map(|choice| check_name(choice)).collect::<Result<Vec<_>>>()?,
            &about,
        ),
        (Json::Bool(default), ..) => OptionSpec::flag(name, *default, &about),
        (Json::Number(default), min, max) => {
            let default = default.as_f64().unwrap_or_default();
            let (min, max) = (
                min.unwrap_or((10.0 * default).min(0.0)),
                max.unwrap_or((10.0 * default.abs()).max(10.0)),
            );
            match part.get("decimal") != true
                && [default, min, max]
                    .iter()
                    .all(|number| number.fract() == 0.0 && (0.0..=1e9).contains(number))
            {
                true => OptionSpec::whole(name, default as u32, (min as u32, max as u32), &about),
                false => OptionSpec::decimal(name, default, min, max, &about),
            }
        }
        _ => return Err(part.wrong("default", "a number, true or false, or one of its `choices`")),
    };
    if !part.get("default").is_null() {
        option.default = option.parse(&as_text(part.get("default")))?;
    }
    let readings: Vec<Value> = part
        .list("readings")?
        .iter()
        .map(|reading| option.parse(&as_text(reading)))
        .collect::<Result<_>>()?;
    let role = if readings.is_empty() { Role::Rule } else { Role::Reading(readings) };
    let titles = Part::of(part.get("titles"), &format!("`titles` of the option `{name}`"), &[])?;
    let titled =
        |value: &String| Ok((option.parse(value)?, titles.text(value)?.unwrap_or_default()));
    let value_titles =
        titles.fields.into_iter().flat_map(Map::keys).map(titled).collect::<Result<_>>()?;
    let only_at_the_end = part.get("only_at_the_end") == true;
    Ok(OptionSpec { title: part.text("title")?, value_titles, role, only_at_the_end, ..option })
}

/// The names of the script's further sheets.
pub fn further_sheets(declared: &Json) -> Result<Vec<String>> {
    let sheets =
        Part::of(&declared["sheets"], "`sheets`", &[])?.fields.into_iter().flat_map(Map::keys);
    sheets.map(|name| check_name(name).map(String::from)).collect()
}

/// The sheet that the script names for this subject, if it names one.
pub fn card_file(declared: &Json, subject: Subject) -> Result<Option<CardFile>> {
    let key = subject.key();
    let declared = key.split('.').fold(declared, |table, key| &table[key]);
    let known = match subject {
        Subject::Cards => &["file", "sheet", "name", "price", "currency", "taken_by"][..],
        Subject::Factions if !declared.is_string() && !declared.is_object() => return Ok(None),
        Subject::Factions | Subject::Further(_) => &["file", "sheet", "name"],
    };
    let short = json!({ "file": declared });
    let part =
        Part::of(if declared.is_object() { declared } else { &short }, &format!("`{key}`"), known)?;
    let naming = match part.get("name") {
        Json::Null => Naming::Unsaid,
        Json::Bool(false) => Naming::ByRow,
        Json::String(heading) => Naming::Column(heading.clone()),
        _ => {
            return Err(part
                .wrong("name", &format!("the heading of a column, or false to number the {key}")));
        }
    };
    let Some(file) = part.text("file")? else {
        return if declared.is_null() { Ok(None) } else { Err(part.wrong("file", "text")) };
    };
    let sheet = part.text("sheet")?;
    let (price, prices) = match part.get("price") {
        Json::Array(_) => {
            (None, part.texts("price", "the heading of a column, or a list of headings")?)
        }
        _ => (part.text("price")?, Vec::new()),
    };
    Ok(Some(CardFile {
        subject,
        file,
        sheet,
        naming,
        price,
        prices,
        currency: part.text("currency")?,
        taken_by: part.texts("taken_by", "a question, or a list of questions")?,
    }))
}

pub fn game(
    name: &str,
    declared: &Json,
    code: &Code,
    cards: &Cards,
    factions: &Cards,
    sheets: &[(String, Cards)],
) -> Result<(GameSpec, Vec<StrategySpec>)> {
    if declared == FUNCTION || declared["choose"] == FUNCTION {
        return Err(Error::input("this is a strategy, and not a game")
            .fix("give it a seat in a game: `playtest run GAME -p FILE`."));
    }
    let game = Part::of(declared, "what the script returns", &GAME)?;
    game.has_function("setup", true)?;
    let has_decisions = has_decisions(&game, code)?;
    let has_scores = game.has_function("scores", false)?;
    let (seats, players) = seats(&game)?;
    let (sides, teams) = sides::sides(&game, seats)?;
    let seems_cooperative = sides::is_plainly_cooperative(&game, seats, code);
    let sides = if seems_cooperative { Sides::Cooperative } else { sides };
    sides::check_factions(declared, factions, seats.1)?;
    let max_turns = game.number("max_turns")?.unwrap_or(1000.0);
    if !(1.0..=1e6).contains(&max_turns) {
        return Err(game.wrong("max_turns", "from 1 to 1,000,000"));
    }
    let options = [
        Vec::from_iter(players),
        game.options("options")?,
        cards.options(),
        factions.options(),
        sheets.iter().flat_map(|(_, sheet)| sheet.options()).collect(),
        vec![OptionSpec::max_turns(max_turns as u32, 1_000_000)],
    ]
    .concat();
    let event = |(name, about): (&str, &Json)| EventSpec {
        name: name.into(),
        about: printable(&as_text(about)),
    };
    let of_cards = card_file(declared, Subject::Cards)?;
    let further = |(name, sheet): &(String, Cards)| {
        sheet.spec(card_file(declared, Subject::Further(name.clone()))?.as_ref())
    };
    let mut spec = GameSpec {
        name: name.into(),
        title: game.text("title")?,
        seat_titles: game
            .list("seat_titles")?
            .iter()
            .map(|title| printable(&as_text(title)))
            .collect(),
        about: game
            .text("about")?
            .unwrap_or("A game of your own".into())
            .trim_end_matches('.')
            .into(),
        tiling: tiling(&game)?,
        seats,
        options,
        events: game.named("events")?.into_iter().map(event).collect(),
        assumptions: game
            .list("assumptions")?
            .iter()
            .map(|assumption| printable(&as_text(assumption)))
            .chain(cards.assumptions.clone())
            .chain(factions.assumptions.clone())
            .chain(sheets.iter().flat_map(|(_, sheet)| sheet.assumptions.clone()))
            .chain(seems_cooperative.then(|| sides::SEEMS_COOPERATIVE.into()))
            .collect(),
        game_type: GameType {
            sides,
            payoffs: code.uses("pay").then_some(Payoffs::Undeclared),
            has_simultaneous_moves: code.uses("ask_all"),
            ..GameType::PLAIN
        },
        teams,
        factions: factions.keys().map(String::from).collect(),
        has_no_decisions: !has_decisions,
        has_no_scores: !has_scores,
        card_sheet: cards.spec(of_cards.as_ref())?,
        faction_sheet: factions.spec(card_file(declared, Subject::Factions)?.as_ref())?,
        further_sheets: sheets
            .iter()
            .filter_map(|sheet| further(sheet).transpose())
            .collect::<Result<_>>()?,
        taken_by: of_cards.iter().flat_map(|file| file.taken_by.clone()).collect(),
        ..GameSpec::default()
    };
    let (price, currency) = of_cards.map(|file| (file.price, file.currency)).unwrap_or_default();
    let options: FxHashMap<&str, &OptionSpec> =
        spec.options.iter().map(|option| (option.name.as_str(), option)).collect();
    for (name, title, price) in cards.priced(price.as_deref())? {
        let card = item(&name, format!("{title} card"), options[&*price], currency.clone())?;
        let aliases = Vec::from_iter(Some(title).filter(|title| title.to_lowercase() != name));
        spec.items.push(ItemSpec { aliases, ..card });
    }
    for (name, declared) in game.named("items")? {
        let part =
            Part::of(declared, &format!("the item `{name}`"), &["price", "title", "currency"])?;
        let price = part
            .text("price")?
            .ok_or_else(|| part.wrong("price", "the name of the option that holds its price"))?;
        let (title, currency) = (part.text("title")?, part.text("currency")?);
        let item = item(name, title.unwrap_or(name.into()), spec.option(&price)?, currency)?;
        spec.items.push(item);
    }
    let strategies: Vec<StrategySpec> =
        game.list("strategies")?.iter().map(strategy).collect::<Result<_>>()?;
    check_distinct(spec.options.iter().map(|option| option.name.as_str()), "option")?;
    check_distinct(spec.items.iter().map(|item| item.name.as_str()), "item")?;
    check_distinct(
        strategies.iter().map(|strategy| strategy.name.as_str()).chain(RESERVED),
        "strategy",
    )?;
    Ok((spec, strategies))
}

/// Whether any seat ever chooses. The rules are either `turn`, or `moves` and `play`.
fn has_decisions(game: &Part, code: &Code) -> Result<bool> {
    let asks = ASKING.into_iter().find(|call| code.uses(call));
    let has_moves = game.has_function("moves", false)?;
    match (game.has_function("turn", false)?, game.has_function("play", false)?, asks) {
        (true, has_play, _) if has_play || has_moves => Err(Error::input(format!(
            "the script has both `turn` and `{}`",
            if has_play { "play" } else { "moves" }
        ))
        .fix("write the rules either in `turn`, which asks for each choice, or in `moves` and `play`.")),
        (true, _, asks) => Ok(asks.is_some()),
        (false, false, _) if has_moves => Err(game.wrong("play", "a function")),
        (false, false, _) => Err(Error::input("the script has no rules: neither `turn` nor `play`")
            .fix("add `turn = function(state, seat) … end` to what it returns.")),
        (false, true, Some(call)) => {
            let error = Error::input(format!("`{call}` works only in a script that has `turn`"))
                .fix("write the rules in `turn` in place of `moves` and `play`, or offer the choice in `moves`.");
            Err(code.at_use_of(call, error))
        }
        (false, true, None) => Ok(has_moves),
    }
}

fn tiling(game: &Part) -> Result<Tiling> {
    match game.text("grid")?.as_deref() {
        None | Some("square") => Ok(Tiling::Square),
        Some("hex") => Ok(Tiling::Hex),
        Some("offset_hex") => Ok(Tiling::OffsetHex),
        Some(_) => Err(game.wrong("grid", r#""square", "hex" or "offset_hex""#)),
    }
}

fn check_distinct<'a>(names: impl Iterator<Item = &'a str>, noun: &str) -> Result<()> {
    let mut names: Vec<String> = names.map(str::to_lowercase).collect();
    names.sort();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => {
            Err(Error::input(format!("there is already one {noun} called `{}`", pair[0]))
                .fix("give yours another name."))
        }
        None => Ok(()),
    }
}

/// The fewest and the most, and the option that chooses between them.
fn seats(game: &Part) -> Result<((usize, usize), Option<OptionSpec>)> {
    let fixed = json!({ "min": game.get("seats"), "max": game.get("seats") });
    let part = Part::of(
        if game.get("seats").is_object() { game.get("seats") } else { &fixed },
        "`seats`",
        &["min", "max", "default"],
    )?;
    let min = part.number("min")?.unwrap_or(2.0);
    let (max, default) =
        (part.number("max")?.unwrap_or(min), part.number("default")?.unwrap_or(min));
    if ![1.0, min, default, max, MAX_SEATS as f64].is_sorted()
        || [min, default, max].iter().any(|seats| seats.fract() != 0.0)
    {
        return Err(game.wrong("seats", "from 1 to 12, or a range such as { min = 2, max = 4 }"));
    }
    Ok((
        (min as usize, max as usize),
        (min < max).then(|| {
            OptionSpec::whole(
                "players",
                default as u32,
                (min as u32, max as u32),
                "Players at the table",
            )
        }),
    ))
}

fn item(
    name: &str,
    title: String,
    option: &OptionSpec,
    currency: Option<String>,
) -> Result<ItemSpec> {
    let (price, one) = (&option.name, currency.unwrap_or("coin".into()));
    if !matches!(option.kind, Kind::Whole { .. }) {
        return Err(Error::input(format!(
            "the price `{price}` must be a whole number, and not below 0"
        ))
        .fix("count prices in a smaller unit."));
    }
    Ok(ItemSpec {
        name: name.into(),
        aliases: Vec::new(),
        title,
        price: price.clone(),
        currency: super::cards::one_and_many(one),
        limit: None,
        only_against: None,
    })
}

fn strategy(declared: &Json) -> Result<StrategySpec> {
    let part =
        Part::of(declared, "a strategy", &["name", "about", "parameters", "trials", "choose"])?;
    let name = part.text("name")?.ok_or_else(|| part.wrong("name", "text"))?;
    part.has_function("choose", true)?;
    let trials = part.list("trials")?.iter().map(as_text).collect();
    Ok(StrategySpec {
        parameters: part.options("parameters")?,
        trials,
        ..StrategySpec::new(check_name(&name)?, &part.text("about")?.unwrap_or_default())
    })
}
