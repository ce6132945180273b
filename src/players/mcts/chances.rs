//! Each seat's chance to win, from games that the playout strategy finishes.

use super::dice::Dice;
use super::{Mcts, Position, Search};
use crate::game::{Playable, Sampler, Seat};
use crate::players::{Decision, Strategy};

/// So many games leave a standard error of at most 5 points, and more would keep a person waiting. A search of
/// fewer iterations plays no more than those.
const PLAYOUTS: u32 = 100;

impl<S> Mcts<S> {
    /// `None` unless the seat has a choice, and a position is found that fits what it has seen.
    pub(super) fn played_out<G: Playable>(&self, mut decision: Decision<G>) -> Option<Vec<f64>>
    where
        S: Strategy<G>,
    {
        let (game, seat, tries) = (decision.game, decision.seat, self.iterations.min(PLAYOUTS));
        if !game.next(decision.state).movers().contains(seat) || decision.moves().len() < 2 {
            return None;
        }
        let mut search = Search::new(self, &decision, tries, 0);
        if search.guesses.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let mut wins = vec![0.0; self.seats];
        for number in 0..tries {
            let seed = u64::from(number) << 40;
            let mut at = Position { state: decision.state.clone(), turn: decision.turn };
            let mut rng = Sampler::new(!seed);
            search.guess(&mut at.state, seat, number, &mut rng);
            let last = search.play_out(at, Dice::new(seed), rng);
            for (seat, wins) in Seat::all(self.seats).zip(&mut wins) {
                *wins += search.worth_to(seat, &last);
            }
        }
        // No sample shows that a game is sure.
        Some(wins.iter().map(|wins| (wins / f64::from(tries)).clamp(0.005, 0.995)).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestDir;

    #[test]
    fn the_chances_are_those_of_what_the_seat_can_know() {
        // One of four cards is dealt face down, and the first seat wins unless it is the ace.
        let script = "return { setup = function()
                new_pile('deck', 'nobody') new_pile('down', 'nobody')
                for card = 1, 4 do add('deck', card) end
                deal('deck', 'down')
                return {}
            end, turn = function(_, seat)
                ask(seat, 'go', { 'left', 'right' })
                win(if cards_in('down')[1] == 1 then 2 else 1)
            end }";
        let dir = TestDir::new();
        dir.write("g.luau", script);
        for game in 0..8 {
            let replay = dir.ask(&format!("replay @g.luau -p mcts --game {game}")).unwrap();
            let [(_, first), (_, second)] = replay.steps[0].chances[..] else { panic!("{game}") };
            assert!((first - 0.75).abs() < 0.15 && (first + second - 1.0).abs() < 1e-9, "{first}");
        }
    }
}
