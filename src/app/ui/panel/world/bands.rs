//! The section "Colour bands", which colours any world by height.

use std::ops::RangeInclusive;

use bevy::prelude::InMut;
use bevy_egui::egui::{self, Ui};

use crate::app::ui::common::widgets::{SliderRow, row, section, swatch, text_box};
use crate::app::ui::form::{RecipeForm, setting};
use crate::recipe::{Band, Bands, EqualBands, Height, Recipe, Value, hex_colour};

/// The colours of an atlas: shore, lowland, forest, upland, rock and snow.
const ATLAS: [[u8; 3]; 6] =
    [[216, 200, 144], [106, 160, 72], [56, 112, 56], [176, 152, 88], [128, 104, 88], [242, 245, 250]];

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let worlds = form.worlds();
    section(ui, "Colour bands", false, |ui| controls(ui, &mut form, worlds.recipe(), worlds.defaults()));
}

fn controls(ui: &mut Ui, form: &mut RecipeForm, recipe: &Recipe, defaults: &Recipe) {
    let bands = &recipe.bands;
    let mut is_on = !bands.strata.is_empty();
    let help = "Colours the ground by its height, in place of its soil and rock";
    if ui.checkbox(&mut is_on, "Colour by height").on_hover_text(help).changed() {
        match (bands.list.is_empty(), is_on) {
            (true, _) => form.workbench.change(|document| document.set_equal_bands(&default_bands(recipe))),
            (false, true) => form.workbench.change(|document| document.unset(&["bands", "enabled"])),
            (false, false) => form.workbench.set(&["bands", "enabled"], false),
        }
    }
    if bands.strata.is_empty() {
        return;
    }
    let mut keeps_soil = bands.keeps_soil;
    let help = "Leaves the grass, sand and snow where they are, so that the bands show as strata in bare rock";
    if ui.checkbox(&mut keeps_soil, "Keep the soil").on_hover_text(help).changed() {
        form.workbench.set(&["bands", "keep_soil"], keeps_soil);
    }
    height_mode(ui, form, bands);
    let heights = f64::from(recipe.min_y)..=recipe.ceiling().into();
    match &bands.equal {
        Some(own) => equal_band_controls(
            ui,
            form,
            own,
            &defaults.bands.equal.clone().unwrap_or_else(|| default_bands(recipe)),
            heights,
        ),
        None => band_list(ui, form, &bands.list, *heights.start()),
    }
}

/// What a world gets when its bands are first turned on.
fn default_bands(recipe: &Recipe) -> EqualBands {
    let shore = recipe.sea_level.clamp(recipe.min_y, recipe.ceiling() - 16);
    let from = f64::from(shore - 8).into();
    let to = f64::from(shore + (recipe.ceiling() - shore) * 5 / 8).into();
    EqualBands { count: 12, from, to, colours: ATLAS.into() }
}

fn height_mode(ui: &mut Ui, form: &mut RecipeForm, bands: &Bands) {
    row(ui, "Heights", "How the heights of the bands are chosen", |ui, _| {
        let is_equal = bands.equal.is_some();
        let help = "Bands of one thickness, coloured along a gradient";
        if ui.selectable_label(is_equal, "Equal").on_hover_text(help).clicked() && !is_equal {
            form.workbench.change(|document| document.set_equal_bands(&EqualBands::resembling(&bands.list)));
        }
        let help = "Each band with a height, a colour and a name of its own";
        if ui.selectable_label(!is_equal, "One by one").on_hover_text(help).clicked() && is_equal {
            form.workbench.change(|document| document.set_band_list(&bands.list));
        }
    });
}

fn equal_band_controls(
    ui: &mut Ui,
    form: &mut RecipeForm,
    own: &EqualBands,
    default: &EqualBands,
    heights: RangeInclusive<f64>,
) {
    let help = "Larger gives more and thinner bands";
    let range = 1.0..=Bands::MAX_COUNT as f64;
    let slider = SliderRow { name: "Bands", help, range, default: default.count as f64, is_whole: true };
    setting(ui, form, &["bands", "count"], &slider, own.count as f64);
    let ends = [
        (
            "from",
            "From",
            "Larger starts the bands higher. The first goes on down to the floor",
            &own.from,
            &default.from,
        ),
        ("to", "To", "Larger ends the bands higher. The last goes on up to the ceiling", &own.to, &default.to),
    ];
    for (key, name, help, height, default) in ends {
        let slider = SliderRow { name, help, range: heights.clone(), default: default.y, is_whole: false };
        setting(ui, form, &["bands", key], &slider, height.y);
    }
    gradient(ui, form, own);
}

fn gradient(ui: &mut Ui, form: &mut RecipeForm, own: &EqualBands) {
    let mut colours = own.colours.clone();
    row(
        ui,
        "Gradient",
        "The colours from the lowest band to the highest. Changing them regenerates nothing",
        |ui, _| {
            ui.vertical(|ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    for colour in &mut colours {
                        *colour = swatch(ui, *colour).unwrap_or(*colour);
                    }
                    if small_button(ui, "−", "Remove the last colour", colours.len() > 1) {
                        colours.pop();
                    }
                    if small_button(ui, "+", "Add a colour", colours.len() < Bands::MAX_COUNT) {
                        colours.extend_from_within(colours.len() - 1..);
                    }
                });
            });
        },
    );
    if colours != own.colours {
        form.workbench.set(&["bands", "colours"], Value::from_iter(colours.into_iter().map(hex_colour)));
    }
}

/// A row for each band, with the highest at the top.
fn band_list(ui: &mut Ui, form: &mut RecipeForm, before: &[Band], floor: f64) {
    let mut bands = before.to_vec();
    for index in (0..before.len()).rev() {
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                band_values(ui, form, before, index);
                band_buttons(ui, &mut bands, index, floor);
            })
        });
    }
    if bands != before {
        form.workbench.change(|document| document.set_band_list(&bands));
    }
}

fn band_values(ui: &mut Ui, form: &mut RecipeForm, bands: &[Band], index: usize) {
    let band = &bands[index];
    let number = index.to_string();
    let key = |name| ["bands", "list", number.as_str(), name];
    if let Some(colour) = swatch(ui, band.colour) {
        form.workbench.set(&key("colour"), hex_colour(colour));
    }
    let label = ui
        .add_sized([14.0, 18.0], egui::Label::new(egui::RichText::new((index + 1).to_string()).weak()))
        .on_hover_text("The band's number, then its name, which is only a reminder");
    if let Some(name) = text_box(ui, &label, &band.name, 90.0) {
        form.workbench.set(&key("name"), name);
    }
    let label = ui.weak("<").on_hover_text("The band has the blocks below this height, down to the next band");
    let lowest = index.checked_sub(1).map_or(f64::MIN, |index| bands[index].below.y);
    let highest = bands.get(index + 1).map_or(f64::MAX, |band| band.below.y.max(lowest));
    let mut y = band.below.y;
    let height = egui::DragValue::new(&mut y).range(lowest..=highest).clamp_existing_to_range(false);
    let height = height.speed(0.5).max_decimals(0).update_while_editing(false);
    let help = match &band.below.formula {
        Some(formula) => format!("It follows {formula}. Drag or type to make it a fixed height"),
        None => "Larger makes the band reach higher. Drag, or click to type".into(),
    };
    if ui.add(height).labelled_by(label.id).on_hover_text(help).changed() && y != band.below.y && y.is_finite() {
        form.workbench.set(&key("below"), &Height::from(y));
    }
}

/// The buttons that move, split and remove a band.
fn band_buttons(ui: &mut Ui, bands: &mut Vec<Band>, index: usize, floor: f64) {
    let count = bands.len();
    ui.spacing_mut().button_padding.x = 3.0;
    let up = small_button(ui, "⏶", "Swap colour and name with the band above", index + 1 < count);
    let down = small_button(ui, "⏷", "Swap colour and name with the band below", index > 0);
    if up || down {
        let other = if down { index - 1 } else { index + 1 };
        // The heights stay where they are.
        let [a, b] = bands.get_disjoint_mut([index, other]).expect("a button is disabled where there is no neighbour");
        std::mem::swap(&mut a.colour, &mut b.colour);
        std::mem::swap(&mut a.name, &mut b.name);
    }
    if small_button(ui, "+", "Add a band, by splitting this one", count < Bands::MAX_COUNT) {
        let Band { below, colour, .. } = &bands[index];
        let bottom = index.checked_sub(1).map_or(floor.min(below.y), |index| bands[index].below.y);
        let middle = bottom.midpoint(below.y).floor().max(bottom);
        let darker = colour.map(|channel| channel - channel / 5);
        bands.insert(index, Band { below: middle.into(), colour: darker, name: String::new() });
    }
    if small_button(ui, "×", "Remove this band", count > 1) {
        bands.remove(index);
    }
}

fn small_button(ui: &mut Ui, symbol: &str, help: &str, is_enabled: bool) -> bool {
    let button = ui.add_enabled(is_enabled, egui::Button::new(symbol).frame_when_inactive(false).small());
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_enabled, help));
    button.on_hover_text(help).clicked()
}
