//! Where the solver keeps a few bytes for each position.

use memmap2::MmapMut;
use rustc_hash::FxHashMap;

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

    /// A zeroed column with room for every slot so far.
    pub fn column<T: Clone + Default>(&self, keys: u64) -> Vec<T> {
        match self {
            Self::Dense => vec![T::default(); keys as usize],
            Self::Sparse(_) => Vec::new(),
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

/// Zeroed memory in large pages, which spare the processor much of its work on scattered reads.
pub fn large_pages(bytes: usize) -> Option<MmapMut> {
    let memory = MmapMut::map_anon(bytes).ok()?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Some(memory)
}
