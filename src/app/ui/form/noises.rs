//! Controls for each noise of a world, whatever its kind.

use std::sync::Arc;

use bevy::prelude::InMut;
use bevy_egui::egui::{self, Color32, ColorImage, Id, TextureHandle, Ui};

use super::sliders::{RecipeForm, pack_slider, setting};
use crate::app::ui::common::widgets::{SliderRow, reset_button, row, section, tail, text_box, title};
use crate::datapack::without_namespace;
use crate::noise::{Noise, NoiseSettings, Octaves, Seed, Style, Styling};
use crate::recipe::{NamedNoise, Recipe, Value};

/// The size in points of the picture beside a noise's name.
const THUMBNAIL: [usize; 2] = [72, 22];
/// The size in points of the picture that hovering shows.
const PICTURE: [usize; 2] = [192, 192];
/// The room that each row keeps at its end for a reset button.
const RESET_WIDTH: f32 = 26.0;
/// The width of both pictures, in wavelengths of the noise's default settings.
const WAVELENGTHS_SHOWN: f64 = 5.0;

/// The panel's section "Noises".
pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let worlds = form.worlds();
    section(ui, "Noises", false, |ui| folders(ui, &mut form, worlds.recipe(), worlds.defaults()));
}

/// A folder for each noise.
fn folders(ui: &mut Ui, form: &mut RecipeForm, recipe: &Recipe, defaults: &Recipe) {
    for noise in &recipe.noises {
        let default = defaults.noises.iter().find(|other| other.name == noise.name).unwrap_or(noise);
        let name = noise.pack_id.as_ref().map_or_else(|| title(&noise.name), |id| tail(without_namespace(id), 24));
        ui.spacing_mut().interact_size.y = THUMBNAIL[1] as f32;
        let folder = egui::CollapsingHeader::new(name).id_salt(&noise.name).show_unindented(ui, |ui| {
            ui.reset_style();
            controls(ui, form, [noise, default], recipe, defaults);
        });
        let header = folder.header_response;
        let corner = egui::pos2(ui.max_rect().right() - RESET_WIDTH - THUMBNAIL[0] as f32, header.rect.top());
        thumbnail(ui, corner, noise, WAVELENGTHS_SHOWN * default.noise.wavelength());
        if !noise.help.is_empty() {
            header.on_hover_text(&noise.help);
        }
    }
}

pub fn controls(
    ui: &mut Ui,
    form: &mut RecipeForm,
    [noise, default]: [&NamedNoise; 2],
    recipe: &Recipe,
    defaults: &Recipe,
) {
    kind(ui, form, noise, default);
    if let Octaves::Fractal(settings) = &noise.octaves {
        fractal(ui, form, &noise.name, settings, &default.octaves);
    }
    let is_own = |key: &[String]| key[..2] == ["noises", &noise.name];
    for slider in recipe.sliders.iter().filter(|slider| is_own(&slider.key)) {
        pack_slider(ui, form, slider, defaults);
    }
    style(ui, form, noise, default.styling.style);
    offset(ui, form, noise, default);
    seed(ui, form, noise);
    copy_as_code(ui, form, noise);
}

fn thumbnail(ui: &Ui, corner: egui::Pos2, noise: &NamedNoise, blocks_across: f64) {
    let area = egui::Rect::from_min_size(corner, THUMBNAIL.map(|points| points as f32).into());
    if !ui.is_rect_visible(area) {
        return;
    }
    let id = Id::new(("thumbnail", &noise.name));
    picture(ui, id, &noise.noise, THUMBNAIL, blocks_across).paint_at(ui, area);
    ui.interact(area, id, egui::Sense::hover()).on_hover_ui(|ui| {
        ui.add(picture(ui, Id::new("large noise"), &noise.noise, PICTURE, blocks_across));
        ui.weak(format!("{}, {blocks_across:.0} blocks across", noise.octaves.kind_name()));
    });
}

/// The noise from above. It is kept under `id`, and drawn again only when it changes.
fn picture(ui: &Ui, id: Id, noise: &Arc<Noise>, points: [usize; 2], blocks_across: f64) -> egui::Image<'static> {
    let size = points.map(|points| (points as f32 * ui.pixels_per_point().min(2.0)).ceil() as usize);
    let content = Id::new((noise, size, blocks_across.to_bits()));
    let kept = ui.data(|data| data.get_temp::<(Id, TextureHandle)>(id)).filter(|(shown, _)| *shown == content);
    let (_, texture) = kept.unwrap_or_else(|| {
        let greys = noise.preview(size, blocks_across / size[0] as f64);
        let image = ColorImage::new(size, greys.into_iter().map(Color32::from_gray).collect());
        let drawn = (content, ui.ctx().load_texture("noise", image, egui::TextureOptions::LINEAR));
        ui.data_mut(|data| data.insert_temp(id, drawn.clone()));
        drawn
    });
    egui::Image::new((texture.id(), points.map(|points| points as f32).into())).corner_radius(3)
}

fn kind(ui: &mut Ui, form: &mut RecipeForm, noise: &NamedNoise, default: &NamedNoise) {
    let help = "What the octaves are made of. gradient, hash and minecraft are fast. The fnl kinds are \
                FastNoiseLite's and the noise-rs kinds the noise crate's, which are slower";
    let before = noise.octaves.kind_name();
    let default = default.octaves.kind_name();
    let mut kind = before;
    row(ui, "Kind", help, |ui, label| {
        let choice = egui::ComboBox::from_id_salt("kind").selected_text(kind).width(152.0).height(400.0);
        let options = |ui: &mut Ui| {
            for name in Octaves::kind_names() {
                ui.selectable_value(&mut kind, name, name);
            }
        };
        choice.show_ui(ui, options).response.labelled_by(label.id).on_hover_text(help);
        if reset_button(ui, before != default, "kind", default) {
            kind = default;
        }
    });
    if kind != before {
        form.workbench.change(|document| document.set_noise_kind(noise, kind));
    }
}

fn fractal(ui: &mut Ui, form: &mut RecipeForm, name: &str, settings: &NoiseSettings, default: &Octaves) {
    let default = match default {
        Octaves::Fractal(settings) => *settings,
        Octaves::Normal { settings: normal, .. } => NoiseSettings::resembling(normal, settings.kind, settings.seed),
    };
    let mut slider = |field: &str, help, range, value_of: fn(&NoiseSettings) -> f64| {
        let row =
            SliderRow { name: &title(field), help, range, default: value_of(&default), is_whole: field == "octaves" };
        setting(ui, form, &["noises", name, field], &row, value_of(settings));
    };
    let help = "Larger gives broader features. It is their width in blocks";
    slider("wavelength", help, default.wavelength / 10.0..=default.wavelength * 10.0, |noise| noise.wavelength);
    slider("octaves", "Larger adds finer and finer detail", 1.0..=12.0, |noise| noise.octaves.into());
    let help = "Larger makes the fine detail stronger, and so the land rougher";
    slider("persistence", help, 0.0..=1.0, |noise| noise.persistence);
    let help = "Larger makes each octave finer still than the one before";
    slider("lacunarity", help, 1.0..=4.0, |noise| noise.lacunarity);
}

fn style(ui: &mut Ui, form: &mut RecipeForm, noise: &NamedNoise, default: Style) {
    row(ui, "Style", "What becomes of each octave before they are summed", |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, style) in Style::ALL {
            let help = match style {
                Style::Plain => "Each octave as it is",
                Style::Ridged => "Each octave folded into sharp crests, as for mountains",
                Style::Billowy => "Each octave folded into round lumps, as for dunes and clouds",
            };
            if ui.selectable_label(noise.styling.style == style, title(name)).on_hover_text(help).clicked() {
                let key = ["noises", &noise.name, "style"];
                let can_omit_key = style == Style::default() && style == default;
                form.workbench
                    .change(|document| if can_omit_key { document.unset(&key) } else { document.set(&key, name) });
            }
        }
    });
}

fn offset(ui: &mut Ui, form: &mut RecipeForm, noise: &NamedNoise, default: &NamedNoise) {
    let help = "Added to x, y and z, in blocks. Larger slides the pattern west, down or north. Drag, or click to type";
    let before = noise.styling.offset;
    let usual = default.styling.offset;
    let mut offset = before;
    let step = noise.noise.wavelength() / 100.0;
    row(ui, "Offset", help, |ui, _| {
        ui.spacing_mut().interact_size.x = 46.0;
        for (blocks, axis) in offset.iter_mut().zip(["x", "y", "z"]) {
            let field = egui::DragValue::new(blocks).range(Styling::OFFSETS).speed(step).update_while_editing(false);
            let field = field.custom_formatter(|blocks, _| blocks.to_string());
            ui.add(field).on_hover_text(format!("Along {axis}. {help}"));
        }
        if reset_button(ui, before != usual, "offset", &format!("{usual:?}")) {
            offset = usual;
        }
    });
    if offset != before && offset.iter().all(|blocks| blocks.is_finite()) {
        let key = ["noises", &noise.name, "offset"];
        let can_omit_key = offset == [0.0; 3] && offset == usual;
        form.workbench.change(|document| {
            if can_omit_key { document.unset(&key) } else { document.set(&key, Value::from_iter(offset)) }
        });
    }
}

fn seed(ui: &mut Ui, form: &mut RecipeForm, noise: &NamedNoise) {
    let help = "Fixes this noise while the world's seed changes. Leave it empty to follow the world's";
    let key = ["noises", &noise.name, "seed"];
    row(ui, "Own seed", help, |ui, label| {
        let shown = if noise.has_own_seed { noise.octaves.seed().0.to_string() } else { String::new() };
        match text_box(ui, label, &shown, 144.0).map(|text| Seed::from_text(&text)) {
            Some(Some(seed)) => form.workbench.set(&key, seed.0),
            Some(None) => form.workbench.change(|document| document.unset(&key)),
            None => {}
        }
    });
}

fn copy_as_code(ui: &mut Ui, form: &mut RecipeForm, noise: &NamedNoise) {
    let button = ui.button("Copy as code").on_hover_ui(|ui| {
        ui.set_max_width(560.0);
        ui.label("Copies these lines of Rust, which make the same noise in your own program");
        ui.monospace(noise.octaves.code(noise.styling).trim_end());
    });
    if button.clicked() {
        ui.ctx().copy_text(noise.octaves.code(noise.styling));
        form.notifier.info(format!("Copied the code for {}", noise.name));
    }
    ui.add_space(4.0);
}
