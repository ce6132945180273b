//! A scripted game in words.

use super::game::Scripted;
use super::json::{as_text, to_json};
use super::state::Move;
use super::state::State;
use crate::game::Layout;
use crate::game::Narration;
use crate::game::Observation;
use crate::game::Seat;
use crate::game::ShownPile;
use crate::input::names::shortened;
use crate::input::source::printable;
use serde_json::Value as Json;

pub fn plain(data: &Json) -> String {
    printable(&data.to_string().replace('"', ""))
}

impl Scripted {
    /// A move as text, part by part.
    pub(super) fn parts_of(&self, state: &State, chosen: Move) -> Vec<String> {
        match self.move_as_json(state, chosen) {
            Json::Array(parts) => parts.iter().map(as_text).collect(),
            whole => vec![as_text(&whole)],
        }
    }
}

impl Narration for Scripted {
    fn describe(&self, state: &State, seat: Seat) -> String {
        let view = Observation::new(self, state, seat).to_json();
        let fields = |part: &str| view[part].as_object().into_iter().flatten();
        let pile =
            |(name, pile): (&String, &Json)| match (pile.get("cards"), view["seen"].get(name)) {
                (Some(cards), _) => format!("{name}: {}.", plain(cards)),
                (None, Some(seen)) => {
                    format!("{name}: {} (you saw {}).", pile["size"], plain(seen))
                }
                (None, None) => format!("{name}: {}.", pile["size"]),
            };
        let of_seats = ["factions", "teams", "out"].into_iter().filter_map(|part| {
            let known = view[part].as_array().filter(|known| !known.is_empty())?;
            let known =
                known.iter().map(|each| if each == false { "?".into() } else { plain(each) });
            Some(format!("{part}: {}.", Vec::from_iter(known).join(", ")))
        });
        let field = |(name, field): (&String, &Json)| format!("{name}: {}.", plain(field));
        let parts = [
            Vec::from_iter(fields("state").map(field).chain(of_seats)).join(" "),
            Vec::from_iter(fields("piles").map(pile)).join(" "),
            view.get("question")
                .map_or(String::new(), |asked| format!("Choose: {}.", plain(asked))),
        ];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n  ")
    }

    fn layout(&self, state: &State, seat: Option<Seat>) -> Option<Layout> {
        let view = Observation::new(self, state, seat.unwrap_or(Seat::FIRST)).to_json();
        let of_seats =
            ["factions", "out"].into_iter().filter_map(|part| Some((part, view.get(part)?)));
        let fields = view["state"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, field)| (name.as_str(), field));
        let field =
            |(name, field)| (printable(name), shortened(&plain(field).replace(',', ", "), 400));
        let piles = &state.table.piles;
        let pile = |place| {
            let kinds = piles
                .kinds(place)
                .iter()
                .map(|(card, copies)| (printable(&card.to_string()), *copies));
            ShownPile {
                name: printable(&piles.name(place).to_string()),
                size: piles.size(place),
                cards: seat
                    .is_none_or(|seat| piles.is_seen_by(place, seat))
                    .then(|| kinds.collect()),
            }
        };
        Some(Layout {
            fields: fields.chain(of_seats).map(field).collect(),
            piles: piles.by_name().into_iter().map(pile).collect(),
        })
    }

    fn name(&self, state: &State, chosen: Move) -> String {
        printable(&self.parts_of(state, chosen).join(" "))
    }

    fn move_as_json(&self, state: &State, chosen: Move) -> Json {
        state.machine().unless_failed(to_json(state.offered(chosen)))
    }
}
