//! When the disk or a worker lets the explorer down, the user is told and the edits stay.

use std::fs;

use tempfile::TempDir;

use super::tests::{start, with_file};
use super::*;
use crate::export::{Area, Job, export};
use crate::picture::{Image, Shot};
use crate::terrain::tests::unsound_recipe;

fn wait_for<T>(look: impl FnMut() -> Option<T>) -> T {
    std::iter::repeat_with(look).inspect(|_| std::thread::yield_now()).flatten().next().unwrap()
}

fn edit(session: &mut Session, seed: i64) {
    session.workbench.set(&["seed"], seed);
    session.keep_draft();
}

fn restored_seed(folder: &TempDir) -> i64 {
    let mut session = start(folder, "density".as_ref());
    session.restore_draft(0);
    session.workbench.recipe().seed.0
}

/// The one file with this extension among the drafts, once it has been written.
fn wait_for_file(folder: &TempDir, extension: &str) -> PathBuf {
    wait_for(|| {
        let mut files = fs::read_dir(folder.path().join("state/drafts")).ok()?.flatten().map(|entry| entry.path());
        files.find(|file| file.extension().is_some_and(|found| found == extension))
    })
}

fn count_offers(folder: &TempDir) -> usize {
    Memory::open(folder.path().join("state")).offers().len()
}

#[test]
fn a_draft_is_offered_only_once_its_explorer_has_ended() {
    let (folder, _, mut session) = with_file();
    edit(&mut session, 7);
    let draft = wait_for_file(&folder, "json");
    let lock = wait_for_file(&folder, "lock");
    assert_eq!(count_offers(&folder), 0);
    drop(session);
    assert!(count_offers(&folder) == 1 && !lock.exists());

    // A crash leaves the lock's file, with no lock on it.
    fs::write(&lock, "").unwrap();
    assert!(count_offers(&folder) == 1 && !lock.exists());

    // 0.1.0 named a draft after its process, and took no lock.
    fs::rename(&draft, draft.with_file_name("00001798900000000000-4242.json")).unwrap();
    assert_eq!(restored_seed(&folder), 7);
}

#[test]
fn a_draft_that_was_deleted_under_its_explorer_is_written_again() {
    let (folder, _, mut session) = with_file();
    edit(&mut session, 7);
    fs::remove_file(wait_for_file(&folder, "json")).unwrap();
    drop(session);
    assert_eq!(restored_seed(&folder), 7);
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_a_draft() {
    use std::os::unix::fs::MetadataExt;

    let (folder, _, mut session) = with_file();
    edit(&mut session, 7);
    assert_eq!(fs::metadata(wait_for_file(&folder, "json")).unwrap().mode() & 0o077, 0);
}

#[test]
fn a_settings_folder_that_cannot_be_written_is_reported_and_caught_up_on() {
    let folder = TempDir::new().unwrap();
    let (obstacle, copy) = (folder.path().join("state"), folder.path().join("copy.toml"));
    fs::write(&obstacle, "").unwrap();
    let mut session = start(&folder, "density".as_ref());
    edit(&mut session, 7);
    let message = wait_for(|| session.memory.take_failure()).to_string();
    assert!(message.contains("cannot write") && message.contains("unsaved edits"), "{message}");

    session.save(&copy);
    assert!(fs::read_to_string(&copy).unwrap().contains("seed = 7"));
    edit(&mut session, 8);
    fs::remove_file(obstacle).unwrap();
    drop(session);
    assert_eq!(Memory::open(folder.path().join("state")).recent(), [copy]);
    assert_eq!(restored_seed(&folder), 8);
}

#[test]
fn corrupt_settings_are_reported_and_set_aside_and_harm_no_draft() {
    let (folder, _, mut session) = with_file();
    edit(&mut session, 7);
    drop(session);
    let state = folder.path().join("state");
    for garbage in [&b""[..], b"{\"recent\": [\"/a", b"{\"bookmarks\": 3}", b"\0\xff\xfe"] {
        let files = [state.join("state.json"), state.join("drafts/9.json")];
        files.iter().for_each(|file| fs::write(file, garbage).unwrap());
        let mut memory = Memory::open(state.clone());
        for kept in files.map(|file| file.with_extension("damaged")) {
            assert!(memory.take_failure().unwrap().to_string().ends_with(kept.to_str().unwrap()));
            assert_eq!(fs::read(kept).unwrap(), garbage);
        }
    }
    assert_eq!(restored_seed(&folder), 7);
}

#[cfg(unix)]
#[test]
fn a_save_never_writes_into_the_file_so_a_kill_cannot_leave_half_of_it() {
    let (folder, file, mut session) = with_file();
    let (before, same_file) = (fs::read(&file).unwrap(), folder.path().join("link"));
    fs::hard_link(&file, &same_file).unwrap();
    edit(&mut session, 7);
    session.save(&file);
    assert!(fs::read(file).unwrap() != before && fs::read(same_file).unwrap() == before);
}

#[test]
fn a_save_that_fails_is_reported_and_the_edits_stay() {
    let (folder, file, mut session) = with_file();
    edit(&mut session, 7);
    session.save(&file.join("beneath a file.toml"));
    assert!(session.notices[0].text.starts_with("cannot save") && session.workbench.is_edited());
    session.keep_draft();
    drop(session);
    assert_eq!(restored_seed(&folder), 7);
}

#[test]
fn the_screenshot_that_is_open_is_not_saved_or_exported_over() {
    let (folder, _, mut session) = with_file();
    let file = folder.path().join("shot.png");
    let shot = Shot::new(session.workbench.document(), View::default(), [2, 2]).unwrap();
    let png = shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap();
    fs::write(&file, &png).unwrap();
    session.open(&file);

    session.save(&file);
    assert!(session.notices.last().unwrap().text.contains("would replace the input"));
    let world = World::new(session.workbench.recipe().clone());
    let error = export(&world, Area::new([0, 0], [16, 16]).unwrap(), &file, Job::new(1)).unwrap_err();
    assert!(error.to_string().contains("would replace the input"));
    assert_eq!(fs::read(file).unwrap(), png);
}

#[test]
fn an_export_whose_workers_panic_is_reported_and_keeps_the_old_file() {
    for threads in [1, 3] {
        let (folder, mut jobs) = (TempDir::new().unwrap(), Jobs::default());
        let file = folder.path().join("heights.png");
        fs::write(&file, "old").unwrap();
        let path = file.clone();
        jobs.start("Export", move |_| {
            export(&World::new(unsound_recipe()), Area::new([0, 0], [256, 256])?, &path, Job::new(threads))?;
            Ok(Outcome::File(path))
        });
        let message = format!("{:#}", wait_for(|| jobs.collect().pop()).err().unwrap());
        assert!(message.starts_with("Export failed: a bug in Farlands"), "{message}");
        assert_eq!((fs::read(file).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"old".into(), 1));
    }
}
