//! The options of the commands that have a camera.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::options::WorldArguments;
use super::style::StyleOptions;
use super::values::{self, numbers};
use crate::horizon::{Pose, good_view, out_of_ground};
use crate::picture::{DebugView, MAX_PICTURE_SIDE, Quality, Shot, View};
use crate::recipe::{Document, Recipe};
use crate::terrain::{WORLD_RADIUS, World};

/// The size of a picture when nothing says otherwise.
const DEFAULT_SIZE: [u32; 2] = [1920, 1080];

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub(super) struct CameraOptions {
    /// Where the camera is [default: a good view near the origin]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    at: Option<[f64; 3]>,
    /// In degrees: yaw 0 faces +z, and pitch 90 is straight down
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = direction)]
    look: Option<[f32; 2]>,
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
    #[arg(long)]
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
    #[arg(long, value_name = "VIEW")]
    debug: Option<DebugView>,
    /// Draw the edges of chunks on the ground
    #[arg(long)]
    chunk_borders: bool,
    #[command(flatten)]
    style: StyleOptions,
}

/// A world, and how it is seen.
pub(super) struct Framed {
    pub document: Document,
    pub recipe: Recipe,
    pub view: View,
    pub size: [u32; 2],
}

impl CameraOptions {
    /// Opens `world`, and points the camera at it.
    pub fn frame(&self, world: &WorldArguments, defaults: View) -> anyhow::Result<Framed> {
        let (document, recipe, shot) = world.load_with_shot()?;
        let (view, size) = self.resolve(&recipe, shot.as_ref(), defaults)?;
        Ok(Framed { document, recipe, view, size })
    }

    /// The options, over the screenshot's view and size if the world is one, or else over `defaults`.
    pub fn resolve(
        &self,
        recipe: &Recipe,
        shot: Option<&Shot>,
        mut defaults: View,
    ) -> anyhow::Result<(View, [u32; 2])> {
        defaults.start_for(recipe);
        let base = shot.map_or(defaults, |shot| shot.view.clone());
        let pose = match (shot, self.at, self.look) {
            (None, None, _) | (None, _, None) => good_view(&World::new(recipe.clone())),
            _ => base.pose,
        };
        let [yaw, pitch] = self.look.unwrap_or([pose.yaw, pose.pitch]);
        let mut view = View {
            pose: Pose { at: self.at.unwrap_or(pose.at), yaw, pitch }.confined(),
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
        Ok((view, self.size.or(shot.map(|shot| shot.size)).unwrap_or(DEFAULT_SIZE)))
    }

    /// A camera that nobody has placed suits one world. This lifts it out of the ground of `others` that share it.
    pub fn rise_above<'a>(&self, others: impl IntoIterator<Item = &'a Recipe>, shot: Option<&Shot>, view: &mut View) {
        if self.at.is_some() || shot.is_some() || view.cutaway.is_some() {
            return;
        }
        // Under a roof, higher is no better.
        for world in others.into_iter().cloned().map(World::new).filter(|world| !world.is_roofed()) {
            view.pose.at = out_of_ground(&world, view.pose.at);
        }
    }
}

/// Reads a number in `range`.
pub(super) fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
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
    match size.iter().all(|side| (2..=MAX_PICTURE_SIDE).contains(side)) {
        true => Ok(size),
        false => Err(format!("expected a number from 2 to {MAX_PICTURE_SIDE} for each side")),
    }
}
