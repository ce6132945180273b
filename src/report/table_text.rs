//! The picture of a table, as text for a terminal.

use textwrap::Options;
use textwrap::core::display_width;

use crate::game::{Layout, Seat, Thing, Tiling};

const WIDTH: usize = 100;
/// A secret pile with at most so many kinds is a hand, whose cards are spelt out.
const HAND: usize = 8;

/// The first line and the later ones are indented by so many spaces.
pub fn wrapped(text: &str, first: usize, later: usize) -> String {
    let [first, later] = [first, later].map(|indent| " ".repeat(indent));
    textwrap::fill(text, Options::new(WIDTH).initial_indent(&first).subsequent_indent(&later))
}

/// What is printed on these cards, or nothing if they have nothing on them.
pub fn faces(layout: &Layout, cards: &[&String]) -> String {
    let faces =
        cards.iter().map(|&card| &layout.faces[card]).filter(|face| !face.line().is_empty());
    let lines = String::from_iter(
        faces.map(|face| wrapped(&format!("{} – {}", face.title, face.line()), 4, 8) + "\n"),
    );
    if lines.is_empty() { lines } else { format!("  Cards\n{lines}") }
}

/// Rows and columns are numbered from 1, and a cell that has changed has a star.
fn board(rows: &[Vec<String>], tiling: Tiling, before: Option<&Thing>) -> String {
    let widest = rows
        .iter()
        .flatten()
        .map(|cell| display_width(cell))
        .fold(rows[0].len().to_string().len(), usize::max);
    // Half a cell must be a whole number of spaces.
    let width = if tiling == Tiling::Square { widest } else { widest.next_multiple_of(2) };
    let padded = |text: &str, mark: char| {
        format!(" {}{text}{mark}", " ".repeat(width - display_width(text)))
    };
    let heading =
        String::from_iter((1..=rows[0].len()).map(|column| padded(&column.to_string(), ' ')));
    let row = |(row, cells): (usize, &Vec<String>)| {
        let cell = |(column, cell): (usize, &String)| {
            let is_changed = before.is_some_and(|before| before.cell(row, column) != Some(cell));
            padded(if cell.is_empty() { "." } else { cell }, if is_changed { '*' } else { ' ' })
        };
        format!(
            "      {}{:>2} {}\n",
            " ".repeat(tiling.indent(row) * (width + 2) / 2),
            row + 1,
            String::from_iter(cells.iter().enumerate().map(cell)).trim_end()
        )
    };
    format!(
        "         {}\n{}",
        heading.trim_end(),
        String::from_iter(rows.iter().enumerate().map(row))
    )
}

/// A star marks what differs from the table `before`. The things of your own seat come last, next to your moves.
pub fn table(layout: &Layout, before: Option<&Layout>, you: Option<Seat>) -> String {
    let (mut areas, mut text) = (Vec::from_iter(&layout.areas), String::new());
    areas.sort_by_key(|area| area.is_of(you));
    for area in areas {
        text += &wrapped(
            &format!("{}{}", area.title, if area.is_of(you) { " (you)" } else { "" }),
            2,
            2,
        );
        text += "\n";
        for (name, thing) in &area.things {
            let earlier = before.map(|before| before.find(area.seat, name));
            let mark =
                if earlier.is_some_and(|earlier| earlier != Some(thing)) { '*' } else { ' ' };
            let line =
                |shown: &str| wrapped(format!("{mark} {name}: {shown}").trim_end(), 2, 8) + "\n";
            text += &match thing {
                Thing::Board(rows) => line("") + &board(rows, layout.tiling, earlier.flatten()),
                Thing::Cards { known, is_secret: true, .. }
                    if area.is_of(you) && known.len() <= HAND =>
                {
                    let faces = known
                        .iter()
                        .filter_map(|(card, _)| layout.faces.get(card))
                        .filter(|face| !face.line().is_empty());
                    let faces = faces.map(|face| {
                        wrapped(&format!("{} – {}", face.title, face.line()), 8, 12) + "\n"
                    });
                    line(&layout.line(thing)) + &String::from_iter(faces)
                }
                _ => line(&layout.line(thing)),
            };
        }
    }
    text
}
