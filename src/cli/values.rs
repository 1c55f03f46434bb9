//! Reads the kinds of value that several options take.

use std::str::FromStr;

use crate::export::map::ColourScale;

/// Reads `N` numbers with commas between them, none of which is farther from zero than `limit`.
pub(super) fn numbers<T, const N: usize>(text: &str, form: &str, limit: f64) -> Result<[T; N], String>
where
    T: FromStr + Copy + Into<f64>,
{
    let parts: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let parts: [T; N] = parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| format!("expected {form}"))?;
    match parts.iter().all(|&part| part.into().abs() <= limit) {
        true => Ok(parts),
        false => Err(format!("each number must be within ±{limit}")),
    }
}

/// Reads `WxH`, in pixels.
pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok();
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "expected WxH, such as 1920x1080".into())
}

/// Reads `LOW,HIGH`.
pub(super) fn colour_scale(text: &str) -> Result<ColourScale, String> {
    let [low, high] = numbers(text, "two numbers, LOW,HIGH", 1e30)?;
    if low < high { Ok(ColourScale { low, high }) } else { Err("LOW must be below HIGH".into()) }
}
