//! Players as typed: `NAME[:KEY=VALUE,…]`.

use std::path::Path;
use std::sync::Arc;

use super::learners::{LearnedPlayer, PlayerFile};
use super::{EarlierPlayer, Entry, decks};
use crate::engine::Agent;
use crate::error::{Error, Result};
use crate::game::decks::Decklist;
use crate::game::{GameSpec, OptionSpec, PlayerConfig, Settings, Value};
use crate::input::surroundings::{Surroundings, portable};
use crate::input::{names, numbers, quoting};
use crate::learn;
use crate::players::filter::Plan;
use crate::players::learned;
use crate::players::mcts::{self, Mcts};
use crate::players::{Playbook, Program, StrategySpec};
use crate::script::{self, External, ExternalAgent, Outsider, PolicyFile, is_script};

const BOT: &str = "bot";
const LEARNED: &str = "learned";
/// What our `learned` is called in a game that has a strategy of that name.
const OUR_LEARNED: &str = "playtest.learned";
const FILE: &str = "file";
const FACTION: &str = "faction";
/// The parameters of `learned` for training on: where earlier players are, what to teach it most, and the numbers that
/// it first trains under.
const OF_EARLIER: [&str; 3] = ["from", "favouring", "first"];
/// Those of a plan, which any player takes unless it has a parameter of the same name.
const OF_A_PLAN: [&str; 4] = ["takes", "until", "shuns", "practised"];
/// The parameters of a bot that are free text: its command, and where that runs.
const OF_A_PROGRAM: [&str; 2] = ["run", "folder"];

/// How a player chooses.
#[derive(Debug, Clone, PartialEq)]
pub enum PlayerKind {
    /// One of the game's own strategies.
    Own {
        name: String,
        parameters: Settings,
    },
    Random,
    /// `mcts`, with its parameters.
    Search(Settings),
    Learned(LearnedPlayer),
    /// A script or a bot, with its parameters.
    External(External, Settings),
    Optimal,
    /// `optimal:ties=random`.
    AnyBest,
    Exploit,
}

impl PlayerKind {
    pub fn is_solved(&self) -> bool {
        matches!(self, Self::Optimal | Self::AnyBest | Self::Exploit)
    }

    /// Ready to play the named game, by these rules and at so many seats. `None` if it must be solved for or trained.
    pub(super) fn agent<G: Playbook>(
        &self,
        game: &G,
        strategies: &[StrategySpec],
        table @ (_, rules, seats): (&str, &Settings, usize),
    ) -> Option<Agent<G>> {
        Some(match self {
            Self::Own { name, parameters } => Agent::Own(game.strategy(name, parameters)),
            Self::Random => Agent::Random,
            Self::Search(parameters) => {
                let usual = strategies.first().map(|usual| {
                    game.strategy(&usual.name, &Settings::defaults(&usual.parameters))
                });
                Agent::Search(Box::new(Mcts::new(parameters, usual, seats, rules.max_turns())))
            }
            Self::External(external, parameters) => {
                let outsider = Outsider::new(external, parameters, table);
                let adopted = game.adopt(&outsider).map(Agent::Own);
                adopted.unwrap_or_else(|| Agent::External(ExternalAgent::new(outsider).into()))
            }
            Self::Learned(_) | Self::Optimal | Self::AnyBest | Self::Exploit => return None,
        })
    }

    /// Rises with any release in which it chooses otherwise from the same random numbers. A game's own
    /// strategies go by the game's number.
    pub fn engine(&self, entry: &Entry) -> u32 {
        match self {
            Self::Search(_) => entry.search_engine,
            Self::Learned(LearnedPlayer { file: Some(_), .. }) => learn::NETWORK,
            Self::Learned(_) => learn::ENGINE,
            Self::External(External::Luau(..), _) => script::ENGINE,
            Self::Own { .. } | Self::External(External::Bot(_), _) => 1,
            Self::Random | Self::Optimal | Self::AnyBest | Self::Exploit => 1,
        }
    }
}

/// A strategy, and what the game must know about whoever plays it.
#[derive(Debug, Clone)]
pub struct Player {
    /// As typed, in standard spelling. It reads back as this player.
    pub name: String,
    pub kind: PlayerKind,
    pub config: PlayerConfig,
    pub plan: Plan,
}

/// `raider` and `raider:reds=1` are the same player.
impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.config == other.config && self.plan == other.plan
    }
}

/// The players that need no knowledge of the game.
pub fn general_players() -> Vec<StrategySpec> {
    vec![
        StrategySpec::new("random", "Picks evenly among the legal moves"),
        learned::spec(),
        mcts::spec(),
        StrategySpec::new("optimal", "Best play against a best opponent, solved exactly")
            .parameter(OptionSpec::choice(
                "ties",
                &["first", "random"],
                "Which of equally good moves",
            )),
        StrategySpec::new("exploit", "The best reply to the other player, solved exactly"),
        StrategySpec::new(BOT, "A program of your own, as in 'bot:run=python3 bot.py'")
            .parameter(OptionSpec::decimal("seconds", 5.0, 0.01, 3600.0, "Its time for a move")),
    ]
}

/// The name of the player that teaches itself, in a game with these strategies of its own.
pub(super) fn learned_name(strategies: &[StrategySpec]) -> &'static str {
    let is_taken = strategies.iter().any(|own| names::same(&own.name, LEARNED));
    if is_taken { OUR_LEARNED } else { LEARNED }
}

/// The name and the arguments. A script's path may have a colon of its own, and a bot's command a comma.
pub(super) fn split(typed: &str) -> (&str, Vec<&str>) {
    let colons = typed.match_indices(':').map(|(colon, _)| (&typed[..colon], &typed[colon + 1..]));
    let whole = (typed, "");
    let of_script =
        colons.clone().chain([whole]).find(|(name, _)| is_script(name) && !name.contains('='));
    match of_script.or(colons.clone().next()).unwrap_or(whole) {
        (name, arguments) if names::same(name, BOT) => (name, quoting::between_commas(arguments)),
        (name, arguments) => (name, arguments.split(',').collect()),
    }
}

fn given_twice(typed: &str, key: &str) -> Error {
    Error::input(format!("{} gives `{key}` twice", names::quote(typed))).fix("keep one of them.")
}

/// Its place in the game's factions.
fn faction(typed: &str, game: &GameSpec) -> Result<usize> {
    let lacks = format!("{} has no faction", game.name);
    names::find(typed, game.factions.iter().map(String::as_str), &lacks)
}

fn joined_names(typed: &str) -> Vec<String> {
    typed.split('+').map(names::word).filter(|name| !name.is_empty()).collect()
}

/// From the value of each of [`OF_A_PLAN`].
fn plan([takes, until, shuns, practised]: [Option<&str>; 4]) -> Result<Plan> {
    let is_practised = |typed| OptionSpec::flag("practised", true, "").parse(typed);
    let plan = Plan {
        takes: takes.map(joined_names).unwrap_or_default(),
        until: until
            .map(|typed| numbers::count(typed, 1, u32::MAX.into()))
            .transpose()?
            .map(|turns| turns as u32),
        shuns: shuns.map(joined_names).unwrap_or_default(),
        is_unpractised: practised.map(is_practised).transpose()? == Some(Value::Flag(false)),
    };
    if (plan.takes.is_empty() && takes.or(until).is_some())
        || (plan.is_empty() && shuns.or(practised).is_some())
    {
        return Err(Error::input("the plan names nothing to take or to shun")
            .fix("name cards or answers, as in `takes=mill+farm,until=8` or `shuns=hall`."));
    }
    Ok(plan)
}

impl Player {
    /// `strategies` are the game's own. It also gives the list that `deck` names, which may not be legal.
    pub(super) fn parse(
        typed: &str,
        game: &GameSpec,
        strategies: &[StrategySpec],
        surroundings: &Surroundings,
    ) -> Result<(Self, Option<Decklist>)> {
        let mut general = general_players();
        for spec in general.iter_mut().filter(|spec| spec.name == LEARNED) {
            spec.name = learned_name(strategies).into();
        }
        let all: Vec<&StrategySpec> = strategies.iter().chain(&general).collect();
        let (name, arguments) = split(typed);
        let file =
            is_script(name).then(|| PolicyFile::read(name.trim(), surroundings)).transpose()?;
        let of_file = file.as_ref().map(|file| StrategySpec {
            parameters: file.parameters.clone(),
            ..StrategySpec::new(name.trim(), "")
        });
        let all = of_file.as_ref().map_or(all, |of_file| vec![of_file]);
        let (mut program, mut player_file) = ([None; 2], None);
        let (mut of_a_plan, mut of_earlier, mut of_decks) = ([None; 4], [None; 3], [None; 3]);
        let lacks = format!("{} has no strategy", game.name);
        let strategy = all[names::find(name, all.iter().map(|spec| spec.name.as_str()), &lacks)
            .map_err(|error| match name.contains([',', ' ', '=']) {
                true => error.fix("Give each player its own `-p`, as NAME or NAME:KEY=VALUE."),
                false => super::scripts::suggest_file(error, name, surroundings),
            })?];

        let is_learned = strategy.name == learned_name(strategies);
        let mut parameters = Settings::defaults(&strategy.parameters);
        let mut config =
            PlayerConfig { traits: Settings::defaults(&game.traits), ..PlayerConfig::default() };
        let mut given: Vec<String> = Vec::new();
        let keys_of_decks =
            &decks::KEYS[..if game.decks.is_none() { 0 } else { 2 + usize::from(is_learned) }];
        let options: Vec<_> = strategy.parameters.iter().chain(&game.traits).collect();
        for argument in arguments.into_iter().filter(|argument| !argument.trim().is_empty()) {
            let (key, value) =
                names::assignment(argument).map_err(|error| error.within(&names::quote(typed)))?;
            if let Some(place) = OF_A_PROGRAM.iter().position(|known| names::same(key, known))
                && strategy.name == BOT
                && program[place].replace(value).is_none()
            {
                given.push(format!("{}={value}", OF_A_PROGRAM[place]));
                continue;
            }
            if is_learned && names::same(key, FILE) {
                if player_file.replace(PlayerFile::read(value, surroundings)?).is_some() {
                    return Err(given_twice(typed, FILE));
                }
                given.push(format!("{FILE}={value}"));
                continue;
            }
            let valid = options.iter().map(|option| option.name.as_str());
            let is_parameter = valid.clone().any(|name| names::same(key, name));
            let free_texts = (OF_A_PLAN.iter().zip(&mut of_a_plan))
                .chain(OF_EARLIER.iter().zip(&mut of_earlier).filter(|_| is_learned))
                .chain(keys_of_decks.iter().zip(&mut of_decks));
            if let Some((known, text)) =
                free_texts.into_iter().find(|(known, _)| !is_parameter && names::same(key, known))
            {
                if text.replace(value).is_some() {
                    return Err(given_twice(typed, known));
                }
                given.extend(OF_EARLIER.contains(known).then(|| format!("{known}={value}")));
                continue;
            }
            if names::same(key, FACTION) && !(is_parameter && game.factions.is_empty()) {
                if is_parameter {
                    return Err(Error::input(format!(
                        "`{}` has a parameter `faction`, and that word gives a player one of the game's factions",
                        strategy.name
                    ))
                    .fix("rename the parameter."));
                } else if config.faction.replace(faction(value, game)?).is_some() {
                    return Err(given_twice(typed, FACTION));
                }
                continue;
            }
            let ban = (!game.items.is_empty() || names::same(key, "ban")).then_some("ban");
            let found = names::find(
                key,
                valid
                    .chain(ban)
                    .chain((!game.factions.is_empty()).then_some(FACTION))
                    .chain(is_learned.then_some(FILE))
                    .chain(keys_of_decks.first().copied())
                    .chain(
                        OF_A_PLAN.into_iter().filter(|known| strsim::levenshtein(key, known) < 2),
                    ),
                &format!("`{}` has no parameter", strategy.name),
            )?;
            let Some(option) = options.get(found) else {
                config.ban(game.item(value)?);
                continue;
            };
            let prefix = format!("{}=", option.name);
            if given.iter().any(|earlier| earlier.starts_with(&prefix)) {
                return Err(given_twice(typed, &option.name));
            }
            let value = option.parse(value).map_err(|error| match value.contains("..") {
                true => error.fix("Only `tournament` takes a range of players."),
                false => error,
            })?;
            given.push(format!("{prefix}{value}"));
            let settings = if found < strategy.parameters.len() {
                &mut parameters
            } else {
                &mut config.traits
            };
            settings.set(&option.name, value);
        }

        let plan = plan(of_a_plan).map_err(|error| error.within(&names::quote(typed)))?;
        let brought = decks::brought(of_decks, game, surroundings)?;
        config.decks = brought.decks;
        given.extend(brought.assignments);
        given.extend(plan.assignments());
        given.extend(config.faction.map(|place| format!("{FACTION}={}", game.factions[place])));
        given.extend(config.bans.iter().map(|&item| format!("ban={}", game.items[item].name)));
        let name = match given.is_empty() {
            true => strategy.name.clone(),
            false => format!("{}:{}", strategy.name, given.join(",")),
        };
        let kind = match strategy.name.as_str() {
            path if file.is_some() => PlayerKind::External(
                External::Luau(path.into(), Arc::new(file.expect("it is there"))),
                parameters,
            ),
            BOT => {
                let [command, folder] = program;
                let program = Program::new(command.unwrap_or_default(), folder, surroundings)?;
                PlayerKind::External(External::Bot(Arc::new(program)), parameters)
            }
            _ if is_learned => {
                let mut of_training =
                    ["games=", "seed=", "reply=", "taught=", "spoiler=", "afterstates=", "from="]
                        .into_iter();
                let clash =
                    of_training.find(|key| given.iter().any(|given| given.starts_with(key)));
                if let Some(key) = clash.filter(|_| player_file.is_some()) {
                    return Err(Error::input(format!(
                        "a player from a file is trained already, so it takes no `{key}`"
                    ))
                    .fix("leave out that, or `file=`."));
                }
                let [stem, favoured, first] = of_earlier;
                let first = first.into_iter().flat_map(|first| first.split('+'));
                let first = game.rules(&Vec::from_iter(first))?.changes_from(&game.defaults());
                let favoured = favoured.map(joined_names).unwrap_or_default();
                let open = |stem| {
                    EarlierPlayer::open(stem, parameters.whole("seed"), favoured, surroundings)
                };
                let earlier = stem.map(open).transpose()?;
                let practice = if player_file.is_some() { Vec::new() } else { brought.practice };
                PlayerKind::Learned(LearnedPlayer {
                    parameters,
                    file: player_file,
                    earlier,
                    first,
                    practice,
                })
            }
            "random" => PlayerKind::Random,
            "mcts" => PlayerKind::Search(parameters),
            // Only a player that weighs every move has a next best.
            "optimal" if parameters.word("ties") == "random" || !plan.is_empty() => {
                PlayerKind::AnyBest
            }
            "optimal" => PlayerKind::Optimal,
            "exploit" => PlayerKind::Exploit,
            own => PlayerKind::Own { name: own.into(), parameters },
        };
        Ok((Self { name, kind, config, plan }, brought.list))
    }

    /// Each typed player that one with ranges stands for: `hold:at=15..17` is three.
    pub fn spell_out(typed: &str) -> Result<Vec<String>> {
        let (name, arguments) = split(typed);
        let mut players = vec![format!("{name}:")];
        for argument in arguments {
            let is_text = |key| {
                OF_A_PROGRAM
                    .iter()
                    .chain(&[FILE])
                    .chain(&OF_EARLIER)
                    .chain(&decks::KEYS)
                    .any(|known| names::same(key, known))
            };
            let arguments = match argument.split_once('=') {
                Some((key, range)) if range.contains("..") && !is_text(key) => {
                    numbers::list(range)?.iter().map(|value| format!("{key}={value}")).collect()
                }
                _ => vec![argument.to_string()],
            };
            if players.len() * arguments.len() > numbers::MAX_VARIANTS {
                return Err(Error::input(format!(
                    "{} stands for more than 10,000 players",
                    names::quote(typed)
                ))
                .fix("narrow its ranges."));
            }
            players = players
                .iter()
                .flat_map(|start| {
                    arguments.iter().map(move |argument| format!("{start}{argument},"))
                })
                .collect();
        }
        Ok(players)
    }

    pub fn parameters(&self) -> &Settings {
        static NONE: Settings = Settings::NONE;
        match &self.kind {
            PlayerKind::Own { parameters, .. }
            | PlayerKind::Search(parameters)
            | PlayerKind::Learned(LearnedPlayer { parameters, .. })
            | PlayerKind::External(_, parameters) => parameters,
            PlayerKind::Random
            | PlayerKind::Optimal
            | PlayerKind::AnyBest
            | PlayerKind::Exploit => &NONE,
        }
    }

    /// This player as typed, with each `KEY=VALUE` in the place of any that has its key.
    pub fn retyped(&self, assignments: impl IntoIterator<Item = String>) -> String {
        let (name, arguments) = split(&self.name);
        let mut arguments: Vec<String> = arguments.into_iter().map(String::from).collect();
        arguments.retain(|argument| !argument.is_empty());
        for assignment in assignments {
            arguments.retain(|argument| argument.split('=').next() != assignment.split('=').next());
            arguments.push(assignment);
        }
        format!("{name}:{}", arguments.join(","))
    }

    /// This player as typed, with no such parameter.
    pub fn without(&self, key: &str) -> String {
        let (name, mut arguments) = split(&self.name);
        arguments.retain(|argument| argument.split('=').next() != Some(key));
        format!("{name}:{}", arguments.join(","))
    }

    /// Whether it is `learned`, and names no one training by its seed or file.
    pub fn is_any_training(&self) -> bool {
        matches!(&self.kind, PlayerKind::Learned(LearnedPlayer { file: None, .. }))
            && !self.names("seed")
    }

    /// Its name where paths start from the current folder, and not from `folder`.
    pub fn name_from_here(&self, folder: &Path) -> String {
        let deck =
            split(&self.name).1.into_iter().find_map(|argument| argument.strip_prefix("deck="));
        match deck.filter(|deck| self.config.decks.is_some() && decks::is_a_file(deck)) {
            Some(file) => {
                let name = self.retyped([format!("deck={}", portable(&folder.join(file)))]);
                Self { name, ..self.clone() }.strategy_from_here(folder)
            }
            None => self.strategy_from_here(folder),
        }
    }

    fn strategy_from_here(&self, folder: &Path) -> String {
        match &self.kind {
            PlayerKind::External(External::Luau(path, _), _) => {
                portable(&folder.join(path)) + &self.name[path.len()..]
            }
            PlayerKind::External(External::Bot(program), _) if !folder.as_os_str().is_empty() => {
                let folder = portable(&program.folder);
                let is_plain = !folder.contains([',', '\'', '"', '\\']);
                let folder =
                    if is_plain { folder } else { format!("'{}'", folder.replace('\'', r"'\''")) };
                self.retyped([format!("folder={folder}")])
            }
            PlayerKind::Learned(LearnedPlayer { file: Some(file), .. }) => {
                self.retyped([format!("{FILE}={}", portable(&folder.join(&file.path)))])
            }
            PlayerKind::Learned(LearnedPlayer { earlier: Some(earlier), .. }) => {
                self.retyped([format!("from={}", portable(&folder.join(&earlier.stem)))])
            }
            _ => self.name.clone(),
        }
    }

    /// Whether this parameter or trait was given, and not left at its default.
    pub fn names(&self, key: &str) -> bool {
        split(&self.name).1.iter().any(|argument| argument.split('=').next() == Some(key))
    }

    /// The player does not [`Self::names`] it yet.
    pub fn set_trait(&mut self, key: &str, value: &Value) {
        self.config.traits.set(key, value.clone());
        self.add_to_name(&format!("{key}={value}"));
    }

    fn add_to_name(&mut self, argument: &str) {
        self.name =
            format!("{}{}{argument}", self.name, if self.name.contains(':') { ',' } else { ':' });
    }

    /// This player, who has no faction yet, with the one at this place in the game's.
    pub fn with_faction(mut self, faction: usize, game: &GameSpec) -> Self {
        self.config.faction = Some(faction);
        self.add_to_name(&format!("{FACTION}={}", game.factions[faction]));
        self
    }

    /// This player, who may not buy `item`.
    pub fn banned(&self, item: usize, game: &GameSpec) -> Self {
        let mut banned = self.clone();
        if self.config.may_buy(item) {
            banned.config.ban(item);
            banned.add_to_name(&format!("ban={}", game.items[item].name));
        }
        banned
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::Catalogue;
    use proptest::prelude::*;

    #[test]
    fn a_player_is_named_in_standard_spelling() {
        let catalogue = Catalogue::built_in();
        let game = catalogue.game("accumulation").unwrap();
        let player = game.player("Raider: ban=Defender, REDS=2").unwrap();
        assert_eq!(player.name, "raider:reds=2,ban=amber");
        assert_eq!(game.player("raider"), game.player("raider:reds=1"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn any_text_is_refused_or_names_a_player_that_reads_back(
            typed in "(raider|investor|optimal|x)?[:, ]?((reds|greed|ban|é)?=?(red|[-0-9.%]{0,3}),?){0,3}"
        ) {
            let catalogue = Catalogue::built_in();
            let game = catalogue.game("accumulation").unwrap();
            if let Ok(player) = game.player(&typed) {
                prop_assert_eq!(game.player(&player.name), Ok(player));
            }
        }
    }
}
