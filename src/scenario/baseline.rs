//! Saved findings, and what has moved since.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ScenarioStudy;
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::input::names::quote;
use crate::input::source::decode;
use crate::input::typed::Typed;
use crate::measure::Metric;
use crate::measure::data::{Data, Datum, Place};
use crate::request::setting;
use crate::stats::Estimate;
use crate::stored::envelope;

const FORMAT: u64 = 1;

/// Each study's intervals are widened as if this many of its figures had to hold at once.
const FIGURES: usize = 100;

/// Settings that are saved only where a study names them.
const LEVEL: &str = "the level";
const TRAINING: &str = "the training";
/// A study that is saved without this setting turned to learned play only if it named that, or was a ranking.
const DEFAULTS: &str = "the defaults";

/// A count that moves by less than this in a game has not moved.
const LEAST_COUNT: f64 = 0.01;

/// The saved studies of each scenario, by its name.
#[derive(Debug, Default)]
pub struct Baseline(pub(super) BTreeMap<String, Vec<Saved>>);

/// One study's findings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub id: String,
    /// The release that played the games.
    version: String,
    /// The game, players, seed and every rule.
    settings: Place,
    data: Data,
}

#[derive(Debug, Clone)]
pub struct Moved {
    pub metric: Metric,
    pub at: Place,
    pub from: Option<Estimate>,
    pub to: Option<Estimate>,
}

impl Baseline {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let name = quote(&path.to_string_lossy());
        let bytes = match envelope::json_in(path, envelope::MAX_BYTES) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| {
                Error::input(format!("cannot read the baseline {name}: {error}"))
                    .fix("give `--baseline` the name of a file.")
            })?,
        };
        let damaged = |how: &str| {
            Error::input(format!("{name} {how}")).fix("It is left as it is. Restore it from version control, or replace it with `--update-baseline --force`.")
        };
        let file: Value = decode(&bytes)
            .and_then(|text| serde_json::from_str(&text).ok())
            .ok_or_else(|| damaged("is cut short, or is not JSON"))?;
        match file["format"].as_u64().filter(|_| file["kind"] == "baseline") {
            None => return Err(damaged("is not a baseline")),
            Some(FORMAT) => {}
            Some(format) => {
                return Err(Error::input(format!(
                    "{name} has format {format}, from another release"
                ))
                .fix("use a newer `playtest`."));
            }
        }
        let scenarios = serde_json::from_value(file["scenarios"].clone())
            .ok()
            .filter(|_| file["checksum"] == checksum(&file["scenarios"]));
        scenarios
            .map(|scenarios| Some(Self(scenarios)))
            .ok_or_else(|| damaged("has been changed since it was saved"))
    }

    /// With a line for each figure, so that version control shows what moved.
    pub fn to_text(&self) -> String {
        let scenarios = json!(self.0);
        let file = json!({ "format": FORMAT, "kind": "baseline", "checksum": checksum(&scenarios), "scenarios": scenarios });
        file.to_string().replace("{\"at\":", "\n{\"at\":").replace("{\"id\":", "\n{\"id\":") + "\n"
    }
}

fn checksum(scenarios: &Value) -> u32 {
    crc32fast::hash(scenarios.to_string().as_bytes())
}

impl Saved {
    /// Plays the study in full. Its confidence is shared among this many `studies`. It is played at
    /// the level of the `old` one that it is to be set against, unless it names its own.
    pub(super) fn measure(
        question: &ScenarioStudy,
        studies: usize,
        old: Option<&Saved>,
        executor: &Executor,
    ) -> Result<Self> {
        let request = question.request.clone().with(&setting::READINGS, None);
        let setup = &question.setup;
        let keeps_its_level = !request.has(&setting::LEVEL)
            && !request.has(&setting::TRAINING)
            && !["rank", "meta"].contains(&request.kind.name)
            && old.is_some_and(|old| old.settings.get(DEFAULTS).is_none());
        let training = if keeps_its_level {
            Some(Typed::argument("off"))
        } else {
            request.one(&setting::TRAINING).cloned()
        };
        let data = question
            .ask(
                &request.clone().with(&setting::TRAINING, training),
                request.sampling()?.shared_by(FIGURES * studies),
                executor,
            )?
            .data;
        let settings = Place::default()
            .with("the game", &setup.game)
            .with("the players", setup.players.join(" "));
        let settings = settings
            .with("the seed", setup.seed.map_or(0, |seed| seed.0))
            .with("fixed seats", request.has(&setting::FIXED_SEATS));
        let settings = if keeps_its_level {
            settings
        } else {
            settings.with(DEFAULTS, "those of the command line")
        };
        let named =
            [(LEVEL, request.one(&setting::LEVEL)), (TRAINING, request.one(&setting::TRAINING))];
        let settings = named.into_iter().fold(settings, |settings, (key, typed)| match typed {
            Some(typed) => settings.with(key, &typed.text),
            None => settings,
        });
        let settings =
            setup.rules.iter().fold(settings, |settings, (rule, value)| settings.with(rule, value));
        Ok(Self {
            id: question.id.clone(),
            version: env!("CARGO_PKG_VERSION").into(),
            settings,
            data,
        })
    }

    /// `red_cost from 6 to 8`, for each setting that differs.
    pub fn differences_from(&self, old: &Saved) -> Vec<String> {
        let differs = |(key, now): &(String, String)| {
            old.settings
                .get(key)
                .filter(|then| then != now)
                .map(|then| format!("{key} from {then} to {now}"))
        };
        let release = (old.version != self.version)
            .then(|| format!("playtest from {} to {}", old.version, self.version));
        // A baseline that has no level may have been saved before levels were.
        let [then, now] = [old, self].map(|saved| saved.data.is_learned());
        let learned = (then != now).then(|| {
            format!("learned play from {}", if now { "unused to used" } else { "used to unused" })
        });
        self.settings.0.iter().filter_map(differs).chain(learned).chain(release).collect()
    }

    /// Whether its shares and rates are known less than half as well, and not within the tolerance.
    pub fn is_vaguer_than(&self, old: &Saved, tolerance: f64) -> bool {
        let widest = |saved: &Saved| {
            saved
                .data
                .figures
                .iter()
                .filter(|figure| figure.metric.is_proportion())
                .filter_map(|figure| Some(figure.estimate?.margin()))
                .fold(0.0, f64::max)
        };
        widest(self) > tolerance.max(2.0 * widest(old))
    }

    /// How many figures both have, and those that moved beyond noise and beyond the tolerance, most first.
    pub fn moves_from(&self, old: &Saved, tolerance: f64) -> (usize, Vec<Moved>) {
        let then: HashMap<(&Place, &Metric), &Datum> =
            old.data.figures.iter().map(|figure| ((&figure.at, &figure.metric), figure)).collect();
        let mut pairs = Vec::new();
        for now in
            self.data.figures.iter().filter(|figure| !matches!(figure.metric, Metric::Reading(_)))
        {
            pairs
                .extend(then.get(&(&now.at, &now.metric)).map(|&then| (now.at.clone(), then, now)));
            // When today's price changes, the figures at today's price move, though the curve does not.
            if self.data.usual != old.data.usual && now.at.has(&self.data.usual) {
                let swapped = |usual: &dyn Fn(&str, &str) -> String| {
                    Place(
                        now.at
                            .0
                            .iter()
                            .map(|(key, value)| {
                                (
                                    key.clone(),
                                    old.data
                                        .usual
                                        .get(key)
                                        .filter(|then| then != value)
                                        .map_or(value.clone(), |then| usual(then, value)),
                                )
                            })
                            .collect(),
                    )
                };
                let twin = then.get(&(&swapped(&|then, _| then.into()), &now.metric)).copied();
                pairs.extend(twin.map(|then| {
                    (swapped(&|then, now| format!("today's ({then}, now {now})")), then, now)
                }));
            }
        }
        let compared = pairs.len();
        let moved = |(at, then, now): (Place, &Datum, &Datum)| {
            Some((
                size_of_move(then, now, tolerance)?,
                Moved { metric: now.metric.clone(), at, from: then.estimate, to: now.estimate },
            ))
        };
        let mut moves: Vec<(f64, Moved)> = pairs.into_iter().filter_map(moved).collect();
        // Moves that differ only by rounding, as those of two seats' shares do, keep their order.
        moves.sort_by_key(|(size, moved)| {
            Reverse((moved.metric.is_proportion(), (size * 1e9).round() as u64))
        });
        (compared, moves.into_iter().map(|(_, moved)| moved).collect())
    }
}

/// In points for a proportion, and as a part of the old value for a count. `None` if it is too small to flag.
fn size_of_move(then: &Datum, now: &Datum, tolerance: f64) -> Option<f64> {
    let (Some(old), Some(new)) = (then.estimate, now.estimate) else {
        return (then.estimate.is_some() != now.estimate.is_some()).then_some(f64::INFINITY);
    };
    let (lower, higher) = if old.value < new.value { (old, new) } else { (new, old) };
    // Runs on one seed are correlated, so this can only overstate the noise.
    let gap = higher.value - lower.value;
    let noise = libm::hypot(lower.high - lower.value, higher.value - higher.low);
    let (unit, least) =
        if now.metric.is_proportion() { (1.0, 1e-9) } else { (old.value.abs(), LEAST_COUNT) };
    (gap > noise && gap > least.max(tolerance * unit)).then(|| gap / unit.max(least))
}

impl Moved {
    pub fn in_words(&self) -> String {
        let [from, to] = [self.from, self.to].map(|estimate| self.metric.in_words(estimate));
        format!("`{}`{} went from {from} to {to}", self.metric, self.at.in_words())
    }
}
