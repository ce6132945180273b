//! One game that a person has a seat in: it goes on to each of their choices, and can go back to the last.

use std::time::{Duration, Instant};

use crate::engine::{GameSession, Matchup, Question, Seed};
use crate::explain::words;
use crate::game::{Layout, Seat};
use crate::report::play::Story;
use crate::stats::{Confidence, Estimate, Signed};

/// The look back over a game takes three rounds of this long. They keep so many of the choices, and the last is on fresh dice.
const REVIEW_ROUND: Duration = Duration::from_millis(1200);
const REVIEW_KEEPS: [usize; 2] = [8, 3];
const MOST_PLAYOUTS: u64 = 400;
/// Where there are at most so many moves, each other one is tried. Otherwise only the one that a quick player makes is.
const FEW_MOVES: usize = 4;

/// All that is known at one moment of the game.
struct Moment<'a> {
    session: Box<dyn GameSession + 'a>,
    /// Counted from 1.
    turn: u32,
    /// How much of the story has been heard.
    heard: usize,
    events: Vec<u64>,
}

pub struct Sitting<'a> {
    pub you: Seat,
    now: Moment<'a>,
    /// Each of the person's choices so far, with the place of the move that they made.
    past: Vec<(Moment<'a>, usize)>,
    /// What their seat has heard, each with its turn.
    story: Vec<(u32, String)>,
}

/// A choice, and a move that did better from there.
pub struct Mistake {
    pub turn: u32,
    pub made: String,
    pub better: String,
    /// In share, or in payoff.
    pub loss: Estimate,
}

impl<'a> Sitting<'a> {
    pub fn new(table: &'a dyn Matchup, seed: Seed, game: u64, you: Seat, events: usize) -> Self {
        let now = Moment {
            session: table.start_game(seed, game),
            turn: 1,
            heard: 0,
            events: vec![0; events],
        };
        let mut sitting = Self { you, now, past: Vec::new(), story: Vec::new() };
        sitting.go_on(None);
        sitting
    }

    pub fn session(&self) -> &dyn GameSession {
        &*self.now.session
    }

    pub fn turn(&self) -> u32 {
        self.now.turn
    }

    pub fn events(&self) -> &[u64] {
        &self.now.events
    }

    /// `None` once the game is over.
    pub fn question(&self) -> Option<Question> {
        let question =
            self.session().result().is_none().then(|| self.session().question(self.you))?;
        question.filter(|question| question.moves.len() > 1)
    }

    pub fn answers(&self) -> Vec<usize> {
        self.past.iter().map(|&(_, answer)| answer).collect()
    }

    /// What was heard before the last choice, and since.
    pub fn story(&self) -> (Story<'_>, Story<'_>) {
        self.story.split_at(self.past.last().map_or(0, |(moment, _)| moment.heard))
    }

    /// The table now, and at the last choice. Nothing is hidden once the game is over.
    pub fn layouts(&self) -> Option<(Layout, Option<Layout>)> {
        let looking = Some(self.you).filter(|_| self.session().result().is_none());
        let before = self.past.last().and_then(|(moment, _)| moment.session.layout(looking));
        let mut now = self.session().layout(looking)?;
        before.iter().for_each(|before| now.show_zeros_since(before));
        Some((now, before))
    }

    /// How the game has ended, if it has.
    pub fn result(&self, seats: usize) -> Option<String> {
        let played = self.session().result()?;
        let winners =
            played.outcome.filter(|outcome| !outcome.is_shared()).map(|outcome| outcome.winners);
        let yours = match winners.filter(|winners| winners.contains(self.you)) {
            Some(winners) if winners.only().is_some() => " That is you.",
            Some(_) => " You are one of them.",
            None => "",
        };
        Some(words::result(played, seats) + yours)
    }

    fn go_on(&mut self, mut answer: Option<usize>) {
        while answer.is_some() || (self.session().result().is_none() && self.question().is_none()) {
            let now = &mut self.now;
            let told = now.session.step(answer.take().map(|place| (self.you, place)));
            self.story
                .extend(told.heard_by(Some(self.you)).map(|sentence| (now.turn, sentence.clone())));
            told.events.iter().for_each(|&(event, times)| now.events[event.0] += u64::from(times));
            (now.turn, now.heard) = (now.turn + u32::from(told.ends_turn), self.story.len());
        }
    }

    /// `place` is among the moves of the [`Self::question`].
    pub fn answer(&mut self, place: usize) {
        let Moment { session, turn, heard, events } = &self.now;
        self.past.push((
            Moment { session: session.fork(), turn: *turn, heard: *heard, events: events.clone() },
            place,
        ));
        self.go_on(Some(place));
    }

    /// False if no move has been made. The dice to come stay as they were.
    pub fn take_back(&mut self) -> bool {
        let Some((moment, _)) = self.past.pop() else { return false };
        self.story.truncate(moment.heard);
        self.now = moment;
        true
    }

    /// The choices that are shown to have cost most, the worst first. Each is played on from many times, with the hidden
    /// cards as they were, and the same dice for both moves.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut trials = Vec::new();
        for (moment, made) in &self.past {
            let moves =
                moment.session.question(self.you).map_or(0, |question| question.moves.len());
            let quick = moment.session.quick_advice(self.you);
            let others =
                (0..moves).filter(|other| other != made && (moves <= FEW_MOVES || *other == quick));
            trials.extend(others.map(|other| (moment, [*made, other], Signed::default())));
        }
        let mut game = 0;
        for round in 0..=REVIEW_KEEPS.len() {
            let (end, last) = (Instant::now() + REVIEW_ROUND, game + MOST_PLAYOUTS);
            trials.iter_mut().for_each(|trial| trial.2 = Signed::default());
            while game < last && Instant::now() < end && !trials.is_empty() {
                for (moment, moves, loss) in &mut trials {
                    let [made, other] =
                        moves.map(|place| moment.session.play_out(self.you, place, game));
                    loss.add(other - made);
                }
                game += 1;
            }
            trials.sort_by(|one, other| other.2.sum().total_cmp(&one.2.sum()));
            trials.truncate(REVIEW_KEEPS.get(round).copied().unwrap_or(usize::MAX));
        }
        let mut mistakes: Vec<Mistake> = Vec::new();
        for (moment, [made, other], loss) in trials {
            let loss = loss.mean(0.5, Confidence::USUAL).filter(|loss| loss.low > 0.0);
            let Some((loss, Question { moves, .. })) = loss.zip(moment.session.question(self.you))
            else {
                continue;
            };
            if !mistakes
                .iter()
                .any(|known| (known.turn, &known.made) == (moment.turn, &moves[made]))
            {
                mistakes.push(Mistake {
                    turn: moment.turn,
                    made: moves[made].clone(),
                    better: moves[other].clone(),
                    loss,
                });
            }
        }
        mistakes
    }
}

impl Mistake {
    pub fn sentence(&self, has_payoffs: bool) -> String {
        let Self { turn, made, better, loss } = self;
        let gain = match has_payoffs {
            true => format!("pays {} more", loss.number()),
            false => format!("wins about {:.0} more games in 100", (100.0 * loss.value).max(1.0)),
        };
        format!(
            "In turn {turn} you chose {made}. Played on from there by the computer, {better} {gain}."
        )
    }
}
