//! What all charts share: colours, axes, reference lines and interval bars.

use std::ops::Range;

use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::explain::chart::{Chart, Mark};
use crate::stats::Estimate;

pub const WIDTH: u32 = 780;
pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const FAINT: RGBColor = RGBColor(95, 95, 95);

/// From Okabe and Ito's palette, which survives colour blindness.
pub const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub type Area<'b> = DrawingArea<SVGBackend<'b>, Shift>;
type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub fn font(size: u32) -> FontDesc<'static> {
    ("sans-serif", size).into_font()
}

pub fn label(colour: &RGBColor, across: HPos, down: VPos) -> TextStyle<'static> {
    font(16).color(colour).pos(Pos::new(across, down))
}

/// The least and greatest of the values, each moved out by `margin` of their distance.
pub fn extent(values: impl Iterator<Item = f64> + Clone, margin: f64) -> Range<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(0.0);
    let most = values.reduce(f64::max).unwrap_or(1.0);
    let margin = if most > least { margin * (most - least) } else { 1.0 };
    least - margin..most + margin
}

/// A pair of labelled axes.
pub struct Frame<'a, 'b> {
    pub plot: Plot<'a, 'b>,
    pub x: Range<f64>,
    pub y: Range<f64>,
}

/// A tick's number, with no trailing zeros.
pub fn tick(value: &f64) -> String {
    (libm::round(value * 1e6) / 1e6 + 0.0).to_string()
}

/// The grid and the bottom axis, with at most `x_ticks` ticks.
pub fn mesh<'a, 'b, 'c>(
    plot: &'c mut Plot<'a, 'b>,
    chart: &Chart,
    x_ticks: usize,
) -> MeshStyle<'a, 'c, RangedCoordf64, RangedCoordf64, SVGBackend<'b>> {
    let mut mesh = plot.configure_mesh();
    mesh.max_light_lines(0)
        .bold_line_style(INK.mix(0.1))
        .axis_style(FAINT)
        .x_labels(x_ticks)
        .x_label_formatter(&tick)
        .x_desc(&chart.x_label)
        .label_style(font(16).color(&INK))
        .axis_desc_style(font(17).color(&INK));
    mesh
}

impl<'a, 'b> Frame<'a, 'b> {
    /// `x_ticks` is the most ticks along the bottom. The right margin has room for labels.
    pub fn new(
        area: &'a Area<'b>,
        chart: &Chart,
        x: Range<f64>,
        y: Range<f64>,
        x_ticks: usize,
    ) -> Drawn<Self> {
        let mut plot = ChartBuilder::on(area)
            .margin_top(34)
            .margin_left(14)
            .margin_right(100)
            .margin_bottom(10)
            .x_label_area_size(48)
            .y_label_area_size(58)
            .build_cartesian_2d(x.clone(), y.clone())?;
        mesh(&mut plot, chart, x_ticks)
            .disable_x_mesh()
            .y_labels(9)
            .y_label_formatter(&tick)
            .y_desc(&chart.y_label)
            .draw()?;
        Ok(Self { plot, x, y })
    }

    /// Text at a point of the plot, moved by some pixels. It may lie in the margin.
    pub fn write(
        &self,
        text: &str,
        at: (f64, f64),
        shift: (i32, i32),
        style: TextStyle<'static>,
    ) -> Drawn {
        self.plot
            .plotting_area()
            .draw(&(EmptyElement::at(at) + Text::new(text.to_string(), shift, style)))
    }

    pub fn fill(&self, corners: [(f64, f64); 2], style: impl Into<ShapeStyle>) -> Drawn {
        self.plot.plotting_area().draw(&Rectangle::new(corners, style.into().filled()))
    }

    pub fn dashes(&self, ends: [(f64, f64); 2]) -> Drawn {
        self.plot.plotting_area().draw(&plotters::element::DashedPathElement::new(
            ends,
            5,
            4,
            INK.stroke_width(1),
        ))
    }

    pub fn level(&self, level: &Option<Mark>) -> Drawn {
        let Some(level) = level else { return Ok(()) };
        self.dashes([(self.x.start, level.at), (self.x.end, level.at)])?;
        self.write(
            &level.name,
            (self.x.start, level.at),
            (6, 5),
            label(&INK, HPos::Left, VPos::Top),
        )
    }

    pub fn marker(&self, marker: &Option<Mark>) -> Drawn {
        let Some(marker) = marker.as_ref().filter(|marker| self.x.contains(&marker.at)) else {
            return Ok(());
        };
        self.dashes([(marker.at, self.y.start), (marker.at, self.y.end)])?;
        self.write(
            &marker.name,
            (marker.at, self.y.end),
            (5, 5),
            label(&INK, HPos::Left, VPos::Top),
        )
    }

    /// An exact figure has no interval to draw.
    pub fn interval(&self, x: f64, estimate: &Estimate, colour: &RGBColor, cap: i32) -> Drawn {
        if estimate.is_exact() {
            return Ok(());
        }
        let area = self.plot.plotting_area();
        area.draw(&PathElement::new([(x, estimate.low), (x, estimate.high)], colour))?;
        for end in [estimate.low, estimate.high] {
            area.draw(
                &(EmptyElement::at((x, end)) + PathElement::new([(-cap, 0), (cap, 0)], colour)),
            )?;
        }
        Ok(())
    }
}

/// About the width of a letter in a label, in pixels.
const LETTER: i32 = 7;
const MAX_LETTERS: usize = 48;

pub fn shortened(name: &str) -> String {
    let name = name.replace('`', "");
    if name.chars().count() <= MAX_LETTERS {
        name
    } else {
        name.chars().take(MAX_LETTERS - 1).chain(['…']).collect()
    }
}

pub fn widest<'a>(names: impl IntoIterator<Item = &'a String>) -> i32 {
    names.into_iter().map(|name| shortened(name).chars().count() as i32 * LETTER).max().unwrap_or(0)
}
