//! The evidence on one card, from which its verdict follows.

use super::experiment::Experiment;
use super::prices::Probe;
use super::result::RankedCard;
use super::trial::Measured;
use crate::engine::inspection::{CardGames, Intervention, InterventionKind, Uptake};
use crate::lab::Level;
use crate::lab::objective::{Objective, Scale, Yardstick};
use crate::lab::verdict::{Evidence, Reason};
use crate::learn::teaching;
use crate::stats::{Confidence, Estimate};

/// A learner has been taught a card if about this many of its games made a seat take it.
const LEAST_LESSONS: f64 = 30.0;
/// One that brings choices of its own needs this many, for each choice that a seat makes in a game. That is about the
/// 20,000 games that a specialist needs in a deck-builder.
const LESSONS_FOR_A_CHOICE: f64 = 400.0;
/// Nothing is learned in a game that is won less often than this.
const HARDLY_WON: f64 = 0.05;

/// The share, win rate or payoff of the seats that took a card.
pub fn takers(uptake: &Uptake, objective: Objective, scale: Scale) -> Option<Estimate> {
    let mean = uptake.takers.mean(scale.top() / 2.0, Confidence::USUAL)?;
    Some(if objective.yardstick == Yardstick::Payoff { mean } else { mean.clamped(0.0, 1.0) })
}

/// Whether those who see a free card always end up with it, and others never see it.
fn is_dealt(lab: &Experiment, measured: &Measured, uptake: &Uptake) -> bool {
    let (seats, games) = (uptake.seats as f64, uptake.games as f64);
    measured.leak >= 0.95
        && uptake.takers.count as f64 >= 0.95 * seats
        && seats <= 0.9 * games * lab.objective.seats as f64
        && lab.objective.has_shares()
}

/// Why the players may not know how to use something that they are made to take in the `taught` part of their training.
pub fn unpractised(lab: &Experiment, taught: f64, usual: &CardGames) -> Option<Reason> {
    let lessons = taught * lab.panel.learner().map_or(0, |strength| strength.trained_on) as f64;
    let is_hopeless = lab.objective.yardstick == Yardstick::WinRate
        && usual.results.value().is_some_and(|wins| wins < HARDLY_WON);
    match lab.panel.level {
        Level::Best => None,
        Level::Learned if lessons < LEAST_LESSONS => Some(Reason::NotTaught),
        Level::Learned | Level::Search => is_hopeless.then_some(Reason::WeakPlayers),
        Level::Simple | Level::Random => Some(Reason::NotTaught),
    }
}

/// Whether the learner has had too little practice with the choices that a card brings, if it is taught that in the `taught` part of its training.
fn takes_more_skill(lab: &Experiment, card: usize, taught: f64) -> bool {
    lab.takes.bring_choices.contains(&card)
        && lab.panel.learner().is_some_and(|strength| {
            let plans =
                strength.plans.iter().filter(|plan| plan.cards.contains(&lab.cards[card].name));
            let lessons = taught * strength.trained_on as f64
                + plans.map(|plan| plan.games as f64).sum::<f64>();
            lessons < LESSONS_FOR_A_CHOICE * strength.decisions / lab.objective.seats as f64
        })
}

impl RankedCard {
    /// From its ban, and the `usual` games beside that.
    pub(super) fn new(
        lab: &Experiment,
        card: usize,
        measured: Measured,
        usual: &CardGames,
        repairs: usize,
    ) -> Self {
        let (subject, uptake) = (&lab.cards[card], usual.cards[card].clone());
        let offered = uptake.games as f64 / usual.games as f64;
        let stocked = lab.stock(card).map_or(offered, |stocked| stocked.max(offered));
        let is_free = subject.prices.is_empty();
        let taught = teaching::FORCED * stocked / lab.cards.len() as f64;
        let evidence = Evidence {
            worth: measured.size,
            dealt: takers(&uptake, lab.objective, lab.scale)
                .filter(|_| is_free && is_dealt(lab, &measured, &uptake)),
            staple: subject.is_staple().then_some(Reason::Marked),
            is_free,
            was_never_offered: lab.is_sampled() && stocked == 0.0,
            appeal: measured.appeal,
            leak: measured.leak,
            unpractised: unpractised(lab, taught, usual)
                .or(takes_more_skill(lab, card, taught).then_some(Reason::TakesSkill)),
            plan: lab.paths.as_ref().and_then(|paths| paths.built_on(card)),
            doubt: lab.panel.doubt(),
            ..Evidence::default()
        };
        Self {
            card,
            judged: evidence.judge(&lab.thresholds, lab.scale),
            evidence,
            measured,
            offered: uptake.seats as f64 / usual.games as f64,
            uptake,
            stocked,
            repairs,
            group: vec![card],
            ban: InterventionKind::Ban,
            fair_price: None,
            fair_range: None,
            prices: Vec::new(),
        }
    }

    /// The trial that gave its worth.
    pub fn trial(&self) -> Intervention {
        let is_forced = self.evidence.together.is_none()
            && self.judged.worth != self.evidence.worth
            && self.judged.worth == self.evidence.forced;
        let kind = if is_forced { InterventionKind::Force } else { self.ban };
        Intervention { needs_all: self.evidence.is_in_a_combo, ..kind.of(&self.group) }
    }

    pub(super) fn probe(&self) -> Probe {
        let is_dealt = self.judged.reason == Some(Reason::Dealt);
        Probe { trial: self.trial(), is_dealt, offered: Some((self.card, self.offered)) }
    }

    pub fn takers(&self, objective: Objective, scale: Scale) -> Option<Estimate> {
        takers(&self.uptake, objective, scale)
    }
}
