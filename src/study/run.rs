//! `run`: who wins, how often, and after how long?

use super::figures::{Figures, Notable, Numbered};
use super::sampling::{Effort, Sample, Sampling};
use super::{Findings, Study, exact, summary, words};
use crate::catalogue::{Entry, Variant};
use crate::error::Result;
use crate::executor::Executor;
use crate::input::numbers::grouped;
use crate::sim::{Measure, Seed};
use crate::stats::Confidence;

pub struct Run {
    pub variant: Variant,
    pub sampling: Sampling,
}

impl Study for Run {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.entry(&self.variant)?;
        let (variant, bounds) = entry.playable(&self.variant);
        executor.progress.stage("Solving", None);
        let cap = executor
            .seat(&variant)
            .map_err(|error| exact::refusal(entry, &self.variant, error))?
            .cap();

        let seats = variant.players.len();
        let shares: Vec<Measure> = (0..seats)
            .flat_map(|at| [Measure::SeatPoints(at), Measure::PlayerPoints(at)])
            .collect();
        // With two seats, one share decides the other, so there is one comparison.
        let confidence = Confidence::USUAL.shared_by(if seats > 2 { seats } else { 1 });
        executor.progress.stage("Playing", Some(self.sampling.games(executor, &variant)?));
        let sample = self.sampling.sample(executor, &variant, &shares, confidence)?;

        let figures = Figures::sampled(&entry.spec, &variant, bounds, self.sampling.seed, &sample);
        let mut findings = summary::findings("run", entry, &variant, &figures);
        if let Some(planned) = sample.cut_short_of {
            findings.partial = true;
            let (played, planned) = (grouped(sample.tally.games()), grouped(planned));
            findings.answer.insert(
                0,
                format!("Partial result: interrupted after {played} of {planned} games."),
            );
        }
        if sample.exact {
            findings.answer.insert(0, one_game(&sample));
        } else {
            findings.notes.push(self.method(&sample));
        }
        findings.notes.extend(self.worth_a_look(entry, &figures));
        findings.notes.extend(exact::bounds_note(&figures.bounds));
        findings.notes.extend(exact::cap_note(cap, variant.rules.max_turns()));
        findings.notes.push(words::rules(entry, &self.variant.rules));
        Ok(findings)
    }
}

fn one_game(sample: &Sample) -> String {
    let each = if sample.tally.games() > 1 { " for each seating" } else { "" };
    format!(
        "Neither the game nor the players use chance, so there is one distinct game{each}. It says how these players fare, not whether the game is fair."
    )
}

impl Run {
    fn worth_a_look(&self, entry: &Entry, figures: &Figures) -> Option<String> {
        let Notable { longest, shortest, unfinished } = figures.notable.as_ref()?;
        let kinds =
            [("the longest", longest), ("the shortest", shortest), ("unfinished", unfinished)];
        let mut games: Vec<(&str, Numbered)> =
            kinds.into_iter().filter_map(|(kind, game)| Some((kind, (*game)?))).collect();
        games.dedup_by_key(|(_, game)| game.number);
        let named = |(kind, game): &(&str, Numbered)| {
            format!("game {} ({kind}, {})", game.number, words::counted(game.turns.into(), "turn"))
        };
        let seed = if self.sampling.seed == Seed::USUAL {
            String::new()
        } else {
            format!(" --seed {}", self.sampling.seed.0)
        };
        let command = format!(
            "{}{seed} --game {}",
            words::command("replay", entry, &self.variant),
            games.first()?.1.number
        );
        Some(format!(
            "Worth a look: {}. `{command}` tells the first of those.",
            words::listed(&games.iter().map(named).collect::<Vec<_>>())
        ))
    }

    fn method(&self, sample: &Sample) -> String {
        let (games, rotation) = (sample.tally.games(), sample.tally.rotation);
        let mut note =
            format!("From {} with seed {}", words::counted(games, "game"), self.sampling.seed.0);
        if rotation.games > 1 {
            note.push_str(", in which the players take each seat in turn on the same dice");
        }
        match self.sampling.effort {
            Effort::Games(asked) if asked < games => {
                note.push_str(&format!(" ({} rounded up to whole rotations)", grouped(asked)));
            }
            Effort::Precision(_) if sample.count(Measure::Finished) == 0 => {
                note.push_str("; none finished, so the precision was given up");
            }
            _ => {}
        }
        note + ". Brackets give the range that holds the true figure, with 95% confidence."
    }
}
