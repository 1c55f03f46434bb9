//! Exports from the panel.

use bevy_egui::egui::{self, Ui};

use super::files::Files;
use super::widgets::{row, section};
use crate::app::session::{Outcome, Session};
use crate::export::{Area, Format, Job, export, export_smooth};
use crate::terrain::World;

pub struct Export {
    format: Format,
    size: [i64; 2],
    /// The lowest corner. `None` keeps the area centred on the camera.
    corner: Option<[i64; 2]>,
    /// Whether a mesh is smooth where the view is not, or of blocks where it is.
    is_unlike_view: bool,
    was_view_smooth: bool,
}

impl Default for Export {
    fn default() -> Self {
        Self { format: Format::Glb, size: [512; 2], corner: None, is_unlike_view: false, was_view_smooth: false }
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

impl Export {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, files: &mut Files) {
        section(ui, "Export", false, |ui| {
            row(ui, "Format", "What kind of file to write", |ui, _| {
                let choice = egui::ComboBox::from_id_salt("format").selected_text(describe(self.format)).width(168.0);
                choice.show_ui(ui, |ui| {
                    Format::ALL.map(|format| ui.selectable_value(&mut self.format, format, describe(format)))
                });
            });
            let is_smooth = self.format == Format::Glb && self.choose_smooth(ui, session.view.smooth);
            row(ui, "Width, depth", "Larger exports more land. Both are in blocks", |ui, _| {
                let most = self.format.max_side();
                self.size.iter_mut().for_each(|side| _ = ui.add(egui::DragValue::new(side).range(1..=most).speed(4)));
            });
            let camera = [0, 2].map(|axis| session.view.pose.at[axis] as i64);
            let mut corner = self.corner.unwrap_or([0, 1].map(|axis| camera[axis] - self.size[axis] / 2));
            let mut follows = self.corner.is_none();
            row(ui, "From X, Z", "The corner with the lowest x and z", |ui, _| {
                corner.iter_mut().for_each(|blocks| follows &= !ui.add(egui::DragValue::new(blocks)).changed());
            });
            ui.horizontal(|ui| {
                ui.checkbox(&mut follows, "Round the camera").on_hover_text("Keeps the area centred on the camera");
                self.corner = (!follows).then_some(corner);
                if ui.button("Export…").on_hover_text("Choose a file, and write it in the background").clicked()
                    && let Some(area) = session.report(Area::new(corner, self.size).map_err(Into::into))
                {
                    files.ask_where(session, self.format.extension(), move |session, path| {
                        start(session, area, is_smooth, path.into())
                    });
                }
            });
            if session.workbench.recipe().source.is_none() {
                files.pack_button(ui, session);
            }
        });
    }

    /// The mesh is as the view is, unless it has been set otherwise since that last changed.
    fn choose_smooth(&mut self, ui: &mut Ui, is_view_smooth: bool) -> bool {
        self.is_unlike_view &= std::mem::replace(&mut self.was_view_smooth, is_view_smooth) == is_view_smooth;
        let mut is_smooth = is_view_smooth != self.is_unlike_view;
        let help = "Writes the surface as two triangles for each column, in place of the faces of blocks";
        self.is_unlike_view ^= ui.checkbox(&mut is_smooth, "Smooth mesh").on_hover_text(help).changed();
        is_smooth
    }
}

fn start(session: &mut Session, area: Area, is_smooth: bool, path: std::path::PathBuf) {
    let (world, threads) = (World::new(session.workbench.shown().recipe.clone()), session.threads);
    session.jobs.start("Export", move |signals| {
        let job = Job { threads, progress: &|share| signals.set_progress(share), cancel: &signals.cancelled };
        let write = if is_smooth { export_smooth } else { export };
        write(&world, area, &path, job).map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))?;
        Ok(Outcome::File(path))
    });
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn the_mesh_follows_the_view_until_it_is_told_otherwise() {
        let show =
            |ui: &mut Ui, (export, view, mesh): &mut (Export, bool, bool)| *mesh = export.choose_smooth(ui, *view);
        let mut panel = Harness::new_ui_state(show, (Export::default(), false, false));
        for (is_view_smooth, clicks, is_mesh_smooth) in
            [(true, 0, true), (true, 1, false), (false, 0, false), (false, 1, true)]
        {
            panel.state_mut().1 = is_view_smooth;
            (0..clicks).for_each(|_| panel.get_by_label("Smooth mesh").click());
            panel.run_steps(3);
            assert_eq!(panel.state().2, is_mesh_smooth);
        }
    }
}
