//! Trials by simulation. Games are doubled for as long as a trial is open.

use super::experiment::{Experiment, LEAST_GAMES};
use super::trial::{Conditions, Measured, Survey};
use crate::catalogue::Player;
use crate::engine::Measure;
use crate::engine::inspection::{CardGames, Intervention, Replays};
use crate::error::Result;
use crate::executor::Batch;
use crate::lab::Level;
use crate::lab::objective::Scale;
use crate::lab::sampling::TRAININGS;
use crate::stats::{self, Estimate, Signed};

/// One trial so far: its games with each training, and all the usual games beside them.
#[derive(Clone, Default)]
struct Progress {
    trainings: [Replays; TRAININGS],
    games: u64,
}

/// Whether games that took so many turns, and had no winner in this part, are no game without a card.
pub fn is_broken(
    lab: &Experiment,
    [turns, turns_without]: [f64; 2],
    [open, open_without]: [f64; 2],
) -> bool {
    turns_without >= 3.0 * turns || (lab.objective.sides > 1 && open_without >= open + 0.25)
}

impl Progress {
    fn measured(&self, lab: &Experiment, trial: &Intervention) -> Measured {
        let mut all = Replays::default();
        self.trainings.iter().for_each(|effect| all.merge(effect));
        let large = match lab.scale {
            Scale::Share { sides } => 1.0 / sides as f64,
            Scale::Gain { deviation } => 2.0 * deviation / lab.objective.sides as f64,
        };
        // A game in which a card is for sale, and too dear for anybody, counts as one that has it.
        let offered = all.gain.count as f64 / self.games as f64;
        let stocked = if let [card] = trial.cards[..] { lab.stock(card) } else { None };
        let part = stocked.map_or(1.0, |stocked| (offered / stocked).min(1.0));
        let gain = match all.gain.mean(large, lab.sampling.confidence) {
            Some(gain) => Some(self.widened(gain).scaled(part)),
            None => stocked.and_then(|stocked| {
                let games = libm::ceil(stocked * self.games as f64) as u64;
                Signed::zeros(games).mean(large, lab.sampling.confidence)
            }),
        };
        let within = |share: Estimate| match lab.scale {
            Scale::Share { .. } => share.clamped(0.0, 1.0),
            Scale::Gain { .. } => share,
        };
        let bites: u64 = all.instead.values().sum();
        let each = |sums: [u64; 2]| sums.map(|sum| sum as f64 / all.gain.count as f64);
        Measured {
            size: gain.map(|gain| within(gain.plus(lab.scale.even()))),
            leak: all.copies[1] as f64 / all.copies[0].max(1) as f64,
            instead: all
                .instead
                .iter()
                .find(|&(_, &times)| 5 * times >= 2 * bites)
                .map(|(&card, _)| card),
            breaks_the_game: all.turns[0] > 0
                && is_broken(lab, each(all.turns), each(all.undecided)),
            ..Measured::default()
        }
    }

    /// Two trainings differ by more than their games do, so each adds its distance from the mean.
    fn widened(&self, gain: Estimate) -> Estimate {
        let values = self.trainings.iter().filter_map(|effect| effect.gain.value());
        let distances = values.map(|value| value - gain.value);
        let (down, up) =
            distances.fold((0.0, 0.0), |(down, up): (f64, f64), by| (down.min(by), up.max(by)));
        Estimate { low: gain.low + down, high: gain.high + up, ..gain }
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
    let player = match lab.panel.level == Level::Learned && conditions.trained_for != *lab.rules {
        true => lab.entry.player(&player.retyped(["adapt=briefly".into()]))?,
        false => player.clone(),
    };
    let (table, sampling) =
        (lab.under(&conditions.trained_for).table(&player, &player), lab.fresh_sampling());
    let budget = (part.min(lab.part_left()) * lab.budget as f64) as u64;
    let mut progress = vec![Progress::default(); trials.len()];
    let mut open = Vec::from_iter(0..trials.len());
    let (mut usual, mut finished) = (CardGames::default(), 0);
    let mut games = 0..(budget / (12 * (1 + trials.len() as u64))).max(LEAST_GAMES);
    loop {
        let lens = lab.lens(conditions, open.iter().map(|&place| trials[place].clone()).collect());
        let batch = Batch { lens, ..Batch::new(vec![table.clone()], sampling.seed, games.clone()) };
        let played = sampling.play(lab.executor, batch)?.0;
        lab.executor.go_on()?;
        let spent = usual.played;
        for (training, joint) in played.into_iter().enumerate() {
            let mut seen = joint.inspection.cards;
            for (&place, effect) in open.iter().zip(std::mem::take(&mut seen.effects)) {
                progress[place].trainings[training].merge(&effect);
                progress[place].games += seen.games;
            }
            finished += joint.tallies[0].sums(Measure::Finished).sum as u64;
            usual.merge(&seen);
        }
        let before = open.len();
        open.retain(|&place| is_open(place, &progress[place].measured(lab, &trials[place])));
        // The games for one usual game, if the trials that are left cost what the others did.
        let replays = (usual.played - spent) as f64 / (games.end - games.start) as f64 - 1.0;
        let cost = 1.0 + replays * open.len() as f64 / before.max(1) as f64;
        let more = games.end.min((budget.saturating_sub(usual.played) as f64 / cost) as u64);
        if open.is_empty() || 4 * more < games.end {
            break;
        }
        games = games.end..games.end + more;
    }
    lab.played.set(lab.played.get() + usual.played);
    let unfinished = stats::rate(usual.games - finished, usual.games, sampling.confidence);
    let trials = progress.iter().zip(trials).map(|(progress, trial)| progress.measured(lab, trial));
    Ok(Survey { trials: trials.collect(), usual, unfinished })
}
