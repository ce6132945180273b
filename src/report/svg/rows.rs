//! Charts with a named row for each figure: intervals side by side, and tornadoes.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::frame::{
    Area, COLOURS, Drawn, FAINT, Frame, INK, extent, label, mesh, shortened, widest,
};
use crate::explain::chart::{Chart, Mark};
use crate::stats::Estimate;

const ROW: u32 = 26;

pub fn height(rows: usize) -> u32 {
    90 + ROW * rows as u32
}

/// Row `n` lies at `y = −n`, with its name on the left and its figures on the right.
fn frame<'a, 'b>(
    area: &'a Area<'b>,
    chart: &Chart,
    rows: &[(&String, String)],
    ends: impl Iterator<Item = f64> + Clone,
    markers: &[Mark],
) -> Drawn<Frame<'a, 'b>> {
    let x = extent(ends.chain(markers.iter().map(|marker| marker.at)), 0.08);
    let y = 0.5 - rows.len().max(1) as f64..0.5;
    let mut plot = ChartBuilder::on(area)
        .margin_top(28)
        .margin_left(30 + widest(rows.iter().map(|row| row.0)))
        .margin_right(30 + widest(rows.iter().map(|row| &row.1)))
        .margin_bottom(10)
        .x_label_area_size(48)
        .build_cartesian_2d(x.clone(), y.clone())?;
    mesh(&mut plot, chart, 7).disable_y_mesh().draw()?;
    let frame = Frame { plot, x, y };
    for (index, Mark { name, at }) in markers.iter().enumerate() {
        let side =
            if markers.len() == 1 { HPos::Center } else { [HPos::Right, HPos::Left][index.min(1)] };
        frame.dashes([(*at, frame.y.end), (*at, frame.y.start)])?;
        frame.write(name, (*at, 0.5), (0, -4), label(&INK, side, VPos::Bottom))?;
    }
    for (index, (name, figures)) in rows.iter().enumerate() {
        let y = -(index as f64);
        frame.write(
            &shortened(name),
            (frame.x.start, y),
            (-10, 0),
            label(&INK, HPos::Right, VPos::Center),
        )?;
        frame.write(figures, (frame.x.end, y), (10, 0), label(&FAINT, HPos::Left, VPos::Center))?;
    }
    Ok(frame)
}

pub fn intervals(
    area: &Area,
    chart: &Chart,
    rows: &[(String, Estimate)],
    markers: &[Mark],
) -> Drawn {
    let names: Vec<_> = rows.iter().map(|(name, row)| (name, row.number())).collect();
    let frame =
        frame(area, chart, &names, rows.iter().flat_map(|(_, row)| [row.low, row.high]), markers)?;
    let area = frame.plot.plotting_area();
    for (index, (_, row)) in rows.iter().enumerate() {
        let y = -(index as f64);
        area.draw(&PathElement::new([(row.low, y), (row.high, y)], COLOURS[0].stroke_width(2)))?;
        area.draw(&Circle::new((row.value, y), 4, COLOURS[0].filled()))?;
    }
    Ok(())
}

/// The lowered value's bar lies above the raised one's, so that colour is not the only difference.
pub fn tornado(area: &Area, chart: &Chart, rows: &[(String, [Option<Estimate>; 2])]) -> Drawn {
    let names: Vec<_> = rows.iter().map(|(name, _)| (name, String::new())).collect();
    let ends =
        rows.iter().flat_map(|(_, bars)| bars.iter().flatten()).flat_map(|bar| [bar.low, bar.high]);
    let frame = frame(area, chart, &names, ends, &[Mark { name: String::new(), at: 0.0 }])?;
    let area = frame.plot.plotting_area();
    for (side, name) in ["lowered", "raised"].into_iter().enumerate() {
        let colour = COLOURS[1 - side].mix(0.75);
        let left = 110 * side as i32;
        area.draw(
            &(EmptyElement::at((frame.x.start, 0.5))
                + Rectangle::new([(left, -20), (left + 18, -8)], colour.filled())),
        )?;
        frame.write(
            name,
            (frame.x.start, 0.5),
            (left + 24, -14),
            label(&INK, HPos::Left, VPos::Center),
        )?;
        for (index, bar) in
            rows.iter().enumerate().filter_map(|(index, (_, bars))| Some((index, bars[side]?)))
        {
            let y = 0.19 - 0.38 * side as f64 - index as f64;
            frame.fill([(0.0, y - 0.18), (bar.value, y + 0.18)], colour)?;
            area.draw(&PathElement::new([(bar.low, y), (bar.high, y)], INK))?;
        }
    }
    Ok(())
}
