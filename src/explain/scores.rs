//! The scores of one matchup, put into a sentence, a table and charts.

use super::chart::{Chart, Mark, Plot};
use super::findings::TextTable;
use super::{rounded, words};
use crate::engine::{Measure, Score};
use crate::game::Payoffs;
use crate::measure::sample::Sample;
use crate::measure::scores::{ScoreFigures, Spread};
use crate::stats::Estimate;

/// ` Most scores lie from 4 to 19.`, where the sample can tell.
fn usual_range(noun: &str, spread: Option<&Spread>) -> Option<String> {
    let (least, most) = (spread?.p10?.value, spread?.p90?.value);
    (least < most).then(|| {
        format!(" Most {noun} lie from {} to {}.", rounded::amount(least), rounded::amount(most))
    })
}

/// The mean, unless its interval says nothing beside the scores that were seen.
fn telling(scores: &ScoreFigures, score: Score) -> Option<Estimate> {
    let largest = scores.spread_of(score).map_or(0.0, |seen| seen.max.max(-seen.min));
    scores.mean_of(score).filter(|mean| !mean.says_nothing(largest))
}

/// `has_rivals` is false in a solo or co-operative game.
pub fn sentence(scores: &ScoreFigures, has_rivals: bool) -> Option<String> {
    let winner = telling(scores, Score::Winner).filter(|_| has_rivals);
    let means = match (winner, telling(scores, Score::Margin)) {
        (Some(winner), Some(margin)) => format!(
            "On average the winner scores {}, and the margin is {}.",
            rounded::mean(winner),
            rounded::mean(margin)
        ),
        (Some(winner), None) if scores.margin.is_some() => format!(
            "On average the winner scores {}. {}",
            rounded::mean(winner),
            words::too_few_games("a mean margin")
        ),
        _ => match telling(scores, Score::Mean) {
            Some(mean) => format!("The mean score is {}.", rounded::mean(mean)),
            None => scores.mean.map(|_| words::too_few_games("a mean score"))?,
        },
    };
    Some(means + &usual_range("scores", scores.spread.all.as_ref()).unwrap_or_default())
}

pub fn table(scores: &ScoreFigures) -> TextTable {
    let quantile = |figure: Option<Estimate>| match figure {
        Some(Estimate { value, low, high }) if low < high => format!("{value} ({low} to {high})"),
        Some(Estimate { value, .. }) => value.to_string(),
        None => "–".into(),
    };
    let row = |(score, name): (Score, &str)| {
        let spread = scores.spread_of(score)?;
        let cells = [name.into(), words::number(scores.mean_of(score))].into_iter();
        let seen = format!("{} to {}", spread.min, spread.max);
        Some(
            cells
                .chain([spread.p10, spread.median, spread.p90].map(quantile))
                .chain([seen])
                .collect(),
        )
    };
    TextTable::new(
        &["scores", ">mean", ">low tenth", ">middle", ">high tenth", ">seen"],
        Score::ALL.into_iter().zip(["Any seat", "Winner", "Margin"]).filter_map(row),
    )
}

/// `setting` names the game and the players.
pub fn charts(scores: &ScoreFigures, has_rivals: bool, setting: &str) -> Vec<Chart> {
    let caption =
        format!("{setting} {}, with 95% intervals.", words::counted(scores.games, "finished game"));
    let chart = |name: &str, score, title: Option<String>, [what, of]: [&str; 2], marker| {
        let Spread { bin_width: width, bins, .. } = scores.spread_of(score)?;
        let in_bins = if *width == 1.0 { String::new() } else { format!(", in bins of {width}") };
        let bins = bins.iter().map(|(middle, part)| (*middle, part.scaled(100.0))).collect();
        Some(Chart {
            name: name.into(),
            title: title?,
            caption: caption.clone(),
            x_label: format!("{what}{in_bins}"),
            y_label: format!("Part of {of} (%)"),
            plot: Plot::Histogram { width: *width, bins, marker },
        })
    };
    let mark =
        |name: &str, mean: Option<Estimate>| Some(Mark { name: name.into(), at: mean?.value });
    let winner = mark("winner's mean", scores.winner.filter(|_| has_rivals));
    let margin = scores.margin.map(|_| {
        let Some(margin) = telling(scores, Score::Margin) else {
            return words::too_few_games("a mean margin");
        };
        let range = usual_range("margins", scores.spread.margin.as_ref()).unwrap_or_default();
        format!("The mean margin is {}.{range}", rounded::mean(margin))
    });
    let all = ["Final score of a seat", "all scores"];
    let gaps = ["From the winner's score to the nearest loser's", "games with a winner"];
    [
        chart(
            "scores",
            Score::Mean,
            sentence(scores, has_rivals),
            all,
            winner.or(mark("mean", scores.mean)),
        ),
        chart("margins", Score::Margin, margin, gaps, mark("mean", scores.margin)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// What the scores and payoffs of a sample rest on, or why it has no scores.
pub fn notes(sample: &Sample) -> Vec<String> {
    let mut notes = Vec::new();
    let scored = sample.tally.kept(Measure::Scored(Score::Mean)).map(|games| games.sum as u64);
    if let Some(fault) = &sample.tally.extra.score_fault {
        notes.push(format!(
            "Scores are left out, as those of game {} could not be read: {}. No other figure rests on them.",
            fault.game,
            fault.cause.trim_end_matches('.')
        ));
    } else if let Some(scored @ 1..) =
        scored.filter(|&scored| scored < sample.count(Measure::Finished))
    {
        notes.push(format!(
            "Scores are from the first {} to have any.",
            words::counted(scored, "finished game")
        ));
    }
    if sample.payoffs == Some(Payoffs::Undeclared) && !sample.exact {
        notes.push("The brackets of a payoff assume that there is no far larger one too rare to have come up.".into());
    }
    notes
}
