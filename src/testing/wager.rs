//! Each seat in turn may pay points for a die, and adds its roll. The highest totals share the win.
//! Against one who may not, buying at price `c` wins (6.5 − c) / 6.

use crate::game::*;
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

pub struct Wager {
    cost: i32,
    may_buy: Vec<bool>,
}

impl Rulebook for Wager {
    fn spec() -> GameSpec {
        let options = vec![
            OptionSpec::whole("players", 2, (2, 6), ""),
            OptionSpec::whole("die_cost", 2, (0, 8), ""),
        ];
        let die = ItemSpec {
            name: "die".into(),
            aliases: Vec::new(),
            title: "die".into(),
            price: "die_cost".into(),
            currency: ("point".into(), "points".into()),
            limit: None,
            only_against: None,
        };
        let events = EventSpec::list(&[("six", "Sixes")]);
        GameSpec { items: vec![die], events, ..super::spec("wager", (2, 6), options) }
    }

    fn seats(rules: &Settings) -> usize {
        rules.whole("players") as usize
    }

    fn new(rules: &Settings, configs: &[PlayerConfig]) -> Self {
        Self {
            cost: rules.whole("die_cost") as i32,
            may_buy: configs.iter().map(|config| config.may_buy(0)).collect(),
        }
    }
}

impl Game for Wager {
    /// The points, and how many have played.
    type State = ([i32; MAX_SEATS], usize);
    type Move = bool;

    fn start(&self) -> Self::State {
        ([0; MAX_SEATS], 0)
    }

    fn next(&self, &(points, played): &Self::State) -> Next {
        if played < self.may_buy.len() {
            return Next::Choice(Seat(played as u8));
        }
        let best = points[..played].iter().max();
        Next::Over(Outcome::shared(
            Seat::all(played).filter(|seat| Some(&points[seat.index()]) == best),
        ))
    }

    fn moves(&self, &(_, mover): &Self::State, _seat: Seat, moves: &mut Vec<bool>) {
        moves.push(false);
        moves.extend(self.may_buy[mover].then_some(true));
    }

    fn play(
        &self,
        (points, mover): &mut Self::State,
        buys: bool,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        if buys {
            let roll = chance.below(6) as i32 + 1;
            points[*mover] = roll - self.cost;
            observer.acquire(Seat(*mover as u8), 0);
            observer.count(Event(0), u32::from(roll == 6));
        }
        *mover += 1;
        Turn::Ends
    }
}

impl Determinize for Wager {}

impl Narration for Wager {}

impl SolverHints for Wager {
    fn keys(&self) -> Result<u64, String> {
        Ok(8 << (4 * self.may_buy.len()))
    }

    fn key(&self, &(points, played): &Self::State) -> u64 {
        points[..played].iter().fold(0, |key, &points| 16 * key + (points + 8) as u64) * 8
            + played as u64
    }
}

pub struct Buys(bool);

impl Strategy<Wager> for Buys {
    fn choose(&self, decision: Decision<Wager>, _: &mut impl Chance) -> bool {
        self.0 && decision.game.may_buy[decision.seat.index()]
    }
}

impl Playbook for Wager {
    type Strategy = Buys;

    fn strategies() -> Vec<StrategySpec> {
        vec![StrategySpec::new("buyer", ""), StrategySpec::new("miser", "")]
    }

    fn strategy(&self, name: &str, _: &Settings) -> Buys {
        Buys(name == "buyer")
    }
}
