//! A flag and its key in a scenario, defined once.
//!
//! The command line's parser and help, the scenario's reader and schema, and the command that repeats a
//! study all come from the settings that a [`super::StudyKind`] lists. Those that several studies share
//! are here, and the others are in the file of their study.

use clap::Arg;

/// What a setting holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// A number, or text such as `"55%"` or `"1M"`.
    Number,
    /// It is on or off.
    Flag,
    /// A flag that is repeated, or a list in a scenario.
    List,
    /// One flag with commas between its values, or a list in a scenario.
    Commas,
    /// A flag of `KEY=VALUE` that is repeated, or a table in a scenario.
    Pairs,
    /// As `Pairs`, where the keys are the game's options.
    Rules,
    Variants,
    /// A file to write. It is no part of the question.
    Output,
    Game,
    StudyKind,
    Studies,
    Targets,
}

#[derive(Debug, Clone, Copy)]
pub struct Setting {
    /// Its name in a scenario.
    pub key: &'static str,
    pub shape: Shape,
    pub help: &'static str,
    /// With its dashes. It is empty for an argument that stands by itself.
    pub flag: &'static str,
    pub short: Option<&'static str>,
    /// What the help calls its value.
    pub value: &'static str,
    pub is_in_scenarios: bool,
    /// Adds the rules that tie it to other flags.
    pub constrain: fn(Arg) -> Arg,
}

impl Setting {
    pub const fn new(key: &'static str, shape: Shape, help: &'static str) -> Self {
        Self {
            key,
            shape,
            help,
            flag: "",
            short: None,
            value: "",
            is_in_scenarios: true,
            constrain: |arg| arg,
        }
    }

    /// On the command line it is `flag`, followed by what the help calls `value`.
    pub const fn typed(self, flag: &'static str, value: &'static str) -> Self {
        Self { flag, value, ..self }
    }

    /// The same setting, with the help that one study gives it.
    pub const fn about(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn constrained(self, constrain: fn(Arg) -> Arg) -> Self {
        Self { constrain, ..self }
    }

    pub const fn only_on_the_command_line(self) -> Self {
        Self { is_in_scenarios: false, ..self }
    }

    pub fn is_repeated(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Pairs | Shape::Rules | Shape::Variants)
    }
}

pub const PLAYER: &str = "NAME[:KEY=VALUE,…]";

pub const GAME: Setting = Setting::new(
    "game",
    Shape::Game,
    "The game, as `playtest games` names it, or the path of a .luau script",
)
.typed("", "GAME")
.constrained(|arg| arg.required(true))
.only_on_the_command_line();

pub const PLAYERS: Setting = Setting {
    short: Some("-p"),
    ..Setting::new(
        "players",
        Shape::List,
        "A player; repeat it for each seat. Given once, it fills all seats",
    )
    .typed("--player", PLAYER)
};

pub const RULES: Setting =
    Setting::new("rules", Shape::Rules, "Change a rule; repeatable").typed("--set", "KEY=VALUE");

pub const VARY: Setting = Setting::new(
    "vary",
    Shape::Pairs,
    "An option and its values, such as red_cost=6,8 or red_cost=4..14; repeat it for a grid",
)
.typed("--vary", "KEY=LIST");

pub const LEVEL: Setting = Setting::new("level", Shape::Text, "The level of play: best, learned or simple, or learned play by an expert, club or novice player [default: strongest, which is best or else learned]").typed("--level", "LEVEL");

pub const TRAINING: Setting = Setting::new("training", Shape::Number, "Games that a learned player trains on, or `off` for no learned play [default: up to five minutes' worth]").typed("--training", "N");

pub const MUST_BUY: Setting = Setting::new(
    "must_buy",
    Shape::Number,
    "Too strong, or a must-buy, starts at this multiple of an even share [default: 1.2]",
)
.typed("--must-buy", "TIMES");

pub const REAL_CHOICE: Setting = Setting::new(
    "real_choice",
    Shape::Number,
    "Sound, or a real choice, starts at this multiple of an even share [default: 1.02]",
)
.typed("--real-choice", "TIMES");

pub const GAMES: Setting = Setting::new(
    "games",
    Shape::Number,
    "How many games, such as 1000000, 1e6 or 1M [default: set by the game]",
)
.typed("--games", "N");

pub const PRECISION: Setting = Setting::new(
    "precision",
    Shape::Number,
    "Or play until shares are known this closely, such as 0.001 or 0.1%",
)
.typed("--precision", "P")
.constrained(|arg| arg.conflicts_with(GAMES.key));

pub const SEED: Setting =
    Setting::new("seed", Shape::Number, "The same seed gives the same games [default: 1]")
        .typed("--seed", "N");

pub const SINCE: Setting = Setting::new(
    "since",
    Shape::Text,
    "Go on from the study that `--out` wrote to this folder, and say what has moved",
)
.typed("--since", "DIR");

pub const FIXED_SEATS: Setting = Setting::new(
    "fixed_seats",
    Shape::Flag,
    "Keep the players in the seats given, instead of rotating them",
)
.typed("--fixed-seats", "");

pub const READINGS: Setting = Setting::new(
    "readings",
    Shape::Flag,
    "Repeat the study under each other reading of the rules, and say if the verdict holds",
)
.typed("--readings", "");

pub const STRATEGY: Setting = Setting::new(
    "strategy",
    Shape::Text,
    "Tune this player's parameters for its best result, and not the rules",
)
.typed("--strategy", PLAYER);
