//! Atomic file writes, by temporary file and rename, and the decoding of text. Every file is written from here.
//!
//! A failure or an interrupt leaves no partial file and harms no existing one. Symbolic links are followed. A
//! read-only file is never replaced, nor is a file that the process has opened with [`open_input`].

#[cfg(feature = "app")]
mod folder;
mod inputs;
mod interrupt;
#[cfg(feature = "app")]
mod lock;
mod paths;
mod refusal;
#[cfg(feature = "cli")]
mod signals;
#[cfg(feature = "cli")]
mod state;
mod temporary;
#[cfg(test)]
mod tests;
mod text;
mod together;

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[cfg(feature = "app")]
pub use self::folder::fill_folder;
pub use self::inputs::{InputKind, add_input, open_input};
#[cfg(feature = "app")]
pub use self::lock::LockFile;
pub use self::paths::{absolute_path, folder_of, follow_links};
use self::refusal::Refusal;
#[cfg(feature = "cli")]
pub use self::signals::clean_up_on_interrupt;
#[cfg(feature = "app")]
pub use self::state::remember_game;
#[cfg(feature = "cli")]
pub use self::state::{remembered_game, state_folder};
use self::temporary::{Access, FileSystem, Native, TemporaryFile, TemporaryFolder, write_buffered};
pub use self::text::{Encoding, Text};
pub use self::together::{TextChange, change_together};

/// Replaces the file at `path`, keeping its permissions, or creates it.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_with(path, |output| output.write_all(contents))
}

/// [`replace`], for contents that `write` makes as it goes. If the file is refused, `write` is not called.
pub fn replace_with<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    inputs::refuse_if_input(path).map_err(io::Error::from)?;
    replace_on(&Native, path, Access::Default, write)
}

/// [`replace`]s some files in `folder`, which is created if need be. An error names the file.
pub fn replace_in_folder<'a>(folder: &Path, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for (name, contents) in files {
        replace(&folder.join(name), contents)
            .map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
    }
    Ok(())
}

/// [`replace`], where only `inputs` count as inputs. A long-running program uses it to let the user replace a file that
/// it read earlier, and no longer needs.
pub fn replace_protecting(path: &Path, contents: &[u8], inputs: &[PathBuf]) -> io::Result<()> {
    inputs::refuse_if_among(path, inputs)?;
    replace_on(&Native, path, Access::Default, |output| output.write_all(contents))
}

/// [`replace`], keeping the file's encoding and line ends. A recipe that was opened may be saved over; no other
/// input may.
pub fn replace_recipe(path: &Path, text: &str) -> io::Result<()> {
    if !inputs::is_opened_recipe(path) {
        inputs::refuse_if_input(path)?;
    }
    let old_bytes = if path.is_file() { fs::read(path)? } else { Vec::new() };
    let bytes = Text::decode(&old_bytes).encode_replacement(text);
    replace_on(&Native, path, Access::Default, |output| output.write_all(&bytes))
}

/// Replaces one of the program's own files, creating its folder if need be. Only the user can read a new one.
#[cfg(feature = "app")]
pub fn replace_private(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    replace_on(&Native, path, Access::OwnerOnly, |output| output.write_all(contents))
}

/// Creates the file at `path`, or fails with [`ErrorKind::AlreadyExists`].
pub fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    create_on(&Native, path, contents)
}

/// Creates a folder that holds `files`, which are texts by relative path, or fails with
/// [`ErrorKind::AlreadyExists`].
pub fn create_folder(path: &Path, files: &BTreeMap<String, String>) -> io::Result<()> {
    // A slash at the end would hide that the path is a link.
    let path = follow_links(path.components().as_path());
    if fs::symlink_metadata(&path).is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    let temporary = TemporaryFolder::create(folder_of(&path))?;
    for (name, text) in files {
        temporary.add_file(name, text.as_bytes())?;
    }
    temporary.rename(&path)
}

/// Writes `STEM-001.EXTENSION` in `folder`, or the next free number, creating the folder if need be.
#[cfg(any(feature = "app", test))]
pub fn create_numbered(folder: &Path, stem: &str, extension: &str, contents: &[u8]) -> io::Result<PathBuf> {
    create_numbered_with(folder, stem, extension, |output| output.write_all(contents))
}

/// [`create_numbered`], for contents that `write` makes as it goes.
#[cfg(any(feature = "app", test))]
pub fn create_numbered_with<E: From<io::Error>>(
    folder: &Path,
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<PathBuf, E> {
    fs::create_dir_all(folder)?;
    let mut temporary = TemporaryFile::create(&Native, folder, Access::Default)?;
    temporary.fill(write)?;
    let mut number = 1u64;
    loop {
        let path = numbered(folder, stem, number).with_extension(extension);
        match temporary.rename_exclusive(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            outcome => return Ok(outcome.map(|()| path)?),
        }
    }
}

/// `STEM-001` in `folder`, or the next number at which there is nothing. It creates `folder` if need be.
#[cfg(feature = "app")]
pub fn unused_numbered(folder: &Path, stem: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut number = 1;
    while fs::symlink_metadata(numbered(folder, stem, number)).is_ok() {
        number += 1;
    }
    Ok(numbered(folder, stem, number))
}

#[cfg(any(feature = "app", test))]
fn numbered(folder: &Path, stem: &str, number: u64) -> PathBuf {
    let stem: String = stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    folder.join(format!("{stem}-{number:03}"))
}

fn replace_on<E: From<io::Error>>(
    file_system: &dyn FileSystem,
    path: &Path,
    access_if_new: Access,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let existing = match fs::metadata(path) {
        // A pipe or a device is written to, never renamed over.
        Ok(existing) if !existing.is_file() => return write_buffered(&File::create(path)?, write),
        Ok(existing) => Some(existing),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    if existing.as_ref().is_some_and(|existing| is_read_only(path, existing)) {
        return Err(io::Error::from(Refusal::ReadOnly).into());
    }
    let path = follow_links(path);
    let access = if existing.is_some() { Access::OwnerOnly } else { access_if_new };
    let mut temporary = TemporaryFile::create(file_system, folder_of(&path), access)?;
    temporary.fill(write)?;
    if let Some(existing) = &existing {
        temporary.copy_permissions(existing)?;
    }
    Ok(temporary.rename(&path)?)
}

fn create_on(file_system: &dyn FileSystem, path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = follow_links(path);
    let mut temporary = TemporaryFile::create(file_system, folder_of(&path), Access::Default)?;
    temporary.fill(|output| output.write_all(contents))?;
    temporary.rename_exclusive(&path)
}

/// A rename needs only the folder's permission, so the file's is checked here. Its mode binds root too, and opening
/// it finds out about its owner and access lists.
fn is_read_only(path: &Path, metadata: &Metadata) -> bool {
    metadata.permissions().readonly()
        || File::options().write(true).open(path).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

/// A folder that is deleted, with all that is in it, when the value is dropped.
pub type ScratchFolder = tempfile::TempDir;

pub fn scratch_folder() -> io::Result<ScratchFolder> {
    tempfile::tempdir()
}
