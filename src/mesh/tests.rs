//! Tests that meshes cover exactly the visible surface of their tiles.

use fastrand::Rng;

use super::filters::cut::{Side, TileCut};
use super::*;
use crate::density::tests::{TAME, random_formula};
use crate::lanes::supported_levels;
use crate::recipe::BlockId;
use crate::terrain::tests::{preset, small_world};
use crate::terrain::{Generator, Stage, Tile, TileKey, World, column_index};

type Cell = [i32; 3];
/// One block's face, as it is shown.
type Shown = (Cell, Face, BlockId, [u8; 4]);

const ORIGIN: TileKey = TileKey { level: 0, x: 0, z: 0 };

fn stepped(cell: Cell, step: Cell, times: i32) -> Cell {
    [0, 1, 2].map(|axis| cell[axis] + step[axis] * times)
}

fn block(tile: &Tile, [x, y, z]: Cell) -> BlockId {
    let column = column_index(x as isize, z as isize);
    match usize::try_from(y) {
        Err(_) => BlockId::STONE,
        Ok(layer) if tile.solid.contains(column, layer) => tile.material(column, layer),
        Ok(layer) if tile.water.contains(column, layer) => BlockId::WATER,
        Ok(layer) if tile.lava.contains(column, layer) => tile.opaque_fluid(column, layer),
        Ok(_) => BlockId::AIR,
    }
}

fn is_solid(tile: &Tile, cell: Cell) -> bool {
    !matches!(block(tile, cell), BlockId::AIR | BlockId::WATER | BlockId::LAVA)
}

fn cells(tile: &Tile) -> impl Iterator<Item = Cell> {
    (0..tile.height as i32).flat_map(|y| (0..64 * 64).map(move |column| [column / 64, y, column % 64]))
}

/// The slow, obvious mesher: one face at a time.
fn visible_faces(tile: &Tile) -> Vec<Shown> {
    let shown = |cell: Cell, face: Face| {
        let front = stepped(cell, face.normal(), 1);
        let [u, v] = face.tangents();
        let own = block(tile, cell);
        let corner = |(a, b)| {
            let solid = |a, b| u8::from(is_solid(tile, stepped(stepped(front, u, a), v, b)));
            if solid(a, 0) + solid(0, b) == 2 { 3 } else { solid(a, 0) + solid(0, b) + solid(a, b) }
        };
        match own {
            BlockId::AIR => None,
            BlockId::WATER | BlockId::LAVA => {
                (block(tile, front) != own && !is_solid(tile, front)).then_some((cell, face, own, [0; 4]))
            }
            _ if is_solid(tile, front) => None,
            _ if tile.key.level > 0 => Some((cell, face, own, [0; 4])),
            _ => Some((cell, face, own, [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(corner))),
        }
    };
    let mut faces: Vec<_> = cells(tile).flat_map(|cell| Face::ALL.map(|face| shown(cell, face))).flatten().collect();
    faces.sort();
    faces
}

/// The faces that `quads` cover. Occlusion must not vary along a side that spans several.
fn covered_faces(quads: &[Quad]) -> Vec<Shown> {
    let mut faces = Vec::new();
    for quad in quads {
        let [u, v] = quad.face().tangents();
        let [along_u, along_v] = quad.size();
        let shade = quad.occlusion();
        assert!(along_u == 1 || (shade[0] == shade[1] && shade[2] == shade[3]), "{quad:?}");
        assert!(along_v == 1 || (shade[0] == shade[2] && shade[1] == shade[3]), "{quad:?}");
        for index in 0..quad.area() {
            let first = quad.position().map(u32::cast_signed);
            let cell = stepped(stepped(first, u, (index % along_u) as i32), v, (index / along_u) as i32);
            faces.push((cell, quad.face(), quad.block(), shade));
        }
    }
    faces.sort();
    faces
}

fn sample_tiles() -> Vec<Tile> {
    let soil = "[[surface]]\ntop = 'grass'\nunder = 'dirt'\nflatter_than = 1";
    let mut random = Rng::with_seed(7);
    let mut worlds = vec![preset("highlands"), preset("density")];
    worlds.extend(
        ["1", "-1", "fine(4 * x, 4 * y, 4 * z)", "y - 15.5", "15.5 - y"].map(|density| small_world("", density, soil)),
    );
    worlds.extend((0..8).map(|_| small_world("", &random_formula(&mut random, TAME, 3), soil)));
    let mut generator = Generator::default();
    let tiles = |world: &World| {
        [0, random.u8(1..6)].map(|level| {
            generator
                .generate(world, TileKey { level, x: random.i32(-9..9), z: random.i32(-9..9) }, Stage::Full)
                .clone()
        })
    };
    let mut tiles: Vec<_> = worlds.iter().flat_map(tiles).collect();
    // The same seas again, of lava.
    let molten = |tile: &Tile| Tile { lava: tile.water.clone(), water: Default::default(), ..tile.clone() };
    tiles.extend(tiles[4..10].iter().map(molten).collect::<Vec<_>>());
    tiles
}

#[test]
fn quads_cover_exactly_the_visible_faces_each_once() {
    let mut meshers: Vec<_> = supported_levels().into_iter().map(Mesher::with_simd).collect();
    for tile in sample_tiles() {
        let mesh = meshers[0].mesh(&tile);
        let faces = covered_faces(mesh.visible());
        assert!(faces == visible_faces(&tile), "{:?}", tile.key);
        assert!(faces.iter().all(|face| mesh.layers.contains(&face.0[1].cast_unsigned())));
        for face in Face::ALL {
            assert!(mesh.quads()[mesh.range(Group::Solid(face))].iter().all(|quad| quad.face() == face));
        }
        assert!(meshers[1..].iter_mut().all(|mesher| mesher.mesh(&tile) == mesh));
    }
}

#[test]
fn skirts_cover_exactly_the_buried_faces_of_the_sides() {
    for tile in sample_tiles() {
        let mesh = Mesher::default().mesh(&tile);
        for face in Face::SIDES {
            let is_buried = |&cell: &Cell| {
                let front = stepped(cell, face.normal(), 1);
                [front[0], front[2]].iter().any(|at| !(0..64).contains(at))
                    && is_solid(&tile, cell)
                    && is_solid(&tile, front)
            };
            let mut expected: Vec<_> = cells(&tile).filter(is_buried).collect();
            expected.sort();
            let covered = covered_faces(&mesh.quads()[mesh.range(Group::Skirt(face))]);
            assert!(covered.iter().map(|shown| shown.0).eq(expected), "{:?} {face:?}", tile.key);
        }
    }
}

/// Hills, and islands that float in the void.
fn smooth_worlds() -> [World; 2] {
    let soil = "[[surface]]\ntop = 'grass'\nunder = 'dirt'";
    ["24 + 50 * land(x, z) - y", "80 * land(x, z) - abs(y - 30)"].map(|density| small_world("", density, soil))
}

#[test]
fn smooth_ground_lies_where_the_density_is_zero() {
    let world = &smooth_worlds()[0];
    let mut random = Rng::with_seed(13);
    let density = |at: glam::DVec3| world.recipe().graph.sample(world.recipe().density, at.into());
    let tile = Generator::default().generate(world, ORIGIN, Stage::Soil).clone();
    let ground = Heightfield::new(&tile);
    let mesh = TileMesh::smooth(&tile);
    let mut wet = 0;
    for [x, z] in (0..300).map(|_| [random.u32(..64), random.u32(..64)]) {
        let node = ground.node([x as usize + 1, z as usize + 1]).unwrap();
        let at = glam::DVec3::new(x.into(), f64::from(node.height) - 16.0, z.into());
        let downhill = glam::DVec3::from_array(glam::DVec3::AXES.map(|step| density(at - step) - density(at + step)));
        assert!(density(at).abs() < 0.01 && downhill.normalize().dot(node.normal.into()) > 0.999, "{node:?}");
        assert_eq!(Some(node.block), world.recipe().palette.find("grass"));
        assert!((mesh.sheet.as_ref().unwrap().extent([x, z]).unwrap().end - node.height).abs() < 0.25);
        let covers = |quad: &&Quad| {
            x.wrapping_sub(quad.position()[0]) < quad.size()[1] && z.wrapping_sub(quad.position()[2]) < quad.size()[0]
        };
        let water: Vec<_> = mesh.visible().iter().filter(covers).map(|quad| quad.position()[1]).collect();
        assert!(if at.y < 19.0 { water == [34] } else { at.y < 23.0 || water.is_empty() }, "{water:?} at {at}");
        wet += water.len();
    }
    assert!((1..300).contains(&wet));
}

#[test]
fn smooth_neighbours_agree_on_their_border_and_islands_are_closed() {
    let mut random = Rng::with_seed(14);
    let mut fringes = 0;
    for world in smooth_worlds().iter().cycle().take(24) {
        let key = TileKey { level: random.u8(..4), x: random.i32(-9..9), z: random.i32(-9..9) };
        let tiles = [key, key.offset(1, 0), key.offset(0, 1)]
            .map(|key| Generator::default().generate(world, key, Stage::Soil).clone());
        let [here, east, south] = tiles.each_ref().map(Heightfield::new);
        let shape = |node: Option<HeightfieldNode>| node.map(|node| HeightfieldNode { block: BlockId::STONE, ..node });
        for along in 0..66 {
            assert_eq!(shape(here.node([65, along])), shape(east.node([0, along])), "{key:?}");
            assert_eq!(shape(here.node([along, 65])), shape(south.node([along, 0])), "{key:?}");
        }
        for [x, z] in (0..65 * 65).map(|square| [square / 65, square % 65]) {
            let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|indices| here.node(indices));
            if corners.iter().flatten().any(|node| !node.is_fringe) {
                for node in corners.map(Option::unwrap) {
                    let thickness = node.height - node.underside as f32;
                    assert!(if node.is_fringe { thickness == 0.0 } else { thickness >= 0.0 }, "{node:?}");
                    fringes += usize::from(node.is_fringe);
                }
            }
        }
    }
    assert!(fringes > 1000);
}

#[test]
fn a_cut_face_is_marked_and_has_the_blocks_of_the_plane() {
    use crate::mesh::filters::cut::{Axis, tests::cavernous};
    let whole = Generator::default().generate(&cavernous(), ORIGIN, Stage::Full).clone();
    for (axis, last) in [(Axis::X, 0), (Axis::X, 63), (Axis::Y, 31), (Axis::Y, 32), (Axis::Z, 17)] {
        for keep in [Side::Lower, Side::Higher] {
            let cut = TileCut { axis, last, keep };
            let mut tile = whole.clone();
            cut.apply(&mut tile);
            let mut mesh = Mesher::default().mesh(&tile);
            mesh.mark_cut_face(cut);
            let marked: Vec<_> = mesh.quads().iter().copied().filter(|quad| quad.is_cut()).collect();
            let in_plane = cells(&whole).filter(|cell| cell[axis as usize] == last);
            let mut expected: Vec<_> = in_plane.map(|cell| (cell, block(&whole, cell))).collect();
            expected.retain(|(_, block)| *block != BlockId::AIR);
            expected.sort();
            assert!(covered_faces(&marked).iter().map(|shown| (shown.0, shown.2)).eq(expected), "{cut:?}");
        }
    }
}

#[test]
fn a_plain_is_one_quad_a_chunk() {
    let mesh =
        Mesher::default().mesh(Generator::default().generate(&small_world("", "40 - y", ""), ORIGIN, Stage::Full));
    assert_eq!(mesh.visible().iter().map(|quad| quad.size()).collect::<Vec<_>>(), [[16, 16]; 16]);
}

#[test]
fn a_dark_corner_is_the_same_each_way_round() {
    let pillar = small_world("", "max(40 - y, min(41 - y, 0.5 - abs(x - 8) - abs(z - 8)))", "");
    let mesh = Mesher::default().mesh(Generator::default().generate(&pillar, ORIGIN, Stage::Full));
    let faces = covered_faces(mesh.visible());
    let shade = |[x, z]: [i32; 2]| faces.iter().find(|shown| shown.0 == [x, 55, z] && shown.1 == Face::Up).unwrap().3;
    assert_eq!([[9, 9], [9, 7], [7, 9], [7, 7]].map(shade), [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]);
}
