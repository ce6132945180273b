//! Bar charts and histograms.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::frame::{Area, COLOURS, Drawn, Frame, INK, label};
use crate::explain::chart::{Chart, Mark};
use crate::stats::Estimate;

/// From 0 to a little above the highest figure.
fn heights(figures: impl Iterator<Item = f64>) -> std::ops::Range<f64> {
    0.0..1.15 * figures.fold(1e-6, f64::max)
}

pub fn named(
    area: &Area,
    chart: &Chart,
    bars: &[(String, Estimate)],
    level: &Option<Mark>,
) -> Drawn {
    let y = heights(bars.iter().map(|(_, bar)| bar.high).chain(level.iter().map(|level| level.at)));
    let frame = Frame::new(area, chart, -0.7..bars.len() as f64 - 0.3, y, 0)?;
    for (index, (name, bar)) in bars.iter().enumerate() {
        let x = index as f64;
        frame.fill([(x - 0.3, 0.0), (x + 0.3, bar.value)], COLOURS[0].mix(0.75))?;
        frame.interval(x, bar, &INK, 8)?;
        frame.write(
            &bar.number(),
            (x, bar.high),
            (0, -6),
            label(&INK, HPos::Center, VPos::Bottom),
        )?;
        frame.write(name, (x, 0.0), (0, 9), label(&INK, HPos::Center, VPos::Top))?;
    }
    frame.level(level)
}

pub fn histogram(
    area: &Area,
    chart: &Chart,
    width: f64,
    bins: &[(f64, Estimate)],
    marker: &Option<Mark>,
) -> Drawn {
    let x = bins[0].0 - 1.5 * width..bins[bins.len() - 1].0 + 1.5 * width;
    let ticks = (((x.end - x.start) / width.min(1.0)) as usize).min(14);
    let frame = Frame::new(area, chart, x, heights(bins.iter().map(|(_, bin)| bin.high)), ticks)?;
    for &(middle, ref bin) in bins {
        if bin.value > 0.0 {
            frame.fill(
                [(middle - 0.43 * width, 0.0), (middle + 0.43 * width, bin.value)],
                COLOURS[0].mix(0.75),
            )?;
        }
        frame.interval(middle, bin, &INK, 2)?;
    }
    frame.marker(marker)
}
