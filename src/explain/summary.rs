//! The figures of one matchup, put into sentences, tables and charts.

use super::phrases::{draws, length, level_by_side};
use crate::catalogue::{Entry, Variant};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::exact;
use crate::explain::findings::{Findings, TextTable};
use crate::explain::sides::SidesSummary;
use crate::explain::{rounded, scores, who_wins, words};
use crate::measure::data::Place;
use crate::measure::figures::{Figures, WinShare, part};
use crate::measure::lead::{self, Lead};
use crate::measure::terms::Terms;
use crate::measure::unfinished::{MANY_UNFINISHED, range_had_they_ended};
use crate::stats::Estimate;

pub fn findings(
    study: &'static str,
    entry: &Entry,
    variant: &Variant,
    figures: &Figures,
) -> Findings {
    let level = level_by_side(variant, figures.sides);
    let question = format!("Who wins {}, {level}?", figures.title);
    let mut findings = Findings::new(study, question, figures);
    let summary = Summary { variant, figures };
    if entry.spec.has_no_decisions {
        findings.question = format!("Who wins {}?", figures.title);
        findings.details.push(words::no_decisions(entry));
    }
    let sides = SidesSummary { variant, figures };
    let verdicts = match figures.terms {
        Terms::Table if figures.seats.len() == 1 => [summary.seats(), sides.table_payoff(), None],
        Terms::Table => [sides.table_wins(), sides.table_payoff(), None],
        Terms::Teams => [sides.players(), sides.teams(), sides.payoffs()],
        Terms::Payoffs => [sides.players(), sides.payoffs(), None],
        Terms::Shares => [summary.players(), sides.partners().or_else(|| summary.seats()), None],
    };
    findings.details.extend(verdicts.into_iter().flatten().chain(sides.factions()));
    let first = &figures.seats[0];
    if figures.terms == Terms::Payoffs
        && first.share.is_some()
        && first.payoff.is_none()
        && figures.counts.is_some()
    {
        findings.details.push("Too few games finished to give a mean payoff.".into());
    } else if sides.has_vague_payoffs() {
        findings.details.push(words::too_few_games("a mean payoff"));
    }
    findings.details.extend(summary.odd_endings());
    findings.details.push(length(figures));
    who_wins::add(&mut findings, entry, variant, figures);
    findings.opening.rules = exact::bound_titles(&entry.spec, &figures.bounds);
    let has_rivals = figures.terms != Terms::Table;
    findings
        .details
        .extend(figures.scores.as_ref().and_then(|of| scores::sentence(of, has_rivals)));
    findings.data.add_table(&Place::default(), figures);
    findings.tables = summary.tables(entry);
    findings.charts = charts(variant, figures, "");
    if figures.terms == Terms::Shares && !figures.partners.is_empty() {
        findings.notes.push("The same seats always win together. If they are partners, declare `teams`, so that players and studies treat them as one side.".into());
    }
    findings
}

/// Who wins, game length and any scores. `setting` goes at the start of their captions.
pub fn charts(variant: &Variant, figures: &Figures, setting: &str) -> Vec<Chart> {
    let summary = Summary { variant, figures };
    let source = match &figures.counts {
        Some(counts) if !figures.exact => {
            format!("{}, with 95% intervals", words::counted(counts.games, "game"))
        }
        _ if figures.bounds.is_empty() => "Exact".into(),
        _ => format!("Exact for {}", exact::bounds_listed(&figures.bounds)),
    };
    let level = level_by_side(variant, figures.sides);
    let setting = format!("{setting}{} {level}.", figures.title);
    let caption = format!("{setting} {source}.");
    let has_shares = figures.terms == Terms::Shares && figures.partners.is_empty();
    let seats = summary.seat_chart(&caption).filter(|_| has_shares || figures.seats.len() == 1);
    let has_rivals = figures.terms != Terms::Table;
    let scores = figures.scores.iter().flat_map(|of| scores::charts(of, has_rivals, &setting));
    let sides = SidesSummary { variant, figures }.charts(&caption);
    seats.into_iter().chain(sides).chain(summary.length_chart(&caption)).chain(scores).collect()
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
        let draws = match self.figures.draw_rate {
            shared if part(shared) == 0.0 => "",
            shared if shared == self.figures.full_draw_rate => ", with draws split evenly",
            _ => ", with shared wins split evenly",
        };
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
            lead => lead.in_words("player", Terms::Shares),
        };
        Some(if self.is_confounded() {
            format!("{verdict} {}", words::FIXED_SEATS)
        } else {
            verdict
        })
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
            lead => lead.in_words("seat", Terms::Shares),
        })
    }

    /// Draws, endless play and unfinished games, where they occur.
    fn odd_endings(&self) -> Vec<String> {
        let figures = self.figures;
        let cap = words::counted(self.variant.rules.max_turns().into(), "turn");
        let occurs = |rate: Option<Estimate>| {
            rate.filter(|rate| rate.value > 0.0)
                .map(|rate| words::capitalised(&rounded::rate(Some(rate))))
        };
        let mut sentences = Vec::new();
        sentences.extend(figures.full_draw_rate.filter(|rate| rate.value > 0.0).map(draws));
        let (shared, how) = match figures.full_draw_rate {
            Some(_) => (figures.shared_win_rate, "part of the table shares the win"),
            None => (figures.draw_rate, "the win is shared"),
        };
        let shared = occurs(shared).filter(|_| figures.partners.is_empty());
        sentences.extend(shared.map(|rate| format!("In {} of games {how}.", rate.to_lowercase())));
        let unwon = occurs(figures.no_winner_rate).filter(|_| figures.terms != Terms::Table);
        sentences.extend(unwon.map(|rate| format!("{rate} of games have no winner.")));
        sentences.extend(occurs(figures.endless_rate).map(|rate| {
            let valued = if figures.terms == Terms::Table { "lost" } else { "drawn" };
            format!("{rate} of games go on for ever. They count as {valued} here, and as unfinished in `run`.")
        }));
        let (who, standing) = match self.variant.has_one_player() {
            true => ("The first seat's".into(), &figures.seats[0]),
            false => (format!("`{}`'s", self.variant.players[0].name), &figures.players[0]),
        };
        match (standing.share, figures.unfinished_rate) {
            (None, _) => sentences.push(format!(
                "No game finished within {cap}, so there is no share to give. Raise `max_turns`, or try other players."
            )),
            (_, Some(rate)) if figures.terms != Terms::Shares && figures.seats.len() > 1 => {
                sentences.extend((rate.value > MANY_UNFINISHED).then(|| {
                    format!("{} of games are unfinished after {cap}, and could have ended any way.", rate.percent())
                }))
            }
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

    fn tables(&self, entry: &Entry) -> Vec<TextTable> {
        let figures = self.figures;
        let sides = SidesSummary { variant: self.variant, figures };
        let is_one_table = figures.terms == Terms::Table && figures.seats.len() > 1;
        let mut tables = Vec::from_iter(sides.team_table());
        if !self.variant.has_one_player() && !is_one_table {
            tables.push(sides.table("player", &sides.distinct_players()));
        }
        if !is_one_table || figures.seats[0].payoff.is_some() {
            tables.push(sides.table("seat", &figures.seats));
        }
        tables.extend(
            (!figures.factions.is_empty()).then(|| sides.table("faction", &figures.factions)),
        );
        tables.extend(figures.scores.as_ref().map(scores::table));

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
            ("Unfinished", words::percent(figures.unfinished_rate)),
            ("Mean turns", words::number(turns.mean)),
            ("Half are over by turn", whole_turns(turns.median)),
            ("99% are over by turn", whole_turns(turns.p99)),
            (longest, turns.max.map_or("–".into(), |turns| turns.to_string())),
        ];
        let occurs = |rate: &Option<Estimate>| part(*rate) > 0.0;
        let endings = match figures.full_draw_rate {
            _ if is_one_table => vec![("Lost", figures.no_winner_rate)],
            Some(_) => vec![
                ("Draws", figures.full_draw_rate),
                ("Won by part of the table", figures.shared_win_rate),
                ("No winner", figures.no_winner_rate),
            ],
            None => vec![("Shared wins", figures.draw_rate), ("No winner", figures.no_winner_rate)],
        };
        let shown = endings
            .into_iter()
            .enumerate()
            .filter(|(place, (_, rate))| *place == 0 || occurs(rate));
        rows.splice(0..0, shown.map(|(_, (name, rate))| (name, words::percent(rate))));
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
        let even = Mark::even_share(bars.len());
        let title = self.seats().or_else(|| self.players())?;
        let labels = ["Seat", "Share of finished games (%)"];
        Some(Chart::of_bars("seats", title, caption, labels, bars, even))
    }

    fn length_chart(&self, caption: &str) -> Option<Chart> {
        let histogram = &self.figures.histogram;
        let width = f64::from(histogram.width);
        let bin = |&(first, rate): &(u32, Estimate)| {
            (f64::from(first) + (width - 1.0) / 2.0, rate.scaled(100.0))
        };
        let bins: Vec<_> = histogram.bins.iter().map(bin).collect();
        let marker =
            self.figures.turns.mean.map(|mean| Mark { name: "mean".into(), at: mean.value });
        let in_bins = if histogram.width > 1 {
            format!(", in bins of {}", histogram.width)
        } else {
            String::new()
        };
        (!bins.is_empty()).then(|| Chart {
            name: "length".into(),
            title: length(self.figures),
            caption: caption.into(),
            x_label: format!("Length of the game (turns{in_bins})"),
            y_label: "Part of all games (%)".into(),
            plot: Plot::Histogram { width, bins, marker },
        })
    }
}
