//! Finds the rank up to which children are kept. It only counts, which vectorises and has no branches
//! to mispredict, and so is faster than a selection.

#[derive(Debug, Default)]
pub(in crate::approx) struct Cutoff {
    /// How far above the lowest rank the last limit was.
    margin: f32,
}

impl Cutoff {
    /// Up to this many ranks are all compared with each other.
    pub const FEW: usize = 48;

    /// The index of the lowest of the first `count` ranks, and a limit that about `width` of them meet.
    /// There are at least [`FEW`](Self::FEW) ranks.
    #[inline(always)]
    pub fn find(&mut self, ranks: &[f32], count: usize, width: usize) -> (usize, f32) {
        let keys =
            ranks[..count].iter().zip(0..).map(|(&rank, index)| i64::from(ordered(rank)) << 32 | index);
        let best = keys.fold(i64::MAX, i64::min) as u32 as usize;
        let limit = match count {
            ..=16 => exact_limit::<16>(ranks, count, width),
            17..=Self::FEW => exact_limit::<{ Self::FEW }>(ranks, count, width),
            _ if count <= width => f32::MAX,
            _ => self.bisect(&ranks[..count], ranks[best], width),
        };
        (best, limit)
    }

    #[inline(always)]
    fn bisect(&mut self, ranks: &[f32], lowest: f32, width: usize) -> f32 {
        let (mut low, mut high) = (None, None);
        self.margin = self.margin.max(0.1);
        for _ in 0..24 {
            let limit = lowest + self.margin;
            let count = ranks.iter().map(|&rank| u32::from(rank <= limit)).sum::<u32>() as usize;
            if count.abs_diff(width) <= width / 8 {
                return limit;
            }
            *(if count < width { &mut low } else { &mut high }) = Some(self.margin);
            self.margin = match (low, high) {
                (Some(low), Some(high)) => (low + high) / 2.0,
                (Some(low), None) => low * 1.4,
                (None, _) => self.margin / 1.4,
            };
        }
        lowest + low.unwrap_or(0.0)
    }
}

/// The highest of the first `count` ranks that has fewer than `width` of them below it.
#[inline(always)]
fn exact_limit<const LANES: usize>(ranks: &[f32], count: usize, width: usize) -> f32 {
    let lanes = &ranks[..LANES];
    let mut below = [0u32; LANES];
    for &rank in &lanes[..count] {
        for lane in 0..LANES {
            below[lane] += u32::from(rank < lanes[lane]);
        }
    }
    let mut highest = i32::MIN;
    for lane in 0..LANES {
        let is_kept = ((lane as u32) < count as u32) & (below[lane] < width as u32);
        highest = highest.max(if is_kept { ordered(lanes[lane]) } else { i32::MIN });
    }
    // The mapping is its own inverse.
    f32::from_bits(ordered(f32::from_bits(highest as u32)) as u32)
}

/// An integer that sorts as `value` does.
#[inline(always)]
fn ordered(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Random;

    #[test]
    fn the_limit_keeps_the_lowest_and_about_the_width() {
        let (mut random, mut cutoff) = (Random::new(1), Cutoff::default());
        for _ in 0..2000 {
            let (count, width) = (1 + random.below(150), 1 + random.below(60));
            let ranks: Vec<f32> = (0..200).map(|_| random.below(1 << 24) as f32 / 1e5 - 80.0).collect();
            let (best, limit) = cutoff.find(&ranks, count, width);
            assert!(ranks[..count].iter().all(|&rank| rank >= ranks[best]) && best < count);
            let kept = ranks[..count].iter().filter(|&&rank| rank <= limit).count();
            assert!(kept.abs_diff(width.min(count)) <= width / 8, "{kept} of {count} for {width}");
        }
    }
}
