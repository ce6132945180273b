//! The words for what a player is judged by.

use super::words;
use crate::stats::Estimate;
use crate::study::rivalry::{Gain, Rivalry, Scale, Yardstick};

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

impl Rivalry {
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

    /// `wins 40% of games`, or `is paid 1.5 a game`.
    pub(super) fn does(self, figure: Option<Estimate>) -> String {
        let figure = self.written(figure);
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
            self.written(without),
            self.size(gain)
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
