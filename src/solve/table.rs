//! Where the solver keeps a few bytes for each position.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use rustc_hash::FxHashMap;
use zerocopy::{FromBytes, Immutable, IntoBytes};

pub const ALIGNED: &str = "a column is aligned for its words";

/// Finds the slot of a key. The choice changes speed and memory, never a result.
#[derive(Debug)]
pub enum Slots {
    /// A slot for every key. Pages of memory that no position falls on cost nothing.
    Dense,
    /// Slots in the order in which their keys came.
    Sparse(FxHashMap<u64, u32>),
}

impl Slots {
    /// What a sparse key costs at worst, while its map doubles.
    pub const SPARSE_BYTES: usize = 60;

    /// Dense if `keys` slots of `bytes` each fit in `memory`, and the system grants that much.
    pub fn for_keys(keys: u64, bytes: u64, memory: u64) -> Self {
        let fits = keys <= u64::from(u32::MAX)
            && keys * bytes <= memory
            && Vec::<u8>::new().try_reserve_exact((keys * bytes) as usize).is_ok();
        if fits { Self::Dense } else { Self::Sparse(FxHashMap::default()) }
    }

    /// A zeroed column with room for every slot so far. `crowded` says that the keys which will be
    /// met lie close together.
    pub fn column<T: Word>(&self, keys: u64, crowded: bool) -> Column<T> {
        match self {
            Self::Dense => crowded
                .then(|| Column::in_large_pages(keys as usize))
                .flatten()
                .unwrap_or_else(|| Column::Listed(vec![T::default(); keys as usize])),
            Self::Sparse(_) => Column::Listed(Vec::new()),
        }
    }

    /// The key's slot. `grow` is called when that is a new one at the end.
    #[inline(always)]
    pub fn claim(&mut self, key: u64, grow: impl FnOnce()) -> u32 {
        match self {
            Self::Dense => key as u32,
            Self::Sparse(slots) => {
                let next = slots.len() as u32;
                *slots.entry(key).or_insert_with(|| {
                    grow();
                    next
                })
            }
        }
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<usize> {
        match self {
            Self::Dense => Some(key as usize),
            Self::Sparse(slots) => slots.get(&key).map(|&slot| slot as usize),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Dense => 0,
            Self::Sparse(slots) => slots.len() * Self::SPARSE_BYTES,
        }
    }
}

/// What a column holds. Its default is all zeros.
pub trait Word: FromBytes + IntoBytes + Immutable + Copy + Default {}

impl<T: FromBytes + IntoBytes + Immutable + Copy + Default> Word for T {}

/// Something for each slot.
#[derive(Debug)]
pub enum Column<T> {
    Mapped(MmapMut),
    Listed(Vec<T>),
}

impl<T: Word> Column<T> {
    /// Large pages spare the processor and the system much of their work on scattered reads.
    /// `None` if the system refuses.
    pub fn in_large_pages(length: usize) -> Option<Self> {
        let memory = MmapMut::map_anon(length * size_of::<T>()).ok()?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Some(Self::Mapped(memory))
    }

    /// Makes room for a new slot of [`Slots::Sparse`].
    #[inline(always)]
    pub fn grow(&mut self) {
        if let Self::Listed(words) = self {
            words.push(T::default());
        }
    }
}

impl<T: Word> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Mapped(memory) => <[T]>::ref_from_bytes(memory).expect(ALIGNED),
            Self::Listed(words) => words,
        }
    }
}

impl<T: Word> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Mapped(memory) => <[T]>::mut_from_bytes(memory).expect(ALIGNED),
            Self::Listed(words) => words,
        }
    }
}
