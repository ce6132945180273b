//! Who wins with whom, and the factions that are dealt to the seats.

use serde_json::Value as Json;

use super::{Part, check_distinct, check_name};
use crate::error::{Error, Result};
use crate::game::{MAX_SEATS, Sides};
use crate::script::cards::Cards;
use crate::script::code::Code;
use crate::script::instrument::{Argument, Use};

const HOW_TO_WRITE_TEAMS: &str = "write `teams = { odd = { 1, 3 }, even = { 2, 4 } }` for fixed teams, \
    or `teams = { \"spies\", \"loyal\" }` for teams that seats `join` in play.";

pub const SEEMS_COOPERATIVE: &str = "The game is co-operative, as every `win` names all the seats. \
    Write `cooperative = true` or `false` to settle it.";

/// The sides, and the names of the teams. `seats` are the fewest and the most.
pub fn sides(game: &Part, seats: (usize, usize)) -> Result<(Sides, Vec<String>)> {
    let is_cooperative = match game.get("cooperative") {
        Json::Null => false,
        Json::Bool(flag) => *flag,
        _ => return Err(game.wrong("cooperative", "true or false")),
    };
    match game.get("teams") {
        Json::Null if is_cooperative => Ok((Sides::Cooperative, Vec::new())),
        Json::Null => Ok((Sides::Competitive, Vec::new())),
        _ if is_cooperative => Err(Error::input("a game cannot both be `cooperative` and have `teams`")
            .fix("keep `cooperative` if all win or lose together, and `teams` if some play against others.")),
        Json::Object(_) => fixed_teams(game, seats),
        listed => Ok((Sides::DealtTeams, dealt_teams(listed)?)),
    }
}

/// Whether a script that does not say who its sides are can only be won by all or lost by all.
pub fn is_plainly_cooperative(game: &Part, (fewest, most): (usize, usize), code: &Code) -> bool {
    let names_all = |call: &Use| {
        let named = call.arguments.as_deref().unwrap_or_default();
        (1..=most).all(|seat| named.contains(&Argument::Number(seat as f64)))
    };
    ["cooperative", "teams"].iter().all(|key| game.get(key).is_null())
        && fewest == most
        && most > 1
        && code.uses("lose")
        && code.uses("win")
        && code.uses_of("win").iter().all(names_all)
        && !["draw", "win_highest", "win_team", "pay"].iter().any(|call| code.uses(call))
}

fn dealt_teams(listed: &Json) -> Result<Vec<String>> {
    let teams = names(listed, "teams", "team", HOW_TO_WRITE_TEAMS)?;
    if !(2..=MAX_SEATS).contains(&teams.len()) {
        return Err(Error::input(format!("`teams` must name from 2 to {MAX_SEATS} teams"))
            .fix("if all win or lose together, write `cooperative = true` in its place."));
    }
    Ok(teams)
}

/// Teams are in the order of their first seats.
fn fixed_teams(game: &Part, (fewest, most): (usize, usize)) -> Result<(Sides, Vec<String>)> {
    let listed = game.named("teams")?;
    check_distinct(listed.iter().map(|&(name, _)| name), "team")?;
    let mut team_of: [Option<&str>; MAX_SEATS] = [None; MAX_SEATS];
    for (name, members) in listed {
        let seats = seats_of(name, members)?;
        if seats.iter().all(|&seat| seat > most) {
            return Err(Error::input(format!(
                "the team `{name}` has nobody, as the game has at most {most} seats"
            ))
            .fix("give it a seat that is in play, or raise `seats`."));
        }
        for seat in seats {
            if let Some(other) = team_of[seat - 1].replace(name) {
                let place = match other == name {
                    true => format!("twice in the team `{name}`"),
                    false => format!("in both the teams `{other}` and `{name}`"),
                };
                return Err(Error::input(format!("seat {seat} is {place}"))
                    .fix("list each seat once, in one team."));
            }
        }
    }
    let mut teams: Vec<String> = Vec::new();
    let mut places = [0; MAX_SEATS];
    for (seat, name) in team_of[..most].iter().enumerate() {
        let name = name.ok_or_else(|| {
            Error::input(format!("seat {} is in no team", seat + 1)).fix(format!(
                "put each seat from 1 to {most} in a team. A seat that plays alone is a team of one."
            ))
        })?;
        if !teams.iter().any(|team| team == name) {
            teams.push(name.into());
        }
        places[seat] = teams.iter().take_while(|team| *team != name).count() as u8;
    }
    if places[..fewest].iter().all(|&team| team == 0) {
        let table = if fewest == 1 { "1 seat".into() } else { format!("{fewest} seats") };
        return Err(Error::input(format!("with {table}, only the team `{}` plays", teams[0]))
            .fix("seat two teams at the smallest table. If all win or lose together, write `cooperative = true`."));
    }
    Ok((Sides::Teams(places), teams))
}

fn seats_of(team: &str, members: &Json) -> Result<Vec<usize>> {
    let seat = |member: &Json| {
        let number = member.as_f64().filter(|number| number.fract() == 0.0)?;
        (1.0..=MAX_SEATS as f64).contains(&number).then_some(number as usize)
    };
    let seats = members.as_array().filter(|members| !members.is_empty());
    seats.and_then(|seats| seats.iter().map(seat).collect()).ok_or_else(|| {
        Error::input(format!("the team `{team}` must be a list of seats, from 1 to {MAX_SEATS}"))
            .fix(HOW_TO_WRITE_TEAMS)
    })
}

/// Those that the script lists by name, with no sheet.
pub fn listed_factions(declared: &Json) -> Result<Cards> {
    let listed = &declared["factions"];
    if listed.is_null() {
        return Ok(Cards::of_factions(Vec::new()));
    }
    let fix =
        "write `factions = { \"bears\", \"owls\" }`, or `factions = \"factions.csv\"` for a sheet.";
    names(listed, "factions", "faction", fix).map(Cards::of_factions)
}

/// There must be enough for the `most` seats.
pub fn check_factions(declared: &Json, factions: &Cards, most: usize) -> Result<()> {
    let count = factions.keys().count();
    if count < most && !declared["factions"].is_null() {
        return Err(Error::input(format!(
            "the game has more seats ({most}) than `factions` ({count})"
        ))
        .fix("each seat is dealt a different faction, so add factions or lower `seats`."));
    }
    Ok(())
}

fn names(listed: &Json, key: &str, noun: &str, fix: &str) -> Result<Vec<String>> {
    let texts: Option<Vec<&str>> =
        listed.as_array().and_then(|names| names.iter().map(Json::as_str).collect());
    let texts =
        texts.ok_or_else(|| Error::input(format!("`{key}` must be a list of names")).fix(fix))?;
    check_distinct(texts.iter().copied(), noun)?;
    texts.into_iter().map(|name| check_name(name).map(String::from)).collect()
}
