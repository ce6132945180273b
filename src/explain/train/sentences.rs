//! A training's result in sentences.

use super::meetings;
use crate::engine::Seed;
use crate::explain::words;
use crate::input::numbers::{grouped, round_down};
use crate::lab::objective::{Advantage, Objective};
use crate::measure::figures::part;
use crate::stats::Estimate;
use crate::study::train::{BestPlay, Meeting, MoveHabit, Standing, Style, TrainResult, Verdict};

/// More unfinished games than this are worth a word.
const MANY_UNFINISHED: f64 = 0.05;

/// `wins 60% of games against `hold``, in the game's own terms.
fn fares(objective: Objective, met: &Advantage, others: &str) -> String {
    let does = objective.does(objective.figure(&met.figures));
    let theirs = objective.rounded(met.gain.and_then(|gain| gain.without));
    match (objective.has_shares(), objective.sides) {
        (true, 2) => format!("{does} against {others}"),
        (true, sides) => {
            format!("{does} at a table of {others}, where {} is even", words::even_percent(sides))
        }
        (false, 1) => format!("{does}, where {others} has {theirs}"),
        (false, _) => format!("{does} against {others}, whose own figure there is {theirs}"),
    }
}

fn meets(result: &TrainResult, Meeting { rival, result: met }: &Meeting) -> String {
    fares(result.strength.objective, met, &format!("`{}`", rival.name))
}

/// The verdict, and what to do.
pub fn verdict(result: &TrainResult) -> [String; 2] {
    let games = round_down(result.strength.trained_on);
    let about = if games < result.strength.trained_on { "about " } else { "" };
    let verdict = match result.verdict() {
        Verdict::Loses => {
            let is_behind = |met: &&Meeting| result.standing(met.result.size) == Standing::Behind;
            let behind = result.meetings.iter().find(is_behind).map(|met| &met.rival);
            let rival = behind.or(result.strength.loses_to().map(|contest| &contest.player));
            let rival = &rival.expect("it loses to one").name;
            &format!("it does worse than `{rival}`, so do not take its play for good play.")
        }
        Verdict::NearBest => "it comes close to best play.",
        Verdict::StillImproving => {
            "it is still improving, so a verdict that rests on it may change."
        }
        Verdict::Beatable => "it can be clearly beaten, so it misses something that matters.",
        Verdict::LevelledOff => {
            "it has levelled off, and no simple player is shown to do better. That does not rule out a strategy which it never found."
        }
        Verdict::Unproven if !result.beats_random() => {
            "these games do not show that it does better than `random`."
        }
        Verdict::Unproven => {
            "it does better than `random`, but these games cannot show how much it has left to learn."
        }
    };
    let advice = match result.verdict() {
        Verdict::NearBest | Verdict::LevelledOff => {
            "Go on to `rank` or `audit`, which train such players themselves.".into()
        }
        _ => format!("Try `--games {}`.", 4 * games),
    };
    [format!("After {about}{} of training, {verdict}", words::counted(games, "game")), advice]
}

fn progress(result: &TrainResult) -> String {
    let objective = result.strength.objective;
    let size = objective.rounded_size(result.strength.progress.size);
    let shorter = "a training a quarter as long";
    let figure = match objective.has_shares() {
        true => format!("Its share against {shorter} is {size}"),
        false => format!("Its gain in {} over {shorter} is {size}", objective.noun()),
    };
    let meaning = match () {
        () if result.verdict() == Verdict::NearBest => "and little is left to gain",
        () if result.strength.is_still_improving() => "so more training should help",
        () if result.has_levelled_off() => "so the rest added little",
        () => "which leaves open whether more would help",
    };
    format!("{figure}, {meaning}.")
}

pub fn curve_title(result: &TrainResult) -> &'static str {
    match () {
        () if result.strength.is_still_improving() => "The learned player is still improving",
        () if result.has_levelled_off() => "The last three quarters of the training added little",
        () => "It is open whether the learned player is still improving",
    }
}

/// The evidence for the verdict.
pub fn strength(result: &TrainResult) -> Vec<String> {
    let mut sentences = Vec::new();
    let size = |met: &&Meeting| met.result.size.map_or(f64::MAX, |size| size.value);
    let hardest = result.meetings.iter().min_by(|a, b| size(a).total_cmp(&size(b)));
    let which =
        if result.meetings.len() > 1 { "At its worst among the simple players, it" } else { "It" };
    sentences.extend(hardest.map(|met| format!("{which} {}.", meets(result, met))));
    if let BestPlay::Met(met) = &result.best_play {
        sentences.push(format!("It {}.", meets(result, met)));
    }
    let objective = result.strength.objective;
    if let Some(contest) = result.strength.loses_to().filter(|_| objective.sides > 2) {
        let (name, size) = (&contest.player.name, objective.size(contest.size));
        let figure = if objective.has_shares() { "share" } else { "gain" };
        sentences.push(format!(
            "At a table of learned players, the {figure} of one `{name}` is {size}."
        ));
    }
    sentences.push(progress(result));
    sentences.extend(result.reply.iter().map(|reply| {
        let fares = fares(objective, &reply.result, "the learned player");
        let meaning = match result.standing(reply.result.size) {
            Standing::Ahead => "so it has a weakness at least that large",
            _ => "so it found no weakness, though one may exist",
        };
        format!("A fresh player trained only to beat it {fares}, {meaning}.")
    }));
    let unfinished = meetings(result).map(|met| (met, met.result.figures.unfinished_rate));
    let most = unfinished.max_by(|a, b| part(a.1).total_cmp(&part(b.1)));
    sentences.extend(most.filter(|&(_, rate)| part(rate) > MANY_UNFINISHED).map(|(met, rate)| {
        format!("With `{}`, {} of games do not finish.", met.rival.name, words::percent(rate))
    }));
    sentences
}

/// How it came to its strength.
pub fn method(result: &TrainResult) -> Vec<String> {
    let by = if result.looks_ahead { "the positions that they lead to" } else { "what they name" };
    let mut sentences = vec![format!("It learned to judge its moves by {by}.")];
    let league = result.plans.iter().filter(|plan| plan.is_in_league);
    let league = Vec::from_iter(league.map(|plan| format!("`{}`", plan.cards.join("` with `"))));
    let practised = words::counted(result.plans.len() as u64, "plan");
    sentences.extend((!result.plans.is_empty()).then(|| match league.is_empty() {
        true => format!("It practised {practised} that it had passed over, and none held its own."),
        false => format!(
            "It practised {practised} that it had passed over, and kept up {}.",
            words::listed(&league)
        ),
    }));
    sentences
}

pub fn style(style: &Style) -> Vec<String> {
    let rough = |rate: Option<Estimate>| rate.map_or("–".into(), |rate| rate.rough_percent());
    let shift = |when: &str, name: &str, [most, least]: [Option<Estimate>; 2], other: &str| {
        let (most, least) = (rough(most), rough(least));
        format!(
            "{when} it favours `{name}`: {most} of the times that it is on offer, and {least} {other}."
        )
    };
    let [early, late] = style.shifts();
    let early =
        early.map(|MoveHabit { name, early, late }| shift("Early", name, [*early, *late], "late"));
    let late =
        late.map(|MoveHabit { name, early, late }| shift("Late", name, [*late, *early], "early"));
    let openings =
        style.openings.iter().map(|(name, rate)| format!("`{name}` in {}", rough(*rate)));
    let openings = Vec::from_iter(openings);
    let openings = (!openings.is_empty())
        .then(|| format!("The first seat opens with {} of games.", words::listed(&openings)));
    [early, late, openings].into_iter().flatten().collect()
}

pub fn notes(result: &TrainResult, seed: Seed) -> Vec<String> {
    let mut notes = vec![format!(
        "From one training with seed {}, and {} games of each matchup. Brackets give the range that holds the true figure for this player, with 95% confidence. Another `--seed` trains another.",
        seed.0,
        grouped(result.games)
    )];
    notes.extend(result.reply.iter().map(|reply| {
        format!("The fresh player trained on {}.", words::counted(reply.games, "game"))
    }));
    if !result.plans.is_empty() {
        notes.push("A plan's gain is that of a seat which is made to take its cards at the first chance, against free seats. It is a rough figure from within the training: `rank` measures what a card is worth.".into());
    }
    match &result.best_play {
        BestPlay::Met(_) => {}
        BestPlay::OutOfReach => {
            notes.push("It was not set against best play, which is tried only in a small game with no secrets or payoffs. `playtest solve` goes further.".into())
        }
        BestPlay::NeedsBounds(bounds) => {
            let flags = bounds.iter().map(|(option, most)| format!("--set {option}={most}"));
            let flags = Vec::from_iter(flags).join(" ");
            notes.push(format!("It was not set against best play, which needs `{flags}`."));
        }
    }
    notes.push(format!(
        "Moves and openings are from {} games against itself. Early is the first third of a game's turns, and late is the last.",
        result.style.games
    ));
    notes
}
