//! The memory of A* and breadth-first search: every node with its parent, and an index of boards.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use smallvec::{SmallVec, smallvec};

use crate::budget::{Budget, Limit, Reservation};
use crate::puzzle::{Direction, Shape};

pub(super) type NodeId = u32;

/// A search that stays below this many bytes is over in microseconds, and reserves nothing.
const UNCOUNTED_BYTES: usize = 1 << 14;
/// A large index is split, so that no single rehash keeps the search from its deadline.
const SHARDS: usize = 1024;
const SPLIT_AT: usize = 1 << 15;

pub(super) struct Branch<N> {
    pub node: N,
    parent: NodeId,
    /// The move from the parent. The root has none.
    pub direction: Option<Direction>,
    /// How many tiles it slides.
    count: u8,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: NodeId,
}

impl Slot {
    /// The table takes its bucket from the low bits and its tag from the high ones.
    fn table_hash(&self) -> u64 {
        u64::from(self.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn shard(&self, shards: usize) -> usize {
        ((u64::from(self.hash) * shards as u64) >> 32) as usize
    }
}

pub(super) struct Tree<N: Send + 'static> {
    branches: Vec<Branch<N>>,
    index: SmallVec<[HashTable<Slot>; 1]>,
    bytes_a_node: usize,
    /// How many nodes the reservation covers.
    allowed: usize,
    reservation: Option<Reservation>,
}

impl<N: Send + 'static> Tree<N> {
    /// A tree of just `root`, which is not yet in the index. Each node also takes `heap_bytes`.
    #[inline]
    pub fn new(root: N, heap_bytes: usize) -> Self {
        let mut branches = Vec::with_capacity(96);
        branches.push(Branch { node: root, parent: 0, direction: None, count: 0 });
        // At its emptiest, just after it has doubled, the index takes 21 bytes an entry.
        let bytes_a_node = size_of::<Branch<N>>() + heap_bytes + 21;
        let index = smallvec![HashTable::new()];
        Self { branches, index, bytes_a_node, allowed: UNCOUNTED_BYTES / bytes_a_node, reservation: None }
    }

    #[inline(always)]
    pub fn get(&self, id: NodeId) -> &Branch<N> {
        &self.branches[id as usize]
    }

    /// Drops it on this thread, however large it is.
    pub fn free(mut self) {
        self.allowed = 0;
    }

    pub fn len(&self) -> NodeId {
        self.branches.len() as NodeId
    }

    /// Makes room for so many `children` of one node. If there is none, the tree is as it was.
    #[inline(always)]
    pub fn make_room(&mut self, children: usize, budget: &Budget) -> Result<(), Limit> {
        if self.branches.len() + children > self.allowed { self.grow(budget) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn push(&mut self, node: N, parent: NodeId, (direction, count): (Direction, usize)) -> NodeId {
        self.branches.push(Branch { node, parent, direction: Some(direction), count: count as u8 });
        self.len() - 1
    }

    /// Forgets the newest node, which must not be in the index.
    pub fn pop(&mut self) {
        self.branches.pop();
    }

    /// Puts node `id` in the index and returns true, unless a node with the same board is there that it
    /// does not `beat`.
    #[inline(always)]
    pub fn index<K: Hash + Eq>(
        &mut self,
        id: NodeId,
        board: impl Fn(&N) -> &K,
        beats: impl Fn(&N, &N) -> bool,
    ) -> bool {
        let node = |id: NodeId| &self.branches[id as usize].node;
        let slot = Slot { hash: FixedState::default().hash_one(board(node(id))) as u32, id };
        let same = |other: &Slot| other.hash == slot.hash && board(node(other.id)) == board(node(id));
        let shard = slot.shard(self.index.len());
        match self.index[shard].entry(slot.table_hash(), same, Slot::table_hash) {
            Entry::Occupied(known) if !beats(node(id), node(known.get().id)) => return false,
            entry => entry.insert(slot),
        };
        true
    }

    /// The steps from the root to node `id`, which lies at `depth`.
    pub fn path(&self, mut id: NodeId, depth: usize) -> Vec<Direction> {
        let mut moves = Vec::with_capacity(depth);
        while let &Branch { parent, direction: Some(direction), count, .. } = self.get(id) {
            (0..count).for_each(|_| moves.push(direction));
            id = parent;
        }
        moves.reverse();
        moves
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Limit> {
        let allowed = self.allowed + self.allowed / 4 + 2 * Shape::MAX_SIDE;
        let bytes = allowed.saturating_mul(self.bytes_a_node);
        // One search leaves a quarter of the memory to all the others.
        if allowed >= NodeId::MAX as usize || bytes > budget.memory().capacity() / 4 * 3 {
            return Err(Limit::Memory);
        }
        budget.memory().resize(&mut self.reservation, bytes)?;
        self.branches.try_reserve_exact(allowed - self.branches.len()).map_err(|_| Limit::Memory)?;
        self.allowed = allowed;
        if allowed > SPLIT_AT && self.index.len() == 1 {
            for slot in
                std::mem::replace(&mut self.index, smallvec![HashTable::new(); SHARDS]).into_iter().flatten()
            {
                self.index[slot.shard(SHARDS)].insert_unique(slot.table_hash(), slot, Slot::table_hash);
            }
        }
        Ok(())
    }
}

impl<N: Send + 'static> Drop for Tree<N> {
    /// Freeing hundreds of megabytes takes longer than a caller at its deadline can wait.
    fn drop(&mut self) {
        if self.allowed * self.bytes_a_node > 32 << 20 {
            let memory = (
                std::mem::take(&mut self.branches),
                std::mem::take(&mut self.index),
                self.reservation.take(),
            );
            // Without a thread, it is freed here.
            let _ = std::thread::Builder::new().spawn(move || drop(memory));
        }
    }
}
