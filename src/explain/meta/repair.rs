//! What `--fix` changes in a constructed game, and what takes the place of the deck that it weakens.

use serde_json::{Value, json};

use super::Named;
use crate::explain::Findings;
use crate::explain::findings::TextTable;
use crate::explain::rank::repair::{after_the_repair, contents};
use crate::explain::rounded::percent;
use crate::explain::words::{capitalised, listed, uncapitalised};
use crate::lab::verdict::Verdict;
use crate::study::meta::{Change, Fix, Meta, MetaResult};

pub(super) fn add(
    findings: &mut Findings,
    meta: &Meta,
    today: &Named,
    fix: &Fix,
    result: &MetaResult,
) {
    let (game, level, file) = (today.game, result.panel.level, &meta.copies[0].file);
    let changed = fix.rules.changes_from(&meta.rules);
    let changes = Vec::from_iter(
        changed.iter().map(|(option, value)| format!("{} to {value}", game.option_title(option))),
    );
    let has_a_strong_card = today.found.cards_with(Verdict::TooStrong).next().is_some();
    let unchanged = |why: &str| format!("{why}, so `{file}` has today's numbers.");
    let advice = match () {
        () if !changes.is_empty() => format!("Change {}, as in `{file}`.", listed(&changes)),
        () if result.partial => unchanged("No change had been tested yet"),
        () if today.found.rules() && today.found.archetypes.len() == 1 && !has_a_strong_card => {
            unchanged("No other deck was found that it could be brought level with")
        }
        () if today.found.rules() || has_a_strong_card => {
            unchanged("No one number brings that deck level and leaves it worth playing")
        }
        () => unchanged("No deck is shown to rule, and no card to be too strong"),
    };
    findings.opening.advise(&advice);
    findings.details.push(advice);
    let after = fix.after.as_ref().map(|after| Named::new(game, after));
    if let Some(after) = &after {
        let outcome = format!("After a new search, {}", uncapitalised(&after.verdict()));
        findings.opening.consequence = Some(outcome.clone());
        findings.details.push(outcome);
        findings.details.extend(
            after.of_strong_cards().map(|sentence| format!("Under the new numbers, {sentence}")),
        );
        findings.details.extend(
            after
                .of_given_decks()
                .map(|sentence| format!("Under the new numbers, {}", uncapitalised(&sentence))),
        );
        let row = |Change { option, from, to, before, after }: &Change| {
            vec![
                capitalised(&game.option_title(option)),
                from.to_string(),
                to.to_string(),
                format!("{}, from {}", percent(*after), percent(*before)),
            ]
        };
        let changes = TextTable::new(
            &["change", ">from", ">to", "its deck against its nearest rival"],
            fix.changes.iter().map(row),
        );
        findings
            .tables
            .splice(..0, [changes, after.table_of_archetypes("deck, after the changes")]);
        findings.charts.extend(after.charts("repaired-", level).into_iter().map(after_the_repair));
        after.add_data(&mut findings.data, "repaired", &result.panel);
        findings.notes.push("Each change is for what a search found after the changes before it. Those searches have under half of the games, so ask again about the new sheet before you settle on it.".into());
    }
    let from_the_file = fix.rules.changes_from(&game.defaults());
    findings.files = meta
        .copies
        .iter()
        .map(|copy| (copy.file.clone(), contents(copy, &from_the_file)))
        .collect();
    let change = |Change { option, from, to, before, after }: &Change| json!({ "option": option, "from": from, "to": to, "before": before, "after": after });
    let files = Vec::from_iter(meta.copies.iter().map(|copy| &copy.file));
    let after = after.map(|after| after.json(&fix.rules, level));
    findings.insert("fix", json!({ "files": files, "changes": Value::from_iter(fix.changes.iter().map(change)), "after": after }));
}
