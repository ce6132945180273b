//! Heat maps.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::frame::{Area, COLOURS, Drawn, FAINT, INK, WIDTH, font, label, shortened, widest};
use crate::explain::chart::Chart;
use crate::stats::Estimate;

/// A heat map, laid out in pixels.
pub struct Heat<'a> {
    rows: &'a [String],
    columns: &'a [String],
    left: i32,
    cell: (i32, i32),
    /// Whether the names of the columns are too wide to lie flat.
    upright: bool,
}

impl<'a> Heat<'a> {
    const TOP: i32 = 44;

    pub fn new(rows: &'a [String], columns: &'a [String]) -> Self {
        let left = 50 + widest(rows);
        let width = ((WIDTH as i32 - 20 - left) / columns.len().max(1) as i32).clamp(1, 150);
        let height = (560 / rows.len().max(1) as i32).clamp(2, 48);
        Self { rows, columns, left, cell: (width, height), upright: widest(columns) > width - 6 }
    }

    fn bottom(&self) -> i32 {
        Self::TOP + self.cell.1 * self.rows.len() as i32
    }

    pub fn height(&self) -> u32 {
        (self.bottom() + 46 + if self.upright { widest(self.columns) } else { 14 }) as u32
    }

    /// Blue above `centre` and orange below, deeper with the distance.
    pub fn draw(
        &self,
        area: &Area,
        chart: &Chart,
        cells: &[Vec<Option<Estimate>>],
        centre: f64,
    ) -> Drawn {
        let (width, height) = self.cell;
        let reach = cells
            .iter()
            .flatten()
            .flatten()
            .map(|cell| (cell.value - centre).abs())
            .fold(1e-9, f64::max);
        let tint = |value: f64| {
            COLOURS[usize::from(value < centre)]
                .mix(0.03 + 0.62 * (value - centre).abs() / reach)
                .filled()
        };
        let middle = label(&INK, HPos::Center, VPos::Center);
        for (row, column, cell) in (0..).zip(cells).flat_map(|(row, cells)| {
            (0..).zip(cells).map(move |(column, cell)| (row, column, cell))
        }) {
            let x = self.left + column * width;
            let y = Self::TOP + row * height;
            let gap = i32::from(width.min(height) > 8);
            area.draw(&Rectangle::new(
                [(x, y), (x + width - gap, y + height - gap)],
                cell.map_or(FAINT.mix(0.15).filled(), |cell| tint(cell.value)),
            ))?;
            let forms = cell.iter().flat_map(|cell| [cell.number(), format!("{:.0}", cell.value)]);
            if let Some(text) =
                forms.into_iter().find(|text| height >= 14 && widest([text]) <= width - 4)
            {
                area.draw_text(&text, &middle, (x + width / 2, y + height / 2))?;
            }
        }
        for (row, name) in (0..).zip(self.rows).step_by((13 / height + 1) as usize) {
            area.draw_text(
                &shortened(name),
                &label(&INK, HPos::Right, VPos::Center),
                (self.left - 8, Self::TOP + row * height + height / 2),
            )?;
        }
        let turned = |size, across| {
            font(size)
                .transform(FontTransform::Rotate270)
                .color(&INK)
                .pos(Pos::new(across, VPos::Center))
        };
        let style = if self.upright {
            turned(16, HPos::Right)
        } else {
            label(&INK, HPos::Center, VPos::Top)
        };
        for (column, name) in (0..).zip(self.columns).step_by((13 / width + 1) as usize) {
            area.draw_text(
                &shortened(name),
                &style,
                (self.left + column * width + width / 2, self.bottom() + 8),
            )?;
        }
        area.draw_text(
            &chart.y_label,
            &turned(17, HPos::Center),
            (22, (Self::TOP + self.bottom()) / 2),
        )?;
        area.draw_text(
            &chart.x_label,
            &middle,
            (self.left + width * self.columns.len() as i32 / 2, self.height() as i32 - 18),
        )?;
        for (step, side) in (0..).zip([-1.0, 0.0, 1.0]) {
            let x = self.left + 90 * step;
            let value = centre + side * reach;
            area.draw(&Rectangle::new([(x, 14), (x + 20, 30)], tint(value)))?;
            area.draw(&Rectangle::new([(x, 14), (x + 20, 30)], FAINT))?;
            area.draw_text(
                &format!("{value:.1}"),
                &label(&FAINT, HPos::Left, VPos::Center),
                (x + 26, 22),
            )?;
        }
        Ok(())
    }
}
