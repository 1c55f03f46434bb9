//! Changes several text files as one step: either all of them change, or none does.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::interrupt::temporary_paths;
use super::paths::{folder_of, follow_links};
use super::refusal::Refusal;
use super::temporary::{Access, FileSystem, Native, TemporaryFile};
use super::text::Text;

/// A text file as it was read, and as it is to be.
#[derive(Clone, Debug)]
pub struct TextChange {
    pub path: PathBuf,
    /// `None` for a new file.
    pub before: Option<String>,
    pub after: String,
}

/// A change that is on the disk under a temporary name, and needs only to be renamed.
struct Staged<'a> {
    path: PathBuf,
    new: TemporaryFile<'a>,
    /// A copy of the file that is replaced, so that going back needs no space.
    old: Option<TemporaryFile<'a>>,
}

/// Makes all of `changes`, even to files that are inputs, unless one of the files is no longer as it was read. Each
/// keeps its encoding and permissions. An error names the file.
pub fn change_together(changes: &[TextChange]) -> io::Result<()> {
    change_together_on(&Native, changes)
}

pub(super) fn change_together_on(file_system: &dyn FileSystem, changes: &[TextChange]) -> io::Result<()> {
    let mut new_folders = Vec::new();
    let stage = |change: &TextChange| stage(file_system, change, &mut new_folders).map_err(naming(&change.path));
    let outcome = changes.iter().map(stage).collect::<io::Result<Vec<_>>>().and_then(|mut staged| commit(&mut staged));
    if outcome.is_err() {
        for folder in new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
    outcome
}

fn stage<'a>(
    file_system: &'a dyn FileSystem,
    change: &TextChange,
    new_folders: &mut Vec<PathBuf>,
) -> io::Result<Staged<'a>> {
    let path = follow_links(&change.path);
    let existing = match fs::metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        outcome => Some(outcome?),
    };
    let old_bytes = existing.as_ref().filter(|existing| existing.is_file()).map(|_| fs::read(&path)).transpose()?;
    let old_text = old_bytes.as_deref().map(Text::decode);
    if old_text.as_ref().map(|old| &old.text) != change.before.as_ref() || existing.is_some() != old_text.is_some() {
        return Err(Refusal::Changed.into());
    }
    if existing.as_ref().is_some_and(|existing| super::is_read_only(&path, existing)) {
        return Err(Refusal::ReadOnly.into());
    }
    let folder = folder_of(&path);
    let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
    new_folders.extend(missing.into_iter().rev());
    fs::create_dir_all(folder)?;
    let temporary = |contents: &[u8]| -> io::Result<_> {
        let access = if existing.is_some() { Access::OwnerOnly } else { Access::Default };
        let mut file = TemporaryFile::create(file_system, folder, access)?;
        file.fill(|output| output.write_all(contents))?;
        if let Some(existing) = &existing {
            file.copy_permissions(existing)?;
        }
        Ok(file)
    };
    let new_bytes = match old_text.zip(old_bytes.as_deref()) {
        Some((old, bytes)) => old.encode_edited(bytes, &change.after).ok_or(Refusal::Malformed)?,
        None => change.after.clone().into(),
    };
    let new = temporary(&new_bytes)?;
    let old = old_bytes.as_deref().map(temporary).transpose()?;
    Ok(Staged { path, new, old })
}

/// Renames every file into place. If one fails, those before it are put back.
fn commit(staged: &mut [Staged]) -> io::Result<()> {
    // An interrupt needs this lock, so it waits until the files are all new or all old.
    let _interrupts = temporary_paths();
    for index in 0..staged.len() {
        let Staged { path, new, old } = &mut staged[index];
        let renamed = if old.is_some() { new.rename(path) } else { new.rename_exclusive(path) };
        if let Err(error) = renamed.map_err(naming(path)) {
            for Staged { path, old, .. } in &mut staged[..index] {
                let _ = match old {
                    Some(old) => old.rename(path),
                    None => fs::remove_file(path),
                };
            }
            return Err(error);
        }
    }
    Ok(())
}

pub(super) fn naming(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use std::fs::{File, Permissions};

    use super::*;

    /// Another program creates each new file just before it is renamed into place.
    struct Overtaken;

    impl FileSystem for Overtaken {
        fn sync(&self, _: &File) -> io::Result<()> {
            Ok(())
        }

        fn set_permissions(&self, file: &File, permissions: Permissions) -> io::Result<()> {
            file.set_permissions(permissions)
        }

        fn rename_exclusive(&self, _: &Path, _: &Path) -> io::Result<()> {
            Err(ErrorKind::AlreadyExists.into())
        }
    }

    #[test]
    fn a_failure_at_the_last_file_leaves_the_folder_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let first = folder.path().join("first");
        fs::write(&first, b"\xef\xbb\xbfold\r\n").unwrap();
        let changes = [
            TextChange { path: first.clone(), before: Some("old\r\n".into()), after: "new\r\n".into() },
            TextChange { path: folder.path().join("a/b/second"), before: None, after: "2".into() },
        ];
        assert!(change_together_on(&Overtaken, &changes).unwrap_err().to_string().contains("second"));
        assert_eq!(fs::read(&first).unwrap(), b"\xef\xbb\xbfold\r\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        change_together(&changes).unwrap();
        assert_eq!(fs::read(&first).unwrap(), b"\xef\xbb\xbfnew\r\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert!(change_together(&changes).unwrap_err().to_string().contains("has changed since it was read"));
    }

    #[test]
    fn bytes_of_another_encoding_stay_unless_their_line_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("latin");
        fs::write(&path, b"caf\xe9\n1\ncaf\xe8\n").unwrap();
        let change = |before: &str, after: &str| {
            change_together(&[TextChange { path: path.clone(), before: Some(before.into()), after: after.into() }])
        };
        let edited = "caf\u{fffd}\n2\ncaf\u{fffd}\n";
        change("caf\u{fffd}\n1\ncaf\u{fffd}\n", edited).unwrap();
        assert!(change(edited, "caf\u{fffd} 2").unwrap_err().to_string().contains("UTF-8"));
        assert_eq!(fs::read(&path).unwrap(), b"caf\xe9\n2\ncaf\xe8\n");
    }
}
