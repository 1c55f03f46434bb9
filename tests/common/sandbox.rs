//! A temporary folder for one test.

use std::path::PathBuf;

/// An empty working folder, which is also the home of the program's own state.
pub struct Sandbox(pub(super) tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}
