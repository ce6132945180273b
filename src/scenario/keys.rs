//! The keys of a scenario file. The reader and the schema both work from these.

use crate::request::Kind::{self, *};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// A number, or text such as `"55%"` or `"1M"`.
    Number,
    Flag,
    /// One value, or a list of them.
    List,
    Game,
    StudyKind,
    Rules,
    /// Keys of the user's choice, each with one value or a list.
    Pairs,
    Studies,
    Targets,
    Variants,
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    /// The studies that take it. With none named, all do.
    pub kinds: &'static [Kind],
}

const fn key(name: &'static str, shape: Shape, kinds: &'static [Kind], about: &'static str) -> Key {
    Key { name, shape, about, kinds }
}

/// At the top of the file these hold for every study that takes them. A study can give its own.
pub const SHARED: [Key; 7] = [
    key(
        "players",
        Shape::List,
        &[Run, Solve, Worth, Compare, Tournament, Replay, Audit, Tune],
        "A player for each seat, or one for all",
    ),
    key("rules", Shape::Rules, &[], "Options of the game, as --set gives them"),
    key(
        "games",
        Shape::Number,
        &[Run, Worth, Compare, Claims, Tournament, Audit, Tune],
        "Games for each variant or matchup, and the most that check may play",
    ),
    key(
        "precision",
        Shape::Number,
        &[Run, Worth, Compare, Claims, Tournament],
        "Play until shares are known this closely, instead of a number of games",
    ),
    key(
        "seed",
        Shape::Number,
        &[Run, Worth, Compare, Claims, Tournament, Replay, Audit, Tune],
        "The same seed gives the same games",
    ),
    key(
        "fixed_seats",
        Shape::Flag,
        &[Run, Solve, Compare, Replay],
        "Keep the players in the seats given",
    ),
    key(
        "readings",
        Shape::Flag,
        &[Run, Worth, Compare],
        "Repeat the study under each other reading of the rules",
    ),
];

pub const SCENARIO: [Key; 8] = [
    key(
        "game",
        Shape::Game,
        &[],
        "The game, as `playtest games` names it, or the path of a script",
    ),
    key("title", Shape::Text, &[], "The heading of the report"),
    key("about", Shape::Text, &[], "A paragraph under the heading"),
    key("tolerance", Shape::Number, &[], "How far a figure may move from the baseline"),
    key("threads", Shape::Number, &[], "Threads to use, unless the command line says"),
    key(
        "memory",
        Shape::Text,
        &[],
        "What the solver may use, such as 8GB, unless the command line says",
    ),
    key("study", Shape::Studies, &[], "The questions. With none, the scenario is one run"),
    key("target", Shape::Targets, &[], "What check holds the figures to"),
];

pub const STUDY: [Key; 17] = [
    key("kind", Shape::StudyKind, &[], "The command that asks this question"),
    key("id", Shape::Text, &[], "Its name, for targets and files. The default is its kind"),
    key("item", Shape::Text, &[Worth], "The item whose worth is asked"),
    key("prices", Shape::List, &[Worth], "Prices to try, such as \"4..14\" or [6, 8]"),
    key("level", Shape::Text, &[Worth, Tune], "Only this level of play: best or simple"),
    key("must_buy", Shape::Number, &[Worth], "A must-buy starts at this multiple of an even share"),
    key(
        "real_choice",
        Shape::Number,
        &[Worth],
        "A real choice starts at this multiple of an even share",
    ),
    key(
        "vary",
        Shape::Pairs,
        &[Compare, Tune],
        "Options and their values, such as { red_cost = \"4..14\" }",
    ),
    key("variant", Shape::Variants, &[Compare], "Named variants, each with its own rules or game"),
    key("rule", Shape::Text, &[Claims], "Only the claims about this rule"),
    key("only", Shape::List, &[Audit], "Only these checks"),
    key(
        "thresholds",
        Shape::Pairs,
        &[Audit],
        "Where a figure starts to be a flaw, such as { seats = \"3%\" }",
    ),
    key(
        "targets",
        Shape::Pairs,
        &[Tune],
        "What to tune for, such as { first_seat_share = \"48%..52%\" }",
    ),
    key("strategy", Shape::Text, &[Tune], "Tune this player's parameters, and not the rules"),
    key("candidates", Shape::Number, &[Tune], "The most candidates to try"),
    key("number", Shape::Number, &[Replay], "Which game to replay, counted from 0"),
    key(
        "record",
        Shape::Text,
        &[Run],
        "A .csv or .parquet file in the report's folder, with a row for each game",
    ),
];

pub const VARIANT: [Key; 3] = [
    key("name", Shape::Text, &[], "What the variant is called"),
    key("game", Shape::Game, &[], "A game or script of its own"),
    key("rules", Shape::Rules, &[], "Options of its own"),
];

pub const TARGET: [Key; 6] = [
    key("metric", Shape::Text, &[], "The figure, such as first_seat_share or turns.mean"),
    key("study", Shape::Text, &[], "The id of its study. With none, a plain run of the scenario"),
    key("where", Shape::Pairs, &[], "Which price, variant or matchup, such as { price = 6 }"),
    key("min", Shape::Number, &[], "The least that it may be"),
    key("max", Shape::Number, &[], "The most that it may be"),
    key("title", Shape::Text, &[], "What the target is for, in your words"),
];

impl Key {
    pub fn applies_to(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }
}
