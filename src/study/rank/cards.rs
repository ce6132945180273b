//! A verdict for each card.

use super::experiment::Experiment;
use super::result::{CardRanking, RankedCard, Repair};
use super::trial::{Conditions, Measured, ban};
use super::{pairs, prices, rows, sampled, staples};
use crate::catalogue::Player;
use crate::engine::inspection::{Intervention, InterventionKind};
use crate::error::Result;
use crate::lab::Doubt;
use crate::lab::verdict::Band;
use crate::lab::verdict::{Reason, Verdict};
use crate::measure::figures::part;

/// A card hides the others if it is worth this many times an even share.
const GROSS: f64 = 1.4;
const MOST_REPAIRS: usize = 4;
/// Games go on until a worth is known this closely, as a part of the largest share.
const PRECISION: f64 = 0.04;

/// The parts of the budget for each stage. They come to 1 with that of the factions.
const SCREENING: f64 = 0.12;
const FORBIDDING: f64 = 0.3;
const FORCING: f64 = 0.1;
const PAIRING: f64 = 0.1;
const RECHECKING: f64 = 0.06;
pub const PRICING: f64 = 0.22;

/// What is done beyond the verdicts.
#[derive(Clone, Copy)]
pub struct Scope {
    pub repairs: bool,
    /// Fair prices, and rows that are better than others.
    pub prices: bool,
}

impl CardRanking {
    /// Today's rules, with the first so many repairs.
    pub fn conditions(&self, lab: &Experiment, repairs: usize) -> Conditions {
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

    pub fn repaired(&self, lab: &Experiment) -> Conditions {
        self.conditions(lab, self.repairs.len())
    }

    pub fn card(&self, card: usize) -> &RankedCard {
        self.ranked.iter().find(|one| one.card == card).expect("every card is ranked")
    }

    /// Bans each of these cards in turn, and judges it anew.
    fn survey(&mut self, lab: &Experiment, cards: &[usize], part: f64) -> Result<()> {
        let conditions = self.repaired(lab);
        let trials = Vec::from_iter(cards.iter().map(|&card| ban(&[card])));
        let is_open = |_, measured: &Measured| {
            lab.band(measured.size) == Band::Undecided
                || measured.size.is_some_and(|size| size.margin() > PRECISION * lab.scale.top())
        };
        let mut survey = lab.measure(&conditions, &trials, part, &is_open)?;
        let usual = lab.usual_games(&conditions, &mut survey)?;
        self.unfinished = self.unfinished.or(survey.unfinished);
        self.results.truncate(self.repairs.len().min(1));
        self.results.extend(usual.results.value());
        self.ranked.retain(|one| !cards.contains(&one.card));
        for (&card, measured) in cards.iter().zip(survey.trials) {
            self.ranked.push(RankedCard::new(lab, card, measured, &usual, self.repairs.len()));
        }
        self.sort();
        staples::excuse(lab, self, cards)
    }

    /// Makes a side take each card that has not been shown to pay.
    fn force(&mut self, lab: &Experiment) -> Result<()> {
        let conditions = self.repaired(lab);
        let is_doubtful = |one: &&mut RankedCard| {
            matches!(one.judged.reason, None | Some(Reason::WeakPlayers))
                && one.judged.worth.is_some_and(|worth| worth.low < lab.real_choice())
        };
        let doubtful = Vec::from_iter(self.ranked.iter_mut().filter(is_doubtful));
        let trial = |one: &&mut RankedCard| Intervention {
            kind: InterventionKind::Force,
            cards: vec![one.card],
        };
        let trials = Vec::from_iter(doubtful.iter().map(trial));
        let is_open = |place: usize, measured: &Measured| match measured.size {
            Some(size) if lab.cards[trials[place].cards[0]].prices.is_empty() => {
                (size.low..=size.high).contains(&lab.thresholds.harmless(lab.scale))
            }
            size => lab.band(size) == Band::Undecided && part(size) > lab.scale.even(),
        };
        let survey = lab.measure(&conditions, &trials, 1.5 * FORCING, &is_open)?;
        for (one, measured) in doubtful.into_iter().zip(survey.trials) {
            one.add(lab, |evidence| evidence.forced = measured.size);
        }
        Ok(())
    }

    /// Repeats with the `weaker` player each trial that a confident verdict rests on.
    fn recheck(&mut self, lab: &Experiment, weaker: &Player) -> Result<()> {
        for repairs in (0..=self.repairs.len()).rev() {
            let conditions = self.conditions(lab, repairs);
            let is_confident = |one: &&mut RankedCard| {
                let verdict = one.judged.verdict;
                one.repairs == repairs
                    && one.evidence.dealt.is_none()
                    && (verdict.is_a_flaw() || verdict == Verdict::Sound)
            };
            let confident = Vec::from_iter(self.ranked.iter_mut().filter(is_confident));
            if confident.is_empty() {
                continue;
            }
            let trials = Vec::from_iter(
                confident
                    .iter()
                    .map(|one| Intervention { kind: one.kind(), cards: one.group.clone() }),
            );
            let is_open = |place: usize, measured: &Measured| {
                let band = lab.band(measured.size);
                band == Band::Undecided && band != lab.band(confident[place].judged.worth)
            };
            let survey = sampled::measure(lab, weaker, &conditions, &trials, RECHECKING, &is_open)?;
            for (one, measured) in confident.into_iter().zip(survey.trials) {
                one.add(lab, |evidence| evidence.weaker = measured.size);
            }
        }
        Ok(())
    }

    fn sort(&mut self) {
        let worth = |one: &RankedCard| one.judged.worth.map_or(f64::MIN, |worth| worth.value);
        self.ranked.sort_by(|one, other| {
            worth(other).total_cmp(&worth(one)).then(one.card.cmp(&other.card))
        });
    }
}

/// `ranking` is filled stage by stage, so that an interrupt leaves what has been found.
pub fn rank(lab: &Experiment, scope: Scope, ranking: &mut CardRanking) -> Result<()> {
    let is_for_sale = |&card: &usize| lab.cards[card].is_for_sale(&lab.entry.spec, lab.rules);
    let mut left = Vec::from_iter((0..lab.cards.len()).filter(is_for_sale));
    lab.stage("Looking for cards that hide the others", SCREENING);
    loop {
        ranking.survey(lab, &left, SCREENING / 3.0)?;
        let is_gross = |one: &&RankedCard| {
            left.contains(&one.card)
                && (one.judged.verdict, one.judged.reason) == (Verdict::TooStrong, None)
                && part(one.judged.worth) >= lab.scale.at(GROSS)
        };
        let room = if scope.repairs { MOST_REPAIRS - ranking.repairs.len() } else { 0 };
        let gross = Vec::from_iter(
            ranking.ranked.iter().filter(is_gross).take(room.min(2)).map(|one| one.card),
        );
        if gross.is_empty() {
            break;
        }
        for &card in &gross {
            lab.executor.progress.doing(&format!("Repairing {}", lab.cards[card].title));
            prices::find_fair_price(lab, ranking, card, MOST_REPAIRS)?;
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
    if lab.is_sampled() {
        lab.stage("Forbidding each card", FORBIDDING);
        ranking.survey(lab, &left, FORBIDDING + SCREENING / 3.0)?;
        lab.stage("Making a player take each weak card", FORCING);
        ranking.force(lab)?;
    }
    if lab.panel.doubt() == Some(Doubt::Beaten) {
        return Ok(());
    }
    lab.stage("Trying pairs", PAIRING);
    pairs::find_substitutes(lab, ranking)?;
    let substitutes =
        Vec::from_iter(ranking.substitutes.iter().flat_map(|group| &group.cards).copied());
    staples::excuse(lab, ranking, &substitutes)?;
    ranking.sort();
    pairs::find_combos(lab, ranking)?;
    if let Some(weaker) = lab.panel.weaker() {
        lab.stage("Asking a weaker player", RECHECKING);
        ranking.recheck(lab, weaker)?;
    }
    if scope.prices {
        lab.stage("Pricing", if lab.is_sampled() { PRICING } else { 1.0 - SCREENING - PAIRING });
        // The flawed cards come first, while there is most to spend.
        left.sort_by_key(|&card| !ranking.card(card).judged.verdict.is_a_flaw());
        for (done, &card) in left.iter().enumerate() {
            lab.executor.progress.doing(&format!("Pricing card {} of {}", done + 1, left.len()));
            prices::find_fair_price(lab, ranking, card, left.len() - done)?;
        }
        lab.executor.progress.doing("Comparing rows");
        ranking.dominated = rows::dominated(lab, ranking)?;
    }
    Ok(())
}
