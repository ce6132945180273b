//! Reads the prices that `worth` tries.

use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::game::{Settings, Value};
use crate::input::{names, numbers};

/// Reads a list of prices, in which `today` stands for the present one. The result is sorted.
pub fn parse_prices(entry: &Entry, rules: &Settings, item: usize, typed: &str) -> Result<Vec<u32>> {
    let option = entry.spec.option(&entry.spec.items[item].price)?;
    let price = |typed: &String| {
        if names::same(typed, "today") {
            return Ok(rules.whole(&option.name));
        }
        match option.parse(typed)? {
            Value::Whole(price) => Ok(price),
            _ => Err(Error::input(format!("{} is not a price", names::quote(typed)))),
        }
    };
    let mut prices: Vec<u32> = numbers::list(typed)?.iter().map(price).collect::<Result<_>>()?;
    prices.sort_unstable();
    prices.dedup();
    Ok(prices)
}
