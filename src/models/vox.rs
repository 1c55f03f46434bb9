//! Decodes a MagicaVoxel file into one model: all that its scene shows, in the first frame.
//!
//! The format has z up and is right-handed, so its x is east and its y is north. `dot_vox` parses it, but skips chunks
//! that are damaged and recurses into nested ones. So the outline of the file is checked first.

use dot_vox::{Dict, DotVoxData, Frame, SceneNode};
use glam::I64Vec3;

use super::model::{MAX_SIDE, VoxelModel};
use super::stamp::Voxel;

/// The most voxels in a file, and in its scene.
const MAX_VOXELS: usize = 1 << 21;
/// The most bytes in all the chunks that are not voxels.
const MAX_OTHER_BYTES: usize = 1 << 20;
/// The most nodes that are visited in a scene. It also ends a cycle.
const MAX_NODES: usize = 100_000;
/// A chunk's name, the length of its content and the length of its children.
const CHUNK_HEADER_BYTES: usize = 12;

const CUT_SHORT: &str = "this model is cut short";
const DAMAGED: &str = "this model is damaged";

/// The error says what is wrong, without naming the file.
pub(crate) fn decode_vox(bytes: &[u8]) -> Result<VoxelModel, String> {
    let outline = Outline::check(bytes)?;
    let file = dot_vox::load_bytes(bytes).map_err(|_| DAMAGED)?;
    if (file.models.len(), file.scenes.len()) != (outline.models, outline.nodes) {
        return Err(DAMAGED.into());
    }
    let instances = instances(&file)?;
    if instances.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MAX_VOXELS {
        return Err(too_many_voxels());
    }
    let placed = || {
        instances.iter().flat_map(|&(model, transform)| {
            model.voxels.iter().map(move |voxel| (transform.place(voxel, model.size), voxel.i))
        })
    };

    let low = placed().map(|(place, _)| place).reduce(I64Vec3::min).ok_or("this model has no voxels")?;
    let size = placed().map(|(place, _)| place).fold(low, I64Vec3::max) - low + 1;
    if size.max_element() > MAX_SIDE {
        let I64Vec3 { x, y, z } = size;
        return Err(format!("a model may be at most {MAX_SIDE} voxels along each side, but this is {x}×{y}×{z}"));
    }

    let mut colours = Vec::new();
    let mut colour_of_index = [None; 256];
    let mut voxels = Vec::new();
    for (place, index) in placed() {
        let &dot_vox::Color { r, g, b, .. } = file.palette.get(usize::from(index)).ok_or(DAMAGED)?;
        let colour = *colour_of_index[usize::from(index)].get_or_insert_with(|| {
            colours.push([r, g, b]);
            // There is at most one for each index.
            (colours.len() - 1) as u8
        });
        // Each is below `MAX_SIDE`.
        let offset = place - low;
        voxels.push(Voxel { x: offset.x as i16, z: -offset.y as i16, y: offset.z as u8, colour });
    }
    Ok(VoxelModel::new(voxels, colours))
}

fn too_many_voxels() -> String {
    format!("a model may have at most {MAX_VOXELS} voxels")
}

/// How many chunks of the kinds that matter a file has.
#[derive(Default)]
struct Outline {
    models: usize,
    nodes: usize,
}

impl Outline {
    fn check(bytes: &[u8]) -> Result<Self, String> {
        let after_signature = bytes.strip_prefix(b"VOX ").ok_or("this is not a MagicaVoxel .vox file")?;
        let mut after_version = after_signature.get(4..).ok_or(CUT_SHORT)?;
        let main = Chunk::take(&mut after_version).ok_or(CUT_SHORT)?;
        if main.name != *b"MAIN" {
            return Err(DAMAGED.into());
        }
        let mut outline = Self::default();
        let mut voxels = 0;
        let mut other_bytes = 0;
        let mut rest = main.children;
        while !rest.is_empty() {
            let chunk = Chunk::take(&mut rest).filter(|chunk| chunk.name.is_ascii() && chunk.children.is_empty());
            let Chunk { name, content, .. } = chunk.ok_or(DAMAGED)?;
            other_bytes += CHUNK_HEADER_BYTES;
            if name == *b"XYZI" {
                outline.models += 1;
                // A count, then four bytes for each voxel.
                voxels += (content.len() / 4).saturating_sub(1);
            } else {
                outline.nodes += usize::from(matches!(&name, b"nTRN" | b"nGRP" | b"nSHP"));
                other_bytes += content.len();
            }
        }
        if voxels > MAX_VOXELS {
            return Err(too_many_voxels());
        }
        if other_bytes > MAX_OTHER_BYTES {
            return Err(format!("a model may have at most {} MiB of data besides its voxels", MAX_OTHER_BYTES >> 20));
        }
        Ok(outline)
    }
}

struct Chunk<'a> {
    name: [u8; 4],
    content: &'a [u8],
    children: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Removes a chunk from the front of `bytes`. `None` if they end too soon.
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let (&[name, content, children], _) = bytes.split_off(..CHUNK_HEADER_BYTES)?.as_chunks() else { return None };
        let content = bytes.split_off(..u32::from_le_bytes(content) as usize)?;
        let children = bytes.split_off(..u32::from_le_bytes(children) as usize)?;
        Some(Self { name, content, children })
    }
}

/// Each model that the scene shows, with its place.
fn instances(file: &DotVoxData) -> Result<Vec<(&dot_vox::Model, Transform)>, String> {
    if file.scenes.is_empty() {
        // Without a scene, several models are the frames of an animation.
        return Ok(Vec::from_iter(file.models.first().map(|model| (model, Transform::IDENTITY))));
    }
    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|value| value == "1");
    let mut instances = Vec::new();
    let mut waiting = vec![(0, Transform::IDENTITY)];
    let mut visited = 0;
    while let Some((node, parent)) = waiting.pop() {
        visited += 1;
        if visited + waiting.len() > MAX_NODES {
            return Err(format!("a model's scene may have at most {MAX_NODES} nodes, and may not contain itself"));
        }
        match file.scenes.get(node as usize).ok_or(DAMAGED)? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let layer = file.layers.get(*layer_id as usize);
                if !is_hidden(attributes) && !layer.is_some_and(|layer| is_hidden(&layer.attributes)) {
                    let own = frames.first().map_or(Some(Transform::IDENTITY), Transform::of_frame);
                    waiting.push((*child, parent.after(own.ok_or(DAMAGED)?)));
                }
            }
            SceneNode::Group { children, .. } => waiting.extend(children.iter().rev().map(|&child| (child, parent))),
            SceneNode::Shape { models, .. } => {
                if let Some(first) = models.first() {
                    instances.push((file.models.get(first.model_id as usize).ok_or(DAMAGED)?, parent));
                }
            }
        }
    }
    Ok(instances)
}

/// A rotation or reflection that keeps to the axes, and then a translation.
#[derive(Clone, Copy)]
struct Transform {
    /// Where x, y and z go.
    axes: [I64Vec3; 3],
    translation: I64Vec3,
}

impl Transform {
    const IDENTITY: Self = Self { axes: I64Vec3::AXES, translation: I64Vec3::ZERO };

    /// `None` if its rotation is not one. `Frame::orientation` would panic then.
    fn of_frame(frame: &Frame) -> Option<Self> {
        let mut transform = Self::IDENTITY;
        if let Some(dot_vox::Position { x, y, z }) = frame.position() {
            transform.translation = I64Vec3::new(x.into(), y.into(), z.into());
        }
        if let Some(text) = frame.attributes.get("_r") {
            // Two bits each give the column of the entry in the first two rows, and three bits the rows' signs.
            let bits: usize = text.parse().ok()?;
            let [first, second] = [bits & 3, bits >> 2 & 3];
            if first == second || first.max(second) == 3 {
                return None;
            }
            for (row, column) in [first, second, 3 - first - second].into_iter().enumerate() {
                transform.axes[column] = I64Vec3::AXES[row] * if bits >> (4 + row) & 1 == 1 { -1 } else { 1 };
            }
        }
        Some(transform)
    }

    fn rotate(self, vector: I64Vec3) -> I64Vec3 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    fn after(self, inner: Self) -> Self {
        let translation = self.rotate(inner.translation) + self.translation;
        Self { axes: inner.axes.map(|axis| self.rotate(axis)), translation }
    }

    /// Where a voxel of a model goes. A model turns about its centre, rounded down to a corner of a voxel.
    fn place(self, voxel: &dot_vox::Voxel, size: dot_vox::Size) -> I64Vec3 {
        let pivot = I64Vec3::new(size.x.into(), size.y.into(), size.z.into()) / 2;
        let corner = I64Vec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into()) - pivot;
        // In half voxels, so that the voxel's centre is a whole number.
        (self.rotate(2 * corner + 1) >> 1) + self.translation
    }
}
