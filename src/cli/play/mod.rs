//! `play`: a person against any strategy, at the terminal or in the browser.

mod browser;
mod server;
mod sitting;
mod terminal;

use std::io;
use std::path::PathBuf;

use clap::Args;

use super::session::Session;
use crate::catalogue::{Catalogue, Entry, PlayerKind, Variant};
use crate::engine::{Matchup, Seed};
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::explain::words;
use crate::game::{GameSpec, OptionSpec, Seat, SeatResult, Settings, Sides, Value};
use crate::input::numbers;
use crate::input::typed::{Typed, given};
use crate::lab::exact;
use crate::logs::append::{Log, Role};
use crate::request::setting::{GAME, RULES, SEED};
use crate::request::{Request, replay};
use crate::script::is_script;
use sitting::Sitting;
use terminal::Terminal;

#[derive(Args)]
pub struct Play {
    #[arg(help = GAME.help)]
    game: String,
    #[arg(long, value_name = RULES.value, help = RULES.help)]
    set: Vec<String>,
    /// An opponent; repeat it for each other seat. Given once, it fills them all
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// Your seat, counted from 1 [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seat: Option<String>,
    /// The player who gives hints [default: `learned` if it is at the table, or else mcts]
    #[arg(long, value_name = "NAME[:KEY=VALUE,…]")]
    adviser: Option<String>,
    #[arg(long, value_name = SEED.value, help = SEED.help, allow_negative_numbers = true)]
    seed: Option<String>,
    /// Play in the browser, at an address on this machine
    #[arg(long)]
    browser: bool,
    /// Add each finished game to this sheet, as `logs` reads it
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

/// The players, ready for the person to sit down with.
struct Table<'a> {
    executor: &'a Executor<'a>,
    entry: &'a Entry,
    variant: Variant,
    matchup: Box<dyn Matchup>,
    you: Seat,
    seed: Seed,
    /// Who plays, and the rules.
    opening: Vec<String>,
    log: Option<&'a PathBuf>,
}

impl Play {
    fn request(&self) -> Request {
        Request::new(&replay::KIND, Typed::argument(&self.game))
            .with(&RULES, self.set.iter().map(|rule| Typed::argument(rule)))
            .with(&SEED, Typed::flag(SEED.flag, &self.seed))
    }

    /// The adviser holds the person's seat, and is asked only for hints.
    fn seating(&self, catalogue: &Catalogue) -> Result<(Variant, Seat)> {
        let (entry, rules) = self.request().rules(catalogue)?;
        let others = entry.seats(&rules) - 1;
        let seat = given(&Typed::flag("--seat", &self.seat), |typed| {
            numbers::count(typed, 1, others as u64 + 1)
        })?
        .unwrap_or(1) as usize
            - 1;
        let mut players = match &self.players[..] {
            [] => vec![entry.default_player().to_string(); others],
            [one] if others > 0 => vec![one.clone(); others],
            all if all.len() == others => all.to_vec(),
            all => {
                let seats = words::counted(others as u64, "other seat");
                let given = words::counted(all.len() as u64, "opponent");
                return Err(Error::input(format!("there are {seats} and {given}"))
                    .fix("give `-p` once for each seat but your own."));
            }
        };
        for typed in players.iter().chain(&self.adviser) {
            entry.check_deck_of(typed, &rules)?;
        }
        for opponent in &players {
            let opponent = entry.player(opponent)?;
            if matches!(opponent.kind, PlayerKind::Learned(_))
                && opponent.parameters().flag("reply")
            {
                return Err(Error::input(
                    "`reply=true` trains against its opponent, and cannot train against you",
                )
                .fix("leave it out."));
            } else if opponent.kind == PlayerKind::Exploit {
                return Err(Error::input(
                    "`exploit` must know its opponent's strategy, and cannot know yours",
                )
                .fix("play against `optimal`."));
            }
        }
        let affordable =
            if is_script(&entry.spec.name) { entry.spec.default_games / 20 } else { u64::MAX };
        // The adviser's bans, traits and faction would be the person's.
        let plain = entry.learned_player(None)?.config;
        let is_learned = |typed: &&String| {
            entry.player(typed).is_ok_and(|player| {
                matches!(player.kind, PlayerKind::Learned(_)) && player.config == plain
            })
        };
        let learned = players.iter().find(is_learned).cloned();
        let usual = || learned.unwrap_or(format!("mcts:iterations={}", affordable.min(3000)));
        players.insert(seat, self.adviser.clone().unwrap_or_else(usual));
        Ok((
            Variant { rotate: false, ..entry.variant(rules, &players, "random")? },
            Seat(seat as u8),
        ))
    }

    /// Trains or solves for the players, and hands their table to `play`.
    fn at_the_table(
        &self,
        executor: &Executor,
        play: impl FnOnce(&Table) -> Result<()>,
    ) -> Result<()> {
        let (asked, you) = self.seating(executor.catalogue)?;
        let (entry, seed) = (executor.entry(&asked)?, self.request().sampling()?.seed);
        if let Some(path) = &self.log {
            executor.catalogue.surroundings.check_output(path)?;
            Log::open(path, &entry.spec)?;
        }
        let (variant, bounds) = entry.playable(&asked);
        let matchup =
            executor.seat(&variant).map_err(|error| exact::refusal(entry, &asked, error))?;
        super::signals::end_on_any();
        executor.go_on()?;

        let who = |seat: Seat| match seat == you {
            true => format!("{seat} is you"),
            false => format!("{seat} is `{}`", variant.players[seat.index()].name),
        };
        let players = words::listed(&Vec::from_iter(Seat::all(variant.players.len()).map(who)));
        let mut opening = vec![format!("{}: {players}.", entry.spec.title())];
        let rules = entry.script.as_ref().map(|script| script.opening_comment());
        let about = vec![format!("{}.", entry.spec.about)];
        opening
            .extend(rules.map_or(Vec::new(), |rules| if rules.is_empty() { about } else { rules }));
        opening.extend(
            entry
                .spec
                .has_no_decisions
                .then(|| format!("{} Here is how it goes.", words::no_decisions(entry))),
        );
        opening.extend(
            entry.script.as_ref().and_then(|_| numbers_in_play(&entry.spec, &variant.rules)),
        );
        let has_a_stand_in = self.adviser.is_none()
            && matches!(variant.players[you.index()].kind, PlayerKind::Search(_))
            && !entry.spec.has_no_decisions;
        opening.extend(has_a_stand_in.then(|| {
            "Hints come from a short search, and can be poor; `--adviser learned` trains a player for them.".into()
        }));
        opening.push(format!(
            "Any luck comes from seed {}; another `--seed` gives another game.",
            seed.0
        ));
        opening.extend(
            crate::explain::exact::bounds_note(&bounds)
                .into_iter()
                .chain(entry.spec.caveat.clone()),
        );
        play(&Table {
            executor,
            entry,
            variant,
            matchup,
            you,
            seed,
            opening,
            log: self.log.as_ref(),
        })
    }

    pub fn run(&self, session: &Session) -> Result<()> {
        if self.browser {
            return browser::run(self, session);
        }
        self.at_the_table(&session.executor(None)?, |table| {
            let (input, output, mut sitting) =
                (io::stdin().lock(), io::stdout().lock(), table.sit(0));
            match (Terminal { input, output, table, known: Default::default() }).play(&mut sitting)
            {
                Ok(true) => table.log(&sitting),
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    Err(Error::input(format!("cannot use the terminal: {error}")))
                }
                _ => Ok(()),
            }
        })
    }
}

/// The script's own options as they are set, since its opening comment cannot know them.
fn numbers_in_play(spec: &GameSpec, rules: &Settings) -> Option<String> {
    let is_its_own = |option: &&OptionSpec| {
        !option.name.contains('.') && !["players", "max_turns"].contains(&option.name.as_str())
    };
    let sentence = |OptionSpec { name, about, .. }: &OptionSpec| {
        let what = if about.is_empty() { &name.replace('_', " ") } else { about };
        let value = match rules.get(name) {
            Value::Flag(is_on) => if *is_on { "yes" } else { "no" }.into(),
            value => value.to_string().replace('_', " "),
        };
        format!(
            "{}: {value}.",
            words::capitalised(words::first_sentence(what).trim_end_matches('.'))
        )
    };
    let sentences = Vec::from_iter(spec.options.iter().filter(is_its_own).map(sentence));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

impl Table<'_> {
    fn seats(&self) -> usize {
        self.variant.players.len()
    }

    fn adviser(&self) -> &str {
        &self.variant.players[self.you.index()].name
    }

    fn sit(&self, game: u64) -> Sitting<'_> {
        Sitting::new(&*self.matchup, self.seed, game, self.you, self.entry.spec.events.len())
    }

    /// Adds a game that has a result to the log, if there is one. Its version differs between any two states of the rules.
    fn log(&self, sitting: &Sitting) -> Result<()> {
        let (spec, session) = (&self.entry.spec, sitting.session());
        let Some((path, (results, played))) =
            self.log.zip(session.seat_results().zip(session.result()))
        else {
            return Ok(());
        };
        let is_a_draw = played.outcome.is_some_and(|outcome| outcome.is_shared())
            && spec.game_type.sides != Sides::Cooperative;
        let code = self.entry.script.as_ref().map(|script| script.digest_of_code());
        let version =
            crc32fast::hash(format!("{code:?} {:?}", self.variant.rules.assignments()).as_bytes());
        let row = |(seat, result): (Seat, &SeatResult)| {
            let player = if seat == self.you {
                "you".into()
            } else {
                format!("{} {}", self.variant.players[seat.index()].name, seat.0 + 1)
            };
            let winner = match result.won {
                true if is_a_draw => "draw",
                true => "x",
                false if results.iter().any(|other| other.won) => "",
                false => "lost",
            };
            let mut cells = vec![
                (Role::Player, player),
                (Role::Seat, (seat.0 + 1).to_string()),
                (Role::Winner, winner.into()),
                (Role::Version, format!("v{version:08x}")),
            ];
            cells.extend(
                session
                    .faction(seat)
                    .map(|faction| (Role::Faction, spec.factions[faction].clone())),
            );
            cells.extend(spec.teams.get(result.side).map(|team| (Role::Team, team.clone())));
            cells.extend(result.score.map(|score| (Role::Score, score.to_string())));
            if seat == Seat::FIRST {
                cells.push((Role::Turns, played.turns.to_string()));
                let counts = sitting.events().iter().enumerate();
                cells.extend(counts.map(|(event, count)| (Role::Event(event), count.to_string())));
            }
            cells
        };
        Log::open(path, spec)?
            .append(&Vec::from_iter(Seat::all(self.seats()).zip(&results).map(row)))
    }
}
