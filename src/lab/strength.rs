//! The one test of trust: whether a learner has learned, and whether a finding moves with its strength.
//!
//! A learner is tried against the game's own strategies, `random` and `mcts`. A finding that rests on it
//! is then measured again with a separate training of a quarter of its games. A novice is meant to lose, so
//! it is the expert of the same training who is tried.

use super::objective::{Advantage, Objective, Scale};
use super::sampling::Sampling;
use super::sampling::TRAININGS;
use super::streams::Stream;
use super::tables::Lab;
use crate::catalogue::{Entry, Player, PlayerKind};
use crate::engine::Measure;
use crate::engine::inspection::Lens;
use crate::error::{Kind, Result};
use crate::executor::Batch;
use crate::failure::caught;
use crate::learn::Practised;
use crate::measure::figures::part;
use crate::script::is_script;
use crate::stats::{Confidence, Estimate};

/// The seed of the weaker training differs from the learner's by this bit.
pub const APART: u32 = 1 << 16;
/// Fewer games of training on would not change a player's mind.
pub const LEAST_TRAINING: u64 = 1000;
/// Multiples of an even share. With two seats, they are 53% and 51%.
const IMPROVING: f64 = 1.06;
const BEATEN: f64 = 1.02;
/// The games of a contest at each look. A learner that is beaten at one look, or beats all, plays no more.
const LOOKS: [u64; 2] = [200, 4000];

const SEARCH_ITERATIONS: u32 = 100;
/// The contest with `mcts` may take about as long as a training, whose games each cost this many plain ones.
const COST_OF_A_TRAINING_GAME: f64 = 16.0;
/// It is played only if the fewest games fit that time, as fewer could not show that `mcts` wins.
const SEARCH_GAMES: (u64, u64) = (24, 1000);
/// A search that is shown to lose in so many games plays no more.
const FIRST_SEARCH_GAMES: u64 = 16;
/// A search runs a script a step at a time, which takes about this many times as long.
const STEPPING: f64 = 4.0;
/// The learner's games that are watched for their length.
const WATCHED_GAMES: u64 = 30;

/// Why a finding is undecided, whatever its figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The players move at random.
    Random,
    /// Another of our players beats the learner.
    Beaten,
    /// The learner has learned nothing, or no choice matters.
    NoBetterThanRandom,
    /// A weaker learner gives another verdict, so a stronger one might too.
    Moves,
    /// No player is known to be good, so skill may have gone unseen.
    NoGoodPlayer,
    /// With no chance and no secrets, best play always ends the same way. Other play does not show how.
    Unsolved,
    /// Best play takes the first of equally good moves, and another would give another verdict.
    Tied,
}

/// Whether the `weaker` player's figure differs beyond chance, and by enough that `judge` tells the two apart.
pub fn moves<T: PartialEq>(
    figure: Option<Estimate>,
    weaker: Option<Estimate>,
    judge: impl Fn(Estimate) -> T,
) -> bool {
    figure.zip(weaker).is_some_and(|(figure, weaker)| {
        (figure.high < weaker.low || weaker.high < figure.low)
            && judge(Estimate::exact(figure.value)) != judge(Estimate::exact(weaker.value))
    })
}

/// One player against a table of another or, where all win together, a table of each.
#[derive(Debug, Clone)]
pub struct Contest {
    pub player: Player,
    pub others: Player,
    /// The player's share, or else its gain in win rate or payoff. `None` if no game finished.
    pub size: Option<Estimate>,
    /// The mean length of its games. It is endless if any did not finish.
    turns: f64,
}

#[derive(Debug, Clone)]
pub struct LearnerStrength {
    pub objective: Objective,
    pub scale: Scale,
    /// The separate trainings that share its games.
    pub trainings: usize,
    /// The games that it was trained on.
    pub trained_on: u64,
    /// The plans that it practised.
    pub plans: Vec<Practised>,
    /// The choices that all seats make in one of its games.
    pub decisions: f64,
    /// The turns of one.
    turns: f64,
    /// The learner against the weaker training. It has no size until it is measured.
    pub progress: Contest,
    /// Each rival against the learner.
    pub challenges: Vec<Contest>,
    /// How many games with `mcts` on one side take as long as its training.
    pub search_games: u64,
    /// A player who beats it has taken its place.
    pub is_dropped: bool,
}

/// The game's own strategies, and `random`.
pub fn usual_rivals(entry: &Entry) -> Result<Vec<Player>> {
    let own = entry.strategies.iter().map(|strategy| strategy.name.as_str());
    own.filter(|&name| name != "random").chain(["random"]).map(|name| entry.player(name)).collect()
}

impl Contest {
    /// `contests` share one confidence.
    fn play(
        lab: &Lab,
        player: &Player,
        others: &Player,
        games: u64,
        contests: usize,
    ) -> Result<Self> {
        let confidence = Confidence::USUAL.shared_by(contests);
        let lab =
            lab.with(Sampling { confidence, ..lab.sampling.for_search(Stream::CONTESTS, games) });
        let Advantage { figures, size, .. } = lab.advantage(player, others)?;
        Ok(Self {
            player: player.clone(),
            others: others.clone(),
            size,
            turns: if part(figures.unfinished_rate) > 0.0 {
                f64::INFINITY
            } else {
                part(figures.turns.mean)
            },
        })
    }
}

impl LearnerStrength {
    /// The weaker training has this part of the learner's games.
    pub const WEAKER: f64 = 0.25;
    /// A finding is measured again on one part in this many of its games.
    pub const RECHECK: u64 = 3;

    /// Trains the learner, and sets the [`usual_rivals`], these `others` and `mcts` against it.
    pub fn test(
        lab: &Lab,
        learner: &Player,
        others: &[Player],
        games: Option<u64>,
    ) -> Result<Self> {
        let mut strength = Self::against_strategies(lab, learner, others, games)?;
        strength.watch(lab)?;
        if strength.loses_to().is_none() {
            strength.challenges.extend(strength.against_a_search(lab)?);
        }
        Ok(strength)
    }

    /// The contests of [`Self::test`] but that with `mcts`, which are enough for [`Self::doubt`]. With no
    /// number of `games` they have their own, so that a study with few cannot hide a weak player.
    pub fn against_strategies(
        lab: &Lab,
        learner: &Player,
        others: &[Player],
        games: Option<u64>,
    ) -> Result<Self> {
        let (mut rivals, expert) = (usual_rivals(lab.entry)?, &lab.entry.expert(learner)?);
        for other in others.iter().filter(|&other| other != learner) {
            rivals.extend((!rivals.contains(other)).then(|| other.clone()));
        }
        let own_table = lab.table(learner, learner);
        let looks = games.map_or(LOOKS.to_vec(), |games| vec![games]);
        let mut strength = Self {
            objective: lab.objective,
            scale: lab.scale(&own_table, looks[looks.len() - 1])?,
            trainings: if lab.sampling.trains_twice { TRAININGS } else { 1 },
            trained_on: learner.parameters().limit("games").map_or(0, u64::from),
            plans: Vec::new(),
            decisions: 0.0,
            turns: 0.0,
            progress: Contest {
                player: learner.clone(),
                others: learner.clone(),
                size: None,
                turns: 0.0,
            },
            challenges: Vec::new(),
            search_games: 0,
            is_dropped: false,
        };
        let contests = looks.len() * (2 + rivals.len());
        for games in looks {
            let challenge = |rival| Contest::play(lab, rival, expert, games, contests);
            strength.challenges = rivals.iter().map(challenge).collect::<Result<_>>()?;
            if strength.loses_to().is_some() || strength.beats_all() {
                break;
            }
        }
        Ok(strength)
    }

    /// Fills in what needs the training itself, and not only the tallies of its games.
    pub fn watch(&mut self, lab: &Lab) -> Result<()> {
        let learner = &self.progress.player;
        let own_table = lab.table(learner, learner);
        let trained = lab.executor.trained(&own_table)?;
        let budget = learner.parameters().limit("games").map_or(trained.games, u64::from);
        // One that goes on from an earlier weaker player is weaker already, and must have the games to notice an edit.
        let least = if learner.names("from") { budget.min(LEAST_TRAINING) } else { 0 };
        let games = ((budget as f64 * Self::WEAKER) as u64).max(least);
        let weaker = lab.entry.retrained(learner, games, trained.origin.seed ^ APART)?;
        let afterstates = if trained.network.looks_ahead() { "on" } else { "off" };
        let weaker = lab.entry.player(&weaker.retyped([format!("afterstates={afterstates}")]))?;
        let watching =
            Batch::new(vec![own_table], Stream::CONTESTS.of(lab.sampling.seed), 0..WATCHED_GAMES);
        let watched =
            lab.executor.play(&Batch { lens: Some(Lens::Choices), steers: true, ..watching })?;
        (self.trained_on, self.progress.others) = (trained.games, weaker);
        self.plans.clone_from(&trained.plans);
        self.decisions = watched.inspection.choices.decisions as f64 / WATCHED_GAMES as f64;
        let turns = watched.tallies[0].sums(Measure::Turns).sum as f64 / WATCHED_GAMES as f64;
        self.turns = turns;
        let random = lab.entry.player("random")?;
        let table = lab.executor.seat(&lab.table(&random, &random))?;
        // Where a script has secrets, each guess of a search plays the game so far again.
        let stepping = match is_script(&lab.entry.spec.name) {
            true if caught(|| table.hides_information())? => STEPPING * (turns / 2.0).max(1.0),
            true => STEPPING,
            false => 1.0,
        };
        let decisions = self.decisions / lab.objective.sides as f64;
        let cost = stepping * search_cost(SEARCH_ITERATIONS, decisions, turns) / turns.max(1.0);
        self.search_games = (COST_OF_A_TRAINING_GAME * budget as f64 / cost) as u64;
        Ok(())
    }

    /// `None` if it would take too long, or if `mcts` cannot play this game.
    fn against_a_search(&self, lab: &Lab) -> Result<Option<Contest>> {
        let (games, contests) = (self.search_games, LOOKS.len() * (2 + self.challenges.len()));
        if games < SEARCH_GAMES.0 || lab.entry.strategies.iter().any(|own| own.name == "mcts") {
            return Ok(None);
        }
        let search = lab.entry.player(&format!("mcts:iterations={SEARCH_ITERATIONS}"))?;
        let expert = lab.entry.expert(&self.progress.player)?;
        let play = |games| Contest::play(lab, &search, &expert, games, contests);
        let further = |first: Contest| {
            // Games that drag on take a search many times as long as was planned.
            let is_enough = self.is_lost_by(&first) || first.turns > 2.0 * self.turns;
            if is_enough { Ok(first) } else { play(games.min(SEARCH_GAMES.1)) }
        };
        match play(FIRST_SEARCH_GAMES).and_then(further) {
            Err(error) if matches!(error.kind, Kind::Interrupted | Kind::Elsewhere) => Err(error),
            contest => Ok(contest.ok()),
        }
    }

    /// Trains the weaker player, and sets the learner against it.
    pub fn measure_progress(&mut self, lab: &Lab, games: Option<u64>) -> Result<()> {
        let (Contest { player, others, .. }, contests) =
            (&self.progress, 1 + self.challenges.len());
        let (player, others) = (lab.entry.expert(player)?, lab.entry.expert(others)?);
        self.progress.size =
            Contest::play(lab, &player, &others, games.unwrap_or(LOOKS[1]), contests)?.size;
        Ok(())
    }

    /// A `player` who has been found to have this share or gain against the learner takes its place.
    pub fn give_way_to(&mut self, player: Player, size: Estimate) {
        let others = self.progress.player.clone();
        self.challenges.push(Contest { player, others, size: Some(size), turns: self.turns });
        self.is_dropped = true;
    }

    fn is_won_by(&self, contest: &Contest, times: f64) -> bool {
        contest.size.is_some_and(|size| size.low > self.scale.at(times))
    }

    /// It is no [`Doubt`], as most findings are the same for a stronger player.
    pub fn is_still_improving(&self) -> bool {
        self.is_won_by(&self.progress, IMPROVING)
    }

    /// The rival that beats it by most, if any is shown to.
    pub fn loses_to(&self) -> Option<&Contest> {
        let size = |contest: &Contest| contest.size.map_or(f64::MIN, |size| size.value);
        let won = self.challenges.iter().filter(|contest| self.is_won_by(contest, BEATEN));
        won.max_by(|a, b| size(a).total_cmp(&size(b)))
    }

    fn is_lost_by(&self, contest: &Contest) -> bool {
        contest.size.is_some_and(|size| size.high < self.scale.even())
    }

    fn beats_all(&self) -> bool {
        self.challenges.iter().all(|contest| self.is_lost_by(contest))
    }

    fn beats_random(&self) -> bool {
        self.challenges
            .iter()
            .any(|contest| contest.player.kind == PlayerKind::Random && self.is_lost_by(contest))
    }

    pub fn doubt(&self) -> Option<Doubt> {
        match self.loses_to() {
            Some(_) => Some(Doubt::Beaten),
            None => (!self.beats_random()).then_some(Doubt::NoBetterThanRandom),
        }
    }
}

/// The turns that a search plays out in a game of `turns`, in which it makes this many `decisions`. An
/// iteration plays out half a game on average, and its tree costs about four turns more.
pub fn search_cost(iterations: u32, decisions: f64, turns: f64) -> f64 {
    decisions.max(1.0) * f64::from(iterations) * (turns / 2.0 + 4.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_moves_only_if_the_weaker_figure_differs_and_is_judged_otherwise() {
        let about = |value: f64| Some(Estimate { value, low: value - 0.02, high: value + 0.02 });
        let is_over_60 = |figure: Estimate| figure.value > 0.6;
        for (figure, weaker, expected) in
            [(0.86, 0.7, false), (0.86, 0.5, true), (0.5, 0.7, true), (0.61, 0.59, false)]
        {
            assert_eq!(
                moves(about(figure), about(weaker), is_over_60),
                expected,
                "{figure} {weaker}"
            );
        }
        assert!(!moves(about(0.86), None, is_over_60));
    }
}
