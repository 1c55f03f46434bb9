//! `farlands film`: renders an orbit, a path through screenshots, or a setting in motion.

use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, bail};

use crate::app::offscreen::{FilmJob, OffscreenRenderer, OffscreenWorld, start_pool};
use crate::cli::messages::remark;
use crate::cli::options::conflicts::{Assignment, check_none_is_undone, wrong_call};
use crate::cli::options::values::within;
use crate::cli::options::{CameraOptions, OpenedWorld, Purpose, WorldArguments, remark_on_coarsening};
use crate::cli::progress;
use crate::compare::Variation;
use crate::files;
use crate::film::{
    CameraMotion, DEFAULT_FRAME_RATE, FRAME_COUNTS, FRAME_RATES, Film, ORBIT_RADII, Script, TIME_KEY, Timing,
    distance_to_pivot,
};
use crate::lod::Stream;
use crate::picture::{Shot, View};

/// A screenshot's size would make a very large file.
const DEFAULT_SIZE: [u32; 2] = [1280, 720];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("motion").args(["orbit", "path", "vary"]).required(true).multiple(true))]
#[command(group = clap::ArgGroup::new("reversible").args(["path", "vary"]).multiple(true))]
pub struct Arguments {
    /// Go once round what is in the middle of the view
    #[arg(long)]
    orbit: bool,
    /// Orbit the point that is this far ahead instead
    #[arg(long, value_name = "BLOCKS", requires = "orbit", value_parser = within(ORBIT_RADII))]
    radius: Option<f64>,
    /// Go through the cameras of these screenshots. The first is also the default WORLD
    #[arg(long, value_name = "A.png,B.png", value_delimiter = ',', conflicts_with_all = ["orbit", "radius", "at", "look"])]
    path: Vec<PathBuf>,
    /// Move a setting: KEY=FROM..TO or KEY=A,B,C. `view.time` is the time of day
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Option<String>,
    /// Take the path or the setting there and back, so that the film loops
    #[arg(long, requires = "reversible")]
    bounce: bool,
    /// How many frames the film has
    #[arg(long, value_name = "N", default_value_t = 90, value_parser = within(FRAME_COUNTS))]
    frames: usize,
    /// The frames a second of an animated PNG [default: 30]
    #[arg(long, value_name = "N", value_parser = within(FRAME_RATES))]
    fps: Option<u16>,
    /// Draw every frame as a screenshot, which is sharper and slower
    #[arg(long)]
    sharp: bool,
    /// An animated .png, or a folder for numbered frames
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        self.camera.check_conflicts(&self.world.options)?;
        let is_folder = self.is_output_a_folder()?;
        let timing = Timing { frames: self.frames, bounces: self.bounce };
        let variation = self.vary.as_ref().map(|text| self.variation(text, timing)).transpose()?;
        if self.path.len() == 1 {
            return Err(wrong_call("--path needs two screenshots or more, with commas between them"));
        }
        let path_shots = self.path.iter().map(|file| Shot::read(file)).collect::<Result<Vec<_>, _>>()?;

        let source = self.world.named().or(self.path.first().map(PathBuf::as_path)).unwrap_or(self.world.path());
        let OpenedWorld { document, recipe, shot } = self.world.options.open(Purpose::View, source)?;
        let view_of = |shot| self.camera.view(&document, &recipe, shot, View::default());
        let shot = path_shots.first().or(shot.as_ref());
        let view = view_of(shot)?;
        let size = self.camera.size.or(shot.map(|shot| shot.size)).unwrap_or(DEFAULT_SIZE);
        let limit = self.camera.enclosure_limit(&recipe, shot, &view);

        start_pool(self.world.options.threads());
        let mut world = OffscreenWorld::from(recipe.clone());
        let camera = if self.orbit {
            CameraMotion::Orbit { radius: self.orbit_radius(&mut world, &view, size)? }
        } else if path_shots.is_empty() {
            CameraMotion::Still
        } else {
            CameraMotion::Path(path_shots.iter().map(|shot| view_of(Some(shot))).collect::<Result<_, _>>()?)
        };
        let film = Film::new(Script { document, view, camera, variation, timing }, limit)?;
        if let Some(fault) = &film.clipping {
            remark(format_args!("warning: {fault}"));
        }

        let mut renderer = OffscreenRenderer::open()?;
        let written = progress::watch("Filming", |report| {
            let progress = &|share| {
                report(share);
                true
            };
            let job = FilmJob { renderer: &mut renderer, world, film: &film, size, is_sharp: self.sharp, progress };
            if is_folder {
                return job.write_frames(&self.output);
            }
            let rate = self.fps.unwrap_or(DEFAULT_FRAME_RATE);
            files::replace_with(&self.output, |output| job.write_animation(output, rate))
        });
        written.with_context(|| format!("cannot write {}", self.output.display()))?;
        remark_on_coarsening(&renderer);
        Ok(())
    }

    fn is_output_a_folder(&self) -> anyhow::Result<bool> {
        let output: &Path = &self.output;
        let is_folder =
            output.is_dir() || output.extension().is_none() || output.to_string_lossy().ends_with(is_separator);
        if !is_folder && !Shot::is_named(output) {
            let remedy = "For a video or a GIF, write a folder and give that to a tool such as ffmpeg";
            bail!(
                "{}: a film is a .png, or a folder, whose name ends in a slash if it has a dot. {remedy}",
                output.display()
            );
        }
        if is_folder && self.fps.is_some() {
            return Err(wrong_call("--fps has no effect on a folder of frames; it is for an animated .png"));
        }
        Ok(is_folder)
    }

    fn variation(&self, text: &String, timing: Timing) -> anyhow::Result<Variation> {
        let variation =
            Variation::parse(text, timing.steps()).map_err(|why| anyhow::anyhow!("--vary {text}: {why}"))?;
        let mut assignments = self.world.options.assignments();
        for varied in Assignment::of_settings("--vary", std::slice::from_ref(text)) {
            if variation.key() != TIME_KEY {
                varied.check_is_visible()?;
            } else if self.camera.sets_time() {
                return Err(wrong_call(format!("'--time' and '{varied}' both set the time; give one")));
            }
            assignments.push(varied);
        }
        check_none_is_undone(&assignments)?;
        Ok(variation)
    }

    /// The tiles that find the pivot are also those of the first frame.
    fn orbit_radius(&self, world: &mut OffscreenWorld, view: &View, size: [u32; 2]) -> anyhow::Result<f64> {
        if let Some(radius) = self.radius {
            return Ok(radius);
        }
        world.stream_until(view, size, Stream::is_settled)?;
        Ok(distance_to_pivot(&view.pose, world.stream.shown().map(AsRef::as_ref)))
    }
}
