//! Line charts.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::frame::{Area, COLOURS, Drawn, FAINT, Frame, INK, extent, label};
use crate::explain::chart::{Chart, Mark, Series, Zone};

const ZONE_TINTS: [RGBColor; 3] = [RGBColor(150, 150, 150), COLOURS[2], COLOURS[4]];

pub fn shade(frame: &Frame, zones: &[Zone]) -> Drawn {
    let Frame { x, y, .. } = frame;
    for (zone, tint) in zones.iter().zip(ZONE_TINTS.iter().cycle()) {
        let from = zone.from.max(y.start);
        let to = zone.to.min(y.end);
        if from < to {
            frame.fill([(x.start, from), (x.end, to)], tint.mix(0.14))?;
            frame.write(
                &zone.name,
                (x.end, (from + to) / 2.0),
                (8, 0),
                label(&FAINT, HPos::Left, VPos::Center),
            )?;
        }
    }
    Ok(())
}

pub fn draw(
    area: &Area,
    chart: &Chart,
    series: &[Series],
    zones: &[Zone],
    level: &Option<Mark>,
    marker: &Option<Mark>,
) -> Drawn {
    let points = series.iter().flat_map(|series| &series.points);
    let x =
        extent(points.clone().map(|&(x, _)| x).chain(marker.iter().map(|marker| marker.at)), 0.05);
    let boundaries =
        zones.iter().skip(1).map(|zone| zone.from).chain(level.iter().map(|level| level.at));
    let mut y = extent(
        points.clone().flat_map(|(_, point)| [point.low, point.high]).chain(boundaries),
        0.12,
    );
    if let (Some(lowest), Some(highest)) = (zones.first(), zones.last()) {
        y = y.start.max(lowest.from)..y.end.min(highest.to);
    }
    let whole = points.clone().all(|(x, _)| x.fract() == 0.0);
    let ticks = if whole { ((x.end - x.start) as usize + 1).min(16) } else { 10 };
    let frame = Frame::new(area, chart, x.clone(), y.clone(), ticks)?;

    shade(&frame, zones)?;
    frame.level(level)?;
    frame.marker(marker)?;

    let plot = frame.plot.plotting_area();
    let mut legend_x = 8;
    for (index, (series, colour)) in series.iter().zip(COLOURS.iter().cycle()).enumerate() {
        // Every other series has hollow dots, so that colour is not the only difference.
        let dot = |at, shift| {
            let core = if index % 2 == 0 { *colour } else { WHITE };
            EmptyElement::at(at)
                + Circle::new(shift, 4, colour.filled())
                + Circle::new(shift, 2, core.filled())
        };
        let line: Vec<(f64, f64)> =
            series.points.iter().map(|&(x, point)| (x, point.value)).collect();
        plot.draw(&PathElement::new(line, colour.stroke_width(2)))?;
        for (x, point) in &series.points {
            if series.points.len() <= 60 {
                plot.draw(&dot((*x, point.value), (0, 0)))?;
            }
            frame.interval(*x, point, colour, 5)?;
        }
        plot.draw(&dot((x.start, y.end), (legend_x, -14)))?;
        frame.write(
            &series.name,
            (x.start, y.end),
            (legend_x + 10, -14),
            label(&INK, HPos::Left, VPos::Center),
        )?;
        legend_x += 36 + 7 * series.name.chars().count() as i32;
    }
    Ok(())
}
