//! What each column of a log holds, from its heading, its cells and `--column`.

use std::collections::BTreeSet;

use super::headings::{Column, HEADINGS, Role, is_unsure, personal, recognise, words};
use super::table::{Row, Table};
use super::{Figure, Reading, cells};
use crate::error::{Error, Result};
use crate::input::names::{self, quote};

/// The flag that reads this heading in that role, in backticks.
pub fn mapping(role: &str, heading: &str) -> String {
    format!("`--column {}`", names::for_shell(&format!("{role}={heading}")))
}

const OTHER: Column = Column { role: Role::Other, player: None };

pub struct Columns {
    pub all: Vec<Column>,
    /// By their numbers, if the headings name people and not seats.
    pub people: Vec<String>,
    /// Those that `--column` names.
    named: Vec<usize>,
    unsure: Vec<usize>,
}

impl Columns {
    pub fn of(table: &Table, reading: &Reading) -> Result<Self> {
        let headings = table.headings.iter();
        let known = Vec::from_iter(
            headings.clone().map(|heading| recognise(heading, reading).unwrap_or(OTHER)),
        );
        let has = |role: Role| known.iter().any(|column| column.role == role);
        let by_its_cells = |(place, column): (usize, &Column)| {
            let words = words(&table.headings[place]);
            let is_numbered = || {
                table
                    .filled(place)
                    .all(|cell| cell.contains(|letter: char| letter.is_ascii_digit()))
            };
            match *column {
                Column { role: Role::Player, player: Some(_) }
                    if words.len() == 2 && has_numbers(table, place) =>
                {
                    Column { role: Role::Score, ..*column }
                }
                Column { role: Role::Players, .. } if !has_numbers(table, place) => OTHER,
                _ if matches!(&*words.concat(), "game" | "session")
                    && !has(Role::Play)
                    && is_numbered() =>
                {
                    Column { role: Role::Play, player: None }
                }
                column => column,
            }
        };
        let unsure = headings.enumerate().filter(|(_, heading)| is_unsure(heading));
        let mut columns = Self {
            all: known.iter().enumerate().map(by_its_cells).collect(),
            people: Vec::new(),
            named: Vec::new(),
            unsure: unsure.map(|(place, _)| place).collect(),
        };
        for typed in reading.columns {
            columns.name(typed, table, reading)?;
        }
        columns.find_people(table)?;
        columns.check(table, reading)?;
        Ok(columns)
    }

    pub fn place(&self, role: Role, player: Option<usize>) -> Option<usize> {
        self.all.iter().position(|column| *column == Column { role, player })
    }

    pub fn cell<'a>(&self, row: &'a Row, role: Role, player: Option<usize>) -> Option<&'a str> {
        // Some programs write every number of a column as `1.0`.
        row.cell(self.place(role, player)?).map(|cell| cell.strip_suffix(".0").unwrap_or(cell))
    }

    /// Whether a row has columns for each of its players.
    pub fn is_wide(&self) -> bool {
        self.all.iter().any(|column| column.player.is_some())
    }

    pub fn is_named(&self, column: usize) -> bool {
        self.named.contains(&column)
    }

    pub fn is_sure(&self, column: usize) -> bool {
        self.is_named(column) || !self.unsure.contains(&column)
    }

    fn headed<'a>(&self, table: &'a Table) -> impl Iterator<Item = (&'a String, Column)> {
        table
            .headings
            .iter()
            .zip(self.all.iter().copied())
            .filter(|(heading, _)| !heading.is_empty())
    }

    /// Each heading, with its role as `--column` would name it.
    pub fn described(&self, table: &Table, reading: &Reading) -> Vec<(String, String)> {
        let described = |Column { role, player }: Column| match (role.count(reading), player) {
            (Some(Figure::Event(name)), _) => format!("the event {name}"),
            (_, Some(_)) if !self.people.is_empty() => format!("one person's {}", role.name()),
            (_, Some(player)) => format!("p{} {}", player + 1, role.name()),
            _ if role == Role::Other => "only for --by and --where".into(),
            _ => role.name().into(),
        };
        self.headed(table).map(|(heading, column)| (heading.clone(), described(column))).collect()
    }

    /// The headings by which plays can be picked or grouped.
    pub fn fields(&self, table: &Table) -> Vec<String> {
        let own = self.headed(table).filter(|(_, column)| !column.role.is_of_a_player());
        let players = self.place(Role::Players, None).is_none().then(|| "players".into());
        own.map(|(heading, _)| heading.clone()).chain(players).collect()
    }

    fn person(&mut self, role: Role, name: String) -> Column {
        let known = self.people.iter().position(|known| *known == name);
        let player = known.unwrap_or(self.people.len());
        self.people.extend(known.is_none().then_some(name));
        Column { role, player: Some(player) }
    }

    /// From `ROLE=HEADING`, or the other way round.
    fn name(&mut self, typed: &str, table: &Table, reading: &Reading) -> Result<()> {
        let (left, right) = names::assignment(typed)?;
        let has = |typed: &str| table.headings.iter().any(|heading| names::same(typed, heading));
        let is_a_role = |typed: &str| recognise(typed, reading).is_some();
        let is_turned = has(left) && (!has(right) || (!is_a_role(left) && is_a_role(right)));
        let (role, heading) = if is_turned { (right, left) } else { (left, right) };
        let place =
            names::find(heading, table.headings.iter().map(String::as_str), "it has no column")?;
        let events =
            reading.game.iter().flat_map(|game| &game.events).map(|event| event.name.as_str());
        let roles = HEADINGS.iter().map(|(_, headings)| headings[0]).chain(events);
        let column = recognise(role, reading)
            .or_else(|| personal(role).map(|(role, name)| self.person(role, name)));
        let column = column.ok_or_else(|| {
            let error = names::find(role, roles, "a column cannot be read as").err();
            error
                .unwrap_or(Error::input("a column cannot be read so"))
                .fix("One player's column is as in `p1 score=HEADING` or `Ada score=HEADING`.")
        })?;
        self.all.iter_mut().filter(|known| **known == column).for_each(|known| *known = OTHER);
        self.all[place] = column;
        self.named.push(place);
        Ok(())
    }

    /// Finds headings such as `Ada` or `Ada Score`. They could as well be parts of one score, so they
    /// are taken for people only if the winners have those names.
    fn find_people(&mut self, table: &Table) -> Result<()> {
        if self.is_wide()
            || [Role::Player, Role::Seat].iter().any(|&role| self.place(role, None).is_some())
        {
            return Ok(());
        }
        let unknown =
            (0..self.all.len()).filter(|&place| self.all[place] == OTHER && !self.is_named(place));
        let with_roles = Vec::from_iter(
            unknown.clone().filter_map(|place| Some((place, personal(&table.headings[place])?))),
        );
        let scores = Vec::from_iter(
            with_roles
                .iter()
                .filter(|(_, (role, _))| *role == Role::Score)
                .map(|(place, _)| &table.headings[*place]),
        );
        let winners =
            self.place(Role::Winner, None).into_iter().flat_map(|column| table.filled(column));
        let winners = BTreeSet::from_iter(winners.map(|winner| words(winner).join(" ")));
        let bare = unknown.filter(|&place| has_numbers(table, place));
        let bare = Vec::from_iter(
            bare.map(|place| (place, (Role::Score, words(&table.headings[place]).join(" ")))),
        );
        let has_won = |(_, (_, name)): &(usize, (Role, String))| winners.contains(name);
        let found = match () {
            () if scores.len() > 1 && with_roles.iter().any(has_won) => with_roles.clone(),
            () if bare.len() > 1 && bare.iter().all(has_won) => bare,
            () if scores.len() > 1
                && self.place(Role::Score, None).is_none_or(|total| !self.is_named(total)) =>
            {
                let whole =
                    self.place(Role::Score, None).map_or("HEADING", |total| &table.headings[total]);
                return Err(Error::input(format!(
                    "{} and {} could be the scores of two players, or parts of one score",
                    quote(scores[0]),
                    quote(scores[1])
                ))
                .fix(format!(
                    "name each player's, as with {}, or the whole score, with {}.",
                    mapping(scores[0], scores[0]),
                    mapping("score", whole)
                )));
            }
            () => Vec::new(),
        };
        for (place, (role, name)) in found {
            self.all[place] = self.person(role, name);
        }
        Ok(())
    }

    fn check(&mut self, table: &Table, reading: &Reading) -> Result<()> {
        if self.is_wide() {
            let is_unused = |column: &&mut Column| {
                column.player.is_none()
                    && column.role.is_of_a_player()
                    && !matches!(column.role, Role::Winner | Role::First)
            };
            self.all.iter_mut().filter(is_unused).for_each(|column| *column = OTHER);
        }
        for (place, column) in self.all.iter().enumerate().filter(|(_, column)| **column != OTHER) {
            if let Some(earlier) = self.all[..place].iter().position(|earlier| earlier == column) {
                let [one, another] = [earlier, place].map(|place| quote(&table.headings[place]));
                return Err(Error::input(format!(
                    "both {one} and {another} could be the {}",
                    column.role.name()
                ))
                .fix(format!(
                    "rename one, or set it aside, as with {}.",
                    mapping("other", &table.headings[place])
                )));
            }
        }
        let gives_a_figure = |Column { role, .. }: &Column| {
            matches!(role, Role::Score | Role::Winner | Role::Place)
                || role.count(reading).is_some()
        };
        if !self.all.iter().any(gives_a_figure) {
            let headings =
                names::some_of(table.headings.iter().map(|heading| quote(heading)).collect(), 12);
            return Err(Error::input(format!(
                "none of {headings} is known as a score, a winner or a length"
            ))
            .fix("say which is, as with `--column score=HEADING` or `--column place=HEADING`."));
        }
        match self
            .place(Role::Score, None)
            .filter(|&column| !table.is_an_export && !self.is_named(column))
        {
            Some(column)
                if table.filled(column).count() > 1
                    && table.filled(column).all(cells::is_a_pair) =>
            {
                let heading = &table.headings[column];
                Err(Error::input(format!("each cell under {} could be two scores, or one less another", quote(heading)))
                    .fix(format!("give each player a column, `P1 score` and `P2 score`, or confirm the sums with {}.", mapping("score", heading))))
            }
            _ => Ok(()),
        }
    }
}

fn has_numbers(table: &Table, column: usize) -> bool {
    let mut cells = table.filled(column).peekable();
    cells.peek().is_some() && cells.all(|cell| cells::amount(cell, true).is_some())
}
