//! The catalogue's games, with their options, strategies and assumptions, as tables and JSON.

use serde_json::{Value, json};

use super::findings::TextTable;
use super::{Explain, Findings, words};
use crate::catalogue::{Catalogue, Entry, general_players};
use crate::engine::Question;
use crate::error::Result;
use crate::game::{GameSpec, OptionSpec, Role, Sides};
use crate::input::names;
use crate::players::StrategySpec;
use crate::study::games::{Games, GamesResult};

impl Explain for Games {
    fn explain(&self, result: GamesResult, catalogue: &Catalogue) -> Result<Findings> {
        let Some(game) = &self.game else { return Ok(all_games(catalogue.entries())) };
        let mut findings = one_game(catalogue.game(game)?);
        if let Some(example) = result.example {
            add_example(&mut findings, example);
        }
        Ok(findings)
    }
}

fn all_games(entries: &[Entry]) -> Findings {
    let games: Vec<Value> = entries.iter().map(game_json).collect();
    let mut findings =
        Findings::new("games", "Which games are there?".into(), &json!({ "games": games }));
    let row = |entry: &Entry| vec![entry.spec.name.clone(), seats(entry), entry.spec.about.clone()];
    findings.tables.push(TextTable::new(&["game", "seats", "about"], entries.iter().map(row)));
    findings
        .notes
        .push("`playtest games GAME` lists a game's options, strategies and assumptions.".into());
    findings
}

fn add_example(findings: &mut Findings, example: Question) {
    let (view, moves) = example.as_json;
    let shown = |data: &Value| names::shortened(&data.to_string(), 300);
    let fields = view
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, field)| vec![format!("view.{name}"), shown(field)]);
    findings.tables.push(TextTable::new(
        &["a script or bot gets", "for example"],
        fields.chain([vec!["moves".into(), shown(&moves)]]),
    ));
    findings.insert("example", json!({ "view": view, "moves": moves }));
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

/// Each team's seats, counted from 1, unless it is dealt.
fn teams(spec: &GameSpec) -> impl Iterator<Item = (&String, Option<Vec<usize>>)> {
    spec.teams.iter().zip(0..).map(|(name, place)| {
        let Sides::Teams(teams) = spec.game_type.sides else { return (name, None) };
        (name, Some((1..=spec.seats.1).filter(|seat| teams[seat - 1] == place).collect()))
    })
}

fn one_game(entry: &Entry) -> Findings {
    let spec = &entry.spec;
    let question = format!("{}, for {} players", spec.title(), seats(entry));
    let mut findings = Findings::new("games", question, &game_json(entry));
    findings.details.push(format!("{}.", spec.about));
    findings.details.extend(spec.has_no_decisions.then(|| words::no_decisions(entry)));
    if spec.game_type.sides == Sides::Cooperative {
        findings.details.push("It is co-operative: all win or lose together.".into());
    }
    if spec.game_type.payoffs.is_some() {
        findings.details.push("It is played for payoffs.".into());
    }
    let teams = teams(spec).map(|(name, seats)| {
        let listed = |seats: Vec<usize>| seats.iter().map(usize::to_string).collect::<Vec<_>>();
        vec![name.clone(), seats.map_or("dealt in play".into(), |seats| listed(seats).join(", "))]
    });
    let factions = spec.factions.iter().map(|name| vec![name.clone()]);
    let options = |heading: &str, options: Vec<&OptionSpec>| {
        let row = |option: &&OptionSpec| {
            vec![
                option.name.clone(),
                option.default.to_string(),
                option.kind.to_string(),
                option.about.clone(),
            ]
        };
        TextTable::new(&[heading, "default", "takes", "meaning"], options.iter().map(row))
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
        TextTable::new(&["strategy (-p)", "policy"], strategy_rows),
        options("for any player (-p NAME:KEY=VALUE)", spec.traits.iter().collect()),
        TextTable::new(&["team", "seats"], teams),
        TextTable::new(&["faction (-p NAME:faction=)"], factions),
        TextTable::new(&["item (worth, ban=)", "also called", "price"], items),
        TextTable::new(&["event", "counts"], events),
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

fn game_json(entry: &Entry) -> Value {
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
        "title": spec.title(),
        "about": spec.about,
        "seats": { "min": spec.seats.0, "max": spec.seats.1 },
        "options": options(&spec.options),
        "traits": options(&spec.traits),
        "decisions": !spec.has_no_decisions,
        "cooperative": spec.game_type.sides == Sides::Cooperative,
        "payoffs": spec.game_type.payoffs.is_some(),
        "teams": teams(spec).map(|(name, seats)| json!({ "name": name, "seats": seats })).collect::<Vec<_>>(),
        "factions": spec.factions.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>(),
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
