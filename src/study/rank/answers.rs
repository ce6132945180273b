//! A verdict for each named answer to a question, such as an action space. It is judged by one use, and against the
//! other answers: to forbid the only source of wood would say nothing of its balance.

use super::card::unpractised;
use super::experiment::Experiment;
use super::measuring::Effect;
use super::trial::{Conditions, Measured};
use crate::engine::inspection::{InterventionKind, Uptake};
use crate::error::Result;
use crate::lab::verdict::{Evidence, Judgement, OFTEN, Reason, Verdict, reaches};
use crate::learn::teaching;
use crate::measure::figures::part;

/// The part of a ranking's budget for the answers, and that where there are no cards.
const PART: f64 = 0.3;
const PART_ALONE: f64 = 0.85;
/// The part of that for making players give them.
const FORCING: f64 = 0.4;
/// A learner plays much as `random` does in this part of its training, and so tries every answer.
const EXPLORING: f64 = 0.01;

#[derive(Debug, Clone)]
pub struct RankedAnswer {
    pub name: String,
    pub evidence: Evidence,
    pub judged: Judgement,
    pub uptake: Uptake,
}

#[derive(Debug, Clone)]
pub struct Question {
    /// It is empty in a script that has `moves`.
    pub text: String,
    /// Strongest first.
    pub answers: Vec<RankedAnswer>,
}

fn evidence(lab: &Experiment, measured: &Measured) -> Evidence {
    Evidence {
        worth: measured.size,
        uses: measured.uses,
        appeal: measured.appeal,
        is_free: true,
        was_never_offered: measured.uses.is_none(),
        doubt: lab.panel.doubt(),
        ..Evidence::default()
    }
}

pub fn part_of_a_ranking(lab: &Experiment) -> f64 {
    match (lab.takes.answers.is_empty(), lab.cards.is_empty()) {
        (true, _) => 0.0,
        (false, true) => PART_ALONE,
        (false, false) => PART,
    }
}

/// `places` are among the game's answers.
pub fn rank(lab: &Experiment, conditions: &Conditions, places: &[usize]) -> Result<Vec<Question>> {
    let of_the_budget = part_of_a_ranking(lab);
    lab.stage("Denying each answer once, and making a player give it", of_the_budget);
    let subjects = Vec::from_iter(places.iter().map(|place| lab.cards.len() + place));
    let trials =
        Vec::from_iter(subjects.iter().map(|&subject| InterventionKind::DenyOnce.of(&[subject])));
    let is_open = |_, measured: &Measured| {
        let is_too_strong = evidence(lab, measured).is_too_strong(measured.size, lab.must_buy());
        let may_have_a_rival =
            measured.instead.is_some() && reaches(measured.size, lab.real_choice()).is_none();
        measured.uses.is_some()
            && (is_too_strong.is_none() || may_have_a_rival || lab.is_open(measured))
    };
    let survey =
        lab.sample_trials(conditions, &trials, (1.0 - FORCING) * of_the_budget, &is_open)?;
    let is_taught = lab.panel.learner().is_some() && lab.panel.player.parameters().flag("taught");
    let mut all = Vec::new();
    for ((&place, &subject), measured) in places.iter().zip(&subjects).zip(&survey.trials) {
        let (uptake, games) = (&survey.usual.cards[subject], survey.usual.games as f64);
        let lessons = if is_taught {
            teaching::ANSWERED * uptake.games as f64 / lab.takes.answers.len() as f64
        } else {
            0.0
        };
        let taught = (lessons + EXPLORING * uptake.by_chance.sum()) / games;
        let mut evidence = Evidence {
            unpractised: unpractised(lab, taught, &survey.usual),
            plan: lab.paths.as_ref().and_then(|paths| paths.built_on(subject)),
            ..evidence(lab, measured)
        };
        let rivals = survey.trials.iter().filter(|other| {
            other.instead == Some(subject) && reaches(other.appeal, OFTEN) == Some(true)
        });
        evidence.rival = rivals
            .filter_map(|rival| rival.size)
            .min_by(|one, other| one.high.total_cmp(&other.high));
        let is_liked = reaches(measured.appeal, OFTEN) == Some(true);
        evidence.staple = match evidence.is_too_strong(measured.size, lab.must_buy()) {
            _ if measured.uses.is_none() => None,
            is_too_strong
                if lab.takes.answers[place].leads_to_cards
                    && (is_liked || is_too_strong != Some(false)) =>
            {
                Some(Reason::LeadsToCards)
            }
            Some(true)
                if lab
                    .effect(conditions, &conditions.without(&[subject]))?
                    .is_some_and(Effect::breaks_the_game) =>
            {
                Some(Reason::NoGameWithoutIt)
            }
            _ => None,
        };
        all.push(evidence);
    }
    let forced = lab.force_alone(conditions, &subjects, &all, of_the_budget)?;

    let mut questions: Vec<Question> = Vec::new();
    for ((&place, evidence), forced_alone) in places.iter().zip(all).zip(forced) {
        let (answer, evidence) = (&lab.takes.answers[place], Evidence { forced_alone, ..evidence });
        if questions.last().is_none_or(|last| last.text != answer.question) {
            questions.push(Question { text: answer.question.clone(), answers: Vec::new() });
        }
        questions.last_mut().expect("there is one").answers.push(RankedAnswer {
            name: answer.name.clone(),
            judged: evidence.judge(&lab.thresholds, lab.scale),
            uptake: survey.usual.cards[lab.cards.len() + place].clone(),
            evidence,
        });
    }
    let strength = |one: &RankedAnswer| {
        (one.judged.verdict == Verdict::TooStrong, part(one.uptake.pick_rate()))
    };
    for Question { answers, .. } in &mut questions {
        answers.sort_by(|one, other| {
            strength(other).partial_cmp(&strength(one)).expect("rates are numbers")
        });
    }
    Ok(questions)
}
