//! Tables for spreadsheets and data frames, written by polars.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use polars_core::prelude::{Column, DataFrame, NewChunkedArray, PolarsResult, StringChunked};
use polars_core::series::IntoSeries;
use polars_io::SerWriter;
use polars_io::prelude::{CsvWriter, ParquetWriter};

use crate::catalogue::Variant;
use crate::engine::{GameRecords, Seed};
use crate::error::{Error, Result};
use crate::game::{GameSpec, Outcome, Seat};
use crate::input::names::quote;
use crate::input::sheet::inert;
use crate::input::surroundings::Surroundings;
use crate::measure::Metric;
use crate::measure::data::Data;
use crate::stats::Estimate;
use crate::stored::{Draft, cannot_write};

/// The version of both kinds of table. Columns may be added within a version.
const FORMAT: u32 = 1;

fn texts<T: AsRef<str>>(name: &str, texts: impl Iterator<Item = Option<T>>) -> Column {
    StringChunked::from_iter_options(name.into(), texts).into_series().into()
}

/// A row for each figure, and a column for each key of its place.
pub fn tidy(title: &str, study: &str, data: &Data) -> Result<Vec<u8>> {
    let figures = &data.figures;
    let mut keys = Vec::new();
    for (key, _) in figures.iter().flat_map(|figure| &figure.at.0) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    let same = |name: &str, text: &str| texts(name, figures.iter().map(|_| Some(inert(text))));
    let number = |name: &str, end: fn(Estimate) -> f64| {
        Column::new(
            name.into(),
            figures.iter().map(|figure| figure.estimate.map(end)).collect::<Vec<_>>(),
        )
    };
    let mut columns = vec![
        Column::new("format".into(), vec![FORMAT; figures.len()]),
        same("title", title),
        same("study", study),
    ];
    for key in keys {
        let is_taken =
            ["format", "title", "study", "metric", "value", "low", "high"].contains(&key.as_str());
        columns.push(texts(
            &format!("{}{key}", if is_taken { "where." } else { "" }),
            figures.iter().map(|figure| figure.at.get(key).map(inert)),
        ));
    }
    columns.push(texts(
        "metric",
        figures.iter().map(|figure| Some(inert(&figure.metric.to_string()))),
    ));
    columns.extend([
        number("value", |estimate| estimate.value),
        number("low", |estimate| estimate.low),
        number("high", |estimate| estimate.high),
    ]);
    let mut bytes = Vec::new();
    let written = DataFrame::new(figures.len(), columns)
        .and_then(|mut frame| CsvWriter::new(&mut bytes).n_threads(1).finish(&mut frame));
    written
        .map(|()| bytes)
        .map_err(|error| Error::input(format!("cannot make a table of the figures: {error}")))
}

/// A file with a row for each game. It takes its name only once it is whole.
pub struct Record {
    pub draft: Draft,
    is_parquet: bool,
}

impl Record {
    pub fn open(path: &Path, surroundings: &Surroundings) -> Result<Self> {
        let is =
            |ending: &str| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(ending));
        if !is("parquet") && !is("csv") {
            return Err(Error::input(format!(
                "cannot tell the format of {}",
                quote(&path.to_string_lossy())
            ))
            .fix("end its name in `.parquet` or `.csv`."));
        }
        let draft = Draft::new(path)?;
        surroundings.check_output(path)?;
        Ok(Self { draft, is_parquet: is("parquet") })
    }

    /// Writes the whole file. `supply` is given a function to call with each page of games in turn.
    pub fn write(
        &self,
        layout: &RecordLayout,
        supply: impl FnOnce(&mut dyn FnMut(&[GameRecords]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let path = &self.draft.path;
        let failed = |error| cannot_write(path, &error);
        let frame = |records: &[GameRecords]| rows(layout, records).map_err(failed);
        let schema = frame(&[])?.schema().clone();
        let mut file = BufWriter::<&File>::new(self.draft.file());
        if self.is_parquet {
            let mut writer = ParquetWriter::new(&mut file)
                .set_parallel(false)
                .batched(&schema)
                .map_err(failed)?;
            supply(&mut |records| writer.write_batch(&frame(records)?).map_err(failed))?;
            writer.finish().map_err(failed)?;
        } else {
            let mut writer = CsvWriter::new(&mut file).batched(&schema).map_err(failed)?;
            supply(&mut |records| writer.write_batch(&frame(records)?).map_err(failed))?;
            writer.finish().map_err(failed)?;
        }
        file.flush().map_err(|error| cannot_write(path, &error))
    }
}

/// What decides the columns of a record, and what all its rows share.
pub struct RecordLayout<'a> {
    pub spec: &'a GameSpec,
    pub variant: &'a Variant,
    pub seed: Seed,
    /// Whether the scores are written as integers.
    pub are_scores_whole: bool,
}

/// Seats are counted from 1, as a replay names them.
fn rows(layout: &RecordLayout, records: &[GameRecords]) -> PolarsResult<DataFrame> {
    let RecordLayout { spec: GameSpec { events, .. }, variant, seed, are_scores_whole } = *layout;
    let games: Vec<_> = records.iter().flat_map(|record| &record.games).collect();
    let numbers = (records.first().map_or(0, |record| record.first)..).take(games.len());
    let rotation = variant.rotation();
    let outcomes = games.iter().map(|(played, _)| played.outcome);
    let result = |outcome: Option<Outcome>| match outcome {
        None => "unfinished",
        Some(outcome) if outcome.has_no_winner() => "no_winner",
        Some(outcome) if outcome.is_shared() => "draw",
        Some(_) => "win",
    };
    let (seats, of_seat) =
        (Seat::all(rotation.seats), |name: &str, seat: Seat| format!("{name}_{}", seat.0 + 1));
    let players: Vec<String> = variant.players.iter().map(|player| inert(&player.name)).collect();
    let mut columns = vec![
        Column::new("format".into(), vec![FORMAT; games.len()]),
        Column::new("seed".into(), vec![seed.0; games.len()]),
        Column::new(
            "number".into(),
            numbers.clone().map(|number| number as i64).collect::<Vec<_>>(),
        ),
    ];
    columns.extend(seats.clone().map(|seat| {
        texts(
            &of_seat("player", seat),
            numbers.clone().map(|number| {
                Some(&players[rotation.player_at(seat, rotation.place_of(number).1)])
            }),
        )
    }));
    columns.push(texts("result", outcomes.clone().map(|outcome| Some(result(outcome)))));
    columns.push(Column::new(
        "winner".into(),
        outcomes
            .clone()
            .map(|outcome| Some(i32::from(outcome?.winners.only()?.0) + 1))
            .collect::<Vec<_>>(),
    ));
    columns.push(Column::new(
        "turns".into(),
        games.iter().map(|(played, _)| played.turns as i32).collect::<Vec<_>>(),
    ));
    for seat in seats {
        columns.push(Column::new(
            of_seat("share", seat).into(),
            outcomes.clone().map(|outcome| Some(outcome?.share(seat))).collect::<Vec<_>>(),
        ));
        let name = of_seat("score", seat).into();
        let scores = games.iter().map(|(_, scores)| Some((*scores)?[seat.index()]));
        columns.push(match are_scores_whole {
            true => Column::new(name, scores.map(|score| Some(score? as i32)).collect::<Vec<_>>()),
            false => Column::new(name, scores.collect::<Vec<_>>()),
        });
    }
    for (event, declared) in events.iter().enumerate() {
        let name = Metric::Event(declared.name.clone()).to_string();
        let counts = records
            .iter()
            .flat_map(|record| record.counts.chunks_exact(events.len()))
            .map(|counts| counts[event] as i64);
        columns.push(Column::new(name.into(), counts.collect::<Vec<_>>()));
    }
    let winners = outcomes.map(|outcome| Some(outcome?.winners.iter().count() as i32));
    columns.push(Column::new("winners".into(), winners.collect::<Vec<_>>()));
    columns.extend(Seat::all(rotation.seats).flat_map(|seat| sides(layout.spec, records, seat)));
    DataFrame::new(games.len(), columns)
}

/// The columns of a seat's team, faction and payoff, in a game that has them.
fn sides(spec: &GameSpec, records: &[GameRecords], seat: Seat) -> Vec<Column> {
    let own = records.iter().flat_map(|record| &record.seats).map(|seats| seats.get(seat.index()));
    let name = |kind: &str| format!("{kind}_{}", seat.0 + 1);
    let mut columns = Vec::new();
    if !spec.teams.is_empty() {
        let teams = own.clone().map(|own| Some(inert(spec.teams.get(own?.team)?)));
        columns.push(texts(&name("team"), teams));
    }
    if !spec.factions.is_empty() {
        let factions = own.clone().map(|own| Some(inert(spec.factions.get(own?.faction?)?)));
        columns.push(texts(&name("faction"), factions));
    }
    if spec.game_type.payoffs.is_some() {
        let payoffs: Vec<_> = own.map(|own| own?.payoff).collect();
        columns.push(Column::new(name("payoff").into(), payoffs));
    }
    columns
}
