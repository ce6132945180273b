//! Accumulation: roll for tokens, raid the opponent, and be first to buy five green dice.

mod investor;
mod key;
mod layers;
mod odds;
mod spec;
mod strategies;
#[cfg(test)]
mod tests;

use crate::game::{
    Chance, Determinize, Die, Game, GameSpec, Narration, Next, Observer, Outcome, PlayerConfig,
    Rulebook, Scores, Seat, Settings, SolverHints, Turn, Viewer, two_scores,
};
use spec::{AMBER, AMBER_BOUGHT, BLOCK, GREEN_BOUGHT, RAID, RED, RED_BOUGHT, TOKENS_STOLEN};

/// Stands for "no limit" in a limit.
const UNLIMITED: u32 = u32::MAX;

pub struct Accumulation {
    green: Ware,
    red: Ware,
    amber: Ware,
    greens_to_buy: u32,
    start_cash: [u32; 2],
    max_spare_cash: u32,
    defence_in_pairs: bool,
    tie_blocks: bool,
    buys_per_turn: u32,
    red_lasts_once: bool,
    raid_replaces_income: bool,
    layout: Result<key::Layout, String>,
    hauls: odds::Hauls,
    paces: investor::Paces,
}

/// One colour of die in the shop.
struct Ware {
    die: Die,
    cost: u32,
    /// The most that each seat may own: 0 under a ban.
    most: [u32; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Purse {
    cash: u32,
    green: u32,
    red: u32,
    amber: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Income,
    Raid,
    Shop,
    IncomeOrRaid,
    Won,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct State {
    /// The purse of the seat whose turn it is.
    mine: Purse,
    theirs: Purse,
    mover: Seat,
    phase: Phase,
    buys_left: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    BuyGreen,
    BuyRed,
    BuyAmber,
    Stop,
    TakeIncome,
    Raid,
}

impl Accumulation {
    /// Step 1: the mover takes as many tokens as their green dice show.
    #[inline(always)]
    fn income(&self, state: &mut State, chance: &mut impl Chance, observer: &mut impl Observer) {
        let roll = chance.total(state.mine.green, &self.green.die);
        state.mine.cash += roll.total;
        let (mover, cash) = (state.mover, state.mine.cash);
        observer.tell(|| format!("{mover} rolls {roll} on green, and has {}.", tokens(cash)));
    }

    /// Step 2: the mover's red dice take what the opponent's amber dice let through.
    #[inline(always)]
    fn raid(&self, state: &mut State, chance: &mut impl Chance, observer: &mut impl Observer) {
        let (red, amber) = (state.mine.red, state.theirs.amber);
        // Hauls beyond the victim's cash all come to the same, which spares the solver work.
        let enough = state.theirs.cash.max(1);
        let haul = chance.pooled(
            [red, amber, enough],
            #[inline(always)]
            |chance| {
                chance
                    .pooled(
                        [red, amber, 0],
                        #[inline(always)]
                        |chance| self.haul(red, amber, chance, observer),
                    )
                    .min(enough)
            },
        );
        let loot = haul.min(state.theirs.cash);
        state.theirs.cash -= loot;
        state.mine.cash += loot;
        observer.count(RAID, 1);
        observer.count(BLOCK, u32::from(haul == 0));
        observer.count(TOKENS_STOLEN, loot);
        observer.tell(|| match haul {
            0 => "The raid is blocked.".into(),
            _ => format!(
                "{} steals {}, and has {}; {} has {}.",
                state.mover,
                tokens(loot),
                state.mine.cash,
                state.mover.opponent(),
                state.theirs.cash
            ),
        });
        if self.red_lasts_once {
            state.mine.red = 0;
            observer.tell(|| "The red dice go back to the box.".into());
        }
    }

    /// Rolls red against amber, and gives the total of the red dice that are not blocked.
    #[inline(always)]
    fn haul(
        &self,
        red: u32,
        amber: u32,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> u32 {
        if self.defence_in_pairs {
            return self.haul_in_pairs(red, amber, chance, observer);
        }
        let attack = chance.total(red, &self.red.die);
        if amber == 0 {
            observer.tell(|| format!("The raid rolls {attack} on red."));
            return attack.total;
        }
        let defence = chance.total(amber, &self.amber.die);
        observer.tell(|| format!("The raid rolls {attack} on red, against {defence} on amber."));
        if self.blocks(defence.total, attack.total) { 0 } else { attack.total }
    }

    /// Highest meets highest. A red die with no partner cannot be blocked.
    #[inline(never)]
    fn haul_in_pairs(
        &self,
        red: u32,
        amber: u32,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> u32 {
        let attack = chance.faces(red, &self.red.die);
        let defence = chance.faces(amber, &self.amber.die);
        observer.tell(|| match amber {
            0 => format!("The raid rolls {attack} on red."),
            _ => format!("The raid rolls {attack} on red, against {defence} on amber."),
        });
        let mut partners = defence.highest_first();
        (attack.highest_first())
            .filter(|&face| !partners.next().is_some_and(|partner| self.blocks(partner, face)))
            .fold(0, u32::saturating_add)
    }

    #[inline(always)]
    fn blocks(&self, defence: u32, attack: u32) -> bool {
        defence > attack || (self.tie_blocks && defence == attack)
    }

    /// Step 3 begins. Whoever can buy all their missing greens does so, and wins.
    #[inline(always)]
    fn open_shop(&self, state: &mut State, observer: &mut impl Observer) -> Turn {
        let missing = self.missing(&state.mine);
        let price = missing * self.green.cost;
        if state.mine.cash >= price {
            if missing <= self.buys_per_turn {
                state.mine.cash -= price;
                state.mine.green += missing;
                state.phase = Phase::Won;
                observer.count(GREEN_BOUGHT, missing);
                observer.tell(|| match missing {
                    1 => format!("{} buys the last green die, and wins.", state.mover),
                    _ => format!("{} buys the last {missing} green dice, and wins.", state.mover),
                });
                return Turn::Ends;
            }
            let excess = (state.mine.cash - price).saturating_sub(self.max_spare_cash);
            if excess > 0 {
                state.mine.cash -= excess;
                observer.tell(|| format!("{} must put back {}.", state.mover, tokens(excess)));
            }
        }
        state.phase = Phase::Shop;
        Turn::Continues
    }

    #[inline(always)]
    fn buy(
        &self,
        state: &mut State,
        ware: &Ware,
        colour: &str,
        observer: &mut impl Observer,
    ) -> Turn {
        state.mine.cash -= ware.cost;
        state.buys_left -= 1;
        observer.tell(|| {
            format!("{} buys {colour} die, and has {} left.", state.mover, tokens(state.mine.cash))
        });
        if state.buys_left == 0 { self.end_turn(state) } else { Turn::Continues }
    }

    #[inline(always)]
    fn end_turn(&self, state: &mut State) -> Turn {
        std::mem::swap(&mut state.mine, &mut state.theirs);
        state.mover = state.mover.opponent();
        state.buys_left = self.buys_per_turn;
        let must_choose = self.raid_replaces_income && state.mine.red > 0;
        state.phase = if must_choose { Phase::IncomeOrRaid } else { Phase::Income };
        Turn::Ends
    }

    #[inline(always)]
    fn cheapest(&self) -> u32 {
        self.green.cost.min(self.red.cost).min(self.amber.cost)
    }

    /// The green dice still to buy. The one that a player starts with does not count.
    #[inline(always)]
    fn missing(&self, purse: &Purse) -> u32 {
        self.greens_to_buy + 1 - purse.green
    }
}

impl Ware {
    #[inline(always)]
    fn most(&self, seat: Seat) -> u32 {
        self.most[seat.index() & 1]
    }
}

fn tokens(count: u32) -> String {
    super::counted(count, "token")
}

impl Rulebook for Accumulation {
    fn spec() -> GameSpec {
        spec::spec()
    }

    fn new(rules: &Settings, configs: &[PlayerConfig]) -> Self {
        let limit = |name: &str| rules.limit(name).unwrap_or(UNLIMITED);
        let most = |name, item| {
            [0, 1].map(|seat| if configs[seat].may_buy(item) { limit(name) } else { 0 })
        };
        let ware = |colour: &str, most| Ware {
            die: Die::new(rules.whole(&format!("{colour}_sides"))),
            cost: rules.whole(&format!("{colour}_cost")),
            most,
        };
        let mut game = Self {
            green: ware("green", [UNLIMITED; 2]),
            red: ware("red", most("max_red", RED)),
            amber: ware("amber", most("max_amber", AMBER)),
            greens_to_buy: rules.whole("greens_to_buy"),
            start_cash: [rules.whole("first_start_cash"), rules.whole("second_start_cash")],
            max_spare_cash: limit("max_spare_cash"),
            defence_in_pairs: rules.word("defence") == "pairs",
            tie_blocks: rules.flag("tie_blocks"),
            buys_per_turn: limit("buys_per_turn"),
            red_lasts_once: rules.word("red_lasts") == "once",
            raid_replaces_income: rules.flag("raid_replaces_income"),
            layout: Err(String::new()),
            hauls: odds::Hauls::default(),
            paces: investor::Paces::default(),
        };
        game.paces = investor::Paces::of(&game);
        game.layout = key::Layout::of(&game, [configs[0].player, configs[1].player]);
        game
    }

    fn bounds(rules: &Settings, level: u32) -> Vec<(&'static str, u32)> {
        key::bounds(rules, level)
    }
}

impl Game for Accumulation {
    type State = State;
    type Move = Move;

    #[inline(always)]
    fn start(&self) -> State {
        let [mine, theirs] = self.start_cash.map(|cash| Purse { cash, green: 1, red: 0, amber: 0 });
        State {
            mine,
            theirs,
            mover: Seat::FIRST,
            phase: Phase::Income,
            buys_left: self.buys_per_turn,
        }
    }

    #[inline(always)]
    fn next(&self, state: &State) -> Next {
        match state.phase {
            Phase::Income | Phase::Raid => Next::Automatic,
            Phase::Shop | Phase::IncomeOrRaid => Next::Choice(state.mover),
            Phase::Won => Next::Over(Outcome::win(state.mover)),
        }
    }

    #[inline(always)]
    fn moves(&self, state: &State, _seat: Seat, moves: &mut Vec<Move>) {
        if state.phase == Phase::IncomeOrRaid {
            return moves.extend([Move::TakeIncome, Move::Raid]);
        }
        let can_buy =
            |ware: &Ware, owned| state.mine.cash >= ware.cost && owned < ware.most(state.mover);
        if can_buy(&self.green, state.mine.green) {
            moves.push(Move::BuyGreen);
        }
        moves.push(Move::Stop);
        if can_buy(&self.red, state.mine.red) {
            moves.push(Move::BuyRed);
        }
        if can_buy(&self.amber, state.mine.amber) {
            moves.push(Move::BuyAmber);
        }
    }

    #[inline(always)]
    fn play(
        &self,
        state: &mut State,
        chosen: Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        match chosen {
            Move::Stop => {
                if state.mine.cash >= self.cheapest() {
                    observer.tell(|| format!("{} keeps {}.", state.mover, tokens(state.mine.cash)));
                }
                self.end_turn(state)
            }
            Move::BuyGreen => {
                state.mine.green += 1;
                observer.count(GREEN_BOUGHT, 1);
                self.buy(state, &self.green, "a green", observer)
            }
            Move::BuyRed => {
                state.mine.red += 1;
                observer.count(RED_BOUGHT, 1);
                observer.acquire(state.mover, RED);
                self.buy(state, &self.red, "a red", observer)
            }
            Move::BuyAmber => {
                state.mine.amber += 1;
                observer.count(AMBER_BOUGHT, 1);
                observer.acquire(state.mover, AMBER);
                self.buy(state, &self.amber, "an amber", observer)
            }
            Move::TakeIncome => {
                self.income(state, chance, observer);
                self.open_shop(state, observer)
            }
            Move::Raid => {
                self.raid(state, chance, observer);
                self.open_shop(state, observer)
            }
        }
    }

    #[inline(always)]
    fn advance(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        if state.phase == Phase::Income {
            self.income(state, chance, observer);
            if state.mine.red > 0 {
                state.phase = Phase::Raid;
                return Turn::Continues;
            }
        } else {
            self.raid(state, chance, observer);
        }
        self.open_shop(state, observer)
    }

    #[inline(always)]
    fn view(&self, state: &State, _seat: Seat, viewer: &mut impl Viewer) {
        let State { mine, theirs, .. } = *state;
        for (name, number) in [
            ("cash", mine.cash),
            ("green", mine.green),
            ("red", mine.red),
            ("amber", mine.amber),
            ("their_cash", theirs.cash),
            ("their_green", theirs.green),
            ("their_red", theirs.red),
            ("their_amber", theirs.amber),
        ] {
            viewer.number(name, number);
        }
        viewer.number("shopping", state.phase == Phase::Shop);
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        two_scores(state.mover, state.mine.green - 1, state.theirs.green - 1)
    }
}

impl Determinize for Accumulation {}

impl Narration for Accumulation {
    fn describe(&self, state: &State, _seat: Seat) -> String {
        let purse = |Purse { cash, green, red, amber }| {
            format!("{}, and {green} green, {red} red and {amber} amber dice", tokens(cash))
        };
        let (mine, theirs, goal) = (purse(state.mine), purse(state.theirs), self.greens_to_buy + 1);
        format!("You have {mine}. Your opponent has {theirs}. Owning {goal} green wins.")
    }

    fn name(&self, _state: &State, chosen: Move) -> String {
        match chosen {
            Move::BuyGreen => format!("buy a green die for {}", self.green.cost),
            Move::BuyRed => format!("buy a red die for {}", self.red.cost),
            Move::BuyAmber => format!("buy an amber die for {}", self.amber.cost),
            Move::Stop => "end the turn".into(),
            Move::TakeIncome => "take income".into(),
            Move::Raid => "raid".into(),
        }
    }

    fn move_as_json(&self, _state: &State, chosen: Move) -> serde_json::Value {
        ["green", "red", "amber", "stop", "income", "raid"][chosen as usize].into()
    }
}

impl SolverHints for Accumulation {
    fn keys(&self) -> Result<u64, String> {
        self.layout.as_ref().map(key::Layout::keys).map_err(String::clone)
    }

    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        self.keys_after(state)(state)
    }

    /// Every turn brings in tokens, unless these rules let it pass with none or lose them again.
    fn never_repeats(&self) -> bool {
        !self.red_lasts_once
            && !self.raid_replaces_income
            && self.buys_per_turn >= self.greens_to_buy
    }

    fn layers(&self, threads: usize) -> Vec<u32> {
        self.layers_by_dice(threads)
    }

    #[inline(always)]
    fn each_in_layer(&self, layer: u32, visit: impl FnMut(State)) {
        self.walk_layer(layer, visit);
    }

    #[inline(always)]
    fn keys_after(&self, state: &State) -> impl Fn(&State) -> u64 {
        self.layout.as_ref().expect("only a game with keys is asked").with_dice_of(state)
    }

    fn is_mirrored(&self) -> bool {
        self.layout.as_ref().is_ok_and(|layout| layout.is_mirrored)
    }

    fn keys_follow_players(&self) -> bool {
        true
    }
}
