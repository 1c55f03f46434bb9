//! The orbit camera. Its pivot is always straight ahead, so the distance to that is all of its state.

use bevy::prelude::*;

use super::{CameraMode, CameraSystems, ScrollCamera};
use crate::app::terrains::Panes;
use crate::app::view::CameraPose;
use crate::film::{ORBIT_RADII, distance_to_pivot};
use crate::lod::Pose;

/// One notch of the wheel divides the radius by this.
const ZOOM_PER_NOTCH: f64 = 1.15;

pub fn plugin(app: &mut App) {
    app.init_resource::<OrbitRadius>()
        .init_resource::<Panes>()
        .add_systems(PostUpdate, choose_pivot.run_if(resource_changed::<CameraMode>).in_set(CameraSystems::Move))
        .add_systems(PostUpdate, zoom.after(choose_pivot).in_set(CameraSystems::Move));
}

/// The distance from the camera to its pivot, in blocks. `None` unless it orbits.
#[derive(Resource, Default)]
pub struct OrbitRadius(pub Option<f64>);

fn choose_pivot(mode: Res<CameraMode>, camera: Res<CameraPose>, panes: Res<Panes>, mut radius: ResMut<OrbitRadius>) {
    let tiles = panes.0.first().map(|pane| &*pane.tiles);
    radius.0 = (*mode == CameraMode::Orbit).then(|| distance_to_pivot(&camera, tiles));
}

fn zoom(mut scrolls: MessageReader<ScrollCamera>, mut radius: ResMut<OrbitRadius>, mut camera: ResMut<CameraPose>) {
    for ScrollCamera(notches) in scrolls.read() {
        let Some(old) = radius.0 else { continue };
        let new = (old / ZOOM_PER_NOTCH.powf((*notches).into())).clamp(*ORBIT_RADII.start(), *ORBIT_RADII.end());
        radius.0 = Some(new);
        camera.0 = Pose { at: camera.point_ahead(old - new).into(), ..camera.0 }.confined();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::camera::{FlySpeed, TurnCamera};
    use crate::app::testing::{Driver, headless_app};
    use crate::recipe::Document;

    #[test]
    fn turning_and_zooming_keep_the_pivot_in_the_middle() {
        let folder = tempfile::tempdir().unwrap();
        let mut app = headless_app(&folder, Document::open("density").unwrap(), default());
        let pivot = |app: &mut App| app.pose().point_ahead(app.state_of::<OrbitRadius>().0.unwrap());
        *app.state_of() = CameraMode::Orbit;
        app.update();
        let first = pivot(&mut app);
        app.send(TurnCamera(Vec2::new(500.0, 9000.0)));
        app.send(ScrollCamera(5.0));
        assert!(pivot(&mut app).distance(first) < 1e-3);
        assert!((120.0..130.0).contains(&app.pose().at[1]), "it should be straight above, at half the distance");
        assert!(*app.state_of::<FlySpeed>() == FlySpeed::default());
    }
}
