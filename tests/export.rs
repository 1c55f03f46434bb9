//! `farlands export`: each format is read back and compared with what `farlands chunk` prints.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use common::Sandbox;
use farlands::export::{Area, ExportError, Job, export};
use farlands::recipe::Document;
use farlands::terrain::World;
use glam::{I64Vec3, Vec3};

/// Sea, overhangs, soil and bottomless shafts, from below y = 0 to above one `.vox` model.
const RECIPE: &str = r##"
version = 1
min_y = -64
height = 320
sea_level = 150
noises.land = { kind = "gradient", wavelength = 23, octaves = 2 }
functions.density = "min(interpolated(170 - y + 110 * land(x, y, z)), abs(x + 20) + abs(z + 2) - 1.5)"
blocks.moss = "#336699"
surface = [{ top = "moss", under = "dirt" }]
"##;
const MIN_Y: i64 = -64;
const HEIGHT: i64 = 320;
/// It crosses both axes, fits no grid, and is wider than a `.vox` model.
const AREA: [i64; 4] = [-203, -5, 270, 9];

type Position = [i64; 3];

/// A folder that holds the recipe.
struct Workshop(Sandbox);

impl Workshop {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        fs::write(sandbox.path("world.toml"), RECIPE).expect("a writable folder");
        Self(sandbox)
    }

    fn export(&self, name: &str, options: &str) -> Vec<u8> {
        let [x, z, width, depth] = AREA;
        let arguments = format!("export world.toml --area {x},{z},{width},{depth} -o {name} {options}");
        let output = self.0.command(&arguments).output().expect("the program starts");
        // Another density leaves the recipe's noise unused, which is worth a warning.
        let may_warn = options.contains("functions.density");
        assert!(output.status.success() && (may_warn || output.stderr.is_empty()), "{output:?}");
        fs::read(self.0.path(name)).expect("the export")
    }

    fn files(&self) -> usize {
        fs::read_dir(self.0.path("")).expect("the folder").count()
    }

    /// Every block but air in the chunks that touch the area or the ring of columns round it.
    fn blocks(&self) -> BTreeMap<Position, String> {
        #[derive(serde::Deserialize)]
        struct Chunk {
            palette: Vec<String>,
            blocks: Vec<usize>,
        }
        let chunks = |start: i64, length: i64| (start - 1).div_euclid(16)..=(start + length).div_euclid(16);
        let mut blocks = BTreeMap::new();
        for (x, z) in chunks(AREA[0], AREA[2]).flat_map(|x| chunks(AREA[1], AREA[3]).map(move |z| (x, z))) {
            let json = self.0.run(&format!("chunk world.toml --chunk {x},{z}")).expect("success");
            let chunk: Chunk = serde_json::from_str(&json).expect("a chunk");
            let named = (0..).zip(chunk.blocks).map(|(index, block)| {
                let position = [16 * x + index / 16 / HEIGHT, MIN_Y + index / 16 % HEIGHT, 16 * z + index % 16];
                (position, chunk.palette[block].clone())
            });
            blocks.extend(named.filter(|(_, name)| name != "air"));
        }
        blocks
    }
}

fn is_in_area([x, _, z]: Position) -> bool {
    (AREA[0]..AREA[0] + AREA[2]).contains(&x) && (AREA[1]..AREA[1] + AREA[3]).contains(&z)
}

fn decode<T>(bytes: &[u8], number: fn([u8; 2]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}

#[test]
fn heightmaps_hold_the_highest_solid_block_of_each_column() {
    let workshop = Workshop::new();
    let mut heights = vec![MIN_Y - 1; (AREA[2] * AREA[3]) as usize];
    for ([x, y, z], _) in workshop.blocks().into_iter().filter(|(at, name)| is_in_area(*at) && name != "water") {
        heights[((z - AREA[1]) * AREA[2] + x - AREA[0]) as usize] = y;
    }
    assert!(heights.contains(&(MIN_Y - 1)) && heights.iter().any(|&y| y >= MIN_Y + 256));

    let npy = workshop.export("a.npy", "--threads 3");
    let (header, data) = npy[10..].split_at(u16::from_le_bytes([npy[8], npy[9]]).into());
    let header = String::from_utf8_lossy(header).replace(' ', "");
    assert!(npy.starts_with(b"\x93NUMPY\x01\x00"));
    assert!(["'<i2'", "'fortran_order':False", "'shape':(9,270"].iter().all(|part| header.contains(part)), "{header}");
    assert_eq!(decode(data, |pair| i64::from(i16::from_le_bytes(pair))), heights);

    let scale = |y: &i64| ((y - MIN_Y) as f64 / (HEIGHT - 1) as f64 * 65535.0).round() as u16;
    let greys: Vec<_> = heights.iter().map(scale).collect();
    assert_eq!(decode(&workshop.export("a.r16", "--threads 1"), u16::from_le_bytes), greys);

    let mut reader =
        png::Decoder::new(std::io::Cursor::new(workshop.export("a.PNG", "--threads 2"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height, frame.color_type), (270, 9, png::ColorType::Grayscale));
    assert_eq!(decode(&pixels, u16::from_be_bytes), greys);
}

#[test]
fn a_mesh_covers_each_visible_face_once_and_faces_outwards() {
    let workshop = Workshop::new();
    let blocks = workshop.blocks();
    let mut expected = Vec::new();
    for (&position, name) in blocks.iter().filter(|(at, _)| is_in_area(**at)) {
        for normal in I64Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let beyond = (I64Vec3::from(position) + normal).to_array();
            if beyond[1] >= MIN_Y && blocks.get(&beyond).is_none_or(|other| other == "water" && name != "water") {
                expected.push((position, normal.to_array(), name.as_str()));
            }
        }
    }

    let gltf = gltf::Gltf::from_slice(&workshop.export("a.glb", "--threads 3")).unwrap();
    let mut faces = Vec::new();
    for primitive in gltf.default_scene().unwrap().nodes().flat_map(|node| node.mesh().unwrap().primitives()) {
        let (reader, name) = (primitive.reader(|_| gltf.blob.as_deref()), primitive.material().name().unwrap());
        let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
        let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
        let indices: Vec<_> = reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();
        for rectangle in indices.chunks(6) {
            let (normal, corner) = (normals[rectangle[0]], |index: usize| positions[rectangle[index]]);
            for first in [0, 3] {
                assert!((corner(first + 1) - corner(first)).cross(corner(first + 2) - corner(first)).dot(normal) > 0.0);
            }
            let inside = |pick| (0..6).map(corner).flat_map(|at| [at, at - normal]).reduce(pick).unwrap().as_i64vec3();
            let [low, high] = [Vec3::min, Vec3::max].map(|pick| inside(pick) + I64Vec3::new(AREA[0], 0, AREA[1]));
            for (x, y) in (low.x..high.x).flat_map(|x| (low.y..high.y).map(move |y| (x, y))) {
                faces.extend((low.z..high.z).map(|z| ([x, y, z], normal.as_i64vec3().to_array(), name)));
            }
        }
    }
    faces.sort_unstable();
    expected.sort_unstable();
    assert!(faces == expected, "{} faces, not {}", faces.len(), expected.len());

    let moss = gltf.materials().find(|material| material.name() == Some("moss")).unwrap();
    let linear = Vec3::from_slice(&moss.pbr_metallic_roughness().base_color_factor());
    assert!(linear.abs_diff_eq(Vec3::new(0.0331, 0.1329, 0.3185), 1e-3), "{linear}");
}

#[test]
fn a_mesh_does_not_split_a_floor_where_walls_would_shade_it() {
    let pit = "--set functions.density=max(9.5-y,min(19.5-y,abs(x+8)-3.5)) --set sea_level=0";
    let gltf = gltf::Gltf::from_slice(&Workshop::new().export("a.glb", pit)).unwrap();
    let mut floor = Vec::new();
    for primitive in gltf.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|_| gltf.blob.as_deref());
        floor.extend(reader.read_positions().unwrap().filter(|at| at[1] == 10.0).map(|at| at[0] as i64 + AREA[0]));
    }
    assert_eq!(BTreeSet::from_iter(floor), [-11, -4].into());
}

#[test]
fn voxel_models_fit_together_into_the_blocks_of_the_area() {
    use dot_vox::SceneNode;

    let workshop = Workshop::new();
    let vox = dot_vox::load_bytes(&workshop.export("a.vox", "--threads 3")).unwrap();
    assert!(vox.models.len() > 2, "it is cut in height as well as in width");
    let mut voxels = Vec::new();
    for node in &vox.scenes {
        let SceneNode::Transform { frames, child, .. } = node else { continue };
        let SceneNode::Shape { models, .. } = &vox.scenes[*child as usize] else { continue };
        let (model, centre) = (&vox.models[models[0].model_id as usize], frames[0].position().unwrap());
        let size = I64Vec3::from([model.size.x, model.size.y, model.size.z].map(i64::from));
        for voxel in &model.voxels {
            let within = I64Vec3::from([voxel.x, voxel.y, voxel.z].map(i64::from));
            assert!(within.cmplt(size).all() && size.max_element() <= 256);
            let at = I64Vec3::from([centre.x, centre.y, centre.z].map(i64::from)) - size / 2 + within;
            let colour = vox.palette[usize::from(voxel.i)];
            let position = [AREA[0] + AREA[2] / 2 + at.x, MIN_Y + at.z, AREA[1] + AREA[3] - 1 - AREA[3] / 2 - at.y];
            voxels.push((position, [colour.r, colour.g, colour.b]));
        }
    }
    voxels.sort_unstable();

    let palette = Document::open(workshop.0.path("world.toml")).unwrap().check().unwrap().palette;
    let colour = |name: &str| palette.blocks().iter().find(|block| block.name == name).unwrap().colour;
    let blocks = workshop.blocks().into_iter().filter(|(at, _)| is_in_area(*at));
    let expected: Vec<_> = blocks.map(|(at, name)| (at, colour(&name))).collect();
    assert_eq!(expected.iter().map(|(_, colour)| colour).collect::<BTreeSet<_>>().len(), 4);
    assert!(voxels == expected, "{} voxels, not {}", voxels.len(), expected.len());
}

#[test]
fn an_empty_world_gives_valid_empty_models() {
    let (workshop, empty) = (Workshop::new(), "--set functions.density=\"-1\" --set sea_level=-64");
    assert_eq!(gltf::Gltf::from_slice(&workshop.export("a.glb", empty)).unwrap().meshes().count(), 0);
    assert!(dot_vox::load_bytes(&workshop.export("a.vox", empty)).unwrap().models[0].voxels.is_empty());
}

#[test]
fn bad_input_is_explained_and_writes_nothing() {
    let workshop = Workshop::new();
    for (arguments, status, message) in [
        ("0,0,16 -o a.npy", 2, "X,Z,WIDTH,DEPTH"),
        ("0,0,1.5,16 -o a.npy", 2, "whole numbers"),
        ("0,0,0,16 -o a.npy", 1, "at least 1"),
        ("0,0,16,-16 -o a.npy", 1, "at least 1"),
        ("1999999999,0,2,2 -o a.npy", 1, "2000000000"),
        ("0,0,99999999999999999999,2 -o a.npy", 1, "2000000000"),
        ("0,0,1000000,1000000 -o a.npy", 1, "32768"),
        ("0,0,16,1025 -o a.vox", 1, "1024"),
        ("0,0,16,16 -o a.obj", 1, ".npy, .png, .r16, .glb, .vox"),
        ("0,0,16,16 -o missing/a.npy", 1, "cannot write missing/a.npy"),
    ] {
        let failure = workshop.0.run(&format!("export --area {arguments}")).unwrap_err();
        assert!(failure.0 == status && failure.1.contains(message), "{arguments}: {failure:?}");
    }
    assert_eq!(workshop.files(), 1);
}

#[test]
fn cancelling_stops_early_and_writes_nothing() {
    let (workshop, cancel) = (Workshop::new(), AtomicBool::new(false));
    let world = World::new(Document::open("highlands").unwrap().check().unwrap());
    let progress = |done: f32| assert!(!cancel.swap(done > 0.1, Ordering::Relaxed), "it went on to {done}");
    let job = Job { threads: 2, progress: &progress, cancel: &cancel };
    let outcome = export(&world, Area::new([0, 0], [1024, 1024]).unwrap(), &workshop.0.path("a.png"), job);
    assert!(matches!(outcome, Err(ExportError::Cancelled)), "{outcome:?}");
    assert_eq!(workshop.files(), 1);
}

#[cfg(unix)]
#[test]
fn an_interrupt_or_a_lack_of_room_keeps_the_old_file_and_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;

    const SLOW: &str = "export world.toml --area 0,0,32768,32768 -o a.png --threads 1";
    let workshop = Workshop::new();
    let old = workshop.export("a.png", "--threads 1");
    let shell =
        |script: String| Command::new("sh").args(["-c", &script]).current_dir(workshop.0.path("")).output().unwrap();

    let mut child = workshop.0.command(SLOW).spawn().unwrap();
    while workshop.files() == 2 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    shell(format!("kill -TERM {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(15));

    let output = shell(format!("ulimit -f 8; exec '{}' {SLOW}", env!("CARGO_BIN_EXE_farlands")));
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert_eq!((workshop.files(), fs::read(workshop.0.path("a.png")).unwrap()), (2, old));
}
