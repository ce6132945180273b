//! What a game in Rust says about itself.

use std::ops::RangeInclusive;

#[cfg(doc)]
use super::Rules;
use crate::game::{EventSpec, GameSpec, ItemSpec, MAX_SEATS, OptionSpec, Payoffs, Sides};
use crate::players::StrategySpec;

/// What a game says about itself.
///
/// ```
/// use playtest::custom::Declaration;
///
/// let market = Declaration::new("market", "Buy low and sell high", 2)
///     .number("stall_cost", 4, 0..=20, "Price of a stall")
///     .flag("haggling", false, true, "Whether an offer may be refused")
///     .event("sale", "Sales")
///     .item("stall", "stall_cost")
///     .strategy("thrifty", "Never buys a stall");
/// let tricks = Declaration::new("tricks", "Win tricks with a partner", 4)
///     .hidden_information()
///     .teams(&[("north-south", &[0, 2]), ("east-west", &[1, 3])]);
/// let auction = Declaration::new("auction", "Bid in secret", 3).simultaneous_moves().payoffs(-10..=10);
/// let rescue = Declaration::new("rescue", "Save the village", 12).cooperative();
/// ```
#[derive(Debug)]
pub struct Declaration {
    pub(super) spec: GameSpec,
    pub(super) strategies: Vec<StrategySpec>,
}

impl Declaration {
    /// A game with 1 to 12 `seats`, in which a game is unfinished after 1,000 turns.
    pub fn new(name: &str, about: &str, seats: usize) -> Self {
        assert!((1..=MAX_SEATS).contains(&seats), "a game has 1 to 12 seats");
        let options = vec![OptionSpec::max_turns(1000, 1_000_000)];
        Self {
            spec: GameSpec {
                name: name.into(),
                about: about.into(),
                seats: (seats, seats),
                options,
                default_games: 500_000,
                ..GameSpec::default()
            },
            strategies: Vec::new(),
        }
    }

    fn with(mut self, option: OptionSpec) -> Self {
        self.spec.options.insert(self.spec.options.len() - 1, option);
        self
    }

    /// Adds an option that is a whole number.
    pub fn number(self, name: &str, default: u32, range: RangeInclusive<u32>, about: &str) -> Self {
        self.with(OptionSpec::whole(name, default, range.into_inner(), about))
    }

    /// Adds an option that is true or false. `--readings` tries the other value if it `is_reading`.
    pub fn flag(self, name: &str, default: bool, is_reading: bool, about: &str) -> Self {
        let flag = OptionSpec::flag(name, default, about);
        self.with(if is_reading { flag.reading() } else { flag })
    }

    /// Adds something to count with [`Step::count`](super::Step::count).
    pub fn event(mut self, name: &str, about: &str) -> Self {
        self.spec.events.extend(EventSpec::list(&[(name, about)]));
        self
    }

    /// Adds an item for `worth`, whose price is the option `price`.
    pub fn item(mut self, name: &str, price: &str) -> Self {
        let currency = ("coin".into(), "coins".into());
        self.spec.items.push(ItemSpec {
            name: name.into(),
            aliases: Vec::new(),
            title: name.into(),
            price: price.into(),
            currency,
            limit: None,
            only_against: None,
        });
        self
    }

    /// Adds a strategy that [`Rules::choose`] plays. The first is the default player.
    pub fn strategy(mut self, name: &str, about: &str) -> Self {
        self.strategies.push(StrategySpec::new(name, about));
        self
    }

    /// Some of the state is hidden from some seats. Implement [`Rules::hide`] and [`Rules::determinize`].
    pub fn hidden_information(mut self) -> Self {
        self.spec.game_type.hides_information = true;
        self
    }

    /// Some choices are [`super::Next::Simultaneous`]. Implement [`Rules::play_together`].
    pub fn simultaneous_moves(mut self) -> Self {
        self.spec.game_type.has_simultaneous_moves = true;
        self
    }

    /// Names each team with its seats. It panics unless every seat is in exactly one.
    pub fn teams(mut self, teams: &[(&str, &[usize])]) -> Self {
        let mut listed: Vec<usize> = teams.iter().flat_map(|(_, seats)| *seats).copied().collect();
        listed.sort_unstable();
        let has_empty = teams.iter().any(|(_, seats)| seats.is_empty());
        assert!(
            !has_empty && listed.into_iter().eq(0..self.spec.seats.0),
            "every seat is in exactly one team"
        );
        let team_of =
            |seat| teams.iter().position(|(_, seats)| seats.contains(&seat)).unwrap_or(0) as u8;
        self.spec.game_type.sides = Sides::Teams(std::array::from_fn(team_of));
        self.spec.teams = teams.iter().map(|&(name, _)| name.into()).collect();
        self
    }

    /// All seats win or lose together.
    pub fn cooperative(mut self) -> Self {
        self.spec.game_type.sides = Sides::Cooperative;
        self
    }

    /// Players seek a payoff in this range, which must have two values or more. Implement [`Rules::payoff`].
    pub fn payoffs(mut self, range: RangeInclusive<i32>) -> Self {
        assert!(range.start() < range.end(), "payoffs have a range of two values or more");
        self.spec.game_type.payoffs = Some(Payoffs::Within(*range.start(), *range.end()));
        self
    }
}
