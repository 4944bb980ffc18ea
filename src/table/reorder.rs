//! What a move does to a row of a pattern table: it permutes the row's bits, one for each order of the tiles.

use super::order::{Order, factorial};

/// Rows of up to this many words are short.
const SHORT_WORDS: usize = 2;

/// The permutation for a tile that goes from one place in the order to another.
pub(super) enum Reorder {
    /// For short rows: the image of each value of each four bits.
    Nibbles(Vec<[u128; 16]>),
    /// For long rows: the new rank of each rank.
    Ranks(Vec<u16>),
}

impl Reorder {
    pub fn new(tiles: usize, from: usize, to: usize) -> Self {
        let moved = |rank| (rank as i32 + Order::unrank(rank, tiles).0.rank_change(from, to)) as u16;
        let ranks: Vec<u16> = (0..factorial(tiles) as u32).map(moved).collect();
        if ranks.len() > 64 * SHORT_WORDS {
            return Self::Ranks(ranks);
        }
        let image = |four: &[u16], value: usize| {
            four.iter().enumerate().map(|(bit, rank)| (value as u128 >> bit & 1) << rank).sum()
        };
        Self::Nibbles(ranks.chunks(4).map(|four| std::array::from_fn(|value| image(four, value))).collect())
    }
}

/// The union of permuted rows.
pub(super) struct Union {
    short: u128,
    /// A byte for each rank, since storing a byte needs no load, as setting a bit does.
    long: Box<[u8; 1 << 16]>,
    ranks: Vec<u16>,
}

impl Union {
    pub fn new(words: usize) -> Self {
        Self { short: 0, long: Box::new([0; 1 << 16]), ranks: vec![0; 64 * words + 64] }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &[u64], reorder: &Reorder) {
        match reorder {
            Reorder::Nibbles(images) => {
                for (&word, images) in row.iter().zip(images.chunks(16)) {
                    let nibbles = images.iter().enumerate();
                    self.short |= nibbles
                        .fold(0, |all, (place, image)| all | image[(word >> (4 * place) & 15) as usize]);
                }
            }
            Reorder::Ranks(moved) => {
                let count = list_bits(row, &mut self.ranks);
                for &rank in &self.ranks[..count] {
                    self.long[usize::from(moved[usize::from(rank)])] = 1;
                }
            }
        }
    }

    /// Adds the union to `row`, and starts afresh.
    #[inline(always)]
    pub fn drain_into(&mut self, row: &mut [u64]) {
        if row.len() <= SHORT_WORDS {
            let bits = std::mem::take(&mut self.short);
            row.iter_mut().zip([bits as u64, (bits >> 64) as u64]).for_each(|(word, bits)| *word |= bits);
            return;
        }
        for (word, bytes) in row.iter_mut().zip(self.long.chunks_exact_mut(64)) {
            *word |= pack_bits(bytes);
            bytes.fill(0);
        }
    }
}

/// Lists the set bits, and returns their count. It writes eight at a time, to spare unpredictable branches.
#[inline(always)]
fn list_bits(words: &[u64], list: &mut [u16]) -> usize {
    let mut count = 0;
    for (number, &word) in words.iter().enumerate() {
        let (mut bits, mut end) = (word, count);
        while bits != 0 {
            for slot in &mut list[end..end + 8] {
                *slot = (number as u32 * 64 + bits.trailing_zeros()) as u16;
                bits &= bits.wrapping_sub(1);
            }
            end += 8;
        }
        count += word.count_ones() as usize;
    }
    count
}

/// 64 bytes of 0 or 1, as bits.
#[inline(always)]
fn pack_bits(bytes: &[u8]) -> u64 {
    const GATHER_INTO_TOP_BYTE: u64 = 0x0102_0408_1020_4080;
    let eights = bytes.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight));
    eights.rev().fold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER_INTO_TOP_BYTE) >> 56)
}
