//! The question of `worth`, and its tables at each price.

use crate::catalogue::{Change, Entry, Player, Variant};
use crate::error::Result;
use crate::game::{self, ItemSpec, Settings, Value};
use crate::lab::objective::{Objective, Scale};
use crate::lab::{Lab, Level, Sampling, Thresholds};

#[derive(Clone)]
pub struct Worth {
    pub game: String,
    pub rules: Settings,
    pub item: usize,
    /// The prices that were asked for, in rising order. Today's is tried even if it is not here.
    pub prices: Vec<u32>,
    pub thresholds: Thresholds,
    /// The one level to measure. With none: best play or else learned play, and simple play.
    pub only: Option<Level>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
    /// The players among whom simple play is sought. With none, the game's own.
    pub players: Vec<Player>,
    pub sampling: Sampling,
    pub readings: bool,
}

/// About a dozen prices, from two thirds of today's to 2⅓ times it.
pub fn usual_prices(entry: &Entry, rules: &Settings, item: usize) -> Result<Vec<u32>> {
    let option = entry.spec.option(&entry.spec.items[item].price)?;
    let today = rules.whole(&option.name);
    let game::Kind::Whole { min, max } = option.kind else {
        unreachable!("a price is a whole number");
    };
    let lowest = (2 * today / 3).min(today.saturating_sub(2));
    let highest = (7 * today / 3).max(today + 8);
    let step = (highest - lowest).div_ceil(12);
    let around = lowest.max(min)..=highest.min(max);
    Ok(around.filter(|price| price.abs_diff(today).is_multiple_of(step)).collect())
}

/// A player who may buy the item, against opponents who may not.
pub fn table(
    entry: &Entry,
    rules: &Settings,
    item: usize,
    [buyer, opponent]: [&Player; 2],
) -> Variant {
    let players = [buyer, &opponent.banned(item, &entry.spec)];
    let objective = Objective::of(&entry.spec, entry.seats(rules));
    Variant { watch: Some(item), ..objective.variant(&entry.spec.name, rules, players) }
}

/// The [`table`], and the one where the opponents have every seat.
pub fn tables(
    entry: &Entry,
    rules: &Settings,
    item: usize,
    [buyer, opponent]: [&Player; 2],
) -> [Variant; 2] {
    [buyer, &opponent.banned(item, &entry.spec)]
        .map(|first| table(entry, rules, item, [first, opponent]))
}

/// A study of worth, with its game looked up.
pub(super) struct Pricing<'a> {
    pub worth: &'a Worth,
    pub lab: Lab<'a>,
    pub item: &'a ItemSpec,
    pub scale: Scale,
    pub today: u32,
    /// Today's comes first, so that an interrupted study has the most important one.
    pub prices: Vec<u32>,
    /// Another reading to play under.
    pub reading: Option<Change>,
}

impl Pricing<'_> {
    /// The [`tables`] at one price.
    pub fn tables(&self, price: u32, buyer: &Player, opponent: &Player) -> Result<[Variant; 2]> {
        let (entry, rules) =
            (self.lab.entry, self.worth.rules.clone().with(&self.item.price, Value::Whole(price)));
        let tables = tables(entry, &rules, self.worth.item, [buyer, opponent]);
        let [with, without] = tables.map(|table| entry.changed(&table, self.reading.as_slice()));
        Ok([with?, without?])
    }
}
