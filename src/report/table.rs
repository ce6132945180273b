//! The picture of a table, as part of a page.

use maud::{Markup, html};
use textwrap::core::display_width;

use crate::engine::Question;
use crate::game::{Area, Face, Layout, Seat, Thing, Tiling};

pub const STYLE: &str = include_str!("assets/table.css");

pub struct TablePicture<'a> {
    pub layout: &'a Layout,
    /// What differs from this stands out.
    pub before: Option<&'a Layout>,
    pub you: Option<Seat>,
    /// Its cards and cells are then buttons of the enclosing form.
    pub question: Option<&'a Question>,
}

/// A card's name, numbers and text.
pub fn face(title: &str, face: Option<&Face>) -> Markup {
    html! {
        b { (title) }
        @if let Some(Face { details, text, .. }) = face {
            @if !details.is_empty() { " " small { @for detail in details.split_inclusive(", ") { span { (detail.trim_end()) } " " } } }
            @if !text.is_empty() { " " small { (text) } }
        }
    }
}

impl TablePicture<'_> {
    /// The only move for which this holds.
    fn only_move(&self, is_meant: impl Fn(&Question, usize) -> bool) -> Option<usize> {
        let question = self.question?;
        let mut moves = (0..question.moves.len()).filter(|&place| is_meant(question, place));
        moves.next().filter(|_| moves.next().is_none())
    }

    pub fn move_at(&self, row: usize, column: usize) -> Option<usize> {
        self.only_move(|question, place| question.cell(place) == Some((row, column)))
    }

    fn move_of(&self, card: &str) -> Option<usize> {
        self.only_move(|question, place| question.words(place).any(|word| word == card))
    }

    /// The pile that the choice is most likely from: it has most of the cards on offer, and of those it is your hand,
    /// or else is shared, or else is the smallest.
    fn source(&self) -> Option<&Thing> {
        let things = self
            .layout
            .areas
            .iter()
            .flat_map(|area| area.things.iter().map(move |thing| (area.seat, &thing.1)));
        let merit = |&(seat, thing): &(Option<Seat>, &Thing)| {
            let Thing::Cards { known, is_secret, size } = thing else { return None };
            let offered = known.iter().filter(|card| self.move_of(&card.0).is_some()).count();
            Some((offered, *is_secret, seat.is_none(), std::cmp::Reverse(*size)))
        };
        things.max_by_key(merit).map(|(_, thing)| thing)
    }

    fn board(&self, name: &str, rows: &[Vec<String>], earlier: Option<&Thing>) -> Markup {
        let tiling = self.layout.tiling;
        let is_hex = tiling != Tiling::Square;
        let letters = rows.iter().flatten().map(|cell| display_width(cell)).max().unwrap_or(0);
        let overhang = (0..rows.len()).map(|row| tiling.indent(row)).max().unwrap_or(0);
        let sizes =
            format!("--letters: {}; --halves: {}", letters.max(1), 2 * rows[0].len() + overhang);
        html! {
            div.wide { table.board.hex[is_hex] style=[is_hex.then_some(sizes)] aria-label=(name) {
                tr { td {} @for column in 1..=rows[0].len() { th scope="col" { (column) } } }
                @for (row, cells) in rows.iter().enumerate() { tr style=[is_hex.then(|| format!("--indent: {}", tiling.indent(row)))] {
                    th scope="row" { (row + 1) }
                    @for (column, cell) in cells.iter().enumerate() {
                        @let is_changed = earlier.is_some_and(|earlier| earlier.cell(row, column) != Some(cell));
                        @let piece = html! { @if !cell.is_empty() { span data-piece=(cell) { (cell) } } };
                        td.changed[is_changed] {
                            @if let Some((question, place)) = self.question.zip(self.move_at(row, column)) {
                                button name="move" value=(place) aria-label=(question.moves[place]) { (piece) }
                            } @else { (piece) }
                        }
                    }
                } }
            } }
        }
    }

    /// Your hand comes first among your things.
    fn area(&self, area: &Area, source: Option<&Thing>) -> Markup {
        let mut things = Vec::from_iter(&area.things);
        things.sort_by_key(|(_, thing)| {
            !(area.is_of(self.you) && matches!(thing, Thing::Cards { is_secret: true, .. }))
        });
        html! {
            section.area.yours[area.is_of(self.you)] {
                h3 { (area.title) @if area.is_of(self.you) { " (you)" } }
                dl { @for (name, thing) in things {
                    @let earlier = self.before.map(|before| before.find(area.seat, name));
                    @let is_changed = earlier.is_some_and(|earlier| earlier != Some(thing));
                    @let is_a_line = !matches!(thing, Thing::Board(_)) && !matches!(thing, Thing::Cards { known, .. } if !known.is_empty());
                    div.line[is_a_line] {
                        dt.changed[is_changed] { (name) }
                        dd { @match thing {
                            Thing::Board(rows) => (self.board(name, rows, earlier.flatten())),
                            Thing::Cards { known, .. } if !is_a_line => {
                                @for (card, copies) in known {
                                    @let title = self.layout.line(&Thing::Cards { size: *copies, known: vec![(card.clone(), *copies)], is_secret: false });
                                    @let shown = face(&title, self.layout.faces.get(card));
                                    @match self.move_of(card).filter(|_| source.is_some_and(|source| std::ptr::eq(source, thing))) {
                                        Some(place) => button.card name="move" value=(place) tabindex="-1" { (shown) },
                                        None => span.card { (shown) },
                                    }
                                }
                                @if thing.hidden() > 0 { span.card { (thing.hidden()) " hidden" } }
                            }
                            _ => (self.layout.line(thing)),
                        } }
                    }
                } }
            }
        }
    }

    /// Your own things come first.
    pub fn html(&self) -> Markup {
        let (mut areas, source) = (Vec::from_iter(&self.layout.areas), self.source());
        let has_a_board =
            |area: &Area| area.things.iter().any(|thing| matches!(thing.1, Thing::Board(_)));
        areas.sort_by_key(|area| !has_a_board(area) && !area.is_of(self.you));
        html! { div.table { @for area in areas { (self.area(area, source)) } } }
    }
}
