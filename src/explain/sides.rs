//! Who is ahead in the game's own terms: the table, a team, a faction, or a seat by its payoff.

use super::chart::{Chart, Mark};
use super::findings::TextTable;
use super::words;
use crate::catalogue::{FixedTeams, Variant};
use crate::game::Seats;
use crate::input::numbers::grouped;
use crate::measure::figures::{Figures, WinShare, part};
use crate::measure::lead::{self, Lead};
use crate::measure::sample::SMALL_EDGE;
use crate::measure::terms::Terms;
use crate::stats::Estimate;

pub struct SidesSummary<'a> {
    pub variant: &'a Variant,
    pub figures: &'a Figures,
}

/// Figures with their names.
type Named = Vec<(String, Estimate)>;

fn values(named: &Named) -> Vec<Estimate> {
    named.iter().map(|&(_, figure)| figure).collect()
}

fn name(index: usize, result: &WinShare) -> String {
    result.name.clone().unwrap_or_else(|| words::seat(index))
}

/// The name and figure of each side that has one.
fn named(results: &[WinShare], figure: impl Fn(&WinShare) -> Option<Estimate>) -> Named {
    let each = |(index, result)| Some((name(index, result), figure(result)?));
    results.iter().enumerate().filter_map(each).collect()
}

/// `seats 1 and 3`.
pub(super) fn seat_numbers(seats: Seats) -> String {
    let numbers: Vec<String> = seats.iter().map(|seat| (seat.0 + 1).to_string()).collect();
    format!("seat{} {}", if numbers.len() == 1 { "" } else { "s" }, words::listed(&numbers))
}

impl SidesSummary<'_> {
    fn games(&self) -> &'static str {
        if part(self.figures.unfinished_rate) > 0.0 { "finished games" } else { "games" }
    }

    fn no_lead(&self, lead: &Lead, noun: &str) -> String {
        lead.in_words(noun, self.figures.terms)
    }

    pub fn distinct_players(&self) -> Vec<WinShare> {
        let places = self.figures.distinct_players(self.variant).into_iter();
        places.map(|place| self.figures.players[place].clone()).collect()
    }

    /// Whether the games are too few to say anything of any seat's payoff.
    pub fn has_vague_payoffs(&self) -> bool {
        let deviation = self.figures.small_payoff / (2.0 * SMALL_EDGE);
        let is_vague =
            |seat: &WinShare| seat.payoff.is_some_and(|paid| paid.says_nothing(deviation));
        self.figures.seats.iter().all(is_vague)
    }

    /// Who is ahead in the game's own terms, unless those are payoffs that say nothing.
    fn lead(&self, merits: &Named) -> Option<Lead> {
        let is_vague = self.figures.terms == Terms::Payoffs && self.has_vague_payoffs();
        Lead::of(&values(merits), self.figures.small_edge()).filter(|_| !is_vague)
    }

    /// How often a co-operative table wins.
    pub fn table_wins(&self) -> Option<String> {
        Some(format!("The table wins {} of {}.", self.figures.win_rate?.percent(), self.games()))
    }

    /// What is paid to a solo player or a co-operative table.
    pub fn table_payoff(&self) -> Option<String> {
        let seats = &self.figures.seats;
        let who = match seats.iter().all(|seat| seat.payoff == seats[0].payoff) {
            _ if seats.len() == 1 => "The player",
            true => "Each seat",
            false => "The first seat",
        };
        let paid = seats[0].payoff.filter(|_| !self.has_vague_payoffs())?;
        Some(format!("{who} is paid {} a game on average.", paid.signed()))
    }

    fn team_rates(&self) -> Named {
        let teams = self.figures.teams.iter();
        teams.filter_map(|team| Some((team.name.clone(), team.win_rate?))).collect()
    }

    pub fn teams(&self) -> Option<String> {
        let teams = self.team_rates();
        let wins = |(place, (name, rate)): (usize, &(String, Estimate))| match place {
            0 => format!("The team `{name}` wins {} of its {}", rate.percent(), self.games()),
            _ => format!("`{name}` wins {}", rate.percent()),
        };
        let each: Vec<String> = teams.iter().enumerate().map(wins).collect();
        let verdict = match Lead::of(&values(&teams), SMALL_EDGE)? {
            Lead::By(best, _) => format!("`{}` has the edge.", teams[best].0),
            lead => self.no_lead(&lead, "team"),
        };
        Some(format!("{}. {verdict}", words::listed(&each)))
    }

    /// The seats that always win together, in a game that declares no teams.
    pub fn partners(&self) -> Option<String> {
        let figures = self.figures;
        let rate = |seats: Seats| figures.seats[seats.iter().next()?.index()].win_rate;
        let (&first, others) = figures.partners.split_first()?;
        let wins = if first.only().is_some() { "wins" } else { "win" };
        let mut parts = vec![format!(
            "{} {wins} {} of {}",
            words::capitalised(&seat_numbers(first)),
            rate(first)?.percent(),
            self.games()
        )];
        for &seats in others {
            let wins = if seats.only().is_some() { "wins" } else { "win" };
            parts.push(format!("{} {wins} {}", seat_numbers(seats), rate(seats)?.percent()));
        }
        Some(format!("{}.", parts.join("; ")))
    }

    /// Which player does best, where sides or payoffs decide.
    pub fn players(&self) -> Option<String> {
        let figures = self.figures;
        if self.variant.has_one_player() || figures.terms == Terms::Table {
            return None;
        }
        let players = named(&self.distinct_players(), |player| figures.terms.merit(player));
        let verdict = match self.lead(&players)? {
            Lead::By(best, paid) if figures.terms == Terms::Payoffs => {
                format!("`{}` is paid most: {} a game on average.", players[best].0, paid.signed())
            }
            Lead::By(best, rate) => format!(
                "`{}` is on the winning side most often, in {} of {}.",
                players[best].0,
                rate.percent(),
                self.games()
            ),
            Lead::Inconclusive(reach) => {
                let teams = FixedTeams::of(figures.sides, figures.seats.len());
                let reach = teams.map_or(reach, |teams| reach.min(teams.largest_edge()));
                self.no_lead(&Lead::Inconclusive(reach), "player")
            }
            lead => self.no_lead(&lead, "player"),
        };
        let is_confounded = lead::is_confounded(self.variant, figures);
        Some(if is_confounded { format!("{verdict} {}", words::FIXED_SEATS) } else { verdict })
    }

    /// Which seat is paid most.
    pub fn payoffs(&self) -> Option<String> {
        let seats = named(&self.figures.seats, |seat| seat.payoff);
        let lead = Lead::of(&values(&seats), self.figures.small_payoff).filter(|_| {
            !lead::is_confounded(self.variant, self.figures) && !self.has_vague_payoffs()
        })?;
        let first = seats[0].1.signed();
        Some(match lead {
            Lead::By(best, paid) => {
                format!("The {} is paid most: {} a game on average.", seats[best].0, paid.signed())
            }
            lead => format!(
                "{} The first seat is paid {first} a game on average.",
                lead.in_words("seat", Terms::Payoffs)
            ),
        })
    }

    fn faction_merits(&self) -> Named {
        named(&self.figures.factions, |faction| self.figures.terms.merit(faction))
    }

    pub fn factions(&self) -> Option<String> {
        let figures = self.figures;
        let factions = self.faction_merits();
        let (best, most) = match self.lead(&factions)? {
            Lead::By(best, most) => (&factions[best].0, most),
            lead => return Some(self.no_lead(&lead, "faction")),
        };
        let (worst, least) = factions.iter().min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let even = match figures.terms {
            Terms::Shares => {
                format!("; {} would be even", words::even_percent(figures.seats.len()))
            }
            _ => String::new(),
        };
        Some(match figures.terms {
            Terms::Payoffs => format!(
                "The factions are not even: `{best}` is paid {} a game, and `{worst}` {}.",
                most.signed(),
                least.signed()
            ),
            _ => format!(
                "The factions are not even: `{best}` wins {} of its {}, and `{worst}` {}{even}.",
                most.percent(),
                self.games(),
                least.percent()
            ),
        })
    }

    /// A row for each seat, player or faction, with the columns that say something in this game.
    pub fn table(&self, heading: &str, results: &[WinShare]) -> TextTable {
        let figures = self.figures;
        let has_shares = figures.terms == Terms::Shares || figures.seats.len() == 1;
        let has_win_rates = !has_shares || part(figures.shared_win_rate) > 0.0;
        let wins = if has_win_rates { ">wins alone" } else { ">wins" };
        type Cell = fn(&WinShare) -> String;
        let columns: [(bool, &str, Cell); 4] = [
            (results.iter().any(|result| result.payoff.is_some()), ">payoff", |result| {
                result.payoff.map_or("–".into(), |paid| paid.signed())
            }),
            (has_shares, ">share", |result| words::percent(result.share)),
            (has_win_rates, ">on the winning side", |result| words::percent(result.win_rate)),
            (has_shares && results[0].wins.is_some(), wins, |result| {
                grouped(result.wins.unwrap_or(0))
            }),
        ];
        let shown = columns.iter().filter(|(is_shown, ..)| *is_shown);
        let row = |(index, result)| {
            let cells = shown.clone().map(|(_, _, cell)| cell(result));
            [name(index, result)].into_iter().chain(cells).collect()
        };
        let headings: Vec<&str> =
            [heading].into_iter().chain(shown.clone().map(|&(_, heading, _)| heading)).collect();
        TextTable::new(&headings, results.iter().enumerate().map(row))
    }

    pub fn team_table(&self) -> Option<TextTable> {
        let row = |(name, rate): (String, Estimate)| vec![name, rate.percent()];
        let teams = self.team_rates();
        (!teams.is_empty())
            .then(|| TextTable::new(&["team", ">win rate"], teams.into_iter().map(row)))
    }

    /// The charts of whichever it has of teams, partners, payoffs, a common win and factions.
    pub fn charts(&self, caption: &str) -> Vec<Chart> {
        let figures = self.figures;
        let won = "Finished games won (%)";
        let paid = "Mean payoff in a game";
        let level = |named: &Named| {
            let mean =
                named.iter().map(|(_, figure)| figure.value).sum::<f64>() / named.len() as f64;
            (named.len() > 1).then(|| Mark { name: "even".into(), at: mean })
        };
        let chart = |name: &str, title: Option<String>, kind: &str, label: &str, named: Named| {
            let scale = if label == paid { 1.0 } else { 100.0 };
            let bars: Named =
                named.into_iter().map(|(name, figure)| (name, figure.scaled(scale))).collect();
            let even = match figures.terms {
                Terms::Shares if name == "factions" => Mark::even_share(figures.seats.len()),
                _ if name == "table" => None,
                _ => level(&bars),
            };
            Some(Chart::of_bars(
                name,
                words::first_sentence(&title?).to_string(),
                caption,
                [kind, label],
                bars,
                even,
            ))
        };
        let partners = figures.partners.iter().filter_map(|&seats| {
            Some((seat_numbers(seats), figures.seats[seats.iter().next()?.index()].win_rate?))
        });
        let ends =
            |won: Estimate| [("won".into(), won), ("not won".into(), won.negated().plus(1.0))];
        let table = figures.win_rate.into_iter().flat_map(ends).collect();
        let merit = match figures.terms {
            Terms::Shares => "Share of its finished games (%)",
            Terms::Payoffs => paid,
            Terms::Table | Terms::Teams => won,
        };
        let payoffs = named(&figures.seats, |seat| seat.payoff);
        let is_a_table = figures.seats.len() > 1;
        [
            chart(
                "table",
                self.table_wins().filter(|_| is_a_table),
                "Result for the table",
                "Finished games (%)",
                table,
            ),
            chart("teams", self.teams(), "Team", won, self.team_rates()),
            chart("seats", self.partners(), "Side", won, partners.collect()),
            chart(
                "payoffs",
                self.payoffs().filter(|_| figures.terms != Terms::Table),
                "Seat",
                paid,
                payoffs,
            ),
            chart("factions", self.factions(), "Faction", merit, self.faction_merits()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Lead {
    /// That no seat, player, team or faction is shown to be ahead.
    pub fn in_words(&self, noun: &str, terms: Terms) -> String {
        let size = |reach| match terms {
            Terms::Payoffs => format!("{} a game", words::at_most(reach)),
            _ => words::points_at_most(reach),
        };
        match *self {
            Self::Within(reach) => format!("No {noun} has an edge of more than {}.", size(reach)),
            Self::Inconclusive(reach) => format!(
                "Whether a {noun} has an edge is inconclusive: one of up to {} is still possible. More games would tell.",
                size(reach)
            ),
            _ => format!("The {noun}s come out exactly even."),
        }
    }
}
