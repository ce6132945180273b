//! What one play can say. A real play and a simulated one are read alike.

use super::{Participant, Play};
use crate::engine::Score;
use crate::game::Outcome;
use crate::measure::Metric;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    /// How often a co-operative table or a solo player wins.
    WinRate,
    /// The share of the seat at this place. A team or a faction goes by its name in small letters.
    SeatShare(usize),
    FactionShare(String),
    TeamWinRate(String),
    Draws,
    /// The mean of a play's scores.
    MeanScore,
    WinningScore,
    Margin,
    Turns,
    Rounds,
    Minutes,
    Event(String),
}

/// So that `Night Owls` in a log is the game's `night_owls`.
pub fn key(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = Vec::from_iter(
        lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()),
    );
    if words.is_empty() { lower.clone() } else { words.join("_") }
}

impl Play {
    /// With the participants as the seats, in their order.
    fn outcome(&self) -> Outcome {
        let winners = self.participants.iter().enumerate().filter(|(_, one)| one.has_won);
        let teams = Vec::from_iter(winners.clone().map(|(_, one)| one.team.as_deref().map(key)));
        Outcome {
            is_one_side: teams.iter().all(|team| team.is_some() && *team == teams[0]),
            ..Outcome::of_bits(winners.map(|(place, _)| 1 << place).sum())
        }
    }
}

impl Figure {
    /// Those that at least one of these plays gives.
    pub fn all_in(plays: &[&Play], is_cooperative: bool) -> Vec<Self> {
        let mut all = std::collections::BTreeSet::from([Self::MeanScore]);
        all.extend(if is_cooperative {
            vec![Self::WinRate]
        } else {
            vec![Self::Draws, Self::WinningScore, Self::Margin]
        });
        for play in plays {
            all.extend(play.counts.iter().map(|(figure, _)| figure.clone()));
            for Participant { seat, faction, team, .. } in
                play.participants.iter().filter(|_| !is_cooperative)
            {
                all.extend(seat.map(Self::SeatShare));
                all.extend(faction.as_deref().map(key).map(Self::FactionShare));
                all.extend(team.as_deref().map(key).map(Self::TeamWinRate));
            }
        }
        all.into_iter()
            .filter(|figure| plays.iter().any(|play| figure.of(play).is_some()))
            .collect()
    }

    pub fn is_a_part(&self) -> bool {
        *self <= Self::Draws
    }

    /// Whether it is this participant's seat, faction or team.
    pub fn is_held_by(&self, one: &Participant) -> bool {
        let is = |own: &Option<String>, name: &String| {
            own.as_deref().is_some_and(|own| key(own) == *name)
        };
        match self {
            Self::SeatShare(seat) => one.seat == Some(*seat),
            Self::FactionShare(name) => is(&one.faction, name),
            Self::TeamWinRate(name) => is(&one.team, name),
            _ => false,
        }
    }

    pub fn of(&self, play: &Play) -> Option<f64> {
        let all = &play.participants;
        let winners = all.iter().filter(|one| one.has_won).count();
        let is_won = winners > 0 && all.len() > 1;
        let mean = |values: Vec<f64>| {
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let holders = all.iter().filter(|one| is_won && self.is_held_by(one));
        match self {
            Self::WinRate => play.has_result.then(|| f64::from(winners > 0)),
            Self::SeatShare(_) | Self::FactionShare(_) => {
                mean(holders.map(|one| f64::from(one.has_won) / winners as f64).collect())
            }
            Self::TeamWinRate(_) => mean(
                holders
                    .map(|one| {
                        f64::from(one.has_won)
                            / if winners == all.len() { self.sides(play) } else { 1.0 }
                    })
                    .collect(),
            ),
            Self::Draws => is_won.then(|| f64::from(winners == all.len())),
            Self::MeanScore => mean(all.iter().filter_map(|one| one.score).collect()),
            Self::WinningScore => {
                let scores = all.iter().filter(|one| one.has_won && is_won).map(|one| one.score);
                mean(scores.collect::<Option<_>>()?)
            }
            Self::Margin => Score::Margin.of(&play.scores().filter(|_| is_won)?, play.outcome()),
            _ => play.counts.iter().find(|(figure, _)| figure == self).map(|&(_, count)| count),
        }
    }

    /// How many it is one of. Players with no team make one more.
    fn sides(&self, play: &Play) -> f64 {
        let teams = play.participants.iter().map(|one| one.team.as_deref().map(key));
        match self {
            Self::TeamWinRate(_) => teams.collect::<std::collections::BTreeSet<_>>().len() as f64,
            _ => play.participants.len() as f64,
        }
    }

    /// What a seat, faction or team would have of this play, were the game fair.
    pub fn even(&self, play: &Play) -> Option<f64> {
        matches!(self, Self::SeatShare(_) | Self::FactionShare(_) | Self::TeamWinRate(_))
            .then(|| 1.0 / self.sides(play))
    }

    pub fn metric(&self) -> Metric {
        match self {
            Self::WinRate => Metric::WinRate,
            Self::SeatShare(seat) => Metric::SeatShare(*seat),
            Self::FactionShare(name) => Metric::FactionShare(name.clone()),
            Self::TeamWinRate(name) => Metric::TeamWinRate(name.clone()),
            Self::Draws => Metric::FullDrawRate,
            Self::MeanScore => Metric::MeanScore,
            Self::WinningScore => Metric::WinningScore,
            Self::Margin => Metric::Margin,
            Self::Turns => Metric::MeanTurns,
            Self::Rounds => Metric::MeanRounds,
            Self::Minutes => Metric::MeanMinutes,
            Self::Event(name) => Metric::Event(name.clone()),
        }
    }
}
