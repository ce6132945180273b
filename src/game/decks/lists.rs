//! Decklists as people keep them: in a sheet with a row for each card of each deck, in a sheet with a column for each
//! deck, or as lines of text.

use std::path::Path;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Card, Deck, DeckSpec, Legality};
use crate::error::{Error, Result};
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::sheet::{Headings, Number, Purpose, Row, Sheet, number};
use crate::input::source::printable;
use crate::input::surroundings::Surroundings;

const MOST_LISTS: usize = 64;

const OF_CARDS: [&str; 3] = ["card", "card name", "name"];
const OF_DECKS: [&str; 3] = ["deck", "deck name", "decklist"];
const OF_COPIES: [&str; 6] = ["copies", "count", "qty", "quantity", "amount", "number"];
const OF_FACTIONS: [&str; 1] = ["faction"];

#[derive(Debug, Clone)]
pub struct Decklist {
    /// Its title as one word.
    pub name: String,
    pub title: String,
    pub deck: Deck,
    /// The file, and where in it the deck is.
    pub place: String,
}

/// A deck as far as it has been read.
#[derive(Default)]
struct Draft {
    title: String,
    /// Each card with its copies, and the number of its row.
    rows: Vec<(Card, usize, usize)>,
    faction: Option<usize>,
}

struct Reader<'a> {
    game: &'a GameSpec,
    spec: &'a DeckSpec,
    cards: FxHashMap<String, Card>,
    /// `row` or `line`.
    unit: &'static str,
    drafts: Vec<Draft>,
}

fn lowered(name: &str) -> String {
    name.trim().nfc().collect::<String>().to_lowercase().replace(['\'', '’'], "")
}

/// Each way to read it as copies and a name: `2 Fireball`, `2x Fireball` or `2 × Fireball`, and `Fireball x2` or `Fireball (2)`.
fn readings(entry: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let times = ['x', 'X', '×', '*'];
    let before = entry.split_once(char::is_whitespace).and_then(|(count, name)| {
        let is_spaced = |rest: &&str| rest.starts_with(char::is_whitespace);
        let name = name.trim_start().strip_prefix(times).filter(is_spaced).unwrap_or(name);
        Some((count.trim_end_matches(times).parse().ok()?, name.trim()))
    });
    let after = || {
        let (name, count) = entry.rsplit_once(char::is_whitespace)?;
        let count = count
            .strip_prefix(times)
            .or(count.strip_prefix('(').and_then(|count| count.strip_suffix(')')))?;
        Some((count.parse().ok()?, name.trim()))
    };
    before.into_iter().chain(after())
}

impl Reader<'_> {
    fn known(&self, typed: &str) -> Option<Card> {
        let typed = lowered(typed);
        self.cards.get(&typed).or_else(|| self.cards.get(&names::word(&typed))).copied()
    }

    /// A name may start with a number, so the reading that gives a card is preferred.
    fn counted<'e>(&self, entry: &'e str) -> Option<(usize, &'e str)> {
        readings(entry).find(|(_, name)| self.known(name).is_some()).or(readings(entry).next())
    }

    fn within(&self, row: usize) -> impl Fn(Error) -> Error + use<> {
        let place = format!("{} {row}", self.unit);
        move |error| error.within(&place)
    }

    fn draft(&mut self, title: &str) -> &mut Draft {
        let place = self.drafts.iter().position(|draft| lowered(&draft.title) == lowered(title));
        let place = place.unwrap_or_else(|| {
            self.drafts.push(Draft { title: printable(title), ..Draft::default() });
            self.drafts.len() - 1
        });
        &mut self.drafts[place]
    }

    fn add(&mut self, deck: &str, name: &str, copies: usize, row: usize) -> Result<()> {
        let titles = self.game.card_rows().iter().map(|row| row.title.as_str());
        let find = || names::find(name, titles, "there is no card").map(|card| card as Card);
        let card = self.known(name).map_or_else(find, Ok).map_err(self.within(row))?;
        self.draft(deck).rows.push((card, copies, row));
        if self.drafts.len() > MOST_LISTS {
            return Err(Error::input(format!("it has more than {MOST_LISTS} decks"))
                .fix("keep those that differ most."));
        }
        Ok(())
    }

    /// A card with or without its number of copies.
    fn add_entry(&mut self, deck: &str, entry: &str, row: usize) -> Result<()> {
        let (copies, name) =
            self.counted(entry).filter(|_| self.known(entry).is_none()).unwrap_or((1, entry));
        self.add(deck, name, copies, row)
    }

    fn copies(&self, row: &Row, column: usize) -> Result<usize> {
        row.check(column)?;
        let cell = row.cell(column);
        match number(cell.trim_matches(['x', 'X', '×']), true) {
            _ if ["", "-", "–", "—"].contains(&cell) => Ok(0),
            Some(Number::Clear(copies)) if copies >= 0.0 && copies.fract() == 0.0 => {
                Ok(copies as usize)
            }
            _ => Err(self.within(row.number)(
                Error::input(format!("{} is not a number of copies", quote(cell)))
                    .fix("give a whole number."),
            )),
        }
    }

    /// A line that starts with `#` or `//`, ends in a colon, or follows a gap and is no card with a count, names the next deck.
    fn read_text(&mut self, text: &str, stem: &str) -> Result<()> {
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let has_counts = lines
            .iter()
            .any(|line| self.counted(line).is_some_and(|(_, name)| self.known(name).is_some()));
        let (mut title, mut cards, mut follows_a_gap) = (None, 0, true);
        for (row, line) in (1..).zip(lines) {
            let bare = line.trim_start_matches(['#', '/', '[']).trim_end_matches([':', ']']).trim();
            let is_a_card = match self.counted(line) {
                Some((_, name)) => {
                    self.known(name).is_some()
                        || (bare == line && line.starts_with(|first: char| first.is_ascii_digit()))
                }
                None => self.known(line).is_some() && !(has_counts && follows_a_gap),
            };
            if bare.is_empty() {
                title = title.filter(|_| cards < self.spec.size);
            } else if !is_a_card && (follows_a_gap || bare != line || cards >= self.spec.size) {
                if self.drafts.iter().any(|draft| lowered(&draft.title) == lowered(bare)) {
                    let error =
                        Error::input(format!("there is already a deck called {}", quote(bare)));
                    return Err(self.within(row)(
                        error.fix("give each its own name, and leave out headings within a deck."),
                    ));
                }
                (title, cards) = (Some(bare.to_string()), 0);
            } else {
                let place = self.drafts.len() + 1;
                let untitled = || if place == 1 { stem.into() } else { format!("{stem} {place}") };
                let deck = title.get_or_insert_with(untitled).clone();
                self.add_entry(&deck, line, row)?;
                cards = self.draft(&deck).size();
            }
            follows_a_gap = bare.is_empty();
        }
        Ok(())
    }

    fn read_sheet(&mut self, sheet: &Sheet, stem: &str) -> Result<()> {
        let Sheet { header, rows, .. } = sheet;
        if let Some((row, stray)) = sheet.overflow() {
            let error = Error::input(format!("{} is under no heading", quote(stray)));
            return Err(self.within(row.number)(
                error.fix("put a name that has a comma in quotes."),
            ));
        }
        let has_numbers =
            |column: usize| rows.iter().any(|row| number(row.cell(column), true).is_some());
        let first = rows.iter().filter_map(|row| Some(row.filled().next()?.0)).min().unwrap_or(0);
        let [of_decks, of_copies] =
            [&OF_DECKS[..], &OF_COPIES].map(|headings| header.find(headings));
        let of_cards = header.find(&OF_CARDS[..2]).or(header.find(&OF_CARDS));
        let is_the_sheets = |heading: &str| {
            let cells = self.game.card_rows().iter().take(1).flat_map(|row| &row.numbers);
            cells.into_iter().any(|cell| cell.is_read && cell.column == names::word(heading))
        };
        let counts = header
            .filled()
            .filter(|&(column, heading)| has_numbers(column) && !is_the_sheets(heading));
        let counts =
            Vec::from_iter(counts.filter(|&(column, _)| column != of_cards.unwrap_or(first)));
        let is_a_total = |name: &str| ["total", "sum"].contains(&&*names::word(name));
        let mut deck = stem;
        for row in rows {
            let name = row.cell(of_cards.unwrap_or(first));
            if self.known(name).is_none() && is_a_total(name) {
                continue;
            } else if of_cards.is_some()
                && (of_decks.is_some()
                    || (of_copies.is_some() && counts.len() <= 1)
                    || counts.is_empty())
            {
                deck = of_decks
                    .map(|column| row.cell(column))
                    .filter(|cell| !cell.is_empty())
                    .unwrap_or(deck);
                match of_copies.filter(|&column| !row.cell(column).is_empty()) {
                    _ if name.is_empty() => continue,
                    Some(column) => self.add(deck, name, self.copies(row, column)?, row.number)?,
                    None => self.add_entry(deck, name, row.number)?,
                }
                let faction = header.find(&OF_FACTIONS).filter(|_| !self.game.factions.is_empty());
                if let Some(typed) =
                    faction.map(|column| row.cell(column)).filter(|cell| !cell.is_empty())
                {
                    let factions = self.game.factions.iter().map(String::as_str);
                    let found = names::find(&names::word(typed), factions, "there is no faction");
                    self.draft(deck).faction = Some(found.map_err(self.within(row.number))?);
                }
            } else if counts.is_empty() {
                for (column, deck) in
                    header.filled().filter(|&(column, _)| !row.cell(column).is_empty())
                {
                    self.add_entry(deck, row.cell(column), row.number)?;
                }
            } else if !name.is_empty() {
                for &(column, deck) in &counts {
                    match self.copies(row, column)? {
                        0 => {}
                        copies => self.add(deck, name, copies, row.number)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn finish(&self, draft: &Draft, file: &str) -> Result<Decklist> {
        let (title, DeckSpec { size, copies: most, .. }) = (quote(&draft.title), self.spec);
        let (mut cards, unit) = (Vec::new(), self.unit);
        for &(card, copies, row) in &draft.rows {
            let copies_in_all =
                copies.saturating_add(cards.iter().filter(|&&one| one == card).count());
            if copies_in_all > *most {
                let card = quote(&self.game.card_rows()[usize::from(card)].title);
                return Err(self.within(row)(
                    Error::input(format!(
                        "the deck {title} has {copies_in_all} copies of {card}, and may have {most}"
                    ))
                    .fix("take some out, or raise `copies` in the script."),
                ));
            }
            cards.extend(std::iter::repeat_n(card, copies));
        }
        let rows =
            match [draft.rows.first(), draft.rows.last()].map(|row| row.map_or(0, |row| row.2)) {
                [first, last] if first == last => format!("{unit} {first}"),
                [first, last] => format!("{unit}s {first} to {last}"),
            };
        if cards.len() != *size {
            return Err(Error::input(format!(
                "the deck {title} has {} cards, and must have {size}",
                cards.len()
            ))
            .fix("mend the list, or change `size` in the script.")
            .within(&rows));
        }
        let (name, title) = (names::word(&draft.title), draft.title.clone());
        Ok(Decklist {
            name,
            title,
            deck: Deck::new(cards, draft.faction),
            place: format!("{file}: {rows}"),
        })
    }
}

impl Draft {
    fn size(&self) -> usize {
        self.rows.iter().fold(0, |size, row| size.saturating_add(row.1))
    }
}

impl Decklist {
    /// An error if the script's `legal` refuses it.
    pub fn check(&self, legality: &Legality) -> Result<()> {
        let Some(why) = legality(&self.deck) else { return Ok(()) };
        let why = if why.is_empty() { why } else { format!(": {}", why.trim_end_matches('.')) };
        Err(Error::input(format!("the deck {} is not legal{why}", quote(&self.title)))
            .fix("mend the list, or the script's `legal`.")
            .within(&self.place))
    }
}

/// The decks in a file. Each has its right size, and not too many of any card.
pub fn read_lists(
    game: &GameSpec,
    spec: &DeckSpec,
    file: &Path,
    worksheet: Option<&str>,
    surroundings: &Surroundings,
) -> Result<Vec<Decklist>> {
    let rows = (0..).zip(game.card_rows());
    let by_name = rows.clone().map(|(card, row)| (row.name.clone(), card));
    let cards = by_name.chain(rows.map(|(card, row)| (lowered(&row.title), card))).collect();
    let mut reader = Reader { game, spec, cards, unit: "row", drafts: Vec::new() };
    let name = quote(&surroundings.folder.join(file).to_string_lossy());
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_text = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    let text = is_text.then(|| surroundings.read(file)).transpose()?.map(|source| source.text);
    let has_a_header = |text: &String| {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        first.contains('\t') && readings(first).next().is_none()
    };
    let read = match text.filter(|text| !has_a_header(text)) {
        Some(text) => {
            reader.unit = "line";
            reader.read_text(&text, &stem)
        }
        None => {
            let purpose = Purpose {
                headings: Headings {
                    sure: &OF_CARDS,
                    likely: &OF_DECKS,
                    example: "deck,card,copies",
                },
                max_megabytes: 1,
                max_cells: 1_000_000,
                worksheet_option: "sheet",
                worksheet_example: &|name| {
                    format!("decks = {{ sheet = {}, … }}", serde_json::json!(name))
                },
            };
            reader.read_sheet(&Sheet::read(file, worksheet, &purpose, surroundings)?, &stem)
        }
    };
    let finished = read.and_then(|()| {
        let lists: Vec<_> =
            reader.drafts.iter().map(|draft| reader.finish(draft, &name)).collect::<Result<_>>()?;
        let is_unclear = |(place, list): &(usize, &Decklist)| {
            list.name.is_empty() || lists[..*place].iter().any(|other| other.name == list.name)
        };
        match lists.iter().enumerate().find(is_unclear) {
            Some((_, list)) => {
                Err(Error::input(format!("the deck {} has no name of its own", quote(&list.title)))
                    .fix("give the decks names that differ in their letters or digits."))
            }
            None if lists.is_empty() => {
                Err(Error::input("it has no deck").fix("list cards, as in `2 Fireball`."))
            }
            None => Ok(lists),
        }
    });
    finished.map_err(|error| error.within(&name))
}

/// A sheet that [`read_lists`] reads. No cell starts with a sign, which a spreadsheet would take for a formula.
pub fn as_csv<'a>(
    game: &GameSpec,
    decks: impl IntoIterator<Item = (&'a str, &'a Deck)>,
) -> Vec<u8> {
    let is_plain = |text: &str| text.starts_with(char::is_alphanumeric);
    let faction = (!game.factions.is_empty()).then_some(OF_FACTIONS[0]);
    let header = [OF_DECKS[0], OF_CARDS[0], OF_COPIES[0]].into_iter().chain(faction);
    let mut rows = vec![Vec::from_iter(header.map(String::from))];
    for (title, deck) in decks {
        let title = if is_plain(title) { title.into() } else { format!("Deck {title}") };
        for (card, copies) in deck.counts() {
            let row = &game.card_rows()[usize::from(card)];
            let name = if is_plain(&row.title) { &row.title } else { &row.name };
            let faction = deck.faction.map(|faction| game.factions[faction].clone());
            rows.push(
                [title.clone(), name.clone(), copies.to_string()]
                    .into_iter()
                    .chain(faction)
                    .collect(),
            );
        }
    }
    Sheet::as_csv(&rows, b',')
}
