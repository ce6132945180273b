//! What the tests share: small games with known answers, and a short way to ask about them.

mod darts;
mod fuzz;
mod ladders;
mod nim;
mod planted;
mod sides;
mod test_dir;
mod wager;
pub mod workbooks;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::catalogue::{Catalogue, Entry};
use crate::error::Result;
use crate::explain::Findings;
use crate::game::{GameSpec, OptionSpec};
pub use sides::answer;
pub use test_dir::TestDir;
pub use wager::Wager;

/// Each of two seats buys one card, or none, with a purse of 6. Then a die of 20 decides, with a step for
/// each point of power and each coin that a seat has more. So a card gains 5 points for each unit by which
/// its power, less its cost, beats the next best choice.
pub const SHOP: &str = "return { cards = { file = 'c.csv', currency = 'coin' },
    setup = function() return { edge = { 0, 0 }, sale = roll(rules.rarity) == 1 } end,
    options = { rarity = { default = 1, min = 1, max = 100 } },
    turn = function(state, seat)
        local offers = { 'pass' }
        for _, name in card_names do
            if state.sale and may_buy(seat, name) and cards[name].cost <= 6 then table.insert(offers, name) end
        end
        local card = ask(seat, 'buy', offers)
        if card ~= 'pass' then
            gain(seat, card)
            state.edge[seat] = cards[card].power - cards[card].cost
        end
        if seat == 2 then win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2) end
    end }";

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The built-in games, then the small ones.
pub fn catalogue() -> Catalogue {
    let mut catalogue = Catalogue::built_in();
    catalogue.add(Entry::of::<darts::Darts>);
    catalogue.add(Entry::of::<ladders::Ladders>);
    catalogue.add(Entry::of::<nim::Nim>);
    catalogue.add(Entry::of::<planted::Planted>);
    catalogue.add(Entry::of::<wager::Wager>);
    catalogue
}

pub fn try_ask(command: &str) -> Result<Findings> {
    crate::cli::ask_of(&catalogue(), command.split_whitespace())
}

pub fn text(command: &str) -> String {
    try_ask(command).unwrap_or_else(|error| panic!("{command}: {error}")).to_text()
}

pub fn json(command: &str) -> Value {
    let findings = try_ask(command).unwrap_or_else(|error| panic!("{command}: {error}"));
    serde_json::from_str(&findings.to_json()).unwrap()
}

pub fn refusal(command: &str) -> String {
    try_ask(command).map(|findings| findings.to_text()).expect_err(command).to_string()
}

pub fn value(estimate: &Value) -> f64 {
    estimate["value"].as_f64().unwrap_or_else(|| panic!("{estimate} is no estimate"))
}

#[track_caller]
pub fn assert_exact(estimate: &Value, truth: f64) {
    assert_eq!(estimate["low"], estimate["high"], "not exact");
    assert!((value(estimate) - truth).abs() < 1e-6, "{estimate} is not {truth}");
}

/// Within twice the 95% interval, about four standard errors, plus the reference's own `error`.
/// The interval may reach at most 0.06, or 8% of the truth, to each side.
#[track_caller]
pub fn assert_near(estimate: &Value, truth: f64, error: f64) {
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    let widest = 0.06_f64.max(0.08 * truth.abs());
    assert!(high - low <= 2.0 * widest, "{estimate} is too wide to be a test of {truth}");
    let slack = (high - low) / 2.0 + error + 1e-9;
    assert!((low - slack..=high + slack).contains(&truth), "{estimate} misses {truth}");
}

#[track_caller]
pub fn assert_says(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
}

fn spec(name: &str, seats: (usize, usize), mut options: Vec<OptionSpec>) -> GameSpec {
    options.push(OptionSpec::max_turns(1000, 100_000));
    GameSpec { name: name.into(), seats, options, default_games: 20_000, ..GameSpec::default() }
}
