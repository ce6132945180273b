//! A game's sheets, and its cards: all that can be taken, with or without a price.

use std::path::PathBuf;

use super::{GameSpec, Kind, Settings, Value};
use crate::input::sheet::Sheet;

/// A spreadsheet of cards, of factions or of anything else.
#[derive(Debug, Clone)]
pub struct SheetSpec {
    /// The path by which a script reads it: `cards`, `factions` or `sheets.NAME`.
    pub key: String,
    /// From the folder that the game's paths start from.
    pub file: PathBuf,
    pub table: Sheet,
    /// One for each row of the table.
    pub rows: Vec<RowSpec>,
    /// The columns that make up a price. There is one for each currency.
    pub prices: Vec<String>,
    /// One, and many.
    pub currency: Option<(String, String)>,
}

#[derive(Debug, Clone)]
pub struct RowSpec {
    pub name: String,
    pub title: String,
    pub numbers: Vec<NumberCell>,
    /// Its other cells that the script may read, but for its name and its mark as a staple.
    pub words: Vec<String>,
    /// The texts among those, and the heading of each switch that is on.
    pub kinds: Vec<String>,
    /// The same as a card prints them: each text but the first follows its heading.
    pub labels: Vec<String>,
    /// Those that it never reads, such as a card's text.
    pub notes: Vec<String>,
    /// Whether the script has its name, and so may give it rules of its own.
    pub is_named: bool,
    pub is_staple: bool,
}

#[derive(Debug, Clone)]
pub struct NumberCell {
    pub column: String,
    /// The column's place in the table.
    pub place: usize,
    pub option: String,
    /// Whether the script names the column.
    pub is_read: bool,
}

impl RowSpec {
    /// Whether the two have the same texts, once each is `read` so. Notes count only if the script knows one of the rows
    /// by name, as they may then say what it does.
    pub fn is_worded_like(&self, other: &Self, read: fn(&String) -> String) -> bool {
        let agree =
            |one: &[String], other: &[String]| one.iter().map(read).eq(other.iter().map(read));
        agree(&self.words, &other.words)
            && (!(self.is_named || other.is_named) || agree(&self.notes, &other.notes))
    }

    pub fn option(&self, column: &str) -> Option<&str> {
        self.numbers.iter().find(|cell| cell.column == column).map(|cell| cell.option.as_str())
    }
}

/// A row of the card sheet, or an item, or both.
#[derive(Debug, Clone)]
pub struct Subject {
    pub name: String,
    pub title: String,
    pub item: Option<usize>,
    pub row: Option<RowSpec>,
    /// The whole-number options that add up to its price, with the least and the most of that.
    pub prices: Vec<String>,
    pub price_limits: (u32, u32),
    pub currency: Option<(String, String)>,
}

impl Subject {
    pub fn price(&self, rules: &Settings) -> Option<u32> {
        self.prices.iter().map(|option| rules.whole(option)).reduce(u32::saturating_add)
    }

    /// The rules with this price. Several currencies keep their proportions, by D'Hondt's method.
    pub fn priced_at(&self, price: u32, rules: &Settings) -> Settings {
        let today = Vec::from_iter(self.prices.iter().map(|option| u64::from(rules.whole(option))));
        let total = today.iter().sum::<u64>().max(1);
        let mut parts = Vec::from_iter(today.iter().map(|part| part * u64::from(price) / total));
        if let [only] = &mut parts[..] {
            *only = price.into();
        }
        for _ in parts.iter().sum::<u64>()..price.into() {
            let by_quotient = |&one: &usize, &other: &usize| {
                (today[one] * (parts[other] + 1)).cmp(&(today[other] * (parts[one] + 1)))
            };
            let next = (0..parts.len()).rev().max_by(by_quotient).expect("the card has a price");
            parts[next] += 1;
        }
        let set = |rules: Settings, (option, part): (&String, u64)| {
            rules.with(option, Value::Whole(part as u32))
        };
        self.prices.iter().zip(parts).fold(rules.clone(), set)
    }

    /// The groups, among these places in `cards`, that have the same price and the same in every cell that the script may read.
    pub fn alike(cards: &[Self], rules: &Settings, places: &[usize]) -> Vec<Vec<usize>> {
        let cells = |card: &Self| {
            let numbers = card.row.iter().flat_map(|row| &row.numbers).filter(|cell| cell.is_read);
            let numbers = numbers.map(|cell| rules.get(&cell.option).number().map(f64::to_bits));
            let words = card.row.as_ref().map(|row| row.words.clone());
            (card.price(rules), Vec::from_iter(numbers), words, card.is_staple())
        };
        let mut rows = Vec::from_iter(places.iter().map(|&card| (cells(&cards[card]), card)));
        rows.sort();
        let alike = rows.chunk_by(|one, other| one.0 == other.0).filter(|rows| rows.len() > 1);
        alike.map(|rows| rows.iter().map(|row| row.1).collect()).collect()
    }

    pub fn is_for_sale(&self, spec: &GameSpec, rules: &Settings) -> bool {
        self.item.is_none_or(|item| spec.items[item].is_for_sale(rules))
    }

    pub fn is_staple(&self) -> bool {
        self.row.as_ref().is_some_and(|row| row.is_staple)
    }
}

impl GameSpec {
    pub fn sheets(&self) -> impl Iterator<Item = &SheetSpec> + Clone {
        self.card_sheet.iter().chain(&self.faction_sheet).chain(&self.further_sheets)
    }

    pub fn has_cards(&self) -> bool {
        self.card_sheet.is_some() || !self.items.is_empty()
    }

    /// The rows of its card sheet, and then the items that are not among them.
    pub fn cards(&self) -> Vec<Subject> {
        let limits = |option: &str| match self.options.iter().find(|one| one.name == option)?.kind {
            Kind::Whole { min, max } => Some((min, max)),
            _ => None,
        };
        let of_row = |(sheet, row): (&SheetSpec, &RowSpec)| {
            let prices = sheet.prices.iter().filter_map(|column| row.option(column));
            let prices = Vec::from_iter(prices.filter(|option| limits(option).is_some()));
            Subject {
                name: row.name.clone(),
                title: row.title.clone(),
                item: self.items.iter().position(|item| item.name == row.name),
                row: Some(row.clone()),
                price_limits: prices.first().and_then(|option| limits(option)).unwrap_or_default(),
                prices: prices.into_iter().map(String::from).collect(),
                currency: sheet.currency.clone(),
            }
        };
        let rows =
            self.card_sheet.iter().flat_map(|sheet| sheet.rows.iter().map(move |row| (sheet, row)));
        let mut cards = Vec::from_iter(rows.map(of_row));
        for (place, item) in self.items.iter().enumerate() {
            let card = Subject {
                name: item.name.clone(),
                title: item.title.clone(),
                item: Some(place),
                row: None,
                prices: vec![item.price.clone()],
                price_limits: limits(&item.price).unwrap_or_default(),
                currency: Some(item.currency.clone()),
            };
            match cards.iter_mut().find(|known| known.item == Some(place)) {
                Some(known) => {
                    *known = Subject { title: known.title.clone(), row: known.row.take(), ..card }
                }
                None => cards.push(card),
            }
        }
        cards
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::OptionSpec;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_price_in_several_currencies_keeps_their_proportions(
            today in prop::collection::vec(0u32..8, 1..5), price in 0u32..40
        ) {
            let names = Vec::from_iter((0..today.len()).map(|place| format!("cost{place}")));
            let option = |(name, &part): (&String, _)| OptionSpec::whole(name, part, (0, 99), "");
            let rules = Settings::defaults(&Vec::from_iter(names.iter().zip(&today).map(option)));
            let card = Subject {
                name: String::new(),
                title: String::new(),
                item: None,
                row: None,
                prices: names.clone(),
                price_limits: (0, 99),
                currency: None,
            };
            let total: u32 = today.iter().sum();
            let changed = card.priced_at(price, &rules);
            prop_assert_eq!(card.price(&changed), Some(price));
            prop_assert_eq!(&card.priced_at(total, &rules), &rules);
            for (name, &part) in names.iter().zip(&today).filter(|_| total > 0) {
                prop_assert!(changed.whole(name) >= part * price / total);
                prop_assert!(part > 0 || changed.whole(name) == 0);
            }
        }
    }
}
