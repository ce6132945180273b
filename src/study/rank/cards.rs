//! A verdict for each card.

use super::experiment::Experiment;
use super::measuring::Effect;
use super::result::{CardRanking, RankedCard, Repair};
use super::trial::{Conditions, EVERY_GAME, Measured};
use super::{combos, prices, rows, sampled, staples, twins};
use crate::catalogue::Player;
use crate::engine::inspection::InterventionKind;
use crate::error::Result;
use crate::game::Subject;
use crate::lab::verdict::{Band, Verdict, reaches};
use crate::lab::{Doubt, Level};
use crate::measure::figures::part;

/// A card hides the others if it is worth this many times an even share.
const GROSS: f64 = 1.4;
/// Cards are repaired in at most so many rounds, and at most so many cards or groups in each.
const REPAIRS: (usize, usize) = (2, 2);

/// The parts of the budget for each stage. They come to 1 with that of the factions.
const SCREENING: f64 = 0.12;
const JUDGING: f64 = 0.5;
const RECHECKING: f64 = 0.06;
pub const PRICING: f64 = 0.22;

/// The parts of a judging for each kind of trial. Staples and combos have the rest.
const FORBIDDING: f64 = 0.35;
const FORCING: f64 = 0.2;
const TWINS: f64 = 0.05;
const WARNING: f64 = 0.25;

/// What is done beyond the verdicts.
#[derive(Clone, Copy)]
pub struct Scope {
    pub repairs: bool,
    pub prices: Prices,
    /// Whether verdicts are tried again with a weaker player.
    pub rechecks: bool,
    pub plans: bool,
}

/// The cards whose fair prices are sought. With all, so are the rows that are better than others.
#[derive(Clone, Copy, PartialEq)]
pub enum Prices {
    None,
    OfFlaws,
    All,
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

    /// The twins and combos that these cards are in, and each of the others alone. The strongest come first.
    pub fn groups(&self, cards: &[usize]) -> Vec<Vec<usize>> {
        let firsts =
            self.ranked.iter().filter(|one| one.group[0] == one.card && cards.contains(&one.card));
        firsts.map(|one| one.group.clone()).collect()
    }

    /// Adds to what is known of these cards, which is the only way in which a verdict changes.
    pub(super) fn add(&mut self, lab: &Experiment, cards: &[usize], add: impl Fn(&mut RankedCard)) {
        for one in self.ranked.iter_mut().filter(|one| cards.contains(&one.card)) {
            add(one);
            one.judged = one.evidence.judge(&lab.thresholds, lab.scale);
        }
    }

    /// Bans each of these cards in turn, and judges it anew.
    fn survey(&mut self, lab: &Experiment, cards: &[usize], part: f64) -> Result<()> {
        let (conditions, is_repaired) = (self.repaired(lab), !self.repairs.is_empty());
        let trials = Vec::from_iter(cards.iter().map(|&card| InterventionKind::Ban.of(&[card])));
        let survey =
            lab.measure(&conditions, &trials, part, &|_, measured| lab.is_open(measured))?;
        let usual = if lab.is_sampled() { survey.usual } else { lab.usual_games(&conditions)? };
        self.unfinished = self.unfinished.or(survey.unfinished);
        self.results.truncate(self.repairs.len().min(1));
        self.results.extend(usual.results.value());
        let earlier = Vec::from_iter(self.ranked.extract_if(.., |one| cards.contains(&one.card)));
        for groups in [&mut self.substitutes, &mut self.combos] {
            groups.retain(|group| !cards.contains(&group.cards[0]));
        }
        for (&card, measured) in cards.iter().zip(survey.trials) {
            self.ranked.push(RankedCard::new(lab, card, measured, &usual, self.repairs.len()));
        }
        for before in earlier.iter().filter(|_| is_repaired) {
            let today =
                if before.repairs == 0 { before.judged.worth } else { before.evidence.today };
            self.add(lab, &[before.card], |one| one.evidence.today = today);
        }
        self.sort();
        Ok(())
    }

    /// Makes a side take each card. If it gains by that, the players have overlooked the card, and its worth is
    /// measured with a side that is made to take it.
    fn force(&mut self, lab: &Experiment, cards: &[usize], part: f64) -> Result<()> {
        let conditions = self.repaired(lab);
        let evidence = Vec::from_iter(cards.iter().map(|&card| self.card(card).evidence.clone()));
        let forced = lab.force_alone(&conditions, cards, &evidence, 0.8 * part)?;
        let mut overlooked = Vec::new();
        for (&card, forced) in cards.iter().zip(forced) {
            self.add(lab, &[card], |one| one.evidence.forced_alone = forced);
            let gains =
                lab.is_sampled() && forced.is_some_and(|forced| forced.low > lab.scale.even());
            overlooked.extend(gains.then(|| InterventionKind::Force.of(&[card])));
        }
        if !overlooked.is_empty() {
            let survey = lab.measure(&conditions, &overlooked, 0.2 * part, &|_, measured| {
                lab.is_open(measured)
            })?;
            for (trial, measured) in overlooked.iter().zip(survey.trials) {
                self.add(lab, &trial.cards, |one| one.evidence.forced = measured.size);
            }
        }
        Ok(())
    }

    /// A surprise punishes a half-built plan. So each card that is missed is forbidden again, by this `kind` of ban, to
    /// players who know of it sooner. They could always play as if they did not, so the lower worth stands.
    fn warn(
        &mut self,
        lab: &Experiment,
        kind: InterventionKind,
        cards: &[usize],
        part: f64,
    ) -> Result<()> {
        let mut groups = self.groups(cards);
        groups.retain(|group| {
            let one = self.card(group[0]);
            let is_missed = one.judged.worth.is_some_and(|worth| worth.value >= lab.real_choice());
            is_missed && !one.evidence.is_free && one.trial().kind == one.ban
        });
        if groups.is_empty() {
            return Ok(());
        }
        let trials = Vec::from_iter(groups.iter().map(|group| kind.of(group)));
        let surprised = Vec::from_iter(groups.iter().map(|group| part_of(self.card(group[0]))));
        let is_open = |place: usize, measured: &Measured| {
            lab.is_open(measured) && reaches(measured.size, surprised[place]) != Some(true)
        };
        let survey = lab.measure(&self.repaired(lab), &trials, part, &is_open)?;
        for ((group, measured), surprised) in groups.iter().zip(survey.trials).zip(&surprised) {
            let Some(warned) =
                measured.size.filter(|warned| (warned.value + warned.high) / 2.0 < *surprised)
            else {
                continue;
            };
            self.add(lab, group, |one| {
                one.ban = kind;
                *if group.len() > 1 {
                    &mut one.evidence.together
                } else {
                    &mut one.evidence.worth
                } = Some(warned);
            });
            self.substitutes
                .iter_mut()
                .filter(|twins| twins.cards == *group)
                .for_each(|twins| twins.worth = warned);
        }
        Ok(())
    }

    /// Judges these cards anew, with this `part` of the budget. It looks closely only at twins, and at those that are worth at `least` this.
    fn judge(
        &mut self,
        lab: &Experiment,
        cards: &[usize],
        part: f64,
        least: Option<f64>,
    ) -> Result<()> {
        self.survey(lab, cards, FORBIDDING * part)?;
        let (twins, mut forced) =
            (Subject::alike(&lab.cards, lab.rules, cards).concat(), cards.to_vec());
        forced.retain(|&card| {
            twins.contains(&card) || least.is_none_or(|least| part_of(self.card(card)) >= least)
        });
        self.force(lab, &forced, FORCING * part)?;
        if lab.panel.doubt() == Some(Doubt::Beaten) {
            return Ok(());
        }
        twins::find(lab, self, cards, TWINS * part)?;
        let mut strong = cards.to_vec();
        strong.retain(|&card| least.is_none_or(|least| part_of(self.card(card)) >= least));
        if lab.panel.level == Level::Learned {
            self.warn(lab, InterventionKind::BanEveryCopy, &strong, WARNING * part)?;
        }
        if lab.is_sampled() && lab.takes.answers.iter().any(|answer| answer.leads_to_cards) {
            // It takes many games, so it is only tried before a card is called too strong.
            let mut accused = strong.clone();
            accused.retain(|&card| self.card(card).judged.verdict == Verdict::TooStrong);
            self.warn(lab, InterventionKind::BanEarlier, &accused, WARNING * part / 3.0)?;
        }
        staples::excuse(lab, self, &strong)?;
        self.sort();
        combos::find(lab, self, cards, least.unwrap_or(lab.real_choice()))?;
        self.sort();
        Ok(())
    }

    /// Those of the cards that hide the others. One that is in every game and is no bargain may be what the game is built on.
    /// One with no price could only be forbidden, which leaves a gap in every hand, and so another game.
    fn gross(&self, lab: &Experiment, cards: &[usize]) -> Vec<Vec<usize>> {
        let is_gross = |group: &Vec<usize>| {
            let one = self.card(group[0]);
            (one.judged.verdict, one.evidence.dealt) == (Verdict::TooStrong, None)
                && part_of(one) >= lab.scale.at(GROSS)
                && !one.evidence.is_free
                && (one.evidence.is_in_a_combo
                    || one.stocked < EVERY_GAME
                    || staples::is_a_bargain(lab, self, group))
        };
        let mut gross = Vec::from_iter(self.groups(cards).into_iter().filter(is_gross));
        // A card that is in every game may only seem a bargain while a stronger one is broken.
        let is_basic = |one: &RankedCard| one.stocked >= EVERY_GAME && !one.evidence.is_in_a_combo;
        gross.sort_by_key(|group| !self.card(group[0]).evidence.is_in_a_combo);
        let later = gross.split_off(gross.len().min(1));
        gross
            .into_iter()
            .chain(later.into_iter().filter(|group| !is_basic(self.card(group[0]))))
            .take(REPAIRS.1)
            .collect()
    }

    /// Sets the cards to their fair price, or forbids them if they have none, unless that breaks the game.
    fn repair(&mut self, lab: &Experiment, group: &[usize]) -> Result<()> {
        lab.executor.progress.doing(&format!("Repairing {}", lab.cards[group[0]].title));
        prices::find_fair_prices(lab, self, group[0], REPAIRS.0 * REPAIRS.1)?;
        let (before, today) = (self.repairs.len(), self.repaired(lab));
        for &card in group {
            self.repairs.push(Repair {
                card,
                price: self.card(card).fair_price.map(|price| price.value as u32),
            });
        }
        // The learners need not train on to show that.
        let trained_for =
            if lab.is_sampled() { today.trained_for.clone() } else { self.repaired(lab).rules };
        let effect = lab.effect(&today, &Conditions { trained_for, ..self.repaired(lab) })?;
        if effect.is_none_or(Effect::breaks_the_game) {
            self.repairs.truncate(before);
        }
        Ok(())
    }

    /// Repeats with the `weaker` player each trial that a confident verdict rests on.
    fn recheck(&mut self, lab: &Experiment, weaker: &Player) -> Result<()> {
        for repairs in (0..=self.repairs.len()).rev() {
            let is_confident = |one: &&RankedCard| {
                let verdict = one.judged.verdict;
                (one.repairs, one.group[0]) == (repairs, one.card)
                    && one.evidence.dealt.is_none()
                    && (verdict.is_a_flaw() || verdict == Verdict::Sound)
            };
            let confident = self.ranked.iter().filter(is_confident);
            let (trials, bands): (Vec<_>, Vec<_>) =
                confident.map(|one| (one.trial(), lab.band(one.judged.worth))).unzip();
            if trials.is_empty() {
                continue;
            }
            let is_open = |place: usize, measured: &Measured| {
                lab.band(measured.size) == Band::Undecided && bands[place] != Band::Undecided
            };
            let survey = sampled::measure(
                lab,
                weaker,
                &self.conditions(lab, repairs),
                &trials,
                RECHECKING,
                &is_open,
            )?;
            for (trial, measured) in trials.iter().zip(survey.trials) {
                self.add(lab, &trial.cards, |one| one.evidence.weaker = measured.size);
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

fn part_of(one: &RankedCard) -> f64 {
    part(one.judged.worth)
}

/// Judges these `cards`. `ranking` is filled stage by stage, so that an interrupt leaves what has been found.
pub fn rank(
    lab: &Experiment,
    cards: &[usize],
    scope: Scope,
    ranking: &mut CardRanking,
) -> Result<()> {
    let mut left = cards.to_vec();
    lab.stage("Looking for cards that hide the others", SCREENING);
    // Best play is exact at the first look.
    let (least, mut is_judged) = (lab.is_sampled().then(|| lab.scale.at(GROSS)), false);
    for _ in (0..REPAIRS.0).filter(|_| scope.repairs) {
        ranking.judge(lab, &left, SCREENING / REPAIRS.0 as f64, least)?;
        let gross = ranking.gross(lab, &left);
        for group in &gross {
            ranking.repair(lab, group)?;
            left.retain(|card| !group.contains(card));
        }
        is_judged = left.is_empty() || (gross.is_empty() && !lab.is_sampled());
        if gross.is_empty() || left.is_empty() {
            break;
        }
    }
    if !is_judged {
        lab.stage("Forbidding each card, and making a player take it", JUDGING);
        ranking.judge(lab, &left, JUDGING, None)?;
    }
    if lab.panel.doubt() == Some(Doubt::Beaten) {
        return Ok(());
    }
    if let Some(weaker) = lab.panel.weaker().filter(|_| scope.rechecks) {
        lab.stage("Asking a weaker player", RECHECKING);
        ranking.recheck(lab, weaker)?;
    }
    if scope.prices != Prices::None {
        lab.stage("Pricing", if lab.is_sampled() { PRICING } else { 1.0 - SCREENING });
        // The flawed cards come first, and the others are priced while there is something left to spend.
        let mut groups = ranking.groups(&left);
        groups.sort_by_key(|group| !ranking.card(group[0]).judged.verdict.is_a_flaw());
        for (done, group) in groups.iter().enumerate() {
            let is_spent = scope.prices == Prices::OfFlaws || lab.games_for(1.0) == 0;
            if is_spent && !ranking.card(group[0]).judged.verdict.is_a_flaw() {
                break;
            }
            lab.executor.progress.doing(&format!("Pricing card {} of {}", done + 1, groups.len()));
            prices::find_fair_prices(lab, ranking, group[0], groups.len() - done)?;
        }
    }
    if scope.prices == Prices::All {
        lab.executor.progress.doing("Comparing rows");
        ranking.dominated = rows::dominated(lab, ranking)?;
    }
    Ok(())
}
