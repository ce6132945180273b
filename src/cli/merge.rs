//! `merge`: the findings of a study that was played in shards.

use std::path::{Path, PathBuf};

use clap::Parser;

use super::arguments::{Arguments, Command};
use super::flags::Common;
use super::session::{Reply, Session};
use super::spread::GameSource;
use crate::error::{Error, Result};
use crate::executor;
use crate::input::names::quote;

/// The study is asked again, and finds its games already played. A shard may come from anywhere,
/// so only its question is taken from it: never an output path, or permission to run a program.
pub fn merge(places: &[PathBuf], allows_programs: bool, session: &Session) -> Result<Reply> {
    let journal = Box::new(executor::gather(places, &session.catalogue.surroundings)?);
    let unknown = Error::input(format!(
        "the shards ask {}, which this release cannot",
        quote(&journal.stamp.command)
    ))
    .fix("merge them with the release that played them.");
    let words = shell_words::split(&journal.stamp.command).unwrap_or_default();
    let then = Arguments::try_parse_from(words).map_err(|_| unknown.clone())?;
    let memory = session.common.memory.clone().or(then.common.memory);
    let session = Session {
        common: &Common { memory, ..session.common.clone() },
        catalogue: &session.catalogue.within(Path::new(""), allows_programs),
        ..session.with(session.plan)
    };
    match then.command {
        Command::Report { scenarios, .. } => {
            scenarios.allowing(allows_programs).report(GameSource::Merged(journal), &session)
        }
        Command::Study(study) => {
            GameSource::Merged(journal).study(&study.asked.request, &Default::default(), &session)
        }
        _ => Err(unknown),
    }
}
