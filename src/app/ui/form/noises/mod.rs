//! Controls for each noise of a world, whatever its kind.

mod entry;
mod fastnoise_lite;
mod fractal;
mod image;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::InMut;
use bevy_egui::egui::{self, Color32, ColorImage, Id, TextureHandle, Ui};

use self::entry::{Entry, NumbersRow, list_row, number_list};
use super::linked_file::FileKind;
use super::sliders::{RecipeForm, pack_slider};
use crate::app::ui::common::widgets::{row, section, tail, title};
use crate::datapack::without_namespace;
use crate::noise::{FastKind, FastOptions, Noise, NoiseKind, NoiseOptions, NoiseSource, Style, Styling};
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
        let blocks_across = match &noise.source {
            NoiseSource::Image(image) => image.longer_side(),
            _ => WAVELENGTHS_SHOWN * default.noise.wavelength(),
        };
        thumbnail(ui, corner, noise, blocks_across);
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
    let table = &["noises", noise.name.as_str()];
    let entry = &Entry { table, current: noise, default };
    // The text may name another kind than the last valid world has, while the file that was chosen is faulty.
    let written_kind = form.workbench.document().value(&entry.key("kind")).and_then(Value::as_str);
    let is_image = written_kind == Some(NoiseSource::IMAGE_KIND);
    kind(ui, form, entry, is_image);
    if is_image {
        image::file(ui, form, &noise.name);
        if let NoiseSource::Image(current) = &noise.source {
            let default = if let NoiseSource::Image(default) = &default.source { default } else { current };
            image::placement(ui, form, &Entry { table, current, default });
        }
        return ui.add_space(4.0);
    }

    match &noise.source {
        NoiseSource::Fractal { settings, options } => {
            let default_options = &options_of(default);
            let settings = Entry { table, current: settings, default: &default.source.nearest_fractal() };
            let options = Entry { table, current: &**options, default: default_options };
            let fast = Entry { table, current: &options.current.fast, default: &default_options.fast };
            if settings.current.kind == NoiseKind::Fast(FastKind::Cellular) {
                fastnoise_lite::cellular(ui, form, &fast);
            }
            fractal::wavelength(ui, form, &settings, &options);
            fractal::octaves(ui, form, &settings);
            let is_fast = matches!(settings.current.kind, NoiseKind::Fast(_));
            style(ui, form, entry, is_fast);
            if is_fast {
                fastnoise_lite::options(ui, form, &fast, settings.default.wavelength);
            }
            fractal::period(ui, form, &options, settings.current.wavelength);
        }
        NoiseSource::Normal { .. } => {
            for slider in recipe.sliders.iter().filter(|slider| slider.key[..2] == *table) {
                pack_slider(ui, form, slider, defaults);
            }
            style(ui, form, entry, false);
        }
        NoiseSource::Image(_) => return,
    }
    offset(ui, form, entry);
    let help = "Fixes this noise while the world's seed changes. Leave it empty to follow the world's";
    entry.seed(ui, form, "Own seed", help, noise.source.seed().filter(|_| noise.has_own_seed));
    copy_as_code(ui, form, noise);
}

fn options_of(noise: &NamedNoise) -> NoiseOptions {
    match &noise.source {
        NoiseSource::Fractal { options, .. } => **options,
        NoiseSource::Normal { .. } | NoiseSource::Image(_) => NoiseOptions::default(),
    }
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
        ui.weak(format!("{}, {blocks_across:.0} blocks across", noise.source.kind_name()));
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

fn kind(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<NamedNoise>, is_image: bool) {
    let help = "What the octaves are made of. gradient, hash and minecraft are fast. The fnl kinds are \
                FastNoiseLite's and the noise-rs kinds the noise crate's, which are slower. An image is a mask or \
                a heightmap of your own";
    let noise = entry.current;
    let current = if is_image { NoiseSource::IMAGE_KIND } else { noise.source.kind_name() };
    match list_row(ui, "Kind", help, NoiseSource::kind_names(), [current, entry.default.source.kind_name()]) {
        Some(NoiseSource::IMAGE_KIND) => {
            let noise = noise.clone();
            form.choose_file(FileKind::IMAGE, move |document, link| document.set_noise_image(&noise, link));
        }
        Some(kind) => form.workbench.change(|document| document.set_noise_kind(noise, kind)),
        None => {}
    }
}

fn style(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<NamedNoise>, has_ping_pong: bool) {
    let help = "What becomes of each octave before they are summed. ridged folds it into sharp crests, as for \
                mountains, billowy into round lumps, as for dunes, and ping-pong many times over";
    let [current, default] = [entry.current, entry.default].map(style_name);
    let names = Style::ALL.into_iter().map(|(name, _)| name).chain(has_ping_pong.then_some(FastOptions::PING_PONG));
    let mut chosen = None;
    row(ui, "Style", help, |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal_wrapped(|ui| {
            for name in names {
                if ui.selectable_label(name == current, title(name)).on_hover_text(help).clicked() {
                    chosen = Some(name);
                }
            }
        });
    });
    let Some(chosen) = chosen else { return };
    let key = entry.key("style");
    let can_omit_key = chosen == Style::ALL[0].0 && chosen == default;
    form.workbench.change(|document| {
        if chosen != FastOptions::PING_PONG {
            document.unset(&entry.key("ping_pong_strength"))?;
        }
        if can_omit_key { document.unset(&key) } else { document.set(&key, chosen) }
    });
}

fn style_name(noise: &NamedNoise) -> &'static str {
    if options_of(noise).fast.ping_pong_strength.is_some() {
        return FastOptions::PING_PONG;
    }
    Style::ALL.into_iter().find(|&(_, style)| style == noise.styling.style).expect("every style has a name").0
}

fn offset(ui: &mut Ui, form: &mut RecipeForm, entry: &Entry<NamedNoise>) {
    let row = NumbersRow {
        name: "Offset",
        help: "Added to x, y and z, in blocks. Larger slides the pattern west, down or north. Drag, or click to type",
        parts: ["Along x", "Along y", "Along z"],
        range: Styling::OFFSETS,
        step: entry.current.noise.wavelength() / 100.0,
        default: entry.default.styling.offset,
    };
    let Some(offset) = row.show(ui, entry.current.styling.offset) else { return };
    let key = entry.key("offset");
    let can_omit_key = offset == [0.0; 3] && offset == row.default;
    form.workbench
        .change(|document| if can_omit_key { document.unset(&key) } else { document.set(&key, number_list(offset)) });
}

fn copy_as_code(ui: &mut Ui, form: &mut RecipeForm, noise: &NamedNoise) {
    let code = || noise.source.code(noise.styling).unwrap_or_default();
    let button = ui.button("Copy as code").on_hover_ui(|ui| {
        ui.set_max_width(560.0);
        ui.label("Copies these lines of Rust, which make the same noise in your own program");
        ui.monospace(code().trim_end());
    });
    if button.clicked() {
        ui.ctx().copy_text(code());
        form.notifier.info(format!("Copied the code for {}", noise.name));
    }
    ui.add_space(4.0);
}
