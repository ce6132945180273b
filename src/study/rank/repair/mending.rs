//! The changes of a repair so far, and which numbers it may change.

use serde::Serialize;

use super::balance::Balance;
use crate::game::{GameSpec, NumberCell, RowSpec, Settings};
use crate::input::names;
use crate::stats::Estimate;
use crate::study::rank::prices::Column;
use crate::study::rank::question::Rank;
use crate::study::rank::result::{Fix, Ranking, Test};
use crate::study::since::RowKind;

/// What a change was measured by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Worth,
    /// How often it is taken.
    Taken,
    /// The share or gain of a side that must take it.
    Forced,
    /// How far the factions, their matchups and what is dealt lie beyond what is fair.
    Unfairness,
}

/// What one change does, with the changes before it made.
#[derive(Debug, Clone)]
pub struct Gain {
    pub option: String,
    pub figure: Figure,
    pub before: f64,
    pub after: f64,
    /// That of its subject afterwards, where that was measured.
    pub worth: Option<f64>,
    /// The size of the flaw that it is for.
    pub miss: f64,
}

#[derive(Clone)]
pub struct Mending {
    pub today: Settings,
    pub rules: Settings,
    /// The most numbers that may differ from today's.
    pub most: Option<usize>,
    columns: Vec<Column>,
    /// The kind and the name of each thing that is dealt, but for factions.
    pub deals: Vec<[String; 2]>,
    /// That of today's rules, once a change has been held against it.
    pub usual: Option<Balance>,
    /// How far from even the furthest seat may lie under today's rules.
    pub edge_of_a_seat: f64,
    gains: Vec<Gain>,
    /// The cards that no change was found for in the latest round.
    pub beyond_repair: Vec<usize>,
}

/// The row of a sheet that has the numbers of something that is ranked. An answer's may have only its last word.
pub fn numbers_of<'a>(spec: &'a GameSpec, kind: RowKind, name: &str) -> Option<&'a RowSpec> {
    let sheets = match kind {
        RowKind::Card => spec.card_sheet.as_slice(),
        RowKind::Faction => spec.faction_sheet.as_slice(),
        _ => &spec.further_sheets,
    };
    let named = |name: &str| {
        sheets
            .iter()
            .flat_map(|sheet| &sheet.rows)
            .find(|row| names::word(&row.name) == names::word(name))
    };
    named(name).or_else(|| named(name.split_once(' ').filter(|_| kind == RowKind::Choice)?.1))
}

/// The distance from even of the seat that lies furthest.
pub fn edge_of_a_seat(ranking: &Ranking) -> Estimate {
    let seats = Vec::from_iter(
        ranking.seats.iter().flat_map(|seats| &seats.in_order).filter_map(|seat| seat.figure),
    );
    let even = seats.iter().map(|seat| seat.value).sum::<f64>() / seats.len() as f64;
    seats.iter().map(|seat| seat.plus(-even).size()).fold(Estimate::exact(0.0), Estimate::larger)
}

impl Mending {
    pub fn new(rank: &Rank, ranking: &Ranking) -> Self {
        let deals = ranking.deals().iter().filter(|deal| !deal.is_chosen);
        let deals = deals
            .flat_map(|deal| deal.names.iter().map(|one| [deal.kind.clone(), one.name.clone()]));
        Self {
            today: rank.rules.clone(),
            rules: rank.rules.clone(),
            most: rank.most_changes,
            columns: rank.vary.clone(),
            deals: deals.collect(),
            usual: None,
            edge_of_a_seat: edge_of_a_seat(ranking).reach(),
            gains: Vec::new(),
            beyond_repair: Vec::new(),
        }
    }

    /// Whether the designer has named the columns, whose numbers may then go anywhere.
    pub fn is_told(&self) -> bool {
        !self.columns.is_empty()
    }

    pub fn may_change_prices(&self) -> bool {
        !self.is_told() || self.columns.contains(&Column::Price)
    }

    /// Unless its column is named, the script must read it, and a 0 stays: to change that gives a row another effect.
    pub fn may_change(&self, cell: &NumberCell) -> bool {
        match self.is_told() {
            true => self.columns.contains(&Column::Named(cell.column.clone())),
            false => cell.is_read && self.today.get(&cell.option).number() != Some(0.0),
        }
    }

    /// Whether these rules keep to the most changes and, unless the columns are named, every number to its sign.
    pub fn allows(&self, rules: &Settings) -> bool {
        let changes = rules.changes_from(&self.today);
        let keeps_its_sign = |(option, value): (&str, &crate::game::Value)| {
            value
                .number()
                .zip(self.today.get(option).number())
                .is_none_or(|(new, old)| new * old >= 0.0)
        };
        self.most.is_none_or(|most| changes.iter().count() <= most)
            && (self.is_told() || changes.iter().all(keeps_its_sign))
    }

    /// `gain` gives what the change of each number does.
    pub fn change_to(&mut self, rules: Settings, gain: impl Fn(&str) -> Gain) {
        for (option, _) in rules.changes_from(&self.rules).iter() {
            let mut gain = gain(option);
            for earlier in self.gains.extract_if(.., |earlier| earlier.option == option) {
                gain.miss = gain.miss.max(earlier.miss);
                // A number that went too far and came back is still a change for its first flaw.
                if let Some(worth) = gain.worth.filter(|_| earlier.figure == Figure::Worth) {
                    (gain.figure, gain.after) = (Figure::Worth, worth);
                }
                if earlier.figure == gain.figure {
                    gain.before = earlier.before;
                }
            }
            self.gains.push(gain);
        }
        self.gains.retain(|gain| rules.get(&gain.option) != self.today.get(&gain.option));
        self.rules = rules;
    }

    pub fn fix(mut self, after: Ranking, test: Test) -> Fix {
        self.gains.sort_by(|one, other| other.miss.total_cmp(&one.miss));
        Fix {
            rules: self.rules,
            gains: self.gains,
            beyond_repair: self.beyond_repair,
            after: Some((after, test)),
            was_no_better: false,
        }
    }
}
