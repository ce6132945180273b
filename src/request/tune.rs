//! `tune` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::compare::VARY_EXAMPLE;
use super::flags::{FlagReader, RuleFlags, SeedFlags, StudyFlags, arguments};
use super::kind::{Lineup, StudyInput, StudyKind};
use super::metrics::find_metric;
use super::players::field_of;
use crate::catalogue::{Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
use crate::measure::Metric;
use crate::measure::bounds::Range;
use crate::study::compare::Axis;
use crate::study::tune::{self, Space, TuneGoal, TuneRules, TuneStrategy};
use crate::study::worth::PlayLevel;

pub static KIND: StudyKind = StudyKind {
    name: "tune",
    keys: &["players", "games", "seed", "level", "vary", "targets", "strategy", "candidates"],
    needs: Some(("vary", VARY_EXAMPLE)),
    lineup: Lineup::Opponents,
    has_fixed_games: false,
    has_long_runs: true,
    needs_shares: true,
    flags: FlagReader::of::<TuneFlags>(),
    metrics: |spec| [tune::metrics(spec), vec![Metric::PlayerShare(0)]].concat(),
    study,
};

/// Which numbers should I change?
#[derive(Args)]
#[command(
    after_help = "Examples:\n  playtest tune accumulation --vary second_start_cash=0..6 --target first_seat_share=48%..52%\n  playtest tune pig --strategy hold --vary at=10..40 -p hold:at=20"
)]
struct TuneFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// An option that may change, and its values, such as red_cost=4..14; repeatable
    #[arg(long, value_name = "KEY=LIST", required = true)]
    vary: Vec<String>,
    /// A figure and its range, such as first_seat_share=48%..52%, worth.red=51%..60% or draw_rate=..5%; repeatable
    #[arg(long = "target", value_name = "METRIC=LOW..HIGH")]
    targets: Vec<String>,
    /// The level of play: best or simple [default: best, if that is solved quickly]
    #[arg(long)]
    level: Option<String>,
    /// Tune this player's parameters for the highest share, and not the rules
    #[arg(long, value_name = "NAME[:KEY=VALUE,…]")]
    strategy: Option<String>,
    /// A player for simple play to choose from or, with --strategy, an opponent; repeatable
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// The most candidates to try [default: 80 under best play, and otherwise 200]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    candidates: Option<String>,
    /// Fresh games for each finalist [default: set by the game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl StudyFlags for TuneFlags {
    fn request(&self) -> Request {
        self.seeding.of(Request {
            vary: arguments(&self.vary),
            targets: arguments(&self.targets),
            level: Typed::flag("--level", &self.level),
            strategy: Typed::flag("--strategy", &self.strategy),
            players: arguments(&self.players),
            candidates: Typed::flag("--candidates", &self.candidates),
            games: Typed::flag("--games", &self.games),
            ..self.rules.request(&KIND)
        })
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let game = entry.spec.name.clone();
    let usual = entry.player(entry.default_player())?;
    let candidates = given(&request.candidates, |typed| {
        Ok(numbers::count(typed, 1, numbers::MAX_VARIANTS as u64)? as usize)
    })?;
    let axes = |axis: &dyn Fn(&str) -> Result<Axis>| {
        request.vary.iter().map(|typed| typed.read(axis)).collect::<Result<Vec<_>>>()
    };
    if let Some(strategy) = given(&request.strategy, |typed| entry.player(typed))? {
        if let Some(idle) = request.targets.first().or(request.level.as_ref()) {
            return idle.read(|_| {
                Err(Error::input(
                    "a strategy is tuned for the highest share, with no target or level",
                )
                .fix("leave those out, or leave out `--strategy` to tune the rules."))
            });
        }
        let space =
            Space::new(axes(&|typed| parse_parameter_axis(entry, &strategy, typed))?, |key| {
                strategy.parameters().get(key).clone()
            })?;
        let field = if request.players.is_empty() {
            vec![usual]
        } else {
            field_of(entry, &request.players)?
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
    let space = Space::new(axes(&axis)?, |key| rules.get(key).clone())?;
    let goals: Vec<_> = request
        .targets
        .iter()
        .map(|target| target.read(|typed| parse_goal(&entry.spec, typed)))
        .collect::<Result<_>>()?;
    if goals.is_empty() {
        return Err(Error::input("`tune` needs a target").fix(
            "give one such as `--target first_seat_share=48%..52%`, \
             or name a `--strategy` to tune.",
        ));
    }
    let level = request.level()?;
    let players = request.simple_players(entry, "use `--level best`.")?;
    if level == Some(PlayLevel::Best) && !players.is_empty() {
        return Err(Error::input(
            "`-p` names the players of simple play, and best play is asked for",
        )
        .fix("leave out one of the two."));
    }
    Ok(Box::new(TuneRules { game, rules, space, goals, level, players, candidates, sampling }))
}

/// Reads `METRIC=LOW..HIGH`, where either end may be left out.
pub fn parse_goal(spec: &GameSpec, typed: &str) -> Result<TuneGoal> {
    let (name, range) = names::assignment(typed)?;
    let metric = find_metric(name, tune::metrics(spec), "`tune` has no metric")?;
    let ends = range.split_once("..").filter(|(_, high)| !high.starts_with('.'));
    let (low, high) = ends.ok_or_else(|| {
        Error::input(format!("{} is not a range", names::quote(range)))
            .fix("write it as 48%..52%, or leave one end open, as in ..5%.")
    })?;
    let end = |typed: &str| {
        Some(typed.trim())
            .filter(|typed| !typed.is_empty())
            .map(|typed| Range::end(&metric, typed))
            .transpose()
    };
    Ok(TuneGoal { range: Range::new(end(low)?, end(high)?)?, metric })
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
