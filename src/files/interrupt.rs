//! Signal handlers that remove temporary files before the process ends.

use std::fs;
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

fn temporary_paths() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a signal that ends the process remove the temporary files first. Signals belong to the whole
/// process, so this is for `main` to call.
#[cfg(unix)]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // Away from a terminal, a hang-up is left alone: `nohup` may have asked for it to be ignored.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        // Once caught, passing the limit on a file's size is an ordinary failure of that write.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            remove_all_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}

/// Makes Ctrl-C remove the temporary files before it ends the process. This is for `main` to call.
#[cfg(not(unix))]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    ctrlc::set_handler(|| remove_all_and(|| std::process::exit(130))).map_err(io::Error::other)
}

/// The list stays locked during `exit`, so that no other thread creates a temporary file meanwhile.
fn remove_all_and(exit: impl FnOnce()) {
    let paths = temporary_paths();
    for path in paths.iter() {
        // It may have been given its final name a moment ago.
        let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    }
    exit();
}
