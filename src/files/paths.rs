//! Resolves symbolic links and parent folders.

use std::fs;
use std::path::{Path, PathBuf};

/// The longest chain of symbolic links that is followed. Linux has the same limit.
const MAX_LINKS: usize = 40;

/// Where the symbolic link at `path` leads, whether or not anything is there. Any other path is returned as it is.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` from the root, without `.` parts. Links are not followed.
pub fn absolute_path(path: &Path) -> PathBuf {
    // Joining makes an empty path the current folder.
    std::path::absolute(Path::new(".").join(path)).map_or_else(|_| path.into(), |path| path.components().collect())
}
