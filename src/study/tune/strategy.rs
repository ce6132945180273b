//! Tunes a strategy's parameters for the highest share against a field.

use serde_json::{Value, json};

use super::search::{FINALISTS, search};
use super::space::Space;
use super::{SHOWN, verdict};
use crate::catalogue::{Change, Entry, Player, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::Table;
use crate::explain::{Answer, Findings, words};
use crate::game::Settings;
use crate::input::names::{self, for_shell};
use crate::input::numbers;
use crate::measure::data::Place;
use crate::stats::Estimate;
use crate::study::compare::Axis;
use crate::study::{Effort, Sampling, exact};

const CANDIDATES: usize = 200;

pub struct TuneStrategy {
    pub game: String,
    pub rules: Settings,
    pub strategy: Player,
    pub space: Space,
    /// The strategy meets a table of each of these, equally often.
    pub field: Vec<Player>,
    pub candidates: Option<usize>,
    pub sampling: Sampling,
}

impl TuneStrategy {
    /// From `KEY=A..B`, for one of the strategy's parameters.
    pub fn axis(entry: &Entry, strategy: &Player, typed: &str) -> Result<Axis> {
        let (key, list) = names::assignment(typed)?;
        let keys: Vec<&str> = strategy.parameters().iter().map(|(key, _)| key).collect();
        let key = keys[names::find(
            key,
            keys.iter().copied(),
            &format!("`{}` has no parameter", strategy.name),
        )?];
        let mut values = Vec::new();
        for typed in numbers::list(list)? {
            let value = entry
                .player(&strategy.retyped([format!("{key}={typed}")]))?
                .parameters()
                .get(key)
                .clone();
            values.extend((!values.contains(&value)).then_some(value));
        }
        Ok(Axis { key: key.into(), values })
    }

    fn player(&self, entry: &Entry, changes: &[Change]) -> Result<Player> {
        entry.player(&self.strategy.retyped(changes.iter().map(Change::to_string)))
    }

    /// The mean over the field, and the highest rate of unfinished games.
    fn share(
        &self,
        executor: &Executor,
        entry: &Entry,
        player: &Player,
        sampling: Sampling,
    ) -> Result<(Estimate, Estimate)> {
        let mut total = Estimate::exact(0.0);
        let mut most_unfinished = Estimate::exact(0.0);
        for opponent in &self.field {
            let asked = Variant::one_against(
                &self.game,
                &self.rules,
                entry.seats(&self.rules),
                [player, opponent],
            );
            let (share, unfinished) = sampling
                .trial_with_unfinished(executor, &entry.playable(&asked).0)
                .map_err(|error| exact::refusal(entry, &asked, error))?;
            total = total.minus(share.negated());
            most_unfinished = unfinished.into_iter().fold(most_unfinished, Estimate::larger);
        }
        Ok((total.scaled(1.0 / self.field.len() as f64), most_unfinished))
    }

    /// A sentence for each number of the best player's that is the least or the most that was
    /// tried, where the strategy would take one further out.
    fn at_an_end(&self, entry: &Entry, best: &Player) -> Vec<String> {
        let beyond = |axis: &Axis| {
            let value = best.parameters().get(&axis.key);
            let [least, most] = [axis.values.first()?, axis.values.last()?];
            let (side, further, direction) = match value {
                _ if least == most => return None,
                value if value == least => ("lowest", "lower", -1.0),
                value if value == most => ("highest", "higher", 1.0),
                _ => return None,
            };
            let is_taken = |step: &f64| {
                let typed = value
                    .number()
                    .map(|number| format!("{}={}", axis.key, number + direction * step));
                typed.is_some_and(|typed| entry.player(&best.retyped([typed])).is_ok())
            };
            [1.0, 1e-6].iter().any(is_taken).then(|| {
                format!(
                    "`{}={value}` is the {side} value tried, at the end of the range, so a {further} one may do better. Widen `--vary`.",
                    axis.key
                )
            })
        };
        self.space.axes.iter().filter_map(beyond).collect()
    }
}

impl Answer for TuneStrategy {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.catalogue.game(&self.game)?;
        if entry.spec.has_no_decisions {
            return Err(Error::input(words::no_decisions(entry).trim_end_matches('.'))
                .fix("leave out `--strategy`, and tune its rules."));
        }
        let games = match self.sampling.effort {
            Effort::Games(games) => games,
            _ => {
                entry.usual_games(&[&self.field[..], std::slice::from_ref(&self.strategy)].concat())
            }
        };
        let (most, mut looks) = (self.candidates.unwrap_or(CANDIDATES), 0);
        let found =
            search(&self.space, most, (games, self.sampling), &mut |points, sampling, _| {
                let miss = |point| {
                    looks += 1;
                    executor.progress.stage(&format!("Trial {looks}"), None);
                    Ok(self
                        .share(
                            executor,
                            entry,
                            &self.player(entry, &self.space.changes(point))?,
                            sampling,
                        )?
                        .0
                        .negated()
                        .plus(1.0))
                };
                points.iter().map(miss).collect()
            })?;

        executor.progress.stage(
            "Confirming",
            Some(games * (self.field.len() * (1 + found.finalists.len())) as u64),
        );
        let sampling = Sampling {
            effort: Effort::Games(games),
            ..self.sampling.shared_by((1 + FINALISTS) * self.field.len())
        };
        let mut rows: Vec<(Vec<Change>, Player, Estimate)> = Vec::new();
        let mut unfinished: Vec<(Player, Estimate)> = Vec::new();
        let finalists = found.finalists.iter().map(|point| self.space.changes(point));
        for changes in [Vec::new()].into_iter().chain(finalists) {
            let player = self.player(entry, &changes)?;
            match self.share(executor, entry, &player, sampling) {
                Err(error) if error.kind == Kind::Interrupted && rows.len() > 1 => break,
                Err(error) => return Err(error),
                Ok((share, rate)) => {
                    unfinished.push((player.clone(), rate));
                    rows.push((changes, player, share));
                }
            }
        }
        let today = rows.remove(0);
        rows.sort_by(|a, b| b.2.value.total_cmp(&a.2.value));
        let tied: Vec<String> = rows[1..]
            .iter()
            .filter(|row| row.2.high >= rows[0].2.low)
            .map(|row| format!("`{}`", row.1.name))
            .collect();
        rows.truncate(SHOWN.max(1 + tied.len()));

        let row = |(changes, player, share): &(Vec<Change>, Player, Estimate)| json!({ "changes": Change::json(changes), "player": player.name, "share": share });
        let field: Vec<&str> = self.field.iter().map(|player| player.name.as_str()).collect();
        let json = json!({
            "game": self.game, "rules": self.rules, "seed": self.sampling.seed, "strategy": self.strategy.name, "field": field,
            "tried": found.tried, "exhaustive": found.is_exhaustive, "today": row(&today), "candidates": rows.iter().map(row).collect::<Value>(),
        });
        let seats = entry.seats(&self.rules);
        let against = if seats == 1 {
            String::new()
        } else {
            format!(
                " against {}",
                words::listed(&field.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
            )
        };
        let question = format!(
            "Which `{}` does best at {}{against}?",
            self.strategy.name,
            words::capitalised(&self.game)
        );
        let (mut findings, (_, best, share)) = (Findings::new("tune", question, &json), &rows[0]);
        findings.partial = executor.interrupt().is_raised();
        findings.answer.extend(
            findings
                .partial
                .then(|| "Partial result: interrupted before every finalist was confirmed.".into()),
        );
        let gain = match () {
            () if *best == today.1 => "that is the strategy as it was given".into(),
            () if share.low > today.2.high => {
                format!("as it was given, it wins {}", today.2.percent())
            }
            () => format!(
                "that is not shown to beat the {} that it wins as it was given",
                today.2.percent()
            ),
        };
        let verdict =
            format!("`{}` does best, and wins {} of games; {gain}.", best.name, share.percent());
        findings.answer.push(verdict.clone());
        findings.answer.extend(self.at_an_end(entry, best));
        findings.answer.extend((!tied.is_empty()).then(|| {
            format!(
                "These games cannot tell it from {}. More `--games` might.",
                words::listed(&tied)
            )
        }));

        let named = [("today".to_string(), &today)]
            .into_iter()
            .chain((1..).map(|rank: u32| rank.to_string()).zip(&rows));
        findings.data.usual = Place::default().with("candidate", 1);
        for (name, (_, player, share)) in named.clone() {
            let at = Place::default().with("candidate", name);
            findings.data.add(&at, "share", Some(*share));
            let rate = unfinished.iter().find(|(tried, _)| tried == player);
            findings.data.unfinished.extend(rate.map(|&(_, rate)| (at, rate)));
        }
        findings.tables.push(Table::new(
            &["candidate", "player", ">share"],
            named.map(|(name, row)| vec![name, row.1.name.clone(), row.2.percent()]),
        ));
        findings.charts.push(Chart {
            name: "strategies".into(),
            title: verdict,
            caption: format!("{}{against}, with 95% intervals.", words::capitalised(&self.game)),
            x_label: "Share of games (%)".into(),
            y_label: "Player".into(),
            plot: Plot::Intervals {
                rows: rows.iter().map(|row| (row.1.name.clone(), row.2.scaled(100.0))).collect(),
                markers: vec![Mark { name: "as given".into(), at: 100.0 * today.2.value }],
            },
        });
        findings.notes.push(verdict::coverage(&self.space, &found));
        findings.notes.push(format!(
            "Each share is from {} fresh games against each opponent, with seed {}. An unfinished game counts as a draw. The best reply to this field may be poor against another.",
            numbers::grouped(games), self.sampling.seed.0
        ));
        words::rest_on(&mut findings, entry, &self.rules);
        findings.to_paste = Some(format!("-p {}\n", for_shell(&best.name)));
        Ok(findings)
    }
}
