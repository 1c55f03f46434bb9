//! The values of a layer at the samples of a grid.

use fearless_simd::{Level, dispatch};

use super::columns::{Anchor, ColumnGrid, TileSamples};
use super::grid::SampleGrid;
use super::ground::Measure;
use crate::density::{Evaluator, NodeId};
use crate::export::map::{GridFunction, Markers};
use crate::export::{Area, ExportError, Layer};
use crate::recipe::Recipe;
use crate::terrain::{BiomeLookup, Generator, Stage, Tile, World, column_index, highest_layers};

/// With samples farther apart than this, finding the ground column by column is quicker than generating tiles.
const MAX_TILED_SPACING: f64 = 16.0;
/// The samples in a task that needs no tiles.
const PIECE_SIZE: [usize; 2] = [128, 64];
/// The function that [`Layer::Flow`] stands for.
const FLOW_FUNCTION: &str = "river_flow";

/// A layer of one world, prepared for one grid.
pub struct LayerSampler<'a> {
    world: &'a World,
    grid: SampleGrid,
    source: Source,
}

enum Source {
    Height(ColumnGrid),
    Water(ColumnGrid),
    GroundOfTiles(ColumnGrid, Measure),
    GroundOfColumns(ColumnGrid, Measure),
    Biome(BiomeLookup),
    Function { function: GridFunction, y: f64 },
}

/// What one thread needs to sample any layer.
pub struct Buffers {
    simd: Level,
    generator: Generator,
    evaluator: Evaluator,
}

impl Default for Buffers {
    fn default() -> Self {
        let simd = Level::new();
        Self { simd, generator: Generator::default(), evaluator: Evaluator::new(simd) }
    }
}

impl<'a> LayerSampler<'a> {
    /// A function or the biomes are sampled at `y`, if it is given.
    pub fn new(world: &'a World, layer: &Layer, y: Option<i32>, grid: SampleGrid) -> Result<Self, ExportError> {
        let recipe = world.recipe();
        let compile = |node| GridFunction::new(recipe, node, Markers::Ignored);
        let ground = |measure| {
            let is_sparse = grid.spacing[0] * grid.spacing[1] > MAX_TILED_SPACING * MAX_TILED_SPACING;
            let source = if is_sparse { Source::GroundOfColumns } else { Source::GroundOfTiles };
            source(ColumnGrid::new(grid, Anchor::Nearest), measure)
        };
        let function_y = y.unwrap_or(recipe.sea_level).into();
        let source = match layer {
            Layer::Height => Source::Height(ColumnGrid::new(grid, Anchor::Containing)),
            Layer::Water => Source::Water(ColumnGrid::new(grid, Anchor::Containing)),
            Layer::Ground => ground(Measure::Y),
            Layer::Slope => ground(Measure::Slope),
            Layer::Biome => {
                recipe.required_biomes().map_err(ExportError::MissingLayer)?;
                Source::Biome(BiomeLookup { y, level: 0 })
            }
            Layer::Flow => {
                let no_rivers =
                    |_| ExportError::MissingLayer("this world has no flow: its recipe has no [rivers]".into());
                Source::Function {
                    function: compile(recipe.function(FLOW_FUNCTION).map_err(no_rivers)?),
                    y: function_y,
                }
            }
            Layer::Function(name) => {
                Source::Function { function: compile(named_function(recipe, name)?), y: function_y }
            }
        };
        Ok(Self { world, grid, source })
    }

    /// The tasks that cover the grid, row by row.
    pub fn pieces(&self) -> Result<Vec<Area>, ExportError> {
        match &self.source {
            Source::Height(columns) | Source::Water(columns) | Source::GroundOfTiles(columns, _) => columns.pieces(),
            Source::GroundOfColumns(..) | Source::Biome(_) | Source::Function { .. } => {
                Ok(self.grid.samples().pieces(PIECE_SIZE))
            }
        }
    }

    /// The values of `piece`, row by row.
    pub fn sample(&self, buffers: &mut Buffers, piece: Area) -> Vec<f32> {
        let Buffers { simd, generator, evaluator } = buffers;
        let world = self.world;
        let positions = |axis: usize| self.grid.positions(axis, piece.ranges()[axis].clone());
        match &self.source {
            Source::Height(columns) => columns.sample_tiles(piece, |samples| {
                let tile = generator.generate(world, samples.key, Stage::Outline);
                let layers = highest_layers(&tile.solid);
                samples.fill(|[x, z], _| (tile.min_y + i32::from(layers[x][z])) as f32);
            }),
            Source::Water(columns) => columns.sample_tiles(piece, |samples| {
                fill_water(generator.generate(world, samples.key, Stage::Fluids), samples);
            }),
            Source::GroundOfTiles(columns, measure) => columns.sample_tiles(piece, |samples| {
                let tile = generator.generate(world, samples.key, Stage::Fluids);
                dispatch!(*simd, _simd => measure.fill(tile, samples, columns.is_whole));
            }),
            Source::GroundOfColumns(columns, measure) => measure.sample_columns(generator, world, columns, piece),
            Source::Biome(lookup) => {
                let [xs, zs] = [0, 1].map(|axis| Vec::from_iter(positions(axis).map(|blocks| blocks.floor() as i64)));
                generator.biomes_on_grid(world, [&xs, &zs], *lookup).into_iter().map(f32::from).collect()
            }
            Source::Function { function, y } => {
                function.sample_unclamped(evaluator, &[positions(0).collect(), vec![*y], positions(1).collect()])
            }
        }
    }
}

fn fill_water(tile: &Tile, samples: TileSamples<f32>) {
    let layers = highest_layers(&tile.water);
    samples.fill(|[x, z], _| {
        let layer = f32::from(layers[x][z]);
        let is_open = layer >= tile.tops[column_index(x as isize, z as isize)];
        if is_open { tile.min_y as f32 + layer } else { f32::NAN }
    });
}

fn named_function(recipe: &Recipe, name: &str) -> Result<NodeId, ExportError> {
    recipe.function(name).map_err(|unknown| {
        let built_in = Layer::BUILT_IN.map(|layer| layer.to_string()).join(", ");
        ExportError::MissingLayer(format!("a layer is {built_in} or a function: {unknown}"))
    })
}
