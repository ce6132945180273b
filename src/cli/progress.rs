//! The progress bar. It is drawn on standard error, and only on a terminal.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::forecast::Forecast;
use crate::executor::Progress;
use crate::host::{Gauge, Gauges};
use crate::input::numbers::grouped;
use crate::players::mcts::unsearched_choices;

const MEASURED: &str = "{msg} {wide_bar} {percent:>3}%, {eta} left";
const UNMEASURED: &str = "{msg} {spinner} {elapsed}";

const TRAINING_STEPS: u64 = 10_000;

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}

fn note(lines: &MultiProgress, line: &str) {
    lines.suspend(|| drop(writeln!(std::io::stderr(), "{line}")));
}

fn change<T>(forecast: &Mutex<Forecast>, how: impl FnOnce(&mut Forecast) -> T) -> T {
    how(&mut forecast.lock().expect("no change to it panics"))
}

/// A training's own bar, under that of the stage which waits for it.
fn gauge(lines: &MultiProgress, stage: ProgressBar, forecast: Arc<Mutex<Forecast>>) -> Gauge {
    let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
    bar.set_length(TRAINING_STEPS);
    let bar = lines.add(bar.with_style(style(MEASURED)).with_message("Training"));
    let begun = Once::new();
    Box::new(move |done| {
        bar.set_position((done * TRAINING_STEPS as f64) as u64);
        // What an earlier command has done says nothing of the pace.
        begun.call_once(|| bar.reset_eta());
        stage.reset_eta();
        change(&forecast, Forecast::pause);
    })
}

pub struct Bar {
    lines: MultiProgress,
    /// Says that there is training to do.
    announcement: Arc<Once>,
    bar: ProgressBar,
    forecast: Arc<Mutex<Forecast>>,
    games: AtomicU64,
    began: Instant,
}

impl Bar {
    pub fn new() -> Self {
        let lines = MultiProgress::new();
        let bar = lines.add(ProgressBar::no_length());
        Self {
            lines,
            announcement: Once::new().into(),
            bar,
            forecast: Arc::default(),
            games: AtomicU64::new(0),
            began: Instant::now(),
        }
    }

    fn tell_the_time(&self) {
        let length = self.bar.length().filter(|&length| 0 < length && length < u64::MAX);
        let done =
            length.map_or(0.0, |length| (self.bar.position() as f64 / length as f64).min(1.0));
        let line = change(&self.forecast, |forecast| {
            forecast.line(&self.bar.message(), done, Instant::now())
        });
        line.into_iter().for_each(|line| self.note(&line));
    }

    /// Clears the bar. Gives a line on the time taken, if any games were played.
    pub fn finish(self) -> Option<String> {
        self.bar.finish_and_clear();
        let games = self.games.into_inner();
        let seconds = self.began.elapsed().as_secs_f64();
        let took = format!("Took {seconds:.1} s, and played {} games.", grouped(games));
        (games > 1).then(|| match unsearched_choices() {
            0 => took,
            choices => format!(
                "{took}\nWarning: at {} of its choices, `mcts` found no position that fits all that it had seen, and played without a search. Its play is weaker than it could be.",
                grouped(choices)
            ),
        })
    }
}

impl Progress for Bar {
    fn stage(&self, doing: &str, steps: Option<u64>) {
        let template = if steps.is_some() { MEASURED } else { UNMEASURED };
        self.bar.set_style(style(template));
        self.bar.set_message(doing.to_string());
        self.bar.set_length(steps.unwrap_or(u64::MAX));
        self.bar.reset();
        change(&self.forecast, Forecast::new_stage);
        self.tell_the_time();
        if std::io::stderr().is_terminal() {
            self.bar.enable_steady_tick(Duration::from_millis(120));
        }
    }

    fn expect_parts(&self, parts: usize) {
        change(&self.forecast, |forecast| *forecast = Forecast::of_parts(parts));
    }

    fn part_done(&self) {
        change(&self.forecast, Forecast::part_done);
    }

    fn extend(&self, steps: u64) {
        self.bar.inc_length(steps);
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.tell_the_time();
    }

    fn note(&self, line: &str) {
        note(&self.lines, line);
    }

    fn played(&self, games: u64) {
        self.games.fetch_add(games, Ordering::Relaxed);
        self.advance(games);
    }

    fn gauges(&self) -> Option<Gauges> {
        let (lines, stage) = (self.lines.clone(), self.bar.clone());
        let (announcement, forecast) = (self.announcement.clone(), self.forecast.clone());
        Some(Arc::new(move |is_kept| {
            let line = match is_kept {
                true => {
                    "Training `learned` for these rules. This is done once, and the player is kept."
                }
                false => {
                    "Training `learned` for these rules. This player cannot be kept, so the next command trains it again."
                }
            };
            announcement.call_once(|| note(&lines, line));
            gauge(&lines, stage.clone(), forecast.clone())
        }))
    }
}
