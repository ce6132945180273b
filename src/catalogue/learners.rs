//! Which training a `learned` player stands for, and those that have been done.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use super::{EarlierPlayer, Entry, Player, PlayerKind, Variant};
use crate::engine::Seed;
use crate::error::{Error, Kind, Result};
use crate::failure::caught;
use crate::game::decks::Pool;
use crate::game::{Settings, Sides, Value};
use crate::host::TrainingNotice;
use crate::input::names::{self, for_shell, quote};
use crate::input::surroundings::Surroundings;
use crate::learn::{self, Arena, Budget, Origin, PlayerCache, Resources, Skill, Trained, Training};
use crate::players::filter::Plan;
use crate::solve::Limits;

/// At most about three minutes on two cores, and five with [`PLANS_EFFORT`].
const USUAL_EFFORT: u64 = 180_000_000_000;

/// About two, as a ranking needs two such trainings and time for its games.
const TAUGHT_EFFORT: u64 = 130_000_000_000;

/// A game with cards has this much more, in which to practise its plans.
const PLANS_EFFORT: u64 = 150_000_000_000;

/// A game with decks has no plans to practise, and trains on for its decks.
const DECKS_EFFORT: u64 = 70_000_000_000;

/// Each stage of practice with decks takes one part in this many.
pub const PRACTISING_DECKS: u64 = 12;

/// Training on from another player takes one part in this many.
pub const ADAPTING: u64 = 5;

/// And with `adapt=briefly`, in this many.
pub const ADAPTING_BRIEFLY: u64 = 40;

/// Only a quarter of a taught player's games are plain ones, so it needs more.
const ADAPTING_WHEN_TAUGHT: u64 = 8;

/// A spoiler trains on for one part in this many.
pub const SPOILING: u64 = 10;

/// A plan is practised for one part in this many of a training's games: at least the second number, unless that is over a quarter.
pub const PRACTISING: (u64, u64) = (25, 1000);

const KEPT_IN_MEMORY: usize = 24;

/// The parameters of a `learned` player.
#[derive(Debug, Clone, PartialEq)]
pub struct LearnedPlayer {
    pub parameters: Settings,
    pub file: Option<PlayerFile>,
    pub earlier: Option<EarlierPlayer>,
    /// What differs from the defaults in the rules that it trains under before it adapts to others.
    pub first: Settings,
    /// The decks that it trains on with, one pool after another.
    pub practice: Vec<Pool>,
}

#[derive(Clone)]
pub struct PlayerFile {
    /// As it was typed.
    pub path: String,
    checksum: u32,
    trained: Arc<Trained>,
}

/// It tells players apart, and so must have all that their choices depend on.
impl std::fmt::Debug for PlayerFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.checksum.fmt(formatter)
    }
}

impl PartialEq for PlayerFile {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

impl PlayerFile {
    pub fn read(typed: &str, surroundings: &Surroundings) -> Result<Self> {
        let path = surroundings.folder.join(typed);
        let trained = Trained::read(&path)?.ok_or_else(|| {
            Error::input(format!("there is no file {}", quote(&path.to_string_lossy())))
                .fix("`playtest train GAME --save FILE` makes one.")
        })?;
        let checksum = trained.checksum();
        surroundings.note(&path, &checksum.to_le_bytes());
        Ok(Self { path: typed.into(), checksum, trained: trained.into() })
    }

    fn for_rules(&self, wanted: &Origin) -> Result<Arc<Trained>> {
        let has = &self.trained.origin;
        let under = |rules: &[String]| {
            if rules.is_empty() { "the default rules".into() } else { quote(&rules.join(" ")) }
        };
        let fits = has.fingerprint.fits(&wanted.fingerprint);
        let flaw = if fits && has.rules == wanted.rules {
            return Ok(self.trained.clone());
        } else if fits {
            format!("under {}, and this game has {}", under(&has.rules), under(&wanted.rules))
        } else if has.game == wanted.game {
            format!("for other rules: {} or its files have changed since", quote(&has.game))
        } else {
            format!(
                "for the rules of {}, and those of {} differ",
                quote(&has.game),
                quote(&wanted.game)
            )
        };
        let changes: String =
            wanted.rules.iter().map(|change| format!(" --set {change}")).collect();
        let (game, path) = (for_shell(&wanted.game), for_shell(&self.path));
        Err(Error::input(format!("the player in {} was trained {flaw}", quote(&self.path)))
            .fix(format!("leave out `file=` to train one now, or run `playtest train {game}{changes} --save {path}`.")))
    }
}

#[derive(Default)]
pub struct Learners(Mutex<VecDeque<(String, Arc<Trained>)>>);

impl Learners {
    fn kept(&self) -> MutexGuard<'_, VecDeque<(String, Arc<Trained>)>> {
        self.0.lock().expect("nothing panics while it is held")
    }

    /// It is then the last to be forgotten.
    fn recall(&self, problem: &str) -> Option<Arc<Trained>> {
        let mut kept = self.kept();
        let place = kept.iter().position(|(kept, _)| kept == problem)?;
        kept.make_contiguous()[..=place].rotate_right(1);
        Some(kept[0].1.clone())
    }
}

/// Picks out one of the trainings that a variant needs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Role {
    /// Of the player.
    place: usize,
    /// It is the training that the player's own goes on from.
    is_base: bool,
}

pub struct Needed {
    pub role: Role,
    pub problem: String,
    /// It waits only for those of a lower stage.
    pub stage: u8,
    pub is_done: bool,
}

/// One training, and all that it depends on beside the game.
#[derive(Clone)]
pub struct Task {
    /// `random` stands in for the learner.
    pub(super) variant: Variant,
    /// By player, those who are not the learner. With none, it plays itself.
    pub(super) rivals: Option<Vec<bool>>,
    games: Option<u32>,
    pub(super) seed: u32,
    /// It trains on briefly from the player for the default rules, however large the change.
    is_brief: bool,
    /// See [`learn::teaching`].
    pub(super) is_taught: bool,
    /// It trains on from the same player, with a spoiler in each game: see [`learn::Environment::spoiler`].
    pub(super) is_spoiler: bool,
    /// `None` if trials are to settle it.
    looks_ahead: Option<bool>,
    /// It trains on from this, unless it has a [`Self::base`].
    earlier: Option<EarlierPlayer>,
    /// See [`LearnedPlayer::first`].
    first: Settings,
    /// See [`LearnedPlayer::practice`]. It is the last of these that this training adds.
    pub(super) practice: Vec<Pool>,
    /// A plan that it practises, and the training of the same player without it.
    pub(super) plan: Option<(Plan, Box<Self>)>,
}

impl Task {
    /// What the player at this place in a variant needs.
    fn of(entry: &Entry, variant: &Variant, place: usize, learner: &LearnedPlayer) -> Result<Self> {
        let (random, player @ Player { kind: own, .. }) =
            (PlayerKind::Random, &variant.players[place]);
        let stand_in = |player: &Player| Player {
            name: String::new(),
            kind: random.clone(),
            config: player.config.clone(),
            plan: Plan::default(),
        };
        let (games, seed) = (learner.parameters.limit("games"), learner.parameters.whole("seed"));
        let is_taught = learner.parameters.flag("taught");
        let is_spoiler = learner.parameters.word("spoiler") != "off";
        let looks_ahead = Some(learner.parameters.word("afterstates"))
            .filter(|&word| word != "auto")
            .map(|word| word == "on");
        let task = |variant, rivals| Self {
            variant,
            rivals,
            games,
            seed,
            is_brief: false,
            is_taught,
            is_spoiler,
            looks_ahead,
            earlier: learner.earlier.clone(),
            first: learner.first.clone(),
            practice: learner.practice.clone(),
            plan: None,
        };
        if learner.parameters.flag("reply") {
            let replies = |kind: &PlayerKind| match kind {
                PlayerKind::Learned(other) => other.parameters.flag("reply"),
                other => *other == PlayerKind::Exploit,
            };
            let rivals = Vec::from_iter(variant.players.iter().map(|player| player.kind != *own));
            if !rivals.contains(&true)
                || variant.players.iter().any(|player| player.kind != *own && replies(&player.kind))
            {
                return Err(Error::input("`reply=true` trains against the other players, and needs one that replies to nobody")
                    .fix("name that player too, as in `-p learned:reply=true -p random`."));
            }
            let player = |(player, &is_rival): (&Player, _)| {
                if is_rival { player.clone() } else { stand_in(player) }
            };
            let players = variant.players.iter().zip(&rivals).map(player).collect();
            let task = task(Variant { players, watch: None, ..variant.clone() }, Some(rivals));
            return Ok(Self { practice: Vec::new(), ..task });
        }
        // One training serves for every deal of the factions and decks, and every order of the seats.
        let mut players = Vec::from_iter(variant.players.iter().map(stand_in));
        players
            .iter_mut()
            .for_each(|player| (player.config.faction, player.config.decks) = (None, None));
        let shifts =
            (0..players.len()).map(|shift| [&players[shift..], &players[..shift]].concat());
        let players = shifts.min_by_key(|players| format!("{players:?}")).expect("there is a seat");
        let variant = Variant {
            game: entry.spec.name.clone(),
            rules: variant.rules.clone(),
            players,
            rotate: true,
            watch: None,
        };
        let task = task(variant, None);
        let brief = Self { is_brief: true, ..task.clone() };
        let task = match learner.parameters.word("adapt") {
            "briefly" if brief.plain(entry).is_some() => brief,
            "never" if learner.file.is_none() => task.plain(entry).unwrap_or(task),
            _ => task,
        };
        let is_expert = learner.file.is_none() && learner.parameters.word("skill") == "expert";
        match is_expert && !player.plan.is_empty() && !player.plan.is_unpractised {
            true => task.practising(entry, player),
            false => Ok(task),
        }
    }

    /// It trains on with the `player`'s plan, against the same player with none. Where nobody has a rival, all seats follow it.
    fn practising(self, entry: &Entry, player: &Player) -> Result<Self> {
        let mut free = entry.with_plan(player, &Plan::default())?;
        free.config.faction = None;
        let mut variant = self.variant.clone();
        let has_rivals =
            variant.players.len() > 1 && entry.spec.game_type.sides != Sides::Cooperative;
        let rivals =
            has_rivals.then(|| Vec::from_iter((0..variant.players.len()).map(|place| place > 0)));
        for rival in variant.players.iter_mut().skip(1).filter(|_| has_rivals) {
            *rival = Player { config: rival.config.clone(), ..free.clone() };
        }
        let plan = Some((player.plan.clone(), self.clone().into()));
        Ok(Self { variant, rivals, is_taught: false, is_spoiler: false, plan, ..self })
    }

    /// About how many games it has, if it goes on from another player for a set number.
    pub(super) fn games_going_on(&self, entry: &Entry) -> Option<u64> {
        let games = u64::from(self.games?);
        match self.base(entry) {
            Some(_) => Some(games / ADAPTING_WHEN_TAUGHT),
            None => self.earlier.is_some().then_some(games),
        }
    }

    /// The names of the rows whose numbers the player that it goes on from does not know.
    pub(super) fn edited(&self, entry: &Entry) -> Vec<String> {
        let Some(base) = self.base(entry) else {
            return self.earlier.iter().flat_map(|earlier| earlier.favoured.clone()).collect();
        };
        let changes = self.variant.rules.changes_from(&base.variant.rules);
        let is_changed = |option: &String| changes.iter().any(|(changed, _)| changed == option);
        let rows = entry.spec.sheets().flat_map(|sheet| &sheet.rows);
        let rows = rows.filter(|row| row.numbers.iter().any(|cell| is_changed(&cell.option)));
        let items = entry.spec.items.iter().filter(|item| is_changed(&item.price));
        let all = rows.map(|row| &row.name).chain(items.map(|item| &item.name));
        all.map(|name| names::word(name)).collect()
    }

    /// The training that it goes on from. Teaching starts afresh, so that no old favourite lingers.
    pub(super) fn base(&self, entry: &Entry) -> Option<Self> {
        if let Some((_, free)) = &self.plan {
            return Some(*free.clone());
        } else if self.is_spoiler {
            return Some(Self { is_spoiler: false, ..self.clone() });
        } else if let Some((_, earlier)) = self.practice.split_last() {
            return Some(Self { practice: earlier.into(), ..self.clone() });
        }
        self.plain(entry).filter(|_| self.is_brief || !self.is_taught)
    }

    /// The same with no bans, and with every small change of the rules undone, if there is any such.
    fn plain(&self, entry: &Entry) -> Option<Self> {
        let mut base = Self { is_brief: false, first: Settings::NONE, ..self.clone() };
        base.variant.players.iter_mut().for_each(|player| player.config.bans.clear());
        let mut first = entry.spec.defaults();
        self.first.iter().for_each(|(name, value)| first.set(name, value.clone()));
        for (name, value) in self.variant.rules.changes_from(&first).iter() {
            let usual = first.get(name);
            let is_a_cards =
                name.contains('.') || entry.spec.items.iter().any(|item| item.price == name);
            let undone = base.variant.rules.clone().with(name, usual.clone());
            let is_small = self.is_brief || is_near(value, usual);
            if (is_a_cards || (is_small && !self.is_taught))
                && entry.seats(&undone) == base.variant.players.len()
            {
                base.variant.rules = undone;
            }
        }
        (self.rivals.is_none() && base.variant != self.variant).then_some(base)
    }

    fn origin(&self, entry: &Entry) -> Origin {
        let rules = self.variant.rules.changes_from(&entry.spec.defaults()).assignments();
        Origin {
            game: entry.spec.name.clone(),
            fingerprint: entry.fingerprint.clone(),
            rules,
            seed: self.seed,
        }
    }

    /// Whether all that it depends on can be spelt out.
    fn can_be_kept(&self) -> bool {
        !self.variant.players.iter().any(|player| matches!(player.kind, PlayerKind::External(..)))
    }

    fn problem(&self, entry: &Entry) -> String {
        let Origin { fingerprint, rules, seed, .. } = self.origin(entry);
        let players = Vec::from_iter(
            self.variant.players.iter().map(|player| (&player.kind, &player.config)),
        );
        let (rotate, rivals, games, build) =
            (self.variant.rotate, &self.rivals, self.games, &entry.build);
        let brief = if self.is_brief { " briefly" } else { "" };
        let taught = if self.is_taught { " taught" } else { "" };
        let (is_spoiler, looks_ahead) = (self.is_spoiler, self.looks_ahead);
        let mut problem = format!(
            "{} {} {build} {rules:?} {players:?} {rotate} {rivals:?} {games:?} {seed}{brief}{taught} {is_spoiler} {looks_ahead:?}",
            learn::ENGINE,
            fingerprint.of_code
        );
        problem.extend(self.variant.players.iter().flat_map(|player| player.plan.assignments()));
        problem.extend(self.earlier.iter().map(|earlier| format!(" from {earlier:?}")));
        problem.extend(self.practice.last().map(|decks| format!(" {decks:?}")));
        problem.extend(self.plan.iter().map(|(plan, _)| format!(" {plan:?}")));
        problem.extend(self.base(entry).map(|base| format!(" after {}", base.problem(entry))));
        problem
    }
}

/// Within a third of each other.
fn is_near(value: &Value, usual: &Value) -> bool {
    value
        .number()
        .zip(usual.number())
        .is_some_and(|(value, usual)| (value - usual).abs() <= value.abs().max(usual.abs()) / 3.0)
}

impl Entry {
    /// The training behind the player at this place in the variant, if that is `learned`. It is done
    /// now, unless it has been kept.
    pub fn trained(
        &self,
        variant: &Variant,
        place: usize,
        limits: &Limits,
    ) -> Result<Option<Arc<Trained>>> {
        let PlayerKind::Learned(learner) = &variant.players[place].kind else { return Ok(None) };
        let task = Task::of(self, variant, place, learner)?;
        let expert = match &learner.file {
            Some(file) => file.for_rules(&task.origin(self)),
            None => self.train(&task, limits),
        }?;
        let skill = learner.parameters.word("skill");
        let Some(grade) = Skill::named(skill).filter(|_| !expert.network.is_untrained()) else {
            return Ok(Some(expert));
        };
        let problem = format!("{} {:?} {skill}", task.problem(self), learner.file);
        let work = |arena: &dyn Arena| grade.of(&expert, arena, limits.threads);
        let graded = || caught(|| (self.arena)(self, &task, (limits, &work)))?;
        self.kept_or_made(&task, &problem, limits, |_| graded()).map(Some)
    }

    /// Those behind the variant's players, with any that they have yet to go on from.
    pub fn trainings(&self, variant: &Variant, limits: &Limits) -> Result<Vec<Needed>> {
        let needed = |task: &Task, role| {
            let problem = task.problem(self);
            let is_done = task.games == Some(0)
                || self.learners.recall(&problem).is_some()
                || self.player_cache(task, &problem, limits).has_player();
            let stage = if task.rivals.is_some() { 2 } else { task.base(self).is_some().into() };
            Needed { role, problem, stage, is_done }
        };
        let mut all = Vec::new();
        for place in 0..variant.players.len() {
            let Some(task) = self.task(variant, place)? else { continue };
            let own = needed(&task, Role { place, is_base: false });
            let base = task.base(self).filter(|_| !own.is_done);
            all.extend(base.map(|base| needed(&base, Role { place, is_base: true })));
            all.push(own);
        }
        Ok(all)
    }

    /// Does one of the [`Self::trainings`], unless it has been kept.
    pub fn train_for(&self, variant: &Variant, role: Role, limits: &Limits) -> Result<()> {
        self.task_in(variant, role)?.map_or(Ok(()), |task| self.train(&task, limits).map(drop))
    }

    /// Copies what there is of one of the [`Self::trainings`] to every folder that keeps it: to a
    /// cluster's for a task to go on with, or from there so that it outlasts the command.
    pub fn copy_training(&self, variant: &Variant, role: Role, limits: &Limits) -> Result<()> {
        let Some(task) = self.task_in(variant, role)? else { return Ok(()) };
        let cache = self.player_cache(&task, &task.problem(self), limits);
        match cache.player() {
            Some(player) => cache.fill_gaps(&player),
            None => cache.training().iter().for_each(|training| cache.keep_training(training)),
        }
        Ok(())
    }

    fn task_in(&self, variant: &Variant, role: Role) -> Result<Option<Task>> {
        let own = self.task(variant, role.place)?;
        Ok(if role.is_base { own.and_then(|own| own.base(self)) } else { own })
    }

    /// `None` if the player at this place needs no training.
    fn task(&self, variant: &Variant, place: usize) -> Result<Option<Task>> {
        match variant.players.get(place).map(|player| &player.kind) {
            Some(PlayerKind::Learned(learner @ LearnedPlayer { file: None, .. })) => {
                Task::of(self, variant, place, learner).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A cluster's folder lasts for one command, within which no file may change, so it takes any task.
    fn player_cache(&self, task: &Task, problem: &str, limits: &Limits) -> PlayerCache {
        let lasting = [&self.surroundings.cache, &limits.host.checkpoint];
        let lasting = lasting.into_iter().filter(|_| task.can_be_kept());
        let folders = lasting.chain([&limits.host.shared]).filter(|_| task.games != Some(0));
        PlayerCache::new(folders.filter_map(Option::as_deref), problem)
    }

    fn lasting_cache(&self, task: &Task, limits: &Limits) -> PlayerCache {
        let mut limits = limits.fresh();
        limits.host.shared = None;
        self.player_cache(task, &task.problem(self), &limits)
    }

    /// Says how to go on from a training that ended early.
    fn advised(&self, error: Error, task: &Task, limits: &Limits) -> Error {
        match error.kind {
            Kind::Interrupted if self.lasting_cache(task, limits).training_kept_at().is_some() => {
                error.fix("The training so far is kept, and the same command goes on with it.")
            }
            Kind::Failure => error.fix(format!(
                "It happened while `learned` was training, in a game that has no `replay`. `playtest test {}` may find it.",
                for_shell(&self.as_typed_here(&task.variant).game)
            )),
            _ => error,
        }
    }

    /// The player for a `problem`, which is also left where a cluster's tasks find it.
    fn kept_or_made(
        &self,
        task: &Task,
        problem: &str,
        limits: &Limits,
        make: impl FnOnce(&PlayerCache) -> Result<Trained>,
    ) -> Result<Arc<Trained>> {
        let trained = match self.learners.recall(problem) {
            Some(trained) => trained,
            None => {
                let cache = self.player_cache(task, problem, limits);
                let trained = Arc::new(match cache.player() {
                    Some(trained) => Trained { origin: task.origin(self), ..trained },
                    None => make(&cache).inspect(|trained| cache.keep_player(trained))?,
                });
                let mut kept = self.learners.kept();
                kept.truncate(KEPT_IN_MEMORY);
                kept.push_front((problem.into(), trained.clone()));
                trained
            }
        };
        let shared = PlayerCache::new(limits.host.shared.as_deref(), problem);
        if !shared.has_player() {
            shared.keep_player(&trained);
        }
        Ok(trained)
    }

    fn train(&self, task: &Task, limits: &Limits) -> Result<Arc<Trained>> {
        self.kept_or_made(task, &task.problem(self), limits, |cache| {
            self.train_now(task, cache, limits)
        })
    }

    fn train_now(&self, task: &Task, cache: &PlayerCache, limits: &Limits) -> Result<Trained> {
        let own_base = task.base(self).map(|base| self.train(&base, limits)).transpose()?;
        let base = match &task.earlier {
            Some(earlier) if own_base.is_none() => Some(earlier.read()?.into()),
            _ => own_base.clone(),
        };
        let part = match own_base {
            Some(_) if task.plan.is_some() => PRACTISING.0,
            Some(_) if task.is_spoiler => SPOILING,
            Some(_) if !task.practice.is_empty() => PRACTISING_DECKS,
            Some(_) if task.is_taught => ADAPTING_WHEN_TAUGHT,
            Some(_) if task.is_brief => ADAPTING_BRIEFLY,
            Some(_) => ADAPTING,
            None => 1,
        };
        let (usual, of_plans) = match (task.is_taught, &self.spec.decks) {
            (false, Some(_)) => (DECKS_EFFORT, 0),
            (true, Some(_)) => (TAUGHT_EFFORT, 0),
            (true, None) => (TAUGHT_EFFORT, PLANS_EFFORT),
            (false, None) => (USUAL_EFFORT, PLANS_EFFORT),
        };
        let from_nothing = usual + if self.spec.has_cards() { of_plans } else { 0 };
        let effort = match &base {
            // The shortest trial was nearly enough to learn such a game from nothing.
            Some(base) if base.has_levelled_off && !task.is_spoiler => usual / learn::TRIALS[0],
            Some(_) => usual / part,
            None => from_nothing,
        };
        let budget = match (&base, task.games) {
            (Some(base), _) if task.plan.is_some() => {
                Budget::Games((base.games / part).max(PRACTISING.1.min(base.games / 4)))
            }
            (Some(base), Some(games)) if !task.practice.is_empty() && games > 0 => {
                Budget::Games(base.games.max(games.into()).div_ceil(part))
            }
            (_, Some(games)) => Budget::Games(u64::from(games).div_ceil(part)),
            (_, None) => Budget::Effort(effort),
        };
        let seed = Seed(task.seed.into()).for_training(base.is_some(), task.rivals.is_some());
        let fresh = match &base {
            Some(base) => Training::adapting(seed, budget, base.network.clone(), base.scale),
            None if task.is_taught => Training::quick(seed, budget, task.looks_ahead),
            None => Training::new(seed, budget, task.looks_ahead),
        };
        let resources = Resources {
            threads: limits.threads,
            interrupt: &limits.interrupt,
            host: &limits.host,
            notice: TrainingNotice {
                part: match (&base, budget) {
                    (Some(base), Budget::Games(games)) => games as f64 / base.games.max(1) as f64,
                    (Some(_), _) => (usual / part) as f64 / from_nothing as f64,
                    (None, _) => 1.0,
                },
                is_kept: self.lasting_cache(task, limits).can_keep(),
            },
        };
        let work = |arena: &dyn Arena| {
            let Training { network, course, .. } =
                learn::train(arena, fresh.clone(), cache, resources)
                    .map_err(|error| self.advised(error, task, limits))?;
            Ok(Trained {
                origin: task.origin(self),
                network,
                scale: course.scale,
                games: match &base {
                    // Each edit makes it forget as much as it learns.
                    Some(earlier) if own_base.is_none() => course.games.max(earlier.games),
                    // Practice with some decks adds nothing to what it knows of the rest.
                    Some(base) if !task.practice.is_empty() => base.games,
                    base => course.games + base.as_ref().map_or(0, |base| base.games),
                },
                has_levelled_off: course.trials.has_levelled_off
                    || (!task.practice.is_empty()
                        && base.as_ref().is_some_and(|base| base.has_levelled_off)),
                plans: base.as_ref().map_or_else(
                    || course.plans.practised(arena.cards()),
                    |base| base.plans.clone(),
                ),
            })
        };
        caught(|| (self.arena)(self, task, (limits, &work)))?
    }
}
