use std::hash::Hash;

use crate::sys::Below;

/// A board in the form that suits its size: for each cell, the home of what stands there.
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

impl Cells for Box<[u16]> {
    fn new(homes: &[u16]) -> Self {
        homes.into()
    }

    #[inline(always)]
    fn home(&self, cell: usize) -> usize {
        self[cell].into()
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        <[u16]>::swap(self, a, b);
    }

    fn heap_bytes(&self) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 16;
        size_of_val::<[u16]>(self) + ALLOCATOR_OVERHEAD
    }
}
