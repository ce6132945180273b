//! A person's game in the terminal.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Read, Write};

use super::Table;
use super::sitting::Sitting;
use crate::engine::Question;
use crate::game::{Layout, Thing};
use crate::input::names;
use crate::report::table_text::{faces, table, wrapped};

/// No valid answer is this long.
const MAX_LINE: u64 = 4096;

const HELP: &str = "Type your move as it is numbered, or `hint`, `back`, `cards` or `quit`. A * marks what has changed.";

pub struct Terminal<'a> {
    pub input: io::StdinLock<'a>,
    pub output: io::StdoutLock<'a>,
    pub table: &'a Table<'a>,
    /// The cards whose faces have been printed.
    pub known: BTreeSet<String>,
}

enum Typed {
    Move(usize),
    Back,
    Quit,
}

/// What to type for each move. Moves that are numbers stand for themselves, as a second numbering would only mislead.
fn keys(question: &Question) -> (Vec<String>, bool) {
    let as_typed = |place| Vec::from_iter(question.parts(place).iter().map(ToString::to_string));
    let own = Vec::from_iter((0..question.moves.len()).map(|place| as_typed(place).join(" ")));
    let is_a_number = |name: &str| name.parse::<u32>().is_ok();
    match () {
        () if question.moves.iter().all(|name| is_a_number(name)) => (question.moves.clone(), true),
        () if (0..own.len())
            .all(|place| question.cell(place).is_some() && own[place].split(' ').count() == 2) =>
        {
            (own, true)
        }
        () => ((1..=question.moves.len()).map(|number| number.to_string()).collect(), false),
    }
}

/// Whether the moves are just the empty cells of a board, so that they need no list.
fn offers_the_empty_cells(question: &Question, layout: &Layout) -> bool {
    layout.areas.iter().flat_map(|area| &area.things).any(|(_, thing)| {
        let Thing::Board(rows) = thing else { return false };
        let is_empty = |place| {
            question
                .cell(place)
                .and_then(|(row, column)| thing.cell(row, column))
                .is_some_and(String::is_empty)
        };
        rows.iter().flatten().filter(|cell| cell.is_empty()).count() == question.moves.len()
            && (0..question.moves.len()).all(is_empty)
    })
}

impl Terminal<'_> {
    fn say(&mut self, indent: usize, text: &str) -> io::Result<()> {
        writeln!(self.output, "{}", wrapped(text, indent, indent + 2))
    }

    /// True if the game is played to its end.
    pub fn play(&mut self, sitting: &mut Sitting) -> io::Result<bool> {
        for line in &self.table.opening {
            writeln!(self.output, "{}", wrapped(line, 0, 0))?;
        }
        if !self.table.entry.spec.has_no_decisions {
            self.say(0, HELP)?;
        }
        let (mut headed, mut has_news) = (0, true);
        loop {
            let news = sitting
                .story()
                .1
                .iter()
                .filter(|_| has_news)
                .map(|(turn, sentence)| (*turn, Some(sentence)));
            for (turn, sentence) in news.chain(sitting.question().map(|_| (sitting.turn(), None))) {
                if std::mem::replace(&mut headed, turn) != turn {
                    writeln!(self.output, "\nTurn {turn}")?;
                }
                sentence.map_or(Ok(()), |sentence| self.say(2, sentence))?;
            }
            let (question, layouts) = (sitting.question(), sitting.layouts());
            if let Some((layout, before)) =
                layouts.as_ref().filter(|_| !self.table.entry.spec.has_no_decisions)
            {
                // The list of moves gives the faces of its own cards.
                let in_moves = BTreeSet::from_iter(question.iter().flat_map(|question| {
                    (0..question.moves.len())
                        .filter_map(|place| Some(question.card(place, layout)?.0))
                }));
                let new = layout.faces.keys().filter(|&card| self.known.insert(card.clone()));
                let new = Vec::from_iter(new.filter(|card| !in_moves.contains(card)));
                write!(
                    self.output,
                    "\n{}{}",
                    faces(layout, &new),
                    table(layout, before.as_ref(), Some(sitting.you))
                )?;
            }
            let Some(question) = question else { break };
            has_news =
                match self.ask(&question, layouts.as_ref().map(|(layout, _)| layout), sitting)? {
                    Typed::Move(place) => {
                        sitting.answer(place);
                        true
                    }
                    Typed::Back => {
                        let said = if sitting.take_back() {
                            "Your last move is taken back."
                        } else {
                            "You have made no move yet."
                        };
                        self.say(2, said).map(|()| false)?
                    }
                    Typed::Quit => {
                        return writeln!(
                            self.output,
                            "\nYou left the game in turn {}.",
                            sitting.turn()
                        )
                        .map(|()| false);
                    }
                };
        }
        writeln!(self.output, "\n{}", sitting.result(self.table.seats()).unwrap_or_default())
            .map(|()| true)
    }

    fn list_moves(&mut self, question: &Question, layout: Option<&Layout>) -> io::Result<()> {
        let (keys, stand_for_themselves) = keys(question);
        match (layout, question.asked()) {
            (None, _) => writeln!(self.output, "  {}", question.position)?,
            (Some(_), asked) => self.say(
                2,
                &format!("Choose{}", asked.map_or(":".into(), |asked| format!(": {asked}"))),
            )?,
        }
        if stand_for_themselves && question.cell(0).is_some() {
            let cells = match layout.is_some_and(|layout| offers_the_empty_cells(question, layout))
            {
                true => format!(" of an empty cell, such as `{}`.", keys[0]),
                false => format!(": {}", keys.join(", ")),
            };
            return self.say(4, &format!("Type a row and a column{cells}"));
        } else if stand_for_themselves {
            return self.say(4, &keys.join(" "));
        }
        for (place, (key, name)) in keys.iter().zip(&question.moves).enumerate() {
            let face = layout.and_then(|layout| question.card(place, layout));
            let face = face.map(|(_, face)| face.line()).filter(|line| !line.is_empty());
            writeln!(
                self.output,
                "{}",
                wrapped(
                    &format!(
                        "{key}. {name}{}",
                        face.map_or(String::new(), |line| format!(" – {line}"))
                    ),
                    4,
                    8
                )
            )?;
        }
        Ok(())
    }

    /// The end of the input quits.
    fn ask(
        &mut self,
        question: &Question,
        layout: Option<&Layout>,
        sitting: &Sitting,
    ) -> io::Result<Typed> {
        let (moves, (keys, stand_for_themselves)) = (&question.moves, keys(question));
        self.list_moves(question, layout)?;
        loop {
            write!(self.output, "  Your move: ")?;
            self.output.flush()?;
            let mut line = Vec::new();
            if self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(Typed::Quit);
            }
            let line = String::from_utf8_lossy(&line);
            let typed = line.trim_start_matches('\u{feff}').trim().trim_end_matches('.');
            let is_any = |words: &[&str]| words.iter().any(|word| names::same(typed, word));
            let is_like = |word: &String| {
                !names::word(typed).is_empty() && names::word(typed) == names::word(word)
            };
            // The numbers of the list come first, as a move may itself be a number.
            let exact = [&keys, moves]
                .into_iter()
                .find_map(|names| names.iter().position(|name| is_any(&[name])));
            if let Some(place) = exact.or_else(|| {
                (0..moves.len()).find(|&place| {
                    (stand_for_themselves && keys[place].contains(' ') && is_like(&keys[place]))
                        || (!typed.starts_with('-') && is_like(&moves[place]))
                })
            }) {
                return Ok(Typed::Move(place));
            } else if is_any(&["quit", "q", "exit"]) {
                return Ok(Typed::Quit);
            } else if is_any(&["help"]) {
                self.say(2, HELP)?;
            } else if is_any(&["back", "undo"]) {
                return Ok(Typed::Back);
            } else if let Some(layout) = layout.filter(|_| is_any(&["cards"])) {
                match faces(layout, &Vec::from_iter(layout.faces.keys())) {
                    none if none.is_empty() => {
                        self.say(2, "No card on the table has anything printed on it.")?
                    }
                    all => write!(self.output, "{all}")?,
                }
            } else if is_any(&["hint", "h", "?"]) {
                let place = sitting.session().advice(sitting.you);
                let key =
                    if stand_for_themselves { String::new() } else { format!("{}. ", keys[place]) };
                self.say(
                    2,
                    &format!("`{}` would play {key}{}.", self.table.adviser(), moves[place]),
                )?;
            } else {
                let typed = names::quote(typed);
                let wanted = match stand_for_themselves && question.cell(0).is_some() {
                    true => "the row and the column of a cell that you may choose",
                    false => "a number from the list",
                };
                self.say(
                    2,
                    &format!("{typed} is not one of the moves. Type {wanted}, `hint` or `quit`."),
                )?;
            }
        }
    }
}
