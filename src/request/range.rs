//! The ends of a target's range, as they are typed.

use crate::error::{Error, Result};
use crate::input::numbers;
use crate::measure::Metric;
use crate::measure::bounds::Range;

impl Range {
    /// Reads one end of a range for this metric.
    pub fn end(metric: &Metric, typed: &str) -> Result<f64> {
        let end = numbers::decimal(typed)
            .or_else(|error| numbers::whole(typed).map(|whole| whole as f64).map_err(|_| error))?;
        match metric.is_proportion() {
            true if end.abs() > 1.0 => {
                let error = Error::input(format!(
                    "`{metric}` is a part of 1, so {} is out of its range",
                    typed.trim()
                ));
                Err(match end.abs() <= 100.0 && !typed.ends_with('%') {
                    true => error.fix(format!(
                        "for {end}%, write `{}` or `\"{end}%\"`.",
                        numbers::decimal(&format!("{end}%"))?
                    )),
                    false => error.fix("give at most 100%."),
                })
            }
            false if typed.ends_with('%') => {
                Err(Error::input(format!("`{metric}` is a count, not a percentage"))
                    .fix("give a plain number."))
            }
            _ => Ok(end),
        }
    }
}
