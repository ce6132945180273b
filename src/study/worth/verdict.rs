//! The curves of worth, put into sentences, a table and a chart.

use serde::Serialize;

use super::Inquiry;
use super::curve::{Band, Curve, Level, Point, Thresholds};
use crate::explain::chart::{Chart, Mark, Plot, Series, Zone};
use crate::explain::exact;
use crate::explain::findings::{Findings, Table};
use crate::explain::readings::StatementWording;
use crate::explain::{summary, words};
use crate::game::Settings;
use crate::measure::data::Place;
use crate::measure::figures::part;
use crate::measure::metric::SMALL_EDGE;
use crate::sim::Seed;
use crate::study::readings::Statement;

#[derive(Serialize)]
struct Json<'a> {
    game: &'a str,
    rules: &'a Settings,
    seed: Seed,
    item: &'a str,
    price: u32,
    thresholds: Thresholds,
    #[serde(flatten)]
    strongest: &'a Curve,
    weaker_levels: &'a [Curve],
}

/// `curves` are not empty, and the strongest play comes first. `missing` says why any is not there.
pub fn findings(
    inquiry: &Inquiry,
    curves: &[Curve],
    missing: Vec<String>,
    partial: bool,
) -> Findings {
    let (worth, item, main) = (inquiry.worth, inquiry.item, &curves[0]);
    let json = Json {
        game: &worth.game,
        rules: &worth.rules,
        seed: worth.sampling.seed,
        item: &item.name,
        price: inquiry.today,
        thresholds: worth.thresholds,
        strongest: main,
        weaker_levels: &curves[1..],
    };
    let question = format!("Is the {} worth {}?", item.title, item.amount(inquiry.today));
    let mut findings = Findings::new("worth", question, &json);
    let today = main.at(inquiry.today).expect("a curve starts with today's price");
    findings.partial = partial;
    if partial {
        findings
            .answer
            .push("Partial result: interrupted before every price and level was done.".into());
    }
    findings.answer.push(inquiry.verdict(main.level, today));
    findings.answer.extend(inquiry.doubt(main.level, today));
    findings.answer.extend(inquiry.advice(main));
    findings.headline = Some(findings.answer.join(" "));
    findings.answer.extend(curves[1..].iter().map(|weaker| inquiry.agreement(main, weaker)));
    findings.answer.extend(curves.iter().flat_map(|curve| inquiry.odd_endings(curve)));
    findings.tables.push(inquiry.price_table(curves));
    let place = |price: u32, level: Level| {
        Place::default().with("price", price).with("level", level.name().trim_end_matches(" play"))
    };
    findings.data.usual = place(inquiry.today, main.level);
    for (level, point) in
        curves.iter().flat_map(|curve| curve.points.iter().map(|point| (curve.level, point)))
    {
        for (metric, estimate) in [
            ("share", point.share),
            ("buy_rate", point.buy_rate),
            ("unfinished_rate", point.unfinished_rate),
        ] {
            findings.data.add(&place(point.price, level), metric, estimate);
        }
    }

    findings.charts.push(inquiry.chart(curves, today));
    let setting = format!("The {} at {}. ", item.title, item.amount(inquiry.today));
    findings.charts.extend(summary::charts(&today.table.0, &today.table.1, &setting));

    let [real_choice, must_buy] = inquiry.starts().map(words::plain_percent);
    findings.notes.push(format!(
        "Shares are those of the player who may buy it, who takes each seat in turn. It is a must-buy from {must_buy}, and a real choice from {real_choice}. \"Bought\" is the part of games in which they buy one."
    ));
    findings.notes.extend(missing);
    findings.notes.extend(curves.iter().flat_map(|curve| curve.notes.clone()));
    findings
}

/// Runs of neighbouring points that are `alike`, as their first and last.
fn stretches<T>(points: &[T], alike: impl FnMut(&T, &T) -> bool) -> impl Iterator<Item = (&T, &T)> {
    points.chunk_by(alike).map(|run| (&run[0], &run[run.len() - 1]))
}

fn span(first: u32, last: u32) -> String {
    if first == last { first.to_string() } else { format!("{first} to {last}") }
}

fn is(band: Band) -> &'static str {
    match band {
        Band::MustBuy => "a must-buy",
        Band::RealChoice => "a real choice",
        Band::NotWorthIt => "not worth it",
        Band::Undecided => "undecided",
    }
}

impl Inquiry<'_> {
    /// The shares at which a real choice and a must-buy start.
    fn starts(&self) -> [f64; 2] {
        let thresholds = self.worth.thresholds;
        [thresholds.real_choice, thresholds.must_buy]
            .map(|times| libm::round(1e3 * times / self.seats as f64 * 10.0) / 1e4)
    }

    /// The band at today's price, for other readings to test.
    pub(super) fn stand(&self, curve: &Curve) -> Statement<StatementWording> {
        let [real_choice, must_buy] =
            [self.worth.thresholds.real_choice, self.worth.thresholds.must_buy]
                .map(|times| times / self.seats as f64);
        let shares = match curve.verdict {
            Band::MustBuy => Some((must_buy, 1.0)),
            Band::RealChoice => Some((real_choice, must_buy)),
            Band::NotWorthIt => Some((0.0, real_choice)),
            Band::Undecided => None,
        };
        let subject = StatementWording {
            key: format!("share under {}", curve.level.name()),
            heading: format!("share under {} (%)", curve.level.name()),
            scale: 100.0,
            says: shares.map(|_| {
                format!("it is {} at {}", is(curve.verdict), self.item.amount(self.today))
            }),
        };
        Statement {
            subject,
            figure: curve.at(self.today).and_then(|today| today.share),
            range: shares,
        }
    }

    fn verdict(&self, level: Level, today: &Point) -> String {
        let Some(share) = today.share else {
            return format!(
                "Undecided: under {} no game finished. Raise `max_turns`.",
                level.name()
            );
        };
        let thresholds = self.worth.thresholds;
        let opening = match today.band {
            Band::MustBuy => "Yes, and it is too cheap",
            Band::RealChoice => "Yes, and it is a real choice at that price",
            Band::NotWorthIt => "No",
            Band::Undecided if share.low * self.seats as f64 >= thresholds.real_choice => {
                "Yes, but it is undecided whether it is too cheap"
            }
            Band::Undecided => "Undecided",
        };
        let others = if self.seats == 2 { "one".into() } else { (self.seats - 1).to_string() };
        let finished = if part(today.unfinished_rate) > 0.0 { "finished " } else { "" };
        let mut verdict = format!(
            "{opening}: under {}, a player who may buy it wins {} of {finished}games against {others} who may not.",
            level.name(),
            share.percent()
        );
        if today.band == Band::Undecided {
            verdict.push_str(" More games, with `--games`, may tell.");
        }
        if today.settled == Some(false) {
            verdict.push_str(&format!(
                " That assumes {}, which may matter.",
                exact::bounds_listed(&today.bounds)
            ));
        }
        verdict
    }

    /// Simple players can fail to put the item to the test at all.
    fn doubt(&self, level: Level, today: &Point) -> Option<String> {
        let (share, bought) = today.share.zip(today.buy_rate).filter(|_| level == Level::Simple)?;
        let advice = "so this measures these players, and not the item. Try others with `-p`";
        if share.high < 1.0 / self.seats as f64 - SMALL_EDGE {
            return Some(format!(
                "A good player would decline it and do no worse than even, {advice}."
            ));
        }
        (bought.value == 0.0).then(|| format!("But no player who buys it did better than one who never does, and none may have tried, {advice}."))
    }

    /// Each band with its prices: `a must-buy at 4 to 10 tokens, a real choice at 11, and …`.
    fn bands(&self, curve: &Curve) -> String {
        let stretch = |(index, (first, last)): (usize, (&Point, &Point))| {
            let unit = if index > 0 {
                ""
            } else if last.price == 1 {
                &self.item.currency.0
            } else {
                &self.item.currency.1
            };
            format!("{} at {} {unit}", is(first.band), span(first.price, last.price))
                .trim_end()
                .to_string()
        };
        words::listed(
            &stretches(&curve.points, |a, b| a.band == b.band)
                .enumerate()
                .map(stretch)
                .collect::<Vec<_>>(),
        )
    }

    fn advice(&self, curve: &Curve) -> Option<String> {
        let further = match (curve.lowest_not_worth_it(), curve.break_even) {
            (None, _) => " Try higher `--prices` to find where it stops being worth it.",
            (Some(_), None) => {
                " Try the `--prices` just below those to find where it stops being worth it."
            }
            _ => "",
        };
        (curve.points.len() > 1)
            .then(|| format!("Of the prices tried, it is {}.{further}", self.bands(curve)))
    }

    fn agreement(&self, main: &Curve, weaker: &Curve) -> String {
        let pairs: Vec<(u32, Band, Band)> = (weaker.points.iter())
            .filter_map(|point| Some((point.price, main.at(point.price)?.band, point.band)))
            .collect();
        let (mut clashes, mut open) = (Vec::new(), Vec::new());
        for (&(first, strong, weak), &(last, ..)) in
            stretches(&pairs, |a, b| (a.1, a.2) == (b.1, b.2))
        {
            if strong == Band::Undecided || weak == Band::Undecided {
                open.push(span(first, last));
            } else if strong != weak {
                clashes.push(format!(
                    "at {} it is {} rather than {}",
                    span(first, last),
                    is(weak),
                    is(strong)
                ));
            }
        }
        let level = words::capitalised(weaker.level.name());
        let undecided = if open.is_empty() {
            String::new()
        } else {
            format!(" It is undecided at {}.", words::listed(&open))
        };
        match (
            clashes.is_empty(),
            pairs.iter().filter(|pair| pair.1 == pair.2 && pair.1 != Band::Undecided).count(),
        ) {
            (false, _) => format!("{level} disagrees: {}.{undecided}", words::listed(&clashes)),
            (true, 0) => format!("{level} is undecided."),
            (true, agreed) if agreed == pairs.len() => {
                format!("{level} agrees at every price tried.")
            }
            (true, _) => format!("{level} agrees wherever it is decided.{undecided}"),
        }
    }

    /// Unfinished or endless games, at the price where they are most common.
    fn odd_endings(&self, curve: &Curve) -> Vec<String> {
        let (level, mut sentences) = (curve.level.name(), Vec::new());
        let worst = |rate: fn(&Point) -> f64| {
            let most = curve.points.iter().max_by(|a, b| rate(a).total_cmp(&rate(b)));
            curve
                .at(self.today)
                .filter(|today| rate(today) > 0.01)
                .or(most)
                .filter(|point| rate(point) > 0.0)
        };
        if let Some(point) = worst(|point| part(point.unfinished_rate))
            && let Some((share, rate)) = point.share.zip(point.unfinished_rate)
            && let Some(range) = summary::had_they_ended(share, rate)
        {
            sentences.push(format!(
                "Under {level} at {}, {} of games are unfinished. The share could be {range} had they ended.",
                self.item.amount(point.price),
                rate.percent()
            ));
        }
        if let Some(point) = worst(|point| part(point.table.1.endless_rate)) {
            let (price, rate) =
                (self.item.amount(point.price), words::percent(point.table.1.endless_rate));
            sentences.push(format!(
                "Under {level} at {price}, {rate} of games go on for ever, and count as drawn."
            ));
        }
        sentences
    }

    fn price_table(&self, curves: &[Curve]) -> Table {
        let mut headings = vec![">price".to_string()];
        for curve in curves {
            headings.extend([format!(">{}", curve.level.name()), ">bought".into(), String::new()]);
        }
        headings.push(String::new());
        let row = |price: u32| {
            let mut row = vec![price.to_string()];
            for point in curves.iter().map(|curve| curve.at(price)) {
                row.push(words::percent(point.and_then(|point| point.share)));
                row.push(
                    point
                        .and_then(|point| point.buy_rate)
                        .map_or("–".into(), |rate| rate.rough_percent()),
                );
                row.push(point.map_or("", |point| point.band.name()).into());
            }
            row.push(if price == self.today { "← today" } else { "" }.into());
            row
        };
        Table::new(&headings, curves[0].points.iter().map(|point| row(point.price)))
    }

    fn chart(&self, curves: &[Curve], today: &Point) -> Chart {
        let series = |curve: &Curve| Series {
            name: format!(
                "{} ({})",
                curve.level.name(),
                if curve.exact { "exact" } else { "95% intervals" }
            ),
            points: (curve.points.iter())
                .filter_map(|point| Some((f64::from(point.price), point.share?.scaled(100.0))))
                .collect(),
        };
        let [real_choice, must_buy] = self.starts().map(|share| 100.0 * share);
        let zone = |band: Band, from, to| Zone { name: band.name().into(), from, to };
        let assumed = match today.settled {
            Some(false) => format!(" Best play assumes {}.", exact::bounds_listed(&today.bounds)),
            _ => String::new(),
        };
        Chart {
            name: "worth".into(),
            title: format!("The {} is {}", self.item.title, self.bands(&curves[0])),
            caption: format!(
                "{}, under {}: one player may buy it, and the rest may not.{assumed}",
                words::capitalised(&self.worth.game),
                curves[0].level.name()
            ),
            x_label: format!("Price ({})", self.item.currency.1),
            y_label: "Share of the player who may buy (%)".into(),
            plot: Plot::Curves {
                series: curves.iter().map(series).collect(),
                zones: vec![
                    zone(Band::NotWorthIt, 0.0, real_choice),
                    zone(Band::RealChoice, real_choice, must_buy),
                    zone(Band::MustBuy, must_buy, 100.0),
                ],
                level: Mark::even_share(self.seats),
                marker: Some(Mark { name: "today".into(), at: f64::from(self.today) }),
            },
        }
    }
}
