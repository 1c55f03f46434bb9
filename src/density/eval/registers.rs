//! The register file: one bank for each precision. A register holds one row of lanes, or a row for each height.

use crate::lanes::{Lanes, Real};

/// The most heights in one run: both ends of 16 spans.
pub const MAX_ROWS: usize = 17;

#[derive(Default)]
pub(super) struct Registers {
    pub f32: Vec<Vec<Lanes<f32>>>,
    pub f64: Vec<Vec<Lanes<f64>>>,
}

/// A precision, with the registers that hold it.
pub(super) trait Stored: Real {
    type Other: Stored;
    fn bank(registers: &Registers) -> &[Vec<Lanes<Self>>];
    fn bank_mut(registers: &mut Registers) -> &mut [Vec<Lanes<Self>>];
}

macro_rules! stored {
    ($float:ty, $other:ty, $bank:ident) => {
        impl Stored for $float {
            type Other = $other;
            #[inline(always)]
            fn bank(registers: &Registers) -> &[Vec<Lanes<Self>>] {
                &registers.$bank
            }
            #[inline(always)]
            fn bank_mut(registers: &mut Registers) -> &mut [Vec<Lanes<Self>>] {
                &mut registers.$bank
            }
        }
    };
}
stored!(f32, f64, f32);
stored!(f64, f32, f64);

/// Resizes a register. Left to itself, a `Vec` would make room for at least four rows.
pub(super) fn set_rows<T: Real>(register: &mut Vec<Lanes<T>>, rows: usize) {
    register.reserve_exact(rows.saturating_sub(register.len()));
    register.resize(rows, Lanes::splat(T::of(0.0)));
}
