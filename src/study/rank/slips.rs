//! Signs that a card is poor only because its effect was never typed in, or never fires.

use super::result::Ranking;
use crate::error::Result;
use crate::lab::Lab;
use crate::lab::verdict::Verdict;
use crate::script::Unreached;
use crate::study::test::coverage;

#[derive(Debug, Clone)]
pub enum Slip {
    /// A line that seems to be about the card.
    Unreached(Unreached),
    /// A column in which the card has a number.
    Unread(String),
    /// A word of its row that the script does not know.
    Unknown(String),
}

/// For each weak or dead card that has one, by its place among the ranking's cards.
pub fn find(lab: &Lab, ranking: &Ranking) -> Result<Vec<(usize, Slip)>> {
    let poor = ranking
        .of_cards
        .ranked
        .iter()
        .filter(|one| matches!(one.judged.verdict, Verdict::Weak | Verdict::Dead));
    let poor = Vec::from_iter(
        poor.filter_map(|one| Some((one.card, ranking.cards[one.card].row.as_ref()?))),
    );
    if poor.is_empty() || lab.executor.go_on().is_err() {
        return Ok(Vec::new());
    }
    let (unreached, rows) = (
        coverage::unreached(lab.entry, lab.executor, std::slice::from_ref(lab.rules))?
            .unwrap_or_default(),
        lab.entry.spec.card_rows(),
    );
    let is_rare = |word: &str| {
        4 * rows.iter().filter(|row| row.kinds.iter().any(|kind| kind == word)).count()
            <= rows.len().max(4)
    };
    let is_set = |option: &str| lab.rules.get(option).number() != Some(0.0);
    // A column that most cards have, such as a number in the set, says nothing of this one.
    let is_special = |column: &str| {
        2 * rows.iter().filter(|row| row.option(column).is_some_and(is_set)).count() <= rows.len()
    };
    let unknown = lab.entry.script.as_ref().map_or(Vec::new(), |script| script.unknown_words());
    let slips = poor.into_iter().filter_map(|(card, row)| {
        let line =
            unreached.iter().find(|line| line.is_about(row, is_rare)).cloned().map(Slip::Unreached);
        let unread = row
            .numbers
            .iter()
            .find(|cell| !cell.is_read && is_set(&cell.option) && is_special(&cell.column));
        let word = unknown
            .iter()
            .find(|one| one.row == row.title)
            .map(|one| Slip::Unknown(one.word.clone()));
        Some((card, line.or(word).or(unread.map(|cell| Slip::Unread(cell.column.clone())))?))
    });
    Ok(slips.collect())
}
