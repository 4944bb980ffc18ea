/// A number below `N`. As an index into `N` items it needs neither a check nor a mask, and a table lookup has ten.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Below<const N: usize>(u8);

impl<const N: usize> Below<N> {
    /// A greater `number` becomes the greatest that there is.
    #[inline(always)]
    pub fn new(number: usize) -> Self {
        Self(number.min(N - 1) as u8)
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        const { assert!(0 < N && N <= 256) };
        // SAFETY: the field is private, `new` keeps it below `N`, and so is the default, 0.
        unsafe { std::hint::assert_unchecked(usize::from(self.0) < N) };
        self.0.into()
    }
}
