//! Trials by simulation. Games are doubled for as long as a trial is open. As the budget runs out, the dearest trials stop first.

use super::appeal::{appeal, crowding};
use super::experiment::{Experiment, LEAST_GAMES};
use super::trial::{Conditions, FINEST, Measured, Survey};
use crate::catalogue::Player;
use crate::engine::Measure;
use crate::engine::inspection::{CardGames, Intervention, InterventionKind, Replays};
use crate::error::Result;
use crate::executor::Batch;
use crate::lab::objective::Scale;
use crate::lab::sampling::TRAININGS;
use crate::lab::verdict::Uses;
use crate::stats::{self, Estimate, Signed};

/// The most of what is left of a budget that one round of games may take.
const AT_ONCE: f64 = 0.75;

/// One trial so far: its games with each training, and all the usual games beside them.
#[derive(Clone, Default)]
struct Progress {
    trainings: [Replays; TRAININGS],
    games: u64,
}

impl Progress {
    /// The games that are played again for one usual game.
    fn cost(&self) -> f64 {
        self.trainings.iter().map(|effect| effect.played).sum::<u64>() as f64 / self.games as f64
    }

    /// `usual` has the usual games of each training.
    fn measured(&self, lab: &Experiment, trial: &Intervention, usual: &[CardGames]) -> Measured {
        let mut all = Replays::default();
        self.trainings.iter().for_each(|effect| all.merge(effect));
        let (cards, even) = (&trial.cards[..], lab.scale.even());
        let is_of_uses = trial.kind == InterventionKind::DenyOnce;
        let uses = if is_of_uses {
            (all.copies[0] as f64 / all.gain.count.max(1) as f64).max(1.0)
        } else {
            1.0
        };
        let large = match lab.scale {
            Scale::Share { sides } => 1.0 / sides as f64,
            Scale::Gain { deviation } => 2.0 * deviation / lab.objective.sides as f64,
        };
        // A game in which a card is for sale, and too dear for anybody, counts as one that has it.
        let offered = all.gain.count as f64 / self.games as f64;
        let stocked = match *cards {
            [card] if card < lab.cards.len() && trial.kind != InterventionKind::ForceAlone => {
                lab.stock(card)
            }
            _ => None,
        };
        let part = stocked.map_or(1.0, |stocked| (offered / stocked).min(1.0));
        let of_games = all.gain.mean(large * uses, lab.sampling.confidence);
        let gain = match of_games {
            Some(gain) => Some(
                gain.widened_by(self.trainings.iter().filter_map(|effect| effect.gain.value()))
                    .scaled(part),
            ),
            None => stocked.and_then(|stocked| {
                let games = libm::ceil(stocked * self.games as f64) as u64;
                Signed::zeros(games).mean(large, lab.sampling.confidence)
            }),
        };
        let within = |share: Estimate| match lab.scale {
            Scale::Share { .. } => share.clamped(0.0, 1.0),
            Scale::Gain { .. } => share,
        };
        let has_a_price = lab.cards.get(cards[0]).is_some_and(|card| !card.prices.is_empty());
        let of_uses = |gain: Estimate| {
            Some(Uses { worth: gain.plus(even), crowding: crowding(usual, cards)? })
        };
        Measured {
            size: gain.map(|gain| within(gain.scaled(1.0 / uses).plus(even))),
            noise: of_games
                .map(|gain| gain.margin() * part / uses)
                .or(gain.map(|gain| gain.margin())),
            leak: all.copies[1] as f64 / all.copies[0].max(1) as f64,
            instead: all
                .instead
                .iter()
                .find(|&(_, &times)| 2 * times > all.instead.values().sum())
                .map(|(&answer, _)| answer),
            appeal: appeal(usual, cards, has_a_price),
            uses: gain.filter(|_| is_of_uses).and_then(of_uses),
            ..Measured::default()
        }
    }
}

pub fn measure(
    lab: &Experiment,
    player: &Player,
    conditions: &Conditions,
    trials: &[Intervention],
    part: f64,
    is_open: &dyn Fn(usize, &Measured) -> bool,
) -> Result<Survey> {
    let player = match conditions.trained_for != *lab.rules {
        true => lab.entry.adapting(player, "briefly", lab.rules)?,
        false => player.clone(),
    };
    let table = lab.entry.playable(&lab.under(&conditions.trained_for).table(&player, &player)).0;
    let (mut budget, sampling) = (lab.games_for(part), lab.fresh_sampling());
    let mut progress = vec![Progress::default(); trials.len()];
    let mut open = Vec::from_iter(0..trials.len());
    let (mut usual, mut by_training, mut finished) = (CardGames::default(), Vec::new(), 0);
    let mut games = 0..(budget / (12 * (1 + trials.len() as u64))).max(LEAST_GAMES);
    loop {
        let lens = lab.lens(conditions, open.iter().map(|&place| trials[place].clone()).collect());
        let batch = Batch { lens, ..Batch::new(vec![table.clone()], sampling.seed, games.clone()) };
        let played = sampling.play(lab.executor, batch)?.0;
        lab.executor.go_on()?;
        by_training.resize_with(played.len(), CardGames::default);
        for (training, joint) in played.into_iter().enumerate() {
            let mut seen = joint.inspection.cards;
            for (&place, effect) in open.iter().zip(std::mem::take(&mut seen.effects)) {
                progress[place].trainings[training].merge(&effect);
                progress[place].games += seen.games;
            }
            finished += joint.tallies[0].sums(Measure::Finished).sum as u64;
            usual.merge(&seen);
            by_training[training].merge(&seen);
        }
        // The first games are played whatever they cost, and must leave something for the trials that cost little.
        if games.start == 0 {
            budget = budget.max(usual.played + usual.played / 4);
        }
        open.retain(|&place| {
            let measured = progress[place].measured(lab, &trials[place], &by_training);
            let measured = Measured { has_games_to_spare: 3 * usual.played < budget, ..measured };
            // More games do not narrow what the trainings differ by.
            let can_narrow = |(size, noise): (Estimate, f64)| {
                noise > lab.within(FINEST).max(size.margin() / 3.0)
            };
            is_open(place, &measured) && measured.size.zip(measured.noise).is_none_or(can_narrow)
        });
        let affordable = |open: &[usize]| {
            let cost = 1.0 + open.iter().map(|&place| progress[place].cost()).sum::<f64>();
            // A card that is hardly ever taken only needs more of the usual games, and is not left undecided for want of those.
            let budget = if cost < 1.1 { budget + budget / 2 } else { budget };
            games.end.min((AT_ONCE * budget.saturating_sub(usual.played) as f64 / cost) as u64)
        };
        while 4 * affordable(&open) < games.end
            && let Some(&dearest) = open
                .iter()
                .max_by(|&&one, &&other| progress[one].cost().total_cmp(&progress[other].cost()))
        {
            open.retain(|&place| place != dearest);
        }
        if open.is_empty() {
            break;
        }
        let more = affordable(&open);
        games = games.end..games.end + more;
    }
    lab.played.set(lab.played.get() + usual.played);
    let unfinished = stats::rate(usual.games - finished, usual.games, sampling.confidence);
    let trials = progress
        .iter()
        .zip(trials)
        .map(|(progress, trial)| progress.measured(lab, trial, &by_training));
    Ok(Survey { trials: trials.collect(), usual, unfinished })
}
