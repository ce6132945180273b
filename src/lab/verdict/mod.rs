//! From the evidence on a card, item, answer or faction to its verdict. Only a card in a deck has its own rule, in `meta`.

mod bands;
#[cfg(test)]
mod tests;

pub use bands::{Band, Thresholds};
use serde::{Deserialize, Serialize};

use super::objective::Scale;
use super::strength::{Doubt, moves};
use crate::stats::Estimate;

/// Players take a subject often from this [`Evidence::appeal`] up, and hardly ever below the next.
pub const OFTEN: f64 = 0.2;
const HARDLY_EVER: f64 = 0.05;
/// A ban tests nothing if the banned seats still end up with more than this part of their usual copies.
const MOST_LEAK: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    TooStrong,
    /// It is missed when it is forbidden, or is often taken.
    Sound,
    /// It is seldom taken, and is not missed.
    Weak,
    /// It is hardly ever taken, and a player who has practised with it does worse for taking it.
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
    /// Players buy it again and again, and without it everybody gets on more slowly.
    MainSource,
    /// It is the answer by which players come to take cards.
    LeadsToCards,
    /// Without it, games drag on or have no winner or no points.
    NoGameWithoutIt,
    NeverOffered,
    /// The players may not know how to use it.
    NotTaught,
    /// It brings choices of its own, which take far longer to learn.
    TakesSkill,
    /// Banned players were often left with no other move.
    BanDoesNotHold,
    /// Whoever is dealt it must play it, so its worth is that of being dealt it.
    Dealt,
    /// Its worth is that of the twins that stand in for each other.
    Substitute,
    /// Its worth is that of its combo.
    Combo,
    /// It is missed under today's rules, and not once other cards are repaired.
    MissedToday,
    /// The players pass it over, and a plan that is built on it holds its own against them.
    InAPlan,
    /// It is not missed, and is taken too often to be weak and too seldom to be sound.
    SometimesTaken,
    /// The players gain by it when they are made to take it, and would not by themselves.
    Overlooked,
    /// The players take it often, and do better when it is forbidden.
    Overrated,
    WeakPlayers,
    /// A weaker player gives it another verdict.
    MovesWithStrength,
}

/// All that has been measured of one subject. Each estimate is a share or a gain.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// For a side that may take it, against sides that may not.
    pub worth: Option<Estimate>,
    /// The same, for a side that takes it at the first chance.
    pub forced: Option<Estimate>,
    /// For a side that takes it at the first chance, against sides that do as they like.
    pub forced_alone: Option<Estimate>,
    /// For a side that may take it and its twins, or the rest of its combo.
    pub together: Option<Estimate>,
    /// For the seats that are dealt it, if they have no choice.
    pub dealt: Option<Estimate>,
    /// Whichever of those the verdict rests on, measured with the panel's weaker player.
    pub weaker: Option<Estimate>,
    /// Its worth under today's rules, if the rest was measured with other cards repaired.
    pub today: Option<Estimate>,
    /// Why it is needed, if it is.
    pub staple: Option<Reason>,
    pub is_in_a_combo: bool,
    /// Of an answer, whose worth is that of one use.
    pub uses: Option<Uses>,
    /// The worth of an answer that is often picked, and in whose place players pick this one.
    pub rival: Option<Estimate>,
    /// For the best plan that is built on it, against players who seldom take it.
    pub plan: Option<Estimate>,
    pub is_free: bool,
    pub was_never_offered: bool,
    /// How much good players like it: half of how often they pick it, where a random player's rate is 1. For a card
    /// with a price it is at least the part of the seats that it is offered to which take it. With none, worth alone decides.
    pub appeal: Option<Estimate>,
    /// The part of their usual copies that banned seats were left with all the same.
    pub leak: f64,
    /// Why the players' passing it over shows nothing, if it does not.
    pub unpractised: Option<Reason>,
    pub doubt: Option<Doubt>,
}

/// An answer is too strong only if it crowds out the others, as any answer that is needed is worth much.
#[derive(Debug, Clone, Copy)]
pub struct Uses {
    /// That of all its uses in a game, added up.
    pub worth: Estimate,
    /// How often it is picked, as a multiple of the rate at which it crowds out the others.
    pub crowding: Estimate,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    /// The share or gain that the verdict rests on.
    pub worth: Option<Estimate>,
}

impl Verdict {
    pub const FLAWS: [Self; 3] = [Self::TooStrong, Self::Weak, Self::Dead];

    pub fn is_a_flaw(self) -> bool {
        Self::FLAWS.contains(&self)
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

    /// The verdict on a faction or anything else that is dealt, which is sound between `low` and `high`. Nobody chooses it, so only players who are
    /// beaten leave it in doubt.
    pub fn of_a_deal(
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

    /// What is left of it where its players are in doubt.
    pub fn doubted(self, doubt: Option<Doubt>) -> Self {
        match (self, doubt) {
            (_, None) | (Self::Untested | Self::Staple, _) => self,
            (Self::Weak | Self::Dead, _) => Self::Untested,
            // A card that decides the games of players who have learned nothing else is too strong for them.
            (Self::TooStrong, Some(Doubt::NoBetterThanRandom)) => self,
            _ => Self::Undecided,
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
            (_, Some(_)) if self.is_in_a_combo => (self.together, Some(Reason::Combo)),
            (_, Some(_)) => (self.together, Some(Reason::Substitute)),
            _ if is_overlooked => (self.forced, Some(Reason::Overlooked)),
            _ => (self.worth, None),
        };
        let judged = |verdict, reason| Judgement { verdict, reason, worth };
        if self.staple.is_some() {
            return judged(Verdict::Staple, self.staple);
        } else if self.was_never_offered {
            return judged(Verdict::Untested, Some(Reason::NeverOffered));
        }
        let by_figure = |worth| self.by_figure(worth, basis, thresholds, scale);
        let (verdict, reason) = by_figure(worth);
        // Nobody chooses what they are dealt, so that figure needs no skill.
        let doubt = self.doubt.filter(|&doubt| self.dealt.is_none() || doubt == Doubt::Beaten);
        match verdict.doubted(doubt) {
            doubted if doubted != verdict => judged(doubted, Some(Reason::WeakPlayers)),
            _ if verdict.is_open() || doubt.is_some() => judged(verdict, reason),
            _ if moves(worth, self.weaker, |worth| by_figure(Some(worth)).0) => {
                judged(Verdict::Undecided, Some(Reason::MovesWithStrength))
            }
            _ => judged(verdict, reason),
        }
    }

    /// `None` if the intervals leave it open.
    pub fn is_too_strong(&self, worth: Option<Estimate>, must_buy: f64) -> Option<bool> {
        let Some(Uses { worth, crowding }) = self.uses else { return reaches(worth, must_buy) };
        match [reaches(Some(worth), must_buy), reaches(Some(crowding), 1.0)] {
            both if both.contains(&Some(false)) => Some(false),
            [worth, crowding] => worth.and(crowding),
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
        let (must_buy, real_choice) = (thresholds.must_buy(scale), thresholds.real_choice(scale));
        if basis == Some(Reason::Dealt) {
            return (Verdict::within(worth, thresholds.harmful(scale), must_buy), basis);
        }
        let (is_too_strong, is_missed) =
            (self.is_too_strong(worth, must_buy), reaches(worth, real_choice));
        let is_liked =
            if self.appeal.is_some() { reaches(self.appeal, OFTEN) } else { Some(false) };
        // What costs nothing, and is as good as the pick that it displaces, has a fair rival.
        let (no_loss, is_shunned) = (
            thresholds.no_loss(scale),
            self.appeal.is_some_and(|appeal| appeal.value < HARDLY_EVER),
        );
        let has_a_rival = match self.forced_alone {
            _ if !self.is_free => Some(false),
            // Learners mix moves that are equally good, so one that they shun has to show that it is.
            Some(forced) if is_shunned && forced.value < no_loss => Some(false),
            forced => reaches(forced, no_loss),
        };
        // So has what stands in for another, so well that the other is not missed.
        let stands_in = self.rival.map_or(Some(false), |rival| {
            reaches(Some(rival), real_choice).map(|is_missed| !is_missed)
        });
        let holds_its_own =
            self.plan.map_or(Some(false), |plan| reaches(Some(plan), thresholds.harmless(scale)));
        let does_no_harm = reaches(self.forced_alone, scale.even());
        let verdict = match [is_missed, is_liked, has_a_rival, stands_in] {
            _ if is_too_strong == Some(true) => Verdict::TooStrong,
            _ if self.leak > MOST_LEAK && !self.is_free => {
                return (Verdict::Untested, Some(Reason::BanDoesNotHold));
            }
            _ if is_too_strong.is_none() => Verdict::Undecided,
            [_, Some(true), ..] if reaches(worth, no_loss) == Some(false) => {
                return (Verdict::Undecided, Some(Reason::Overrated));
            }
            signs if signs.contains(&Some(true)) => Verdict::Sound,
            _ if reaches(self.today, real_choice) == Some(true) => {
                return (Verdict::Sound, Some(Reason::MissedToday));
            }
            _ if holds_its_own == Some(true) => return (Verdict::Sound, Some(Reason::InAPlan)),
            _ if holds_its_own.is_none() => Verdict::Undecided,
            [Some(false), ..] if self.unpractised.is_some() => {
                return (Verdict::Untested, self.unpractised);
            }
            [Some(false), None, ..] => {
                return (Verdict::Undecided, basis.or(Some(Reason::SometimesTaken)));
            }
            signs if signs.contains(&None) => Verdict::Undecided,
            _ if self.forced_alone.is_some_and(|forced| forced.low > scale.even()) => {
                Verdict::Undecided
            }
            _ if does_no_harm == Some(false) && is_shunned => Verdict::Dead,
            _ => Verdict::Weak,
        };
        (verdict, basis)
    }
}

/// Whether the figure is at least this. `None` if its interval leaves that open.
pub fn reaches(figure: Option<Estimate>, least: f64) -> Option<bool> {
    let [low, high] = [figure?.low, figure?.high].map(|end| end + 1e-12 >= least);
    (low == high).then_some(low)
}
