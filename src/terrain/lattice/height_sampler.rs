//! Ray marching down from the sky, to find the ground at scattered columns without generating their tiles.
//!
//! Anything that stands across a tile's border must be placed at the same height by both tiles. So both ask here, and
//! get an answer that depends on the column alone.

use fearless_simd::Level;
use foldhash::HashMap;

use super::density::{DensityEvaluator, DensityPrograms};
use super::interpolate::{CellPosition, fill_span};
use crate::density::{Interval, MAX_ROWS};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;

/// The spans that are computed together. Few, as the search ends at the first solid block.
const SPANS_IN_SLAB: usize = 6;

/// The top of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Top {
    /// Of the highest solid block; just below the world if there is none.
    pub y: i32,
    /// How far above that the density falls through zero.
    pub fraction: f32,
}

pub(crate) struct HeightSampler {
    density: DensityEvaluator,
    /// The lane of each lattice node that the batch at hand reads.
    lanes_of_nodes: HashMap<[i64; 2], usize>,
    /// For each column of that batch.
    places: Vec<CellPosition>,
}

impl HeightSampler {
    pub fn new(simd: Level) -> Self {
        Self { density: DensityEvaluator::new(simd), lanes_of_nodes: HashMap::default(), places: Vec::new() }
    }

    /// The top of each column, before any feature. `programs` is the world's at full detail.
    pub fn tops(&mut self, recipe: &Recipe, programs: &DensityPrograms, mut columns: &[[i64; 2]]) -> Vec<Top> {
        self.density.load(programs);
        let mut tops = Vec::with_capacity(columns.len());
        while !columns.is_empty() {
            let count = self.take_batch(programs.cell_width.into(), columns);
            let batch = &columns[..count];
            columns = &columns[count..];
            let [x, z] = [0, 1].map(|axis| Lanes::from_batch(batch, |column| column[axis] as f64));
            if programs.blocks.is_some() {
                self.density.blocks.set_columns(&x, &z);
            }
            let mut found = vec![None; batch.len()];
            self.descend(recipe, programs, &mut found);
            tops.extend(found.into_iter().map(|top| top.unwrap_or(Top { y: recipe.min_y - 1, fraction: 1.0 })));
        }
        tops
    }

    /// Loads the lattice for as many of `columns` as fit one batch, and says how many those are.
    fn take_batch(&mut self, width: i64, columns: &[[i64; 2]]) -> usize {
        let Self { lanes_of_nodes, places, .. } = self;
        lanes_of_nodes.clear();
        places.clear();
        // Spare lanes stay on the lattice too, where a blend can share its neighbours.
        let [mut x, mut z] = columns[0].map(|blocks| Lanes::splat((blocks - blocks.rem_euclid(width)) as f64));
        for column in columns.iter().take(LANES) {
            if lanes_of_nodes.len() + 4 > LANES {
                break;
            }
            let past_node = column.map(|blocks| blocks.rem_euclid(width));
            let mut lane_of = |step: [i64; 2]| {
                let node =
                    [0, 1].map(|axis| column[axis] - past_node[axis] + step[axis] * past_node[axis].signum() * width);
                let next = lanes_of_nodes.len();
                let lane = *lanes_of_nodes.entry(node).or_insert(next);
                x[lane] = node[0] as f64;
                z[lane] = node[1] as f64;
                lane
            };
            let corners = [[lane_of([0, 0]), lane_of([0, 1])], [lane_of([1, 0]), lane_of([1, 1])]];
            places.push(CellPosition {
                corners,
                x: past_node[0] as f32 / width as f32,
                z: past_node[1] as f32 / width as f32,
            });
        }
        self.density.lattice.set_columns(&x, &z);
        places.len()
    }

    /// Goes down from the sky until every column has met the ground.
    fn descend(&mut self, recipe: &Recipe, programs: &DensityPrograms, found: &mut [Option<Top>]) {
        let y = |span: usize| recipe.min_y + (span * programs.step) as i32;
        let mut end = recipe.height as usize / programs.step;
        while end > 0 && found.contains(&None) {
            let slab = end.saturating_sub(SPANS_IN_SLAB)..end;
            end = slab.start;
            let heights = Interval::new(y(slab.start).into(), y(slab.end).into());
            self.density.bound_lattice(heights);
            if self.density.is_solid(programs, heights) == Some(false) {
                continue;
            }
            let rows: [_; SPANS_IN_SLAB + 1] = std::array::from_fn(|row| y(slab.start + row).into());
            self.density.lattice.run(&rows[..=slab.len()], &[]);
            self.interpolate(slab.len());
            for span in slab.clone().rev() {
                for rows in self.density.interpolated.iter_mut() {
                    rows[programs.step] = rows[0];
                }
                self.interpolate(span - slab.start);
                self.search_span(programs, y(span), found);
            }
        }
    }

    /// Interpolates one row of the lattice to the columns, as the bottom of the span.
    fn interpolate(&mut self, lattice_row: usize) {
        for (input, rows) in self.density.interpolated.iter_mut().enumerate() {
            let nodes = self.density.lattice.output(input, lattice_row);
            for (value, cell) in rows[0].iter_mut().zip(&self.places) {
                *value = cell.bilinear(nodes);
            }
            let first = rows[0][0];
            rows[0][self.places.len()..].fill(first);
        }
    }

    /// Finds the tops within the span whose lowest y is `bottom`, for the columns that have none yet.
    fn search_span(&mut self, programs: &DensityPrograms, bottom: i32, found: &mut [Option<Top>]) {
        let step = programs.step;
        self.density.ranges.clear();
        self.density.ranges.extend(
            self.density
                .interpolated
                .iter()
                .map(|rows| Interval::around(&rows[0]).union(Interval::around(&rows[step]))),
        );
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| f64::from(bottom) + row as f64);
        if self.density.is_solid(programs, Interval::new(heights[0], heights[step])) == Some(false) {
            return;
        }
        for rows in &mut self.density.interpolated {
            fill_span(rows, step);
        }
        if programs.blocks.is_some() {
            self.density.blocks.run(&heights[..=step], &self.density.interpolated);
        }
        let density = |row| {
            if programs.blocks.is_some() {
                self.density.blocks.output(0, row)
            } else {
                &self.density.interpolated[0][row]
            }
        };
        for row in (0..step).rev() {
            for ((top, here), above) in found.iter_mut().zip(density(row).iter()).zip(density(row + 1).iter()) {
                if *here > 0.0 && top.is_none() {
                    *top = Some(Top { y: bottom + row as i32, fraction: (here / (here - above)).clamp(0.0, 1.0) });
                }
            }
        }
    }
}
