//! The controls that only the `fnl:` kinds have.

use bevy_egui::egui::Ui;

use super::entry::{Entry, switch_row};
use super::fractal::{LACUNARITY_HELP, OCTAVES_HELP, PERSISTENCE_HELP};
use crate::app::ui::form::sliders::{RecipeForm, number_value};
use crate::noise::{Cellular, DomainWarp, FastOptions, WarpFractal};

const ROTATION_HELP: &str = "Turns the lattice of 3D samples, to hide it. improve-xz-planes suits terrain";
/// The amplitude of a new warp, in wavelengths.
const USUAL_WARP: f64 = 0.5;

pub(super) fn cellular(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<FastOptions>) {
    let help = "How the distance to a cell's point is measured, which shapes the cells";
    entry.choice(ui, form, "distance", help, &Cellular::DISTANCES, |options| options.cellular.distance);
    let help = "cell-value is flat in each cell, distance makes pits, and distance2-sub marks the borders";
    entry.choice(ui, form, "return_type", help, &Cellular::RETURN_TYPES, |options| options.cellular.return_type);
    let help = "Larger makes the cells less regular. At 0 they are a grid";
    entry.slider(ui, form, "jitter", help, 0.0..=1.0, |options| options.cellular.jitter);
}

pub(super) fn options(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<FastOptions>, wavelength: f64) {
    if entry.current.ping_pong_strength.is_some() {
        let strength =
            |options: &FastOptions| options.ping_pong_strength.unwrap_or(FastOptions::USUAL_PING_PONG_STRENGTH);
        entry.slider(ui, form, "ping_pong_strength", "Larger folds each octave more often", 0.5..=5.0, strength);
    }
    let help = "Larger smooths the low ground, and leaves the high ground rough";
    entry.slider(ui, form, "weighted_strength", help, 0.0..=1.0, |options| options.weighted_strength);
    entry.choice(ui, form, "rotation", ROTATION_HELP, &FastOptions::ROTATIONS, |options| options.rotation);

    let table = entry.key("warp");
    let usual = DomainWarp::new(USUAL_WARP * wavelength, wavelength);
    match switch_row(ui, "Domain warp", "Bends the pattern with a second noise", entry.current.warp.is_some()) {
        Some(true) => form.workbench.change(|document| {
            document.set(&[&table[..], &["amplitude"]].concat(), number_value(usual.amplitude))?;
            document.set(&[&table[..], &["wavelength"]].concat(), number_value(usual.wavelength))
        }),
        Some(false) => form.workbench.change(|document| document.unset(&table)),
        None => {
            if let Some(current) = &entry.current.warp {
                warp(ui, form, &Entry { table: &table, current, default: &entry.default.warp.unwrap_or(usual) });
            }
        }
    }
}

fn warp(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<DomainWarp>) {
    let wavelength = entry.default.wavelength;
    entry.choice(ui, form, "type", "What the warp is made of", &DomainWarp::KINDS, |warp| warp.kind);
    let help = "Larger bends the pattern further. It is about the farthest that a point moves, in blocks";
    entry.slider(ui, form, "amplitude", help, 0.0..=3.0 * wavelength, |warp| warp.amplitude);
    let help = "Larger gives broader bends. It is their width in blocks";
    entry.slider(ui, form, "wavelength", help, wavelength / 10.0..=wavelength * 10.0, |warp| warp.wavelength);
    let help = "With progressive, each octave of the warp bends the next. With independent, they are summed";
    entry.choice(ui, form, "fractal", help, &WarpFractal::ALL, |warp| warp.fractal);
    if entry.current.fractal != WarpFractal::None {
        entry.slider(ui, form, "octaves", OCTAVES_HELP, 1.0..=8.0, |warp| warp.octaves.into());
        entry.slider(ui, form, "persistence", PERSISTENCE_HELP, 0.0..=1.0, |warp| warp.persistence);
        entry.slider(ui, form, "lacunarity", LACUNARITY_HELP, 1.0..=4.0, |warp| warp.lacunarity);
    }
    entry.choice(ui, form, "rotation", ROTATION_HELP, &FastOptions::ROTATIONS, |warp| warp.rotation);
    entry.seed(ui, form, "Warp seed", "Leave it empty to follow the noise's seed", entry.current.seed);
}
