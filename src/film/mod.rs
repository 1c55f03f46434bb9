//! Films: the world and the view of each frame, as the camera or a setting moves. Start at [`Film::new`].

mod orbit;
mod path;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use anyhow::ensure;

use self::orbit::Orbit;
pub use self::orbit::{ORBIT_RADII, distance_to_pivot};
use crate::compare::{Sweep, Variation};
use crate::lod::{Enclosure, clear_camera};
use crate::picture::View;
use crate::recipe::{Document, Fault, Recipe, RecipeError};
use crate::terrain::World;

/// How many frames a film may have.
pub const FRAME_COUNTS: RangeInclusive<usize> = 1..=9999;
/// How many frames a second an animation may show.
pub const FRAME_RATES: RangeInclusive<u16> = 1..=120;
pub const DEFAULT_FRAME_RATE: u16 = 30;

/// The one key of `[view]` that a film can vary.
pub const TIME_KEY: &str = "view.time";

/// How many of the worlds of a varied setting are checked beforehand, and have the camera kept clear of them.
const SAMPLED_WORLDS: usize = 5;

/// How the camera moves.
#[derive(Clone, Debug, PartialEq)]
pub enum CameraMotion {
    Still,
    /// Once round a pivot that is this many blocks ahead.
    Orbit {
        radius: f64,
    },
    /// Through two or more views, with the same time between each and the next.
    Path(Vec<View>),
}

/// How many frames a film has, and which way they run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub frames: usize,
    /// Whether a path and a setting go there and back, so that the film loops.
    pub bounces: bool,
}

impl Timing {
    /// How many frames show one way, with both ends. A range needs this many values.
    pub fn steps(self) -> usize {
        if self.bounces { self.frames / 2 + 1 } else { self.frames }
    }

    /// The step that a frame shows.
    fn step(self, frame: usize) -> usize {
        if self.bounces { frame.min(self.frames - frame) } else { frame }
    }
}

/// What a film is asked to show.
#[derive(Clone)]
pub struct Script {
    pub document: Document,
    /// Its pose is where a still camera stays and where an orbit starts.
    pub view: View,
    pub camera: CameraMotion,
    pub variation: Option<Variation>,
    pub timing: Timing,
}

/// A script that has been checked.
pub struct Film {
    script: Script,
    /// `KEY=VALUE` for each value of the variation.
    settings: Vec<String>,
    orbit: Option<Orbit>,
    /// Where land is cut off, for the first of the sampled worlds in which any is.
    pub clipping: Option<Fault>,
}

/// What one frame shows.
pub struct Frame {
    pub document: Document,
    /// `None` if nothing is varied, so that the world is the script's own.
    pub recipe: Option<Recipe>,
    pub view: View,
}

impl Film {
    /// The camera moves if a varied world encloses it more than `limit` allows, unless it follows a path.
    pub fn new(mut script: Script, limit: Enclosure) -> anyhow::Result<Self> {
        if let CameraMotion::Path(views) = &script.camera {
            ensure!(views.len() >= 2, "a path needs two views or more");
        }
        let mut settings = Vec::new();
        let mut clipping = None;
        let worlds: Vec<_> = match &script.variation {
            None => vec![World::new(script.document.check()?)],
            Some(variation) => {
                settings = variation.settings_in(&script.document);
                let steps = script.timing.steps();
                ensure!(settings.len() <= steps, "{steps} frames each way cannot show {} values", settings.len());
                let sweep = Sweep::new(&script.document, &[variation.thinned(&script.document, SAMPLED_WORLDS)])?;
                clipping = sweep.clipping;
                let worlds: Vec<_> = sweep.cells.into_iter().map(|(_, recipe)| World::new(recipe)).collect();
                script.view.pose = clear_camera(&worlds, script.view.pose, limit);
                worlds
            }
        };
        let orbit = match script.camera {
            CameraMotion::Orbit { radius } => Some(Orbit::new(script.view.pose, radius, &worlds)),
            _ => None,
        };
        Ok(Self { script, settings, orbit, clipping })
    }

    pub fn frame_count(&self) -> usize {
        self.script.timing.frames
    }

    /// The frame of this index, from 0. It fails if the varied setting has a value there that the recipe refuses.
    pub fn frame(&self, index: usize) -> Result<Frame, RecipeError> {
        let Script { document, view, camera, variation, timing } = &self.script;
        let step = timing.step(index);
        let mut view = view.clone();
        if let CameraMotion::Path(views) = camera {
            view = path::view_along(views, step as f64 / (timing.steps() - 1).max(1) as f64, view);
        }
        if let Some(orbit) = &self.orbit {
            // The last frame leads into the first.
            view.pose = orbit.pose(index as f64 / timing.frames as f64);
        }
        let mut frame = Frame { document: document.clone(), recipe: None, view };
        if let Some(variation) = variation {
            // Where there are fewer values than steps, each has an equal share of them.
            let setting = &self.settings[step * self.settings.len() / timing.steps()];
            let recipe = frame.document.apply_as("--vary", std::slice::from_ref(setting))?.recipe;
            if let Some(hour) = recipe.view.time.filter(|_| variation.key() == TIME_KEY) {
                frame.view.time = hour as f32;
            }
            frame.recipe = Some(recipe);
        }
        Ok(frame)
    }
}
