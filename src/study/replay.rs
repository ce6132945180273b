//! `replay`: one game of a run, told turn by turn.

use serde_json::json;

use super::exact;
use crate::catalogue::Variant;
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::explain::findings::Passage;
use crate::explain::{Answer, Findings, words};
use crate::failure::caught;
use crate::game::Seat;
use crate::measure::figures::bounds_json;
use crate::sim::{Played, Seed};

pub struct Replay {
    pub variant: Variant,
    pub seed: Seed,
    /// Counted from 0, as in the run.
    pub number: u64,
}

impl Answer for Replay {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.entry(&self.variant)?;
        let (variant, bounds) = entry.playable(&self.variant);
        executor.progress.stage("Playing", None);
        let table =
            executor.seat(&variant).map_err(|error| exact::refusal(entry, &self.variant, error))?;
        let (mut sitting, mut counts) =
            (table.sit(self.seed, self.number), vec![0u64; entry.spec.events.len()]);
        let mut turns: Vec<Vec<String>> = vec![Vec::new()];
        let mut pictures = vec![sitting.picture()];
        let mut failure = None;
        let played = loop {
            if let Some(played) = sitting.result() {
                break played;
            }
            if executor.interrupt().is_raised() {
                return Err(Error::interrupted());
            }
            let told = match caught(|| sitting.step(None)) {
                Ok(told) => told,
                Err(error) if error.kind == Kind::Interrupted => return Err(error),
                Err(error) => {
                    failure = Some(error);
                    break Played { outcome: None, turns: turns.len() as u32 - 1 };
                }
            };
            told.events.iter().for_each(|&(event, times)| counts[event.0] += u64::from(times));
            turns.last_mut().expect("a turn is open").extend(told.sentences);
            if told.ends_turn {
                turns.push(Vec::new());
                pictures.push(sitting.picture());
            }
        };
        turns.pop_if(|turn| turn.is_empty());

        let (rotation, seats) = (variant.rotation(), Seat::all(variant.players.len()));
        let name = |seat| {
            variant.players[rotation.player_at(seat, rotation.place_of(self.number).1)]
                .name
                .as_str()
        };
        let events: serde_json::Map<_, _> = entry
            .spec
            .events
            .iter()
            .zip(counts)
            .map(|(event, count)| (event.name.clone(), count.into()))
            .collect();
        let figures = json!({
            "game": variant.game, "rules": variant.rules, "bounds": bounds_json(&bounds), "seed": self.seed, "number": self.number,
            "seating": seats.clone().map(name).collect::<Vec<_>>(),
            "winners": played.outcome.map(|outcome| outcome.winners.iter().map(Seat::index).collect::<Vec<_>>()),
            "turns": played.turns, "events": events, "story": turns,
        });
        let question = format!(
            "What happens in game {} of {}, with seed {}?",
            self.number,
            words::capitalised(&variant.game),
            self.seed.0
        );
        let mut findings = Findings::new("replay", question, &figures);
        findings.answer.push(match failure {
            Some(_) => format!("It fails in turn {}.", played.turns + 1),
            None => words::result(played, variant.players.len()),
        });
        findings.failure = failure;
        if !entry.spec.has_no_decisions {
            findings.answer.push(format!(
                "{}.",
                words::listed(
                    &seats.map(|seat| format!("{seat} is `{}`", name(seat))).collect::<Vec<_>>()
                )
            ));
        }
        let mut pictures = pictures.into_iter();
        let start = pictures.next().flatten().map(|start| Passage {
            heading: "At the start".into(),
            sentences: vec![start.caption.clone()],
            picture: Some(start),
        });
        let passage = |(index, sentences)| Passage {
            heading: format!("Turn {}", index + 1),
            sentences,
            picture: pictures.next().flatten(),
        };
        findings.story =
            start.into_iter().chain(turns.into_iter().enumerate().map(passage)).collect();
        findings.notes.extend(crate::explain::exact::bounds_note(&bounds));
        words::rest_on(&mut findings, entry, &self.variant.rules);
        Ok(findings)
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
