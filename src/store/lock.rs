//! A lock file whose holder shows that it is running.
//!
//! The system takes a lock back from a process that dies, but not from one that is suspended. So a holder keeps
//! changing the file, and others wait only while it changes. No two machines' clocks are compared.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const BEAT: Duration = Duration::from_millis(100);
/// A holder that misses this many beats in a row is taken to be suspended. A mistake costs only a second build.
const MISSED_BEATS: u32 = 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LockError {
    #[error("the process that holds {0} seems to be suspended")]
    Stalled(PathBuf),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// It is released when this is dropped.
pub(super) struct Lock(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Lock {
    /// Waits for as long as another holder runs. `on_waiting` is called once that one has shown it.
    pub fn take(path: &Path, on_waiting: impl FnOnce()) -> Result<Self, LockError> {
        let (mut on_waiting, mut last_seen, mut missed) = (Some(on_waiting), None, 0);
        while missed < MISSED_BEATS {
            // Windows cannot lock a file that is open only for appending. NFS shows changes when a file is opened.
            let file = File::options().create(true).truncate(false).write(true).open(path)?;
            match file.try_lock() {
                Ok(()) => return Ok(Self::beating(file)?),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => {}
            }
            let length = file.metadata()?.len();
            if last_seen.replace(length).is_some_and(|last| last != length) {
                missed = 0;
                on_waiting.take().into_iter().for_each(|tell| tell());
            } else {
                missed += 1;
            }
            thread::sleep(BEAT);
        }
        Err(LockError::Stalled(path.into()))
    }

    /// A beat changes the file's length, which can be read under any system's lock, and set by any writer.
    fn beating(file: File) -> io::Result<Self> {
        let (held, released) = mpsc::channel();
        let heart = thread::Builder::new().name("lock".into()).spawn(move || {
            let mut beats = 0_u8;
            while released.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
                beats = beats.wrapping_add(1);
                drop(file.set_len(beats.into()));
            }
        })?;
        Ok(Self(Some((held, heart))))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // The thread has the file, and so the lock ends with it.
        if let Some((held, heart)) = self.0.take() {
            drop(held);
            drop(heart.join());
        }
    }
}
