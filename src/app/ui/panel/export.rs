//! The section "Export".

use bevy::prelude::{InMut, Local, MessageWriter, Res};
use bevy_egui::egui::{self, Ui};

use crate::app::document::Workbench;
use crate::app::export::ExportKind;
use crate::app::notices::Notifier;
use crate::app::ui::common::widgets::{row, section};
use crate::app::ui::windows::files::{FileCommand, save_as_pack_button};
use crate::app::view::CurrentView;
use crate::export::{Area, Format};

pub struct ExportForm {
    format: Format,
    size: [i64; 2],
    /// The lowest corner. `None` keeps the area centred on the camera.
    corner: Option<[i64; 2]>,
    /// Whether the tick box "Smooth mesh" is set against the view's style.
    overrides_view: bool,
    was_view_smooth: bool,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self { format: Format::Glb, size: [512; 2], corner: None, overrides_view: false, was_view_smooth: false }
    }
}

fn describe(format: Format) -> &'static str {
    match format {
        Format::Npy => "Heights, NumPy (.npy)",
        Format::Png => "Heights, 16-bit (.png)",
        Format::R16 => "Heights, raw (.r16)",
        Format::Glb => "Mesh, glTF (.glb)",
        Format::Vox => "MagicaVoxel (.vox)",
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut form: Local<ExportForm>,
    view: CurrentView,
    workbench: Res<Workbench>,
    mut files: MessageWriter<FileCommand>,
    mut notifier: Notifier,
) {
    section(ui, "Export", false, |ui| {
        let view = view.get();
        form.choose_format(ui);
        let is_smooth = form.format == Format::Glb && form.choose_smooth(ui, view.smooth);
        let corner = form.choose_area(ui, view.pose.at);
        ui.horizontal(|ui| {
            let mut follows = form.corner.is_none();
            ui.checkbox(&mut follows, "Round the camera").on_hover_text("Keeps the area centred on the camera");
            form.corner = if follows { None } else { Some(corner) };
            if ui.button("Export…").on_hover_text("Choose a file, and write it in the background").clicked()
                && let Some(area) = notifier.report(Area::new(corner, form.size))
            {
                let kind = ExportKind::Terrain { area, is_smooth };
                files.write(FileCommand::Export { kind, extension: form.format.extension() });
            }
        });
        if workbench.recipe().source.is_none() {
            save_as_pack_button(ui, workbench.recipe(), &mut files);
        }
    });
}

impl ExportForm {
    fn choose_format(&mut self, ui: &mut Ui) {
        row(ui, "Format", "What kind of file to write", |ui, _| {
            let choice = egui::ComboBox::from_id_salt("format").selected_text(describe(self.format)).width(168.0);
            choice.show_ui(ui, |ui| {
                for format in Format::ALL {
                    ui.selectable_value(&mut self.format, format, describe(format));
                }
            });
        });
    }

    /// Returns the area's lowest corner.
    fn choose_area(&mut self, ui: &mut Ui, [camera_x, _, camera_z]: [f64; 3]) -> [i64; 2] {
        row(ui, "Width, depth", "Larger exports more land. Both are in blocks", |ui, _| {
            for side in &mut self.size {
                ui.add(egui::DragValue::new(side).range(1..=self.format.max_side()).speed(4));
            }
        });
        let centred = [camera_x as i64 - self.size[0] / 2, camera_z as i64 - self.size[1] / 2];
        let mut corner = self.corner.unwrap_or(centred);
        row(ui, "From X, Z", "The corner with the lowest x and z", |ui, _| {
            for axis in 0..2 {
                if ui.add(egui::DragValue::new(&mut corner[axis])).changed() {
                    self.corner = Some(corner);
                }
            }
        });
        corner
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
