//! `[view]`: how a world is first seen.

use crate::recipe::model::StartingView;
use crate::recipe::toml::field::Field;

/// The farthest from the origin that a starting view may be, in blocks.
const FARTHEST: f64 = 2e9;
/// The farthest from y = 0 that it may be, as for any camera.
const HIGHEST: f64 = 2e5;

pub(crate) fn read_view(table: &Field) -> StartingView {
    table.allow_only(&["at", "look", "time", "smooth"]);
    StartingView {
        at: table.get("at").and_then(|field| numbers(&field, [FARTHEST, HIGHEST, FARTHEST], "[x, y, z]")),
        look: table.get("look").and_then(|field| numbers(&field, [1e6, 90.0], "[yaw, pitch]")),
        time: table.get("time").and_then(|field| field.number_in(0.0..=24.0)),
        smooth: table.get("smooth").and_then(|field| field.boolean()).unwrap_or_default(),
    }
}

/// A list of `N` numbers, none farther from 0 than its limit. `form` shows the list in a message.
fn numbers<const N: usize>(field: &Field, limits: [f64; N], form: &str) -> Option<[f64; N]> {
    let items = field.items()?;
    if items.len() != N {
        return field.fail(format!("expected {form}"));
    }
    let values: Option<Vec<_>> = items.iter().zip(limits).map(|(item, limit)| item.number_in(-limit..=limit)).collect();
    values?.try_into().ok()
}
