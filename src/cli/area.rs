//! The option `--area`.

use super::options::numbers;
use crate::export::{Area, ExportError};

#[derive(clap::Args)]
pub(super) struct AreaOption {
    /// In blocks, from its lowest corner
    #[arg(long, value_name = "X,Z,WIDTH,DEPTH", allow_hyphen_values = true, value_parser = whole_numbers)]
    area: [i64; 4],
}

fn whole_numbers(text: &str) -> Result<[i64; 4], String> {
    const FORM: &str = "four whole numbers, X,Z,WIDTH,DEPTH";
    let parts: [f64; 4] = numbers(text, FORM, f64::MAX).map_err(|_| format!("expected {FORM}"))?;
    match parts.iter().all(|part| part.fract() == 0.0) {
        // The cast saturates, and `Area` refuses what is that large.
        true => Ok(parts.map(|part| part as i64)),
        false => Err(format!("expected {FORM}")),
    }
}

impl AreaOption {
    pub fn area(&self) -> Result<Area, ExportError> {
        let [x, z, width, depth] = self.area;
        Area::new([x, z], [width, depth])
    }
}
