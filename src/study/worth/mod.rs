//! `worth`: is this item worth its price, and what should it cost?
//!
//! One player may buy the item and the others may not. What the first gains is its worth.

mod best;
mod curve;
mod simple;
mod verdict;

pub use best::settle;
use curve::Curve;
pub use curve::{Band, Level, Thresholds};

use super::{Sampling, readings};
use crate::catalogue::{Change, Entry, Player, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::explain::{Answer, Findings, words};
use crate::game::{self, ItemSpec, Settings, Value};
use crate::input::{names, numbers};

#[derive(Clone)]
pub struct Worth {
    pub game: String,
    pub rules: Settings,
    pub item: usize,
    /// Rising, and without today's unless it was asked for.
    pub prices: Vec<u32>,
    pub thresholds: Thresholds,
    /// With none, every level that the game allows.
    pub only: Option<Level>,
    /// The players among whom simple play is sought. With none, the game's own.
    pub players: Vec<Player>,
    pub sampling: Sampling,
    pub readings: bool,
}

/// The typed prices or, with none, about a dozen from two thirds of today's to 2⅓ times it.
pub fn prices(
    entry: &Entry,
    rules: &Settings,
    item: usize,
    typed: Option<&str>,
) -> Result<Vec<u32>> {
    let option = entry.spec.option(&entry.spec.items[item].price)?;
    let today = rules.whole(&option.name);
    let Some(typed) = typed else {
        let game::Kind::Whole { min, max } = option.kind else {
            unreachable!("a price is a whole number");
        };
        let (lowest, highest) =
            ((2 * today / 3).min(today.saturating_sub(2)), (7 * today / 3).max(today + 8));
        let step = (highest - lowest).div_ceil(12);
        let around = lowest.max(min)..=highest.min(max);
        return Ok(around.filter(|price| price.abs_diff(today).is_multiple_of(step)).collect());
    };
    let price = |typed: &String| match if names::same(typed, "today") {
        Value::Whole(today)
    } else {
        option.parse(typed)?
    } {
        Value::Whole(price) => Ok(price),
        _ => Err(Error::input(format!("{} is not a price", names::quote(typed)))),
    };
    let mut prices: Vec<u32> = numbers::list(typed)?.iter().map(price).collect::<Result<_>>()?;
    prices.sort_unstable();
    prices.dedup();
    Ok(prices)
}

/// A player who may buy the item, against opponents who may not.
pub fn table(
    entry: &Entry,
    rules: &Settings,
    item: usize,
    [buyer, opponent]: [&Player; 2],
) -> Variant {
    let players = [buyer, &opponent.banned(item, &entry.spec)];
    Variant {
        watch: Some(item),
        ..Variant::one_against(&entry.spec.name, rules, entry.seats(rules), players)
    }
}

/// A study of worth, with its game looked up.
struct Inquiry<'a> {
    worth: &'a Worth,
    entry: &'a Entry,
    item: &'a ItemSpec,
    seats: usize,
    today: u32,
    /// Today's comes first, so that an interrupted study has the most important one.
    prices: Vec<u32>,
    /// Another reading to play under.
    reading: Option<Change>,
}

impl Inquiry<'_> {
    /// The table at one price. The opponents are banned from the item.
    fn table(&self, price: u32, buyer: &Player, opponent: &Player) -> Result<Variant> {
        let rules = self.worth.rules.clone().with(&self.item.price, Value::Whole(price));
        let table = table(self.entry, &rules, self.worth.item, [buyer, opponent]);
        self.entry.changed(&table, self.reading.as_slice())
    }

    fn curve(&self, level: Level, executor: &Executor) -> Result<Curve> {
        match level {
            Level::Best => best::curve(self, executor),
            Level::Simple => simple::curve(self, &simple::Candidates::of(self)?, executor),
        }
    }

    /// Asks again at today's price and at the verdict's level of play, under each other reading.
    fn test_readings(
        &self,
        findings: &mut Findings,
        main: &Curve,
        executor: &Executor,
    ) -> Result<()> {
        let changes =
            readings::alternatives(self.entry, &self.worth.rules, &self.worth.players, |option| {
                option.name != self.item.price
            });
        let worth =
            Worth { sampling: self.worth.sampling.shared_by(changes.len()), ..self.worth.clone() };
        let tested = readings::Readings::test(
            vec![self.stand(main)],
            &changes,
            findings.partial,
            |change| {
                let inquiry = Inquiry {
                    worth: &worth,
                    prices: vec![self.today],
                    reading: Some(change.clone()),
                    ..*self
                };
                let curve = inquiry.curve(main.level, executor)?;
                executor.go_on()?;
                Ok(vec![curve.points[0].share])
            },
        )?;
        crate::explain::readings::add(findings, &tested, Clone::clone);
        Ok(())
    }
}

impl Answer for Worth {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.catalogue.game(&self.game)?;
        let (item, seats) = (&entry.spec.items[self.item], entry.seats(&self.rules));
        self.thresholds.check(seats)?;
        if let Some(limit) = item.limit.as_ref().filter(|_| !item.is_for_sale(&self.rules)) {
            return Err(Error::input(format!("with {limit}=0 nobody may buy the {}", item.title))
                .fix(format!("raise `{limit}`, or leave it out.")));
        }
        if self.only == Some(Level::Best) && !self.players.is_empty() {
            return Err(Error::input(
                "`-p` names the players of simple play, and only best play is asked for",
            )
            .fix("leave out one of the two."));
        }
        let today = self.rules.whole(&item.price);
        let prices = std::iter::once(today)
            .chain(self.prices.iter().copied().filter(|&price| price != today));
        let inquiry = Inquiry {
            worth: self,
            entry,
            item,
            seats,
            today,
            prices: prices.collect(),
            reading: None,
        };
        // Unsuitable players are refused before anything is solved.
        simple::Candidates::of(&inquiry)?;

        let (mut curves, mut missing, mut whole) = (Vec::new(), Vec::new(), Ok(()));
        for level in [Level::Best, Level::Simple]
            .into_iter()
            .filter(|&level| self.only.is_none_or(|only| only == level))
        {
            match inquiry.curve(level, executor) {
                Ok(curve) => curves.push(curve),
                Err(error) if error.kind == Kind::Interrupted && !curves.is_empty() => {}
                Err(error) if error.kind == Kind::Elsewhere => whole = Err(error),
                Err(error) if error.kind == Kind::Unsolvable => {
                    let cause = format!("Best play cannot be solved here, as {}", error.cause);
                    if self.only.is_some() {
                        return Err(
                            Error { cause, ..error }.fix("`--level simple` gives an estimate.")
                        );
                    }
                    missing
                        .push(format!("{cause}. {}", error.fix.unwrap_or_default()).trim().into());
                }
                Err(error) => return Err(error),
            }
        }
        whole?;
        let mut findings =
            verdict::findings(&inquiry, &curves, missing, executor.interrupt().is_raised());
        if self.readings {
            inquiry.test_readings(&mut findings, &curves[0], executor)?;
        }
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}
