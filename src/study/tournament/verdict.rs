//! A tournament's standings, put into sentences, tables, charts and JSON.

use serde_json::{Value, json};

use super::standings::Standings;
use super::{Contest, Pairing};
use crate::catalogue::Bounds;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::{Findings, Table};
use crate::explain::summary::{self, MANY_UNFINISHED};
use crate::explain::words;
use crate::measure::data::{Data, Place};
use crate::measure::figures::{bounds_json, part};
use crate::measure::metric::SMALL_EDGE;
use crate::sim::Measure;
use crate::stats::Estimate;

/// Up to the first many players the matrix shows each interval, and up to the second it is printed.
const FULL_MATRIX: usize = 6;
const PRINTED_MATRIX: usize = 20;

/// A sentence names this many players at most.
const MAX_NAMES: usize = 6;

pub fn findings(
    question: String,
    contest: &Contest,
    standings: &Standings,
    bounds: &Bounds,
) -> Findings {
    let verdict = Verdict { contest, standings, ranked: standings.ranked() };
    let mut findings = Findings::new("tournament", question, &verdict.json(bounds));
    findings.answer.push(verdict.best());
    findings.answer.extend(verdict.unfinished());
    findings.answer.extend([verdict.cycles(), verdict.dominated()]);
    findings.answer.extend(verdict.mix());
    findings.answer.extend(verdict.copies());
    findings.tables.push(verdict.rating_table());
    findings.tables.extend(verdict.matrix());
    findings.data = verdict.data();
    findings.charts = verdict.charts();
    findings.notes = verdict.notes();
    findings
}

struct Verdict<'a> {
    contest: &'a Contest<'a>,
    standings: &'a Standings,
    ranked: Vec<usize>,
}

impl Verdict<'_> {
    /// The name of a strategy in the field.
    fn name(&self, place: usize) -> &str {
        self.contest.name(self.standings.distinct[place])
    }

    fn names(&self, places: &[usize]) -> String {
        words::some_of(
            places.iter().map(|&place| format!("`{}`", self.name(place))).collect(),
            MAX_NAMES,
        )
    }

    /// The unbeaten strategies, best first.
    fn unbeaten(&self) -> Vec<usize> {
        let mut unbeaten = self.standings.field.unbeaten();
        unbeaten.sort_by_key(|&place| {
            self.ranked.iter().position(|&player| player == self.standings.distinct[place])
        });
        unbeaten
    }

    /// The finding in a few words.
    fn headline(&self) -> String {
        let (field, unbeaten) = (&self.standings.field, self.unbeaten());
        match (field.dominant(), unbeaten.len()) {
            _ if field.duels.len() == 1 => "None is best: these strategies all play alike".into(),
            (Some(best), _) => {
                format!("`{}` is best: it beats every other strategy here", self.name(best))
            }
            (_, 0) => "No strategy is best: each loses to another".into(),
            (_, 1) => format!(
                "{} is the only strategy that nothing here is shown to beat",
                self.names(&unbeaten)
            ),
            _ => format!(
                "No one strategy is shown to be best: nothing here beats {}",
                self.names(&unbeaten).replace(" and `", " or `")
            ),
        }
    }

    fn best(&self) -> String {
        let (field, headline) = (&self.standings.field, self.headline());
        if let Some((opponent, share)) = self.standings.confirmed {
            let opponent = self.contest.name(opponent);
            let table = if self.contest.seats > 2 { "a table of " } else { "" };
            let fresh = if share.is_exact() { "" } else { ", measured again on fresh games" };
            let doubt = if share.low > field.even {
                ""
            } else {
                " Those games alone do not confirm its lead; more games would tell."
            };
            return format!(
                "{headline}. Its closest matchup is {} against {table}`{opponent}`{fresh}.{doubt}",
                share.percent()
            );
        }
        let distinct = &self.standings.distinct;
        if self.unbeaten().iter().any(|&place| {
            distinct.iter().any(|&other| !self.standings.is_measured(distinct[place], other))
        }) {
            return format!(
                "{headline}. That is inconclusive, as some matchups have no finished game. Try a higher `max_turns`."
            );
        }
        let lows = self
            .unbeaten()
            .into_iter()
            .flat_map(|place| field.duels[place].iter().map(|duel| duel.low));
        match lows.reduce(f64::min).map(|low| field.even - low).filter(|&reach| reach > 1e-9) {
            Some(reach) if reach <= SMALL_EDGE => format!(
                "{headline}. Any edge over the unbeaten is at most {}.",
                words::points_at_most(reach)
            ),
            Some(reach) => format!(
                "{headline}. That is inconclusive: an edge of up to {} is still possible. More games would tell.",
                words::points_at_most(reach)
            ),
            None => format!("{headline}."),
        }
    }

    /// The matchup with the most unfinished games, and any win of the best that they could undo.
    fn unfinished(&self) -> Vec<String> {
        let (standings, name) = (self.standings, |player| self.contest.name(player));
        let rate = |pairing: &&Pairing| part(pairing.sample.unfinished_rate());
        let many: Vec<&Pairing> =
            standings.pairings.iter().filter(|pairing| rate(pairing) > MANY_UNFINISHED).collect();
        let Some(worst) = many.iter().max_by(|a, b| rate(a).total_cmp(&rate(b))) else {
            return Vec::new();
        };
        let mut sentences = vec![format!(
            "Shares leave out unfinished games, which are over 1% in {} of {}. The most is {}, between `{}` and `{}`.",
            many.len(),
            words::counted(standings.pairings.len() as u64, "matchup"),
            words::percent(worst.sample.unfinished_rate()),
            name(worst.player),
            name(worst.opponent),
        )];
        if let Some(best) = standings.field.dominant().map(|place| standings.distinct[place]) {
            let range = |opponent| {
                Some((
                    summary::range_had_they_ended(
                        standings.share(best, opponent)?,
                        standings.pairing(best, opponent)?.sample.unfinished_rate()?,
                    ),
                    opponent,
                ))
            };
            let lowest = standings
                .distinct
                .iter()
                .copied()
                .filter_map(range)
                .min_by(|a, b| a.0.0.total_cmp(&b.0.0));
            sentences.extend(lowest.map(|((least, most), opponent)| match least / 100.0 > standings.field.even {
                true => format!("However they had ended, `{}` would keep at least {least}% in every matchup.", name(best)),
                false => format!("Had they ended, `{}` could have anywhere from {least}% to {most}% against `{}`, so they could overturn its lead.", name(best), name(opponent)),
            }));
        }
        sentences
    }

    fn cycles(&self) -> String {
        let ring = |cycle: &Vec<usize>| {
            let beaten: Vec<String> = cycle[1..]
                .iter()
                .chain(&cycle[..1])
                .map(|&place| format!("`{}`", self.name(place)))
                .collect();
            format!("`{}` beats {}", self.name(cycle[0]), beaten.join(", which beats "))
        };
        match &self.standings.field.cycles()[..] {
            [] => "No rock-paper-scissors cycle shows.".into(),
            [cycle] => format!("There is a rock-paper-scissors cycle: {}.", ring(cycle)),
            cycles => format!(
                "There are {} rock-paper-scissors cycles. In one, {}.",
                cycles.len(),
                ring(&cycles[0])
            ),
        }
    }

    fn dominated(&self) -> String {
        let field = &self.standings.field;
        let dominated: Vec<usize> =
            (0..field.duels.len()).filter(|&place| !field.dominators(place).is_empty()).collect();
        match dominated.len() {
            0 => "These games show no strategy to be dominated.".into(),
            count => format!(
                "{} {} dominated: another strategy beats {}, and does as well against all the rest.",
                self.names(&dominated),
                if count == 1 { "is" } else { "are" },
                if count == 1 { "it" } else { "each" },
            ),
        }
    }

    fn mix(&self) -> Option<String> {
        let (mix, field) = (self.standings.mix.as_ref()?, &self.standings.field);
        let played: Vec<usize> = (0..mix.len()).filter(|&place| mix[place] > 0.0).collect();
        let parts = played.iter().map(|&place| {
            format!("`{}` {}", self.name(place), Estimate::exact(mix[place]).rough_percent())
        });
        let mix_in_words = if played.len() == 1 {
            format!("{} alone", self.names(&played))
        } else {
            words::some_of(parts.collect(), MAX_NAMES)
        };
        let reach = (0..mix.len())
            .map(|place| field.against(place, mix).high - field.even)
            .fold(0.0, f64::max);
        let doubt = if reach > 1e-6 {
            format!(
                " That is as measured: a strategy might beat it by up to {}.",
                words::points_at_most(reach)
            )
        } else {
            String::new()
        };
        Some(format!("The equilibrium mix, which nothing here beats, is {mix_in_words}.{doubt}"))
    }

    fn copies(&self) -> Option<String> {
        let copies = self
            .standings
            .original
            .iter()
            .enumerate()
            .filter(|(player, original)| player != *original);
        let copies: Vec<String> = copies
            .map(|(player, &original)| {
                format!("`{}` as `{}`", self.contest.name(player), self.contest.name(original))
            })
            .collect();
        (!copies.is_empty()).then(|| {
            format!(
                "Some play just as another does, and count as one: {}.",
                words::some_of(copies, MAX_NAMES)
            )
        })
    }

    /// A copy's part is counted under its original.
    fn weight(&self, player: usize) -> Option<f64> {
        let standings = self.standings;
        Some(if standings.original[player] == player {
            standings.mix.as_ref()?[standings.place(player)]
        } else {
            0.0
        })
    }

    fn rating_table(&self) -> Table {
        let (standings, field) = (self.standings, &self.standings.field);
        let row = |(rank, &player): (usize, &usize)| {
            let place = standings.place(player);
            let remark = match field.dominators(place).into_iter().max_by(|&a, &b| {
                field.duels[a][place].value.total_cmp(&field.duels[b][place].value)
            }) {
                _ if standings.original[player] != player => {
                    format!("plays as {}", self.name(place))
                }
                _ if field.dominant() == Some(place) => "dominant".into(),
                Some(better) => format!("dominated by {}", self.name(better)),
                None => String::new(),
            };
            let weight = self
                .weight(player)
                .map_or("–".into(), |weight| Estimate::exact(weight).rough_percent());
            let [rating, rest] =
                [standings.rating(player), standings.against_the_rest(player)].map(words::percent);
            vec![
                (rank + 1).to_string(),
                self.contest.name(player).into(),
                rating,
                rest,
                weight,
                remark,
            ]
        };
        Table::new(
            &[">", "strategy", ">rating", ">against the rest", ">in the mix", ""],
            self.ranked.iter().enumerate().map(row),
        )
    }

    fn matrix(&self) -> Option<Table> {
        let full = self.ranked.len() <= FULL_MATRIX;
        let heading = |(rank, &player): (usize, &usize)| {
            if full { format!(">{}", self.contest.name(player)) } else { format!(">{}", rank + 1) }
        };
        let corner = if full { "share against" } else { "share (%) against number" };
        let headings: Vec<String> = std::iter::once(corner.into())
            .chain(self.ranked.iter().enumerate().map(heading))
            .collect();
        let row = |&player: &usize| {
            let cell = |&opponent: &usize| match self.standings.share(player, opponent) {
                Some(share) if !full => format!("{:.0}", 100.0 * share.value),
                share => words::percent(share),
            };
            std::iter::once(self.contest.name(player).into())
                .chain(self.ranked.iter().map(cell))
                .collect()
        };
        (self.ranked.len() <= PRINTED_MATRIX)
            .then(|| Table::new(&headings, self.ranked.iter().map(row)))
    }

    fn charts(&self) -> Vec<Chart> {
        let (standings, seats) = (self.standings, self.contest.seats);
        let names: Vec<String> =
            self.ranked.iter().map(|&player| self.contest.name(player).into()).collect();
        let cells = |&player: &usize| {
            self.ranked
                .iter()
                .map(|&opponent| standings.share(player, opponent).map(|share| share.scaled(100.0)))
                .collect()
        };
        let ratings = names.iter().zip(&self.ranked).filter_map(|(name, &player)| {
            Some((name.clone(), standings.rating(player)?.scaled(100.0)))
        });
        let game = words::capitalised(&self.contest.entrants.game);
        vec![
            Chart {
                name: "matchups".into(),
                title: self.headline(),
                caption: format!(
                    "{game}: each row's share against each column (%), with seats rotated. The 95% intervals hold all at once."
                ),
                x_label: if seats > 2 { "Against a table of" } else { "Against" }.into(),
                y_label: "Strategy".into(),
                plot: Plot::Heat {
                    rows: names.clone(),
                    columns: names.clone(),
                    cells: self.ranked.iter().map(cells).collect(),
                    centre: 100.0 / seats as f64,
                },
            },
            Chart {
                name: "ratings".into(),
                title: self.headline(),
                caption: format!(
                    "{game}: ratings with 95% intervals. The best strategies rate even."
                ),
                x_label: "Share against the equilibrium mix (%)".into(),
                y_label: "Strategy".into(),
                plot: Plot::Intervals {
                    rows: ratings.collect(),
                    markers: Vec::from_iter(Mark::even_share(seats)),
                },
            },
        ]
    }

    fn notes(&self) -> Vec<String> {
        let pairings = &self.standings.pairings;
        let sampled: Vec<&Pairing> =
            pairings.iter().filter(|pairing| !pairing.sample.exact).collect();
        let mut notes = vec!["A rating is the share against the equilibrium mix, so the best strategies rate even. The verdict holds among these strategies only.".to_string()];
        if self.contest.seats > 2 {
            notes.push("Each strategy plays against a table of each other one. Ratings and the mix set those two matchups against each other, and say nothing of mixed tables.".into());
        }
        let games = sampled.iter().map(|pairing| pairing.sample.tally.games());
        if let Some((fewest, most)) = games.clone().min().zip(games.max()) {
            let from = if fewest < most {
                format!("{} to ", crate::input::numbers::grouped(fewest))
            } else {
                String::new()
            };
            let margin = sampled
                .iter()
                .filter_map(|pairing| pairing.sample.share(Measure::PlayerPoints(0)))
                .map(|share| share.margin())
                .reduce(f64::max)
                .unwrap_or(1.0);
            notes.push(format!(
                "From {from}{} a matchup with seed {}, seats rotated. With 95% confidence all the intervals hold at once; the widest is ±{}.",
                words::counted(most, "game"),
                self.contest.sampling.seed.0,
                words::points_at_most(margin),
            ));
        }
        if sampled.len() < pairings.len() {
            let exact = words::counted((pairings.len() - sampled.len()) as u64, "matchup");
            notes.push(format!("In {exact} nobody uses chance, so there is one distinct game for each seating, and no interval."));
        }
        if self.ranked.len() > PRINTED_MATRIX {
            notes.push(
                "The matrix is too wide to print: `--out` draws it, and `--json` lists it.".into(),
            );
        }
        notes
    }

    fn data(&self) -> Data {
        let (standings, mut data) = (self.standings, Data::default());
        for player in 0..self.ranked.len() {
            let at = Place::default().with("player", self.contest.name(player));
            data.add(&at, "rating", standings.rating(player));
            data.add(&at, "against_the_rest", standings.against_the_rest(player));
            for (opponent, pairing) in (0..self.ranked.len())
                .filter_map(|opponent| Some((opponent, standings.pairing(player, opponent)?)))
            {
                let at = at.clone().with("opponent", self.contest.name(opponent));
                data.add(&at, "share", standings.share(player, opponent));
                data.add(&at, "draw_rate", pairing.sample.rate(Measure::Draws));
                data.add(&at, "unfinished_rate", pairing.sample.unfinished_rate());
            }
        }
        data
    }

    fn json(&self, bounds: &Bounds) -> Value {
        let (contest, standings, field) = (self.contest, self.standings, &self.standings.field);
        let names = |places: Vec<usize>| {
            places.into_iter().map(|place| self.name(place)).collect::<Vec<_>>()
        };
        let players = 0..self.ranked.len();
        let player = |player: usize| {
            let original = standings.original[player];
            json!({
                "name": contest.name(player), "rating": standings.rating(player), "against_the_rest": standings.against_the_rest(player),
                "in_the_mix": self.weight(player), "dominated_by": names(field.dominators(standings.place(player))),
                "plays_as": (original != player).then(|| contest.name(original)),
            })
        };
        let matchup = |Pairing { player, opponent, sample }: &Pairing| {
            json!({
                "player": contest.name(*player), "opponent": contest.name(*opponent), "games": sample.tally.games(), "exact": sample.exact,
                "share": standings.share(*player, *opponent), "draw_rate": sample.rate(Measure::Draws), "unfinished_rate": sample.unfinished_rate(),
            })
        };
        json!({
            "game": contest.entrants.game, "rules": contest.entrants.rules, "bounds": bounds_json(bounds), "seed": contest.sampling.seed, "decisions": true,
            "best": names(self.unbeaten()),
            "dominant": field.dominant().map(|place| self.name(place)),
            "confirmed": standings.confirmed.map(|(opponent, share)| json!({ "opponent": contest.name(opponent), "share": share })),
            "cycles": field.cycles().into_iter().map(names).collect::<Vec<_>>(),
            "players": players.clone().map(player).collect::<Vec<_>>(),
            "matrix": players.clone().map(|row| players.clone().map(|column| standings.share(row, column)).collect()).collect::<Vec<Vec<_>>>(),
            "matchups": standings.pairings.iter().map(matchup).collect::<Vec<_>>(),
        })
    }
}
