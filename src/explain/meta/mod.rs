//! A metagame, and its repair, in words, tables and charts.

mod charts;
mod figures;
mod repair;
mod sentences;
mod tables;

use super::words::{self, counted, percent};
use super::{Explain, Findings, learning, since};
use crate::catalogue::{Catalogue, Entry, Variant};
use crate::error::Result;
use crate::game::GameSpec;
use crate::game::decks::{self, Card, Deck, Decklist};
use crate::input::names;
use crate::input::numbers::round_down;
use crate::study::meta::{Archetype, Meta, MetaResult, Metagame};
use crate::study::plans::Standing;
use crate::study::since::{Design, JudgedRow, PlanOutline, RowKind, Snapshot, StoredDeck};

/// In a report's folder.
pub const FOUND_DECKS: &str = "found-decks.csv";

/// A metagame with a title for each of its decks.
struct Named<'a> {
    game: &'a GameSpec,
    found: &'a Metagame,
    /// For each of [`Metagame::decks`]. No two are the same.
    titles: Vec<String>,
}

impl<'a> Named<'a> {
    /// A given deck keeps its title. Any other has that of its archetype's key cards, and a number if it is not the first.
    fn new(game: &'a GameSpec, found: &'a Metagame) -> Self {
        let mut named = Self { game, found, titles: Vec::new() };
        for (place, one) in found.decks.iter().enumerate() {
            let archetype = found.archetypes.iter().find(|archetype| {
                let best = &found.decks[archetype.lists[0]].deck;
                let is_like =
                    game.decks.as_ref().is_some_and(|spec| spec.are_alike(best, &one.deck));
                archetype.lists.contains(&place) || (is_like && place >= found.field.duels.len())
            });
            let key = archetype.map(|archetype| {
                Vec::from_iter(archetype.key.iter().take(2).map(|&card| named.card(card)))
            });
            let mut title = key.map_or("Last reply".into(), |key| key.join(" and "));
            if let Some(faction) = one.deck.faction {
                title = format!("{title} ({})", game.faction_title(&game.factions[faction]));
            }
            let is_free = |title: &String| {
                let taken = named.titles.iter().chain(named.given().iter().map(|list| &list.title));
                taken.into_iter().all(|other| names::word(other) != names::word(title))
            };
            let numbered = (2..).map(|number| format!("{title} {number}"));
            let own = [title.clone()].into_iter().chain(numbered).find(is_free);
            let title = named.list(&one.deck).map(|list| list.title.clone()).or(own);
            named.titles.push(title.expect("some number is free"));
        }
        named
    }

    fn card(&self, card: Card) -> &'a str {
        &self.game.card_rows()[usize::from(card)].title
    }

    fn key(&self, card: Card) -> &'a str {
        &self.game.card_rows()[usize::from(card)].name
    }

    fn given(&self) -> &'a [Decklist] {
        self.game.decks.as_ref().map_or(&[], |decks| &decks.given)
    }

    fn list(&self, deck: &Deck) -> Option<&'a Decklist> {
        self.given().iter().find(|list| list.deck == *deck)
    }

    fn archetype(&self, archetype: usize) -> &str {
        &self.titles[self.found.archetypes[archetype].lists[0]]
    }

    /// What is in the second deck in the place of something in the first.
    fn replacement(&self, [deck, other]: &[Deck; 2]) -> Vec<Card> {
        other
            .counts()
            .filter(|&(card, copies)| copies > deck.copies_of(card))
            .map(|(card, _)| card)
            .collect()
    }

    fn rows(&self) -> Vec<JudgedRow> {
        let row = |kind, name: &str, title: &str, verdict, figure| JudgedRow {
            kind,
            group: String::new(),
            name: name.into(),
            title: title.into(),
            verdict,
            figure,
        };
        let cards = self.found.cards.iter().map(|one| {
            row(RowKind::Card, self.key(one.card), self.card(one.card), one.verdict, one.worth)
        });
        let given = self.given().iter().zip(self.found.given.iter().flat_map(|given| &given.rated));
        let given = given.map(|(list, &(share, verdict))| {
            row(
                RowKind::Deck,
                &list.name,
                &format!("the deck {}", list.title),
                verdict,
                Some(share),
            )
        });
        cards.chain(given).collect()
    }

    /// The archetypes of one standing, as two studies compare them.
    fn outlines(&self, standing: Standing) -> Vec<PlanOutline> {
        let archetypes =
            self.found.archetypes.iter().enumerate().filter(|(_, one)| one.standing == standing);
        let outline = |(place, one): (usize, &Archetype)| PlanOutline {
            title: self.archetype(place).into(),
            takes: one.key.iter().map(|&card| self.key(card).into()).collect(),
            plan: Default::default(),
        };
        archetypes.map(outline).collect()
    }

    /// `table` has the player of every deck in each seat.
    fn notes(&self, entry: &Entry, table: &Variant) -> Vec<String> {
        let (found, mut table) = (self.found, entry.as_typed_here(table));
        let first = format!("deck=DIR/{FOUND_DECKS}#{}", names::word(&self.titles[0]));
        table.players.iter_mut().for_each(|player| player.name = player.retyped([first.clone()]));
        let mut notes = vec![
            "The mix is how often each deck would be played if nobody could gain by changing. A deck is viable within 5 points of even against it. Lists that have most of their cards in common, apart from staples, are one archetype, and the table has its best.".into(),
            "A card's worth is 50%, plus what its best deck wins more than the same deck with the replacement. It is too strong from 60%, if two thirds of the mix play it. It is weak under 47.5%, or if its best deck wins under 45% against the mix, and dead under 45%.".into(),
            format!("The search tried about {} in {}, so your players may find a better one.", counted(round_down(found.decks_tried), "deck"), counted(round_down(found.games), "game")),
            format!("With `--out DIR`, the best lists are in `DIR/{FOUND_DECKS}`. To see the first: `{}`", entry.command("replay", &table)),
        ];
        let unfinished = found.unfinished.filter(|rate| rate.value > 0.01);
        notes.extend(unfinished.map(|rate| {
            format!("{} of the games did not finish, and count as draws.", percent(Some(rate)))
        }));
        notes
    }
}

impl Explain for Meta {
    fn explain(&self, result: MetaResult, catalogue: &Catalogue) -> Result<Findings> {
        let (entry, MetaResult { metagame, panel, .. }) = (catalogue.game(&self.game)?, &result);
        let (game, named) = (&entry.spec, Named::new(&entry.spec, metagame));
        let question = format!("Which decks will players build for {}?", game.title());
        let mut findings = Findings::new("meta", question, &named.json(&self.rules, panel.level));
        named.answer(&mut findings);
        findings.checks = named.checks();
        findings.tables = named.tables();
        findings.charts = named.charts("", panel.level);
        findings.notes =
            named.notes(entry, &entry.variant(self.rules.clone(), &[&panel.player.name], "")?);
        named.add_data(&mut findings.data, "today", panel);

        let (rows, plans) = (named.rows(), named.outlines(Standing::Viable));
        if let Some(earlier) = &self.since {
            let moved = earlier.moved_plans(&plans, &named.outlines(Standing::Beaten));
            since::add(&mut findings, earlier, panel.level, &rows, moved, |row| {
                percent(row.figure)
            });
        }
        let snapshot = Snapshot {
            study: findings.study.into(),
            design: Design::of(entry, &self.rules),
            seats: entry.seats(&self.rules),
            level: panel.level,
            training: result.players.first().map_or(0, |player| player.games),
            rows,
            plans,
            decks: metagame.decks.iter().map(|one| StoredDeck::of(game, &one.deck)).collect(),
        };
        findings.for_later = snapshot.files(&result.players);
        let lists = named.titles.iter().zip(&metagame.decks).take(metagame.field.duels.len());
        let lists = lists.map(|(title, one)| (title.as_str(), &one.deck));
        findings.for_later.push((FOUND_DECKS.into(), decks::as_csv(game, lists)));

        if let Some(fix) = &result.fix {
            repair::add(&mut findings, self, &named, fix, &result);
        }
        match &panel.strength {
            Some(strength) => {
                findings.details.extend(learning::provisional(strength));
                learning::rest_on(&mut findings, strength);
            }
            None if game.has_no_decisions => {}
            None => findings.opening.caveats.push(format!(
                "This holds for {}, and better players may want other decks.",
                panel.player.title()
            )),
        }
        if result.partial {
            findings.interrupted("before the last stage");
        }
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}
