//! `run`: who wins, how often, and after how long?

use super::readings::Statement;
use super::sampling::{Effort, Sampling};
use super::{exact, readings};
use crate::catalogue::{Entry, Variant};
use crate::error::Result;
use crate::executor::{Counted, Executor};
use crate::explain::readings::{StatementWording, phrase_for, without_remark};
use crate::explain::{Answer, Findings, summary, words};
use crate::input::numbers::grouped;
use crate::measure::figures::{Figures, Notable, Numbered, Standing};
use crate::measure::metric::{Metric, SMALL_EDGE};
use crate::measure::sample::Sample;
use crate::sim::Measure;
use crate::solve::Cap;
use crate::stats::Estimate;

pub struct Run {
    pub variant: Variant,
    pub sampling: Sampling,
    pub readings: bool,
}

impl Answer for Run {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.entry(&self.variant)?;
        let (variant, sample, figures, cap) =
            play(executor, &self.variant, self.sampling, "Playing")?;
        let mut findings = summary::findings("run", entry, &variant, &figures);
        findings.counted = Some(Counted {
            variant: variant.clone(),
            seed: self.sampling.seed,
            games: sample.tally.games(),
        });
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
        findings.notes.extend(crate::explain::exact::bounds_note(&figures.bounds));
        findings.notes.extend(crate::explain::exact::cap_note(cap, variant.rules.max_turns()));
        if self.readings {
            self.test_readings(&mut findings, &figures, executor)?;
        }
        words::rest_on(&mut findings, entry, &self.variant.rules);
        Ok(findings)
    }
}

/// Gives the variant as it was played, and how its solved players stand to `max_turns`.
fn play(
    executor: &Executor,
    asked: &Variant,
    sampling: Sampling,
    doing: &str,
) -> Result<(Variant, Sample, Figures, Cap)> {
    let entry = executor.entry(asked)?;
    let (variant, bounds) = entry.playable(asked);
    executor.progress.stage("Solving", None);
    let cap = executor.seat(&variant).map_err(|error| exact::refusal(entry, asked, error))?.cap();

    let seats = variant.players.len();
    let shares: Vec<Measure> =
        (0..seats).flat_map(|at| [Measure::SeatPoints(at), Measure::PlayerPoints(at)]).collect();
    executor.progress.stage(doing, Some(sampling.games(executor, &variant)?));
    let sample = sampling.shared_by(free_shares(seats)).sample(executor, &variant, &shares)?;
    let figures = Figures::sampled(&entry.spec, &variant, bounds, sampling.seed, &sample);
    Ok((variant, sample, figures, cap))
}

/// With two seats, one share decides the other.
fn free_shares(seats: usize) -> usize {
    if seats > 2 { seats } else { 1 }
}

/// Each share that the verdict speaks of, less the even share, with whose it is.
fn edges(variant: &Variant, figures: &Figures) -> Vec<(String, Option<Estimate>)> {
    let seats = figures.seats.len();
    let edge = |standing: &Standing| Some(standing.share?.plus(-1.0 / seats as f64));
    let players = variant
        .players
        .iter()
        .zip(&figures.players)
        .map(|(player, standing)| (format!("`{}`", player.name), edge(standing)));
    let by_seat = figures
        .seats
        .iter()
        .enumerate()
        .map(|(seat, standing)| (format!("the {}", words::seat(seat)), edge(standing)));
    let (has_players, has_seats) =
        (!variant.has_one_player(), variant.has_one_player() || figures.rotated);
    players
        .take(free_shares(seats))
        .filter(|_| has_players)
        .chain(by_seat.take(free_shares(seats)).filter(|_| has_seats))
        .collect()
}

fn one_game(sample: &Sample) -> String {
    let each = if sample.tally.games() > 1 { " for each seating" } else { "" };
    format!(
        "No chance comes into play between these players, so there is one distinct game{each}. It says how these players fare, not whether the game is fair."
    )
}

impl Run {
    fn test_readings(
        &self,
        findings: &mut Findings,
        figures: &Figures,
        executor: &Executor,
    ) -> Result<()> {
        let entry = executor.entry(&self.variant)?;
        let stand = |(who, edge): (String, _)| {
            let says = ["is ahead", "is behind", "is within a point of even"]
                .map(|says| format!("{who} {says}"));
            let name = who.replace('`', "");
            let subject = |effect| StatementWording {
                key: without_remark(&format!("edge of {name}")),
                heading: format!("edge of {name} (points)"),
                scale: Metric::Share.scale(),
                says: phrase_for(effect, says),
            };
            Statement::on_difference(subject, edge, SMALL_EDGE)
        };
        let stands: Vec<_> = edges(&self.variant, figures).into_iter().map(stand).collect();
        let changes =
            readings::alternatives(entry, &self.variant.rules, &self.variant.players, |_| true);
        let intervals = changes.len() * stands.len();
        let tested = readings::Readings::test(stands, &changes, findings.partial, |change| {
            let (variant, sampling) = (
                entry.changed(&self.variant, std::slice::from_ref(change))?,
                self.sampling.shared_by(intervals),
            );
            let (_, _, figures, _) =
                play(executor, &variant, sampling, &format!("Playing with {change}"))?;
            executor.go_on()?;
            Ok(edges(&variant, &figures).into_iter().map(|(_, edge)| edge).collect())
        })?;
        crate::explain::readings::add(findings, &tested, Clone::clone);
        Ok(())
    }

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
        let command =
            entry.replay_command(&self.variant, self.sampling.seed, games.first()?.1.number);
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
