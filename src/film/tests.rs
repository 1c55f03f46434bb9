use super::*;
use crate::lod::Pose;

/// Flat ground at a height that is a parameter, with a wall along x = 100.
const RECIPE: &str =
    "sea_level = 0\nparams.ground = 40\nfunctions.density = 'ground + max(0, 150 - 5 * abs(x - 100)) - y'";

fn view_from(at: [f64; 3], yaw: f32) -> View {
    View { pose: Pose { at, yaw, pitch: 10.0 }, ..View::default() }
}

fn frames(camera: CameraMotion, vary: Option<&str>, frames: usize, bounces: bool) -> Result<Vec<Frame>, String> {
    let timing = Timing { frames, bounces };
    let variation = vary.map(|text| Variation::parse(text, timing.steps()).unwrap());
    let view = view_from([0.0, 80.0, 0.0], 0.0);
    let script = Script { document: Document::new("wall", RECIPE), view, camera, variation, timing };
    let film = Film::new(script, Enclosure::NOT_BURIED).map_err(|error| error.to_string())?;
    Ok((0..frames).map(|index| film.frame(index).unwrap()).collect())
}

#[test]
fn an_orbit_starts_at_the_camera_faces_its_pivot_and_clears_the_ground() {
    let start = view_from([0.0, 80.0, 0.0], 0.0).pose;
    let pivot = start.point_ahead(120.0);
    let frames = frames(CameraMotion::Orbit { radius: 120.0 }, None, 100, false).unwrap();
    assert_eq!(frames[0].view.pose, start);
    for (index, Frame { view: View { pose, .. }, .. }) in frames.iter().enumerate() {
        let [x, y, _] = pose.at;
        assert!((pose.yaw - 3.6 * index as f32).abs() < 1e-3);
        assert!(pose.point_ahead(pose.eye().distance(pivot)).distance(pivot) < 0.01, "{pose:?}");
        assert!(y > 55.0 + (150.0 - 5.0 * (x - 100.0).abs()).max(0.0), "{pose:?}");
    }
    assert!((frames[75].view.pose.at[1] - 80.0).abs() < 0.01, "the far side is level");
}

#[test]
fn a_path_meets_its_views_turns_the_short_way_and_never_overshoots() {
    let views = vec![
        View { fov: 10.0, time: 6.0, ..view_from([0.0, 90.0, 1e9], 350.0) },
        View { fov: 150.0, time: 12.0, ..view_from([500.0, 90.0, 1e9], 20.0) },
        View { fov: 149.0, time: 24.0, ..view_from([501.0, 70.0, 1e9], 10.0) },
    ];
    let frames = frames(CameraMotion::Path(views.clone()), None, 41, false).unwrap();
    assert_eq!([0, 20, 40].map(|index| frames[index].view.clone()), views[..]);
    for pair in frames.windows(2) {
        let [before, view] = [&pair[0].view, &pair[1].view];
        assert!(view.is_valid() && view.pose.at[0] > before.pose.at[0] && view.pose.at[1] <= 90.0, "{view:?}");
        assert!(!(20.01..350.0).contains(&view.pose.yaw), "{view:?}");
    }
}

#[test]
fn a_setting_takes_its_values_in_turn_or_there_and_back() {
    let values = |text, count, bounces| -> Vec<f64> {
        let frames = frames(CameraMotion::Still, Some(text), count, bounces).unwrap();
        frames.into_iter().map(|frame| frame.recipe.unwrap().params[0].value).collect()
    };
    assert_eq!(values("params.ground=10..11.5", 4, false), [10.0, 10.5, 11.0, 11.5]);
    assert_eq!(values("params.ground=10..40", 6, true), [10.0, 20.0, 30.0, 40.0, 30.0, 20.0]);
    assert_eq!(values("params.ground=7,3", 4, false), [7.0, 7.0, 3.0, 3.0]);
    assert_eq!(values("params.ground=10..40", 1, true), [10.0]);
    let day = frames(CameraMotion::Still, Some("view.time=6..18"), 3, false).unwrap();
    assert_eq!(Vec::from_iter(day.iter().map(|frame| frame.view.time)), [6.0, 12.0, 18.0]);
}

#[test]
fn one_camera_is_clear_of_all_the_worlds() {
    let frames = frames(CameraMotion::Still, Some("params.ground=40..100"), 9, false).unwrap();
    assert!(frames.iter().all(|frame| frame.view == frames[0].view) && frames[0].view.pose.at[1] > 100.0);
}

#[test]
fn what_cannot_be_filmed_is_refused_before_the_first_frame() {
    let refusal = |camera, vary| frames(camera, vary, 2, false).err().unwrap();
    assert!(refusal(CameraMotion::Path(vec![View::default()]), None).contains("two views"));
    assert!(refusal(CameraMotion::Still, Some("params.gruond=1..2")).contains("did you mean `ground`"));
    assert!(refusal(CameraMotion::Still, Some("seed=1,2,3")).contains("cannot show 3 values"));
    assert!(refusal(CameraMotion::Still, Some("height=64..-16")).starts_with("--vary height=-16"));
}
