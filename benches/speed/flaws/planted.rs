//! The shelf's games, each with one flaw or with none, and what must be said of it.

/// A game of the shelf with its strategies cut out, and some texts of its script and sheet replaced.
#[derive(Clone, Copy)]
pub struct Game {
    pub file: &'static str,
    /// They hold for all its cases, and come first.
    pub edits: &'static [(&'static str, &'static str)],
    /// The budget, which is far below the default.
    pub flags: &'static str,
}

#[derive(Clone, Copy)]
pub enum Expected {
    /// `rank` calls this card, faction, answer or dealt thing too strong.
    TooStrong(&'static str),
    /// `rank` calls it weak or dead.
    Weak(&'static str),
    Combo([&'static str; 2]),
    /// `audit --only CHECK` has a flaw of this topic.
    Flaw {
        check: &'static str,
        topic: &'static str,
    },
    /// `rank` gives these two one verdict, as they are the same.
    Twins([&'static str; 2]),
    /// `rank` calls every faction sound, as all are the same.
    FairFactions,
    /// `rank` calls each colour sound, as no rule reads it.
    FairColours,
    /// `audit` finds no seat's edge, by symmetry.
    FairSeats,
    /// `rank`, or else `audit --only seats`, says under learned play what it does under best play.
    AsSolved {
        ranks: bool,
    },
}

pub struct Case {
    pub name: &'static str,
    pub game: Game,
    pub edits: &'static [(&'static str, &'static str)],
    pub expected: Expected,
}

pub const fn game(file: &'static str, flags: &'static str) -> Game {
    Game { file, edits: &[], flags }
}

const MARKET: Game = game("scenarios/games/market", "--training 30k --games 40k");
const DRAFT: Game = game("scenarios/games/draft", "--training 8k --games 25k");
const DECK: Game = game("scenarios/games/deck-builder", "--training 12k --games 20k");
const ENGINE: Game = game("scenarios/games/engine-builder", "--training 6k --games 15k");
const GOOFSPIEL: Game = game("scenarios/games/goofspiel", "--training 30k");
const HEX: Game = game("scenarios/games/hex", "--training 20k");
pub const SHOP: Game = game("benches/games/shop", "--training 100k --games 200k");
const PIG: Game = Game {
    edits: &[("default = 100", "default = 50")],
    ..game("scenarios/games/pig", "--training 40k")
};
/// With four factions that are all bears.
const DUEL: Game = Game {
    edits: &[
        ("name == \"bears\"", "true"),
        ("Owls,18,2,4,4,2,2", "Owls,22,1,8,2,3,5"),
        ("Vipers,20,1,6,3,3,2", "Vipers,22,1,8,2,3,5"),
        ("Crabs,26,1,6,3,2,1", "Crabs,22,1,8,2,3,5"),
    ],
    ..game("scenarios/games/duel", "--training 40k")
};
const ACCUMULATION: Game = game("accumulation", "--training 300k --games 400k");

const SEATS: Expected = Expected::Flaw { check: "seats", topic: "seats" };
const STALL: Expected = Expected::Flaw { check: "endings", topic: "unfinished" };
const MARKET_PAIR: [(&str, &str); 3] = [
    ("Castle,", "Lock,3,0,0,0,0,10\nKey,3,0,0,0,0,10\nCastle,"),
    ("{ round = 1,", "{ round = 1, lock = table.create(seats, 0), key = table.create(seats, 0),"),
    (
        "count(\"bought\")",
        "if name == 'lock' or name == 'key' then
            state[name][seat] += 1
            if state[name][seat] <= state[if name == 'key' then 'lock' else 'key'][seat] then state.points[seat] += 12 end
        end",
    ),
];
const DRAFT_PAIR: [(&str, &str); 2] = [
    ("Bulb,", "Seed,6,pair,,,\nWater,6,pair,,,\nBulb,"),
    (
        "if card.kind == \"set\" then",
        "if card.kind == 'pair' then
            return if place <= copies_in(GARDEN[seat], if name == 'seed' then 'water' else 'seed') then 30 else 0
        elseif card.kind == \"set\" then",
    ),
];

pub const fn case(
    name: &'static str,
    game: Game,
    edits: &'static [(&'static str, &'static str)],
    expected: Expected,
) -> Case {
    Case { name, game, edits, expected }
}

use Expected::{AsSolved, Combo, FairFactions, FairSeats, TooStrong, Twins, Weak};

#[rustfmt::skip]
pub const FLAWS: &[Case] = &[
    case("cheap: market, Bank at 2 for 6", MARKET, &[("Bank,6", "Bank,2")], TooStrong("bank")),
    case("cheap: market, Manor at 2 for 5", MARKET, &[("Manor,5", "Manor,2")], TooStrong("manor")),
    case("cheap: market, Castle at 5 for 8", MARKET, &[("Castle,8", "Castle,5")], TooStrong("castle")),
    case("cheap: market, Mill draws 2 for 1", MARKET, &[("Mill,4,1,1", "Mill,4,1,2")], TooStrong("mill")),
    case("cheap: market, Hut scores 2 for 1", MARKET, &[("Hut,2,0,0,1", "Hut,2,0,0,2")], TooStrong("hut")),
    case("cheap: draft, Saffron scores 12 for 3", DRAFT, &[("herb,,3", "herb,,12")], TooStrong("saffron")),
    case("cheap: draft, Saffron scores 6 for 3", DRAFT, &[("herb,,3", "herb,,6")], TooStrong("saffron")),
    case("cheap: deck-builder, Chart Room at 2 draws 6", DECK, &[("Chart Room,action,4,3", "Chart Room,action,2,6")], TooStrong("chart_room")),
    case("cheap: deck-builder, Hawker gives 4 coins for 2", DECK, &[("Hawker,action,3,,,1,2", "Hawker,action,3,,,1,4")], TooStrong("hawker")),
    case("cheap: engine-builder, Wood Stall scores 6 for 0", ENGINE, &[("Wood Stall,1,wood,0", "Wood Stall,1,wood,6")], TooStrong("wood_stall")),
    case("useless: market, a card that does nothing", MARKET, &[("Castle,", "Statue,4,0,0,0,0,10\nCastle,")], Weak("statue")),
    case("useless: market, Mill at 9 for 4", MARKET, &[("Mill,4", "Mill,9")], Weak("mill")),
    case("useless: market, a Purse with a coin less", MARKET, &[("Castle,", "Pouch,3,1,0,0,0,10\nCastle,")], Weak("pouch")),
    case("useless: draft, a herb that scores nothing", DRAFT, &[("Bulb,", "Weed,6,herb,,0,\nBulb,")], Weak("weed")),
    case("useless: deck-builder, an action that does nothing", DECK, &[("Hawker,", "Driftwood,action,4,,,,,,,10,no,\nHawker,")], Weak("driftwood")),
    case("pair: market, a lock and a key score 12", MARKET, &MARKET_PAIR, Combo(["key", "lock"])),
    case("pair: draft, a seed and water score 30", DRAFT, &DRAFT_PAIR, Combo(["seed", "water"])),
    case("faction: duel, 30 health for 22", DUEL, &[("Owls,22", "Owls,30")], TooStrong("owls")),
    case("faction: duel, 24 health for 22", DUEL, &[("Owls,22", "Owls,24")], TooStrong("owls")),
    case("faction: duel, a die of 9 sides for 8", DUEL, &[("Crabs,22,1,8", "Crabs,22,1,9")], TooStrong("crabs")),
    case("faction: duel, 19 health for 22", DUEL, &[("Vipers,22", "Vipers,19")], Weak("vipers")),
    case("seat: pig, the first starts with 15", PIG, &[("{ 0, 0 }", "{ 15, 0 }")], SEATS),
    case("seat: pig, the first starts with 3", PIG, &[("{ 0, 0 }", "{ 3, 0 }")], SEATS),
    case("seat: goofspiel, the first wins ties", GOOFSPIEL, &[("#leaders == 1", "#leaders >= 1")], SEATS),
    case("seat: market, the first starts 3 points ahead", MARKET, &[("points = table.create(seats, points)", "points = { points + 3, points }")], SEATS),
    case("stall: duel, a block stops a whole blow", DUEL, &[("math.max(state.blow - factions[faction(rival)].block, 1)", "0")], STALL),
    case("stall: pig, a 1 also costs a leader all points", Game { flags: "--training 2k", ..PIG }, &[("count(\"bust\")", "if state.scores[seat] >= state.scores[3 - seat] then state.scores[seat] = 0 end"), ("default = 50", "default = 250")], STALL),
    case("forced win: hex of 3 by 3", HEX, &[("default = 7", "default = 3")], SEATS),
    case("forced win: hex of 3 by 3 with the swap", HEX, &[("default = 7", "default = 3"), ("default = false", "default = true")], SEATS),
    case("forced win: hex of 4 by 4", HEX, &[("default = 7", "default = 4")], SEATS),
];

#[rustfmt::skip]
pub const CONTROLS: &[Case] = &[
    case("control: market, twin Manors", MARKET, &[("Castle,", "Villa,5,0,0,3,0,10\nCastle,")], Twins(["manor", "villa"])),
    case("control: market, twin Mills", MARKET, &[("Castle,", "Forge,4,1,1,0,0,10\nCastle,")], Twins(["mill", "forge"])),
    case("control: draft, twin Saffrons", DRAFT, &[("Bulb,", "Thyme,5,herb,,3,Scores 3\nBulb,")], Twins(["saffron", "thyme"])),
    case("control: duel, four twin factions", DUEL, &[], FairFactions),
    case("control: goofspiel, symmetric seats", GOOFSPIEL, &[], FairSeats),
    case("control: draft, symmetric seats", DRAFT, &[], FairSeats),
    case("control: pig to 30, as solved", PIG, &[("default = 50", "default = 30")], AsSolved { ranks: false }),
    case("control: shop, as solved", SHOP, &[], AsSolved { ranks: true }),
    case("control: shop at other prices, as solved", SHOP, &[("{ 1, 4, 2, 4, 2, 6 }", "{ 7, 1, 0, 2, 4, 3 }")], AsSolved { ranks: true }),
    case("control: accumulation, as solved", ACCUMULATION, &[], AsSolved { ranks: true }),
];
