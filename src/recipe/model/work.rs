//! Estimates the operations for one column, so that a world that would take minutes is refused at once.

use super::minecraft::OreVeins;
use super::recipe::Recipe;
use super::scatter::Scatter;
use crate::density::{SampleCounts, WorkBudget};

/// The most operations for one column of a world, as [`WorkBudget`] counts them.
const MAX_WORK: u32 = 10_000_000;

/// The most blocks that the objects of `[scatter]` may draw in one column, overlaps included.
const MAX_OBJECT_BLOCKS: f64 = 50_000.0;

/// Refuses a world that would take too long to generate.
pub(crate) fn check_work(recipe: &Recipe) -> Result<(), String> {
    let heaviest = recipe.scatters.iter().max_by(|a, b| object_blocks(a).total_cmp(&object_blocks(b)));
    if let Some(Scatter { name, .. }) = heaviest
        && recipe.scatters.iter().map(object_blocks).sum::<f64>() > MAX_OBJECT_BLOCKS
    {
        return Err(format!(
            "this world is too slow to generate: objects may take at most {MAX_OBJECT_BLOCKS} blocks of a column, \
             overlaps included. Give `scatter.{name}` fewer objects, or smaller models"
        ));
    }
    if takes_at_most(recipe, MAX_WORK) {
        return Ok(());
    }
    Err(format!(
        "this world is too slow to generate: a column may take at most {MAX_WORK} operations. \
         Wrap the density in `interpolated`, or use fewer octaves, searches and blends"
    ))
}

/// A scattered object counts as the box that it can turn in. Placed ones count as if all stood on 64×64 columns.
fn object_blocks(scatter: &Scatter) -> f64 {
    let box_volume = scatter.mean(|model| ((2 * model.reach + 1).pow(2) * i64::from(model.height)) as f64);
    let voxels = scatter.mean(|model| model.voxel_count() as f64);
    scatter.per_chunk * box_volume / (16.0 * 16.0) + scatter.places.len() as f64 * voxels / (64.0 * 64.0)
}

fn takes_at_most(recipe: &Recipe, operations: u32) -> bool {
    let mut block_functions = Vec::new();
    let mut aquifer_functions = Vec::new();
    if let Some(rules) = &recipe.rules {
        if let Some(OreVeins { shape, .. }) = &rules.veins {
            block_functions.extend(shape.functions().chain([shape.outline]));
        }
        if let Some(aquifers) = &rules.aquifers {
            aquifer_functions.extend(aquifers.functions());
        }
    }
    block_functions.push(recipe.density);

    let heights = f64::from(recipe.height);
    let every_block = SampleCounts { columns: 1.0, heights, cell: Some(recipe.cell) };
    let every_column = SampleCounts { columns: 1.0, heights: 1.0, cell: None };
    let sparsely = SampleCounts { columns: 1.0 / 16.0, heights: heights / 8.0, cell: None };
    let every_biome_cell = SampleCounts { heights: heights / 4.0, ..sparsely };
    let climate = recipe.game_cover.as_ref().map_or(&[][..], |cover| &cover.climate);
    let mut work = WorkBudget::new(&recipe.graph, operations);
    work.add(&block_functions, every_block).is_some()
        && work.add(&recipe.column_functions(), every_column).is_some()
        && work.add(&aquifer_functions, sparsely).is_some()
        && work.add(climate, every_biome_cell).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::{Document, PRESETS};

    #[test]
    fn every_preset_is_far_below_the_limit_of_work() {
        for document in PRESETS.iter().map(Document::from).filter(|document| !document.has_source()) {
            assert!(takes_at_most(&document.check().unwrap(), MAX_WORK / 50), "{}", document.name());
        }
    }
}
