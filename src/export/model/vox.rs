//! The blocks as a MagicaVoxel scene, cut into as many models as they need.
//!
//! The format has z up and is right-handed, so its x is east and its y is north.

use std::collections::BTreeMap;
use std::io::Write;

use dot_vox::{Color, DEFAULT_INDEX_MAP, Dict, DotVoxData, Frame, Layer, SceneNode, ShapeModel};

use crate::export::area::within_tile;
use crate::export::limits::MAX_MODEL_BYTES;
use crate::export::{Area, ExportError, Job};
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

/// How many colours the format has. They are numbered from 1.
const COLOURS: usize = 255;

/// The kinds of block that have a colour number.
#[derive(Clone)]
struct Colours {
    /// In the order of their numbers.
    blocks: Vec<BlockId>,
    /// For each block id, its number, or 0 if it has none yet.
    numbers: Vec<u8>,
}

impl Colours {
    /// If all the blocks of `palette` but air fit, they are numbered in its order, so that any two exports of the world
    /// agree. Otherwise blocks are numbered as they are met.
    fn new(palette: &Palette) -> Result<Self, ExportError> {
        let kinds = palette.blocks().len();
        let mut colours = Self { blocks: Vec::new(), numbers: vec![0; kinds] };
        if kinds - 1 <= COLOURS {
            for block in (0..kinds as u16).map(BlockId).filter(|&block| block != BlockId::AIR) {
                colours.number(block)?;
            }
        }
        Ok(colours)
    }

    #[inline]
    fn number(&mut self, block: BlockId) -> Result<u8, ExportError> {
        let number = &mut self.numbers[usize::from(block.0)];
        if *number == 0 {
            *number = u8::try_from(self.blocks.len() + 1).map_err(|_| ExportError::TooManyColours)?;
            self.blocks.push(block);
        }
        Ok(*number)
    }

    /// Changes the colour numbers in `models` from those of `theirs` to those of `self`.
    fn adopt(&mut self, theirs: &Self, models: &mut Models) -> Result<(), ExportError> {
        if !self.blocks.starts_with(&theirs.blocks) {
            let numbers = theirs.blocks.iter().map(|&block| self.number(block)).collect::<Result<Vec<_>, _>>()?;
            for [.., colour] in models.values_mut().flatten() {
                *colour = numbers[usize::from(*colour) - 1];
            }
        }
        Ok(())
    }
}

pub fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    // The first model is there even if it is empty, since readers expect one.
    let mut models = Models::from([([0; 3], Vec::new())]);
    let mut bytes = 0;
    let initial_colours = Colours::new(&world.recipe().palette)?;
    let mut colours = initial_colours.clone();
    job.run(
        &area.tiles(0),
        |generator: &mut Generator, &(key, part)| {
            let mut tile_colours = initial_colours.clone();
            let parts = voxels(generator.generate(world, key, Stage::Full), part, area, &mut tile_colours);
            parts.map(|parts| (parts, tile_colours))
        },
        |_, result| {
            let (mut parts, tile_colours) = result?;
            colours.adopt(&tile_colours, &mut parts)?;
            for (corner, voxels) in parts {
                bytes += size_of_val(&voxels[..]);
                models.entry(corner).or_default().extend(voxels);
            }
            if bytes < MAX_MODEL_BYTES { Ok(()) } else { Err(ExportError::FileTooLarge) }
        },
    )?;
    let [width, depth] = area.size();
    let recipe = world.recipe();
    write_file(&models, [width, depth, recipe.height], &colours, &recipe.palette, output)
}

/// `extent` is the size of the whole scene, on the format's axes.
fn write_file(
    models: &Models,
    extent: [u32; 3],
    colours: &Colours,
    palette: &Palette,
    output: &mut dyn Write,
) -> Result<(), ExportError> {
    // `dot_vox` copies all that it writes, so it is given everything but the voxels.
    let mut rest = Vec::new();
    scene(models, extent, colours, palette).write_vox(&mut rest)?;
    let (header, rest) = rest.split_at(HEADER_BYTES);
    let heads: Vec<_> = models.iter().map(|(&corner, voxels)| model_head(model_size(corner, extent), voxels)).collect();

    let voxel_bytes: usize = models.values().map(|voxels| size_of_val(&voxels[..])).sum();
    let children_bytes = size_of_val(&heads[..]) + voxel_bytes + rest.len();
    output.write_all(&header[..HEADER_BYTES - 4])?;
    output.write_all(&(children_bytes as u32).to_le_bytes())?;
    for (head, voxels) in heads.iter().zip(models.values()) {
        output.write_all(head.as_flattened())?;
        output.write_all(voxels.as_flattened())?;
    }
    Ok(output.write_all(rest)?)
}

/// Every block but air in `part` of `area`.
fn voxels(tile: &Tile, part: Area, area: Area, colours: &mut Colours) -> Result<Models, ExportError> {
    let [xs, zs] = part.ranges();
    let [area_xs, area_zs] = area.ranges();
    let mut models = Models::new();
    for (x, z) in xs.flat_map(|x| zs.clone().map(move |z| (x, z))) {
        let east = (x - area_xs.start) as u32;
        let north = (area_zs.end - 1 - z) as u32;
        let column = column_index(within_tile(x) as isize, within_tile(z) as isize);
        for floor in (0..tile.height as u32).step_by(MODEL_SIDE as usize) {
            let planes = floor as usize / 32..(floor + MODEL_SIDE) as usize / 32;
            let model = models.entry([east - east % MODEL_SIDE, north - north % MODEL_SIDE, floor]).or_default();
            for (layer, block) in tile.filled(column, planes) {
                // A model is 256 a side, so the low byte is the place within it.
                model.push([east as u8, north as u8, layer as u8, colours.number(block)?]);
            }
        }
    }
    models.retain(|_, voxels| !voxels.is_empty());
    Ok(models)
}

fn model_size(corner: [u32; 3], extent: [u32; 3]) -> [u32; 3] {
    [0, 1, 2].map(|axis| (extent[axis] - corner[axis]).min(MODEL_SIDE))
}

/// A `SIZE` chunk, and an `XYZI` chunk up to its first voxel.
fn model_head([x, y, z]: [u32; 3], voxels: &[Voxel]) -> [[u8; 4]; 10] {
    let size = u32::from_le_bytes(*b"SIZE");
    let xyzi = u32::from_le_bytes(*b"XYZI");
    let count = voxels.len() as u32;
    // Each chunk starts with its name, the length of its content and the length of its children.
    [size, 12, 0, x, y, z, xyzi, 4 + 4 * count, 0, count].map(u32::to_le_bytes)
}

/// The colours, and a scene that stands the models on the ground, centred on its origin.
fn scene(models: &Models, extent: [u32; 3], colours: &Colours, palette: &Palette) -> DotVoxData {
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

    let mut table = vec![Color { r: 0, g: 0, b: 0, a: u8::MAX }; COLOURS + 1];
    for (entry, &block) in table.iter_mut().zip(&colours.blocks) {
        [entry.r, entry.g, entry.b] = palette[block].colour;
    }
    DotVoxData {
        version: 150,
        index_map: DEFAULT_INDEX_MAP.to_vec(),
        models: Vec::new(),
        palette: table,
        materials: Vec::new(),
        scenes,
        layers: vec![Layer { attributes: Dict::default() }],
    }
}
