//! `worth`: is this item worth its price, and what should it cost?
//!
//! One player may buy the item and the others may not. What the first gains is its worth. A
//! [`Objective`] says which seats that player takes, and what the gain is counted in.

mod best;
mod curve;
mod idle_price;
mod learned;
mod result;
mod simple;

pub use crate::lab::verdict::Band;
pub use best::{TOLERANCE, settle, solved_advantage};
pub use curve::{CurveMethod, PricePoint, WorthCurve};
pub use result::{Agreement, LevelComparison, PlayerDoubt, PriceSpan, WorthResult};

use crate::lab::{Level, Thresholds};
use std::sync::OnceLock;

use super::readings::{self, Readings, Statement};
use super::{Study, learning};
use crate::catalogue::{Change, Entry, Player, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::game::{self, ItemSpec, Settings, Value};
use crate::lab::objective::{Objective, Scale};
use crate::lab::strength::LearnerStrength;
use crate::lab::{Effort, Sampling};

/// The games from which the spread of payoffs is taken, at most.
const GAMES_FOR_A_SCALE: u64 = 10_000;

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
struct Pricing<'a> {
    worth: &'a Worth,
    entry: &'a Entry,
    item: &'a ItemSpec,
    objective: Objective,
    scale: Scale,
    today: u32,
    /// Today's comes first, so that an interrupted study has the most important one.
    prices: Vec<u32>,
    /// Another reading to play under.
    reading: Option<Change>,
    /// Of the learned player, once that has been needed.
    strength: &'a OnceLock<LearnerStrength>,
}

impl Pricing<'_> {
    /// The [`tables`] at one price.
    fn tables(&self, price: u32, buyer: &Player, opponent: &Player) -> Result<[Variant; 2]> {
        let rules = self.worth.rules.clone().with(&self.item.price, Value::Whole(price));
        let tables = tables(self.entry, &rules, self.worth.item, [buyer, opponent]);
        let [with, without] =
            tables.map(|table| self.entry.changed(&table, self.reading.as_slice()));
        Ok([with?, without?])
    }

    fn curve(&self, level: Level, executor: &Executor) -> Result<WorthCurve> {
        match level {
            Level::Best => best::curve(self, executor),
            Level::Learned => learned::curve(self, self.strength(executor)?, executor),
            Level::Simple => {
                simple::curve(self, &simple::players(self.worth, self.entry)?, executor)
            }
        }
    }

    fn strength(&self, executor: &Executor) -> Result<&LearnerStrength> {
        if let Some(strength) = self.strength.get() {
            return Ok(strength);
        }
        let Worth { learner, players, rules, sampling, .. } = self.worth;
        let learner = learner.as_ref().expect("learned play has its player");
        let tables = if self.objective.has_shares() { 1 } else { 2 };
        learning::announce(executor, learner, tables * self.prices.len());
        let strength = learning::judge(executor, self.entry, rules, (learner, players), *sampling)?;
        Ok(self.strength.get_or_init(|| strength))
    }

    /// Whether the solver refuses at once. A shard that leaves today's price to another must know too.
    fn is_plainly_unsolvable(&self, executor: &Executor) -> Result<bool> {
        let optimal = self.entry.player("optimal")?;
        let table = self.entry.playable(&self.tables(self.today, &optimal, &optimal)?[0]).0;
        let seated =
            self.entry.seat(&table, &executor.limits.weighing_at_most(self.entry.solver_pace));
        Ok(seated.is_err_and(|error| error.kind == Kind::Unsolvable))
    }

    /// Asks again at today's price and at the verdict's level of play, under each other reading.
    fn test_readings(
        &self,
        main: &WorthCurve,
        partial: bool,
        executor: &Executor,
    ) -> Result<Readings<Band>> {
        let changes =
            readings::alternatives(self.entry, &self.worth.rules, &self.worth.players, |option| {
                option.name != self.item.price
            });
        let worth =
            Worth { sampling: self.worth.sampling.shared_by(changes.len()), ..self.worth.clone() };
        let statement = Statement {
            subject: main.verdict,
            figure: main.today().size,
            range: self.worth.thresholds.range(main.verdict, self.scale),
        };
        Readings::test(vec![statement], &changes, partial, |change| {
            let pricing = Pricing {
                worth: &worth,
                prices: vec![self.today],
                reading: Some(change.clone()),
                ..*self
            };
            let curve = pricing.curve(main.level, executor)?;
            executor.go_on()?;
            Ok(vec![curve.today().size])
        })
    }
}

impl Study for Worth {
    type Result = WorthResult;

    fn run(&self, executor: &Executor) -> Result<WorthResult> {
        let entry = executor.catalogue.game(&self.game)?;
        let item = &entry.spec.items[self.item];
        let objective = Objective::of(&entry.spec, entry.seats(&self.rules));
        self.thresholds.check(objective)?;
        objective.sampling(self.sampling)?;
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
        // Unsuitable players are refused before anything is solved.
        let first = &simple::players(self, entry)?[0];
        let scale = objective.scale(|| {
            let [_, without] = tables(entry, &self.rules, self.item, [first; 2]);
            let games = match self.sampling.effort {
                Effort::Games(games) => games,
                _ => entry.usual_games(&without.players),
            };
            let sampling = self.sampling.for_search(0, games.min(GAMES_FOR_A_SCALE));
            sampling.sample(executor, &without, &[])
        })?;
        let strength = OnceLock::new();
        let pricing = Pricing {
            worth: self,
            entry,
            item,
            objective,
            scale,
            today,
            prices: prices.collect(),
            reading: None,
            strength: &strength,
        };

        let mut curves = Vec::new();
        let mut unsolvable = Vec::new();
        // A shard that leaves one level to another shard must still do its part of the next.
        let mut elsewhere = None;
        for level in [Level::Best, Level::Learned, Level::Simple]
            .into_iter()
            .filter(|&level| self.only.is_none_or(|only| only == level))
        {
            if level == Level::Learned && self.only.is_none() {
                let is_needed = self.learner.is_some()
                    && executor.may_learn()
                    && (!unsolvable.is_empty()
                        || (elsewhere.is_some() && pricing.is_plainly_unsolvable(executor)?));
                if !is_needed {
                    continue;
                }
            }
            match pricing.curve(level, executor) {
                Ok(curve) => curves.push(curve),
                Err(error) if error.kind == Kind::Interrupted && !curves.is_empty() => {}
                Err(error) if error.kind == Kind::Elsewhere => elsewhere = Some(error),
                Err(error) if error.kind == Kind::Unsolvable => {
                    let cause = format!("Best play cannot be solved here, as {}", error.cause);
                    let error = Error { cause, ..error };
                    if self.only.is_some() {
                        return Err(
                            error.fix("`--level learned` or `--level simple` gives an estimate.")
                        );
                    }
                    unsolvable.push(error);
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(error) = elsewhere {
            return Err(error);
        }
        let idle_price = idle_price::range(&pricing, &curves, executor)?;
        let partial = executor.interrupt().is_raised();
        let readings = self
            .readings
            .then(|| pricing.test_readings(&curves[0], partial, executor))
            .transpose()?;
        Ok(WorthResult {
            objective,
            scale,
            thresholds: self.thresholds,
            curves,
            unsolvable,
            idle_price,
            partial,
            readings,
            strength: strength.into_inner(),
        })
    }
}
