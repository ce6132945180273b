//! How far from even the seats, the teams or the factions are.

use super::level::MeasuredLevel;
use crate::catalogue::Variant;
use crate::game::{Seats, even_share};
use crate::lab::objective::Yardstick;
use crate::measure::figures::{Figures, WinShare};
use crate::measure::terms::{self, Terms};
use crate::stats::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Seats,
    Teams,
    Factions,
}

pub struct Balance {
    /// The edge that was judged.
    pub edge: Edge,
    /// The edge under best or learned play, if that is sound where `edge` is a flaw.
    pub evened_out: Option<Edge>,
}

/// The seat, team or faction that lies furthest from even.
#[derive(Clone)]
pub struct Edge {
    pub variant: Variant,
    pub among: Among,
    pub yardstick: Yardstick,
    /// The figure of each, by its place. It is `None` with no finished game.
    pub all: Vec<Option<Estimate>>,
    pub place: usize,
    /// An even share, or else the mean of them all.
    pub even: f64,
    /// The sets of seats that win together, though the game declares no teams.
    pub partners: Vec<Seats>,
    /// The largest distance from even.
    pub(super) size: Option<Estimate>,
}

impl Among {
    pub fn yardstick(self, figures: &Figures) -> Yardstick {
        match self {
            Self::Teams => Yardstick::WinRate,
            _ if figures.seats[0].payoff.is_some() || figures.terms == Terms::Payoffs => {
                Yardstick::Payoff
            }
            _ if figures.terms == Terms::Shares && figures.partners.is_empty() => Yardstick::Share,
            _ => Yardstick::WinRate,
        }
    }

    /// The figure of each, by its place.
    pub fn figures(self, figures: &Figures, yardstick: Yardstick) -> Vec<Option<Estimate>> {
        let figure = |of: &WinShare| match yardstick {
            Yardstick::Share => of.share,
            Yardstick::WinRate => of.win_rate,
            Yardstick::Payoff => of.payoff,
        };
        match self {
            Self::Seats => figures.seats.iter().map(figure).collect(),
            Self::Teams => figures.teams.iter().map(|team| team.win_rate).collect(),
            Self::Factions => figures.factions.iter().map(figure).collect(),
        }
    }
}

impl Edge {
    pub(super) fn of(level: &MeasuredLevel, among: Among) -> Self {
        let yardstick = among.yardstick(&level.figures);
        let all = among.figures(&level.figures, yardstick);
        let (places, known): (Vec<usize>, Vec<Estimate>) =
            all.iter().enumerate().filter_map(|(place, figure)| Some((place, (*figure)?))).unzip();
        let (even, edges) = if yardstick == Yardstick::Share {
            let even = even_share(level.figures.seats.len());
            (even, known.iter().map(|share| share.plus(-even)).collect())
        } else {
            let sum: f64 = known.iter().map(|figure| figure.value).sum();
            (sum / known.len().max(1) as f64, terms::edges(&known))
        };
        // Of two that lie equally far from even, a small bias picks the one that is ahead.
        let distance = |&index: &usize| edges[index].value.abs() + 1e-9 * known[index].value;
        let furthest = (0..known.len()).rev().max_by(|a, b| distance(a).total_cmp(&distance(b)));
        // A team may have no seat at this table, but any other that was not measured could lie anywhere.
        let is_known = among == Among::Teams || known.len() == all.len();
        Self {
            variant: level.variant.clone(),
            among,
            yardstick,
            place: furthest.map_or(0, |index| places[index]),
            all,
            even,
            partners: level.figures.partners.clone(),
            size: terms::largest(edges).filter(|_| is_known),
        }
    }

    pub fn figure(&self) -> Option<Estimate> {
        self.all[self.place]
    }
}
