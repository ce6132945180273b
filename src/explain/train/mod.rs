//! The findings of `train`.

mod figures;
mod sentences;

use super::chart::{Chart, Mark, Plot, Series};
use super::findings::TextTable;
use super::{Explain, Findings, plans, words};
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::input::numbers::grouped;
use crate::lab::objective::Yardstick;
use crate::learn::Practised;
use crate::stats::Estimate;
use crate::study::plans::Paths;
use crate::study::train::{BestPlay, CurvePoint, Meeting, Standing, Train, TrainResult};

impl Explain for Train {
    fn explain(&self, result: TrainResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let table = entry.as_typed_here(&self.own_table(entry));
        let replay = entry.replay_command(&table, self.sampling.seed, 0);
        let game = entry.spec.title();
        let question = format!("How well does `{}` play {game}?", self.learner.name);
        let mut findings = Findings::new("train", question, &figures::json(self, &result, &replay));
        findings.data = figures::data(&result);
        let [verdict, advice] = sentences::verdict(&result);
        findings.say(verdict);
        sentences::strength(&result).into_iter().for_each(|sentence| findings.say(sentence));
        findings.opening.advise(advice);
        findings.details.extend(sentences::method(&result));
        findings.details.extend(sentences::style(&result.style));
        findings.details.push(format!("`{replay}` shows it play."));
        findings.tables = vec![meetings_table(&result), curve_table(&result)];
        findings.tables.extend(plans_table(&result));
        findings.tables.extend(moves_table(&result));
        findings.charts.push(curve_chart(&result, &game));
        findings.notes = sentences::notes(&result, self.sampling.seed);
        findings.details.extend(result.paths.as_ref().map(Paths::sentence));
        plans::add(&mut findings, entry, result.paths.as_ref(), self.sampling.seed);
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

/// The learner's meetings with other players. Any with best play comes last.
fn meetings(result: &TrainResult) -> impl Iterator<Item = &Meeting> {
    let best = if let BestPlay::Met(meeting) = &result.best_play { Some(&**meeting) } else { None };
    result.meetings.iter().chain(best)
}

/// Where all win together, players are compared and never meet.
fn against(result: &TrainResult) -> &'static str {
    if result.strength.objective.sides == 1 { "compared with" } else { "against" }
}

fn meetings_table(result: &TrainResult) -> TextTable {
    let objective = result.strength.objective;
    let row = |Meeting { rival, result: met }: &Meeting| {
        let mut row = vec![rival.name.clone()];
        row.extend(
            met.gain
                .iter()
                .flat_map(|gain| [gain.with, gain.without])
                .map(|figure| objective.written(figure)),
        );
        let standing = match result.standing(met.size) {
            Standing::Ahead => "ahead",
            Standing::Behind => "behind",
            Standing::Close => "close",
            Standing::Undecided => "undecided",
        };
        row.extend([objective.size(met.size), standing.into()]);
        row
    };
    let mut headings = vec![against(result).into(), format!(">its {}", objective.noun())];
    if !objective.has_shares() {
        headings.extend([">theirs in its place".into(), ">gain".into()]);
    }
    headings.push("it is".into());
    TextTable::new(&headings, meetings(result).map(row))
}

/// The names of the curve's two lines.
fn curve_names(result: &TrainResult) -> [String; 2] {
    let yardstick = &result.meetings[0].rival.name;
    [yardstick, "the final player"].map(|name| format!("{} {name}", against(result)))
}

fn curve_table(result: &TrainResult) -> TextTable {
    let objective = result.strength.objective;
    let row = |point: &CurvePoint| {
        let is_final = point.games == result.strength.trained_on;
        let against_final = objective.size(point.against_final.filter(|_| !is_final));
        vec![grouped(point.games), objective.size(point.against_yardstick), against_final]
    };
    let [first, second] = curve_names(result).map(|name| format!(">{name}"));
    TextTable::new(&[">games of training", &first, &second], result.curve.iter().map(row))
}

/// What a plan gains, in the units of the objective: a win is worth 2 more than a loss to the learner.
fn plan_gains(result: &TrainResult, plan: &Practised) -> [f64; 2] {
    let is_paid = result.strength.objective.yardstick == Yardstick::Payoff;
    plan.gains.map(|gain| if is_paid { gain } else { gain / 2.0 })
}

fn plans_table(result: &TrainResult) -> Option<TextTable> {
    let objective = result.strength.objective;
    let decimals = if objective.yardstick == Yardstick::Payoff { 2 } else { 0 };
    let row = |plan: &Practised| {
        let [first, last] = plan_gains(result, plan)
            .map(|gain| format!("{:+.decimals$}", objective.factor() * gain));
        let is_kept = if plan.is_in_league { "yes" } else { "no" };
        vec![plan.cards.join(" and "), grouped(plan.games), first, last, is_kept.into()]
    };
    let headings = ["made to take", ">games", ">gain at first", ">at last", "held its own"];
    (!result.plans.is_empty()).then(|| TextTable::new(&headings, result.plans.iter().map(row)))
}

fn moves_table(result: &TrainResult) -> Option<TextTable> {
    let rows = result.style.moves.iter().map(|habit| {
        vec![habit.name.clone(), words::percent(habit.early), words::percent(habit.late)]
    });
    let headings = ["move", ">made early, when on offer", ">made late"];
    (rows.len() > 0).then(|| TextTable::new(&headings, rows))
}

fn curve_chart(result: &TrainResult, game: &str) -> Chart {
    let objective = result.strength.objective;
    let (unit, x_label) = match result.strength.trained_on {
        ..10_000 => (1.0, "Games of training"),
        _ => (1e3, "Games of training (thousands)"),
    };
    let lines: [fn(&CurvePoint) -> Option<Estimate>; 2] =
        [|point| point.against_yardstick, |point| point.against_final];
    let series = curve_names(result).into_iter().zip(lines).map(|(name, size)| {
        let at = |point: &CurvePoint| {
            Some((point.games as f64 / unit, size(point)?.scaled(objective.factor())))
        };
        Series { name, points: result.curve.iter().filter_map(at).collect() }
    });
    let even = Mark { name: "even".into(), at: objective.factor() * result.strength.scale.even() };
    let y_label = match objective.yardstick {
        Yardstick::Share => objective.axis(),
        Yardstick::WinRate => "Gain in win rate (points)",
        Yardstick::Payoff => "Gain in mean payoff",
    };
    Chart {
        name: "learning-curve".into(),
        title: sentences::curve_title(result).into(),
        caption: format!("{game}: each point is a training of its own, with its 95% interval."),
        x_label: x_label.into(),
        y_label: y_label.into(),
        plot: Plot::Curves {
            series: series.collect(),
            zones: Vec::new(),
            level: Some(even),
            marker: None,
        },
    }
}
