//! A tuned strategy, put into sentences, a table, a chart and a flag to paste.

use serde_json::{Value, json};

use super::{coverage, labelled};
use crate::catalogue::{Catalogue, Change, Player};
use crate::error::{Error, Result};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::{Explain, Findings, words};
use crate::input::names::for_shell;
use crate::input::numbers;
use crate::measure::Metric;
use crate::measure::data::Place;
use crate::study::tune::{RangeEnd, StrategyCandidate, StrategyGain, TuneStrategy, TunedStrategy};

impl Explain for TuneStrategy {
    fn explain(&self, tuned: Option<TunedStrategy>, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let Some(tuned) = tuned else {
            return Err(Error::input(words::no_decisions(entry).trim_end_matches('.'))
                .fix("leave out `--strategy`, and tune its rules."));
        };
        let best = &tuned.finalists[0].player;
        let game = words::capitalised(&self.game);
        let against = match entry.seats(&self.rules) {
            1 => String::new(),
            _ => format!(" against {}", players_listed(&self.field)),
        };
        let question = format!("Which `{}` does best at {game}{against}?", self.strategy.name);
        let mut findings = Findings::new("tune", question, &json(self, &tuned));
        findings.partial = tuned.partial;
        if tuned.partial {
            findings
                .answer
                .push("Partial result: interrupted before every finalist was confirmed.".into());
        }
        let verdict = verdict(&tuned);
        findings.answer.push(verdict.clone());
        findings
            .answer
            .extend(tuned.at_range_ends.iter().map(|(key, end)| range_warning(best, key, *end)));
        if !tuned.tied.is_empty() {
            findings.answer.push(format!(
                "These games cannot tell it from {}. More `--games` might.",
                players_listed(&tuned.tied)
            ));
        }

        let candidates = labelled(&tuned.today, &tuned.finalists);
        findings.data.usual = Place::default().with("candidate", 1);
        for (name, candidate) in &candidates {
            let at = Place::default().with("candidate", name);
            findings.data.add(&at, Metric::PlayerShare(0), Some(candidate.share));
            findings.data.unfinished.push((at, candidate.unfinished_rate));
        }
        findings.tables.push(TextTable::new(
            &["candidate", "player", ">share"],
            candidates.into_iter().map(|(name, candidate)| {
                vec![name, candidate.player.name.clone(), candidate.share.percent()]
            }),
        ));
        findings.charts.push(Chart {
            name: "strategies".into(),
            title: verdict,
            caption: format!("{game}{against}, with 95% intervals."),
            x_label: "Share of games (%)".into(),
            y_label: "Player".into(),
            plot: Plot::Intervals {
                rows: (tuned.finalists.iter())
                    .map(|finalist| (finalist.player.name.clone(), finalist.share.scaled(100.0)))
                    .collect(),
                markers: vec![Mark {
                    name: "as given".into(),
                    at: 100.0 * tuned.today.share.value,
                }],
            },
        });
        findings.notes.push(coverage(&self.space, &tuned.search));
        findings.notes.push(format!(
            "Each share is from {} fresh games against each opponent, with seed {}. An unfinished game counts as a draw. The best reply to this field may be poor against another.",
            numbers::grouped(tuned.games), self.sampling.seed.0
        ));
        words::rest_on(&mut findings, entry, &self.rules);
        findings.to_paste = Some(format!("-p {}\n", for_shell(&best.name)));
        Ok(findings)
    }
}

fn json(tune: &TuneStrategy, tuned: &TunedStrategy) -> Value {
    let candidate = |candidate: &StrategyCandidate| {
        json!({
            "changes": Change::json(&candidate.changes),
            "player": candidate.player.name,
            "share": candidate.share,
        })
    };
    json!({
        "game": tune.game,
        "rules": tune.rules,
        "seed": tune.sampling.seed,
        "strategy": tune.strategy.name,
        "field": tune.field.iter().map(|player| player.name.as_str()).collect::<Value>(),
        "tried": tuned.search.tried,
        "exhaustive": tuned.search.is_exhaustive,
        "today": candidate(&tuned.today),
        "candidates": tuned.finalists.iter().map(candidate).collect::<Value>(),
    })
}

fn players_listed(players: &[Player]) -> String {
    words::listed(&players.iter().map(|player| format!("`{}`", player.name)).collect::<Vec<_>>())
}

fn verdict(tuned: &TunedStrategy) -> String {
    let best = &tuned.finalists[0];
    let today = tuned.today.share.percent();
    let gain = match tuned.gain {
        StrategyGain::SamePlayer => "that is the strategy as it was given".into(),
        StrategyGain::Better => format!("as it was given, it wins {today}"),
        StrategyGain::NotShown => {
            format!("that is not shown to beat the {today} that it wins as it was given")
        }
    };
    format!("`{}` does best, and wins {} of games; {gain}.", best.player.name, best.share.percent())
}

fn range_warning(best: &Player, key: &str, end: RangeEnd) -> String {
    let value = best.parameters().get(key);
    let (side, further) = match end {
        RangeEnd::Lowest => ("lowest", "lower"),
        RangeEnd::Highest => ("highest", "higher"),
    };
    format!(
        "`{key}={value}` is the {side} value tried, at the end of the range, so a {further} one may do better. Widen `--vary`."
    )
}
