//! Every figure that a study gives, with its key in tables, targets and baselines, and its unit.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::figures::Figures;
use crate::game::{GameSpec, MAX_SEATS};
use crate::stats::Estimate;

/// The names of the seats and players, in order.
pub const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];

const _: () = assert!(MAX_SEATS <= ORDINALS.len());

/// What kind of number a metric is. The first three are parts of 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A part of the wins in finished games.
    Share,
    /// The part of all games in which something happened.
    Rate,
    /// Any other part of 1.
    Proportion,
    /// The mean of a count per game, which one rare game can move by any amount.
    Mean,
    /// Any other number, such as a quantile of the length.
    Number,
}

/// Declares [`Metric`], so that each metric with a fixed key is given in one line.
macro_rules! metrics {
    (
        of_a_table {
            $($(#[$table_doc:meta])* $table:ident($table_key:literal, $table_unit:ident, $estimate:expr),)*
        }
        others {
            $($(#[$other_doc:meta])* $other:ident($other_key:literal, $other_unit:ident),)*
        }
    ) => {
        /// A figure that a study gives. It is shown and stored as its key, such as `turns.mean`.
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        pub enum Metric {
            /// The share of a seat, counted from 0.
            SeatShare(usize),
            /// The share of a player, counted from 0.
            PlayerShare(usize),
            $($(#[$table_doc])* $table,)*
            /// How often the event of this name happens in a game.
            Event(String),
            $($(#[$other_doc])* $other,)*
            /// The share of a player who may buy the item of this name, against one who may not.
            ItemWorth(String),
            /// How much a variant or a rule changes a metric.
            Difference(Box<Metric>),
            /// A metric with the rule that a claim is about.
            With(Box<Metric>),
            /// A metric without the rule that a claim is about.
            Without(Box<Metric>),
            /// The figure of this name under another reading of the rules. It is for tables only.
            Reading(String),
            /// A key that another release stored in a baseline. It is kept as it is.
            Unknown(String),
        }

        /// The metrics that every table of players has, besides its shares and events.
        const OF_A_TABLE: &[Metric] = &[$(Metric::$table),*];

        impl Metric {
            fn with_fixed_key(key: &str) -> Option<Self> {
                match key {
                    $($table_key => Some(Self::$table),)*
                    $($other_key => Some(Self::$other),)*
                    _ => None,
                }
            }

            /// A difference has the unit of what it is a difference of.
            pub fn unit(&self) -> Unit {
                match self {
                    $(Self::$table => Unit::$table_unit,)*
                    $(Self::$other => Unit::$other_unit,)*
                    Self::SeatShare(_) | Self::PlayerShare(_) | Self::ItemWorth(_) => Unit::Share,
                    Self::Event(_) => Unit::Mean,
                    Self::Difference(of) | Self::With(of) | Self::Without(of) => of.unit(),
                    Self::Reading(_) | Self::Unknown(_) => Unit::Number,
                }
            }

            /// Its estimate at one table of players, if the figures of that table have one.
            pub fn estimate(&self, figures: &Figures) -> Option<Estimate> {
                let estimate: fn(&Figures) -> Option<Estimate> = match self {
                    $(Self::$table => $estimate,)*
                    Self::SeatShare(seat) => return figures.seats.get(*seat)?.share,
                    Self::PlayerShare(player) => return figures.players.get(*player)?.share,
                    Self::Event(name) => {
                        return figures.events.iter().find(|(event, _)| event == name)?.1;
                    }
                    _ => return None,
                };
                estimate(figures)
            }
        }

        impl fmt::Display for Metric {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    $(Self::$table => out.write_str($table_key),)*
                    $(Self::$other => out.write_str($other_key),)*
                    Self::SeatShare(seat) => write!(out, "{}_seat_share", ORDINALS[*seat]),
                    Self::PlayerShare(0) => out.write_str("share"),
                    Self::PlayerShare(player) => write!(out, "{}_player_share", ORDINALS[*player]),
                    Self::Event(name) => write!(out, "events.{name}"),
                    Self::ItemWorth(name) => write!(out, "worth.{name}"),
                    Self::Difference(of) => write!(out, "difference.{of}"),
                    Self::With(of) => write!(out, "with.{of}"),
                    Self::Without(of) => write!(out, "without.{of}"),
                    Self::Reading(name) => write!(out, "readings.{name}"),
                    Self::Unknown(key) => out.write_str(key),
                }
            }
        }
    };
}

metrics! {
    of_a_table {
        /// The largest distance of a seat's share from the even share.
        Unfairness("unfairness", Proportion, Figures::unfairness),
        DrawRate("draw_rate", Rate, |figures| figures.draw_rate),
        NoWinnerRate("no_winner_rate", Rate, |figures| figures.no_winner_rate),
        UnfinishedRate("unfinished_rate", Rate, |figures| figures.unfinished_rate),
        /// Only the solver gives it.
        EndlessRate("endless_rate", Rate, |figures| figures.endless_rate),
        MeanTurns("turns.mean", Mean, |figures| figures.turns.mean),
        MedianTurns("turns.median", Number, |figures| figures.turns.median),
        P99Turns("turns.p99", Number, |figures| figures.turns.p99),
    }
    others {
        // Comparisons and claims.
        FirstSeatEdge("first_seat_edge", Proportion),
        WinnerChanged("winner_changed", Rate),
        // The worth of an item.
        BuyRate("buy_rate", Rate),
        // Tournaments.
        Rating("rating", Share),
        AgainstTheRest("against_the_rest", Share),
        // Audits.
        TurnsTail("turns.tail", Number),
        AgainstRandom("against_random", Proportion),
        UpsetRate("upset_rate", Proportion),
        Skill("skill", Proportion),
        Dominance("dominance", Proportion),
        NoChoiceRate("no_choice_rate", Proportion),
        MoveRate("move_rate", Proportion),
        DecidedAt("decided_at", Proportion),
        ComebackRate("comeback_rate", Proportion),
        LeadChanges("lead_changes", Number),
        Worth("worth", Proportion),
        /// How many flaws all the checks of an audit found.
        Flaws("flaws", Number),
    }
}

impl Metric {
    /// The metrics that a table of players can have in this game.
    pub fn of_a_game(spec: &GameSpec) -> impl Iterator<Item = Self> {
        Self::of_a_table(spec.seats.1.min(MAX_SEATS), spec.events.iter().map(|event| &event.name))
    }

    /// The metrics of a table with these seats and events, in the order in which they are listed.
    pub fn of_a_table<'a>(
        seats: usize,
        events: impl Iterator<Item = &'a String>,
    ) -> impl Iterator<Item = Self> {
        Self::shares(seats)
            .chain(OF_A_TABLE.iter().cloned())
            .chain(events.cloned().map(Self::Event))
    }

    fn shares(seats: usize) -> impl Iterator<Item = Self> {
        (0..seats).flat_map(|index| [Self::SeatShare(index), Self::PlayerShare(index)])
    }

    /// Whether it is a part of 1, or a difference of such parts.
    pub fn is_proportion(&self) -> bool {
        matches!(self.unit(), Unit::Share | Unit::Rate | Unit::Proportion)
    }

    /// Whether it sets one variant against another.
    pub fn is_between_variants(&self) -> bool {
        matches!(self, Self::Difference(_) | Self::WinnerChanged)
    }

    /// Whether it is the rate of games that did not end.
    pub fn counts_unfinished_games(&self) -> bool {
        matches!(self, Self::UnfinishedRate | Self::EndlessRate)
    }

    /// What is measured with or without the rule of a claim. Any other metric is returned as it is.
    pub fn measured(&self) -> &Self {
        match self {
            Self::With(metric) | Self::Without(metric) => metric,
            metric => metric,
        }
    }

    /// Reads a key that does not hold another key.
    fn from_simple_key(key: &str) -> Self {
        match key.split_once('.') {
            Some(("events", name)) => Self::Event(name.into()),
            Some(("worth", name)) => Self::ItemWorth(name.into()),
            Some(("readings", name)) => Self::Reading(name.into()),
            _ => Self::with_fixed_key(key)
                .or_else(|| Self::shares(ORDINALS.len()).find(|share| share.to_string() == key))
                .unwrap_or_else(|| Self::Unknown(key.into())),
        }
    }
}

/// Reads a stored key. Any text is a key, and is shown again exactly as it was read.
impl From<String> for Metric {
    fn from(key: String) -> Self {
        let inner = |key| Box::new(Self::from_simple_key(key));
        match key.split_once('.') {
            Some(("difference", key)) => Self::Difference(inner(key)),
            Some(("with", key)) => Self::With(inner(key)),
            Some(("without", key)) => Self::Without(inner(key)),
            _ => Self::from_simple_key(&key),
        }
    }
}

impl From<Metric> for String {
    fn from(metric: Metric) -> Self {
        metric.to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Metric, Unit};

    #[test]
    fn a_metric_is_stored_as_its_key() {
        for (key, metric) in [
            ("share", Metric::PlayerShare(0)),
            ("seventh_player_share", Metric::PlayerShare(6)),
            ("twelfth_seat_share", Metric::SeatShare(11)),
            ("turns.p99", Metric::P99Turns),
            ("worth", Metric::Worth),
            ("worth.red", Metric::ItemWorth("red".into())),
            ("without.draw_rate", Metric::Without(Metric::DrawRate.into())),
            ("difference.events.a.b", Metric::Difference(Metric::Event("a.b".into()).into())),
            ("readings.first seat", Metric::Reading("first seat".into())),
            ("first_player_share", Metric::Unknown("first_player_share".into())),
            ("with.with.x", Metric::With(Metric::Unknown("with.x".into()).into())),
        ] {
            assert_eq!(json!(metric), key);
            assert_eq!(serde_json::from_value::<Metric>(json!(key)).unwrap(), metric);
        }
    }

    #[test]
    fn the_name_of_an_event_or_item_does_not_change_its_unit() {
        assert_eq!(Metric::from("events.lions_share".to_string()).unit(), Unit::Mean);
        assert_eq!(Metric::from("worth.turns.mean".to_string()).unit(), Unit::Share);
    }
}
