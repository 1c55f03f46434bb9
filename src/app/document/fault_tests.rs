//! When the disk or a worker lets the explorer down, the user is told and the edits stay.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::tests::{start, with_file};
use super::*;
use crate::app::background::{JobFinished, Jobs};
use crate::app::testing::Driver;
use crate::export::{Area, Job, export};
use crate::picture::{Image, Shot, View};
use crate::terrain::World;
use crate::terrain::tests::unsound_recipe;

fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    loop {
        if let Some(found) = look() {
            return found;
        }
        std::thread::yield_now();
    }
}

fn wait_for_notice(app: &mut App) -> String {
    wait_for(|| {
        app.update();
        app.notices().pop()
    })
    .text
}

fn edit(app: &mut App, seed: i64) {
    app.workbench().set(&["seed"], seed);
    app.update();
}

fn restored_seed(folder: &TempDir) -> i64 {
    let mut app = start(folder, "density".as_ref());
    app.restore_newest_draft();
    app.workbench().recipe().seed.0
}

/// The one file with this extension among the drafts, once it has been written.
fn wait_for_file(folder: &TempDir, extension: &str) -> PathBuf {
    wait_for(|| {
        let mut files = fs::read_dir(folder.path().join("state/drafts")).ok()?.flatten().map(|entry| entry.path());
        files.find(|file| file.extension().is_some_and(|found| found == extension))
    })
}

fn count_drafts(folder: &TempDir) -> usize {
    PersistentState::open(folder.path().join("state")).recoverable_drafts().len()
}

#[test]
fn a_draft_is_offered_only_once_its_explorer_has_ended() {
    let (folder, _, mut app) = with_file();
    edit(&mut app, 7);
    let draft = wait_for_file(&folder, "json");
    let lock = wait_for_file(&folder, "lock");
    assert_eq!(count_drafts(&folder), 0);
    drop(app);
    assert!(count_drafts(&folder) == 1 && !lock.exists());

    // A crash leaves the lock's file, with no lock on it.
    fs::write(&lock, "").unwrap();
    assert!(count_drafts(&folder) == 1 && !lock.exists());

    // 0.1.0 named a draft after its process, and took no lock.
    fs::rename(&draft, draft.with_file_name("00001798900000000000-4242.json")).unwrap();
    assert_eq!(restored_seed(&folder), 7);
}

#[test]
fn a_draft_that_was_deleted_under_its_explorer_is_written_again() {
    let (folder, _, mut app) = with_file();
    edit(&mut app, 7);
    fs::remove_file(wait_for_file(&folder, "json")).unwrap();
    drop(app);
    assert_eq!(restored_seed(&folder), 7);
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_a_draft() {
    use std::os::unix::fs::MetadataExt;

    let (folder, _, mut app) = with_file();
    edit(&mut app, 7);
    assert_eq!(fs::metadata(wait_for_file(&folder, "json")).unwrap().mode() & 0o077, 0);
}

#[test]
fn a_settings_folder_that_cannot_be_written_is_reported_and_caught_up_on() {
    let folder = TempDir::new().unwrap();
    let obstacle = folder.path().join("state");
    let copy = folder.path().join("copy.toml");
    fs::write(&obstacle, "").unwrap();
    let mut app = start(&folder, "density".as_ref());
    edit(&mut app, 7);
    let message = wait_for_notice(&mut app);
    assert!(message.contains("cannot write") && message.contains("unsaved edits"), "{message}");

    app.save(&copy);
    assert!(fs::read_to_string(&copy).unwrap().contains("seed = 7"));
    edit(&mut app, 8);
    fs::remove_file(obstacle).unwrap();
    drop(app);
    assert_eq!(PersistentState::open(folder.path().join("state")).recent(), [copy]);
    assert_eq!(restored_seed(&folder), 8);
}

#[test]
fn corrupt_settings_are_reported_and_set_aside_and_harm_no_draft() {
    let (folder, _, mut app) = with_file();
    edit(&mut app, 7);
    drop(app);
    let state = folder.path().join("state");
    for garbage in [&b""[..], b"{\"recent\": [\"/a", b"{\"bookmarks\": 3}", b"\0\xff\xfe"] {
        let files = [state.join("state.json"), state.join("drafts/9.json")];
        for file in &files {
            fs::write(file, garbage).unwrap();
        }
        let failures = PersistentState::open(state.clone()).take_failures();
        assert_eq!(failures.len(), files.len());
        for (file, failure) in files.iter().zip(failures) {
            let kept = file.with_extension("damaged");
            assert!(failure.to_string().ends_with(kept.to_str().unwrap()));
            assert_eq!(fs::read(kept).unwrap(), garbage);
        }
    }
    assert_eq!(restored_seed(&folder), 7);
}

#[cfg(unix)]
#[test]
fn a_save_never_writes_into_the_file_so_a_kill_cannot_leave_half_of_it() {
    let (folder, file, mut app) = with_file();
    let before = fs::read(&file).unwrap();
    let same_file = folder.path().join("link");
    fs::hard_link(&file, &same_file).unwrap();
    edit(&mut app, 7);
    app.save(&file);
    assert!(fs::read(file).unwrap() != before && fs::read(same_file).unwrap() == before);
}

#[test]
fn a_save_that_fails_is_reported_and_the_edits_stay() {
    let (folder, file, mut app) = with_file();
    edit(&mut app, 7);
    app.save(&file.join("beneath a file.toml"));
    assert!(app.notices()[0].text.starts_with("cannot save") && app.workbench().is_edited());
    app.update();
    drop(app);
    assert_eq!(restored_seed(&folder), 7);
}

#[test]
fn the_screenshot_that_is_open_is_not_saved_or_exported_over() {
    let (folder, _, mut app) = with_file();
    let file = folder.path().join("shot.png");
    let shot = Shot::new(app.workbench().document(), View::default(), [2, 2]).unwrap();
    let png = shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap();
    fs::write(&file, &png).unwrap();
    app.open(&file);

    app.save(&file);
    assert!(app.notices().last().unwrap().text.contains("would replace the input"));
    let world = World::new(app.workbench().recipe().clone());
    let error = export(&world, Area::new([0, 0], [16, 16]).unwrap(), &file, Job::new(1)).unwrap_err();
    assert!(error.to_string().contains("would replace the input"));
    assert_eq!(fs::read(file).unwrap(), png);
}

#[test]
fn an_export_whose_workers_panic_is_reported_and_keeps_the_old_file() {
    for threads in [1, 3] {
        let (_state_folder, _, mut app) = with_file();
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("heights.png");
        fs::write(&file, "old").unwrap();
        let path = file.clone();
        app.state_of::<Jobs>().start("Export", move |_| {
            export(&World::new(unsound_recipe()), Area::new([0, 0], [256, 256])?, &path, Job::new(threads))?;
            Ok(JobFinished::File(path))
        });
        let message = wait_for_notice(&mut app);
        assert!(message.starts_with("Export failed: a bug in Farlands"), "{message}");
        assert_eq!((fs::read(file).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"old".into(), 1));
    }
}
