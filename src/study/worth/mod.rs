//! `worth`: is this item worth its price, and what should it cost?
//!
//! One player may buy the item and the others may not. What the first gains is its worth. An
//! [`Objective`] says which seats that player takes, and what the gain is counted in.

mod best;
mod curve;
mod idle_price;
mod pricing;
mod result;
mod sampled;

pub use curve::{CurveMethod, PricePoint, WorthCurve};
use pricing::Pricing;
pub use pricing::{Worth, table, tables, usual_prices};
pub use result::{Agreement, LevelComparison, PlayerDoubt, PriceSpan, WorthResult};

use super::Study;
use super::readings::{self, Readings, Statement};
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor};
use crate::lab::objective::Objective;
use crate::lab::verdict::Band;
use crate::lab::{Effort, Lab, Level, Panel};

/// Fewer games for each price would decide nothing.
const LEAST_GAMES: u64 = 100;

impl<'a> Pricing<'a> {
    /// Refuses a question that cannot be answered, before anything is played.
    fn new(worth: &'a Worth, executor: &'a Executor) -> Result<Self> {
        let lab = Lab::new(executor, &worth.game, &worth.rules, worth.sampling)?;
        let (entry, item) = (lab.entry, &lab.entry.spec.items[worth.item]);
        worth.thresholds.check(Objective::of(&entry.spec, lab.objective.seats))?;
        lab.objective.sampling(worth.sampling)?;
        if let Some(limit) = item.limit.as_ref().filter(|_| !item.is_for_sale(&worth.rules)) {
            return Err(Error::input(format!("with {limit}=0 nobody may buy the {}", item.title))
                .fix(format!("raise `{limit}`, or leave it out.")));
        } else if worth.only == Some(Level::Best) && !worth.players.is_empty() {
            return Err(Error::input(
                "`-p` names the players of simple play, and only best play is asked for",
            )
            .fix("leave out one of the two."));
        }
        let first = &sampled::simple_players(worth, entry)?[0];
        let [_, without] = tables(entry, &worth.rules, worth.item, [first; 2]);
        let games = match worth.sampling.effort {
            Effort::Games(games) => games,
            _ => entry.usual_games(&without.players),
        };
        let today = worth.rules.whole(&item.price);
        let others = worth.prices.iter().copied().filter(|&price| price != today);
        let prices = std::iter::once(today).chain(others).collect();
        Ok(Self {
            worth,
            lab,
            item,
            scale: lab.scale(&without, games)?,
            today,
            prices,
            reading: None,
        })
    }

    /// `panel` is there for learned play, and for the search that may have taken its place.
    fn curve(&self, level: Level, panel: Option<&Panel>) -> Result<WorthCurve> {
        match (level, panel) {
            (Level::Best, _) => best::curve(self),
            (Level::Learned | Level::Search, Some(panel)) => sampled::of_panel(self, panel),
            _ => sampled::simple(self),
        }
    }

    /// Whether the solver refuses at once. A shard that leaves today's price to another must know too.
    fn is_plainly_unsolvable(&self) -> Result<bool> {
        let (entry, optimal) = (self.lab.entry, self.lab.entry.player("optimal")?);
        let table = entry.playable(&self.tables(self.today, &optimal, &optimal)?[0]).0;
        let seated = entry.seat(&table, &self.lab.limits()(entry.solver_pace));
        Ok(seated.is_err_and(|error| error.kind == Kind::Unsolvable))
    }

    /// Asks again at today's price and at the verdict's level of play, under each other reading.
    fn test_readings(
        &self,
        main: &WorthCurve,
        panel: Option<&Panel>,
        partial: bool,
    ) -> Result<Readings<Band>> {
        let Worth { rules, players, thresholds, sampling, .. } = self.worth;
        let changes = readings::alternatives(self.lab.entry, rules, players, |option| {
            option.name != self.item.price
        });
        let statement = Statement {
            subject: main.verdict,
            figure: main.today().size,
            range: thresholds.range(main.verdict, self.scale),
        };
        Readings::test(vec![statement], &changes, partial, |change| {
            let lab = self.lab.with(sampling.shared_by(changes.len()));
            let pricing =
                Pricing { lab, prices: vec![self.today], reading: Some(change.clone()), ..*self };
            let curve = pricing.curve(main.level, panel)?;
            lab.executor.go_on()?;
            Ok(vec![curve.today().size])
        })
    }
}

/// The curves so far, with that of the strongest play first.
#[derive(Default)]
struct Curves {
    all: Vec<WorthCurve>,
    unsolvable: Option<Error>,
    /// A shard that leaves one level to another shard must still do its part of the next.
    elsewhere: Option<Error>,
}

impl Curves {
    fn add(&mut self, curve: Result<WorthCurve>) -> Result<()> {
        match curve {
            Ok(curve) => self.all.push(curve),
            Err(error) if error.kind == Kind::Interrupted && !self.all.is_empty() => {}
            Err(error) if error.kind == Kind::Elsewhere => self.elsewhere = Some(error),
            Err(error) if error.kind == Kind::Unsolvable => {
                let cause = format!("Best play cannot be solved here, as {}", error.cause);
                self.unsolvable = Some(Error { cause, ..error });
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl Study for Worth {
    type Result = WorthResult;

    fn run(&self, executor: &Executor) -> Result<WorthResult> {
        let pricing = Pricing::new(self, executor)?;
        let is_wanted = |level| self.only.is_none_or(|only| only == level);
        let (mut curves, mut panel) = (Curves::default(), None);
        if is_wanted(Level::Simple) {
            executor.budget.plan(sampled::cost_of_simple_play(&pricing)?);
        }
        if is_wanted(Level::Best) {
            executor.budget.plan(Cost::solves(pricing.prices.len()));
            curves.add(best::curve(&pricing))?;
            if let Some(error) = curves.unsolvable.take_if(|_| self.only.is_some()) {
                return Err(error.fix("`--level learned` or `--level simple` gives an estimate."));
            }
        }
        if let Some(learner) = self.learner.as_ref().filter(|_| is_wanted(Level::Learned))
            && (self.only.is_some()
                || curves.unsolvable.is_some()
                || (curves.elsewhere.is_some() && pricing.is_plainly_unsolvable()?))
        {
            executor.budget.plan(
                Panel::cost_of_a_learner() + sampled::cost_of_learned_play(&pricing, learner)?,
            );
            let least_games = LEAST_GAMES * pricing.prices.len() as u64;
            let panel = panel.insert(pricing.lab.learned_play(
                learner,
                &self.players,
                self.only,
                least_games,
            )?);
            if matches!(panel.level, Level::Learned | Level::Search) {
                curves.add(sampled::of_panel(&pricing, panel))?;
            }
        }
        if is_wanted(Level::Simple) {
            curves.add(sampled::simple(&pricing))?;
        }
        let Curves { all: curves, unsolvable, elsewhere } = curves;
        elsewhere.map_or(Ok(()), Err)?;
        let idle_price = idle_price::range(&pricing, &curves)?;
        let partial = executor.interrupt().is_raised();
        let readings =
            self.readings.then(|| pricing.test_readings(&curves[0], panel.as_ref(), partial));
        Ok(WorthResult {
            objective: pricing.lab.objective,
            scale: pricing.scale,
            thresholds: self.thresholds,
            readings: readings.transpose()?,
            curves,
            unsolvable: Vec::from_iter(unsolvable),
            idle_price,
            partial,
            strength: panel.and_then(|panel| panel.strength),
        })
    }
}
