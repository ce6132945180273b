//! The keys of a scenario file. The reader and the schema both work from these.

use crate::request::{KINDS, StudyKind};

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
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

/// At the top of the file these hold for every study that takes them. A study can give its own.
pub const SHARED: [Key; 7] = [
    key("players", Shape::List, "A player for each seat, or one for all"),
    key("rules", Shape::Rules, "Options of the game, as --set gives them"),
    key(
        "games",
        Shape::Number,
        "Games for each variant or matchup, and the most that check may play",
    ),
    key(
        "precision",
        Shape::Number,
        "Play until shares are known this closely, instead of a number of games",
    ),
    key("seed", Shape::Number, "The same seed gives the same games"),
    key("fixed_seats", Shape::Flag, "Keep the players in the seats given"),
    key("readings", Shape::Flag, "Repeat the study under each other reading of the rules"),
];

pub const SCENARIO: [Key; 8] = [
    key("game", Shape::Game, "The game, as `playtest games` names it, or the path of a script"),
    key("title", Shape::Text, "The heading of the report"),
    key("about", Shape::Text, "A paragraph under the heading"),
    key("tolerance", Shape::Number, "How far a figure may move from the baseline"),
    key("threads", Shape::Number, "Threads to use, unless the command line says"),
    key(
        "memory",
        Shape::Text,
        "What the solver may use, such as 8GB, unless the command line says",
    ),
    key("study", Shape::Studies, "The questions. With none, the scenario is one run"),
    key("target", Shape::Targets, "What check holds the figures to"),
];

pub const STUDY: [Key; 30] = [
    key("kind", Shape::StudyKind, "The command that asks this question"),
    key("id", Shape::Text, "Its name, for targets and files. The default is its kind"),
    key("item", Shape::Text, "The item whose worth is asked"),
    key("prices", Shape::List, "Prices to try, such as \"4..14\" or [6, 8]"),
    key("level", Shape::Text, "The level of play: strongest, best, learned or simple"),
    key("training", Shape::Number, "Games that a learned player trains on, or \"off\""),
    key("must_buy", Shape::Number, "A must-buy starts at this multiple of an even share"),
    key("real_choice", Shape::Number, "A real choice starts at this multiple of an even share"),
    key("vary", Shape::Pairs, "Options and their values, such as { red_cost = \"4..14\" }"),
    key(
        "fix",
        Shape::Text,
        "A .csv file in the report's folder, for the sheet with better numbers",
    ),
    key(
        "columns",
        Shape::List,
        "Those that a repair may change, as --vary gives them; or those of a log, as --column does",
    ),
    key("variant", Shape::Variants, "Named variants, each with its own rules or game"),
    key("figure", Shape::Text, "What the question is about: fairness, length or a metric"),
    key("rule", Shape::Text, "Only the claims about this rule"),
    key("only", Shape::List, "Only these checks"),
    key(
        "thresholds",
        Shape::Pairs,
        "Where a figure starts to be a flaw, such as { seats = \"3%\" }",
    ),
    key("targets", Shape::Pairs, "What to tune for, such as { first_seat_share = \"48%..52%\" }"),
    key(
        "across",
        Shape::Text,
        "Hold the targets at every value of an option, such as \"players\" or \"players=2..4\"",
    ),
    key("strategy", Shape::Text, "Tune this player's parameters, and not the rules"),
    key("candidates", Shape::Number, "The most candidates to try"),
    key("file", Shape::List, "A log of real plays, or several exports"),
    key("scoring", Shape::Text, "What decides a play: highest, lowest, cooperative or other"),
    key("sheet", Shape::Text, "Its worksheet"),
    key("where", Shape::Pairs, "Only the plays with these values, such as { version = 3 }"),
    key("by", Shape::Text, "The column that groups the plays"),
    key("names", Shape::Flag, "Let the findings name a player"),
    key("fit", Shape::List, "Options or parameters whose values are to agree with the plays"),
    key("number", Shape::Number, "Which game to replay, counted from 0"),
    key("seat", Shape::Number, "Whose view a replay is told from, counted from 1"),
    key(
        "record",
        Shape::Text,
        "A .csv or .parquet file in the report's folder, with a row for each game",
    ),
];

pub const VARIANT: [Key; 3] = [
    key("name", Shape::Text, "What the variant is called"),
    key("game", Shape::Game, "A game or script of its own"),
    key("rules", Shape::Rules, "Options of its own"),
];

pub const TARGET: [Key; 6] = [
    key("metric", Shape::Text, "The figure, such as first_seat_share or turns.mean"),
    key("study", Shape::Text, "The id of its study. With none, a plain run of the scenario"),
    key("where", Shape::Pairs, "Which price, variant or matchup, such as { price = 6 }"),
    key("min", Shape::Number, "The least that it may be"),
    key("max", Shape::Number, "The most that it may be"),
    key("title", Shape::Text, "What the target is for, in your words"),
];

impl Key {
    /// The studies that name it among their keys. If none does, all take it.
    pub fn kinds(&self) -> impl Iterator<Item = &'static StudyKind> {
        KINDS.iter().copied().filter(|kind| kind.takes(self.name))
    }

    pub fn applies_to(&self, kind: &StudyKind) -> bool {
        kind.takes(self.name) || self.kinds().next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::{KINDS, SHARED, STUDY};

    #[test]
    fn each_key_that_a_study_takes_is_declared() {
        for name in KINDS.iter().flat_map(|kind| kind.keys) {
            assert!(SHARED.iter().chain(&STUDY).any(|key| key.name == *name), "{name}");
        }
    }
}
