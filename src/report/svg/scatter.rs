//! Named points over shaded zones.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::curves::shade;
use super::frame::{Area, COLOURS, Drawn, Frame, INK, extent, font, shortened};
use crate::explain::chart::{Chart, Mark, Point, Zone};

pub const HEIGHT: u32 = 560;
/// About the size of a letter of a name, in pixels.
const LETTER: (i32, i32) = (6, 11);

/// Points with one x stand a little apart. A name that has no room is left out.
pub fn draw(
    area: &Area,
    chart: &Chart,
    points: &[Point],
    zones: &[Zone],
    level: &Option<Mark>,
) -> Drawn {
    let x = extent(points.iter().map(|point| point.x), 0.1);
    let boundaries =
        zones.iter().skip(1).map(|zone| zone.from).chain(level.iter().map(|level| level.at));
    let y =
        extent(points.iter().flat_map(|point| [point.y.low, point.y.high]).chain(boundaries), 0.06);
    let frame = Frame::new(area, chart, x.clone(), y, ((x.end - x.start) as usize + 1).min(16))?;
    shade(&frame, zones)?;
    frame.level(level)?;

    let plot = frame.plot.plotting_area();
    let place = |(index, point): (usize, &Point)| {
        let before = points[..index].iter().filter(|other| other.x == point.x).count();
        (point.x - 0.035 * (before % 8) as f64, point.y.value)
    };
    let places = Vec::from_iter(points.iter().enumerate().map(place));
    // Rows of pixels that are taken: from, to, and their height.
    let mut taken = Vec::from_iter(
        places.iter().map(|at| plot.map_coordinate(at)).map(|(x, y)| (x - 4, x + 4, y)),
    );
    taken.extend(
        level.iter().map(|level| (0, i32::MAX, plot.map_coordinate(&(x.start, level.at)).1)),
    );
    for (point, &at) in points.iter().zip(&places) {
        let colour = COLOURS[usize::from(point.stands_out)];
        frame.interval(at.0, &point.y, &colour, 0)?;
        // A hollow dot for the others, so that colour is not the only difference.
        let core = if point.stands_out { colour } else { WHITE };
        plot.draw(
            &(EmptyElement::at(at)
                + Circle::new((0, 0), 4, colour.filled())
                + Circle::new((0, 0), 2, core.filled())),
        )?;
        let (name, (dot, height)) = (shortened(&point.name), plot.map_coordinate(&(point.x, at.1)));
        let (left, right) = (dot + 8, dot + 8 + LETTER.0 * name.chars().count() as i32);
        let is_free = |down: &i32| {
            taken.iter().all(|&(from, to, other)| {
                right < from || to < left || (other - height - down).abs() >= LETTER.1
            })
        };
        if let Some(down) = [0, -LETTER.1, LETTER.1].into_iter().find(is_free) {
            taken.push((left, right, height + down));
            frame.write(
                &name,
                (point.x, at.1),
                (8, down),
                font(13).color(&INK).pos(Pos::new(HPos::Left, VPos::Center)),
            )?;
        }
    }
    Ok(())
}
