//! Picks the rows that were asked for, repeats their measures and prints them.

use std::sync::Mutex;

use crate::Result;

const WIDTH: usize = 76;

/// Waits for the first row that is printed under it.
static HEADING: Mutex<Option<String>> = Mutex::new(None);

/// The median of several measures, and their range.
#[derive(Clone, Copy)]
pub struct Figure {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Figure {
    pub fn of(times: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<Self> {
        let mut figures: Vec<f64> = (0..times).map(|_| measure()).collect::<Result<_>>()?;
        figures.sort_by(f64::total_cmp);
        Ok(Self { median: figures[times / 2], least: figures[0], most: figures[times - 1] })
    }

    fn print(self, name: &str) {
        let Self { median, least, most } = self;
        println!("{name:<WIDTH$} {median:>8.2}  ({least:.2} to {most:.2})");
    }
}

/// A figure for each game.
pub type Parts = Vec<(&'static str, Figure)>;

pub fn heading(text: &str) {
    *HEADING.lock().expect("no row panicked") = Some(text.into());
}

pub fn heading_of_targets(text: &str) {
    heading(&format!("{text:<WIDTH$} {:>8} {:>6} {:>6}", "Figure", "Floor", "Aim"));
}

/// `None` if the arguments ask for other rows, or if it fails, which is printed.
fn measured<T>(name: &str, measure: impl FnOnce() -> Result<T>) -> Option<T> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_named = |word: &String| name.to_lowercase().contains(&word.to_lowercase());
    if !words.is_empty() && !words.iter().any(is_named) {
        return None;
    }
    if let Some(heading) = HEADING.lock().expect("no row panicked").take() {
        println!("\n{heading}");
    }
    measure().inspect_err(|why| println!("{name:<WIDTH$} skipped: {why}")).ok()
}

pub fn row(name: &str, times: usize, measure: impl FnMut() -> Result<f64>) {
    if let Some(figure) = measured(name, || Figure::of(times, measure)) {
        figure.print(name);
    }
}

/// Prints several figures, each measured once.
pub fn columns(name: &str, measure: impl FnOnce() -> Result<Vec<f64>>) {
    if let Some(figures) = measured(name, measure) {
        println!(
            "{name:<WIDTH$}{}",
            String::from_iter(figures.iter().map(|each| format!(" {each:>8.2}")))
        );
    }
}

/// Prints the geometric mean of the parts beside its floor and aim, and then each part. Where the aim is
/// below the floor, less is better.
pub fn target(name: &str, floor: f64, aim: f64, measure: impl FnOnce() -> Result<Parts>) {
    let Some(parts) = measured(name, measure) else { return };
    let logarithms: f64 = parts.iter().map(|(_, figure)| figure.median.ln()).sum();
    let mean = (logarithms / parts.len() as f64).exp();
    let meets = |bound: f64| if aim < floor { mean <= bound } else { mean >= bound };
    let verdict = match (meets(floor), meets(aim)) {
        (true, true) => "floor and aim met",
        (true, false) => "floor met",
        (false, _) => "FLOOR MISSED",
    };
    println!("{name:<WIDTH$} {mean:>8.2} {floor:>6} {aim:>6}  {verdict}");
    for (game, figure) in parts {
        figure.print(&format!("    {game}"));
    }
}
