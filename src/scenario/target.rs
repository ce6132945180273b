//! A scenario's targets, and the verdict on each.

use serde_json::json;

use super::{Scenario, unfinished};
use crate::error::{Error, Result};
use crate::explain::words;
use crate::input::numbers::{grouped, round_down};
use crate::input::typed::Origin;
use crate::lab::strength;
use crate::measure::bounds::{Range, RangeVerdict};
use crate::measure::data::{Data, Datum, Place};
use crate::measure::{MANY_UNFINISHED, Metric, Unit};
use crate::stats::Estimate;

pub struct Target {
    /// Its place among the scenario's questions.
    pub question: usize,
    pub title: Option<String>,
    pub metric: Metric,
    pub at: Place,
    pub range: Range,
    pub origin: Origin,
}

/// Whether more games could follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Early,
    Last,
}

/// A target against one figure.
#[derive(Debug, Clone)]
pub struct TargetVerdict {
    pub study: String,
    pub title: Option<String>,
    pub figure: Datum,
    pub range: Range,
    pub outcome: RangeVerdict,
    /// The unfinished games behind the figure, if they are many.
    pub unfinished: Option<Estimate>,
    /// What the figure could then have been, unless the scenario has a target for such games.
    pub had_they_ended: Option<Estimate>,
    /// The games of each variant or matchup, where `check` chose them.
    pub games: Option<u64>,
    /// The figure is from play that is too weak to decide it.
    pub is_doubted: bool,
    /// Other moves that are as good could give another outcome.
    pub is_tied: bool,
}

/// One rare game that was not sampled could move such a figure by any amount.
fn is_sampled_mean(figure: &Datum) -> bool {
    let is_sampled = figure.estimate.is_some_and(|estimate| !estimate.is_exact());
    is_sampled && matches!(figure.metric.unit(), Unit::Mean | Unit::Amount)
}

/// Such a game could lower it too.
fn is_open_below(metric: &Metric) -> bool {
    metric.is_between_variants() || metric.unit() == Unit::Amount
}

impl Target {
    /// Keys that it leaves out have their usual value if there is one, and otherwise any.
    fn picks(&self, at: &Place, data: &Data) -> bool {
        let is_wanted = !data.on_request.contains(at) || self.at.has(at);
        is_wanted && at.has(&self.at) && at.has(&data.usual.besides(&self.at))
    }

    fn verdict(
        &self,
        scenario: &Scenario,
        figure: &Datum,
        data: &Data,
        look: Look,
    ) -> TargetVerdict {
        let mut trusted = figure.estimate;
        if let Some(mean) =
            trusted.as_mut().filter(|_| look == Look::Early && is_sampled_mean(figure))
        {
            // Large values that have not come up yet can only raise a count.
            mean.high = f64::INFINITY;
            if is_open_below(&figure.metric) {
                mean.low = f64::NEG_INFINITY;
            }
        }
        let behind = unfinished::behind(figure, data);
        let has_own_target = |at: &Place| {
            scenario.targets.iter().any(|other| {
                other.question == self.question
                    && other.metric.counts_unfinished_games()
                    && other.picks(at, data)
            })
        };
        let is_many = |rate: Estimate| {
            MANY_UNFINISHED < if look == Look::Early { rate.high } else { rate.value }
        };
        let had_they_ended = behind
            .filter(|&(at, rate)| is_many(rate) && !has_own_target(at))
            .and_then(|(_, rate)| Some(unfinished::had_they_ended(&figure.metric, trusted?, rate)));
        let moves_with_strength = data.weaker.iter().any(|weaker| {
            (&weaker.at, &weaker.metric) == (&figure.at, &figure.metric)
                && strength::moves(figure.estimate, weaker.estimate, |one| {
                    self.range.outcome(Some(one))
                })
        });
        let is_doubted = moves_with_strength || data.doubted.contains(figure);
        let is_tied = data.tied.iter().any(|tied| {
            (&tied.at, &tied.metric) == (&figure.at, &figure.metric)
                && self.range.outcome(tied.estimate) != self.range.outcome(figure.estimate)
        });
        let outcome = match self.range.outcome(trusted) {
            _ if is_doubted || is_tied => RangeVerdict::Undecided,
            RangeVerdict::Pass => self.range.outcome(had_they_ended.or(trusted)),
            outcome => outcome,
        };
        TargetVerdict {
            study: scenario.questions[self.question].id.clone(),
            title: self.title.clone(),
            figure: figure.clone(),
            range: self.range,
            outcome,
            unfinished: behind.map(|(_, rate)| rate).filter(|rate| rate.value > MANY_UNFINISHED),
            had_they_ended: had_they_ended
                .filter(|_| behind.is_some_and(|(_, rate)| rate.value > MANY_UNFINISHED)),
            games: None,
            is_doubted,
            is_tied,
        }
    }

    /// One verdict for each figure that the target picks. Each of them must meet it.
    pub fn judge(
        &self,
        scenario: &Scenario,
        data: &Data,
        look: Look,
    ) -> Result<Vec<TargetVerdict>> {
        let figures = data.figures.iter().filter(|figure| figure.metric == self.metric);
        let picked = figures.clone().filter(|figure| self.picks(&figure.at, data));
        let verdicts: Vec<TargetVerdict> =
            picked.map(|figure| self.verdict(scenario, figure, data, look)).collect();
        if !verdicts.is_empty() {
            return Ok(verdicts);
        }
        let places: Vec<String> =
            figures.map(|figure| figure.at.in_words().trim_start().to_string()).collect();
        let fix = match places.first().map(String::as_str) {
            None if self.metric.is_of_scores() => "a script needs `scores`, a margin needs rivals, and `solve` has none. `run` shows the scores that a game has, or what is wrong with them.".into(),
            None => "pick another metric: these rules and players do not give that one.".into(),
            Some("") => "remove `where`: this study has only one such figure.".into(),
            Some(_) => format!("it has that figure {}.", words::some_of(places, 5)),
        };
        Err(self.origin.blame(
            Error::input(format!(
                "the study `{}` has no `{}`{}",
                scenario.questions[self.question].id,
                self.metric,
                self.at.in_words()
            ))
            .fix(fix),
        ))
    }
}

impl TargetVerdict {
    /// `` `share` of `red` at price=6 ``.
    pub fn subject(&self) -> String {
        format!("`{}` of `{}`{}", self.figure.metric, self.study, self.figure.at.in_words())
    }

    pub fn name(&self) -> String {
        self.title.as_ref().map_or(self.subject(), |title| format!("{title} ({})", self.subject()))
    }

    pub fn measured(&self) -> String {
        self.figure.metric.in_words(self.figure.estimate)
    }

    pub fn allowed(&self) -> String {
        self.range.in_words(&self.figure.metric)
    }

    pub fn sentence(&self) -> String {
        let subject = self.subject();
        let measured = self.measured();
        let allowed = self.allowed();
        let title = self.title.as_ref().map_or(String::new(), |title| {
            format!(
                "“{title}” {}: ",
                ["holds", "is undecided", "no longer holds"][self.outcome as usize]
            )
        });
        match (self.outcome, self.figure.estimate) {
            (RangeVerdict::Pass, _) => {
                format!("{title}{subject} is {measured}, and must be {allowed}.")
            }
            (RangeVerdict::Fail, _) => {
                format!("{title}{subject} is {measured}, but must be {allowed}.")
            }
            (_, None) => format!(
                "{title}{subject} cannot be measured, as no game finished or play is endless."
            ),
            _ if self.is_doubted => format!(
                "{title}{subject} is {measured} and must be {allowed}, but the players have not put it to the test. The study's own findings say why; learned play, or longer training, may tell."
            ),
            _ if self.is_tied => format!(
                "{title}{subject} is {measured} and must be {allowed}, but it hangs on a tie between equally good moves. The player `optimal:ties=random` takes any of them."
            ),
            (_, estimate) if self.range.outcome(estimate) == RangeVerdict::Pass => format!(
                "{title}{subject} is {measured}, but {} of games are unfinished, and it must be {allowed} however those would have ended. \
                Raise `max_turns`, or set a target for `unfinished_rate`.",
                words::percent(self.unfinished)
            ),
            _ if self.figure.metric.is_of_scores() => format!(
                "{title}{subject} is {measured}, too close to call: it must be {allowed}. Move the bound, as only the first games of a long run are scored."
            ),
            _ => format!(
                "{title}{subject} is {measured}, too close to call: it must be {allowed}. Raise `games`, or move the bound."
            ),
        }
    }

    pub fn caveat(&self) -> Option<String> {
        let rate = self.unfinished?.percent();
        Some(format!(
            "Behind {}, {rate} of games are unfinished: shares leave them out, and lengths stop at `max_turns`.",
            self.subject()
        ))
    }

    /// What is assumed when a mean passes. By the rule of three, what did not come up in n games
    /// may still come once in n / 3.
    pub fn assumption(&self) -> Option<String> {
        let is_open = self.range.max.is_some() || is_open_below(&self.figure.metric);
        let rare = self.games.map_or("too rare to have come up".into(), |games| {
            format!("rarer than about 1 game in {}", grouped(round_down(games / 3).max(1)))
        });
        (self.outcome == RangeVerdict::Pass && is_sampled_mean(&self.figure) && is_open).then(
            || format!("A mean that passes assumes that there is no far larger value {rare}."),
        )
    }

    pub fn json(&self) -> serde_json::Value {
        let Self {
            study,
            title,
            figure,
            range: Range { min, max },
            outcome,
            games,
            unfinished,
            had_they_ended,
            ..
        } = self;
        let had_they_ended =
            had_they_ended.map(|range| json!({ "low": range.low, "high": range.high }));
        json!({ "study": study, "title": title, "metric": figure.metric, "where": figure.at.json(), "min": min, "max": max, "estimate": figure.estimate, "games": games, "unfinished_rate": unfinished, "had_they_ended": had_they_ended, "outcome": outcome })
    }
}
