//! A verdict for each card.

use super::lab::{Conditions, Lab, Measured, Play, ban};
use super::result::{CardRanking, RankedCard, Reason, Repair, Verdict};
use super::{best, pairs, prices, rows, staples};
use crate::engine::inspection::{Intervention, InterventionKind};
use crate::error::Result;
use crate::lab::objective::{Objective, Scale, Yardstick};
use crate::learn::teaching;
use crate::measure::figures::part;
use crate::stats::{self, Confidence, Estimate};
use crate::study::worth::Band;

/// A card hides the others if it is worth this many times an even share.
const GROSS: f64 = 1.4;
const MOST_REPAIRS: usize = 4;
/// A card is dead if fewer of the seats that are offered it choose it.
const HARDLY_EVER: f64 = 0.05;
/// Games go on until a worth is known this closely, as a part of the largest share.
const PRECISION: f64 = 0.04;
/// A learner has been taught a card if about this many of its games made a seat take it.
const LEAST_LESSONS: f64 = 30.0;

/// What is done beyond the verdicts.
#[derive(Clone, Copy)]
pub struct Scope {
    pub repairs: bool,
    /// Fair prices, and rows that are better than others.
    pub prices: bool,
}

impl CardRanking {
    /// Today's rules, with the first so many repairs.
    pub fn conditions(&self, lab: &Lab, repairs: usize) -> Conditions {
        let mut conditions = lab.today();
        for &Repair { card, price } in &self.repairs[..repairs] {
            match price {
                Some(price) => {
                    conditions.rules = lab.cards[card].priced_at(price, &conditions.rules)
                }
                None => conditions.removed.push(card),
            }
        }
        conditions.trained()
    }

    pub fn repaired(&self, lab: &Lab) -> Conditions {
        self.conditions(lab, self.repairs.len())
    }

    pub fn card(&self, card: usize) -> &RankedCard {
        self.ranked.iter().find(|one| one.card == card).expect("every card is ranked")
    }

    /// Bans each of these cards in turn, and judges it anew.
    fn survey(&mut self, lab: &Lab, cards: &[usize], part: f64) -> Result<()> {
        let conditions = self.repaired(lab);
        let trials = Vec::from_iter(cards.iter().map(|&card| ban(&[card])));
        let is_open = |_, measured: &Measured| {
            lab.band(measured.size) == Band::Undecided
                || measured.size.is_some_and(|size| size.margin() > PRECISION * lab.scale.top())
        };
        let survey = lab.measure(&conditions, &trials, part, &is_open)?;
        let usual = match &lab.play {
            Play::Best(optimal, _) => best::uptake(lab, optimal, &conditions)?,
            Play::Learned(..) => survey.usual,
        };
        self.unfinished = self.unfinished.or(survey.unfinished);
        self.results.truncate(self.repairs.len().min(1));
        self.results.extend(usual.results.value());
        self.ranked.retain(|one| !cards.contains(&one.card));
        for (&card, measured) in cards.iter().zip(survey.trials) {
            let uptake = usual.cards[card].clone();
            let offered = uptake.games as f64 / usual.games as f64;
            let mut ranked = RankedCard {
                card,
                verdict: Verdict::Undecided,
                reason: None,
                worth: measured.size,
                measured,
                forced: None,
                uptake,
                stocked: lab.stock(card).map_or(offered, |stocked| stocked.max(offered)),
                repairs: self.repairs.len(),
                group: vec![card],
                kind: InterventionKind::Ban,
                fair_price: None,
                prices: Vec::new(),
            };
            ranked.judge(lab);
            self.ranked.push(ranked);
        }
        self.sort();
        staples::excuse(lab, self, cards)
    }

    /// Makes a side take each card that has not been shown to pay.
    fn force(&mut self, lab: &Lab) -> Result<()> {
        let conditions = self.repaired(lab);
        let is_doubtful = |one: &&mut RankedCard| {
            one.reason.is_none() && one.worth.is_some_and(|worth| worth.low < lab.real_choice())
        };
        let doubtful = Vec::from_iter(self.ranked.iter_mut().filter(is_doubtful));
        let trial = |one: &&mut RankedCard| Intervention {
            kind: InterventionKind::Force,
            cards: vec![one.card],
        };
        let trials = Vec::from_iter(doubtful.iter().map(trial));
        let is_open = |place: usize, measured: &Measured| match measured.size {
            Some(size) if lab.cards[trials[place].cards[0]].prices.is_empty() => {
                (size.low..=size.high).contains(&lab.harmless())
            }
            size => lab.band(size) == Band::Undecided && part(size) > lab.scale.even(),
        };
        let survey = lab.measure(&conditions, &trials, 0.15, &is_open)?;
        for (one, measured) in doubtful.into_iter().zip(survey.trials) {
            one.forced = measured.size;
            if one.forced.zip(one.worth).is_some_and(|(forced, free)| forced.low > free.high) {
                (one.worth, one.kind, one.reason) =
                    (one.forced, InterventionKind::Force, Some(Reason::Overlooked));
            }
            one.judge(lab);
        }
        Ok(())
    }

    fn sort(&mut self) {
        let worth = |one: &RankedCard| one.worth.map_or(f64::MIN, |worth| worth.value);
        self.ranked.sort_by(|one, other| {
            worth(other).total_cmp(&worth(one)).then(one.card.cmp(&other.card))
        });
    }
}

impl RankedCard {
    /// Whether those who see it always end up with it, and others never see it.
    fn is_dealt(&self, lab: &Lab) -> bool {
        let (seats, games) = (self.uptake.seats as f64, self.uptake.games as f64);
        self.measured.leak >= 0.95
            && self.uptake.takers.count as f64 >= 0.95 * seats
            && seats <= 0.9 * games * lab.objective.seats as f64
            && lab.objective.has_shares()
            && lab.cards[self.card].prices.is_empty()
    }

    /// The share, win rate or payoff of the seats that took it.
    pub fn takers(&self, objective: Objective, scale: Scale) -> Option<Estimate> {
        let mean = self.uptake.takers.mean(scale.top() / 2.0, Confidence::USUAL)?;
        Some(if objective.yardstick == Yardstick::Payoff { mean } else { mean.clamped(0.0, 1.0) })
    }

    /// Of the seats that were offered it.
    pub fn take_rate(&self) -> Option<Estimate> {
        stats::rate(self.uptake.takers.count, self.uptake.seats, Confidence::USUAL)
    }

    pub fn judge(&mut self, lab: &Lab) {
        let card = &lab.cards[self.card];
        let untested = |reason| (Verdict::Untested, Some(reason));
        let is_taught = match lab.play {
            Play::Best(..) => true,
            Play::Learned(_, games) => {
                games as f64 * teaching::FORCED * self.stocked / lab.cards.len() as f64
                    >= LEAST_LESSONS
            }
        };
        let taken = self.measured.buy_rate.map_or_else(
            || self.uptake.choosers as f64 / self.uptake.seats.max(1) as f64,
            |rate| rate.value / self.stocked.max(rate.value).max(f64::MIN_POSITIVE),
        );
        let pays_if_forced = self.forced.is_some_and(|forced| forced.low > lab.scale.even());
        (self.verdict, self.reason) = match lab.band(self.worth) {
            _ if card.is_staple() => (Verdict::Staple, Some(Reason::Marked)),
            _ if lab.is_learned() && self.stocked == 0.0 => untested(Reason::NeverOffered),
            _ if self.is_dealt(lab) => {
                self.worth = self.takers(lab.objective, lab.scale);
                (
                    Verdict::within(self.worth, lab.fairly_dealt(), lab.must_buy()),
                    Some(Reason::Dealt),
                )
            }
            Band::MustBuy => (Verdict::TooStrong, self.reason),
            _ if self.measured.leak > 0.25 && !card.prices.is_empty() => {
                untested(Reason::BanDoesNotHold)
            }
            Band::RealChoice => (Verdict::Sound, self.reason),
            Band::NotWorthIt if !is_taught => untested(Reason::NotTaught),
            // A free card that is as good as the next best pick is not missed, and yet is sound.
            _ if card.prices.is_empty() && self.reason.is_none() => {
                let harmless = lab.harmless();
                let below = |at: f64| self.worth.is_some_and(|worth| worth.high < at);
                let verdict = match self.forced {
                    Some(forced) if forced.low >= harmless && below(lab.must_buy()) => {
                        Verdict::Sound
                    }
                    Some(forced) if forced.high < harmless && below(lab.real_choice()) => {
                        if taken < HARDLY_EVER { Verdict::Dead } else { Verdict::Weak }
                    }
                    _ => Verdict::Undecided,
                };
                (verdict, None)
            }
            Band::NotWorthIt if pays_if_forced => (Verdict::Undecided, self.reason),
            Band::NotWorthIt if taken < HARDLY_EVER => (Verdict::Dead, self.reason),
            Band::NotWorthIt => (Verdict::Weak, self.reason),
            Band::Undecided => (Verdict::Undecided, self.reason),
        };
    }
}

impl Verdict {
    /// Of a figure that is sound between these two.
    pub fn within(figure: Option<Estimate>, low: f64, high: f64) -> Self {
        match figure {
            Some(figure) if figure.low > high + 1e-12 => Self::TooStrong,
            Some(figure) if figure.high < low - 1e-12 => Self::Weak,
            Some(figure) if low - 1e-12 <= figure.low && figure.high <= high + 1e-12 => Self::Sound,
            _ => Self::Undecided,
        }
    }
}

/// `ranking` is filled stage by stage, so that an interrupt leaves what has been found.
pub fn rank(lab: &Lab, scope: Scope, ranking: &mut CardRanking) -> Result<()> {
    let stage = |doing: &str| lab.executor.progress.stage(doing, None);
    let is_for_sale = |&card: &usize| lab.cards[card].is_for_sale(&lab.entry.spec, lab.rules);
    let mut left = Vec::from_iter((0..lab.cards.len()).filter(is_for_sale));
    stage("Forbidding each card");
    loop {
        ranking.survey(lab, &left, 0.04)?;
        let is_gross = |one: &&RankedCard| {
            left.contains(&one.card)
                && (one.verdict, one.reason) == (Verdict::TooStrong, None)
                && part(one.worth) >= lab.scale.at(GROSS)
        };
        let room = if scope.repairs { MOST_REPAIRS - ranking.repairs.len() } else { 0 };
        let gross = Vec::from_iter(
            ranking.ranked.iter().filter(is_gross).take(room.min(2)).map(|one| one.card),
        );
        if gross.is_empty() {
            break;
        }
        for &card in &gross {
            stage(&format!("Repairing {}", lab.cards[card].title));
            prices::find_fair_price(lab, ranking, card)?;
        }
        left.retain(|card| !gross.contains(card));
        if left.is_empty() {
            break;
        }
        let repair = |&card: &usize| Repair {
            card,
            price: ranking.card(card).fair_price.map(|price| price.value as u32),
        };
        let repairs = Vec::from_iter(gross.iter().map(repair));
        ranking.repairs.extend(repairs);
    }
    if lab.is_learned() {
        stage("Forbidding each card");
        ranking.survey(lab, &left, 0.35)?;
        stage("Making a player take each weak card");
        ranking.force(lab)?;
    }
    stage("Trying pairs");
    pairs::find_substitutes(lab, ranking)?;
    let substitutes =
        Vec::from_iter(ranking.substitutes.iter().flat_map(|group| &group.cards).copied());
    staples::excuse(lab, ranking, &substitutes)?;
    ranking.sort();
    pairs::find_combos(lab, ranking)?;
    if scope.prices {
        for (done, &card) in left.iter().enumerate() {
            stage(&format!("Pricing card {} of {}", done + 1, left.len()));
            prices::find_fair_price(lab, ranking, card)?;
        }
        stage("Comparing rows");
        ranking.dominated = rows::dominated(lab, ranking)?;
    }
    Ok(())
}
