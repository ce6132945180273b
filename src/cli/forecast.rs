//! How long a study will take: its plan, priced at the pace of the work so far.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::executor::Cost;
use crate::host::{Gauge, TrainingNotice};

/// A pace is trusted once work of its kind has been watched for this many seconds.
const WATCHED: f64 = 1.5;
/// A game between learned players takes about this part of the time of a game of training.
const PLAY_OVER_TRAINING: f64 = 0.45;

#[derive(Default)]
pub struct Forecast {
    left_of_stage: Cost,
    later: Cost,
    /// The work that was planned, and turned out not to be needed.
    unneeded: Cost,
    /// The work whose time was watched, and the seconds that each kind of it took.
    watched: Cost,
    seconds: Cost,
    /// The time of the last step. It is `None` until the stage has taken one.
    last_step: Option<Instant>,
    began_stage: Option<Instant>,
    /// The games of the trainings whose time was watched.
    training_games: u64,
}

impl Forecast {
    pub fn plan(&mut self, later: Cost) {
        self.later = later;
    }

    pub fn stage(&mut self, cost: Cost, later: Cost, now: Instant) {
        let handed_on = (cost + later).less(self.later);
        self.unneeded = self.unneeded + self.left_of_stage.less(handed_on);
        (self.left_of_stage, self.later) = (cost, later);
        (self.last_step, self.began_stage) = (None, Some(now));
    }

    /// Takes work off the plan, without timing it.
    pub fn recalled(&mut self, found: Cost) {
        self.later = self.later.less(found.less(self.left_of_stage));
        self.left_of_stage = self.left_of_stage.less(found);
    }

    /// `done` is work of one kind, which has taken the time since the last step. The first games of
    /// a stage are not timed, as they include setting the table up.
    pub fn advance(&mut self, done: Cost, now: Instant) {
        self.recalled(done);
        let since = self.last_step.or(self.began_stage.filter(|_| done.solves > 0.0));
        if let Some(since) = since {
            let seconds = now.saturating_duration_since(since).as_secs_f64();
            self.watched = self.watched + done;
            self.seconds = self
                .seconds
                .zip_with(done, |so_far, done| so_far + seconds * f64::from(done > 0.0));
        }
        self.last_step = Some(now);
    }

    /// The seconds for one unit of each kind of work, or 0 where that is not known yet.
    fn pace(&self, least_seconds: f64) -> Cost {
        let mut pace = self.seconds.zip_with(self.watched, |seconds, watched| {
            if seconds >= least_seconds && watched > 0.0 { seconds / watched } else { 0.0 }
        });
        if pace.learned_games == 0.0 && pace.trainings > 0.0 && self.training_games > 0 {
            pace.learned_games =
                PLAY_OVER_TRAINING * self.seconds.trainings / self.training_games as f64;
        }
        pace
    }

    fn price(&self, cost: Cost, least_seconds: f64) -> f64 {
        let seconds = cost.zip_with(self.pace(least_seconds), |work, pace| work * pace);
        seconds.any_games() + seconds.trainings + seconds.solves
    }

    /// The seconds that the rest of the plan takes, once any pace is known.
    pub fn seconds_left(&self) -> Option<f64> {
        (self.pace(WATCHED) != Cost::NOTHING)
            .then(|| self.price(self.left_of_stage + self.later, WATCHED))
    }

    /// Whether [`Self::seconds_left`] leaves out trainings, as none has been timed.
    pub fn leaves_out_training(&self) -> bool {
        (self.left_of_stage + self.later).trainings > 0.0 && self.pace(WATCHED).trainings == 0.0
    }

    /// The further seconds that a finished study would have taken, had it needed all of its plan.
    pub fn seconds_spared(&self) -> f64 {
        self.price(self.unneeded + self.left_of_stage + self.later, 0.0)
    }
}

/// A forecast that any thread can add to.
#[derive(Clone, Default)]
pub struct SharedForecast(Arc<Mutex<Forecast>>);

impl SharedForecast {
    pub fn with<T>(&self, change: impl FnOnce(&mut Forecast) -> T) -> T {
        change(&mut self.0.lock().expect("no change to it panics"))
    }

    /// A gauge that counts one training towards the plan. What an earlier command did of that training
    /// is not timed.
    pub fn gauge(&self, TrainingNotice { part, .. }: TrainingNotice) -> Gauge {
        let (shared, last_done) = (self.clone(), Mutex::new(None));
        Box::new(move |done, games| {
            let before =
                last_done.lock().expect("nothing panics while it is held").replace((done, games));
            let step = Cost::trainings(part * (done - before.map_or(0.0, |before| before.0)));
            shared.with(|forecast| {
                if before.is_none() || done == 1.0 {
                    forecast.last_step = None;
                }
                if let Some((_, earlier)) = forecast.last_step.and(before) {
                    forecast.training_games += games.saturating_sub(earlier);
                }
                forecast.advance(step, Instant::now());
            });
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn after(start: Instant, seconds: u64) -> Instant {
        start + Duration::from_secs(seconds)
    }

    #[test]
    fn the_whole_plan_is_priced_at_the_pace_so_far_and_setting_up_is_left_out() {
        let (start, mut forecast) = (Instant::now(), Forecast::default());
        forecast.stage(Cost::games(1000), Cost::games(11_000), start);
        forecast.advance(Cost::games(1), after(start, 30));
        assert_eq!(forecast.seconds_left(), None);
        forecast.advance(Cost::games(200), after(start, 32));
        assert!((forecast.seconds_left().unwrap() - 117.99).abs() < 1e-9);
        forecast.stage(Cost::games(1000), Cost::games(10_000), after(start, 33));
        assert!((forecast.seconds_left().unwrap() - 110.0).abs() < 1e-9);
    }

    #[test]
    fn games_that_are_yet_to_be_played_are_priced_by_the_training() {
        let start = Instant::now();
        let mut forecast = Forecast { training_games: 1000, ..Forecast::default() };
        forecast.stage(
            Cost::trainings(2.0),
            Cost { learned_games: 20_000.0, ..Cost::NOTHING },
            start,
        );
        assert!(forecast.leaves_out_training());
        forecast.advance(Cost::trainings(0.0), start);
        forecast.advance(Cost::trainings(0.1), after(start, 10));
        assert!((forecast.seconds_left().unwrap() - (190.0 + 90.0)).abs() < 1e-9);
    }

    #[test]
    fn work_that_is_handed_on_is_not_counted_as_spared() {
        let (start, mut forecast) = (Instant::now(), Forecast::default());
        forecast.stage(Cost::games(100), Cost::games(100), start);
        forecast.advance(Cost::games(0), start);
        forecast.advance(Cost::games(40), after(start, 4));
        forecast.stage(Cost::games(160), Cost::NOTHING, after(start, 4));
        assert!((forecast.seconds_spared() - 16.0).abs() < 1e-9);
    }
}
