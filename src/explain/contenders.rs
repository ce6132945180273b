//! The seats, teams or factions of a table, each with the figure that says how well it does.

use super::rounded;
use super::sides::seat_numbers;
use crate::game::{GameSpec, Seats};
use crate::measure::bounds::RangeVerdict;
use crate::measure::figures::{Figures, WinShare};
use crate::measure::lead::Lead;
use crate::measure::sample::SMALL_EDGE;
use crate::measure::terms::Terms;
use crate::stats::Estimate;
use crate::study::audit::LARGE_EDGE;

pub fn at_most(figure: Estimate, most: f64) -> RangeVerdict {
    match figure {
        _ if figure.low > most => RangeVerdict::Fail,
        _ if figure.high <= most => RangeVerdict::Pass,
        _ => RangeVerdict::Undecided,
    }
}

pub struct Contenders {
    /// `seat`, `team` or `faction`.
    pub noun: &'static str,
    /// By their titles, each of which takes a verb in the singular.
    pub all: Vec<(String, Estimate)>,
    pub are_paid: bool,
    /// An edge below this does not matter.
    pub small: f64,
}

impl Contenders {
    /// Each kind of which this table has two or more.
    pub fn of(spec: &GameSpec, figures: &Figures) -> Vec<Self> {
        let terms = figures.terms;
        let seat = |(seat, of): (usize, &WinShare)| Some((spec.seat_title(seat), terms.merit(of)?));
        let side = |&seats: &Seats| {
            let rate = figures.seats[seats.iter().next()?.index()].win_rate?;
            Some((format!("the side of {}", seat_numbers(seats)), rate))
        };
        let seats = match terms {
            Terms::Table | Terms::Teams => Vec::new(),
            _ if figures.partners.is_empty() => {
                figures.seats.iter().enumerate().filter_map(seat).collect()
            }
            _ => figures.partners.iter().filter_map(side).collect(),
        };
        let teams = (figures.teams.iter())
            .filter_map(|team| Some((format!("the team `{}`", team.name), team.win_rate?)));
        let factions = figures.factions.iter().filter_map(|faction| {
            let title = spec.faction_title(faction.name.as_ref()?);
            Some((format!("the faction {title}"), terms.merit(faction)?))
        });
        [("seat", seats), ("team", teams.collect()), ("faction", factions.collect())]
            .into_iter()
            .filter(|(_, all)| all.len() > 1)
            .map(|(noun, all)| Self {
                noun,
                all,
                are_paid: terms == Terms::Payoffs,
                small: figures.small_edge(),
            })
            .collect()
    }

    pub fn even(&self) -> f64 {
        self.all.iter().map(|(_, figure)| figure.value).sum::<f64>() / self.all.len() as f64
    }

    /// By the threshold of an audit, which for payoffs is as many times their small edge.
    pub fn fairness(&self) -> RangeVerdict {
        let most = LARGE_EDGE * self.small / SMALL_EDGE;
        let edges = self.all.iter().map(|(_, figure)| figure.plus(-self.even()).size());
        edges.map(|edge| at_most(edge, most)).max().unwrap_or(RangeVerdict::Pass)
    }

    /// What to do if they are unfair. Of several seats that are behind, none is singled out.
    pub fn remedy(&self) -> String {
        let behind = Vec::from_iter(self.all.iter().filter(|(_, one)| one.value < self.even()));
        match (self.noun, &behind[..]) {
            ("faction", _) => "even out the factions with `rank --fix`".into(),
            ("team", [(only, _)]) => format!("give {only} some help"),
            ("team", _) => "give the weaker teams some help".into(),
            (_, [(only, _)]) => format!("give {only} a head start"),
            _ => "give the seats that are behind a head start".into(),
        }
    }

    pub fn lead(&self) -> Option<Lead> {
        Lead::of(&Vec::from_iter(self.all.iter().map(|&(_, figure)| figure)), self.small)
    }

    /// The one furthest from even, with its distance. Of two, that is the one ahead.
    pub fn outlier(&self) -> (&(String, Estimate), Estimate) {
        let even = self.even();
        let distance =
            |figure: Estimate| (figure.value - even).abs() + 1e-9 * f64::from(figure.value > even);
        let furthest = self.all.iter().max_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let furthest = furthest.expect("there are two or more");
        (furthest, furthest.1.plus(-even).size())
    }

    /// `wins 51.1% in place of 51.9%`.
    pub fn in_place_of(&self, figures: [f64; 2]) -> String {
        let [new, old] =
            if self.are_paid { rounded::amounts(figures) } else { rounded::percents(figures) };
        format!("{} {new} in place of {old}", if self.are_paid { "is paid" } else { "wins" })
    }

    /// `wins 61% of games, where 50% is even`.
    pub fn fares(&self, figure: Estimate) -> String {
        let even = self.even();
        if self.are_paid {
            let [paid, even] = rounded::amounts([figure.value, libm::round(even * 1e3) / 1e3]);
            return format!("is paid {paid} a game, where {even} is even");
        }
        let games = if self.noun == "faction" { "its games" } else { "games" };
        format!(
            "wins {} of {games}, where {} is even",
            rounded::share(figure, even),
            rounded::percent(even)
        )
    }
}
