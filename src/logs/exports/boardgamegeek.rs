//! A page of plays from BoardGameGeek's XML API.

use roxmltree::{Document, Node};

use super::{Export, ExportedPlay, ExportedPlayer, unless_zero};
use crate::error::{Error, Result};
use crate::input::names::shortened;

fn text(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().into()
}

fn count(node: Node, name: &str) -> usize {
    text(node, name).parse::<u32>().unwrap_or(0) as usize
}

fn player(player: Node) -> ExportedPlayer {
    let names = ["name", "username"].map(|name| text(player, name));
    ExportedPlayer {
        name: names.into_iter().find(|name| !name.is_empty()).unwrap_or_default(),
        seat: unless_zero(text(player, "startposition")),
        faction: text(player, "color"),
        score: text(player, "score"),
        has_won: text(player, "win") == "1",
        ..ExportedPlayer::default()
    }
}

/// An entry's `length` is that of all its `quantity` of plays.
fn play(play: Node) -> ExportedPlay {
    let tagged = |tag: &'static str| play.descendants().filter(move |node| node.has_tag_name(tag));
    let quantity = count(play, "quantity").max(1);
    ExportedPlay {
        id: text(play, "id"),
        game: tagged("item").next().map(|item| text(item, "name")).unwrap_or_default(),
        date: text(play, "date"),
        location: text(play, "location"),
        minutes: (count(play, "length") as f64 / quantity as f64).to_string(),
        players: tagged("player").map(player).collect(),
        repeats: quantity - 1,
        is_ignored: text(play, "incomplete") == "1" || text(play, "nowinstats") == "1",
        ..ExportedPlay::default()
    }
}

pub fn read(xml: &str) -> Result<Export> {
    let fix = "save the plays from BoardGameGeek's XML API again.";
    let file = Document::parse(xml.trim_start()).map_err(|error| {
        Error::input(format!("it is not XML: {}", shortened(&error.to_string(), 200))).fix(fix)
    })?;
    let plays =
        Vec::from_iter(file.descendants().filter(|node| node.has_tag_name("play")).map(play));
    let total = count(file.root_element(), "total");
    // The page after the last has a total, and no plays.
    if plays.is_empty() && total == 0 {
        return Err(Error::input("it has no `play`").fix(fix));
    }
    let has_colors =
        plays.iter().flat_map(|play| &play.players).any(|player| !player.faction.is_empty());
    let has_repeats = plays.iter().any(|play| play.repeats > 0);
    let assumptions = [
        has_colors.then_some("A player's `color` is taken as their faction. `--column other=faction` sets it aside."),
        has_repeats.then_some("An entry with a `quantity` is that many plays, which share its length. Its winners and scores count once."),
    ];
    Ok(Export { plays, total, assumptions: assumptions.into_iter().flatten().collect() })
}
