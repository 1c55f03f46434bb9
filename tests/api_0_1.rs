//! Every name that `cargo doc` or the manual showed in 0.1.0 must go on compiling. Add to this file; never remove.
#![cfg(test)]

use std::path::PathBuf;

use farlands::density::NodeId;
use farlands::export::map::{self, Field, GridFunction, Layer, Mapper, Markers, View};
use farlands::export::{Area, ExportError, Format, Job, export, export_smooth};
use farlands::inspect::{Cost, Probe, Ray, Slice};
use farlands::mesh::{CHUNKS_IN_TILE, ChunkSet, Face, Group, Mesher, Quad, TileMesh};
use farlands::noise::{
    FastKind, LibraryKind, Noise, NoiseKind, NoiseSettings, NormalSettings, Octaves, Seed, Seeding, Style, Styling,
};
use farlands::recipe::{
    Block, BlockId, Document, Fault, MAX_HEIGHT, MAX_RECIPE_BYTES, NamedFormula, PRESETS, Palette, Param, ParamKind,
    Place, Preset, Recipe, RecipeError, Value,
};
use farlands::terrain::{
    BlockPos, CHUNK_WIDTH, ChunkPos, Generator, MAX_LEVEL, Stage, TILE_WIDTH, Tile, TileKey, WORLD_RADIUS, World,
};
use farlands::{Mesh, Terrain, Triangles};

/// Compiles only if the type has these methods and constants.
macro_rules! items {
    ($type:ident: $($name:ident)*) => { $(let _ = $type::$name;)* };
}

/// Compiles only if the struct has these public fields.
macro_rules! fields {
    ($type:ident: $($name:ident)*) => { let _ = |$type { $($name: _,)* .. }: $type| (); };
}

/// Compiles only if the enum has these variants.
macro_rules! variants {
    ($type:ident: $($name:ident)*) => { $(let _ = |value: $type| matches!(value, $type::$name { .. });)* };
}

const _: fn() = || {
    items!(Terrain: block chunk ground height mesh new recipe with_cache);
    fields!(Mesh: origin skirts solid water width);
    fields!(Triangles: colours indices normals positions);
    items!(Mesher: mesh mesh_with);
    items!(Face: ALL SIDES normal tangents);
    variants!(Face: Down East North South Up West);
    items!(Quad: area block face occlusion position size);
    variants!(Group: Skirt Solid Water);
    items!(TileMesh: bounds bytes chunk_bounds column empty is_grounded mark_cut_face quads range ranges);
    items!(TileMesh: skyline_y smooth visible);
    fields!(TileMesh: key layers min_y relief sheet);
    variants!(FastKind: Cellular OpenSimplex2 OpenSimplex2S Perlin Value ValueCubic);
    items!(Noise: fill limit new octaves_resolved preview sample styled wavelength);
    items!(NormalSettings: FIRST_OCTAVES MAX_AMPLITUDES resembling);
    fields!(NormalSettings: amplitudes first_octave);
    items!(Seeding: blended end_islands normal);
    fields!(Seeding: before_26_1 legacy seed);
    variants!(LibraryKind: OpenSimplex Perlin SuperSimplex Value Worley);
    items!(Octaves: GAME_KIND build code kind_name kind_names seed);
    variants!(Octaves: Fractal Normal);
    items!(Seed: derive from_text random);
    items!(NoiseKind: ALL is_from_library);
    variants!(NoiseKind: Fast Gradient Hash Library);
    items!(NoiseSettings: MAX_OCTAVES WAVELENGTHS resembling);
    fields!(NoiseSettings: kind lacunarity octaves persistence seed wavelength);
    items!(Style: ALL);
    variants!(Style: Billowy Plain Ridged);
    items!(Styling: OFFSETS);
    fields!(Styling: offset style);
    items!(Area: new origin size);
    items!(Job: new);
    fields!(Job: cancel progress threads);
    variants!(ExportError: AreaTooLarge BadScale Cancelled EmptyArea FileTooLarge Io MapTooLarge NotGlb NotPng);
    variants!(ExportError: OutsideWorld SliceTooLarge UnknownFormat);
    items!(Format: ALL extension max_side of);
    variants!(Format: Glb Npy Png R16 Vox);
    fields!(BlockPos: x y z);
    items!(ChunkPos: origin);
    fields!(ChunkPos: x z);
    items!(TileKey: children containing offset origin parent stride width);
    fields!(TileKey: level x z);
    items!(Generator: generate);
    variants!(Stage: Exterior Full Outline Soil Solids Terrain);
    items!(Tile: block ground_y);
    items!(World: is_roofed nearest new recipe);
    fields!(Block: colour name);
    items!(BlockId: AIR DIRT GRASS LAVA SAND STONE WATER);
    items!(Palette: CAPACITY blocks find linear_rgba);
    items!(Document: apply at check find_packs_in formula_fields game has_source misspellings name new notes);
    items!(Document: pack_paths path portable_text reread_packs save set_band_list set_dimension);
    items!(Document: set_equal_bands set_game set_noise_kind set_noise_settings spelled_out text to_pack unset);
    items!(Document: with_text);
    fields!(Fault: key message origin place);
    fields!(Place: column excerpt line within);
    fields!(RecipeError: faults);
    items!(Preset: description);
    fields!(Preset: name);
    items!(Recipe: add_formula biome_at biome_index ceiling function function_names has_level_sea scope);
    items!(Recipe: show_function terrain_digest);
    fields!(Recipe: bands biome biomes cell density description features fixed_biome formulas graph height);
    fields!(Recipe: min_y noises palette params sea_level seed sliders source surface view);
    fields!(NamedFormula: formula is_in_pack is_own is_used name);
    fields!(Param: group help kind name range value);
    variants!(ParamKind: Choice Real Switch Whole);
    items!(Slice: draw save add_legend);
    items!(Probe: at);
    items!(Cost: measure);
    items!(GridFunction: new sample);
    fields!(Ray: origin direction);
    let _ = (export, export_smooth, map::save);
    let _ = (CHUNKS_IN_TILE, ChunkSet::MAX, CHUNK_WIDTH, MAX_LEVEL, TILE_WIDTH, WORLD_RADIUS);
    let _ = (MAX_HEIGHT, MAX_RECIPE_BYTES, PRESETS);
    let _ = || Terrain::open("highlands");
    let _ = |mut document: Document| document.set(&["seed"], Value::from(1));
    let _ = |mut document: Document| document.add_packs(&[PathBuf::new()]);
    let _ = |origin, place, key, message| RecipeError { faults: vec![Fault { origin, place, key, message }] };
};

#[test]
fn a_map_of_a_function_is_drawn_as_the_manual_says() {
    let world = World::new(Document::new("slope", "functions.density = 'x - y'").check().unwrap());
    let node: NodeId = world.recipe().density;
    let field = Field::on(world.recipe(), node, "y=0".parse().unwrap(), Markers::Ignored);
    let expected = [0.0, 1.0].map(|value| field.scale.colour(value));
    let view = View::new([0.0, 0.0], 1.0, [2, 1]).unwrap();
    assert_eq!(Mapper::default().draw(&world, &Layer::Function(field), view), expected);
    assert_eq!(world.recipe().graph.sample(node, [5.0, 2.0, 0.0]), 3.0);
}
