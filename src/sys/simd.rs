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

/// Indices wrap around at this length, so that none needs a check.
pub(crate) type Page = [Vector; PAGE_ROWS];
const PAGE_ROWS: usize = 1024;

/// A code selects a row of `low` by its low byte, and one of `high` by its high byte.
#[derive(Clone, Copy)]
pub(crate) struct Pages<'a> {
    pub low: &'a Page,
    pub high: &'a Page,
    /// What is added to the two bytes of each code in a list. Empty if bytes reach every row.
    pub offsets: &'a [[u16; 2]],
}

impl<'a> Pages<'a> {
    #[inline(always)]
    pub fn rows(self, index: usize, code: u16) -> (&'a Vector, &'a Vector) {
        self.rows_from(self.offsets.get(index).copied().unwrap_or_default(), code.to_le_bytes())
    }

    #[inline(always)]
    fn rows_from(self, offsets: [u16; 2], bytes: [u8; 2]) -> (&'a Vector, &'a Vector) {
        let index = |i: usize| (usize::from(offsets[i]) + usize::from(bytes[i])) % PAGE_ROWS;
        (&self.low[index(0)], &self.high[index(1)])
    }

    #[inline(always)]
    fn for_each(self, codes: &[u16], mut add: impl FnMut(&Vector, &Vector)) {
        let mut add = |offsets, &[first, second]: &[u8; 2]| {
            // Two loads of a byte are quicker than one load and two shifts.
            let bytes = if cfg!(target_endian = "little") { [first, second] } else { [second, first] };
            let (a, b) = self.rows_from(offsets, bytes);
            add(a, b);
        };
        let codes: &[[u8; 2]] = bytemuck::cast_slice(codes);
        if self.offsets.is_empty() {
            for bytes in codes {
                add([0; 2], bytes);
            }
        } else {
            for (&offsets, bytes) in self.offsets.iter().zip(codes) {
                add(offsets, bytes);
            }
        }
    }
}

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

    /// The sum over `codes` of the dot product of the two rows that each selects.
    #[inline]
    pub fn sum_of_dots(self, pages: Pages, codes: &[u16]) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: the field is private, and is set only when the processor reports AVX2.
            return unsafe { avx2::sum_of_dots(pages, codes) };
        }
        portable_sum_of_dots(pages, codes)
    }

    /// Makes `old` equal to `new`, and returns how much its sum rises. Both have one length, of at least [`LANES`].
    #[inline]
    pub fn mend_sum(self, pages: Pages, old: &mut [u16], new: &[u16]) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: as above.
            return unsafe { avx2::mend_sum(pages, old, new) };
        }
        let differing = old.iter_mut().zip(new).enumerate().filter(|(_, (old, new))| **old != **new);
        differing.fold(0, |sum, (index, (old, &new))| {
            let [(a, b), (c, d)] = [new, std::mem::replace(old, new)].map(|code| pages.rows(index, code));
            sum.wrapping_add(a.dot(b)).wrapping_sub(c.dot(d))
        })
    }
}

fn portable_sum_of_dots(pages: Pages, codes: &[u16]) -> i32 {
    // A sum for each lane, so that the compiler can use whatever vectors the target has.
    let mut sums = [0i32; LANES];
    pages.for_each(codes, |a, b| {
        for ((sum, &a), &b) in sums.iter_mut().zip(&a.0).zip(&b.0) {
            *sum = sum.wrapping_add(i32::from(a) * i32::from(b));
        }
    });
    sums.into_iter().fold(0, i32::wrapping_add)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{LANES, Pages, Vector};

    #[target_feature(enable = "avx2")]
    pub fn sum_of_dots(pages: Pages, codes: &[u16]) -> i32 {
        let mut sums = _mm256_setzero_si256();
        pages.for_each(codes, |a, b| sums = _mm256_add_epi32(sums, products((a, b))));
        total(sums)
    }

    #[target_feature(enable = "avx2")]
    pub fn mend_sum(pages: Pages, old: &mut [u16], new: &[u16]) -> i32 {
        let (old, last) = (&mut old[..new.len()], new.len() - LANES);
        let mut sums = _mm256_setzero_si256();
        for first in (0..new.len()).step_by(64) {
            let mut differing = 0u64;
            for start in [0, 1, 2, 3].map(|vector| first + vector * LANES) {
                // Vectors past the end overlap the last one, and their bits are shifted out.
                let at = start.min(last);
                let load = |codes: &[u16]| {
                    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&codes[at..at + LANES]))
                };
                let same = _mm256_cmpeq_epi16(load(old), load(new));
                let same = _mm_packs_epi16(_mm256_castsi256_si128(same), _mm256_extracti128_si256::<1>(same));
                differing |= u64::from(!_mm_movemask_epi8(same) as u16) >> (start - at) << (start - first);
            }
            while differing != 0 {
                let index = first + differing.trailing_zeros() as usize;
                let gone = std::mem::replace(&mut old[index], new[index]);
                sums = _mm256_add_epi32(sums, products(pages.rows(index, new[index])));
                sums = _mm256_sub_epi32(sums, products(pages.rows(index, gone)));
                differing &= differing - 1;
            }
        }
        total(sums)
    }

    #[target_feature(enable = "avx2")]
    fn products((a, b): (&Vector, &Vector)) -> __m256i {
        _mm256_madd_epi16(bytemuck::cast(a.0), bytemuck::cast(b.0))
    }

    #[target_feature(enable = "avx2")]
    fn total(sums: __m256i) -> i32 {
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
            let offsets: Vec<_> =
                (0..count * (count % 2)).map(|_| [(); 2].map(|()| random.below(700) as u16)).collect();
            let pages = Pages { low: &low, high: &high, offsets: &offsets };
            let plain_sum = |codes: &[u16]| {
                let dot = |(index, &code): (usize, &u16)| {
                    let [a, b] = offsets.get(index).copied().unwrap_or_default();
                    low[usize::from(a + code % 256)].dot(&high[usize::from(b + code / 256)])
                };
                codes.iter().enumerate().map(dot).fold(0, i32::wrapping_add)
            };
            for kernel in [Kernel::PORTABLE, Kernel::fastest()] {
                assert_eq!(kernel.sum_of_dots(pages, &codes), plain_sum(&codes), "{kernel:?}, {count} codes");
                if count >= LANES {
                    let mut old: Vec<u16> =
                        codes.iter().map(|&code| code ^ (random.below(3) / 2) as u16).collect();
                    let rise = plain_sum(&codes).wrapping_sub(plain_sum(&old));
                    assert_eq!((kernel.mend_sum(pages, &mut old, &codes), &old), (rise, &codes));
                }
            }
        }
    }
}
