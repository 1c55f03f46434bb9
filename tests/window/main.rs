//! Drives the real window under Xvfb. Each screenshot carries the recipe and the camera, which is
//! how these tests see what their input did.
#![cfg(test)]
#![cfg(all(feature = "app", target_os = "linux"))]

#[path = "../common/mod.rs"]
mod common;
mod desktop;
mod soak;

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use common::Sandbox;
use desktop::Desktop;
use farlands::picture::{Image, Shot};
use farlands::recipe::Document;

const CAMERA: &str = "--size 640x480 --at 0,140,0 --look 0,20";
/// Places are in a window of that size, where the toolbar takes two rows.
const SEED_BOX: [u32; 2] = [180, 99];
const DICE_BUTTON: [u32; 2] = [274, 99];
/// On the rail of one of the recipe's sliders.
const SLIDER: [u32; 2] = [140, 262];
const RESTORE_BUTTON: [u32; 2] = [38, 119];
const LANDSCAPE: [u32; 2] = [450, 250];

fn slider_values(shot: &Shot) -> Vec<f64> {
    shot.document(None).unwrap().check().unwrap().params.iter().map(|param| param.value).collect()
}

fn copy_example_pack(to: &Path) {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires");
    assert!(Command::new("cp").arg("-r").arg(example).arg(to).status().unwrap().success());
}

fn drag_slider(desktop: &mut Desktop) {
    // All at once, so that it falls within one frame.
    desktop.act(&format!("mousemove {} {} mousedown 1 mousemove 560 400 mouseup 1", SLIDER[0], SLIDER[1]));
}

#[test]
fn fly_move_a_slider_and_take_a_screenshot() {
    let sandbox = Sandbox::new();
    let desktop = &mut Desktop::start(&sandbox, &format!("density {CAMERA}"), 1.0);
    let (start, _) = desktop.screenshot();
    desktop.act("keydown w sleep 0.5 keyup w keydown space sleep 0.3 keyup space");
    let (flown, flown_picture) = desktop.screenshot();
    assert!(flown.view.pose.at[2] > 1.0 && flown.view.pose.at[0].abs() < 0.01, "{:?}", flown.view.pose);

    drag_slider(desktop);
    desktop.act("mousemove 60 330 click 5 click 4");
    let (tuned, tuned_picture) = desktop.screenshot();
    assert!(slider_values(&tuned) != slider_values(&start) && tuned_picture != flown_picture);
    assert_eq!(tuned.view, flown.view);

    // The screenshot is the finished view, with no panel: just what `shot` makes of it.
    sandbox.run("shot new/shots/density-003.png -o again.png").unwrap();
    assert!(
        std::fs::read(sandbox.path("again.png")).unwrap()
            == std::fs::read(sandbox.path("new/shots/density-003.png")).unwrap()
    );

    desktop.act("key ctrl+z key r key F1");
    assert!(desktop.screenshot() == (flown, flown_picture));
}

/// The share of the pixels in these columns that visibly differ. It leaves out the top rows, where A and B have labels.
fn share_unlike(a: &Image, b: &Image, columns: Range<u32>) -> f64 {
    let places: Vec<_> = columns.flat_map(|x| (60..a.size[1]).map(move |y| (x, y))).collect();
    let differs = |&&(x, y): &&(u32, u32)| a.pixel(x, y).iter().zip(b.pixel(x, y)).any(|(a, b)| a.abs_diff(b) > 6);
    places.iter().filter(differs).count() as f64 / places.len() as f64
}

#[test]
fn the_window_shows_what_a_screenshot_does_for_one_world_and_for_a_and_b() {
    const SIZE: [u32; 2] = [640, 480];
    const LEFT_OF_WIPE: Range<u32> = 0..360;
    const RIGHT_OF_WIPE: Range<u32> = 410..640;
    let sandbox = Sandbox::new();
    let desktop = &mut Desktop::start(&sandbox, &format!("density {CAMERA}"), 1.0);
    desktop.act("key F1");
    let window_a = desktop.pixels(SIZE);
    desktop.act("key bracketright");
    let window_b = desktop.pixels(SIZE);
    desktop.act("key p key bracketleft");
    let b_beside_a = desktop.pixels(SIZE);
    desktop.act("key f");
    let only_pinned = desktop.pixels(SIZE);

    let [a, b] = ["", "--seed 4"].map(|seed| {
        let options = "--distance 400 --detail 64 --quality low -o expected.png";
        sandbox.run(&format!("shot density {seed} {CAMERA} {options}")).unwrap();
        Image::from_png(std::io::Cursor::new(std::fs::read(sandbox.path("expected.png")).unwrap())).unwrap()
    });
    for columns in [LEFT_OF_WIPE, RIGHT_OF_WIPE] {
        assert!(share_unlike(&a, &b, columns) > 0.2, "the two worlds must be easy to tell apart");
    }
    let cases = [
        ("one world", &window_a, &a, 0..640),
        ("after an edit", &window_b, &b, 0..640),
        ("the pinned half", &b_beside_a, &b, LEFT_OF_WIPE),
        ("the tuned half", &b_beside_a, &a, RIGHT_OF_WIPE),
        ("the pinned world alone", &only_pinned, &b, 0..640),
    ];
    for (case, window, expected, columns) in cases {
        let share = share_unlike(window, expected, columns);
        assert!(share < 0.02, "{case}: {share} of the pixels differ");
    }
}

#[test]
fn g_drops_to_the_ground_and_a_wall_stops_the_walk() {
    let sandbox = Sandbox::new();
    let recipe = "sea_level = 0\nfunctions.density = 'if(z > 1.5, 70, 60) - y'";
    std::fs::write(sandbox.path("wall.toml"), recipe).unwrap();
    let desktop = &mut Desktop::start(&sandbox, "wall.toml --size 640x480 --at 0.5,90,0.5 --look 0,0", 1.0);
    desktop.act("key g");
    assert_eq!(desktop.screenshot().0.view.pose.at, [0.5, 61.62, 0.5]);
    desktop.act("keydown w sleep 2 keyup w");
    let [_, y, z] = desktop.screenshot().0.view.pose.at;
    assert!(y == 61.62 && z > 0.5 && z < 1.71, "{y} {z}");
}

#[test]
fn typing_and_losing_the_focus_leave_the_camera_still() {
    let sandbox = Sandbox::new();
    let desktop = &mut Desktop::start(&sandbox, &format!("density {CAMERA}"), 1.0);
    desktop.click(SEED_BOX);
    ["key ctrl+a", "type wasd", "key Return"].into_iter().for_each(|keys| desktop.act(keys));
    let (typed, _) = desktop.screenshot();
    assert_eq!(
        (typed.document(None).unwrap().check().unwrap().seed.0, typed.view.pose.at),
        (3_642_011, [0.0, 140.0, 0.0])
    );

    let turn = |desktop: &mut Desktop| {
        let before = desktop.screenshot().0.view.pose.yaw;
        desktop.act("mousemove_relative 30 0 sleep 0.2 mousemove_relative 30 0");
        desktop.screenshot().0.view.pose.yaw - before
    };
    desktop.click(LANDSCAPE);
    assert!(turn(desktop) > 1.0);

    // If the key stuck, the explorer would never fall asleep.
    let root = desktop.xdotool("search --maxdepth 0 --name .*");
    desktop.act(&format!("keydown w sleep 0.2 windowfocus {root}"));
    desktop.act(&format!("keyup w windowfocus {}", desktop.window));
    assert_eq!(turn(desktop), 0.0);
    desktop.click(LANDSCAPE);
    assert!(turn(desktop) > 1.0);
}

#[test]
fn input_after_a_rest_counts_from_its_own_moment_and_in_its_order() {
    let sandbox = Sandbox::new();
    let desktop = &mut Desktop::start(&sandbox, &format!("density {CAMERA}"), 1.0);
    let seed = |shot: &Shot| shot.document(None).unwrap().check().unwrap().seed.0;
    // The press and the release fall in frames of their own, and the rest must not count as time between them.
    desktop.act(&format!("mousemove {} {}", DICE_BUTTON[0], DICE_BUTTON[1]));
    desktop.act("sleep 2 click 1");
    let (rolled, _) = desktop.screenshot();
    assert_ne!(seed(&rolled), Document::open("density").unwrap().check().unwrap().seed.0);

    desktop.click(SEED_BOX);
    desktop.act("key --delay 0 ctrl+a w a s d Return");
    let (typed, _) = desktop.screenshot();
    assert_eq!((seed(&typed), typed.view.pose), (3_642_011, rolled.view.pose));
}

#[test]
fn alt_is_released_while_shift_is_down() {
    let sandbox = Sandbox::new();
    let desktop = &mut Desktop::start(&sandbox, &format!("density {CAMERA}"), 1.0);
    desktop.click(SEED_BOX);
    desktop.act("key ctrl+a 1 2 3 keydown Alt_L keydown Shift_L keyup Alt_L keyup Shift_L key BackSpace Return");
    assert_eq!(desktop.screenshot().0.document(None).unwrap().check().unwrap().seed.0, 12);
}

#[test]
fn every_press_of_a_burst_makes_a_screenshot() {
    let sandbox = Sandbox::new();
    let desktop = &mut Desktop::start(&sandbox, "density --size 64x48", 1.0);
    desktop.act("key --delay 2 --repeat 12 F2");
    assert_eq!(std::fs::read_dir(sandbox.path("new/shots")).unwrap().count(), 12);
}

#[test]
fn screenshots_have_every_pixel_at_any_scale_factor_and_after_minimising() {
    for scale_factor in [1.5, 2.0] {
        let sandbox = Sandbox::new();
        let desktop = &mut Desktop::start(&sandbox, "density --size 400x300", scale_factor);
        let window = desktop.window.clone();
        assert_eq!(desktop.screenshot().1.size, [400, 300]);
        for step in ["windowunmap ID", "windowmap ID", "windowsize ID 1 1", "windowsize ID 900 700", "windowfocus ID"] {
            desktop.act(&step.replace("ID", &window));
        }
        assert_eq!(desktop.screenshot().1.size, [900, 700]);
    }
}

#[test]
fn edits_survive_a_crash() {
    let sandbox = Sandbox::new();
    let mut desktop = Desktop::start(&sandbox, &format!("density {CAMERA}"), 1.0);
    drag_slider(&mut desktop);
    let (before, _) = desktop.screenshot();
    drop(desktop);

    let desktop = &mut Desktop::start(&sandbox, "--size 640x480", 1.0);
    desktop.click(RESTORE_BUTTON);
    assert_eq!(desktop.screenshot().0.document(None), before.document(None));
}

#[test]
fn with_no_display_it_says_what_to_do() {
    let (code, message) = Sandbox::new().run("").unwrap_err();
    assert!(code == 1 && message.contains("farlands shot") && !message.contains("panicked"), "{message}");
}

#[test]
fn a_saved_file_is_reloaded_and_a_broken_one_changes_nothing() {
    let sandbox = Sandbox::new();
    const REST: &str =
        "noises.hills = { kind = 'gradient', wavelength = 50 }\nfunctions.density = 'ground + 5 * hills(x, z) - y'";
    let save_by_renaming = |ground: &str| {
        std::fs::write(sandbox.path("draft"), format!("params.ground = {ground}\n{REST}")).unwrap();
        std::fs::rename(sandbox.path("draft"), sandbox.path("world.toml")).unwrap();
    };
    save_by_renaming("70");
    let desktop = &mut Desktop::start(&sandbox, &format!("world.toml --seed 5 {CAMERA}"), 1.0);
    for (saved, shown) in [("80", 80.0), ("oops", 80.0), ("90", 90.0)] {
        save_by_renaming(saved);
        desktop.act("sleep 0.2");
        let (shot, _) = desktop.screenshot();
        let seed = shot.document(None).unwrap().check().unwrap().seed.0;
        assert_eq!((slider_values(&shot), seed, shot.view.pose.at), (vec![shown], 5, [0.0, 140.0, 0.0]));
    }
}

#[test]
fn a_pack_is_reloaded_when_one_of_its_files_is_saved() {
    let sandbox = Sandbox::new();
    copy_example_pack(&sandbox.path("spires"));
    let desktop = &mut Desktop::start(&sandbox, "spires --size 640x480 --at 0,330,0 --look 0,60", 1.0);
    let (before, picture_before) = desktop.screenshot();
    std::fs::write(sandbox.path("spires/data/spires/worldgen/density_function/land.json"), "0.1").unwrap();
    desktop.act("sleep 0.2");
    let (after, picture_after) = desktop.screenshot();
    assert!(picture_after != picture_before && after.view == before.view);
}
