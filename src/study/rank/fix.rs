//! The smallest changes that make each flawed card a real choice.

use super::experiment::Experiment;
use super::prices::{Column, Curve, reach};
use super::result::{CardRanking, RankedCard};
use super::trial::{Conditions, FINEST};
use crate::engine::inspection::InterventionKind;
use crate::error::Result;
use crate::game::Settings;
use crate::lab::verdict::{Reason, Verdict};
use crate::stats::Estimate;

/// New rules for one card.
struct Mending {
    /// False if it only stops the card from being too strong, as nobody gains by it then.
    is_a_choice: bool,
    /// The size of the change, as a part of the number.
    size: f64,
    rules: Settings,
}

fn mend(
    lab: &Experiment,
    card: &RankedCard,
    columns: &[Column],
    conditions: &Conditions,
    cards_left: usize,
) -> Result<Option<Mending>> {
    let (own, must_buy) = (&lab.cards[card.card], lab.must_buy());
    let is_too_strong = card.judged.verdict == Verdict::TooStrong;
    let (floor, kind) = match card.judged.reason {
        Some(Reason::Dealt) => (lab.thresholds.harmful(lab.scale), card.trial().kind),
        _ if own.prices.is_empty() => (
            lab.thresholds.harmless(lab.scale),
            if is_too_strong { card.trial().kind } else { InterventionKind::Force },
        ),
        _ => (lab.real_choice(), card.trial().kind),
    };
    // A sampled worth must be clear of the edge, or fresh players would undo half of the changes.
    let is_mended = |size: Estimate| match is_too_strong {
        true => (size.value + size.high) / 2.0 < must_buy,
        false => (size.value + size.low) / 2.0 >= floor,
    };
    let is_a_choice = |size: Estimate| (floor..must_buy).contains(&size.value);
    let mut found = Vec::new();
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
            column,
            conditions,
            if is_too_strong { must_buy } else { floor },
            cards_left * columns.len(),
        );
        (curve.kind, curve.precision) = (kind, FINEST);
        // Earlier changes may have mended it.
        if curve.at(0)?.is_some_and(|size| is_mended(size) && is_a_choice(size)) {
            return Ok(Some(Mending {
                is_a_choice: true,
                size: 0.0,
                rules: conditions.rules.clone(),
            }));
        }
        let dearer = if is_too_strong { 1 } else { -1 };
        for way in if *column == Column::Price { vec![dearer] } else { vec![-dearer, dearer] } {
            let far = match is_too_strong {
                true => curve.first_for_trained_players(way, reach(today), is_mended)?,
                false => curve.first(way, reach(today), is_mended)?,
            };
            // The step before may do, where this one overshoots.
            for steps in
                far.into_iter().flat_map(|far| [far, far - way]).filter(|&steps| steps != 0)
            {
                let is_a_choice = curve.at(steps)?.is_some_and(is_a_choice);
                let size = steps.abs() as f64 / today.abs().max(1.0);
                let rules = curve
                    .rules_at(steps)
                    .filter(|_| is_a_choice || (is_too_strong && Some(steps) == far));
                found.extend(rules.map(|rules| Mending { is_a_choice, size, rules }));
                if is_a_choice {
                    break;
                }
            }
        }
    }
    Ok(found.into_iter().min_by(|one, other| {
        other.is_a_choice.cmp(&one.is_a_choice).then(one.size.total_cmp(&other.size))
    }))
}

/// Mends the strongest first, each under the changes so far. Also gives the cards that no change was
/// found to make a real choice.
pub fn repair(
    lab: &Experiment,
    ranking: &CardRanking,
    columns: &[Column],
) -> Result<(Settings, Vec<usize>)> {
    let (mut conditions, mut beyond_repair) = (lab.today(), Vec::new());
    let mut done: Vec<usize> = Vec::new();
    let flawed =
        Vec::from_iter(ranking.ranked.iter().filter(|card| card.judged.verdict.is_a_flaw()));
    for (place, card) in flawed.iter().enumerate() {
        if done.contains(&card.card) {
            continue;
        }
        done.extend(&card.group);
        lab.executor.progress.doing(&format!("Mending {}", lab.cards[card.card].title));
        let mending = mend(lab, card, columns, &conditions, flawed.len() - place)?;
        if !mending.as_ref().is_some_and(|mending| mending.is_a_choice) {
            beyond_repair.extend(&card.group);
        }
        match mending {
            Some(Mending { rules, .. }) if card.judged.verdict == Verdict::TooStrong => {
                conditions = Conditions { rules, ..conditions }.trained()
            }
            Some(Mending { rules, .. }) => conditions.rules = rules,
            None => {
                let hides_others = ranking.repairs.iter().any(|repair| repair.card == card.card);
                conditions.removed.extend(hides_others.then_some(card.card));
            }
        }
    }
    Ok((conditions.rules, beyond_repair))
}
