//! `games`: which games, options, strategies and assumptions are there?

use super::Study;
use crate::catalogue::Entry;
use crate::engine::{Question, Seed};
use crate::error::Result;
use crate::executor::Executor;
use crate::failure::caught;
use crate::game::Seat;

pub struct Games {
    /// The game to describe in full. With none, all games are listed in brief.
    pub game: Option<String>,
}

/// What the description of a game needs beyond its entry in the catalogue.
pub struct GamesResult {
    /// A choice as a script or a bot gets it, if one game was named and it has an early choice.
    pub example: Option<Question>,
}

impl Study for Games {
    type Result = GamesResult;

    fn run(&self, executor: &Executor) -> Result<GamesResult> {
        let Some(game) = &self.game else { return Ok(GamesResult { example: None }) };
        let entry = executor.catalogue.game(game)?;
        Ok(GamesResult { example: caught(|| example(entry, executor))?? })
    }
}

/// An early choice in a game between default players.
fn example(entry: &Entry, executor: &Executor) -> Result<Option<Question>> {
    const STEPS: usize = 200;
    let table =
        executor.seat(&entry.variant(entry.spec.defaults(), &[entry.default_player()], "")?)?;
    let mut session = table.start_game(Seed::USUAL, 0);
    for _ in 0..STEPS {
        if session.result().is_some() {
            break;
        }
        if let question @ Some(_) =
            session.question(Seat::FIRST).filter(|question| question.moves.len() > 1)
        {
            return Ok(question);
        }
        session.step(None);
    }
    Ok(None)
}
