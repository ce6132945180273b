//! Decides a scenario's targets with as few games as will do.
//!
//! A study is looked at a few times, with four times the games at each look. The chance of error
//! is split beforehand among all targets and all looks, so stopping at any look is sound. The
//! exception is a mean, whose rare large values may not have come up: see [`Look`].

use super::target::{Look, Target, TargetVerdict};
use super::{Scenario, ScenarioStudy};
use crate::error::Result;
use crate::executor::Executor;
use crate::input::typed::Typed;
use crate::lab::{Effort, Sampling};
use crate::measure::bounds::RangeVerdict;
use crate::request::audit::ONLY;
use crate::request::setting::{READINGS, SINCE};
use crate::request::worth::PRICES;
use crate::request::{self, Request};
use crate::study::audit;

const FIRST_LOOK: u64 = 1000;
const GROWTH: u64 = 4;

/// Enough to tell a share from a bound that is one point away, with dozens of targets.
const USUAL_BUDGET: u64 = 200_000;

/// Slow players get no more than this many times their usual games.
const USUAL_RUNS: u64 = 10;

/// Also gives what has moved in each study that goes on from an earlier one. Such a study is asked even with no target.
pub fn decide(
    scenario: &Scenario,
    executor: &Executor,
) -> Result<(Vec<TargetVerdict>, Vec<String>)> {
    let mut news = Vec::new();
    let mut decided: Vec<Vec<TargetVerdict>> = vec![Vec::new(); scenario.targets.len()];
    for (place, question) in scenario.questions.iter().enumerate() {
        let (targets, mut verdicts): (Vec<&Target>, Vec<_>) = scenario
            .targets
            .iter()
            .zip(&mut decided)
            .filter(|(target, _)| target.question == place)
            .unzip();
        let request = narrowed(question, &targets);
        let looks = looks(question)?;
        let sampling = request.sampling()?.shared_by(scenario.targets.len().max(1) * looks.len());
        for (done, &effort) in looks.iter().enumerate() {
            let look = if done + 1 < looks.len() { Look::Early } else { Look::Last };
            let is_open = |verdict: &TargetVerdict| verdict.outcome == RangeVerdict::Undecided;
            let is_decided =
                |verdicts: &&mut Vec<_>| !verdicts.is_empty() && !verdicts.iter().any(is_open);
            if verdicts.iter().all(is_decided) && !(done == 0 && request.has(&SINCE)) {
                break;
            }
            let findings = question.ask(&request, Sampling { effort, ..sampling }, executor)?;
            let data = findings.data;
            news.extend((!findings.news.is_empty()).then(|| findings.news.join(" ")));
            for (target, verdicts) in targets.iter().zip(&mut verdicts) {
                let mut earlier = std::mem::take(*verdicts).into_iter();
                for mut verdict in target.judge(scenario, &data, look)? {
                    if let (Effort::Games(games), false) = (
                        effort,
                        verdict.figure.estimate.is_some_and(|estimate| estimate.is_exact()),
                    ) {
                        verdict.games = Some(games);
                    }
                    verdicts.push(
                        earlier.next().filter(|earlier| !is_open(earlier)).unwrap_or(verdict),
                    );
                }
            }
        }
    }
    Ok((decided.concat(), news))
}

/// The study, limited to the checks and prices that the targets ask about.
fn narrowed(question: &ScenarioStudy, targets: &[&Target]) -> Request {
    let mut request = question.request.clone().with(&READINGS, None);
    let checks: Option<Vec<&str>> =
        targets.iter().map(|target| audit::check_for(&target.metric)).collect();
    if let Some(checks) =
        checks.filter(|_| *request.kind == request::audit::KIND && !request.has(&ONLY))
    {
        request = request
            .with(&ONLY, [Typed { text: checks.join(","), origin: question.origin.clone() }]);
    }
    if *request.kind == request::worth::KIND {
        let prices: Vec<&str> =
            targets.iter().filter_map(|target| target.at.get("price")).collect();
        let origin = targets
            .iter()
            .find(|target| target.at.get("price").is_some())
            .map_or(question.origin.clone(), |target| target.origin.clone());
        let text = if prices.is_empty() { "today".into() } else { prices.join(",") };
        request = request.with(&PRICES, [Typed { text, origin }]);
    }
    request
}

/// The effort of each look, in rising order. The last look has the whole budget.
fn looks(question: &ScenarioStudy) -> Result<Vec<Effort>> {
    let usual = question.setup.usual_games;
    let budget = match question.request.sampling()?.effort {
        effort if !question.request.kind.has_fixed_games => {
            return Ok(vec![effort]);
        }
        effort @ Effort::Precision(_) => return Ok(vec![effort]),
        Effort::Games(games) => games,
        Effort::Usual => usual.max(USUAL_BUDGET.min(USUAL_RUNS * usual)),
    };
    let smaller =
        |games: &u64| Some(games / GROWTH).filter(|&games| games >= FIRST_LOOK.min(usual));
    let looks: Vec<u64> = std::iter::successors(Some(budget), smaller).collect();
    Ok(looks.into_iter().rev().map(Effort::Games).collect())
}
