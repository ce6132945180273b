//! From the evidence on a card, item or faction to its verdict. Every study that gives one asks here.

mod bands;
#[cfg(test)]
mod tests;

pub use bands::{Band, Thresholds};
use serde::Serialize;

use super::objective::Scale;
use super::strength::{Doubt, moves};
use crate::stats::Estimate;

/// A subject is dead if fewer of the seats that are offered it choose it.
const HARDLY_EVER: f64 = 0.05;
/// A ban tests nothing if the banned seats still end up with more than this part of their usual copies.
const MOST_LEAK: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    TooStrong,
    Sound,
    /// It is taken, and gains too little.
    Weak,
    /// It is hardly ever taken, even by players who have practised with it.
    Dead,
    /// It is needed, and so is no flaw however much it is worth.
    Staple,
    Untested,
    Undecided,
}

/// Why a verdict is not simply the band of the subject's own ban.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The sheet marks it as a staple.
    Marked,
    /// It is a main source of points or money, at a price in line with the rest.
    MainSource,
    /// Without it, games drag on or have no winner or no points.
    NoGameWithoutIt,
    NeverOffered,
    /// The players may not know how to use it.
    NotTaught,
    /// Banned players were often left with no other move.
    BanDoesNotHold,
    /// Whoever is dealt it must play it, so its worth is that of being dealt it.
    Dealt,
    /// Its worth is that of the cards that stand in for each other.
    Substitute,
    /// The players gain by it when they are made to take it, and would not by themselves.
    Overlooked,
    WeakPlayers,
    /// A weaker player gives it another verdict.
    MovesWithStrength,
}

/// All that has been measured of one subject. Each estimate is a share or a gain.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// For a side that may take it, against sides that may not.
    pub worth: Option<Estimate>,
    /// For a side that takes it at the first chance.
    pub forced: Option<Estimate>,
    /// For a side that may take it and its substitutes.
    pub together: Option<Estimate>,
    /// For the seats that are dealt it, if they have no choice.
    pub dealt: Option<Estimate>,
    /// Whichever of those the verdict rests on, measured with the panel's weaker player.
    pub weaker: Option<Estimate>,
    /// Why it is needed, if it is.
    pub staple: Option<Reason>,
    /// It is one of a pair that is too strong together, and so is no staple unless the sheet says so.
    pub is_in_a_combo: bool,
    pub is_free: bool,
    pub was_never_offered: bool,
    /// The part of the seats that are offered it which choose it.
    pub taken: f64,
    /// The part of their usual copies that banned seats were left with all the same.
    pub leak: f64,
    /// Why the players' passing it over shows nothing, if it does not.
    pub unpractised: Option<Reason>,
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    /// The share or gain that the verdict rests on.
    pub worth: Option<Estimate>,
}

impl Verdict {
    pub fn is_a_flaw(self) -> bool {
        matches!(self, Self::TooStrong | Self::Weak | Self::Dead)
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Untested | Self::Undecided)
    }

    /// The verdict on a figure that is sound between `low` and `high`.
    pub fn within(figure: Option<Estimate>, low: f64, high: f64) -> Self {
        match figure {
            Some(figure) if figure.low > high + 1e-12 => Self::TooStrong,
            Some(figure) if figure.high < low - 1e-12 => Self::Weak,
            Some(figure) if low - 1e-12 <= figure.low && figure.high <= high + 1e-12 => Self::Sound,
            _ => Self::Undecided,
        }
    }

    /// The verdict on a faction, which is sound between `low` and `high`. Nobody chooses it, so only players who are
    /// beaten leave it in doubt.
    pub fn of_a_faction(
        figure: Option<Estimate>,
        weaker: Option<Estimate>,
        doubt: Option<Doubt>,
        low: f64,
        high: f64,
    ) -> Self {
        let within = |figure| Self::within(Some(figure), low, high);
        match doubt == Some(Doubt::Beaten) || moves(figure, weaker, within) {
            true => Self::Undecided,
            false => Self::within(figure, low, high),
        }
    }

    /// The band of prices that `worth` names it by.
    pub fn band(self) -> Band {
        match self {
            Self::TooStrong => Band::MustBuy,
            Self::Sound => Band::RealChoice,
            Self::Weak | Self::Dead => Band::NotWorthIt,
            Self::Staple | Self::Untested | Self::Undecided => Band::Undecided,
        }
    }
}

impl Evidence {
    pub fn judge(&self, thresholds: &Thresholds, scale: Scale) -> Judgement {
        let is_overlooked =
            self.forced.zip(self.worth).is_some_and(|(forced, free)| forced.low > free.high);
        let (worth, basis) = match (self.dealt, self.together) {
            (Some(_), _) => (self.dealt, Some(Reason::Dealt)),
            (_, Some(_)) => (self.together, Some(Reason::Substitute)),
            _ if is_overlooked => (self.forced, Some(Reason::Overlooked)),
            _ => (self.worth, None),
        };
        let staple = self.staple.filter(|&why| why == Reason::Marked || !self.is_in_a_combo);
        let judged = |verdict, reason| Judgement { verdict, reason, worth };
        if staple.is_some() {
            return judged(Verdict::Staple, staple);
        } else if self.was_never_offered {
            return judged(Verdict::Untested, Some(Reason::NeverOffered));
        }
        let by_figure = |worth| self.by_figure(worth, basis, thresholds, scale);
        let (verdict, reason) = by_figure(worth);
        // Nobody chooses what they are dealt, so that figure needs no skill.
        let doubt = self.doubt.filter(|&doubt| self.dealt.is_none() || doubt == Doubt::Beaten);
        match (verdict, doubt) {
            (Verdict::Untested | Verdict::Undecided, _) => judged(verdict, reason),
            (Verdict::Weak | Verdict::Dead, Some(_)) => {
                judged(Verdict::Untested, Some(Reason::WeakPlayers))
            }
            // A card that decides the games of players who have learned nothing else is too strong for them.
            (Verdict::TooStrong, Some(Doubt::NoBetterThanRandom)) => judged(verdict, reason),
            (_, Some(_)) => judged(Verdict::Undecided, Some(Reason::WeakPlayers)),
            _ if moves(worth, self.weaker, |worth| by_figure(Some(worth)).0) => {
                judged(Verdict::Undecided, Some(Reason::MovesWithStrength))
            }
            _ => judged(verdict, reason),
        }
    }

    /// The verdict if the players are to be trusted. `basis` says which figure `worth` is.
    fn by_figure(
        &self,
        worth: Option<Estimate>,
        basis: Option<Reason>,
        thresholds: &Thresholds,
        scale: Scale,
    ) -> (Verdict, Option<Reason>) {
        let must_buy = thresholds.must_buy(scale);
        let idle = if self.taken < HARDLY_EVER { Verdict::Dead } else { Verdict::Weak };
        let verdict = match thresholds.band(worth, scale) {
            _ if basis == Some(Reason::Dealt) => {
                Verdict::within(worth, thresholds.harmful(scale), must_buy)
            }
            Band::MustBuy => Verdict::TooStrong,
            _ if self.leak > MOST_LEAK && !self.is_free => {
                return (Verdict::Untested, Some(Reason::BanDoesNotHold));
            }
            Band::RealChoice => Verdict::Sound,
            Band::NotWorthIt if self.unpractised.is_some() => {
                return (Verdict::Untested, self.unpractised);
            }
            // A free card that is as good as the next best pick is not missed, and yet is sound.
            _ if self.is_free && basis.is_none() => {
                let is_below = |limit: f64| worth.is_some_and(|worth| worth.high < limit);
                match self.forced {
                    Some(forced)
                        if forced.low >= thresholds.harmless(scale) && is_below(must_buy) =>
                    {
                        Verdict::Sound
                    }
                    Some(forced)
                        if forced.high < thresholds.harmless(scale)
                            && is_below(thresholds.real_choice(scale)) =>
                    {
                        idle
                    }
                    _ => Verdict::Undecided,
                }
            }
            Band::NotWorthIt if self.forced.is_none_or(|forced| forced.low <= scale.even()) => idle,
            Band::NotWorthIt | Band::Undecided => Verdict::Undecided,
        };
        (verdict, basis)
    }
}
