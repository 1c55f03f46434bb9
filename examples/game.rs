//! A small game scene on a Farlands terrain: a giant ring stands half behind a hill, and a ball bounces in the meadow.
//!
//! Run it with `cargo run --release --features example-game --example game`. W and S fly, and A and D turn.
//! Save a change to `assets/presets/highlands.toml` while it runs, and the land follows.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::math::DVec3;
use bevy::prelude::*;
use farlands::plugin::{Sun, TerrainPlugin, TerrainQuery, TerrainViewer, VoxelTerrain};

const FLYING_HEIGHT: f32 = 36.0;
const BALL_RADIUS: f32 = 3.0;

#[derive(Component, Default)]
struct Ball {
    upward_speed: f32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TerrainPlugin))
        .insert_resource(Sun::at_hour(16.0))
        .insert_resource(GlobalAmbientLight { brightness: 900.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, (fly, bounce_ball))
        .run();
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    sun: Res<Sun>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(VoxelTerrain::new(assets.load("presets/highlands.toml")));
    commands.spawn((
        Camera3d::default(),
        TerrainViewer::default(),
        Projection::from(PerspectiveProjection { fov: 1.0, ..default() }),
        Tonemapping::AcesFitted,
        Transform::from_xyz(272.0, 78.0, 656.0),
    ));

    // The game's own things are ordinary Bevy meshes, lit from the same direction as the terrain.
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(-sun.direction, Dir3::Y)));
    commands.spawn((
        Mesh3d(meshes.add(Torus::new(140.0, 165.0).mesh().major_resolution(96))),
        MeshMaterial3d(materials.add(Color::srgb(1.0, 0.72, 0.15))),
        Transform::from_xyz(130.0, 260.0, -150.0).with_rotation(Quat::from_rotation_x(1.57)),
    ));
    commands.spawn((
        Ball::default(),
        Mesh3d(meshes.add(Sphere::new(BALL_RADIUS))),
        MeshMaterial3d(materials.add(Color::srgb(0.85, 0.1, 0.08))),
        Transform::from_xyz(305.0, 60.0, 585.0),
    ));
}

/// Follows the ground at a fixed height.
fn fly(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    terrain: Single<&TerrainQuery>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let axis = |plus, minus| (f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus))) * time.delta_secs();
    camera.rotate_y(axis(KeyCode::KeyA, KeyCode::KeyD));
    let step = camera.forward() * 80.0 * axis(KeyCode::KeyW, KeyCode::KeyS);
    camera.translation += step;

    // A query never waits. Until its blocks are ready it gives an error, and the next frame asks again.
    let column = camera.translation.floor().as_i64vec3();
    if let Ok(Some(ground_y)) = terrain.ground(column.x, column.z) {
        camera.translation.y = ground_y + FLYING_HEIGHT;
    }
}

fn bounce_ball(terrain: Single<&TerrainQuery>, time: Res<Time>, ball: Single<(&mut Ball, &mut Transform)>) {
    let (mut ball, mut transform) = ball.into_inner();
    let sky = DVec3::from(transform.translation).with_y(256.0);
    let Ok(Some(hit)) = terrain.cast_ray(sky, Dir3::NEG_Y, 256.0) else { return };
    let lowest_y = (sky.y - hit.distance) as f32 + BALL_RADIUS;
    ball.upward_speed -= 20.0 * time.delta_secs();
    transform.translation.y += ball.upward_speed * time.delta_secs();
    if transform.translation.y < lowest_y {
        transform.translation.y = lowest_y;
        ball.upward_speed = 20.0;
    }
}
