//! `--within`: a study is asked with ever larger budgets. Each is sized by the time that the last one's
//! whole plan would have taken, as a larger budget may need all of its plan.

use std::sync::Arc;
use std::time::Instant;

use super::forecast::SharedForecast;
use super::session::{Reply, Session};
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor, Progress};
use crate::explain::{Answer, Findings};
use crate::host::Gauges;
use crate::input::numbers::round_down;
use crate::request::Request;
use crate::request::flags::Outputs;
use crate::request::setting::{GAMES, PRECISION};

const FIRST_BUDGET: u64 = 50;
const MOST_BUDGET: u64 = 1_000_000_000;
/// A time is trusted to foretell that of a budget this many times as large.
const GROWTH: f64 = 8.0;
/// A budget that is not this many times the last adds too little to be worth the wait.
const LEAST_GROWTH: f64 = 1.5;

/// Findings that are there already.
struct Found(Findings);

impl Answer for Found {
    fn answer(&self, _: &Executor) -> Result<Findings> {
        Ok(self.0.clone())
    }
}

/// Prices the plan of one try, and shows only what that try is doing.
struct Try<'a> {
    forecast: SharedForecast,
    shown: &'a dyn Progress,
}

impl Progress for Try<'_> {
    fn plan(&self, later: Cost) {
        self.forecast.with(|forecast| forecast.plan(later));
    }

    fn stage(&self, cost: Cost, later: Cost) {
        self.forecast.with(|forecast| forecast.stage(cost, later, Instant::now()));
    }

    fn advance(&self, done: Cost) {
        self.forecast.with(|forecast| forecast.advance(done, Instant::now()));
    }

    fn doing(&self, label: &str) {
        self.shown.doing(label);
    }

    fn played(&self, games: u64) {
        self.shown.played(games);
    }

    fn gauges(&self) -> Option<Gauges> {
        let forecast = self.forecast.clone();
        Some(Arc::new(move |notice| forecast.gauge(notice)))
    }
}

/// From each budget so far with its seconds, and the seconds that are left. `None` to stop.
fn next_budget(tried: &[(u64, f64)], left: f64) -> Option<u64> {
    let &(budget, took) = tried.last()?;
    let budget = budget as f64;
    // What does not grow with the budget, such as a solve, shows as the part that two tries share.
    let per_game = match tried {
        [.., (smaller, took_then), _] => {
            ((took - took_then) / (budget - *smaller as f64)).max(0.5 * took / budget)
        }
        _ => took / budget,
    };
    let fits = budget + (0.9 * left - took) / per_game.max(1e-12);
    // Unless it can be the last, a try must leave most of the time for the one that is.
    let next = if fits <= GROWTH * budget {
        fits
    } else {
        (fits / GROWTH).clamp(2.0 * budget, GROWTH * budget)
    };
    let next = next.min(MOST_BUDGET as f64);
    (next >= LEAST_GROWTH * budget).then(|| round_down(next as u64))
}

/// No player is kept or reused, as that would hide what its training takes.
pub fn study(
    request: &Request,
    seconds: f64,
    outputs: &Outputs,
    session: &Session,
) -> Result<Reply> {
    if request.has(&GAMES) || request.has(&PRECISION) {
        return Err(Error::input("`--within` chooses the number of games itself")
            .fix("leave out `--games` and `--precision`, or `--within`."));
    }
    let (began, catalogue) = (Instant::now(), &session.catalogue.with_cache(None));
    request.study(catalogue, request.sampling()?)?;
    let session = &Session { catalogue, interrupt: session.interrupt.clone(), ..*session };
    let places = session.places(request, outputs)?;
    let (mut tried, mut best, mut next) = (Vec::new(), None, Some(FIRST_BUDGET));
    while let Some(budget) = next {
        let (start, sized) = (Instant::now(), request.with_budget(catalogue, budget)?);
        let watched = Try { forecast: SharedForecast::default(), shown: session.progress };
        let trying =
            Session { progress: &watched, interrupt: session.interrupt.clone(), ..*session };
        let found = sized.study(catalogue, sized.sampling()?)?.answer(&trying.executor(None)?);
        match found {
            Err(error) if error.kind == Kind::Interrupted && best.is_some() => break,
            Ok(findings) if findings.partial && best.is_some() => break,
            found => best = Some((sized, found?)),
        }
        let spared = watched.forecast.with(|forecast| forecast.seconds_spared());
        tried.push((budget, start.elapsed().as_secs_f64() + spared));
        next = next_budget(&tried, seconds - began.elapsed().as_secs_f64())
            .filter(|_| !session.interrupt.is_raised());
    }
    let (sized, mut findings) = best.expect("the first try is kept, or is an error");
    let setup = sized.setup(catalogue)?;
    let over = if tried.len() == 1 && began.elapsed().as_secs_f64() > seconds {
        " Even the smallest budget took longer."
    } else {
        ""
    };
    findings
        .notes
        .push(format!("This was sized by `--within`. `{}` repeats it.{over}", setup.command));
    findings.insert("command", setup.command.clone().into());
    session.study_of(&sized, &Found(findings), &setup, places)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_says, json, refusal};

    /// The seconds used in all, and the last budget, for a study with these costs.
    fn sized(fixed: f64, per_game: f64, seconds: f64) -> (f64, u64) {
        let (mut tried, mut used, mut next) = (Vec::new(), 0.0, Some(FIRST_BUDGET));
        while let Some(budget) = next {
            let took = fixed + per_game * budget as f64;
            used += took;
            tried.push((budget, took));
            next = next_budget(&tried, seconds - used);
        }
        (used, tried[tried.len() - 1].0)
    }

    #[test]
    fn most_of_the_time_goes_to_the_last_budget_and_none_is_overrun() {
        for (fixed, per_game) in [(0.0, 1e-6), (0.01, 1e-4), (2.0, 1e-3), (0.0, 0.05)] {
            let (used, budget) = sized(fixed, per_game, 120.0);
            assert!(
                used <= 120.0 && per_game * budget as f64 >= 60.0,
                "{fixed} {per_game}: {used} {budget}"
            );
        }
        assert_eq!(sized(200.0, 1e-3, 120.0).1, FIRST_BUDGET);
    }

    #[test]
    fn the_printed_command_repeats_the_findings() {
        for study in
            ["run pig", "compare pig --vary goal=20,30", "run pig --set goal=10 -p learned -p hold"]
        {
            let mut sized = json(&format!("{study} --within 1s"));
            let command = sized["command"].take();
            let again = json(command.as_str().unwrap().trim_start_matches("playtest "));
            assert_eq!(
                (&sized["answer"], &sized["seats"]),
                (&again["answer"], &again["seats"]),
                "{command}"
            );
        }
    }

    #[test]
    fn a_slip_is_refused_with_its_fix() {
        assert_says(&refusal("run pig --within 2"), "write it as 30s, 2m or 1h");
        assert_says(&refusal("run pig --within 2m --games 5"), "leave out `--games`");
        assert_says(&refusal("run pig --within 2m --checkpoint c"), "cannot be used with");
    }
}
