//! A smooth path through views, by monotone cubic interpolation (Fritsch and Butland).
//!
//! It never overshoots, as a Catmull-Rom spline would. So a path along a tunnel stays within the box between each view and
//! the next, and every number stays in its range.

use crate::lod::Pose;
use crate::picture::View;

/// The view after a share of the path through two or more `views`. What cannot be blended comes from `rest`.
pub fn view_along(views: &[View], share: f64, rest: View) -> View {
    let position = share * (views.len() - 1) as f64;
    let blend = |number: &dyn Fn(&View) -> f64| interpolate(&Vec::from_iter(views.iter().map(number)), position);
    let pose = Pose {
        at: [0, 1, 2].map(|axis| blend(&|view| view.pose.at[axis])),
        yaw: interpolate(&unwrapped_yaws(views), position) as f32,
        pitch: blend(&|view| view.pose.pitch.into()) as f32,
    };
    View {
        pose: pose.confined(),
        fov: blend(&|view| view.fov.into()) as f32,
        time: blend(&|view| view.time.into()) as f32,
        haze: blend(&|view| view.haze.into()) as f32,
        ..rest
    }
}

/// Each yaw within half a turn of the one before, so that the camera turns the short way.
fn unwrapped_yaws(views: &[View]) -> Vec<f64> {
    let mut yaws: Vec<f64> = Vec::new();
    for view in views {
        let yaw = f64::from(view.pose.yaw);
        let turns = yaws.last().map_or(0.0, |before| ((before - yaw) / 360.0).round());
        yaws.push(yaw + 360.0 * turns);
    }
    yaws
}

/// The value at a fractional index.
fn interpolate(values: &[f64], position: f64) -> f64 {
    let last_leg = values.len() - 2;
    let leg = (position as usize).min(last_leg);
    let change = |leg: usize| values[leg + 1] - values[leg];
    // The harmonic mean of the changes on both sides of a value, or 0 where it turns back.
    let slope = |index: usize| {
        let before = change(index.saturating_sub(1));
        let after = change(index.min(last_leg));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let t = position - leg as f64;
    if t >= 1.0 {
        return values[leg + 1];
    }
    let hermite = change(leg) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (slope(leg) * (1.0 - t) - slope(leg + 1) * t);
    values[leg] + hermite
}
