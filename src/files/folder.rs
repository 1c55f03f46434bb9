//! Writes many files into a folder, where none appears until all have been made.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::inputs::refuse_if_input;
use super::interrupt::temporary_paths;
use super::is_read_only;
use super::paths::{folder_of, follow_links};
use super::refusal::Refusal;
use super::temporary::TemporaryFolder;
use super::together::naming;

/// Gives `folder` a file for each of `names`, with what `next_contents` makes in turn. The folder is created if need be,
/// and its other files stay. If a file would be refused, `next_contents` is never called.
pub fn fill_folder<E: From<io::Error>>(
    folder: &Path,
    names: &[String],
    mut next_contents: impl FnMut() -> Result<Vec<u8>, E>,
) -> Result<(), E> {
    // A slash at the end would hide that the path is a link.
    let folder = follow_links(folder.components().as_path());
    let is_new = !folder.exists();
    if !is_new && !folder.is_dir() {
        return Err(io::Error::from(ErrorKind::NotADirectory).into());
    }
    for name in names {
        check_is_replaceable(&folder.join(name)).map_err(naming(name.as_ref()))?;
    }
    let temporary = TemporaryFolder::create(if is_new { folder_of(&folder) } else { &folder })?;
    for name in names {
        temporary.add_file(name, &next_contents()?)?;
    }
    if is_new {
        return Ok(temporary.rename(&folder)?);
    }
    // An interrupt needs this lock, so it waits until all the files are new. The lock is released before `temporary`.
    let _interrupts = temporary_paths();
    for name in names {
        fs::rename(temporary.path().join(name), folder.join(name)).map_err(naming(name.as_ref()))?;
    }
    Ok(())
}

fn check_is_replaceable(path: &Path) -> io::Result<()> {
    refuse_if_input(path)?;
    match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(existing) if existing.is_file() && is_read_only(path, &existing) => Err(Refusal::ReadOnly.into()),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_leaves_the_folder_as_it_was_and_an_input_is_refused_first() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("frames");
        let fill = |contents: &[u8]| {
            let mut bytes = contents.iter();
            let next = || bytes.next().map(|&byte| vec![byte]).ok_or_else(|| io::Error::other("no more"));
            fill_folder(&folder, &["a".into(), "b".into()], next).map_err(|error| error.to_string())
        };
        let contents = || {
            let mut files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
            files.sort();
            files.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<String>()
        };
        assert!(fill(b"1").is_err() && fs::read_dir(&parent).unwrap().count() == 0);
        fill(b"12").unwrap();
        fs::write(folder.join("c"), "!").unwrap();
        assert!(fill(b"3").is_err() && contents() == "12!");
        assert!(fill(b"34").is_ok() && contents() == "34!");
        crate::files::open_input(&folder.join("b")).unwrap();
        assert!(fill(b"").unwrap_err().starts_with("b: that would replace the input"));
    }
}
