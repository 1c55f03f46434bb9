//! The visible faces as binary glTF, with one named material for each kind of block.
//!
//! x and z count from the area's lowest corner, where `f32` is exact wherever the area is; y is the world's.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::{IVec3, Vec3};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Material, Mesh, Node, Root, Scene};

use super::{Area, ExportError, Job, MAX_MODEL_BYTES};
use crate::mesh::{Face, Mesher, Quad};
use crate::recipe::{BlockId, Palette};
use crate::terrain::{Generator, Stage, World};

/// A position and a normal.
type Vertex = [[f32; 3]; 2];

const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];
const VERTEX_BYTES: usize = size_of::<[Vertex; 4]>();
const INDEX_BYTES: usize = size_of_val(&TRIANGLES);
const WATER_OPACITY: f32 = 0.75;

/// One face of a box of blocks.
#[derive(Clone, Copy)]
struct Rectangle {
    face: Face,
    low: IVec3,
    high: IVec3,
}

impl Rectangle {
    /// The part of `quad` that lies within an area of `size`, given the corner of its tile.
    fn clipped(quad: Quad, corner: IVec3, size: [u32; 2]) -> Option<Self> {
        let (face, [along_u, along_v]) = (quad.face(), quad.size().map(|faces| faces as i32 - 1));
        let [u, v] = face.tangents().map(IVec3::from);
        let first = corner + glam::UVec3::from(quad.position()).as_ivec3();
        let low = first.max(IVec3::new(0, i32::MIN, 0));
        let high = (first + u * along_u + v * along_v + 1).min(IVec3::new(size[0] as i32, i32::MAX, size[1] as i32));
        low.cmplt(high).all().then_some(Self { face, low, high })
    }

    /// Anticlockwise, seen from outside.
    fn corners(&self) -> [Vec3; 4] {
        let (normal, extent) = (IVec3::from(self.face.normal()), self.high - self.low);
        let [u, v] = self.face.tangents().map(IVec3::from);
        let [u, v] = if u.cross(v) == normal { [u, v] } else { [v, u] }.map(|axis| axis * extent);
        let start = self.low + normal.max(IVec3::ZERO) * extent;
        [start, start + u, start + u + v, start + v].map(|corner| corner.as_vec3())
    }
}

pub(super) fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    let (surfaces, count) = collect(world, area, job)?;
    let mut json = describe(&surfaces, &world.recipe().palette).to_vec().map_err(io::Error::from)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let binary_bytes = count * (VERTEX_BYTES + INDEX_BYTES);
    // A world with no faces has no binary chunk.
    let file_bytes = 20 + json.len() + if count == 0 { 0 } else { 8 + binary_bytes };
    let word = |value: usize| (value as u32).to_le_bytes();
    output.write_all([*b"glTF", word(2), word(file_bytes), word(json.len()), *b"JSON"].as_flattened())?;
    output.write_all(&json)?;
    if count > 0 {
        output.write_all([word(binary_bytes), *b"BIN\0"].as_flattened())?;
    }
    for rectangles in surfaces.values() {
        for rectangle in rectangles {
            let normal = rectangle.face.normal().map(|step| step as f32);
            let numbers: [f32; 24] = bytemuck::cast(rectangle.corners().map(|corner| [corner.to_array(), normal]));
            output.write_all(numbers.map(f32::to_le_bytes).as_flattened())?;
        }
        for first in (0..).step_by(4).take(rectangles.len()) {
            output.write_all(TRIANGLES.map(|corner| (first + corner).to_le_bytes()).as_flattened())?;
        }
    }
    Ok(())
}

type Surfaces = BTreeMap<BlockId, Vec<Rectangle>>;

/// The rectangles of each kind of block, and how many there are in all.
fn collect(world: &World, area: Area, job: Job) -> Result<(Surfaces, usize), ExportError> {
    let (mut surfaces, mut count) = (Surfaces::new(), 0);
    job.run(
        &area.tiles(0),
        |(generator, mesher): &mut (Generator, Mesher), &(key, _)| {
            mesher.mesh(generator.generate(world, key, Stage::Full))
        },
        |_, mesh| {
            // The tile touches the area, whose size is limited.
            let [x, z] = [0, 1].map(|axis| (mesh.key.origin()[axis] - area.origin()[axis]) as i32);
            for &quad in mesh.visible() {
                if let Some(rectangle) = Rectangle::clipped(quad, IVec3::new(x, mesh.min_y, z), area.size()) {
                    surfaces.entry(quad.block()).or_default().push(rectangle);
                    count += 1;
                }
            }
            if count * (VERTEX_BYTES + INDEX_BYTES) < MAX_MODEL_BYTES { Ok(()) } else { Err(ExportError::FileTooLarge) }
        },
    )?;
    Ok((surfaces, count))
}

/// The JSON for a buffer that holds the vertices, then the indices, of each surface in turn.
fn describe(surfaces: &Surfaces, palette: &Palette) -> Root {
    let mut gltf = Description::default();
    let primitives: Vec<_> =
        surfaces.iter().map(|(&block, rectangles)| gltf.primitive(rectangles, material(block, palette))).collect();
    let Description { mut root, bytes } = gltf;
    let (name, extensions, extras) = (Some("terrain".to_owned()), None, Default::default());
    let mesh = (!primitives.is_empty()).then(|| {
        root.push(Buffer {
            byte_length: bytes.into(),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        });
        root.push(Mesh { primitives, weights: None, name: name.clone(), extensions: None, extras: Default::default() })
    });
    let nodes = vec![root.push(Node { mesh, name, ..Node::default() })];
    root.scene = Some(root.push(Scene { nodes, name: None, extensions, extras }));
    root.asset.generator = Some(concat!("Farlands ", env!("CARGO_PKG_VERSION")).into());
    root
}

fn material(id: BlockId, palette: &Palette) -> Material {
    let (block, is_water) = (&palette.blocks()[usize::from(id.0)], id == BlockId::WATER);
    let [red, green, blue] = block.colour.map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        srgb => ((srgb + 0.055) / 1.055).powf(2.4),
    });
    let (mode, opacity, roughness) =
        if is_water { (AlphaMode::Blend, WATER_OPACITY, 0.1) } else { (AlphaMode::Opaque, 1.0, 1.0) };
    Material {
        name: Some(block.name.clone()),
        alpha_mode: Valid(mode),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([red, green, blue, opacity]),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(roughness),
            ..Default::default()
        },
        ..Default::default()
    }
}

/// A glTF document in the making, and how much of its buffer it has accounted for.
#[derive(Default)]
struct Description {
    root: Root,
    bytes: usize,
}

impl Description {
    fn primitive(&mut self, rectangles: &[Rectangle], material: Material) -> Primitive {
        let count = rectangles.len();
        let vertices = self.view(count * VERTEX_BYTES, Target::ArrayBuffer, Some(Stride(size_of::<Vertex>())));
        let indices = self.view(count * INDEX_BYTES, Target::ElementArrayBuffer, None);
        let vectors = accessor(vertices, 4 * count, ComponentType::F32, Type::Vec3);
        let bound = |pick| rectangles.iter().flat_map(Rectangle::corners).reduce(pick).map(|at| at.to_array().into());
        let [min, max] = [Vec3::min, Vec3::max].map(bound);
        let positions = self.root.push(Accessor { min, max, ..vectors.clone() });
        let normals = self.root.push(Accessor { byte_offset: Some(size_of::<[f32; 3]>().into()), ..vectors });
        Primitive {
            attributes: [(Valid(Semantic::Positions), positions), (Valid(Semantic::Normals), normals)].into(),
            indices: Some(self.root.push(accessor(indices, TRIANGLES.len() * count, ComponentType::U32, Type::Scalar))),
            material: Some(self.root.push(material)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    /// The next `bytes` of the buffer.
    fn view(&mut self, bytes: usize, target: Target, byte_stride: Option<Stride>) -> Index<View> {
        let start = self.bytes;
        self.bytes += bytes;
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: bytes.into(),
            byte_stride,
            target: Some(Valid(target)),
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }
}

fn accessor(view: Index<View>, count: usize, component: ComponentType, shape: Type) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    }
}
