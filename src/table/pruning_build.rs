//! Finds redundant move sequences, and compiles them into a [`Pruning`] automaton.
//!
//! A sequence is redundant if one that is shorter, or as long and earlier in the alphabet, has the same effect
//! and stays inside its bounding box, and so is legal wherever it is. That order survives putting moves before
//! and after, so the first of all shortest solutions contains no redundant sequence.
//!
//! In the multi-tile metric the replacement must also have no more slides, whatever comes before and after it. Then
//! the same holds of the shortest solutions in that metric, ordered by their steps and then by the alphabet.

use std::collections::VecDeque;

use hashbrown::HashTable;

use super::Pruning;
use crate::puzzle::{Direction, Metric, Shape};

const MAX_DEPTH: usize = 15;
/// The side of a plane that no sequence can leave from its centre.
const SIDE: usize = 32;
const CENTRE: usize = SIDE * SIDE / 2 + SIDE / 2;
const NONE: u32 = u32::MAX;

/// The automaton for sequences of up to `depth` moves that fit on `shape`.
pub(super) fn build(shape: Shape, metric: Metric, depth: usize) -> Pruning {
    compile(&redundant_sequences(shape, metric, depth.min(MAX_DEPTH)))
}

/// Moves, two bits each, the last one lowest, under a leading 1.
#[derive(Clone, Copy)]
struct Sequence(u32);

impl Sequence {
    const EMPTY: Self = Self(1);

    fn len(self) -> usize {
        self.0.ilog2() as usize / 2
    }

    fn then(self, direction: Direction) -> Self {
        Self(self.0 << 2 | direction.index() as u32)
    }

    fn moves(self) -> impl DoubleEndedIterator<Item = Direction> {
        (0..self.len()).rev().map(move |place| Direction::from_index(self.0 as usize >> (2 * place)))
    }

    /// How often the blank turns between rows and columns, from a step along `before` to one along `after`.
    fn turns(self, before: bool, after: bool) -> usize {
        let axes = self.moves().map(Direction::is_vertical).chain([after]);
        axes.fold((0, before), |(turns, last), axis| (turns + usize::from(axis != last), axis)).0
    }

    /// Whether it can take the place of `other` in any path, even at its ends, and add no slide.
    fn has_no_more_slides_than(self, other: Self) -> bool {
        let ends = [[false, false], [false, true], [true, false], [true, true]];
        ends.into_iter().all(|[before, after]| self.turns(before, after) <= other.turns(before, after))
    }
}

/// The rows and the columns that the blank has visited, as bits.
#[derive(Clone, Copy)]
struct Extent {
    rows: u32,
    columns: u32,
}

impl Extent {
    fn with(self, cell: usize) -> Self {
        Self { rows: self.rows | 1 << (cell / SIDE), columns: self.columns | 1 << (cell % SIDE) }
    }

    fn fits(self, shape: Shape) -> bool {
        self.rows.count_ones() as usize <= shape.height()
            && self.columns.count_ones() as usize <= shape.width()
    }

    fn is_within(self, other: Self) -> bool {
        self.rows & !other.rows == 0 && self.columns & !other.columns == 0
    }
}

/// A board without edges, with a running hash.
struct Plane {
    tiles: Vec<u16>,
    blank: usize,
    hash: u64,
}

impl Plane {
    fn new() -> Self {
        Self { tiles: (0..(SIDE * SIDE) as u16).collect(), blank: CENTRE, hash: 0 }
    }

    fn slide(&mut self, direction: Direction) {
        let next =
            self.blank.wrapping_add_signed([SIDE as isize, -1, 1, -(SIDE as isize)][direction.index()]);
        let key = |cell: usize| {
            let product =
                (u64::from(self.tiles[next]) << 16 | cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
        };
        self.hash ^= key(next) ^ key(self.blank);
        self.tiles.swap(self.blank, next);
        self.blank = next;
    }

    /// Looks at the plane after `sequence`, and puts it back.
    fn after<T>(&mut self, sequence: Sequence, look: impl FnOnce(&mut Self) -> T) -> T {
        sequence.moves().for_each(|direction| self.slide(direction));
        let seen = look(self);
        sequence.moves().rev().for_each(|direction| self.slide(direction.opposite()));
        seen
    }
}

/// A sequence with no redundant part.
struct Kept {
    sequence: Sequence,
    extent: Extent,
    /// The same without its first move.
    tail: u32,
    longer: [u32; 4],
}

/// The redundant sequences that contain no other, shortest first.
fn redundant_sequences(shape: Shape, metric: Metric, depth: usize) -> Vec<Sequence> {
    let extent = Extent { rows: 0, columns: 0 }.with(CENTRE);
    let mut kept = vec![Kept { sequence: Sequence::EMPTY, extent, tail: NONE, longer: [NONE; 4] }];
    let mut by_effect: HashTable<(u64, u32)> = HashTable::new();
    by_effect.insert_unique(0, (0, 0), |&(hash, _)| hash);
    let (mut plane, mut second_plane, mut redundant) = (Plane::new(), Plane::new(), Vec::new());

    let mut parent = 0;
    while let Some(&Kept { sequence, extent, tail, .. }) =
        kept.get(parent).filter(|kept| kept.sequence.len() < depth)
    {
        plane.after(sequence, |plane| {
            for direction in Direction::ALL {
                let tail = kept.get(tail as usize).map_or(0, |tail| tail.longer[direction.index()]);
                if tail == NONE {
                    continue;
                }
                plane.after(Sequence::EMPTY.then(direction), |plane| {
                    let (sequence, extent) = (sequence.then(direction), extent.with(plane.blank));
                    if !extent.fits(shape) {
                        return;
                    }
                    // The hash only finds candidates; the boards themselves decide.
                    let replaces = |&(hash, earlier): &(u64, u32)| {
                        hash == plane.hash && {
                            let earlier = &kept[earlier as usize];
                            earlier.extent.is_within(extent)
                                && (metric == Metric::SingleTile
                                    || earlier.sequence.has_no_more_slides_than(sequence))
                                && second_plane.after(earlier.sequence, |other| other.tiles == plane.tiles)
                        }
                    };
                    if by_effect.find(plane.hash, replaces).is_some() {
                        redundant.push(sequence);
                    } else {
                        let number = kept.len() as u32;
                        by_effect.insert_unique(plane.hash, (plane.hash, number), |&(hash, _)| hash);
                        kept[parent].longer[direction.index()] = number;
                        kept.push(Kept { sequence, extent, tail, longer: [NONE; 4] });
                    }
                });
            }
        });
        parent += 1;
    }
    redundant
}

/// The Aho-Corasick automaton of as many of the sequences as 16-bit states allow.
fn compile(redundant: &[Sequence]) -> Pruning {
    const UNSET: u16 = Pruning::START;
    let mut next = vec![[UNSET; 4]];
    for sequence in redundant {
        if next.len() + MAX_DEPTH >= usize::from(Pruning::CUT) {
            break;
        }
        let mut state = 0;
        for direction in Sequence(sequence.0 >> 2).moves() {
            if next[state][direction.index()] == UNSET {
                next[state][direction.index()] = next.len() as u16;
                next.push([UNSET; 4]);
            }
            state = next[state][direction.index()].into();
        }
        next[state][sequence.0 as usize & 3] = Pruning::CUT;
    }
    // A move that leaves the trie goes where it would from the longest suffix that is in the trie.
    let mut queue = VecDeque::from([(Pruning::START, None)]);
    while let Some((state, suffix)) = queue.pop_front() {
        let from_suffix = suffix.map_or([Pruning::START; 4], |suffix: u16| next[usize::from(suffix)]);
        for (target, from_suffix) in next[usize::from(state)].iter_mut().zip(from_suffix) {
            match *target {
                UNSET => *target = from_suffix,
                Pruning::CUT => {}
                child => queue.push_back((child, Some(from_suffix))),
            }
        }
    }
    Pruning { next: next.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_redundant_sequences_are_the_reversals_and_the_half_turns_of_a_square() {
        let letters = |sequence: &Sequence| sequence.moves().map(Direction::letter).collect::<String>();
        let found: Vec<String> = redundant_sequences(Shape::new(4, 4).unwrap(), Metric::SingleTile, 6)
            .iter()
            .map(letters)
            .collect();
        assert_eq!(found, ["DU", "LR", "RL", "UD", "LDRULD", "RDLURD", "ULDRUL", "URDLUR"]);
    }
}
