//! Charts as data. `report` decides how they look.

use crate::game::even_share;
use crate::stats::{Estimate, Field};

/// The name of every chart that a study may draw, so that its place can be checked before the work.
pub fn names(study: &str) -> Vec<String> {
    const OF_A_TABLE: &str = "seats table teams payoffs factions length scores margins";
    let names = match study {
        "run" | "solve" => OF_A_TABLE,
        "worth" => &format!("worth cards choices dealt {OF_A_TABLE}"),
        "compare" => "differences curve grid length-differences length-curve length-grid",
        "rank" => {
            "cards factions matchups choices dealt plans repaired-cards repaired-factions repaired-matchups repaired-choices repaired-dealt"
        }
        "meta" => {
            "mix found-matchups matchups cards repaired-mix repaired-found-matchups repaired-matchups repaired-cards"
        }
        "tournament" => "matchups ratings",
        "audit" => "seats teams factions skill comebacks options options-length length plans",
        "tune" => &(1..=9).fold("strategies".into(), |all, place| format!("{all} target-{place}")),
        "train" => "learning-curve plans",
        "logs" => "seats teams factions",
        _ => "",
    };
    names.split_whitespace().map(String::from).collect()
}

#[derive(Debug, Clone)]
pub struct Chart {
    /// The file's name, without its ending. It is among the study's [`names`].
    pub name: String,
    /// States the finding.
    pub title: String,
    /// What it rests on.
    pub caption: String,
    pub x_label: String,
    pub y_label: String,
    pub plot: Plot,
}

#[derive(Debug, Clone)]
pub enum Plot {
    /// Lines with an interval at each point, over shaded zones.
    Curves { series: Vec<Series>, zones: Vec<Zone>, level: Option<Mark>, marker: Option<Mark> },
    /// Named points with their intervals, over shaded zones.
    Scatter { points: Vec<Point>, zones: Vec<Zone>, level: Option<Mark> },
    /// A bar from 0 for each name, with its interval.
    Bars { bars: Vec<(String, Estimate)>, level: Option<Mark> },
    /// A named row for each figure, with its interval.
    Intervals { rows: Vec<(String, Estimate)>, markers: Vec<Mark> },
    /// A named row with a bar from 0 for each of two changes: lowered, then raised.
    Tornado { rows: Vec<(String, [Option<Estimate>; 2])> },
    /// Cells by row and column, coloured by their distance from `centre`.
    Heat { rows: Vec<String>, columns: Vec<String>, cells: Vec<Vec<Option<Estimate>>>, centre: f64 },
    /// Bins, each given by its middle.
    Histogram { width: f64, bins: Vec<(f64, Estimate)>, marker: Option<Mark> },
}

#[derive(Debug, Clone)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
}

#[derive(Debug, Clone)]
pub struct Point {
    pub name: String,
    pub x: f64,
    pub y: Estimate,
    pub stands_out: bool,
}

/// A named stretch of the y axis.
#[derive(Debug, Clone)]
pub struct Zone {
    pub name: String,
    pub from: f64,
    pub to: f64,
}

/// A named line: a `level` lies across the chart, and a `marker` stands upright.
#[derive(Debug, Clone)]
pub struct Mark {
    pub name: String,
    pub at: f64,
}

impl Chart {
    /// A heat map of each one's duels, multiplied by the `factor`. `noun` says what they are.
    pub fn of_a_field(
        name: &str,
        title: String,
        caption: &str,
        noun: &str,
        names: Vec<String>,
        field: &Field,
        factor: f64,
    ) -> Self {
        let row = |(one, duels): (usize, &Vec<Estimate>)| {
            let duels = duels.iter().enumerate();
            duels.map(|(other, duel)| (one != other).then(|| duel.scaled(factor))).collect()
        };
        let (cells, centre) =
            (field.duels.iter().enumerate().map(row).collect(), factor * field.even);
        Self {
            name: name.into(),
            title,
            caption: caption.into(),
            x_label: "Against".into(),
            y_label: noun.into(),
            plot: Plot::Heat { columns: names.clone(), rows: names, cells, centre },
        }
    }

    /// Upright bars or, where those or their names would not fit, a row for each. `labels` are
    /// those of the names and of the figures.
    pub fn of_bars(
        name: &str,
        title: String,
        caption: &str,
        [names, figures]: [&str; 2],
        bars: Vec<(String, Estimate)>,
        even: Option<Mark>,
    ) -> Self {
        let longest = bars.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let is_positive = bars.iter().all(|(_, bar)| bar.low >= 0.0);
        let (x_label, y_label, plot) =
            if bars.len() <= 6 && bars.len() * longest <= 90 && is_positive {
                (names, figures, Plot::Bars { bars, level: even })
            } else {
                (figures, "", Plot::Intervals { rows: bars, markers: Vec::from_iter(even) })
            };
        Self {
            name: name.into(),
            title,
            caption: caption.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            plot,
        }
    }
}

impl Mark {
    /// The share, in percent, that each of these seats has in a fair game.
    pub fn even_share(seats: usize) -> Option<Self> {
        (seats > 1).then(|| Self { name: "even".into(), at: 100.0 * even_share(seats) })
    }
}
