//! From a variant to a matchup: its rules and players built for each order of seats, with solved
//! players solved.

use super::{Entry, Mind, Variant};
use crate::engine::{Chooser, MatchupSetup, Seated, Seating, Table};
use crate::error::{Error, Result};
use crate::game::{Playable, Seat, Settings, Sitter};
use crate::players::Playbook;
use crate::players::mcts::Mcts;
use crate::script::{Outside, Outsider};
use crate::solve::{Limits, Policy};

pub fn matchup<G: Playbook>(
    entry: &Entry,
    variant: &Variant,
    build: &dyn Fn(&Settings, &[Sitter]) -> G,
    limits: &Limits,
) -> Result<Box<dyn Table>> {
    let seatings = seatings(entry, variant, build, limits)?;
    let opacity = opacity(&seatings[0].game, variant);
    let setup = MatchupSetup {
        rotation: variant.rotation(),
        max_turns: variant.rules.max_turns(),
        events: entry.spec.events.len(),
        watch: variant.watch,
        is_beyond_shares: entry.game_type.beyond_shares().is_some(),
    };
    Ok(Box::new(Seated::new(seatings, opacity, setup)))
}

/// Why the choices at this table cannot be told from the solver's keys, if they cannot.
fn opacity(game: &impl Playable, variant: &Variant) -> Option<Error> {
    variant.players.iter().find_map(|player| match player.mind {
        Mind::Outside(Outside::Bot(_), _) => {
            Some(Error::unsolvable("a bot's choices cannot be listed"))
        }
        Mind::Outside(..) if !game.keys_keep_views() => {
            Some(Error::unsolvable("a script is shown more of a position than the solver keeps"))
        }
        _ => None,
    })
}

/// One for each game of a rotation.
pub fn seatings<G: Playbook>(
    entry: &Entry,
    variant: &Variant,
    build: &dyn Fn(&Settings, &[Sitter]) -> G,
    limits: &Limits,
) -> Result<Vec<Seating<G>>> {
    let (rotation, sitters) = (variant.rotation(), entry.sitters(variant));
    if rotation.seats > 1 && variant.players.iter().all(|player| player.mind == Mind::Exploit) {
        return Err(Error::input("`exploit` replies to another player, and there is none")
            .fix("name that player too, as in `-p exploit -p random`, or use `optimal`."));
    }
    // Bounds that these players never reach change no game, and let positions be numbered.
    let (bounded, felt) = entry.bounded(variant, Entry::LEAST_LEVEL);
    let rules = if felt.is_empty() { &bounded.rules } else { &variant.rules };

    let order = |shift| Seat::all(rotation.seats).map(move |seat| rotation.player_at(seat, shift));
    let seated =
        |shift| order(shift).map(|player| sitters[player].clone()).collect::<Vec<Sitter>>();
    let games: Vec<G> = (0..rotation.games).map(|shift| build(rules, &seated(shift))).collect();
    let solve = |shifts: &[usize], against: String, given: &[Option<&Chooser<G>>]| {
        // Seatings that neither the rules nor the keys can tell apart are one problem.
        let by_player = games[0].keys_follow_players();
        let as_told = |Sitter { player, bans, traits }| (by_player.then_some(player), bans, traits);
        let seats: Vec<_> = shifts.iter().flat_map(|&shift| seated(shift)).map(as_told).collect();
        let problem = format!("{rules:?} {seats:?} against {against}");
        let games: Vec<&G> = shifts.iter().map(|&shift| &games[shift]).collect();
        let solve = |limits: &Limits| Policy::solve(&games, given, rules.max_turns(), limits);
        entry.policies.get_or_solve(problem, limits, solve).map(Chooser::Solved)
    };
    let players = |(shift, game): (usize, &G)| {
        let minds: Vec<&Mind> = order(shift).map(|player| &variant.players[player].mind).collect();
        let shared = rotation.games == 2 && game.keys_follow_players();
        let shifts = if shared { &[0, 1][..] } else { &[shift] };
        let chooser = |mind: &&Mind| {
            Ok(match mind {
                Mind::Own { name, parameters } => {
                    Some(Chooser::Own(game.strategy(name, parameters)))
                }
                Mind::Random => Some(Chooser::Random),
                Mind::Search(parameters) => {
                    let usual = entry.strategies.first().map(|usual| {
                        game.strategy(&usual.name, &Settings::defaults(&usual.parameters))
                    });
                    Some(Chooser::Search(Box::new(Mcts::new(
                        parameters,
                        usual,
                        rotation.seats,
                        rules.max_turns(),
                    ))))
                }
                Mind::Optimal => Some(solve(shifts, "the best".into(), &vec![None; minds.len()])?),
                Mind::Outside(outside, parameters) => Some(Chooser::Outside(Box::new(
                    Outsider::new(outside, parameters, (&variant.game, rules, rotation.seats)),
                ))),
                Mind::Exploit => None,
            })
        };
        let mut players: Vec<Option<Chooser<G>>> =
            minds.iter().map(chooser).collect::<Result<_>>()?;
        while let Some(seat) = players.iter().position(Option::is_none) {
            opacity(game, variant).map_or(Ok(()), Err)?;
            let given: Vec<_> = players.iter().map(Option::as_ref).collect();
            players[seat] = Some(solve(&[shift], format!("{minds:?}"), &given)?);
        }
        Ok(players.into_iter().flatten().collect())
    };
    let players: Vec<Vec<Chooser<G>>> =
        games.iter().enumerate().map(players).collect::<Result<_>>()?;
    Ok(games.into_iter().zip(players).map(|(game, players)| Seating { game, players }).collect())
}
