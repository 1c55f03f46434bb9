//! Chooses seeds and sliders' values by picture, with no window.

use bevy_egui::egui::{Key, TextureId, accesskit::Role};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::Variations;
use crate::app::offscreen::SharedOffscreenRenderer;
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, settle, start, wait_for_jobs};
use crate::app::view::MoveCamera;
use crate::lod::good_view;
use crate::picture::{Quality, View};
use crate::recipe::Document;
use crate::terrain::World;

#[test]
fn a_click_takes_a_seed_with_its_view_and_the_page_follows_the_seed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    for label in ["Seeds", "Next", "Take seed 22"] {
        click(explorer, label);
    }
    let recipe = explorer.workbench().recipe().clone();
    assert!(recipe.seed.0 == 22 && explorer.has_regenerated());
    assert_eq!(explorer.pose(), good_view(&World::new(recipe)));
    explorer.get_by_label("Take seed 13");
    explorer.key_press(Key::CloseBracket);
    settle(explorer);
    explorer.get_by_label("Take seed 32");
    click(explorer, "Undo");
    assert_eq!(explorer.workbench().recipe().seed.0, 22);
}

#[test]
fn any_slider_is_chosen_from_its_range() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    explorer.get_by_role_and_label(Role::Slider, "Sea level").click_secondary();
    explorer.run_steps(3);
    click(explorer, "Choose by picture");
    assert!(!explorer.workbench().is_edited());
    click(explorer, "Take sea level 0");
    assert_eq!(explorer.workbench().recipe().sea_level, 0);

    explorer.get_by_role_and_label(Role::ComboBox, "Vary").click();
    settle(explorer);
    explorer.get_by_role_and_label(Role::Button, "Relief").click();
    settle(explorer);
    click(explorer, "Take relief 140");
    assert_eq!(explorer.workbench().recipe().params[1].value, 140.0);
    explorer.open("hash".as_ref());
    settle(explorer);
    assert_eq!(explorer.query_all_by_label_contains("Take seed").count(), 10);
}

/// Waits for the pictures. A cell whose world has a fault has none.
fn pictures(explorer: &mut Explorer) -> Vec<Option<TextureId>> {
    settle(explorer);
    wait_for_jobs(explorer);
    let cells = &explorer.state_of::<Variations>().grid.as_ref().unwrap().cells;
    cells.iter().map(|cell| cell.picture.as_ref().unwrap().as_ref().ok().map(|texture| texture.id())).collect()
}

#[test]
fn the_pictures_are_drawn_again_only_when_another_setting_changes() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let recipe = "height = 32\nsea_level = 0\nfunctions.density = 'level + lift - y'\n\
        params.lift = 1\nparams.level = { value = 4, min = 4, max = 5, whole = true }";
    explorer.workbench().open(Document::new("flat", recipe)).unwrap();
    explorer.app().init_resource::<SharedOffscreenRenderer>();
    explorer.send(MoveCamera::Restore(View { distance: 64.0, detail: 0.0, quality: Quality::Low, ..View::default() }));
    settle(explorer);
    explorer.get_by_role_and_label(Role::Slider, "Level").click_secondary();
    explorer.run_steps(3);
    click(explorer, "Choose by picture");
    let first = pictures(explorer);
    assert!(first.len() == 2 && first.iter().all(Option::is_some), "{first:?}");
    click(explorer, "Take level 5");
    assert_eq!(pictures(explorer), first);
    explorer.workbench().set(&["params", "lift"], 2);
    assert!(pictures(explorer).iter().all(|picture| picture.is_some() && !first.contains(picture)));
}
