//! Advisory lock files, by which one process can tell that another is still running.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::paths::folder_of;

/// The file is removed on drop. After a crash it stays, but the operating system releases the lock.
pub struct LockFile {
    path: PathBuf,
    _file: File,
}

impl LockFile {
    /// Creates and locks the file, and creates its folder if need be.
    pub fn acquire(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(folder_of(&path))?;
        let file = File::create(&path)?;
        // This waits only for an `is_held` in another process. Where locks are not supported, it never counts as held.
        let _ = file.lock();
        Ok(Self { path, _file: file })
    }

    /// Whether a running process holds the lock at `path`.
    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
