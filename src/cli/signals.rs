//! Ctrl-C, and the signals that ask a program to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::interrupt::{Interrupt, declare_overdue};
use crate::players::stop_all_bots;

const INTERRUPTED: i32 = 130;

/// How long the games in progress get to end. A Ctrl-C within it is taken for an echo of the first,
/// as when a signal goes to a process and then to its group.
const GRACE: Duration = Duration::from_millis(400);

static ENDS_ON_ANY: AtomicBool = AtomicBool::new(false);

/// The first signal raises the interrupt. A later Ctrl-C ends the program.
pub fn catch() -> Interrupt {
    let interrupt = Interrupt::default();
    let raised = interrupt.clone();
    let first = OnceLock::new();
    on_signal(move |is_ctrl_c| {
        if ENDS_ON_ANY.load(Ordering::Relaxed) {
            end_now();
        }
        let first = first.get_or_init(|| {
            raised.raise();
            std::thread::spawn(|| {
                std::thread::sleep(GRACE);
                declare_overdue();
            });
            Instant::now()
        });
        if is_ctrl_c && first.elapsed() > GRACE {
            end_now();
        }
    });
    interrupt
}

/// After [`catch`], for a command that has nothing more to keep.
pub fn end_on_any() {
    ENDS_ON_ANY.store(true, Ordering::Relaxed);
}

fn end_now() -> ! {
    stop_all_bots();
    std::process::exit(INTERRUPTED)
}

/// Where no handler can be set, a signal still ends the program, only with no result.
fn on_signal(handler: impl Fn(bool) + Send + Sync + 'static) {
    let handler = Arc::new(handler);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        let caught = [SIGTERM].into_iter().chain((!ignores(SIGHUP)).then_some(SIGHUP));
        if let Ok(mut signals) = signal_hook::iterator::Signals::new(caught) {
            let handler = handler.clone();
            std::thread::spawn(move || signals.forever().for_each(|_| handler(false)));
        }
    }
    let _ = ctrlc::set_handler(move || handler(true));
}

/// A run under `nohup` must outlive its terminal. Only Linux tells what is ignored; elsewhere the
/// sign of `nohup` is that errors do not go to a terminal.
#[cfg(unix)]
fn ignores(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        None => !std::io::IsTerminal::is_terminal(&std::io::stderr()),
    }
}
