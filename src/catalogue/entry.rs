//! One game in the catalogue, with its type erased.

use std::sync::{Arc, Mutex};

use super::arena::Work;
use super::arena::in_arena;
use super::learners::{Learners, Task};
use super::player::{learned_name, split};
use super::policies::Policies;
use super::seating::matchup;
use super::{FixedTeams, Player, PlayerKind, Variant};
use crate::engine::Matchup;
use crate::engine::Seed;
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::game::{GameSpec, PlayerConfig, Rulebook, Settings, Value};
use crate::input::names::{self, for_shell};
use crate::input::numbers;
use crate::input::surroundings::{Surroundings, portable};
use crate::learn::{Fingerprint, Trained};
use crate::players::filter::{Plan, PlanFilter, Takes};
use crate::players::{Appetite, Playbook, StrategySpec};
use crate::script::{External, Script, is_script};
use crate::solve::Limits;

/// Limits that an exact method put on options which the user had left unlimited.
pub type Bounds = Vec<(&'static str, u32)>;

type Seater =
    dyn Fn(&Entry, &Variant, &[(&str, Value)], &Limits) -> Result<Box<dyn Matchup>> + Send + Sync;
type InArena = dyn Fn(&Entry, &Task, Work) -> Result<Trained> + Send + Sync;
type Keys = dyn Fn(&Settings, &[PlayerConfig]) -> Result<u64, String> + Send + Sync;

pub struct Entry {
    pub spec: GameSpec,
    /// The game's own strategies.
    pub strategies: Vec<StrategySpec>,
    /// About how many outcomes the solver weighs in a second.
    pub solver_pace: u64,
    /// See [`Rulebook::ENGINE`].
    pub engine: u32,
    /// That of `mcts` in this game: 2 where it guesses from what it has seen, which engine 1 forgot.
    pub search_engine: u32,
    /// A game in Rust has none.
    pub script: Option<Arc<Script>>,
    /// Those of the rules that a plan was last followed under.
    takes: Mutex<Option<(Settings, Arc<Takes>)>>,
    pub(super) policies: Policies,
    pub(super) learners: Learners,
    pub(super) fingerprint: Fingerprint,
    /// For rules in Rust, which can change unseen: it differs between two builds of the program.
    pub(super) build: String,
    pub(super) arena: Box<InArena>,
    pub surroundings: Surroundings,
    seats: Box<dyn Fn(&Settings) -> usize + Send + Sync>,
    bounds: fn(&Settings, u32) -> Bounds,
    keys: Box<Keys>,
    seater: Box<Seater>,
}

impl Entry {
    /// The loosest bounds that exact methods start from.
    pub const LEAST_LEVEL: u32 = 2;

    pub fn of<G: Playbook + Rulebook>() -> Self {
        let spec = G::spec();
        let program = std::env::current_exe().and_then(std::fs::metadata).ok();
        let defaults = spec.defaults().assignments().join(" ");
        let rules = format!("{} {} {defaults}", spec.name, G::ENGINE);
        Self {
            fingerprint: Fingerprint { of_text: rules.clone(), of_code: rules },
            build: format!("{:?}", program.map(|program| (program.len(), program.modified().ok()))),
            bounds: G::bounds,
            solver_pace: 50_000_000,
            engine: G::ENGINE,
            ..Self::new(spec, G::strategies(), G::seats, G::new)
        }
    }

    /// `build` makes the rules for one seating.
    pub fn new<G: Playbook>(
        spec: GameSpec,
        strategies: Vec<StrategySpec>,
        seats: impl Fn(&Settings) -> usize + Send + Sync + 'static,
        build: impl Fn(&Settings, &[PlayerConfig]) -> G + Send + Sync + Clone + 'static,
    ) -> Self {
        let (for_keys, for_arena) = (build.clone(), build.clone());
        Self {
            learners: Learners::default(),
            fingerprint: Fingerprint::default(),
            build: String::new(),
            arena: Box::new(move |entry, task, work| in_arena(entry, task, &for_arena, work)),
            spec,
            strategies,
            solver_pace: 3_000_000,
            engine: 1,
            search_engine: 1,
            script: None,
            takes: Mutex::default(),
            policies: Policies::default(),
            surroundings: Surroundings::default(),
            seats: Box::new(seats),
            bounds: |_, _| Bounds::new(),
            keys: Box::new(move |rules, configs| for_keys(rules, configs).keys()),
            seater: Box::new(move |entry, variant, changes, limits| {
                let changed = |rules: Settings, (name, value): &(&str, Value)| {
                    rules.with(name, value.clone())
                };
                let build = |rules: &Settings, configs: &[PlayerConfig]| {
                    build(&changes.iter().fold(rules.clone(), changed), configs)
                };
                matchup(entry, variant, &build, limits)
            }),
        }
    }

    pub fn seats(&self, rules: &Settings) -> usize {
        (self.seats)(rules)
    }

    /// `game` has these `rules`.
    pub(super) fn plan_filter(
        &self,
        plan: &Plan,
        game: &impl Playbook,
        rules: &Settings,
    ) -> Result<PlanFilter> {
        let kept = || self.takes.lock().expect("nothing panics while it is held");
        let known = kept().clone().filter(|(known, _)| known == rules).map(|(_, takes)| takes);
        let takes = known.unwrap_or_else(|| {
            Takes::find(game, &self.spec, self.seats(rules), rules.max_turns()).into()
        });
        *kept() = Some((rules.clone(), takes.clone()));
        plan.filter(takes, &self.spec, rules)
    }

    /// The same player, with this plan in the place of any other.
    pub fn with_plan(&self, player: &Player, plan: &Plan) -> Result<Player> {
        let own = player.plan.assignments();
        let (name, arguments) = split(&player.name);
        let arguments = arguments.into_iter().map(String::from).filter(|one| !own.contains(one));
        self.player(&format!(
            "{name}:{}",
            Vec::from_iter(arguments.chain(plan.assignments())).join(",")
        ))
    }

    pub fn default_player(&self) -> &str {
        self.strategies.first().map_or("random", |strategy| &strategy.name)
    }

    /// How many games between these players take seconds.
    pub fn usual_games(&self, players: &[Player]) -> u64 {
        numbers::round_down(self.spec.default_games / Self::cost_of_a_game(players)).max(10)
    }

    /// About how many games between the game's own strategies take as long as one between these players.
    pub fn cost_of_a_game(players: &[Player]) -> u64 {
        /// About how many games a searching player tries for each iteration, over a whole game.
        const GAMES_PER_ITERATION: u64 = 5;
        let cost = |player: &Player| match &player.kind {
            PlayerKind::Search(parameters) => {
                GAMES_PER_ITERATION * u64::from(parameters.whole("iterations"))
            }
            PlayerKind::Learned(learner) => {
                2 + GAMES_PER_ITERATION * u64::from(learner.parameters.whole("search"))
            }
            PlayerKind::External(External::Luau(..), _) => 5,
            PlayerKind::External(External::Bot(_), _) => 200,
            _ => 0,
        };
        players.iter().map(cost).sum::<u64>().max(1)
    }

    /// The game's own strategies, each at its defaults and in each of its trials.
    pub fn simple_players(&self) -> Result<Vec<Player>> {
        let mut typed = Vec::new();
        for strategy in &self.strategies {
            typed.push(strategy.name.clone());
            typed.extend(strategy.trials.iter().map(|trial| format!("{}:{trial}", strategy.name)));
        }
        if typed.is_empty() {
            typed.push(self.default_player().into());
        }
        typed.iter().map(|typed| self.player(typed)).collect()
    }

    pub fn player(&self, typed: &str) -> Result<Player> {
        Ok(Player::parse(typed, &self.spec, &self.strategies, &self.surroundings)?.0)
    }

    /// Our `learned`, even in a game with a strategy of that name. With no number of `games`, it
    /// has the usual training.
    pub fn learned_player(&self, games: Option<u64>) -> Result<Player> {
        let budget = games.map_or(String::new(), |games| format!(":games={games}"));
        self.player(&format!("{}{budget}", learned_name(&self.strategies)))
    }

    /// The same learned player at its full skill.
    pub fn expert(&self, learner: &Player) -> Result<Player> {
        if learner.names("skill") {
            self.player(learner.without("skill").trim_end_matches(':'))
        } else {
            Ok(learner.clone())
        }
    }

    /// The same player, who if learned trains on for other numbers as the parameter `adapt` says. It goes on from the
    /// one for these `rules`, unless it adapts already.
    pub fn adapting(&self, player: &Player, how: &str, rules: &Settings) -> Result<Player> {
        if !matches!(player.kind, PlayerKind::Learned(_)) {
            return Ok(player.clone());
        }
        let first = rules.changes_from(&self.spec.defaults()).assignments();
        let first = (!first.is_empty() && !player.names("adapt"))
            .then(|| format!("first={}", first.join("+")));
        self.player(&player.retyped([format!("adapt={how}")].into_iter().chain(first)))
    }

    /// A learned player with the same search, traits and bans, from another training.
    pub fn retrained(&self, learner: &Player, games: u64, seed: u32) -> Result<Player> {
        let untrained = self.player(&learner.without("file"))?;
        self.player(&untrained.retyped([format!("games={games}"), format!("seed={seed}")]))
    }

    /// The same table with a separate training for each learned player who names none, if there is one.
    pub fn with_other_training(&self, variant: &Variant) -> Result<Option<Variant>> {
        let players = &variant.players;
        // Players who are alike must stay so, and those who differ too, or the seats would rotate otherwise.
        let is_free = |player: &Player| {
            players.iter().filter(|&other| other == player).all(Player::is_any_training)
        };
        let is_taken = |seed: u32| {
            let mut learned =
                players.iter().filter(|one| matches!(one.kind, PlayerKind::Learned(_)));
            learned.any(|player| player.parameters().whole("seed") == seed)
        };
        let Some(seed) =
            (2..).find(|&seed| !is_taken(seed)).filter(|_| players.iter().any(is_free))
        else {
            return Ok(None);
        };
        let retrained = |player: &Player| match is_free(player) {
            true => self.player(&player.retyped([format!("seed={seed}")])),
            false => Ok(player.clone()),
        };
        let players = players.iter().map(retrained).collect::<Result<_>>()?;
        Ok(Some(Variant { players, ..variant.clone() }))
    }

    /// Seats the typed players. One fills every seat, and with none `default` does. One for each
    /// fixed team fills that team's seats, and keeps them if moving on would part partners. In a
    /// game with no decisions, they differ only in their factions and decks.
    pub fn variant(
        &self,
        rules: Settings,
        typed: &[impl AsRef<str>],
        default: &str,
    ) -> Result<Variant> {
        let seats = self.seats(&rules);
        let mut players: Vec<Player> =
            typed.iter().map(|typed| self.player(typed.as_ref())).collect::<Result<_>>()?;
        if players.len() <= 1 {
            players = vec![players.pop().map_or_else(|| self.player(default), Ok)?; seats];
        }
        let teams = FixedTeams::of(self.spec.game_type.sides, seats);
        let mut rotate = true;
        if let Some(teams) = teams.as_ref().filter(|teams| teams.count() == players.len()) {
            rotate = teams.survive_rotation() || players.iter().all(|one| *one == players[0]);
            players = teams.seated(&players);
        }
        if players.len() != seats {
            let (name, given) = (&self.spec.name, players.len());
            let by_team = teams.map_or(String::new(), |teams| {
                format!(" once for each of the {} teams,", teams.count())
            });
            return Err(Error::input(format!(
                "{name} seats {seats} under these rules, but {given} players were given"
            ))
            .fix(format!(
                "give `-p` once to fill every seat,{by_team} or once for each of the {seats}."
            )));
        }
        if self.spec.has_no_decisions {
            let usual = self.player(self.default_player())?;
            for player in &mut players {
                let is_of_decks =
                    |argument: &&str| argument.starts_with("deck") && player.config.decks.is_some();
                let decks = split(&player.name).1.into_iter().filter(is_of_decks).map(String::from);
                let usual = self.player(&usual.retyped(decks))?;
                *player = match player.config.faction {
                    Some(faction) => usual.with_faction(faction, &self.spec),
                    None => usual,
                };
            }
        }
        let variant = Variant { game: self.spec.name.clone(), rules, players, rotate, watch: None };
        variant.check_factions(&self.spec).map(|()| variant)
    }

    /// Builds the rules and the players, and solves for those who need it.
    pub fn seat(&self, variant: &Variant, limits: &Limits) -> Result<Box<dyn Matchup>> {
        self.seat_unawares(variant, &[], limits)
    }

    /// The same, with `KEY=VALUE` changes to the rules that learned players are not trained for.
    pub fn seat_unawares(
        &self,
        variant: &Variant,
        changes: &[String],
        limits: &Limits,
    ) -> Result<Box<dyn Matchup>> {
        let change = |assignment: &String| {
            let (key, typed) = names::assignment(assignment)?;
            let option = self.spec.option(key)?;
            Ok((option.name.as_str(), option.parse(typed)?))
        };
        let changes: Vec<_> = changes.iter().map(change).collect::<Result<_>>()?;
        caught(|| (self.seater)(self, variant, &changes, limits))?
    }

    /// How many positions the solver would have to make room for.
    pub fn keys(&self, variant: &Variant) -> Result<u64> {
        (self.keys)(&variant.rules, &self.configs(variant)).map_err(Error::unsolvable)
    }

    /// What the game is told about each player. A solved player is spared items that cannot help.
    pub(super) fn configs(&self, variant: &Variant) -> Vec<PlayerConfig> {
        let config = |(index, player): (usize, &Player)| {
            let mut config = PlayerConfig { player: index, ..player.config.clone() };
            let others = variant.players.iter().enumerate().filter(|&(other, _)| other != index);
            for (item, spec) in self.spec.items.iter().enumerate() {
                let threat_is_banned =
                    |threat| others.clone().all(|(_, other)| !other.config.may_buy(threat));
                if player.kind.is_solved() && spec.only_against.is_some_and(threat_is_banned) {
                    config.ban(item);
                }
            }
            config
        };
        variant.players.iter().enumerate().map(config).collect()
    }

    /// The variant with its unlimited options bounded at `level`, or higher if a named strategy
    /// wants more; and those of the bounds that could affect these players.
    pub fn bounded(&self, variant: &Variant, level: u32) -> (Variant, Bounds) {
        let appetites: Vec<Option<u32>> =
            variant.players.iter().map(|player| self.appetite(player)).collect();
        let level = appetites.iter().flatten().fold(level, |level, &wanted| level.max(wanted));
        let mut bounds = (self.bounds)(&variant.rules, level);
        bounds.retain(|(option, _)| *variant.rules.get(option) == Value::Unlimited);
        let mut bounded = variant.clone();
        for &(option, most) in &bounds {
            bounded.rules.set(option, Value::Whole(most));
        }
        if !appetites.contains(&None) {
            bounds.retain(|(option, _)| {
                self.spec.items.iter().all(|item| item.limit.as_deref() != Some(option))
            });
        }
        (bounded, bounds)
    }

    /// A command line that asks a study of this variant.
    pub fn command(&self, study: &str, variant: &Variant) -> String {
        let mut command = format!("playtest {study} {}", for_shell(&variant.game));
        let players =
            &variant.players[..if variant.has_one_player() { 1 } else { variant.players.len() }];
        if !(variant.has_one_player() && players[0].name == self.default_player()) {
            command.extend(players.iter().map(|player| format!(" -p {}", for_shell(&player.name))));
        }
        let changes = variant.rules.changes_from(&self.spec.defaults()).assignments();
        command.extend(changes.iter().map(|change| format!(" --set {change}")));
        command + if variant.rotate { "" } else { " --fixed-seats" }
    }

    /// The variant with names for a command in the current folder. A scenario's start from its own.
    pub fn as_typed_here(&self, variant: &Variant) -> Variant {
        let folder = &self.surroundings.folder;
        let mut typed = variant.clone();
        if is_script(&variant.game) {
            typed.game = portable(&folder.join(&variant.game));
        }
        for player in &mut typed.players {
            player.name = player.name_from_here(folder);
        }
        typed
    }

    pub fn replay_command(&self, variant: &Variant, seed: Seed, game: u64) -> String {
        let seed = if seed == Seed::USUAL { String::new() } else { format!(" --seed {}", seed.0) };
        format!("{}{seed} --game {game}", self.command("replay", variant))
    }

    /// The variant as it is played: bounded if anyone at the table needs the solver.
    pub fn playable(&self, variant: &Variant) -> (Variant, Bounds) {
        if variant.is_solved() {
            self.bounded(variant, Self::LEAST_LEVEL)
        } else {
            (variant.clone(), Bounds::new())
        }
    }

    /// The most of any item that a player will own, if their strategy says.
    fn appetite(&self, player: &Player) -> Option<u32> {
        let PlayerKind::Own { name, parameters } = &player.kind else {
            return None;
        };
        match self.strategies.iter().find(|strategy| strategy.name == *name)?.appetite {
            Appetite::None => Some(0),
            Appetite::UpTo(parameter) => Some(parameters.whole(parameter)),
            Appetite::Any => None,
        }
    }
}
