//! `claims` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{GAME, GAMES, PRECISION, RULES, SEED, Setting, Shape};
use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::{Claim, GameSpec};
use crate::input::names;
use crate::measure::Metric;
use crate::measure::paired::PairedMetric;
use crate::study::claims::Claims;

const RULE: Setting =
    Setting::new("rule", Shape::Text, "Only the claims about this rule").typed("", "RULE");

pub static KIND: StudyKind = StudyKind {
    name: "claims",
    about: "Do the house rules do what they claim?",
    examples: &["playtest claims polarity tower_power"],
    settings: &[GAME, RULE, RULES, GAMES, PRECISION, SEED],
    needs: None,
    lineup: Lineup::Listed,
    has_fixed_games: true,
    has_long_runs: true,
    metrics,
    study,
};

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    [Metric::Without, Metric::With, Metric::Difference]
        .into_iter()
        .flat_map(|wrap| PairedMetric::all(spec).map(move |of| wrap(of.metric(spec).into())))
        .collect()
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let claims = match request.one(&RULE) {
        Some(rule) => rule.read(|rule| about(entry, Some(rule)))?,
        None => request.game().read(|_| about(entry, None))?,
    };
    Ok(Box::new(Claims { game: entry.spec.name.clone(), rules, claims, sampling }))
}

/// The game's claims about one rule, as typed, or about all.
fn about(entry: &Entry, rule: Option<&str>) -> Result<Vec<Claim>> {
    let key = |claim: &Claim| claim.rule.split('=').next().unwrap_or_default().to_string();
    let mut claims = entry.spec.claims.clone();
    if claims.is_empty() {
        return Err(Error::input(format!("{} makes no claims about its rules", entry.spec.name))
            .fix("`playtest compare` shows what any rule does."));
    }
    if let Some(rule) = rule {
        let mut keys: Vec<String> = claims.iter().map(key).collect();
        keys.dedup();
        let only =
            &keys[names::find(rule, keys.iter().map(String::as_str), "there is no claim about")?];
        claims.retain(|claim| key(claim) == *only);
    }
    Ok(claims)
}
