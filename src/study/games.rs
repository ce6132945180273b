//! `games`: which games, options, strategies and assumptions are there?

use serde_json::{Value, json};

use crate::catalogue::{Entry, general_players};
use crate::error::Result;
use crate::executor::Executor;
use crate::explain::findings::Table;
use crate::explain::{Answer, Findings, words};
use crate::failure::caught;
use crate::game::{OptionSpec, Role, Seat};
use crate::input::names;
use crate::sim::{Question, Seed};
use crate::strategy::StrategySpec;

/// With no game, all of them in brief.
pub struct Games {
    pub game: Option<String>,
}

impl Answer for Games {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        if let Some(game) = &self.game {
            let entry = executor.catalogue.game(game)?;
            let mut findings = one_game(entry);
            if let Some(Question { as_json: (view, moves), .. }) =
                caught(|| example(entry, executor))??
            {
                let shown = |data: &Value| names::shortened(&data.to_string(), 300);
                let fields = view
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, field)| vec![format!("view.{name}"), shown(field)]);
                findings.tables.push(Table::new(
                    &["a script or bot gets", "for example"],
                    fields.chain([vec!["moves".into(), shown(&moves)]]),
                ));
                findings.insert("example", json!({ "view": view, "moves": moves }));
            }
            return Ok(findings);
        }
        let entries = executor.catalogue.entries();
        let games: Vec<Value> = entries.iter().map(declared).collect();
        let mut findings =
            Findings::new("games", "Which games are there?".into(), &json!({ "games": games }));
        let row =
            |entry: &Entry| vec![entry.spec.name.clone(), seats(entry), entry.spec.about.clone()];
        findings.tables.push(Table::new(&["game", "seats", "about"], entries.iter().map(row)));
        findings.notes.push(
            "`playtest games GAME` lists a game's options, strategies and assumptions.".into(),
        );
        Ok(findings)
    }
}

/// An early choice in a game between default players.
fn example(entry: &Entry, executor: &Executor) -> Result<Option<Question>> {
    const STEPS: usize = 200;
    let table =
        executor.seat(&entry.variant(entry.spec.defaults(), &[entry.default_player()], "")?)?;
    let mut sitting = table.sit(Seed::USUAL, 0);
    for _ in 0..STEPS {
        if sitting.result().is_some() {
            break;
        }
        if let question @ Some(_) =
            sitting.question(Seat::FIRST).filter(|question| question.moves.len() > 1)
        {
            return Ok(question);
        }
        sitting.step(None);
    }
    Ok(None)
}

fn seats(entry: &Entry) -> String {
    match entry.spec.seats {
        (fewest, most) if fewest < most => format!("{fewest} to {most}"),
        (seats, _) => seats.to_string(),
    }
}

fn strategies(entry: &Entry) -> Vec<StrategySpec> {
    let mut strategies = [entry.strategies.clone(), general_players()].concat();
    strategies
        .retain(|strategy| !entry.spec.has_no_decisions || strategy.name == entry.default_player());
    strategies
}

fn one_game(entry: &Entry) -> Findings {
    let spec = &entry.spec;
    let question = format!("{}, for {} players", words::capitalised(&spec.name), seats(entry));
    let mut findings = Findings::new("games", question, &declared(entry));
    findings.answer.push(format!("{}.", spec.about));
    findings.answer.extend(spec.has_no_decisions.then(|| words::no_decisions(entry)));
    let options = |heading: &str, options: Vec<&OptionSpec>| {
        let row = |option: &&OptionSpec| {
            vec![
                option.name.clone(),
                option.default.to_string(),
                option.kind.to_string(),
                option.about.clone(),
            ]
        };
        Table::new(&[heading, "default", "takes", "meaning"], options.iter().map(row))
    };
    let with_role =
        |is: fn(&Role) -> bool| spec.options.iter().filter(|option| is(&option.role)).collect();
    let strategy_rows = strategies(entry).into_iter().flat_map(|strategy| {
        let default = if strategy.name == entry.default_player() { " (the default)" } else { "" };
        let parameters = strategy.parameters.into_iter().map(|parameter| {
            vec![
                format!("  {}={}", parameter.name, parameter.default),
                format!("{}: {}", parameter.about, parameter.kind),
            ]
        });
        std::iter::once(vec![strategy.name, format!("{}{default}", strategy.about)])
            .chain(parameters)
    });
    let items = spec
        .items
        .iter()
        .map(|item| vec![item.name.clone(), item.aliases.join(", "), item.price.clone()]);
    let events = spec.events.iter().map(|event| vec![event.name.clone(), event.about.clone()]);
    findings.tables = vec![
        options("option (--set)", with_role(|role| *role == Role::Rule)),
        options("reading (--set)", with_role(|role| matches!(role, Role::Reading(_)))),
        options("estimate (--set)", with_role(|role| matches!(role, Role::Estimate(_)))),
        Table::new(&["strategy (-p)", "policy"], strategy_rows),
        options("for any player (-p NAME:KEY=VALUE)", spec.traits.iter().collect()),
        Table::new(&["item (worth, ban=)", "also called", "price"], items),
        Table::new(&["event", "counts"], events),
    ];
    findings.tables.retain(|table| !table.rows.is_empty());
    if spec.options.iter().any(|option| option.role != Role::Rule) {
        findings
            .notes
            .push("A reading settles a point that the published rules leave open.".into());
    }
    findings
        .notes
        .extend(spec.assumptions.iter().map(|assumption| format!("We assume: {assumption}")));
    findings.notes.extend(spec.caveat.clone());
    findings
}

fn declared(entry: &Entry) -> Value {
    let options = |options: &[OptionSpec]| -> Vec<Value> {
        let option = |option: &OptionSpec| {
            json!({
                "name": option.name, "about": option.about, "default": option.default, "takes": option.kind,
                "reading": matches!(option.role, Role::Reading(_)), "other_readings": option.plausible().skip(1).collect::<Vec<_>>(),
            })
        };
        options.iter().map(option).collect()
    };
    let spec = &entry.spec;
    json!({
        "game": spec.name,
        "about": spec.about,
        "seats": { "min": spec.seats.0, "max": spec.seats.1 },
        "options": options(&spec.options),
        "traits": options(&spec.traits),
        "decisions": !spec.has_no_decisions,
        "default_player": entry.default_player(),
        "strategies": strategies(entry).iter().map(|strategy| {
            json!({ "name": strategy.name, "about": strategy.about, "parameters": options(&strategy.parameters) })
        }).collect::<Vec<_>>(),
        "items": spec.items.iter().map(|item| {
            json!({ "name": item.name, "aliases": item.aliases, "price_option": item.price })
        }).collect::<Vec<_>>(),
        "events": spec.events.iter().map(|event| json!({ "name": event.name, "about": event.about })).collect::<Vec<_>>(),
        "assumptions": spec.assumptions,
        "caveat": spec.caveat,
    })
}
