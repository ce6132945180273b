//! What a game tells the solver and the transition table about its positions.

use super::Game;

/// [`Self::keys`] and [`Self::key`] make exact answers possible. The rest change their speed, and
/// never a result.
pub trait SolverHints: Game {
    /// The number above every [`Self::key`], or why the positions cannot be numbered. The reason
    /// completes "it has no exact answer, as …".
    fn keys(&self) -> Result<u64, String> {
        Err("its positions cannot be listed".into())
    }

    /// Numbers an unfinished position for the solver, the more densely the better. Positions
    /// may share a key if they play alike: their moves correspond, in order, and make the
    /// same draws to the same effect.
    fn key(&self, _state: &Self::State) -> u64 {
        unreachable!("a game that counts its keys implements `key`")
    }

    /// [`Game::start`], for play in which no seat will guess at what it has not seen.
    fn start_for_solving(&self) -> Self::State {
        self.start()
    }

    /// Whether no play can ever come back to a key. The solver is then several times faster.
    fn never_repeats(&self) -> bool {
        false
    }

    /// For a game that never repeats: its positions in layers, the latest in play first. The solver
    /// values them in that order, which is faster than finding them from the start. It finds any
    /// that are left out or out of order by itself. Neighbouring layers go to different threads,
    /// if there are several.
    fn layers(&self, _threads: usize) -> Vec<u32> {
        Vec::new()
    }

    /// Visits the unfinished positions of one of the [`Self::layers`], the latest in play first.
    fn each_in_layer(&self, _lot: u32, _visit: impl FnMut(Self::State)) {}

    /// For a game that never repeats: [`Self::key`] for what one [`Game::advance`] from `state` leads
    /// to. It can work out once what all those positions share.
    #[inline(always)]
    fn keys_after(&self, _state: &Self::State) -> impl Fn(&Self::State) -> u64 {
        |state| self.key(state)
    }

    /// Whether adding half of [`Self::keys`] to a key gives the same position with the two players
    /// changed over. A game that also never repeats is then solved in half the time.
    fn is_mirrored(&self) -> bool {
        false
    }

    /// False if positions that share a key can differ in their views.
    fn keys_keep_views(&self) -> bool {
        true
    }

    /// Whether keys go by [`super::PlayerConfig::player`] and not by seat, so that a key means the same when
    /// two players change seats. One solve then serves both seatings.
    fn keys_follow_players(&self) -> bool {
        false
    }
}
