//! `meta` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::rank::{self, CHANGES, COLUMNS, FIX};
use super::setting::{GAME, GAMES, LEVEL, PLAYERS, RULES, SEED, SINCE, TRAINING};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::input::names::for_shell;
use crate::lab::Level;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::meta::Meta;
use crate::study::since::Since;

pub static KIND: StudyKind = StudyKind {
    name: "meta",
    about: "Which decks will players build, and does one of them rule?",
    examples: &[
        "playtest meta my-game.luau --out out",
        "playtest meta my-game.luau --since out --out out",
        "playtest meta my-game.luau --fix better.csv",
    ],
    settings: &[
        GAME,
        PLAYERS.about("A strategy that the learner must match, or that plays every deck with --level simple; repeatable"),
        RULES,
        SINCE,
        FIX.about("Write a copy of the card sheet with numbers under which no deck rules, and search again"),
        COLUMNS.about("Columns that --fix may change, with commas; repeatable [default: any number that the script reads]"),
        CHANGES.about("The most numbers that --fix may change [default: 3]"),
        LEVEL.about("The level of play: learned, simple, club or novice [default: learned]"),
        TRAINING.about("Games that a learned player trains on [default: about a minute's worth]"),
        GAMES.about("About the most games for the search and its findings, such as 500k or 1M [default: set by the game]"),
        SEED,
    ],
    needs: None,
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: true,
    metrics: |_| {
        use Metric::{Dominance, Flaws, PlayRate, PlayerShare, Rating, ReplyGain, Worth};
        vec![Worth, PlayRate, Rating, PlayerShare(0), Dominance, ReplyGain, Flaws]
    },
    study,
};

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let (game, objective) = (&entry.spec.name, Objective::of(&entry.spec, entry.seats(&rules)));
    if entry.spec.decks.is_none() {
        return Err(Error::input(format!("{game} has no decks to build")).fix(format!(
            "declare them in a script, as in `decks = {{ size = 20, copies = 2 }}`. `playtest rank {}` judges cards that are taken during a game.",
            for_shell(game)
        )));
    } else if objective.seats != 2 || objective.sides != 2 || !objective.has_shares() {
        return Err(Error::input("`meta` needs two seats that each play for the win")
            .fix("add `--set players=2` if the game allows that. `rank` judges the given decks at any table."));
    }
    let (level, fix) = (request.level()?, "leave it out: learned players play every deck.");
    let players = request.simple_players(entry, fix)?;
    if level == Some(Level::Best) {
        return Err(Error::input("best play cannot be solved for every deck").fix(fix));
    } else if players
        .iter()
        .any(|player| player.config.decks.is_some() || player.config.faction.is_some())
    {
        return Err(Error::input(
            "`-p` names who plays every deck, and so takes no deck or faction",
        )
        .fix("add your deck to the script's `lists`."));
    }
    let copies = request.read(&FIX, |typed| rank::copies(entry, typed, request.is_in_a_report))?;
    Ok(Box::new(Meta {
        game: game.clone(),
        level,
        learner: request.learner(entry)?,
        players,
        sampling: sampling.training_twice(),
        copies: copies.unwrap_or_default(),
        vary: rank::columns(request, &entry.spec)?,
        most_changes: rank::most_changes(request)?,
        since: request.read(&SINCE, |typed| Since::read(typed, KIND.name, entry, &rules))?,
        rules,
    }))
}
