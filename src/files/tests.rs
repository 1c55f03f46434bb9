//! What is written, what is refused, and what is left behind.

use std::fs::Permissions;

use tempfile::TempDir;

use super::*;

fn refusal(outcome: io::Result<()>) -> Refusal {
    outcome.unwrap_err().downcast().unwrap()
}

fn count_entries(folder: &TempDir) -> usize {
    fs::read_dir(folder).unwrap().count()
}

fn folder_with_file() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("file");
    fs::write(&file, "old").unwrap();
    (folder, file)
}

/// A file system on which every optional call fails with this error.
struct Failing<F: Fn() -> io::Error>(F);

impl<F: Fn() -> io::Error> FileSystem for Failing<F> {
    fn sync(&self, _: &File) -> io::Result<()> {
        Err(self.0())
    }

    fn set_permissions(&self, _: &File, _: Permissions) -> io::Result<()> {
        Err(self.0())
    }

    fn rename_exclusive(&self, _: &Path, _: &Path) -> io::Result<()> {
        Err(self.0())
    }
}

#[test]
fn numbered_files_never_replace_each_other_or_leave_their_folder() {
    let folder = TempDir::new().unwrap();
    let shots = folder.path().join("new");
    let paths = [b"a", b"b"].map(|contents| create_numbered(&shots, "../up", "png", contents).unwrap());
    assert_eq!(paths, [shots.join("---up-001.png"), shots.join("---up-002.png")]);
    assert_eq!(paths.map(|path| fs::read(path).unwrap()), [b"a", b"b"]);
}

#[test]
fn a_failure_halfway_keeps_the_old_file_and_leaves_nothing_behind() {
    let (folder, file) = folder_with_file();
    let halfway = replace_with(&file, |output| {
        output.write_all(&[0; 100_000])?;
        Err(io::Error::from(ErrorKind::StorageFull))
    });
    let at_sync =
        replace_on(&Failing(|| ErrorKind::StorageFull.into()), &file, Access::Default, |output| output.write_all(b"a"));
    for outcome in [halfway, at_sync] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::StorageFull);
    }
    let clashing = BTreeMap::from([("a".into(), String::new()), ("a/b".into(), String::new())]);
    assert!(create_folder(&folder.path().join("pack"), &clashing).is_err());
    assert_eq!(fs::read(file).unwrap(), b"old");
    assert_eq!(count_entries(&folder), 1);
}

#[test]
fn a_read_only_file_is_refused() {
    let (_folder, file) = folder_with_file();
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert_eq!(refusal(replace(&file, b"new")), Refusal::ReadOnly);
    assert_eq!(refusal(replace_recipe(&file, "new")), Refusal::ReadOnly);
    assert_eq!(fs::read(file).unwrap(), b"old");
}

#[test]
fn only_a_recipe_is_saved_over_an_input_and_only_over_a_recipe() {
    let (folder, file) = folder_with_file();
    add_input(folder.path(), InputKind::Data);
    assert_eq!(refusal(replace_recipe(&file, "new")), Refusal::InsideInput(folder.path().into()));
    replace(&folder.path().join("another"), b"new").unwrap();

    add_input(&file, InputKind::Recipe);
    open_input(&file).unwrap();
    assert!(replace(&file, b"a picture").is_err());
    replace_recipe(&file, "new").unwrap();
    assert_eq!(fs::read(file).unwrap(), b"new");
}

/// Code outside this module could otherwise write a file with none of its checks.
#[test]
fn no_other_module_writes_files() {
    let mut waiting = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(path) = waiting.pop() {
        let name = path.file_name().unwrap().to_string_lossy();
        if path.ends_with("src/files") || ["tests", "tests.rs", "testing.rs"].iter().any(|end| name.ends_with(end)) {
            continue;
        }
        if path.is_dir() {
            waiting.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".rs") {
            let source = fs::read_to_string(&path).unwrap();
            let code = source.lines().take_while(|line| !line.ends_with("mod tests {"));
            for line in code.filter(|line| !line.trim_start().starts_with("//")) {
                let calls = ["fs::write", "fs::copy", "File::create", "File::options", "OpenOptions", "tempfile::"];
                assert!(!calls.iter().any(|call| line.contains(call)), "{}: {line}", path.display());
            }
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn links_are_followed_even_where_they_dangle() {
        let files = BTreeMap::from([("inner/file".to_owned(), "new".to_owned())]);
        type Writer<'a> = &'a dyn Fn(&Path) -> io::Result<()>;
        let writers: [Writer; 4] = [
            &|path| replace(path, b"old").and_then(|()| replace(path, b"new")),
            &|path| replace_recipe(path, "new"),
            &|path| create(path, b"new"),
            &|path| create_folder(&path.join(""), &files),
        ];
        for write in writers {
            let folder = TempDir::new().unwrap();
            let [first, second, target] = ["first", "sub/second", "target"].map(|name| folder.path().join(name));
            fs::create_dir(folder.path().join("sub")).unwrap();
            symlink("sub/second", &first).unwrap();
            symlink("../target", &second).unwrap();
            write(&first).unwrap();
            assert!(first.is_symlink() && second.is_symlink());
            assert_eq!(fs::read(&target).or_else(|_| fs::read(target.join("inner/file"))).unwrap(), b"new");
            assert_eq!(count_entries(&folder), 3);
        }
    }

    #[test]
    fn a_circle_of_links_is_an_error_and_stays() {
        let folder = TempDir::new().unwrap();
        let link = folder.path().join("link");
        symlink("link", &link).unwrap();
        assert!(replace(&link, b"new").is_err() && create(&link, b"new").is_err());
        assert!(link.is_symlink());
    }

    #[test]
    fn an_input_is_refused_by_every_path_to_it() {
        let (folder, file) = folder_with_file();
        let at = |name| folder.path().join(name);
        symlink("file", at("soft")).unwrap();
        symlink(".", at("here")).unwrap();
        fs::hard_link(&file, at("hard")).unwrap();
        fs::create_dir(at("sub")).unwrap();
        open_input(&at("soft")).unwrap();
        for name in ["file", "./file", "sub/../file", "here/file", "soft", "hard"] {
            assert_eq!(refusal(replace(&at(name), b"new")), Refusal::Input(at("soft")), "{name}");
        }
        assert_eq!(fs::read(file).unwrap(), b"old");
    }

    #[test]
    fn the_mode_is_kept_and_the_temporary_file_is_no_more_readable() {
        for original in [0o600, 0o640, 0o666, 0o755] {
            let (folder, file) = folder_with_file();
            fs::set_permissions(&file, Permissions::from_mode(original)).unwrap();
            let look_at_both = |_: &mut dyn Write| {
                assert_eq!(count_entries(&folder), 2);
                for entry in fs::read_dir(&folder)? {
                    assert_eq!(mode(&entry?.path()) & !original, 0);
                }
                io::Result::Ok(())
            };
            replace_with(&file, look_at_both).unwrap();
            assert_eq!(mode(&file), original);
        }
    }

    #[test]
    fn files_are_saved_where_syncing_and_exclusive_renames_are_not_supported() {
        for code in [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOSYS, libc::EINVAL, libc::ENOTTY] {
            let share = Failing(|| io::Error::from_raw_os_error(code));
            let (folder, file) = folder_with_file();
            assert_eq!(create_on(&share, &file, b"new").unwrap_err().kind(), ErrorKind::AlreadyExists);
            assert_eq!(fs::read(&file).unwrap(), b"old");

            let other = folder.path().join("other");
            create_on(&share, &other, b"new").unwrap();
            replace_on(&share, &file, Access::Default, |output| output.write_all(b"new")).unwrap();
            assert_eq!([file, other].map(|path| fs::read(path).unwrap()), [b"new"; 2]);
            assert_eq!(count_entries(&folder), 2);
        }
    }
}
