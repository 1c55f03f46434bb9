//! Worlds of more than 256 kinds of block, through tiles, meshes, maps and exports.

use std::collections::BTreeSet;
use std::fmt::Write;

use glam::Vec3;

use super::*;
use crate::export::map::{Layer, Mapper, View};
use crate::export::{Area, ExportError, Job, export};
use crate::mesh::{Face, Group, TileMesh};
use crate::recipe::{Document, Palette};

const ORIGIN: TileKey = TileKey { level: 0, x: 0, z: 0 };
const GROUND_Y: i32 = 9;

/// A plain in a world that defines `defined` blocks. The last `used` of them are the tops of its first columns, counted
/// along x and then z in rows of 64.
fn mosaic(defined: usize, used: usize) -> Recipe {
    let mut text = String::from("height = 32\nsea_level = 0\nfunctions.density = '9.5 - y'\n[blocks]\n");
    for number in 0..defined {
        writeln!(text, "b{} = '#{:06x}'", defined - 1 - number, 0x10_0000 + 199 * number).unwrap();
    }
    for number in 0..used {
        writeln!(text, "[[surface]]\ntop = 'b{number}'\nwhen = '0.5 - abs(x + 64 * z - {number})'").unwrap();
    }
    Document::new("mosaic", &text).check().unwrap()
}

fn expected_top(recipe: &Recipe, used: usize, [x, z]: [u32; 2]) -> BlockId {
    let number = (x + 64 * z) as usize;
    if number < used { recipe.palette.find(&format!("b{number}")).unwrap() } else { BlockId::STONE }
}

fn columns() -> impl Iterator<Item = [u32; 2]> {
    (0..64).flat_map(|x| (0..64).map(move |z| [x, z]))
}

/// Worlds that fill 8 bits, pass them, pass them within one tile, and fill 16 bits.
const SIZES: [(usize, usize); 5] = [(247, 247), (248, 247), (1000, 248), (1000, 700), (Palette::CAPACITY - 9, 5)];

#[test]
fn blocks_chunks_and_triangles_are_exact() {
    for (defined, used) in SIZES {
        let terrain = Terrain::new(mosaic(defined, used));
        let recipe = terrain.recipe();
        let chunk = terrain.chunk(0, 0);
        for [x, z] in columns() {
            let expected = expected_top(recipe, used, [x, z]);
            assert_eq!(terrain.block(x.into(), GROUND_Y, z.into()), expected);
            assert!(x >= 16 || z >= 16 || chunk[((x * 32 + GROUND_Y as u32) * 16 + z) as usize] == expected);
        }
        let solid = terrain.mesh(0, 0, 0).unwrap().solid;
        assert!(solid.positions.len() > 4 * used);
        for (corners, colours) in solid.positions.chunks(4).zip(solid.colours.chunks(4)) {
            let centre = Vec3::from(corners[0]).midpoint(corners[2].into()).as_uvec3();
            assert_eq!(colours[0], recipe.palette.linear_rgba(expected_top(recipe, used, [centre.x, centre.z])));
        }
    }
}

#[test]
fn a_meshs_palette_is_right_or_names_what_it_lacks() {
    for (defined, used) in SIZES {
        let world = World::new(mosaic(defined, used));
        let tile = Generator::default().generate(&world, ORIGIN, Stage::Full).clone();
        assert_eq!(tile.materials.masks().len() as u32, used.ilog2() + 1);
        let shown =
            |mesh: &TileMesh, block| if mesh.palette_overflow().contains(&block) { BlockId::STONE } else { block };

        let mesh = Mesher::default().mesh(&tile);
        assert_eq!(mesh.palette_overflow().len(), used.saturating_sub(247));
        for index in mesh.range(Group::Solid(Face::Up)).chain(mesh.range(Group::Skirt(Face::North))) {
            let quad = mesh.quads()[index];
            let [x, _, z] = quad.position();
            let expected = expected_top(world.recipe(), used, [x, z]);
            assert_eq!(mesh.block(index), expected);
            assert_eq!(mesh.palette()[usize::from(quad.palette_index())], shown(&mesh, expected));
            assert!(world.recipe().palette.blocks().len() > 256 || quad.block() == expected);
        }

        let smooth = TileMesh::smooth(&tile);
        assert_eq!(smooth.palette_overflow().len(), used.saturating_sub(247));
        for [x, z] in columns() {
            let (_, block) = smooth.sheet.as_ref().unwrap().surface_at(glam::UVec2::new(x, z).as_vec2());
            let expected = expected_top(world.recipe(), used, [x, z]);
            assert_eq!(block, shown(&smooth, expected));
        }
    }
}

#[test]
fn a_map_has_the_colour_of_each_block() {
    let world = World::new(mosaic(1000, 700));
    let view = View::new([0.0, 0.0], 1.0, [64, 16]).unwrap();
    let pixels = Mapper::default().draw(&world, &Layer::Terrain, view);
    // The same blocks, a hundred at a time, in worlds whose ids fit 8 bits.
    for first in (0..700).step_by(100) {
        let mut text = String::from("height = 32\nsea_level = 0\nfunctions.density = '9.5 - y'\n");
        for number in first..first + 100 {
            let colour = world.recipe().palette[world.recipe().surface[number].top].colour;
            writeln!(text, "blocks.b{number} = '{}'", crate::recipe::hex_colour(colour)).unwrap();
        }
        for number in first..first + 100 {
            writeln!(text, "[[surface]]\ntop = 'b{number}'\nwhen = '0.5 - abs(x + 64 * z - {number})'").unwrap();
        }
        let small = World::new(Document::new("small", &text).check().unwrap());
        assert_eq!(
            pixels[first..first + 100],
            Mapper::default().draw(&small, &Layer::Terrain, view)[first..first + 100]
        );
    }
}

#[test]
fn a_glb_has_a_material_for_every_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mosaic.glb");
    export(&World::new(mosaic(1000, 700)), Area::new([0, 0], [64, 64]).unwrap(), &path, Job::new(1)).unwrap();
    let gltf = gltf::Gltf::open(&path).unwrap();
    let names: BTreeSet<_> = gltf.materials().map(|material| material.name().unwrap().to_owned()).collect();
    assert_eq!(names, (0..700).map(|number| format!("b{number}")).chain(["stone".into()]).collect());
}

#[test]
fn a_vox_has_the_colour_of_each_block_or_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mosaic.vox");
    // Two tiles, which meet the kinds in different orders.
    let area = Area::new([0, 0], [128, 8]).unwrap();
    let refusal = export(&World::new(mosaic(1000, 255)), area, &path, Job::new(2));
    assert!(matches!(refusal, Err(ExportError::TooManyColours)) && !path.exists());

    let world = World::new(mosaic(1000, 254));
    export(&world, area, &path, Job::new(2)).unwrap();
    let vox = dot_vox::load(path.to_str().unwrap()).unwrap();
    let tops: Vec<_> = vox.models[0].voxels.iter().filter(|voxel| i32::from(voxel.z) == GROUND_Y).collect();
    assert_eq!(tops.len(), 128 * 8);
    for voxel in tops {
        let colour = vox.palette[usize::from(voxel.i)];
        let expected = expected_top(world.recipe(), 254, [voxel.x.into(), 7 - u32::from(voxel.y)]);
        assert_eq!([colour.r, colour.g, colour.b], world.recipe().palette[expected].colour);
    }
}
