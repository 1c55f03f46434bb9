//! The Bevy plugin in apps with no window: streaming, hot reload, queries, and drawing into a camera's targets.
#![cfg(test)]
#![cfg(feature = "bevy")]

use std::collections::HashSet;
use std::fs;
use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::core_pipeline::CorePipelinePlugin;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::message::Messages;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use farlands::Terrain;
use farlands::export::Area;
use farlands::plugin::{
    MAX_RAY_BLOCKS, Quality, QueryError, TerrainOrigin, TerrainPlugin, TerrainQuery, TerrainStream, TerrainTile,
    TerrainViewer, TileDespawned, TileSpawned, VoxelTerrain,
};
use farlands::recipe::{BlockId, Document, Recipe};
use farlands::terrain::TileKey;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

fn near_viewer() -> TerrainViewer {
    TerrainViewer { distance: 200.0, detail: 64.0, quality: Quality::Low, ..default() }
}

/// Level ground of one colour whose highest block is just below `y`, with no sea.
fn plain_text(y: i32, colour: &str) -> String {
    format!("sea_level = -64\nsurface = []\nblocks.stone = '{colour}'\nfunctions.density = '{y} - 0.5 - y'")
}

fn recipe(text: &str) -> Recipe {
    Document::new("test", text).check().unwrap()
}

fn headless_app(assets: AssetPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, TerrainPlugin));
    app
}

fn spawn_terrain(app: &mut App, recipe: Recipe) -> Entity {
    let handle = app.world_mut().resource_mut::<Assets<Recipe>>().add(recipe);
    app.world_mut().spawn(VoxelTerrain::new(handle)).id()
}

fn update_until<T>(app: &mut App, mut look: impl FnMut(&mut World) -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        app.update();
        if let Some(found) = look(app.world_mut()) {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting");
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn settle(app: &mut App) {
    update_until(app, |world| {
        let mut terrains = world.query_filtered::<Option<&TerrainStream>, With<VoxelTerrain>>();
        terrains.iter(world).all(|stream| stream.is_some_and(TerrainStream::is_settled)).then_some(())
    });
}

fn tiles(world: &mut World) -> Vec<(Entity, TerrainTile)> {
    world.query::<(Entity, &TerrainTile)>().iter(world).map(|(entity, tile)| (entity, tile.clone())).collect()
}

fn has_full_detail_at(app: &mut App, column: [i64; 2]) -> bool {
    tiles(app.world_mut()).iter().any(|(_, tile)| tile.key() == TileKey::containing(column, 0))
}

/// The y of the highest vertex of any tile.
fn highest_vertex(world: &mut World) -> Option<f32> {
    let positions = tiles(world).into_iter().flat_map(|(_, tile)| tile.triangles().solid.positions);
    positions.map(|[_, y, _]| y).reduce(f32::max)
}

/// The tiles that exist according to the messages.
#[derive(Resource, Default)]
struct Announced(HashSet<Entity>);

fn follow_messages(
    mut announced: ResMut<Announced>,
    mut spawned: MessageReader<TileSpawned>,
    mut despawned: MessageReader<TileDespawned>,
) {
    for message in spawned.read() {
        assert!(announced.0.insert(message.tile));
    }
    for message in despawned.read() {
        assert!(announced.0.remove(&message.tile));
    }
}

#[test]
fn tiles_come_and_go_with_the_viewer_and_messages_say_so() {
    let mut app = headless_app(default());
    app.init_resource::<Announced>().add_systems(Last, follow_messages);
    let terrain = spawn_terrain(&mut app, recipe(&plain_text(20, "#808080")));
    let viewer = app.world_mut().spawn((near_viewer(), Transform::from_xyz(0.0, 30.0, 0.0))).id();
    for (x, is_at_origin) in [(0.0, true), (5000.0, false), (0.0, true)] {
        app.world_mut().get_mut::<Transform>(viewer).unwrap().translation.x = x;
        settle(&mut app);
        assert_eq!(has_full_detail_at(&mut app, [0, 0]), is_at_origin);
        assert_eq!(has_full_detail_at(&mut app, [5000, 0]), !is_at_origin);
        let children: HashSet<_> = app.world().get::<Children>(terrain).unwrap().iter().collect();
        assert_eq!(children, tiles(app.world_mut()).into_iter().map(|(entity, _)| entity).collect());
        assert_eq!(children, app.world().resource::<Announced>().0);
    }
    app.world_mut().despawn(viewer);
    settle(&mut app);
    assert!(tiles(app.world_mut()).is_empty() && app.world().resource::<Announced>().0.is_empty());
}

#[test]
fn moving_the_origin_moves_the_tiles_and_makes_none_again() {
    let mut app = headless_app(default());
    spawn_terrain(&mut app, recipe(&plain_text(20, "#808080")));
    app.insert_resource(TerrainOrigin(DVec3::new(1e9, 0.0, 0.0)));
    let viewer = app.world_mut().spawn((near_viewer(), Transform::from_xyz(1024.0, 30.0, 0.0))).id();
    settle(&mut app);
    let key = TileKey::containing([1_000_001_024, 0], 0);
    let (tile, _) = tiles(app.world_mut()).into_iter().find(|(_, tile)| tile.key() == key).unwrap();
    assert_eq!(app.world().get::<GlobalTransform>(tile).unwrap().translation(), Vec3::X * 1024.0);

    app.world_mut().resource_mut::<Messages<TileSpawned>>().clear();
    app.world_mut().resource_mut::<TerrainOrigin>().0.x += 1024.0;
    app.world_mut().get_mut::<Transform>(viewer).unwrap().translation.x = 0.0;
    app.update();
    assert_eq!(app.world().get::<GlobalTransform>(tile).unwrap().translation(), Vec3::ZERO);
    assert!(app.world().resource::<Messages<TileSpawned>>().is_empty());
}

#[test]
fn a_recipe_file_that_is_saved_regenerates_the_terrain_and_a_faulty_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("plain.toml");
    fs::write(&file, plain_text(20, "#808080")).unwrap();
    let file_path = folder.path().to_str().unwrap().into();
    let mut app = headless_app(AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() });
    let handle = app.world().resource::<AssetServer>().load("plain.toml");
    app.world_mut().spawn(VoxelTerrain::new(handle.clone()));
    app.world_mut().spawn(near_viewer());
    settle(&mut app);
    assert_eq!(highest_vertex(app.world_mut()), Some(20.0));

    fs::write(&file, "functions.density = 'oops'").unwrap();
    update_until(&mut app, |world| world.resource::<AssetServer>().load_state(&handle).is_failed().then_some(()));
    assert_eq!(highest_vertex(app.world_mut()), Some(20.0));

    fs::write(&file, plain_text(48, "#808080")).unwrap();
    update_until(&mut app, |world| highest_vertex(world).filter(|&y| y == 48.0));
}

#[test]
fn despawning_a_terrain_or_removing_its_component_frees_everything() {
    for keeps_entity in [false, true] {
        let mut app = headless_app(default());
        app.init_resource::<Announced>().add_systems(Last, follow_messages);
        app.world_mut().spawn(near_viewer());
        let terrain = spawn_terrain(&mut app, recipe(&plain_text(20, "#808080")));
        settle(&mut app);
        assert!(!app.world().resource::<Announced>().0.is_empty());

        if keeps_entity {
            app.world_mut().entity_mut(terrain).remove::<VoxelTerrain>();
        } else {
            app.world_mut().despawn(terrain);
        }
        update_until(&mut app, |world| world.resource::<Assets<Recipe>>().is_empty().then_some(()));
        let world = app.world_mut();
        assert!(tiles(world).is_empty() && world.resource::<Announced>().0.is_empty());
        assert_eq!(world.query::<AnyOf<(&TerrainStream, &TerrainQuery)>>().iter(world).count(), 0);
    }
}

fn answer<T>(app: &mut App, ask: impl Fn(&TerrainQuery) -> Result<T, QueryError>) -> T {
    update_until(app, |world| match ask(world.query::<&TerrainQuery>().single(world).ok()?) {
        Err(QueryError::Pending) => None,
        outcome => Some(outcome.unwrap()),
    })
}

#[test]
fn queries_agree_with_the_library_anywhere() {
    let mut app = headless_app(default());
    let library = Terrain::open("highlands").unwrap();
    spawn_terrain(&mut app, library.recipe().clone());
    let mut random = fastrand::Rng::with_seed(4);
    for [x, z] in [[0, 0], [-70, 300], [1_500_000_000, -9], [i64::MAX, 0]] {
        assert_eq!(answer(&mut app, |query| query.ground(x, z)), library.ground(x, z));
        assert_eq!(answer(&mut app, |query| query.block(x, 30, z)), library.block(x, 30, z));
        assert_eq!(
            answer(&mut app, |query| query.smooth_mesh(x, z, 1)).as_deref(),
            library.smooth_mesh(x, z, 1).as_ref()
        );
        let biome = answer(&mut app, |query| Ok(query.biome(x, z).map(|biome| biome.name.clone())));
        assert_eq!(biome.as_ref(), library.biome(x, z).map(|biome| &biome.name));
    }
    let area = Area::new([-100, -100], [700, 700]).unwrap();
    let objects = answer(&mut app, |query| query.objects(area));
    assert!(!objects.is_empty() && objects == library.objects(area));
    let is_obstacle = |position: DVec3| {
        let block = position.floor().as_i64vec3();
        ![BlockId::AIR, BlockId::WATER].contains(&library.block(block.x, block.y as i32, block.z))
    };
    for _ in 0..20 {
        let origin = DVec3::new(random.f64() * 64.0, 270.0, random.f64() * 64.0);
        let direction = Dir3::from_xyz(random.f32() - 0.5, -1.0, random.f32() - 0.5).unwrap();
        let hit = answer(&mut app, |query| query.cast_ray(origin, direction, 400.0)).unwrap();
        let along = |distance: f64| origin + direction.as_dvec3() * distance;
        assert!((0..1000).all(|step| !is_obstacle(along(hit.distance * f64::from(step) / 1000.1))), "{hit:?}");
        assert!(is_obstacle(along(hit.distance) - hit.normal.as_dvec3() * 1e-3), "{hit:?}");
        assert_eq!(hit.block, library.block(hit.position.x, hit.position.y, hit.position.z));
        assert_eq!(answer(&mut app, |query| query.cast_ray(origin, direction, hit.distance - 0.01)), None);
    }
    let world = app.world_mut();
    let query = world.query::<&TerrainQuery>().single(world).unwrap();
    assert_eq!(query.cast_ray(DVec3::ZERO, Dir3::X, MAX_RAY_BLOCKS + 1.0), Err(QueryError::InvalidRay));
    assert_eq!(query.objects(Area::new([0, 0], [1, 5000]).unwrap()), Err(QueryError::AreaTooLarge));
    assert_eq!(query.function("density", DVec3::splat(70.0)), library.function("density", [70.0; 3]));
    let grid = [vec![1.0, 9.0], vec![70.0], vec![-4.0]];
    let values = bevy::tasks::block_on(query.function_on_grid("density", grid.clone()));
    assert_eq!(values.unwrap(), library.function_on_grid("density", &grid).unwrap());
    assert_eq!(query.cast_ray(DVec3::NAN, Dir3::X, 1.0), Err(QueryError::InvalidRay));
}

const PICTURE_SIDE: u32 = 64;
const CLEAR_COLOUR: [u8; 3] = [255, 0, 255];

/// An app whose one camera looks level along −z from y = 30, and draws into an image.
struct Photographer {
    app: App,
    image: Handle<Image>,
    camera: Entity,
}

#[derive(Resource)]
struct Pixels(Vec<u8>);

impl Photographer {
    fn new(viewer: TerrainViewer) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            WindowPlugin { primary_window: None, exit_condition: bevy::window::ExitCondition::DontExit, ..default() },
            AssetPlugin::default(),
            RenderPlugin { synchronous_pipeline_compilation: true, ..default() },
            ImagePlugin::default(),
            bevy::mesh::MeshPlugin,
            bevy::camera::CameraPlugin,
            CorePipelinePlugin,
            TerrainPlugin,
        ));
        app.finish();
        app.cleanup();
        let mut image = Image::new_target_texture(PICTURE_SIDE, PICTURE_SIDE, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = Camera { clear_color: Color::srgb_u8(255, 0, 255).into(), ..default() };
        let target = RenderTarget::from(image.clone());
        let transform = Transform::from_xyz(0.0, 30.0, 0.0);
        let camera =
            app.world_mut().spawn((Camera3d::default(), camera, target, Tonemapping::None, viewer, transform)).id();
        Self { app, image, camera }
    }

    /// The colours in the middle of the top row and of the bottom row.
    fn top_and_bottom(&mut self) -> [[u8; 3]; 2] {
        settle(&mut self.app);
        // Bevy's own pipelines take a few frames to be queued.
        for _ in 0..4 {
            self.app.update();
        }
        let readback = self.app.world_mut().spawn(Readback::texture(self.image.clone())).id();
        self.app.world_mut().entity_mut(readback).observe(|read: On<ReadbackComplete>, mut commands: Commands| {
            commands.insert_resource(Pixels(read.data.clone()));
        });
        let Pixels(bytes) = update_until(&mut self.app, World::remove_resource);
        self.app.world_mut().despawn(readback);
        [0, PICTURE_SIDE - 1].map(|row| {
            let first = 4 * (row * PICTURE_SIDE + PICTURE_SIDE / 2) as usize;
            [bytes[first], bytes[first + 1], bytes[first + 2]]
        })
    }
}

/// Which of red, green and blue is strongest.
fn strongest(colour: [u8; 3]) -> usize {
    (0..3).max_by_key(|&channel| colour[channel]).unwrap()
}

#[test]
fn a_camera_sees_the_nearer_of_two_terrains_whichever_is_drawn_first() {
    let mut photographer = Photographer::new(near_viewer());
    let red = spawn_terrain(&mut photographer.app, recipe(&plain_text(20, "#ff0000")));
    spawn_terrain(&mut photographer.app, recipe(&plain_text(16, "#00ff00")));
    assert_eq!(photographer.top_and_bottom().map(strongest), [2, 0]);

    // Its top is now at y = 10, and then at 18: depth is in Bevy's units, not in blocks.
    for (y, expected) in [(0.0, 1), (8.0, 0)] {
        photographer
            .app
            .world_mut()
            .entity_mut(red)
            .insert(Transform::from_xyz(0.0, y, 0.0).with_scale(Vec3::splat(0.5)));
        assert_eq!(photographer.top_and_bottom().map(strongest), [2, expected]);
    }

    // With no depth test, the order of drawing decides, whichever is nearer.
    photographer.app.world_mut().get_mut::<TerrainViewer>(photographer.camera).unwrap().shares_depth = false;
    let while_red_is_nearer = photographer.top_and_bottom().map(strongest);
    photographer.app.world_mut().get_mut::<Transform>(red).unwrap().translation.y = 0.0;
    assert_eq!(photographer.top_and_bottom().map(strongest), while_red_is_nearer);
}

#[test]
fn without_its_sky_or_with_its_tiles_hidden_the_background_shows() {
    for quality in [Quality::Low, Quality::Medium] {
        let mut photographer = Photographer::new(TerrainViewer { draws_sky: false, quality, ..near_viewer() });
        spawn_terrain(&mut photographer.app, recipe(&plain_text(20, "#00ff00")));
        let [top, bottom] = photographer.top_and_bottom();
        assert!(top == CLEAR_COLOUR && strongest(bottom) == 1, "{top:?} {bottom:?}");

        // Rolled upside down, the camera has the ground at the top.
        photographer.app.world_mut().get_mut::<Transform>(photographer.camera).unwrap().rotate_z(std::f32::consts::PI);
        std::thread::sleep(Duration::from_millis(150));
        let [top, bottom] = photographer.top_and_bottom();
        assert!(strongest(top) == 1 && bottom == CLEAR_COLOUR, "{top:?} {bottom:?}");

        for (tile, _) in tiles(photographer.app.world_mut()) {
            photographer.app.world_mut().entity_mut(tile).insert(Visibility::Hidden);
        }
        assert_eq!(photographer.top_and_bottom(), [CLEAR_COLOUR; 2]);
    }
}

#[test]
fn a_block_whose_id_needs_more_than_8_bits_is_drawn_in_its_own_colour() {
    let fillers: String = (0..300).map(|index| format!("blocks.filler_{index} = '#ff0000'\n")).collect();
    let text = format!(
        "sea_level = -64\nfunctions.density = '20 - y'\n{fillers}blocks.last = '#00ff00'\nsurface = [{{ top = 'last' }}]"
    );
    let recipe = recipe(&text);
    assert!(recipe.palette.find("last").is_some_and(|id| id.0 > 255));
    let mut photographer = Photographer::new(near_viewer());
    spawn_terrain(&mut photographer.app, recipe);
    assert_eq!(photographer.top_and_bottom().map(strongest), [2, 1]);
}
