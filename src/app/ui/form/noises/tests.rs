//! Tests of the controls of a noise.

use std::fs;

use bevy_egui::egui::{self, accesskit::Role};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, harness, settle};
use crate::noise::{CellularReturnType, ImageFilter, NoiseOptions, NoiseSource, WarpFractal, grey_png};
use crate::picture::View;
use crate::recipe::Document;

/// An explorer that shows the controls of a noise with these keys.
fn start(folder: &TempDir, noise: &str) -> Explorer {
    let path = folder.path().join("world.toml");
    fs::write(&path, format!("functions.density = '70 + 30 * land(x, y, z) - y'\n[noises.land]\n{noise}\n")).unwrap();
    let builder = egui_kittest::Harness::builder().with_size(egui::vec2(1280.0, 2000.0));
    let mut explorer = harness(builder, folder, Document::open(path).unwrap(), View::default());
    for label in ["Noises", "Land"] {
        click(&mut explorer, label);
    }
    explorer
}

fn tick(explorer: &mut Explorer, label: &str) {
    explorer.get_by_role_and_label(Role::CheckBox, label).click();
    settle(explorer);
}

fn choose(explorer: &mut Explorer, label: &str, name: &str) {
    explorer.get_by_role_and_label(Role::ComboBox, label).click();
    settle(explorer);
    click(explorer, name);
}

fn source(explorer: &mut Explorer) -> NoiseSource {
    assert_eq!(explorer.workbench().error(), None);
    explorer.workbench().recipe().noises[0].source.clone()
}

#[test]
fn options_are_turned_on_and_off_again() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder, "kind = 'fnl:cellular'\nwavelength = 100");
    let switches = ["Stretch", "Repeat", "Domain warp"];
    for label in switches {
        tick(explorer, label);
    }
    click(explorer, "Ping-pong");
    choose(explorer, "Return type", "cell-value");
    choose(explorer, "Warp fractal", "progressive");
    let NoiseSource::Fractal { options, .. } = source(explorer) else { panic!("not a fractal") };
    assert_eq!((options.period, options.fast.ping_pong_strength), (Some([512.0; 2]), Some(2.0)));
    assert_eq!(options.fast.cellular.return_type, CellularReturnType::CellValue);
    assert_eq!(options.fast.warp.map(|warp| (warp.amplitude, warp.fractal)), Some((50.0, WarpFractal::Progressive)));
    explorer.get_by_role_and_label(Role::Slider, "Wavelength y");

    for label in switches {
        tick(explorer, label);
    }
    choose(explorer, "Kind", "gradient");
    let NoiseSource::Fractal { settings, options } = source(explorer) else { panic!("not a fractal") };
    assert_eq!((settings.wavelength, *options), (100.0, NoiseOptions::default()));
}

#[test]
fn the_kind_image_asks_for_a_file_before_it_changes_anything() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder, "kind = 'gradient'\nwavelength = 100");
    choose(explorer, "Kind", "image");
    settle(explorer);
    assert!(explorer.query_all_by_label_contains("Image (.png, .r16)").next().is_some());
    assert!(!explorer.workbench().is_edited());
}

#[test]
fn an_image_is_reloaded_and_a_damaged_one_leaves_the_last_world() {
    let folder = TempDir::new().unwrap();
    let image = folder.path().join("land.png");
    fs::write(&image, grey_png([1, 1], &[0])).unwrap();
    let explorer = &mut start(&folder, "kind = 'image'\nfile = 'land.png'\narea = [0, 0, 9, 9]");
    choose(explorer, "Filter", "cubic");
    assert!(matches!(source(explorer), NoiseSource::Image(image) if image.filter == ImageFilter::Cubic));

    let white = grey_png([1, 1], &[u16::MAX]);
    for (bytes, is_faulty, grey) in [(&white[..40], true, 0.0), (&white[..], false, 1.0)] {
        fs::write(&image, bytes).unwrap();
        explorer.reload();
        assert_eq!(explorer.workbench().error().is_some(), is_faulty);
        assert_eq!(explorer.workbench().recipe().noises[0].noise.sample(0.0, None, 0.0), grey);
    }
}
