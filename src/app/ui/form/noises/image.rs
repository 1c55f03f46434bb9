//! The controls of a noise of the kind `image`.

use std::path::Path;

use bevy_egui::egui::Ui;

use super::entry::{Entry, NumbersRow, number_list};
use crate::app::ui::form::RecipeForm;
use crate::app::ui::form::linked_file::{FileKind, file_row};
use crate::noise::{ImageFilter, ImageSettings};
use crate::recipe::{Value, is_raw_image};

/// The file, and its size if it has no header. These go by the document's text, so that they can mend a fault.
pub(super) fn file(ui: &mut Ui, form: &mut RecipeForm, name: &str) {
    let [file_key, size_key] = ["file", "size"].map(|field| ["noises", name, field]);
    file_row(ui, form, &file_key, FileKind::IMAGE);

    let document = form.workbench.document();
    let is_raw = document.value(&file_key).and_then(Value::as_str).is_some_and(|link| is_raw_image(Path::new(link)));
    if !is_raw && document.value(&size_key).is_none() {
        return;
    }
    let side = |index| document.value(&["noises", name, "size", index]).and_then(Value::as_integer).unwrap_or(0) as f64;
    let row = NumbersRow {
        name: "Pixels",
        help: "The size of a .r16 file. Leave both at 0 for a square one",
        parts: ["Width", "Height"],
        range: 0.0..=f64::from(u32::MAX),
        step: 1.0,
        default: [0.0; 2],
    };
    match row.show(ui, ["0", "1"].map(side)) {
        Some([0.0, 0.0]) => form.workbench.change(|document| document.unset(&size_key)),
        Some(size) => form.workbench.set(&size_key, number_list(size.map(f64::round))),
        None => {}
    }
}

pub(super) fn placement(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<ImageSettings>) {
    let [x, z, width, depth] = entry.current.area;
    let [usual_x, usual_z, usual_width, usual_depth] = entry.default.area;
    let step = (entry.current.longer_side() / 256.0).ceil();
    let corner = NumbersRow {
        name: "Corner",
        help: "Where the image's top left corner lies, in blocks. Drag, or click to type",
        parts: ["x", "z"],
        range: ImageSettings::CORNERS,
        step,
        default: [usual_x, usual_z],
    };
    let size = NumbersRow {
        name: "Size",
        help: "How many blocks the image covers. Its edge pixels go on outwards. Drag, or click to type",
        parts: ["Width", "Depth"],
        range: ImageSettings::SIDES,
        step,
        default: [usual_width, usual_depth],
    };
    if let Some([x, z]) = corner.show(ui, [x, z]) {
        form.workbench.set(&entry.key("area"), number_list([x, z, width, depth]));
    }
    if let Some([width, depth]) = size.show(ui, [width, depth]) {
        form.workbench.set(&entry.key("area"), number_list([x, z, width, depth]));
    }
    let help = "How pixels are blended. cubic leaves no creases where a pixel is many blocks wide";
    entry.choice(ui, form, "filter", help, &ImageFilter::ALL, |image| image.filter);
}
