use std::fs;

use egui_kittest::kittest::Queryable;

use super::*;
use crate::app::background::Jobs;
use crate::app::film::FilmPath;
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, harness, settle, wait_for_jobs};
use crate::picture::{Quality, Shot, View};
use crate::recipe::Document;

fn start(folder: &tempfile::TempDir) -> Explorer {
    let view = View { distance: 64.0, detail: 32.0, quality: Quality::Low, ..View::default() };
    let builder = egui_kittest::Harness::builder().with_size([1280.0, 720.0]);
    let mut explorer = harness(builder, folder, Document::open("density").unwrap(), view);
    explorer.get_by_label("Camera").click();
    settle(&mut explorer);
    explorer
}

fn click(explorer: &mut Explorer, label: &str) {
    explorer.get_by_label_contains(label).click();
    settle(explorer);
}

#[test]
fn a_path_is_built_from_the_present_view_and_from_screenshots() {
    let folder = tempfile::tempdir().unwrap();
    let wide = View { fov: 100.0, ..View::default() };
    let shot = Shot::new(&Document::open("density").unwrap(), wide.clone(), [2, 2]).unwrap();
    let png = shot.to_png(&crate::picture::Image::from_fn([2, 2], |_, _| [0; 3])).unwrap();
    fs::write(folder.path().join("wide.png"), png).unwrap();
    let explorer = &mut start(&folder);
    click(explorer, "Path");
    for entry in ["The present view", "wide.png"] {
        explorer.get_by_role_and_label(egui::accesskit::Role::ComboBox, "Add a view").click();
        settle(explorer);
        click(explorer, entry);
    }
    let views = &explorer.state_of::<FilmPath>().views;
    assert!(views.len() == 2 && views[0].distance == 64.0 && views[1] == wide);
}

#[test]
fn a_recording_runs_from_where_it_was_started_to_where_it_was_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let explorer = &mut start(&folder);
    click(explorer, "Path");
    click(explorer, "Record");
    explorer.move_to([5.0, 99.0, 5.0]);
    settle(explorer);
    click(explorer, "Stop at");
    let FilmPath { views, recorded_seconds } = explorer.state_of::<FilmPath>();
    assert_eq!((views[0].pose.at, views.last().unwrap().pose.at), ([0.0; 3], [5.0, 99.0, 5.0]));
    assert!(recorded_seconds.is_none());
}

#[test]
fn a_film_is_a_job_that_leaves_nothing_if_it_is_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let films = || {
        let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(names.filter(|name| name != "state"))
    };
    let explorer = &mut start(&folder);
    click(explorer, "Make the film");
    explorer.state_of::<Jobs>().running()[0].control.cancel();
    wait_for_jobs(explorer);
    assert!(explorer.notices()[0].text.contains("cancelled") && films().is_empty());

    explorer.send(FilmForm { seconds: 0.1, size: [32, 18], ..FilmForm::default() }.request());
    wait_for_jobs(explorer);
    assert_eq!(films(), ["density-film-001.png"]);
}
