//! One picture of a table: what lies before each seat, and what lies between them. The terminal, the replay and the
//! browser all draw this.

use std::collections::BTreeMap;

use super::Seat;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// The shared things, and then each seat's.
    pub areas: Vec<Area>,
    /// Of each row of a sheet that is shown or can be chosen, by its name.
    pub faces: BTreeMap<String, Face>,
    pub tiling: Tiling,
    /// The seat and the name of each number of the state that is left out for being 0.
    pub zeros: Vec<(Option<Seat>, String)>,
}

/// The shape of the boards' cells, which a list of rows does not tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tiling {
    #[default]
    Square,
    /// Each row lies half a cell further right than the one above.
    Hex,
    /// Every second row lies half a cell further right than the first.
    OffsetHex,
}

impl Tiling {
    /// By how many half cells this row, counted from 0, lies to the right of the first.
    pub fn indent(self, row: usize) -> usize {
        match self {
            Self::Square => 0,
            Self::Hex => row,
            Self::OffsetHex => row % 2,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    pub seat: Option<Seat>,
    pub title: String,
    /// Each has a name of its own. Nothing that is empty or 0 is among them.
    pub things: Vec<(String, Thing)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Thing {
    Text(String),
    /// Each card has its name and its copies. None is known if the pile is hidden, and a secret pile is seen by one seat alone.
    Cards {
        size: u32,
        known: Vec<(String, u32)>,
        is_secret: bool,
    },
    /// By row and column. An empty cell has no text.
    Board(Vec<Vec<String>>),
}

/// What is printed on a card.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Face {
    pub title: String,
    /// Its words and its numbers other than 0, as in `action, cost 4, draws 3`.
    pub details: String,
    pub text: String,
}

impl Area {
    /// False for the shared area, whoever is asked about.
    pub fn is_of(&self, seat: Option<Seat>) -> bool {
        seat.is_some() && self.seat == seat
    }
}

impl Face {
    /// Its details and its text on one line.
    pub fn line(&self) -> String {
        Vec::from_iter([&*self.details, &self.text].into_iter().filter(|part| !part.is_empty()))
            .join(". ")
    }
}

impl Thing {
    /// Of a board, counted from 0.
    pub fn cell(&self, row: usize, column: usize) -> Option<&String> {
        let Self::Board(rows) = self else { return None };
        rows.get(row)?.get(column)
    }

    /// How many of its cards are not known.
    pub fn hidden(&self) -> u32 {
        let Self::Cards { size, known, .. } = self else { return 0 };
        size.saturating_sub(known.iter().map(|card| card.1).sum())
    }
}

impl Layout {
    pub fn title_of<'a>(&'a self, card: &'a str) -> &'a str {
        self.faces.get(card).map_or(card, |face| &face.title)
    }

    /// The thing of this name in the area of this seat.
    pub fn find(&self, seat: Option<Seat>, name: &str) -> Option<&Thing> {
        let area = self.areas.iter().find(|area| area.seat == seat)?;
        area.things.iter().find(|thing| thing.0 == name).map(|thing| &thing.1)
    }

    /// Puts in each 0 that was something else `before`, so that the change can be marked.
    pub fn show_zeros_since(&mut self, before: &Self) {
        for (seat, name) in std::mem::take(&mut self.zeros) {
            let earlier = before.areas.iter().find(|area| area.seat == seat);
            let is_new = before.find(seat, &name).is_some() && self.find(seat, &name).is_none();
            let Some(Area { title, .. }) = earlier.filter(|_| is_new) else { continue };
            let place = self.areas.partition_point(|area| area.seat < seat);
            if self.areas.get(place).is_none_or(|area| area.seat != seat) {
                self.areas.insert(place, Area { seat, title: title.clone(), things: Vec::new() });
            }
            self.areas[place].things.push((name, Thing::Text("0".into())));
        }
    }

    /// All of it, with a sentence for each area.
    pub fn in_a_line(&self) -> String {
        let area = |Area { title, things, .. }: &Area| {
            let things = things.iter().map(|(name, thing)| format!("{name}: {}", self.line(thing)));
            format!("{title} – {}.", Vec::from_iter(things).join("; "))
        };
        Vec::from_iter(self.areas.iter().map(area)).join(" ")
    }

    /// A thing on one line.
    pub fn line(&self, thing: &Thing) -> String {
        match thing {
            Thing::Text(text) => text.clone(),
            Thing::Cards { known, .. } => {
                let card = |(card, copies): &(String, u32)| match copies {
                    1 => self.title_of(card).into(),
                    _ => format!("{} ×{copies}", self.title_of(card)),
                };
                let hidden = (thing.hidden() > 0).then(|| format!("{} hidden", thing.hidden()));
                Vec::from_iter(known.iter().map(card).chain(hidden)).join(", ")
            }
            Thing::Board(rows) => {
                let row = |row: &Vec<String>| {
                    Vec::from_iter(row.iter().map(|cell| if cell.is_empty() { "." } else { cell }))
                        .join(" ")
                };
                Vec::from_iter(rows.iter().map(row)).join(" / ")
            }
        }
    }
}
