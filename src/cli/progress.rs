//! The progress bar. It is drawn on standard error, and only on a terminal.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::executor::Progress;
use crate::input::numbers::grouped;
use crate::players::mcts::unsearched_choices;

const MEASURED: &str = "{msg} {wide_bar} {percent:>3}%, {eta} left";
const UNMEASURED: &str = "{msg} {spinner} {elapsed}";

pub struct Bar {
    bar: ProgressBar,
    games: AtomicU64,
    began: Instant,
}

impl Bar {
    pub fn new() -> Self {
        Self { bar: ProgressBar::no_length(), games: AtomicU64::new(0), began: Instant::now() }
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
        self.bar
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        self.bar.set_message(doing.to_string());
        self.bar.set_length(steps.unwrap_or(u64::MAX));
        self.bar.reset();
        if std::io::stderr().is_terminal() {
            self.bar.enable_steady_tick(Duration::from_millis(120));
        }
    }

    fn extend(&self, steps: u64) {
        self.bar.inc_length(steps);
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn note(&self, line: &str) {
        self.bar.suspend(|| drop(writeln!(std::io::stderr(), "{line}")));
    }

    fn played(&self, games: u64) {
        self.games.fetch_add(games, Ordering::Relaxed);
        self.advance(games);
    }
}
