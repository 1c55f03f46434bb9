//! Records the biomes' tints, which colour a tile's blocks and change none of them.

use std::array::from_fn;
use std::sync::Arc;

use crate::recipe::Recipe;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{CELL_COLUMNS, CELLS, TILE_WIDTH, TintMap, column_index};

pub(crate) const PASS: PassInfo =
    PassInfo { name: "tints", reads: &[Data::Biomes, Data::Heights], writes: &[Data::Soil], compile };

const LAST_COLUMN: isize = TILE_WIDTH as isize - 1;

struct Tints;

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    (recipe.palette.scenery.styles.len() > 1).then(|| Box::new(Tints) as _)
}

impl Pass for Tints {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Workspace { tile, biomes, game_biomes, .. } = work;
        let recipe = context.world.recipe();
        let style = |x: isize, z: isize| match &recipe.game_cover {
            Some(cover) => {
                let column = column_index(x, z);
                let [x, z] = tile.column_position(column);
                cover.styles.index_at(game_biomes.at(column, [x, tile.min_y + tile.tops[column] as i32, z]), [x, z])
            }
            // The apron has no soil, so the columns beside it stand in.
            None => {
                let rule = biomes.rules[column_index(x.clamp(0, LAST_COLUMN), z.clamp(0, LAST_COLUMN))];
                let top = rule.rule(recipe).map(|rule| rule.top);
                recipe
                    .palette
                    .scenery
                    .soils
                    .iter()
                    .position(|&soil| Some(soil) == top)
                    .map_or(0, |index| index as u8 + 1)
            }
        };
        let styles = from_fn(|x| from_fn(|z| style(sampled_column(x), sampled_column(z))));
        tile.tints = Some(Arc::new(TintMap::blend(&styles)));
    }
}

/// The column that stands for a cell, counted from the rim. Beside a border, it is one that both tiles have.
fn sampled_column(cell: usize) -> isize {
    match cell {
        0 | 1 => cell as isize - 1,
        CELLS.. => LAST_COLUMN + (cell - CELLS) as isize,
        _ => (CELL_COLUMNS * cell - CELL_COLUMNS / 2) as isize,
    }
}
