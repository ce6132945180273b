//! From a variant to a matchup: its rules and players built for each order of seats, with solved
//! players solved.

use super::{Entry, PlayerKind, Variant};
use crate::engine::{Agent, Matchup, MatchupSetup, Seating, TypedMatchup, needs_endings};
use crate::error::{Error, Result};
use crate::game::{Playable, PlayerConfig, Seat, Settings};
use crate::players::Playbook;
use crate::players::filter::Following;
use crate::players::learned::{Context, Learned};
use crate::script::External;
use crate::solve::Limits;

pub fn matchup<G: Playbook>(
    entry: &Entry,
    variant: &Variant,
    build: &dyn Fn(&Settings, &[PlayerConfig]) -> G,
    limits: &Limits,
) -> Result<Box<dyn Matchup>> {
    let seatings = seatings(entry, variant, build, limits)?;
    let why_not_exact = why_not_exact(&seatings[0].game, variant);
    let setup = MatchupSetup {
        rotation: variant.rotation(),
        max_turns: variant.rules.max_turns(),
        events: entry.spec.events.len(),
        watch: variant.watch,
        needs_endings: needs_endings(&entry.spec),
    };
    Ok(Box::new(TypedMatchup::new(seatings, why_not_exact, setup)))
}

/// Why the choices at this table cannot be told from the solver's keys, if they cannot.
fn why_not_exact(game: &impl Playable, variant: &Variant) -> Option<Error> {
    variant.players.iter().find_map(|player| match player.kind {
        _ if !player.plan.is_empty() => {
            Some(Error::unsolvable("a plan goes by the turn, which the solver does not keep"))
        }
        PlayerKind::External(External::Bot(_), _) => {
            Some(Error::unsolvable("a bot's choices cannot be listed"))
        }
        PlayerKind::External(..) if !game.keys_keep_views() => {
            Some(Error::unsolvable("a script is shown more of a position than the solver keeps"))
        }
        PlayerKind::Learned(_) if !game.keys_keep_views() => {
            Some(Error::unsolvable("`learned` is shown more of a position than the solver keeps"))
        }
        _ => None,
    })
}

/// One for each game of a rotation.
pub fn seatings<G: Playbook>(
    entry: &Entry,
    variant: &Variant,
    build: &dyn Fn(&Settings, &[PlayerConfig]) -> G,
    limits: &Limits,
) -> Result<Vec<Seating<G>>> {
    variant.check_factions(&entry.spec)?;
    let (rotation, configs) = (variant.rotation(), entry.configs(variant));
    if rotation.seats > 1 && variant.players.iter().all(|player| player.kind == PlayerKind::Exploit)
    {
        return Err(Error::input("`exploit` replies to another player, and there is none")
            .fix("name that player too, as in `-p exploit -p random`, or use `optimal`."));
    }
    // Bounds that these players never reach change no game, and let positions be numbered.
    let (bounded, felt) = entry.bounded(variant, Entry::LEAST_LEVEL);
    let rules = if felt.is_empty() { &bounded.rules } else { &variant.rules };

    let order = |shift| Seat::all(rotation.seats).map(move |seat| rotation.player_at(seat, shift));
    let seated =
        |shift| order(shift).map(|player| configs[player].clone()).collect::<Vec<PlayerConfig>>();
    let games: Vec<G> = (0..rotation.games).map(|shift| build(rules, &seated(shift))).collect();
    let needs_values = variant.players.iter().any(|player| player.kind == PlayerKind::AnyBest);
    let with_values = needs_values.then(|| limits.left_for_values());
    let limits = with_values.as_ref().unwrap_or(limits);
    let solve = |shifts: &[usize], against: String, given: &[Option<&Agent<G>>]| {
        // Seatings that neither the rules nor the keys can tell apart are one problem.
        let by_player = games[0].keys_follow_players();
        let as_told = |PlayerConfig { player, bans, traits, faction, decks }| {
            (by_player.then_some(player), bans, traits, faction, decks)
        };
        let seats: Vec<_> = shifts.iter().flat_map(|&shift| seated(shift)).map(as_told).collect();
        let problem =
            format!("{} {rules:?} {seats:?} against {against}", entry.fingerprint.of_code);
        let games: Vec<&G> = shifts.iter().map(|&shift| &games[shift]).collect();
        entry.policies.agent(problem, &games, given, rules.max_turns(), limits)
    };
    let players = |(shift, game): (usize, &G)| {
        let kinds: Vec<&PlayerKind> =
            order(shift).map(|player| &variant.players[player].kind).collect();
        let shared = rotation.games == 2 && game.keys_follow_players();
        let shifts = if shared { &[0, 1][..] } else { &[shift] };
        let chooser = |(kind, place): (&&PlayerKind, usize)| match kind {
            PlayerKind::Learned(learner) => {
                let trained = entry.trained(variant, place, limits)?.expect("it is learned");
                let (search, context) =
                    (learner.parameters.whole("search"), Context::new(&seated(shift)));
                let seat = Seat::all(rotation.seats)
                    .find(|&seat| rotation.player_at(seat, shift) == place);
                let spoiler = seat.filter(|_| learner.parameters.word("spoiler") == "on");
                let context = spoiler.map_or(context.clone(), |seat| context.with_spoiler(seat));
                let network = (trained.network.clone(), trained.scale);
                Ok(Some(Agent::Learned(
                    Learned::new(network, context, search, rules.max_turns()).into(),
                )))
            }
            PlayerKind::Optimal => {
                solve(shifts, "the best".into(), &vec![None; kinds.len()]).map(Some)
            }
            PlayerKind::AnyBest => solve(shifts, "the best".into(), &vec![None; kinds.len()])?
                .with_any_best_move(game, kinds.len(), if shared { shift } else { 0 })
                .map(Some),
            _ => Ok(kind.agent(game, &entry.strategies, (&variant.game, rules, rotation.seats))),
        };
        let mut players: Vec<Option<Agent<G>>> =
            kinds.iter().zip(order(shift)).map(chooser).collect::<Result<_>>()?;
        while let Some(seat) = players.iter().position(Option::is_none) {
            why_not_exact(game, variant).map_or(Ok(()), Err)?;
            let given: Vec<_> = players.iter().map(Option::as_ref).collect();
            players[seat] = Some(solve(&[shift], format!("{kinds:?}"), &given)?);
        }
        let with_plan = |(player, place): (Agent<G>, usize)| match &variant.players[place].plan {
            plan if plan.is_empty() => Ok(player),
            plan => {
                let plan = entry.plan_filter(plan, game, &variant.rules)?;
                Ok(Agent::Following(Following { plan, player, seats: rotation.seats }.into()))
            }
        };
        players.into_iter().flatten().zip(order(shift)).map(with_plan).collect()
    };
    let players: Vec<Vec<Agent<G>>> =
        games.iter().enumerate().map(players).collect::<Result<_>>()?;
    Ok(games.into_iter().zip(players).map(|(game, players)| Seating { game, players }).collect())
}
