//! `farlands compare`.

use std::path::PathBuf;

use super::camera::CameraOptions;
use super::conflicts::{Assignment, check_none_is_undone};
use super::options::WorldOptions;
use super::remark;
use super::shot::Output;
use crate::app::offscreen::Layout;
use crate::lod::clear_camera;
use crate::picture::View;
use crate::terrain::World;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The world on the left. If it is a screenshot, it gives the camera
    a: PathBuf,
    /// The world on the right
    b: PathBuf,
    #[command(flatten)]
    output: Output,
    /// How the two share the picture
    #[arg(long, default_value = "side")]
    mode: Layout,
    /// Like --set, but for B only
    #[arg(long, value_name = "KEY=VALUE")]
    set_b: Vec<String>,
    #[command(flatten)]
    options: WorldOptions,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        self.camera.check_conflicts(&self.options)?;
        let of_b = Assignment::of_settings("--set-b", &self.set_b);
        check_none_is_undone(&of_b)?;
        of_b.iter().try_for_each(Assignment::check_is_visible)?;
        let (mut document_a, opened_a, shot_a) = self.options.open(&self.a)?;
        let (mut document_b, opened_b, shot_b) = self.options.open(&self.b)?;
        // A screenshot keeps its seed, even if that is only the default.
        if shot_a.is_none() {
            document_a.inherit_seed(opened_b.seed)?;
        }
        if shot_b.is_none() {
            document_b.inherit_seed(opened_a.seed)?;
        }
        let recipe_a = document_a.check()?;
        let told = document_b.warnings(&opened_b);
        let recipe_b = document_b.apply_as("--set-b", &self.set_b)?.strict()?;
        for warning in document_b.warnings(&recipe_b) {
            if told.iter().all(|old| old.fault.message != warning.fault.message) {
                remark(format_args!("warning: B: {warning}"));
            }
        }
        let shot = shot_a.or(shot_b);
        let (mut view, size) = self.camera.resolve(&document_a, &recipe_a, shot.as_ref(), View::default())?;
        let limit = self.camera.limit(&recipe_a, shot.as_ref(), &view);
        view.pose = clear_camera(&[World::new(recipe_a.clone()), World::new(recipe_b.clone())], view.pose, limit);
        let worlds = [(document_a, recipe_a.into()), (document_b, recipe_b.into())];
        self.output.render(self.options.threads(), |studio, report| {
            Ok(studio.compare(worlds, self.mode, 0.5, &view, size, report)?.to_png(None)?)
        })
    }
}
