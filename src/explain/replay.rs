//! A replayed game, told as a story.

use serde_json::json;

use super::findings::Passage;
use super::{Explain, Findings, exact, words};
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::game::{GameSpec, Picture, Seat};
use crate::measure::figures::bounds_json;
use crate::study::replay::{MAX_STEPS, Replay, ReplayedGame, Step};

impl Explain for Replay {
    fn explain(&self, game: ReplayedGame, catalogue: &Catalogue) -> Result<Findings> {
        let ReplayedGame {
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
        } = game;
        let entry = catalogue.game(&self.variant.game)?;
        let rotation = variant.rotation();
        let seats = Seat::all(variant.players.len());
        let name = |seat| {
            if self.person.as_ref().is_some_and(|person| person.0 == seat) {
                return "you";
            }
            variant.players[rotation.player_at(seat, rotation.place_of(self.number).1)]
                .name
                .as_str()
        };
        let events: serde_json::Map<_, _> = entry
            .spec
            .events
            .iter()
            .zip(event_counts)
            .map(|(event, count)| (event.name.clone(), count.into()))
            .collect();
        let figures = json!({
            "game": variant.game, "rules": variant.rules, "bounds": bounds_json(&bounds), "seed": self.seed, "number": self.number,
            "seating": seats.clone().map(name).collect::<Vec<_>>(),
            "winners": played.outcome.map(|outcome| outcome.winners.iter().map(Seat::index).collect::<Vec<_>>()),
            "turns": played.turns, "events": events, "results": results, "story": turns,
        });
        let question = format!(
            "What happens in game {} of {}, with seed {}?",
            self.number,
            entry.spec.title(),
            self.seed.0
        );
        let mut findings = Findings::new("replay", question, &figures);
        findings.say(match failure {
            Some(_) => format!("It fails in turn {}.", played.turns + 1),
            None => words::result(played, variant.players.len()),
        });
        findings.failure = failure;
        if !entry.spec.has_no_decisions {
            findings.say(format!(
                "{}.",
                words::listed(
                    &seats.map(|seat| format!("{seat} is `{}`", name(seat))).collect::<Vec<_>>()
                )
            ));
        }
        let scores = results
            .iter()
            .flatten()
            .filter_map(|result| result.score)
            .map(|score| score.to_string());
        let scores = Vec::from_iter(scores.filter(|_| entry.script.is_some()));
        findings.details.extend(
            (!scores.is_empty())
                .then(|| format!("The final scores are {}.", words::listed(&scores))),
        );
        findings.story = story(turns, pictures);
        findings.story.extend(last_layout.filter(|layout| !layout.areas.is_empty()).map(
            |layout| Passage {
                heading: "At the end".into(),
                layout: Some(layout),
                ..Passage::default()
            },
        ));
        findings.notes.extend(
            (steps.len() == MAX_STEPS)
                .then(|| format!("The page shows the first {MAX_STEPS} steps.")),
        );
        findings.steps = steps.into_iter().map(|step| passage_of(step, &entry.spec)).collect();
        findings.notes.extend(exact::bounds_note(&bounds));
        words::rest_on(&mut findings, entry, &self.variant.rules);
        Ok(findings)
    }
}

fn passage_of(Step { turn, sentences, layout, chances }: Step, spec: &GameSpec) -> Passage {
    let titled = |(seat, chance)| (words::capitalised(&spec.seat_title(seat)), chance);
    Passage {
        heading: format!("Turn {turn}"),
        sentences,
        picture: None,
        layout: Some(layout),
        chances: chances.into_iter().flatten().enumerate().map(titled).collect(),
    }
}

fn story(turns: Vec<Vec<String>>, pictures: Vec<Option<Picture>>) -> Vec<Passage> {
    let mut pictures = pictures.into_iter();
    let start = pictures.next().flatten().map(|start| Passage {
        heading: "At the start".into(),
        sentences: vec![start.caption.clone()],
        picture: Some(start),
        ..Passage::default()
    });
    let passage = |(index, sentences)| Passage {
        heading: format!("Turn {}", index + 1),
        sentences,
        picture: pictures.next().flatten(),
        ..Passage::default()
    };
    start.into_iter().chain(turns.into_iter().enumerate().map(passage)).collect()
}
