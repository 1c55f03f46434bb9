//! Evaluates the climate, and finds the biomes of cells from it. A *cell* is given by its position divided by 4.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::datapack::biomes::{BiomeId, BiomeSource, Climate, Column, DEPTH, Layout, ParameterList, Zoom, quantised};
use crate::density::{Evaluator, Interpolation, MAX_ROWS, Program, QUART, SampleContext};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;

/// The index of `erosion` among the climate's functions.
const EROSION: usize = 3;

/// A world's biome source, with its climate compiled for one level of detail.
pub(crate) struct ClimatePrograms {
    pub source: Arc<BiomeSource>,
    pub zoom: Zoom,
    /// The y of the cells that have biomes.
    pub rows: Range<i32>,
    points: Arc<Program>,
    columns: Arc<Program>,
    /// For each function, whether it varies with y.
    varies_y: [bool; 6],
}

/// One thread's buffers.
pub(crate) struct BiomeSampler {
    simd: Level,
    points: Evaluator,
    columns: Evaluator,
    searches: Vec<Column>,
}

impl ClimatePrograms {
    /// For samples that are `stride` blocks apart. `None` if the world does not have the game's biomes.
    pub fn new(recipe: &Recipe, stride: u32) -> Option<Self> {
        let cover = recipe.game_cover.as_ref()?;
        let in_quarts = cover.climate.map(|node| (node, SampleContext::Quart));
        let (graph, outputs) = recipe.graph.resolve_markers(&in_quarts, recipe.cell.width);
        let compile = |interpolation| Arc::new(Program::compile(&graph, &outputs, interpolation, stride));
        Some(Self {
            source: Arc::clone(&cover.source),
            zoom: cover.zoom,
            rows: cover.heights.start / QUART..cover.heights.end / QUART,
            points: compile(Interpolation::ScatteredCorners),
            columns: compile(Interpolation::PassThrough),
            varies_y: std::array::from_fn(|axis| graph.varies_y(outputs[axis])),
        })
    }

    /// The cell whose biome a block has.
    pub fn cell_of(&self, block: [i32; 3]) -> [i32; 3] {
        self.within_rows(self.zoom.cell_of(block))
    }

    /// The nearest cell that has a biome.
    pub fn within_rows(&self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        [x, y.clamp(self.rows.start, self.rows.end - 1), z]
    }
}

impl BiomeSampler {
    pub fn new(simd: Level) -> Self {
        let searches = std::iter::repeat_with(Column::default).take(LANES).collect();
        Self { simd, points: Evaluator::new(simd), columns: Evaluator::new(simd), searches }
    }

    /// The biome of each cell, as the game's source gives it when it is asked for that cell alone. Neighbours in the
    /// list should be near each other.
    pub fn at_cells(&mut self, programs: &ClimatePrograms, cells: &[[i32; 3]]) -> Vec<BiomeId> {
        match &programs.source.layout {
            Layout::Checkerboard { shift } => {
                let count = programs.source.biomes.len() as i64;
                let square = |along: i32| i64::from(along >> shift);
                cells.iter().map(|&[x, _, z]| BiomeId((square(x) + square(z)).rem_euclid(count) as u16)).collect()
            }
            Layout::End => self.in_end(programs, cells),
            Layout::MultiNoise(list) => {
                let climates = self.climates(programs, cells);
                let mut biomes = Vec::with_capacity(cells.len());
                dispatch!(self.simd, _simd => for climate in &climates {
                    list.start_column(*climate, &mut self.searches[0]);
                    biomes.push(list.at_depth(&mut self.searches[0], climate[DEPTH]).unwrap_or_else(|| list.nearest(climate).biome));
                });
                biomes
            }
        }
    }

    /// The climate of each cell.
    pub fn climates(&mut self, programs: &ClimatePrograms, cells: &[[i32; 3]]) -> Vec<Climate> {
        let mut climates = Vec::with_capacity(cells.len());
        for batch in cells.chunks(LANES) {
            self.evaluate(programs, batch);
            let values: [_; 6] = std::array::from_fn(|axis| self.points.at_points(axis));
            climates.extend((0..batch.len()).map(|lane| climate_of(|axis| values[axis][lane] as f32)));
        }
        climates
    }

    fn evaluate(&mut self, programs: &ClimatePrograms, batch: &[[i32; 3]]) {
        self.points.load(&programs.points);
        let at = [0, 1, 2].map(|axis| Lanes::from_batch(batch, |cell| f64::from(cell[axis]) * f64::from(QUART)));
        self.points.set_points(&at, &[]);
    }

    /// All cells of a chunk at one height have the biome of its middle, so each middle is sampled once.
    fn in_end(&mut self, programs: &ClimatePrograms, cells: &[[i32; 3]]) -> Vec<BiomeId> {
        let middle = |&[x, y, z]: &[i32; 3]| [x & !3 | 2, if programs.varies_y[EROSION] { y } else { 0 }, z & !3 | 2];
        let mut middles: Vec<_> = cells.iter().map(middle).collect();
        middles.dedup();
        middles.sort_unstable();
        middles.dedup();
        let mut biomes = Vec::new();
        for batch in middles.chunks(LANES) {
            self.evaluate(programs, batch);
            let erosions = self.points.at_points(EROSION).iter();
            biomes.extend(
                batch.iter().zip(erosions).map(|(&[x, _, z], &erosion)| Layout::end_biome([x >> 2, z >> 2], erosion)),
            );
        }
        cells.iter().map(|cell| biomes[middles.partition_point(|other| *other < middle(cell))]).collect()
    }

    /// The biomes that the game stores for every cell of `columns`, which are x and z in cells. All columns of the lowest
    /// row come first.
    pub fn stored(&mut self, programs: &ClimatePrograms, columns: &[[i32; 2]], biomes: &mut Vec<BiomeId>) {
        self.stored_in_rows(programs, programs.rows.clone(), columns, biomes);
    }

    /// [`Self::stored`], for the cells whose y is in `heights`.
    pub fn stored_in_rows(
        &mut self,
        programs: &ClimatePrograms,
        heights: Range<i32>,
        columns: &[[i32; 2]],
        biomes: &mut Vec<BiomeId>,
    ) {
        let Layout::MultiNoise(list) = &programs.source.layout else {
            let is_flat = !programs.varies_y[EROSION];
            let rows = heights.clone().take(if is_flat { 1 } else { usize::MAX });
            let cells: Vec<_> = rows.flat_map(|y| columns.iter().map(move |&[x, z]| [x, y, z])).collect();
            *biomes = self.at_cells(programs, &cells).repeat(if is_flat { heights.len() } else { 1 });
            return;
        };
        biomes.resize(columns.len() * heights.len(), BiomeId::default());
        let mut ties = Vec::new();
        self.columns.load(&programs.columns);
        for (batch, first) in columns.chunks(LANES).zip((0..).step_by(LANES)) {
            let [x, z] =
                [0, 1].map(|axis| Lanes::from_batch(batch, |column| f64::from(column[axis]) * f64::from(QUART)));
            self.columns.set_columns(&x, &z);
            for first_row in (0..heights.len()).step_by(MAX_ROWS) {
                let rows = first_row..heights.len().min(first_row + MAX_ROWS);
                let ys: Vec<_> = rows.clone().map(|row| f64::from((heights.start + row as i32) * QUART)).collect();
                self.columns.run_heights(&ys);
                dispatch!(self.simd, _simd => for row in rows {
                    let start = row * columns.len() + first;
                    let is_new = row == 0 || (0..6).any(|axis| axis != DEPTH && programs.varies_y[axis]);
                    self.search_row(list, row - first_row, is_new, &mut biomes[start..][..batch.len()], |lane| ties.push(start + lane));
                });
            }
        }
        let cell = |index: usize| {
            let [x, z] = columns[index % columns.len()];
            [x, heights.start + (index / columns.len()) as i32, z]
        };
        let cells: Vec<_> = ties.iter().map(|&index| cell(index)).collect();
        for (index, biome) in ties.into_iter().zip(self.break_ties(programs, list, &cells)) {
            biomes[index] = biome;
        }
    }

    /// Searches for one row of the last run. `is_new` if more than the depth has changed since the row before.
    #[inline(always)]
    fn search_row(
        &mut self,
        list: &ParameterList,
        row: usize,
        is_new: bool,
        biomes: &mut [BiomeId],
        mut on_tie: impl FnMut(usize),
    ) {
        let values: [_; 6] = std::array::from_fn(|axis| self.columns.output(axis, row));
        for (lane, (biome, search)) in biomes.iter_mut().zip(&mut self.searches).enumerate() {
            if is_new {
                list.start_column(climate_of(|axis| values[axis][lane]), search);
            }
            match list.at_depth(search, quantised(values[DEPTH][lane])) {
                Some(found) => *biome = found,
                None => on_tie(lane),
            }
        }
    }
}

#[inline(always)]
fn climate_of(value: impl Fn(usize) -> f32) -> Climate {
    std::array::from_fn(|axis| if axis < 6 { quantised(value(axis)) } else { 0 })
}
