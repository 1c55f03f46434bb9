//! A process-wide list of temporary files, so that a signal handler can remove them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Keeps a temporary file or folder on the list of those to remove, for as long as it lives.
pub(super) struct Registration(PathBuf);

impl Registration {
    /// Calls `create` with the list locked, so that no signal can come between creating and listing.
    pub fn create<T: AsRef<Path>>(create: impl FnOnce() -> io::Result<T>) -> io::Result<(T, Self)> {
        let mut paths = temporary_paths();
        let created = create()?;
        let path = created.as_ref().to_owned();
        paths.push(path.clone());
        Ok((created, Self(path)))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        temporary_paths().retain(|path| *path != self.0);
    }
}

pub(super) fn temporary_paths() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
