//! From the rows of a log to its plays. A row is one player's part of a play, or a whole play.

use rustc_hash::FxHashMap;

use super::columns::{self, Column, Role};
use super::{Log, Participant, Play, Reading, Table, cells};
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::input::names::{self, quote};

type Row = (String, Vec<String>);

struct Reader<'a> {
    table: &'a Table,
    reading: &'a Reading<'a>,
    columns: Vec<Column>,
    problems: Vec<String>,
    /// Whether `P1` was taken for the first seat.
    has_numbered_seats: bool,
    /// Whether the column of winners, and that of first players, has a 0, and a 2.
    digits: [[bool; 2]; 2],
    /// The last seat that is ever named as the winner.
    last_winner: Option<usize>,
}

pub fn plays(table: Table, reading: &Reading) -> Result<Log> {
    let columns = columns::of(&table, reading)?;
    let gives_a_figure = |role: Role| {
        matches!(role, Role::Score | Role::Winner | Role::Place) || role.count(reading).is_some()
    };
    if !columns.iter().any(|column| gives_a_figure(column.role)) {
        let headings =
            names::some_of(table.headings.iter().map(|heading| quote(heading)).collect(), 12);
        return Err(Error::input(format!(
            "none of {headings} is known as a score, a winner or a length"
        ))
        .fix("say which is, as with `--column score=HEADING`."));
    }
    let mut reader = Reader {
        table: &table,
        reading,
        columns,
        problems: table.problems.clone(),
        has_numbered_seats: false,
        digits: Default::default(),
        last_winner: None,
    };
    let column =
        |role| table.rows.iter().filter_map(|row| reader.cell(row, role, None)).collect::<Vec<_>>();
    let last_winner = column(Role::Winner)
        .into_iter()
        .filter_map(|cell| cells::seat(cell, reader.seat_titles()))
        .max();
    let digits = [Role::Winner, Role::First]
        .map(|role| ["0", "2"].map(|digit| column(role).contains(&digit)));
    (reader.digits, reader.last_winner) = (digits, last_winner);
    let groups = reader.groups()?;
    let summed =
        Vec::from_iter((0..reader.columns.len()).map(|column| reader.is_summed(column, &groups)));
    let plays = groups.iter().filter_map(|rows| reader.play(rows, &summed)).collect();
    let headed =
        || table.headings.iter().zip(&reader.columns).filter(|(heading, _)| !heading.is_empty());
    let fields = headed()
        .filter(|(_, column)| !column.role.is_of_a_player())
        .map(|(heading, _)| heading.clone());
    let players = reader.place(Role::Players, None).is_none().then(|| "players".into());
    let numbered = reader.has_numbered_seats.then(|| {
        "Player 1 is taken to have the first seat, player 2 the second, and so on.".into()
    });
    Ok(Log {
        plays,
        columns: headed()
            .map(|(heading, column)| (heading.clone(), column.described(reading)))
            .collect(),
        fields: fields.chain(players).collect(),
        assumptions: table.assumptions.iter().cloned().chain(numbered).collect(),
        problems: reader.problems,
        ..Log::default()
    })
}

impl<'a> Reader<'a> {
    fn place(&self, role: Role, player: Option<usize>) -> Option<usize> {
        self.columns.iter().position(|column| *column == Column { role, player })
    }

    fn cell(&self, (_, cells): &'a Row, role: Role, player: Option<usize>) -> Option<&'a str> {
        // Some programs write every number of a column as `1.0`.
        let cell = &cells[self.place(role, player)?];
        Some(cell.strip_suffix(".0").unwrap_or(cell)).filter(|cell| !cells::is_blank(cell))
    }

    fn is_wide(&self) -> bool {
        self.columns.iter().any(|column| column.player.is_some())
    }

    /// The rows of each play. A blank play, date or version is that of the row above.
    fn groups(&self) -> Result<Vec<Vec<&'a Row>>> {
        let has = |role| self.place(role, None).is_some();
        if self.is_wide() || ![Role::Play, Role::Seat, Role::Player].into_iter().any(has) {
            return Ok(self.table.rows.iter().map(|row| vec![row]).collect());
        } else if !has(Role::Play) && !has(Role::Seat) && !has(Role::Date) {
            return Err(Error::input("nothing tells which rows belong to one play").fix(
                "add a column `play` with its number, or name one with `--column play=HEADING`.",
            ));
        }
        let (mut groups, mut places) = (Vec::<Vec<&Row>>::new(), FxHashMap::default());
        let mut key = [""; 3];
        for row in &self.table.rows {
            for (part, role) in key.iter_mut().zip([Role::Play, Role::Date, Role::Version]) {
                *part = self.cell(row, role, None).unwrap_or(part);
            }
            let mut place = *places.entry(key).or_insert(groups.len());
            // With no number for the play, the next one starts where a seat or a player comes again.
            let is_again = |role| {
                let cell = self.cell(row, role, None);
                cell.is_some()
                    && groups.get(place).is_some_and(|rows| {
                        rows.iter().any(|other| self.cell(other, role, None) == cell)
                    })
            };
            if !has(Role::Play) && (is_again(Role::Seat) || is_again(Role::Player)) {
                place = groups.len();
                places.insert(key, place);
            }
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(row);
        }
        Ok(groups)
    }

    /// Turns and events are each player's own, and add up, if most plays with several have different ones.
    fn is_summed(&self, column: usize, groups: &[Vec<&Row>]) -> bool {
        let differs = |rows: &Vec<&Row>| {
            let filled = Vec::from_iter(
                rows.iter().map(|row| &row.1[column]).filter(|cell| !cells::is_blank(cell)),
            );
            (filled.len() > 1).then(|| filled.iter().any(|cell| *cell != filled[0]))
        };
        let all = Vec::from_iter(groups.iter().filter_map(differs));
        let different = all.iter().filter(|&&differs| differs).count();
        matches!(self.columns[column].role, Role::Turns | Role::Event(_))
            && 4 * different > all.len()
    }

    /// What cannot be read is named, and counts as blank.
    fn read<T>(
        &mut self,
        row: &'a Row,
        (role, player): (Role, Option<usize>),
        read: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let cell = self.cell(row, role, player)?;
        let value = read(cell);
        if value.is_none() {
            let heading = quote(&self.table.headings[self.place(role, player)?]);
            self.problems.push(format!(
                "{} has something under {heading} that cannot be read, so that counts as blank.",
                row.0
            ));
        }
        value
    }

    fn seat_titles(&self) -> &'a [String] {
        self.reading.game.map_or(&[], |game| &game.seat_titles)
    }

    fn participant(
        &mut self,
        (row, player): (&'a Row, Option<usize>),
        counts_from_0: bool,
    ) -> Participant {
        let (titles, has_points) = (self.seat_titles(), self.table.has_decimal_points);
        let text = |role| self.cell(row, role, player).map(String::from);
        let (name, faction, team) = (text(Role::Player), text(Role::Faction), text(Role::Team));
        Participant {
            name,
            faction,
            team,
            seat: self.read(row, (Role::Seat, player), |cell| {
                if counts_from_0 { cell.parse().ok() } else { cells::seat(cell, titles) }
            }),
            score: self.read(row, (Role::Score, player), |cell| cells::amount(cell, has_points)),
            has_won: false,
        }
    }

    /// Those whom a cell names: by name, faction, team or seat, or by their number in a wide sheet.
    fn named_in(
        &self,
        cell: &str,
        all: &[Participant],
        sources: &[(&Row, Option<usize>)],
    ) -> Option<Vec<usize>> {
        let one = |text: &str| {
            let seat = cells::seat(text, self.seat_titles());
            let is_named = |&place: &usize| {
                let Participant { name, faction, team, .. } = &all[place];
                [name, faction, team].into_iter().flatten().any(|own| names::same(own, text))
            };
            let is_seated =
                |&place: &usize| seat.is_some() && seat == sources[place].1.or(all[place].seat);
            let found = [
                Vec::from_iter((0..all.len()).filter(is_named)),
                Vec::from_iter((0..all.len()).filter(is_seated)),
            ];
            found.into_iter().find(|found| !found.is_empty())
        };
        let parts = cell.split([',', ';', '&', '/', '+']).flat_map(|part| part.split(" and "));
        one(cell).or_else(|| {
            Some(parts.map(|part| one(part.trim())).collect::<Option<Vec<_>>>()?.concat())
        })
    }

    /// Those who are marked in a column, if anybody is. A cell says yes or no of its own player, or names some.
    fn marked(
        &mut self,
        role: Role,
        all: &[Participant],
        sources: &[(&'a Row, Option<usize>)],
    ) -> Option<Vec<usize>> {
        let everybody = || Vec::from_iter(0..all.len());
        let is_shared =
            sources.iter().all(|source| std::ptr::eq(source.0, sources[0].0)) && all.len() > 1;
        // A column of 1s and 0s says yes and no. One of 1s and 2s names seats, or gives each row its place.
        let [has_zero, has_two] = self.digits[usize::from(role == Role::First)];
        let names_seats = has_two || (is_shared && !has_zero);
        let filled =
            Vec::from_iter(sources.iter().filter_map(|&(row, _)| self.cell(row, role, None)));
        let gives_places =
            role == Role::Place || (has_two && filled.iter().any(|cell| *cell != filled[0]));
        let own =
            sources.iter().enumerate().map(|(place, &(row, player))| (row, player, vec![place]));
        let cells = own.chain(is_shared.then(|| (sources[0].0, None, everybody())));
        let mut marked = None;
        for (row, player, whose) in Vec::from_iter(
            cells.filter(|(_, player, whose)| !is_shared || player.is_some() || whose.len() > 1),
        ) {
            let Some(cell) = self.cell(row, role, player) else { continue };
            let is_a_seat = cell == "1" && player.is_none() && names_seats;
            let found = match cells::mark(cell).filter(|_| !is_a_seat) {
                _ if gives_places => {
                    cells::seat(cell, &[]).map(|place| if place == 0 { whose } else { Vec::new() })
                }
                Some(is_marked) => Some(if is_marked { whose } else { Vec::new() }),
                None if cells::is_a_draw(cell) && role == Role::Winner => Some(whose),
                None => self.named_in(cell, all, sources),
            };
            if let Some(found) = self.read(row, (role, player), |_| found.clone()) {
                marked.get_or_insert_with(Vec::new).extend(found);
            }
        }
        marked
    }

    /// The row and the columns of each participant.
    fn sources(
        &mut self,
        rows: &[&'a Row],
        players: Option<usize>,
    ) -> Vec<(&'a Row, Option<usize>)> {
        let row = rows[0];
        let is_there = |&player: &usize| {
            self.columns.iter().any(|column| {
                column.player == Some(player) && self.cell(row, column.role, Some(player)).is_some()
            })
        };
        let has_only_a_winner = !self
            .columns
            .iter()
            .any(|column| column.role.is_of_a_player() && column.role != Role::Winner);
        let numbered = match () {
            () if self.is_wide() => Vec::from_iter((0..MAX_SEATS).filter(is_there)),
            () if has_only_a_winner && rows.len() == 1 => match self.last_winner {
                Some(last @ 1..) => Vec::from_iter(0..players.unwrap_or(last + 1)),
                _ => return vec![(row, None)],
            },
            () => return rows.iter().map(|&row| (row, None)).collect(),
        };
        numbered.into_iter().map(|player| (row, Some(player))).collect()
    }

    fn seat(&mut self, place: &str, all: &mut [Participant], sources: &[(&'a Row, Option<usize>)]) {
        let first = self.marked(Role::First, all, sources).filter(|first| !first.is_empty());
        let has_seats =
            self.columns.iter().any(|column| matches!(column.role, Role::Seat | Role::First));
        let count = all.len();
        match first.as_deref() {
            _ if all.iter().all(|one| one.seat.is_some()) => {}
            Some([first, others @ ..]) if others.iter().all(|other| other == first) => {
                all[*first].seat = Some(0)
            }
            None if !has_seats && sources[0].1.is_some() => {
                self.has_numbered_seats = true;
                all.iter_mut().enumerate().for_each(|(seat, one)| one.seat = Some(seat));
            }
            Some(_) => {
                self.problems.push(format!("{place} has several first players, so none counts."))
            }
            None => {}
        }
        let free =
            Vec::from_iter((0..count).filter(|&seat| all.iter().all(|one| one.seat != Some(seat))));
        let mut unseated = Vec::from_iter(all.iter_mut().filter(|one| one.seat.is_none()));
        match (&free[..], &mut unseated[..]) {
            _ if count == 1 => {}
            ([seat], [last]) => last.seat = Some(*seat),
            (free, unseated) if free.len() != unseated.len() => {
                self.problems.push(format!(
                    "{place} has seats that do not run from 1 to {count}, so they count as blank."
                ));
                all.iter_mut().for_each(|one| one.seat = None);
            }
            _ => {}
        }
    }

    fn play(&mut self, rows: &[&'a Row], summed: &[bool]) -> Option<Play> {
        let place = rows[0].0.clone();
        let has_players =
            |cell: &str| cell.parse().ok().filter(|players| (1..=MAX_SEATS).contains(players));
        let players =
            rows.iter().find_map(|row| self.read(row, (Role::Players, None), has_players));
        let mut sources = self.sources(rows, players);
        let is_filled = |&(row, player): &(&Row, Option<usize>)| {
            player.is_some()
                || self.columns.iter().any(|column| {
                    column.role.is_of_a_player() && self.cell(row, column.role, None).is_some()
                })
        };
        sources.retain(is_filled);
        if sources.len() > MAX_SEATS {
            self.problems.push(format!(
                "{place} starts a play with more than {MAX_SEATS} players, which is left out."
            ));
            return None;
        }
        let has_seat = |seat: usize| {
            sources
                .iter()
                .any(|&(row, player)| self.cell(row, Role::Seat, player) == Some(&seat.to_string()))
        };
        let counts_from_0 = (0..sources.len()).all(has_seat);
        let mut participants =
            Vec::from_iter(sources.iter().map(|&source| self.participant(source, counts_from_0)));
        let mut winners = None;
        if !sources.is_empty() {
            self.seat(&place, &mut participants, &sources);
            winners = self
                .marked(Role::Winner, &participants, &sources)
                .or_else(|| self.marked(Role::Place, &participants, &sources));
        }
        winners.iter().flatten().for_each(|&winner| participants[winner].has_won = true);
        let mut play = Play {
            players: players.or(Some(participants.len()).filter(|&count| count > 1)),
            has_result: winners.is_some(),
            place,
            participants,
            ..Play::default()
        };
        self.add_fields(&mut play, rows, summed);
        let says_nothing = !play.has_result
            && play.counts.is_empty()
            && play.participants.iter().all(|one| one.score.is_none());
        self.problems.extend(
            says_nothing.then(|| {
                format!("{} has no winner, score or length, so it is left out.", play.place)
            }),
        );
        (!says_nothing).then_some(play)
    }

    fn add_fields(&mut self, play: &mut Play, rows: &[&'a Row], summed: &[bool]) {
        let has_points = self.table.has_decimal_points;
        for (place, Column { role, .. }) in self
            .columns
            .clone()
            .into_iter()
            .enumerate()
            .filter(|(_, column)| !column.role.is_of_a_player())
        {
            let heading = &self.table.headings[place];
            let cell = rows.iter().map(|row| &row.1[place]).find(|cell| !cells::is_blank(cell));
            play.fields.extend(cell.map(|cell| (heading.clone(), cell.clone())));
            let Some(figure) = role.count(self.reading) else { continue };
            let count = |cell: &str| match role {
                Role::Minutes => cells::minutes(cell),
                _ => cells::amount(cell, has_points).filter(|&count| count >= 0.0),
            };
            let counts =
                Vec::from_iter(rows.iter().filter_map(|row| self.read(row, (role, None), count)));
            let Some(&first) = counts.first() else { continue };
            if !summed[place] && counts.iter().any(|&count| count != first) {
                self.problems.push(format!(
                    "{} starts a play whose rows differ under {}, so the first counts.",
                    play.place,
                    quote(heading)
                ));
            }
            let count = if summed[place] { counts.iter().sum() } else { first };
            // No play takes no time, so a length of 0 was not noted.
            play.counts
                .extend((count > 0.0 || matches!(role, Role::Event(_))).then_some((figure, count)));
        }
    }
}
