//! A tournament that is judged by win rates or payoffs, and not by shares.

use serde_json::{Value, json};

use crate::engine::Seed;
use crate::explain::chart::{Chart, Plot};
use crate::explain::findings::TextTable;
use crate::explain::{Findings, words};
use crate::lab::objective::Yardstick;
use crate::measure::data::Place;
use crate::measure::figures::{bounds_json, part};
use crate::measure::{MANY_UNFINISHED, Metric};
use crate::study::tournament::{PlayedReplies, Reply};

/// A sentence names this many players at most.
const MAX_NAMES: usize = 6;

/// Each table has a column for up to this many players.
const MAX_COLUMNS: usize = 6;

pub fn findings(played: &PlayedReplies, game: &str, question: String, seed: Seed) -> Findings {
    let mut findings = Findings::new("tournament", question, &played.json(seed));
    findings.say(format!("{}. {}", played.headline(), played.evidence()));
    findings.opening.advice = match played.replies.dominant {
        Some(best) => super::sentences::against_dominance(&played.entrants.players, best),
        None if played.replies.reach() > 1e-9 => Some(super::sentences::UNSETTLED.into()),
        None => Some("Nothing here calls for a change.".into()),
    };
    findings
        .opening
        .caveats
        .extend(played.unfinished().map(|unfinished| words::first_sentence(&unfinished).into()));
    findings.details.extend(played.unfinished());
    findings.tables.push(played.table());
    findings.charts.push(played.chart(game));
    findings.notes = played.notes(seed);
    for (player, table, reply) in played.replies.all() {
        let mut at = Place::default().with("player", played.name(player));
        if !played.is_together() {
            at = at.with("opponent", played.name(table));
        }
        findings.data.add(&at, played.objective.metric(), reply.figure);
        findings.data.add(&at, Metric::UnfinishedRate, reply.unfinished_rate);
    }
    findings
}

impl PlayedReplies {
    fn name(&self, player: usize) -> &str {
        &self.entrants.players[player].name
    }

    fn is_together(&self) -> bool {
        self.objective.sides == 1
    }

    fn leader(&self) -> usize {
        self.replies.unbeaten.first().copied().unwrap_or(self.replies.ranked[0])
    }

    fn headline(&self) -> String {
        let unbeaten =
            self.replies.unbeaten.iter().map(|&player| format!("`{}`", self.name(player)));
        let names = words::some_of(unbeaten.collect(), MAX_NAMES).replace(" and `", " or `");
        match (self.replies.dominant, self.replies.unbeaten.len()) {
            (Some(best), _) if self.is_together() => format!("`{}` is best", self.name(best)),
            (Some(best), _) => format!(
                "`{}` is best: at every table here, it does better than any other strategy",
                self.name(best)
            ),
            (None, 0) if self.replies.all().any(|(.., reply)| reply.figure.is_none()) => {
                "No strategy is shown to be best, as some tables finish no game".into()
            }
            (None, 0) => "No strategy is best: at a table of each, another does better".into(),
            (None, _) if self.is_together() => {
                format!(
                    "No one strategy is shown to be best: none here is shown to do better than {names}"
                )
            }
            (None, 1) => format!(
                "{names} is the only strategy at whose table no other is shown to do better"
            ),
            (None, _) => format!(
                "No one strategy is shown to be best: at a table of {names}, no other is shown to do better"
            ),
        }
    }

    /// The leader's figure beside that of its nearest rival, and what is still open.
    fn evidence(&self) -> String {
        let Self { replies, objective, .. } = self;
        let leader = self.leader();
        let value =
            |other: usize| replies.figure(other, leader).map_or(f64::MIN, |figure| figure.value);
        let others = replies.ranked.iter().rev().copied().filter(|&other| other != leader);
        let rival =
            others.max_by(|&a, &b| value(a).total_cmp(&value(b))).expect("there are two entrants");
        let own = objective.does(replies.among_itself(leader));
        let theirs = objective.rounded(replies.figure(rival, leader));
        let [leader, rival] = [leader, rival].map(|player| self.name(player));
        let who = objective.who();
        let figures = match self.is_together() {
            true => format!("With `{leader}` the {who} {own}, and with `{rival}` {theirs}."),
            false => format!(
                "At a table of `{leader}`, a {who} {own}; by changing to `{rival}`, {theirs}."
            ),
        };
        let reach = match (replies.reach(), objective.yardstick) {
            (..1e-9, _) => return figures,
            (reach, Yardstick::Payoff) => format!("{} a game", words::at_most(reach)),
            (reach, _) => words::points_at_most(reach),
        };
        format!(
            "{figures} A gain of up to {reach} from changing strategy is still possible. More games would tell."
        )
    }

    fn unfinished(&self) -> Option<String> {
        let rate = |reply: &Reply| part(reply.unfinished_rate);
        let (player, table, worst) =
            self.replies.all().max_by(|a, b| rate(a.2).total_cmp(&rate(b.2)))?;
        let counted = match self.objective.yardstick {
            Yardstick::WinRate if self.is_together() => "Unfinished games count as lost",
            _ => "Unfinished games are left out, and could change this",
        };
        let among = if player == table {
            String::new()
        } else {
            format!(" at a table of `{}`", self.name(table))
        };
        (rate(worst) > MANY_UNFINISHED).then(|| {
            format!(
                "{counted}. The most is {}, with `{}`{among}.",
                words::percent(worst.unfinished_rate),
                self.name(player)
            )
        })
    }

    fn table(&self) -> TextTable {
        let Self { replies, objective, .. } = self;
        let has_columns = !self.is_together() && replies.ranked.len() <= MAX_COLUMNS;
        let mut headings = vec![">".to_string(), "strategy".into()];
        match has_columns {
            true => headings.extend(
                replies
                    .ranked
                    .iter()
                    .map(|&table| format!(">{} among {}", objective.noun(), self.name(table))),
            ),
            false => headings.push(format!(">{} at its own table", objective.noun())),
        }
        headings.push(String::new());
        let row = |(rank, &player): (usize, &usize)| {
            let tables = if has_columns { replies.ranked.clone() } else { vec![player] };
            let remark = match replies.better_reply(player) {
                _ if replies.dominant == Some(player) => "dominant".into(),
                Some(better) if self.is_together() => format!("{} does better", self.name(better)),
                Some(better) => format!("{} does better at its table", self.name(better)),
                None => String::new(),
            };
            let figures =
                tables.into_iter().map(|table| objective.written(replies.figure(player, table)));
            [(rank + 1).to_string(), self.name(player).into()]
                .into_iter()
                .chain(figures)
                .chain([remark])
                .collect()
        };
        TextTable::new(&headings, replies.ranked.iter().enumerate().map(row))
    }

    /// How each does at the leader's table.
    fn chart(&self, game: &str) -> Chart {
        let Self { replies, objective, .. } = self;
        let leader = self.leader();
        let row = |&player: &usize| {
            Some((
                self.name(player).to_string(),
                replies.figure(player, leader)?.scaled(objective.factor()),
            ))
        };
        let place = match self.is_together() {
            true => "each strategy at every seat".into(),
            false => format!("each strategy at a table of `{}`", self.name(leader)),
        };
        Chart {
            name: "ratings".into(),
            title: self.headline(),
            caption: format!("{game}: {place}. The 95% intervals hold all at once."),
            x_label: objective.axis().into(),
            y_label: "Strategy".into(),
            plot: Plot::Intervals {
                rows: replies.ranked.iter().filter_map(row).collect(),
                markers: Vec::new(),
            },
        }
    }

    fn notes(&self, seed: Seed) -> Vec<String> {
        let seating = match (self.is_together(), self.objective.members()) {
            (true, _) => "Each strategy takes every seat.",
            (false, 1) => "Each strategy takes one seat, in turn, at a table of each strategy.",
            (false, _) => "Each strategy takes one team, in turn, at a table of each strategy.",
        };
        let mut notes = vec![format!("{seating} The verdict holds among these strategies only.")];
        let sampled = self.replies.all().filter(|(.., reply)| !reply.is_exact);
        notes.extend(sampled.map(|(.., reply)| reply.games).min().map(|games| {
            format!(
                "From at least {} a table with seed {}. With 95% confidence all the intervals hold at once.",
                words::counted(games, "game"),
                seed.0
            )
        }));
        if self.replies.all().any(|(.., reply)| reply.is_exact) {
            notes.push("Where nobody uses chance there is one distinct game for each seating, and no interval.".into());
        }
        notes
    }

    fn json(&self, seed: Seed) -> Value {
        let Self { replies, objective, entrants, .. } = self;
        let players = 0..entrants.players.len();
        let names = |players: &mut dyn Iterator<Item = usize>| -> Value {
            players.map(|player| self.name(player)).collect()
        };
        let player = |player: usize| {
            json!({
                "name": self.name(player),
                objective.key(): replies.among_itself(player),
                "dominated_by": names(&mut players.clone().filter(|&other| replies.dominates(other, player))),
            })
        };
        let matchup = |(player, table, reply): (usize, usize, &Reply)| {
            json!({
                "player": self.name(player),
                "opponent": self.name(table),
                "games": reply.games,
                "exact": reply.is_exact,
                objective.key(): reply.figure,
                "unfinished_rate": reply.unfinished_rate,
            })
        };
        json!({
            "game": entrants.game,
            "rules": entrants.rules,
            "bounds": bounds_json(&self.bounds),
            "seed": seed,
            "decisions": true,
            "best": names(&mut replies.unbeaten.iter().copied()),
            "dominant": replies.dominant.map(|player| self.name(player)),
            "players": players.clone().map(player).collect::<Value>(),
            "matchups": replies.all().map(matchup).collect::<Value>(),
        })
    }
}
