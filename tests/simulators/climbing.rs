//! One player of `press-your-luck`, who follows the Rule of 28.

use super::Dice;

fn top(column: usize) -> usize {
    13 - 2 * column.abs_diff(7)
}

/// The heights of the runners, or `None` if one of these steps cannot be taken.
fn climbed(camps: &[usize; 13], mut runners: [usize; 13], steps: &[usize]) -> Option<[usize; 13]> {
    for &column in steps {
        runners[column] = runners[column].max(camps[column]) + 1;
    }
    let is_allowed = steps.iter().all(|&column| runners[column] <= top(column));
    (is_allowed && runners.iter().filter(|&&height| height > 0).count() <= 3).then_some(runners)
}

fn risk(camps: &[usize; 13], runners: &[usize; 13], columns: &[usize]) -> i32 {
    let stake = |&column: &usize| (runners[column] - camps[column] + 1) * (column.abs_diff(7) + 1);
    let all = |is: fn(usize) -> bool| {
        i32::from(columns.iter().filter(|&&column| is(column)).count() == 3)
    };
    columns.iter().map(stake).sum::<usize>() as i32 + 2 * all(|column| column % 2 == 1)
        - 2 * all(|column| column % 2 == 0)
        + 4 * all(|column| column <= 7)
        + 4 * all(|column| column >= 7)
}

/// The turns to close three columns. A `climber` also rolls on while a runner is spare, and stops at a top.
pub fn play(dice: &mut Dice, is_a_climber: bool) -> [f64; 1] {
    let (mut camps, mut closed, mut turns) = ([0; 13], 0, 0);
    while closed < 3 {
        turns += 1;
        let mut runners = [0; 13];
        loop {
            let roll = [(); 4].map(|()| 1 + dice.below(6));
            let mut best: Option<(i32, [usize; 13])> = None;
            for partner in 1..4 {
                let mut sums =
                    [roll[0] + roll[partner], roll.iter().sum::<usize>() - roll[0] - roll[partner]];
                sums.sort_unstable();
                let climbs: &[&[usize]] = if climbed(&camps, runners, &sums).is_some() {
                    &[&sums]
                } else {
                    &[&sums[..1], &sums[1..]]
                };
                for steps in climbs {
                    let Some(after) = climbed(&camps, runners, steps) else { continue };
                    let new =
                        (2..13).filter(|&column| runners[column] == 0 && after[column] > 0).count();
                    let worth =
                        steps.iter().map(|column| 6 - column.abs_diff(7) as i32).sum::<i32>()
                            - 6 * new as i32;
                    if best.is_none_or(|(most, _)| worth > most) {
                        best = Some((worth, after));
                    }
                }
            }
            let Some((_, after)) = best else { break };
            runners = after;
            let columns = Vec::from_iter((2..13).filter(|&column| runners[column] > 0));
            let tops = columns.iter().filter(|&&column| runners[column] == top(column)).count();
            let is_risky = risk(&camps, &runners, &columns) >= 28;
            let stops = if is_a_climber {
                tops > 0 || (columns.len() == 3 && is_risky)
            } else {
                closed + tops >= 3 || is_risky
            };
            if stops {
                columns.iter().for_each(|&column| camps[column] = runners[column]);
                closed += tops;
                break;
            }
        }
    }
    [f64::from(turns)]
}
