//! Accumulation's options, events and items.

use crate::game::{Event, EventSpec, GameSpec, ItemSpec, OptionSpec};

pub const RED: usize = 0;
pub const AMBER: usize = 1;

pub const GREEN_BOUGHT: Event = Event(0);
pub const RED_BOUGHT: Event = Event(1);
pub const AMBER_BOUGHT: Event = Event(2);
pub const RAID: Event = Event(3);
pub const BLOCK: Event = Event(4);
pub const TOKENS_STOLEN: Event = Event(5);

const EVENTS: [(&str, &str); 6] = [
    ("green_bought", "Green dice bought"),
    ("red_bought", "Red dice bought"),
    ("amber_bought", "Amber dice bought"),
    ("raid", "Raids"),
    ("block", "Raids wholly blocked"),
    ("tokens_stolen", "Tokens stolen"),
];

pub fn spec() -> GameSpec {
    GameSpec {
        name: "accumulation".into(),
        about: "Roll for tokens, raid your opponent, and be first to buy five green dice".into(),
        seats: (2, 2),
        options: options(),
        events: EventSpec::list(&EVENTS),
        items: vec![die("red", "appropriator", None), die("amber", "defender", Some(RED))],
        assumptions: vec![
            "A player who can buy all their missing green dice this turn does so, and wins.".into(),
            "A new die first rolls on a later turn.".into(),
            "The box never runs out of tokens or dice.".into(),
        ],
        default_games: 1_000_000,
        ..GameSpec::default()
    }
}

/// The ranges keep every count within 32 bits: at most 10,000 tokens enter in each of at most
/// 100,000 turns.
fn options() -> Vec<OptionSpec> {
    let price = |name, default, about| OptionSpec::whole(name, default, (1, 10_000), about);
    let sides = |name, about| OptionSpec::whole(name, 6, (1, 100), about);
    let cash = |name, about| OptionSpec::whole(name, 0, (0, 1_000_000), about);
    vec![
        price("green_cost", 12, "Price of a green (accumulator) die")
            .titled("the price of a green die"),
        price("red_cost", 6, "Price of a red (appropriator) die"),
        price("amber_cost", 6, "Price of an amber (defender) die"),
        OptionSpec::whole("greens_to_buy", 5, (1, 100), "Green dice to buy for the win"),
        sides("green_sides", "Faces of a green die"),
        sides("red_sides", "Faces of a red die"),
        sides("amber_sides", "Faces of an amber die"),
        cash("first_start_cash", "Tokens that the first seat starts with")
            .titled("the first seat's starting tokens"),
        cash("second_start_cash", "Tokens that the second seat starts with")
            .titled("the second seat's starting tokens"),
        OptionSpec::limit("max_red", 0, 1000, "Most red dice that a player may own")
            .titled("the limit on red dice")
            .with_numbered_titles(20, |dice| at_most(dice, "red")),
        OptionSpec::limit("max_amber", 0, 1000, "Most amber dice that a player may own")
            .titled("the limit on amber dice")
            .with_numbered_titles(20, |dice| at_most(dice, "amber")),
        OptionSpec::limit(
            "max_spare_cash",
            0,
            1_000_000,
            "Most tokens kept beyond the price of the missing greens",
        )
        .titled("the limit on spare tokens"),
        OptionSpec::choice(
            "defence",
            &["totals", "pairs"],
            "Amber meets red by total, or die by die",
        )
        .with_titles(&["defence by totals", "defence die by die"])
        .reading(),
        OptionSpec::flag("tie_blocks", false, "An equal amber roll blocks too")
            .titled("ties that block")
            .reading(),
        OptionSpec::limit("buys_per_turn", 1, 1000, "Most dice bought in one turn")
            .titled("the limit on buys in a turn")
            .or_read_as(1),
        OptionSpec::choice(
            "red_lasts",
            &["game", "once"],
            "A red die is kept, or spent by its raid",
        )
        .with_titles(&["red dice that last", "red dice that raid once"])
        .reading(),
        OptionSpec::flag("raid_replaces_income", false, "A turn has income or a raid, not both")
            .titled("raids in place of income")
            .reading(),
        OptionSpec::max_turns(1000, 100_000),
    ]
}

fn die(colour: &str, role: &str, only_against: Option<usize>) -> ItemSpec {
    ItemSpec {
        name: colour.into(),
        aliases: vec![role.into()],
        title: format!("{colour} ({role}) die"),
        price: format!("{colour}_cost"),
        currency: ("token".into(), "tokens".into()),
        limit: Some(format!("max_{colour}")),
        only_against,
    }
}

fn at_most(dice: u32, colour: &str) -> String {
    format!("at most {dice} {colour} {}", if dice == 1 { "die" } else { "dice" })
}
