//! Writes indexed triangles as binary glTF, with one named material for each kind of block.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::{U8Vec3, Vec3};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Material, Mesh, Node, Root, Scene};

use crate::export::ExportError;
use crate::recipe::{BlockId, Palette, linear_colour};

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

/// The triangles of one material.
pub(super) trait Geometry {
    fn vertex_count(&self) -> usize;
    fn index_count(&self) -> usize;
    fn vertices(&self) -> impl Iterator<Item = Vertex>;
    /// Three for each triangle, anticlockwise.
    fn indices(&self) -> impl Iterator<Item = u32>;
}

/// All that is made of one kind of block.
#[derive(Default)]
pub(super) struct Surface<G> {
    pub geometry: G,
    /// For each vertex, if the biomes tint the block. Otherwise empty.
    pub colours: Vec<[u8; 3]>,
}

impl<G> Surface<G> {
    /// The brightest of each channel, in linear light. It is the material's colour, and those of the vertices darken it.
    /// So a program that ignores those still shows much the same.
    fn base_colour(&self) -> Option<Vec3> {
        self.colours.iter().map(|&colour| U8Vec3::from(colour)).reduce(U8Vec3::max).map(|colour| linear(colour.into()))
    }
}

fn linear(colour: [u8; 3]) -> Vec3 {
    linear_colour(colour).into()
}

/// Writes one mesh, with a primitive for each kind of block.
pub(super) fn write_model(
    surfaces: &BTreeMap<BlockId, Surface<impl Geometry>>,
    palette: &Palette,
    output: &mut dyn Write,
) -> Result<(), ExportError> {
    let Description { root, bytes } = describe(surfaces, palette);
    let mut json = root.to_vec().map_err(io::Error::from)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    // The file has a header of 12 bytes, and each chunk one of 8. A world with no faces has no binary chunk.
    let file_bytes = 20 + json.len() + if bytes == 0 { 0 } else { 8 + bytes };
    let word = |value: usize| (value as u32).to_le_bytes();
    output.write_all([*b"glTF", word(2), word(file_bytes), word(json.len()), *b"JSON"].as_flattened())?;
    output.write_all(&json)?;
    if bytes > 0 {
        output.write_all([word(bytes), *b"BIN\0"].as_flattened())?;
    }
    let mut output = io::BufWriter::with_capacity(1 << 16, output);
    for surface in surfaces.values() {
        for Vertex { position, normal } in surface.geometry.vertices() {
            let numbers: [f32; 6] = bytemuck::cast([position, normal]);
            output.write_all(numbers.map(f32::to_le_bytes).as_flattened())?;
        }
        for index in surface.geometry.indices() {
            output.write_all(&index.to_le_bytes())?;
        }
        let base = surface.base_colour().unwrap_or(Vec3::ONE).max(Vec3::splat(f32::MIN_POSITIVE));
        for &colour in &surface.colours {
            output.write_all((linear(colour) / base).to_array().map(f32::to_le_bytes).as_flattened())?;
        }
    }
    Ok(output.flush()?)
}

/// The JSON for a buffer that holds the vertices, the indices and any colours of each surface in turn.
fn describe(surfaces: &BTreeMap<BlockId, Surface<impl Geometry>>, palette: &Palette) -> Description {
    let mut gltf = Description::default();
    let primitives: Vec<_> = surfaces
        .iter()
        .map(|(&block, surface)| gltf.primitive(surface, material(block, palette, surface.base_colour())))
        .collect();
    let Description { mut root, bytes } = gltf;
    let name = Some("terrain".to_owned());
    let mut mesh = None;
    if !primitives.is_empty() {
        root.push(Buffer {
            byte_length: bytes.into(),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        });
        let name = name.clone();
        mesh = Some(root.push(Mesh { primitives, weights: None, name, extensions: None, extras: Default::default() }));
    }
    let nodes = vec![root.push(Node { mesh, name, ..Node::default() })];
    root.scene = Some(root.push(Scene { nodes, name: None, extensions: None, extras: Default::default() }));
    root.asset.generator = Some(concat!("Farlands ", env!("CARGO_PKG_VERSION")).into());
    Description { root, bytes }
}

fn material(id: BlockId, palette: &Palette, tinted: Option<Vec3>) -> Material {
    let colour = tinted.map_or(palette.linear_rgba(id), |colour| colour.extend(palette[id].opacity).into());
    let is_translucent = palette[id].opacity < 1.0;
    Material {
        name: Some(palette[id].name.clone()),
        alpha_mode: Valid(if is_translucent { AlphaMode::Blend } else { AlphaMode::Opaque }),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(colour),
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(if is_translucent { 0.1 } else { 1.0 }),
            ..Default::default()
        },
        ..Default::default()
    }
}

/// The JSON of a glTF file, and the length of the buffer that it describes so far.
#[derive(Default)]
struct Description {
    root: Root,
    bytes: usize,
}

impl Description {
    fn primitive(&mut self, surface: &Surface<impl Geometry>, material: Material) -> Primitive {
        let Surface { geometry: surface, colours } = surface;
        let vertex_count = surface.vertex_count();
        let index_count = surface.index_count();
        let vertices =
            self.view(vertex_count * size_of::<Vertex>(), Target::ArrayBuffer, Some(Stride(size_of::<Vertex>())));
        let indices = self.view(index_count * size_of::<u32>(), Target::ElementArrayBuffer, None);
        let vectors = accessor(vertices, vertex_count, ComponentType::F32, Type::Vec3);
        let points = || surface.vertices().map(|vertex| Vec3::from(vertex.position));
        let min = points().reduce(Vec3::min).map(|corner| corner.to_array().into());
        let max = points().reduce(Vec3::max).map(|corner| corner.to_array().into());
        let positions = self.root.push(Accessor { min, max, ..vectors.clone() });
        let normals = self.root.push(Accessor { byte_offset: Some(size_of::<[f32; 3]>().into()), ..vectors });
        let mut attributes =
            BTreeMap::from([(Valid(Semantic::Positions), positions), (Valid(Semantic::Normals), normals)]);
        if !colours.is_empty() {
            let view = self.view(colours.len() * size_of::<[f32; 3]>(), Target::ArrayBuffer, None);
            let colours = self.root.push(accessor(view, colours.len(), ComponentType::F32, Type::Vec3));
            attributes.insert(Valid(Semantic::Colors(0)), colours);
        }
        Primitive {
            attributes,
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
