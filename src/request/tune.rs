//! `tune` as it is typed: its settings, and the study that they make.

use super::Request;
use super::across::{self, ACROSS};
use super::compare::VARY_EXAMPLE;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::metrics::find_metrics;
use super::players::field_of;
use super::setting::STRATEGY;
use super::setting::{GAME, GAMES, LEVEL, PLAYERS, RULES, SEED, Setting, Shape, TRAINING, VARY};
use crate::catalogue::Axis;
use crate::catalogue::{Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::input::{names, numbers};
use crate::lab::Level;
use crate::lab::Sampling;
use crate::measure::bounds::Range;
use crate::measure::terms;
use crate::study::tune::{self, Space, TuneGoal, TuneRules, TuneStrategy};

const TARGETS: Setting = Setting::new("targets", Shape::Pairs, "A figure and its range, such as first_seat_share=48%..52%, worth.red=51%..60%, factions.share=45%..55% or draw_rate=..5%; repeatable").typed("--target", "METRIC=LOW..HIGH");

const CANDIDATES: Setting = Setting::new(
    "candidates",
    Shape::Number,
    "The most candidates to try [default: 80 under best play, 40 under learned, 200 under simple]",
)
.typed("--candidates", "N");

pub static KIND: StudyKind = StudyKind {
    name: "tune",
    about: "Which numbers should I change?",
    examples: &[
        "playtest tune accumulation --vary second_start_cash=0..6 --target first_seat_share=48%..52%",
        "playtest tune polydi --vary duel_points=5..21 --target turns.mean=..2000 --across players",
        "playtest tune pig --strategy hold --vary at=10..40 -p hold:at=20",
    ],
    settings: &[
        GAME,
        PLAYERS.about(
            "A player for simple play to choose from or, with --strategy, an opponent; repeatable",
        ),
        RULES,
        VARY.about("An option that may change, and its values, such as red_cost=4..14; repeatable")
            .constrained(|arg| arg.required(true)),
        TARGETS,
        ACROSS,
        STRATEGY,
        CANDIDATES,
        LEVEL,
        TRAINING,
        GAMES.about("Fresh games for each finalist [default: set by the game]"),
        SEED,
    ],
    needs: Some(("vary", VARY_EXAMPLE)),
    lineup: Lineup::Opponents,
    has_fixed_games: false,
    has_long_runs: true,
    metrics: |spec| [tune::metrics(spec), vec![terms::objective(spec.game_type)]].concat(),
    study,
};

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let sampling = sampling.training_twice();
    let game = entry.spec.name.clone();
    let usual = entry.player(entry.default_player())?;
    let candidates = request.read(&CANDIDATES, |typed| {
        Ok(numbers::count(typed, 1, numbers::MAX_VARIANTS as u64)? as usize)
    })?;
    if let Some(strategy) = request.read(&STRATEGY, |typed| entry.player(typed))? {
        if let Some(idle) =
            [TARGETS, LEVEL, TRAINING, ACROSS].iter().find_map(|setting| request.one(setting))
        {
            return idle.read(|_| {
                Err(Error::input(
                    "a strategy is tuned for the best result under one set of rules, with no target, level, training or `across`",
                )
                .fix("leave those out, or leave out `--strategy` to tune the rules."))
            });
        }
        let space = Space::new(
            request.read_all(&VARY, |typed| parse_parameter_axis(entry, &strategy, typed))?,
            |key| strategy.parameters().get(key).clone(),
        )?;
        let field = if request.has(&PLAYERS) {
            field_of(entry, request.all(&PLAYERS))?
        } else {
            vec![usual]
        };
        return Ok(Box::new(TuneStrategy {
            game,
            rules,
            strategy,
            space,
            field,
            candidates,
            sampling,
        }));
    }

    let today = Variant::one_against(&game, &rules, entry.seats(&rules), [&usual; 2]);
    let axis = |typed: &str| {
        entry
            .spec
            .option(names::assignment(typed)?.0)
            .map_err(|error| error.fix("For a strategy's parameter, add `--strategy NAME`."))?;
        Axis::parse(entry, &today, typed)
    };
    let space = Space::new(request.read_all(&VARY, axis)?, |key| rules.get(key).clone())?;
    let of_each_target = request.read_all(&TARGETS, |typed| parse_goals(&entry.spec, typed))?;
    let goals = of_each_target.concat();
    if goals.is_empty() {
        return Err(Error::input("`tune` needs a target").fix(
            "give one such as `--target first_seat_share=48%..52%`, \
             or name a `--strategy` to tune.",
        ));
    }
    let across = request.read(&ACROSS, |typed| {
        let across = across::parse(entry, typed)?;
        if space.axes.iter().any(|axis| axis.key == across.key) {
            return Err(Error::input(format!("`{}` is both varied and held across", across.key))
                .fix("leave it out of `--vary`, which names the rules that may change."));
        }
        Ok(across)
    })?;
    let level = request.level()?;
    let players = request.simple_players(entry, "use `--level best`.")?;
    if level == Some(Level::Best) && !players.is_empty() {
        return Err(Error::input(
            "`-p` names the players of simple play, and best play is asked for",
        )
        .fix("leave out one of the two."));
    }
    // Named players stand for simple play, unless learned play is asked for too. They are then its rivals.
    let is_asked = request.has(&LEVEL) || request.has(&TRAINING);
    let learner = request.learner(entry)?.filter(|_| players.is_empty() || is_asked);
    let scores = goals.iter().any(|goal| goal.metric.is_of_scores());
    let sampling = Sampling { scores, ..sampling };
    let tune = TuneRules {
        game,
        rules,
        space,
        goals,
        across,
        level,
        learner,
        players,
        candidates,
        sampling,
    };
    for (goals, typed) in of_each_target.iter().zip(request.all(&TARGETS)) {
        typed.read(|_| require_a_seat(entry, &tune, &goals[0]))?;
    }
    Ok(Box::new(tune))
}

/// A goal that applies at no table would be met by any rules.
fn require_a_seat(entry: &Entry, tune: &TuneRules, goal: &TuneGoal) -> Result<()> {
    let seats = tune.settings_with(&[]).into_iter().map(|(_, rules)| entry.seats(&rules));
    let seats = seats.max().unwrap_or(0);
    if goal.applies(&entry.spec, seats) {
        return Ok(());
    }
    Err(Error::input(format!("a table of {seats} has no `{}`", goal.metric))
        .fix("play with more seats, by `--set` or `--across`."))
}

/// Reads `METRIC=LOW..HIGH`, where either end may be left out. There is a goal for each metric that it names.
pub fn parse_goals(spec: &GameSpec, typed: &str) -> Result<Vec<TuneGoal>> {
    let (name, range) = names::assignment(typed)?;
    let metrics = find_metrics(name, tune::metrics(spec), "`tune` has no metric")?;
    let ends = range.split_once("..").filter(|(_, high)| !high.starts_with('.'));
    let (low, high) = ends.ok_or_else(|| {
        Error::input(format!("{} is not a range", names::quote(range)))
            .fix("write it as 48%..52%, or leave one end open, as in ..5%.")
    })?;
    let end = |typed: &str| {
        Some(typed.trim())
            .filter(|typed| !typed.is_empty())
            .map(|typed| Range::end(&metrics[0], typed))
            .transpose()
    };
    let range = Range::new(end(low)?, end(high)?)?;
    Ok(metrics.into_iter().map(|metric| TuneGoal { metric, range }).collect())
}

/// Reads `KEY=A..B`, for one of the strategy's parameters.
fn parse_parameter_axis(entry: &Entry, strategy: &Player, typed: &str) -> Result<Axis> {
    let (key, list) = names::assignment(typed)?;
    let keys: Vec<&str> = strategy.parameters().iter().map(|(key, _)| key).collect();
    let key = keys
        [names::find(key, keys.iter().copied(), &format!("`{}` has no parameter", strategy.name))?];
    let mut values = Vec::new();
    for typed in numbers::list(list)? {
        let value = entry
            .player(&strategy.retyped([format!("{key}={typed}")]))?
            .parameters()
            .get(key)
            .clone();
        values.extend((!values.contains(&value)).then_some(value));
    }
    Ok(Axis { key: key.into(), values })
}
