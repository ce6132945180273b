//! `compare` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{
    FIXED_SEATS, GAME, GAMES, PLAYER, PLAYERS, PRECISION, READINGS, RULES, SEED, Setting, Shape,
    VARY,
};
use crate::catalogue::Axis;
use crate::catalogue::{Catalogue, Entry, Variant};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::input::typed::Typed;
use crate::input::{names, numbers};
use crate::measure::Metric;
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::study::compare::Compare;

pub const VARY_EXAMPLE: &str = "{ red_cost = \"4..14\" }";

pub const VARIANTS: Setting = Setting::new(
    "variant",
    Shape::Variants,
    "A named variant with its own rules, or with game=FILE its own script; repeatable",
)
.typed("--variant", PLAYER);

const FIGURE: Setting = Setting::new("figure", Shape::Text, "What the question is about: fairness, length, or a metric such as scores.mean [default: what changes most]").typed("--figure", "NAME");

pub static KIND: StudyKind = StudyKind {
    name: "compare",
    about: "What does this rule change do?",
    examples: &[
        "playtest compare polarity --vary ending=printed,reply_only,scored_only,house",
        "playtest compare pig -p learned --vary goal=80,100",
    ],
    settings: &[
        GAME,
        PLAYERS,
        RULES,
        VARIANTS,
        VARY.constrained(|arg| arg.required_unless_present(VARIANTS.key)),
        FIGURE,
        GAMES,
        PRECISION,
        SEED,
        FIXED_SEATS,
        READINGS,
    ],
    needs: Some(("vary", VARY_EXAMPLE)),
    lineup: Lineup::Table { default: None },
    has_fixed_games: true,
    has_long_runs: true,
    metrics,
    study,
};

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    let differences = PairedMetric::compared(spec).map(|metric| metric.difference_metric(spec));
    Metric::of_a_game(spec).chain(differences).chain([Metric::WinnerChanged]).collect()
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { catalogue, entry, rules, sampling } = input;
    let variant = request.variant(entry, rules)?;
    let drafts = drafts(request, catalogue, &variant)?;
    let named = (!drafts.is_empty()).then(|| Ok(Axis::of_drafts(&drafts)));
    let axes = request
        .all(&VARY)
        .iter()
        .map(|axis| axis.read(|typed| Axis::parse(entry, &variant, typed)));
    let axes: Vec<Axis> = named.into_iter().chain(axes).collect::<Result<_>>()?;
    let tables = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len()));
    let sampling = sampling.training_twice();
    let figure = request.read(&FIGURE, |typed| figure(typed, &entry.spec))?;
    let readings = request.has(&READINGS);
    let compare = Compare { axes, drafts, variant: variant.clone(), sampling, readings, figure };
    Ok(Request::with_learners(compare, variant, tables.min(numbers::MAX_VARIANTS), sampling))
}

fn figure(typed: &str, spec: &GameSpec) -> Result<PairedMetric> {
    let compared = Vec::from_iter(PairedMetric::compared(spec));
    let (balance, metric) = match Terms::of(spec.game_type, spec.seats.1) {
        Terms::Table if spec.seats.1 == 1 => ("difficulty", PairedMetric::Share),
        Terms::Table => ("difficulty", PairedMetric::WinRate),
        _ => ("fairness", compared[0]),
    };
    let plain = [(balance.to_string(), metric), ("length".into(), PairedMetric::Turns)];
    let all = Vec::from_iter(
        plain.into_iter().chain(compared.iter().map(|&metric| (metric.name(spec), metric))),
    );
    let lacks = format!("{} has no figure", spec.name);
    Ok(all[names::find(typed, all.iter().map(|(name, _)| name.as_str()), &lacks)?].1)
}

/// A single one is set against the game as it is, which is then called `today`.
fn drafts(
    request: &Request,
    catalogue: &Catalogue,
    today: &Variant,
) -> Result<Vec<(String, Variant)>> {
    let mut drafts = Vec::from_iter(
        (request.all(&VARIANTS).len() == 1).then(|| ("today".to_string(), today.clone())),
    );
    for typed in request.all(&VARIANTS) {
        let draft = typed.read(|text| {
            let (name, changes) = text.split_once(':').unwrap_or((text, ""));
            let is_plain =
                name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
            let is_taken = drafts.iter().any(|(earlier, _)| names::same(earlier, name));
            if name.is_empty() || !is_plain || is_taken {
                return Err(Error::input(format!(
                    "{} cannot name this variant",
                    names::quote(name)
                ))
                .fix(
                    "give each a name of its own, in letters and digits: \
                     `cheap:red_cost=4`, or `new:game=new.luau`.",
                ));
            }
            let (mut game, mut set) = (request.game().text.clone(), request.all(&RULES).to_vec());
            for change in changes.split(',').filter(|change| !change.trim().is_empty()) {
                let (key, value) = names::assignment(change)?;
                if names::same(key, "game") {
                    game = value.into();
                    continue;
                }
                set.retain(|shared| {
                    !names::assignment(&shared.text).is_ok_and(|(other, _)| names::same(key, other))
                });
                set.push(Typed { text: change.into(), ..typed.clone() });
            }
            let own = request
                .clone()
                .with(&GAME, [Typed { text: game, ..typed.clone() }])
                .with(&RULES, set);
            let (entry, rules) = own.rules(catalogue)?;
            Ok((name.to_string(), own.variant(entry, rules)?))
        })?;
        drafts.push(draft);
    }
    Ok(drafts)
}

impl Axis {
    /// From `KEY=A,B` or `KEY=A..B`. A single value is compared with the one in force.
    pub fn parse(entry: &Entry, variant: &Variant, typed: &str) -> Result<Self> {
        let (key, list) = names::assignment(typed)?;
        let option = entry.option_or_trait(key)?;
        let key = option.name.clone();
        if variant.players.iter().any(|player| entry.is_trait(&key) && player.names(&key)) {
            return Err(Error::input(format!("`{key}` is both varied and given to a player"))
                .fix("leave it out of the player."));
        }
        let mut values = Vec::new();
        for value in numbers::list(list)? {
            let value = option.parse(&value)?;
            if values.contains(&value) {
                return Err(Error::input(format!("{} has {value} twice", names::quote(typed)))
                    .fix("keep one of them."));
            }
            values.push(value);
        }
        if let [only] = &values[..] {
            let current = entry.current(variant, &key);
            if only == current {
                return Err(Error::input(format!(
                    "{key}={only} is the rule already, so there is nothing to compare"
                ))
                .fix(format!("give two values or more: `{key}` takes {}.", option.kind)));
            }
            values.insert(0, current.clone());
        }
        Ok(Self { key, values })
    }
}
