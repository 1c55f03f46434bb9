//! Neither the user's edits nor their file's are ever lost.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::picture::Shot;

const RECIPE: &str = "seed = 1\nsea_level = 40\n[functions]\ndensity = '50 - y'\n";

pub(super) fn start(folder: &TempDir, world: &Path) -> Session {
    let workbench = Workbench::new(Document::open(world).unwrap()).unwrap();
    Session::new(workbench, View::default(), folder.path().into(), Memory::open(folder.path().join("state")))
}

pub(super) fn with_file() -> (TempDir, PathBuf, Session) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("world.toml");
    fs::write(&file, RECIPE).unwrap();
    let session = start(&folder, &file);
    (folder, file, session)
}

#[test]
fn a_file_that_is_broken_in_an_editor_is_not_saved_over() {
    let (_folder, file, mut session) = with_file();
    fs::write(&file, format!("{RECIPE}half = ")).unwrap();
    session.workbench.reload();
    session.workbench.set(&["seed"], 2);
    session.save(&file);
    assert!(session.workbench.error().is_some() && fs::read_to_string(&file).unwrap().ends_with("half = "));

    fs::write(&file, format!("{RECIPE}half = 0.5\n")).unwrap();
    session.workbench.reload();
    session.save(&file);
    assert_eq!(fs::read_to_string(&file).unwrap(), RECIPE.replace("seed = 1", "seed = 2") + "half = 0.5\n");
    assert!(session.workbench.error().is_none());
}

#[test]
fn a_draft_is_restored_on_top_of_newer_changes_to_its_file() {
    let (folder, file, mut session) = with_file();
    session.workbench.set(&["seed"], 2);
    session.keep_draft();
    drop(session);
    let newer = RECIPE.replace("40", "55 # deeper");
    fs::write(&file, &newer).unwrap();
    let mut session = start(&folder, "density".as_ref());
    session.restore_draft(0);
    assert_eq!(session.workbench.document().text(), newer.replace("seed = 1", "seed = 2"));
}

#[test]
fn undo_past_a_save_is_an_unsaved_edit_of_the_same_file() {
    let (folder, _, mut session) = with_file();
    let copy = folder.path().join("copy.toml");
    session.workbench.set(&["seed"], 2);
    session.save(&copy);
    assert!(!session.workbench.is_edited());
    session.workbench.undo();
    let document = session.workbench.document();
    assert!(session.workbench.is_edited() && (document.text(), document.path()) == (RECIPE, Some(&*copy)));
}

#[test]
fn a_faulty_recipe_is_not_saved_and_its_draft_is_the_last_good_one() {
    let (folder, file, mut session) = with_file();
    session.workbench.set(&["seed"], 2);
    session.workbench.set(&["height"], 7);
    session.save(&file);
    session.keep_draft();
    drop(session);
    assert_eq!(fs::read_to_string(&file).unwrap(), RECIPE);
    let mut session = start(&folder, &file);
    session.restore_draft(0);
    assert_eq!(session.workbench.recipe().seed.0, 2);
}

#[test]
fn a_pinned_pack_keeps_the_digest_of_the_files_that_made_it() {
    let folder = TempDir::new().unwrap();
    let (loose, pack) = (folder.path().join("flat.json"), concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires"));
    fs::write(&loose, "0.5").unwrap();
    let mut document = Document::open(pack).unwrap();
    document.add_packs(&[&loose]).unwrap();
    let mut workbench = Workbench::new(document).unwrap();
    let pinned = Arc::clone(workbench.shown());
    let record = |world: &Checked| Shot::new(&world.portable, View::default(), [2, 2]).unwrap();
    let before = record(&pinned);
    fs::write(&loose, "-0.5").unwrap();
    workbench.reload();
    assert!(record(&pinned) == before && record(workbench.good()) != before);
}
