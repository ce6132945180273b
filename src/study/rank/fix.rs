//! The smallest changes that make each flawed card a real choice.

use super::lab::{Conditions, Lab};
use super::prices::{Column, Curve, reach};
use super::result::{CardRanking, RankedCard, Reason, Verdict};
use crate::error::Result;
use crate::game::Settings;
use crate::stats::Estimate;

/// What became of one card.
enum Mending {
    Changed(Settings),
    /// Earlier changes have mended it.
    Unneeded,
    Impossible,
}

fn mend(
    lab: &Lab,
    card: &RankedCard,
    columns: &[Column],
    conditions: &Conditions,
) -> Result<Mending> {
    let (real_choice, must_buy) = (lab.real_choice(), lab.must_buy());
    let is_too_strong = card.verdict == Verdict::TooStrong;
    // A sampled worth must be clear of the edge, or fresh players would undo half of the changes.
    let is_mended = |size: Estimate| match is_too_strong {
        true => (size.value + size.high) / 2.0 < must_buy,
        false => (size.value + size.low) / 2.0 >= real_choice,
    };
    let own = &lab.cards[card.card];
    let mut best: Option<(f64, Settings)> = None;
    for column in columns {
        let today = match column {
            Column::Price => own.price(&conditions.rules).map(f64::from),
            Column::Named(column) => {
                own.row.as_ref().and_then(|row| conditions.rules.get(row.option(column)?).number())
            }
        };
        let Some(today) = today else { continue };
        let mut curve = Curve::new(
            lab,
            card,
            (column, conditions),
            if is_too_strong { must_buy } else { real_choice },
        );
        if curve
            .at(0)?
            .is_some_and(|size| is_mended(size) && (real_choice..must_buy).contains(&size.value))
        {
            return Ok(Mending::Unneeded);
        }
        let dearer = if is_too_strong { 1 } else { -1 };
        for way in if *column == Column::Price { vec![dearer] } else { vec![-dearer, dearer] } {
            let Some(far) = curve.first((way, reach(today)), is_mended)? else { continue };
            // The step before may be the better one, where this overshoots.
            for steps in [far, far - way].into_iter().filter(|&steps| steps != 0) {
                let size = steps.abs() as f64 / today.abs().max(1.0);
                let is_a_choice = curve
                    .at(steps)?
                    .is_some_and(|size| (real_choice..must_buy).contains(&size.value));
                if is_a_choice && best.as_ref().is_none_or(|best| size < best.0) {
                    best = curve.rules_at(steps).map(|rules| (size, rules));
                    break;
                }
            }
        }
    }
    Ok(best.map_or(Mending::Impossible, |(_, rules)| Mending::Changed(rules)))
}

/// Mends the strongest first, each under the changes so far. Also gives the cards that are beyond it.
pub fn repair(
    lab: &Lab,
    ranking: &CardRanking,
    columns: &[Column],
) -> Result<(Settings, Vec<usize>)> {
    let (mut conditions, mut beyond_repair) = (lab.today(), Vec::new());
    let mut done: Vec<usize> = Vec::new();
    for card in ranking.ranked.iter().filter(|card| card.verdict.is_a_flaw()) {
        if done.contains(&card.card) {
            continue;
        }
        done.extend(&card.group);
        lab.executor.progress.stage(&format!("Mending {}", lab.cards[card.card].title), None);
        let is_dealt = card.reason == Some(Reason::Dealt);
        match if is_dealt { Mending::Impossible } else { mend(lab, card, columns, &conditions)? } {
            Mending::Changed(rules) => conditions.rules = rules,
            Mending::Unneeded => {}
            Mending::Impossible => {
                beyond_repair.extend(&card.group);
                let hides_others = ranking.repairs.iter().any(|repair| repair.card == card.card);
                conditions.removed.extend(hides_others.then_some(card.card));
            }
        }
    }
    Ok((conditions.rules, beyond_repair))
}
