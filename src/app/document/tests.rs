//! Neither the user's edits nor their file's are ever lost.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::*;
use crate::app::testing::{Driver, headless_app};
use crate::picture::{Shot, View};
use crate::recipe::Document;

const RECIPE: &str = "seed = 1\nsea_level = 40\n[functions]\ndensity = '50 - y'\n";

pub(super) fn start(folder: &TempDir, world: &Path) -> App {
    let mut app = headless_app(folder, Document::open(world).unwrap(), View::default());
    app.update();
    app
}

pub(super) fn with_file() -> (TempDir, PathBuf, App) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("world.toml");
    fs::write(&file, RECIPE).unwrap();
    let app = start(&folder, &file);
    (folder, file, app)
}

#[test]
fn a_file_that_is_broken_in_an_editor_is_not_saved_over() {
    let (_folder, file, mut app) = with_file();
    fs::write(&file, format!("{RECIPE}half = ")).unwrap();
    app.workbench().reload();
    app.workbench().set(&["seed"], 2);
    app.save(&file);
    assert!(app.workbench().error().is_some() && fs::read_to_string(&file).unwrap().ends_with("half = "));

    fs::write(&file, format!("{RECIPE}half = 0.5\n")).unwrap();
    app.workbench().reload();
    app.save(&file);
    assert_eq!(fs::read_to_string(&file).unwrap(), RECIPE.replace("seed = 1", "seed = 2") + "half = 0.5\n");
    assert!(app.workbench().error().is_none());
}

#[test]
fn a_draft_is_restored_on_top_of_newer_changes_to_its_file() {
    let (folder, file, mut app) = with_file();
    app.workbench().set(&["seed"], 2);
    app.update();
    drop(app);
    let newer = RECIPE.replace("40", "55 # deeper");
    fs::write(&file, &newer).unwrap();
    let mut app = start(&folder, "density".as_ref());
    app.restore_newest_draft();
    assert_eq!(app.workbench().document().text(), newer.replace("seed = 1", "seed = 2"));
}

#[test]
fn undo_past_a_save_is_an_unsaved_edit_of_the_same_file() {
    let (folder, _, mut app) = with_file();
    let copy = folder.path().join("copy.toml");
    app.workbench().set(&["seed"], 2);
    app.save(&copy);
    assert!(!app.workbench().is_edited());
    app.workbench().undo();
    assert!(app.workbench().is_edited());
    let document = app.workbench().document();
    assert_eq!((document.text(), document.path()), (RECIPE, Some(&*copy)));
}

#[test]
fn a_faulty_recipe_is_not_saved_and_its_draft_is_the_last_good_one() {
    let (folder, file, mut app) = with_file();
    app.workbench().set(&["seed"], 2);
    app.workbench().set(&["height"], 7);
    app.save(&file);
    app.update();
    drop(app);
    assert_eq!(fs::read_to_string(&file).unwrap(), RECIPE);
    let mut app = start(&folder, &file);
    app.restore_newest_draft();
    assert_eq!(app.workbench().recipe().seed.0, 2);
}

#[test]
fn a_pinned_pack_keeps_the_digest_of_the_files_that_made_it() {
    let folder = TempDir::new().unwrap();
    let loose = folder.path().join("flat.json");
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires");
    fs::write(&loose, "0.5").unwrap();
    let mut document = Document::open(pack).unwrap();
    document.add_packs(&[&loose]).unwrap();
    let mut workbench = Workbench::new(document).unwrap();
    let pinned = Arc::clone(workbench.shown());
    let record = |world: &CheckedWorld| Shot::new(&world.portable, View::default(), [2, 2]).unwrap();
    let before = record(&pinned);
    fs::write(&loose, "-0.5").unwrap();
    workbench.reload();
    assert!(record(&pinned) == before && record(workbench.good()) != before);
}
