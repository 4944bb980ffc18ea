//! A value for every cell, read with no range test.

use std::ops::{Index, IndexMut};

use crate::approx::construct::Spot;

const SPOTS: usize = Spot::STRIDE * Spot::STRIDE;

/// Indices wrap around, so a look a few cells past the wall finds the default value.
pub(in crate::approx) struct Field<T>([T; SPOTS]);

impl<T: Copy + Default> Field<T> {
    pub fn new() -> Box<Self> {
        Box::new(Self([T::default(); SPOTS]))
    }

    /// All values, in the order of [`Spot::index`].
    pub fn as_slice(&self) -> &[T] {
        &self.0
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0[..]
    }
}

impl<T> Index<Spot> for Field<T> {
    type Output = T;

    #[inline]
    fn index(&self, spot: Spot) -> &T {
        &self.0[spot.index() % SPOTS]
    }
}

impl<T> IndexMut<Spot> for Field<T> {
    #[inline]
    fn index_mut(&mut self, spot: Spot) -> &mut T {
        &mut self.0[spot.index() % SPOTS]
    }
}
