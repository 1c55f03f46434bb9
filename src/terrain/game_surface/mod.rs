//! The game's surface stage. Its rules are run on one layer of 256 columns at a time, with a flag for each.
//!
//! | Module | Job |
//! |---|---|
//! | `batch` | The columns, and the values that belong to them |
//! | `rules` | The interpreter, for one block of each column |
//! | `spires` | The pillars of eroded badlands, and icebergs |
//! | `painter` | The walk down the columns of a tile |
//! | `scattered` | The rules at single blocks, for carvers and trees |

mod batch;
mod painter;
mod rules;
mod scattered;
mod spires;

pub(crate) use painter::{STEEP_FALL, SurfacePainter};
pub(crate) use scattered::TopBlock;

use super::game_biomes::TileBiomes;
use crate::recipe::{GameCover, GameSurface, Recipe};

/// All that the rules read, besides the blocks.
#[derive(Clone, Copy)]
pub(crate) struct SurfaceJob<'a> {
    cover: &'a GameCover,
    surface: &'a GameSurface,
    biomes: &'a TileBiomes,
    sea_level: i32,
}

impl<'a> SurfaceJob<'a> {
    /// `None` if the world does not have the game's surface.
    pub fn new(recipe: &'a Recipe, biomes: &'a TileBiomes) -> Option<Self> {
        let cover = recipe.game_cover.as_ref()?;
        Some(Self { cover, surface: cover.surface.as_ref()?, biomes, sea_level: recipe.sea_level })
    }
}
