//! What a lead in points is worth to a learner.
//!
//! Points say far more about a move than who won in the end. So early in a training, most of the reward
//! is paid turn by turn, at the rate at which a lead has gone with a win of late. Scores that mislead, or
//! in which less is more, then do no harm.

use serde::{Deserialize, Serialize};

use crate::game::{MAX_SEATS, Scores, Seat, Seats, Sides, scores_of};

/// How much of what is known stands after a round.
const MEMORY: f64 = 0.9;

/// How a game ended for each seat.
pub struct Ending {
    pub worths: Scores,
    pub leads: Scores,
    /// See [`super::novelty::Finds`].
    pub novelty: [f32; MAX_SEATS],
    /// The seats at which the learner had a choice.
    pub learners: Seats,
}

/// How far each seat's side has a higher mean score than its rivals. `None` if that is absurd.
pub fn leads(scores: &Scores, sides: Sides, seats: usize) -> Option<Scores> {
    let mean = |seat: Seat, of_its_side: bool| {
        let others = Seat::all(seats)
            .filter(|&other| (sides.side_of(other) == sides.side_of(seat)) == of_its_side);
        others.clone().map(|other| scores[other.index()]).sum::<f64>()
            / others.count().max(1) as f64
    };
    let leads = scores_of(Seat::all(seats).map(|seat| mean(seat, true) - mean(seat, false)));
    leads.iter().all(|lead| lead.abs() < 1e9).then_some(leads)
}

/// Running sums, over seats and games, for the line through last leads and worths.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    count: f64,
    worths: f64,
    leads: f64,
    squares: f64,
    products: f64,
}

impl Line {
    pub fn note(&mut self, endings: &[Ending], seats: usize) {
        let Self { count, worths, leads, squares, products } = self;
        for sum in [&mut *count, worths, leads, squares, products] {
            *sum *= MEMORY;
        }
        for ending in endings {
            for (worth, lead) in ending.worths[..seats].iter().zip(&ending.leads) {
                (*count, *worths, *leads) = (*count + 1.0, *worths + worth, *leads + lead);
                (*squares, *products) = (*squares + lead * lead, *products + lead * worth);
            }
        }
    }

    /// The worth that goes with a point. Until there are wins to go by, a usual lead is worth `presumed` more.
    pub fn slope(&self, presumed: f64) -> f64 {
        let (worth, lead) = (self.worths / self.count, self.leads / self.count);
        let variance = self.squares / self.count - lead * lead;
        if variance > 1e-9 * (1.0 + lead * lead) {
            (self.products / self.count - lead * worth) / variance + presumed / variance.sqrt()
        } else {
            0.0
        }
    }
}
