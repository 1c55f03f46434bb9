//! The reasons for refusing to write a file.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

/// Why a file was not written. It is the inner error of an [`io::Error`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("it is read-only")]
    ReadOnly,
    #[error("it has changed since it was read, so nothing was written")]
    Changed,
    #[error("a line that must change has bytes that are not UTF-8. Save the file as UTF-8 first")]
    Malformed,
    #[error("that would replace the input {}. Choose another name", .0.display())]
    Input(PathBuf),
    #[error("that would replace a file of the input {}. Choose another name", .0.display())]
    InsideInput(PathBuf),
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(ErrorKind::PermissionDenied, refusal)
    }
}
