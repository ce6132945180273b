//! The findings of `solve`.

use serde_json::json;

use super::findings::TextTable;
use super::{Explain, Findings, exact, summary, ties, words};
use crate::catalogue::{Catalogue, Entry, PlayerKind, Variant};
use crate::error::Result;
use crate::lab::exact::MixedPlay;
use crate::lab::objective::wins_of_all_games;
use crate::measure::data::{Data, Place};
use crate::measure::figures::{Figures, part};
use crate::measure::terms::Terms;
use crate::solve::{Mix, NEGLIGIBLE};
use crate::stats::Estimate;
use crate::study::solve::Solve;

impl Explain for Solve {
    fn explain(&self, (solved, tied): Self::Result, catalogue: &Catalogue) -> Result<Findings> {
        let variant = &self.variant;
        let entry = catalogue.game(&variant.game)?;
        let figures = &solved.figures;
        let mut findings = summary::findings("solve", entry, variant, &as_shown(figures));
        if figures.terms == Terms::Table && part(figures.unfinished_rate) > NEGLIGIBLE {
            let wins = words::percent(wins_of_all_games(figures));
            findings
                .details
                .push(format!("With unfinished games as losses, {wins} of all games are won."));
        }
        let seatings = if solved.figures.rotated { ", averaged over the seatings" } else { "" };
        let is_bounded = solved.mixed.as_ref().is_some_and(|mixed| mixed.value.is_some());
        let scope = if is_bounded { " for the equilibrium that was found" } else { "" };
        findings.notes.push(format!(
            "These figures are exact{scope}{seatings}: every roll is weighed, and none is sampled."
        ));
        if let Some(mixed) = &solved.mixed {
            add_mixed_play(&mut findings, entry, variant, figures, mixed);
        }
        ties::add(&mut findings, &entry.spec, &tied);
        findings.notes.extend(exact::bounds_note(&solved.figures.bounds));
        findings.notes.extend(exact::cap_note(solved.cap, variant.rules.max_turns()));
        words::rest_on(&mut findings, entry, &variant.rules);
        Ok(findings)
    }
}

/// For sentences and tables: a value whose bounds agree to four places or more is rounded to those.
fn as_shown(figures: &Figures) -> Figures {
    let mut shown = figures.clone();
    let standings = shown.seats.iter_mut().chain(&mut shown.players);
    let values = standings.flat_map(|each| [&mut each.share, &mut each.payoff]).flatten();
    for value in values.filter(|value| !value.is_exact()) {
        let width = value.high - value.low;
        let places = libm::floor(-libm::log10(2.0 * width));
        if places >= 4.0 {
            let scale = libm::pow(10.0, places);
            *value = Estimate::exact(libm::round(value.value * scale) / scale);
        } else {
            shown.small_payoff = 2.0 * width;
        }
    }
    shown
}

fn add_mixed_play(
    findings: &mut Findings,
    entry: &Entry,
    variant: &Variant,
    figures: &Figures,
    mixed: &MixedPlay,
) {
    findings.insert("seats", json!(figures.seats));
    findings.insert("players", json!(figures.players));
    findings.data = Data::default();
    findings.data.add_table(&Place::default(), figures);

    let has_payoffs = entry.spec.game_type.payoffs.is_some();
    if let Some(gain) = mixed.exploitability.map(Estimate::exact) {
        findings.insert("exploitability", json!(gain));
        if mixed.value.is_none() && variant.has_one_player() {
            let gain =
                if has_payoffs { format!("{} a game", gain.number()) } else { gain.points() };
            findings.details.push(format!(
                "A best reply to `{}` gains {gain}, on average over the seats.",
                variant.players[0].name
            ));
        }
    }
    if let Some(why) = &mixed.why_no_replies {
        findings.notes.push(format!("What a best reply would gain is not known, as {why}."));
    }
    if let Some(value) = mixed.value {
        findings.insert("value", json!(value));
        findings.notes.push(bounds_note(value, has_payoffs));
    } else if variant.players.len() > 1
        && variant.players.iter().any(|player| player.kind == PlayerKind::Optimal)
    {
        findings.notes.push(
            "`optimal` plays one equilibrium, of which there may be many. Another could do better or worse against this opponent.".into(),
        );
    }
    if !mixed.mixes.is_empty() {
        findings.insert("strategy", json!(mixed.mixes));
        findings.tables.push(strategy_table(&mixed.mixes));
    }
    findings.notes.extend(
        mixed.advice.iter().map(|advice| format!("It was solved as a game with secrets. {advice}")),
    );
}

fn bounds_note(value: Estimate, has_payoffs: bool) -> String {
    let (figure, scale, unit) =
        if has_payoffs { ("payoff", 1.0, "") } else { ("share", 100.0, "%") };
    let low = libm::floor(value.low * scale * 1e6 + 1e-6) / 1e6 + 0.0;
    let high = libm::ceil(value.high * scale * 1e6 - 1e-6) / 1e6 + 0.0;
    let range = if low < high {
        format!("from {low}{unit} to {high}{unit}")
    } else {
        format!("{low}{unit}")
    };
    format!(
        "Best replies prove that the first seat's {figure} under best play is {range}. Every equilibrium gives that, but another may differ in the other figures."
    )
}

fn strategy_table(mixes: &[Mix]) -> TextTable {
    let row = |mix: &Mix| {
        let after = Vec::from_iter(mix.after.iter().map(|made| made.as_deref().unwrap_or("?")));
        let played = Vec::from_iter(mix.moves.iter().filter(|each| each.probability > 0.0));
        let plays = played.iter().map(|each| match played.len() {
            1 => each.name.clone(),
            _ => format!("{} {}", each.name, Estimate::exact(each.probability).percent()),
        });
        let plays = Vec::from_iter(plays).join(", ");
        vec![words::seat(usize::from(mix.seat) - 1), after.join(", "), plays, mix.sees.clone()]
    };
    let mut table =
        TextTable::new(&["seat", "after", "plays", "when it sees"], mixes.iter().map(row));
    if mixes.iter().all(|mix| mix.after.is_empty()) {
        table.columns.remove(1);
        table.rows.iter_mut().for_each(|row| drop(row.remove(1)));
    }
    table
}
