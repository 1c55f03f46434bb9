//! Writing files so that a failure leaves no partial file and harms no existing one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Replaces the file at `path` in one step, or creates it. A link keeps pointing where it did.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device is written to, never renamed over.
        return fs::write(path, contents);
    }
    let draft = draft(path.parent().unwrap_or(Path::new(".")), contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

/// Writes `STEM-001.EXTENSION` in `folder`, or the next free number, creating the folder if need be.
pub fn create_numbered(folder: &Path, stem: &str, extension: &str, contents: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let stem: String = stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let mut draft = draft(folder, contents)?;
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

fn draft(folder: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    // Opened the ordinary way, so that it has the user's usual permissions.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft)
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
}
