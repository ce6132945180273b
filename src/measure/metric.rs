//! Every figure that a study gives, with its key in tables, targets and baselines, and its unit.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::figures::Figures;
use super::terms::Terms;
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
    /// The mean of a payoff or a score, which one rare game can move either way by any amount.
    Amount,
    /// Any other number, such as a quantile of the length.
    Number,
}

/// Declares [`Metric`], so that each metric with a fixed key is given in one line.
macro_rules! metrics {
    (
        of_a_table {
            $($(#[$table_doc:meta])* $table:ident($table_key:literal, $table_unit:ident, $estimate:expr),)*
        }
        of_some_tables {
            $($(#[$some_doc:meta])* $some:ident($some_key:literal, $some_unit:ident, $if_any:expr),)*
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
            /// How often a seat or a player is on the winning side.
            SeatWinRate(usize),
            PlayerWinRate(usize),
            SeatPayoff(usize),
            PlayerPayoff(usize),
            /// Of the team or faction of this name, over the games in which it took part.
            TeamWinRate(String),
            FactionShare(String),
            FactionWinRate(String),
            FactionPayoff(String),
            /// The first faction's share against the second.
            Matchup(String, String),
            $($(#[$table_doc])* $table,)*
            $($(#[$some_doc])* $some,)*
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
                    $($some_key => Some(Self::$some),)*
                    $($other_key => Some(Self::$other),)*
                    _ => None,
                }
            }

            /// A difference has the unit of what it is a difference of.
            pub fn unit(&self) -> Unit {
                match self {
                    $(Self::$table => Unit::$table_unit,)*
                    $(Self::$some => Unit::$some_unit,)*
                    $(Self::$other => Unit::$other_unit,)*
                    Self::SeatShare(_) | Self::PlayerShare(_) | Self::ItemWorth(_) => Unit::Share,
                    Self::SeatWinRate(_) | Self::PlayerWinRate(_) | Self::TeamWinRate(_) => Unit::Share,
                    Self::FactionShare(_) | Self::FactionWinRate(_) | Self::Matchup(..) => Unit::Share,
                    Self::SeatPayoff(_) | Self::PlayerPayoff(_) | Self::FactionPayoff(_) => Unit::Amount,
                    Self::Event(_) => Unit::Mean,
                    Self::Difference(of) | Self::With(of) | Self::Without(of) => of.unit(),
                    Self::Reading(_) | Self::Unknown(_) => Unit::Number,
                }
            }

            /// Its estimate at one table of players, if the figures of that table have one.
            pub fn estimate(&self, figures: &Figures) -> Option<Estimate> {
                let estimate: fn(&Figures) -> Option<Estimate> = match self {
                    $(Self::$table => $estimate,)*
                    $(Self::$some => $if_any,)*
                    Self::SeatShare(seat) => return figures.seats.get(*seat)?.share,
                    Self::PlayerShare(player) => return figures.players.get(*player)?.share,
                    Self::SeatWinRate(seat) => return figures.seats.get(*seat)?.win_rate,
                    Self::PlayerWinRate(player) => return figures.players.get(*player)?.win_rate,
                    Self::SeatPayoff(seat) => return figures.seats.get(*seat)?.payoff,
                    Self::PlayerPayoff(player) => return figures.players.get(*player)?.payoff,
                    Self::TeamWinRate(name) => {
                        return figures.teams.iter().find(|team| team.name == *name)?.win_rate;
                    }
                    Self::FactionShare(name) => return figures.faction(name)?.share,
                    Self::FactionWinRate(name) => return figures.faction(name)?.win_rate,
                    Self::FactionPayoff(name) => return figures.faction(name)?.payoff,
                    Self::Matchup(name, other) => return figures.matchup(name, other),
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
                    $(Self::$some => out.write_str($some_key),)*
                    $(Self::$other => out.write_str($other_key),)*
                    Self::SeatShare(seat) => write!(out, "{}_seat_share", ORDINALS[*seat]),
                    Self::PlayerShare(0) => out.write_str("share"),
                    Self::PlayerShare(player) => write!(out, "{}_player_share", ORDINALS[*player]),
                    Self::SeatWinRate(seat) => write!(out, "{}_seat_win_rate", ORDINALS[*seat]),
                    Self::PlayerWinRate(player) => write!(out, "{}_player_win_rate", ORDINALS[*player]),
                    Self::SeatPayoff(seat) => write!(out, "{}_seat_payoff", ORDINALS[*seat]),
                    Self::PlayerPayoff(0) => out.write_str("payoff"),
                    Self::PlayerPayoff(player) => write!(out, "{}_player_payoff", ORDINALS[*player]),
                    Self::TeamWinRate(name) => write!(out, "teams.{name}.win_rate"),
                    Self::FactionShare(name) => write!(out, "factions.{name}.share"),
                    Self::FactionWinRate(name) => write!(out, "factions.{name}.win_rate"),
                    Self::FactionPayoff(name) => write!(out, "factions.{name}.payoff"),
                    Self::Matchup(name, other) => write!(out, "factions.{name}.against.{other}"),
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
        /// See [`Figures::unfairness`].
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
    of_some_tables {
        /// Of a co-operative table, or of a solo player.
        WinRate("win_rate", Share, |figures| figures.win_rate),
        /// The first seat's share less the even share, which suits tables of different sizes.
        FirstSeatEdge("first_seat_edge", Proportion, Figures::first_seat_edge),
        FactionUnfairness("faction_unfairness", Proportion, Figures::faction_unfairness),
        WorstMatchup("worst_matchup", Share, Figures::worst_matchup),
        PayoffGap("payoff_gap", Amount, Figures::payoff_gap),
        FullDrawRate("full_draw_rate", Rate, |figures| figures.full_draw_rate),
        SharedWinRate("shared_win_rate", Rate, |figures| figures.shared_win_rate),
        MeanScore("scores.mean", Amount, |figures| figures.scores.as_ref()?.mean),
        WinningScore("scores.winner", Amount, |figures| figures.scores.as_ref()?.winner),
        Margin("scores.margin", Amount, |figures| figures.scores.as_ref()?.margin),
    }
    others {
        // Comparisons.
        WinnerChanged("winner_changed", Rate),
        // The worth of an item.
        BuyRate("buy_rate", Rate),
        FairPrice("fair_price", Number),
        /// The part of a mix of decks that plays a card.
        PlayRate("play_rate", Proportion),
        // Tournaments.
        Rating("rating", Share),
        AgainstTheRest("against_the_rest", Share),
        // Trainings. Each is a gain in share, win rate or payoff.
        /// Over a training a quarter as long.
        LateGain("late_gain", Number),
        /// Of a fresh player that is trained only against the learner.
        ReplyGain("reply_gain", Number),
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
        // Logs.
        MeanRounds("rounds.mean", Mean),
        MeanMinutes("minutes.mean", Mean),
        /// How many figures of real plays no level of play gives.
        Disagreements("disagreements", Number),
        Fitted("fitted", Number),
    }
}

impl Metric {
    pub const SCORES: [Self; 3] = [Self::MeanScore, Self::WinningScore, Self::Margin];

    /// The metrics that a table of players can have in this game. Only play shows whether it has scores.
    pub fn of_a_game(spec: &GameSpec) -> impl Iterator<Item = Self> {
        let seats = spec.seats.1.min(MAX_SEATS);
        let terms = Terms::of(spec.game_type, seats);
        let has_payoffs = spec.game_type.payoffs.is_some();
        let has_win_rate = Terms::of(spec.game_type, spec.seats.0) == Terms::Table;
        let applies = move |metric: &Self| match metric {
            Self::Unfairness => terms.has_unfairness(seats),
            Self::WinRate => has_win_rate,
            Self::FirstSeatEdge => terms == Terms::Shares,
            Self::FactionUnfairness => !spec.factions.is_empty() && terms != Terms::Payoffs,
            metric if metric.unit() == Unit::Amount => has_payoffs || metric.is_of_scores(),
            _ => true,
        };
        let name = |faction: u16| &spec.factions[usize::from(faction)];
        let pairs = spec.faction_pairs().map(move |(one, other)| (name(one), name(other)));
        Self::of_a_table(seats, spec.events.iter().map(|event| &event.name))
            .chain(Self::of_some_tables(seats, spec.teams.iter(), spec.factions.iter()))
            .chain(Self::of_matchups(pairs))
            .filter(applies)
    }

    /// The worst matchup, and each of these pairs of factions from both sides. With no pair there are none.
    pub(super) fn of_matchups<'a>(
        pairs: impl Iterator<Item = (&'a String, &'a String)> + Clone,
    ) -> impl Iterator<Item = Self> {
        let worst = pairs.clone().next().map(|_| Self::WorstMatchup);
        let sides = pairs.flat_map(|(one, other)| [(one, other), (other, one)]);
        worst.into_iter().chain(sides.map(|(one, other)| Self::Matchup(one.clone(), other.clone())))
    }

    /// The key that stands for this figure of every faction, if it is of one.
    pub fn key_of_every_faction(&self) -> Option<&'static str> {
        match self {
            Self::FactionShare(_) => Some("factions.share"),
            Self::FactionWinRate(_) => Some("factions.win_rate"),
            Self::FactionPayoff(_) => Some("factions.payoff"),
            _ => None,
        }
    }

    /// The metrics of a table with these seats and events, in the order in which they are listed.
    pub(super) fn of_a_table<'a>(
        seats: usize,
        events: impl Iterator<Item = &'a String>,
    ) -> impl Iterator<Item = Self> {
        Self::shares(seats)
            .chain(OF_A_TABLE.iter().cloned())
            .chain(events.cloned().map(Self::Event))
    }

    /// The further metrics that such a table may have.
    pub(super) fn of_some_tables<'a>(
        seats: usize,
        teams: impl Iterator<Item = &'a String>,
        factions: impl Iterator<Item = &'a String>,
    ) -> impl Iterator<Item = Self> {
        let of_a_faction = |name: &String| {
            [Self::FactionShare, Self::FactionWinRate, Self::FactionPayoff]
                .map(|of| of(name.clone()))
        };
        let shared = [Self::FullDrawRate, Self::SharedWinRate].into_iter();
        [Self::WinRate, Self::FirstSeatEdge, Self::FactionUnfairness, Self::PayoffGap]
            .into_iter()
            .chain(teams.cloned().map(Self::TeamWinRate))
            .chain(factions.flat_map(of_a_faction))
            .chain(Self::payoffs(seats))
            .chain(Self::SCORES)
            .chain(Self::win_rates(seats))
            .chain(shared)
    }

    fn shares(seats: usize) -> impl Iterator<Item = Self> {
        (0..seats).flat_map(|index| [Self::SeatShare(index), Self::PlayerShare(index)])
    }

    fn win_rates(seats: usize) -> impl Iterator<Item = Self> {
        (0..seats).flat_map(|index| [Self::SeatWinRate(index), Self::PlayerWinRate(index)])
    }

    fn payoffs(seats: usize) -> impl Iterator<Item = Self> {
        (0..seats).flat_map(|index| [Self::SeatPayoff(index), Self::PlayerPayoff(index)])
    }

    /// The seat that it is of, if it is of one.
    pub fn seat(&self) -> Option<usize> {
        match *self {
            Self::SeatShare(seat) | Self::SeatWinRate(seat) | Self::SeatPayoff(seat) => Some(seat),
            _ => None,
        }
    }

    pub fn is_of_factions(&self) -> bool {
        self.key_of_every_faction().is_some()
            || matches!(self, Self::Matchup(..) | Self::WorstMatchup | Self::FactionUnfairness)
    }

    pub fn is_of_scores(&self) -> bool {
        match self {
            Self::Difference(of) => of.is_of_scores(),
            metric => Self::SCORES.contains(metric),
        }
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

    /// Reads the key of a team's or a faction's metric.
    fn of_a_side(key: &str) -> Option<Self> {
        let (kind, rest) = key.split_once('.')?;
        if let Some((name, other)) = rest.split_once(".against.").filter(|_| kind == "factions") {
            return Some(Self::Matchup(name.into(), other.into()));
        }
        let (name, figure) = rest.rsplit_once('.')?;
        let metric = match (kind, figure) {
            ("teams", "win_rate") => Self::TeamWinRate,
            ("factions", "share") => Self::FactionShare,
            ("factions", "win_rate") => Self::FactionWinRate,
            ("factions", "payoff") => Self::FactionPayoff,
            _ => return None,
        };
        Some(metric(name.into()))
    }

    /// Reads a key that does not hold another key.
    fn from_simple_key(key: &str) -> Self {
        match key.split_once('.') {
            Some(("events", name)) => Self::Event(name.into()),
            Some(("worth", name)) => Self::ItemWorth(name.into()),
            Some(("readings", name)) => Self::Reading(name.into()),
            _ => Self::with_fixed_key(key)
                .or_else(|| Self::of_a_side(key))
                .or_else(|| {
                    let seats = ORDINALS.len();
                    let placed = Self::shares(seats).chain(Self::win_rates(seats));
                    placed.chain(Self::payoffs(seats)).find(|metric| metric.to_string() == key)
                })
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
            ("payoff", Metric::PlayerPayoff(0)),
            ("third_seat_win_rate", Metric::SeatWinRate(2)),
            ("teams.st. ives.win_rate", Metric::TeamWinRate("st. ives".into())),
            (
                "difference.factions.owls.share",
                Metric::Difference(Metric::FactionShare("owls".into()).into()),
            ),
            ("factions.owls.against.bears", Metric::Matchup("owls".into(), "bears".into())),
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
