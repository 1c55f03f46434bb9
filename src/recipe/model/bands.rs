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
    /// One for each band. Empty if the bands are off.
    pub strata: Vec<Stratum>,
}

/// A band as the generator paints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stratum {
    /// The y that it ends below.
    pub below: i32,
    /// What it is made of.
    pub block: BlockId,
}

/// The ground between two heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// The y that it ends below. It starts where the band before it ends.
    pub below: Height,
    /// In sRGB.
    pub colour: [u8; 3],
    /// A label, such as "sea". It may be empty.
    pub name: String,
}

/// A y that may follow the world's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Height {
    /// Its value with the parameters as they are.
    pub y: f64,
    /// How the recipe writes it, unless that is as a number.
    pub formula: Option<String>,
}

/// Bands of one thickness. The first goes on down to the world's floor, and the last up to its ceiling.
#[derive(Clone, Debug, PartialEq)]
pub struct EqualBands {
    /// How many there are.
    pub count: usize,
    /// Where the range that they divide starts.
    pub from: Height,
    /// Where it ends.
    pub to: Height,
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
        let first_top = list.first().map_or(0.0, |band| band.below.y);
        // The last band is often open above, so its height says nothing.
        let thickness = match list {
            [_, .., last_but_one, _] => (last_but_one.below.y - first_top) / (list.len() - 2) as f64,
            _ => 16.0,
        };
        let from = (first_top - thickness).round();
        let to = (first_top + (list.len() as f64 - 1.0) * thickness).round();
        Self {
            count: list.len(),
            from: from.into(),
            to: to.into(),
            colours: list.iter().map(|band| band.colour).collect(),
        }
    }

    /// The bands one by one. The last reaches at least to `ceiling`.
    pub(crate) fn list(&self, ceiling: i32) -> Vec<Band> {
        let bottom = self.from.y.min(self.to.y);
        let top = self.from.y.max(self.to.y);
        let band = |index: usize| {
            let y = (bottom + (top - bottom) * (index + 1) as f64 / self.count as f64).ceil();
            let below = if index + 1 == self.count { y.max(ceiling.into()) } else { y };
            Band { below: below.into(), colour: self.colour(index), name: String::new() }
        };
        (0..self.count).map(band).collect()
    }

    /// The colour of the band at `index`, interpolated between the two nearest stops.
    fn colour(&self, index: usize) -> [u8; 3] {
        let position = (index * (self.colours.len() - 1)) as f64 / (self.count - 1).max(1) as f64;
        let before = self.colours[position.floor() as usize];
        let after = self.colours[position.ceil() as usize];
        blend(position.fract(), before, after)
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
