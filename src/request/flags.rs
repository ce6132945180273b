//! Settings on the command line: their flags, and the request that those make.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::setting::{Setting, Shape};
use super::{Request, StudyKind, run, train};
use crate::input::typed::{Origin, Typed};

/// What a study's command asks for.
pub struct FlagValues {
    pub request: Request,
    pub outputs: Outputs,
}

/// The files that a study's own flags name.
#[derive(Default)]
pub struct Outputs {
    /// It is to have a row for each game.
    pub record: Option<PathBuf>,
    /// It is to have the trained player.
    pub save: Option<PathBuf>,
}

impl Setting {
    pub fn argument(&self) -> Arg {
        let arg = Arg::new(self.key)
            .long(self.flag.strip_prefix("--"))
            .short(self.short.and_then(|short| short.chars().last()))
            .help(self.help);
        let valued = arg.clone().value_name(self.value);
        (self.constrain)(match self.shape {
            Shape::Flag => arg.action(ArgAction::SetTrue),
            Shape::Number => valued.allow_negative_numbers(true),
            Shape::Output => valued.value_parser(value_parser!(PathBuf)),
            _ if self.is_repeated() => valued.action(ArgAction::Append),
            _ => valued,
        })
    }

    /// An error names the flag, unless the value stands by itself or is one of several, and so is quoted.
    fn values(&self, matches: &ArgMatches) -> Vec<Typed> {
        let is_named = !self.flag.is_empty() && !self.is_repeated() && self.shape != Shape::Game;
        let origin = if is_named { Origin::Flag(self.flag) } else { Origin::Argument };
        match self.shape {
            Shape::Output => Vec::new(),
            Shape::Flag => Vec::from_iter(matches.get_flag(self.key).then(Typed::default)),
            _ => (matches.get_many::<String>(self.key).into_iter().flatten())
                .map(|text| Typed { text: text.clone(), origin: origin.clone() })
                .collect(),
        }
    }
}

impl FlagValues {
    pub fn read(kind: &'static StudyKind, matches: &ArgMatches) -> Self {
        let request =
            kind.settings.iter().fold(Request::new(kind, Typed::default()), |request, setting| {
                request.with(setting, setting.values(matches))
            });
        let file = |setting: Setting| {
            kind.takes(&setting).then(|| matches.get_one(setting.key).cloned()).flatten()
        };
        Self { request, outputs: Outputs { record: file(run::RECORD), save: file(train::SAVE) } }
    }
}
