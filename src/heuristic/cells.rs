use std::hash::Hash;
use std::ops::Deref;

use smallvec::SmallVec;

use crate::sys::Below;

/// A board in the form that suits its size: for each cell, the home of what stands there, or its colour.
pub(crate) trait Cells: Clone + Eq + Hash + Send + Sync + 'static {
    fn new(homes: &[u16]) -> Self;

    fn home(&self, cell: usize) -> usize;

    fn swap(&mut self, a: usize, b: usize);

    /// The memory that a copy takes beyond its own size.
    fn heap_bytes(&self) -> usize;
}

/// For up to `N` cells.
pub(crate) type Bytes<const N: usize> = [Below<N>; N];

/// Where `N` is a power of two, the remainders cost nothing and replace bounds checks.
impl<const N: usize> Cells for Bytes<N> {
    #[inline]
    fn new(homes: &[u16]) -> Self {
        let mut cells = [Below::default(); N];
        cells.iter_mut().zip(homes).for_each(|(cell, &home)| *cell = Below::new(home.into()));
        cells
    }

    #[inline(always)]
    fn home(&self, cell: usize) -> usize {
        self[cell % N].get()
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        self.as_mut_slice().swap(a % N, b % N);
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Up to 16 cells in one register, for searches that copy a board just after they change it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Nibbles(u64);

impl Cells for Nibbles {
    #[inline]
    fn new(homes: &[u16]) -> Self {
        Self(homes.iter().rev().fold(0, |cells, &home| cells << 4 | u64::from(home)))
    }

    #[inline(always)]
    fn home(&self, cell: usize) -> usize {
        (self.0 >> (cell % 16 * 4) & 15) as usize
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        let difference = (self.home(a) ^ self.home(b)) as u64;
        self.0 ^= difference << (a % 16 * 4) | difference << (b % 16 * 4);
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

/// For any size. Up to 28 cells it stays off the heap.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Halfwords(SmallVec<[u16; 28]>);

/// A derived one would copy a cell at a time.
impl Clone for Halfwords {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::new(&self.0)
    }
}

impl Deref for Halfwords {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        &self.0
    }
}

impl Cells for Halfwords {
    #[inline(always)]
    fn new(homes: &[u16]) -> Self {
        Self(SmallVec::from_slice(homes))
    }

    #[inline(always)]
    fn home(&self, cell: usize) -> usize {
        self[cell].into()
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }

    fn heap_bytes(&self) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 16;
        if self.0.spilled() { size_of_val::<[u16]>(self) + ALLOCATOR_OVERHEAD } else { 0 }
    }
}
