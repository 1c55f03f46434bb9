//! Signal handlers that remove temporary files before the process ends.

use std::{fs, io};

use super::interrupt::temporary_paths;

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
        // Once caught, SIGXFSZ (the limit on a file's size) only makes that write fail.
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
