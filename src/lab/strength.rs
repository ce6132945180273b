//! Whether a learned player is strong enough for a verdict to rest on it.
//!
//! A training slows down as its budget runs out, so its last games always look level. It is set against
//! a separate training with a quarter of its games instead, and against other players.

use super::objective::{Advantage, Objective, Scale};
use super::{Effort, Sampling};
use crate::catalogue::{Entry, Player, PlayerKind, Variant};
use crate::engine::Measure;
use crate::error::Result;
use crate::executor::Executor;
use crate::game::Settings;
use crate::stats::{Confidence, Estimate};

/// The shorter training has one part in this many of the games.
const SHORTER: u64 = 4;
/// The seed of the shorter training differs from the learner's by this bit.
const APART: u32 = 1 << 16;
/// Multiples of an even share. With two seats, they are 53% and 51%.
const IMPROVING: f64 = 1.06;
const BEATEN: f64 = 1.02;
/// The games of each contest, unless a number is asked for.
const GAMES: u64 = 4000;
/// The stage of a search whose seed the contests take.
const STAGE: u64 = 1 << 21;

/// One player against a table of another or, where all win together, a table of each.
#[derive(Debug, Clone)]
pub struct Contest {
    pub player: Player,
    pub others: Player,
    /// The player's share, or else its gain in win rate or payoff. `None` if no game finished.
    pub size: Option<Estimate>,
}

#[derive(Debug, Clone)]
pub struct LearnerStrength {
    pub objective: Objective,
    pub scale: Scale,
    /// The games that it was trained on.
    pub trained_on: u64,
    /// The learner against the shorter training.
    pub progress: Contest,
    /// Each rival against the learner.
    pub challenges: Vec<Contest>,
}

/// Why a verdict that rests on the learner is not sound.
#[derive(Debug, Clone, Copy)]
pub enum Doubt<'a> {
    StillImproving(&'a Contest),
    /// To the rival that does best.
    Loses(&'a Contest),
}

/// The game's own strategies, and `random`.
pub fn usual_rivals(entry: &Entry) -> Result<Vec<Player>> {
    let own = entry.strategies.iter().map(|strategy| strategy.name.as_str());
    own.filter(|&name| name != "random").chain(["random"]).map(|name| entry.player(name)).collect()
}

impl LearnerStrength {
    /// `learner` is a `learned` player. This takes its training, and one of a quarter the length.
    pub fn measure(
        executor: &Executor,
        entry: &Entry,
        rules: &Settings,
        (learner, rivals): (&Player, &[Player]),
        sampling: Sampling,
    ) -> Result<Self> {
        let objective = Objective::of(&entry.spec, entry.seats(rules)).with_no_lone_share();
        let games = if let Effort::Games(games) = sampling.effort { games } else { GAMES };
        let confidence = Confidence::USUAL.shared_by(1 + rivals.len());
        let sampling = Sampling { confidence, ..sampling.for_search(STAGE, games) };
        let table = |players| objective.variant(&entry.spec.name, rules, players);
        let play = |variant: &Variant, sampling: Sampling| {
            let variant = entry.playable(variant).0;
            let sample = sampling.sample(executor, &variant, &[Measure::PlayerPoints(0)])?;
            executor.go_on().map(|()| sample)
        };

        let own_table = table([learner; 2]);
        let trained = executor.trained(&own_table)?;
        let budget = learner.parameters().limit("games").map_or(trained.games, u64::from);
        let shorter = entry.retrained(learner, budget / SHORTER, trained.origin.seed ^ APART)?;
        let contest = |player: &Player, others: &Player| {
            let tables = [player, others]
                .map(|first| objective.variant(&entry.spec.name, rules, [first, others]));
            let Advantage { size, .. } =
                objective.sample(&entry.spec, tables.each_ref(), sampling, play)?;
            Ok(Contest { player: player.clone(), others: others.clone(), size })
        };
        Ok(Self {
            objective,
            scale: objective.scale(|| play(&own_table, sampling))?,
            trained_on: trained.games,
            progress: contest(learner, &shorter)?,
            challenges: (rivals.iter().filter(|&rival| rival != learner))
                .map(|rival| contest(rival, learner))
                .collect::<Result<_>>()?,
        })
    }

    fn is_won_by(&self, contest: &Contest, times: f64) -> bool {
        contest.size.is_some_and(|size| size.low > self.scale.at(times))
    }

    pub fn is_still_improving(&self) -> bool {
        self.is_won_by(&self.progress, IMPROVING)
    }

    /// The rival that beats it by most, if any is shown to.
    pub fn loses_to(&self) -> Option<&Contest> {
        let size = |contest: &Contest| contest.size.map_or(f64::MIN, |size| size.value);
        let won = self.challenges.iter().filter(|contest| self.is_won_by(contest, BEATEN));
        won.max_by(|a, b| size(a).total_cmp(&size(b)))
    }

    /// A training that learns nothing neither improves nor loses, so only this shows it up. It is false too
    /// where no player could do better than `random`.
    pub fn beats_random(&self) -> bool {
        self.challenges.iter().any(|contest| {
            contest.player.kind == PlayerKind::Random
                && contest.size.is_some_and(|size| size.high < self.scale.even())
        })
    }

    pub fn doubts(&self) -> Vec<Doubt<'_>> {
        let improving = self.is_still_improving().then_some(Doubt::StillImproving(&self.progress));
        self.loses_to().map(Doubt::Loses).into_iter().chain(improving).collect()
    }

    /// A flaw that shows between players who are still improving is there at their level of play. One
    /// between players whom a fixed strategy beats may be their own.
    pub fn can_show_a_flaw(&self) -> bool {
        self.loses_to().is_none()
    }

    pub fn is_sound(&self) -> bool {
        self.doubts().is_empty()
    }
}
