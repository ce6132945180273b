//! The findings of `run`.

use super::readings::{self, StatementWording};
use super::{Explain, Findings, exact, scores, summary, ties, words};
use crate::catalogue::{Catalogue, Entry};
use crate::engine::Measure;
use crate::error::Result;
use crate::executor::Counted;
use crate::game::GameSpec;
use crate::input::numbers::grouped;
use crate::lab::Effort;
use crate::measure::figures::{Figures, NotableGames, Numbered};
use crate::measure::sample::Sample;
use crate::measure::terms::Terms;
use crate::study::run::{Edge, Holder, Run, RunResult, SampledVariant};

impl Explain for Run {
    fn explain(&self, result: RunResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.variant.game)?;
        let SampledVariant { variant, sample, figures, cap } = result.sampled;
        let mut findings = summary::findings("run", entry, &variant, &figures);
        findings.counted = Some(Counted {
            variant: variant.clone(),
            seed: self.sampling.seed,
            games: sample.tally.games(),
        });
        if let Some(planned) = sample.cut_short_of {
            let [played, planned] = [sample.tally.games(), planned].map(grouped);
            findings.interrupted(&format!("after {played} of {planned} games"));
        }
        if sample.exact {
            findings.details.insert(0, one_game(&sample));
            if !variant.is_solved() {
                findings.opening.caveats.insert(0, "With no chance in play that is one game over and over, which says little of fairness.".into());
                findings.opening.advise(
                    "Change nothing on its strength; `solve` or `audit` judges the game itself.",
                );
            }
        } else {
            findings.notes.push(method(self, &sample));
        }
        ties::add(&mut findings, &entry.spec, &result.ties);
        findings.notes.extend(scores::notes(&sample));
        findings.notes.extend(worth_a_look(self, entry, &figures));
        findings.notes.extend(exact::bounds_note(&figures.bounds));
        findings.notes.extend(exact::cap_note(cap, variant.rules.max_turns()));
        if let Some(tested) = &result.readings {
            readings::add(&mut findings, &entry.spec, tested, |edge| {
                wording(self, &entry.spec, edge)
            });
        }
        words::rest_on(&mut findings, entry, &self.variant.rules);
        Ok(findings)
    }
}

fn wording(run: &Run, spec: &GameSpec, edge: &Edge) -> StatementWording {
    let of_name = |name: &String| {
        (
            readings::without_remark(&format!("edge of {}", name.replace('`', ""))),
            format!("`{name}`"),
        )
    };
    let (key, who) = match edge.holder {
        Holder::Player(player) => of_name(&run.variant.players[player].name),
        Holder::Team(team) => of_name(&spec.teams[team]),
        Holder::Faction(faction) => of_name(&spec.factions[faction]),
        Holder::Seat(seat) => {
            (format!("edge of the {} seat", crate::measure::ORDINALS[seat]), spec.seat_title(seat))
        }
        Holder::Table => ("edge of the table".into(), "the table".into()),
    };
    let is_paid = Terms::of(spec.game_type, run.variant.players.len()) == Terms::Payoffs;
    let phrases = match edge.holder {
        Holder::Table => ["wins most games", "loses most games", "wins about half of its games"],
        _ if is_paid => ["is ahead", "is behind", "is about even"],
        _ => ["is ahead", "is behind", "is within a point of even"],
    };
    let (unit, scale) = if is_paid { ("payoff", 1.0) } else { ("points", 100.0) };
    StatementWording {
        key,
        heading: format!("edge of {} ({unit})", who.replace('`', "")),
        scale,
        is_main: true,
        says: readings::phrase_for(edge.effect, phrases).map(|phrase| format!("{who} {phrase}")),
    }
}

fn one_game(sample: &Sample) -> String {
    let each = if sample.tally.games() > 1 { " for each seating" } else { "" };
    format!(
        "No chance comes into play between these players, so there is one distinct game{each}. It says how these players fare, not whether the game is fair."
    )
}

fn worth_a_look(run: &Run, entry: &Entry, figures: &Figures) -> Option<String> {
    let NotableGames { longest, shortest, unfinished } = figures.notable.as_ref()?;
    let kinds = [("the longest", longest), ("the shortest", shortest), ("unfinished", unfinished)];
    let mut games: Vec<(&str, Numbered)> =
        kinds.into_iter().filter_map(|(kind, game)| Some((kind, (*game)?))).collect();
    games.dedup_by_key(|(_, game)| game.number);
    let named = |(kind, game): &(&str, Numbered)| {
        format!("game {} ({kind}, {})", game.number, words::counted(game.turns.into(), "turn"))
    };
    let command = entry.replay_command(&run.variant, run.sampling.seed, games.first()?.1.number);
    Some(format!(
        "Worth a look: {}. `{command}` tells the first of those.",
        words::listed(&games.iter().map(named).collect::<Vec<_>>())
    ))
}

fn method(run: &Run, sample: &Sample) -> String {
    let (games, rotation) = (sample.tally.games(), sample.tally.rotation);
    let mut note =
        format!("From {} with seed {}", words::counted(games, "game"), run.sampling.seed.0);
    if rotation.games > 1 {
        note.push_str(", in which the players take each seat in turn on the same dice");
    }
    match run.sampling.effort {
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
