//! Games played and problems solved, as a checkpoint or a shard holds them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::order::{Order, Written};
use crate::sim::Joint;
use crate::solve::{Cap, Forecast};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Work {
    #[serde(with = "as_list")]
    games: BTreeMap<Order, Vec<Piece>>,
    #[serde(with = "as_list")]
    pub values: BTreeMap<Written, f64>,
    #[serde(with = "as_list")]
    pub forecasts: BTreeMap<Written, (Vec<Forecast>, Cap)>,
}

/// The tally of some rotations of a batch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Piece {
    pub rotations: Range<u64>,
    pub tally: Joint,
}

/// What is known of a batch.
pub struct Recalled {
    /// Of its first rotations, up to the first gap.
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

    pub fn pieces(&self, order: &Order) -> &[Piece] {
        self.games.get(order).map_or(&[], Vec::as_slice)
    }

    /// `outgrown` is the range of an earlier state of the same piece.
    pub fn put(&mut self, order: &Order, piece: Piece, outgrown: Option<Range<u64>>) {
        let pieces = self.games.entry(order.clone()).or_default();
        pieces.retain(|old| {
            old.rotations != piece.rotations && Some(&old.rotations) != outgrown.as_ref()
        });
        pieces.push(piece);
    }

    pub fn absorb(&mut self, other: Self) {
        for (order, pieces) in other.games {
            pieces.into_iter().for_each(|piece| self.put(&order, piece, None));
        }
        self.values.extend(other.values);
        self.forecasts.extend(other.forecasts);
    }

    /// A tally cannot be cut, so only pieces that lie within `wanted` are of use.
    pub fn recall(&self, order: &Order, wanted: &Range<u64>, empty: &Joint) -> Recalled {
        let is_of_use = |Piece { rotations, tally }: &&Piece| {
            !rotations.is_empty()
                && rotations.end <= wanted.end
                && tally.fills(empty, length(rotations))
        };
        let mut pieces: Vec<&Piece> = self.pieces(order).iter().filter(is_of_use).collect();
        pieces.sort_by_key(|piece| (piece.rotations.start, u64::MAX - piece.rotations.end));
        let (mut start, mut gaps, mut reached) = (empty.clone(), Vec::new(), wanted.start);
        for Piece { rotations, tally } in pieces {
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
