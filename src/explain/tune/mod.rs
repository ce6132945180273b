//! What `tune` found, for rules and for a strategy.

mod candidates;
mod rules;
mod strategy;

use crate::input::numbers::grouped;
use crate::study::tune::{SearchResult, Space};

/// How much of the space the search covered.
fn coverage(space: &Space, found: &SearchResult) -> String {
    let size = if space.size() == u64::MAX { "countless".into() } else { grouped(space.size()) };
    let rest = match found.is_exhaustive {
        true if (found.tried as u64) < space.size() => " The rest are larger changes.",
        true => "",
        false => " It may have missed better ones: `--candidates` lets it try more.",
    };
    format!(
        "The search tried {} of {size} candidates, and dropped {} of them at the first look.{rest}",
        found.tried, found.dropped_early
    )
}

/// Names today's candidate `today`, and each finalist by its rank.
fn labelled<'a, T>(today: &'a T, finalists: &'a [T]) -> Vec<(String, &'a T)> {
    let ranks = (1..).map(|rank: u32| rank.to_string());
    std::iter::once(("today".to_string(), today)).chain(ranks.zip(finalists)).collect()
}
