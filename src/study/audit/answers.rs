//! Named answers and deals, as `rank` judges them: one finding for each question, and one for each kind of deal.

use super::evidence::Evidence;
use super::finding::{Finding, FindingStatus, Topic};
use super::result::CheckResult;
use crate::error::Result;
use crate::lab::Level;
use crate::lab::objective::Yardstick;
use crate::lab::verdict::Verdict;
use crate::study::rank::{CardRanking, Experiment, answers, deals};

fn status(verdicts: &[Verdict], flaws: &[Verdict]) -> FindingStatus {
    match verdicts {
        _ if verdicts.iter().any(|verdict| flaws.contains(verdict)) => FindingStatus::Flaw,
        _ if verdicts.iter().all(|verdict| matches!(verdict, Verdict::Sound | Verdict::Staple)) => {
            FindingStatus::Sound
        }
        _ => FindingStatus::Noted,
    }
}

pub fn add(lab: &Experiment, cards: &CardRanking, result: &mut CheckResult) -> Result<()> {
    let is_learned = lab.panel.level == Level::Learned;
    let mut add = |topic, status, verdicts: &[Verdict], evidence| {
        let severity = if verdicts.contains(&Verdict::TooStrong) { 0.5 } else { 0.2 };
        result.findings.push(Finding {
            severity,
            is_learned,
            ..Finding::new(topic, status, evidence)
        });
    };
    if !lab.takes.answers.is_empty() && lab.can_judge_answers()? {
        // Under best play, the check of moves has those that nobody makes.
        let flaws: &[Verdict] = if lab.is_sampled() {
            &[Verdict::TooStrong, Verdict::Dead]
        } else {
            &[Verdict::TooStrong]
        };
        for question in
            answers::rank(lab, &cards.repaired(lab), &Vec::from_iter(0..lab.takes.answers.len()))?
        {
            let verdicts = Vec::from_iter(question.answers.iter().map(|one| one.judged.verdict));
            add(
                Topic::Answers,
                status(&verdicts, flaws),
                &verdicts,
                Evidence::Answers(question, flaws, lab.objective),
            );
        }
    }
    if !lab.deals.is_empty() {
        // A game for payoffs is played deal after deal, so its luck evens out.
        let flaws: &[Verdict] = if lab.objective.yardstick == Yardstick::Payoff {
            &[]
        } else {
            &[Verdict::TooStrong, Verdict::Weak]
        };
        for deal in deals::rank(lab)?.deals.into_iter().filter(|deal| !deal.is_chosen) {
            let verdicts = Vec::from_iter(deal.names.iter().map(|one| one.verdict));
            add(
                Topic::Dealt,
                status(&verdicts, flaws),
                &verdicts,
                Evidence::Dealt(deal, lab.objective),
            );
        }
    }
    Ok(())
}
