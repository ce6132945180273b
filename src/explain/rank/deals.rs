//! What the usual games show of the seats: what they are dealt, what their winners do, and how games end.

use serde_json::{Value, json};

use super::sentences::{clauses, rounded};
use super::tables::percent;
use crate::engine::inspection::{Close, SeatGames};
use crate::explain::findings::TextTable;
use crate::explain::rounded::amount;
use crate::game::GameSpec;
use crate::lab::objective::Objective;
use crate::lab::verdict::Verdict;
use crate::measure::figures::part;
use crate::stats::{self, Confidence, Estimate, Signed};
use crate::study::rank::deals::RankedDeal;

impl RankedDeal {
    pub fn with(&self, verdict: Verdict) -> Vec<String> {
        self.names.iter().filter(|one| one.verdict == verdict).map(|one| one.name.clone()).collect()
    }

    /// One sentence on the names with these `verdicts`, if there are any.
    pub fn sentence(&self, verdicts: &[Verdict], objective: Objective) -> Option<String> {
        let with = |verdict| {
            let those = self.names.iter().filter(|one| one.verdict == verdict);
            those
                .map(|one| format!("{} ({})", one.name, rounded(objective, part(one.figure))))
                .collect()
        };
        let (clauses, even) = (clauses(verdicts, with)?, rounded(objective, self.even));
        Some(format!("As a seat's {}, {clauses}, where {even} is even.", self.kind))
    }

    pub fn table(&self, objective: Objective) -> TextTable {
        let rows = self.names.iter().map(|one| {
            vec![
                one.name.clone(),
                one.verdict.label().into(),
                objective.written(one.figure),
                percent(Some(one.in_games)),
            ]
        });
        TextTable::new(
            &[
                &*format!("a seat's {}", self.kind),
                "verdict",
                &format!(">{}", objective.noun()),
                ">in games",
            ],
            rows,
        )
    }

    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.names.iter().map(|one| {
            json!({ "kind": self.kind, "name": one.name, "verdict": one.verdict, "share": one.figure, "in_games": one.in_games, "is_chosen": self.is_chosen })
        })
    }
}

impl Close {
    /// Its key in JSON, and its words in a table.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Win => ["win", "a win"],
            Self::TieBreak => ["tie_break", "a win by a tie-break"],
            Self::Shared => ["shared", "a shared win or a draw"],
            Self::NoWinner => ["no_winner", "no winner"],
            Self::Unfinished => ["unfinished", "unfinished"],
        }
    }
}

impl SeatGames {
    /// Each event of a seat, with its mean count for a winner and for another seat. The largest lead comes first.
    fn seat_events(&self) -> Vec<(usize, [Option<Estimate>; 2])> {
        let mean = |sums: &[Signed; 2], side: usize| {
            let mut all = Signed::zeros(self.sides[side] - sums[side].count);
            all.merge(sums[side]);
            all.mean(1.0, Confidence::USUAL).map(|mean| mean.clamped(0.0, f64::MAX))
        };
        let mut events = Vec::from_iter(
            self.counts.iter().map(|(&event, sums)| (event, [0, 1].map(|side| mean(sums, side)))),
        );
        let lead =
            |&(_, [winner, other]): &(usize, [Option<Estimate>; 2])| part(winner) - part(other);
        events.sort_by(|one, other| lead(other).total_cmp(&lead(one)));
        events
    }

    /// Each rule and close with the turns of its games, the commonest first.
    fn closes(&self) -> Vec<(&String, Close, Signed)> {
        let each = self
            .endings
            .iter()
            .flat_map(|(rule, turns)| Close::ALL.map(|close| (rule, close, turns[close as usize])));
        let mut closes = Vec::from_iter(each.filter(|close| close.2.count > 0));
        closes.sort_by_key(|close| std::cmp::Reverse(close.2.count));
        closes
    }

    pub fn mean_turns(&self) -> Option<f64> {
        let mut all = Signed::default();
        self.endings.values().flatten().for_each(|turns| all.merge(*turns));
        all.value()
    }

    /// Where a winner's lead is largest, if it is beyond chance.
    pub fn lead(&self, spec: &GameSpec) -> Option<String> {
        let &(event, [winner, other]) = self.seat_events().first()?;
        let (winner, other) =
            winner.zip(other).filter(|(winner, other)| winner.low > other.high)?;
        let [winner, other] = crate::explain::rounded::amounts([winner.value, other.value]);
        Some(format!(
            "Winners are furthest ahead in “{}”: {winner} a game, to the others' {other}.",
            spec.events[event].about
        ))
    }

    pub fn tables(&self, spec: &GameSpec) -> Vec<TextTable> {
        let event = |(event, means): (usize, [Option<Estimate>; 2])| {
            [spec.events[event].about.clone()]
                .into_iter()
                .chain(means.map(crate::explain::words::number))
                .collect()
        };
        let close = |(rule, close, turns): (&String, Close, Signed)| {
            let games = crate::explain::rounded::percent(turns.count as f64 / self.games() as f64);
            vec![close.words()[1].into(), games, amount(turns.value().unwrap_or(0.0)), rule.clone()]
        };
        let events = TextTable::new(
            &["for each seat", ">winners", ">others"],
            self.seat_events().into_iter().map(event),
        );
        let closes = TextTable::new(
            &["how games end", ">games", ">turns", "by"],
            self.closes().into_iter().map(close),
        );
        let (has_events, has_closes) = (!events.rows.is_empty(), closes.rows.len() > 1);
        has_events.then_some(events).into_iter().chain(has_closes.then_some(closes)).collect()
    }

    pub fn json_of_events(&self, spec: &GameSpec) -> Value {
        let event = |(event, [winners, others]): (usize, [Option<Estimate>; 2])| json!({ "name": spec.events[event].name, "winners": winners, "others": others });
        self.seat_events().into_iter().map(event).collect()
    }

    pub fn json_of_endings(&self) -> Value {
        let close = |(rule, close, turns): (&String, Close, Signed)| {
            let rate = stats::rate(turns.count, self.games(), Confidence::USUAL);
            json!({ "rule": rule, "result": close.words()[0], "rate": rate, "turns": turns.mean(1.0, Confidence::USUAL) })
        };
        self.closes().into_iter().map(close).collect()
    }
}
