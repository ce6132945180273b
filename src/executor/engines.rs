//! Takes over stored work from another release, if the games and players in it are still the same.

use std::collections::BTreeMap;
use std::path::Path;

use super::spec::VariantSpec;
use crate::catalogue::{Catalogue, Variant};
use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::interrupt::unless_overdue;
use crate::script;

/// For each set of script files, this many of its variants are tried under both engines.
const MAX_TRIALS: usize = 6;

pub struct Review<'a> {
    catalogue: &'a Catalogue,
    /// Names the work in an error.
    subject: &'a str,
    /// For each folder: today's games, and those of engine 1.
    catalogues: BTreeMap<String, [Catalogue; 2]>,
    trials: BTreeMap<(String, Vec<String>), Vec<Variant>>,
}

impl<'a> Review<'a> {
    pub fn new(catalogue: &'a Catalogue, subject: &'a str) -> Self {
        Self { catalogue, subject, catalogues: BTreeMap::new(), trials: BTreeMap::new() }
    }

    /// Gives the variant today's engine numbers, or says which game or player has changed.
    pub fn renumber(&mut self, variant_spec: &mut VariantSpec) -> Result<()> {
        let [today, engine_1] =
            self.catalogues.entry(variant_spec.folder.clone()).or_insert_with(|| {
                // A bot is only named here, and never started.
                let today = self.catalogue.within(Path::new(&variant_spec.folder), true);
                let engine_1 = today.as_engine_1();
                [today, engine_1]
            });
        let variant = variant_spec.variant(today).map_err(|error| error.within(self.subject))?;
        let engines = VariantSpec::engines_of(today.game(&variant.game)?, &variant);
        let engine = |engines: &[u32], place: usize| engines.get(place).copied().unwrap_or(1);
        let names = [&variant_spec.game].into_iter().chain(&variant_spec.players).enumerate();
        let changed: Vec<(&String, u32, u32)> = names
            .map(|(place, name)| {
                (name, engine(&variant_spec.engines, place), engine(&engines, place))
            })
            .filter(|(_, then, now)| then != now)
            .collect();
        let file_of =
            |name: &str| name.split(':').find(|part| script::is_script(part)).map(String::from);
        let files: Option<Vec<String>> = (changed.iter())
            .map(|&(name, then, now)| file_of(name).filter(|_| (then, now) == (1, 2)))
            .collect();
        let is_the_same = match files {
            None => false,
            Some(files) if files.is_empty() => true,
            Some(files) => {
                let tried = self.trials.entry((variant_spec.folder.clone(), files)).or_default();
                tried.len() == MAX_TRIALS || tried.contains(&variant) || {
                    tried.push(variant.clone());
                    today.plays_as(engine_1, &variant)?
                }
            }
        };
        unless_overdue()?;
        // A changed player is the likelier cause, where there is one.
        if let Some((name, then, now)) = changed.last().filter(|_| !is_the_same) {
            return Err(Error::input(format!(
                "{} has games of {} from engine {then}, which are not those of engine {now}",
                self.subject,
                quote(name)
            )));
        }
        variant_spec.engines = engines;
        Ok(())
    }
}
