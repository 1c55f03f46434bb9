//! The options of the commands that have a camera.

use super::conflicts::{Assignment, check_none_is_undone, wrong_call};
use super::style::StyleOptions;
use super::values::{self, Choice, numbers, one_of, within};
use super::world::{OpenedWorld, Purpose, WorldArguments, WorldOptions};
use crate::cli::messages::remark;
use crate::lod::{Enclosure, Pose, clear_camera, good_view};
use crate::picture::{DebugView, MAX_PICTURE_SIDE, Quality, Shot, View};
use crate::recipe::{Document, PRESETS, Recipe};
use crate::terrain::{WORLD_RADIUS, World};

/// The size of a picture when nothing says otherwise.
const DEFAULT_SIZE: [u32; 2] = [1920, 1080];

const QUALITIES: &[Choice<Quality>] = &[
    Choice { name: "low", value: Quality::Low, help: "No shadows, anti-aliasing, clouds, waves or reflected land" },
    Choice { name: "medium", value: Quality::Medium, help: "Everything" },
    Choice { name: "high", value: Quality::High, help: "Sharper shadows, and finer columns far away" },
];

const DEBUG_VIEWS: &[Choice<DebugView>] = &[
    Choice { name: "holes", value: DebugView::Holes, help: "Paint the background magenta, and turn the haze off" },
    Choice { name: "wireframe", value: DebugView::Wireframe, help: "Outline every quad, and each column of far land" },
    Choice { name: "lod", value: DebugView::Lod, help: "Colour each level of detail" },
];

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// Where the camera is [default: a good view near the origin]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    at: Option<[f64; 3]>,
    /// In degrees: yaw 0 faces +z, and pitch 90 is straight down
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = direction)]
    look: Option<[f32; 2]>,
    /// The vertical field of view [default: 60]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = within(View::FOVS))]
    fov: Option<f32>,
    /// The horizon [default: 8192]
    #[arg(long, value_name = "BLOCKS", allow_negative_numbers = true, value_parser = within(View::DISTANCES))]
    distance: Option<f64>,
    /// The radius drawn block for block [default: 320]
    #[arg(long, value_name = "BLOCKS", allow_negative_numbers = true, value_parser = within(View::DETAILS))]
    detail: Option<f64>,
    /// The widest that a far column may be on screen [default: 6]
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true, value_parser = within(View::COLUMN_PIXELS))]
    column_pixels: Option<f32>,
    /// [default: medium]
    #[arg(long, value_parser = one_of(QUALITIES))]
    quality: Option<Quality>,
    /// The hour: the sun rises at 6 and sets at 18
    #[arg(long, value_name = "HOUR", allow_negative_numbers = true, value_parser = within(View::TIMES))]
    time: Option<f32>,
    /// How thick the haze is [default: 1]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true, value_parser = within(View::HAZES))]
    haze: Option<f32>,
    /// Of the window or the image, in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Show how the picture is made
    #[arg(long, value_name = "VIEW", value_parser = one_of(DEBUG_VIEWS))]
    debug: Option<DebugView>,
    /// Draw the edges of chunks on the ground
    #[arg(long)]
    chunk_borders: bool,
    #[command(flatten)]
    style: StyleOptions,
}

/// A world, and how it is seen.
pub struct Framed {
    pub document: Document,
    pub recipe: Recipe,
    pub view: View,
    pub size: [u32; 2],
}

impl CameraOptions {
    /// Opens `world`, and points the camera at it.
    pub fn frame(&self, world: &WorldArguments, defaults: View) -> anyhow::Result<Framed> {
        self.check_conflicts(&world.options)?;
        let OpenedWorld { document, recipe, shot } = world.load_for(Purpose::View)?;
        let view = self.view(&document, &recipe, shot.as_ref(), defaults)?;
        Ok(Framed { document, recipe, view, size: self.picture_size(shot.as_ref()) })
    }

    /// Whether `--time` was given.
    pub fn sets_time(&self) -> bool {
        self.time.is_some()
    }

    /// The first option given that changes only how tiles are shaded, and not which tiles are made.
    pub fn shading_option(&self) -> Option<&'static str> {
        let options = [
            ("--time", self.time.is_some()),
            ("--haze", self.haze.is_some()),
            ("--debug", self.debug.is_some()),
            ("--chunk-borders", self.chunk_borders),
        ];
        options.into_iter().find(|&(_, is_given)| is_given).map(|(name, _)| name)
    }

    /// Refuses an option that another camera option or a world option would leave without effect.
    pub fn check_conflicts(&self, world: &WorldOptions) -> anyhow::Result<()> {
        if self.haze.is_some() && self.debug == Some(DebugView::Holes) {
            return Err(wrong_call("--haze has no effect with --debug holes, which turns the haze off"));
        }
        if let Some(detail) = self.detail
            && let Some(distance) = self.distance
            && detail > distance
        {
            remark(format_args!("note: --detail {detail} has no effect beyond --distance {distance}"));
        }
        let mut assignments = world.assignments();
        if let Some([x, y, z]) = self.at {
            assignments.push(Assignment::of_option("--at", "view.at", format_args!("{x},{y},{z}")));
        }
        if let Some([yaw, pitch]) = self.look {
            assignments.push(Assignment::of_option("--look", "view.look", format_args!("{yaw},{pitch}")));
        }
        if let Some(hour) = self.time {
            assignments.push(Assignment::of_option("--time", "view.time", hour));
        }
        if let Some(is_smooth) = self.style.smooth() {
            let option = if is_smooth { "--smooth" } else { "--no-smooth" };
            assignments.push(Assignment::of_flag(option, "view.smooth", is_smooth));
        }
        check_none_is_undone(&assignments)
    }

    /// The view that the options ask for. What they leave open comes from `shot`, or else from `defaults`.
    pub fn view(
        &self,
        document: &Document,
        recipe: &Recipe,
        shot: Option<&Shot>,
        mut defaults: View,
    ) -> anyhow::Result<View> {
        defaults.start_for(recipe);
        let base = shot.map_or(defaults, |shot| shot.view.clone());
        let pose = match (shot, self.at, self.look) {
            (None, None, _) => self.first_view(document, recipe),
            (None, Some(_), None) => good_view(&World::new(recipe.clone())),
            _ => base.pose,
        };
        let [yaw, pitch] = self.look.unwrap_or([pose.yaw, pose.pitch]);
        let mut view = View {
            pose: Pose { at: self.at.unwrap_or(pose.at), yaw, pitch }.confined(),
            fov: self.fov.unwrap_or(base.fov),
            distance: self.distance.unwrap_or(base.distance),
            detail: self.detail.unwrap_or(base.detail),
            column_pixels: self.column_pixels.unwrap_or(base.column_pixels),
            quality: self.quality.unwrap_or(base.quality),
            time: self.time.unwrap_or(base.time),
            haze: self.haze.unwrap_or(base.haze),
            debug: self.debug.or(base.debug),
            chunk_borders: self.chunk_borders || base.chunk_borders,
            ..base
        };
        self.style.apply(&mut view, recipe, shot.is_some() || self.at.is_some())?;
        if self.look.is_some() {
            view.pose = Pose { yaw, pitch, ..view.pose }.confined();
        }
        Ok(view)
    }

    /// Width and height in pixels: those of `--size`, or else those of `shot`.
    pub fn picture_size(&self, shot: Option<&Shot>) -> [u32; 2] {
        self.size.or(shot.map(|shot| shot.size)).unwrap_or(DEFAULT_SIZE)
    }

    /// For a camera that several worlds share: how enclosed it may be in any of them before it is moved. A camera that
    /// the user placed is never moved.
    pub fn enclosure_limit(&self, recipe: &Recipe, shot: Option<&Shot>, view: &View) -> Enclosure {
        if self.at.is_some() || shot.is_some() || view.cutaway.is_some() {
            return Enclosure::ANY;
        }
        Enclosure::of(&World::new(recipe.clone()), &view.pose)
    }

    /// The view of a camera that nobody has placed. A recipe's `[view]` was chosen for the world in its text, so the
    /// camera moves if `--seed` or `--set` has enclosed it.
    fn first_view(&self, document: &Document, recipe: &Recipe) -> Pose {
        let world = World::new(recipe.clone());
        let mut pose = good_view(&world);
        if let Some([yaw, pitch]) = self.look {
            pose = Pose { yaw, pitch, ..pose }.confined();
        }
        let Some(at) = recipe.view.at else { return pose };
        let Some(original) = without_options(document).filter(|original| original.view.at == Some(at)) else {
            return pose;
        };
        let original = World::new(original);
        let limit = Enclosure::of(&original, &Pose { at: good_view(&original).at, ..pose });
        clear_camera(&[world], pose, limit)
    }
}

/// The world of the file or the preset that `document` came from, if the command line has changed it.
fn without_options(document: &Document) -> Option<Recipe> {
    let original = match document.path() {
        Some(path) => Document::open(path).ok()?,
        None => PRESETS.iter().find(|preset| preset.name == document.name())?.into(),
    };
    if original.text() == document.text() {
        return None;
    }
    document.with_text(original.text()).check().ok()
}

fn position(text: &str) -> Result<[f64; 3], String> {
    let at: [f64; 3] = numbers(text, "X,Y,Z", WORLD_RADIUS as f64)?;
    if at[1].abs() <= Pose::HIGHEST { Ok(at) } else { Err(format!("Y must be within ±{}", Pose::HIGHEST)) }
}

fn direction(text: &str) -> Result<[f32; 2], String> {
    let look: [f32; 2] = numbers(text, "YAW,PITCH", 1e6)?;
    if look[1].abs() <= 90.0 { Ok(look) } else { Err("the pitch must be within ±90".into()) }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let size = values::size(text)?;
    if !size.iter().all(|side| (2..=MAX_PICTURE_SIDE).contains(side)) {
        return Err(format!("expected a number from 2 to {MAX_PICTURE_SIDE} for each side"));
    }
    Ok(size)
}
