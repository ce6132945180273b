//! Searches among candidates: over a grid, along one number, and by a race.

pub mod grid;
pub mod space;

use crate::error::Result;
use crate::stats::Estimate;

/// Ends a round of a race. It puts the best first, and keeps at most `most` of those that are not shown
/// to fall short of the leader. Candidates that did the very same on the same dice count once.
pub fn cull<T>(
    field: &mut Vec<T>,
    most: usize,
    result: impl Fn(&T) -> Estimate,
    are_alike: impl Fn(&T, &T) -> bool,
) {
    field.sort_by(|a, b| result(b).value.total_cmp(&result(a).value));
    field.dedup_by(|a, b| are_alike(a, b));
    let Some(leader) = field.first().map(&result) else { return };
    field.retain(|one| result(one).high >= leader.low);
    field.truncate(most);
}

/// The fewest steps, from 1 up, after which `is_past` holds. It is taken to hold from there on. Steps
/// double until it does, and the last gap is then halved. `None` if it holds at no step that `exists`,
/// or if it has no answer at one.
pub fn crossing(
    exists: impl Fn(i64) -> bool,
    mut is_past: impl FnMut(i64) -> Result<Option<bool>>,
) -> Result<Option<i64>> {
    let (mut short, mut far) = (0, 1);
    loop {
        while far > short && !exists(far) {
            far = short + (far - short) * 3 / 4;
        }
        match if far > short { is_past(far)? } else { None } {
            None => return Ok(None),
            Some(true) => break,
            Some(false) => (short, far) = (far, 2 * far),
        }
    }
    while far - short > 1 {
        let middle = (short + far) / 2;
        *if is_past(middle)? == Some(true) { &mut far } else { &mut short } = middle;
    }
    Ok(Some(far))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crossing_is_found_wherever_it_lies_within_reach() {
        for (at, most) in (1..40).flat_map(|at| (0..40).map(move |most| (at, most))) {
            let found = crossing(|steps| steps <= most, |steps| Ok(Some(steps >= at))).unwrap();
            assert_eq!(found, (at <= most).then_some(at), "{at} of {most}");
        }
    }
}
