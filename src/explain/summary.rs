//! The figures of one matchup, put into sentences, tables and charts.

use crate::catalogue::{Entry, PlayerKind, Variant};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::exact;
use crate::explain::findings::{Findings, TextTable};
use crate::explain::{sides, words};
use crate::input::numbers::grouped;
use crate::measure::data::Place;
use crate::measure::figures::{Figures, WinShare, part};
use crate::measure::lead::{self, Lead};
use crate::measure::unfinished::{MANY_UNFINISHED, range_had_they_ended};
use crate::stats::Estimate;

pub fn findings(
    study: &'static str,
    entry: &Entry,
    variant: &Variant,
    figures: &Figures,
) -> Findings {
    let question = format!("Who wins {}, {}?", words::capitalised(&figures.game), level(variant));
    let mut findings = Findings::new(study, question, figures);
    let summary = Summary { variant, figures };
    if entry.spec.has_no_decisions {
        findings.question = format!("Who wins {}?", words::capitalised(&figures.game));
        findings.answer.push(words::no_decisions(entry));
    }
    let has_shares = entry.spec.game_type.beyond_shares().is_none();
    if has_shares {
        findings.answer.extend(summary.players());
        findings.answer.extend(summary.seats());
        findings.answer.extend(summary.odd_endings());
    } else {
        findings.answer.extend(sides::sentences(variant, figures));
    }
    findings.answer.push(summary.length());
    findings.headline = Some(findings.answer.join(" "));
    findings.data.add_table(&Place::default(), figures);
    findings.tables = summary.tables(entry);
    findings.charts = charts(variant, figures, "");
    findings.charts.retain(|chart| has_shares || chart.name != "seats");
    findings
}

/// Shares by seat, and game length. `setting` goes at the start of their captions.
pub fn charts(variant: &Variant, figures: &Figures, setting: &str) -> Vec<Chart> {
    let summary = Summary { variant, figures };
    let source = match &figures.counts {
        Some(counts) if !figures.exact => {
            format!("{}, with 95% intervals", words::counted(counts.games, "game"))
        }
        _ if figures.bounds.is_empty() => "Exact".into(),
        _ => format!("Exact for {}", exact::bounds_listed(&figures.bounds)),
    };
    let caption =
        format!("{setting}{} {}. {source}.", words::capitalised(&figures.game), level(variant));
    [summary.seat_chart(&caption), summary.length_chart(&caption)].into_iter().flatten().collect()
}

/// The level of play that the figures hold for.
pub fn level(variant: &Variant) -> String {
    let names: Vec<String> =
        variant.players.iter().map(|player| format!("`{}`", player.name)).collect();
    let first = &variant.players[0];
    match (variant.has_one_player(), names.len()) {
        (true, _) if first.kind == PlayerKind::Optimal && !first.name.contains(':') => {
            "under best play".into()
        }
        (true, 1) => format!("played by {}", names[0]),
        (true, _) => format!("between {} players", names[0]),
        _ => format!("between {}", words::listed(&names)),
    }
}

/// What a share could be had the unfinished games ended, if those are many.
pub fn had_they_ended(share: Estimate, unfinished: Estimate) -> Option<String> {
    let (least, most) = range_had_they_ended(share, unfinished);
    (unfinished.value > MANY_UNFINISHED).then(|| format!("anywhere from {least}% to {most}%"))
}

struct Summary<'a> {
    variant: &'a Variant,
    figures: &'a Figures,
}

impl Summary<'_> {
    /// `wins 62.6% (±0.1) of games`, with how draws and unfinished games enter.
    fn wins(&self, share: Estimate) -> String {
        let finished = if part(self.figures.unfinished_rate) > 0.0 { "finished " } else { "" };
        let draws =
            if part(self.figures.draw_rate) > 0.0 { ", with draws split evenly" } else { "" };
        format!("wins {} of {finished}games{draws}", share.percent())
    }

    fn is_confounded(&self) -> bool {
        lead::is_confounded(self.variant, self.figures)
    }

    fn players(&self) -> Option<String> {
        let verdict = match Lead::among_players(self.variant, self.figures)? {
            Lead::By(best, share) => {
                let from = if self.is_confounded() {
                    format!(", from the {},", words::seat(best))
                } else {
                    String::new()
                };
                format!("`{}`{from} {}.", self.variant.players[best].name, self.wins(share))
            }
            lead => no_lead(&lead, "player"),
        };
        let caveat =
            " Seats are fixed, so this mixes the strength of the players with that of their seats.";
        Some(if self.is_confounded() { verdict + caveat } else { verdict })
    }

    fn seats(&self) -> Option<String> {
        if let [only] = &self.figures.seats[..] {
            return Some(format!("The player {}.", self.wins(only.share?)));
        }
        let even = words::even_percent(self.figures.seats.len());
        Some(match Lead::among_seats(self.variant, self.figures)? {
            Lead::By(best, share) => {
                format!("The {} {}; {even} would be even.", words::seat(best), self.wins(share))
            }
            lead => no_lead(&lead, "seat"),
        })
    }

    /// Draws, endless play and unfinished games, where they occur.
    fn odd_endings(&self) -> Vec<String> {
        let figures = self.figures;
        let cap = words::counted(self.variant.rules.max_turns().into(), "turn");
        let occurs = |rate: Option<Estimate>| {
            rate.filter(|rate| rate.value > 0.0).map(|rate| rate.percent())
        };
        let mut sentences = Vec::new();
        sentences
            .extend(occurs(figures.draw_rate).map(|rate| format!("{rate} of games are drawn.")));
        sentences.extend(occurs(figures.endless_rate).map(|rate| {
            let valued = if figures.seats.len() == 1 { "lost" } else { "drawn" };
            format!("In {rate} of games play goes on for ever. They count as {valued} here, and as unfinished in `run`.")
        }));
        let (who, standing) = match self.variant.has_one_player() {
            true => ("The first seat's".into(), &figures.seats[0]),
            false => (format!("`{}`'s", self.variant.players[0].name), &figures.players[0]),
        };
        match (standing.share, figures.unfinished_rate) {
            (None, _) => sentences.push(format!(
                "No game finished within {cap}, so there is no share to give. Raise `max_turns`, or try other players."
            )),
            (Some(share), Some(rate)) => sentences.extend(had_they_ended(share, rate).map(|range| {
                format!(
                    "{} of games are unfinished after {cap}. {who} share could be {range} had they ended.",
                    rate.percent()
                )
            })),
            _ => {}
        }
        sentences
    }

    fn length(&self) -> String {
        let Some(mean) = self.figures.turns.mean else {
            return "There is no mean length.".into();
        };
        let capped = part(self.figures.unfinished_rate) > MANY_UNFINISHED;
        let caveat = if capped { ", a figure that depends on `max_turns`" } else { "" };
        format!("A game lasts {} turns on average{caveat}.", mean.number())
    }

    fn tables(&self, entry: &Entry) -> Vec<TextTable> {
        let figures = self.figures;
        let standings = |heading: &str, standings: &[WinShare]| {
            if entry.spec.game_type.beyond_shares().is_some() {
                return sides::table(heading, standings);
            }
            let row = |(index, standing): (usize, &WinShare)| {
                let name = standing.name.clone().unwrap_or_else(|| words::seat(index));
                [name, words::percent(standing.share)]
                    .into_iter()
                    .chain(standing.wins.map(grouped))
                    .collect()
            };
            let headings = [heading, ">share", ">wins"];
            TextTable::new(
                &headings[..2 + usize::from(figures.counts.is_some())],
                standings.iter().enumerate().map(row),
            )
        };
        let mut tables = Vec::new();
        if !self.variant.has_one_player() {
            tables.push(standings("player", &figures.players));
        }
        tables.push(standings("seat", &figures.seats));

        let turns = &figures.turns;
        let whole_turns = |length: Option<Estimate>| match length {
            Some(Estimate { value, low, high }) if low < high => {
                format!("{value} ({low} to {high})")
            }
            length => words::number(length),
        };
        let longest =
            if figures.counts.is_some() { "Longest game seen" } else { "Longest possible game" };
        let mut rows = vec![
            ("Draws", words::percent(figures.draw_rate)),
            ("Unfinished", words::percent(figures.unfinished_rate)),
            ("Mean turns", words::number(turns.mean)),
            ("Half are over by turn", whole_turns(turns.median)),
            ("99% are over by turn", whole_turns(turns.p99)),
            (longest, turns.max.map_or("–".into(), |turns| turns.to_string())),
        ];
        if part(figures.no_winner_rate) > 0.0 {
            rows.insert(1, ("No winner", words::percent(figures.no_winner_rate)));
        }
        tables.push(TextTable::new(
            &["all games", ">"],
            rows.into_iter().map(|(name, figure)| vec![name.into(), figure]),
        ));
        if !figures.events.is_empty() {
            let rows = entry.spec.events.iter().zip(&figures.events);
            let rows =
                rows.map(|(event, (_, mean))| vec![event.about.clone(), words::number(*mean)]);
            tables.push(TextTable::new(&["event", ">per game"], rows));
        }
        tables
    }

    fn seat_chart(&self, caption: &str) -> Option<Chart> {
        let bar = |(seat, standing): (usize, &WinShare)| {
            let name = match self.is_confounded() {
                true => format!("{} ({})", words::seat(seat), self.variant.players[seat].name),
                false => words::seat(seat),
            };
            Some((name, standing.share?.scaled(100.0)))
        };
        let bars: Vec<_> = self.figures.seats.iter().enumerate().map(bar).collect::<Option<_>>()?;
        let (even, share) = (Mark::even_share(bars.len()), "Share of finished games (%)");
        // More names than six do not fit side by side.
        let (x_label, y_label, plot) = if bars.len() <= 6 {
            ("Seat", share, Plot::Bars { bars, level: even })
        } else {
            (share, "", Plot::Intervals { rows: bars, markers: Vec::from_iter(even) })
        };
        Some(Chart {
            name: "seats".into(),
            title: self.seats().or_else(|| self.players())?,
            caption: caption.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            plot,
        })
    }

    fn length_chart(&self, caption: &str) -> Option<Chart> {
        let histogram = &self.figures.histogram;
        let bins: Vec<_> =
            histogram.bins.iter().map(|(turns, rate)| (*turns, rate.scaled(100.0))).collect();
        let marker =
            self.figures.turns.mean.map(|mean| Mark { name: "mean".into(), at: mean.value });
        let in_bins = if histogram.width > 1 {
            format!(", in bins of {}", histogram.width)
        } else {
            String::new()
        };
        (!bins.is_empty()).then(|| Chart {
            name: "length".into(),
            title: self.length(),
            caption: caption.into(),
            x_label: format!("Length of the game (turns{in_bins})"),
            y_label: "Part of all games (%)".into(),
            plot: Plot::Histogram { width: histogram.width, bins, marker },
        })
    }
}

fn no_lead(lead: &Lead, noun: &str) -> String {
    match *lead {
        Lead::Within(reach) => {
            format!("No {noun} has an edge of more than {}.", words::points_at_most(reach))
        }
        Lead::Inconclusive(reach) => format!(
            "Whether a {noun} has an edge is inconclusive: one of up to {} is still possible. More games would tell.",
            words::points_at_most(reach)
        ),
        _ => format!("The {noun}s come out exactly even."),
    }
}
