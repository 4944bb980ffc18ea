//! The inner loop of the learned score: AVX2 where the processor has it, and a portable twin.

/// How many numbers a [`Vector`] holds.
pub(crate) const LANES: usize = 16;

/// One vector register of weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Vector(pub [i16; LANES]);

impl Vector {
    /// The dot product, wrapping as the vector instructions do.
    #[inline]
    pub fn dot(&self, other: &Self) -> i32 {
        self.0.iter().zip(&other.0).fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
    }
}

/// A row for every value of a byte, so that no index needs a check.
pub(crate) type Page = [Vector; 256];

/// A choice of instructions that this processor can run. Every choice gives the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    avx2: bool,
}

impl Kernel {
    const PORTABLE: Self = Self { avx2: false };

    /// The fastest kernel, unless the user asked for portable code.
    pub fn select() -> Self {
        if super::portable_only() { Self::PORTABLE } else { Self::fastest() }
    }

    fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self { avx2: std::arch::is_x86_feature_detected!("avx2") };
        #[cfg(not(target_arch = "x86_64"))]
        Self::PORTABLE
    }

    /// The sum over `codes` of the dot product of `low[low byte]` and `high[high byte]`.
    #[inline]
    pub fn sum_of_dots(self, low: &Page, high: &Page, codes: &[u16]) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: the field is private, and is set only when the processor reports AVX2.
            return unsafe { avx2::sum_of_dots(low, high, codes) };
        }
        portable_sum_of_dots(low, high, codes)
    }
}

fn portable_sum_of_dots(low: &Page, high: &Page, codes: &[u16]) -> i32 {
    // A sum for each lane, so that the compiler can use whatever vectors the target has.
    let mut sums = [0i32; LANES];
    for code in codes {
        let [a, b] = code.to_le_bytes().map(usize::from);
        for ((sum, &a), &b) in sums.iter_mut().zip(&low[a].0).zip(&high[b].0) {
            *sum = sum.wrapping_add(i32::from(a) * i32::from(b));
        }
    }
    sums.into_iter().fold(0, i32::wrapping_add)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::Page;

    #[target_feature(enable = "avx2")]
    pub fn sum_of_dots(low: &Page, high: &Page, codes: &[u16]) -> i32 {
        let mut sums = _mm256_setzero_si256();
        for [a, b] in bytemuck::cast_slice::<u16, [u8; 2]>(codes) {
            let (a, b) = (low[usize::from(*a)].0, high[usize::from(*b)].0);
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(bytemuck::cast(a), bytemuck::cast(b)));
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Random;

    #[test]
    fn both_kernels_give_the_plain_sum_even_when_it_wraps() {
        let mut random = Random::new(1);
        let mut page = || -> Page {
            let mut page =
                std::array::from_fn(|_| Vector(std::array::from_fn(|_| random.below(1 << 16) as i16)));
            page[0] = Vector([i16::MIN; LANES]);
            page
        };
        let (low, high) = (page(), page());
        for count in 0..260 {
            let codes: Vec<u16> = (0..count).map(|i| (random.below(1 << 16) * i.min(1)) as u16).collect();
            let dots = codes.iter().map(|&c| low[usize::from(c % 256)].dot(&high[usize::from(c / 256)]));
            let expected = dots.fold(0, i32::wrapping_add);
            for kernel in [Kernel::PORTABLE, Kernel::fastest()] {
                assert_eq!(kernel.sum_of_dots(&low, &high, &codes), expected, "{kernel:?}, {count} codes");
            }
        }
    }
}
