//! Keeps the plays that were asked for.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::{Draft, Log, Play, Reading};
use crate::error::{Error, Result};
use crate::input::names::{self, quote};

/// Each value that a heading has, in the order of the file.
pub fn values<'a>(plays: impl Iterator<Item = &'a Play>, heading: &str) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let values = plays.filter_map(|play| play.field(heading));
    values.filter(|value| seen.insert(value.to_lowercase())).collect()
}

fn usable_values(drafts: &[Draft], heading: &str) -> Vec<String> {
    values(drafts.iter().filter(|draft| !draft.is_ignored).map(|draft| &draft.play), heading)
}

impl Log {
    /// The plays of several games are never mixed unasked.
    pub(super) fn pick(&mut self, drafts: &mut Vec<Draft>, reading: &Reading) -> Result<()> {
        for typed in reading.only {
            let (heading, value) = names::assignment(typed)?;
            let heading = self.field(heading)?.to_string();
            let values = usable_values(drafts, &heading);
            let found = names::find(
                &String::from_iter(value.nfkc()),
                values.iter().map(String::as_str),
                &format!("no play has the {heading}"),
            )?;
            self.keep(drafts, &heading, &values[found]);
        }
        let titles = usable_values(drafts, "game");
        let are_titles =
            titles.iter().any(|title| !title.contains(|letter: char| letter.is_ascii_digit()));
        if titles.len() > 1 && are_titles && !reading.by.is_some_and(|by| names::same(by, "game")) {
            let own = reading
                .game
                .and_then(|game| titles.iter().find(|title| names::same(title, &game.title())));
            let own = own.ok_or_else(|| {
                let quoted = titles.iter().map(|title| quote(title)).collect();
                let example = names::for_shell(&format!("game={}", titles[0]));
                Error::input(format!("it has plays of {}", names::some_of(quoted, 12)))
                    .fix(format!("pick one, as with `--where {example}`."))
            })?;
            self.assumptions.push(format!("Only the plays of {own} are used."));
            self.keep(drafts, "game", own);
        }
        let ignored = drafts.extract_if(.., |draft| draft.is_ignored).count();
        self.assumptions.extend((ignored > 0).then(|| {
            format!("Plays that the file marks as ignored or incomplete are left out: {ignored} of them.")
        }));
        Ok(())
    }

    fn keep(&mut self, drafts: &mut Vec<Draft>, heading: &str, value: &str) {
        let blank = drafts.iter().filter(|draft| draft.play.field(heading).is_none()).count();
        self.assumptions.extend((blank > 0).then(|| {
            format!("Plays with nothing under {} are left out: {blank} of them.", quote(heading))
        }));
        drafts
            .retain(|draft| draft.play.field(heading).is_some_and(|own| names::same(&own, value)));
    }
}
