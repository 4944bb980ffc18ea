/// How many times a heuristic counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weight(f64);

impl Weight {
    pub const ONE: Self = Self(1.0);
    /// Far past where the search turns greedy, and small enough that a move still shows in a cost.
    pub const MAX: f64 = 1e6;

    pub fn new(weight: f64) -> Option<Self> {
        (1.0..=Self::MAX).contains(&weight).then_some(Self(weight))
    }

    #[inline(always)]
    pub(super) fn cost(self, depth: u32, estimate: u32) -> f64 {
        f64::from(depth) + self.0 * f64::from(estimate)
    }

    /// No board on a solution of `length` moves costs more, however its cost was rounded.
    pub(super) fn most_cost(self, length: usize) -> f64 {
        self.0 * length as f64 * (1.0 + 4.0 * f64::EPSILON)
    }

    /// The longest solution that is good enough, if none is shorter than `bound`.
    #[inline]
    pub fn times(self, bound: usize) -> usize {
        self.most_cost(bound) as usize
    }
}
