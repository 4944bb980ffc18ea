//! Stands in for another process that is building a table.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Holds the `lock` file, and keeps changing it as a running builder does, until the result is dropped.
pub fn holding(lock: &Path) -> mpsc::Sender<()> {
    let (file, (held, released)) = (File::create(lock).unwrap(), mpsc::channel());
    file.lock().unwrap();
    std::thread::spawn(move || {
        while released.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
            file.set_len(file.metadata().unwrap().len() + 1).unwrap();
        }
    });
    held
}
