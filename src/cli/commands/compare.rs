//! `farlands compare`: renders two worlds from one camera.

use std::path::PathBuf;

use crate::app::offscreen::Layout;
use crate::cli::messages::remark;
use crate::cli::options::conflicts::{Assignment, check_none_is_undone};
use crate::cli::options::values::{Choice, one_of};
use crate::cli::options::{CameraOptions, OpenedWorld, Output, Purpose, WorldOptions};
use crate::export::Job;
use crate::inspect::{BiomeShare, ShareChange};
use crate::lod::{Pose, clear_camera};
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
        let compared = [World::new(recipe_a.clone()), World::new(recipe_b.clone())];
        view.pose = clear_camera(&compared, view.pose, limit);
        print_changed_shares(&compared, view.pose, Job::new(self.options.threads()))?;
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

/// Lists the biomes whose share of the land round the camera differs, if both worlds have biomes.
fn print_changed_shares([a, b]: &[World; 2], pose: Pose, job: Job) -> anyhow::Result<()> {
    if [a, b].iter().any(|world| world.recipe().all_biomes().is_empty()) {
        return Ok(());
    }
    let area = BiomeShare::area_around([pose.at[0], pose.at[2]], BiomeShare::USUAL_SIDE);
    let shares = |world| BiomeShare::measure(world, area, None, job);
    let mut changes = ShareChange::between(&shares(a)?, &shares(b)?);
    changes.retain(|change| change.gain() != 0.0);
    if !changes.is_empty() {
        remark(format_args!("biomes in the {0}×{0} blocks round the camera:", BiomeShare::USUAL_SIDE));
    }
    for change in changes {
        let [a, b, gain] = [change.share_in_a, change.biome.share, change.gain()].map(|share| 100.0 * share);
        remark(format_args!("A {a:6.2}%  B {b:6.2}%  {gain:+7.2}  {}", change.biome.name));
    }
    Ok(())
}
