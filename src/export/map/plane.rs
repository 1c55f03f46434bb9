//! The plane that a picture lies on.

use std::fmt;
use std::str::FromStr;

use crate::density::Axis;
use crate::terrain::WORLD_RADIUS;

/// The points whose coordinate along `axis` is `offset`.
///
/// A *place* on it is in blocks to the right, then down, as in its picture: x and z on a level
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

impl FromStr for Plane {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(letter, offset): (&str, &str)| {
            let is_named = |axis: &Axis| letter.trim().eq_ignore_ascii_case(Self::letter(*axis));
            Some(Self {
                axis: [Axis::X, Axis::Y, Axis::Z].into_iter().find(is_named)?,
                offset: offset.trim().parse().ok()?,
            })
        };
        let plane = text.split_once('=').and_then(read).ok_or("expected x, y or z and a number, such as z=0")?;
        match plane.offset.abs() <= WORLD_RADIUS as f64 {
            true => Ok(plane),
            false => Err(format!("the plane must lie within {WORLD_RADIUS} blocks of the origin")),
        }
    }
}
