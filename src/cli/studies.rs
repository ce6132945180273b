//! The commands that ask a study: one for each kind that `request` lists.

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, Subcommand};

use super::spread::Spread;
use crate::input::typed::Typed;
use crate::request::flags::FlagValues;
use crate::request::setting::Setting;
use crate::request::{KINDS, StudyKind, replay};

pub struct StudyCommand {
    pub asked: FlagValues,
    pub spread: Spread,
    pub within: Option<Typed>,
}

const WITHIN: &str = "within";

fn within() -> Arg {
    Arg::new(WITHIN).long(WITHIN).value_name("TIME").allow_hyphen_values(true).conflicts_with_all(["checkpoint", "shard", "cluster"]).help("Size the study to about this long, such as 30s or 2m, and print the command that repeats it")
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
            let heading = if kind.examples.len() == 1 { "Example:" } else { "Examples:" };
            let command = Command::new(kind.name)
                .about(kind.about)
                .after_help([&[heading], kind.examples].concat().join("\n  "))
                .args(kind.settings.iter().map(Setting::argument));
            if kind.has_long_runs { Spread::augment_args(command.arg(within())) } else { command }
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
        let within =
            kind.has_long_runs.then(|| matches.get_one::<String>(WITHIN).cloned()).flatten();
        Ok(Self {
            asked: FlagValues::read(kind, matches),
            spread,
            within: Typed::flag("--within", &within),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
