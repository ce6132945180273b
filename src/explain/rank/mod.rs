//! A ranking, and its repair, in words, tables and charts.

mod charts;
mod choices;
mod close;
mod deals;
mod figures;
mod notes;
mod opening;
pub mod repair;
pub mod sentences;
mod tables;

use super::findings::Judged;
use super::{Explain, Findings, learning, plans, since, words};
use crate::catalogue::{Catalogue, Entry};
use crate::error::Result;
use crate::game::{GameSpec, Subject};
use crate::input::names::quote;
use crate::lab::Level;
use crate::lab::verdict::Verdict;
use crate::stats::Estimate;
use crate::study::plans::Standing;
use crate::study::rank::answers::Question;
use crate::study::rank::deals::RankedDeal;
use crate::study::rank::{Rank, RankResult, Ranking, Slip};
use crate::study::since::{Design, JudgedRow, RowKind, Snapshot};

impl Verdict {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::TooStrong => "too strong",
            Self::Sound => "sound",
            Self::Weak => "weak",
            Self::Dead => "dead",
            Self::Staple => "staple",
            Self::Untested => "untested",
            Self::Undecided => "undecided",
        }
    }
}

impl Subject {
    /// Its name as it stands in a sentence.
    pub(super) fn mention(&self) -> String {
        if self.row.is_some() { self.title.clone() } else { format!("the {}", self.title) }
    }

    /// `6 tokens`.
    pub(super) fn amount(&self, price: u32) -> String {
        match &self.currency {
            Some((one, many)) => format!("{price} {}", if price == 1 { one } else { many }),
            None => price.to_string(),
        }
    }
}

fn faction_title(entry: &Entry, faction: usize) -> String {
    entry.spec.faction_title(&entry.spec.factions[faction])
}

impl Ranking {
    fn noun(&self) -> &'static str {
        if self.cards.iter().any(|card| card.row.is_some()) { "card" } else { "item" }
    }

    /// A faction's share, win rate or payoff.
    fn of_a_faction(&self, figure: Option<Estimate>) -> String {
        self.objective.written(figure)
    }

    /// All that has a verdict.
    fn rows(&self, spec: &GameSpec) -> Vec<JudgedRow> {
        let row = |kind, group: &str, name: &str, title, (verdict, figure)| JudgedRow {
            kind,
            group: group.into(),
            name: name.into(),
            title,
            verdict,
            figure,
        };
        let cards = self.of_cards.ranked.iter().map(|one| {
            let card = &self.cards[one.card];
            row(
                RowKind::Card,
                "",
                &card.name,
                card.mention(),
                (one.judged.verdict, one.judged.worth),
            )
        });
        let factions = self.factions.iter().flat_map(|factions| &factions.ranked).map(|one| {
            let name = &spec.factions[one.faction];
            row(RowKind::Faction, "", name, spec.faction_title(name), (one.verdict, one.figure))
        });
        let answers = self.choices.iter().flat_map(|Question { text, answers }| {
            answers.iter().map(move |one| {
                row(
                    RowKind::Choice,
                    text,
                    &one.name,
                    one.name.clone(),
                    (one.judged.verdict, one.judged.worth),
                )
            })
        });
        let dealt = self.deals().iter().flat_map(|RankedDeal { kind, names, .. }| {
            names.iter().map(move |one| {
                row(
                    RowKind::Dealt,
                    kind,
                    &one.name,
                    format!("the {kind} {}", one.name),
                    (one.verdict, one.figure),
                )
            })
        });
        cards.chain(factions).chain(answers).chain(dealt).collect()
    }

    fn written(&self, row: &JudgedRow) -> String {
        match row.kind {
            RowKind::Card | RowKind::Choice => self.objective.size(row.figure),
            _ => self.objective.written(row.figure),
        }
    }
}

/// With those of the seats themselves.
fn verdicts(entry: &Entry, ranking: &Ranking) -> Vec<Judged> {
    let seats = ranking
        .seats
        .iter()
        .flat_map(|seats| seats.in_order.iter().enumerate())
        .map(|(seat, one)| (entry.spec.seat_title(seat), one.verdict));
    let rows = ranking.rows(&entry.spec).into_iter().map(|row| match row.group.is_empty() {
        true => (row.title, row.verdict),
        false => (format!("{}: {}", row.group, row.name), row.verdict),
    });
    let judged = |(subject, verdict): (String, Verdict)| Judged {
        subject,
        verdict: verdict.label(),
        is_a_flaw: verdict.is_a_flaw(),
    };
    seats.chain(rows).map(judged).collect()
}

/// Says what has moved since any earlier ranking, and leaves what a later one needs.
fn link(findings: &mut Findings, rank: &Rank, entry: &Entry, result: &RankResult) {
    let (ranking, rows) = (&result.ranking, result.ranking.rows(&entry.spec));
    let [plans, beaten] = [Standing::Viable, Standing::Beaten].map(|standing| {
        ranking.paths.as_ref().map_or(Vec::new(), |paths| paths.outlines(standing))
    });
    if let Some(earlier) = &rank.since {
        let moved_plans = earlier.moved_plans(&plans, &beaten);
        since::add(findings, earlier, ranking.level, &rows, moved_plans, |row| {
            ranking.written(row)
        });
    }
    let snapshot = Snapshot {
        study: findings.study.into(),
        design: Design::of(entry, &rank.rules),
        seats: ranking.objective.seats,
        level: ranking.level,
        training: result.players.first().map_or(0, |player| player.games),
        rows,
        plans,
        decks: Vec::new(),
    };
    findings.for_later = snapshot.files(&result.players);
}

/// A card whose effect never happens is poor for that reason alone.
fn add_slips(findings: &mut Findings, ranking: &Ranking, slips: &[(usize, Slip)]) {
    let sentence = |(card, slip): &(usize, Slip)| {
        let why = match slip {
            Slip::Unreached(line) => format!("no game reached {}", line.place),
            Slip::Unknown(word) => format!("it never names {}", quote(word)),
            Slip::Unread(column) => format!("nothing reads its column `{column}`"),
        };
        format!("Check the script before you change {}, as {why}.", ranking.cards[*card].mention())
    };
    findings.opening.caveats.extend(slips.first().map(sentence));
    findings.details.extend(slips.iter().map(sentence));
}

impl Explain for Rank {
    fn explain(&self, result: RankResult, catalogue: &Catalogue) -> Result<Findings> {
        let (entry, ranking) = (catalogue.game(&self.game)?, &result.ranking);
        let subjects = [
            (!ranking.cards.is_empty()).then(|| format!("{}s", ranking.noun())),
            ranking.factions.as_ref().map(|_| "factions".into()),
            (!ranking.choices.is_empty()).then(|| "choices".into()),
            (!ranking.deals().is_empty()).then(|| "deals".into()),
        ];
        let subjects = words::listed(&Vec::from_iter(subjects.into_iter().flatten()));
        let question = format!("Which {subjects} of {} are broken?", entry.spec.title());
        let mut findings = Findings::new("rank", question, &figures::json(entry, ranking));
        findings.details = sentences::answer(entry, ranking);
        findings.opening = opening::opening(entry, ranking);
        findings.checks = opening::checks(entry, ranking);
        findings.tables = tables::all(entry, ranking);
        findings.charts = charts::all(entry, ranking, "");
        findings.notes = notes::all(ranking);
        if ranking.level == Level::Best && !self.players.is_empty() {
            findings.notes.push("`-p` plays no part here, as no strategy beats best play. With `--level simple` your strategy gives the verdicts.".into());
        }
        findings.verdicts = verdicts(entry, ranking);
        figures::add_data(&mut findings.data, entry, ranking, "today");
        if self.only.is_some() {
            close::narrow(&mut findings, ranking, &entry.spec.title());
        } else {
            plans::add(&mut findings, entry, ranking.paths.as_ref(), self.sampling.seed);
            link(&mut findings, self, entry, &result);
        }
        add_slips(&mut findings, ranking, &result.slips);
        if let Some(fix) = &result.fix {
            repair::add(&mut findings, self, entry, ranking, fix, result.partial);
        }
        if let Some(strength) = &ranking.strength {
            findings.details.extend(learning::provisional(strength));
            learning::rest_on(&mut findings, strength);
        }
        if result.partial {
            findings.interrupted("before the last stage, which may change these verdicts");
        }
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}
