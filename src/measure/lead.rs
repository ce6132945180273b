//! Who is ahead among the seats or the players of one matchup.

use crate::catalogue::Variant;
use crate::measure::figures::{Figures, WinShare};
use crate::measure::sample::SMALL_EDGE;
use crate::measure::terms;
use crate::stats::Estimate;

pub enum Lead {
    /// The seat or player at this index has the highest share, and some share is not even.
    By(usize, Estimate),
    /// The shares are exactly even.
    Even,
    /// No share is further from even than this, which is too little to matter.
    Within(f64),
    /// No edge shows, but one of up to this size is possible.
    Inconclusive(f64),
}

impl Lead {
    /// `None` if the players are all alike, or if no game finished.
    pub fn among_players(variant: &Variant, figures: &Figures) -> Option<Self> {
        Self::among(&figures.players).filter(|_| !variant.has_one_player())
    }

    /// `None` if a seat's strength cannot be told from its player's, or if no game finished.
    pub fn among_seats(variant: &Variant, figures: &Figures) -> Option<Self> {
        Self::among(&figures.seats).filter(|_| !is_confounded(variant, figures))
    }

    /// Among any figures, of which the highest is the best. An edge below `small` does not matter.
    pub fn of(figures: &[Estimate], small: f64) -> Option<Self> {
        let edges = terms::edges(figures);
        let (best, top) =
            figures.iter().enumerate().rev().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let gap = terms::largest(edges)?;
        Some(match gap.high {
            _ if gap.low > 1e-9 => Self::By(best, *top),
            _ if top.is_exact() || figures.len() == 1 => Self::Even,
            reach if reach <= small => Self::Within(reach),
            reach => Self::Inconclusive(reach),
        })
    }

    fn among(standings: &[WinShare]) -> Option<Self> {
        let shares: Vec<Estimate> =
            standings.iter().map(|standing| standing.share).collect::<Option<_>>()?;
        // Games with no winner lower every share alike.
        let even = shares.iter().map(|share| share.value).sum::<f64>() / shares.len() as f64;
        let (best, top) =
            shares.iter().enumerate().rev().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let reach = shares
            .iter()
            .map(|share| (share.high - even).max(even - share.low))
            .fold(0.0, f64::max);
        Some(if shares.iter().any(|share| share.low > even + 1e-9 || share.high < even - 1e-9) {
            Self::By(best, *top)
        } else if top.is_exact() {
            Self::Even
        } else if reach <= SMALL_EDGE {
            Self::Within(reach)
        } else {
            Self::Inconclusive(reach)
        })
    }
}

/// Whether different players keep their seats, so that a share mixes the strengths of the two.
pub fn is_confounded(variant: &Variant, figures: &Figures) -> bool {
    !variant.has_one_player() && !figures.rotated
}
