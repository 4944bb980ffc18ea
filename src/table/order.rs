//! Numbers the orders of tiles `0..n`, read cell by cell.
//!
//! The rank is the sum, over tiles `t`, of `t!` times the number of smaller tiles that follow `t`. A move
//! changes the order only by taking one tile past a few others, and each of those changes the rank by a
//! constant. So a search never ranks afresh.

/// Up to 16 tiles, four bits each, the first one lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order(u64);

pub(crate) const fn factorial(n: usize) -> usize {
    const TABLE: [u32; 13] = [1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600];
    TABLE[n] as usize
}

pub(crate) fn rank(tiles: impl DoubleEndedIterator<Item = usize>) -> usize {
    let (mut rank, mut following) = (0, 0u32);
    for tile in tiles.rev() {
        rank += (following & ((1 << tile) - 1)).count_ones() as usize * factorial(tile);
        following |= 1 << tile;
    }
    rank
}

/// The change in rank when `tile` goes from just before `other` to just after it.
#[inline]
pub(crate) fn passing(tile: usize, other: usize) -> i32 {
    (other as i32 - tile as i32).signum() * factorial(tile.max(other)) as i32
}

impl Order {
    /// The order of `count` tiles with this rank, and whether it is an odd permutation.
    #[inline(always)]
    pub fn unrank(mut rank: u32, count: usize) -> (Self, bool) {
        let (mut order, mut inversions) = (Self(0), 0);
        // A fixed range unrolls, and its divisions become multiplications.
        for tile in 1..12 {
            if tile >= count as u32 {
                break;
            }
            let smaller_after = rank % (tile + 1);
            rank /= tile + 1;
            inversions += smaller_after;
            order = order.insert((tile - smaller_after) as usize, tile as usize);
        }
        (order, inversions % 2 == 1)
    }

    #[inline]
    pub fn tile(self, place: usize) -> usize {
        (self.0 >> (4 * place) & 15) as usize
    }

    /// The change in rank when the tile at place `from` goes to place `to`.
    #[inline]
    pub fn rank_change(self, from: usize, to: usize) -> i32 {
        let passing = |place| passing(self.tile(from), self.tile(place));
        if from < to { (from + 1..to + 1).map(passing).sum() } else { -(to..from).map(passing).sum::<i32>() }
    }

    #[inline]
    fn insert(self, place: usize, tile: usize) -> Self {
        let before = (1 << (4 * place)) - 1;
        Self(self.0 & before | (tile as u64) << (4 * place) | (self.0 & !before) << 4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_round_trip_and_follow_moves() {
        for number in 0..factorial(5) {
            let (order, _) = Order::unrank(number as u32, 5);
            let tiles: Vec<usize> = (0..5).map(|place| order.tile(place)).collect();
            assert_eq!(rank(tiles.iter().copied()), number);
            for (from, to) in (0..25).map(|pair| (pair / 5, pair % 5)) {
                let mut moved = tiles.clone();
                let tile = moved.remove(from);
                moved.insert(to, tile);
                assert_eq!(rank(moved.into_iter()) as i32, number as i32 + order.rank_change(from, to));
            }
        }
    }
}
