//! A short Pig with a charm to buy. It is sound, until `flaw` plants one.

use crate::game::{
    Chance, Determinize, Event, EventSpec, Game, GameSpec, ItemSpec, Narration, Next, Observer,
    OptionSpec, Outcome, PlayerConfig, Rulebook, Seat, Settings, SolverHints, Turn,
};
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

const GOAL: u32 = 56;
const FLAWS: [&str; 9] =
    ["none", "draws", "unfinished", "tail", "skill", "rare_move", "events", "no_choice", "runaway"];
/// As many idle turns as this never run out.
const STUCK: u32 = 63;

pub struct Planted {
    flaw: String,
    head_start: u32,
    price: u32,
    may_buy: [bool; 2],
    is_listed: bool,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    is_set_up: bool,
    scores: [u32; 2],
    /// Each adds 1 to its owner's rolls.
    charms: [bool; 2],
    pot: u32,
    mover: Seat,
    /// Turns in which nothing happens.
    idle: u32,
    /// This seat wins whoever reaches the goal.
    fated: Option<Seat>,
    outcome: Option<Outcome>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Roll,
    Hold,
    Buy,
    Resign,
}

impl Rulebook for Planted {
    fn spec() -> GameSpec {
        let options = vec![
            OptionSpec::choice("flaw", &FLAWS, ""),
            OptionSpec::whole("head_start", 3, (0, 25), ""),
            OptionSpec::whole("price", 6, (0, GOAL), ""),
            OptionSpec::whole("idle_number", 8, (0, 100), ""),
            OptionSpec::flag("listed", true, ""),
        ];
        let charm = ItemSpec {
            name: "charm".into(),
            aliases: Vec::new(),
            title: "charm".into(),
            price: "price".into(),
            currency: ("point".into(), "points".into()),
            limit: None,
            only_against: None,
        };
        GameSpec {
            items: vec![charm],
            events: EventSpec::list(&[("bust", "")]),
            ..super::spec("planted", (2, 2), options)
        }
    }

    fn new(rules: &Settings, configs: &[PlayerConfig]) -> Self {
        Self {
            flaw: rules.word("flaw").into(),
            head_start: rules.whole("head_start"),
            price: rules.whole("price"),
            may_buy: [0, 1].map(|seat| configs[seat].may_buy(0)),
            is_listed: rules.flag("listed"),
        }
    }
}

impl Planted {
    /// The values that the idle turns, or the fate, can take. The solver makes room for every key.
    fn rarities(&self) -> u32 {
        match self.flaw.as_str() {
            "unfinished" | "tail" => STUCK + 1,
            "no_choice" | "runaway" => 7,
            _ => 1,
        }
    }

    fn can_buy(&self, state: &State) -> bool {
        let seat = state.mover.index();
        self.may_buy[seat]
            && !state.charms[seat]
            && state.scores[seat] >= self.price
            && state.pot == 0
    }

    fn end_turn(&self, state: &mut State, banked: u32) -> Turn {
        state.scores[state.mover.index()] += banked;
        (state.pot, state.mover) = (0, state.mover.opponent());
        state.idle = if self.flaw == "no_choice" { 6 } else { 0 };
        Turn::Ends
    }
}

impl Game for Planted {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State { scores: [0, self.head_start], ..State::default() }
    }

    fn next(&self, state: &State) -> Next {
        let going = if state.is_set_up && state.idle == 0 {
            Next::Choice(state.mover)
        } else {
            Next::Automatic
        };
        state.outcome.map_or(going, Next::Over)
    }

    fn moves(&self, state: &State, _seat: Seat, moves: &mut Vec<Move>) {
        moves.extend([Move::Roll, Move::Hold]);
        moves.extend(self.can_buy(state).then_some(Move::Buy));
        moves.extend((self.flaw == "rare_move").then_some(Move::Resign));
    }

    fn advance(&self, state: &mut State, chance: &mut impl Chance, _: &mut impl Observer) -> Turn {
        if std::mem::replace(&mut state.is_set_up, true) {
            state.idle -= u32::from(state.idle < STUCK);
            return Turn::Ends;
        }
        match self.flaw.as_str() {
            "unfinished" if chance.below(25) == 0 => state.idle = STUCK,
            "tail" if chance.below(25) == 0 => state.idle = STUCK - 1,
            "runaway" => state.fated = Some(Seat(chance.below(2) as u8)),
            _ => {}
        }
        Turn::Continues
    }

    fn play(
        &self,
        state: &mut State,
        chosen: Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let (mover, seat) = (state.mover, state.mover.index());
        match chosen {
            Move::Hold => return self.end_turn(state, state.pot),
            Move::Resign => state.outcome = Some(Outcome::win(mover.opponent())),
            Move::Buy => {
                (state.scores[seat], state.charms[seat]) = (state.scores[seat] - self.price, true);
                observer.acquire(mover, 0);
            }
            Move::Roll => match chance.below(6) + 1 {
                1 => {
                    observer.count(Event(0), u32::from(self.flaw != "events"));
                    return self.end_turn(state, 0);
                }
                face => state.pot += face + u32::from(state.charms[seat]),
            },
        }
        if state.scores[seat] + state.pot >= GOAL {
            state.outcome = Some(match self.flaw.as_str() {
                "draws" if chance.below(2) == 0 => Outcome::draw(2),
                "skill" => Outcome::win(Seat(chance.below(2) as u8)),
                _ => Outcome::win(state.fated.unwrap_or(mover)),
            });
        }
        if state.outcome.is_some() { Turn::Ends } else { Turn::Continues }
    }
}

impl Determinize for Planted {}

impl Narration for Planted {}

impl SolverHints for Planted {
    fn keys(&self) -> Result<u64, String> {
        if self.is_listed {
            Ok(u64::from(GOAL).pow(3) * 16 * u64::from(self.rarities()))
        } else {
            Err("it is not listed".into())
        }
    }

    fn key(&self, state: &State) -> u64 {
        let fate = state.fated.map_or(0, |seat| 1 + u32::from(seat.0));
        let flags = [state.is_set_up, state.charms[0], state.charms[1], state.mover == Seat::FIRST]
            .map(|flag| (u32::from(flag), 2));
        let digits = [(state.idle + fate, self.rarities())]
            .into_iter()
            .chain(flags)
            .chain([state.scores[0], state.scores[1], state.pot].map(|points| (points, GOAL)));
        digits.fold(0, |key, (digit, base)| key * u64::from(base) + u64::from(digit))
    }
}

/// Holds at this pot, and buys the charm as soon as it can.
pub struct HoldAt(u32);

impl Strategy<Planted> for HoldAt {
    fn choose(&self, Decision { game, state, .. }: Decision<Planted>, _: &mut impl Chance) -> Move {
        match state.pot >= self.0 {
            _ if game.can_buy(state) => Move::Buy,
            true => Move::Hold,
            false => Move::Roll,
        }
    }
}

impl Playbook for Planted {
    type Strategy = HoldAt;

    fn strategies() -> Vec<StrategySpec> {
        let at = |name, at| {
            StrategySpec::new(name, "").parameter(OptionSpec::whole("at", at, (1, GOAL), ""))
        };
        vec![at("steady", 17), at("bold", 24)]
    }

    fn strategy(&self, _: &str, parameters: &Settings) -> HoldAt {
        HoldAt(parameters.whole("at"))
    }
}
