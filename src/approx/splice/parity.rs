//! Odd cycles, such as two swapped tiles. No loop of the blank mends one alone, so they go in pairs.

use super::gap::Gap;
use super::route::Route;
use crate::approx::construct::Spot;
use crate::puzzle::{Direction, Random, Shape, undone};

/// The middle of a cycle: its row and column, in [`PARTS`] of a cell.
type Point = (usize, usize);
const PARTS: usize = 8;

fn distance(from: Point, to: Point) -> usize {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

/// Odd cycles in pairs, such that no two pairs would be closer with their partners exchanged.
#[derive(Clone, Debug, Default)]
pub(super) struct Partners(Vec<[Point; 2]>);

impl Partners {
    /// The partners in `gap`, whose blank is home. The more of these are still there, the quicker it is.
    pub fn updated(&self, gap: &Gap) -> Self {
        let mut single = Vec::new();
        gap.for_each_cycle(|length, (rows, columns)| {
            single.extend((length % 2 == 0).then(|| (PARTS * rows / length, PARTS * columns / length)));
        });
        single.sort_unstable();
        let mut pairs = self.0.clone();
        pairs.retain(|pair| match pair.map(|end| single.binary_search(&end)) {
            [Ok(one), Ok(other)] if one != other => {
                single.remove(one.max(other));
                single.remove(one.min(other));
                true
            }
            _ => false,
        });
        let mut unchecked = Vec::new();
        while let Some(one) = single.pop() {
            let nearest = (0..single.len()).min_by_key(|&other| distance(one, single[other]));
            unchecked.extend(nearest.map(|_| pairs.len()));
            pairs.extend(nearest.map(|other| [one, single.swap_remove(other)]));
        }
        while let Some(first) = unchecked.pop() {
            for second in (0..pairs.len()).filter(|&second| second != first) {
                let ([a, b], [c, d]) = (pairs[first], pairs[second]);
                let now = distance(a, b) + distance(c, d);
                let is_closer = |&(c, d): &(Point, Point)| distance(a, c) + distance(b, d) < now;
                if let Some((c, d)) = [(c, d), (d, c)].into_iter().find(is_closer) {
                    (pairs[first], pairs[second]) = ([a, c], [b, d]);
                    unchecked.extend([first, second]);
                    break;
                }
            }
        }
        Self(pairs)
    }

    /// The sum of the distances between partners.
    pub fn steps(&self) -> f32 {
        self.0.iter().map(|&[one, other]| distance(one, other)).sum::<usize>() as f32 / PARTS as f32
    }

    /// An odd cycle within `reach` of `place`, and its partner.
    pub fn near(&self, place: Spot, reach: usize) -> Option<[Point; 2]> {
        let place = (PARTS * place.row(), PARTS * place.column());
        let mut both_ways = self.0.iter().flat_map(|&[one, other]| [[one, other], [other, one]]);
        both_ways.find(|&[near, _]| distance(near, place) <= PARTS * reach)
    }
}

/// A loop from `blank` that swaps two tiles near each of the `ends`, in about six moves for each step between them.
///
/// Three lanes join the ends. The blank goes along the first, second and third, and then again, so it takes
/// each once in both directions and leaves them as they were. The board has at least three rows and columns.
pub(super) fn double_swap(
    shape: Shape,
    blank: Spot,
    ends: [Point; 2],
    random: &mut Random,
) -> Vec<Direction> {
    // The names below are for lanes that lie side by side in a row.
    let is_transposed = random.below(2) == 0;
    let turned = |(row, column)| if is_transposed { (column, row) } else { (row, column) };
    let (height, width) = turned((shape.height(), shape.width()));
    let [near, far] = ends.map(|(row, column)| {
        let mut about = |at: usize| (at + random.below(3 * PARTS)) / PARTS - 1;
        let (row, column) = turned((about(row), about(column)));
        (row, column.clamp(2, width - 1))
    });
    let middle = near.0.midpoint(far.0).clamp(2, height - 1);
    let (top, bottom) = (near.0.min(far.0).clamp(1, middle - 1), near.0.max(far.0).clamp(middle + 1, height));
    let (first, last) = if near.0 <= far.0 { (top, bottom) } else { (bottom, top) };
    let (left, right) = (near.1.min(far.1) - 1, near.1.max(far.1) + 1);
    let mut lanes =
        [[(first, left), (last, left)], [(first, right), (last, right)], [(middle, near.1), (middle, far.1)]];
    lanes.swap(2, random.below(3));
    lanes.swap(1, random.below(2));

    let spot = |point| {
        let (row, column) = turned(point);
        Spot::new(row, column)
    };
    let (near, far, mut route) = ((first, near.1), (last, far.1), Route::new(blank, Vec::new()));
    route.go_to(spot(near));
    let back = undone(&route.moves);
    for (trip, &[one, other]) in lanes.iter().cycle().take(6).enumerate() {
        let stops = if trip % 2 == 0 { [one, other, far] } else { [other, one, near] };
        stops.into_iter().for_each(|stop| route.go_to(spot(stop)));
    }
    back.into_iter().for_each(|direction| route.go(direction));
    route.moves
}
