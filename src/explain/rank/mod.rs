//! A ranking, and its repair, in words, tables and charts.

mod charts;
mod choices;
mod close;
mod deals;
mod figures;
mod notes;
mod opening;
mod repair;
pub mod sentences;
mod tables;

use super::findings::Judged;
use super::{Explain, Findings, learning, words};
use crate::catalogue::{Catalogue, Entry};
use crate::error::Result;
use crate::game::Subject;
use crate::lab::Level;
use crate::lab::verdict::Verdict;
use crate::stats::Estimate;
use crate::study::rank::{Rank, RankResult, Ranking};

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
}

/// With those of the seats themselves.
fn verdicts(entry: &Entry, ranking: &Ranking) -> Vec<Judged> {
    let seats = ranking
        .seats
        .iter()
        .flat_map(|seats| seats.in_order.iter().enumerate())
        .map(|(seat, one)| (entry.spec.seat_title(seat), one.verdict));
    let cards = ranking
        .of_cards
        .ranked
        .iter()
        .map(|one| (ranking.cards[one.card].mention(), one.judged.verdict));
    let factions = ranking
        .factions
        .iter()
        .flat_map(|factions| &factions.ranked)
        .map(|one| (faction_title(entry, one.faction), one.verdict));
    let answers = ranking.choices.iter().flat_map(|question| {
        question.answers.iter().map(|one| (question.label(one), one.judged.verdict))
    });
    let dealt = ranking.deals().iter().flat_map(|deal| {
        deal.names.iter().map(|one| (format!("{}: {}", deal.kind, one.name), one.verdict))
    });
    let judged = |(subject, verdict): (String, Verdict)| Judged {
        subject,
        verdict: verdict.label(),
        is_a_flaw: verdict.is_a_flaw(),
    };
    seats.chain(cards).chain(factions).chain(answers).chain(dealt).map(judged).collect()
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
        }
        if let Some(fix) = &result.fix {
            repair::add(&mut findings, (self, entry), ranking, fix);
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
