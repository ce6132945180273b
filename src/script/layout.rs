//! The picture of a scripted game's table, made from its state and its piles with nothing declared.
//!
//! A list with an entry for each seat from the setup on is those seats' things, a list of equally long lists is a board, and a text that
//! names a row of a sheet is that card.

use serde_json::Value as Json;

use super::game::Scripted;
use super::json::{as_text, to_json};
use super::read::Script;
use super::state::State;
use crate::game::{
    Area, Face, Game, GameSpec, Layout, NumberCell, Observation, RowSpec, Seat, Thing,
};
use crate::input::names::shortened;
use crate::input::source::printable;

/// A board has at least this many rows and columns.
const LEAST_SIDE: usize = 3;
const MOST_LETTERS: usize = 400;

/// A name as it is read: `town_hall` is `town hall`.
pub fn spaced(name: &str) -> String {
    printable(&name.replace('_', " "))
}

pub fn row_named<'a>(spec: &'a GameSpec, name: &str) -> Option<&'a RowSpec> {
    spec.sheets().flat_map(|sheet| &sheet.rows).find(|row| row.name == name)
}

/// A price is printed even if it is 0. A column of copies is not, as the table shows how many are left.
fn face(game: &Scripted, row: &RowSpec) -> Face {
    let Script { spec, code, .. } = &*game.script;
    let is_the_price = |column: &String| {
        spec.card_sheet.as_ref().is_some_and(|sheet| sheet.prices == std::slice::from_ref(column))
    };
    let numbers = row.numbers.iter().filter_map(|NumberCell { column, option, .. }| {
        let value = game.rules.get(option);
        let is_printed = is_the_price(column)
            || (value.number() != Some(0.0) && !code.mentions.counts_copies_by(column));
        is_printed.then(|| format!("{} {value}", spaced(column)))
    });
    let words = row.labels.iter().map(|word| spaced(word));
    let notes =
        row.notes.iter().filter(|note| !note.is_empty()).map(|note| note.trim_end_matches('.'));
    let [details, text] =
        [Vec::from_iter(words.chain(numbers)).join(", "), Vec::from_iter(notes).join(". ")];
    Face { title: row.title.clone(), details, text }
}

fn is_nothing(data: &Json) -> bool {
    match data {
        Json::Null | Json::Bool(false) => true,
        Json::Array(entries) => entries.iter().all(is_nothing),
        Json::Object(fields) => fields.values().all(is_nothing),
        _ => *data == "" || data.as_f64() == Some(0.0),
    }
}

fn is_plain(data: &Json) -> bool {
    !data.is_array() && !data.is_object()
}

/// Its rows, if it is a board. A table of a few figures for each seat is not one.
fn board(data: &Json, seats: usize) -> Option<Vec<&Vec<Json>>> {
    let rows: Vec<_> = data.as_array()?.iter().map(Json::as_array).collect::<Option<_>>()?;
    let width = rows.first()?.len();
    let is_even = rows.iter().all(|row| row.len() == width && row.iter().all(is_plain));
    (is_even && rows.len().min(width) >= LEAST_SIDE && (rows.len() != seats || width == seats))
        .then_some(rows)
}

/// Whether a board anywhere in it has this row and column, counted from 1.
pub fn has_cell(data: &Json, seats: usize, row: usize, column: usize) -> bool {
    let is_within = |part| has_cell(part, seats, row, column);
    match (board(data, seats), data) {
        (Some(rows), _) => (1..=rows.len()).contains(&row) && (1..=rows[0].len()).contains(&column),
        (_, Json::Array(entries)) => entries.iter().any(is_within),
        (_, Json::Object(fields)) => fields.values().any(is_within),
        _ => false,
    }
}

struct Drawing<'a> {
    game: &'a Scripted,
    seats: usize,
    layout: Layout,
}

impl Drawing<'_> {
    /// Whether it names a row of a sheet, whose face is then kept.
    fn is_a_card(&mut self, name: &str) -> bool {
        let row = row_named(&self.game.script.spec, name);
        self.layout.faces.extend(row.map(|row| (name.into(), face(self.game, row))));
        row.is_some()
    }

    fn words(&mut self, data: &Json) -> String {
        let mut within = |data: &Json| {
            if is_plain(data) { self.words(data) } else { format!("({})", self.words(data)) }
        };
        match data {
            Json::Bool(is_on) => if *is_on { "yes" } else { "no" }.into(),
            Json::Array(entries) => Vec::from_iter(entries.iter().map(within)).join(", "),
            Json::Object(fields) => {
                let field = |(name, field): (&String, &Json)| {
                    if *field == true {
                        spaced(name)
                    } else {
                        format!("{} {}", spaced(name), within(field))
                    }
                };
                Vec::from_iter(fields.iter().filter(|field| !is_nothing(field.1)).map(field))
                    .join(", ")
            }
            Json::String(name) if self.is_a_card(name) => self.layout.title_of(name).into(),
            _ => spaced(&as_text(data)),
        }
    }

    /// One card, a list of cards, or how many there are of each.
    fn cards(&mut self, data: &Json) -> Option<Vec<(String, u32)>> {
        let cards: Vec<(&str, u32)> = match data {
            Json::String(name) => vec![(name, 1)],
            Json::Array(names) => names
                .chunk_by(Json::eq)
                .map(|same| Some((same[0].as_str()?, same.len() as u32)))
                .collect::<Option<_>>()?,
            Json::Object(counts) => counts
                .iter()
                .map(|(name, copies)| Some((&**name, u32::try_from(copies.as_u64()?).ok()?)))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        let in_sheet = self.game.script.spec.card_rows();
        let are_cards = data.is_string()
            || cards.iter().all(|card| in_sheet.iter().any(|row| row.name == card.0));
        let held = Vec::from_iter(
            cards
                .into_iter()
                .filter(|card| card.1 > 0)
                .map(|(name, copies)| (name.to_string(), copies)),
        );
        (are_cards && held.iter().all(|card| self.is_a_card(&card.0))).then_some(held)
    }

    fn put(&mut self, seat: Option<Seat>, mut name: String, thing: Thing) {
        while self.layout.find(seat, &name).is_some() {
            name += "′";
        }
        self.layout.areas[seat.map_or(0, |seat| seat.index() + 1)].things.push((name, thing));
    }

    /// `is_a_whole` says that its fields are things of their own, as those of the state and of a seat's record are.
    /// `at_first` is what the setup left in its place. A trick or a market may come to have as many entries as there
    /// are seats, and is not theirs for that.
    fn add(
        &mut self,
        seat: Option<Seat>,
        name: &str,
        data: &Json,
        at_first: &Json,
        is_a_whole: bool,
    ) {
        let is_by_seat = |list: &Json| list.as_array().is_some_and(|list| list.len() == self.seats);
        let is_the_seats =
            seat.is_none() && self.seats > 1 && is_by_seat(data) && is_by_seat(at_first);
        let under =
            |part: &str| if is_a_whole { spaced(part) } else { format!("{name} {}", spaced(part)) };
        if let Some(rows) = board(data, self.seats) {
            let mut cell = |cell: &Json| {
                if is_nothing(cell) { String::new() } else { shortened(&self.words(cell), 12) }
            };
            let rows = rows.into_iter().map(|row| row.iter().map(&mut cell).collect()).collect();
            return self.put(seat, name.into(), Thing::Board(rows));
        }
        match data {
            Json::Array(entries) if is_the_seats => {
                let has_unlike_fields = |entry: &Json| {
                    entry.as_object().is_some_and(|fields| !fields.values().all(Json::is_number))
                };
                for (seat, entry) in Seat::all(self.seats).zip(entries) {
                    self.add(Some(seat), name, entry, &Json::Null, has_unlike_fields(entry));
                }
            }
            Json::Object(fields) if is_a_whole || !fields.values().all(is_plain) => {
                for (part, field) in fields {
                    // A pair of dice is read as `dice[1]` and `dice[2]`, and never by a seat.
                    let is_shared = self.game.script.code.mentions.indexes_only_by_number(part);
                    let at_first = if is_shared { &Json::Null } else { &at_first[part] };
                    self.add(seat, &under(part), field, at_first, false);
                }
            }
            Json::Array(entries) if !entries.iter().all(is_plain) => {
                for (place, entry) in entries.iter().enumerate() {
                    self.add(
                        seat,
                        &format!("{name} {}", place + 1),
                        entry,
                        &at_first[place],
                        false,
                    );
                }
            }
            _ if data.as_f64() == Some(0.0) => self.layout.zeros.push((seat, name.into())),
            _ if is_nothing(data) => {}
            _ => {
                let thing = match self.cards(data) {
                    Some(known) => Thing::Cards {
                        size: known.iter().fold(0, |size, card| card.1.saturating_add(size)),
                        known,
                        is_secret: false,
                    },
                    None => Thing::Text(shortened(&self.words(data), MOST_LETTERS)),
                };
                self.put(seat, name.into(), thing);
            }
        }
    }

    /// `seen` has, by pile, the cards that the seat that looks remembers there.
    fn add_piles(&mut self, state: &State, looking: Option<Seat>, seen: &Json) {
        let piles = &state.table.piles;
        for pile in piles.by_name().into_iter().filter(|&pile| piles.size(pile) > 0) {
            let (name, owner) = (piles.name(pile).to_string(), piles.owner(pile, self.seats));
            let is_seen = looking.is_none_or(|seat| piles.is_seen_by(pile, seat));
            let kinds = piles.kinds(pile).iter().filter(|_| is_seen);
            let known =
                Vec::from_iter(kinds.map(|(card, copies)| (printable(&card.to_string()), *copies)));
            known.iter().for_each(|card| _ = self.is_a_card(&card.0));
            let own_number = owner.map(|seat| (seat.0 + 1).to_string());
            let short = own_number.map_or(name.clone(), |number| name.replacen(&number, "", 1));
            let is_secret = owner.is_some_and(|own| {
                Seat::all(self.seats).all(|seat| piles.is_seen_by(pile, seat) == (seat == own))
            });
            let short = spaced(&short).trim().to_string();
            self.put(
                owner,
                short.clone(),
                Thing::Cards { size: piles.size(pile), known, is_secret },
            );
            // Another seat draws from its deck unseen, so what went in there says little of what is left.
            if !is_seen
                && (is_secret || owner.is_none() || owner == looking)
                && !is_nothing(&seen[&name])
            {
                let mut cards = Vec::from_iter(
                    seen[&name].as_array().into_iter().flatten().map(|card| self.words(card)),
                );
                cards.sort();
                let counted = |same: &[String]| {
                    if same.len() == 1 {
                        same[0].clone()
                    } else {
                        format!("{} ×{}", same[0], same.len())
                    }
                };
                let text = Vec::from_iter(cards.chunk_by(String::eq).map(counted)).join(", ");
                self.put(owner, format!("last seen in {short}"), Thing::Text(text));
            }
        }
    }
}

impl Scripted {
    /// As this seat sees it or, with none, with nothing hidden.
    pub(super) fn table(&self, state: &State, looking: Option<Seat>) -> Layout {
        let (spec, seats) = (&self.script.spec, self.configs.len());
        let mut view = Observation::new(self, state, looking.unwrap_or(Seat::FIRST)).to_json();
        if looking.is_none() {
            view["teams"] = to_json(state.peek(|words| &words.teams)).unwrap_or_default();
        }
        let title = |seat: Seat| {
            spec.seat_titles
                .get(seat.index())
                .map_or(seat.to_string(), |title| format!("{seat}, {title}"))
        };
        let area = |seat: Option<Seat>| Area {
            seat,
            title: seat.map_or("Table".into(), title),
            things: Vec::new(),
        };
        let areas = [None].into_iter().chain(Seat::all(seats).map(Some)).map(area).collect();
        let mut drawing = Drawing {
            game: self,
            seats,
            layout: Layout { areas, tiling: spec.tiling, ..Layout::default() },
        };
        // A score may count what is hidden.
        let has_secrets = self.secrets().hides_information
            || state.table.piles.hidden_sizes(seats).any(|size| size > 0);
        let shows_scores = looking.is_none() || !has_secrets;
        let scores = crate::failure::caught(|| shows_scores.then(|| self.scores(state)).flatten())
            .ok()
            .flatten();
        for seat in Seat::all(seats) {
            let is_out =
                view["out"].as_array().is_some_and(|out| out.contains(&(seat.0 + 1).into()));
            let of_the_seat = [
                ("faction", &view["factions"][seat.index()]),
                ("team", &view["teams"][seat.index()]),
                ("out", &is_out.into()),
            ];
            of_the_seat
                .into_iter()
                .for_each(|(name, data)| drawing.add(Some(seat), name, data, &Json::Null, false));
        }
        drawing.add(None, "state", &view["state"], self.after_setup(), true);
        drawing.add_piles(state, looking, &view["seen"]);
        for (seat, score) in Seat::all(seats).zip(scores.into_iter().flatten()) {
            if score != 0.0 && drawing.layout.find(Some(seat), "score").is_none() {
                drawing.put(Some(seat), "score".into(), Thing::Text(score.to_string()));
            }
        }
        let offers = looking
            .filter(|&seat| state.next.movers().contains(seat))
            .map(|seat| state.offer(seat));
        for offered in offers.into_iter().flat_map(|moves| moves.list()) {
            drawing.words(&to_json(offered).unwrap_or_default());
        }
        drawing.layout.areas.retain(|area| !area.things.is_empty());
        drawing.layout
    }
}
