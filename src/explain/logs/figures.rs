//! A log's findings as JSON, and as figures for targets.

use serde_json::{Value, json};

use super::Words;
use crate::catalogue::Change;
use crate::logs::Figure;
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::stats::Estimate;
use crate::study::logs::fit::{Fitted, Unknown};
use crate::study::logs::model::Beside;
use crate::study::logs::summary::Measured;
use crate::study::logs::{Logs, LogsResult, Model, Modelled};

/// The fields that all the plays, and each group of them, have.
fn of_plays(words: &Words, plays: usize, measured: &[Measured]) -> Value {
    let mut all =
        json!({ "plays": plays, "seats": [], "factions": [], "teams": [], "scores": null });
    for one @ Measured { figure, plays, estimate, even, .. } in measured {
        let side = |key: &str| json!({ key: estimate, "even": even, "plays": plays, "has_edge": one.has_an_edge() });
        let mut push = |list: &str, mut side: Value, name: &str| {
            side["name"] = words.spelled(name).into();
            all[list].as_array_mut().into_iter().for_each(|list| list.push(side.take()));
        };
        match figure {
            Figure::SeatShare(seat) => {
                let seats = all["seats"].as_array_mut().expect("it is a list");
                seats.resize(*seat, json!({ "share": null, "plays": 0 }));
                seats.push(side("share"));
            }
            Figure::FactionShare(name) => push("factions", side("share"), name),
            Figure::TeamWinRate(name) => push("teams", side("win_rate"), name),
            Figure::Event(name) => all["events"][name] = json!(estimate),
            _ => match figure.metric().to_string().split_once('.') {
                Some((group, key)) => all[group][key] = json!(estimate),
                None => all[figure.metric().to_string()] = json!(estimate),
            },
        }
    }
    all["plays_behind"] =
        measured.iter().map(|one| (one.figure.metric().to_string(), json!(one.plays))).collect();
    all
}

/// The best value of a number, with its range.
fn estimate(fitted: &Fitted) -> Option<Estimate> {
    Some(Estimate {
        value: fitted.best.number()?,
        low: fitted.values.first()?.number()?,
        high: fitted.values.last()?.number()?,
    })
}

fn of_model(model: &Model, modelled: &Modelled) -> Value {
    let beside = |one: &Beside| json!({ "metric": one.figure.metric(), "plays": one.plays, "table": one.table, "model": one.model, "disagrees": one.disagrees });
    let levels = modelled.levels.iter().map(|(player, agreement)| {
        json!({ "player": player.name, "agrees": agreement.holds(), "figures": Value::from_iter(agreement.figures.iter().map(beside)) })
    });
    let fitted = |(unknown, fitted): (&Unknown, &Fitted)| {
        json!({
            "option": unknown.option.name, "best": fitted.best, "estimate": estimate(fitted),
            "values": (!unknown.is_a_number()).then_some(&fitted.values), "can_tell": fitted.is_open != [true; 2],
        })
    };
    let minutes = modelled.minutes.iter().map(|(change, minutes)| json!({ "changes": Change::json(std::slice::from_ref(change)), "minutes": minutes }));
    json!({
        "game": model.game, "rules": model.rules, "plays": modelled.plays,
        "closest": modelled.levels[0].0.name, "agrees": modelled.levels[0].1.holds(),
        "disagreements": Value::from_iter(modelled.disagreements().into_iter().map(beside)),
        "levels": Value::from_iter(levels),
        "fit": Value::from_iter(model.unknowns.iter().zip(&modelled.fitted).map(fitted)),
        "variants": Value::from_iter(minutes),
    })
}

pub fn json(logs: &Logs, words: &Words, result: &LogsResult) -> Value {
    let log = &logs.log;
    let mut all = of_plays(words, log.plays.len(), &result.measured);
    all["file"] = json!(logs.files[0]);
    all["files"] = json!(logs.files);
    all["is_partial"] = json!(log.partial.is_some());
    all["columns"] = log
        .columns
        .iter()
        .map(|(heading, role)| json!({ "heading": heading, "role": role }))
        .collect();
    all["problems"] = json!(log.problems);
    all["won_by_score"] = json!(log.won_by_highest + log.won_by_lowest);
    all["skill_could_explain"] = result
        .regulars
        .iter()
        .map(|(place, _)| json!(result.measured[*place].figure.metric()))
        .collect();
    if logs.by.is_some() {
        let group = |(name, plays, measured): &(String, usize, Vec<Measured>)| {
            let mut group = of_plays(words, *plays, measured);
            group["name"] = json!(name);
            group
        };
        all["groups"] = result.groups.iter().map(group).collect();
        let differences = result.differences.iter().map(|one| json!({ "metric": one.figure.metric(), "groups": one.groups.map(|(group, _)| &result.groups[group].0) }));
        all["differences"] = differences.collect();
    }
    if let Some((model, modelled)) = logs.model.as_ref().zip(result.modelled.as_ref()) {
        all["model"] = of_model(model, modelled);
    }
    all
}

pub fn data(logs: &Logs, result: &LogsResult) -> Data {
    let mut data = Data::default();
    let groups = logs.by.iter().flat_map(|by| {
        result
            .groups
            .iter()
            .map(move |(name, _, measured)| (Place::default().with(by, name), measured))
    });
    for (at, measured) in [(Place::default(), &result.measured)].into_iter().chain(groups) {
        measured.iter().for_each(|one| data.add(&at, one.figure.metric(), one.estimate));
        data.on_request.extend(Some(at).filter(|at| !at.0.is_empty()));
    }
    if let Some((model, modelled)) = logs.model.as_ref().zip(result.modelled.as_ref()) {
        let count = Estimate::exact(modelled.disagreements().len() as f64);
        data.add(
            &Place::default(),
            Metric::Disagreements,
            (!modelled.levels[0].1.figures.is_empty()).then_some(count),
        );
        for (unknown, fitted) in
            model.unknowns.iter().zip(&modelled.fitted).filter(|(unknown, _)| unknown.is_a_number())
        {
            data.add(
                &Place::default().with("option", &unknown.option.name),
                Metric::Fitted,
                estimate(fitted),
            );
        }
        for (change, minutes) in &modelled.minutes {
            let at = Place::of(std::slice::from_ref(change));
            data.add(&at, Metric::MeanMinutes, *minutes);
            data.on_request.push(at);
        }
    }
    data
}
