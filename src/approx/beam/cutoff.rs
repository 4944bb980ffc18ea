//! Finds the best scores of a level by counting them into buckets, without sorting.

use super::{BATCH, Candidate};

const MOST_BUCKETS: usize = 2048;

/// Admits a given number of the lowest scores, as they pass in any order.
#[derive(Debug)]
pub(super) struct Cutoff {
    lowest: i32,
    shift: u32,
    /// The bucket in which the quota runs out.
    last_bucket: u32,
    /// How many more of that bucket are admitted.
    room: u32,
}

/// The scores of a level, counted by bucket.
#[derive(Debug, Default)]
pub(super) struct Histogram {
    lowest: i32,
    shift: u32,
    counts: Vec<u32>,
}

impl Histogram {
    /// Gets ready for `count` scores from `lowest` to `highest`.
    pub fn reset(&mut self, count: usize, lowest: i32, highest: i32) {
        let buckets = count.next_power_of_two().clamp(64, MOST_BUCKETS);
        self.shift = (u32::BITS - highest.abs_diff(lowest).leading_zeros()).saturating_sub(buckets.ilog2());
        self.lowest = lowest;
        self.counts.clear();
        self.counts.resize(buckets, 0);
    }

    #[inline]
    pub fn add(&mut self, score: i32) {
        self.counts[(score.wrapping_sub(self.lowest) as u32 >> self.shift) as usize] += 1;
    }

    pub fn cutoff(&self, quota: usize) -> Cutoff {
        let (mut last_bucket, mut room) = (0, quota as u32);
        for &count in &self.counts {
            if count >= room {
                break;
            }
            (last_bucket, room) = (last_bucket + 1, room - count);
        }
        Cutoff { lowest: self.lowest, shift: self.shift, last_bucket, room }
    }
}

impl Cutoff {
    /// Writes those of `batch` that it admits to the front of `chosen`, and returns their number.
    #[inline]
    pub fn admit(&mut self, batch: &[Candidate], chosen: &mut [Candidate; BATCH]) -> usize {
        let mut admitted = 0;
        // Overwriting what is rejected is quicker than a jump around it.
        for &candidate in batch {
            chosen[admitted % BATCH] = candidate;
            admitted += usize::from(self.admits(candidate.score));
        }
        admitted
    }

    /// Has no branches, since the answer is as hard to predict as a coin.
    #[inline]
    pub fn admits(&mut self, score: i32) -> bool {
        let bucket = score.wrapping_sub(self.lowest) as u32 >> self.shift;
        let squeezes_in = (bucket == self.last_bucket) & (self.room > 0);
        self.room -= u32::from(squeezes_in);
        (bucket < self.last_bucket) | squeezes_in
    }
}
