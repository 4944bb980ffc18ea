//! Settings that keep glibc's allocator to the memory that is in use. Elsewhere they do nothing.

/// Has the allocator give large freed blocks back to the system. Left alone, glibc keeps tens of megabytes for
/// each thread that ever ran a large search, and a server passes its memory budget.
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes two integers, and only sets the allocator's thresholds, under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
        // Small blocks that wait in these lists keep the free memory around them from being returned.
        libc::mallopt(libc::M_MXFAST, 0);
    }
}

/// Gives back the free pages that lie between blocks in use, as a tree of large boards leaves them.
pub(crate) fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` takes an integer, and touches only free blocks, under the allocator's locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Under `ulimit -v`, keeps all threads to one heap. A heap of its own takes 64 MiB of a thread's addresses at a time,
/// and a thread that cannot have one takes a whole page for each block.
pub(crate) fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY) {
        // SAFETY: as in `return_freed_memory`.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
