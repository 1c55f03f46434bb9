//! View settings: the camera, the quality and everything else besides the world that decides a picture.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Cutaway;
#[cfg(feature = "bevy")]
use crate::lod::LodSettings;
#[cfg(feature = "app")]
use crate::lod::{CameraView, Perspective, TileStyle, Viewer};
use crate::lod::{FIELD_OF_VIEW_DEGREES, MAX_DISTANCE, MIN_DISTANCE, Pose};
use crate::mesh::filters::xray::Xray;
use crate::recipe::Recipe;

/// How much work goes into each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// No shadows, anti-aliasing, clouds, waves or reflected land.
    Low,
    /// Everything.
    Medium,
    /// Sharper shadows, and finer columns far away.
    High,
}

/// A visualisation that shows how the picture is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DebugView {
    /// Paint the background magenta, and turn the haze off.
    Holes = 1,
    /// Outline every quad, and each column of a height field.
    Wireframe,
    /// Colour each level of detail.
    Lod,
}

/// A camera and its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// Where the camera is.
    pub pose: Pose,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The view distance, in blocks.
    pub distance: f64,
    /// The radius drawn block for block.
    pub detail: f64,
    /// The widest that a far column may be in a picture 1,080 pixels high or more. In a smaller
    /// picture it shrinks too, by up to half, and high quality makes it a third less.
    pub column_pixels: f32,
    /// How much work goes into each frame.
    pub quality: Quality,
    /// The hour. The sun rises at 6 and sets at 18.
    pub time: f32,
    /// The thickness of the haze; 1 is a clear day.
    pub haze: f32,
    /// Shown in place of the ordinary picture.
    pub debug: Option<DebugView>,
    /// Whether the edges of chunks are drawn on the ground.
    pub chunk_borders: bool,
    /// Whether the surface is drawn as a height field. A cutaway or an x-ray shows blocks all the same.
    pub smooth: bool,
    /// The plane that slices the world.
    pub cutaway: Option<Cutaway>,
    /// If present, only these blocks or caves are shown.
    pub xray: Option<Xray>,
    /// Whether land and water are drawn in the colours of their biomes.
    pub biomes: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            pose: Pose::default(),
            fov: FIELD_OF_VIEW_DEGREES,
            distance: 8192.0,
            detail: 320.0,
            column_pixels: 6.0,
            quality: Quality::Medium,
            time: 16.6,
            haze: 1.0,
            debug: None,
            chunk_borders: false,
            smooth: false,
            cutaway: None,
            xray: None,
            biomes: false,
        }
    }
}

impl View {
    /// What [`Self::fov`] may be.
    pub const FOVS: RangeInclusive<f32> = 10.0..=150.0;
    /// What [`Self::distance`] may be.
    pub const DISTANCES: RangeInclusive<f64> = MIN_DISTANCE..=MAX_DISTANCE;
    /// What [`Self::detail`] may be.
    pub const DETAILS: RangeInclusive<f64> = 0.0..=MAX_DISTANCE;
    /// What [`Self::column_pixels`] may be.
    pub const COLUMN_PIXELS: RangeInclusive<f32> = 2.0..=32.0;
    /// What [`Self::time`] may be.
    pub const TIMES: RangeInclusive<f32> = 0.0..=24.0;
    /// What [`Self::haze`] may be.
    pub const HAZES: RangeInclusive<f32> = 0.0..=8.0;

    /// Settings that keep a software renderer interactive.
    pub fn for_software() -> Self {
        Self { distance: 4096.0, detail: 96.0, column_pixels: 20.0, quality: Quality::Low, ..Self::default() }
    }

    /// Takes the settings that `recipe` asks to be first seen with.
    pub fn start_for(&mut self, recipe: &Recipe) {
        self.smooth = recipe.view.smooth;
        self.time = recipe.view.time.map_or(self.time, |hour| hour as f32);
    }

    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        self.pose.confined().at == self.pose.at
            && (self.pose.yaw + self.pose.pitch).is_finite()
            && Self::FOVS.contains(&self.fov)
            && Self::DISTANCES.contains(&self.distance)
            && Self::DETAILS.contains(&self.detail)
            && Self::COLUMN_PIXELS.contains(&self.column_pixels)
            && Self::TIMES.contains(&self.time)
            && Self::HAZES.contains(&self.haze)
            && self.cutaway.is_none_or(Cutaway::is_valid)
    }

    /// How tiles are meshed for this view.
    #[cfg(feature = "app")]
    pub(crate) fn style(&self) -> TileStyle {
        let blocks =
            TileStyle::Blocks { cut: self.cutaway.map(|cutaway| cutaway.cut(&self.pose)), xray: self.xray.clone() };
        if self.smooth && !blocks.looks_inside() { TileStyle::Smooth } else { blocks }
    }

    /// Its camera, for a picture of `size` pixels.
    #[cfg(feature = "app")]
    pub(crate) fn camera(&self, size: [u32; 2]) -> CameraView {
        CameraView { perspective: Perspective::new(size, self.fov), ..CameraView::new(&self.pose, size) }
    }

    /// The camera that a stream serves, for a picture of `size` pixels.
    #[cfg(feature = "app")]
    pub(crate) fn viewer(&self, size: [u32; 2]) -> Viewer {
        let lod = self.quality.lod(self.distance, self.detail, self.column_pixels, size[1]);
        Viewer { camera: self.camera(size), lod }
    }
}

#[cfg(feature = "bevy")]
impl Quality {
    /// The settings that tiles are selected by. In a picture less than 1,080 pixels high, columns are narrower than
    /// `column_pixels`, by up to half. High quality makes them a third narrower again.
    pub(crate) fn lod(self, distance: f64, detail: f64, column_pixels: f32, picture_height: u32) -> LodSettings {
        let for_size = (picture_height as f32 / 1080.0).clamp(0.5, 1.0);
        let column_pixels = column_pixels * for_size / if self == Self::High { 1.5 } else { 1.0 };
        LodSettings { distance, detail, column_pixels }
    }
}
