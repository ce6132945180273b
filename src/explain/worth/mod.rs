//! The curves of worth, put into sentences, a table and a chart.

mod chart;
mod notes;
mod sentences;

use serde::Serialize;

use super::findings::{Check, TextTable};
use super::readings::{self, StatementWording};
use super::{Explain, Findings, learning, summary, words};
use crate::catalogue::Catalogue;
use crate::engine::Seed;
use crate::error::Result;
use crate::game::{ItemSpec, Settings};
use crate::lab::objective::Yardstick;
use crate::lab::verdict::{Band, Reason};
use crate::lab::{Level, Thresholds};
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::data::{Data, Datum, Place};
use crate::study::worth::{Worth, WorthCurve, WorthResult};

#[derive(Serialize)]
struct Json<'a> {
    game: &'a str,
    rules: &'a Settings,
    seed: Seed,
    item: &'a str,
    price: u32,
    price_is_idle: bool,
    thresholds: Thresholds,
    #[serde(flatten)]
    strongest: &'a WorthCurve,
    weaker_levels: &'a [WorthCurve],
}

impl Explain for Worth {
    fn explain(&self, result: WorthResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let item = &entry.spec.items[self.item];
        let today = result.today();
        let weaker_levels = &result.curves[1..];
        let json = Json {
            game: &self.game,
            rules: &self.rules,
            seed: self.sampling.seed,
            item: &item.name,
            price: today.price,
            price_is_idle: result.idle_price.is_some(),
            thresholds: self.thresholds,
            strongest: result.strongest(),
            weaker_levels,
        };
        let question = format!("Is the {} worth {}?", item.title, item.amount(today.price));
        let mut findings = Findings::new("worth", question, &json);
        if result.partial {
            findings.interrupted("before every price and level was done");
        }
        if let Some(range) = result.idle_price {
            findings.say(sentences::idle_price(range, item));
        }
        findings.say(sentences::verdict(&result));
        findings.opening.caveats.extend(result.doubt().map(sentences::doubt));
        findings.opening.caveats.extend(sentences::assumption(&result, &entry.spec));
        findings.details.extend(findings.opening.caveats.clone());
        findings.details.extend(result.strength.as_ref().and_then(learning::provisional));
        if let Some([prices, further]) = sentences::prices_tried(&result, item) {
            findings.say(prices);
            findings.details.push(further);
        }
        findings.opening.advice = sentences::advice(&result, item);
        let outcome = match today.band {
            Band::RealChoice => RangeVerdict::Pass,
            Band::Undecided => RangeVerdict::Undecided,
            Band::MustBuy | Band::NotWorthIt => RangeVerdict::Fail,
        };
        findings.checks.push(Check::new(format!("The price of the {}", item.title), outcome));
        for weaker in weaker_levels.iter().filter(|_| result.idle_price.is_none()) {
            findings.details.push(sentences::agreement(weaker.level, &result.compare(weaker)));
        }
        findings.details.extend(
            result
                .curves
                .iter()
                .flat_map(|curve| sentences::odd_endings(curve, item, result.objective)),
        );
        findings.tables.push(price_table(&result));
        findings.data = flat_data(&result);

        findings.charts.push(chart::worth_by_price(&entry.spec.title(), &result, item));
        let setting = format!("The {} at {}. ", item.title, item.amount(today.price));
        findings.charts.extend(summary::charts(&today.variant, &today.figures, &setting));

        findings.notes = notes::all(self, &result);
        if let Some(strength) = &result.strength {
            learning::rest_on(&mut findings, strength);
        }
        if let Some(tested) = &result.readings {
            readings::add(&mut findings, &entry.spec, tested, |&band| {
                statement_wording(band, &result, item)
            });
        }
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Best => "best play",
        Level::Learned => "learned play",
        Level::Search => "search",
        Level::Simple => "simple play",
        Level::Random => "random play",
    }
}

/// The shares or gains at which a real choice and a must-buy start, rounded for display.
fn band_starts(result: &WorthResult) -> [f64; 2] {
    [result.thresholds.real_choice, result.thresholds.must_buy]
        .map(|times| libm::round(1e4 * result.scale.at(times)) / 1e4)
}

fn statement_wording(band: Band, result: &WorthResult, item: &ItemSpec) -> StatementWording {
    let level = result.strongest().level;
    let price = item.amount(result.today().price);
    let (noun, unit) = match result.objective.yardstick {
        Yardstick::Share => ("share", " (%)"),
        Yardstick::WinRate => ("gain", " (points)"),
        Yardstick::Payoff => ("gain", ""),
    };
    StatementWording {
        key: format!("{noun} under {} play", level.key()),
        heading: format!("{noun} under {}{unit}", level_name(level)),
        scale: result.objective.factor(),
        is_main: true,
        says: (band != Band::Undecided)
            .then(|| format!("it is {} at {price}", sentences::band_phrase(band))),
    }
}

fn flat_data(result: &WorthResult) -> Data {
    let place =
        |price: u32, level: Level| Place::default().with("price", price).with("level", level.key());
    let usual = place(result.today().price, result.strongest().level);
    let mut data = Data { usual, ..Data::default() };
    for curve in &result.curves {
        for point in &curve.points {
            let at = place(point.price, curve.level);
            let metric = result.objective.metric();
            if let Some(gain) = point.gain {
                data.add(&at, Metric::Difference(metric.clone().into()), gain.gain);
                data.add(&at, Metric::With(metric.clone().into()), gain.with);
                data.add(&at, Metric::Without(metric.clone().into()), gain.without);
            } else {
                data.add(&at, metric.clone(), point.share);
            }
            let metric =
                if point.gain.is_some() { Metric::Difference(metric.into()) } else { metric };
            data.weaker.push(Datum { at: at.clone(), metric, estimate: point.weaker });
            data.add(&at, Metric::BuyRate, point.buy_rate);
            data.add(&at, Metric::UnfinishedRate, point.unfinished_rate);
            let is_weak = curve.level == Level::Learned
                && result.strength.as_ref().is_some_and(|strength| strength.doubt().is_some());
            data.doubt(|figure| {
                figure.at == at && (is_weak || point.withheld == Some(Reason::NotTaught))
            });
        }
    }
    data
}

fn price_table(result: &WorthResult) -> TextTable {
    let curves = &result.curves;
    let mut headings = vec![">price".to_string()];
    for curve in curves {
        headings.extend([format!(">{}", level_name(curve.level)), ">bought".into(), String::new()]);
    }
    headings.push(String::new());
    let row = |price: u32| {
        let mut row = vec![price.to_string()];
        for point in curves.iter().map(|curve| curve.at(price)) {
            row.push(result.objective.size(point.and_then(|point| point.size)));
            row.push(
                point
                    .and_then(|point| point.buy_rate)
                    .map_or("–".into(), |rate| rate.rough_percent()),
            );
            row.push(point.map_or("", |point| point.band.name()).into());
        }
        row.push(if price == result.today().price { "← today" } else { "" }.into());
        row
    };
    TextTable::new(&headings, curves[0].points.iter().map(|point| row(point.price)))
}
