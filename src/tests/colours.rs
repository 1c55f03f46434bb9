//! Tests of biome tints and resource packs, on small packs that they write themselves.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::datapack::resources::{BlockTextures, Rgb, Sky};
use crate::export::map::{Layer, Mapper, View};
use crate::export::{Area, Job, export};
use crate::library::Terrain;
use crate::picture::Shot;
use crate::recipe::{Document, Recipe, TintBlend};
use crate::terrain::{Generator, Stage, TileKey, World};

const GRASS: &str = "minecraft:grass_block";
const STONE: &str = "minecraft:stone";
const STONE_STATES: &str = "assets/minecraft/blockstates/stone.json";
const STONE_MODEL: &str = "assets/minecraft/models/block/stone.json";
const STONE_TEXTURE: &str = "assets/minecraft/textures/block/stone.png";

/// A level world of grass, with squares of two biomes that are 64 blocks wide, and room for resource packs.
struct Workspace {
    folder: TempDir,
    document: Document,
}

impl Workspace {
    /// `west` is the biome at the origin, and `east` the next.
    fn new(west: Value, east: Value) -> Self {
        let example = "assets/packs/spires/data/minecraft/worldgen/noise_settings/overworld.json";
        let example = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(example)).unwrap();
        let mut settings: Value = serde_json::from_slice(&example).unwrap();
        settings["noise_router"].as_object_mut().unwrap().values_mut().for_each(|function| *function = json!(0));
        settings["noise_router"]["final_density"] =
            json!({"type": "y_clamped_gradient", "from_y": 99, "to_y": 100, "from_value": 1, "to_value": -1});
        settings["aquifers_enabled"] = json!(false);
        settings["surface_rule"] = json!({"type": "block", "result_state": {"Name": GRASS}});
        let source = json!({"type": "checkerboard", "biomes": ["test:west", "test:east"], "scale": 2});
        let generator = json!({"type": "noise", "settings": "minecraft:overworld", "biome_source": source});
        let dimension = json!({"type": "minecraft:overworld", "generator": generator});

        let folder = TempDir::new().unwrap();
        for (name, contents) in [
            ("game/version.json", json!({"pack_version": 107})),
            ("game/data/minecraft/worldgen/noise_settings/overworld.json", settings),
            ("game/data/minecraft/dimension_type/overworld.json", json!({"min_y": -64, "height": 384})),
            ("game/data/minecraft/dimension/overworld.json", dimension),
            ("game/data/test/worldgen/biome/west.json", west),
            ("game/data/test/worldgen/biome/east.json", east),
        ] {
            write(&folder.path().join(name), contents.to_string().as_bytes());
        }
        let mut document = Document::new("lawn", "[source]");
        document.set_game(&folder.path().join("game"));
        Self { folder, document }
    }

    fn of_plains() -> Self {
        Self::new(biome(0.8, 0.4, json!({})), biome(0.8, 0.4, json!({})))
    }

    /// Writes a resource pack, which is a zip if its name says so, and puts it on top.
    fn add(&mut self, name: &str, files: &[(&str, Vec<u8>)]) -> PathBuf {
        let path = self.folder.path().join(name);
        if name.ends_with(".zip") {
            let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
            for (name, bytes) in files {
                zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
                zip.write_all(bytes).unwrap();
            }
            zip.finish().unwrap();
        } else {
            files.iter().for_each(|(name, bytes)| write(&path.join(name), bytes));
        }
        self.document.add_resource_pack(&path).unwrap();
        path
    }

    fn open(&mut self, shot: &Shot) {
        self.document = shot.document([self.folder.path()]).unwrap();
        self.document.set_game(&self.folder.path().join("game"));
    }

    fn recipe(&self) -> Recipe {
        self.document.check().unwrap_or_else(|error| panic!("{error}"))
    }

    fn colour(&self, block: &str) -> Rgb {
        let palette = self.recipe().palette;
        palette[palette.find(block).unwrap()].colour
    }

    fn textures(&self, block: &str) -> std::sync::Arc<BlockTextures> {
        let palette = self.recipe().palette;
        palette.appearances[usize::from(palette.find(block).unwrap().0)].textures.clone().unwrap()
    }

    /// The colour of the grass at `x`, in a tile of this level.
    fn grass_at(&self, x: i64, level: u8) -> Rgb {
        let world = World::new(self.recipe());
        let key = TileKey::containing([x, 32], level);
        let column = [x - key.origin()[0], 32].map(|blocks| (blocks >> level) as usize);
        let tint = Generator::default().generate(&world, key, Stage::Exterior).tint_at(column);
        world.recipe().palette.tinted(world.recipe().palette.find(GRASS).unwrap(), tint)
    }

    /// What `check` fails on.
    fn faults(&self) -> String {
        self.recipe().source.unwrap().unused_faults.iter().map(ToString::to_string).collect()
    }
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn biome(temperature: f64, downfall: f64, mut effects: Value) -> Value {
    effects["water_color"] = json!(4_159_204);
    json!({"temperature": temperature, "downfall": downfall, "effects": effects, "carvers": [], "features": []})
}

fn text(value: Value) -> Vec<u8> {
    value.to_string().into()
}

fn picture([width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = Vec::from_iter((0..width * height).flat_map(|index| pixel(index % width, index / width)));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

fn plain([red, green, blue]: Rgb) -> Vec<u8> {
    picture([16; 2], |_, _| [red, green, blue, 255])
}

#[track_caller]
fn assert_near(a: Rgb, b: Rgb, most: u8) {
    assert!(a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= most), "{a:?} is not {b:?}");
}

/// Grass whose texture is white, so that it has just the colour of its tint.
fn white_grass() -> (&'static str, Vec<u8>) {
    ("assets/minecraft/textures/block/grass_block_top.png", plain([255; 3]))
}

fn red_and_blue() -> Workspace {
    let mut workspace = Workspace::new(
        biome(0.5, 0.5, json!({"grass_color": "#c80000"})),
        biome(0.5, 0.5, json!({"grass_color": [0, 0, 1]})),
    );
    workspace.add("white", &[white_grass()]);
    workspace
}

#[test]
fn tints_blend_across_the_border_of_two_biomes_and_two_tiles_and_are_the_same_from_afar() {
    let workspace = red_and_blue();
    for level in [0, 2] {
        assert_near(workspace.grass_at(32, level), [200, 0, 0], 1);
        assert_near(workspace.grass_at(96, level), [0, 0, 255], 1);
    }
    let reds = Vec::from_iter((54..74).map(|x| workspace.grass_at(x, 0)[0]));
    assert!(reds.windows(2).all(|pair| pair[0] >= pair[1] && pair[0] - pair[1] < 60), "{reds:?}");
    assert_eq!([reds[0], reds[19]], [200, 0]);
}

#[test]
fn maps_models_and_meshes_have_the_tints() {
    let workspace = red_and_blue();
    let area = Area::new([0, 16], [128, 32]).unwrap();
    let world = World::new(workspace.recipe());
    let pixels = Mapper::default().draw(&world, &Layer::Terrain, View::of(area, 1.0).unwrap());
    let [west, east] = [pixels[32], pixels[96]];
    assert!(west[0] > west[2] + 100 && east[2] > east[0] + 100, "{west:?} {east:?}");

    let path = workspace.folder.path().join("model.glb");
    export(&world, area, &path, Job::new(1)).unwrap();
    let model = gltf::Gltf::open(&path).unwrap();
    let mut primitives = model.meshes().flat_map(|mesh| mesh.primitives());
    let grass = primitives.find(|primitive| primitive.material().name() == Some(GRASS)).unwrap();
    let reader = grass.reader(|_| model.blob.as_deref());
    let base = grass.material().pbr_metallic_roughness().base_color_factor();
    for ([x, ..], [red, _, blue]) in reader.read_positions().unwrap().zip(reader.read_colors(0).unwrap().into_rgb_f32())
    {
        assert!(!(8.0..56.0).contains(&x) || (red * base[0] > 0.5 && blue == 0.0), "{x}");
        assert!(!(72.0..120.0).contains(&x) || (blue * base[2] > 0.9 && red == 0.0), "{x}");
    }

    let mesh = Terrain::new(workspace.recipe()).mesh(96, 32, 0).unwrap();
    assert!(mesh.solid.colours.iter().any(|&[red, _, blue, _]| red == 0.0 && blue > 0.9));
}

#[test]
fn a_colour_map_gives_the_tint_of_a_climate_and_a_stand_in_comes_near() {
    let mut workspace =
        Workspace::new(biome(0.7, 0.8, json!({})), biome(2.0, 0.0, json!({"grass_color_modifier": "dark_forest"})));
    workspace.add("white", &[white_grass()]);
    assert_near(workspace.grass_at(32, 0), [0x79, 0xC0, 0x5A], 12);
    let digest = workspace.recipe().terrain_digest();

    let map = picture([256; 2], |column, row| [column as u8, row as u8, 100, 255]);
    workspace.add("map.zip", &[("assets/minecraft/textures/colormap/grass.png", map)]);
    assert_near(workspace.grass_at(32, 0), [76, 112, 100], 0);
    assert_near(workspace.grass_at(96, 0), [0x14, 127 + 0x1A, 50 + 5], 0);
    assert_eq!(workspace.recipe().terrain_digest(), digest);
}

#[test]
fn the_sky_and_the_fog_come_from_effects_and_attributes() {
    let mut east = biome(0.5, 0.5, json!({}));
    east["attributes"] = json!({
        "minecraft:visual/sky_color": "#102030",
        "visual/fog_color": {"modifier": "multiply", "argument": "#ff0000"},
    });
    let mut workspace = Workspace::new(biome(0.5, 0.5, json!({"sky_color": 255, "fog_color": 65280})), east);
    let palette = workspace.recipe().palette;
    let air = |style| {
        let blend = TintBlend { styles: [style; 2], share: 0.0 };
        [palette.biome_colour(blend, |biome| biome.sky), palette.biome_colour(blend, |biome| biome.fog)]
    };
    assert_eq!(air(1), [[0.0, 0.0, 255.0], [0.0, 255.0, 0.0]]);
    assert_eq!(air(2), [[16.0, 32.0, 48.0], [192.0, 0.0, 0.0]]);
    assert_eq!(palette.scenery.sky, Sky::Overworld);

    let path = workspace.folder.path().join("game/data/minecraft/dimension_type/overworld.json");
    write(&path, &text(json!({"min_y": -64, "height": 384, "skybox": "end"})));
    workspace.document.reread_packs();
    assert_eq!(workspace.recipe().palette.scenery.sky, Sky::End);
    workspace.document.set(&["sky"], "nether").unwrap();
    assert_eq!(workspace.recipe().palette.scenery.sky, Sky::Nether);
}

#[test]
fn a_block_follows_its_states_and_models_to_textures_of_any_pack() {
    let face = |texture: &str, tint: i32| json!({"texture": texture, "tintindex": tint});
    let cube = |faces: Value| json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces});
    let shape = json!({"textures": {"top": "#lawn", "lawn": "test:block/unused"}, "elements": [
        cube(json!({"up": face("#top", 0), "north": face("#side", -1), "down": face("#side", -1)})),
        cube(json!({"north": face("#overlay", 0)})),
    ]});
    let textures =
        json!({"lawn": {"sprite": "test:block/lawn"}, "side": "test:block/soil", "overlay": "test:block/fringe"});
    let variants = json!({"snowy=true": {"model": "test:block/none"}, "snowy=false": [{"model": "test:block/grass"}]});
    let mut workspace = Workspace::of_plains();
    workspace.add(
        "models.zip",
        &[
            ("wrapped/assets/minecraft/blockstates/grass_block.json", text(json!({"variants": variants}))),
            (
                "wrapped/assets/test/models/block/grass.json",
                text(json!({"parent": "test:block/shape", "textures": textures})),
            ),
            ("wrapped/assets/test/models/block/shape.json", text(shape)),
            ("wrapped/assets/test/textures/block/soil.png", plain([1, 2, 3])),
        ],
    );
    let frames = picture([4, 8], |_, y| if y < 4 { [0, 0, 0, 255] } else { [255; 4] });
    workspace.add(
        "pictures",
        &[
            ("assets/test/textures/block/lawn.png", frames),
            ("assets/test/textures/block/lawn.png.mcmeta", text(json!({"animation": {"frames": [{"index": 1}, 0]}}))),
            ("assets/test/textures/block/soil.png", picture([128; 2], |_, _| [90, 60, 30, 255])),
            ("assets/test/textures/block/fringe.png", picture([16; 2], |_, y| if y < 4 { [255; 4] } else { [0; 4] })),
        ],
    );
    assert_eq!(workspace.faults(), "");
    let BlockTextures { side, faces: [top, north, bottom], .. } = &*workspace.textures(GRASS);
    let [grass, soil] = [[0x91, 0xBD, 0x59, 255], [90, 60, 30, 0]];
    assert_eq!((*side, top[0], north[15 * 64], north[16 * 64], bottom[0]), (64, grass, grass, soil, soil));
    assert_eq!(workspace.colour(GRASS), [0x91, 0xBD, 0x59]);
}

#[test]
fn a_blocks_colour_is_the_mean_of_its_texture_until_that_is_saved_again_or_the_recipe_gives_one() {
    let mut workspace = Workspace::of_plains();
    let stripes = picture([3; 2], |x, _| [[200, 0, 0, 255], [200, 0, 0, 255], [0, 255, 0, 0]][x as usize]);
    let pack = workspace.add("pack", &[(STONE_TEXTURE, stripes)]);
    assert_eq!(workspace.colour(STONE), [200, 0, 0]);
    write(&pack.join(STONE_TEXTURE), &picture([2; 2], |x, _| [0, 0, 100 * x as u8, 255]));
    assert_eq!(workspace.colour(STONE), [200, 0, 0]);
    workspace.document.reread_packs();
    assert_eq!(workspace.colour(STONE), [0, 0, 50]);
    workspace.document.set(&["blocks", "stone"], "#010203").unwrap();
    assert_eq!(workspace.colour(STONE), [1, 2, 3]);
}

#[test]
fn faulty_art_is_named_and_the_rest_is_shown() {
    let model = |model: Value| vec![(STONE_MODEL, text(model))];
    let mut huge = plain([0; 3])[..33].to_vec();
    huge[16..24].copy_from_slice([60_000_u32.to_be_bytes(); 2].as_flattened());
    let mut checksum = flate2::Crc::new();
    checksum.update(&huge[12..29]);
    huge[29..].copy_from_slice(&checksum.sum().to_be_bytes());
    let animated = |animation: Value| {
        let meta = ("assets/minecraft/textures/block/stone.png.mcmeta", text(json!({"animation": animation})));
        vec![(STONE_TEXTURE, picture([4, 10], |_, _| [9; 4])), meta]
    };
    let colour_map = "assets/minecraft/textures/colormap/grass.png";
    for (mut files, cause) in [
        (vec![(STONE_STATES, text(json!({"variants": {"": {"model": "block/gone"}}})))], "no pack has the model"),
        (vec![(STONE_STATES, text(json!({"variants": {}})))], "at least one variant"),
        (vec![(STONE_STATES, b"{\"variants\": ".to_vec())], ""),
        (model(json!({"parent": "block/gone"})), "no pack has the model `minecraft:block/gone`"),
        (model(json!({"parent": "block/stone"})), "cycle"),
        (model(json!({"parent": "block/cube_all", "textures": {"all": "block/gone"}})), "no pack has the texture"),
        (model(json!({"textures": {"all": "../../../pack"}})), "no pack has the texture"),
        (model(json!({"textures": {"all": "#other", "other": "#all"}})), "cycle"),
        (model(json!({"textures": {"all": "#other"}})), "has no texture `other`"),
        (vec![(STONE_TEXTURE, picture([16, 9], |_, _| [9; 4]))], "16×9 pixels"),
        (vec![(STONE_TEXTURE, huge)], "60000×60000 pixels"),
        (vec![(STONE_TEXTURE, plain([0; 3])[..50].to_vec())], "cut short"),
        (vec![(STONE_TEXTURE, b"GIF89a, and no PNG".to_vec())], "PNG"),
        (animated(json!({})), "whole number of frames"),
        (animated(json!({"height": 5, "frames": [2]})), "from 0 to 1"),
        (vec![(colour_map, plain([0; 3]))], "must be 256×256"),
    ] {
        let mut workspace = Workspace::of_plains();
        let own_colour = workspace.colour(STONE);
        let name = files[0].0.rsplit('/').next().unwrap();
        files.push(white_grass());
        workspace.add("pack", &files);
        let faults = workspace.faults();
        assert!(faults.contains(name) && faults.contains(cause), "{cause}: {faults}");
        assert_eq!([workspace.colour(STONE), workspace.colour(GRASS)], [own_colour, [0x91, 0xBD, 0x59]]);
    }

    let workspace = Workspace::new(biome(0.5, 0.5, json!({"grass_color": "green"})), biome(0.5, 0.5, json!({})));
    assert!(workspace.faults().contains("west.json") && workspace.faults().contains("expected a colour"));
    let mut workspace = Workspace::of_plains();
    workspace.add("notes", &[("notes.txt", Vec::new())]);
    assert!(workspace.document.check().unwrap_err().to_string().contains("not a resource pack"));
}

#[test]
fn a_screenshot_names_its_resource_packs_and_opens_without_them_too() {
    let mut workspace = Workspace::of_plains();
    let pack = workspace.add("red.zip", &[(STONE_TEXTURE, plain([200, 0, 0]))]);
    assert!(!workspace.document.portable_text().unwrap().contains(workspace.folder.path().to_str().unwrap()));
    let shot = Shot::new(&workspace.document, Default::default(), [8, 8]).unwrap();
    workspace.open(&shot);
    assert_eq!(workspace.colour(STONE), [200, 0, 0]);

    fs::remove_file(pack).unwrap();
    workspace.open(&shot);
    assert!(workspace.recipe().source.unwrap().notes.concat().contains("without the resource pack `red.zip`"));
}

#[test]
fn the_grassy_soils_of_a_recipes_biomes_blend_and_sand_does_not() {
    let recipe = "[functions]\ndensity = '70 - y'\n[blocks]\nheath = '#c80000'\nmeadow = '#0000c8'\n\
                  [biomes.a]\nwhen = '24 - x'\ntop = 'heath'\n[biomes.b]\nwhen = '48 - x'\ntop = 'meadow'\n\
                  [biomes.c]\ntop = 'sand'\n";
    let world = World::new(Document::new("blend", recipe).check().unwrap());
    let palette = &world.recipe().palette;
    let mut generator = Generator::default();
    let tile = generator.generate(&world, TileKey::containing([0, 0], 0), Stage::Full);
    let colour = |name, x| palette.tinted(palette.find(name).unwrap(), tile.tint_at([x, 9]));
    assert_eq!([colour("heath", 10), colour("meadow", 47)], [[200, 0, 0], [0, 0, 200]]);
    // Across the border the colour changes by a fifth of the way, and no more.
    assert_near(colour("heath", 23), colour("meadow", 24), 40);
    assert_eq!(colour("sand", 48), palette[palette.find("sand").unwrap()].colour);
}
