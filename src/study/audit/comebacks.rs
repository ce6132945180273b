//! Runaway leaders and comebacks, from each seat's chance to win as the game goes on.

use super::auditor::{Auditor, FEWEST_GAMES};
use super::finding::{Evidence, Finding, Limit, Status};
use crate::error::{Error, Result};
use crate::explain::chart::{Chart, Mark, Plot, Series};
use crate::explain::{summary, words};
use crate::input::numbers::round_down;
use crate::measure::data::Place;
use crate::measure::sample::moments;
use crate::sim::inspection::{Appraiser, CLEAR_LEAD, Course, Courses, Lens, SURE};
use crate::stats::{self, Estimate, Moments, Ratio};

/// The most playouts for each chance, and the fewest that tell a sure thing from a likely one.
const PLAYOUTS: [u32; 3] = [200, 60, 20];
const BUDGETS: u64 = 5;
const MOST_GAMES: u64 = 5000;
/// With fewer games than this, there are fewer playouts if there can be.
const ENOUGH_GAMES: u64 = 300;
const TOPIC: &str = "runaway";

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    if auditor.seats == 1 {
        evidence.skip(TOPIC, Status::NotApplicable, "There is one seat.");
        return Ok(());
    }
    let uses_chance = |variant: &_| {
        Ok::<_, Error>(auditor.executor.seat(&auditor.entry.playable(variant).0)?.uses_chance())
    };
    let (variant, playouts, games) = match auditor
        .best_player()?
        .map(|best| auditor.table(best, best))
    {
        Some(best) if uses_chance(&best)? => (best, 0, auditor.part_of_budget(20).min(MOST_GAMES)),
        _ => {
            // A playout plays half a game, on average.
            let moments =
                auditor.simple()?.turns().min(Appraiser::<()>::Playouts(0).moments().into()) as u64;
            let games = |playouts: u32| {
                round_down(BUDGETS * auditor.budget / (moments * u64::from(playouts) / 2))
                    .min(MOST_GAMES)
            };
            let playouts = PLAYOUTS
                .into_iter()
                .find(|&playouts| games(playouts) >= ENOUGH_GAMES)
                .unwrap_or(PLAYOUTS[2]);
            (auditor.varied()?, playouts, games(playouts))
        }
    };
    if games < FEWEST_GAMES {
        evidence.skip(
            TOPIC,
            Status::OverBudget,
            "Playing games out from each turn does not fit the budget.",
        );
        return Ok(());
    }
    let courses = auditor.inspect(&variant, games, Lens::Course { playouts })?.1.courses;
    let (under, confidence) = (summary::level(&variant), auditor.sampling(games, 3).confidence);
    let under = if auditor.entry.spec.has_no_decisions { "whoever plays".into() } else { under };

    let decided = Ratio {
        scale: Courses::WHOLE,
        ..Ratio::of_fixed(moments(courses.decided_at), 1, courses.games)
    };
    let comebacks = Moments { sum: courses.comebacks.into(), squares: courses.comebacks.into() };
    let [decided, comebacks, changes] = [
        ("decided_at", stats::proportion(&decided, 1, confidence)),
        (
            "comeback_rate",
            stats::proportion(
                &Ratio::of_fixed(comebacks, 1, courses.with_favourite),
                1,
                confidence,
            ),
        ),
        (
            "lead_changes",
            stats::mean(&moments(courses.lead_changes), (courses.games, 1), None, confidence),
        ),
    ]
    .map(|(metric, estimate)| evidence.figure(&Place::default(), metric, estimate));
    if courses.games == 0 {
        evidence.skip(
            TOPIC,
            Status::NotApplicable,
            format!("{}, no game had a single winner.", words::capitalised(&under)),
        );
        return Ok(());
    }

    let lost = comebacks.estimate.map_or("There is no favourite at half time".into(), |rate| {
        format!("The favourite at half time loses {} of games", rate.percent())
    });
    let headline = format!(
        "{}, a game is in effect decided {} of the way through",
        words::capitalised(&under),
        words::percent(decided.estimate)
    );
    let says = format!(
        "{headline}. {lost}, and the lead changes {} times in a game.",
        words::number(changes.estimate)
    );
    let judged = [(decided, "decided"), (comebacks, "comebacks")]
        .into_iter()
        .filter(|(figure, _)| figure.estimate.is_some());
    let judged = judged.map(|(figure, threshold)| {
        Finding::judged(
            TOPIC,
            says.clone(),
            figure,
            Limit::at_least(auditor.threshold(threshold), 0.0),
            0.7,
        )
    });
    let mut finding = judged
        .min_by_key(|finding| finding.status)
        .expect("a game was decided")
        .matters("Whoever falls behind has little left to play for.")
        .deeper(format!("{} --only comebacks --out out", auditor.command("audit")));

    let mut typical: Vec<(&u64, &Course)> = courses.kept.iter().collect();
    typical.sort_by_key(|(_, course)| course.decided_at);
    let mut typical: Vec<_> =
        [1, 3, 5, 7, 9].map(|tenth| typical[typical.len() * tenth / 10]).into();
    finding.replay = finding.is_flaw().then(|| auditor.replay(&variant, *typical[2].0));
    typical.dedup_by_key(|(number, _)| **number);
    let source = match playouts {
        0 => "The chances are exact".into(),
        _ => format!(
            "Each chance is from {playouts} playouts, so it may be off by {}, which adds some changes of lead",
            words::points_at_most(0.98 / f64::from(playouts).sqrt())
        ),
    };
    evidence.notes.push(format!(
        "Comebacks are from {} with one winner. {source}. A game is decided once its winner's chance stays at {} or more, and a lead is one of {}.",
        words::counted(courses.games, "game"), words::plain_percent(SURE), words::points_at_most(CLEAR_LEAD)
    ));
    evidence.charts.push(Chart {
        name: "comebacks".into(),
        title: headline,
        caption: format!(
            "Typical games of {}, from one decided early to one decided late. {source}.",
            words::capitalised(&auditor.audit.game)
        ),
        x_label: "Part of the game played (%)".into(),
        y_label: "The winner's chance to win (%)".into(),
        plot: Plot::Curves {
            series: typical.into_iter().map(series).collect(),
            zones: Vec::new(),
            level: Mark::even_share(auditor.seats),
            marker: None,
        },
    });
    evidence.findings.push(finding);
    Ok(())
}

fn series((number, course): (&u64, &Course)) -> Series {
    let turns = course.chances.last().map_or(1, |&(turns, _)| turns.max(1));
    let point = |&(turn, chance): &(u32, u64)| {
        (
            100.0 * f64::from(turn) / f64::from(turns),
            Estimate::exact(100.0 * chance as f64 / Courses::WHOLE as f64),
        )
    };
    Series { name: format!("game {number}"), points: course.chances.iter().map(point).collect() }
}
