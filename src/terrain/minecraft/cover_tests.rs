//! The game's carvers, trees and snow, on changed copies of the example pack.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::recipe::{BlockId, Document};
use crate::terrain::tests::TABLELANDS;
use crate::terrain::{BlockPos, Generator, Stage, TILE_WIDTH, Tile, TileKey, World, column_index};

const PLAIN: &str = "functions.final_density = '80.5 - y'";
const HILLS: &str = "functions.final_density = 'interpolated(75 + 14 * sin(x / 23) * cos(z / 17) - y)'";
const KEY: TileKey = TileKey { level: 0, x: 2, z: -3 };

/// The example pack with one biome everywhere. `files` are added by their paths within `worldgen`.
fn world_of(biome: Value, files: &[(&str, Value)], recipe: &str) -> World {
    let pack = tempfile::tempdir().unwrap();
    let source = json!({"type": "fixed", "biome": "tablelands:meadow"});
    let dimension =
        json!({"type": "overworld", "generator": {"type": "noise", "settings": "overworld", "biome_source": source}});
    let mut full_biome = json!({"temperature": 0.8, "downfall": 0.5, "effects": {}, "carvers": [], "features": []});
    full_biome.as_object_mut().unwrap().extend(biome.as_object().unwrap().clone());
    let own = files.iter().cloned().chain([("biome/meadow", full_biome)]);
    let mut all = BTreeMap::from_iter(own.map(|(path, json)| (format!("data/tablelands/worldgen/{path}.json"), json)));
    all.insert("data/minecraft/dimension/overworld.json".into(), dimension);
    all.insert("pack.mcmeta".into(), json!({"pack": {"description": "", "min_format": 107, "max_format": 107}}));
    for (path, json) in all {
        let path = pack.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, json.to_string()).unwrap();
    }
    let text = format!(
        "source.packs = ['{TABLELANDS}', '{}']\nfunctions.preliminary_surface_level = -64\n{recipe}",
        pack.path().display()
    );
    World::new(Document::new("changed", &text).check().unwrap())
}

fn generate(world: &World, key: TileKey, stage: Stage) -> Tile {
    Generator::default().generate(world, key, stage).clone()
}

fn columns() -> impl Iterator<Item = usize> {
    (0..TILE_WIDTH as isize).flat_map(|x| (0..TILE_WIDTH as isize).map(move |z| column_index(x, z)))
}

/// The share of a tile's columns whose highest block has this name.
fn share_of_tops(world: &World, tile: &Tile, name: &str) -> f64 {
    let top = |column| tile.block_at(column, tile.top_layer(column).unwrap());
    let count = columns().filter(|&column| world.recipe().palette[top(column)].name == name).count();
    count as f64 / (TILE_WIDTH * TILE_WIDTH) as f64
}

fn tunnels(changes: Value) -> (&'static str, Value) {
    let text = include_str!("../../../assets/packs/tablelands/data/tablelands/worldgen/configured_carver/tunnels.json");
    let mut carver: Value = serde_json::from_str(text).unwrap();
    carver["config"].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    ("configured_carver/tunnels", carver)
}

fn notes_of(world: &World) -> String {
    world.recipe().source.as_ref().unwrap().notes.join("\n")
}

#[test]
fn carvers_cut_only_what_they_may_and_fill_it_by_height() {
    let carver = tunnels(json!({"probability": 0.5, "replaceable": ["stone", "dirt"]}));
    let world = world_of(json!({"carvers": "tablelands:tunnels"}), &[carver], PLAIN);
    let [before, after] = [Stage::Surface, Stage::Carvers].map(|stage| generate(&world, KEY, stage));
    let mut seen = BTreeMap::<_, usize>::new();
    for (column, layer) in columns().flat_map(|column| (0..384).map(move |layer| (column, layer))) {
        let [old, new] = [&before, &after].map(|tile| tile.block_at(column, layer));
        if old != new && !after.solid.contains(column, layer) {
            assert!(["minecraft:stone", "minecraft:dirt"].contains(&world.recipe().palette[old].name.as_str()));
            let expected = [(10, BlockId::LAVA), (126, BlockId::WATER), (384, BlockId::AIR)];
            assert_eq!(Some(new), expected.iter().find(|(highest, _)| layer <= *highest).map(|(_, block)| *block));
            *seen.entry(new).or_default() += 1;
        }
    }
    assert!(seen.len() == 3 && seen.values().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn dirt_that_a_tunnel_lays_bare_beneath_grass_becomes_grass() {
    let carver = tunnels(json!({"probability": 1, "y": {"absolute": 82}}));
    let world = world_of(json!({"carvers": "tablelands:tunnels"}), &[carver], PLAIN);
    let tile = generate(&world, KEY, Stage::Carvers);
    let is_lowered = |&column: &usize| [Some(142), Some(143)].contains(&tile.top_layer(column));
    let lowered = Vec::from_iter(columns().filter(is_lowered));
    let name = |column| &world.recipe().palette[tile.block_at(column, tile.top_layer(column).unwrap())].name;
    let grassy = lowered.iter().filter(|&&column| name(column) == "minecraft:grass_block").count();
    assert!(lowered.len() > 100 && grassy > lowered.len() * 8 / 10, "{grassy} of {}", lowered.len());
}

#[test]
fn tunnels_and_trees_are_whole_across_borders_in_any_order() {
    let giant = json!({"type": "tree", "config": {
        "trunk_provider": {"state": {"Name": "jungle_log"}}, "foliage_provider": {"state": {"Name": "jungle_leaves"}},
        "trunk_placer": {"type": "giant_trunk_placer", "base_height": 8, "height_rand_a": 9, "height_rand_b": 0},
        "foliage_placer": {"type": "jungle_foliage_placer"},
    }});
    let biome = json!({"carvers": "tablelands:tunnels", "features": [["tablelands:orchard", "tablelands:pines"]]});
    let files = [tunnels(json!({"probability": 0.6})), ("configured_feature/pine", giant)];
    let world = world_of(biome, &files, HILLS);
    let mut used = Generator::default();
    for key in [KEY, TileKey { level: 0, x: -1, z: 400_000 }] {
        let tile = used.generate(&world, key, Stage::Full).clone();
        assert!(share_of_tops(&world, &tile, "minecraft:jungle_leaves") > 0.1);
        for (neighbour, is_east) in [(TileKey { x: key.x + 1, ..key }, true), (TileKey { z: key.z + 1, ..key }, false)]
        {
            let other = used.generate(&world, neighbour, Stage::Full);
            assert!(*other == generate(&world, neighbour, Stage::Full));
            let column =
                |across, along| if is_east { column_index(across, along) } else { column_index(along, across) };
            for (along, plane) in (0..64).flat_map(|along| (0..12).map(move |plane| (along, plane))) {
                let word = |tile: &Tile, across| tile.solid.plane(plane)[column(across, along)];
                assert_eq!([word(&tile, 63), word(&tile, 64)], [word(other, -1), word(other, 0)], "{key:?} {along}");
            }
        }
    }
}

#[test]
fn trees_stand_on_the_ground_that_their_filters_name() {
    let biome = json!({"carvers": "tablelands:tunnels", "features": [["tablelands:pines"]]});
    let world = world_of(biome, &[tunnels(json!({"probability": 0.6}))], HILLS);
    let carved = generate(&world, KEY, Stage::Carvers);
    assert!(share_of_tops(&world, &carved, "minecraft:sand") > 0.02);
    let trees = Generator::default().objects(&world, KEY);
    assert!(trees.len() > 50);
    for tree in trees {
        let ground = carved.block(BlockPos { x: tree.x, y: tree.y - 1, z: tree.z }).unwrap();
        assert_eq!(
            (tree.kind.as_str(), world.recipe().palette[ground].name.as_str()),
            ("spruce", "minecraft:grass_block")
        );
    }
}

#[test]
fn few_tries_all_become_trees_and_selectors_share_them_out() {
    let count = |feature: &str, kind: &str| {
        let world = world_of(json!({"features": [[feature]]}), &[], PLAIN);
        let mut generator = Generator::default();
        let objects = (0..40).flat_map(|x| generator.objects(&world, TileKey { x, ..KEY }));
        objects.filter(|tree| tree.kind == kind).count() as f64 / (40.0 * 16.0)
    };
    let lone = count("tablelands:lone_oaks", "oak");
    assert!((lone - 0.25).abs() < 0.05, "{lone}");
    let [oaks, cherries] = ["oak", "cherry"].map(|kind| count("tablelands:orchard", kind));
    assert!((oaks / (oaks + cherries) - 0.3).abs() < 0.04, "{oaks} {cherries}");
    assert!((2.8..3.8).contains(&(oaks + cherries)), "some of the 4 tries fall beneath a crown: {oaks} {cherries}");
}

#[test]
fn far_tiles_have_about_as_much_forest_as_near_ones() {
    let world = world_of(json!({"features": [["tablelands:orchard"]]}), &[], PLAIN);
    let wooded = |level| {
        1.0 - share_of_tops(
            &world,
            &generate(&world, TileKey { level, ..KEY }, Stage::Exterior),
            "minecraft:grass_block",
        )
    };
    for level in 1..6 {
        assert!((wooded(level) - wooded(0)).abs() < 0.2, "{} at level {level}, {} at 0", wooded(level), wooded(0));
    }
}

#[test]
fn trees_on_every_layer_stand_beneath_a_roof() {
    let placement = json!([{"type": "count_on_every_layer", "count": 4}]);
    let files = [("placed_feature/pines", json!({"feature": "tablelands:pine", "placement": placement}))];
    let floors = "functions.final_density = 'max(80.5 - y, 3 - abs(y - 120))'";
    let world = world_of(json!({"features": [["tablelands:pines"]]}), &files, floors);
    let trees = Generator::default().objects(&world, KEY);
    for y in [81, 123] {
        assert!(trees.iter().filter(|tree| tree.y == y).count() > 30, "y = {y}");
    }
}

#[test]
fn snow_and_ice_form_where_it_is_cold_near_and_far() {
    for (temperature, level) in [(0.0, 0), (0.0, 3), (0.5, 0), (0.5, 3)] {
        let world = world_of(json!({"temperature": temperature, "features": [[], ["tablelands:snow"]]}), &[], HILLS);
        let tile = generate(&world, TileKey { level, ..KEY }, Stage::Full);
        let [snow, ice] = ["minecraft:snow", "minecraft:ice"].map(|name| share_of_tops(&world, &tile, name));
        assert_eq!((snow + ice, ice > 0.0), if temperature < 0.15 { (1.0, true) } else { (0.0, false) });
    }
    // The temperature falls by 0.05 in 40 blocks, from y = 80.
    for (ground, share) in [(110, 0.0), (130, 1.0)] {
        let density = format!("functions.final_density = '{ground} - y'");
        let world = world_of(json!({"temperature": 0.2, "features": [["tablelands:snow"]]}), &[], &density);
        assert_eq!(share_of_tops(&world, &generate(&world, KEY, Stage::Full), "minecraft:snow"), share);
    }
}

#[test]
fn a_recipes_own_trees_or_surface_take_the_place_of_the_games() {
    for (more, has_pines) in
        [("", true), ("features.trees.enabled = false", false), ("surface = [{ top = 'sand' }]", false)]
    {
        let world = world_of(json!({"features": [["tablelands:pines"]]}), &[], &format!("{PLAIN}\n{more}"));
        assert_eq!(!Generator::default().objects(&world, KEY).is_empty(), has_pines, "{more}");
    }
}

#[test]
fn what_is_faulty_is_named_and_the_rest_is_shown() {
    let endless = json!({"type": "random_selector", "config": {"features": [], "default": "tablelands:orchard"}});
    let cases = [
        (json!("tablelands:tunels"), None, "biome/meadow.json", "tablelands:tunnels"),
        (json!("#tablelands:none"), None, "biome/meadow.json", "no pack has the tag"),
        (json!(vec!["tablelands:tunnels"; 200]), None, "biome/meadow.json", "the limit is 16"),
        (json!("tablelands:tunnels"), Some(tunnels(json!({"yScale": 1e9}))), "tunnels.json", "from -64 to 64"),
        (
            json!("tablelands:tunnels"),
            Some(tunnels(json!({"y": {"type": "weighted_list", "distribution": []}}))),
            "tunnels.json",
            "a weight",
        ),
        (json!([]), Some(("configured_feature/orchard", endless)), "orchard.json", "holds itself"),
        (
            json!([]),
            Some(("configured_feature/oak", json!({"type": "tree", "config": {}}))),
            "oak.json",
            "`trunk_placer` is missing",
        ),
    ];
    for (carvers, file, name, message) in cases {
        let biome = json!({"carvers": carvers, "features": [["tablelands:orchard", "tablelands:pines"]]});
        let world = world_of(biome, file.as_slice(), PLAIN);
        let notes = notes_of(&world);
        assert!(notes.lines().any(|note| note.contains(name) && note.contains(message)), "{message}: {notes}");
        assert!(share_of_tops(&world, &generate(&world, KEY, Stage::Full), "minecraft:spruce_leaves") > 0.1);
    }
}

#[test]
fn far_tiles_seen_from_outside_keep_the_air_beneath_floating_land() {
    let ground = "min(90 + 20 * sin(x / 200) - y, max(-60 - y, abs(sin(y / 6 + sin(x / 30) + cos(z / 20))) - 0.2))";
    let slab = "60 - abs(y - 220) + 5 * sin(z / 90)";
    for density in [format!("max({ground}, {slab})"), slab.into()] {
        let world = world_of(json!({}), &[], &format!("functions.final_density = 'interpolated({density})'"));
        for level in [2, 5] {
            let [whole, outside] =
                [Stage::Full, Stage::Exterior].map(|stage| generate(&world, TileKey { level, ..KEY }, stage));
            assert!(whole.tops == outside.tops, "{density}");
            for (column, y) in columns().flat_map(|column| [115, 147, 179].map(|y| (column, y))) {
                assert_eq!(whole.solid.bits_from(column, y + 64), outside.solid.bits_from(column, y + 64), "{density}");
            }
        }
    }
}

#[test]
fn a_far_cliff_has_the_bands_of_a_near_one() {
    let world = world_of(json!({}), &[], "functions.final_density = 'if(x > 40, 150, 80) - y'");
    let name = |level, y| {
        let tile = generate(&world, TileKey { level, x: 0, z: 0 }, Stage::Exterior);
        world.recipe().palette[tile.block(BlockPos { x: 41, y, z: 9 }).unwrap()].name.clone()
    };
    for y in [85, 100, 120] {
        assert!(name(0, y).ends_with("terracotta") && name(1, y) == name(0, y) && name(2, y).ends_with("terracotta"));
    }
}
