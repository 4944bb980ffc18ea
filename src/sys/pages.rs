use std::io;
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// Zeroed memory for a table, on huge pages where the system has them: lookups are random, and on small
/// pages each one would also miss the TLB.
#[derive(Debug)]
pub(crate) struct Pages {
    map: MmapMut,
    length: usize,
}

impl Pages {
    const HUGE_PAGE: usize = 2 << 20;

    pub fn zeroed(length: usize) -> io::Result<Self> {
        let huge = length >= Self::HUGE_PAGE;
        // Linux aligns a mapping for huge pages only if it is a whole number of them.
        let map = MmapMut::map_anon(if huge { length.next_multiple_of(Self::HUGE_PAGE) } else { length })?;
        #[cfg(target_os = "linux")]
        if huge {
            // Only advice: small pages work too.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, length })
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        // SAFETY: `zeroed` maps at least `length` bytes, and neither field changes afterwards.
        unsafe { self.map.get_unchecked(..self.length) }
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[..self.length]
    }
}
