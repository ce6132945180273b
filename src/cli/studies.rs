//! The commands that ask a study: one for each kind that `request` lists.

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};

use super::spread::Spread;
use crate::request::flags::FlagValues;
use crate::request::{KINDS, StudyKind, replay};

pub struct StudyCommand {
    pub asked: FlagValues,
    pub spread: Spread,
}

fn kind_named(name: &str) -> Option<&'static StudyKind> {
    KINDS.iter().copied().find(|kind| kind.name == name)
}

impl Subcommand for StudyCommand {
    fn augment_subcommands(program: Command) -> Command {
        // `replay` comes last, so that the help shows it next to `play`.
        let mut kinds = KINDS.to_vec();
        kinds.sort_by_key(|&kind| *kind == replay::KIND);
        program.subcommands(kinds.into_iter().map(|kind| {
            let command = (kind.flags.declare)(Command::new(kind.name));
            if kind.has_long_runs { Spread::augment_args(command) } else { command }
        }))
    }

    fn augment_subcommands_for_update(program: Command) -> Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        kind_named(name).is_some()
    }
}

impl FromArgMatches for StudyCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (kind, matches) = matches
            .subcommand()
            .and_then(|(name, matches)| Some((kind_named(name)?, matches)))
            .ok_or_else(|| clap::Error::new(ErrorKind::InvalidSubcommand))?;
        let spread =
            if kind.has_long_runs { Spread::from_arg_matches(matches)? } else { Spread::default() };
        Ok(Self { asked: (kind.flags.read)(matches)?, spread })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
