//! How long a study will take, told once from the pace of its first seconds.

use std::time::{Duration, Instant};

/// The pace is watched for this long, and a wait of less than [`WORTH_TELLING`] seconds is not told.
const WATCHED: Duration = Duration::from_millis(1500);
const WORTH_TELLING: f64 = 5.0;

/// It is for the whole of a study that says how many parts it has, and otherwise for each stage.
#[derive(Default)]
pub struct Forecast {
    /// Those that are done, and all.
    parts: Option<(usize, usize)>,
    /// When the watching began, and how much was done by then.
    since: Option<(Instant, f64)>,
    is_told: bool,
}

impl Forecast {
    pub fn of_parts(parts: usize) -> Self {
        Self { parts: Some((0, parts.max(1))), ..Self::default() }
    }

    pub fn part_done(&mut self) {
        self.parts = self.parts.map(|(done, all)| (done + 1, all)).filter(|(done, all)| done < all);
    }

    pub fn new_stage(&mut self) {
        if self.parts.is_none() {
            *self = Self::default();
        }
    }

    /// Training says nothing of the pace of play.
    pub fn pause(&mut self) {
        self.since = None;
    }

    /// `of_stage` is the part of the current stage that is done.
    pub fn line(&mut self, doing: &str, of_stage: f64, now: Instant) -> Option<String> {
        let done = self.parts.map_or(of_stage, |(done, all)| (done as f64 + of_stage) / all as f64);
        // Setting up says nothing of the pace, so the watch starts with the first step.
        if done == 0.0 {
            return None;
        }
        let (since, done_then) = *self.since.get_or_insert((now, done));
        let watched = now - since;
        if self.is_told || watched < WATCHED || done <= done_then {
            return None;
        }
        let seconds = watched.as_secs_f64() * (1.0 - done_then) / (done - done_then);
        self.is_told = seconds >= WORTH_TELLING;
        let time = match seconds {
            ..55.0 => format!("{} s", 5.0 * libm::round(seconds / 5.0)),
            ..5400.0 => format!("{} min", libm::round(seconds / 60.0)),
            _ => format!("{} h", libm::round(seconds / 3600.0)),
        };
        self.is_told.then(|| match self.parts {
            Some(_) => format!("This takes about {time}, besides any training."),
            None => format!("{doing}: this takes about {time}."),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_wait_is_told_once_and_a_short_one_never() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut whole = Forecast::of_parts(12);
        assert_eq!(whole.line("Comparing", 0.001, start), None);
        assert_eq!(
            whole.line("Comparing", 0.2, at(2)).unwrap(),
            "This takes about 2 min, besides any training."
        );
        whole.part_done();
        whole.new_stage();
        assert_eq!(whole.line("Comparing", 0.5, at(15)), None);

        for (done, line) in [(0.9, None), (0.1, Some("Playing: this takes about 20 s."))] {
            let mut stage = Forecast::default();
            stage.line("Playing", 0.001, start);
            assert_eq!(stage.line("Playing", done, at(2)).as_deref(), line);
        }
    }

    #[test]
    fn a_slow_start_is_not_taken_for_the_pace() {
        let (start, mut forecast) = (Instant::now(), Forecast::of_parts(1));
        for (seconds, done) in [(0, 0.0), (3, 0.000_01), (5, 0.8)] {
            assert_eq!(forecast.line("Playing", done, start + Duration::from_secs(seconds)), None);
        }
    }
}
