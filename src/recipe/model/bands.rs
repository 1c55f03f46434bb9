//! Colour bands: ground that is coloured by its height.

use super::blocks::BlockId;
use crate::lanes::lerp;

/// A world's colour bands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bands {
    /// From the lowest. Empty if the recipe has no `[bands]`.
    pub list: Vec<Band>,
    /// What `list` was made from, unless the recipe spells it out.
    pub equal: Option<EqualBands>,
    /// Whether the soil of `[[surface]]` stays, so that only bare stone is banded.
    pub keeps_soil: bool,
    /// For each band, the y that it ends below, and its block. Empty if the bands are off.
    pub strata: Vec<(i32, BlockId)>,
}

/// The ground between two heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// It has the blocks below this that no earlier band has.
    pub below: Height,
    /// In sRGB.
    pub colour: [u8; 3],
    /// What it stands for. It may be empty.
    pub name: String,
}

/// A y that may follow the world's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Height {
    /// Its value.
    pub y: f64,
    /// How the recipe writes it, unless that is as a number.
    pub formula: Option<String>,
}

/// Bands of one thickness. The first goes on down to the world's floor, and the last up to its ceiling.
#[derive(Clone, Debug, PartialEq)]
pub struct EqualBands {
    /// How many there are.
    pub count: usize,
    /// The range that they divide.
    pub heights: [Height; 2],
    /// Evenly spaced stops, from the first band's colour to the last's. There is at least one.
    pub colours: Vec<[u8; 3]>,
}

impl Bands {
    /// The most bands, and the most stops of a gradient.
    pub const MAX_COUNT: usize = 64;
}

impl EqualBands {
    /// As many bands as `list` has, in its colours and over about the same heights.
    pub fn resembling(list: &[Band]) -> Self {
        // The last band is often open above, so its height says nothing.
        let (first, thickness) = match list {
            [first, .., last, _] => (first.below.y, (last.below.y - first.below.y) / (list.len() - 2) as f64),
            _ => (list.first().map_or(0.0, |band| band.below.y), 16.0),
        };
        let heights = [-1.0, list.len() as f64 - 1.0].map(|bands| (first + bands * thickness).round().into());
        Self { count: list.len(), heights, colours: list.iter().map(|band| band.colour).collect() }
    }

    pub(crate) fn list(&self, ceiling: i32) -> Vec<Band> {
        let [from, to] = [0, 1].map(|end| self.heights[end].y);
        let (from, to) = (from.min(to), from.max(to));
        let band = |index: usize| {
            let y = (from + (to - from) * (index + 1) as f64 / self.count as f64).ceil();
            let below = if index + 1 == self.count { y.max(ceiling.into()) } else { y };
            let stops = (index * (self.colours.len() - 1)) as f64 / (self.count - 1).max(1) as f64;
            let [before, after] = [stops.floor(), stops.ceil()].map(|stop| self.colours[stop as usize]);
            Band { below: below.into(), colour: blend(stops.fract(), before, after), name: String::new() }
        };
        (0..self.count).map(band).collect()
    }
}

fn blend(fraction: f64, a: [u8; 3], b: [u8; 3]) -> [u8; 3] {
    [0, 1, 2].map(|channel| lerp(fraction, a[channel].into(), b[channel].into()).round() as u8)
}

impl From<f64> for Height {
    fn from(y: f64) -> Self {
        Self { y, formula: None }
    }
}
