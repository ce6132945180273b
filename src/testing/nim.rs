//! Take 1 to 3 from a heap; whoever takes the last wins. A multiple of 4 is lost for the mover.
//! There is no chance, and with `passing` play can go on for ever.

use crate::game::*;
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

pub struct Nim {
    heap: u32,
    passing: bool,
}

impl Rulebook for Nim {
    fn spec() -> GameSpec {
        let options = vec![
            OptionSpec::whole("heap", 10, (1, 1000), ""),
            OptionSpec::flag("passing", false, "").reading(),
        ];
        super::spec("nim", (2, 2), options)
    }

    fn new(rules: &Settings, _: &[PlayerConfig]) -> Self {
        Self { heap: rules.whole("heap"), passing: rules.flag("passing") }
    }
}

impl Game for Nim {
    type State = (u32, Seat);
    type Move = u32;

    fn start(&self) -> Self::State {
        (self.heap, Seat::FIRST)
    }

    fn next(&self, &(heap, mover): &Self::State) -> Next {
        if heap == 0 { Next::Over(Outcome::win(mover.opponent())) } else { Next::Choice(mover) }
    }

    /// Passing comes first, so that a solver which took the first best move would never finish.
    fn moves(&self, &(heap, _): &Self::State, _seat: Seat, moves: &mut Vec<u32>) {
        moves.extend(u32::from(!self.passing)..=heap.min(3));
    }

    fn play(
        &self,
        state: &mut Self::State,
        take: u32,
        _: &mut impl Chance,
        _: &mut impl Observer,
    ) -> Turn {
        *state = (state.0 - take, state.1.opponent());
        Turn::Ends
    }
}

impl Determinize for Nim {}

impl Narration for Nim {}

impl SolverHints for Nim {
    fn keys(&self) -> Result<u64, String> {
        Ok(2 * u64::from(self.heap) + 2)
    }

    fn key(&self, &(heap, mover): &Self::State) -> u64 {
        2 * u64::from(heap) + u64::from(mover.0)
    }
}

pub struct Take(u32);

impl Strategy<Nim> for Take {
    fn choose(&self, decision: Decision<Nim>, _: &mut impl Chance) -> u32 {
        self.0.min(decision.state.0)
    }
}

impl Playbook for Nim {
    type Strategy = Take;

    fn strategies() -> Vec<StrategySpec> {
        vec![StrategySpec::new("take", "").parameter(OptionSpec::whole("each", 1, (1, 3), ""))]
    }

    fn strategy(&self, _: &str, parameters: &Settings) -> Take {
        Take(parameters.whole("each"))
    }
}
