//! The controls that choose what an export holds. Only those that its format takes are shown.

use bevy_egui::egui::{self, DragValue, Ui};

use crate::app::ui::common::widgets::{biome_height, row};
use crate::export::{Engine, ExportError, ExportOptions, Format, Layer, Resolution, Target, ValueRange};
use crate::inspect::used_functions;
use crate::recipe::Recipe;

const MENU_WIDTH: f32 = 168.0;

pub struct ExportForm {
    pub target: Target,
    layer: Layer,
    /// `None` follows the sea's level.
    y: Option<i32>,
    resolution: Option<Resolution>,
    range: Option<[f32; 2]>,
    /// Whether the tick box "Smooth mesh" is set against the view's style.
    overrides_view: bool,
    was_view_smooth: bool,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            target: Target::File(Format::Glb),
            layer: Layer::Ground,
            y: None,
            resolution: None,
            range: None,
            overrides_view: false,
            was_view_smooth: false,
        }
    }
}

fn describe_target(target: &Target) -> String {
    match target {
        Target::File(Format::Npy) => "A layer, NumPy (.npy)".into(),
        Target::File(Format::Png) => "A layer, 16-bit (.png)".into(),
        Target::File(Format::R16) => "A layer, raw (.r16)".into(),
        Target::File(Format::Glb) => "Mesh, glTF (.glb)".into(),
        Target::File(Format::Vox) => "MagicaVoxel (.vox)".into(),
        Target::File(Format::Csv) => "Objects (.csv)".into(),
        Target::Folder(engine) => format!("A folder for {engine}"),
    }
}

fn describe_resolution(resolution: &Option<Resolution>) -> String {
    match resolution {
        None => "Full".into(),
        Some(Resolution::Scale(_)) => "By scale".into(),
        Some(Resolution::Size([width, depth])) => format!("{width} × {depth} samples"),
    }
}

/// A row with a drop-down menu. `choices` is called only while that is open. Says whether `value` was changed.
fn menu_row<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    value: &mut T,
    choices: impl FnOnce() -> Vec<T>,
    describe: impl Fn(&T) -> String,
) -> bool {
    let mut is_changed = false;
    row(ui, name, help, |ui, label| {
        let menu = egui::ComboBox::from_id_salt(name).selected_text(describe(value)).width(MENU_WIDTH).height(300.0);
        let menu = menu.truncate().show_ui(ui, |ui| {
            for choice in choices() {
                let text = describe(&choice);
                is_changed |= ui.selectable_value(value, choice, text).changed();
            }
        });
        menu.response.labelled_by(label.id);
    });
    is_changed
}

impl ExportForm {
    pub fn show(&mut self, ui: &mut Ui, recipe: &Recipe, is_view_smooth: bool) -> Result<ExportOptions, ExportError> {
        let mut options = ExportOptions::default();
        let targets = || Format::ALL.map(Target::File).into_iter().chain(Engine::ALL.map(Target::Folder)).collect();
        if menu_row(ui, "Format", "What to write", &mut self.target, targets, describe_target) {
            self.resolution = None;
        }
        match self.target {
            Target::File(Format::Glb) => options.is_smooth = self.choose_smooth(ui, is_view_smooth),
            Target::File(_) => {}
            Target::Folder(engine) => options.engine = Some(engine),
        }
        if self.target.takes_layer() {
            self.choose_layer(ui, recipe);
            options.layer = Some(self.layer.clone());
            options.y = self.choose_y(ui, recipe);
        }
        if self.target.takes_resolution() {
            self.choose_resolution(ui, options.engine.and_then(Engine::sides));
            options.resolution = self.resolution;
        }
        if self.target.takes_range() {
            self.choose_range(ui, recipe);
            options.range = self.range.map(|[low, high]| ValueRange::new(low, high)).transpose()?;
        }
        Ok(options)
    }

    fn choose_layer(&mut self, ui: &mut Ui, recipe: &Recipe) {
        let functions = || used_functions(recipe).into_iter().map(|(name, _)| Layer::Function(name.into()));
        let layers = || Layer::BUILT_IN.into_iter().chain(functions()).collect();
        let help = "height is the highest block, which may be a tree. ground is the bare ground, with its fraction";
        menu_row(ui, "Layer", help, &mut self.layer, layers, Layer::to_string);
    }

    /// Shown only for a function or biomes that vary with height.
    fn choose_y(&mut self, ui: &mut Ui, recipe: &Recipe) -> Option<i32> {
        if self.layer == Layer::Biome && recipe.has_biomes_by_height() {
            row(ui, "Height", "Where the biomes are sampled", |ui, _| biome_height(ui, &mut self.y, recipe));
            return self.y;
        }
        let Layer::Function(name) = &self.layer else { return None };
        recipe.function(name).ok().filter(|&function| recipe.graph.varies_y(function))?;
        let mut y = self.y.unwrap_or(recipe.sea_level);
        if row(ui, "At y", "The height at which the function is sampled", |ui, _| ui.add(DragValue::new(&mut y)))
            .changed()
        {
            self.y = Some(y);
        }
        self.y
    }

    /// `sides` are the only sizes that an engine takes.
    fn choose_resolution(&mut self, ui: &mut Ui, sides: Option<&[u32]>) {
        let choices = || {
            let choices = match sides {
                Some(sides) => sides.iter().map(|&side| Resolution::Size([side; 2])).collect(),
                None => vec![Resolution::Scale(4.0), Resolution::Size([513; 2])],
            };
            std::iter::once(None).chain(choices.into_iter().map(Some)).collect()
        };
        let help = "Full is a sample for each block, or for an engine the next size up that it takes";
        menu_row(ui, "Resolution", help, &mut self.resolution, choices, describe_resolution);
        match &mut self.resolution {
            Some(Resolution::Scale(scale)) => {
                row(
                    ui,
                    "Scale",
                    "Blocks from each sample to the next. A mesh rounds it down to a power of two",
                    |ui, _| {
                        ui.add(DragValue::new(scale).range(0.01..=f64::MAX).speed(0.05));
                    },
                );
            }
            Some(Resolution::Size(size)) if sides.is_none() => {
                row(ui, "Samples", "Along x and along z, from corner to corner", |ui, _| {
                    for side in size {
                        ui.add(DragValue::new(side).range(2..=Format::Npy.max_side()));
                    }
                });
            }
            _ => {}
        }
    }

    fn choose_range(&mut self, ui: &mut Ui, recipe: &Recipe) {
        let help = "The values of black and white. A layer of heights spans the world's; all else is measured";
        row(ui, "Range", help, |ui, _| {
            let mut is_automatic = self.range.is_none();
            if ui.checkbox(&mut is_automatic, "Auto").changed() {
                self.range = (!is_automatic).then_some([recipe.min_y, recipe.ceiling() - 1].map(|y| y as f32));
            }
            for end in self.range.iter_mut().flatten() {
                ui.add(DragValue::new(end));
            }
        });
    }

    /// The mesh has the view's style, unless the user has chosen the other since the view's style last changed.
    fn choose_smooth(&mut self, ui: &mut Ui, is_view_smooth: bool) -> bool {
        if is_view_smooth != self.was_view_smooth {
            self.was_view_smooth = is_view_smooth;
            self.overrides_view = false;
        }
        let mut is_smooth = is_view_smooth != self.overrides_view;
        let help = "Writes the surface as two triangles for each column, in place of the faces of blocks";
        if ui.checkbox(&mut is_smooth, "Smooth mesh").on_hover_text(help).changed() {
            self.overrides_view = !self.overrides_view;
        }
        is_smooth
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn the_mesh_follows_the_view_until_it_is_told_otherwise() {
        let show =
            |ui: &mut Ui, (export, view, mesh): &mut (ExportForm, bool, bool)| *mesh = export.choose_smooth(ui, *view);
        let mut panel = Harness::new_ui_state(show, (ExportForm::default(), false, false));
        for (is_view_smooth, clicks, is_mesh_smooth) in
            [(true, 0, true), (true, 1, false), (false, 0, false), (false, 1, true)]
        {
            panel.state_mut().1 = is_view_smooth;
            for _ in 0..clicks {
                panel.get_by_label("Smooth mesh").click();
            }
            panel.run_steps(3);
            assert_eq!(panel.state().2, is_mesh_smooth);
        }
    }
}
