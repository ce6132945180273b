//! `replay`: one game of a run, recorded turn by turn.

use super::Study;
use crate::catalogue::{Bounds, PlayerKind, Variant};
use crate::engine::{GameSession, Played, Seed};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::failure::caught;
use crate::game::{Layout, Picture, Seat, SeatResult};
use crate::lab::exact;
use crate::script::is_script;

/// A page shows this many steps at most.
pub const MAX_STEPS: usize = 1000;

pub struct Replay {
    pub variant: Variant,
    pub seed: Seed,
    /// Counted from 0, as in the run.
    pub number: u64,
    /// Whose view it is told from. With none, nothing is hidden.
    pub seat: Option<Seat>,
    /// The seat that a person had, and the place of each move that they chose among several.
    pub person: Option<(Seat, Vec<usize>)>,
}

/// What one step told, and the position after it.
pub struct Step {
    /// Counted from 1.
    pub turn: usize,
    pub sentences: Vec<String>,
    pub layout: Layout,
    /// For each seat, as a player last judged them.
    pub chances: Option<Vec<f64>>,
}

pub struct ReplayedGame {
    /// The variant as it was played, which is within `bounds` if a player needs the solver.
    pub variant: Variant,
    pub bounds: Bounds,
    pub played: Played,
    /// For each seat, if the game finished.
    pub results: Option<Vec<SeatResult>>,
    /// The game's own narration of each turn.
    pub turns: Vec<Vec<String>>,
    /// The position at the start, and then after each turn that ended.
    pub pictures: Vec<Option<Picture>>,
    /// Only in a game that lays its positions out.
    pub steps: Vec<Step>,
    /// The table as the game left it, unless it failed.
    pub last_layout: Option<Layout>,
    /// How often each of the game's events happened.
    pub event_counts: Vec<u64>,
    /// The error that cut the game short.
    pub failure: Option<Error>,
}

impl Replay {
    /// A position that cannot be shown is left out, as the story can still be told.
    fn add_step(
        &self,
        steps: &mut Vec<Step>,
        session: &dyn GameSession,
        turn: usize,
        sentences: Vec<String>,
    ) {
        let Ok(Some(layout)) =
            caught(|| (steps.len() < MAX_STEPS).then(|| session.layout(self.seat))?)
        else {
            return;
        };
        let mut judges = Seat::all(self.variant.players.len())
            .filter(|&seat| self.seat.is_none_or(|own| own == seat));
        let chances = match session.result() {
            Some(_) => None,
            None => (caught(|| judges.find_map(|seat| session.chances(seat))).ok().flatten())
                .or_else(|| steps.last()?.chances.clone()),
        };
        match steps.last_mut() {
            Some(last) if sentences.is_empty() && last.layout == layout => {
                last.chances = chances.or(last.chances.take());
            }
            _ => steps.push(Step { turn, sentences, layout, chances }),
        }
    }
}

impl Study for Replay {
    type Result = ReplayedGame;

    fn run(&self, executor: &Executor) -> Result<ReplayedGame> {
        let entry = executor.entry(&self.variant)?;
        let (variant, bounds) = entry.playable(&self.variant);
        executor.progress.doing("Playing");
        let is_best_play =
            variant.has_one_player() && variant.players[0].kind == PlayerKind::Optimal;
        let limits =
            executor.limits.fresh().keeping_values(is_best_play && is_script(&variant.game));
        let table = entry
            .seat(&variant, &limits)
            .map_err(|error| exact::refusal(entry, &self.variant, error))?;
        let mut session = table.start_game(self.seed, self.number);
        let mut event_counts = vec![0u64; entry.spec.events.len()];
        let mut turns: Vec<Vec<String>> = vec![Vec::new()];
        let mut pictures = vec![session.picture()];
        let mut steps = Vec::new();
        let mut failure = None;
        let mut answers = self.person.iter().flat_map(|(_, answers)| answers.iter().copied());
        let played = loop {
            if let Some(played) = session.result() {
                break played;
            }
            if executor.interrupt().is_raised() {
                return Err(Error::interrupted());
            }
            let step = || {
                let question = self.seat.and_then(|seat| session.question(seat));
                let position = question.iter().flat_map(|question| question.position.lines());
                let shown = Vec::from_iter(position.map(str::trim)).join(" ");
                turns
                    .last_mut()
                    .expect("a turn is open")
                    .extend((!shown.is_empty()).then(|| format!("[{shown}]")));
                let has_a_choice = |&seat: &Seat| {
                    session.question(seat).is_some_and(|question| question.moves.len() > 1)
                };
                let person = self.person.as_ref().map(|&(seat, _)| seat).filter(has_a_choice);
                session.step(person.and_then(|seat| Some((seat, answers.next()?))))
            };
            let told = match caught(step) {
                Ok(told) => told,
                Err(error) if error.kind == Kind::Interrupted => return Err(error),
                Err(error) => {
                    failure = Some(error);
                    break Played { outcome: None, turns: turns.len() as u32 - 1 };
                }
            };
            told.events
                .iter()
                .for_each(|&(event, times)| event_counts[event.0] += u64::from(times));
            turns.last_mut().expect("a turn is open").extend(told.heard_by(self.seat).cloned());
            self.add_step(
                &mut steps,
                &*session,
                turns.len(),
                told.heard_by(self.seat).cloned().collect(),
            );
            if told.ends_turn {
                turns.push(Vec::new());
                pictures.push(session.picture());
            }
        };
        turns.pop_if(|turn| turn.is_empty());
        // A script with faulty scores can still be told.
        let results = caught(|| session.seat_results()).ok().flatten();
        let last_layout =
            caught(|| failure.is_none().then(|| session.layout(self.seat))?).ok().flatten();
        Ok(ReplayedGame {
            variant,
            bounds,
            played,
            results,
            turns,
            pictures,
            steps,
            last_layout,
            event_counts,
            failure,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{self, json, text};

    #[test]
    fn the_replays_of_a_run_add_up_to_the_run() {
        const GAMES: u64 = 12;
        for entry in testing::catalogue().entries() {
            let seats = entry.seats(&entry.spec.defaults());
            let table = format!(
                "{} -p random {} --seed 9",
                entry.spec.name,
                format!("-p {} ", entry.default_player()).repeat(seats - 1)
            );
            let run = json(&format!("run {table} --games {GAMES}"));
            let replays: Vec<_> =
                (0..GAMES).map(|number| json(&format!("replay {table} --game {number}"))).collect();
            let assert_mean = |figure: &str, mean: &serde_json::Value| {
                let total: u64 = replays
                    .iter()
                    .map(|replay| replay.pointer(figure).unwrap().as_u64().unwrap())
                    .sum();
                assert!(
                    (total as f64 / GAMES as f64 - testing::value(mean)).abs() < 1e-9,
                    "{table} {figure}"
                );
            };
            assert_mean("/turns", &run["turns"]["mean"]);
            for (event, mean) in run["events"].as_object().unwrap() {
                assert_mean(&format!("/events/{event}"), mean);
            }
            let first_wins =
                replays.iter().filter(|replay| replay["winners"] == serde_json::json!([0])).count();
            assert_eq!(run["seats"][0]["wins"], first_wins, "{table}");
        }
    }

    #[test]
    #[ignore = "slow"]
    fn the_games_that_a_run_names_are_what_it_says() {
        for table in [
            "boxer -p greedy -p blocker --set max_turns=200",
            "accumulation -p raider -p saver --set max_turns=22",
        ] {
            let run = json(&format!("run {table} --games 400k"));
            for kind in ["longest", "shortest", "unfinished"] {
                let replay =
                    json(&format!("replay {table} --game {}", run["notable"][kind]["number"]));
                assert_eq!(replay["turns"], run["notable"][kind]["turns"]);
                assert_eq!(replay["winners"].is_null(), kind == "unfinished");
            }
        }
    }

    #[test]
    fn each_game_is_told_as_it_was_checked_against_its_rules() {
        for (name, table) in [
            ("accumulation", "-p raider -p guard"),
            ("boxer", "-p greedy -p blocker --set target=5"),
            ("digit", "-p planner -p random"),
            ("pig", "--set goal=50"),
            (
                "polarity",
                "-p spoiler:hand=novice,leaners=1 -p builder --set discs=12 --set dropped_action_piece=true",
            ),
            ("polydi", "--set players=3 --set dice=2 --set duel_points=8 --set matches_to_win=2"),
        ] {
            insta::assert_snapshot!(name, text(&format!("replay {name} {table}")));
        }
    }
}
