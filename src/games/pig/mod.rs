//! Pig: roll for a growing pot, and hold before a 1 takes it.

#[cfg(test)]
mod tests;

use crate::game::{
    Chance, Determinize, Event, EventSpec, Game, GameSpec, Narration, Next, Observer, OptionSpec,
    Outcome, PlayerConfig, Rulebook, Scores, Seat, Settings, SolverHints, Turn, Viewer, two_scores,
};
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

const ROLL: Event = Event(0);
const BUST: Event = Event(1);
const HOLD: Event = Event(2);
const POINTS_LOST: Event = Event(3);

const EVENTS: [(&str, &str); 4] = [
    ("roll", "Rolls"),
    ("bust", "Turns ended by a 1"),
    ("hold", "Holds"),
    ("points_lost", "Points lost to a 1"),
];

pub struct Pig {
    goal: u32,
    sides: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct State {
    /// The score of the seat whose turn it is.
    mine: u32,
    theirs: u32,
    pot: u32,
    mover: Seat,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Roll,
    Hold,
}

impl State {
    /// Ends the turn, with this score for the seat that had it.
    #[inline]
    fn pass_the_die(&mut self, score: u32) -> Turn {
        *self = Self { mine: self.theirs, theirs: score, pot: 0, mover: self.mover.opponent() };
        Turn::Ends
    }
}

impl Rulebook for Pig {
    fn spec() -> GameSpec {
        GameSpec {
            name: "pig".into(),
            about: "Roll for a growing pot, and hold before a 1 takes it".into(),
            seats: (2, 2),
            options: vec![
                OptionSpec::whole("goal", 100, (1, 10_000), "Score that wins")
                    .titled("the goal")
                    .only_at_the_end(),
                OptionSpec::whole("sides", 6, (2, 100), "Faces of the die")
                    .titled("the faces of the die"),
                OptionSpec::max_turns(1000, 100_000),
            ],
            events: EventSpec::list(&EVENTS),
            assumptions: vec![
                "A player wins as soon as score and pot reach the goal, without holding.".into(),
                "A player may hold with an empty pot.".into(),
            ],
            default_games: 1_000_000,
            ..GameSpec::default()
        }
    }

    fn new(rules: &Settings, _configs: &[PlayerConfig]) -> Self {
        Self { goal: rules.whole("goal"), sides: rules.whole("sides") }
    }
}

impl Game for Pig {
    type State = State;
    type Move = Move;

    #[inline(always)]
    fn start(&self) -> State {
        State { mine: 0, theirs: 0, pot: 0, mover: Seat::FIRST }
    }

    #[inline(always)]
    fn next(&self, state: &State) -> Next {
        if state.mine + state.pot >= self.goal {
            Next::Over(Outcome::win(state.mover))
        } else {
            Next::Choice(state.mover)
        }
    }

    #[inline(always)]
    fn moves(&self, _state: &State, _seat: Seat, moves: &mut Vec<Move>) {
        moves.extend([Move::Roll, Move::Hold]);
    }

    #[inline(always)]
    fn play(
        &self,
        state: &mut State,
        chosen: Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let State { mine, pot, mover, .. } = *state;
        if chosen == Move::Hold {
            observer.count(HOLD, 1);
            observer.tell(|| format!("{mover} holds, banks {pot}, and has {}.", mine + pot));
            return state.pass_the_die(mine + pot);
        }
        let face = chance.below(self.sides) + 1;
        observer.count(ROLL, 1);
        if face == 1 {
            observer.count(BUST, 1);
            observer.count(POINTS_LOST, pot);
            observer.tell(|| {
                format!("{mover} rolls a 1, loses the pot of {pot}, and stays on {mine}.")
            });
            return state.pass_the_die(mine);
        }
        state.pot += face;
        observer.tell(|| format!("{mover} rolls {face}: the pot is {}.", state.pot));
        if mine + state.pot < self.goal {
            return Turn::Continues;
        }
        observer.tell(|| format!("That makes {}, and {mover} wins.", mine + state.pot));
        Turn::Ends
    }

    #[inline(always)]
    fn view(&self, state: &State, _seat: Seat, viewer: &mut impl Viewer) {
        viewer.number("score", state.mine);
        viewer.number("their_score", state.theirs);
        viewer.number("pot", state.pot);
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        two_scores(state.mover, state.mine + state.pot, state.theirs)
    }
}

impl Determinize for Pig {}

impl Narration for Pig {
    fn describe(&self, state: &State, _seat: Seat) -> String {
        let State { mine, theirs, pot, .. } = state;
        format!(
            "You have {mine}, and {pot} in the pot. Your opponent has {theirs}. The goal is {}.",
            self.goal
        )
    }

    fn name(&self, _state: &State, chosen: Move) -> String {
        if chosen == Move::Roll { "roll" } else { "hold" }.into()
    }
}

impl SolverHints for Pig {
    fn keys(&self) -> Result<u64, String> {
        Ok(2 * u64::from(self.goal).pow(3))
    }

    #[inline(always)]
    fn key(&self, state: &State) -> u64 {
        [state.theirs, state.mine, state.pot]
            .into_iter()
            .fold(u64::from(state.mover.0), |key, points| {
                key * u64::from(self.goal) + u64::from(points)
            })
    }
}

pub struct HoldAt(u32);

impl Strategy<Pig> for HoldAt {
    #[inline(always)]
    fn choose(&self, decision: Decision<Pig>, _rng: &mut impl Chance) -> Move {
        if decision.state.pot >= self.0 { Move::Hold } else { Move::Roll }
    }
}

impl Playbook for Pig {
    type Strategy = HoldAt;

    fn strategies() -> Vec<StrategySpec> {
        let at = OptionSpec::whole("at", 20, (0, 10_000), "The pot at which to hold");
        vec![StrategySpec::new("hold", "Holds once the pot is large enough").parameter(at)]
    }

    fn strategy(&self, _name: &str, parameters: &Settings) -> HoldAt {
        HoldAt(parameters.whole("at"))
    }
}
