//! A ranking, and its repair, in words, tables and charts.

mod charts;
mod figures;
mod opening;
mod repair;
pub mod sentences;
mod tables;

use super::{Explain, Findings, exact, learning, words};
use crate::catalogue::{Catalogue, Entry};
use crate::error::Result;
use crate::game::Subject;
use crate::input::numbers::{grouped, round_down};
use crate::lab::Level;
use crate::lab::verdict::{Reason, Verdict};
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

fn notes(rank: &Rank, ranking: &Ranking) -> Vec<String> {
    let (objective, noun, cards) = (ranking.objective, ranking.noun(), &ranking.of_cards.ranked);
    let mut notes = Vec::new();
    if !cards.is_empty() {
        let [real_choice, must_buy] =
            [rank.thresholds.real_choice, rank.thresholds.must_buy].map(|times| {
                match objective.has_shares() {
                    true => words::plain_percent(libm::round(1e3 * ranking.scale.at(times)) / 1e3),
                    false => objective.threshold(ranking.scale, times),
                }
            });
        let has_prices = ranking.cards.iter().any(|card| !card.prices.is_empty());
        let price = if has_prices {
            " The fair price is the lowest at which it is not too strong. For a weak or dead card, the table gives the highest at which it is shown to pay, if there is one."
        } else {
            ""
        };
        let (who, pronoun) = (objective.who(), objective.pronoun());
        let worth = match objective.has_shares() {
            true => format!(
                "the share of the wins of a {who} {pronoun} may take the {noun}, against those {pronoun} may not"
            ),
            false => {
                format!("what a {who} gains in {} by being allowed the {noun}", objective.noun())
            }
        };
        notes.push(format!(
            "Worth is {worth}, in the games that have it. It is sound from {real_choice}, and too strong from {must_buy}.{price}"
        ));
        notes.push(String::from(
            "`taken` counts the players who were offered it, `when` is how far into the game they first took it, and `takers` is how they did. That says less than worth, as whoever is ahead can afford more."
        ));
    }
    if cards.iter().any(|card| ranking.cards[card.card].prices.is_empty()) {
        notes.push("A card with no price is forbidden one copy at a time. It is weak only if being made to take it does harm.".into());
    }
    if let Some(bounds) =
        cards.iter().map(|card| &card.measured.bounds).find(|bounds| !bounds.is_empty())
    {
        notes.push(format!("Best play assumes {}.", exact::bounds_listed(bounds)));
    }
    if !ranking.questions.is_empty() {
        let questions =
            Vec::from_iter(ranking.questions.iter().map(|question| format!("`{question}`")));
        notes.push(format!(
            "A {noun} counts as taken when it is the answer to {}.",
            words::listed(&questions).replace("` and `", "` or `")
        ));
    }
    for (reason, why) in [
        (Reason::Marked, "marked as a staple in the sheet"),
        (
            Reason::MainSource,
            "a staple, as a main source of points or money at a price in line with the rest",
        ),
        (
            Reason::NoGameWithoutIt,
            "a staple, as games drag on, or have no winner or no points, without it",
        ),
        (
            Reason::NeverOffered,
            "untested, as no move offered it. A move must be the name of the card, or have that as one of its parts",
        ),
        (
            Reason::NotTaught,
            match ranking.level {
                Level::Learned => {
                    "untested, as it came up too seldom in training. `--training` with more games would teach it"
                }
                _ => "untested, as a fixed strategy may not know how to use it",
            },
        ),
        (
            Reason::MovesWithStrength,
            "undecided, as a weaker learner gives another verdict. More `--training` may settle that",
        ),
        (
            Reason::BanDoesNotHold,
            "untested, as players who were forbidden it were often left with no other move",
        ),
        (
            Reason::Dealt,
            "whoever is dealt it must play it, so worth is the share of those who are. It is sound if that is as near to even as the threshold for too strong",
        ),
        (
            Reason::Overlooked,
            "worth is that of a player who is made to take it, as these players overlook it",
        ),
        (Reason::WeakPlayers, "no verdict, as these players are not shown to play well enough"),
    ] {
        let named = cards.iter().filter(|card| card.judged.reason == Some(reason));
        let named = Vec::from_iter(named.map(|card| ranking.cards[card.card].mention()));
        if !named.is_empty() {
            notes.push(format!("{}: {why}.", words::capitalised(&words::some_of(named, 8))));
        }
    }
    if ranking.factions.is_some() {
        notes.push("A faction is too strong or weak if it lies more than 5 points from even, over all seats and rivals.".into());
    }
    if ranking.games > 0 {
        notes.push(format!("The trials took about {} games.", grouped(round_down(ranking.games))));
    }
    notes
}

impl Explain for Rank {
    fn explain(&self, result: RankResult, catalogue: &Catalogue) -> Result<Findings> {
        let (entry, ranking) = (catalogue.game(&self.game)?, &result.ranking);
        let subjects = match (ranking.cards.is_empty(), ranking.factions.is_some()) {
            (true, _) => "factions".into(),
            (false, true) => format!("{}s and factions", ranking.noun()),
            (false, false) => format!("{}s", ranking.noun()),
        };
        let question = format!("Which {subjects} of {} are broken?", entry.spec.title());
        let mut findings = Findings::new("rank", question, &figures::json(entry, ranking));
        findings.details = sentences::answer(entry, ranking);
        findings.opening = opening::opening(entry, ranking);
        findings.checks = opening::checks(entry, ranking);
        findings.tables = tables::all(entry, ranking);
        findings.charts = charts::all(entry, ranking, "");
        findings.notes = notes(self, ranking);
        figures::add_data(&mut findings.data, entry, ranking, "today");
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
