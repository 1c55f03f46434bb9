//! The blocks as a MagicaVoxel scene, cut into as many models as they need.
//!
//! The format has z up and is right-handed, so its x is east and its y is north.

use std::collections::BTreeMap;
use std::io::Write;

use dot_vox::{Color, DEFAULT_INDEX_MAP, Dict, DotVoxData, Frame, Layer, SceneNode, ShapeModel};

use super::area::within_tile;
use super::{Area, ExportError, Job, MAX_MODEL_BYTES};
use crate::recipe::{BlockId, Palette};
use crate::terrain::{Generator, Stage, Tile, World, column_index};

/// The most voxels along any side of a model.
const MODEL_SIDE: u32 = 256;
/// The file's signature and version, then the name and two lengths of the chunk that holds all the others.
const HEADER_BYTES: usize = 20;

/// x, y and z within a model, and a colour counted from 1.
type Voxel = [u8; 4];
/// Voxels by the lowest corner of their model, on the format's axes.
type Models = BTreeMap<[u32; 3], Vec<Voxel>>;

pub(super) fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    // The first model is there even if it is empty, since readers expect one.
    let (mut models, mut bytes) = (Models::from([([0; 3], Vec::new())]), 0);
    job.run(
        &area.tiles(0),
        |generator: &mut Generator, &(key, part)| voxels(generator.generate(world, key, Stage::Full), part, area),
        |_, parts| {
            for (corner, voxels) in parts {
                bytes += size_of_val(&voxels[..]);
                models.entry(corner).or_default().extend(voxels);
            }
            if bytes < MAX_MODEL_BYTES { Ok(()) } else { Err(ExportError::FileTooLarge) }
        },
    )?;

    // `dot_vox` copies all that it writes, so it is given everything but the voxels.
    let ([width, depth], recipe) = (area.size(), world.recipe());
    let extent = [width, depth, recipe.height];
    let mut rest = Vec::new();
    scene(&models, extent, &recipe.palette).write_vox(&mut rest)?;
    let (header, rest) = rest.split_at(HEADER_BYTES);
    let heads: Vec<_> = models.iter().map(|(&corner, voxels)| model_head(model_size(corner, extent), voxels)).collect();

    output.write_all(&header[..HEADER_BYTES - 4])?;
    output.write_all(&((size_of_val(&heads[..]) + bytes + rest.len()) as u32).to_le_bytes())?;
    for (head, voxels) in heads.iter().zip(models.values()) {
        output.write_all(head.as_flattened())?;
        output.write_all(voxels.as_flattened())?;
    }
    Ok(output.write_all(rest)?)
}

/// Every block but air in `part` of `area`.
fn voxels(tile: &Tile, part: Area, area: Area) -> Models {
    let ([xs, zs], [across, down], mut models) = (part.ranges(), area.ranges(), Models::new());
    for (x, z) in xs.flat_map(|x| zs.clone().map(move |z| (x, z))) {
        let (east, north) = ((x - across.start) as u32, (down.end - 1 - z) as u32);
        let column = column_index(within_tile(x) as isize, within_tile(z) as isize);
        for floor in (0..tile.height as u32).step_by(MODEL_SIDE as usize) {
            let planes = floor as usize / 32..(floor + MODEL_SIDE) as usize / 32;
            let model = models.entry([east - east % MODEL_SIDE, north - north % MODEL_SIDE, floor]).or_default();
            tile.filled(column, planes).for_each(|(layer, block)| {
                // A model is 256 a side, so the low byte is the place within it.
                model.extend(colour_number(block).map(|colour| [east as u8, north as u8, layer as u8, colour]));
            });
        }
    }
    models.retain(|_, voxels| !voxels.is_empty());
    models
}

/// The format has 255 colours, which is a whole palette less air.
fn colour_number(block: BlockId) -> Option<u8> {
    (block != BlockId::AIR).then(|| block.0 + u8::from(block < BlockId::AIR))
}

fn model_size(corner: [u32; 3], extent: [u32; 3]) -> [u32; 3] {
    [0, 1, 2].map(|axis| (extent[axis] - corner[axis]).min(MODEL_SIDE))
}

/// A `SIZE` chunk, and an `XYZI` chunk up to its first voxel.
fn model_head([x, y, z]: [u32; 3], voxels: &[Voxel]) -> [[u8; 4]; 10] {
    let ([size, xyzi], count) = ([*b"SIZE", *b"XYZI"].map(u32::from_le_bytes), voxels.len() as u32);
    [size, 12, 0, x, y, z, xyzi, 4 + 4 * count, 0, count].map(u32::to_le_bytes)
}

/// The colours, and a scene that stands the models on the ground, centred on its origin.
fn scene(models: &Models, extent: [u32; 3], palette: &Palette) -> DotVoxData {
    let transform = |child, layer_id, frame| SceneNode::Transform {
        attributes: Dict::default(),
        frames: vec![Frame::new(frame)],
        child,
        layer_id,
    };
    let children = (2..).step_by(2).take(models.len()).collect();
    let mut scenes =
        vec![transform(1, u32::MAX, Dict::default()), SceneNode::Group { attributes: Dict::default(), children }];
    let middle = [extent[0] / 2, extent[1] / 2, 0];
    for (model_id, &corner) in (0..).zip(models.keys()) {
        // A model is placed by its centre, rounded down.
        let size = model_size(corner, extent);
        let [x, y, z] = [0, 1, 2].map(|axis| i64::from(corner[axis] + size[axis] / 2) - i64::from(middle[axis]));
        scenes.push(transform(scenes.len() as u32 + 1, 0, Dict::from_iter([("_t".into(), format!("{x} {y} {z}"))])));
        let models = vec![ShapeModel { model_id, attributes: Dict::default() }];
        scenes.push(SceneNode::Shape { attributes: Dict::default(), models });
    }

    let mut colours = vec![Color { r: 0, g: 0, b: 0, a: u8::MAX }; Palette::CAPACITY];
    for (id, block) in (0..=u8::MAX).zip(palette.blocks()) {
        if let Some(number) = colour_number(BlockId(id)) {
            let [r, g, b] = block.colour;
            colours[usize::from(number) - 1] = Color { r, g, b, a: u8::MAX };
        }
    }
    DotVoxData {
        version: 150,
        index_map: DEFAULT_INDEX_MAP.to_vec(),
        models: Vec::new(),
        palette: colours,
        materials: Vec::new(),
        scenes,
        layers: vec![Layer { attributes: Dict::default() }],
    }
}
