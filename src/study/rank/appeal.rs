//! How much players like a card or an answer, from how they take it in the usual games.

use crate::engine::inspection::{CardGames, Uptake};
use crate::stats::{self, Confidence, Estimate};

/// Learners of other seeds differ in their tastes by about this much, beyond what two of them show.
const TASTE: f64 = 0.1;
/// An answer crowds out the others if it is picked this many times as often as by chance. It must also be picked more often than
/// all the others together. So one of two answers never does, and the other is then called dead.
const CROWDING: f64 = 2.5;

/// That of several subjects as one.
fn uptake_of(games: &CardGames, subjects: &[usize]) -> Uptake {
    let mut all = Uptake::default();
    let each = subjects.iter().filter_map(|&subject| games.cards.get(subject));
    each.clone().for_each(|uptake| all.merge(uptake));
    Uptake { seats: each.map(|uptake| uptake.seats).max().unwrap_or(0), ..all }
}

impl Uptake {
    /// The part of the choices that offered it in which it was picked. One seat's choices go together, so they count as one.
    pub fn pick_rate(&self) -> Option<Estimate> {
        let (value, tries) = (self.picks as f64 / self.offers as f64, self.offers.min(self.seats));
        let rate = stats::rate(libm::round(value * tries as f64) as u64, tries, Confidence::USUAL)?;
        Some(Estimate::exact(value).covering(rate))
    }

    /// The part of the seats that were offered it which took it.
    pub fn take_rate(&self) -> Option<Estimate> {
        stats::rate(self.takers.count.min(self.seats), self.seats, Confidence::USUAL)
    }

    /// A random player's [`Self::pick_rate`].
    fn chance(&self) -> f64 {
        self.by_chance.sum() / self.offers as f64
    }
}

/// A figure of all the `trainings`, with an interval that holds that of each.
fn of_all(
    trainings: &[CardGames],
    subjects: &[usize],
    figure: impl Fn(&Uptake) -> Option<Estimate>,
) -> Option<Estimate> {
    let each = Vec::from_iter(trainings.iter().map(|games| uptake_of(games, subjects)));
    let mut all = Uptake::default();
    each.iter().for_each(|uptake| all.merge(uptake));
    let values = each.iter().filter_map(&figure).map(|figure| figure.value);
    Some(figure(&all)?.widened_by(values))
}

/// See [`crate::lab::verdict::Evidence::appeal`].
pub fn appeal(trainings: &[CardGames], subjects: &[usize], has_a_price: bool) -> Option<Estimate> {
    let appeal = of_all(trainings, subjects, |uptake| {
        let of_picks = uptake.pick_rate().map(|rate| rate.scaled(0.5 / uptake.chance()));
        of_picks
            .into_iter()
            .chain(uptake.take_rate().filter(|_| has_a_price))
            .reduce(Estimate::larger)
    })?;
    let taste = if trainings.len() > 1 { TASTE } else { 0.0 };
    Some(appeal.covering(Estimate {
        low: appeal.value - taste,
        high: appeal.value + taste,
        ..appeal
    }))
}

/// See [`crate::lab::verdict::Uses::crowding`].
pub fn crowding(trainings: &[CardGames], subjects: &[usize]) -> Option<Estimate> {
    of_all(trainings, subjects, |uptake| {
        let rate = uptake.pick_rate()?;
        Some(rate.scaled(1.0 / (CROWDING * uptake.chance()).max(0.5)))
    })
}
