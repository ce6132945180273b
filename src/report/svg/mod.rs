//! Charts as SVG, drawn with plotters.

mod bars;
mod curves;
mod frame;
mod heat;
mod rows;
mod scatter;

use plotters::prelude::*;

use crate::error::{Error, Result};
use crate::explain::chart::{Chart, Plot};
use frame::{Drawn, FAINT, INK, WIDTH, font};

const PLOT_HEIGHT: u32 = 400;

/// `warning` goes before the caption.
pub fn draw(chart: &Chart, warning: &str) -> Result<String> {
    let mut svg = String::new();
    draw_into(&mut svg, chart, warning).map_err(|error| {
        Error::input(format!("cannot draw the chart `{}`: {error}", chart.name))
    })?;
    Ok(svg)
}

fn draw_into(svg: &mut String, chart: &Chart, warning: &str) -> Drawn {
    let title = chart.title.replace('`', "");
    let caption = format!("{warning}{}", chart.caption.replace('`', ""));
    let title = textwrap::wrap(title.trim_end_matches('.'), 68);
    let caption = textwrap::wrap(&caption, 104);
    let heading = 18 + 25 * title.len() as u32 + 18 * caption.len() as u32;
    let height = match &chart.plot {
        Plot::Intervals { rows, .. } => rows::height(rows.len()),
        Plot::Tornado { rows } => rows::height(rows.len()),
        Plot::Heat { rows, columns, .. } => heat::Heat::new(rows, columns).height(),
        Plot::Scatter { .. } => scatter::HEIGHT,
        _ => PLOT_HEIGHT,
    };
    let page = SVGBackend::with_string(svg, (WIDTH, heading + height)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut top = 16;
    for line in &title {
        page.draw_text(line, &font(22).style(FontStyle::Bold).color(&INK), (20, top))?;
        top += 25;
    }
    for line in &caption {
        page.draw_text(line, &font(16).color(&FAINT), (20, top + 2))?;
        top += 18;
    }
    let area = page.split_vertically(heading).1;
    match &chart.plot {
        Plot::Curves { series, zones, level, marker } => {
            curves::draw(&area, chart, series, zones, level, marker)?
        }
        Plot::Scatter { points, zones, level } => {
            scatter::draw(&area, chart, points, zones, level)?
        }
        Plot::Intervals { rows, markers } => rows::intervals(&area, chart, rows, markers)?,
        Plot::Tornado { rows } => rows::tornado(&area, chart, rows)?,
        Plot::Heat { rows, columns, cells, centre } => {
            heat::Heat::new(rows, columns).draw(&area, chart, cells, *centre)?
        }
        Plot::Bars { bars, level } => bars::named(&area, chart, bars, level)?,
        Plot::Histogram { width, bins, marker } => {
            bars::histogram(&area, chart, *width, bins, marker)?
        }
    }
    page.present()
}
