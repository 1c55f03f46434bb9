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
use crate::mesh::{Mesher, Quad, Rectangle};
use crate::recipe::{BlockId, Palette};
use crate::terrain::{Generator, Stage, TileKey, World};

/// A position and a normal.
pub(super) type Vertex = [[f32; 3]; 2];

const RECTANGLE_BYTES: usize = size_of::<[Vertex; 4]>() + size_of_val(&Rectangle::TRIANGLES);

/// The triangles of one material.
pub(super) trait Geometry {
    /// How many vertices and how many indices it has.
    fn counts(&self) -> [usize; 2];
    fn vertices(&self) -> impl Iterator<Item = Vertex>;
    /// Three for each triangle, anticlockwise.
    fn indices(&self) -> impl Iterator<Item = u32>;
}

/// The part of `quad`, of the tile `key`, that lies within `area`.
pub(super) fn clipped(quad: Quad, key: TileKey, min_y: i32, area: Area) -> Option<Rectangle> {
    // The tile is at the area, whose size is limited.
    let [x, z] = [0, 1].map(|axis| (key.origin()[axis] - area.origin()[axis]) as i32);
    Rectangle::new(quad, IVec3::new(x, min_y, z)).within(area.size())
}

impl Geometry for Vec<Rectangle> {
    fn counts(&self) -> [usize; 2] {
        [4 * self.len(), Rectangle::TRIANGLES.len() * self.len()]
    }

    fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.iter().flat_map(|rectangle| rectangle.corners().map(|corner| [corner.to_array(), rectangle.normal()]))
    }

    fn indices(&self) -> impl Iterator<Item = u32> {
        Rectangle::indices(self.len())
    }
}

pub(super) fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    write_model(&collect(world, area, job)?, &world.recipe().palette, output)
}

/// Writes one mesh, with a primitive for each kind of block.
pub(super) fn write_model(
    surfaces: &BTreeMap<BlockId, impl Geometry>,
    palette: &Palette,
    output: &mut dyn Write,
) -> Result<(), ExportError> {
    let Description { root, bytes } = describe(surfaces, palette);
    let mut json = root.to_vec().map_err(io::Error::from)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    // A world with no faces has no binary chunk.
    let file_bytes = 20 + json.len() + if bytes == 0 { 0 } else { 8 + bytes };
    let word = |value: usize| (value as u32).to_le_bytes();
    output.write_all([*b"glTF", word(2), word(file_bytes), word(json.len()), *b"JSON"].as_flattened())?;
    output.write_all(&json)?;
    if bytes > 0 {
        output.write_all([word(bytes), *b"BIN\0"].as_flattened())?;
    }
    let mut output = io::BufWriter::with_capacity(1 << 16, output);
    for surface in surfaces.values() {
        let mut vertices = surface.vertices().map(bytemuck::cast::<_, [f32; 6]>);
        vertices.try_for_each(|numbers| output.write_all(numbers.map(f32::to_le_bytes).as_flattened()))?;
        surface.indices().try_for_each(|index| output.write_all(&index.to_le_bytes()))?;
    }
    Ok(output.flush()?)
}

type Surfaces = BTreeMap<BlockId, Vec<Rectangle>>;

/// The rectangles of each kind of block.
fn collect(world: &World, area: Area, job: Job) -> Result<Surfaces, ExportError> {
    let (mut surfaces, mut count) = (Surfaces::new(), 0);
    job.run(
        &area.tiles(0),
        |(generator, mesher): &mut (Generator, Mesher), &(key, _)| {
            // The file holds no occlusion, which would only keep faces from merging.
            mesher.mesh_with(generator.generate(world, key, Stage::Full), false)
        },
        |_, mesh| {
            for (index, &quad) in mesh.visible().iter().enumerate() {
                if let Some(rectangle) = clipped(quad, mesh.key, mesh.min_y, area) {
                    surfaces.entry(mesh.block(index)).or_default().push(rectangle);
                    count += 1;
                }
            }
            if count * RECTANGLE_BYTES < MAX_MODEL_BYTES { Ok(()) } else { Err(ExportError::FileTooLarge) }
        },
    )?;
    Ok(surfaces)
}

/// The JSON for a buffer that holds the vertices, then the indices, of each surface in turn.
fn describe(surfaces: &BTreeMap<BlockId, impl Geometry>, palette: &Palette) -> Description {
    let mut gltf = Description::default();
    let primitives: Vec<_> =
        surfaces.iter().map(|(&block, surface)| gltf.primitive(surface, material(block, palette))).collect();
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
    Description { root, bytes }
}

fn material(id: BlockId, palette: &Palette) -> Material {
    let (mode, roughness) = if palette[id].opacity < 1.0 { (AlphaMode::Blend, 0.1) } else { (AlphaMode::Opaque, 1.0) };
    Material {
        name: Some(palette[id].name.clone()),
        alpha_mode: Valid(mode),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(palette.linear_rgba(id)),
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
    fn primitive(&mut self, surface: &impl Geometry, material: Material) -> Primitive {
        let [vertex_count, index_count] = surface.counts();
        let vertices =
            self.view(vertex_count * size_of::<Vertex>(), Target::ArrayBuffer, Some(Stride(size_of::<Vertex>())));
        let indices = self.view(index_count * size_of::<u32>(), Target::ElementArrayBuffer, None);
        let vectors = accessor(vertices, vertex_count, ComponentType::F32, Type::Vec3);
        let bound = |pick| surface.vertices().map(|[at, _]| Vec3::from(at)).reduce(pick).map(|at| at.to_array().into());
        let [min, max] = [Vec3::min, Vec3::max].map(bound);
        let positions = self.root.push(Accessor { min, max, ..vectors.clone() });
        let normals = self.root.push(Accessor { byte_offset: Some(size_of::<[f32; 3]>().into()), ..vectors });
        Primitive {
            attributes: [(Valid(Semantic::Positions), positions), (Valid(Semantic::Normals), normals)].into(),
            indices: Some(self.root.push(accessor(indices, index_count, ComponentType::U32, Type::Scalar))),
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
