//! The words for what a player is judged by.

use super::{rounded, words};
use crate::lab::objective::{Gain, Objective, Scale, Yardstick};
use crate::stats::Estimate;

impl Yardstick {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Share => "share",
            Self::WinRate => "win rate",
            Self::Payoff => "payoff",
        }
    }

    /// What a chart multiplies a figure by.
    pub(super) fn factor(self) -> f64 {
        if self == Self::Payoff { 1.0 } else { 100.0 }
    }

    /// A figure's name on an axis.
    pub(super) fn axis(self) -> &'static str {
        match self {
            Self::Share => "Share of finished games (%)",
            Self::WinRate => "Finished games on the winning side (%)",
            Self::Payoff => "Mean payoff in a game",
        }
    }

    pub(super) fn written(self, figure: Option<Estimate>) -> String {
        if self == Self::Payoff { words::number(figure) } else { words::percent(figure) }
    }
}

impl Objective {
    /// Whoever takes the player's seats.
    pub(super) fn who(self) -> &'static str {
        match (self.members(), self.sides) {
            (1, _) => "player",
            (_, 1) => "table",
            _ => "team",
        }
    }

    /// `who` or `that`, to follow [`Self::who`].
    pub(super) fn pronoun(self) -> &'static str {
        if self.members() == 1 { "who" } else { "that" }
    }

    pub(super) fn noun(self) -> &'static str {
        self.yardstick.noun()
    }

    /// The noun as a key in JSON.
    pub(super) fn key(self) -> String {
        self.noun().replace(' ', "_")
    }

    pub(super) fn factor(self) -> f64 {
        self.yardstick.factor()
    }

    pub(super) fn axis(self) -> &'static str {
        match self.yardstick {
            Yardstick::WinRate if self.sides == 1 => "Games that the table wins (%)",
            yardstick => yardstick.axis(),
        }
    }

    pub(super) fn written(self, figure: Option<Estimate>) -> String {
        self.yardstick.written(figure)
    }

    /// As [`Self::written`], for a sentence.
    pub(super) fn rounded(self, figure: Option<Estimate>) -> String {
        match (self.yardstick, figure) {
            (Yardstick::Payoff, Some(paid)) => rounded::mean(paid),
            (Yardstick::Share, Some(share)) => rounded::share(share, 1.0 / self.sides as f64),
            _ => rounded::rate(figure),
        }
    }

    /// As [`Self::size`], for a sentence. A gain that may be none keeps its interval.
    pub(super) fn rounded_size(self, size: Option<Estimate>) -> String {
        let clear = size.filter(|gain| gain.margin() <= 0.25 * gain.value.abs());
        let sign = if clear.is_some_and(|gain| gain.value < 0.0) { "-" } else { "+" };
        match (self.yardstick, clear) {
            (Yardstick::Share, _) => self.rounded(size),
            (Yardstick::WinRate, Some(gain)) => format!("{sign}{}", rounded::points(gain.value)),
            (Yardstick::Payoff, Some(gain)) => {
                format!("{sign}{}", rounded::amount(gain.value.abs()))
            }
            (_, None) => self.size(size),
        }
    }

    /// `wins 40% of games`, or `is paid 1.5 a game`.
    pub(super) fn does(self, figure: Option<Estimate>) -> String {
        let figure = self.rounded(figure);
        match self.yardstick {
            Yardstick::Payoff => format!("is paid {figure} a game"),
            Yardstick::WinRate if self.sides > 1 => {
                format!("is on the winning side in {figure} of games")
            }
            Yardstick::WinRate | Yardstick::Share => format!("wins {figure} of games"),
        }
    }

    /// A share, or a gain with its sign.
    pub(super) fn size(self, size: Option<Estimate>) -> String {
        match (self.yardstick, size) {
            (Yardstick::Share, _) | (_, None) => words::percent(size),
            (Yardstick::WinRate, Some(gain)) => {
                format!("{}{}", if gain.value > 0.0 { "+" } else { "" }, gain.points())
            }
            (Yardstick::Payoff, Some(gain)) => gain.signed(),
        }
    }

    /// What an item does for whoever may buy it. It follows a comma.
    pub(super) fn gain_from_buying(self, Gain { gain, with, without }: Gain) -> String {
        format!(
            "a {} {} may buy it {}, and {} where nobody may: a change of {}",
            self.who(),
            self.pronoun(),
            self.does(with),
            self.rounded(without),
            self.rounded_size(gain)
        )
    }

    /// The gain that a threshold stands for, with no trailing zeros.
    pub(super) fn threshold(self, scale: Scale, times: f64) -> String {
        let gain = libm::round(scale.at(times) * self.factor() * 1e6) / 1e6;
        match self.yardstick {
            Yardstick::Payoff => gain.to_string(),
            _ => format!("{gain} point{}", if gain == 1.0 { "" } else { "s" }),
        }
    }
}
