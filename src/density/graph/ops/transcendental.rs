//! Transcendental functions. They come from `libm`, not from the platform, so they give the same bits everywhere.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::interval::Interval;

/// A function of one value, or for `Pow` and `Atan2` of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transcendental {
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Pow,
    Atan2,
}

impl Transcendental {
    /// A function of one value ignores `b`.
    pub fn apply(self, a: f64, b: f64) -> f64 {
        // Pruning does not keep the sign of a zero, so nothing may depend on it.
        let [a, b] = [a + 0.0, b + 0.0];
        match self {
            Self::Exp => libm::exp(a),
            Self::Log => libm::log(a),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Tan => libm::tan(a),
            Self::Pow => libm::pow(a, b),
            Self::Atan2 => libm::atan2(a, b),
        }
    }

    pub fn bound(self, a: Interval, b: Interval) -> Interval {
        let (Some((low, high)), Some((b_low, b_high))) = (a.ends(), b.ends()) else { return Interval::UNKNOWN };
        let corners = [(low, b_low), (low, b_high), (high, b_low), (high, b_high)];
        let at_corners = Interval::spanning(corners.map(|(a, b)| self.apply(a, b)));
        // Whether `a` may hold one of these angles. The margin covers the rounding of large ones.
        let reaches = |angle: f64, period: f64| {
            let margin = 1e-9 * low.abs().max(high.abs()).max(1.0);
            ((low - margin - angle) / period).ceil() <= ((high + margin - angle) / period).floor()
        };
        let with_extremes = |crest: f64| {
            let extreme = |angle, value| if reaches(angle, TAU) { Interval::new(value, value) } else { at_corners };
            at_corners.union(extreme(crest, 1.0)).union(extreme(crest + PI, -1.0))
        };
        let bound = match self {
            Self::Sin => with_extremes(FRAC_PI_2),
            Self::Cos => with_extremes(0.0),
            Self::Tan if reaches(FRAC_PI_2, PI) => Interval::UNKNOWN,
            Self::Atan2 if b_low <= 0.0 => Interval::new(-PI, PI),
            Self::Pow if low < 0.0 => match b.single() {
                Some(exponent) if exponent >= 0.0 && exponent.fract() == 0.0 => {
                    at_corners.union(Interval::new(0.0, 0.0))
                }
                _ => Interval::UNKNOWN,
            },
            Self::Exp | Self::Log | Self::Tan | Self::Atan2 | Self::Pow => at_corners,
        };
        // The library's results are within an ulp of the truth, so they need not be monotonic.
        bound.padded()
    }
}
