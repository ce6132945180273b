//! From a training to the tables at which it is done.

use crate::learn::Arena;
use crate::solve::Limits;
use std::sync::Arc;

use super::Entry;
use super::learners::Task;
use super::seating::seatings;
use crate::error::Result;
use crate::game::{PlayerConfig, Seat, Settings};
use crate::learn::{Environment, Environments, Trained, teaching};
use crate::players::Playbook;
use crate::players::filter::{Plan, Takes};
use crate::players::learned::Context;

/// Sets the task's tables up, and hands them to `work`.
pub fn in_arena<G: Playbook>(
    entry: &Entry,
    task: &Task,
    build: &dyn Fn(&Settings, &[PlayerConfig]) -> G,
    (limits, work): Work,
) -> Result<Trained> {
    let (mut variant, rules) = (task.variant.clone(), &task.variant.rules);
    if let Some(decks) = entry.spec.decks.as_ref().filter(|_| task.rivals.is_none()) {
        let pool = decks.for_training(task.practice.last());
        variant.players.iter_mut().for_each(|player| player.config.decks = Some(pool.clone()));
    }
    let variant = &variant;
    let (seatings, configs) = (seatings(entry, variant, build, limits)?, entry.configs(variant));
    let (rotation, max_turns) = (variant.rotation(), rules.max_turns());
    let order = |shift| Seat::all(rotation.seats).map(move |seat| rotation.player_at(seat, shift));
    let seated = |shift| Vec::from_iter(order(shift).map(|player| configs[player].clone()));
    let is_rival = |player: usize| task.rivals.as_ref().is_some_and(|rivals| rivals[player]);
    let environment = |shift: usize| Environment {
        game: &seatings[shift].game,
        context: Context::new(&seated(shift)),
        players: (order(shift).zip(&seatings[shift].players))
            .map(|(player, agent)| is_rival(player).then_some(agent))
            .collect(),
        dearer: Vec::new(),
        spoiler: None,
    };

    let is_taught = task.is_taught && !task.is_spoiler;
    // Varied decks bring every card into play, so no plan is needed to practise one.
    let cards =
        if entry.spec.decks.is_some() && !is_taught { Vec::new() } else { entry.spec.cards() };
    let find = || Takes::find(&seatings[0].game, &entry.spec, rotation.seats, max_turns);
    let takes = Arc::new(match is_taught {
        true => find(),
        false if cards.is_empty() || task.base(entry).is_some() => Takes::default(),
        false => find().without_answers(),
    });
    // A rival is made for one set of rules.
    let lists = teaching::price_lists(
        if is_taught && task.rivals.is_none() { &cards } else { &[] },
        rules,
        task.seed,
        task.games_going_on(entry),
    );
    let repriced =
        Vec::from_iter((lists.iter().zip((0..rotation.games).cycle())).map(|(list, shift)| {
            (build(list, &seated(shift)), teaching::dearer(&cards, rules, list), shift)
        }));
    let environments = match repriced.is_empty() {
        _ if task.is_spoiler => (0..rotation.games)
            .flat_map(|shift| Seat::all(rotation.seats).map(move |seat| (shift, seat)))
            .map(|(shift, seat)| {
                let usual = environment(shift);
                Environment {
                    context: usual.context.with_spoiler(seat),
                    spoiler: Some(seat),
                    ..usual
                }
            })
            .collect(),
        true => (0..rotation.games).map(environment).collect(),
        false => (repriced.iter())
            .flat_map(|(game, dearer, shift)| {
                [
                    environment(*shift),
                    Environment { game, dearer: dearer.clone(), ..environment(*shift) },
                ]
            })
            .collect(),
    };
    let edited = task.edited(entry);
    let selections = if is_taught { takes.selections(&entry.spec, rules) } else { Vec::new() };
    let favoured = (0..takes.keys.len().min(selections.len()))
        .filter(|&subject| edited.contains(&selections[subject].name))
        .collect();
    let filter = |(plan, _): &(Plan, _)| entry.plan_filter(plan, &seatings[0].game, rules);
    let plan = task.plan.as_ref().map(filter).transpose()?;
    let cards = cards.iter().map(|card| card.name.clone()).collect();
    work(&Environments { environments, max_turns, cards, takes, is_taught, favoured, plan })
}

pub(super) type Work<'a> = (&'a Limits, &'a dyn Fn(&dyn Arena) -> Result<Trained>);
