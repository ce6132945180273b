//! Charts as data. `report` decides how they look.

use crate::game::even_share;
use crate::stats::Estimate;

#[derive(Debug, Clone)]
pub struct Chart {
    /// The file's name, without its ending.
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
    /// A bar from 0 for each name, with its interval.
    Bars { bars: Vec<(String, Estimate)>, level: Option<Mark> },
    /// A named row for each figure, with its interval.
    Intervals { rows: Vec<(String, Estimate)>, markers: Vec<Mark> },
    /// A named row with a bar from 0 for each of two changes: lowered, then raised.
    Tornado { rows: Vec<(String, [Option<Estimate>; 2])> },
    /// Cells by row and column, coloured by their distance from `centre`.
    Heat { rows: Vec<String>, columns: Vec<String>, cells: Vec<Vec<Option<Estimate>>>, centre: f64 },
    /// Bins of whole numbers, each given by its first.
    Histogram { width: u32, bins: Vec<(u32, Estimate)>, marker: Option<Mark> },
}

#[derive(Debug, Clone)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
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

impl Mark {
    /// The share, in percent, that each of these seats has in a fair game.
    pub fn even_share(seats: usize) -> Option<Self> {
        (seats > 1).then(|| Self { name: "even".into(), at: 100.0 * even_share(seats) })
    }
}
