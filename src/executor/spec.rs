//! A batch as text, without its range: a name to keep its games under, and enough to play them.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Batch;
use crate::catalogue::{Catalogue, Entry, Variant};
use crate::engine::Seed;
use crate::engine::inspection::Lens;
use crate::error::Result;
use crate::input::surroundings::portable;
use crate::solve::Detail;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BatchSpec {
    pub tables: Vec<VariantSpec>,
    seed: u64,
    lens: Option<Lens>,
}

/// A variant as it would be typed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VariantSpec {
    /// Where its paths start from.
    pub folder: String,
    pub game: String,
    /// Those that are not the defaults, as `KEY=VALUE`.
    rules: Vec<String>,
    pub players: Vec<String>,
    rotate: bool,
    watch: Option<usize>,
    /// The solver's, if a player needs it: with less, it may treat `max_turns` otherwise.
    memory: Option<u64>,
    /// Of a forecast. One that lacks them must not stand in for a whole one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    without_lengths: bool,
    /// The engine number of the game, and then of each player. It is empty if all are 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engines: Vec<u32>,
}

impl VariantSpec {
    pub fn of(entry: &Entry, variant: &Variant, memory: u64) -> Self {
        Self {
            folder: portable(&entry.surroundings.folder),
            game: variant.game.clone(),
            rules: variant.rules.changes_from(&entry.spec.defaults()).assignments(),
            players: variant.players.iter().map(|player| player.name.clone()).collect(),
            rotate: variant.rotate,
            watch: variant.watch,
            memory: variant.is_solved().then_some(memory),
            without_lengths: false,
            engines: Self::engines_of(entry, variant),
        }
    }

    pub fn engines_of(entry: &Entry, variant: &Variant) -> Vec<u32> {
        let of_players = variant.players.iter().map(|player| player.kind.engine(entry));
        let engines: Vec<u32> = [entry.engine].into_iter().chain(of_players).collect();
        if engines.iter().all(|&engine| engine == 1) { Vec::new() } else { engines }
    }

    pub fn in_detail(self, detail: Detail) -> Self {
        Self { without_lengths: detail == Detail::WithoutLengths, ..self }
    }

    pub fn variant(&self, catalogue: &Catalogue) -> Result<Variant> {
        let entry = catalogue.game(&self.game)?;
        Ok(Variant {
            game: self.game.clone(),
            rules: entry.spec.rules(&self.rules)?,
            players: self.players.iter().map(|name| entry.player(name)).collect::<Result<_>>()?,
            rotate: self.rotate,
            watch: self.watch,
        })
    }
}

impl BatchSpec {
    pub fn of(batch: &Batch, catalogue: &Catalogue, memory: u64) -> Result<Self> {
        let variant_spec = |variant: &Variant| {
            Ok(VariantSpec::of(catalogue.game(&variant.game)?, variant, memory))
        };
        let tables = batch.variants.iter().map(variant_spec).collect::<Result<_>>()?;
        Ok(Self { tables, seed: batch.seed.0, lens: batch.lens.clone() })
    }

    pub fn folder(&self) -> &Path {
        Path::new(self.tables.first().map_or("", |table| &table.folder))
    }

    /// The paths of `catalogue` start from [`Self::folder`].
    pub fn batch(&self, catalogue: &Catalogue, rotations: Range<u64>) -> Result<Batch> {
        let variants =
            self.tables.iter().map(|table| table.variant(catalogue)).collect::<Result<_>>()?;
        // It cannot tell whether scores are wanted, and a tally with them serves either way.
        let scores = self.lens.is_none();
        Ok(Batch {
            lens: self.lens.clone(),
            scores,
            ..Batch::new(variants, Seed(self.seed), rotations)
        })
    }
}
