//! `farlands bench drag`: times the explorer while a slider moves in every frame.

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::Context;
use serde_json::{Value, json};

use super::common::{Common, milliseconds, percentile};
use crate::app::{Hardware, Launch, WindowlessExplorer, Workbench, offscreen};
use crate::cli::options::values::within;
use crate::cli::options::{CameraOptions, Framed};
use crate::lod::Pose;
use crate::picture::View;
use crate::recipe::{Param, ParamKind, Recipe};

/// The slider swings this share of its range to each side of its value.
const SWING: f64 = 0.1;
/// In radians a frame. No whole number of steps makes a turn, so no value comes twice.
const SWING_STEP: f64 = 0.25;
/// The explorer's usual speed, in blocks a second.
const FLIGHT_SPEED: f64 = 80.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// How long to drag, and then to fly for comparison
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = within(0.01..=86_400.0))]
    seconds: f64,
    /// The parameter to drag [default: the first that changes blocks, or else the seed]
    #[arg(long, value_name = "NAME")]
    slider: Option<String>,
    #[command(flatten)]
    pub(super) common: Common,
    #[command(flatten)]
    camera: CameraOptions,
}

/// What is dragged.
enum Slider {
    Param(Param),
    Seed(i64),
}

impl Slider {
    /// Sets it to where it is after `step` frames. Step 0 is where it started.
    fn set(&self, workbench: &mut Workbench, step: u32) {
        match self {
            Self::Param(param) => {
                let width =
                    param.range.as_ref().map_or(param.value.abs().max(1.0), |range| range.end() - range.start());
                let offset = SWING * width * (SWING_STEP * f64::from(step)).sin();
                workbench.set(&["params", &param.name], param.value + offset);
            }
            Self::Seed(first) => workbench.set(&["seed"], first.wrapping_add(step.into())),
        }
    }
}

impl Arguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let Framed { document, recipe, view, size } = self.camera.frame(&self.common.world, View::default())?;
        let mut workbench = Workbench::new(document)?;
        let slider = self.slider(&recipe, &mut workbench)?;
        let hardware = Hardware::detect(self.common.world.options.threads())?;
        offscreen::start_pool(hardware.threads);
        // The user's own drafts and recent files are left alone.
        let folder = crate::files::scratch_folder()?;
        let launch = Launch {
            workbench,
            view: view.clone(),
            hardware,
            shots_folder: folder.path().into(),
            state_folder: folder.path().into(),
        };
        let explorer = &mut WindowlessExplorer::new(launch, size);
        draw_until(explorer, WindowlessExplorer::is_final)?;
        let settled_column_px = explorer.widest_column_pixels();

        explorer.hold_button(true);
        let mut drag = self.drag(explorer, &slider)?;
        explorer.hold_button(false);
        let start = Instant::now();
        slider.set(explorer.workbench(), 0);
        draw_until(explorer, WindowlessExplorer::is_settled)?;
        let settled_ms = milliseconds(start);
        if !explorer.is_final() {
            draw_until(explorer, WindowlessExplorer::is_final)?;
        }
        let final_ms = milliseconds(start);

        let mut flight = self.fly(explorer, view.pose)?;
        Ok(json!({
            "adapter": explorer.adapter_name(),
            "slider": if let Slider::Param(param) = &slider { &param.name } else { "seed" },
            "edits": drag.edit_to_pixels_ms.len(),
            "pictures_per_second": drag.pictures_per_second,
            "edit_to_pixels_ms_p50": percentile(&mut drag.edit_to_pixels_ms, 50),
            "edit_to_pixels_ms_p99": percentile(&mut drag.edit_to_pixels_ms, 99),
            "widest_column_px_p50": percentile(&mut drag.widest_column_px, 50),
            "settled_column_px": settled_column_px,
            "settled_ms": settled_ms,
            "final_picture_ms": final_ms,
            "flight_frames_per_second": 1e3 * flight.len() as f64 / flight.iter().sum::<f64>(),
            "flight_frame_ms_p50": percentile(&mut flight, 50),
        }))
    }

    fn slider(&self, recipe: &Recipe, workbench: &mut Workbench) -> anyhow::Result<Slider> {
        let mut changes_blocks = |slider: &Slider| {
            slider.set(workbench, 1);
            let changes = workbench.recipe().terrain_digest() != recipe.terrain_digest();
            slider.set(workbench, 0);
            changes
        };
        let is_asked_for = |param: &&Param| self.slider.as_ref().is_none_or(|name| *name == param.name);
        let params = recipe.params.iter().filter(is_asked_for).filter(|param| param.kind == ParamKind::Real);
        let found = params.cloned().map(Slider::Param).find(&mut changes_blocks);
        match &self.slider {
            Some(name) => found.with_context(|| {
                format!(
                    "--slider {name}: the world has no parameter of that name that takes fractions and changes blocks"
                )
            }),
            None => Ok(found.unwrap_or(Slider::Seed(recipe.seed.0))),
        }
    }

    /// Makes one edit in each frame. An edit has reached the pixels when a frame shows it, or a later one.
    fn drag(&self, explorer: &mut WindowlessExplorer, slider: &Slider) -> anyhow::Result<Drag> {
        let mut drag = Drag::default();
        let mut waiting = VecDeque::new();
        let mut pictures = 0;
        let start = Instant::now();
        for step in 1.. {
            let edited_at = Instant::now();
            slider.set(explorer.workbench(), step);
            waiting.push_back((explorer.workbench().recipe().terrain_digest(), edited_at));
            explorer.draw_frame()?;

            let shown = explorer.shown_recipe().map(Recipe::terrain_digest);
            if let Some(newest) = waiting.iter().position(|&(digest, _)| Some(digest) == shown) {
                drag.edit_to_pixels_ms.extend(waiting.drain(..=newest).map(|(_, edited_at)| milliseconds(edited_at)));
                drag.widest_column_px.push(explorer.widest_column_pixels());
                pictures += 1;
                if start.elapsed().as_secs_f64() >= self.seconds {
                    break;
                }
            }
        }
        Ok(Drag { pictures_per_second: f64::from(pictures) / start.elapsed().as_secs_f64(), ..drag })
    }

    /// The time of each frame, in milliseconds.
    fn fly(&self, explorer: &mut WindowlessExplorer, take_off: Pose) -> anyhow::Result<Vec<f64>> {
        let mut frames = Vec::new();
        let start = Instant::now();
        while frames.is_empty() || start.elapsed().as_secs_f64() < self.seconds {
            let frame_start = Instant::now();
            explorer.move_camera(super::flight::flown(take_off, FLIGHT_SPEED * start.elapsed().as_secs_f64()));
            explorer.draw_frame()?;
            frames.push(milliseconds(frame_start));
        }
        Ok(frames)
    }
}

#[derive(Default)]
struct Drag {
    pictures_per_second: f64,
    /// For each edit.
    edit_to_pixels_ms: Vec<f64>,
    /// For each picture.
    widest_column_px: Vec<f64>,
}

fn draw_until(explorer: &mut WindowlessExplorer, is_done: fn(&mut WindowlessExplorer) -> bool) -> anyhow::Result<()> {
    explorer.draw_frame()?;
    while !is_done(explorer) {
        explorer.draw_frame()?;
    }
    Ok(())
}
