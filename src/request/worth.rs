//! `worth` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{
    GAME, GAMES, LEVEL, MUST_BUY, PLAYERS, PRECISION, READINGS, REAL_CHOICE, RULES, SEED, Setting,
    Shape, TRAINING,
};
use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::{GameSpec, Settings, Value};
use crate::input::{names, numbers};
use crate::lab::Thresholds;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::script::is_script;
use crate::study::rank::Rank;
use crate::study::worth::{Worth, usual_prices};

const ITEM: Setting = Setting::new(
    "item",
    Shape::Text,
    "The item, or in a script any card, answer or dealt thing that `rank` names",
)
.typed("", "ITEM")
.constrained(|arg| arg.required(true));

pub const PRICES: Setting = Setting::new(
    "prices",
    Shape::Commas,
    "Prices to try, such as 4..14, 10..50:5 or 6,8,12 [default: around today's]",
)
.typed("--prices", "LIST")
.constrained(|arg| arg.allow_hyphen_values(true));

pub static KIND: StudyKind = StudyKind {
    name: "worth",
    about: "Is this item worth its price, and what should it cost?",
    examples: &["playtest worth accumulation red --prices 4..14 --out out"],
    settings: &[
        GAME,
        ITEM,
        PLAYERS
            .about("A player for simple play to choose from; repeatable [default: the game's own]"),
        RULES,
        PRICES,
        LEVEL,
        TRAINING,
        MUST_BUY,
        REAL_CHOICE,
        GAMES,
        PRECISION,
        SEED,
        READINGS,
    ],
    needs: Some(("item", "\"red\"")),
    lineup: Lineup::Listed,
    has_fixed_games: true,
    has_long_runs: true,
    metrics,
    study,
};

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
            must_buy: self.read(&MUST_BUY, numbers::decimal)?.unwrap_or(must_buy),
            real_choice: self.read(&REAL_CHOICE, numbers::decimal)?.unwrap_or(real_choice),
        })
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let typed = &request.one(&ITEM).expect("`worth` has its item").text;
    if is_script(&input.entry.spec.name) && input.entry.spec.item(typed).is_err() {
        for setting in [&PRICES, &READINGS, &PRECISION] {
            request.read(setting, |_| -> Result<()> {
                Err(Error::input(format!(
                    "`{}` is for items, and {} is none",
                    setting.flag,
                    names::quote(typed)
                ))
                .fix("leave it out, or check the item's name with `playtest games GAME`."))
            })?;
        }
        return Ok(Box::new(Rank {
            only: Some(typed.clone()),
            ..super::rank::ranking(request, input)?
        }));
    }
    let StudyInput { entry, rules, sampling, .. } = input;
    let item = request.read(&ITEM, |item| entry.spec.item(item))?.expect("`worth` has its item");
    let prices = request.read(&PRICES, |typed| parse_prices(entry, &rules, item, typed))?;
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
        readings: request.has(&READINGS),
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
