//! One writer of a project at a time, and no reader while it writes.

use std::fs::File;
use std::io;
use std::path::Path;

/// The system lets go of it when it is dropped, or when the process ends in any way.
pub(crate) struct Lock {
    _held: Option<File>,
}

/// The folder itself is locked, so that no file is left in it.
#[cfg(unix)]
fn handle(root: &Path) -> io::Result<File> {
    File::open(root)
}

#[cfg(not(unix))]
fn handle(root: &Path) -> io::Result<File> {
    let name = crate::base::encode::sha256(root.canonicalize()?.as_os_str().as_encoded_bytes());
    File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(std::env::temp_dir().join(format!("bloomproof-{name}.lock")))
}

impl Lock {
    /// Waits for the others. Where the file system has no locks, the work goes on without one.
    pub(crate) fn to_write(root: &Path, on_wait: impl FnOnce()) -> Self {
        let held = handle(root).ok();
        if let Some(Err(std::fs::TryLockError::WouldBlock)) = held.as_ref().map(File::try_lock) {
            on_wait();
            return Self { _held: held.filter(|file| file.lock().is_ok()) };
        }
        Self { _held: held }
    }

    pub(super) fn to_read(root: &Path) -> Self {
        Self { _held: handle(root).ok().filter(|file| file.lock_shared().is_ok()) }
    }
}
