//! The plane that a picture lies on.

use std::fmt;
use std::str::FromStr;

use crate::density::Axis;
use crate::terrain::WORLD_RADIUS;

/// The points whose coordinate along `axis` is `offset`.
///
/// A *place* on it is in blocks to the right, then down, as in its picture: x and z on a horizontal
/// plane, and x or z and −y on an upright one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// The axis that it cuts.
    pub axis: Axis,
    /// Where it cuts it, in blocks.
    pub offset: f64,
}

impl Plane {
    /// The axes along a row of its picture, and along a column.
    pub fn axes(self) -> [Axis; 2] {
        match self.axis {
            Axis::X => [Axis::Z, Axis::Y],
            Axis::Y => [Axis::X, Axis::Z],
            Axis::Z => [Axis::X, Axis::Y],
        }
    }

    /// Whether y is up in its picture.
    pub fn is_upright(self) -> bool {
        self.axis != Axis::Y
    }

    /// Turns a place into coordinates along [`Self::axes`], or those into a place.
    pub fn flip(self, [right, down]: [f64; 2]) -> [f64; 2] {
        [right, if self.is_upright() { 0.0 - down } else { down }]
    }

    /// The place that is nearest to `position`.
    pub fn place(self, position: [f64; 3]) -> [f64; 2] {
        self.flip(self.axes().map(|axis| position[axis as usize]))
    }

    /// The x, y and z of a place.
    pub fn position(self, place: [f64; 2]) -> [f64; 3] {
        let mut position = [self.offset; 3];
        for (axis, coordinate) in self.axes().into_iter().zip(self.flip(place)) {
            position[axis as usize] = coordinate;
        }
        position
    }

    /// `x`, `y` or `z`.
    pub fn letter(axis: Axis) -> &'static str {
        ["x", "y", "z"][axis as usize]
    }
}

impl fmt::Display for Plane {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", Self::letter(self.axis), self.offset)
    }
}

/// Why a text is not a [`Plane`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParsePlaneError {
    /// It is not an axis, `=` and a number.
    #[error("expected x, y or z and a number, such as z=0")]
    Syntax,
    /// The number is too large.
    #[error("the plane must lie within {WORLD_RADIUS} blocks of the origin")]
    OutsideWorld,
}

impl FromStr for Plane {
    type Err = ParsePlaneError;

    fn from_str(text: &str) -> Result<Self, ParsePlaneError> {
        let (letter, offset) = text.split_once('=').ok_or(ParsePlaneError::Syntax)?;
        let axis = Axis::from_letter(letter.trim()).ok_or(ParsePlaneError::Syntax)?;
        let offset: f64 = offset.trim().parse().map_err(|_| ParsePlaneError::Syntax)?;
        if offset.abs() <= WORLD_RADIUS as f64 { Ok(Self { axis, offset }) } else { Err(ParsePlaneError::OutsideWorld) }
    }
}
