//! Games played and problems solved, as a checkpoint or a shard holds them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::spec::{BatchSpec, VariantSpec};
use crate::engine::Joint;
use crate::solve::{Cap, Forecast};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Work {
    #[serde(with = "as_list")]
    games: BTreeMap<BatchSpec, Pieces>,
    #[serde(with = "as_list")]
    pub values: BTreeMap<VariantSpec, f64>,
    #[serde(with = "as_list")]
    pub forecasts: BTreeMap<VariantSpec, (Vec<Forecast>, Cap)>,
}

/// The tally of some rotations of a batch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Piece {
    pub rotations: Range<u64>,
    pub tally: Joint,
}

/// A batch's pieces by their start, the longest first. They are stored as a list, in any order.
#[derive(Debug, Clone, Default)]
struct Pieces(BTreeMap<Place, Piece>);

type Place = (u64, Reverse<u64>);

fn place_of(rotations: &Range<u64>) -> Place {
    (rotations.start, Reverse(rotations.end))
}

impl Serialize for Pieces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.values())
    }
}

impl<'a> Deserialize<'a> for Pieces {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let pieces = Vec::<Piece>::deserialize(deserializer)?.into_iter();
        Ok(Self(pieces.map(|piece| (place_of(&piece.rotations), piece)).collect()))
    }
}

/// What is known of a batch.
pub struct Recalled {
    /// The tallies of the batch's first rotations, up to the first gap.
    pub start: Joint,
    /// In order.
    pub gaps: Vec<Range<u64>>,
}

pub fn length(rotations: &Range<u64>) -> u64 {
    rotations.end.saturating_sub(rotations.start)
}

impl Work {
    pub fn is_empty(&self) -> bool {
        self.games.is_empty() && self.values.is_empty() && self.forecasts.is_empty()
    }

    /// `outgrown` is the range of an earlier state of the same piece.
    pub fn put(&mut self, spec: &BatchSpec, piece: Piece, outgrown: &Range<u64>) {
        let Pieces(pieces) = self.games.entry(spec.clone()).or_default();
        pieces.remove(&place_of(outgrown));
        pieces.insert(place_of(&piece.rotations), piece);
    }

    pub fn absorb(&mut self, other: Self) {
        for (spec, Pieces(pieces)) in other.games {
            self.games.entry(spec).or_default().0.extend(pieces);
        }
        self.values.extend(other.values);
        self.forecasts.extend(other.forecasts);
    }

    /// Each variant that work is kept under.
    pub fn variants(&self) -> impl Iterator<Item = &VariantSpec> {
        self.games
            .keys()
            .flat_map(|batch| &batch.tables)
            .chain(self.values.keys())
            .chain(self.forecasts.keys())
    }

    /// A tally cannot be cut, so only pieces that lie within `wanted` are of use.
    pub fn recall(&self, spec: &BatchSpec, wanted: &Range<u64>, empty: &Joint) -> Recalled {
        let is_of_use = |Piece { rotations, tally }: &&Piece| {
            !rotations.is_empty()
                && rotations.end <= wanted.end
                && tally.fills(empty, length(rotations))
        };
        let pieces = self.games.get(spec).into_iter().flat_map(|pieces| pieces.0.values());
        let (mut start, mut gaps, mut reached) = (empty.clone(), Vec::new(), wanted.start);
        for Piece { rotations, tally } in pieces.filter(is_of_use) {
            if rotations.start < reached {
                continue;
            } else if rotations.start > reached {
                gaps.push(reached..rotations.start);
            } else if gaps.is_empty() {
                start.merge(tally);
            }
            reached = rotations.end;
        }
        gaps.extend((reached < wanted.end).then_some(reached..wanted.end));
        Recalled { start, gaps }
    }
}

/// A key in JSON is text, and these are not.
mod as_list {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<K: Serialize, V: Serialize, S: Serializer>(
        map: &BTreeMap<K, V>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub fn deserialize<'a, K: Deserialize<'a> + Ord, V: Deserialize<'a>, D: Deserializer<'a>>(
        deserializer: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Vec::<(K, V)>::deserialize(deserializer).map(BTreeMap::from_iter)
    }
}
