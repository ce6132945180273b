//! Afterstates: the position after each move, as far as a seat can work it out before any chance or secret.

use super::features::{Afterstate, Feature, Features, Grid};
use super::{Key, Scores, Seat, Seats};

/// On a board of lists that grow, the place that a list would fill next.
pub const NEXT_PLACE: Key = Key::text(b"next place");

/// How far a move has led.
#[derive(Default)]
pub struct Outlook {
    /// If it ends the game.
    pub winners: Option<Seats>,
    pub payoff: f64,
    pub scores: Option<Scores>,
    /// Whether chance or a secret comes before the move is carried out. The position may then not show it.
    pub is_cut_short: bool,
}

/// A board is also read as lines of so many cells.
const LINE: usize = 4;
/// Steps down and to the right.
const DIRECTIONS: [(usize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

impl Features {
    /// Counts each pattern along a line of the board, wherever it lies (n-tuples), so that what is learned of a row or
    /// a threat in one place serves in all. A line with under two pieces says no more than its cells.
    fn add_lines(&mut self, grid: usize) {
        let Grid { key, columns, ref cells } = self.grids[grid];
        let (cells, empty) =
            (&self.cells[cells.clone()], [Key::default(), Key::number(0.0), NEXT_PLACE]);
        let rows = cells.len() / columns;
        for (direction, (down, right)) in (0..).zip(DIRECTIONS) {
            let (whole, step) = (
                key.with(Key::text(b"line")).with(Key(direction)),
                (down * columns).wrapping_add_signed(right),
            );
            let [left_margin, right_margin] =
                [right < 0, right > 0].map(|is_needed| usize::from(is_needed) * (LINE - 1));
            for row in 0..rows.saturating_sub(down * (LINE - 1)) {
                for column in left_margin..columns.saturating_sub(right_margin) {
                    let line: [Key; LINE] =
                        std::array::from_fn(|along| cells[row * columns + column + along * step]);
                    if line.iter().filter(|cell| !empty.contains(cell)).count() >= 2 {
                        let item = line.into_iter().fold(Key::default(), Key::with);
                        self.view.push(Feature { whole, item, value: 1.0 });
                    }
                }
            }
        }
    }

    /// Adds that of the next move. `view` adds what the seat observes of it, as it would of any position.
    pub fn add_afterstate(&mut self, outlook: &Outlook, view: impl FnOnce(&mut Self)) {
        let (seat, seats) = (self.seat.unwrap_or(Seat::FIRST), self.seats);
        let (first, grids, cells) = (self.after_views.len(), self.grids.len(), self.cells.len());
        let own_view = std::mem::take(&mut self.view);
        self.view = std::mem::take(&mut self.spare_view);
        view(self);
        (grids..self.grids.len()).for_each(|grid| self.add_lines(grid));
        self.flag(Key::text(b"seat"), Key(seat.0.into()));
        if outlook.is_cut_short {
            let parts = self.moves().nth(self.afterstates.len()).unwrap_or_default();
            let whole = self.question.with_parts(parts);
            self.flag(Key::text(b"move"), whole);
        }
        for winner in outlook.winners.into_iter().flat_map(Seats::iter) {
            self.flag(Key::text(b"winner"), self.relative(winner.index()));
        }
        self.amount(Key::text(b"over"), Key(0), f64::from(outlook.winners.is_some()));
        self.amount(Key::text(b"payoff"), Key(0), outlook.payoff);
        // A position is worth something else after a move than before one, so it has weights of its own.
        self.view.iter_mut().for_each(|each| each.whole = each.whole.with(Key::text(b"after")));
        self.after_views.append(&mut self.view);
        self.spare_view = std::mem::replace(&mut self.view, own_view);
        self.grids.truncate(grids);
        self.cells.truncate(cells);

        let part = |winners: Seats| match winners.contains(seat) {
            true => 1.0 / winners.iter().count() as f32,
            false => -1.0,
        };
        let own_and_others = |scores: Scores| {
            let (own, all) = (scores[seat.index()], scores[..seats].iter().sum::<f64>());
            [own, (all - own) / (seats - 1).max(1) as f64].map(|score| score as f32)
        };
        let is_sane = |scores: &[f32; 2]| scores.iter().all(|score| score.abs() < 1e9);
        self.afterstates.push(Afterstate {
            view: first..self.after_views.len(),
            ending: outlook.winners.map_or(0.0, part),
            scores: outlook.scores.map(own_and_others).filter(is_sane),
        });
    }
}
