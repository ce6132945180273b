//! Cases in three games that were fixed before the verdicts on answers and deals were built. None is ever replaced.

use super::planted::Expected::{AsSolved, Combo, FairColours, TooStrong, Twins, Weak};
use super::planted::{Case, Game, SHOP, case, game};

const TOWN: Game = game("scenarios/games/worker-placement", "--training 30k --games 100k");
const ISLAND: Game = game("scenarios/games/area-control", "--training 25k --games 40k");
/// With enemies that win often enough for a card to matter.
const BATTLER: Game = Game {
    edits: &[("toughness = { default = 100", "toughness = { default = 115")],
    ..game("scenarios/games/battler", "--training 60k --games 100k")
};

const TOWN_PLAYER: &str = "players[seat] = { goods = goods, workers = 0, points = 0 }";
const GOAL_POINTS: &str = "return rules.goal_points * built[goal]";
const ISLAND_SET_UP: &str = "\tbegin_season(state)\n\treturn state";
const BATTLER_SET_UP: &str = "\tbegin_fight(state)\n\treturn state";
const SHOP_PRICES: &str = "{ 1, 4, 2, 4, 2, 6 }";

const TOWN_STARTS: [(&str, &str); 1] = [(
    TOWN_PLAYER,
    "local start = pick({ 'delta', 'hill', 'ford', 'heath' })
    goods.wood += if start == 'delta' then 5 else 1
    goods.stone += if start == 'delta' then 3 else 0
    players[seat] = { goods = goods, workers = 0, points = 0, start = start }",
)];
const HEROES: [(&str, &str); 1] = [(
    BATTLER_SET_UP,
    "local hero = pick({ 'knight', 'rogue', 'monk', 'ranger' })
    tag(1, 'hero', hero)
    if hero == 'knight' then add('deck', 'haymaker', 2) add('deck', 'second_wind', 2) end
    begin_fight(state) return state",
)];
const ISLAND_GOALS: [(&str, &str); 2] = [
    (
        ISLAND_SET_UP,
        "new_pile('wishes', 'nobody')
        for _, wish in { 'pioneer', 'drifter', 'founder', 'emperor' } do add('wishes', wish) end
        for seat = 1, seats do new_pile('wish' .. seat, seat) deal('wishes', 'wish' .. seat) end
        begin_season(state) return state",
    ),
    (
        "return win_highest(state.points",
        "for owner = 1, seats do
            local cubes = 0
            for _, region in state.cubes do cubes += region[owner] end
            if cubes >= (if reveal('wish' .. owner)[1] == 'emperor' then 40 else 10) then state.points[owner] += 6 end
        end
        return win_highest(state.points",
    ),
];
const ISLAND_STARTS: [(&str, &str); 1] = [(
    ISLAND_SET_UP,
    "state.shore = {}
    for seat = 1, seats do
        state.shore[seat] = pick({ 'north', 'south', 'east', 'west' })
        cubes.hills[seat] += 1
        if state.shore[seat] == 'north' then cubes.mines[seat] += 4 end
    end
    begin_season(state) return state",
)];

#[rustfmt::skip]
pub const FLAWS: &[Case] = &[
    case("space: town, the forest gives 7 for 3", TOWN, &[("good = \"wood\", amount = 3", "good = \"wood\", amount = 7")], TooStrong("forest")),
    case("space: town, the market gives 3 of each for 1", TOWN, &[("goods.coin = 1, 1, 1", "goods.coin = 3, 3, 3")], TooStrong("market")),
    case("space: town, a feast scores 6 for 2", TOWN, &[("feast_points = { default = 2", "feast_points = { default = 6")], TooStrong("feast")),
    case("space: town, the toll gate gives nothing", TOWN, &[("from = 2, good = \"coin\", amount = 2", "from = 2, good = \"coin\", amount = 0")], Weak("toll_gate")),
    case("trap: town, a feast scores nothing", TOWN, &[("feast_points = { default = 2", "feast_points = { default = 0")], Weak("feast")),
    case("goal: town, civic scores double", TOWN, &[(GOAL_POINTS, "return rules.goal_points * built[goal] * (if goal == 'civic' then 2 else 1)")], TooStrong("civic")),
    case("goal: town, trade scores nothing", TOWN, &[(GOAL_POINTS, "return if goal == 'trade' then 0 else rules.goal_points * built[goal]")], Weak("trade")),
    case("start: town, the delta has 7 more goods", TOWN, &TOWN_STARTS, TooStrong("delta")),
    case("engine: town, a Bunkhouse gives 3 workers for 1", TOWN, &[("worker,,1", "worker,,3")], TooStrong("bunkhouse")),
    case("engine: town, a Joinery makes 5 points for 2", TOWN, &[("refine,wood,2", "refine,wood,5")], TooStrong("joinery")),
    case("trap: town, a Manor scores 3 for 10", TOWN, &[("4,3,3,10", "4,3,3,3")], Weak("manor")),
    case("pair: town, a Chapel and a Bell Tower score 20 for 7", TOWN, &[("pair,chapel,7", "pair,chapel,20")], Combo(["bell_tower", "chapel"])),
    case("cheap: battler, a Haymaker does 28 for 14", BATTLER, &[("Haymaker,2,,14", "Haymaker,2,,28")], TooStrong("haymaker")),
    case("engine: battler, a Whetstone gives 6 might for 2", BATTLER, &[("Whetstone,1,,,,,,2", "Whetstone,1,,,,,,6")], TooStrong("whetstone")),
    case("trap: battler, a Bulwark blocks 2 for 13", BATTLER, &[("Bulwark,2,,,,13", "Bulwark,2,,,,2")], Weak("bulwark")),
    case("start: battler, the knight has four more cards", BATTLER, &HEROES, TooStrong("knight")),
    case("space: island, the mines score 20 for 6", ISLAND, &[("mines = { value = 6", "mines = { value = 20")], TooStrong("mines")),
    case("trap: island, the dunes score nothing", ISLAND, &[("dunes = { value = 2", "dunes = { value = 0")], Weak("dunes")),
    case("goal: island, the emperor's cannot be met", ISLAND, &ISLAND_GOALS, Weak("emperor")),
    case("start: island, the north has four more cubes", ISLAND, &ISLAND_STARTS, TooStrong("north")),
];

const COLOURS: &str = "for seat = 1, seats do
    tag(seat, 'colour', pick({ 'red', 'blue', 'green', 'black', 'white', 'grey', 'pink', 'brown', 'teal', 'gold' }))
end
COLOURED";

/// The shop's prices were drawn by lot.
#[rustfmt::skip]
pub const CONTROLS: &[Case] = &[
    case("control: town, twin builders", TOWN, &[], Twins(["builder", "carpenter"])),
    case("control: town, twin Inns", TOWN, &[("Warehouse,", "Tavern,trade,0,3,1,2,income,coin,2,\nWarehouse,")], Twins(["inn", "tavern"])),
    case("control: battler, twin Ripostes", BATTLER, &[("Bulwark,", "Parry,1,,4,1,4,,,,,,,no,\nBulwark,")], Twins(["riposte", "parry"])),
    case("control: town, colours", TOWN, &[("\tbegin_round(state)\n\treturn state", COLOURS), ("COLOURED", "begin_round(state) return state")], FairColours),
    case("control: battler, colours", BATTLER, &[(BATTLER_SET_UP, COLOURS), ("COLOURED", "begin_fight(state) return state")], FairColours),
    case("control: island, colours", ISLAND, &[(ISLAND_SET_UP, COLOURS), ("COLOURED", "begin_season(state) return state")], FairColours),
    case("control: shop at 7 4 4 3 1 1, as solved", SHOP, &[(SHOP_PRICES, "{ 7, 4, 4, 3, 1, 1 }")], AsSolved { ranks: true }),
    case("control: shop at 4 5 4 5 6 2, as solved", SHOP, &[(SHOP_PRICES, "{ 4, 5, 4, 5, 6, 2 }")], AsSolved { ranks: true }),
    case("control: shop at 3 3 7 1 1 6, as solved", SHOP, &[(SHOP_PRICES, "{ 3, 3, 7, 1, 1, 6 }")], AsSolved { ranks: true }),
    case("control: shop at 6 0 7 5 0 7, as solved", SHOP, &[(SHOP_PRICES, "{ 6, 0, 7, 5, 0, 7 }")], AsSolved { ranks: true }),
    case("control: shop at 4 2 5 3 2 1, as solved", SHOP, &[(SHOP_PRICES, "{ 4, 2, 5, 3, 2, 1 }")], AsSolved { ranks: true }),
    case("control: shop at 6 4 0 1 2 7, as solved", SHOP, &[(SHOP_PRICES, "{ 6, 4, 0, 1, 2, 7 }")], AsSolved { ranks: true }),
    case("control: shop at 2 4 0 2 0 7, as solved", SHOP, &[(SHOP_PRICES, "{ 2, 4, 0, 2, 0, 7 }")], AsSolved { ranks: true }),
    case("control: shop at 2 5 6 1 4 7, as solved", SHOP, &[(SHOP_PRICES, "{ 2, 5, 6, 1, 4, 7 }")], AsSolved { ranks: true }),
    case("control: shop at 4 6 7 5 4 5, as solved", SHOP, &[(SHOP_PRICES, "{ 4, 6, 7, 5, 4, 5 }")], AsSolved { ranks: true }),
];
