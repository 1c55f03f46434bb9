//! Operations that shape a height as water would. Each is a SIMD kernel with several outputs.
//!
//! A graph has a node for each output. The compiler merges those that share their inputs, so the kernel runs once.

mod erosion;
mod rivers;

use std::sync::Arc;

use fearless_simd::Level;

pub(crate) use self::erosion::Erosion;
pub(crate) use self::rivers::{ChannelOutput, DRY, RiverSettings, Rivers};
use crate::lanes::Lanes;

/// A function of x, z and some more inputs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Landform {
    /// Takes a height's gradient and convexity too. Gives the gullies' offset and the ridge map.
    Erosion(Erosion),
    /// Takes a height too. Gives that height with the rivers' valleys.
    Valleys(Arc<Rivers>),
    /// Gives each [`ChannelOutput`].
    Channels(Arc<Rivers>),
}

impl Landform {
    pub(crate) fn output_count(&self) -> usize {
        match self {
            Self::Erosion(_) => 2,
            Self::Valleys(_) => 1,
            Self::Channels(_) => ChannelOutput::ALL.len(),
        }
    }

    /// The rough cost of one sample, in octaves of Perlin noise.
    pub(crate) fn cost(&self) -> f64 {
        match self {
            Self::Erosion(erosion) => 4.0 * f64::from(erosion.octaves),
            Self::Valleys(_) | Self::Channels(_) => 32.0,
        }
    }

    /// Computes every output, without the detail that is too fine for samples `spacing` blocks apart.
    pub(crate) fn fill(&self, level: Level, spacing: f64, inputs: &[&Lanes<f64>], outputs: &mut [Lanes<f32>]) {
        let at = [inputs[0], inputs[1]];
        let input = |index: usize| Lanes::from_fn(|lane| inputs[index][lane] as f32);
        match self {
            Self::Erosion(erosion) => erosion.fill(level, spacing, at, [2, 3, 4].map(input), outputs),
            Self::Valleys(rivers) => outputs[0] = rivers.valleys(level, spacing, at, input(2)),
            Self::Channels(rivers) => rivers.channels(level, spacing, at, outputs),
        }
    }

    /// One output at one point, at full detail.
    pub(crate) fn sample(&self, output: usize, inputs: &[f64]) -> f64 {
        let inputs: Vec<_> = inputs.iter().map(|&value| Lanes::splat(value)).collect();
        let mut outputs = vec![Lanes::default(); self.output_count()];
        self.fill(Level::new(), 0.0, &Vec::from_iter(&inputs), &mut outputs);
        outputs[output][0].into()
    }
}
