//! Transposes a matrix of bits.

use crate::budget::Cores;

/// Words of each source row in one thread's share: a cache line.
const SHARE_WORDS: usize = 8;

/// Writes bit `c` of row `r` of `source` to bit `r` of row `c` of `target`. The rows of `source` are
/// `source_words` long, and those of `target`, which are little-endian, as many words as they need.
pub(super) fn transpose(source: &[u64], source_words: usize, target: &mut [u8], cores: &Cores) {
    let row_bytes = (source.len() / source_words).div_ceil(64) * 8;
    cores.share(target.chunks_mut(SHARE_WORDS * 64 * row_bytes).enumerate(), |(share, target)| {
        for (band, source) in source.chunks(64 * source_words).enumerate() {
            for (word, target) in (share * SHARE_WORDS..).zip(target.chunks_mut(64 * row_bytes)) {
                let mut block = [0; 64];
                block.iter_mut().zip(source.chunks(source_words)).for_each(|(bits, row)| *bits = row[word]);
                transpose_block(&mut block);
                for (row, bits) in target.chunks_mut(row_bytes).zip(block) {
                    row[band * 8..][..8].copy_from_slice(&bits.to_le_bytes());
                }
            }
        }
    });
}

/// Swaps the two off-diagonal quarters of the block, then those of each quarter, and so on down.
fn transpose_block(block: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << half) + 1);
        for rows in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = rows.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> half ^ *lower) & low_columns;
                *upper ^= difference << half;
                *lower ^= difference;
            }
        }
    }
}
