//! `farlands compare`: renders two worlds from one camera.

use std::path::PathBuf;

use crate::app::offscreen::Layout;
use crate::cli::messages::remark;
use crate::cli::options::conflicts::{Assignment, check_none_is_undone};
use crate::cli::options::values::{Choice, one_of};
use crate::cli::options::{CameraOptions, OpenedWorld, Output, Purpose, WorldOptions};
use crate::lod::clear_camera;
use crate::picture::View;
use crate::recipe::Recipe;
use crate::terrain::World;

const LAYOUTS: &[Choice<Layout>] = &[
    Choice { name: "side", value: Layout::Side, help: "A on the left and B on the right, each with the whole view" },
    Choice { name: "wipe", value: Layout::Wipe, help: "One view: A left of the middle, and B right of it" },
    Choice { name: "diff", value: Layout::Diff, help: "A in grey, with the pixels that differ in B marked" },
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The world on the left. If it is a screenshot, it gives the camera
    a: PathBuf,
    /// The world on the right
    b: PathBuf,
    #[command(flatten)]
    output: Output,
    /// How the two share the picture
    #[arg(long, default_value = "side", value_parser = one_of(LAYOUTS))]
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
        let assignments_of_b = Assignment::of_settings("--set-b", &self.set_b);
        check_none_is_undone(&assignments_of_b)?;
        for assignment in &assignments_of_b {
            assignment.check_is_visible()?;
        }
        let mut a = self.options.open(Purpose::View, &self.a)?;
        let mut b = self.options.open(Purpose::View, &self.b)?;
        // A world with no seed takes the other's. A screenshot keeps its seed, even if that is only the default.
        if a.shot.is_none() {
            a.document.inherit_seed(b.recipe.seed)?;
        }
        if b.shot.is_none() {
            b.document.inherit_seed(a.recipe.seed)?;
        }
        let recipe_a = a.document.check()?;
        let recipe_b = self.apply_set_b(&mut b)?;

        let shot = a.shot.or(b.shot);
        let size = self.camera.picture_size(shot.as_ref());
        let mut view = self.camera.view(&a.document, &recipe_a, shot.as_ref(), View::default())?;
        let limit = self.camera.enclosure_limit(&recipe_a, shot.as_ref(), &view);
        view.pose = clear_camera(&[World::new(recipe_a.clone()), World::new(recipe_b.clone())], view.pose, limit);
        let worlds = [(a.document, recipe_a.into()), (b.document, recipe_b.into())];
        self.output.render(self.options.threads(), |renderer, report| {
            Ok(renderer.compare(worlds, self.mode, 0.5, &view, size, report)?.to_png(None)?)
        })
    }

    /// Applies `--set-b`, and prints the warnings that it adds.
    fn apply_set_b(&self, b: &mut OpenedWorld) -> anyhow::Result<Recipe> {
        let printed = b.document.warnings(&b.recipe);
        let recipe = b.document.apply_as("--set-b", &self.set_b)?.strict()?;
        for warning in b.document.warnings(&recipe) {
            if printed.iter().all(|old| old.fault.message != warning.fault.message) {
                remark(format_args!("warning: B: {warning}"));
            }
        }
        Ok(recipe)
    }
}
