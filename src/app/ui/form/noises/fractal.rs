//! The controls of a noise whose octaves are in geometric series.

use bevy_egui::egui::Ui;

use super::entry::{Entry, NumbersRow, number_list, switch_row};
use crate::app::ui::common::widgets::SliderRow;
use crate::app::ui::form::sliders::{RecipeForm, number_value, setting};
use crate::noise::{NoiseOptions, NoiseSettings};

pub(super) const OCTAVES_HELP: &str = "Larger adds finer and finer detail";
pub(super) const PERSISTENCE_HELP: &str = "Larger makes the fine detail stronger, and so the land rougher";
pub(super) const LACUNARITY_HELP: &str = "Larger makes each octave finer still than the one before";
/// A new period is at least this many wavelengths.
const WAVELENGTHS_IN_PERIOD: f64 = 4.0;

pub(super) fn octaves(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<NoiseSettings>) {
    entry.slider(ui, form, "octaves", OCTAVES_HELP, 1.0..=12.0, |noise| noise.octaves.into());
    entry.slider(ui, form, "persistence", PERSISTENCE_HELP, 0.0..=1.0, |noise| noise.persistence);
    entry.slider(ui, form, "lacunarity", LACUNARITY_HELP, 1.0..=4.0, |noise| noise.lacunarity);
}

/// One wavelength, or one for each axis.
pub(super) fn wavelength(
    ui: &mut Ui,
    form: &mut RecipeForm,
    settings: &Entry<NoiseSettings>,
    options: &Entry<NoiseOptions>,
) {
    let key = settings.key("wavelength");
    let help = "Larger gives broader features. It is their width in blocks";
    let around = |default: f64| default / 10.0..=default * 10.0;
    let current = options.current.wavelengths.unwrap_or([settings.current.wavelength; 3]);
    // Three equal wavelengths are read as one, so only the text tells.
    let is_per_axis = form.workbench.document().value(&key).is_some_and(|value| value.is_array());
    if is_per_axis {
        let defaults = options.default.wavelengths.unwrap_or([settings.default.wavelength; 3]);
        for (axis, name) in ["Wavelength x", "Wavelength y", "Wavelength z"].into_iter().enumerate() {
            let default = defaults[axis];
            let row = SliderRow { name, help, range: around(default), default, is_whole: false };
            setting(ui, form, &[&key[..], &[&axis.to_string()]].concat(), &row, current[axis]);
        }
    } else {
        settings.slider(ui, form, "wavelength", help, around(settings.default.wavelength), |noise| noise.wavelength);
    }
    match switch_row(ui, "Stretch", "Gives x, y and z a wavelength each, as for ridges or flat layers", is_per_axis) {
        Some(true) => form.workbench.set(&key, number_list(current)),
        Some(false) => form.workbench.set(&key, number_value(settings.current.wavelength)),
        None => {}
    }
}

pub(super) fn period(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<NoiseOptions>, wavelength: f64) {
    let key = entry.key("period");
    // A power of 2, as the sides of heightmaps are.
    let usual = (WAVELENGTHS_IN_PERIOD * wavelength).log2().ceil().exp2().min(*NoiseOptions::PERIODS.end());
    match switch_row(
        ui,
        "Repeat",
        "Makes the noise repeat along x and z, for terrain that tiles",
        entry.current.period.is_some(),
    ) {
        Some(true) => form.workbench.set(&key, number_value(usual)),
        Some(false) => form.workbench.change(|document| document.unset(&key)),
        None => {}
    }
    let Some(period) = entry.current.period else { return };
    let row = NumbersRow {
        name: "Period",
        help: "After how many blocks the noise repeats. Drag, or click to type",
        parts: ["Along x", "Along z"],
        range: NoiseOptions::PERIODS,
        step: (usual / 256.0).ceil(),
        default: entry.default.period.unwrap_or([usual; 2]),
    };
    if let Some([x, z]) = row.show(ui, period) {
        form.workbench.set(&key, if x == z { number_value(x) } else { number_list([x, z]) });
    }
}
