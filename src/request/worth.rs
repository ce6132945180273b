//! `worth` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::flags::{
    FlagReader, LevelFlags, ReadingFlags, RuleFlags, SampleFlags, StudyFlags, arguments,
};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::{GameSpec, Settings, Value};
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
use crate::lab::Thresholds;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::worth::{Worth, usual_prices};

pub static KIND: StudyKind = StudyKind {
    name: "worth",
    keys: &[
        "players",
        "games",
        "precision",
        "seed",
        "readings",
        "item",
        "prices",
        "level",
        "training",
        "must_buy",
        "real_choice",
    ],
    needs: Some(("item", "\"red\"")),
    lineup: Lineup::Listed,
    has_fixed_games: true,
    has_long_runs: true,
    flags: FlagReader::of::<WorthFlags>(),
    metrics,
    study,
};

/// Is this item worth its price, and what should it cost?
#[derive(Args)]
#[command(after_help = "Example:\n  playtest worth accumulation red --prices 4..14 --out out")]
struct WorthFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// The item, as `playtest games GAME` names it
    item: String,
    /// Prices to try, such as 4..14, 10..50:5 or 6,8,12 [default: around today's]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    prices: Option<String>,
    #[command(flatten)]
    level: LevelFlags,
    /// A player for simple play to choose from; repeatable [default: the game's own]
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// A must-buy starts at this multiple of an even share [default: 1.2]
    #[arg(long, value_name = "TIMES")]
    must_buy: Option<String>,
    /// A real choice starts at this multiple of an even share [default: 1.02]
    #[arg(long, value_name = "TIMES")]
    real_choice: Option<String>,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    readings: ReadingFlags,
}

impl StudyFlags for WorthFlags {
    fn request(&self) -> Request {
        Request {
            subject: Some(Typed::argument(&self.item)),
            prices: Typed::flag("--prices", &self.prices),
            must_buy: Typed::flag("--must-buy", &self.must_buy),
            real_choice: Typed::flag("--real-choice", &self.real_choice),
            players: arguments(&self.players),
            readings: self.readings.readings,
            ..self.level.of(self.sample.of(self.rules.request(&KIND)))
        }
    }
}

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    Objective::metrics(spec, |objective| {
        let mut metrics = match objective.has_shares() {
            true => vec![objective.metric()],
            false => [Metric::Difference, Metric::With, Metric::Without]
                .map(|of| of(objective.metric().into()))
                .into(),
        };
        metrics.extend([Metric::BuyRate, Metric::UnfinishedRate]);
        metrics
    })
}

impl Request {
    pub(super) fn price_thresholds(&self) -> Result<Thresholds> {
        let Thresholds { must_buy, real_choice } = Thresholds::USUAL;
        Ok(Thresholds {
            must_buy: given(&self.must_buy, numbers::decimal)?.unwrap_or(must_buy),
            real_choice: given(&self.real_choice, numbers::decimal)?.unwrap_or(real_choice),
        })
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let item = request
        .subject
        .as_ref()
        .expect("`worth` has its item")
        .read(|item| entry.spec.item(item))?;
    let prices = given(&request.prices, |typed| parse_prices(entry, &rules, item, typed))?;
    Ok(Box::new(Worth {
        game: entry.spec.name.clone(),
        prices: prices.map_or_else(|| usual_prices(entry, &rules, item), Ok)?,
        rules,
        item,
        thresholds: request.price_thresholds()?,
        only: request.level()?,
        players: request
            .simple_players(entry, "leave it out: `worth` solves best play by itself.")?,
        learner: request.learner(entry)?,
        sampling: sampling.training_twice(),
        readings: request.readings,
    }))
}

/// Reads a list of prices, in which `today` stands for the present one. The result is sorted.
fn parse_prices(entry: &Entry, rules: &Settings, item: usize, typed: &str) -> Result<Vec<u32>> {
    let option = entry.spec.option(&entry.spec.items[item].price)?;
    let price = |typed: &String| {
        if names::same(typed, "today") {
            return Ok(rules.whole(&option.name));
        }
        match option.parse(typed)? {
            Value::Whole(price) => Ok(price),
            _ => Err(Error::input(format!("{} is not a price", names::quote(typed)))),
        }
    };
    let mut prices: Vec<u32> = numbers::list(typed)?.iter().map(price).collect::<Result<_>>()?;
    prices.sort_unstable();
    prices.dedup();
    Ok(prices)
}
