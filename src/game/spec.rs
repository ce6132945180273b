//! What a game declares about itself. Studies work from this, and know no game by name.

use super::decks::{DeckSpec, Pool};
use super::{Claim, GameType, OptionSpec, Settings, SheetSpec, Tiling};
use crate::error::Result;
use crate::input::names;

/// With more factions than this, counting every pair of them would slow every game.
const MOST_PAIRED_FACTIONS: u16 = 32;

#[derive(Debug, Clone, Default)]
pub struct GameSpec {
    pub name: String,
    /// See [`Self::title`].
    pub title: Option<String>,
    /// Such as `White`, for the first seats. Each takes a verb in the singular.
    pub seat_titles: Vec<String>,
    pub about: String,
    pub tiling: Tiling,
    /// The fewest and the most seats under any options.
    pub seats: (usize, usize),
    /// Includes [`OptionSpec::max_turns`].
    pub options: Vec<OptionSpec>,
    /// What the game must know about whoever sits at a seat, given as parameters of a player.
    pub traits: Vec<OptionSpec>,
    /// Its sides and payoffs hold under any options. Only [`super::Game::game_type`] is sure of the rest.
    pub game_type: GameType,
    /// The names of its teams, if it has any.
    pub teams: Vec<String>,
    /// The names of the factions that are dealt to the seats, if it has any.
    pub factions: Vec<String>,
    pub events: Vec<EventSpec>,
    pub items: Vec<ItemSpec>,
    pub card_sheet: Option<SheetSpec>,
    pub faction_sheet: Option<SheetSpec>,
    /// Those that a script declares under `sheets`.
    pub further_sheets: Vec<SheetSpec>,
    /// Each seat brings a deck of the cards, if there is any such.
    pub decks: Option<DeckSpec>,
    /// The questions or verbs by which cards are taken, if the script names them.
    pub taken_by: Vec<String>,
    /// What we assume where the rule text is silent and no option offers another reading.
    pub assumptions: Vec<String>,
    /// A warning that every result carries.
    pub caveat: Option<String>,
    pub claims: Vec<Claim>,
    /// How many games between the game's own strategies take about a second.
    pub default_games: u64,
    /// Nobody ever chooses, so all players are alike.
    pub has_no_decisions: bool,
    /// It is known to give no scores. Otherwise only play shows whether it does.
    pub has_no_scores: bool,
}

#[derive(Debug, Clone)]
pub struct EventSpec {
    pub name: String,
    /// What is counted, as a row of a table: "Raids blocked".
    pub about: String,
}

impl EventSpec {
    pub fn list(events: &[(&str, &str)]) -> Vec<Self> {
        let spec = |&(name, about): &(&str, &str)| Self { name: name.into(), about: about.into() };
        events.iter().map(spec).collect()
    }
}

/// Something that a player can buy, and can be banned from buying.
#[derive(Debug, Clone)]
pub struct ItemSpec {
    pub name: String,
    pub aliases: Vec<String>,
    /// As it reads after "the": "red (appropriator) die".
    pub title: String,
    /// The whole-number option that holds its price.
    pub price: String,
    /// What the price is counted in: one, and many.
    pub currency: (String, String),
    /// The option that limits how many of it a player may own.
    pub limit: Option<String>,
    /// An item without which, in an opponent's hands, this one never helps. Best play need not
    /// consider this one when every opponent is banned from that.
    pub only_against: Option<usize>,
}

impl ItemSpec {
    pub fn is_for_sale(&self, rules: &Settings) -> bool {
        self.limit.as_ref().is_none_or(|limit| rules.limit(limit) != Some(0))
    }

    /// `6 tokens`.
    pub fn amount(&self, price: u32) -> String {
        let (one, many) = &self.currency;
        format!("{price} {}", if price == 1 { one } else { many })
    }
}

/// What the game knows about whoever sits at a seat. It moves with them when seats rotate.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlayerConfig {
    /// Their place in the list of players, whatever their seat.
    pub player: usize,
    /// Positions in the game's items, in rising order.
    pub bans: Vec<usize>,
    pub traits: Settings,
    /// A place in the game's factions, if theirs is not dealt.
    pub faction: Option<usize>,
    /// They are dealt one of these, and with none one of the game's usual decks.
    pub decks: Option<Pool>,
}

impl PlayerConfig {
    pub fn may_buy(&self, item: usize) -> bool {
        !self.bans.contains(&item)
    }

    pub fn ban(&mut self, item: usize) {
        if let Err(place) = self.bans.binary_search(&item) {
            self.bans.insert(place, item);
        }
    }
}

impl GameSpec {
    /// What its designer calls it, or else its name without the rest of a path.
    pub fn title(&self) -> String {
        self.title.clone().unwrap_or_else(|| {
            let stem = std::path::Path::new(&self.name).file_stem().unwrap_or_default();
            names::capitalised(&stem.to_string_lossy().replace(['-', '_'], " "))
        })
    }

    /// Where to read more, as the end of a fix.
    pub fn listing(&self) -> String {
        format!("`playtest games {}` lists them all.", self.name)
    }

    pub fn option(&self, typed: &str) -> Result<&OptionSpec> {
        let valid = self.options.iter().map(|option| option.name.as_str());
        let found = names::find(typed, valid, &format!("{} has no option", self.name));
        Ok(&self.options[found.map_err(|error| error.fix(self.listing()))?])
    }

    pub fn item(&self, typed: &str) -> Result<usize> {
        let valid: Vec<(usize, &str)> = (self.items.iter().enumerate())
            .flat_map(|(index, item)| {
                std::iter::once(&item.name)
                    .chain(&item.aliases)
                    .map(move |name| (index, name.as_str()))
            })
            .collect();
        let lacks = format!("{} has no item", self.name);
        Ok(valid[names::find(typed, valid.iter().map(|&(_, name)| name), &lacks)?].0)
    }

    /// The places of each two factions whose matchup is measured, the earlier first. There are none
    /// unless each seat plays for its own win.
    pub fn faction_pairs(&self) -> impl Iterator<Item = (u16, u16)> + Clone + use<> {
        let has_rivals = self.seats.1 > 1 && self.game_type.beyond_shares().is_none();
        let factions = u16::try_from(self.factions.len()).ok();
        let factions =
            factions.filter(|&count| has_rivals && count <= MOST_PAIRED_FACTIONS).unwrap_or(0);
        (0..factions).flat_map(move |one| (one + 1..factions).map(move |other| (one, other)))
    }

    pub fn defaults(&self) -> Settings {
        Settings::defaults(&self.options)
    }

    /// The defaults, changed by each typed `KEY=VALUE`.
    pub fn rules(&self, assignments: &[impl AsRef<str>]) -> Result<Settings> {
        Settings::assigned(&self.options, assignments, |key| self.option(key))
    }
}
