//! From the rows of a log to its plays. A row is one player's part of a play, or a whole play.

use super::cells::{self, Clock};
use super::columns::{Columns, mapping};
use super::headings::{Column, Role};
use super::sense::Misfit;
use super::table::{Row, Table};
use super::{Draft, Participant, Play, Reading, key};
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::input::names::quote;

/// Where one participant's cells are: their row and, in a wide sheet, their number.
type Source<'a> = (&'a Row, Option<usize>);

/// What a column of winners or of first players holds as a whole.
#[derive(Clone, Copy, Default)]
struct Marks {
    has_a_0: bool,
    has_a_2: bool,
    /// Its cells are names, even where one such as `D` or `L` could be a draw or a loss.
    has_names: bool,
}

struct Reader<'a> {
    table: &'a Table,
    reading: &'a Reading<'a>,
    columns: &'a Columns,
    winners: Marks,
    first_players: Marks,
    clock: Clock,
    /// By column, whether the rows of a play add up.
    summed: Vec<bool>,
    /// The last seat that is ever named as the winner.
    last_winner: Option<usize>,
    /// Whether `P1` was taken for the first seat.
    has_numbered_seats: bool,
    /// The play that is being read.
    draft: Draft,
}

pub fn drafts(
    table: &Table,
    columns: &Columns,
    groups: &[Vec<&Row>],
    reading: &Reading,
    assumptions: &mut Vec<String>,
) -> Result<Vec<Draft>> {
    let titles = reading.game.map_or(&[][..], |game| &game.seat_titles);
    let winners = table.rows.iter().filter_map(|row| columns.cell(row, Role::Winner, None));
    let mut reader = Reader {
        table,
        reading,
        columns,
        winners: Marks::of(Role::Winner, columns, groups),
        first_players: Marks::of(Role::First, columns, groups),
        clock: clock(table, columns)?,
        summed: Vec::new(),
        last_winner: winners.filter_map(|cell| cells::seat(cell, titles)).max(),
        has_numbered_seats: false,
        draft: Draft::default(),
    };
    reader.summed = (0..columns.all.len()).map(|column| reader.is_summed(column, groups)).collect();
    let drafts = groups.iter().map(|rows| reader.draft(rows)).collect();
    assumptions.extend(reader.has_numbered_seats.then(|| {
        "Player 1 is taken to have the first seat, player 2 the second, and so on.".into()
    }));
    assumptions.extend(
        (reader.clock == Clock::Minutes)
            .then(|| "A time such as 45:30 is taken as minutes and seconds.".into()),
    );
    Ok(drafts)
}

fn clock(table: &Table, columns: &Columns) -> Result<Clock> {
    let Some(column) = columns.place(Role::Minutes, None) else { return Ok(Clock::Hours) };
    let heading = &table.headings[column];
    Clock::of(table.filled(column)).or(columns.is_named(column).then_some(Clock::Minutes)).ok_or_else(|| {
        Error::input(format!("the times under {} could be minutes and seconds, hours and minutes, or times of day", quote(heading)))
            .fix(format!("{} reads minutes and seconds, and {} sets them aside. Write hours as `5h 30m`.", mapping("minutes", heading), mapping("other", heading)))
    })
}

impl Marks {
    fn of(role: Role, columns: &Columns, groups: &[Vec<&Row>]) -> Self {
        let is_a_name = |cell: &str, rows: &[&Row]| {
            let naming = columns.all.iter().enumerate().filter(|(_, column)| {
                matches!(column.role, Role::Player | Role::Faction | Role::Team)
            });
            let own =
                naming.flat_map(|(column, _)| rows.iter().filter_map(move |row| row.cell(column)));
            own.chain(columns.people.iter().map(String::as_str)).any(|name| key(name) == key(cell))
        };
        let (mut marks, mut named, mut marked) = (Self::default(), Vec::new(), 0);
        for rows in groups {
            for cell in rows.iter().filter_map(|row| columns.cell(row, role, None)) {
                marks.has_a_0 |= cell == "0";
                marks.has_a_2 |= cell == "2";
                marked += usize::from(cells::mark(cell).is_some() || cells::is_a_draw(cell));
                named.extend(is_a_name(cell, rows).then_some(cell));
            }
        }
        let are_several = named.iter().any(|name| *name != named[0]);
        marks.has_names = named.len() + usize::from(are_several || columns.is_wide()) > marked
            && named.iter().any(|name| name.parse::<u32>().is_err());
        marks
    }
}

impl<'a> Reader<'a> {
    fn cell(&self, row: &'a Row, role: Role, player: Option<usize>) -> Option<&'a str> {
        self.columns.cell(row, role, player)
    }

    /// Turns and events are each player's own, and add up, if most plays with several have different ones.
    fn is_summed(&self, column: usize, groups: &[Vec<&Row>]) -> bool {
        let differs = |rows: &Vec<&Row>| {
            let filled = Vec::from_iter(rows.iter().filter_map(|row| row.cell(column)));
            (filled.len() > 1).then(|| filled.iter().any(|cell| *cell != filled[0]))
        };
        let all = Vec::from_iter(groups.iter().filter_map(differs));
        let different = all.iter().filter(|&&differs| differs).count();
        matches!(self.columns.all[column].role, Role::Turns | Role::Event(_))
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
            let heading = quote(&self.table.headings[self.columns.place(role, player)?]);
            self.draft.problems.push(format!(
                "{} has something under {heading} that cannot be read, so that counts as blank.",
                row.place
            ));
        }
        value
    }

    fn seat_titles(&self) -> &'a [String] {
        self.reading.game.map_or(&[], |game| &game.seat_titles)
    }

    fn participant(&mut self, (row, player): Source<'a>, counts_from_0: bool) -> Participant {
        let (titles, has_points) = (self.seat_titles(), self.table.has_decimal_points);
        let text = |role| self.cell(row, role, player).map(String::from);
        let (name, faction, team) = (text(Role::Player), text(Role::Faction), text(Role::Team));
        let name = name.or_else(|| self.columns.people.get(player?).cloned());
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
    fn named_in(&self, cell: &str, all: &[Participant], sources: &[Source]) -> Option<Vec<usize>> {
        let one = |text: &str| {
            let seat = cells::seat(text, self.seat_titles());
            let is_named = |&place: &usize| {
                let Participant { name, faction, team, .. } = &all[place];
                [name, faction, team].into_iter().flatten().any(|own| key(own) == key(text))
            };
            let number = |place: usize| sources[place].1.filter(|_| self.columns.people.is_empty());
            let is_seated =
                |&place: &usize| seat.is_some() && seat == number(place).or(all[place].seat);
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
        sources: &[Source<'a>],
    ) -> Option<Vec<usize>> {
        let everybody = || Vec::from_iter(0..all.len());
        let is_shared =
            sources.iter().all(|source| std::ptr::eq(source.0, sources[0].0)) && all.len() > 1;
        // A column of 1s and 0s says yes and no. One of 1s and 2s names seats, or gives each row its place.
        let Marks { has_a_0, has_a_2, has_names } =
            if role == Role::First { self.first_players } else { self.winners };
        let names_seats = has_a_2 || (is_shared && !has_a_0);
        let filled =
            Vec::from_iter(sources.iter().filter_map(|&(row, _)| self.cell(row, role, None)));
        let gives_places =
            role == Role::Place || (has_a_2 && filled.iter().any(|cell| *cell != filled[0]));
        let own =
            sources.iter().enumerate().map(|(place, &(row, player))| (row, player, vec![place]));
        let cells = own.chain(is_shared.then(|| (sources[0].0, None, everybody())));
        let mut marked = None;
        for (row, player, whose) in Vec::from_iter(
            cells.filter(|(_, player, whose)| !is_shared || player.is_some() || whose.len() > 1),
        ) {
            let Some(cell) = self.cell(row, role, player) else { continue };
            let is_a_seat = cell == "1" && player.is_none() && names_seats;
            let named = self.named_in(cell, all, sources).filter(|_| has_names && player.is_none());
            let found = match cells::mark(cell).filter(|_| !is_a_seat) {
                _ if gives_places => {
                    cells::seat(cell, &[]).map(|place| if place == 0 { whose } else { Vec::new() })
                }
                _ if named.is_some() => named,
                // Among names, a lone letter is more likely a slip than a mark.
                _ if has_names
                    && player.is_none()
                    && cell.len() == 1
                    && !is_a_seat
                    && cells::seat(cell, &[]).is_none() =>
                {
                    None
                }
                Some(false) if cells::is_a_loss(cell) && role == Role::Winner => {
                    self.draft.losers += whose.len();
                    Some(Vec::new())
                }
                Some(is_marked) => Some(if is_marked { whose } else { Vec::new() }),
                None if cells::is_a_draw(cell) && role == Role::Winner => {
                    self.draft.is_drawn = true;
                    Some(whose)
                }
                None => self.named_in(cell, all, sources),
            };
            if let Some(found) = self.read(row, (role, player), |_| found.clone()) {
                marked.get_or_insert_with(Vec::new).extend(found);
            }
        }
        marked
    }

    /// The row and the columns of each participant.
    fn sources(&mut self, rows: &[&'a Row], players: Option<usize>) -> Vec<Source<'a>> {
        let row = rows[0];
        let is_there = |&player: &usize| {
            self.columns.all.iter().any(|column| {
                column.player == Some(player) && self.cell(row, column.role, Some(player)).is_some()
            })
        };
        let has_only_a_winner = !self
            .columns
            .all
            .iter()
            .any(|column| column.role.is_of_a_player() && column.role != Role::Winner);
        let numbered = match () {
            () if self.columns.is_wide() => Vec::from_iter((0..MAX_SEATS).filter(is_there)),
            () if has_only_a_winner && rows.len() == 1 => match self.last_winner {
                Some(last @ 1..) => Vec::from_iter(0..players.unwrap_or(last + 1)),
                _ => return vec![(row, None)],
            },
            () => return rows.iter().map(|&row| (row, None)).collect(),
        };
        numbered.into_iter().map(|player| (row, Some(player))).collect()
    }

    fn seat(&mut self, place: &str, all: &mut [Participant], sources: &[Source<'a>]) {
        let first = self.marked(Role::First, all, sources).filter(|first| !first.is_empty());
        let has_seats =
            self.columns.all.iter().any(|column| matches!(column.role, Role::Seat | Role::First));
        let count = all.len();
        match first.as_deref() {
            _ if all.iter().all(|one| one.seat.is_some()) => {}
            Some([first, others @ ..]) if others.iter().all(|other| other == first) => {
                all[*first].seat = Some(0)
            }
            None if !has_seats && sources[0].1.is_some() && self.columns.people.is_empty() => {
                self.has_numbered_seats = true;
                all.iter_mut().enumerate().for_each(|(seat, one)| one.seat = Some(seat));
            }
            Some(_) => self
                .draft
                .problems
                .push(format!("{place} has several first players, so none counts.")),
            None => {}
        }
        let free =
            Vec::from_iter((0..count).filter(|&seat| all.iter().all(|one| one.seat != Some(seat))));
        let mut unseated = Vec::from_iter(all.iter_mut().filter(|one| one.seat.is_none()));
        match (&free[..], &mut unseated[..]) {
            (free, _) if count == 1 => {
                self.draft.misfit =
                    (!free.is_empty() && unseated.is_empty()).then_some(Misfit::Alone)
            }
            ([seat], [last]) => last.seat = Some(*seat),
            (free, unseated) if free.len() != unseated.len() => {
                self.draft.problems.push(format!(
                    "{place} has seats that do not run from 1 to {count}, so they count as blank."
                ));
                all.iter_mut().for_each(|one| one.seat = None);
                self.draft.misfit = Some(Misfit::Seats);
            }
            _ => {}
        }
    }

    fn draft(&mut self, rows: &[&'a Row]) -> Draft {
        let Row { scoring, is_ignored, .. } = *rows[0];
        let problems = rows.iter().flat_map(|row| row.problems.clone()).collect();
        self.draft = Draft { scoring, is_ignored, problems, ..Draft::default() };
        let mut play = self.play(rows);
        self.add_fields(&mut play, rows);
        let fault = match self.draft.misfit {
            Some(Misfit::TooMany) => {
                Some(format!("starts a play with more than {MAX_SEATS} players"))
            }
            Some(Misfit::PersonTwice) => Some("starts a play that has one player twice".into()),
            _ => None,
        };
        self.draft.is_left_out = fault.is_some();
        self.draft
            .problems
            .extend(fault.map(|fault| format!("{} {fault}, so it is left out.", play.place)));
        Draft { play, ..std::mem::take(&mut self.draft) }
    }

    fn play(&mut self, rows: &[&'a Row]) -> Play {
        let place = rows[0].place.clone();
        let has_players =
            |cell: &str| cell.parse().ok().filter(|players| (1..=MAX_SEATS).contains(players));
        let players =
            rows.iter().find_map(|row| self.read(row, (Role::Players, None), has_players));
        let mut sources = self.sources(rows, players);
        let is_filled = |&(row, player): &(&Row, Option<usize>)| {
            player.is_some()
                || self.columns.all.iter().any(|column| {
                    column.role.is_of_a_player() && self.cell(row, column.role, None).is_some()
                })
        };
        sources.retain(is_filled);
        if sources.len() > MAX_SEATS {
            self.draft.misfit = Some(Misfit::TooMany);
            return Play { place, ..Play::default() };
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
        // A designer who plays every seat has one name for all, and seats or factions tell those apart.
        let is_twin = |(later, one): (usize, &Participant)| {
            let who = |one: &Participant| (one.name.clone(), one.seat, one.faction.clone());
            one.name.is_some() && participants[..later].iter().any(|other| who(other) == who(one))
        };
        if !self.table.is_an_export && participants.iter().enumerate().any(is_twin) {
            self.draft.misfit = Some(Misfit::PersonTwice);
        }
        Play {
            players: players.or(Some(participants.len()).filter(|&count| count > 1)),
            has_result: winners.is_some(),
            place,
            participants,
            ..Play::default()
        }
    }

    fn add_fields(&mut self, play: &mut Play, rows: &[&'a Row]) {
        let has_points = self.table.has_decimal_points;
        let (clock, columns) = (self.clock, self.columns.all.iter().enumerate());
        for (place, &Column { role, .. }) in
            columns.filter(|(_, column)| !column.role.is_of_a_player())
        {
            let (heading, is_summed) = (&self.table.headings[place], self.summed[place]);
            let cell = rows.iter().find_map(|row| row.cell(place));
            let cell = cell.map(|cell| if role == Role::Date { cells::day(cell) } else { cell });
            play.fields.extend(cell.map(|cell| (heading.clone(), cell.into())));
            let Some(figure) = role.count(self.reading) else { continue };
            let count = |cell: &str| match role {
                Role::Minutes => cells::minutes(cell, clock),
                _ => cells::amount(cell, has_points).filter(|&count| count >= 0.0),
            };
            let counts =
                Vec::from_iter(rows.iter().filter_map(|row| self.read(row, (role, None), count)));
            let Some(&first) = counts.first() else { continue };
            if !is_summed && counts.iter().any(|&count| count != first) {
                self.draft.problems.push(format!(
                    "{} starts a play whose rows differ under {}, so the first counts.",
                    play.place,
                    quote(heading)
                ));
            }
            let count = if is_summed { counts.iter().sum() } else { first };
            // No play takes no time, so a length of 0 was not noted.
            play.counts
                .extend((count > 0.0 || matches!(role, Role::Event(_))).then_some((figure, count)));
        }
    }
}
