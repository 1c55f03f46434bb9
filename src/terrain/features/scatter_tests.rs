//! Tests of `[scatter]`: where objects stand, that they are whole and seated, and that they show from afar.

use std::collections::BTreeSet;

use crate::models::tests::vox_file;
use crate::recipe::{BlockId, Document, RecipeError};
use crate::terrain::{BlockPos, Generator, PlacedObject, Stage, TileKey, World, column_index, highest_layers};

const FLAT: &str = "40.5";
const HILLS: &str = "40.5 + 14 * land(x, z)";

fn document(height: &str, tables: &str) -> Document {
    let text = format!(
        "height = 128\nsea_level = 30\nnoises.land = {{ kind = 'gradient', wavelength = 70, octaves = 2 }}
        functions.density = 'interpolated({height} - y + 0 * land(x, z))'\n{tables}"
    );
    Document::new("objects", &text)
}

fn world(height: &str, tables: &str) -> World {
    World::new(document(height, tables).check().unwrap())
}

/// The four tiles round the origin.
fn keys() -> [TileKey; 4] {
    [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(|[x, z]| TileKey { level: 0, x, z })
}

fn objects(world: &World) -> Vec<PlacedObject> {
    let mut generator = Generator::default();
    keys().into_iter().flat_map(|key| generator.objects(world, key)).collect()
}

/// Every block of a model's colour in the four tiles.
fn model_blocks(world: &World) -> BTreeSet<[i64; 3]> {
    let mut generator = Generator::default();
    let mut blocks = BTreeSet::new();
    for key in keys() {
        let tile = generator.generate(world, key, Stage::Full);
        let [west, north] = key.origin();
        for (x, z) in (0..64).flat_map(|x| (0..64).map(move |z| (x, z))) {
            let filled = tile.filled(column_index(x as isize, z as isize), 0..4);
            let of_models = filled.filter(|&(_, block)| world.recipe().palette[block].name.starts_with("vox_"));
            blocks.extend(of_models.map(|(layer, _)| [west + x, layer as i64, north + z]));
        }
    }
    blocks
}

/// A recipe in a folder that also has `own.vox`.
fn with_file(bytes: &[u8], height: &str, tables: &str) -> Result<World, RecipeError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    std::fs::write(folder.path().join("own.vox"), bytes).unwrap();
    std::fs::write(&path, document(height, tables).text()).unwrap();
    Document::open(path.to_str().unwrap())?.check().map(World::new)
}

#[test]
fn a_placed_model_is_whole_across_four_tiles_at_each_turn() {
    // A pole 70 high, with an arm that points 40 blocks north.
    let voxels = Vec::from_iter((0..70).map(|up| [0, 0, up, 1]).chain((1..=40).map(|north| [0, north, 33, 2])));
    for (turn, [east, south]) in [(0, [0, -1]), (90, [1, 0]), (180, [0, 1]), (-90, [-1, 0])] {
        let table = format!("scatter.crane = {{ model = 'own.vox', at = [[-3, 2]], turn = {turn}, sink = 2 }}");
        let world = with_file(&vox_file(&voxels), FLAT, &table).unwrap();
        let arm = (1..=40).map(|step| [-3 + east * step, 72, 2 + south * step]);
        assert_eq!(model_blocks(&world), BTreeSet::from_iter((41..109).map(|y| [-3, y, 2]).chain(arm)), "{turn}");
        let turn = (turn as f32).rem_euclid(360.0);
        assert_eq!(objects(&world), [PlacedObject { kind: "crane".into(), x: -3, y: 41, z: 2, turn }]);
    }
}

#[test]
fn the_lowest_layer_reaches_down_to_a_slope_but_overhangs_a_precipice() {
    let slab = vox_file(&Vec::from_iter((0..9).map(|east| [east, 0, 0, 1])));
    let table = "scatter.slab = { model = 'own.vox', at = [[0, 5]], turn = 0 }";
    let on_slope = model_blocks(&with_file(&slab, "60.5 + x", table).unwrap());
    assert_eq!(on_slope, BTreeSet::from_iter((-4..=0).flat_map(|x| (61 + x..=61).map(move |y| [x, y, 5]))));
    let at_edge = model_blocks(&with_file(&slab, "100.5 + 20 * min(x, 0)", table).unwrap());
    assert_eq!(at_edge, BTreeSet::from_iter((-4..=4).map(|x| [x, 101, 5])));
}

#[test]
fn scattered_objects_keep_to_their_count_and_limits() {
    let bushes = |height: &str, keys: &str| {
        objects(&world(height, &format!("[scatter.bush]\nmodel = 'builtin:bush.vox'\nper_chunk = 16\n{keys}")))
    };
    let all = bushes(FLAT, "");
    assert_eq!(all.len(), 16 * 64);
    assert_eq!(BTreeSet::from_iter(all.iter().map(|bush| bush.turn as i32)), [0, 90, 180, 270].into());

    // Level at 30 where x is below 0, then rising by 1 in 1. The sea floor is at 20 where z is below −40.
    let ramp = "30.5 + max(x, 0) - 10 * clamp((-40 - z) / 4, 0, 1)";
    let everywhere = bushes(ramp, "underwater = true");
    assert_eq!(everywhere.len(), all.len());
    type Fits = fn(&PlacedObject) -> bool;
    let cases: [(&str, Fits); 6] = [
        ("", |bush| bush.y > 30),
        ("above = 40\nbelow = 50", |bush| (42..=50).contains(&bush.y)),
        ("when = 'z'", |bush| bush.z > 0),
        ("when = 'y - 60'", |bush| bush.y > 61),
        ("steeper_than = 0.9\nwhen = 'z'", |bush| bush.z > 0 && bush.x >= 0),
        ("biomes = ['south']\n[biomes]\nsouth.when = 'z - 9'\nnorth = {}", |bush| bush.z > 9),
    ];
    for (keys, fits) in cases {
        // At the foot of the ramp, the slope depends on the stencil.
        let off_the_fold = |bush: &PlacedObject| bush.x != 0;
        let expected = Vec::from_iter(everywhere.iter().filter(|bush| fits(bush) && off_the_fold(bush)).cloned());
        assert!(expected.len() > 30, "{keys}");
        assert_eq!(Vec::from_iter(bushes(ramp, keys).into_iter().filter(off_the_fold)), expected, "{keys}");
    }
}

const CROWDED: &str = "surface = [{ top = 'grass' }]
    features = { trees.forest = 0.4, caves.per_chunk = 0.6, water_lakes.per_chunk = 1 }
    [scatter]
    palms = { model = ['builtin:palm.vox', 'builtin:palm-bent.vox'], per_chunk = 5, flatter_than = 0.5 }
    rocks = { model = ['builtin:boulder.vox', 'builtin:bush.vox'], per_chunk = 9, sink = 1, underwater = true }
    light = { model = 'builtin:lighthouse.vox', at = [[1, -2]] }";

#[test]
fn an_apron_has_the_objects_that_its_neighbour_has() {
    let world = world(HILLS, CROWDED);
    for key in keys() {
        let here = Generator::default().generate(&world, key, Stage::Full).clone();
        assert!(here.solid == Generator::default().generate(&world, key, Stage::Outline).solid);
        for (x, z) in [(1, 0), (0, 1)] {
            let there = Generator::default().generate(&world, key.offset(x, z), Stage::Full).clone();
            for (across, along) in [-1, 0].into_iter().flat_map(|across| (0..64).map(move |along| (across, along))) {
                let column = |across| if x == 1 { column_index(across, along) } else { column_index(along, across) };
                let above_sea = |tile: &crate::terrain::Tile, across| tile.solid.bits_from(column(across), 32);
                assert_eq!(above_sea(&here, across + 64), above_sea(&there, across), "{key:?}, {along}");
            }
        }
    }
}

#[test]
fn a_placed_object_makes_a_clearing_and_others_keep_off_holes() {
    let crowded = world(HILLS, CROWDED);
    let bare = world(HILLS, CROWDED.split("[scatter]").next().unwrap());
    let objects = objects(&crowded);
    let near = objects.iter().filter(|object| (object.x - 1).abs().max((object.z + 2).abs()) <= 8);
    assert_eq!(Vec::from_iter(near.map(|object| &object.kind)), ["light"]);
    assert!(objects.len() > 400, "{}", objects.len());
    let mut generator = Generator::default();
    for key in keys() {
        let tile = generator.generate(&bare, key, Stage::Full);
        for &PlacedObject { x, y, z, .. } in objects.iter().filter(|object| object.kind == "palms") {
            assert_ne!(tile.block(BlockPos { x, y: y - 1, z }), Some(BlockId::AIR), "at {x}, {z}");
        }
    }
}

#[test]
fn objects_show_from_afar_singly_and_then_as_a_canopy() {
    let raised = |table: &str, level: u8| {
        let mut generator = Generator::default();
        let tile = generator.generate(&world(FLAT, table), TileKey { level, x: 0, z: 0 }, Stage::Exterior).clone();
        Vec::from_iter(highest_layers(&tile.solid).into_iter().flatten().filter(|&layer| layer > 40))
    };
    let lighthouse = "scatter.light = { model = 'builtin:lighthouse.vox', at = [[30, 30]] }";
    for level in 0..=6 {
        assert_eq!(raised(lighthouse, level).into_iter().max(), (level < 6).then_some(40 + 38), "level {level}");
    }
    let palms = |per_chunk| format!("scatter.palms = {{ model = 'builtin:palm.vox', per_chunk = {per_chunk} }}");
    for level in 0..12 {
        assert!(raised(&palms(20.0), level).len() > 3000, "level {level}");
        assert!(raised(&palms(0.1), level).len() < 300, "level {level}");
    }
    assert!(raised(&palms(0.1), 3).len() > 80);
}

#[test]
fn each_key_changes_the_digest() {
    let base = document(FLAT, "scatter.a = { model = 'builtin:palm.vox', per_chunk = 1 }");
    let keys = [
        "per_chunk=2",
        "model='builtin:palm-tall.vox'",
        "at=[[1,2]]",
        "turn=0",
        "sink=1",
        "underwater=true",
        "above=3",
    ];
    let settings = keys.map(|key| format!("scatter.a.{key}")).into_iter().chain(["scatter.a.per_chunk=1".into()]);
    let digests = BTreeSet::from_iter(settings.map(|setting| base.clone().apply(&[setting]).unwrap().terrain_digest()));
    assert_eq!(digests.len(), keys.len() + 1);
}

#[test]
fn faults_and_warnings_name_their_key_and_cause() {
    let post = vox_file(&[[0, 0, 0, 1]]);
    let error =
        |bytes: &[u8], keys: &str| with_file(bytes, FLAT, &format!("[scatter.a]\n{keys}")).err().unwrap().to_string();
    let truncated = error(&post[..50], "model = ['builtin:palm.vox', 'own.vox']");
    assert!(["scatter.a.model.1", "own.vox", "cut short"].iter().all(|part| truncated.contains(part)), "{truncated}");
    let faults = [
        ("per_chunk = 1", "`model` is missing"),
        ("model = []", "at least one"),
        ("model = 'lost.vox'", "lost.vox`: cannot be read"),
        ("model = 'builtin:plam.vox'", "palm.vox"),
        ("model = 'own.vox'\nper_chunk = 300", "0 to 256"),
        ("model = 'own.vox'\nper_chunk = 'x'", "the same everywhere"),
        ("model = 'own.vox'\nat = [1, 2]", "an x and a z"),
        ("model = 'own.vox'\nturn = 45", "90, 180 or 270"),
    ];
    for (keys, cause) in faults {
        assert!(error(&post, keys).contains(cause), "{}", error(&post, keys));
    }
    let huge = vox_file(&[[0, 0, 0, 1], [255, 255, 255, 1]]);
    assert!(error(&huge, "model = 'own.vox'\nper_chunk = 1").contains("Give `scatter.a` fewer objects"));

    let warnings = |keys: &str| {
        let document = document(FLAT, &format!("[scatter.a]\nmodel = 'builtin:bush.vox'\n{keys}"));
        Vec::from_iter(document.warnings(&document.check().unwrap()).iter().map(ToString::to_string)).concat()
    };
    assert_eq!(warnings("per_chunk = 1\nat = [[0, 0]]\nabove = 35\n[blocks]\nvox_e2607a = '#ffffff'"), "");
    let lints = [
        ("", "places nothing"),
        ("at = [[0, 0]]\nabove = 3", "always stand"),
        ("per_chunk = 1\nabove = 50\nbelow = 40", "swapped"),
        ("per_chunk = 1\nbelow = 30", "underwater = true"),
        ("per_chunk = 1\nwhen = 0", "never above 0"),
        ("per_chunk = 1\nsink = 3", "buries"),
    ];
    for (keys, cause) in lints {
        assert!(warnings(keys).contains(cause), "{keys}: {}", warnings(keys));
    }
}
