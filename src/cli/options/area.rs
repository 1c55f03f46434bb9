//! The option `--area`.

use super::values::numbers;
use crate::export::{Area, ExportError};

#[derive(clap::Args)]
pub struct AreaOption {
    /// In blocks, from its lowest corner
    #[arg(long, value_name = "X,Z,WIDTH,DEPTH", allow_hyphen_values = true, value_parser = whole_numbers)]
    area: [i64; 4],
}

fn whole_numbers(text: &str) -> Result<[i64; 4], String> {
    let parts =
        numbers(text, "", f64::MAX).ok().filter(|parts: &[f64; 4]| parts.iter().all(|part| part.fract() == 0.0));
    // The cast saturates, and `Area` refuses such large numbers.
    Ok(parts.ok_or("expected four whole numbers, X,Z,WIDTH,DEPTH")?.map(|part| part as i64))
}

impl AreaOption {
    pub fn area(&self) -> Result<Area, ExportError> {
        let [x, z, width, depth] = self.area;
        Area::new([x, z], [width, depth])
    }
}
