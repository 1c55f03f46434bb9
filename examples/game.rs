//! A small game scene on a Farlands terrain: a red beacon stands half behind a hill, and a ball bounces on the ground.
//!
//! Run it with `cargo run --release --features example-game --example game`. A and D turn the camera.
//! Save a change to `assets/presets/highlands.toml` while it runs, and the land follows.

use bevy::math::DVec3;
use bevy::prelude::*;
use farlands::plugin::{Sun, TerrainPlugin, TerrainQuery, TerrainViewer, VoxelTerrain};

const CAMERA: Vec3 = Vec3::new(272.0, 78.0, 656.0);
const BEACON: Vec3 = Vec3::new(272.0, 0.0, 420.0);
const BEACON_HEIGHT: f32 = 60.0;
const BALL: Vec3 = Vec3::new(262.0, 90.0, 610.0);
const BALL_RADIUS: f32 = 2.0;

#[derive(Component)]
struct Beacon;

#[derive(Component, Default)]
struct Ball {
    upward_speed: f32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TerrainPlugin))
        .insert_resource(Sun::at_hour(16.0))
        .add_systems(Startup, setup)
        .add_systems(Update, (turn_camera, stand_beacon_on_ground, bounce_ball))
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
    commands.spawn((Camera3d::default(), TerrainViewer::default(), Transform::from_translation(CAMERA)));

    // The game's own things are ordinary Bevy meshes, lit from the same direction as the terrain.
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(-sun.direction, Dir3::Y)));
    commands.spawn((
        Beacon,
        Mesh3d(meshes.add(Cone::new(9.0, BEACON_HEIGHT))),
        MeshMaterial3d(materials.add(Color::srgb(0.8, 0.1, 0.08))),
        Transform::from_translation(BEACON),
    ));
    commands.spawn((
        Ball::default(),
        Mesh3d(meshes.add(Sphere::new(BALL_RADIUS))),
        MeshMaterial3d(materials.add(Color::srgb(1.0, 0.75, 0.1))),
        Transform::from_translation(BALL),
    ));
}

fn turn_camera(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut camera: Single<&mut Transform, With<Camera>>) {
    let turn = f32::from(keys.pressed(KeyCode::KeyA)) - f32::from(keys.pressed(KeyCode::KeyD));
    camera.rotate_y(turn * time.delta_secs());
}

/// A query never waits. Until its blocks are ready it gives an error, and the system tries again in the next frame.
fn stand_beacon_on_ground(terrain: Single<&TerrainQuery>, mut beacon: Single<&mut Transform, With<Beacon>>) {
    if let Ok(Some(ground_y)) = terrain.ground(BEACON.x as i64, BEACON.z as i64) {
        beacon.translation.y = ground_y + BEACON_HEIGHT / 2.0 - 2.0;
    }
}

fn bounce_ball(terrain: Single<&TerrainQuery>, time: Res<Time>, ball: Single<(&mut Ball, &mut Transform)>) {
    let (mut ball, mut transform) = ball.into_inner();
    let sky = DVec3::new(BALL.x.into(), 256.0, BALL.z.into());
    let Ok(Some(hit)) = terrain.cast_ray(sky, Dir3::NEG_Y, 256.0) else { return };
    let lowest_y = (sky.y - hit.distance) as f32 + BALL_RADIUS;
    ball.upward_speed -= 20.0 * time.delta_secs();
    transform.translation.y += ball.upward_speed * time.delta_secs();
    if transform.translation.y < lowest_y {
        transform.translation.y = lowest_y;
        ball.upward_speed = 20.0;
    }
}
