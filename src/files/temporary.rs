//! Temporary files and folders that are renamed into place, with fallbacks for file systems that lack a call.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempDir, TempPath};

use super::interrupt::Registration;
use super::paths::folder_of;

/// A process that is killed outright leaves its temporary file behind, so the name explains the file.
const PREFIX: &str = ".farlands-unfinished-";

/// The calls that network shares and FAT may not support. Tests put a mock in their place.
pub(super) trait FileSystem {
    fn sync(&self, file: &File) -> io::Result<()>;
    fn set_permissions(&self, file: &File, permissions: Permissions) -> io::Result<()>;
    /// Renames a file, unless something is at `to`.
    fn rename_exclusive(&self, from: &Path, to: &Path) -> io::Result<()>;
}

/// The operating system's own calls.
pub(super) struct Native;

impl FileSystem for Native {
    fn sync(&self, file: &File) -> io::Result<()> {
        file.sync_all()
    }

    fn set_permissions(&self, file: &File, permissions: Permissions) -> io::Result<()> {
        file.set_permissions(permissions)
    }

    fn rename_exclusive(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut from = TempPath::try_from_path(from)?;
        from.disable_cleanup(true);
        from.persist_noclobber(to).map_err(|failed| failed.error)
    }
}

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// Whoever the user's umask allows.
    Default,
    OwnerOnly,
}

/// A file that is removed on drop, or on an interrupt, unless it has been renamed.
pub(super) struct TemporaryFile<'a> {
    file_system: &'a dyn FileSystem,
    file: NamedTempFile,
    _registration: Registration,
}

impl<'a> TemporaryFile<'a> {
    pub fn create(file_system: &'a dyn FileSystem, folder: &Path, access: Access) -> io::Result<Self> {
        let create = || tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| create_new(path, access));
        let (file, _registration) = Registration::create(create)?;
        Ok(Self { file_system, file, _registration })
    }

    /// Writes the contents and flushes them to the disk.
    pub fn fill<E: From<io::Error>>(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> Result<(), E> {
        write_buffered(self.file.as_file(), write)?;
        Ok(ignore_unsupported(self.file_system.sync(self.file.as_file()))?)
    }

    /// Gives it the owner and the mode of the file that it will replace.
    pub fn copy_permissions(&mut self, original: &Metadata) -> io::Result<()> {
        let permissions = copy_owner(self.file.as_file(), original);
        match self.file_system.set_permissions(self.file.as_file(), permissions) {
            // FAT refuses the call, because all its files have one mode.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
            outcome => ignore_unsupported(outcome),
        }
    }

    /// Replaces whatever is at `path`.
    pub fn rename(&mut self, path: &Path) -> io::Result<()> {
        fs::rename(self.file.path(), path)?;
        self.file.disable_cleanup(true);
        Ok(())
    }

    /// Fails with [`ErrorKind::AlreadyExists`] if anything is at `path`. Another name can then be tried.
    pub fn rename_exclusive(&mut self, path: &Path) -> io::Result<()> {
        match self.file_system.rename_exclusive(self.file.path(), path) {
            Ok(()) => {
                self.file.disable_cleanup(true);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(error),
            // File systems say "not supported" in many ways, and a real fault will show again. An empty file
            // reserves the name for a plain rename.
            Err(_) => {
                File::create_new(path)?;
                let outcome = self.rename(path);
                if outcome.is_err() {
                    let _ = fs::remove_file(path);
                }
                outcome
            }
        }
    }
}

/// A folder that is removed on drop, or on an interrupt, unless it has been renamed.
pub(super) struct TemporaryFolder {
    folder: TempDir,
    _registration: Registration,
}

impl TemporaryFolder {
    pub fn create(parent: &Path) -> io::Result<Self> {
        let create = || tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
        let (folder, _registration) = Registration::create(create)?;
        Ok(Self { folder, _registration })
    }

    /// `name` is a relative path.
    pub fn add_file(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(folder_of(&path))?;
        let mut file = File::create_new(path)?;
        file.write_all(contents)?;
        ignore_unsupported(Native.sync(&file))
    }

    #[cfg(feature = "app")]
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn rename(mut self, path: &Path) -> io::Result<()> {
        fs::rename(self.folder.path(), path)?;
        self.folder.disable_cleanup(true);
        Ok(())
    }
}

pub(super) fn write_buffered<E: From<io::Error>>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut output = BufWriter::with_capacity(1 << 16, file);
    write(&mut output)?;
    Ok(output.flush()?)
}

fn ignore_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if is_unsupported(&error) => Ok(()),
        outcome => outcome,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    /// The codes for "not supported" that have no `ErrorKind`.
    #[cfg(unix)]
    const CODES: [i32; 2] = [libc::ENOTSUP, libc::ENOTTY];
    /// Windows' `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(not(unix))]
    const CODES: [i32; 2] = [1, 50];

    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

#[cfg(unix)]
fn create_new(path: &Path, access: Access) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;

    let mode = if access == Access::OwnerOnly { 0o600 } else { 0o666 };
    File::options().write(true).create_new(true).mode(mode).open(path)
}

/// The file takes its folder's access list.
#[cfg(not(unix))]
fn create_new(path: &Path, _: Access) -> io::Result<File> {
    File::create_new(path)
}

/// Gives `file` the owner and group of `original` as far as that is allowed, and returns the permissions for it.
#[cfg(unix)]
fn copy_owner(file: &File, original: &Metadata) -> Permissions {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    // Only root may give a file away.
    let _ = fchown(file, Some(original.uid()), None);
    let mut mode = original.mode();
    if fchown(file, None, Some(original.gid())).is_err() {
        // It stays in another group, which gets only what everyone has.
        let others = mode & 0o007;
        mode = (mode & !0o070) | (others << 3);
    }
    Permissions::from_mode(mode)
}

#[cfg(not(unix))]
fn copy_owner(_: &File, original: &Metadata) -> Permissions {
    original.permissions()
}
