//! A training's figures, for JSON and for targets.

use serde_json::{Value, json};

use super::{meetings, plan_gains};
use crate::lab::objective::Advantage;
use crate::measure::Metric;
use crate::measure::data::{Data, Place};
use crate::measure::figures::Figures;
use crate::stats::Estimate;
use crate::study::train::{BestPlay, CurvePoint, Meeting, Train, TrainResult};

/// A share or a gain, as its distance from even.
fn gain(result: &TrainResult, size: Option<Estimate>) -> Option<Estimate> {
    size.map(|size| size.plus(-result.strength.scale.even()))
}

pub fn json(train: &Train, result: &TrainResult, replay: &str) -> Value {
    let objective = result.strength.objective;
    let advantage = |met: &Advantage| {
        json!({
            objective.key(): objective.figure(&met.figures),
            "without": met.gain.map_or(Some(Estimate::exact(result.strength.scale.even())), |gain| gain.without),
            "gain": gain(result, met.size),
            "standing": result.standing(met.size),
            "unfinished_rate": met.figures.unfinished_rate,
        })
    };
    let with = |key: &str, value: Value, met: &Advantage| {
        let mut fields = advantage(met);
        fields[key] = value;
        fields
    };
    let meeting = |Meeting { rival, result }: &Meeting| with("name", json!(rival.name), result);
    let point = |point: &CurvePoint| {
        json!({
            "games": point.games,
            "gain_on_yardstick": gain(result, point.against_yardstick),
            "gain_on_final": gain(result, point.against_final),
        })
    };
    let openings =
        result.style.openings.iter().map(|(name, rate)| json!({ "name": name, "rate": rate }));
    let plans = result.plans.iter().map(|plan| {
        let [first, last] = plan_gains(result, plan);
        json!({ "takes": plan.cards, "games": plan.games, "first_gain": first, "last_gain": last, "in_league": plan.is_in_league })
    });
    json!({
        "afterstates": result.looks_ahead, "practised": Vec::from_iter(plans),
        "game": train.game, "rules": train.rules, "seed": train.sampling.seed,
        "player": train.learner.name, "trained_on": result.strength.trained_on, "games": result.games,
        "verdict": result.verdict(), "judged_by": objective.key(),
        "still_improving": result.strength.is_still_improving(),
        "late_gain": gain(result, result.strength.progress.size),
        "players": Vec::from_iter(result.meetings.iter().map(meeting)),
        "best_play": if let BestPlay::Met(met) = &result.best_play { meeting(met) } else { Value::Null },
        "reply": result.reply.as_ref().map(|reply| with("trained_on", json!(reply.games), &reply.result)),
        "curve": Vec::from_iter(result.curve.iter().map(point)),
        "moves": result.style.moves, "openings": Vec::from_iter(openings), "replay": replay,
    })
}

pub fn data(result: &TrainResult) -> Data {
    let (objective, mut data) = (result.strength.objective, Data::default());
    let mut add = |at: Place, metric, estimate, figures: Option<&Figures>| {
        data.add(&at, metric, estimate);
        data.unfinished.extend(figures.and_then(|figures| Some((at, figures.unfinished_rate?))));
    };
    for Meeting { rival, result: Advantage { figures, .. } } in meetings(result) {
        let at = Place::default().with("against", &rival.name);
        add(at, objective.metric(), objective.figure(figures), Some(figures));
    }
    add(Place::default(), Metric::LateGain, gain(result, result.strength.progress.size), None);
    if let Some(reply) = &result.reply {
        let Advantage { size, figures, .. } = &reply.result;
        add(Place::default(), Metric::ReplyGain, gain(result, *size), Some(figures));
    }
    data
}
