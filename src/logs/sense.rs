//! Whether the plays of a spreadsheet make sense as they were read. One odd play is a slip, but many
//! show that a column is not what its heading suggested.

use super::columns::{Columns, mapping};
use super::headings::Role;
use super::table::Table;
use super::{Draft, Play, Reading, Scoring, WinnersByScore};
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::input::names::quote;

/// Fewer plays than this cannot show that winners and scores are at odds.
const ENOUGH_PLAYS: usize = 6;
const MINUTES_IN_A_DAY: f64 = 1440.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Misfit {
    TooMany,
    PersonTwice,
    /// Its seats repeat, or skip one.
    Seats,
    /// Its only row has a seat after the first.
    Alone,
}

struct Sheet<'a> {
    plays: Vec<&'a Play>,
    table: &'a Table,
    columns: &'a Columns,
}

pub fn check(drafts: &[Draft], table: &Table, columns: &Columns, reading: &Reading) -> Result<()> {
    let sheet = Sheet { plays: drafts.iter().map(|draft| &draft.play).collect(), table, columns };
    for misfit in [Misfit::TooMany, Misfit::PersonTwice, Misfit::Seats, Misfit::Alone] {
        let unfit = Vec::from_iter(drafts.iter().filter(|draft| draft.misfit == Some(misfit)));
        if (unfit.len() > 1 && 4 * unfit.len() > drafts.len())
            || (unfit.len() == 1 && drafts.len() == 1)
        {
            return Err(sheet.misread(misfit, &unfit));
        }
    }
    sheet.check_seats()?;
    sheet.check_minutes()?;
    if reading.scoring.is_none() { sheet.check_winners() } else { Ok(()) }
}

impl Sheet<'_> {
    fn column(&self, role: Role) -> Option<(usize, &str)> {
        let column = self.columns.all.iter().position(|column| column.role == role)?;
        Some((column, &self.table.headings[column]))
    }

    fn misread(&self, misfit: Misfit, unfit: &[&Draft]) -> Error {
        let (fault, suspect) = match misfit {
            Misfit::TooMany => (format!("more than {MAX_SEATS} players"), Role::Play),
            Misfit::PersonTwice => ("one player twice".into(), Role::Player),
            Misfit::Seats => ("seats that repeat or skip one".into(), Role::Seat),
            Misfit::Alone => ("a later seat and no other player".into(), Role::Seat),
        };
        let mut suspects = vec![suspect, Role::Play];
        suspects.dedup();
        let aside =
            suspects.into_iter().filter_map(|role| Some(mapping("other", self.column(role)?.1)));
        let aside = Vec::from_iter(aside).join(" or ");
        let or_aside = if aside.is_empty() {
            aside
        } else {
            format!(", or set a misread one aside with {aside}")
        };
        Error::input(format!(
            "as its columns are read, {} of {} plays have {fault}, such as the one at {}",
            unfit.len(),
            self.plays.len(),
            unfit[0].play.place
        ))
        .fix(format!(
            "name the column that numbers the plays with `--column play=HEADING`{or_aside}."
        ))
    }

    /// A `position` is a seat only if the results show that it is no finishing place.
    fn check_seats(&self) -> Result<()> {
        let Some((_, heading)) =
            self.column(Role::Seat).filter(|&(column, _)| !self.columns.is_sure(column))
        else {
            return Ok(());
        };
        let first_leads = |play: &&Play| {
            let first = play.participants.iter().find(|one| one.seat == Some(0))?;
            if play.is_contested() {
                return Some([first.has_won; 2]);
            }
            let (own, scores) = (first.score?, play.scores()?);
            Some([
                scores.iter().all(|&score| score <= own),
                scores.iter().all(|&score| score >= own),
            ])
        };
        let plays = Vec::from_iter(self.plays.iter().filter_map(first_leads));
        let mostly =
            |end: usize| 4 * plays.iter().filter(|leads| leads[end]).count() > 3 * plays.len();
        if !mostly(0) && !mostly(1) {
            return Ok(());
        }
        Err(Error::input(format!("{} could be the seat or the finishing place", quote(heading)))
            .fix(format!(
                "say which, with {} or {}.",
                mapping("place", heading),
                mapping("seat", heading)
            )))
    }

    fn check_minutes(&self) -> Result<()> {
        let minutes =
            Vec::from_iter(self.plays.iter().filter_map(|play| super::Figure::Minutes.of(play)));
        let unbelievable =
            minutes.iter().filter(|minutes| !(0.25..=MINUTES_IN_A_DAY).contains(*minutes));
        match self.column(Role::Minutes) {
            Some((column, heading))
                if !self.columns.is_named(column) && 2 * unbelievable.count() > minutes.len() =>
            {
                Err(Error::input(format!(
                    "if {} is in minutes, most plays last over a day or mere seconds",
                    quote(heading)
                ))
                .fix(format!(
                    "confirm it with {}, or set it aside with {}.",
                    mapping("minutes", heading),
                    mapping("other", heading)
                )))
            }
            _ => Ok(()),
        }
    }

    fn check_winners(&self) -> Result<()> {
        let marks = WinnersByScore::of(self.plays.iter().copied());
        let winners = self.column(Role::Winner).or(self.column(Role::Place));
        let Some(((winners, heading), (scores, score))) = winners.zip(self.column(Role::Score))
        else {
            return Ok(());
        };
        let is_vouched_for = self.columns.is_named(winners) && self.columns.is_named(scores);
        if marks.plays < ENOUGH_PLAYS || marks.scoring() != Scoring::Other || is_vouched_for {
            return Ok(());
        }
        Err(Error::input(format!(
            "the winners under {} do not follow the scores: of {} plays, the highest score won {} and the lowest {}",
            quote(heading), marks.plays, marks.highest, marks.lowest
        ))
        .fix(format!(
            "if the scores do not decide this game, add `--scoring other`. Otherwise set the misread column aside, with {} or {}.",
            mapping("other", heading),
            mapping("other", score)
        )))
    }
}
