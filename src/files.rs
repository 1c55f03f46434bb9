//! Writing files so that a failure or an interrupt leaves no partial file and harms no existing one.
//!
//! Everything is written to a draft in the same folder, which takes the file's name once it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// A process that is killed outright leaves its draft behind, so the name says what that is.
const DRAFT_PREFIX: &str = ".farlands-unfinished-";

/// Replaces the file at `path` in one step, or creates it. A link keeps pointing where it did.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_with(path, |output| output.write_all(contents))
}

/// The same for contents that `write` makes as it goes. If nothing can be written there, it is not called.
pub fn replace_with<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device is written to, never renamed over.
        return write_buffered(&File::create(path)?, write);
    }
    let (draft, _listing) = draft(path.parent().unwrap_or(Path::new(".")), write)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path).map_err(|failed| failed.error)?;
    Ok(())
}

/// Creates the file at `path` in one step, and fails if anything is there.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let (draft, _listing) = draft(path.parent().unwrap_or(Path::new(".")), |output| output.write_all(contents))?;
    draft.persist_noclobber(path).map(drop).map_err(|failed| failed.error)
}

/// Writes `STEM-001.EXTENSION` in `folder`, or the next free number, creating the folder if need be.
#[cfg(any(feature = "app", test))]
pub fn create_numbered(folder: &Path, stem: &str, extension: &str, contents: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let stem: String = stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let (mut draft, _listing) = draft(folder, |output| output.write_all(contents))?;
    let mut number = 1u64;
    loop {
        let path = folder.join(format!("{stem}-{number:03}.{extension}"));
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(failed) => return Err(failed.error),
        }
        number += 1;
    }
}

/// Makes a signal that ends the process remove the drafts first. Signals belong to the whole
/// process, so this is for `main` to call.
#[cfg(unix)]
pub fn discard_drafts_on_interrupt() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // Away from a terminal, a hang-up is left alone: `nohup` may have asked for it to be ignored.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        // Once caught, passing the limit on a file's size is an ordinary failure of that write.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            discard_drafts_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}

/// Makes Ctrl-C remove the drafts before it ends the process. This is for `main` to call.
#[cfg(not(unix))]
pub fn discard_drafts_on_interrupt() -> io::Result<()> {
    ctrlc::set_handler(|| discard_drafts_and(|| std::process::exit(130))).map_err(io::Error::other)
}

/// The list stays locked during `exit`, so that no other thread starts a draft meanwhile.
fn discard_drafts_and(exit: impl FnOnce()) {
    let drafts = drafts();
    for path in drafts.iter() {
        // It may have been given its final name a moment ago.
        let _ = fs::remove_file(path);
    }
    exit();
}

/// The drafts that exist.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a path among the [`drafts`] for as long as it lives.
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().retain(|path| *path != self.0);
    }
}

fn draft<E: From<io::Error>>(
    folder: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(NamedTempFile, Listing), E> {
    let (draft, listing) = {
        let mut drafts = drafts();
        // Opened the ordinary way, so that it has the user's usual permissions.
        let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
        let path = draft.path().to_owned();
        drafts.push(path.clone());
        (draft, Listing(path))
    };
    write_buffered(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    Ok((draft, listing))
}

fn write_buffered<E: From<io::Error>>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut output = BufWriter::with_capacity(1 << 16, file);
    write(&mut output)?;
    Ok(output.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_files_never_replace_each_other_or_leave_their_folder() {
        let folder = tempfile::tempdir().unwrap();
        let shots = folder.path().join("new");
        let paths = [b"a", b"b"].map(|contents| create_numbered(&shots, "../up", "png", contents).unwrap());
        assert_eq!(paths, [shots.join("---up-001.png"), shots.join("---up-002.png")]);
        assert_eq!(paths.map(|path| fs::read(path).unwrap()), [b"a", b"b"]);
    }

    #[cfg(unix)]
    #[test]
    fn replacing_writes_through_a_link_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        replace(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(fs::read(file).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_failure_halfway_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        replace(&file, b"old").unwrap();
        let outcome = replace_with(&file, |output| {
            output.write_all(&[0; 100_000])?;
            Err(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(file).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
