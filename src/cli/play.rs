//! `play`: a person at the terminal against any strategy.

use std::io::{self, BufRead, Read, Write};

use clap::Args;

use crate::catalogue::{Catalogue, PlayerKind, Variant};
use crate::engine::{GameSession, Question};
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::explain::words;
use crate::game::Seat;
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
use crate::lab::exact;
use crate::request::setting::{GAME, RULES, SEED};
use crate::request::{Request, replay};
use crate::script::is_script;

/// No valid answer is this long.
const MAX_LINE: u64 = 4096;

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
}

impl Play {
    fn request(&self) -> Request {
        Request::new(&replay::KIND, Typed::argument(&self.game))
            .with(&RULES, self.set.iter().map(|rule| Typed::argument(rule)))
            .with(&SEED, Typed::flag(SEED.flag, &self.seed))
    }

    /// The adviser holds the person's seat, and is asked only for hints.
    fn table(&self, catalogue: &Catalogue) -> Result<(Variant, Seat)> {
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

    pub fn run(&self, executor: &Executor) -> Result<()> {
        let (asked, you) = self.table(executor.catalogue)?;
        let entry = executor.entry(&asked)?;
        let seed = self.request().sampling()?.seed;
        let (variant, bounds) = entry.playable(&asked);
        let table =
            executor.seat(&variant).map_err(|error| exact::refusal(entry, &asked, error))?;
        super::signals::end_on_any();
        executor.go_on()?;

        let who = |seat: Seat| {
            if seat == you {
                format!("{seat} is you")
            } else {
                format!("{seat} is `{}`", variant.players[seat.index()].name)
            }
        };
        let mut opening = vec![format!(
            "{}: {}.",
            entry.spec.title(),
            words::listed(&Seat::all(variant.players.len()).map(who).collect::<Vec<_>>())
        )];
        opening.push(match entry.spec.has_no_decisions {
            true => format!("{} Here is how it goes.", words::no_decisions(entry)),
            false => "Type the number of a move, `hint`, or `quit`.".into(),
        });
        opening.push(format!("The dice come from seed {}; another `--seed` gives others.", seed.0));
        opening.extend(
            crate::explain::exact::bounds_note(&bounds)
                .into_iter()
                .chain(entry.spec.caveat.clone()),
        );

        let mut terminal = Terminal {
            input: io::stdin().lock(),
            output: io::stdout().lock(),
            you,
            adviser: &variant.players[you.index()].name,
        };
        match terminal.play(&opening, table.start_game(seed, 0).as_mut(), variant.players.len()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::input(format!("cannot use the terminal: {error}")))
            }
            _ => Ok(()),
        }
    }
}

struct Terminal<'a> {
    input: io::StdinLock<'a>,
    output: io::StdoutLock<'a>,
    you: Seat,
    adviser: &'a str,
}

impl Terminal<'_> {
    fn play(
        &mut self,
        opening: &[String],
        session: &mut dyn GameSession,
        seats: usize,
    ) -> io::Result<()> {
        writeln!(self.output, "{}", opening.join("\n"))?;
        let mut turn = 0;
        let mut begins = true;
        loop {
            if let Some(played) = session.result() {
                let winners = played
                    .outcome
                    .filter(|outcome| !outcome.is_shared())
                    .map(|outcome| outcome.winners);
                let yours = match winners.filter(|winners| winners.contains(self.you)) {
                    Some(winners) if winners.only().is_some() => " That is you.",
                    Some(_) => " You are one of them.",
                    None => "",
                };
                return writeln!(self.output, "\n{}{}", words::result(played, seats), yours);
            }
            if begins {
                turn += 1;
                writeln!(self.output, "\nTurn {turn}")?;
            }
            let answer = match session.question(self.you) {
                Some(question) if question.moves.len() > 1 => match self.ask(&question, session)? {
                    None => return writeln!(self.output, "\nYou left the game in turn {turn}."),
                    answer => answer,
                },
                _ => None,
            };
            let told = session.step(answer.map(|place| (self.you, place)));
            for sentence in told.heard_by(Some(self.you)) {
                writeln!(self.output, "  {sentence}")?;
            }
            begins = told.ends_turn;
        }
    }

    /// `None` if the person quits, or the input ends.
    fn ask(&mut self, question: &Question, session: &dyn GameSession) -> io::Result<Option<usize>> {
        let moves = &question.moves;
        // Moves that are numbers stand for themselves: a second numbering would only mislead.
        let are_numbers = moves.iter().all(|name| name.parse::<u32>().is_ok());
        let number =
            |index: usize| if are_numbers { moves[index].clone() } else { (index + 1).to_string() };
        let entry = |index: usize| {
            if are_numbers { number(index) } else { format!("{}. {}", number(index), moves[index]) }
        };
        writeln!(self.output, "  {}", question.position)?;
        for line in
            (0..moves.len()).map(entry).collect::<Vec<_>>().chunks(if are_numbers { 20 } else { 1 })
        {
            writeln!(self.output, "    {}", line.join(" "))?;
        }
        loop {
            write!(self.output, "  Your move: ")?;
            self.output.flush()?;
            let mut line = Vec::new();
            if self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            let line = String::from_utf8_lossy(&line);
            let typed = line.trim_start_matches('\u{feff}').trim().trim_end_matches('.');
            let is_any = |words: &[&str]| words.iter().any(|word| names::same(typed, word));
            if let Some(answer) =
                (0..moves.len()).find(|&index| is_any(&[&number(index), &moves[index]]))
            {
                return Ok(Some(answer));
            } else if is_any(&["quit", "q", "exit"]) {
                return Ok(None);
            } else if is_any(&["hint", "h", "?"]) {
                writeln!(
                    self.output,
                    "  `{}` would play {}.",
                    self.adviser,
                    entry(session.advice(self.you))
                )?;
            } else {
                writeln!(
                    self.output,
                    "  {} is not one of the moves. Type a number from the list, `hint` or `quit`.",
                    names::quote(typed)
                )?;
            }
        }
    }
}
