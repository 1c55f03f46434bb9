//! Tile styles (blocks, cutaway, x-ray, smooth), and generating and meshing one tile in a style.

use std::borrow::Cow;
use std::cell::RefCell;

use crate::bug::{Bug, contain};
use crate::density::NoiseMemo;
use crate::mesh::filters::cut::{Cut, Remains};
use crate::mesh::filters::xray::Xray;
use crate::mesh::{Mesher, TileMesh};
use crate::terrain::{Generator, Stage, Tile, TileKey, World};

/// What the tiles show of a world.
#[derive(Clone, Debug, PartialEq)]
pub enum TileStyle {
    /// Its blocks: all of them, or those that a cut and an x-ray leave.
    Blocks {
        /// A plane beyond which nothing is shown.
        cut: Option<Cut>,
        /// The only kinds of block to show.
        xray: Option<Xray>,
    },
    /// Its surface, as a height field.
    Smooth,
}

impl TileStyle {
    /// The world as it is.
    pub const PLAIN: Self = Self::Blocks { cut: None, xray: None };

    /// The plane beyond which nothing is shown.
    pub fn cut(&self) -> Option<Cut> {
        if let Self::Blocks { cut, .. } = self { *cut } else { None }
    }

    /// All that is shown, if the rest is left out.
    pub fn xray(&self) -> Option<&Xray> {
        if let Self::Blocks { xray, .. } = self { xray.as_ref() } else { None }
    }

    /// Whether it opens the world up, by a cut or an x-ray.
    pub fn looks_inside(&self) -> bool {
        self.cut().is_some() || self.xray().is_some()
    }

    /// Whether the two differ at most in where the plane is, so that their tiles can be shown together.
    pub fn is_compatible(&self, other: &Self) -> bool {
        let kind = |style: &Self| (*style == Self::Smooth, style.cut().map(|cut| (cut.axis, cut.keep)));
        kind(self) == kind(other) && self.xray() == other.xray()
    }
}

/// A tile to be made. For one world and compatible styles, equal requests give equal meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileRequest {
    /// Which tile.
    pub key: TileKey,
    /// Whether it has its deep caves and its ores, or only what shows from outside.
    pub has_interior: bool,
    /// Whether it is near enough for ambient occlusion to show.
    pub has_occlusion: bool,
    /// Whether it is so far that a height field can stand for its blocks.
    pub is_far: bool,
    /// What the cut leaves of it.
    pub remains: Remains,
}

thread_local! {
    /// Each worker reuses its buffers from one tile to the next.
    static BUFFERS: RefCell<(Generator, Mesher)> = RefCell::default();
}

impl TileRequest {
    /// The blocks that `style` shows of the tile, unless the cut leaves none.
    pub fn blocks<'a>(self, generator: &'a mut Generator, world: &World, style: &TileStyle) -> Option<Cow<'a, Tile>> {
        if world.recipe().biome_overlay.is_empty() {
            return self.filtered(generator, world, style);
        }
        let mut tile = self.filtered(generator, world, style)?.into_owned();
        generator.paint_biomes(world, &mut tile);
        Some(Cow::Owned(tile))
    }

    fn filtered<'a>(self, generator: &'a mut Generator, world: &World, style: &TileStyle) -> Option<Cow<'a, Tile>> {
        let stage = match style {
            TileStyle::Smooth => Stage::Soil,
            _ if self.has_interior => Stage::Full,
            _ => Stage::Exterior,
        };
        let tile = (self.remains != Remains::Nothing).then(|| generator.generate(world, self.key, stage))?;
        let mut tile = Cow::Borrowed(tile);
        if let Some(xray) = style.xray() {
            xray.apply(&world.recipe().palette, tile.to_mut());
        }
        if let Remains::Part(cut) = self.remains {
            cut.apply(tile.to_mut());
        }
        Some(tile)
    }

    /// After a panic, this drops the thread's generator and mesher, because their buffers may be inconsistent.
    pub(super) fn make(self, world: &World, style: &TileStyle, memo: &mut Option<NoiseMemo>) -> Result<TileMesh, Bug> {
        let make = |(generator, mesher): &mut (Generator, Mesher)| {
            generator.with_memo(memo, |generator| self.generate_and_mesh(generator, mesher, world, style))
        };
        contain(|| BUFFERS.with_borrow_mut(make)).inspect_err(|_| drop(BUFFERS.take()))
    }

    fn generate_and_mesh(
        self,
        generator: &mut Generator,
        mesher: &mut Mesher,
        world: &World,
        style: &TileStyle,
    ) -> TileMesh {
        let Some(tile) = self.blocks(generator, world, style) else {
            return TileMesh::empty(self.key, world.recipe().min_y);
        };
        if *style == TileStyle::Smooth {
            return TileMesh::smooth(&tile);
        }
        // Under a roof, all that shows is caves.
        let far = (self.is_far && !world.is_roofed()).then(|| mesher.mesh_far(&tile)).flatten();
        let mut mesh = far.unwrap_or_else(|| mesher.mesh_with(&tile, self.has_occlusion).with_occluders(&tile));
        #[cfg(feature = "bevy")]
        if self.key.level == 0 && *style == TileStyle::PLAIN && mesh.sheet.is_none() && !world.is_roofed() {
            mesh.add_cave_map(&tile);
        }
        if let Remains::Part(cut) = self.remains {
            mesh.mark_cut_face(cut);
        }
        mesh
    }
}
