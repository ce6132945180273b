//! The designer's words for rules, seats, factions and players. With no title, a name is spelled out.

use super::{rounded, words};
use crate::catalogue::{Change, Entry, Player};
use crate::game::{GameSpec, OptionSpec, Role, Settings, Value};

fn spelled_out(name: &str) -> String {
    name.replace('_', " ")
}

impl OptionSpec {
    fn title_of(&self, value: &Value) -> Option<&String> {
        self.value_titles.iter().find(|(titled, _)| titled == value).map(|(_, title)| title)
    }
}

impl GameSpec {
    fn option_or_trait(&self, key: &str) -> Option<&OptionSpec> {
        self.options.iter().chain(&self.traits).find(|option| option.name == key)
    }

    /// `the goal`, `Wrecker's cost` or `the price of the red die`.
    pub(super) fn option_title(&self, key: &str) -> String {
        let rows = self.sheets().flat_map(|sheet| &sheet.rows);
        let cell = rows.into_iter().find_map(|row| {
            let cell = row.numbers.iter().find(|cell| cell.option == key)?;
            Some(format!("{} {}", words::possessive(&row.title), spelled_out(&cell.column)))
        });
        let item = self.items.iter().find(|item| item.price == key);
        (self.option_or_trait(key).and_then(|option| option.title.clone()))
            .or(cell)
            .or(item.map(|item| format!("the price of the {}", item.title)))
            .unwrap_or_else(|| match key {
                "players" => "the number of players".into(),
                _ => spelled_out(key),
            })
    }

    /// It follows "with": `the house ending`, `three players` or `the goal at 80`.
    pub(super) fn change_title(&self, Change { key, value }: &Change) -> String {
        let Some(option) = self.option_or_trait(key) else {
            // Only the named variants of a comparison have no option.
            return match value.to_string().as_str() {
                "today" => "today's rules".into(),
                name => format!("the variant “{name}”"),
            };
        };
        if let Some(title) = option.title_of(value) {
            return title.clone();
        }
        let title = self.option_title(key);
        let item = self
            .items
            .iter()
            .find(|item| item.price == *key && option.title.is_none() && !key.contains('.'));
        match value {
            Value::Whole(price) if let Some(item) = item => {
                format!("the {} at {}", item.title, item.amount(*price))
            }
            Value::Whole(seats) if key == "players" => rounded::counted(*seats as usize, "player"),
            Value::Flag(true) if option.title.is_some() => title,
            Value::Flag(is_on) => format!("{title} {}", if *is_on { "on" } else { "off" }),
            Value::Word(word) => format!("{title} set to “{}”", spelled_out(word)),
            Value::Unlimited => format!("{title} unlimited"),
            number => format!("{title} at {number}"),
        }
    }

    pub(super) fn changes_title(&self, changes: &[Change]) -> String {
        words::listed(&Vec::from_iter(changes.iter().map(|change| self.change_title(change))))
    }

    /// Those of these rules that are not the defaults.
    pub(super) fn rule_titles(&self, rules: &Settings) -> Vec<String> {
        let changes = rules.changes_from(&self.defaults());
        let change =
            |(key, value): (&str, &Value)| Change { key: key.into(), value: value.clone() };
        changes.iter().map(|one| self.change_title(&change(one))).collect()
    }

    /// `between experts or novices`, or `with the goal at 80` for what is no level of play.
    pub(super) fn among(&self, changes: &[&Change]) -> String {
        let is_a_level = |change: &&Change| {
            let option = self.option_or_trait(&change.key);
            option.is_some_and(|option| matches!(option.role, Role::Level(_)))
        };
        let titles = Vec::from_iter(changes.iter().map(|change| self.change_title(change)));
        let word = if changes.iter().all(is_a_level) { "between" } else { "with" };
        format!("{word} {}", words::any_of(titles, 5))
    }

    /// `White`, or `the first seat`.
    pub(super) fn seat_title(&self, seat: usize) -> String {
        self.seat_titles.get(seat).cloned().unwrap_or_else(|| format!("the {}", words::seat(seat)))
    }

    pub(super) fn faction_title(&self, name: &str) -> String {
        let mut rows = self.faction_sheet.iter().flat_map(|sheet| &sheet.rows);
        rows.find(|row| row.name == name)
            .map_or_else(|| words::capitalised(&spelled_out(name)), |row| row.title.clone())
    }

    /// `faults`, by what the game says that it counts.
    pub(super) fn event_title(&self, event: usize) -> String {
        let event = &self.events[event];
        if event.about.is_empty() {
            spelled_out(&event.name)
        } else {
            words::uncapitalised(&event.about)
        }
    }
}

impl Entry {
    /// A sentence, if the player is one of the game's strategies and says what it does.
    pub(super) fn how_it_plays(&self, player: &str) -> Option<String> {
        let strategy = self.strategies.iter().find(|strategy| strategy.is_named_by(player))?;
        let about = words::first_sentence(&strategy.about).trim_end_matches('.');
        (!about.is_empty()).then(|| format!("How `{}` plays: “{about}”.", strategy.name))
    }
}

impl Player {
    /// `` `hold` (at 20) ``: its name, and then what was typed after that.
    pub(super) fn title(&self) -> String {
        match self.name.split_once(':') {
            Some((name, parameters)) if parameters.split(',').all(|one| one.contains('=')) => {
                let parameters = spelled_out(parameters).replace('=', " ").replace(',', ", ");
                format!("`{name}` ({parameters})")
            }
            _ => format!("`{}`", self.name),
        }
    }
}
