//! A tuned strategy, put into sentences, a table, a chart and a flag to paste.

use serde_json::{Value, json};

use super::{coverage, labelled};
use crate::catalogue::{Catalogue, Change, Player};
use crate::error::{Error, Result};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::{Explain, Findings, rounded, words};
use crate::game::Sides;
use crate::input::names::for_shell;
use crate::input::numbers;
use crate::measure::data::Place;
use crate::measure::{Metric, terms};
use crate::study::tune::{RangeEnd, StrategyCandidate, StrategyGain, TuneStrategy, TunedStrategy};

impl Explain for TuneStrategy {
    fn explain(&self, tuned: Option<TunedStrategy>, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let Some(tuned) = tuned else {
            return Err(Error::input(words::no_decisions(entry).trim_end_matches('.'))
                .fix("leave out `--strategy`, and tune its rules."));
        };
        let best = &tuned.finalists[0].player;
        let game = entry.spec.title();
        let against = match entry.seats(&self.rules) {
            1 => String::new(),
            _ if entry.spec.game_type.sides == Sides::Cooperative => {
                format!(" beside {}", players_listed(&self.field))
            }
            _ => format!(" against {}", players_listed(&self.field)),
        };
        let objective = terms::objective(entry.spec.game_type);
        let (noun, label, scale) = match objective {
            Metric::PlayerPayoff(_) => ("payoff", "Mean payoff in a game", 1.0),
            Metric::PlayerWinRate(_) => ("win rate", "Games on the winning side (%)", 100.0),
            _ => ("share", "Share of games (%)", 100.0),
        };
        let question = format!("Which `{}` does best at {game}{against}?", self.strategy.name);
        let mut findings = Findings::new("tune", question, &json(self, &tuned, noun));
        if tuned.partial {
            findings.interrupted("before every finalist was confirmed");
        }
        let verdict = verdict(&tuned, &objective);
        findings.say(verdict.clone());
        let warnings = tuned.at_range_ends.iter().map(|(key, end)| range_warning(best, key, *end));
        findings
            .opening
            .caveats
            .extend(warnings.map(|warning| words::first_sentence(&warning).into()));
        let advised = match tuned.gain {
            StrategyGain::NotShown => &tuned.today.player,
            _ => best,
        };
        findings.opening.advise(format!("Use `-p {}` in other studies.", for_shell(&advised.name)));
        findings
            .details
            .extend(tuned.at_range_ends.iter().map(|(key, end)| range_warning(best, key, *end)));
        if !tuned.tied.is_empty() {
            findings.details.push(format!(
                "These games cannot tell it from {}. More `--games` might.",
                players_listed(&tuned.tied)
            ));
        }

        let candidates = labelled(&tuned.today, &tuned.finalists);
        findings.data.usual = Place::default().with("candidate", 1);
        for (name, candidate) in &candidates {
            let at = Place::default().with("candidate", name);
            findings.data.add(&at, objective.clone(), Some(candidate.result));
            findings.data.unfinished.push((at, candidate.unfinished_rate));
        }
        findings.tables.push(TextTable::new(
            &["candidate", "player", &format!(">{noun}")],
            candidates.into_iter().map(|(name, candidate)| {
                vec![
                    name,
                    candidate.player.name.clone(),
                    objective.in_words(Some(candidate.result)),
                ]
            }),
        ));
        findings.charts.push(Chart {
            name: "strategies".into(),
            title: verdict,
            caption: format!("{game}{against}, with 95% intervals."),
            x_label: label.into(),
            y_label: "Player".into(),
            plot: Plot::Intervals {
                rows: (tuned.finalists.iter())
                    .map(|finalist| (finalist.player.name.clone(), finalist.result.scaled(scale)))
                    .collect(),
                markers: vec![Mark {
                    name: "as given".into(),
                    at: scale * tuned.today.result.value,
                }],
            },
        });
        findings.notes.push(coverage(&self.space, &tuned.search));
        findings.notes.push(format!(
            "Each {noun} is from {} fresh games against each opponent, with seed {}. An unfinished game counts as a draw. The best reply to this field may be poor against another.",
            numbers::grouped(tuned.games), self.sampling.seed.0
        ));
        words::rest_on(&mut findings, entry, &self.rules);
        findings.to_paste = Some(format!("-p {}\n", for_shell(&advised.name)));
        Ok(findings)
    }
}

fn json(tune: &TuneStrategy, tuned: &TunedStrategy, objective: &str) -> Value {
    let candidate = |candidate: &StrategyCandidate| {
        json!({
            "changes": Change::json(&candidate.changes),
            "player": candidate.player.name,
            objective.replace(' ', "_"): candidate.result,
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

fn verdict(tuned: &TunedStrategy, objective: &Metric) -> String {
    let best = &tuned.finalists[0];
    let results = [best, &tuned.today].map(|one| one.result.value);
    let [result, today] = if objective.is_proportion() {
        rounded::percents(results)
    } else {
        rounded::amounts(results)
    };
    let (wins, games) =
        if objective.is_proportion() { ("wins", "of games") } else { ("is paid", "a game") };
    let gain = match tuned.gain {
        StrategyGain::SamePlayer => "that is the strategy as it was given".into(),
        StrategyGain::Better => format!("as it was given, it {wins} {today}"),
        StrategyGain::NotShown => {
            format!("that is not shown to beat the {today} that it {wins} as it was given")
        }
    };
    format!("{} does best, and {wins} {result} {games}; {gain}.", best.player.title())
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
