//! Catches a panic as an error, so that a bug in one task does not end the program.

use std::panic::{self, AssertUnwindSafe};

/// A panic that was caught. The panic hook has already printed where it happened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a bug in Farlands: {0}")]
pub struct Bug(String);

/// Runs `work`. After an error, drop whatever `work` could change: it may be inconsistent.
pub(crate) fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Bug> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Bug(text.unwrap_or("a panic with no message").into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_keeps_its_message() {
        let count = std::hint::black_box(3);
        assert_eq!(contain(|| count), Ok(3));
        assert_eq!(contain::<()>(|| panic!("plain")), Err(Bug("plain".into())));
        assert_eq!(contain::<()>(|| panic!("{count} too many")), Err(Bug("3 too many".into())));
    }
}
