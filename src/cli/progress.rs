//! Progress on standard error: a bar on a terminal, and elsewhere a line each minute.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::forecast::{Forecast, SharedForecast};
use crate::executor::{Cost, Progress};
use crate::host::Gauges;
use crate::input::numbers::grouped;
use crate::players::mcts::unsearched_choices;

const MEASURED: &str = "{msg} {wide_bar} {percent:>3}%, {prefix}";
const UNMEASURED: &str = "{msg} {spinner} {elapsed}";
const TICK: Duration = Duration::from_millis(150);
/// A shorter wait than this many seconds is not told.
const WORTH_TELLING: f64 = 5.0;
/// The forecast is told again if the whole time grows to this multiple of what was told.
const OVERRUN: f64 = 1.3;
const SECONDS_BETWEEN_LINES: f64 = 60.0;

/// `20 s`, `7 min` or `3 h`.
fn time_in_words(seconds: f64) -> String {
    match seconds {
        ..55.0 => format!("{} s", 5.0 * libm::ceil(seconds / 5.0)),
        ..5400.0 => format!("{} min", libm::ceil(seconds / 60.0)),
        _ => format!("{} h", libm::round(seconds / 3600.0)),
    }
}

/// Decides which lines to print as the time passes.
#[derive(Default)]
struct Lines {
    /// The seconds that the whole study was last said to take.
    told: Option<f64>,
    /// The seconds that had passed at the last line of progress.
    last_progress: f64,
}

impl Lines {
    fn forecast(&mut self, forecast: &Forecast, elapsed: f64) -> Option<String> {
        let left = forecast.seconds_left().filter(|&left| left >= WORTH_TELLING)?;
        let besides = if forecast.leaves_out_training() { ", besides any training" } else { "" };
        let line = match self.told {
            None => format!("This takes up to about {}{besides}.", time_in_words(left)),
            Some(told) if elapsed + left > OVERRUN * told + WORTH_TELLING => format!(
                "This is slower than it seemed, and takes up to about {} more{besides}.",
                time_in_words(left)
            ),
            Some(_) => return None,
        };
        self.told = Some(elapsed + left);
        Some(line)
    }

    fn progress(&mut self, doing: &str, left: Option<f64>, elapsed: f64) -> Option<String> {
        if doing.is_empty() || elapsed < self.last_progress + SECONDS_BETWEEN_LINES {
            return None;
        }
        self.last_progress = elapsed;
        let left = left.filter(|&left| left > 0.0);
        let left = left.map(|left| format!(", and up to about {} to go", time_in_words(left)));
        let so_far = libm::round(elapsed / 60.0);
        Some(format!("{doing}: {so_far} min so far{}.", left.unwrap_or_default()))
    }
}

/// What the study's threads share with the thread that draws.
struct Display {
    bar: ProgressBar,
    forecast: SharedForecast,
    doing: Mutex<String>,
    /// Each training that is under way holds a clone of this.
    trainings: Arc<()>,
    announcement: Once,
    began: Instant,
}

impl Display {
    fn note(&self, line: &str) {
        self.bar.suspend(|| drop(writeln!(std::io::stderr(), "{line}")));
    }

    fn doing(&self) -> MutexGuard<'_, String> {
        self.doing.lock().expect("nothing panics while it is held")
    }

    fn tick(&self, lines: &mut Lines) {
        let elapsed = self.began.elapsed().as_secs_f64();
        let (left, forecast) = self
            .forecast
            .with(|forecast| (forecast.seconds_left(), lines.forecast(forecast, elapsed)));
        forecast.iter().for_each(|line| self.note(line));
        let is_training = Arc::strong_count(&self.trainings) > 1;
        let doing = if is_training { "Training".into() } else { self.doing().clone() };
        if !std::io::stderr().is_terminal() {
            return lines.progress(&doing, left, elapsed).iter().for_each(|line| self.note(line));
        }
        let left = left.filter(|&left| left > 0.0);
        let template = match left {
            _ if doing.is_empty() && self.bar.message().is_empty() => return,
            _ if doing.is_empty() => "",
            Some(_) => MEASURED,
            None => UNMEASURED,
        };
        self.bar
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        self.bar.update(|bar| {
            bar.set_len((1e3 * (elapsed + left.unwrap_or(0.0))) as u64);
            bar.set_pos((1e3 * elapsed) as u64);
        });
        self.bar.set_prefix(format!("up to {} left", time_in_words(left.unwrap_or(0.0))));
        self.bar.set_message(doing);
    }
}

pub struct Bar {
    display: Arc<Display>,
    games: AtomicU64,
    /// Dropping this stops the thread that draws.
    _keep_drawing: Sender<()>,
}

impl Bar {
    pub fn new() -> Self {
        let display = Arc::new(Display {
            bar: ProgressBar::no_length(),
            forecast: SharedForecast::default(),
            doing: Mutex::default(),
            trainings: Arc::default(),
            announcement: Once::new(),
            began: Instant::now(),
        });
        let (drawn, (keep_drawing, stop)) = (display.clone(), mpsc::channel());
        // Where no further thread can start, the study goes on with no progress shown.
        let _ = std::thread::Builder::new().spawn(move || {
            let mut lines = Lines::default();
            while stop.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                drawn.tick(&mut lines);
            }
        });
        Self { display, games: AtomicU64::new(0), _keep_drawing: keep_drawing }
    }

    /// Clears the bar. Gives a line on the time taken, if any games were played.
    pub fn finish(self) -> Option<String> {
        self.display.bar.finish_and_clear();
        let games = self.games.into_inner();
        let seconds = self.display.began.elapsed().as_secs_f64();
        let took = format!("Took {seconds:.1} s, and played {} games.", grouped(games));
        (games > 1).then(|| match unsearched_choices() {
            [0, _] => took,
            [choices, all] => format!(
                "{took}\nWarning: at {} of its {} choices, `mcts` found no position that fits all that it had seen, and played without a search. Its play is weaker than it could be.",
                grouped(choices),
                grouped(all)
            ),
        })
    }
}

impl Progress for Bar {
    fn plan(&self, later: Cost) {
        self.display.forecast.with(|forecast| forecast.plan(later));
    }

    fn stage(&self, cost: Cost, later: Cost) {
        self.display.forecast.with(|forecast| forecast.stage(cost, later, Instant::now()));
    }

    fn doing(&self, label: &str) {
        label.clone_into(&mut self.display.doing());
    }

    fn advance(&self, done: Cost) {
        self.display.forecast.with(|forecast| forecast.advance(done, Instant::now()));
    }

    fn recalled(&self, found: Cost) {
        self.display.forecast.with(|forecast| forecast.recalled(found));
    }

    fn played(&self, games: u64) {
        self.games.fetch_add(games, Ordering::Relaxed);
    }

    fn note(&self, line: &str) {
        self.display.note(line);
    }

    fn gauges(&self) -> Option<Gauges> {
        let display = self.display.clone();
        Some(Arc::new(move |notice| {
            let kept = match notice.is_kept {
                true => "This is done once, and the player is kept.",
                false => "This player cannot be kept, so the next command trains it again.",
            };
            let line = format!("Training `learned` for these rules. {kept}");
            display.announcement.call_once(|| display.note(&line));
            let (gauge, under_way) = (display.forecast.gauge(notice), display.trainings.clone());
            Box::new(move |done, games| {
                let _held_until_the_training_ends = &under_way;
                gauge(done, games);
            })
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A forecast with this many seconds left.
    fn forecast(seconds: u64) -> Forecast {
        let (start, mut forecast) = (Instant::now(), Forecast::default());
        forecast.stage(Cost::solves(2), Cost::solves(seconds as usize), start);
        forecast.advance(Cost::solves(2), start + Duration::from_secs(2));
        forecast
    }

    #[test]
    fn a_long_wait_is_told_once_unless_it_grows_and_a_short_one_never() {
        let mut lines = Lines::default();
        assert_eq!(lines.forecast(&forecast(3), 2.0), None);
        assert_eq!(lines.forecast(&forecast(170), 2.0).unwrap(), "This takes up to about 3 min.");
        assert_eq!(lines.forecast(&forecast(100), 90.0), None);
        let overrun = lines.forecast(&forecast(290), 120.0).unwrap();
        assert_eq!(overrun, "This is slower than it seemed, and takes up to about 5 min more.");
    }

    #[test]
    fn a_line_of_progress_comes_each_minute() {
        let mut lines = Lines::default();
        let said =
            (0..200).filter_map(|second| lines.progress("Pricing", Some(20.0), second.into()));
        let expected = [1, 2, 3]
            .map(|minutes| format!("Pricing: {minutes} min so far, and up to about 20 s to go."));
        assert_eq!(Vec::from_iter(said), expected);
    }
}
