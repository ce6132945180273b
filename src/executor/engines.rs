//! Finds the games and players in stored work that another release played otherwise.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::spec::VariantSpec;
use super::work::Work;
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::input::names::{quote, some_of};

/// Which of the work's games and players have another engine number today, if any has. Their tallies
/// are kept under the old number, so no question of today's finds them.
pub fn outdated(work: &Work, catalogue: &Catalogue) -> Result<Option<String>> {
    let (mut catalogues, mut changes) = (BTreeMap::new(), BTreeSet::new());
    for stored in BTreeSet::from_iter(work.variants()) {
        // A bot is only named here, and never started.
        let within = || catalogue.within(Path::new(&stored.folder), true);
        let today = catalogues.entry(&stored.folder).or_insert_with(within);
        let variant = stored.variant(today)?;
        let engines = VariantSpec::engines_of(today.game(&variant.game)?, &variant);
        for (place, name) in [&stored.game].into_iter().chain(&stored.players).enumerate() {
            let [then, now] =
                [&stored.engines, &engines].map(|engines| engines.get(place).copied().unwrap_or(1));
            changes.extend(
                (then != now)
                    .then(|| format!("{} was engine {then} and is now engine {now}", quote(name))),
            );
        }
    }
    Ok((!changes.is_empty()).then(|| some_of(Vec::from_iter(changes), 4)))
}
