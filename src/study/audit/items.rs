//! Must-buy and dead items, as `rank` finds them at today's prices.

use super::auditor::Auditor;
use super::evidence::ItemWorth;
use super::evidence::{Evidence, SkipReason};
use super::finding::{Finding, FindingStatus, FlawThreshold, Topic};
use super::result::CheckResult;
use crate::catalogue::Bounds;
use crate::error::{Error, Result};
use crate::game::Subject;
use crate::lab::verdict::{self, Judgement, Reason, Verdict};
use crate::lab::{Doubt, Effort, Level, Panel, Thresholds};
use crate::measure::Metric;
use crate::measure::data::{Datum, Place};
use crate::measure::figures::part;
use crate::script::is_script;
use crate::stats::Estimate;
use crate::study::rank::cards::{self, Prices, Scope};
use crate::study::rank::{CardRanking, Experiment, RankedCard};
use crate::study::worth;

/// All items together get this many budgets of games.
const BUDGETS: u64 = 4;
/// Or the solver's allowance for this many tables.
const SOLVES: u64 = 6;

fn thresholds(auditor: &Auditor) -> Thresholds {
    Thresholds {
        must_buy: auditor.threshold("must_buy"),
        real_choice: auditor.threshold("real_choice"),
    }
}

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let (spec, objective) = (&auditor.entry.spec, auditor.objective()?);
    let cards = spec.cards();
    let for_sale = Vec::from_iter(
        (0..cards.len()).filter(|&card| cards[card].is_for_sale(spec, &auditor.audit.rules)),
    );
    if !for_sale.is_empty() && objective.has_shares() && objective.sides == 1 {
        result.skip(Topic::Items, SkipReason::OneSeat);
        return Ok(());
    }
    let lab = if for_sale.is_empty() && !is_script(&spec.name) {
        None
    } else {
        experiment(auditor, &cards)?
    };
    if let Some((lab, ranking)) = lab {
        for &card in &for_sale {
            add(auditor, result, &cards[card], ranked(&lab, &ranking, ranking.card(card)))?;
        }
        for group in &ranking.combos {
            let finding = Finding::new(
                Topic::Combo,
                FindingStatus::Flaw,
                Evidence::Combo(group.clone(), objective),
            );
            result.findings.push(Finding {
                severity: 1.0,
                is_learned: lab.panel.level == Level::Learned,
                ..finding
            });
        }
        super::answers::add(&lab, &ranking, result)?;
        if result.findings.is_empty() {
            result.skip(Topic::Items, SkipReason::NothingForSale);
        }
        return Ok(());
    }
    let items =
        Vec::from_iter(for_sale.into_iter().filter_map(|card| Some((card, cards[card].item?))));
    if items.is_empty() {
        result.skip(Topic::Items, SkipReason::NothingForSale);
    }
    items.iter().try_for_each(|&(card, item)| {
        add(auditor, result, &cards[card], sampled(auditor, card, item, items.len())?)
    })
}

/// With its ranking of the cards, under best play, or else learned play or the search that beat it. `None` if none of
/// those can be had, or if there is nothing to judge.
fn experiment<'a>(
    auditor: &'a Auditor,
    cards: &[Subject],
) -> Result<Option<(Experiment<'a>, CardRanking)>> {
    let lab = match auditor.audit.sampling.effort {
        Effort::Games(games) => auditor.lab.playing(2 * BUDGETS * games),
        _ if cards.is_empty() => auditor.lab.playing(2 * BUDGETS * auditor.budget),
        _ => auditor.lab,
    };
    let outcomes =
        auditor.outcomes(SOLVES * lab.solver_allowance(None)) / cards.len().max(1) as u64;
    let mut experiment = Experiment::new(lab, thresholds(auditor), outcomes, 1.0)?;
    let for_sale = experiment.for_sale();
    if for_sale.is_empty() && experiment.takes.answers.is_empty() && experiment.deals.is_empty() {
        return Ok(None);
    }
    let can_solve =
        cards.iter().all(|card| card.item.is_some()) && auditor.best_player()?.is_some();
    let attempt = |experiment: &Experiment| {
        // A solver is not misled by one broken item, so its figures stay those of today's rules.
        let repairs = experiment.is_sampled();
        let scope = Scope { repairs, prices: Prices::None, rechecks: true, plans: false };
        let mut ranking = CardRanking::default();
        auditor.executor.budget.plan(experiment.cost_of_a_ranking(experiment.panel.level, scope));
        if !for_sale.is_empty() {
            cards::rank(experiment, &for_sale, scope, &mut ranking)?;
        }
        Ok::<_, Error>(ranking)
    };
    match can_solve.then(|| attempt(&experiment)) {
        Some(Err(error)) if error.is_inexact() => {}
        Some(ranking) => return Ok(Some((experiment, ranking?))),
        None => {}
    }
    let is_fit = |panel: &&Panel| {
        matches!(panel.level, Level::Learned | Level::Search)
            && panel.most_games >= experiment.least_games()
    };
    let Some(panel) = auditor.panel()?.filter(is_fit) else {
        return Ok(None);
    };
    experiment.seat(panel.clone());
    attempt(&experiment).map(|ranking| Some((experiment, ranking)))
}

fn is_nearer_dead(auditor: &Auditor, share: Option<Estimate>) -> Result<bool> {
    let Thresholds { must_buy, real_choice } = thresholds(auditor);
    Ok(part(share) < auditor.scale()?.at((must_buy + real_choice) / 2.0))
}

fn ranked(lab: &Experiment, ranking: &CardRanking, one: &RankedCard) -> ItemWorth {
    ItemWorth {
        card: one.card,
        level: lab.panel.level,
        bounds: one.measured.bounds.clone(),
        objective: lab.objective,
        judged: one.judged,
        band: lab.band(one.judged.worth),
        weaker: one.evidence.weaker,
        gain: one.measured.gain.filter(|gain| gain.gain == one.judged.worth),
        buy_rate: one.measured.buy_rate.or(one.uptake.take_rate()),
        stocked: one.stocked,
        substitutes: ranking
            .substitutes
            .iter()
            .find(|group| group.cards.contains(&one.card))
            .cloned(),
    }
}

/// Measures one of this many items between ordinary players.
fn sampled(auditor: &Auditor, card: usize, item: usize, items: usize) -> Result<ItemWorth> {
    let tables = worth::tables(auditor.entry, &auditor.audit.rules, item, [auditor.ordinary; 2]);
    let games = auditor.part_of_budget((items as u64).div_ceil(BUDGETS));
    let advantage = auditor.advantage(tables.each_ref(), auditor.sampling(games, items))?;
    let (bands, scale) = (thresholds(auditor), auditor.scale()?);
    // A fixed strategy may not know how to use an item, or may never try. Passing it over shows a flaw
    // only if it costs its buyer as much as a must-buy would gain.
    let does_harm = advantage.size.is_some_and(|size| size.high < bands.harmful(scale));
    let evidence = verdict::Evidence {
        worth: advantage.size,
        unpractised: (!does_harm).then_some(Reason::NotTaught),
        ..verdict::Evidence::default()
    };
    Ok(ItemWorth {
        card,
        level: Level::Simple,
        bounds: Bounds::new(),
        objective: auditor.objective()?,
        judged: evidence.judge(&bands, scale),
        band: bands.band(advantage.size, scale),
        weaker: None,
        gain: advantage.gain,
        buy_rate: advantage.figures.buy_rate,
        stocked: 1.0,
        substitutes: None,
    })
}

fn add(
    auditor: &Auditor,
    result: &mut CheckResult,
    card: &Subject,
    worth: ItemWorth,
) -> Result<()> {
    let (scale, bands) = (auditor.scale()?, thresholds(auditor));
    let (even, must_buy) = (scale.even(), scale.at(bands.must_buy));
    let at = Place::default().with("item", &card.name);
    let metric = match worth.objective.has_shares() {
        true => Metric::Worth,
        false => Metric::Difference(worth.objective.metric().into()),
    };
    let figure = result.record(&at, metric, worth.judged.worth);
    result.record(&at, Metric::BuyRate, worth.buy_rate);
    result.data.weaker.push(Datum { estimate: worth.weaker, ..figure.clone() });
    let Judgement { verdict, reason, .. } = worth.judged;
    let status = match verdict {
        _ if verdict.is_a_flaw() => FindingStatus::Flaw,
        _ if verdict.is_open() => FindingStatus::Undecided,
        _ => FindingStatus::Sound,
    };
    let doubt = match reason {
        _ if worth.level == Level::Simple
            && auditor.is_random(&auditor.matchup(auditor.ordinary, auditor.ordinary)) =>
        {
            Some(Doubt::Random)
        }
        Some(Reason::WeakPlayers) => auditor.doubt_of_the_learner(),
        Some(Reason::MovesWithStrength) => Some(Doubt::Moves),
        _ => None,
    };
    // Nobody chooses what they are dealt, so that figure does not rest on good play.
    let is_learned = worth.level == Level::Learned && reason != Some(Reason::Dealt);
    let is_untested = verdict == Verdict::Untested && worth.level != Level::Simple;
    result.data.doubt(|figure| {
        figure.at == at && (is_untested || doubt.is_some_and(|doubt| doubt != Doubt::Moves))
    });
    // One finding speaks for all twins, and one for a combo.
    let is_said = reason == Some(Reason::Combo)
        || worth
            .substitutes
            .as_ref()
            .is_some_and(|group| group.cards.iter().any(|&other| other < worth.card));
    let (topic, threshold, weight) = match is_nearer_dead(auditor, worth.judged.worth)? {
        true => (Topic::DeadItem, FlawThreshold::at_least(scale.at(bands.real_choice), even), 0.4),
        false => (Topic::MustBuy, FlawThreshold::at_most(must_buy, scale.top()), 1.0),
    };
    let finding = Finding::judged(topic, Evidence::Item(worth.into()), figure, threshold, weight);
    let status = if is_said { FindingStatus::Noted } else { status };
    result.findings.push(Finding { status, is_learned, ..finding }.withheld(doubt));
    Ok(())
}
