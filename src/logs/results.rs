//! Who won the plays in which no winner is marked, and whether the table plays together.

use super::table::Table;
use super::{Draft, Log, Play, Reading};
use crate::error::{Error, Result};
use crate::input::names;

/// What decides a play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scoring {
    Highest,
    Lowest,
    /// The table wins or loses together.
    Cooperative,
    /// Rivals win by something other than their scores.
    Other,
}

impl Scoring {
    pub fn parse(typed: &str) -> Result<Self> {
        let all = [Self::Highest, Self::Lowest, Self::Cooperative, Self::Other];
        let names = ["highest", "lowest", "cooperative", "other"];
        Ok(all[names::find(typed, names, "there is no scoring")?])
    }

    fn best(self, scores: &[f64]) -> Option<f64> {
        match self {
            Self::Highest => scores.iter().copied().reduce(f64::max),
            Self::Lowest => scores.iter().copied().reduce(f64::min),
            Self::Cooperative | Self::Other => None,
        }
    }
}

/// How the winners stand to the scores, in the plays that have winners, losers and unequal scores.
#[derive(Debug, Default)]
pub struct WinnersByScore {
    pub plays: usize,
    /// The plays in which a winner has the highest score.
    pub highest: usize,
    pub lowest: usize,
}

impl WinnersByScore {
    pub fn of<'a>(plays: impl Iterator<Item = &'a Play>) -> Self {
        let mut all = Self::default();
        for play in plays.filter(|play| play.is_contested() && play.has_unequal_scores()) {
            let agrees = |scoring: Scoring| {
                let best = scoring.best(&play.scores().unwrap_or_default());
                play.participants.iter().any(|one| one.has_won && one.score == best)
            };
            all.plays += 1;
            all.highest += usize::from(agrees(Scoring::Highest));
            all.lowest += usize::from(agrees(Scoring::Lowest));
        }
        all
    }

    /// The rule that two plays in three follow. A game may also be won in a second way.
    pub fn scoring(&self) -> Scoring {
        match [self.highest, self.lowest].map(|agreeing| 3 * agreeing >= 2 * self.plays) {
            [true, _] => Scoring::Highest,
            [_, true] => Scoring::Lowest,
            _ => Scoring::Other,
        }
    }
}

impl Play {
    fn winners(&self) -> usize {
        self.participants.iter().filter(|one| one.has_won).count()
    }

    /// Whether some won and others did not.
    pub(super) fn is_contested(&self) -> bool {
        (1..self.participants.len()).contains(&self.winners())
    }

    /// `None` unless several took part, and each has one.
    pub(super) fn scores(&self) -> Option<Vec<f64>> {
        let scores = self.participants.iter().map(|one| one.score);
        scores.collect::<Option<Vec<f64>>>().filter(|scores| scores.len() > 1)
    }

    fn has_unequal_scores(&self) -> bool {
        self.scores().is_some_and(|scores| scores.iter().any(|&score| score != scores[0]))
    }
}

/// Whether all win together or nobody does. Rivals look the same if only their draws are marked, but
/// then the scores differ in just those plays that have no mark.
fn seems_cooperative(plays: &[&Play]) -> bool {
    let (won, others): (Vec<&Play>, Vec<&Play>) = plays.iter().partition(|play| play.winners() > 0);
    let marks_only_draws =
        won.iter().all(|play| play.scores().is_some() && !play.has_unequal_scores())
            && others.iter().any(|play| play.has_unequal_scores())
            && others.iter().all(|play| !play.has_result);
    !won.is_empty() && !won.iter().any(|play| play.is_contested()) && !marks_only_draws
}

impl Draft {
    fn is_lost_by_all(&self) -> bool {
        self.losers >= self.play.participants.len().max(1) && self.play.winners() == 0
    }
}

impl Log {
    pub(super) fn settle(
        &mut self,
        drafts: &mut [Draft],
        table: &Table,
        reading: &Reading,
    ) -> Result<()> {
        let mut drafts = Vec::from_iter(drafts.iter_mut().filter(|draft| !draft.is_left_out));
        let said = |draft: &Draft| reading.scoring.or(draft.scoring);
        let plays = Vec::from_iter(drafts.iter().map(|draft| &draft.play));
        let is_lone = |play: &&Play| play.participants.len() <= 1;
        self.is_cooperative = drafts.iter().all(|draft| said(draft) == Some(Scoring::Cooperative))
            || ((seems_cooperative(&plays) || drafts.iter().all(|draft| draft.is_lost_by_all()))
                && !drafts.iter().any(|draft| draft.is_drawn)
                && (drafts.iter().all(|draft| said(draft).is_none()) || plays.iter().all(is_lone)));
        if self.is_cooperative {
            self.settle_as_a_table(&mut drafts, table.is_an_export);
            return Ok(());
        }
        let marks = WinnersByScore::of(plays.into_iter());
        for draft in drafts {
            let (scoring, is_lost, play) = (said(draft), draft.is_lost_by_all(), &mut draft.play);
            if scoring == Some(Scoring::Cooperative) || is_lost {
                play.participants.iter_mut().for_each(|one| one.has_won = false);
            } else if let Some(scores) = play.scores().filter(|_| play.winners() == 0) {
                let scoring = scoring.map_or_else(|| marks.confirm_highest(), Ok)?;
                let best = scoring.best(&scores);
                play.participants.iter_mut().for_each(|one| one.has_won = one.score == best);
                self.won_by_highest += usize::from(scoring == Scoring::Highest);
                self.won_by_lowest += usize::from(scoring == Scoring::Lowest);
            }
            play.has_result = play.winners() > 0;
        }
        Ok(())
    }

    /// A log that never says that a play was lost leaves its losses blank.
    fn settle_as_a_table(&mut self, drafts: &mut [&mut Draft], is_an_export: bool) {
        let says = |has_won: bool| {
            drafts
                .iter()
                .any(|draft| draft.play.has_result && (draft.play.winners() > 0) == has_won)
        };
        if !is_an_export && (says(false) || !says(true)) {
            return;
        }
        let mut blank = 0;
        for Draft { play, problems, .. } in drafts.iter_mut().map(|draft| &mut **draft) {
            if is_an_export && play.is_contested() {
                problems.push(format!(
                    "{} has both winners and losers, so its result is left out.",
                    play.place
                ));
                play.has_result = false;
            } else if !play.has_result && (!is_an_export || !play.participants.is_empty()) {
                play.has_result = true;
                blank += 1;
            }
        }
        self.assumptions.extend((blank > 0).then(|| {
            format!("The table wins or loses together, and a play with no winner counts as lost: {blank} of them.")
        }));
    }
}

impl WinnersByScore {
    /// The highest score is taken to win only if the marked winners bear that out. Some people mark a
    /// winner just when it is not the one with the highest score, so the lowest is never assumed.
    fn confirm_highest(&self) -> Result<Scoring> {
        if self.scoring() == Scoring::Highest {
            return Ok(Scoring::Highest);
        }
        let Self { plays, highest, lowest } = self;
        Err(Error::input(format!(
            "some plays have no marked winner, and of {plays} that have, the highest score won {highest} and the lowest {lowest}"
        ))
        .fix("say who wins the others, with `--scoring lowest` or `--scoring highest`. `--scoring other` leaves them with no winner."))
    }
}
