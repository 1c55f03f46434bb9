//! The cutaway as a setting of the view.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::lod::Pose;
use crate::mesh::filters::cut::{Axis, Cut, Side};
use crate::recipe::Recipe;
use crate::terrain::WORLD_RADIUS;

/// How far from a cut face a camera stands to see it, in blocks.
const VIEWING_BLOCKS: f64 = 130.0;

/// A plane that slices the world, fixed or moving with the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cutaway {
    /// The axis that the plane is perpendicular to.
    pub axis: Axis,
    /// The coordinate of the blocks in the cut face. If the plane follows the camera, it is relative to the camera's block.
    pub at: i64,
    /// The side that stays.
    pub keep: Side,
    /// Whether it moves with the camera.
    pub follows: bool,
}

impl Cutaway {
    /// Where the plane is when the camera is at `pose`.
    pub fn cut(self, pose: &Pose) -> Cut {
        let from = if self.follows { self.camera_block(pose) } else { 0 };
        Cut { axis: self.axis, at: from + self.at, keep: self.keep }
    }

    /// The camera's coordinate along the axis.
    pub fn camera_block(self, pose: &Pose) -> i64 {
        pose.at[self.axis as usize].floor() as i64
    }

    /// The same plane, fixed from now on or following the camera.
    pub fn following(self, follows: bool, pose: &Pose) -> Self {
        let origin = if follows { self.camera_block(pose) } else { 0 };
        Self { at: self.cut(pose).at - origin, follows, ..self }
    }

    /// The same plane, keeping the side that the camera is not on.
    pub fn facing(self, pose: &Pose) -> Self {
        Self { keep: if self.cut(pose).at > self.camera_block(pose) { Side::Higher } else { Side::Lower }, ..self }
    }

    /// A camera near `pose` that looks at the cut face. If the plane follows the camera, it stays where it is.
    pub fn overlook(self, pose: &Pose, recipe: &Recipe) -> Pose {
        let mut at = pose.at;
        let outwards = if self.keep == Side::Lower { 1.0 } else { -1.0 };
        if self.axis != Axis::Y {
            at[1] = f64::from(recipe.sea_level.clamp(recipe.min_y, recipe.ceiling())) + 40.0;
        }
        if !self.follows {
            at[self.axis as usize] = self.at as f64 + outwards * VIEWING_BLOCKS;
        }
        let (yaw, pitch) = match self.axis {
            Axis::X => (90.0 * outwards, 14.0),
            Axis::Y => (pose.yaw.into(), 50.0 * outwards),
            Axis::Z => (90.0 + 90.0 * outwards, 14.0),
        };
        Pose { at, yaw: yaw as f32, pitch: pitch as f32 }.confined()
    }

    /// Whether the plane is within reach of the world.
    pub fn is_valid(self) -> bool {
        (-2 * WORLD_RADIUS..=2 * WORLD_RADIUS).contains(&self.at)
    }
}

/// Why a text is not a [`Cutaway`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseCutawayError {
    /// It is not an axis, `=` and a coordinate.
    #[error("expected x, y or z and a whole number, such as y=40 or x=camera+20")]
    Syntax,
    /// The coordinate is too large.
    #[error("the plane is outside the world")]
    OutsideWorld,
}

impl FromStr for Cutaway {
    type Err = ParseCutawayError;

    /// Reads `y=40` or `x=camera+20`. The lower side stays.
    fn from_str(text: &str) -> Result<Self, ParseCutawayError> {
        let (letter, place) = text.split_once('=').ok_or(ParseCutawayError::Syntax)?;
        let axis = Axis::from_letter(letter.trim()).ok_or(ParseCutawayError::Syntax)?;
        let from_camera = place.trim().strip_prefix("camera");
        let at = match from_camera {
            Some("") => 0,
            _ => from_camera.unwrap_or(place).trim().parse().map_err(|_| ParseCutawayError::Syntax)?,
        };
        let cutaway = Self { axis, at, keep: Side::Lower, follows: from_camera.is_some() };
        if cutaway.is_valid() { Ok(cutaway) } else { Err(ParseCutawayError::OutsideWorld) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Document;

    const POSE: Pose = Pose { at: [-7.5, 90.2, 300.0], yaw: 10.0, pitch: 0.0 };

    #[test]
    fn planes_are_read_fixed_or_from_the_camera() {
        let at = |text: &str| text.parse::<Cutaway>().map(|cutaway| cutaway.cut(&POSE).at).ok();
        assert_eq!(
            ["y=40", "X = -3", "x=camera+20", "y=camera-5", "z=camera"].map(at),
            [40, -3, 12, 85, 300].map(Some)
        );
        assert_eq!(["", "y", "w=1", "y=1.5", "y=cameras", "x=-9223372036854775808"].map(at), [None; 6]);
    }

    #[test]
    fn the_overlook_faces_the_cut_from_the_open_side_and_following_does_not_move_it() {
        let recipe = Document::open("density").unwrap().check().unwrap();
        for (axis, keep) in
            [Axis::X, Axis::Y, Axis::Z].into_iter().flat_map(|axis| [(axis, Side::Lower), (axis, Side::Higher)])
        {
            let cutaway = Cutaway { axis, at: -40, keep, follows: false };
            let pose = cutaway.overlook(&POSE, &recipe);
            let towards = (-40.0 - pose.at[axis as usize]).signum() as f32;
            assert!(cutaway.facing(&pose) == cutaway && pose.axes()[2][axis as usize] * towards > 0.7, "{cutaway:?}");
            assert_eq!(cutaway.following(true, &pose).cut(&pose), cutaway.cut(&pose));
            assert_eq!(cutaway.following(true, &pose).following(false, &pose), cutaway);
        }
    }
}
